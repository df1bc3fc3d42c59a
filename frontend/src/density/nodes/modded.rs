//! The simplest types of the mod More Density Functions.

use orogen_ir::{Axis, BinaryOp, CompareOp, Expr, Type, UnaryOp};

use super::math::clamp;
use super::{Rules, unary};
use crate::density::advice::bounds::{Bounds, BoundsTable, FARTHEST_BLOCK};
use crate::density::graph::{Graph, ModPositionKind, NodeId, UnaryKind};
use crate::density::lower::{Env, Facts, Lowering};
use crate::density::range::{Range, RangeTable};
use crate::density::schema::rows::row;

/// The mod declares that a coordinate stays within the world's border.
const BORDER: f64 = 30_000_000.0;

impl Rules for row::ModPosition {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        match self.kind {
            ModPositionKind::X | ModPositionKind::Z => Range::within(BORDER),
            ModPositionKind::Radius => ranges.rounded(Range::new(0.0, BORDER * std::f64::consts::SQRT_2)),
        }
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        match self.kind {
            ModPositionKind::X | ModPositionKind::Z => Bounds::around([i32::MIN.into(), FARTHEST_BLOCK]),
            ModPositionKind::Radius => Bounds::around([0.0, 2.0 * FARTHEST_BLOCK]),
        }
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let dag = &mut *lowering.dag;
        let value = match self.kind {
            ModPositionKind::X => env.coordinate(Axis::X),
            ModPositionKind::Z => env.coordinate(Axis::Z),
            ModPositionKind::Radius => {
                let [x_squared, z_squared] = [Axis::X, Axis::Z].map(|axis| {
                    let coordinate = dag.convert(Type::F64, env.coordinate(axis));
                    unary::apply(dag, UnaryKind::Square, coordinate)
                });
                let sum = dag.binary(BinaryOp::Add, x_squared, z_squared);
                dag.unary(UnaryOp::Sqrt, sum)
            }
        };
        dag.convert(lowering.float, value)
    }
}

impl Rules for row::ModSubtract {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let left = ranges[self.left];
        let right = ranges[self.right];
        ranges.rounded(Range::new(left.lo - right.hi, left.hi - right.lo))
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.left].minus(bounds[self.right])
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let left = lowering.value(self.left, env);
        let right = lowering.value(self.right, env);
        lowering.dag.binary(BinaryOp::Sub, left, right)
    }
}

impl Rules for row::ModSignum {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let [lo, hi] = ranges[self.input].ends().map(sign);
        Range::new(lo, hi)
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.input].rising(sign)
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let input = lowering.value(self.input, env);
        unary::apply(lowering.dag, UnaryKind::Sign, input)
    }
}

fn sign(v: f64) -> f64 {
    if v == 0.0 { v } else { v.signum() }
}

impl Rules for row::ModSqrt {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let input = ranges[self.input];
        if input.is_none() {
            return Range::NONE;
        }
        let [lo, hi] = input.ends().map(|end| end.max(0.0).sqrt());
        let roots = ranges.rounded(Range::new(lo, hi));
        if input.lo < 0.0 { roots.hull(fallback_range(self.fallback, ranges)) } else { roots }
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let input = bounds[self.input];
        let roots = input.clamped(0.0, f64::INFINITY).rising(f64::sqrt);
        if input.lo < 0.0 { roots.hull(fallback_bounds(self.fallback, bounds)) } else { roots }
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let input = lowering.value(self.input, env);
        let fallback = fallback_value(self.fallback, lowering, env);
        let dag = &mut *lowering.dag;
        let is_negative = dag.compare(CompareOp::Lt, input, 0.0);
        let root = dag.unary(UnaryOp::Sqrt, input);
        dag.branch(is_negative, fallback, root)
    }
}

impl Rules for row::ModDiv {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let quotients = self.limits.map_or(Range::ALL, |limits| Range::spanning([limits.min, limits.max]));
        quotients.hull(fallback_range(self.fallback, ranges))
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let numerator = bounds[self.numerator];
        let denominator = bounds[self.denominator];
        let mut values = numerator.over(denominator);
        if let Some(limits) = self.limits {
            values = values.clamped(limits.min, limits.max);
        }
        if denominator.has(0.0) {
            values = values.hull(fallback_bounds(self.fallback, bounds));
        }
        // With 0 ruled out as a denominator, only two infinities make NaN.
        Bounds { may_be_nan: !numerator.is_finite() && !denominator.is_finite(), ..values }
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let numerator = lowering.value(self.numerator, env);
        let denominator = lowering.value(self.denominator, env);
        let fallback = fallback_value(self.fallback, lowering, env);
        let dag = &mut *lowering.dag;
        let is_zero = dag.compare(CompareOp::Eq, denominator, 0.0);
        let quotient = dag.binary(BinaryOp::Div, numerator, denominator);
        let held = self.limits.map_or(quotient, |limits| clamp(dag, quotient, limits.min, limits.max));
        dag.branch(is_zero, fallback, held)
    }
}

fn fallback_range(fallback: Option<NodeId>, ranges: &RangeTable<'_>) -> Range {
    fallback.map_or(Range::at(0.0), |fallback| ranges[fallback])
}

fn fallback_bounds(fallback: Option<NodeId>, bounds: &BoundsTable<'_>) -> Bounds {
    fallback.map_or(Bounds::around([0.0]), |fallback| bounds[fallback])
}

fn fallback_value(fallback: Option<NodeId>, lowering: &mut Lowering<'_>, env: Env) -> Expr {
    match fallback {
        Some(fallback) => lowering.value(fallback, env),
        None => lowering.number(0.0),
    }
}
