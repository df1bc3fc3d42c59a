//! Intervals that truly enclose a value, unlike the ranges that the game declares.

mod rules;

pub(crate) use self::rules::{Algebra, Numbers, Operands, Rules};
use crate::{IntOp, Type};

/// Encloses a value. The ends are numbers, or expressions that compute them.
///
/// An interval of floats has two finite ends, which enclose a value that is not NaN; or two NaN ends, which
/// say nothing and fail every test. For a mask, the ends say whether it must hold and whether it may.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Interval<T = f64> {
    /// The lower end.
    pub lo: T,
    /// The upper end.
    pub hi: T,
}

impl<T> Interval<T> {
    /// The interval with these ends, as they are.
    #[inline(always)]
    pub const fn new(lo: T, hi: T) -> Self {
        Self { lo, hi }
    }

    /// The lower end and the upper.
    #[inline(always)]
    pub fn ends(self) -> [T; 2] {
        [self.lo, self.hi]
    }

    /// Applies `f` to the lower end and then to the upper.
    #[inline(always)]
    pub fn map<U>(self, mut f: impl FnMut(T) -> U) -> Interval<U> {
        Interval::new(f(self.lo), f(self.hi))
    }

    /// Applies `f` to the two lower ends and then to the two upper.
    pub(crate) fn zip<U, V>(self, other: Interval<U>, mut f: impl FnMut(T, U) -> V) -> Interval<V> {
        Interval::new(f(self.lo, other.lo), f(self.hi, other.hi))
    }

    /// The ends in the other order.
    pub(crate) fn swapped(self) -> Self {
        Self::new(self.hi, self.lo)
    }

    /// Of a mask: whether it holds everywhere.
    pub(crate) fn must(self) -> T {
        self.lo
    }

    /// Of a mask: whether it could hold anywhere.
    pub(crate) fn may(self) -> T {
        self.hi
    }
}

impl Interval {
    /// The interval that says nothing.
    pub const UNKNOWN: Self = Self::new(f64::NAN, f64::NAN);

    /// Integers are never unknown: at worst they have this range.
    const ANY_INTEGER: Self = Self::new(i32::MIN as f64, i32::MAX as f64);

    /// The interval from `lo` to `hi`, or [`Self::UNKNOWN`] unless both are finite.
    #[inline]
    pub fn enclose(lo: f64, hi: f64) -> Self {
        if lo.is_finite() && hi.is_finite() { Self::new(lo, hi) } else { Self::UNKNOWN }
    }

    /// What a host's claim about some values says of them once they are rounded to `ty`.
    pub fn claimed(ty: Type, claim: Option<[f64; 2]>) -> Self {
        match claim {
            Some([lo, hi]) if lo <= hi => Self::enclose(ty.round(lo), ty.round(hi)),
            _ => Self::UNKNOWN,
        }
    }

    /// What is known of a value from its type alone.
    pub fn of_type(ty: Type) -> Self {
        match ty {
            Type::I32 => Self::ANY_INTEGER,
            Type::Mask => Self::new(0.0, 1.0),
            Type::F32 | Type::F64 | Type::Bounds | Type::Bits => Self::UNKNOWN,
        }
    }

    /// The interval between two numbers that may come in either order.
    pub(crate) fn between(a: f64, b: f64) -> Self {
        Self::new(a.min(b), a.max(b))
    }

    /// The greatest absolute value in it.
    pub(crate) fn magnitude(self) -> f64 {
        self.lo.abs().max(self.hi.abs())
    }

    /// Whether it is known, and every value in it is nearer to zero than `limit`.
    #[inline]
    pub fn is_within(self, limit: f64) -> bool {
        self.lo.abs() < limit && self.hi.abs() < limit
    }

    /// Bounds on any interpolation between corners of type `ty` that lie in this interval. The ends are values
    /// of `ty`.
    #[inline(always)]
    pub fn widen(self, ty: Type, cell_height: i32) -> Self {
        let Self { lo, hi } = self;
        let error = Self::interpolation_error(if hi > -lo { hi } else { -lo }, ty, cell_height);
        if !(lo <= hi && error >= 0.0) {
            return Self::UNKNOWN;
        }
        if lo == hi {
            return self;
        }
        Self::new(ty.round(lo - error), ty.round(hi + error))
    }

    /// How far rounding can take an interpolation beyond its corners, none of which is further from zero than
    /// `magnitude`. It is NaN if that is not known. There is no branch in it, so that it can run on vectors.
    #[inline(always)]
    pub fn interpolation_error(magnitude: f64, ty: Type, cell_height: i32) -> f64 {
        /// Differences of differences of corners must not overflow.
        const HEADROOM: f64 = 8.0;
        /// Three levels of `lerp` err by fewer units in the last place of the largest corner than this. Adding
        /// a step `cell_height` times errs by one more each time.
        const LERP_ERROR: f64 = 64.0;
        /// Beyond this, those errors would compound rather than add.
        const MAX_CELL_HEIGHT: i32 = 1 << 16;

        let largest = if ty == Type::F32 { f32::MAX.into() } else { f64::MAX };
        let underflow = if magnitude == 0.0 { 0.0 } else { ty.least_normal() };
        let error = magnitude * (ty.epsilon() * (f64::from(cell_height) + LERP_ERROR)) + underflow;
        if (magnitude <= largest / HEADROOM) & (cell_height <= MAX_CELL_HEIGHT) { error } else { f64::NAN }
    }

    /// The interval of an integer operation.
    pub(crate) fn of_int(op: IntOp, a: Self, b: Self) -> Self {
        let unwrapped = match op {
            IntOp::Add => a.zip(b, |a, b| a + b),
            IntOp::Sub => a.zip(b.swapped(), |a, b| a - b),
            IntOp::Mul => {
                let of_lo = Self::between(a.lo * b.lo, a.lo * b.hi);
                let of_hi = Self::between(a.hi * b.lo, a.hi * b.hi);
                Self::new(of_lo.lo.min(of_hi.lo), of_lo.hi.max(of_hi.hi))
            }
            IntOp::Min => a.zip(b, f64::min),
            IntOp::Max => a.zip(b, f64::max),
            IntOp::And if b.lo >= 0.0 => Self::new(0.0, b.hi),
            IntOp::FloorMod => Self::new(b.lo.min(0.0), b.hi.max(0.0)),
            IntOp::And | IntOp::Div | IntOp::FloorDiv => Self::ANY_INTEGER,
        };
        let may_wrap = unwrapped.lo < Self::ANY_INTEGER.lo || unwrapped.hi > Self::ANY_INTEGER.hi;
        if may_wrap { Self::ANY_INTEGER } else { unwrapped }
    }
}
