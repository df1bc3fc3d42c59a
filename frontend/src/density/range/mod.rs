//! The game's declared ranges.
//!
//! They steer the short cuts of `min` and `max`, so they are part of a graph's meaning and follow the game's
//! rules to the bit, even where those are too narrow. They are not bounds.

mod modern;
mod old;
mod power;
pub(crate) mod spline;
#[cfg(test)]
mod tests;

use cranelift_entity::SecondaryMap;

use crate::density::graph::{Era, Graph, Node, NodeId};
use crate::density::host::HookSet;

/// A declared range. Both ends are NaN if there is none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Range {
    /// The lower end.
    pub lo: f64,
    /// The upper end.
    pub hi: f64,
}

type Ranges = SecondaryMap<NodeId, Range>;

impl Graph {
    /// The range that the game declares for each node. Only the old era's depend on `hooks`.
    pub fn ranges(&self, hooks: HookSet) -> SecondaryMap<NodeId, Range> {
        let mut ranges = Ranges::with_capacity(self.nodes.len());
        let mut splines = spline::Splines::default();
        for (id, node) in &self.nodes {
            let of = |child: NodeId| ranges[child];
            ranges[id] = match *node {
                Node::Constant(value) => Range::at(value),
                Node::Reference { target: input, .. }
                | Node::TerrainShaperSpline { expansion: input, .. }
                | Node::Cache(_, input)
                | Node::Interpolated { input, .. }
                | Node::Slice { input, .. } => of(input),
                Node::Noise { noise, .. } => self.noises[noise].declared_range().into(),
                Node::Shift(_, noise) => {
                    self.rounded(self.noises[noise].declared_range().map(|end| end * 4.0).into())
                }
                Node::BlendedNoise(ref noise) => noise.declared_range(self.era).into(),
                Node::EndOuterIslands | Node::EndIslands => Range::new(-0.84375, 0.5625),
                Node::ValueNoise { .. } => Range::new(0.0, 1.0),
                Node::Spline { limits: Some(limits), .. } => limits.into(),
                Node::Spline { spline, limits: None } => splines.range(self, &ranges, spline),
                Node::RangeChoice { when_in_range, when_out_of_range, .. } => {
                    of(when_in_range).hull(of(when_out_of_range))
                }
                Node::IntervalSelect { ref functions, .. } => {
                    Range::around(functions.iter().copied().map(of))
                }
                Node::FindTopSurface { upper_bound, lower_bound, .. } => {
                    Range::new(lower_bound.into(), java_max(lower_bound.into(), of(upper_bound).hi))
                }
                Node::Host { ref function, ref children, .. } => {
                    let children: Vec<_> = children.iter().map(|&child| of(child).ends()).collect();
                    self.rounded(function.range(&children).into())
                }
                _ if self.era == Era::Modern => modern::range(node, &ranges),
                _ => old::range(self, node, &ranges, hooks),
            };
        }
        ranges
    }

    fn rounded(&self, range: Range) -> Range {
        if self.era == Era::Modern { range.narrowed() } else { range }
    }
}

impl From<[f64; 2]> for Range {
    fn from([lo, hi]: [f64; 2]) -> Self {
        Self::new(lo, hi)
    }
}

impl Range {
    const NONE: Self = Self { lo: f64::NAN, hi: f64::NAN };
    const ALL: Self = Self { lo: f64::NEG_INFINITY, hi: f64::INFINITY };

    /// Whether the game declares no range, so that every test on it fails.
    pub fn is_none(self) -> bool {
        self.lo.is_nan()
    }

    /// Whether one lies wholly below the other.
    pub(crate) fn is_apart(self, other: Self) -> bool {
        self.hi < other.lo || other.hi < self.lo
    }

    fn new(lo: f64, hi: f64) -> Self {
        if lo.is_nan() || hi.is_nan() { Self::NONE } else { Self { lo, hi } }
    }

    fn at(value: f64) -> Self {
        Self::new(value, value)
    }

    fn ends(self) -> [f64; 2] {
        [self.lo, self.hi]
    }

    fn has_zero(self) -> bool {
        self.lo <= 0.0 && self.hi >= 0.0
    }

    fn narrowed(self) -> Self {
        Self { lo: narrow(self.lo), hi: narrow(self.hi) }
    }

    /// The smallest range around both, skipping one that is none.
    fn hull(self, other: Self) -> Self {
        match (self.is_none(), other.is_none()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(java_min(self.lo, other.lo), java_max(self.hi, other.hi)),
        }
    }

    fn around(ranges: impl IntoIterator<Item = Self>) -> Self {
        ranges.into_iter().fold(Self::NONE, Self::hull)
    }

    /// The smallest range around those of `values` that are not NaN.
    fn spanning(values: impl IntoIterator<Item = f64>) -> Self {
        Self::around(values.into_iter().map(Self::at))
    }

    /// `join` of the lower ends and of the upper ends.
    fn zip(self, other: Self, join: fn(f64, f64) -> f64) -> Self {
        Self::new(join(self.lo, other.lo), join(self.hi, other.hi))
    }
}

/// Rounds to `f32`. One `f32` sum, product or quotient is the `f64` one rounded like this.
fn narrow(value: f64) -> f64 {
    f64::from(value as f32)
}

/// NaN if either is, and −0 is below +0.
fn java_min(a: f64, b: f64) -> f64 {
    if a.is_nan() || a < b || (a == b && a.is_sign_negative()) { a } else { b }
}

fn java_max(a: f64, b: f64) -> f64 {
    -java_min(-a, -b)
}
