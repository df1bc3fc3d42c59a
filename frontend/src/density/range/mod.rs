//! The game's declared ranges.
//!
//! They steer the short cuts of `min` and `max`, so they are part of a graph's meaning and follow the game's
//! rules to the bit, even where those are too narrow. They are not bounds. Each type's rule is in `density/nodes`.

mod arithmetic;
mod power;
pub(crate) mod spline;
#[cfg(test)]
mod tests;

use std::ops::Index;
use std::sync::OnceLock;

use cranelift_entity::{PrimaryMap, SecondaryMap};

use self::spline::SplineRanges;
use crate::density::graph::{Era, Graph, NodeId, NoiseId, SplineId};
use crate::density::host::HookSet;
use crate::density::noise::Noise;

/// A declared range. Both ends are NaN if there is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Range {
    /// The lower end.
    pub lo: f64,
    /// The upper end.
    pub hi: f64,
}

impl Graph {
    /// The range that the game declares for each node. Only the old era's depend on `hooks`.
    pub fn ranges(&self, hooks: HookSet) -> SecondaryMap<NodeId, Range> {
        let nodes = SecondaryMap::with_capacity(self.nodes.len());
        let noises = self.noises.values().map(Noise::declared_range).collect();
        let mut table = RangeTable { graph: self, hooks, noises, nodes, splines: SplineRanges::default() };
        for (id, node) in &self.nodes {
            table.nodes[id] = node.with_rules(|rules| rules.range(&mut table));
        }
        table.nodes
    }
}

/// The declared ranges of one graph under each set of hooks, each found when it is first needed.
#[derive(Default)]
pub struct KnownRanges([OnceLock<SecondaryMap<NodeId, Range>>; 16]);

impl KnownRanges {
    /// What [`Graph::ranges`] gives. `graph` must be the same in every call.
    pub fn get(&self, graph: &Graph, hooks: HookSet) -> &SecondaryMap<NodeId, Range> {
        let present = [hooks.blend_alpha, hooks.blend_offset, hooks.blend_density, hooks.beardifier];
        let index = present.into_iter().fold(0, |index, present| 2 * index + usize::from(present));
        self.0[index].get_or_init(|| graph.ranges(hooks))
    }
}

/// The ranges of the nodes so far, and what else a node's rule may ask for.
pub(crate) struct RangeTable<'a> {
    pub graph: &'a Graph,
    pub hooks: HookSet,
    pub noises: PrimaryMap<NoiseId, Range>,
    nodes: SecondaryMap<NodeId, Range>,
    splines: SplineRanges,
}

impl Index<NodeId> for RangeTable<'_> {
    type Output = Range;

    fn index(&self, node: NodeId) -> &Range {
        &self.nodes[node]
    }
}

impl RangeTable<'_> {
    /// `range` in the precision of the era.
    pub fn rounded(&self, range: Range) -> Range {
        if self.graph.era == Era::Modern { range.narrowed() } else { range }
    }

    pub fn spline(&mut self, spline: SplineId) -> Range {
        self.splines.range(self.graph, spline, |coordinate| self.nodes[coordinate])
    }
}

impl Range {
    pub(crate) const NONE: Self = Self { lo: f64::NAN, hi: f64::NAN };
    pub(crate) const ALL: Self = Self { lo: f64::NEG_INFINITY, hi: f64::INFINITY };

    /// Whether the game declares no range, so that every test on it fails.
    pub fn is_none(self) -> bool {
        self.lo.is_nan()
    }

    /// Whether one lies wholly below the other.
    pub(crate) fn is_apart(self, other: Self) -> bool {
        self.hi < other.lo || other.hi < self.lo
    }

    pub(crate) fn new(lo: f64, hi: f64) -> Self {
        if lo.is_nan() || hi.is_nan() { Self::NONE } else { Self { lo, hi } }
    }

    /// From `-limit` to `limit`.
    pub(crate) fn within(limit: f64) -> Self {
        Self::new(-limit, limit)
    }

    pub(crate) fn at(value: f64) -> Self {
        Self::new(value, value)
    }

    pub(crate) fn ends(self) -> [f64; 2] {
        [self.lo, self.hi]
    }

    pub(crate) fn has_zero(self) -> bool {
        self.lo <= 0.0 && self.hi >= 0.0
    }

    /// Rounded to `f32`.
    pub(crate) fn narrowed(self) -> Self {
        Self { lo: narrow(self.lo), hi: narrow(self.hi) }
    }

    /// The smallest range around both, skipping one that is none.
    pub(crate) fn hull(self, other: Self) -> Self {
        match (self.is_none(), other.is_none()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(java_min(self.lo, other.lo), java_max(self.hi, other.hi)),
        }
    }

    pub(crate) fn around(ranges: impl IntoIterator<Item = Self>) -> Self {
        ranges.into_iter().fold(Self::NONE, Self::hull)
    }

    /// The smallest range around those of `values` that are not NaN.
    pub(crate) fn spanning(values: impl IntoIterator<Item = f64>) -> Self {
        Self::around(values.into_iter().map(Self::at))
    }

    /// `join` of the lower ends and of the upper ends.
    pub(crate) fn zip(self, other: Self, join: fn(f64, f64) -> f64) -> Self {
        Self::new(join(self.lo, other.lo), join(self.hi, other.hi))
    }
}

/// Rounds to `f32`. One `f32` sum, product or quotient is the `f64` one rounded like this.
fn narrow(value: f64) -> f64 {
    f64::from(value as f32)
}

/// Java's `Math.min`: NaN if either is, and −0 is below +0.
pub(crate) fn java_min(a: f64, b: f64) -> f64 {
    if a.is_nan() || a < b || (a == b && a.is_sign_negative()) { a } else { b }
}

pub(crate) fn java_max(a: f64, b: f64) -> f64 {
    -java_min(-a, -b)
}
