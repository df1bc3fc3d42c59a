//! Cubic splines.

use orogen_ir::Expr;

use super::Rules;
use super::math::clamp;
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::graph::Graph;
use crate::density::lower::{Env, Facts, Lowering};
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

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let value = lowering.spline(self.spline, env);
        self.limits.map_or(value, |limits| clamp(lowering.dag, value, limits.min, limits.max))
    }
}

impl Rules for row::TerrainShaperSpline {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.expansion]
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.expansion]
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        lowering.value(self.expansion, env)
    }
}
