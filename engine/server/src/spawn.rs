//! Where players arrive, which follows what they have dug and built there.

use std::collections::HashMap;

use orogen::generators::is_plant;
use orogen::stream::{CircleOffsets, CircleSpiralIterator, chunk_of};
use orogen::world::{World, WorldError};
use orogen::{BlockState, Chunk};

/// How far from the generator's spawn a place to stand is looked for, in blocks.
const REACH: i32 = 32;
/// A step up or down counts as much as this many steps sideways, so the rim of a shaft wins over its floor.
const WEIGHT_OF_HEIGHT: i32 = 4;

/// The spawn as the generator made it.
pub struct Spawn {
    /// The block that a player's feet are in.
    pub generated: [i32; 3],
    /// What the generator put under the feet, at them and at the head.
    blocks: [Option<BlockState>; 3],
    /// Under a roof, as in the Nether, the top of a pillar may be the top of the roof.
    is_under_sky: bool,
}

impl Spawn {
    pub fn of(world: &World) -> Result<Self, WorldError> {
        let mut worker = world.generator().worker();
        let generated @ [x, y, z] = worker.spawn()?;
        let chunk = worker.generate(chunk_of(generated))?.into_blocks();
        let is_under_sky = chunk.world_surface()[(16 * (z & 15) + (x & 15)) as usize] <= y;
        Ok(Self { generated, blocks: blocks_around(&chunk, generated), is_under_sky })
    }

    /// Whether a change to this block can move the spawn.
    pub fn depends_on(&self, [x, _, z]: [i32; 3]) -> bool {
        x.abs_diff(self.generated[0]).max(z.abs_diff(self.generated[2])) <= REACH as u32
    }

    /// The generator's spawn if it is untouched, the top of what was built on it, or else the nearest place to
    /// stand in a chunk that `is_allowed`. Chunks that cannot be had are passed over.
    pub fn find(&self, world: &World, is_allowed: impl Fn([i32; 2]) -> bool) -> [i32; 3] {
        let [_, level, _] = self.generated;
        let Ok(Some(home)) = world.stored_chunk(chunk_of(self.generated)) else { return self.generated };
        if blocks_around(home.blocks(), self.generated) == self.blocks {
            return self.generated;
        }
        if let Some(top @ [_, y, _]) = footing(home.blocks(), self.generated)
            && y >= level
            && self.is_under_sky
        {
            return top;
        }

        let mut chunks = HashMap::new();
        let places = self.columns().into_iter().filter_map(|[x, z]| {
            let position = chunk_of([x, level, z]);
            let load = || is_allowed(position).then(|| world.chunk(position).ok()).flatten();
            footing(chunks.entry(position).or_insert_with(load).as_ref()?.blocks(), [x, level, z])
        });
        places.min_by_key(|&place| self.remoteness(place)).unwrap_or(self.generated)
    }

    /// The `[x, z]` of the blocks within reach, nearest first.
    fn columns(&self) -> Vec<[i32; 2]> {
        let offsets = CircleOffsets::build(REACH).expect("the reach is a valid radius");
        let mut spiral = CircleSpiralIterator::new(offsets);
        spiral.configure(REACH).expect("the table has this radius");
        spiral.init([self.generated[0], self.generated[2]]);
        spiral.iter().collect()
    }

    fn remoteness(&self, place: [i32; 3]) -> i32 {
        let [dx, dy, dz] = std::array::from_fn(|axis| place[axis] - self.generated[axis]);
        dx.pow(2) + (WEIGHT_OF_HEIGHT * dy).pow(2) + dz.pow(2)
    }
}

fn blocks_around(chunk: &Chunk, [x, y, z]: [i32; 3]) -> [Option<BlockState>; 3] {
    [y - 1, y, y + 1].map(|y| chunk.get([x & 15, y, z & 15]).cloned())
}

/// Where a player who is put at a block comes to stand, by rising until there is room and then falling. There is
/// no footing on a fluid or over the void.
fn footing(chunk: &Chunk, [x, start, z]: [i32; 3]) -> Option<[i32; 3]> {
    let block = |y| chunk.get([x & 15, y, z & 15]);
    let is_free = |y| block(y).is_none_or(|state| state.is_air() || is_plant(state));
    let room = (start..).find(|&y| is_free(y) && is_free(y + 1))?;
    let ground = (chunk.min_y()..room).rev().find(|&y| !is_free(y))?;
    (!block(ground)?.is_fluid()).then_some([x, ground + 1, z])
}
