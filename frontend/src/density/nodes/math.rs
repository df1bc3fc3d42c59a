//! Constants, rounding, powers, `lerp` and `clamp`.

use orogen_ir::{BinaryOp, CompareOp, Dag, Expr, Type, UnaryOp};

use super::binary::Extreme;
use super::{Rules, unary};
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::graph::{Era, Graph, RoundKind, UnaryKind};
use crate::density::lower::{Env, Facts, Lowering};
use crate::density::range::{Range, RangeTable, java_max, java_min};
use crate::density::schema::rows::row;

impl Rules for row::Constant {
    fn range(&self, _: &mut RangeTable<'_>) -> Range {
        Range::at(self.number)
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds::around([self.number])
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, _: Env) -> Expr {
        lowering.number(self.number)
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

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let input = lowering.value(self.input, env);
        let one = lowering.number(1.0);
        let multiple = self.multiple.map_or(one, |multiple| lowering.value(multiple, env));
        let dag = &mut *lowering.dag;
        let quotient = dag.binary(BinaryOp::Div, input, multiple);
        let whole = match self.kind {
            RoundKind::Floor => dag.unary(UnaryOp::Floor, quotient),
            RoundKind::Ceil => dag.unary(UnaryOp::Ceil, quotient),
            RoundKind::Truncate => dag.unary(UnaryOp::Trunc, quotient),
            RoundKind::Round => nearest_integer(dag, quotient),
        };
        let rounded = dag.binary(BinaryOp::Mul, whole, multiple);
        let no_multiple = dag.compare(CompareOp::Eq, multiple, 0.0);
        dag.select(no_multiple, input, rounded)
    }
}

/// The game rounds through an `i32`, which saturates and turns NaN to 0.
fn nearest_integer(dag: &mut Dag, v: Expr) -> Expr {
    let wide = dag.convert(Type::F64, v);
    let raised = dag.binary(BinaryOp::Add, wide, 0.5);
    let floor = dag.unary(UnaryOp::Floor, raised);
    let saturated = clamp(dag, floor, i32::MIN.into(), i32::MAX.into());
    let is_number = dag.compare(CompareOp::Eq, floor, floor);
    let zero = dag.constant_like(floor, 0.0);
    let whole = dag.select(is_number, saturated, zero);
    dag.convert(dag[v].ty, whole)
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

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    /// The game works out a few constant powers in other ways, which round differently.
    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let base = lowering.value(self.base, env);
        let exponent = lowering.value(self.exponent, env);
        let graph = lowering.graph;
        let dag = &mut *lowering.dag;
        let constant = graph.literal(self.exponent).filter(|_| graph.literal(self.base).is_none());
        let power = match constant.map(f64::abs) {
            Some(0.5) => unary::apply(dag, UnaryKind::Sqrt, base),
            Some(1.0) => base,
            Some(2.0) => unary::apply(dag, UnaryKind::Square, base),
            Some(3.0) => unary::apply(dag, UnaryKind::Cube, base),
            _ => return dag.binary(BinaryOp::Pow, base, exponent),
        };
        if constant.is_some_and(f64::is_sign_negative) {
            unary::apply(dag, UnaryKind::Reciprocal, power)
        } else {
            power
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

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let [alpha, first, second] =
            [self.alpha, self.first, self.second].map(|child| lowering.value(child, env));
        lazy_lerp(lowering.dag, alpha, first, second)
    }
}

fn lerp(dag: &mut Dag, t: Expr, a: Expr, b: Expr) -> Expr {
    let rise = dag.binary(BinaryOp::Sub, b, a);
    let part = dag.binary(BinaryOp::Mul, t, rise);
    dag.binary(BinaryOp::Add, a, part)
}

/// A `lerp` that reads one side alone where `t` is exactly 0 or 1.
pub(super) fn lazy_lerp(dag: &mut Dag, t: Expr, first: Expr, second: Expr) -> Expr {
    let at_start = dag.compare(CompareOp::Eq, t, 0.0);
    let at_end = dag.compare(CompareOp::Eq, t, 1.0);
    let first = dag.unless(at_end, first);
    let second = dag.unless(at_start, second);
    let between = lerp(dag, t, first, second);
    let otherwise = dag.select(at_end, second, between);
    dag.select(at_start, first, otherwise)
}

/// A `lerp` that stays level where `t` is outside 0 to 1.
pub(super) fn clamped_lerp(dag: &mut Dag, t: Expr, a: Expr, b: Expr) -> Expr {
    let before = dag.compare(CompareOp::Lt, t, 0.0);
    let after = dag.compare(CompareOp::Lt, 1.0, t);
    // This changes no value that is chosen, and lets the interval rules see that.
    let inside = clamp(dag, t, 0.0, 1.0);
    let between = lerp(dag, inside, a, b);
    let otherwise = dag.select(after, b, between);
    dag.select(before, a, otherwise)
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

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let input = lowering.value(self.input, env);
        clamp(lowering.dag, input, self.min, self.max)
    }
}

pub(super) fn clamp(dag: &mut Dag, v: Expr, min: f64, max: f64) -> Expr {
    let low = dag.constant_like(v, min);
    let high = dag.constant_like(v, max);
    let capped = Extreme::Min.as_in_java(dag, v, high);
    if min <= max {
        return dag.binary(BinaryOp::Max, capped, low);
    }
    // The old era allows limits that are the wrong way round, and tests the lower one first.
    let below = dag.compare(CompareOp::Lt, v, low);
    dag.select(below, low, capped)
}
