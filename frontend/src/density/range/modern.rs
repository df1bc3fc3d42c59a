//! The rules of 26.3, in which every end is an `f32`.

use super::power::pow;
use super::{Range, Ranges, java_max, java_min, narrow};
use crate::density::graph::{BinaryKind, Node, RoundKind, UnaryKind};

pub(super) fn range(node: &Node, ranges: &Ranges) -> Range {
    match *node {
        Node::BlendAlpha => Range::new(0.0, 1.0),
        Node::BlendDensity(input) => ranges[input],
        Node::DistanceToPoint { .. } => Range::new(0.0, f64::INFINITY),
        Node::Gradient(ref gradient) => {
            Range::spanning([gradient.from_value.into(), gradient.to_value.into()])
        }
        Node::Unary(kind, input) => unary(kind, ranges[input]),
        Node::Round { kind, input, multiple } => {
            let multiple = multiple.map_or(Range::at(1.0), |multiple| ranges[multiple]);
            mul(map(mul(ranges[input], reciprocal(multiple)), |quotient| round(kind, quotient)), multiple)
        }
        Node::Binary(kind, left, right) => binary(kind, ranges[left], ranges[right]),
        Node::Pow { base, exponent } => pow(ranges[base], ranges[exponent]),
        Node::Lerp { alpha, first, second } => lerp(ranges[alpha], ranges[first], ranges[second]),
        Node::Clamp { input, min, max } => match ranges[input] {
            input if input.lo >= max => Range::at(max),
            input if input.hi <= min => Range::at(min),
            input => Range::new(java_max(input.lo, min), java_min(input.hi, max)),
        },
        // `blend_offset` and `beardifier`.
        _ => Range::ALL,
    }
}

fn map(range: Range, function: impl Fn(f32) -> f32) -> Range {
    if range.is_none() { range } else { Range::spanning(range.ends().map(|end| function(end as f32).into())) }
}

fn unary(kind: UnaryKind, range: Range) -> Range {
    let from_zero = |mapped: Range| if range.has_zero() { Range::new(0.0, mapped.hi) } else { mapped };
    match kind {
        UnaryKind::Abs => from_zero(map(range, f32::abs)),
        UnaryKind::Square => from_zero(map(range, |v| v * v)),
        UnaryKind::Cube => map(range, |v| v * v * v),
        UnaryKind::Sqrt => pow(range, Range::at(0.5)),
        UnaryKind::HalfNegative => map(range, |v| if v > 0.0 { v } else { v * 0.5 }),
        UnaryKind::QuarterNegative => map(range, |v| if v > 0.0 { v } else { v * 0.25 }),
        UnaryKind::Reciprocal => reciprocal(range),
        UnaryKind::Negate => binary(BinaryKind::Sub, Range::at(0.0), range),
        UnaryKind::Squeeze => map(range, |v| {
            let c = v.clamp(-1.0, 1.0);
            c / 2.0 - c * c * c / 24.0
        }),
        UnaryKind::Log if range.hi < 0.0 => Range::NONE,
        UnaryKind::Log => map(range.zip(Range::at(0.0), java_max), |v| libm::log(v.into()) as f32),
        UnaryKind::Sign => map(range, |v| if v == 0.0 { v } else { v.signum() }),
    }
}

fn round(kind: RoundKind, quotient: f32) -> f32 {
    match kind {
        RoundKind::Floor => quotient.floor(),
        RoundKind::Ceil => quotient.ceil(),
        RoundKind::Truncate => quotient.trunc(),
        RoundKind::Round => (f64::from(quotient) + 0.5).floor() as i32 as f32,
    }
}

fn binary(kind: BinaryKind, a: Range, b: Range) -> Range {
    match kind {
        BinaryKind::Add => Range::new(a.lo + b.lo, a.hi + b.hi).narrowed(),
        BinaryKind::Sub => Range::new(a.lo - b.hi, a.hi - b.lo).narrowed(),
        BinaryKind::Mul => mul(a, b),
        BinaryKind::Div => mul(a, reciprocal(b)),
        BinaryKind::Min => a.zip(b, java_min),
        BinaryKind::Max => a.zip(b, java_max),
    }
}

/// A product in which zero wins over infinity.
fn times(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { 0.0 } else { narrow(a * b) }
}

pub(super) fn mul(a: Range, b: Range) -> Range {
    if a.is_none() || b.is_none() {
        return Range::NONE;
    }
    Range::spanning([times(a.lo, b.lo), times(a.lo, b.hi), times(a.hi, b.lo), times(a.hi, b.hi)])
}

fn reciprocal(range: Range) -> Range {
    let inverted = Range::new(1.0 / range.hi, 1.0 / range.lo).narrowed();
    match (range.lo == 0.0, range.hi == 0.0) {
        (true, true) => Range::NONE,
        _ if !range.has_zero() => inverted,
        (_, true) => Range::new(f64::NEG_INFINITY, inverted.hi),
        (true, _) => Range::new(inverted.lo, f64::INFINITY),
        _ => Range::ALL,
    }
}

fn lerp(alpha: Range, first: Range, second: Range) -> Range {
    if alpha.is_none() || first.is_none() || second.is_none() {
        return Range::NONE;
    }
    Range::around(first.ends().into_iter().flat_map(|f| second.ends().map(|s| lerp_between(alpha, f, s))))
}

fn lerp_between(alpha: Range, first: f64, second: f64) -> Range {
    let rise = narrow(second - first);
    if first.is_finite() && second.is_finite() {
        return Range::spanning(alpha.ends().map(|t| narrow(first + times(t, rise))));
    }
    if first == second {
        return Range::at(first);
    }
    let ends = alpha.ends().map(|t| match (times(narrow(1.0 - t), first), times(t, second)) {
        (a, b) if a.is_finite() || b.is_finite() => narrow(a + b),
        _ if t >= 1.0 => f64::INFINITY.copysign(rise),
        _ if t <= 0.0 => -f64::INFINITY.copysign(rise),
        _ => f64::NAN,
    });
    Range::new(java_min(ends[0], ends[1]), java_max(ends[0], ends[1]))
}
