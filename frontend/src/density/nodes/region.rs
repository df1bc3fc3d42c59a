//! The nodes that read their input somewhere else, or remember it: slices, caches, interpolation and searches.

use super::Rules;
use crate::density::advice::bounds::{Bounds, BoundsTable, FARTHEST_BLOCK};
use crate::density::range::{Range, RangeTable, java_max};
use crate::density::schema::rows::row;

impl Rules for row::Reference {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.target]
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.target]
    }
}

impl Rules for row::Slice {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.input]
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.input]
    }
}

impl Rules for row::Cache {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.input]
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.input]
    }
}

impl Rules for row::NumberedCache {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.input]
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.input]
    }
}

impl Rules for row::Interpolated {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.input]
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let corners = bounds[self.input];
        corners.blended_from([corners])
    }
}

impl Rules for row::FindTopSurface {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let lowest = f64::from(self.lower_bound);
        Range::new(lowest, java_max(lowest, ranges[self.upper_bound].hi))
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let lowest = f64::from(self.lower_bound);
        let upper = bounds[self.upper_bound];
        // The search starts from an integer, which NaN and overflow can make anything.
        if upper.may_be_nan || upper.size() > FARTHEST_BLOCK / 2.0 {
            return Bounds { lo: lowest, ..Bounds::NUMBER };
        }
        Bounds::around([lowest, upper.hi.max(lowest)])
    }
}
