//! The interval arithmetic of 26.3, in which every end is an `f32`.

use super::{Range, java_max, java_min, narrow};

impl Range {
    /// The smallest range around the images of the two ends.
    pub(crate) fn map(self, function: impl Fn(f32) -> f32) -> Self {
        if self.is_none() { self } else { Self::spanning(self.ends().map(|end| function(end as f32).into())) }
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        Self::new(self.lo - other.hi, self.hi - other.lo).narrowed()
    }

    pub(crate) fn times(self, other: Self) -> Self {
        if self.is_none() || other.is_none() {
            return Self::NONE;
        }
        Self::spanning(self.ends().into_iter().flat_map(|a| other.ends().map(|b| product(a, b))))
    }

    pub(crate) fn reciprocal(self) -> Self {
        let inverted = Self::new(1.0 / self.hi, 1.0 / self.lo).narrowed();
        if !self.has_zero() {
            inverted
        } else if self.lo == self.hi {
            Self::NONE
        } else if self.hi == 0.0 {
            Self::new(f64::NEG_INFINITY, inverted.hi)
        } else if self.lo == 0.0 {
            Self::new(inverted.lo, f64::INFINITY)
        } else {
            Self::ALL
        }
    }

    /// The values that go from `first` to `second` as this goes from 0 to 1.
    pub(crate) fn lerp(self, first: Self, second: Self) -> Self {
        if self.is_none() || first.is_none() || second.is_none() {
            return Self::NONE;
        }
        Self::around(
            first.ends().into_iter().flat_map(|from| second.ends().map(|to| lerp_between(self, from, to))),
        )
    }
}

/// A product in which zero wins over infinity.
fn product(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { 0.0 } else { narrow(a * b) }
}

fn lerp_between(alpha: Range, first: f64, second: f64) -> Range {
    let rise = narrow(second - first);
    if first.is_finite() && second.is_finite() {
        return Range::spanning(alpha.ends().map(|t| narrow(first + product(t, rise))));
    }
    if first == second {
        return Range::at(first);
    }
    let ends = alpha.ends().map(|t| match (product(narrow(1.0 - t), first), product(t, second)) {
        (a, b) if a.is_finite() || b.is_finite() => narrow(a + b),
        _ if t >= 1.0 => f64::INFINITY.copysign(rise),
        _ if t <= 0.0 => -f64::INFINITY.copysign(rise),
        _ => f64::NAN,
    });
    Range::new(java_min(ends[0], ends[1]), java_max(ends[0], ends[1]))
}
