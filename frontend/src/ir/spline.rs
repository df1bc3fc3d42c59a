//! Nested cubic splines, in the form that kernels read.

use super::interval::{UNKNOWN, enclose};

/// A spline with the splines that give its points' values. Its operands are all `f32`.
#[derive(Debug, Default)]
pub struct SplineTree {
    /// Each curve comes after those that it uses, so the last is the root.
    pub curves: Vec<Curve>,
}

/// One level of a [`SplineTree`].
#[derive(Debug)]
pub struct Curve {
    /// The operand that is its coordinate.
    pub coordinate: u32,
    /// At least one, in the order written.
    pub knots: Vec<Knot>,
    /// Whether no location is below the one before it.
    pub sorted: bool,
}

/// One point of a [`Curve`].
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Knot {
    /// Where it is.
    pub location: f32,
    /// The slope there.
    pub derivative: f32,
    /// The value there.
    pub value: KnotValue,
}

/// The value at a [`Knot`].
#[derive(Clone, Copy, Debug)]
pub enum KnotValue {
    /// A number.
    Constant(f32),
    /// Another curve of the tree.
    Curve(u32),
    /// An operand of the instruction.
    Operand(u32),
}

impl Curve {
    /// How many knots the game's bisection leaves at or below `coordinate`.
    #[inline]
    pub fn rank(&self, coordinate: f32) -> usize {
        let (mut first, mut len) = (0, self.knots.len());
        while len > 0 {
            let half = len / 2;
            if coordinate < self.knots[first + half].location {
                len = half;
            } else {
                first += half + 1;
                len -= half + 1;
            }
        }
        first
    }
}

impl Knot {
    /// The curve beyond this, its first or last knot, where its value is `value`.
    #[inline(always)]
    pub fn extend(&self, value: f32, coordinate: f32) -> f32 {
        if self.derivative == 0.0 { value } else { value + self.derivative * (coordinate - self.location) }
    }

    /// The curve between this knot and `next`, where their values are `from` and `to`.
    #[inline(always)]
    pub fn blend(&self, next: &Self, from: f32, to: f32, coordinate: f32) -> f32 {
        let width = next.location - self.location;
        let t = (coordinate - self.location) / width;
        let rise = to - from;
        let p = self.derivative * width - rise;
        let q = -next.derivative * width + rise;
        (from + t * rise) + t * (1.0 - t) * (p + t * (q - p))
    }
}

impl SplineTree {
    /// How deep a tree may be, which bounds the recursion of whatever reads one.
    pub const MAX_DEPTH: u32 = 10;

    /// The index of the root curve.
    pub fn root(&self) -> u32 {
        self.curves.len() as u32 - 1
    }

    /// The value at one position.
    pub fn evaluate(&self, operand: &impl Fn(u32) -> f32) -> f32 {
        self.value(KnotValue::Curve(self.root()), operand)
    }

    fn value(&self, value: KnotValue, operand: &impl Fn(u32) -> f32) -> f32 {
        let curve = match value {
            KnotValue::Constant(value) => return value,
            KnotValue::Operand(index) => return operand(index),
            KnotValue::Curve(index) => &self.curves[index as usize],
        };
        let coordinate = operand(curve.coordinate);
        let rank = curve.rank(coordinate);
        let knot = &curve.knots[rank.saturating_sub(1)];
        let from = self.value(knot.value, operand);
        match curve.knots.get(rank) {
            Some(next) if rank > 0 => knot.blend(next, from, self.value(next.value, operand), coordinate),
            _ => knot.extend(from, coordinate),
        }
    }

    /// Sound bounds on the value, given those of the operands.
    pub fn bounds(&self, operand: &impl Fn(u32) -> [f64; 2]) -> [f64; 2] {
        self.value_bounds(KnotValue::Curve(self.root()), operand).unwrap_or(UNKNOWN)
    }

