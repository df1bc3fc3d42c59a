//! Which blocks each built-in generator places.

use super::Block::{self, *};
use super::{GeneratorId, fixtures};

/// What every generator's land is made of.
const MEADOW: [Block; 4] = [Air, Grass, Dirt, Stone];

/// The blocks of the generator `id`, in the order of [`Block`].
pub(super) fn of(id: GeneratorId) -> Vec<Block> {
    let mut blocks = match id {
        GeneratorId::FlatV1 => [&MEADOW[..], &[Water, Sand]].concat(),
        GeneratorId::HillsV1 => [&MEADOW[..], &[Water, Sand, Sandstone]].concat(),
        // The blocks from here on are for the test worlds alone.
        GeneratorId::BiomeV1 | GeneratorId::BiomeV2 => {
            Block::ALL.iter().copied().filter(|&block| block < Farmland).collect()
        }
        _ if id.test_world().is_some() => MEADOW
            .into_iter()
            .chain(fixtures::elements(id).iter().flat_map(fixtures::Element::blocks))
            .collect(),
        _ => Vec::new(),
    };
    blocks.sort_unstable();
    blocks.dedup();
    blocks
}
