//! The game's way to store a section's blocks or biomes: a palette, and indices packed into longs.
//!
//! The game runs x fastest, then z, then y. Orogen's sections run y fastest, then x, then z.

use std::array::from_fn;

use fastnbt::LongArray;
use serde::Serialize;

use crate::Section;

const QUARTS_IN_SECTION: usize = 4 * 4 * 4;
/// The fewest bits that a block's index has. Nearly every section needs no more.
const LEAST_BLOCK_BITS: u32 = 4;

#[derive(Serialize)]
pub(super) struct Container<E> {
    /// Each value once, because the game finds the width of an index from the palette's length.
    palette: Vec<E>,
    /// A palette of one entry has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<LongArray>,
}

impl<E: PartialEq> Container<E> {
    pub fn uniform(entry: E) -> Self {
        Self { palette: vec![entry], data: None }
    }

    /// The blocks `entry(index)`, for `indices` in Orogen's order that are all below `entries`.
    pub fn of_blocks(indices: &[u16; Section::BLOCKS], entries: usize, entry: impl Fn(usize) -> E) -> Self {
        let mut indices = *indices;
        let palette = renumber(&mut indices, entries, entry);
        let data = match bits_for(palette.len()) {
            0 => None,
            1..=LEAST_BLOCK_BITS => Some(pack_narrow_blocks(&indices)),
            bits => {
                let in_games_order: [u16; Section::BLOCKS] =
                    from_fn(|place| indices[place % 256 * 16 + place / 256]);
                Some(pack(&in_games_order, bits))
            }
        };
        Self { palette, data }
    }

    /// The same for biomes, whose `indices` are in the game's order already.
    pub fn of_biomes(
        mut indices: [u16; QUARTS_IN_SECTION],
        entries: usize,
        entry: impl Fn(usize) -> E,
    ) -> Self {
        let palette = renumber(&mut indices, entries, entry);
        let data = (palette.len() > 1).then(|| pack(&indices, bits_for(palette.len())));
        Self { palette, data }
    }
}

/// Makes `indices` refer to a palette of only the entries that they use, and returns that.
fn renumber<E: PartialEq>(indices: &mut [u16], entries: usize, entry: impl Fn(usize) -> E) -> Vec<E> {
    const UNSEEN: u16 = u16::MAX;
    let mut palette = Vec::new();
    let mut numbers = vec![UNSEEN; entries];
    // Most columns are the same as the one before.
    let mut last_old = [UNSEEN; 16];
    let mut last_new = [0; 16];
    for column in indices.as_chunks_mut::<16>().0 {
        if *column != last_old {
            last_old = *column;
            for (new, old) in last_new.iter_mut().zip(last_old.map(usize::from)) {
                if numbers[old] == UNSEEN {
                    numbers[old] = intern(&mut palette, entry(old));
                }
                *new = numbers[old];
            }
        }
        *column = last_new;
    }
    palette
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
    let long =
        |values: &[u16]| values.iter().rev().fold(0, |long: i64, &value| long << bits | i64::from(value));
    LongArray::new(values.chunks((i64::BITS / bits) as usize).map(long).collect())
}

/// With four bits a block, a long is one row along x. So the 16 heights of a row of columns are packed side by side.
fn pack_narrow_blocks(indices: &[u16; Section::BLOCKS]) -> LongArray {
    let mut longs = vec![0; 16 * 16];
    let (columns, _) = indices.as_chunks::<16>();
    for (z, row) in columns.as_chunks::<16>().0.iter().enumerate() {
        let mut by_height = [0_i64; 16];
        for four in row.as_chunks::<4>().0.iter().rev() {
            let quarter: [u16; 16] =
                from_fn(|y| four[0][y] | four[1][y] << 4 | four[2][y] << 8 | four[3][y] << 12);
            by_height = from_fn(|y| by_height[y] << 16 | i64::from(quarter[y]));
        }
        for (y, long) in by_height.into_iter().enumerate() {
            longs[16 * y + z] = long;
        }
    }
    LongArray::new(longs)
}
