//! What each node type means, one family to a file.
//!
//! The reference evaluator states every value a second time, and apart from this.

#![deny(clippy::wildcard_enum_match_arm)]

mod binary;
mod blended;
mod choice;
mod host;
mod math;
mod noise;
mod position;
mod region;
mod spline;
mod unary;

use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::range::{Range, RangeTable};

/// The meaning of one row of the schema. Each table already holds the node's children.
pub(crate) trait Rules {
    /// The range that the game declares. It steers `min` and `max`, so it must be the game's to the bit, even
    /// where that is no true bound.
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range;

    /// The values that the node can really take, which warnings rest on. A child's NaN is added afterwards.
    /// [`Bounds::ANY`] is always right.
    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds;
}
