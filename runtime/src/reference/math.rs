//! The game's arithmetic. These are written apart from the compiler's, so that each checks the other.

use orogen_frontend::density::graph::UnaryKind;

use crate::Real;

/// Java's `Math.min`: NaN wins, and -0 is less than +0.
pub(super) fn jmin<T: Real>(a: T, b: T) -> T {
    let (x, y): (f64, f64) = (a.into(), b.into());
    if x.is_nan() || x < y || (x == y && x.is_sign_negative()) { a } else { b }
}

/// Java's `Math.max`: NaN wins, and +0 is greater than -0.
pub(super) fn jmax<T: Real>(a: T, b: T) -> T {
    let (x, y): (f64, f64) = (a.into(), b.into());
    if x.is_nan() || x > y || (x == y && x.is_sign_positive()) { a } else { b }
}

pub(super) fn clamp<T: Real>(v: T, lo: T, hi: T) -> T {
    if v < lo { lo } else { jmin(v, hi) }
}

pub(super) fn lerp<T: Real>(t: T, a: T, b: T) -> T {
    a + t * (b - a)
}

pub(super) fn clerp(t: f64, a: f64, b: f64) -> f64 {
    if t < 0.0 {
        a
    } else if t > 1.0 {
        b
    } else {
        lerp(t, a, b)
    }
}

/// The values at a cell's corners, indexed `[x][y][z]`.
pub(super) type Corners<T> = [[[T; 2]; 2]; 2];

/// Interpolates along x, then y, then z.
pub(super) fn tri<T: Real>([tx, ty, tz]: [T; 3], c: &Corners<T>) -> T {
    let face = |z: usize| lerp(ty, lerp(tx, c[0][0][z], c[1][0][z]), lerp(tx, c[0][1][z], c[1][1][z]));
    lerp(tz, face(0), face(1))
}

pub(super) fn ifloor(v: impl Into<f64>) -> i32 {
    v.into().floor() as i32
}

/// Division that rounds toward negative infinity.
pub(super) fn fdiv(a: i32, b: i32) -> i32 {
    let inexact = a.wrapping_rem(b) != 0;
    a.wrapping_div(b) - i32::from(inexact && (a < 0) != (b < 0))
}

/// The remainder that has the sign of `b`.
pub(super) fn fmod(a: i32, b: i32) -> i32 {
    a.wrapping_sub(b.wrapping_mul(fdiv(a, b)))
}

/// Java's `Math.pow`.
pub(super) fn jpow(base: f64, exponent: f64) -> f64 {
    if exponent.is_nan() || (base.abs() == 1.0 && exponent.is_infinite()) {
        f64::NAN
    } else {
        libm::pow(base, exponent)
    }
}

pub(super) fn unary<T: Real>(kind: UnaryKind, v: T) -> T {
    let n = T::from_f64;
    let wide: f64 = v.into();
    match kind {
        UnaryKind::Abs => n(wide.abs()),
        UnaryKind::Negate => -v,
        UnaryKind::Square => v * v,
        UnaryKind::Cube => (v * v) * v,
        // An `f64` root has enough digits that narrowing it gives the correctly rounded `f32` root.
        UnaryKind::Sqrt => n(wide.sqrt()),
        UnaryKind::HalfNegative | UnaryKind::QuarterNegative if wide > 0.0 => v,
        UnaryKind::HalfNegative => v * n(0.5),
        UnaryKind::QuarterNegative => v * n(0.25),
        UnaryKind::Reciprocal => n(1.0) / v,
        UnaryKind::Squeeze => {
            let c = clamp(v, n(-1.0), n(1.0));
            c / n(2.0) - ((c * c) * c) / n(24.0)
        }
        UnaryKind::Log => n(libm::log(wide)),
        UnaryKind::Sign if wide > 0.0 => n(1.0),
        UnaryKind::Sign if wide < 0.0 => n(-1.0),
        UnaryKind::Sign => v,
    }
}
