//! Encloses the result over a box without running any 3D noise, so that a driver can pass over whole boxes.

use super::box_bounds::{BoxBounds, TableBounds};
use super::split::Layout;
use crate::{Dag, Expr, Interval};

/// Bounds take several instructions for each one that they watch. A kernel with more expressions over blocks
/// than this gets no estimate, which keeps compile time in proportion.
const MAX_EXPRESSIONS: usize = 40_000;

pub(super) fn run(dag: &mut Dag, layout: &Layout, results: &[Expr]) -> Option<Interval<Expr>> {
    let &[result] = results else { return None };
    (layout.placed_over_blocks <= MAX_EXPRESSIONS)
        .then(|| BoxBounds::new(dag, layout, TableBounds::Estimated, results).of(dag, result))
}
