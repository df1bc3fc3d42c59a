//! The height of each column of a chunk, by the game's four ways of counting.

use orogen_frontend::block::BlockKind;

use super::{BlockState, Section};
use crate::builtin::Block;

/// One of the heightmaps that the game keeps with a chunk.
///
/// Orogen has no table of the game's blocks. It takes every block to stop movement but air, fluids, the built-in
/// generators' plants, and a short list of soft ones such as powder snow. Leaves are those of the built-in trees, and
/// the blocks whose ids end in `_leaves`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Heightmap {
    /// `WORLD_SURFACE`: every block but air counts.
    WorldSurface,
    /// `OCEAN_FLOOR`: the blocks that stop movement.
    OceanFloor,
    /// `MOTION_BLOCKING`: those, and the blocks that hold a fluid.
    MotionBlocking,
    /// `MOTION_BLOCKING_NO_LEAVES`: the same, without leaves.
    MotionBlockingNoLeaves,
}

/// The blocks that do not stop movement, among those that a surface rule is likely to place.
const SOFT_BLOCKS: [&str; 14] = [
    "minecraft:powder_snow",
    "minecraft:snow",
    "minecraft:cobweb",
    "minecraft:moss_carpet",
    "minecraft:grass",
    "minecraft:short_grass",
    "minecraft:fern",
    "minecraft:dead_bush",
    "minecraft:glow_lichen",
    "minecraft:vine",
    "minecraft:fire",
    "minecraft:soul_fire",
    "minecraft:light",
    "minecraft:structure_void",
];

impl Heightmap {
    pub(super) fn counts(self, state: &BlockState) -> bool {
        let stops_movement = || is_floor(state) && !SOFT_BLOCKS.contains(&state.id());
        let blocks_motion = || stops_movement() || BlockKind::of(state) == BlockKind::Fluid;
        match self {
            Self::WorldSurface => !state.is_air(),
            Self::OceanFloor => stops_movement(),
            Self::MotionBlocking => blocks_motion(),
            Self::MotionBlockingNoLeaves => blocks_motion() && !is_leaves(state),
        }
    }
}

/// Whether the ocean floor lies on top of this block. It passes under the built-in generators' plants.
pub(super) fn is_floor(state: &BlockState) -> bool {
    state.is_solid() && !Block::from_state(state).is_some_and(Block::is_plant)
}

fn is_leaves(state: &BlockState) -> bool {
    state.id().ends_with("_leaves") || Block::from_state(state).is_some_and(Block::is_leaves)
}

/// The two heightmaps that every chunk keeps up to date.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Heightmaps {
    pub ocean_floor: [i32; 256],
    pub world_surface: [i32; 256],
}

impl Heightmaps {
    /// Those of `sections`, the lowest of which starts at `min_y`.
    pub fn of(min_y: i32, sections: &[Section]) -> Self {
        Self {
            ocean_floor: heights(min_y, sections, is_floor),
            world_surface: heights(min_y, sections, |state| !state.is_air()),
        }
    }
}

/// For each column, one above its highest block that `counts`, or else `min_y`.
pub(super) fn heights(min_y: i32, sections: &[Section], counts: impl Fn(&BlockState) -> bool) -> [i32; 256] {
    let mut heights = [min_y; 256];
    let mut counted = Vec::new();
    let mut counted_in: &[BlockState] = &[];
    for (layer, section) in sections.iter().enumerate().rev() {
        if !std::ptr::eq(counted_in, section.palette()) {
            counted_in = section.palette();
            counted.clear();
            counted.extend(counted_in.iter().map(&counts));
        }
        if !counted.contains(&true) {
            continue;
        }
        let columns = section.indices().unwrap_or(&[0; Section::BLOCKS]).chunks_exact(16);
        for (height, column) in heights.iter_mut().zip(columns).filter(|(height, _)| **height == min_y) {
            if let Some(y) = column.iter().rposition(|&index| counted[usize::from(index)]) {
                *height = min_y + (layer * 16 + y + 1) as i32;
            }
        }
        if !heights.contains(&min_y) {
            break;
        }
    }
    heights
}

#[cfg(test)]
mod tests {
    use super::Heightmap::*;
    use crate::chunk::Chunk;

    #[test]
    fn the_four_heightmaps_count_different_blocks() {
        let mut chunk = Chunk::new([0, 0], -16, 32).unwrap();
        for (y, state) in
            [(-3, "stone"), (2, "water"), (5, "oak_leaves"), (9, "powder_snow"), (12, "cave_air")]
        {
            chunk.set([1, y, 0], &state.parse().unwrap());
        }
        chunk.set([2, 4, 0], &"water".parse().unwrap());
        let kinds = [WorldSurface, OceanFloor, MotionBlocking, MotionBlockingNoLeaves];
        let column = |column: usize| kinds.map(|kind| chunk.heightmap(kind)[column]);
        assert_eq!([column(0), column(1), column(2)], [[-16; 4], [10, 6, 6, 3], [5, -16, 5, 5]]);
    }
}
