//! The nodes that take one of their children, by the value of another.

use super::Rules;
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::range::{Range, RangeTable};
use crate::density::schema::rows::row;

impl Rules for row::RangeChoice {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.when_in_range].hull(ranges[self.when_out_of_range])
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.when_in_range].hull(bounds[self.when_out_of_range])
    }
}

impl Rules for row::IntervalSelect {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        Range::around(self.functions.iter().map(|&function| ranges[function]))
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        self.functions.iter().map(|&function| bounds[function]).reduce(Bounds::hull).unwrap_or(Bounds::ANY)
    }
}
