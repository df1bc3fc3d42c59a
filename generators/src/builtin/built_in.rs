//! The eight built-in generators, put together from their ground and what stands on it.

use orogen_runtime::Error;

use super::canvas::{Canvas, HEIGHT, MIN_Y};
use super::decor::Decorator;
use super::fields::SeededGraphs;
use super::fixtures::{self, Element, Lawn};
use super::land::{Land, Plane, Smooth, Terraces, Wilderness};
use super::{GeneratedChunk, Generator, GeneratorId, Surface, Worker};

/// Chunk coordinates reach this far each way, which leaves room in 32 bits for what surrounds a chunk.
pub(super) const FARTHEST_CHUNK: u32 = 100_000_000;

pub(super) struct BuiltIn {
    pub id: GeneratorId,
    pub seed: i64,
    /// A test world has none.
    pub graphs: Option<SeededGraphs>,
}

enum Scene {
    /// Ground with nothing on it but a test world's fixtures.
    Bare(Box<dyn Land>, &'static [Element]),
    /// Ground with trees, boulders and ruins.
    Wild(Box<dyn Wilderness>, Decorator),
}

struct BuiltInWorker {
    id: GeneratorId,
    scene: Scene,
    canvas: Canvas,
}

/// The `[x, z]` of the block where players arrive. In `flat_v1` it is north of the coast.
pub(super) fn spawn_column(id: GeneratorId) -> [i32; 2] {
    if id == GeneratorId::FlatV1 { [8, -8] } else { [8, 8] }
}

impl Generator for BuiltIn {
    fn id(&self) -> GeneratorId {
        self.id
    }

    fn extent(&self) -> (i32, u32) {
        (MIN_Y, HEIGHT as u32)
    }

    fn worker(&self) -> Box<dyn Worker> {
        let wild = |land| Scene::Wild(land, Decorator::new(self.seed));
        let scene = match (self.id, self.graphs.as_ref().map(SeededGraphs::reader)) {
            (GeneratorId::FlatV1, Some(reader)) => Scene::Bare(Box::new(Plane(reader)), &[]),
            (GeneratorId::HillsV1, Some(reader)) => Scene::Bare(Box::new(Terraces::hills(reader)), &[]),
            (GeneratorId::BiomeV1, Some(reader)) => wild(Box::new(Terraces::biomes(reader))),
            (GeneratorId::BiomeV2, Some(reader)) => wild(Box::new(Smooth::new(reader))),
            (id, _) => Scene::Bare(Box::new(Lawn::of(id)), fixtures::elements(id)),
        };
        Box::new(BuiltInWorker { id: self.id, scene, canvas: Canvas::new() })
    }
}

impl Worker for BuiltInWorker {
    fn generate(&mut self, chunk: [i32; 2]) -> Result<GeneratedChunk, Error> {
        if chunk.iter().any(|coordinate| coordinate.unsigned_abs() > FARTHEST_CHUNK) {
            let [x, z] = chunk;
            return Err(Error::Request(format!(
                "chunk {x},{z} lies outside the world, which ends {FARTHEST_CHUNK} chunks from the origin"
            )));
        }
        self.canvas.start(chunk);
        let plot = match &mut self.scene {
            Scene::Bare(land, elements) => {
                let plot = land.plot(chunk)?;
                plot.draw(&mut self.canvas);
                fixtures::draw(elements, &mut self.canvas);
                plot
            }
            Scene::Wild(land, decorator) => decorator.draw(land.as_mut(), chunk, &mut self.canvas)?,
        };
        let surface = Surface { corners: plot.corners, biomes: plot.columns.map(|column| column.biome) };
        let (blocks, markers) = self.canvas.finish();
        Ok(GeneratedChunk { blocks, surface: Some(Box::new(surface)), markers })
    }

    fn spawn(&mut self) -> Result<[i32; 3], Error> {
        let [x, z] = spawn_column(self.id);
        let chunk = self.generate([x >> 4, z >> 4])?;
        Ok([x, chunk.blocks.world_surface()[((x & 15) + 16 * (z & 15)) as usize], z])
    }
}
