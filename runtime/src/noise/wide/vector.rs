//! What the wide noise asks of an instruction set.

use std::ops::{Add, Div, Index, Mul, Sub};

use crate::{Lanes, Real};

/// A byte for each byte.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(in crate::noise) struct ByteTable(pub [u8; 256]);

/// An instruction set. A value of this type, or of any of its vectors, proves that the CPU has it.
pub(in crate::noise) trait Isa: Copy {
    /// A register of `f32`.
    type F32: Vector<Isa = Self, Scalar = f32>;
    /// A register of `f64`.
    type F64: Vector<Isa = Self, Scalar = f64> + Doubles;
    /// Sixteen `f64`.
    type Coordinates: Doubles<Isa = Self> + Index<usize, Output = Self::F64>;
    /// Sixteen words of four bytes.
    type Words: Copy;

    fn splat_word(self, word: u32) -> Self::Words;

    fn load_words(self, words: &Lanes<u32>) -> Self::Words;

    fn store_words(self, words: Self::Words) -> Lanes<u32>;

    /// Whole numbers below 2³¹ in magnitude, each modulo 256 in all four bytes of its word.
    fn low_bytes(self, whole: Self::Coordinates) -> Self::Words;

    /// Adds byte to byte, wrapping.
    fn add_bytes(self, a: Self::Words, b: Self::Words) -> Self::Words;

    /// Replaces each byte by its entry in `table`.
    fn look_up(self, table: &ByteTable, bytes: Self::Words) -> Self::Words;
}

/// Some lanes of floats. Each operation rounds once, as the scalar one does.
pub(in crate::noise) trait Floats:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    type Isa: Copy;
    type Scalar: Real;
    const WIDTH: usize;

    fn splat(isa: Self::Isa, value: Self::Scalar) -> Self;

    /// The first `WIDTH` of `values`.
    fn load(isa: Self::Isa, values: &[Self::Scalar]) -> Self;

    /// Writes the first `WIDTH` of `values`.
    fn store(self, values: &mut [Self::Scalar]);

    #[inline(always)]
    fn constant(isa: Self::Isa, value: f64) -> Self {
        Self::splat(isa, Real::from_f64(value))
    }
}

/// What coordinates need beyond arithmetic.
pub(in crate::noise) trait Doubles: Floats<Scalar = f64> {
    /// Rounds down values below 2⁵¹ in magnitude. A zero may change its sign.
    fn floor(self) -> Self;

    /// The lanes in which `self < other`.
    fn less(self, other: Self) -> u16;

    /// `if self < other { then } else { otherwise }` in each lane.
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self;
}

/// One register of samples: a part of a vector of sixteen.
///
/// Gradients come as [codes](super::gradient), eight to a word.
pub(in crate::noise) trait Vector: Floats<Isa: Isa> {
    /// All the parts.
    type Whole: Floats<Isa = Self::Isa, Scalar = Self::Scalar> + Index<usize, Output = Self>;
    /// The words of one part.
    type Codes: Copy;
    /// One gradient for each lane.
    type Gradient: Copy;

    fn narrow(values: <Self::Isa as Isa>::Coordinates) -> Self::Whole;

    fn codes(words: <Self::Isa as Isa>::Words, part: usize) -> Self::Codes;

    /// The gradient in nibble `nibble` of each word.
    fn gradient(codes: Self::Codes, nibble: u32) -> Self::Gradient;

    fn component(gradient: Self::Gradient, axis: usize) -> Self;

    /// Prepares a distance along x or z, which all lanes share, for [`flat_product`](Self::flat_product).
    #[inline(always)]
    fn flat_distance(isa: Self::Isa, _axis: usize, distance: Self::Scalar) -> Self {
        Self::splat(isa, distance)
    }

    /// The sum of the x and z terms of a dot product. Where registers can be permuted, this is a look-up
    /// among the eight sums that there are.
    #[inline(always)]
    fn flat_product(gradient: Self::Gradient, x: Self, z: Self) -> Self {
        Self::component(gradient, 0) * x + Self::component(gradient, 2) * z
    }
}

/// Picks an instruction set's register for a float type.
pub(in crate::noise) trait Sample: Real {
    type Vector<I: Isa>: Vector<Isa = I, Scalar = Self>;
}

impl Sample for f32 {
    type Vector<I: Isa> = I::F32;
}

