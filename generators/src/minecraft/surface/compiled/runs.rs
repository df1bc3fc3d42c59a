//! A chunk's columns as words of bits, and the runs of ground in them. Heights count from the chunk's bottom.

use std::ops::Range;

use orogen_frontend::block::BlockId;

use crate::minecraft::proto::ProtoChunk;
use crate::minecraft::words::{Words, ones};

/// The heights in a word.
pub(super) const WORD: i32 = u64::BITS as i32;
/// The layers of a chunk in a word.
pub(super) const LAYERS: usize = 4;

/// The bits of a word from number `start` up.
#[inline]
fn bits_from(start: i32) -> u64 {
    u64::MAX << (start & (WORD - 1))
}

/// The bits of a word up to number `last`, which is included.
#[inline]
fn bits_through(last: i32) -> u64 {
    u64::MAX >> (!last & (WORD - 1))
}

/// One word for each column.
pub(super) type Slab = [u64; 256];

/// The heights that any column has.
#[inline(always)]
pub(super) fn union(slab: &Slab) -> u64 {
    slab.iter().fold(0, |heights, column| heights | column)
}

/// One of its [`LAYERS`].
#[inline(always)]
pub(super) fn layer_of(slab: &Slab, layer: usize) -> Words {
    let mut words = [0; 256];
    for (word, column) in words.iter_mut().zip(slab) {
        *word = (column >> (16 * layer)) as u16;
    }
    words
}

/// Adds `more` to `blocks`.
#[inline(always)]
pub(super) fn add(blocks: &mut Slab, more: &Slab) {
    for (blocks, more) in blocks.iter_mut().zip(more) {
        *blocks |= more;
    }
}

/// A chunk as it was before any rule wrote to it, up to its highest block.
#[derive(Default)]
pub(super) struct Masks {
    ground: Vec<Slab>,
    fluid: Vec<Slab>,
    /// The ground that the kernel is to answer for.
    pub wanted: Vec<Slab>,
}

/// An unbroken run of ground.
pub(super) struct Run {
    pub heights: Range<i32>,
    /// The blocks of ground between it and the air above.
    pub ground_above: i32,
    /// One above the highest fluid there, if there is any.
    pub water: Option<i32>,
}

impl Masks {
    /// All ground is wanted, or with `only` the ground of that state.
    #[inline(always)]
    pub fn read(&mut self, chunk: &ProtoChunk, only: Option<BlockId>) {
        let top = chunk.heights().iter().fold(chunk.min_y(), |top, &height| top.max(height));
        let layers = ((top - chunk.min_y()) as usize).div_ceil(16);
        stack(&mut self.ground, layers, |layer| *chunk.ground(layer));
        stack(&mut self.fluid, layers, |layer| *chunk.fluid(layer));
        match only {
            Some(state) => stack(
                &mut self.wanted,
                layers,
                #[inline(always)]
                |layer| chunk.matching(layer, state),
            ),
            None => self.wanted.clone_from(&self.ground),
        }
        for (wanted, ground) in self.wanted.as_flattened_mut().iter_mut().zip(self.ground.as_flattened()) {
            *wanted &= ground;
        }
    }

    /// The wanted blocks among `heights`, which lie within one word.
    #[inline]
    pub fn wanted_among(&self, column: usize, heights: Range<i32>) -> u64 {
        self.wanted[(heights.start / WORD) as usize][column]
            & bits_from(heights.start)
            & bits_through(heights.end - 1)
    }

    /// The lowest wanted block of a column whose highest block is under `height`, or that height if it has none.
    #[inline]
    fn lowest_wanted(&self, column: usize, height: i32) -> i32 {
        first_from(0..height, |word| self.wanted[word][column])
    }

    /// The runs of a column whose highest block is under `height`, from the top down to the last with a wanted block.
    #[inline]
    pub fn runs(&self, column: usize, height: i32) -> impl Iterator<Item = Run> {
        let lowest_wanted = self.lowest_wanted(column, height);
        let mut gap_end = height;
        let mut ground_above = 0;
        let mut water = None;
        std::iter::from_fn(move || {
            if gap_end <= lowest_wanted {
                return None;
            }
            let end = end_of_last(gap_end, |word| self.ground[word][column]);
            let start = end_of_last(end, |word| !self.ground[word][column]);
            let first_air = first_from(end..gap_end, |word| !self.fluid[word][column]);
            if first_air < gap_end {
                ground_above = 0;
                water = None;
            }
            if first_air > end {
                water = water.or(Some(first_air));
            }
            let run = Run { heights: start..end, ground_above, water };
            ground_above += end - start;
            gap_end = start;
            Some(run)
        })
    }
}

/// Makes slabs of the lowest so many layers.
#[inline(always)]
fn stack(slabs: &mut Vec<Slab>, layers: usize, words: impl Fn(usize) -> Words) {
    slabs.clear();
    slabs.resize(layers.div_ceil(LAYERS), [0; 256]);
    for layer in 0..layers {
        for (bits, part) in slabs[layer / LAYERS].iter_mut().zip(&words(layer)) {
            *bits |= u64::from(*part) << (16 * (layer % LAYERS));
        }
    }
}

/// One above the highest set bit under `end`, or 0 if there is none.
#[inline]
fn end_of_last(mut end: i32, word: impl Fn(usize) -> u64) -> i32 {
    while end > 0 {
        let base = (end - 1) & -WORD;
        let bits = word((base / WORD) as usize) & bits_through(end - 1);
        if bits != 0 {
            return base + WORD - bits.leading_zeros() as i32;
        }
        end = base;
    }
    0
}

/// The lowest set bit among `heights`, or their end if there is none.
#[inline]
fn first_from(Range { mut start, end }: Range<i32>, word: impl Fn(usize) -> u64) -> i32 {
    while start < end {
        let base = start & -WORD;
        let bits = word((base / WORD) as usize) & bits_from(start);
        if bits != 0 {
            return end.min(base + bits.trailing_zeros() as i32);
        }
        start = base + WORD;
    }
    end
}

/// The set bits of `word`, rising, as heights above its lowest bit.
#[inline]
pub(super) fn set_bits(word: u64) -> impl Iterator<Item = i32> {
    ones(word).map(|bit| bit as i32)
}
