//! The range of a spline, which is worked out in `f32` in both eras.

use cranelift_entity::SecondaryMap;

use super::{Range, java_max, java_min};
use crate::density::graph::{Graph, NodeId, Spline, SplineId, SplinePoint};

/// The greatest value of `t · (1 − t)`, which weighs the cubic part of a segment.
const GREATEST_BULGE: f32 = 0.25;

/// The ranges of the splines met so far.
#[derive(Default)]
pub(crate) struct SplineRanges(SecondaryMap<SplineId, Range>);

impl SplineRanges {
    /// The range of `root`, given those of its coordinates.
    pub(crate) fn range(
        &mut self,
        graph: &Graph,
        root: SplineId,
        range_of: impl Fn(NodeId) -> Range,
    ) -> Range {
        for spline in graph.nested_splines(root) {
            self.0[spline] = match graph.splines[spline] {
                Spline::Constant(value) => Range::at(value.into()),
                Spline::Multipoint { coordinate, ref points } => self.through(points, range_of(coordinate)),
            };
        }
        self.0[root]
    }

    fn through(&self, points: &[SplinePoint], coordinate: Range) -> Range {
        if coordinate.is_none() {
            return Range::NONE;
        }
        let [lo, hi] = singles(coordinate);
        let first = &points[0];
        let last = &points[points.len() - 1];
        let values = points.iter().map(|point| self.0[point.value]);
        let before = (lo < first.location).then(|| self.extension(first, lo));
        let after = (hi > last.location).then(|| self.extension(last, hi));
        let curved = points.windows(2).filter(|pair| pair.iter().any(|point| point.derivative != 0.0));
        Range::around(
            values.chain(before).chain(after).chain(curved.map(|pair| self.segment(&pair[0], &pair[1]))),
        )
    }

    /// Where the line that leaves `point` is at `coordinate`.
    fn extension(&self, point: &SplinePoint, coordinate: f32) -> Range {
        if point.derivative == 0.0 {
            return self.0[point.value];
        }
        let rise = point.derivative * (coordinate - point.location);
        Range::spanning(singles(self.0[point.value]).map(|value| (value + rise).into()))
    }

    /// How far the curve between two points may swing.
    fn segment(&self, from: &SplinePoint, to: &SplinePoint) -> Range {
        let [from_lo, from_hi] = singles(self.0[from.value]);
        let [to_lo, to_hi] = singles(self.0[to.value]);
        let width = to.location - from.location;
        let from_rise = from.derivative * width;
        let to_rise = to.derivative * width;
        let min = |a: f32, b: f32| java_min(a.into(), b.into()) as f32;
        let max = |a: f32, b: f32| java_max(a.into(), b.into()) as f32;
        let lo = min(from_lo, to_lo)
            + GREATEST_BULGE * min((from_rise - to_hi) + from_lo, (-to_rise + to_lo) - from_hi);
        let hi = max(from_hi, to_hi)
            + GREATEST_BULGE * max((from_rise - to_lo) + from_hi, (-to_rise + to_hi) - from_lo);
        Range::spanning([lo.into(), hi.into()])
    }
}

/// The two ends as `f32`s.
fn singles(range: Range) -> [f32; 2] {
    range.ends().map(|end| end as f32)
}
