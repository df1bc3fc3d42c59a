//! The nodes whose values the host supplies: the game's four hooks, and the types that a host registers.
//!
//! Before 26.3, the game puts a constant in place of a hook that is absent, and so declares a narrower range.

use super::Rules;
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::graph::Era;
use crate::density::range::{Range, RangeTable};
use crate::density::schema::rows::row;

impl Rules for row::BlendAlpha {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let is_constant = ranges.graph.era == Era::Old && !ranges.hooks.blend_alpha;
        if is_constant { Range::at(1.0) } else { Range::new(0.0, 1.0) }
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds::around([0.0, 1.0])
    }
}

impl Rules for row::BlendOffset {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let is_constant = ranges.graph.era == Era::Old && !ranges.hooks.blend_offset;
        if is_constant { Range::at(0.0) } else { Range::ALL }
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds::NUMBER
    }
}

impl Rules for row::Beardifier {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let is_constant = ranges.graph.era == Era::Old && !ranges.hooks.beardifier;
        if is_constant { Range::at(0.0) } else { Range::ALL }
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds::NUMBER
    }
}

impl Rules for row::BlendDensity {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        match ranges.graph.era {
            Era::Modern => ranges[self.input],
            Era::Old => Range::ALL,
        }
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds::NUMBER
    }
}

impl Rules for row::Host {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let children: Vec<_> = self.children.iter().map(|&child| ranges[child].ends()).collect();
        let [lo, hi] = self.function.range(&children);
        ranges.rounded(Range::new(lo, hi))
    }

    /// The range that a host declares need not be a bound.
    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds::ANY
    }
}
