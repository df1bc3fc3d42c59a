//! A set of cells that lie close together.

use rustc_hash::FxHashMap;

/// The axis along which cells share a word: a section's y, or a chunk's z.
const PACKED_AXIS: usize = 1;
const CELLS_PER_WORD: i32 = u64::BITS as i32;

/// A set of sections or chunks, at one bit each. A tick goes through the sets of many players, so their size
/// decides its speed.
#[derive(Clone, Debug, Default)]
pub(super) struct Cells<const N: usize> {
    /// By the cell of the lowest bit. No word is zero.
    words: FxHashMap<[i32; N], u64>,
    len: usize,
}

impl<const N: usize> Cells<N> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn contains(&self, cell: [i32; N]) -> bool {
        let (first, bit) = locate(cell);
        self.words.get(&first).is_some_and(|word| word & bit != 0)
    }

    pub fn insert(&mut self, cell: [i32; N]) {
        let (first, bit) = locate(cell);
        let word = self.words.entry(first).or_default();
        self.len += usize::from(*word & bit == 0);
        *word |= bit;
    }

    /// Moves the cells that `is_taken` picks to `taken`, in no fixed order.
    pub fn extract(&mut self, is_taken: impl Fn([i32; N]) -> bool, taken: &mut Vec<[i32; N]>) {
        self.words.retain(|&first, word| {
            let mut unseen = *word;
            while unseen != 0 {
                let index = unseen.trailing_zeros();
                unseen &= unseen - 1;
                let mut cell = first;
                cell[PACKED_AXIS] += index as i32;
                if is_taken(cell) {
                    *word &= !(1 << index);
                    self.len -= 1;
                    taken.push(cell);
                }
            }
            *word != 0
        });
    }
}

/// The first cell of a cell's word, and the cell's bit in it.
fn locate<const N: usize>(mut cell: [i32; N]) -> ([i32; N], u64) {
    let index = cell[PACKED_AXIS].rem_euclid(CELLS_PER_WORD);
    cell[PACKED_AXIS] -= index;
    (cell, 1 << index)
}
