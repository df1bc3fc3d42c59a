//! The `the_end` source, which gives a whole chunk's width one biome.

use orogen_frontend::axes::Axis;
use orogen_frontend::biome::{EndBiome, EndTerrain};
use orogen_frontend::density::graph::{Mode, NodeId};
use orogen_runtime::noise::Islands;
use orogen_runtime::{Context, Error, Program, Query, Sampler, Simd};

use crate::minecraft::Form;

/// Chunks within this many of the origin have the central biome.
const CENTRE_RADIUS: i64 = 64;

pub(super) struct EndSource {
    terrain: Terrain,
    /// Whether a column may have more than one biome.
    pub varies_with_y: bool,
    simd: Simd,
}

enum Terrain {
    Erosion(Sampler),
    Islands { seed: Option<i64> },
}

/// One worker's buffers.
#[derive(Default)]
pub(super) struct EndScratch {
    islands: Option<Box<Islands>>,
    blocks: Vec<[i32; 3]>,
    values: Vec<f64>,
}

impl EndSource {
    pub fn new(program: &Program, terrain: EndTerrain, inputs: &[NodeId], form: Form) -> Self {
        let (terrain, varies_with_y) = match terrain {
            EndTerrain::Erosion => {
                let varies_with_y = form == Form::Plain || program.graph().axes()[inputs[0]].has(Axis::Y);
                (Terrain::Erosion(program.sampler(inputs[0], Mode::Bare)), varies_with_y)
            }
            EndTerrain::Islands { seed } => (Terrain::Islands { seed }, false),
        };
        Self { terrain, varies_with_y, simd: program.options().simd }
    }

    pub fn prepare(&self, context: &mut Context) -> Result<(), Error> {
        match &self.terrain {
            Terrain::Erosion(erosion) => erosion.prepare(context, Query::Points),
            Terrain::Islands { .. } => Ok(()),
        }
    }

    pub fn look_up(
        &self,
        context: &mut Context,
        scratch: &mut EndScratch,
        quarts: &[[i32; 3]],
        out: &mut [u16],
    ) -> Result<(), Error> {
        let EndScratch { islands, blocks, values } = scratch;
        blocks.clear();
        blocks.extend(quarts.iter().copied().filter_map(probe));
        blocks.dedup();
        values.resize(blocks.len(), 0.0);
        match &self.terrain {
            Terrain::Erosion(erosion) => erosion.sample_many(context, blocks, values)?,
            Terrain::Islands { seed } => {
                let islands =
                    islands.get_or_insert_with(|| Islands::new(seed.unwrap_or(context.seed())).into());
                for (value, &[x, _, z]) in values.iter_mut().zip(&*blocks) {
                    *value = islands.value(self.simd, x, z);
                }
            }
        }
        let mut next = 0;
        for (out, &quart) in out.iter_mut().zip(quarts) {
            *out = probe(quart).map_or(EndBiome::Centre, |block| {
                next += usize::from(blocks[next] != block);
                outer_biome(values[next])
            }) as u16;
        }
        Ok(())
    }
}

/// The block whose terrain decides a quart, unless the quart is in the centre.
fn probe([x, y, z]: [i32; 3]) -> Option<[i32; 3]> {
    let [x, z] = [x >> 2, z >> 2];
    let is_outside = i64::from(x).pow(2) + i64::from(z).pow(2) > CENTRE_RADIUS.pow(2);
    is_outside.then_some([x << 4 | 8, y << 2, z << 4 | 8])
}

/// NaN, which the old era has in its rings of void, fails every test.
fn outer_biome(terrain: f64) -> EndBiome {
    if terrain > 0.25 {
        EndBiome::Highlands
    } else if terrain >= -0.0625 {
        EndBiome::Midlands
    } else if terrain < -0.21875 {
        EndBiome::SmallIslands
    } else {
        EndBiome::Barrens
    }
}
