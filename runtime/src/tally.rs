//! Counts of what bounds settled, and of what they left to exact arithmetic.

use std::iter::Sum;

/// The work of a context's reads of signs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The cells that were bounded by their corners.
    pub cells: u64,
    /// Those of them whose blocks had to be computed.
    pub cells_in_doubt: u64,
    /// The columns of corners that a filter went down, in search of heights.
    pub corner_columns: u64,
    /// The corners in them that had to be computed.
    pub exact_corners: u64,
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |a, b| Self {
            cells: a.cells + b.cells,
            cells_in_doubt: a.cells_in_doubt + b.cells_in_doubt,
            corner_columns: a.corner_columns + b.corner_columns,
            exact_corners: a.exact_corners + b.exact_corners,
        })
    }
}
