//! The game's way to store a section's blocks or biomes: a palette, and indices packed into longs.

use fastnbt::LongArray;
use serde::Serialize;

/// The fewest bits that a block's index has. Nearly every section needs no more.
pub(super) const LEAST_BLOCK_BITS: u32 = 4;

#[derive(Serialize)]
pub(super) struct Container<E> {
    palette: Vec<E>,
    /// A palette of one entry has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<LongArray>,
}

impl<E: PartialEq> Container<E> {
    pub fn uniform(entry: E) -> Self {
        Self { palette: vec![entry], data: None }
    }

    /// The `N` values `entry(index(place))`, where each index is below `indices`. The palette has each value once, in
    /// the order of its first place, because the game finds the width of an index from the palette's length.
    pub fn new<const N: usize>(
        indices: usize,
        index: impl Fn(usize) -> u16,
        entry: impl Fn(usize) -> E,
        least_bits: u32,
    ) -> Self {
        const UNSEEN: u16 = u16::MAX;
        let mut palette = Vec::new();
        let mut renumbered = vec![UNSEEN; indices];
        let mut values = [0; N];
        for (place, value) in values.iter_mut().enumerate() {
            let old = usize::from(index(place));
            if renumbered[old] == UNSEEN {
                renumbered[old] = intern(&mut palette, entry(old));
            }
            *value = renumbered[old];
        }
        let data = (palette.len() > 1).then(|| pack(&values, bits_for(palette.len()).max(least_bits)));
        Self { palette, data }
    }
}

#[cold]
fn intern<E: PartialEq>(palette: &mut Vec<E>, entry: E) -> u16 {
    let known = palette.iter().position(|other| *other == entry);
    known.unwrap_or_else(|| {
        palette.push(entry);
        palette.len() - 1
    }) as u16
}

/// The bits that tell `count` values apart.
pub(super) fn bits_for(count: usize) -> u32 {
    count.next_power_of_two().ilog2()
}

/// As many values as fit go into each long, the first in the lowest bits.
pub(super) fn pack(values: &[u16], bits: u32) -> LongArray {
    // With a constant width the loop is unrolled.
    if bits == LEAST_BLOCK_BITS { pack_with(values, LEAST_BLOCK_BITS) } else { pack_with(values, bits) }
}

#[inline(always)]
fn pack_with(values: &[u16], bits: u32) -> LongArray {
    let long =
        |values: &[u16]| values.iter().rev().fold(0, |long: i64, &value| long << bits | i64::from(value));
    let whole = values.chunks_exact((i64::BITS / bits) as usize);
    let rest = Some(whole.remainder()).filter(|rest| !rest.is_empty());
    let mut longs: Vec<i64> = whole.map(long).collect();
    longs.extend(rest.map(long));
    LongArray::new(longs)
}
