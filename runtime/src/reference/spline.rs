//! Cubic splines, which are `f32` in both eras.

use orogen_frontend::density::graph::{Spline, SplineId, SplinePoint};

use super::math::lerp;
use super::walk::{Step, Visit, Walk};

impl Walk<'_> {
    pub(super) fn spline(&mut self, owner: &Visit, spline: SplineId) -> Step<f32> {
        let (coordinate, points) = match &self.graph.splines[spline] {
            Spline::Constant(value) => return Ok(*value),
            Spline::Multipoint { coordinate, points } => (*coordinate, points),
        };
        let c = self.single(owner, coordinate)?;
        let mut value = |point: &SplinePoint| self.inner_spline(owner, point.value).map(|v| v as f32);

        let above = bisect(points, c);
        if above == 0 || above == points.len() {
            let end = &points[above.saturating_sub(1)];
            let v = value(end)?;
            return Ok(if end.derivative == 0.0 { v } else { v + end.derivative * (c - end.location) });
        }
        let low = &points[above - 1];
        let high = &points[above];
        let v0 = value(low)?;
        let v1 = value(high)?;
        let w = high.location - low.location;
        let t = (c - low.location) / w;
        let r = v1 - v0;
        let p = low.derivative * w - r;
        let q = -high.derivative * w + r;
        Ok(lerp(t, v0, v1) + (t * (1.0 - t)) * lerp(t, p, q))
    }
}

/// The game's search for the first location above `c`. Its exact steps matter when they do not ascend.
fn bisect(points: &[SplinePoint], c: f32) -> usize {
    let mut first = 0;
    let mut len = points.len();
    while len > 0 {
        let half = len / 2;
        if c < points[first + half].location {
            len = half;
        } else {
            first += half + 1;
            len -= half + 1;
        }
    }
    first
}
