//! Writes the signs of one patch into those of its volume.

use std::ops::Range;

use super::tiles::pieces;
use crate::exec::cells::SIDE;
use crate::exec::spaces::Part;
use crate::lanes::{LANES, Masks, lanewise};
use crate::{BlockBits, Volume};

/// The bits of one patch of a volume.
pub(super) struct PatchBits<'a> {
    bits: &'a mut BlockBits,
    pub patch: Part,
    /// The volume's columns on x.
    width: usize,
    /// Whether the patch has all of the volume's columns.
    is_whole: bool,
}

impl<'a> PatchBits<'a> {
    pub fn new(bits: &'a mut BlockBits, volume: &Volume, patch: Part) -> Self {
        let [width, _, depth] = volume.size().map(|size| size as usize);
        let is_whole = patch[0].len() == width && patch[2].len() == depth;
        Self { bits, patch, width, is_whole }
    }

    fn layer(&self, heights: &Range<usize>) -> usize {
        (self.patch[1].start + heights.start) / LANES
    }

    /// Sets whole layers. Bits start out clear.
    pub fn fill(&mut self, heights: Range<usize>) {
        for heights in pieces(heights, LANES, 0) {
            let layer = self.layer(&heights);
            if self.is_whole {
                self.bits.fill_layer(layer, true);
                continue;
            }
            let full = self.bits.full_word(layer);
            let words = self.bits.layer_mut(layer);
            for z in self.patch[2].clone() {
                words[self.width * z..][self.patch[0].clone()].fill(full);
            }
        }
    }

    /// Sets the words of a tile, whose heights start at a layer.
    #[inline(always)]
    pub fn set_tile(&mut self, [xs, ys, zs]: &Part, signs: &Masks) {
        let layer = self.layer(ys);
        let full = u16::MAX >> (LANES - ys.len());
        let words = &mut self.bits.layer_mut(layer)[self.patch[0].start + self.width * self.patch[2].start..];
        for (signs, z) in signs.chunks(xs.len()).zip(zs.clone()) {
            let words = &mut words[self.width * z..][xs.clone()];
            words.iter_mut().zip(signs).for_each(|(word, signs)| *word = signs & full);
        }
    }

    /// Changes the words of 4 × 4 columns from `[x, z]`, in the layer that holds `height`. `change` is given the
    /// number of each row of one z, and that row's four words in one, the first lowest.
    #[inline(always)]
    pub fn change_pillar(&mut self, [x, z]: [usize; 2], height: usize, change: impl Fn(usize, u64) -> u64) {
        let first = self.patch[0].start + x + self.width * (self.patch[2].start + z);
        let words = &mut self.bits.layer_mut((self.patch[1].start + height) / LANES)[first..];
        for row in 0..SIDE {
            let words = &mut words[self.width * row..][..SIDE];
            let changed = change(row, pack(words));
            words.copy_from_slice(&lanewise::<u16, SIDE>(|column| (changed >> (LANES * column)) as u16));
        }
    }
}

/// Four words in one, the first lowest.
#[inline(always)]
pub(super) fn pack(words: &[u16]) -> u64 {
    (0..4).fold(0, |packed, index| packed | u64::from(words[index]) << (LANES * index))
}
