//! The values that each node can take, for any seed, position and hooks.
//!
//! The game's declared ranges cannot serve: they are too narrow in places, and say nothing of NaN.
//!
//! Nor can the IR's intervals, which answer another question. They decide what work may be skipped, so they must
//! hold to the last bit, and they give up altogether on a value that may be infinite or NaN. A warning needs just
//! those cases: "at least 0" for a distance, or "from 0 to 1, or NaN". It can ignore the last bit's rounding. And
//! it needs one answer for each node as it was written, where the IR has one for each mode and set of hooks, and
//! none for a graph that is past a limit.

use std::fmt;
use std::ops::{Index, Range as Span};

use cranelift_entity::SecondaryMap;

use crate::density::graph::{Era, Graph, NodeId, NoiseId, Spline, SplineId};
use crate::density::host::HookSet;
use crate::density::noise::{Noise, magnitude};
use crate::density::range::Range;
use crate::density::range::spline::SplineRanges;
use crate::density::rewrite::Rewritten;

/// Below this, a difference does not overflow an `f32`.
const LARGEST_SAFE: f64 = 1e37;
/// The farthest coordinate of a block.
pub(crate) const FARTHEST_BLOCK: f64 = i32::MAX as f64;
/// [`magnitude`] holds while a coordinate times a frequency is below 2⁸⁰, which is a little above this.
const FARTHEST_SAMPLE: f64 = 1e23;
/// Magnitudes that are easier to read without an exponent.
const PLAIN_NUMBERS: Span<f64> = 1e-6..1e9;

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

/// The bounds of each node of a parsed graph.
pub fn of(graph: &Graph, rewritten: &Rewritten) -> SecondaryMap<NodeId, Bounds> {
    let mut table = BoundsTable {
        graph,
        rewritten,
        declared: graph.ranges(HookSet::ALL),
        nodes: SecondaryMap::with_capacity(graph.nodes.len()),
        noises: SecondaryMap::new(),
        splines: SplineRanges::default(),
    };
    for (id, noise) in &graph.noises {
        table.noises[id] = NoiseLimits::of(noise, graph.era);
    }
    for (id, node) in &graph.nodes {
        let mut bounds = node.with_rules(|rules| rules.bounds(&mut table));
        bounds.may_be_nan |= graph.children(id).iter().any(|&child| table[child].may_be_nan);
        table.nodes[id] = if graph.era == Era::Modern { bounds.narrowed() } else { bounds };
    }
    table.nodes
}

/// The bounds of the nodes so far, and what else a node's rule may ask for.
pub(crate) struct BoundsTable<'a> {
    graph: &'a Graph,
    rewritten: &'a Rewritten,
    /// The game's ranges, with every hook present.
    pub declared: SecondaryMap<NodeId, Range>,
    nodes: SecondaryMap<NodeId, Bounds>,
    noises: SecondaryMap<NoiseId, NoiseLimits>,
    splines: SplineRanges,
}

impl Index<NodeId> for BoundsTable<'_> {
    type Output = Bounds;

    fn index(&self, node: NodeId) -> &Bounds {
        &self.nodes[node]
    }
}

impl BoundsTable<'_> {
    pub fn are_one_function(&self, a: NodeId, b: NodeId) -> bool {
        self.rewritten.root(a) == self.rewritten.root(b)
    }

    /// The values of a noise that is sampled no further out than `farthest`.
    pub fn noise(&self, noise: NoiseId, farthest: f64) -> Bounds {
        let NoiseLimits { magnitude, frequency } = self.noises[noise];
        let is_bounded = farthest * frequency < FARTHEST_SAMPLE && magnitude.is_finite();
        if is_bounded { Bounds::around([-magnitude, magnitude]) } else { Bounds::ANY }
    }

    /// The game's rule for a spline is a true bound, given true bounds on its coordinates.
    pub fn spline(&mut self, spline: SplineId) -> Bounds {
        if self.graph.nested_splines(spline).iter().any(|&nested| self.is_wild(&self.graph.splines[nested])) {
            return Bounds::ANY;
        }
        let coordinate = |node: NodeId| Range { lo: self.nodes[node].lo, hi: self.nodes[node].hi };
        Bounds::around(self.splines.range(self.graph, spline, coordinate).ends())
    }

    /// Whether a spline may overflow, or go anywhere between points that are out of order.
    fn is_wild(&self, spline: &Spline) -> bool {
        let is_huge = |number: f32| f64::from(number).abs() > LARGEST_SAFE.sqrt();
        match *spline {
            Spline::Constant(value) => is_huge(value),
            Spline::Multipoint { coordinate, ref points } => {
                first_descent(spline).is_some()
                    || points.iter().any(|point| is_huge(point.location) || is_huge(point.derivative))
                    || self[coordinate].size() > LARGEST_SAFE
            }
        }
    }
}

