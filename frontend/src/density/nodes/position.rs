//! Arithmetic on the position: gradients, distances, and 1.18.2's `slide`.

use super::Rules;
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::range::{Range, RangeTable};
use crate::density::schema::rows::row;

impl Rules for row::Gradient {
    fn range(&self, _: &mut RangeTable<'_>) -> Range {
        Range::spanning([self.gradient.from_value.into(), self.gradient.to_value.into()])
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        let gradient = &self.gradient;
        match gradient.to_coordinate.checked_sub(gradient.from_coordinate) {
            Some(_) => Bounds::around([gradient.from_value.into(), gradient.to_value.into()]),
            // The game's span wraps around.
            None => Bounds::ANY,
        }
    }
}

impl Rules for row::YClampedGradient {
    fn range(&self, _: &mut RangeTable<'_>) -> Range {
        Range::spanning([self.from_value, self.to_value])
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds { may_be_nan: self.from_y == self.to_y, ..Bounds::around([self.from_value, self.to_value]) }
    }
}

impl Rules for row::DistanceToPoint {
    fn range(&self, _: &mut RangeTable<'_>) -> Range {
        Range::new(0.0, f64::INFINITY)
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds { lo: 0.0, ..Bounds::NUMBER }
    }
}

impl Rules for row::Slide {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.input].hull(Range::spanning([self.slides.top.target, self.slides.bottom.target]))
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let input = bounds[self.input];
        input.hull(Bounds::around([self.slides.top.target, self.slides.bottom.target])).blended_from([input])
    }
}
