//! Registers of floats, as the wide noise uses them.

use std::ops::{Add, Div, Index, Mul, Sub};

use super::Isa;
use crate::Real;

/// A block of `f64`.
pub(crate) type Coordinates<I> = Many<<I as Isa>::F64, 2>;

/// The last place of a sum with this is 1, so the sum's low bits are those of the nearest integer.
pub(crate) const ROUNDER: f64 = (3u64 << 51) as f64;

/// Some lanes of floats. Each operation rounds once, as the scalar one does.
pub(crate) trait Floats:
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
pub(crate) trait Doubles: Floats<Scalar = f64> {
    /// Rounds down values below 2⁵¹ in magnitude. A zero may change its sign.
    fn floor(self) -> Self;

    /// The lanes in which `self < other`.
    fn less(self, other: Self) -> u16;

    /// `if self < other { then } else { otherwise }` in each lane.
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self;
}

/// One register of samples: all of a block, or a *part* of one.
///
/// Gradients come as [codes](super::gradient), eight to a word. The callers' `corner` and `axis` are constants,
/// and they count on the compiler to share the steps that several calls have in common.
pub(crate) trait Vector: Floats<Isa: Isa, Scalar: Sample> {
    /// How many make a block.
    const PARTS: usize = <Self::Isa as Isa>::BLOCK / Self::WIDTH;

    /// All the parts.
    type Block: Floats<Isa = Self::Isa, Scalar = Self::Scalar> + Index<usize, Output = Self>;
    /// The gradients at the corners of a block's cells. They may be laid out to be read from memory, some time
    /// after they are written.
    type Gradients;

    fn narrow(values: Coordinates<Self::Isa>) -> Self::Block;

    fn gradients(codes: <Self::Isa as Isa>::Words) -> Self::Gradients;

    /// A component of the gradient that was in nibble `corner` of each word of one part.
    fn component(gradients: &Self::Gradients, part: usize, corner: usize, axis: usize) -> Self;

    /// `self · factor + addend`, where the product is exact, so that it may be fused with the sum.
    fn exact_mul_add(self, factor: Self, addend: Self) -> Self;

    /// The dot product of a corner's gradient with the distances from that corner.
    #[inline(always)]
    fn dot(gradients: &Self::Gradients, part: usize, corner: usize, [u, v, w]: [Self; 3]) -> Self {
        let sum = Self::component(gradients, part, corner, 0)
            .exact_mul_add(u, Self::component(gradients, part, corner, 1) * v);
        Self::component(gradients, part, corner, 2).exact_mul_add(w, sum)
    }

    /// The same, where all lanes have one `u` and one `w`. The x and z terms then have only eight sums, among
    /// which a permute can choose.
    #[inline(always)]
    fn column_dot(gradients: &Self::Gradients, part: usize, corner: usize, distances: [Self; 3]) -> Self {
        Self::dot(gradients, part, corner, distances)
    }
}

/// Picks an instruction set's register for a float type.
pub(crate) trait Sample: Real {
    /// The magnitude of a gradient's components.
    const UNIT: Self;

    type Vector<I: Isa>: Vector<Isa = I, Scalar = Self>;
}

impl Sample for f32 {
    const UNIT: Self = Self::from_bits(1 << 29);

    type Vector<I: Isa> = I::F32;
}

impl Sample for f64 {
    const UNIT: Self = Self::from_bits(1 << 61);

    type Vector<I: Isa> = I::F64;
}

/// `N` vectors side by side.
#[derive(Clone, Copy)]
pub(crate) struct Many<V, const N: usize>(pub [V; N]);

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
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! register {
    (
        $name:ident $(<const $flag:ident>)? ($register:ty): [$scalar:ty; $width:literal] of $isa:ty,
        $splat:ident, $load:ident, $store:ident, $($trait:ident $method:ident $intrinsic:ident),*
    ) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name $(<const $flag: bool>)? ($register);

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

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use register;
