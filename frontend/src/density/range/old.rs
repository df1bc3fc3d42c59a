//! The rules of 1.18.2 to 26.2, in `f64`.

use super::{Range, Ranges, java_max, java_min};
use crate::density::graph::{BinaryKind, Graph, Node, RarityMapper, UnaryKind};
use crate::density::host::HookSet;

pub(super) fn range(graph: &Graph, node: &Node, ranges: &Ranges, hooks: HookSet) -> Range {
    match *node {
        Node::BlendAlpha => Range::new(if hooks.blend_alpha { 0.0 } else { 1.0 }, 1.0),
        Node::BlendOffset if !hooks.blend_offset => Range::at(0.0),
        Node::Beardifier if !hooks.beardifier => Range::at(0.0),
        Node::YClampedGradient { from_value, to_value, .. } => Range::spanning([from_value, to_value]),
        Node::Unary(kind, input) => unary(kind, ranges[input]),
        Node::Binary(kind, left, right) => binary(kind, ranges[left], ranges[right]),
        Node::Clamp { min, max, .. } => Range::new(min, max),
        Node::WeirdScaledSampler { noise, mapper, .. } => {
            let greatest_rarity = if mapper == RarityMapper::Type1 { 2.0 } else { 3.0 };
            Range::new(0.0, greatest_rarity * graph.noises[noise].declared_range()[1])
        }
        Node::Slide { input, ref slides } => {
            ranges[input].hull(Range::spanning([slides.top.target, slides.bottom.target]))
        }
        Node::Narrow(input) => ranges[input].narrowed(),
        // `blend_density`, and the hooks that are present.
        _ => Range::ALL,
    }
}

fn unary(kind: UnaryKind, range: Range) -> Range {
    let rising = |function: fn(f64) -> f64| Range::new(function(range.lo), function(range.hi));
    // The lower end is not mapped, which is too narrow for the square of a fraction.
    let even = |function: fn(f64) -> f64| {
        Range::new(java_max(0.0, range.lo), java_max(function(range.lo), function(range.hi)))
    };
    match kind {
        UnaryKind::Abs => even(f64::abs),
        UnaryKind::Square => even(|v| v * v),
        UnaryKind::Cube => rising(|v| v * v * v),
        UnaryKind::HalfNegative => rising(|v| if v > 0.0 { v } else { v * 0.5 }),
        UnaryKind::QuarterNegative => rising(|v| if v > 0.0 { v } else { v * 0.25 }),
        UnaryKind::Squeeze => rising(|v| {
            let c = v.clamp(-1.0, 1.0);
            c / 2.0 - c * c * c / 24.0
        }),
        UnaryKind::Reciprocal if range.lo < 0.0 && range.hi > 0.0 => Range::ALL,
        UnaryKind::Reciprocal => Range::new(1.0 / range.hi, 1.0 / range.lo),
        // No old pack can name these.
        UnaryKind::Sqrt | UnaryKind::Negate | UnaryKind::Log | UnaryKind::Sign => Range::ALL,
    }
}

fn binary(kind: BinaryKind, a: Range, b: Range) -> Range {
    match kind {
        BinaryKind::Add => Range::new(a.lo + b.lo, a.hi + b.hi),
        BinaryKind::Mul if a.lo > 0.0 && b.lo > 0.0 => Range::new(a.lo * b.lo, a.hi * b.hi),
        BinaryKind::Mul if a.hi < 0.0 && b.hi < 0.0 => Range::new(a.hi * b.hi, a.lo * b.lo),
        BinaryKind::Mul => Range::new(java_min(a.lo * b.hi, a.hi * b.lo), java_max(a.lo * b.lo, a.hi * b.hi)),
        BinaryKind::Min => a.zip(b, java_min),
        BinaryKind::Max => a.zip(b, java_max),
        // No old pack can name these.
        BinaryKind::Sub | BinaryKind::Div => Range::ALL,
    }
}