impl Sample for f64 {
    type Vector<I: Isa> = I::F64;
}

/// `N` vectors side by side.
#[derive(Clone, Copy)]
pub(in crate::noise) struct Many<V, const N: usize>(pub [V; N]);

impl<V, const N: usize> Index<usize> for Many<V, N> {
    type Output = V;

    #[inline(always)]
    fn index(&self, part: usize) -> &V {
        &self.0[part]
    }
}

macro_rules! partwise {
    ($($trait:ident $method:ident),*) => {$(
        impl<V: Floats, const N: usize> $trait for Many<V, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for part in 0..N {
                    self.0[part] = self[part].$method(other[part]);
                }
                self
            }
        }
    )*};
}

partwise!(Add add, Sub sub, Mul mul, Div div);

impl<V: Floats, const N: usize> Floats for Many<V, N> {
    type Isa = V::Isa;
    type Scalar = V::Scalar;
    const WIDTH: usize = N * V::WIDTH;

    #[inline(always)]
    fn splat(isa: V::Isa, value: V::Scalar) -> Self {
        Self([V::splat(isa, value); N])
    }

    #[inline(always)]
    fn load(isa: V::Isa, values: &[V::Scalar]) -> Self {
        let mut all = Self::constant(isa, 0.0);
        for part in 0..N {
            all.0[part] = V::load(isa, &values[part * V::WIDTH..]);
        }
        all
    }

    #[inline(always)]
    fn store(self, values: &mut [V::Scalar]) {
        for part in 0..N {
            self[part].store(&mut values[part * V::WIDTH..]);
        }
    }
}

impl<V: Doubles, const N: usize> Doubles for Many<V, N> {
    #[inline(always)]
    fn floor(mut self) -> Self {
        for part in 0..N {
            self.0[part] = self[part].floor();
        }
        self
    }

    #[inline(always)]
    fn less(self, other: Self) -> u16 {
        let mut lanes = 0;
        for part in 0..N {
            lanes |= self[part].less(other[part]) << (part * V::WIDTH);
        }
        lanes
    }

    #[inline(always)]
    fn if_less(mut self, other: Self, then: Self, otherwise: Self) -> Self {
        for part in 0..N {
            self.0[part] = self[part].if_less(other[part], then[part], otherwise[part]);
        }
        self
    }
}

/// Wraps a register type as [`Floats`], given its intrinsics.
#[cfg(target_arch = "x86_64")]
macro_rules! register {
    (
        $name:ident $(<const $flag:ident>)? ($register:ty): [$scalar:ty; $width:literal] of $isa:ty,
        $splat:ident, $load:ident, $store:ident, $($trait:ident $method:ident $intrinsic:ident),*
    ) => {
        #[derive(Clone, Copy)]
        pub(in crate::noise) struct $name $(<const $flag: bool>)? ($register);

        impl $(<const $flag: bool>)? Floats for $name $(<$flag>)? {
            type Isa = $isa;
            type Scalar = $scalar;
            const WIDTH: usize = $width;

            #[inline(always)]
            fn splat(_: $isa, value: $scalar) -> Self {
                // SAFETY: the first argument proves that the CPU has the instruction.
                Self(unsafe { $splat(value) })
            }

            #[inline(always)]
            fn load(_: $isa, values: &[$scalar]) -> Self {
                // SAFETY: as for `splat`, and the slice is as long as the register.
                Self(unsafe { $load(values[..$width].as_ptr()) })
            }

            #[inline(always)]
            fn store(self, values: &mut [$scalar]) {
                // SAFETY: `self` proves that the CPU has the instruction, and the slice is as long as it.
                unsafe { $store(values[..$width].as_mut_ptr(), self.0) }
            }
        }

        register!(@operators [$(const $flag: bool)?] $name $(<$flag>)?, $($trait $method $intrinsic),*);
    };
    (@operators $generics:tt $type:ty, $($trait:ident $method:ident $intrinsic:ident),*) => {
        $(register!(@operator $generics $type, $trait $method $intrinsic);)*
    };
    (@operator [$($generics:tt)*] $type:ty, $trait:ident $method:ident $intrinsic:ident) => {
        impl<$($generics)*> std::ops::$trait for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: `self` proves that the CPU has the instruction.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
pub(super) use register;