/// The index of the first point whose location is below that of the point before it.
pub(super) fn first_descent(spline: &Spline) -> Option<usize> {
    let Spline::Multipoint { points, .. } = spline else { return None };
    Some(points.windows(2).position(|pair| pair[1].location < pair[0].location)? + 1)
}

#[derive(Clone, Copy, Default)]
struct NoiseLimits {
    /// The largest absolute value.
    magnitude: f64,
    /// That of the highest octave.
    frequency: f64,
}

impl NoiseLimits {
    fn of(noise: &Noise, era: Era) -> Self {
        let scale = if era == Era::Old { noise.old_scale() } else { 1.0 };
        let stacks = noise.stacks();
        Self {
            magnitude: stacks.iter().map(|stack| magnitude(stack) * scale).sum(),
            frequency: stacks.iter().flatten().map(|layer| layer.xz_frequency).fold(0.0, f64::max),
        }
    }
}

impl Bounds {
    /// Anything but NaN.
    pub(crate) const NUMBER: Self = Self { lo: f64::NEG_INFINITY, hi: f64::INFINITY, may_be_nan: false };
    pub(crate) const ANY: Self = Self { may_be_nan: true, ..Self::NUMBER };

    pub(crate) fn around<const N: usize>(values: [f64; N]) -> Self {
        if values.iter().any(|value| value.is_nan()) {
            return Self::ANY;
        }
        let lo = values.into_iter().fold(f64::INFINITY, f64::min);
        Self { lo, hi: values.into_iter().fold(lo, f64::max), may_be_nan: false }
    }

    pub(crate) fn has(self, value: f64) -> bool {
        self.lo <= value && value <= self.hi
    }

    pub(crate) fn is_single(self) -> bool {
        self.lo == self.hi
    }

    /// The largest absolute value.
    pub(crate) fn size(self) -> f64 {
        self.hi.max(-self.lo)
    }

    pub(crate) fn is_finite(self) -> bool {
        self.lo.is_finite() && self.hi.is_finite()
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self::around([self.lo, self.hi, other.lo, other.hi])
    }

    /// The image under a function that never falls.
    pub(crate) fn rising(self, function: impl Fn(f64) -> f64) -> Self {
        Self { lo: function(self.lo), hi: function(self.hi), ..self }
    }

    /// The image under a function that is monotone in each argument.
    pub(crate) fn corners(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        Self::around([
            function(self.lo, other.lo),
            function(self.lo, other.hi),
            function(self.hi, other.lo),
            function(self.hi, other.hi),
        ])
    }

    /// Rounded to `f32`.
    pub(crate) fn narrowed(self) -> Self {
        self.rising(|end| f64::from(end as f32))
    }

    /// The old era allows `min` above `max`, and then gives one or the other.
    pub(crate) fn clamped(self, min: f64, max: f64) -> Self {
        if min > max { Self { lo: max, hi: min, ..self } } else { self.rising(|v| v.clamp(min, max)) }
    }

    pub(crate) fn abs(self) -> Self {
        Self::around([self.lo.max(-self.hi).max(0.0), self.size()])
    }

    pub(crate) fn square(self) -> Self {
        self.abs().rising(|v| v * v)
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        self.arithmetic(other, |a, b| a + b)
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        self.arithmetic(other, |a, b| a - b)
    }

    pub(crate) fn times(self, other: Self) -> Self {
        self.arithmetic(other, |a, b| if a == 0.0 || b == 0.0 { 0.0 } else { a * b })
    }

    pub(crate) fn over(self, divisor: Self) -> Self {
        if divisor.has(0.0) || divisor.size() < 1.0 / LARGEST_SAFE {
            return Self::ANY;
        }
        self.arithmetic(divisor, |a, b| a / b)
    }

    /// An infinite operand may make NaN.
    fn arithmetic(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        let mut result = self.corners(other, function);
        result.may_be_nan |= !(self.is_finite() && other.is_finite());
        result
    }

    /// For a value that is interpolated from `inputs`, whose differences may overflow and then make NaN.
    pub(crate) fn blended_from<const N: usize>(mut self, inputs: [Self; N]) -> Self {
        self.may_be_nan |= inputs.iter().any(|input| input.size() > LARGEST_SAFE);
        self
    }
}

/// Prints as the end of "it is ...".
impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [lo, hi] = [self.lo, self.hi].map(shown);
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
    match value == 0.0 || PLAIN_NUMBERS.contains(&value.abs()) {
        // Adding zero turns −0 into 0.
        true => (value as f32 + 0.0).to_string(),
        false => format!("{value:.2e}"),
    }
}
