//! Noise on vectors, written once over [`Isa`](crate::simd::Isa) and compiled for each instruction set.
//!
//! `lattice` has the steps of an octave. `columns`, `points`, `point` and `islands` are one shape of call each.

mod columns;
mod grid;
mod islands;
mod lattice;
mod point;
mod points;
mod window;

pub(super) use self::columns::Columns;
pub(super) use self::islands::IslandSearch;
pub(super) use self::point::Point;
pub(super) use self::points::{Heights, Points};

/// Why a job left its call to another form.
#[derive(Debug)]
pub(super) enum Unfit {
    /// A coordinate or a layer is not finite, or so extreme that only the plain form has the game's answer.
    OutOfRange,
    /// The wanted lanes are spread so thinly that it pays to pack them together.
    Sparse,
    /// There are so few that it pays to take them one by one, with a layer in each lane.
    Few,
}
