//! Finds the grid in a list of columns, so that work on a coordinate is done once for all that share it.

use std::ops::Range;

use crate::noise::{MAX_VECTORS, set_bits};

/// The most lines that a grid has.
pub(super) const LINES: usize = 2 * MAX_VECTORS;

/// The binary places of [`Grid::per_row`]. They make the quotient exact for two numbers up to 32.
const PER_ROW_BITS: u32 = 10;

/// Some columns, each at the crossing of two *lines*: a *file* of one x, and a *row* of one z. The files are
/// numbered first. Sets of columns are the bits of a word.
///
/// Columns that are not a rectangle in rows of one z have a file and a row each.
pub(super) struct Grid {
    /// The coordinate of each line, and then zeros.
    pub coordinates: [f64; LINES],
    pub files: usize,
    pub lines: usize,
    /// The columns in each row, if they are a rectangle, or else 0.
    pub width: usize,
    /// The reciprocal of the columns in each row, rounded up, which spares a division.
    per_row: usize,
    /// The columns of the first file.
    first_file: u32,
}

impl Grid {
    pub(super) const EMPTY: Self =
        Self { coordinates: [0.0; LINES], files: 0, lines: 0, width: 0, per_row: 0, first_file: 0 };

    /// Fills an empty grid with some columns, of which at least one is `wanted`.
    #[inline(always)]
    pub(super) fn find(&mut self, x: &[f64], z: &[f64], wanted: u32) {
        let count = x.len();
        let width = z.iter().position(|other| other.to_bits() != z[0].to_bits()).unwrap_or(count);
        let mut misfit = 0;
        let mut start = 0;
        self.files = width;
        self.lines = width;
        self.width = width;
        while start < count {
            let row = z[start];
            for ((x, z), file) in x[start..].iter().zip(&z[start..]).zip(&x[..width]) {
                misfit |= (x.to_bits() ^ file.to_bits()) | (z.to_bits() ^ row.to_bits());
            }
            self.coordinates[self.lines] = row;
            self.first_file |= 1 << start;
            self.lines += 1;
            start += width;
        }
        if misfit == 0 {
            self.coordinates[..width].copy_from_slice(&x[..width]);
            self.per_row = (1u32 << PER_ROW_BITS).div_ceil(width as u32) as usize;
            return;
        }
        *self =
            Self { files: count, lines: 2 * count, per_row: 1 << PER_ROW_BITS, first_file: 1, ..Self::EMPTY };
        for column in set_bits(wanted) {
            self.coordinates[column] = x[column];
            self.coordinates[count + column] = z[column];
        }
    }

    /// The file and the row of a column.
    #[inline(always)]
    pub(super) fn lines_of(&self, column: usize) -> [usize; 2] {
        let row = (column * self.per_row) >> PER_ROW_BITS;
        [(column - row * self.width) % MAX_VECTORS, (self.files + row) % LINES]
    }

    /// The columns of some files, and perhaps some bits beyond the last column.
    #[inline(always)]
    pub(super) fn in_files(&self, files: Range<usize>) -> u32 {
        (u64::from(self.first_file) * ((1 << files.end) - (1 << files.start))) as u32
    }

    /// The same for some rows of a rectangle, counted from its first.
    #[inline(always)]
    pub(super) fn in_rows(&self, rows: Range<usize>) -> u32 {
        ((1u64 << (rows.end * self.width)) - (1 << (rows.start * self.width))) as u32
    }
}
