//! Cubes of 16³ blocks.

use std::slice;
use std::sync::Arc;

use orogen_frontend::block::invalid_chunk;

use super::{BlockState, InvalidChunk};

/// A cube of 16 × 16 × 16 blocks, held as indices into a palette.
///
/// Blocks are ordered y fastest, then x, then z. Two sections are equal if their blocks are, whatever
/// their palettes.
#[derive(Clone, Debug)]
pub struct Section(Blocks);

#[derive(Clone, Debug)]
enum Blocks {
    Uniform(BlockState),
    /// Every index is inside the palette, which has at most [`Section::BLOCKS`] entries. The sections of a
    /// terrain share one palette until they are changed.
    Mixed {
        palette: Arc<Vec<BlockState>>,
        indices: Box<[u16; Section::BLOCKS]>,
    },
}

impl Section {
    /// The number of blocks in a section.
    pub const BLOCKS: usize = 16 * 16 * 16;

    /// A section of one state. It allocates nothing.
    pub fn uniform(state: BlockState) -> Self {
        Self(Blocks::Uniform(state))
    }

    /// The section whose blocks are `palette[indices[i]]`.
    ///
    /// # Errors
    /// If there are not 4,096 indices, one lies outside the palette, or the palette has over 4,096 entries.
    pub fn from_indices(palette: Vec<BlockState>, indices: Vec<u16>) -> Result<Self, InvalidChunk> {
        let entries = palette.len();
        let count = indices.len();
        let Ok(indices) = <Box<[u16; Self::BLOCKS]>>::try_from(indices) else {
            return Err(invalid_chunk(format!("a section has 4096 blocks, not {count}")));
        };
        if entries > Self::BLOCKS {
            return Err(invalid_chunk(format!(
                "a section's palette has at most 4096 entries, not {entries}"
            )));
        }
        let least = indices.iter().fold(u16::MAX, |least, &index| least.min(index));
        let greatest = indices.iter().fold(0, |greatest, &index| index.max(greatest));
        match palette.get(usize::from(greatest)) {
            None => Err(invalid_chunk(format!("the index {greatest} lies outside a palette of {entries}"))),
            Some(state) if least == greatest => Ok(Self::uniform(state.clone())),
            Some(_) => Ok(Self::mixed(palette, indices)),
        }
    }

    /// Every index must be inside the palette.
    pub(crate) fn mixed(palette: Vec<BlockState>, indices: Box<[u16; Self::BLOCKS]>) -> Self {
        Self(Blocks::Mixed { palette: Arc::new(palette), indices })
    }

    /// The same with a shared palette, and uniform if the indices are.
    #[inline(always)]
    pub(crate) fn sharing(palette: &Arc<Vec<BlockState>>, indices: Box<[u16; Self::BLOCKS]>) -> Self {
        let first = indices[0];
        if indices.as_chunks::<16>().0.iter().all(|column| *column == [first; 16]) {
            return Self::uniform(palette[usize::from(first)].clone());
        }
        Self(Blocks::Mixed { palette: Arc::clone(palette), indices })
    }

    /// The states that [`indices`](Self::indices) refers to. It may have some that no block uses.
    pub fn palette(&self) -> &[BlockState] {
        match &self.0 {
            Blocks::Uniform(state) => slice::from_ref(state),
            Blocks::Mixed { palette, .. } => palette,
        }
    }

    /// One palette index for each block, or `None` if every block is the palette's only state.
    pub fn indices(&self) -> Option<&[u16; Self::BLOCKS]> {
        match &self.0 {
            Blocks::Uniform(_) => None,
            Blocks::Mixed { indices, .. } => Some(indices),
        }
    }

    /// The block at `[x, y, z]`.
    ///
    /// # Panics
    /// If a coordinate is over 15.
    #[inline]
    pub fn get(&self, block: [usize; 3]) -> &BlockState {
        self.nth(place(block))
    }

    /// Changes the block at `[x, y, z]`.
    ///
    /// # Panics
    /// If a coordinate is over 15.
    pub fn set(&mut self, block: [usize; 3], state: &BlockState) {
        let place = place(block);
        if let Blocks::Uniform(old) = &self.0 {
            if old == state {
                return;
            }
            *self = Self::mixed(vec![old.clone()], Box::new([0; Self::BLOCKS]));
        }
        let Blocks::Mixed { palette, indices } = &mut self.0 else { return };
        if let Some(index) = palette.iter().position(|entry| entry == state) {
            indices[place] = index as u16;
        } else if palette.len() < Self::BLOCKS {
            indices[place] = palette.len() as u16;
            Arc::make_mut(palette).push(state.clone());
        } else {
            // The other 4,095 blocks cannot be using all 4,096 entries.
            let mut used = [false; Self::BLOCKS];
            (0..Self::BLOCKS).filter(|&other| other != place).for_each(|other| {
                used[usize::from(indices[other])] = true;
            });
            let free = used.iter().take_while(|&&used| used).count();
            indices[place] = free as u16;
            Arc::make_mut(palette)[free] = state.clone();
        }
    }

    /// Gives the section the one form that all equal sections share: each state is listed once, in the order
    /// of its first block, and a section of one state has no indices.
    pub fn compact(&mut self) {
        let Blocks::Mixed { palette, indices } = &mut self.0 else { return };
        let mut used = Vec::new();
        let mut renumbered = vec![None; palette.len()];
        for index in indices.iter_mut() {
            let old = usize::from(*index);
            *index = *renumbered[old].get_or_insert_with(|| intern(&mut used, &palette[old]) as u16);
        }
        match &used[..] {
            [only] => *self = Self::uniform(only.clone()),
            _ => *palette = Arc::new(used),
        }
    }

    #[inline]
    fn nth(&self, place: usize) -> &BlockState {
        match &self.0 {
            Blocks::Uniform(state) => state,
            Blocks::Mixed { palette, indices } => &palette[usize::from(indices[place])],
        }
    }
}

/// Where `state` stands in `palette`, to which it is added if it is new.
pub(crate) fn intern(palette: &mut Vec<BlockState>, state: &BlockState) -> usize {
    palette.iter().position(|entry| entry == state).unwrap_or_else(|| {
        palette.push(state.clone());
        palette.len() - 1
    })
}

#[inline]
fn place([x, y, z]: [usize; 3]) -> usize {
    assert!((x | y | z) < 16, "the block {x},{y},{z} lies outside its section");
    (z * 16 + x) * 16 + y
}

impl Default for Section {
    /// A section of air.
    fn default() -> Self {
        Self::uniform(BlockState::AIR)
    }
}

impl PartialEq for Section {
    fn eq(&self, other: &Self) -> bool {
        (self.palette() == other.palette() && self.indices() == other.indices())
            || (0..Self::BLOCKS).all(|place| self.nth(place) == other.nth(place))
    }
}

impl Eq for Section {}
