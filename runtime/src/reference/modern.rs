//! The rules that are 26.3's own, in `f32`.

use orogen_frontend::density::graph::{BinaryKind, Gradient, Metric, NodeId, RoundKind, Tiling, UnaryKind};

use super::math::{fdiv, fmod, ifloor, jmax, jmin, jpow, lerp, unary};
use super::place::Path;
use super::walk::{Step, Visit, Walk};

impl Walk<'_> {
    pub(super) fn single(&mut self, this: &Visit, child: NodeId) -> Step<f32> {
        self.child(this, child).map(|value| value as f32)
    }

    pub(super) fn modern_binary(
        &mut self,
        this: &Visit,
        kind: BinaryKind,
        left: NodeId,
        right: NodeId,
    ) -> Step<f32> {
        match kind {
            BinaryKind::Min => return self.min(this, left, right),
            BinaryKind::Max => return self.max(this, left, right),
            _ => {}
        }
        let constants = (self.constant(left).is_some(), self.constant(right).is_some());
        let a = self.single(this, left)?;
        let scales = matches!(kind, BinaryKind::Mul | BinaryKind::Div);
        if scales && this.at.path == Path::Point && constants == (false, false) && a == 0.0 {
            return Ok(0.0);
        }
        let b = self.single(this, right)?;
        Ok(match kind {
            BinaryKind::Add => a + b,
            BinaryKind::Sub => a - b,
            BinaryKind::Mul => a * b,
            _ if constants == (false, true) => a * (1.0 / b),
            _ => a / b,
        })
    }

    fn min(&mut self, this: &Visit, left: NodeId, right: NodeId) -> Step<f32> {
        let [left_lo, left_hi] = self.range(left);
        let [right_lo, right_hi] = self.range(right);
        if left_hi < right_lo {
            return self.single(this, left);
        }
        if right_hi < left_lo {
            return self.single(this, right);
        }
        let point = this.at.path == Path::Point;
        if let Some((c, other)) = self.constant_side(left, right) {
            let v = self.single(this, other)?;
            return Ok(if point { jmin(v, c) } else { pick(c < v, c, v) });
        }
        let a = self.single(this, left)?;
        if point && f64::from(a) <= right_lo {
            return Ok(a);
        }
        let b = self.single(this, right)?;
        Ok(if point { jmin(a, b) } else { pick(b < a, b, a) })
    }

    fn max(&mut self, this: &Visit, left: NodeId, right: NodeId) -> Step<f32> {
        let [left_lo, left_hi] = self.range(left);
        let [right_lo, right_hi] = self.range(right);
        if left_lo > right_hi {
            return self.single(this, left);
        }
        if right_lo > left_hi {
            return self.single(this, right);
        }
        let point = this.at.path == Path::Point;
        if let Some((c, other)) = self.constant_side(left, right) {
            let v = self.single(this, other)?;
            return Ok(if point { jmax(v, c) } else { pick(c > v, c, v) });
        }
        let a = self.single(this, left)?;
        if point && f64::from(a) >= right_hi {
            return Ok(a);
        }
        let b = self.single(this, right)?;
        Ok(if point { jmax(a, b) } else { pick(b > a, b, a) })
    }

    /// The left operand's value if it is constant, else the right one's, with the other operand.
    fn constant_side(&self, left: NodeId, right: NodeId) -> Option<(f32, NodeId)> {
        let side = |constant, other| self.constant(constant).map(|c| (c as f32, other));
        side(left, right).or_else(|| side(right, left))
    }

    pub(super) fn pow(&mut self, this: &Visit, base: NodeId, exponent: NodeId) -> Step<f32> {
        let v = self.single(this, base)?;
        let e = self.child(this, exponent)?;
        let general = || jpow(v.into(), e) as f32;
        if self.constant(base).is_some() || self.constant(exponent).is_none() {
            return Ok(general());
        }
        let power = match e.abs() {
            0.5 => unary(UnaryKind::Sqrt, v),
            1.0 => v,
            2.0 => unary(UnaryKind::Square, v),
            3.0 => unary(UnaryKind::Cube, v),
            _ => return Ok(general()),
        };
        Ok(if e < 0.0 { 1.0 / power } else { power })
    }

    pub(super) fn lerp(&mut self, this: &Visit, alpha: NodeId, first: NodeId, second: NodeId) -> Step<f32> {
        match self.single(this, alpha)? {
            0.0 => self.single(this, first),
            1.0 => self.single(this, second),
            t => Ok(lerp(t, self.single(this, first)?, self.single(this, second)?)),
        }
    }
}

fn pick(condition: bool, yes: f32, no: f32) -> f32 {
    if condition { yes } else { no }
}

pub(super) fn round(kind: RoundKind, v: f32, multiple: f32) -> f32 {
    if multiple == 0.0 {
        return v;
    }
    let q = v / multiple;
    let whole = match kind {
        RoundKind::Floor => q.floor(),
        RoundKind::Ceil => q.ceil(),
        RoundKind::Truncate => q.trunc(),
        RoundKind::Round => ifloor(f64::from(q) + 0.5) as f32,
    };
    whole * multiple
}

pub(super) fn distance(point: [i32; 3], metric: Metric, block: [i32; 3]) -> f32 {
    let [a, b, c] = [0, 1, 2].map(|axis| point[axis].wrapping_sub(block[axis]) as f32);
    match metric {
        Metric::EuclideanSquared => (a * a + b * b) + c * c,
        Metric::Euclidean => ((a * a + b * b) + c * c).sqrt(),
        Metric::Manhattan => (a.abs() + b.abs()) + c.abs(),
        Metric::Chebyshev => a.abs().max(b.abs()).max(c.abs()),
    }
}

pub(super) fn gradient(gradient: &Gradient, block: [i32; 3]) -> f32 {
    let &Gradient { axis, tiling, from_coordinate: c0, to_coordinate: c1, from_value, to_value } = gradient;
    let c = block[axis as usize];
    let r = c1.wrapping_sub(c0);
    let past = c.wrapping_sub(c0);
    let d = match tiling {
        Tiling::ClampToEdge => c.clamp(c0.min(c1), c0.max(c1)).wrapping_sub(c0),
        Tiling::Repeat => fmod(past, r),
        Tiling::MirroredRepeat if fdiv(past, r) % 2 == 0 => fmod(past, r),
        Tiling::MirroredRepeat => r.wrapping_sub(fmod(past, r)),
    };
    from_value + d as f32 * ((to_value - from_value) / r as f32)
}
