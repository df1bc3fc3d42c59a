//! `old_blended_noise`: two sums of octaves, mixed by a third.

use super::Rules;
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::graph::Era;
use crate::density::noise::magnitude;
use crate::density::range::{Range, RangeTable};
use crate::density::schema::rows::row;

impl Rules for row::BlendedNoise {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        self.noise.declared_range(ranges.graph.era)
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        // 26.3's weights include the final scaling, which the old era does apart.
        let most = magnitude(&self.noise.stacks(Era::Modern).low);
        Bounds::around([-most, most])
    }
}
