//! `add`, `sub`, `mul`, `div`, `min` and `max`, with the game's short cuts.

use super::Rules;
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::graph::{BinaryKind, Era};
use crate::density::range::{Range, RangeTable, java_max, java_min};
use crate::density::schema::rows::row;

impl Rules for row::Binary {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let left = ranges[self.left];
        let right = ranges[self.right];
        match (self.kind, ranges.graph.era) {
            (BinaryKind::Add, _) => ranges.rounded(Range::new(left.lo + right.lo, left.hi + right.hi)),
            (BinaryKind::Sub, Era::Modern) => left.minus(right),
            (BinaryKind::Mul, Era::Modern) => left.times(right),
            (BinaryKind::Mul, Era::Old) => old_product(left, right),
            (BinaryKind::Div, Era::Modern) => left.times(right.reciprocal()),
            (BinaryKind::Min, _) => left.zip(right, java_min),
            (BinaryKind::Max, _) => left.zip(right, java_max),
            // No old pack can name these.
            (BinaryKind::Sub | BinaryKind::Div, Era::Old) => Range::ALL,
        }
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let left = bounds[self.left];
        let right = bounds[self.right];
        match self.kind {
            BinaryKind::Add => left.plus(right),
            BinaryKind::Sub => left.minus(right),
            BinaryKind::Mul if bounds.are_one_function(self.left, self.right) => left.square(),
            BinaryKind::Mul => left.times(right),
            BinaryKind::Div => left.over(right),
            BinaryKind::Min => self.extreme_bounds(bounds, f64::min),
            BinaryKind::Max => self.extreme_bounds(bounds, f64::max),
        }
    }
}

/// The game's rule before 26.3, which is too narrow where the signs differ.
fn old_product(a: Range, b: Range) -> Range {
    if a.lo > 0.0 && b.lo > 0.0 {
        Range::new(a.lo * b.lo, a.hi * b.hi)
    } else if a.hi < 0.0 && b.hi < 0.0 {
        Range::new(a.hi * b.hi, a.lo * b.lo)
    } else {
        Range::new(java_min(a.lo * b.hi, a.hi * b.lo), java_max(a.lo * b.lo, a.hi * b.hi))
    }
}

impl row::Binary {
    fn extreme_bounds(&self, bounds: &BoundsTable<'_>, choose: fn(f64, f64) -> f64) -> Bounds {
        let left = bounds[self.left];
        let right = bounds[self.right];
        let declared_right = bounds.declared[self.right];
        // The game's short cuts trust the declared ranges, and a volume ignores NaN on one side.
        if bounds.declared[self.left].is_apart(declared_right) || left.may_be_nan || right.may_be_nan {
            return left.hull(right);
        }
        let lo = right.lo.min(declared_right.hi);
        let hi = right.hi.max(declared_right.lo);
        left.corners(Bounds { lo, hi, ..right }, choose)
    }
}
