//! Constants, rounding, powers, `lerp` and `clamp`.

use super::Rules;
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::graph::{Era, RoundKind};
use crate::density::range::{Range, RangeTable, java_max, java_min};
use crate::density::schema::rows::row;

impl Rules for row::Constant {
    fn range(&self, _: &mut RangeTable<'_>) -> Range {
        Range::at(self.number)
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds::around([self.number])
    }
}

impl Rules for row::Round {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let multiple = self.multiple.map_or(Range::at(1.0), |multiple| ranges[multiple]);
        let quotient = ranges[self.input].times(multiple.reciprocal());
        quotient.map(|quotient| whole(self.kind, quotient.into()) as f32).times(multiple)
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let input = bounds[self.input];
        let multiple = self.multiple.map_or(Bounds::around([1.0]), |multiple| bounds[multiple]);
        if multiple.has(0.0) || input.may_be_nan || multiple.may_be_nan {
            return Bounds::ANY;
        }
        input.over(multiple).rising(|quotient| whole(self.kind, quotient)).times(multiple)
    }
}

fn whole(kind: RoundKind, quotient: f64) -> f64 {
    match kind {
        RoundKind::Floor => quotient.floor(),
        RoundKind::Ceil => quotient.ceil(),
        RoundKind::Truncate => quotient.trunc(),
        RoundKind::Round => f64::from((quotient + 0.5).floor() as i32),
    }
}

impl Rules for row::Pow {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.base].pow(ranges[self.exponent])
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let base = bounds[self.base];
        let exponent = bounds[self.exponent];
        if !exponent.is_finite() {
            Bounds::ANY
        } else if exponent.is_single() && exponent.lo % 2.0 == 0.0 {
            base.abs().corners(exponent, libm::pow)
        } else if base.lo > 0.0 || base.lo == 0.0 && exponent.lo >= 0.0 {
            base.corners(exponent, libm::pow)
        } else {
            Bounds::ANY
        }
    }
}

impl Rules for row::Lerp {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.alpha].lerp(ranges[self.first], ranges[self.second])
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let [alpha, first, second] = [self.alpha, self.first, self.second].map(|child| bounds[child]);
        let value = match alpha.lo >= 0.0 && alpha.hi <= 1.0 {
            true => first.hull(second),
            false => first.plus(alpha.times(second.minus(first))),
        };
        value.blended_from([alpha, first, second])
    }
}

impl Rules for row::Clamp {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let input = ranges[self.input];
        match ranges.graph.era {
            Era::Old => Range::new(self.min, self.max),
            Era::Modern if input.lo >= self.max => Range::at(self.max),
            Era::Modern if input.hi <= self.min => Range::at(self.min),
            Era::Modern => Range::new(java_max(input.lo, self.min), java_min(input.hi, self.max)),
        }
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.input].clamped(self.min, self.max)
    }
}
