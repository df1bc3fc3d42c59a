//! The range of `pow`, which `sqrt` shares.

use super::{Range, narrow};

impl Range {
    pub(crate) fn pow(self, exponent: Self) -> Self {
        if self.is_none() || exponent.is_none() {
            return Self::NONE;
        }
        // The extremes are at the ends of the base, or on either side of a zero within it.
        let spans_zero = self.lo != self.hi && self.has_zero();
        let above_zero = (spans_zero && self.hi > 0.0).then_some(0.0);
        let below_zero = (spans_zero && self.lo < 0.0).then_some(-0.0);
        let bases = self.ends().into_iter().chain(above_zero).chain(below_zero);
        Self::around(bases.map(|base| powers(base, exponent)))
    }
}

/// Java's `pow`, rounded to `f32`.
fn power(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && exponent.is_infinite() { f64::NAN } else { narrow(libm::pow(base, exponent)) }
}

/// The powers of one base.
fn powers(base: f64, exponent: Range) -> Range {
    if exponent.lo == exponent.hi {
        Range::at(power(base, exponent.lo))
    } else if base == 1.0 {
        Range::at(1.0)
    } else if base == 0.0 {
        powers_of_zero(exponent).times(Range::at(base.signum()))
    } else if base > 0.0 {
        Range::spanning(exponent.ends().map(|end| power(base, end)))
    } else {
        whole_powers(base, exponent.lo.ceil(), exponent.hi.floor())
    }
}

fn powers_of_zero(Range { lo, hi }: Range) -> Range {
    if hi < 0.0 {
        Range::at(f64::INFINITY)
    } else if lo > 0.0 {
        Range::at(0.0)
    } else if hi == 0.0 {
        Range::new(1.0, f64::INFINITY)
    } else if lo == 0.0 {
        Range::new(0.0, 1.0)
    } else {
        Range::new(0.0, f64::INFINITY)
    }
}

/// The powers of a negative base, whose signs alternate from the exponent `first` to `last`.
fn whole_powers(base: f64, first: f64, last: f64) -> Range {
    if last < first {
        return Range::NONE;
    }
    let neighbour = |end: f64, step: f64| {
        let next = narrow(end + step);
        let between = if step > 0.0 { next < last } else { next > first };
        if end.is_infinite() { Some(-power(base, end)) } else { between.then(|| power(base, next)) }
    };
    let ends =
        [Some(power(base, first)), Some(power(base, last)), neighbour(first, 1.0), neighbour(last, -1.0)];
    Range::spanning(ends.into_iter().flatten())
}
