//! The carvers' fast form.
//!
//! 1. [`starts`] draws what each source chunk starts, and keeps that for neighbouring chunks.
//! 2. [`scout`] finds the few tunnels that get to the chunk.
//! 3. [`walk`] follows those, and the rooms and canyons.
//! 4. [`mask`] turns their blobs into bits.
//! 5. [`cut`] asks the aquifers about all those blocks at once, and changes them a column's word at a time.

mod cut;
mod mask;
mod scout;
mod starts;
mod walk;

use orogen_frontend::carver::Carvers;
use orogen_frontend::terrain::TerrainGraph;
use orogen_runtime::Error;

use self::cut::{Cutter, Sky};
use self::mask::Mask;
use self::starts::Starts;
use self::walk::Carving;
use super::budget::Budget;
use super::{Borrowed, World};
use crate::minecraft::Terrain;
use crate::minecraft::proto::ProtoChunk;

/// What a worker keeps between chunks.
pub(super) struct Worker {
    starts: Starts,
    mask: Mask,
    sky: Sky,
    cutter: Cutter,
    /// A canyon's widths.
    widths: Vec<f32>,
}

impl Worker {
    pub fn new(graph: &TerrainGraph, carvers: &Carvers, world_seed: i64) -> Self {
        Self {
            starts: Starts::new(carvers, world_seed),
            mask: Mask::default(),
            sky: Sky::of(graph, carvers),
            cutter: Cutter::default(),
            widths: Vec::new(),
        }
    }

    pub fn run(
        &mut self,
        terrain: &Terrain,
        world: World<'_>,
        chunk: &mut ProtoChunk,
        borrowed: &mut Borrowed<'_>,
        budget: Budget,
    ) -> Result<(), Error> {
        self.starts.find_lists(world, chunk.position(), borrowed.biomes)?;
        terrain.simd().vectorised(
            #[inline(always)]
            |simd| {
                self.mask.reset(world, chunk.position(), self.sky.floors(chunk, &borrowed.noise.planes));
                let mut carving =
                    Carving::new(world, simd, chunk.position(), &mut self.mask, &mut self.widths, budget);
                self.starts.follow_all(world, chunk.position(), &mut carving)
            },
        )?;
        self.cutter.run(terrain, world, &mut self.mask, chunk, borrowed)
    }
}
