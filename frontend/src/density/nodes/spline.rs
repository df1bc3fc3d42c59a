//! Cubic splines.

use super::Rules;
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::range::{Range, RangeTable};
use crate::density::schema::rows::row;

impl Rules for row::Spline {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        match self.limits {
            Some(limits) => Range::new(limits.min, limits.max),
            None => ranges.spline(self.spline),
        }
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let value = bounds.spline(self.spline);
        self.limits.map_or(value, |limits| value.clamped(limits.min, limits.max))
    }
}

impl Rules for row::TerrainShaperSpline {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.expansion]
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.expansion]
    }
}
