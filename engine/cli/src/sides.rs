//! Two terrains side by side, as `diff` and `port` compare them.

use std::ops::Range;

use orogen::inspect::{self, Origin};
use orogen::{ChunkFiller, Dimension, Error, Terrain};
use rayon::prelude::*;

use crate::args::Stage;
use crate::changes::{Changes, Pair};
use crate::progress;

/// Named functions are compared at up to this many blocks that changed, and at as many all over the region.
const PROBES: usize = 64;

/// One of the two worlds.
pub struct Side {
    pub dimension: Dimension,
    pub terrain: Terrain,
    /// The heights at which its chunks can hold anything to compare.
    range: Range<i32>,
}

impl Side {
    pub fn new(dimension: Dimension, stage: Stage) -> Result<Self, Error> {
        if stage == Stage::Noise {
            return Ok(Self {
                terrain: dimension.bare_terrain()?,
                range: dimension.terrain_range(),
                dimension,
            });
        }
        let range = dimension.min_y()..dimension.min_y() + dimension.height().cast_signed();
        Ok(Self { terrain: dimension.terrain(stage.step())?, range, dimension })
    }
}

impl Pair<&Side> {
    /// The heights that are compared.
    fn span(self) -> Range<i32> {
        let Pair { before, after } = self.map(|side| &side.range);
        before.start.min(after.start)..before.end.max(after.end)
    }

    /// How many blocks are compared in so many chunks.
    pub fn blocks_in(self, chunks: usize) -> u64 {
        chunks as u64 * 256 * self.span().len() as u64
    }

    /// Makes each chunk on both sides, and says how it differs.
    pub fn compare(self, stage: Stage, seed: i64, positions: &[[i32; 2]]) -> Result<Vec<Changes>, Error> {
        let bottom = self.span().start;
        let bar = progress::bar(positions.len() as u64, "chunks");
        let compare_one = |fillers: &mut Pair<ChunkFiller>, &position: &[i32; 2]| {
            let before = fillers.before.chunk(position, stage.step())?;
            let after = fillers.after.chunk(position, stage.step())?;
            bar.inc(1);
            Ok(Changes::find(Pair { before: &before, after: &after }, bottom))
        };
        positions.par_iter().map_with(self.fillers(stage, seed), compare_one).collect()
    }

    fn fillers(self, stage: Stage, seed: i64) -> Pair<ChunkFiller> {
        let is_across_eras = self.map(|side| side.terrain.precision()).differs();
        self.map(|side| {
            let mut filler = side.terrain.filler(seed);
            filler.set_fluid_ticks(false);
            if is_across_eras && stage == Stage::Noise {
                // Only the old era has them at this step, which is no change in the finished world.
                filler.set_ore_veins(false);
            }
            filler
        })
    }

    /// The deepest functions that differ, in the chunks of `changes`.
    pub fn origins(self, seed: i64, changes: &[Changes]) -> Vec<Origin> {
        inspect::origins([&self.before.terrain, &self.after.terrain], seed, &probes(changes, self.span()))
    }
}

/// Some blocks that changed, and some that are spread over the whole region.
fn probes(changes: &[Changes], span: Range<i32>) -> Vec<[i32; 3]> {
    let examples: Vec<_> = changes.iter().filter_map(|chunk| chunk.example).collect();
    let some_examples = examples.iter().copied().step_by(examples.len().div_ceil(PROBES).max(1));
    // The odd factors scatter the probes, so that they do not line up with a cell's corners or with each other.
    let anywhere = (0..PROBES).map(|index| {
        let [x, z] = changes[index * changes.len() / PROBES].position;
        let up = (index * 37 % PROBES * span.len() / PROBES) as i32;
        [16 * x + (index * 5 % 16) as i32, span.start + up, 16 * z + (index * 3 / 4 % 16) as i32]
    });
    some_examples.chain(anywhere).collect()
}
