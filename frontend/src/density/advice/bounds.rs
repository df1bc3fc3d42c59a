//! The values that each node can take, for any seed, position and hooks.
//!
//! The game's declared ranges are too narrow for this in places, and say nothing of NaN. These bounds hold up
//! to the last bit's rounding, which is enough for a warning and not for skipping work.

use std::fmt;

use cranelift_entity::SecondaryMap;

use crate::density::graph::{BinaryKind, Era, Graph, Node, NodeId, NoiseId, RoundKind, Spline, UnaryKind};
use crate::density::host::HookSet;
use crate::density::noise::magnitude;
use crate::density::range::Range;
use crate::density::range::spline::Splines;
use crate::density::rewrite::Rewritten;

/// Below this, a difference does not overflow an `f32`.
const LARGEST_SAFE: f64 = 1e37;
/// The farthest coordinate of a block.
const FARTHEST: f64 = i32::MAX as f64;

#[derive(Clone, Copy, Default)]
struct NoiseLimits {
    value: f64,
    frequency: f64,
}

/// Every value is in `lo..=hi`, or else is NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The lower end.
    pub lo: f64,
    /// The upper end.
    pub hi: f64,
    /// Whether a value can be NaN.
    pub may_be_nan: bool,
}

/// The bounds of each node of a parsed graph, whose rewritten form is `shared`.
pub fn of(graph: &Graph, shared: &Rewritten) -> SecondaryMap<NodeId, Bounds> {
    let mut table = SecondaryMap::<NodeId, Bounds>::with_capacity(graph.nodes.len());
    let (mut ranges, mut splines) = (SecondaryMap::<NodeId, Range>::new(), Splines::default());
    let declared = graph.ranges(HookSet::ALL);
    let mut noises = SecondaryMap::<NoiseId, NoiseLimits>::new();
    for (id, noise) in &graph.noises {
        let scale = if graph.era == Era::Old { noise.old_scale() } else { 1.0 };
        let stacks = noise.stacks();
        noises[id] = NoiseLimits {
            value: stacks.iter().map(|stack| magnitude(stack) * scale).sum(),
            frequency: stacks.iter().flatten().map(|layer| layer.xz_frequency).fold(0.0, f64::max),
        };
    }
    for (id, node) in &graph.nodes {
        let mut bounds = match *node {
            Node::Spline { spline, limits } => {
                let Range { lo, hi } = splines.range(graph, &ranges, spline);
                let is_wild = |&nested| is_wild(&graph.splines[nested], &table);
                let free = match graph.nested_splines(spline).iter().any(is_wild) {
                    true => Bounds::ANY,
                    false => Bounds::around([lo, hi]),
                };
                limits.map_or(free, |[min, max]| free.clamped(min, max))
            }
            Node::Binary(BinaryKind::Mul, left, right) if shared.root(left) == shared.root(right) => {
                unary(UnaryKind::Square, table[left])
            }
            Node::Binary(kind @ (BinaryKind::Min | BinaryKind::Max), left, right) => {
                extreme(kind, [left, right].map(|side| (table[side], declared[side])))
            }
            _ => rule(node, &table, &noises),
        };
        // These take differences of their inputs.
        let blends = matches!(
            node,
            Node::Spline { .. } | Node::Interpolated { .. } | Node::Lerp { .. } | Node::Slide { .. }
        );
        let spoils =
            |&child: &NodeId| table[child].may_be_nan || blends && table[child].size() > LARGEST_SAFE;
        bounds.may_be_nan |= graph.children(id).iter().any(spoils);
        if graph.era == Era::Modern {
            bounds = bounds.narrowed();
        }
        (table[id], ranges[id]) = (bounds, Range { lo: bounds.lo, hi: bounds.hi });
    }
    table
}

