//! Functions of one value.

use orogen_ir::{BinaryOp, CompareOp, Dag, Expr, Interval, Type, UnaryOp};

use super::Rules;
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::graph::{Era, Graph, UnaryKind};
use crate::density::lower::{Env, Facts, Lowering};
use crate::density::range::{Range, RangeTable, java_max};
use crate::density::schema::rows::row;

impl Rules for row::Unary {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        match ranges.graph.era {
            Era::Modern => modern_range(self.kind, ranges[self.input]),
            Era::Old => old_range(self.kind, ranges[self.input]),
        }
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let input = bounds[self.input];
        let positive = Bounds { may_be_nan: input.lo < 0.0, ..input.clamped(0.0, f64::INFINITY) };
        match self.kind {
            UnaryKind::Abs => input.abs(),
            UnaryKind::Square => input.square(),
            UnaryKind::Cube => input.rising(|v| v * v * v),
            UnaryKind::Sqrt => positive.rising(f64::sqrt),
            UnaryKind::Log => positive.rising(libm::log),
            UnaryKind::HalfNegative => input.rising(|v| v.max(v * 0.5)),
            UnaryKind::QuarterNegative => input.rising(|v| v.max(v * 0.25)),
            UnaryKind::Reciprocal if input.has(0.0) => Bounds::NUMBER,
            UnaryKind::Reciprocal => Bounds::around([1.0 / input.hi, 1.0 / input.lo]),
            UnaryKind::Negate => Bounds::around([-input.hi, -input.lo]),
            UnaryKind::Squeeze => input.clamped(-1.0, 1.0).rising(|v| v / 2.0 - v * v * v / 24.0),
            UnaryKind::Sign => input.rising(|v| if v == 0.0 { v } else { v.signum() }),
        }
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let input = lowering.value(self.input, env);
        apply(lowering.dag, self.kind, input)
    }
}

pub(super) fn apply(dag: &mut Dag, kind: UnaryKind, v: Expr) -> Expr {
    match kind {
        UnaryKind::Abs => dag.unary(UnaryOp::Abs, v),
        UnaryKind::Negate => dag.unary(UnaryOp::Neg, v),
        UnaryKind::Sqrt => dag.unary(UnaryOp::Sqrt, v),
        UnaryKind::Squeeze => dag.unary(UnaryOp::Squeeze, v),
        UnaryKind::Log => dag.unary(UnaryOp::Ln, v),
        UnaryKind::Square => dag.binary(BinaryOp::Mul, v, v),
        UnaryKind::Cube => {
            let square = dag.binary(BinaryOp::Mul, v, v);
            dag.binary(BinaryOp::Mul, square, v)
        }
        UnaryKind::HalfNegative => scale_negative(dag, v, 0.5),
        UnaryKind::QuarterNegative => scale_negative(dag, v, 0.25),
        UnaryKind::Reciprocal => dag.binary(BinaryOp::Div, 1.0, v),
        UnaryKind::Sign => sign(dag, v),
    }
}

/// With a factor below 1, the scaled value is the greater exactly where `v` is negative.
fn scale_negative(dag: &mut Dag, v: Expr, factor: f64) -> Expr {
    let scaled = dag.binary(BinaryOp::Mul, v, factor);
    dag.binary(BinaryOp::Max, v, scaled)
}

/// A zero or a NaN stays as it is.
fn sign(dag: &mut Dag, v: Expr) -> Expr {
    let is_negative = dag.compare(CompareOp::Lt, v, 0.0);
    let is_positive = dag.compare(CompareOp::Lt, 0.0, v);
    let minus_one = dag.constant_like(v, -1.0);
    let one = dag.constant_like(v, 1.0);
    let otherwise = dag.select(is_positive, one, v);
    let sign = dag.select(is_negative, minus_one, otherwise);
    if dag.is_finite(v) { dag.tighten(sign, Interval::new(-1.0, 1.0)) } else { sign }
}

fn modern_range(kind: UnaryKind, input: Range) -> Range {
    let from_zero = |mapped: Range| if input.has_zero() { Range::new(0.0, mapped.hi) } else { mapped };
    match kind {
        UnaryKind::Abs => from_zero(input.map(f32::abs)),
        UnaryKind::Square => from_zero(input.map(|v| v * v)),
        UnaryKind::Cube => input.map(|v| v * v * v),
        UnaryKind::Sqrt => input.pow(Range::at(0.5)),
        UnaryKind::HalfNegative => input.map(|v| if v > 0.0 { v } else { v * 0.5 }),
        UnaryKind::QuarterNegative => input.map(|v| if v > 0.0 { v } else { v * 0.25 }),
        UnaryKind::Reciprocal => input.reciprocal(),
        UnaryKind::Negate => Range::at(0.0).minus(input),
        UnaryKind::Squeeze => input.map(|v| {
            let held = v.clamp(-1.0, 1.0);
            held / 2.0 - held * held * held / 24.0
        }),
        UnaryKind::Log if input.hi < 0.0 => Range::NONE,
        UnaryKind::Log => input.zip(Range::at(0.0), java_max).map(|v| libm::log(v.into()) as f32),
        UnaryKind::Sign => input.map(|v| if v == 0.0 { v } else { v.signum() }),
    }
}

fn old_range(kind: UnaryKind, input: Range) -> Range {
    let rising = |function: fn(f64) -> f64| Range::new(function(input.lo), function(input.hi));
    // The game does not map the lower end, which is too narrow for the square of a fraction.
    let even = |function: fn(f64) -> f64| {
        Range::new(java_max(0.0, input.lo), java_max(function(input.lo), function(input.hi)))
    };
    match kind {
        UnaryKind::Abs => even(f64::abs),
        UnaryKind::Square => even(|v| v * v),
        UnaryKind::Cube => rising(|v| v * v * v),
        UnaryKind::HalfNegative => rising(|v| if v > 0.0 { v } else { v * 0.5 }),
        UnaryKind::QuarterNegative => rising(|v| if v > 0.0 { v } else { v * 0.25 }),
        UnaryKind::Squeeze => rising(|v| {
            let held = v.clamp(-1.0, 1.0);
            held / 2.0 - held * held * held / 24.0
        }),
        UnaryKind::Reciprocal if input.lo < 0.0 && input.hi > 0.0 => Range::ALL,
        UnaryKind::Reciprocal => Range::new(1.0 / input.hi, 1.0 / input.lo),
        // No old pack can name these.
        UnaryKind::Sqrt | UnaryKind::Negate | UnaryKind::Log | UnaryKind::Sign => Range::ALL,
    }
}

impl Rules for row::Narrow {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.input].narrowed()
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds[self.input].narrowed()
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let narrow = lowering.dag.convert(Type::F32, lowering.value(self.input, env));
        lowering.dag.convert(lowering.float, narrow)
    }
}
