//! The two float types that densities come in.

use std::fmt::{Debug, Display};
use std::ops::{Add, Div, Mul, Neg, Sub};

pub(crate) use self::sealed::Vectors;
use crate::Lanes;

mod sealed {
    use crate::Lanes;

    /// Vectors of either type. A routine that takes these is compiled here, not in each crate that calls it.
    pub enum Vectors<'a> {
        F32(&'a mut [Lanes<f32>]),
        F64(&'a mut [Lanes<f64>]),
    }

    pub trait Sealed: Sized {
        fn vectors(vectors: &mut [Lanes<Self>]) -> Vectors<'_>;
    }

    impl Sealed for f32 {
        #[inline(always)]
        fn vectors(vectors: &mut [Lanes<Self>]) -> Vectors<'_> {
            Vectors::F32(vectors)
        }
    }

    impl Sealed for f64 {
        #[inline(always)]
        fn vectors(vectors: &mut [Lanes<Self>]) -> Vectors<'_> {
            Vectors::F64(vectors)
        }
    }
}

/// `f32` or `f64`.
pub trait Real:
    sealed::Sealed
    + Copy
    + Debug
    + Default
    + Display
    + PartialOrd
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Into<f64>
    + 'static
{
    /// Whether this is `f64`.
    const DOUBLE: bool;

    /// The nearest value to `value`.
    fn from_f64(value: f64) -> Self;
}

impl Real for f32 {
    const DOUBLE: bool = false;

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    const DOUBLE: bool = true;

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value
    }
}

/// A [`Real`] as routines use it: with the IR's arithmetic, and in the lanes of a slot. `Real` is public and cannot
/// ask for those itself, because their methods could clash with those of a host's own traits.
pub(crate) trait Number: Real + orogen_ir::Float + crate::lanes::Element {
    /// Whichever of the two holds this type.
    fn pick<'a>(singles: &'a mut [Lanes<f32>], doubles: &'a mut [Lanes<f64>]) -> &'a mut [Lanes<Self>];
}

impl Number for f32 {
    #[inline(always)]
    fn pick<'a>(singles: &'a mut [Lanes<f32>], _: &'a mut [Lanes<f64>]) -> &'a mut [Lanes<f32>] {
        singles
    }
}

impl Number for f64 {
    #[inline(always)]
    fn pick<'a>(_: &'a mut [Lanes<f32>], doubles: &'a mut [Lanes<f64>]) -> &'a mut [Lanes<f64>] {
        doubles
    }
}
