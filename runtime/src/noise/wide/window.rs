//! The few cells of an octave that hold a call's points, where those are level and close together.
//!
//! Hashing the corners is half of a sample. With few cells it is done once for each, and a point only picks its own.

use orogen_ir::Layer;

use super::lattice::{X_STEPS, Y_STEPS};
use crate::noise::octave::floor_to_int;
use crate::noise::{Octave, set_bits};
use crate::simd::{ByteTable, Isa, LOW_ENTRIES};
use crate::{LANES, Lanes};

/// A table has a half for each side of the cells along y.
const HALF: usize = LOW_ENTRIES / 2;
/// In a table of codes, each half has so many rows along z, of so many lattice planes along x.
const SIDE: usize = 4;

/// The least and the greatest coordinate of the wanted points along one axis.
#[derive(Clone, Copy)]
pub(super) struct Extent([f64; 2]);

impl Extent {
    /// At least one point is wanted, and none of those is NaN.
    #[inline(never)]
    pub fn of(vectors: &[Lanes<f64>], mask: &[u16]) -> Self {
        let lesser = |a: f64, b: f64| if a < b { a } else { b };
        let greater = |a: f64, b: f64| if a > b { a } else { b };
        let mut least = [f64::INFINITY; LANES];
        let mut greatest = [f64::NEG_INFINITY; LANES];
        let mut ends = [f64::INFINITY, f64::NEG_INFINITY];
        for (vector, &wanted) in vectors.iter().zip(mask) {
            if wanted == u16::MAX {
                for lane in 0..LANES {
                    least[lane] = lesser(least[lane], vector[lane]);
                    greatest[lane] = greater(greatest[lane], vector[lane]);
                }
                continue;
            }
            for lane in set_bits(wanted) {
                ends = [lesser(ends[0], vector[lane]), greater(ends[1], vector[lane])];
            }
        }
        Self([least.into_iter().fold(ends[0], lesser), greatest.into_iter().fold(ends[1], greater)])
    }

    /// Its first cell, modulo 256, and how many it touches. Rounding keeps order, so no point is in any other.
    #[inline(always)]
    fn cells(self, frequency: f64, offset: f64) -> (u8, usize) {
        let first = floor_to_int(frequency * self.0[0] + offset);
        let last = floor_to_int(frequency * self.0[1] + offset);
        (first.min(last) as u8, first.abs_diff(last) as usize + 1)
    }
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
    /// The window of points at the height `y`, none of whose coordinates needs wrapping. It writes `table`.
    #[inline(never)]
    pub fn new([xs, zs]: [Extent; 2], y: f64, layer: &Layer, octave: &Octave, table: &mut ByteTable) -> Self {
        let (x, width) = xs.cells(layer.xz_frequency, octave.offset[0]);
        let (z, depth) = zs.cells(layer.xz_frequency, octave.offset[2]);
        let y = floor_to_int(y * layer.y_frequency + octave.offset[1]);
        if width == 1 && depth == 1 {
            return Self::Cell(octave.codes([x, y as u8, z]));
        }
        if width >= HALF {
            return Self::Wide;
        }
        let hash = |plane: usize, side: usize| {
            octave.permute(octave.permute(x.into(), plane as i32), y + side as i32) as u8
        };
        if width >= SIDE || depth > SIDE {
            for plane in 0..=width {
                table.0[plane] = hash(plane, 0);
                table.0[HALF + plane] = hash(plane, 1);
            }
            return Self::Hashes { x };
        }
        // The same number of rounds each time costs less than a loop whose end is a surprise.
        for side in 0..2 {
            for plane in 0..SIDE {
                let first = hash(plane, side).wrapping_add(z);
                for row in 0..SIDE {
                    let codes = octave.gradients.0[usize::from(first.wrapping_add(row as u8))];
                    table.0[HALF * side + SIDE * row + plane] = codes;
                }
            }
        }
        Self::Codes { x, z }
    }
}

/// For each edge of the cells `x`, where its line is in a table that starts at the cell `first`.
#[inline(always)]
pub(super) fn line_index<I: Isa>(isa: I, x: I::Words, first: u8) -> I::Words {
    let from_first = isa.add_bytes(x, isa.splat_word(u32::from_le_bytes([first.wrapping_neg(); 4])));
    isa.add_bytes(from_first, isa.splat_word(X_STEPS + HALF as u32 * Y_STEPS))
}

/// What the cells `z` add to that, in a table of codes that starts at the cell `first`.
#[inline(always)]
pub(super) fn row_index<I: Isa>(isa: I, z: I::Words, first: u8) -> I::Words {
    let mut index = isa.add_bytes(z, isa.splat_word(u32::from_le_bytes([first.wrapping_neg(); 4])));
    for _ in 0..SIDE.ilog2() {
        index = isa.add_bytes(index, index);
    }
    index
}
