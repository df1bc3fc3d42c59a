//! Minecraft's biomes: one for each *quart*, a cube of 4 blocks, and from those one for each block.
//!
//! A biome is its number in the source's palette. Arrays of quarts run y fastest, then x, then z.

mod climate;
mod end;
mod finder;
mod grid;
pub mod search;
mod spawn;
mod surroundings;
pub mod temperature;
pub mod zoom;

use std::sync::Arc;

use orogen_frontend::biome::{BiomeGraph, Source};
use orogen_frontend::dimension::Extent;
use orogen_runtime::{Error, Program, Seeded, Simd, Volume};

use self::climate::ClimateSource;
use self::end::EndSource;
pub use self::finder::BiomeFinder;
pub use self::spawn::SpawnFinder;
pub use self::surroundings::Surroundings;
use self::temperature::Temperature;
use super::Form;

/// A dimension's biome source, ready for any seed. Cheap to clone.
#[derive(Clone)]
pub struct BiomeSource(Arc<Parts>);

struct Parts {
    ids: Arc<[String]>,
    temperatures: Vec<Temperature>,
    rule: Rule,
    /// The quarts of a chunk's column.
    heights: Heights,
    form: Form,
    simd: Simd,
}

/// The two ways to read a source, each of which has its own kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reads {
    /// Single quarts, and grids of them.
    LookUps,
    /// Chunks, and the blocks that are zoomed from them.
    Chunks,
}

enum Rule {
    Fixed,
    Checkerboard { biomes: Vec<u16>, shift: u32 },
    End(EndSource),
    Climate(ClimateSource),
}

impl BiomeSource {
    /// The source `biomes`, whose functions are in `program`, for chunks with the heights of `extent`. It is plain
    /// on the reference back end, and fast on the others.
    ///
    /// # Errors
    /// If `extent` is empty.
    pub fn new(program: &Program, biomes: &BiomeGraph, extent: Extent) -> Result<Self, Error> {
        Self::in_form(program, biomes, extent, Form::on(&program.options().backend))
    }

    pub(super) fn in_form(
        program: &Program,
        biomes: &BiomeGraph,
        extent: Extent,
        form: Form,
    ) -> Result<Self, Error> {
        if extent.height < 4 {
            return Err(Error::Request("a dimension with no height has no biomes".to_owned()));
        }
        let rule = match &biomes.source {
            Source::Fixed => Rule::Fixed,
            Source::Checkerboard { biomes, shift } => {
                Rule::Checkerboard { biomes: biomes.clone(), shift: *shift }
            }
            Source::End(terrain) => Rule::End(EndSource::new(program, *terrain, &biomes.inputs, form)),
            Source::MultiNoise(list) => {
                Rule::Climate(ClimateSource::new(program, list, &biomes.inputs, form))
            }
        };
        Ok(Self(Arc::new(Parts {
            ids: biomes.palette.iter().map(|biome| biome.id.clone()).collect(),
            temperatures: biomes.palette.iter().map(|biome| Temperature::of(biome, biomes.weather)).collect(),
            rule,
            heights: Heights { lowest: extent.min_y >> 2, count: extent.height as usize / 4 },
            form,
            simd: program.options().simd,
        })))
    }

    /// The full id of each biome, by its number.
    pub fn ids(&self) -> &Arc<[String]> {
        &self.0.ids
    }

    /// The number of quarts in a chunk.
    pub fn quarts_in_chunk(&self) -> usize {
        16 * self.0.heights.count
    }

    /// The temperature of a biome.
    pub fn temperature(&self, biome: u16) -> &Temperature {
        &self.0.temperatures[usize::from(biome)]
    }

    /// A worker. `seeded` is of the source's program. Its seed is the world's, unless the dimension has its own.
    pub fn finder(&self, seeded: &Seeded, world_seed: i64) -> BiomeFinder {
        BiomeFinder::new(self.clone(), seeded.clone(), world_seed)
    }
}

/// A range of y, in quarts.
#[derive(Clone, Copy, Debug, Default)]
struct Heights {
    lowest: i32,
    count: usize,
}

impl Heights {
    /// The index of the quart at `y`, or of the nearer end if `y` is outside.
    #[inline]
    fn nearest(self, y: i32) -> usize {
        (y - self.lowest).clamp(0, self.count as i32 - 1) as usize
    }
}

/// The whole columns of quarts in a chunk, and in a margin around it.
#[derive(Clone, Copy)]
struct Columns {
    /// The least x and z, in quarts.
    corner: [i32; 2],
    side: usize,
    heights: Heights,
}

impl Columns {
    fn new(chunk: [i32; 2], margin: usize, heights: Heights) -> Result<Self, Error> {
        let chunks = (i32::MIN >> 4) + margin as i32..=(i32::MAX >> 4) - margin as i32;
        if !chunk.iter().all(|coordinate| chunks.contains(coordinate)) {
            let [x, z] = chunk;
            return Err(Error::Request(format!("chunk {x},{z} lies outside the 32-bit block coordinates")));
        }
        Ok(Self { corner: chunk.map(|at| 4 * at - margin as i32), side: 4 + 2 * margin, heights })
    }

    /// The lowest block of each quart.
    fn volume(self) -> Result<Volume, Error> {
        let [x, z] = self.corner;
        let side = self.side as u32;
        Volume::new(block_of([x, self.heights.lowest, z]), [side, self.heights.count as u32, side], [4; 3])
    }

    /// The lowest quart of each column.
    fn feet(self) -> impl Iterator<Item = [i32; 3]> {
        let Self { corner: [x, z], side, heights } = self;
        (0..side * side).map(move |at| [x + (at % side) as i32, heights.lowest, z + (at / side) as i32])
    }
}

/// The lowest block of a quart.
#[inline]
fn block_of(quart: [i32; 3]) -> [i32; 3] {
    quart.map(|coordinate| coordinate << 2)
}

/// The quart that holds a block.
#[inline]
pub fn quart_of(block: [i32; 3]) -> [i32; 3] {
    block.map(|coordinate| coordinate >> 2)
}
