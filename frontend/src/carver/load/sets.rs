//! The sets of blocks that carvers test. They become [`BlockSet`]s last of all, when the palette is complete.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::block::Palette;
use crate::carver::BlockSet;
use crate::load::tags::Member;

/// A set, by the ids of its blocks.
pub(super) enum Blocks {
    /// Some of the game's blocks, without their namespace and with spaces between them.
    BuiltIn(&'static str),
    Listed(Arc<[Member]>),
}

pub(super) const NOTHING: Blocks = Blocks::BuiltIn("");
pub(super) const TURF: Blocks = Blocks::BuiltIn("grass_block mycelium");
pub(super) const SOIL: Blocks = Blocks::BuiltIn("dirt");

/// What caves and canyons replace in 1.18.2, which has no field for it.
pub(super) const OLDEST_OVERWORLD: Blocks = Blocks::BuiltIn(
    "water stone granite diorite andesite tuff deepslate calcite dirt coarse_dirt podzol grass_block mycelium \
     terracotta white_terracotta orange_terracotta magenta_terracotta light_blue_terracotta yellow_terracotta \
     lime_terracotta pink_terracotta gray_terracotta light_gray_terracotta cyan_terracotta purple_terracotta \
     blue_terracotta brown_terracotta green_terracotta red_terracotta black_terracotta sand red_sand sandstone \
     red_sandstone gravel snow packed_ice iron_ore deepslate_iron_ore copper_ore deepslate_copper_ore \
     raw_iron_block raw_copper_block",
);
/// Likewise for the Nether's caves.
pub(super) const OLDEST_NETHER: Blocks = Blocks::BuiltIn(
    "stone granite diorite andesite dirt coarse_dirt podzol grass_block netherrack soul_sand soul_soil \
     crimson_nylium warped_nylium nether_wart_block warped_wart_block basalt blackstone",
);

/// The states that a palette has of each block. With it, a set costs its members and not the whole palette.
pub(super) struct StatesOfBlocks(FxHashMap<String, BlockSet>);

impl StatesOfBlocks {
    pub fn new(palette: &Palette) -> Self {
        let mut sets = FxHashMap::default();
        for id in palette.ids() {
            sets.entry(palette.state(id).id().to_owned()).or_insert(BlockSet::EMPTY).insert(id);
        }
        Self(sets)
    }

    /// Every state of these blocks.
    pub fn of(&self, blocks: &Blocks) -> BlockSet {
        let states: Vec<_> = match blocks {
            Blocks::BuiltIn(names) => {
                names.split_whitespace().filter_map(|name| self.0.get(&format!("minecraft:{name}"))).collect()
            }
            Blocks::Listed(members) => members.iter().filter_map(|member| self.0.get(&member.id)).collect(),
        };
        states.into_iter().fold(BlockSet::EMPTY, |all, states| all.with(states))
    }
}

impl Blocks {
    /// Many carvers may name one large tag, whose members they then share. This is their address and length.
    fn address(&self) -> (usize, usize) {
        match self {
            Self::BuiltIn(names) => (names.as_ptr().addr(), names.len()),
            Self::Listed(members) => (members.as_ptr().addr(), members.len()),
        }
    }
}

/// The sets of one load.
#[derive(Default)]
pub(super) struct Sets {
    sets: Vec<Blocks>,
    by_address: FxHashMap<(usize, usize), usize>,
}

impl Sets {
    /// The index that `blocks` will have in [`Carvers::sets`](crate::carver::Carvers::sets).
    pub fn add(&mut self, blocks: Blocks) -> usize {
        *self.by_address.entry(blocks.address()).or_insert_with(|| {
            self.sets.push(blocks);
            self.sets.len() - 1
        })
    }

    pub fn in_palette(&self, states: &StatesOfBlocks) -> Vec<BlockSet> {
        self.sets.iter().map(|blocks| states.of(blocks)).collect()
    }
}
