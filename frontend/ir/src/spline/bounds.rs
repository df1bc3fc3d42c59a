//! Bounds on a spline, given those of its operands. The functions here give `None` where nothing is known.

use crate::{Interval, Knot, KnotValue, SplineTree};

/// Relative room for the rounding of a dozen `f32` operations.
const RELATIVE_SLACK: f64 = 1e-5;

/// Room for results that underflow, far above the least normal `f32`.
const ABSOLUTE_SLACK: f64 = 1e-30;

/// Below this magnitude, a sum of a few products of two numbers cannot overflow an `f32`.
const SAFE_MAGNITUDE: f64 = 1e17;

impl SplineTree {
    /// Encloses the value wherever each operand lies in its interval.
    pub fn bounds(&self, operand: &impl Fn(u32) -> Interval) -> Interval {
        self.value_bounds(KnotValue::Curve(self.root()), operand).unwrap_or(Interval::UNKNOWN)
    }

    fn value_bounds(&self, value: KnotValue, operand: &impl Fn(u32) -> Interval) -> Option<Interval> {
        let curve = match value {
            KnotValue::Constant(value) => return safe(Interval::new(value.into(), value.into())),
            KnotValue::Operand(index) => return safe(operand(index)),
            KnotValue::Curve(index) => &self.curves[index as usize],
        };
        let coordinate = safe(operand(curve.coordinate))?;
        let reached = |start: f64, end: f64| start < end && coordinate.lo < end && coordinate.hi >= start;
        let mut hull = Interval::new(f64::INFINITY, f64::NEG_INFINITY);
        let mut include = |part: Interval| hull = Interval::new(hull.lo.min(part.lo), hull.hi.max(part.hi));
        let mut previous = None;
        // Even among unsorted knots, bisection picks a segment only for a coordinate that lies inside it.
        for (index, knot) in curve.knots.iter().enumerate() {
            let at = Some(f64::from(knot.location)).filter(|at| at.abs() < SAFE_MAGNITUDE)?;
            let before = curve.knots[..index].last();
            let after = curve.knots.get(index + 1);
            let start = before.map_or(f64::NEG_INFINITY, |before| before.location.into());
            let end = after.map_or(f64::INFINITY, |after| after.location.into());
            if !reached(start, at) && !reached(at, end) {
                continue;
            }
            let value = self.value_bounds(knot.value, operand)?;
            if reached(start, at) {
                let span = Interval::new(coordinate.lo.max(start), coordinate.hi.min(at));
                include(match before {
                    Some(before) => blend(before, knot, previous?, value, span)?,
                    None => extend(knot, value, span)?,
                });
            }
            if after.is_none() && reached(at, end) {
                include(extend(knot, value, Interval::new(coordinate.lo.max(at), coordinate.hi))?);
            }
            previous = Some(value);
        }
        safe(hull)
    }
}

fn safe(bounds: Interval) -> Option<Interval> {
    bounds.is_within(SAFE_MAGNITUDE).then_some(bounds)
}

/// Makes room for the rounding of terms whose magnitudes add up to `scale`.
fn pad(bounds: Interval, scale: f64) -> Interval {
    let slack = scale * RELATIVE_SLACK + ABSOLUTE_SLACK;
    Interval::new(bounds.lo - slack, bounds.hi + slack)
}

fn sum(a: Interval, b: Interval) -> Interval {
    a.zip(b, |a, b| a + b)
}

/// Bounds on [`Knot::extend`] for coordinates in `span`.
fn extend(knot: &Knot, value: Interval, span: Interval) -> Option<Interval> {
    if knot.derivative == 0.0 {
        return Some(value);
    }
    let rises = safe(span.map(|end| f64::from(knot.derivative) * (end - f64::from(knot.location))))?;
    let rise = Interval::between(rises.lo, rises.hi);
    Some(pad(sum(value, rise), value.magnitude() + rise.magnitude()))
}

/// Bounds on [`Knot::blend`] for coordinates in `span`.
///
/// In Hermite form the curve is `from·(1 − s) + to·s + p·t(1 − t)² + q·t²(1 − t)`, where `s = t²(3 − 2t)`
/// rises from 0 to 1, and `p` and `q` are the two slopes times ±width.
fn blend(knot: &Knot, next: &Knot, from: Interval, to: Interval, span: Interval) -> Option<Interval> {
    let width = f64::from(next.location) - f64::from(knot.location);
    let p = f64::from(knot.derivative) * width;
    let q = -f64::from(next.derivative) * width;
    if !(p.abs() < SAFE_MAGNITUDE && q.abs() < SAFE_MAGNITUDE) {
        return None;
    }
    if p == 0.0 && q == 0.0 && from.lo == from.hi && from == to {
        return Some(from);
    }
    let t = span.map(|end| (end - f64::from(knot.location)) / width);
    // The first two terms are monotone in t, so they are extreme at the ends of the span.
    let mix = |from: f64, to: f64| t.map(|t| from + t * t * (3.0 - 2.0 * t) * (to - from));
    let lowest = mix(from.lo, to.lo);
    let highest = mix(from.hi, to.hi);
    let mixed = Interval::new(lowest.lo.min(lowest.hi), highest.lo.max(highest.hi));
    // Each of the other two has one peak, so it is least at an end of the span.
    let bump = |scale: f64, peak: f64, shape: fn(f64) -> f64| {
        let least = shape(t.lo).min(shape(t.hi));
        let most = shape(peak.max(t.lo).min(t.hi));
        Interval::between(scale * least, scale * most)
    };
    let first = bump(p, 1.0 / 3.0, |t| t * (1.0 - t) * (1.0 - t));
    let second = bump(q, 2.0 / 3.0, |t| t * t * (1.0 - t));
    Some(pad(sum(sum(mixed, first), second), from.magnitude() + to.magnitude() + p.abs() + q.abs()))
}