/// Whether a spline may overflow, or go anywhere between points that are out of order.
fn is_wild(spline: &Spline, of: &SecondaryMap<NodeId, Bounds>) -> bool {
    let is_huge = |number: f64| number.abs() > LARGEST_SAFE.sqrt();
    match *spline {
        Spline::Constant(value) => is_huge(value.into()),
        Spline::Multipoint { coordinate, ref points } => {
            let mut numbers =
                points.iter().flat_map(|point| [point.location, point.derivative]).map(f64::from);
            first_descent(spline).is_some() || numbers.any(is_huge) || of[coordinate].size() > LARGEST_SAFE
        }
    }
}

/// The index of the first point that lies before the one ahead of it in the list.
pub(super) fn first_descent(spline: &Spline) -> Option<usize> {
    let Spline::Multipoint { points, .. } = spline else { return None };
    Some(points.windows(2).position(|pair| pair[1].location < pair[0].location)? + 1)
}

fn rule(
    node: &Node,
    of: &SecondaryMap<NodeId, Bounds>,
    noises: &SecondaryMap<NoiseId, NoiseLimits>,
) -> Bounds {
    let within = |most: f64| Bounds::around([-most, most]);
    // `magnitude` holds only so far from the origin.
    let sampled = |noise: NoiseId, coordinate: f64, factor: f64| match noises[noise] {
        NoiseLimits { value, frequency } if coordinate * frequency < 1e23 && value.is_finite() => {
            within(factor * value)
        }
        _ => Bounds::ANY,
    };
    match *node {
        Node::Constant(value) => Bounds::around([value]),
        Node::Reference { target: input, .. }
        | Node::TerrainShaperSpline { expansion: input, .. }
        | Node::Cache(_, input)
        | Node::Interpolated { input, .. }
        | Node::Slice { input, .. } => of[input],
        Node::Narrow(input) => of[input].narrowed(),
        Node::BlendAlpha | Node::ValueNoise { .. } => Bounds::around([0.0, 1.0]),
        Node::BlendOffset | Node::Beardifier | Node::BlendDensity(_) => Bounds::NUMBER,
        Node::Noise { noise, xz_scale, y_scale, shift } => {
            let shifts: f64 = shift.into_iter().flatten().map(|shift| of[shift].size()).sum();
            sampled(noise, FARTHEST * (xz_scale.abs() + y_scale.abs()) + shifts, 1.0)
        }
        Node::Shift(_, noise) => sampled(noise, FARTHEST, 4.0),
        Node::WeirdScaledSampler { noise, .. } => Bounds { lo: 0.0, ..sampled(noise, 2.0 * FARTHEST, 3.0) },
        Node::BlendedNoise(ref noise) => within(magnitude(&noise.stacks(Era::Modern).low)),
        Node::EndOuterIslands => Bounds::around([-0.84375, 0.5625]),
        Node::EndIslands => Bounds { lo: -0.84375, hi: 0.5625, may_be_nan: true },
        Node::DistanceToPoint { .. } => Bounds { lo: 0.0, ..Bounds::NUMBER },
        Node::Gradient(ref gradient)
            if gradient.to_coordinate.checked_sub(gradient.from_coordinate).is_none() =>
        {
            Bounds::ANY
        }
        Node::Gradient(ref gradient) => {
            Bounds::around([gradient.from_value, gradient.to_value].map(f64::from))
        }
        Node::YClampedGradient { from_y, to_y, from_value, to_value } => {
            Bounds { may_be_nan: from_y == to_y, ..Bounds::around([from_value, to_value]) }
        }
        Node::Unary(kind, input) => unary(kind, of[input]),
        Node::Binary(kind, left, right) => binary(kind, of[left], of[right]),
        Node::Round { kind, input, multiple } => {
            rounded(kind, of[input], multiple.map_or(Bounds::around([1.0]), |multiple| of[multiple]))
        }
        Node::Pow { base, exponent } => power(of[base], of[exponent]),
        Node::Lerp { alpha, first, second } if of[alpha].lo >= 0.0 && of[alpha].hi <= 1.0 => {
            of[first].hull(of[second])
        }
        Node::Lerp { alpha, first, second } => {
            let rise = binary(BinaryKind::Sub, of[second], of[first]);
            binary(BinaryKind::Add, of[first], binary(BinaryKind::Mul, of[alpha], rise))
        }
        Node::Clamp { input, min, max } => of[input].clamped(min, max),
        Node::RangeChoice { when_in_range, when_out_of_range, .. } => {
            of[when_in_range].hull(of[when_out_of_range])
        }
        Node::IntervalSelect { ref functions, .. } => {
            functions.iter().map(|&function| of[function]).reduce(Bounds::hull).unwrap_or(Bounds::ANY)
        }
        // The scan starts from an integer, which NaN and overflow can make anything.
        Node::FindTopSurface { upper_bound, lower_bound, .. }
            if of[upper_bound].may_be_nan || of[upper_bound].size() > FARTHEST / 2.0 =>
        {
            Bounds { lo: lower_bound.into(), ..Bounds::NUMBER }
        }
        Node::FindTopSurface { upper_bound, lower_bound, .. } => {
            Bounds::around([lower_bound.into(), of[upper_bound].hi.max(lower_bound.into())])
        }
        Node::Slide { input, ref slides } => {
            of[input].hull(Bounds::around([slides.top.target, slides.bottom.target]))
        }
        // A host's declared range need not be a bound.
        Node::Host { .. } | Node::Spline { .. } => Bounds::ANY,
    }
}

