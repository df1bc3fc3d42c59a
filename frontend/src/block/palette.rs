//! One numbering of block states for every chunk of a terrain.

use rustc_hash::FxHashMap;

use super::BlockState;

/// A state's number in a [`Palette`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u16);

impl BlockId {
    /// `minecraft:air`, in every palette.
    pub const AIR: Self = Self(0);

    /// Its place in a table that has an entry for each state.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// What surface rules and carvers take a block for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlockKind {
    /// One of the game's three kinds of air.
    Air,
    /// Water, lava, or anything waterlogged.
    Fluid,
    /// Everything else.
    Ground,
}

impl BlockKind {
    /// The kind of `state`.
    pub fn of(state: &BlockState) -> Self {
        if state.is_air() {
            Self::Air
        } else if state.is_fluid() || state.properties().any(|property| property == ("waterlogged", "true")) {
            Self::Fluid
        } else {
            Self::Ground
        }
    }
}

/// The states that a terrain's chunks can have, each once, and air first.
#[derive(Clone, Debug)]
pub struct Palette {
    states: Vec<BlockState>,
    kinds: Vec<BlockKind>,
    /// By the text that [`identity`] gives.
    ids: FxHashMap<String, BlockId>,
}

impl Palette {
    /// The most states. It is what a section's palette can hold, so that every section can share this one.
    pub const CAPACITY: usize = 4096;

    /// The number of `state`, which is added if it is new. `None` if the palette is full.
    ///
    /// A state that the game's own code also names keeps the spelling that came first: `minecraft:water` and
    /// `minecraft:water[level=0]` get one number.
    pub fn intern(&mut self, state: &BlockState) -> Option<BlockId> {
        if let Some(known) = self.find(state) {
            return Some(known);
        }
        if self.states.len() == Self::CAPACITY {
            return None;
        }
        let id = BlockId(self.states.len() as u16);
        self.states.push(state.clone());
        self.kinds.push(BlockKind::of(state));
        self.ids.insert(identity(state).to_owned(), id);
        Some(id)
    }

    /// The number of `state`, if it has one.
    pub fn find(&self, state: &BlockState) -> Option<BlockId> {
        self.ids.get(identity(state)).copied()
    }

    /// The states, in the order of their numbers.
    pub fn states(&self) -> &[BlockState] {
        &self.states
    }

    /// The number of each state.
    pub fn ids(&self) -> impl Iterator<Item = BlockId> + use<> {
        (0..self.states.len() as u16).map(BlockId)
    }

    /// The state with this number.
    #[inline]
    pub fn state(&self, id: BlockId) -> &BlockState {
        &self.states[id.index()]
    }

    /// The kind of the state with this number.
    #[inline]
    pub fn kind(&self, id: BlockId) -> BlockKind {
        self.kinds[id.index()]
    }
}

impl Default for Palette {
    /// Air alone.
    fn default() -> Self {
        let mut palette = Self { states: Vec::new(), kinds: Vec::new(), ids: FxHashMap::default() };
        palette.intern(&BlockState::AIR);
        palette
    }
}

/// The default states of those blocks of vanilla's terrain that have properties. No pack lists defaults.
const DEFAULT_STATES: [&str; 7] = [
    "minecraft:water[level=0]",
    "minecraft:lava[level=0]",
    "minecraft:grass_block[snowy=false]",
    "minecraft:podzol[snowy=false]",
    "minecraft:mycelium[snowy=false]",
    "minecraft:deepslate[axis=y]",
    "minecraft:basalt[axis=y]",
];

/// A text that the spellings of one state share.
fn identity(state: &BlockState) -> &str {
    if DEFAULT_STATES.contains(&state.as_str()) { state.id() } else { state.as_str() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_spellings_of_a_default_state_get_one_number() {
        let mut palette = Palette::default();
        let ids = ["water[level=0]", "water", "water[level=1]", "air"]
            .map(|text| palette.intern(&text.parse().unwrap()).unwrap().0);
        assert_eq!(ids, [1, 1, 2, 0]);
        assert_eq!(palette.state(BlockId(1)).as_str(), "minecraft:water[level=0]");
    }

    #[test]
    fn a_full_palette_still_finds_its_own_states() {
        let mut palette = Palette::default();
        let state = |number: usize| format!("t:block_{number}").parse().unwrap();
        assert!((1..Palette::CAPACITY).all(|number| palette.intern(&state(number)).is_some()));
        assert_eq!(palette.intern(&state(0)), None);
        assert_eq!(palette.intern(&state(7)), Some(BlockId(7)));
    }

    #[test]
    fn a_waterlogged_block_is_a_fluid() {
        let kinds = ["cave_air", "lava", "oak_slab[waterlogged=true]", "oak_slab[waterlogged=false]"]
            .map(|text| BlockKind::of(&text.parse().unwrap()));
        assert_eq!(kinds, [BlockKind::Air, BlockKind::Fluid, BlockKind::Fluid, BlockKind::Ground]);
    }
}
