//! Sets of the states of a palette.

use std::array::from_fn;

use crate::block::{BlockId, Palette};

const WORDS: usize = Palette::CAPACITY / 64;

/// Some of a palette's states, as a bit for each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockSet([u64; WORDS]);

impl BlockSet {
    /// No state at all.
    pub const EMPTY: Self = Self([0; WORDS]);

    /// Whether the state with this number is in it.
    #[inline]
    pub fn contains(&self, id: BlockId) -> bool {
        self.0[id.index() / 64] & 1 << (id.index() % 64) != 0
    }

    /// Whether any state is in both.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(own, other)| own & other != 0)
    }

    pub(super) fn insert(&mut self, id: BlockId) {
        self.0[id.index() / 64] |= 1 << (id.index() % 64);
    }

    pub(super) fn with(&self, other: &Self) -> Self {
        Self(from_fn(|word| self.0[word] | other.0[word]))
    }

    pub(super) fn without(&self, other: &Self) -> Self {
        Self(from_fn(|word| self.0[word] & !other.0[word]))
    }
}

impl FromIterator<BlockId> for BlockSet {
    fn from_iter<I: IntoIterator<Item = BlockId>>(ids: I) -> Self {
        let mut set = Self::EMPTY;
        ids.into_iter().for_each(|id| set.insert(id));
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_holds_any_state_of_a_full_palette() {
        let set = |ids: &[u16]| ids.iter().copied().map(BlockId).collect::<BlockSet>();
        let ends = set(&[0, 63, 64, 4095]);
        let members: Vec<u16> = (0..4096).filter(|&id| ends.contains(BlockId(id))).collect();
        assert_eq!(members, [0, 63, 64, 4095]);
        assert_eq!(ends.without(&set(&[63, 65])).with(&set(&[7])), set(&[0, 7, 64, 4095]));
        assert!(ends.overlaps(&set(&[4095])));
        assert!(!ends.overlaps(&set(&[1, 4094])));
    }
}