fn unary(kind: UnaryKind, v: Bounds) -> Bounds {
    let positive = Bounds { may_be_nan: v.lo < 0.0, ..v.clamped(0.0, f64::INFINITY) };
    match kind {
        UnaryKind::Abs => Bounds::around([v.lo.max(-v.hi).max(0.0), v.size()]),
        UnaryKind::Square => unary(UnaryKind::Abs, v).rising(|v| v * v),
        UnaryKind::Cube => v.rising(|v| v * v * v),
        UnaryKind::Sqrt => positive.rising(f64::sqrt),
        UnaryKind::Log => positive.rising(libm::log),
        UnaryKind::HalfNegative => v.rising(|v| v.max(v * 0.5)),
        UnaryKind::QuarterNegative => v.rising(|v| v.max(v * 0.25)),
        UnaryKind::Reciprocal if v.has(0.0) => Bounds::NUMBER,
        UnaryKind::Reciprocal => Bounds::around([1.0 / v.hi, 1.0 / v.lo]),
        UnaryKind::Negate => Bounds::around([-v.hi, -v.lo]),
        UnaryKind::Squeeze => v.clamped(-1.0, 1.0).rising(|v| v / 2.0 - v * v * v / 24.0),
        UnaryKind::Sign => v.rising(|v| if v == 0.0 { v } else { v.signum() }),
    }
}

fn binary(kind: BinaryKind, a: Bounds, b: Bounds) -> Bounds {
    let mut bounds = match kind {
        BinaryKind::Add => a.corners(b, |a, b| a + b),
        BinaryKind::Sub => a.corners(b, |a, b| a - b),
        BinaryKind::Mul => a.corners(b, |a, b| if a == 0.0 || b == 0.0 { 0.0 } else { a * b }),
        BinaryKind::Div if b.has(0.0) || b.size() < 1.0 / LARGEST_SAFE => Bounds::ANY,
        BinaryKind::Div => a.corners(b, |a, b| a / b),
        BinaryKind::Min => return a.corners(b, f64::min),
        BinaryKind::Max => return a.corners(b, f64::max),
    };
    bounds.may_be_nan |= !(a.is_finite() && b.is_finite());
    bounds
}

/// A `min` or `max`, from each side's bounds and declared range.
fn extreme(kind: BinaryKind, [(a, left), (b, right)]: [(Bounds, Range); 2]) -> Bounds {
    // The game's short cuts trust the declared ranges, and a volume ignores NaN on one side.
    if left.is_apart(right) || a.may_be_nan || b.may_be_nan {
        return a.hull(b);
    }
    binary(kind, a, Bounds { lo: b.lo.min(right.hi), hi: b.hi.max(right.lo), ..b })
}

