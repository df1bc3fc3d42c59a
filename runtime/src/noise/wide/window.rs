//! The few cells of an octave that hold a call's points, where those are level and close together.
//!
//! Hashing the corners is half of a sample. With few cells it is done once for each, and a point only picks its own.

use orogen_ir::Layer;

use super::lattice::{X_STEPS, Y_STEPS};
use crate::Lanes;
use crate::noise::{Octave, set_bits};
use crate::simd::{ByteTable, Isa, LOW_ENTRIES, ROUNDER};

/// A table has a half for each side of the cells along y.
const HALF: usize = LOW_ENTRIES / 2;
/// In a table of codes, each half has so many lattice planes along x, of so many cells along z.
const SIDE: usize = 4;

/// With fewer blocks of points than this, a table costs more than it saves.
const LEAST_FOR_TABLE: usize = 4;

/// The least and the greatest coordinate of the wanted points along one axis.
#[derive(Clone, Copy)]
pub(super) struct Extent([f64; 2]);

impl Extent {
    /// At least one point is wanted, and none of those is NaN.
    #[inline(always)]
    pub fn of(vectors: &[Lanes<f64>], mask: &[u16]) -> Self {
        const WIDTH: usize = 4;
        let lesser = |a: f64, b: f64| if a < b { a } else { b };
        let greater = |a: f64, b: f64| if a > b { a } else { b };
        let mut least = [f64::INFINITY; WIDTH];
        let mut greatest = [f64::NEG_INFINITY; WIDTH];
        for (vector, &wanted) in vectors.iter().zip(mask) {
            if wanted != u16::MAX {
                for lane in set_bits(wanted) {
                    least[0] = lesser(least[0], vector[lane]);
                    greatest[0] = greater(greatest[0], vector[lane]);
                }
                continue;
            }
            for part in vector.as_chunks::<WIDTH>().0 {
                for lane in 0..WIDTH {
                    least[lane] = lesser(least[lane], part[lane]);
                    greatest[lane] = greater(greatest[lane], part[lane]);
                }
            }
        }
        Self([least.into_iter().fold(least[0], lesser), greatest.into_iter().fold(greatest[0], greater)])
    }

    /// Its first cell, modulo 256, and how many it touches. Rounding keeps order, so no point is in any other.
    #[inline(always)]
    fn cells(self, frequency: f64, offset: f64) -> (u8, usize) {
        let first = cell_of(frequency * self.0[0] + offset);
        let last = cell_of(frequency * self.0[1] + offset);
        (first.min(last) as u8, first.abs_diff(last) as usize + 1)
    }
}

/// The floor of a position that needs no wrapping.
#[inline(always)]
fn cell_of(position: f64) -> i32 {
    let sum = position + ROUNDER;
    sum.to_bits() as i32 - i32::from(position < sum - ROUNDER)
}

/// How much of an octave's hashing has been done for all points at once.
#[derive(Clone, Copy)]
pub(super) enum Window {
    /// All of it: they are in one cell, whose corners have these codes.
    Cell(u32),
    /// All of it: the table has the codes of each edge along z, from the cell at this x and z.
    Codes { x: u8, z: u8 },
    /// That along x and y: the table has the hash of each line along z, from this x.
    Hashes { x: u8 },
    /// None.
    Wide,
}

impl Window {
    /// The window of so many `blocks` of points at the height `y`, none of whose coordinates needs wrapping. It
    /// writes `table`.
    #[inline(always)]
    pub fn new(
        [xs, zs]: [Extent; 2],
        y: f64,
        blocks: usize,
        layer: &Layer,
        octave: &Octave,
        table: &mut ByteTable,
    ) -> Self {
        let (x, width) = xs.cells(layer.xz_frequency, octave.offset[0]);
        let (z, depth) = zs.cells(layer.xz_frequency, octave.offset[2]);
        let y = cell_of(y * layer.y_frequency + octave.offset[1]) as u8;
        if width == 1 && depth == 1 {
            Self::Cell(octave.codes([x, y, z]))
        } else if width >= HALF || blocks < LEAST_FOR_TABLE {
            Self::Wide
        } else if width >= SIDE || depth > SIDE {
            tabulate_hashes(octave, [x, y], width + 1, table);
            Self::Hashes { x }
        } else {
            tabulate_codes(octave, [x, y, z], table);
            Self::Codes { x, z }
        }
    }
}

/// The hash of the line along z that lies so many planes along x, and 0 or 1 along y, from the cell at `[x, y]`.
#[inline(always)]
fn hash(octave: &Octave, [x, y]: [u8; 2], plane: usize, side: usize) -> u8 {
    octave.permute(octave.permute(x.into(), plane as i32), i32::from(y) + side as i32) as u8
}

#[inline(never)]
fn tabulate_hashes(octave: &Octave, first: [u8; 2], planes: usize, table: &mut ByteTable) {
    for plane in 0..planes.min(HALF) {
        table.0[plane] = hash(octave, first, plane, 0);
        table.0[HALF + plane] = hash(octave, first, plane, 1);
    }
}

#[inline(never)]
fn tabulate_codes(octave: &Octave, [x, y, z]: [u8; 3], table: &mut ByteTable) {
    let gradients = &octave.gradients.0;
    for (line, codes) in table.0[..LOW_ENTRIES].as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
        let first = usize::from(hash(octave, [x, y], line % SIDE, line / SIDE).wrapping_add(z));
        *codes = match gradients[first..].first_chunk() {
            Some(&unbroken) => unbroken,
            None => std::array::from_fn(|cell| gradients[(first + cell) % gradients.len()]),
        };
    }
}

/// For each edge of the cells `x`, where its line is in a table of hashes that starts at the cell `first`.
#[inline(always)]
pub(super) fn hash_index<I: Isa>(isa: I, x: I::Words, first: u8) -> I::Words {
    isa.add_bytes(counted_from(isa, x, first), isa.splat_word(X_STEPS + HALF as u32 * Y_STEPS))
}

/// For each edge of the cells at `[x, z]`, where it is in a table of codes that starts at the cell `first`.
#[inline(always)]
pub(super) fn code_index<I: Isa>(isa: I, [x, z]: [I::Words; 2], first: [u8; 2]) -> I::Words {
    let mut line = counted_from(isa, x, first[0]);
    for _ in 0..SIDE.ilog2() {
        line = isa.add_bytes(line, line);
    }
    let cell = isa.add_bytes(line, counted_from(isa, z, first[1]));
    isa.add_bytes(cell, isa.splat_word(SIDE as u32 * X_STEPS + HALF as u32 * Y_STEPS))
}

#[inline(always)]
fn counted_from<I: Isa>(isa: I, cells: I::Words, first: u8) -> I::Words {
    isa.add_bytes(cells, isa.splat_word(u32::from_le_bytes([first.wrapping_neg(); 4])))
}