    fn value_bounds(&self, value: KnotValue, operand: &impl Fn(u32) -> [f64; 2]) -> Option<[f64; 2]> {
        let curve = match value {
            KnotValue::Constant(value) => return tame([value.into(); 2]),
            KnotValue::Operand(index) => return tame(operand(index)),
            KnotValue::Curve(index) => &self.curves[index as usize],
        };
        let [lo, hi] = tame(operand(curve.coordinate))?;
        let mut hull = [f64::INFINITY, f64::NEG_INFINITY];
        let mut previous = None;
        // Even among unsorted knots, bisection picks a segment only for a coordinate that lies inside it.
        for (index, knot) in curve.knots.iter().enumerate() {
            let [at, _] = tame([knot.location.into(); 2])?;
            let before = index.checked_sub(1).map(|index| &curve.knots[index]);
            let start = before.map_or(f64::NEG_INFINITY, |before| before.location.into());
            let end = curve.knots.get(index + 1).map_or(f64::INFINITY, |next| next.location.into());
            let reached = |start: f64, end: f64| start < end && lo < end && hi >= start;
            if !reached(start, at) && !reached(at, end) {
                continue;
            }
            let value = self.value_bounds(knot.value, operand)?;
            let mut include = |part: [f64; 2]| hull = [hull[0].min(part[0]), hull[1].max(part[1])];
            if reached(start, at) {
                let span = [lo.max(start), hi.min(at)];
                include(match before {
                    Some(before) => blend_bounds(before, knot, previous?, value, span)?,
                    None => extend_bounds(knot, value, span)?,
                });
            }
            if index + 1 == curve.knots.len() && reached(at, end) {
                include(extend_bounds(knot, value, [lo.max(at), hi])?);
            }
            previous = Some(value);
        }
        tame(enclose(hull[0], hull[1]))
    }
}

/// Relative room for the rounding of a dozen `f32` operations.
const SLACK: f64 = 1e-5;

/// Refuses magnitudes at which a product of two could overflow an `f32`.
fn tame(bounds: [f64; 2]) -> Option<[f64; 2]> {
    (bounds[0].abs() < 1e17 && bounds[1].abs() < 1e17).then_some(bounds)
}

fn magnitude([lo, hi]: [f64; 2]) -> f64 {
    lo.abs().max(hi.abs())
}

fn pad([lo, hi]: [f64; 2], scale: f64) -> [f64; 2] {
    let slack = scale * SLACK + 1e-30;
    [lo - slack, hi + slack]
}

fn extend_bounds(knot: &Knot, value: [f64; 2], span: [f64; 2]) -> Option<[f64; 2]> {
    if knot.derivative == 0.0 {
        return Some(value);
    }
    let [a, b] = tame(span.map(|end| f64::from(knot.derivative) * (end - f64::from(knot.location))))?;
    Some(pad([value[0] + a.min(b), value[1] + a.max(b)], magnitude(value) + magnitude([a, b])))
}

/// In Hermite form the curve is `from·(1 − s) + to·s + p·t(1 − t)² + q·t²(1 − t)`, where `s = t²(3 − 2t)`
/// rises from 0 to 1, and `p` and `q` are the two slopes times ±width.
fn blend_bounds(knot: &Knot, next: &Knot, from: [f64; 2], to: [f64; 2], span: [f64; 2]) -> Option<[f64; 2]> {
    let width = f64::from(next.location) - f64::from(knot.location);
    let [p, q] = tame([f64::from(knot.derivative) * width, -f64::from(next.derivative) * width])?;
    if p == 0.0 && q == 0.0 && from[0] == from[1] && from == to {
        return Some(from);
    }
    let t = span.map(|end| (end - f64::from(knot.location)) / width);
    let mix = |side: usize| t.map(|t| from[side] + t * t * (3.0 - 2.0 * t) * (to[side] - from[side]));
    // Each bump has one peak, so it is least at an end of the span.
    let bump = |scale: f64, peak: f64, shape: fn(f64) -> f64| {
        let (least, most) = (shape(t[0]).min(shape(t[1])), shape(peak.max(t[0]).min(t[1])));
        [(scale * least).min(scale * most), (scale * least).max(scale * most)]
    };
    let first = bump(p, 1.0 / 3.0, |t| t * (1.0 - t) * (1.0 - t));
    let second = bump(q, 2.0 / 3.0, |t| t * t * (1.0 - t));
    let ([a, b], [c, d]) = (mix(0), mix(1));
    let bounds = [a.min(b) + first[0] + second[0], c.max(d) + first[1] + second[1]];
    Some(pad(bounds, magnitude(from) + magnitude(to) + p.abs() + q.abs()))
}
