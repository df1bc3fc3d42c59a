//! The two float types, as one trait.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::Type;

/// `f32` or `f64`, with what the operations need of them.
#[expect(missing_docs, reason = "the methods are the standard library's")]
pub trait Float:
    Copy
    + Default
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Into<f64>
    + 'static
{
    const TYPE: Type;
    /// The nearest value to `value`.
    fn of(value: f64) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn floor(self) -> Self;
    fn ceil(self) -> Self;
    fn trunc(self) -> Self;
    /// The union of two bit patterns.
    fn or(self, other: Self) -> Self;
}

macro_rules! float {
    ($float:ty, $type:ident, $($method:ident),*) => {
        impl Float for $float {
            const TYPE: Type = Type::$type;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as Self
            }

            $(#[inline(always)]
            fn $method(self) -> Self {
                <$float>::$method(self)
            })*

            #[inline(always)]
            fn or(self, other: Self) -> Self {
                Self::from_bits(self.to_bits() | other.to_bits())
            }
        }
    };
}
float!(f32, F32, abs, sqrt, floor, ceil, trunc);
float!(f64, F64, abs, sqrt, floor, ceil, trunc);