fn rounded(kind: RoundKind, v: Bounds, multiple: Bounds) -> Bounds {
    if multiple.has(0.0) || v.may_be_nan || multiple.may_be_nan {
        return Bounds::ANY;
    }
    let whole = binary(BinaryKind::Div, v, multiple).rising(|quotient| match kind {
        RoundKind::Floor => quotient.floor(),
        RoundKind::Ceil => quotient.ceil(),
        RoundKind::Truncate => quotient.trunc(),
        RoundKind::Round => f64::from((quotient + 0.5).floor() as i32),
    });
    binary(BinaryKind::Mul, whole, multiple)
}

fn power(base: Bounds, exponent: Bounds) -> Bounds {
    let is_even = exponent.is_single() && exponent.lo % 2.0 == 0.0;
    match is_even {
        _ if !exponent.is_finite() => Bounds::ANY,
        true => unary(UnaryKind::Abs, base).corners(exponent, libm::pow),
        false if base.lo > 0.0 || base.lo == 0.0 && exponent.lo >= 0.0 => base.corners(exponent, libm::pow),
        false => Bounds::ANY,
    }
}

impl Bounds {
    const NUMBER: Self = Self { lo: f64::NEG_INFINITY, hi: f64::INFINITY, may_be_nan: false };
    const ANY: Self = Self { may_be_nan: true, ..Self::NUMBER };

    fn around<const N: usize>(values: [f64; N]) -> Self {
        if values.iter().any(|value| value.is_nan()) {
            return Self::ANY;
        }
        let lo = values.into_iter().fold(f64::INFINITY, f64::min);
        Self { lo, hi: values.into_iter().fold(lo, f64::max), may_be_nan: false }
    }

    pub(super) fn has(self, value: f64) -> bool {
        self.lo <= value && value <= self.hi
    }

    pub(super) fn is_single(self) -> bool {
        self.lo == self.hi
    }

    fn size(self) -> f64 {
        self.hi.max(-self.lo)
    }

    fn is_finite(self) -> bool {
        self.lo.is_finite() && self.hi.is_finite()
    }

    fn ends(self) -> [f64; 2] {
        [self.lo, self.hi]
    }

    fn hull(self, other: Self) -> Self {
        Self::around([self.lo, self.hi, other.lo, other.hi])
    }

    fn rising(self, function: impl Fn(f64) -> f64) -> Self {
        Self { lo: function(self.lo), hi: function(self.hi), ..self }
    }

    fn narrowed(self) -> Self {
        self.rising(|end| f64::from(end as f32))
    }

    /// The old era allows `min` above `max`, and then gives one or the other.
    fn clamped(self, min: f64, max: f64) -> Self {
        if min > max { Self { lo: max, hi: min, ..self } } else { self.rising(|v| v.clamp(min, max)) }
    }

    /// For a function that is monotone in each argument.
    fn corners(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        let [low, high] = self.ends().map(|a| other.ends().map(|b| function(a, b)));
        Self::around([low[0], low[1], high[0], high[1]])
    }
}

/// Prints as the end of "it is ...".
impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [lo, hi] = self.ends().map(shown);
        match (self.lo.is_finite(), self.hi.is_finite()) {
            _ if self.is_single() => write!(f, "always {lo}"),
            (true, true) => write!(f, "between {lo} and {hi}"),
            (true, false) => write!(f, "at least {lo}"),
            (false, true) => write!(f, "at most {hi}"),
            (false, false) => f.write_str("unbounded"),
        }
    }
}

/// `value` with the digits of an `f32`, or with an exponent if it is very large or small.
pub(super) fn shown(value: f64) -> String {
    match value == 0.0 || (1e-6..1e9).contains(&value.abs()) {
        true => (value as f32 + 0.0).to_string(),
        false => format!("{value:.2e}"),
    }
}
