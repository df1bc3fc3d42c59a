//! Sets of blocks as bits: one word for the 16 heights of a column in a layer.

use std::array;

use orogen_runtime::{BlockBits, LayerBits};

/// One word for each of a chunk's 256 columns, which are numbered `x + 16 * z`. Bit `i` is the layer's height `i`.
pub(super) type Words = [u16; 256];

/// One layer of `bits`. Words beyond its columns are unspecified.
#[inline(always)]
pub(super) fn words(bits: &BlockBits, layer: usize) -> Words {
    match bits.layer(layer) {
        LayerBits::Uniform(set) => [if set { u16::MAX } else { 0 }; 256],
        LayerBits::Mixed(words) => words.try_into().unwrap_or_else(|_| {
            let mut padded = [0; 256];
            padded[..words.len()].copy_from_slice(words);
            padded
        }),
    }
}

/// The columns whose words are not zero, x outermost.
#[inline(always)]
pub(super) fn occupied(words: &Words) -> impl Iterator<Item = usize> + use<> {
    let mut rows = [0u16; 16];
    // Bit `row` of entry `x`, so that the work is sixteen whole vectors.
    for (row, words) in words.as_chunks::<16>().0.iter().enumerate() {
        for x in 0..16 {
            rows[x] |= if words[x] != 0 { 1 << row } else { 0 };
        }
    }
    let mut quarters: [u64; 4] =
        array::from_fn(|quarter| (0..4).map(|x| u64::from(rows[4 * quarter + x]) << (16 * x)).sum());
    let mut quarter = 0;
    std::iter::from_fn(move || {
        while *quarters.get(quarter)? == 0 {
            quarter += 1;
        }
        let place = 64 * quarter + quarters[quarter].trailing_zeros() as usize;
        quarters[quarter] &= quarters[quarter] - 1;
        Some((place % 16 * 16 + place / 16) % 256)
    })
}

/// The bits that any of the words has.
#[inline(always)]
pub(super) fn union(words: &Words) -> u16 {
    words.iter().fold(0, |any, word| any | word)
}

/// The positions of the set bits of `word`, lowest first.
#[inline]
pub(super) fn ones(word: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut word = word.into();
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// Which of the 16 heights from `base` up lie below `level`.
#[inline]
pub(super) fn below(level: i32, base: i32) -> u16 {
    ((1u32 << level.saturating_sub(base).clamp(0, 16)) - 1) as u16
}

/// Raises each height to one above the highest block of its column's word, whose bit 0 stands for `base`.
#[inline(always)]
pub(super) fn raise(heights: &mut [i32; 256], words: &Words, base: i32) {
    for (height, &word) in heights.iter_mut().zip(words) {
        // A float's exponent gives the bit length, and unlike `leading_zeros` it vectorises on any CPU.
        let length = (f32::from(word).to_bits() >> 23) as i32 - 126;
        *height = if word != 0 { (base + length).max(*height) } else { *height };
    }
}
