//! Vectors as plain arrays, which the compiler maps to whatever every CPU of the target has.

use std::array::from_fn;

use super::gradient::{SIGN_AND_UNIT, top_nibbles};
use super::isa::{ByteTable, Isa};
use super::vector::{Coordinates, Doubles, Floats, Many, ROUNDER, Vector};
use crate::lanes::{Element, LANES, Lanes, Masks, lanewise};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Isa for Portable {
    type F32 = Many<f32, 4>;
    type F64 = Many<f64, 2>;
    type Words = [u32; 4];

    #[inline(always)]
    fn splat_word(self, word: u32) -> Self::Words {
        [word; 4]
    }

    #[inline(always)]
    fn load_words(self, words: &[u32]) -> Self::Words {
        from_fn(|lane| words[lane])
    }

    #[inline(always)]
    fn store_words(self, words: Self::Words, to: &mut [u32]) {
        to[..4].copy_from_slice(&words);
    }

    #[inline(always)]
    fn low_bytes(self, whole: Coordinates<Self>) -> Self::Words {
        from_fn(|lane| u32::from_le_bytes([(whole[lane / 2][lane % 2] + ROUNDER).to_bits() as u8; 4]))
    }

    #[inline(always)]
    fn add_bytes(self, a: Self::Words, b: Self::Words) -> Self::Words {
        const LOW: u32 = 0x7F7F_7F7F;
        from_fn(|lane| ((a[lane] & LOW) + (b[lane] & LOW)) ^ ((a[lane] ^ b[lane]) & !LOW))
    }

    #[inline(always)]
    fn look_up(self, table: &ByteTable, mut bytes: Self::Words) -> Self::Words {
        for word in &mut bytes {
            let entry =
                |byte: u32| u32::from(table.0[usize::from((*word >> (8 * byte)) as u8)]) << (8 * byte);
            *word = entry(0) | entry(1) | entry(2) | entry(3);
        }
        bytes
    }

    #[inline(always)]
    fn touching(self, masks: &Masks, lanes: u16) -> u32 {
        masks.iter().enumerate().fold(0, |set, (index, mask)| set | u32::from(mask & lanes != 0) << index)
    }

    /// Every x86-64 CPU has SSE2, whose instruction for this the compiler does not find.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn bits<T: Element>(self, holds: impl Fn(usize) -> bool) -> u16 {
        use std::arch::x86_64::{__m128, __m128d, _mm_movemask_pd, _mm_movemask_ps};
        use std::mem::transmute;

        use super::isa::{flags, is_wide};
        let mut word = 0;
        // SAFETY: the transmutes are between arrays of plain numbers of one size, and SSE2 is part of x86-64.
        unsafe {
            if is_wide::<T>() {
                let parts = transmute::<Lanes<i64>, [__m128d; 8]>(flags(holds));
                for (index, part) in parts.into_iter().enumerate() {
                    word |= _mm_movemask_pd(part) << (2 * index);
                }
            } else {
                let parts = transmute::<Lanes<i32>, [__m128; 4]>(flags(holds));
                for (index, part) in parts.into_iter().enumerate() {
                    word |= _mm_movemask_ps(part) << (4 * index);
                }
            }
        }
        word as u16
    }

    #[cfg(not(target_arch = "x86_64"))]
    #[inline(always)]
    fn bits<T: Element>(self, holds: impl Fn(usize) -> bool) -> u16 {
        (0..LANES).fold(0, |word, lane| word | u16::from(holds(lane)) << lane)
    }

    #[inline(always)]
    fn blend<T: Element>(self, word: u16, then: Lanes<T>, otherwise: Lanes<T>) -> Lanes<T> {
        lanewise(|lane| {
            std::hint::select_unpredictable(u32::from(word) & 1 << lane != 0, then[lane], otherwise[lane])
        })
    }

    #[inline(always)]
    fn transpose<T: Element>(self, from: &[Lanes<T>; LANES], to: &mut [Lanes<T>; LANES]) {
        for (i, row) in to.iter_mut().enumerate() {
            for (j, value) in row.iter_mut().enumerate() {
                *value = from[j][i];
            }
        }
    }
}

macro_rules! plain {
    ($scalar:ty, $width:literal, $parts:literal, $bits:ty) => {
        impl Floats for $scalar {
            type Isa = Portable;
            type Scalar = Self;
            const WIDTH: usize = 1;

            #[inline(always)]
            fn splat(_: Portable, value: Self) -> Self {
                value
            }

            #[inline(always)]
            fn load(_: Portable, values: &[Self]) -> Self {
                values[0]
            }

            #[inline(always)]
            fn store(self, values: &mut [Self]) {
                values[0] = self;
            }
        }

        impl Vector for Many<$scalar, $width> {
            type Block = Many<Self, $parts>;
            type Gradients = [[u32; 4]; 3];

            #[inline(always)]
            fn narrow(values: Coordinates<Portable>) -> Self::Block {
                let narrowed: [$scalar; 4] = from_fn(|lane| values[lane / 2][lane % 2] as $scalar);
                Floats::load(Portable, &narrowed)
            }

            #[inline(always)]
            fn gradients(codes: [u32; 4]) -> Self::Gradients {
                from_fn(|axis| from_fn(|lane| top_nibbles(codes[lane], axis)))
            }

            #[inline(always)]
            fn component(gradients: &Self::Gradients, part: usize, corner: usize, axis: usize) -> Self {
                let mut components = [0.0; $width];
                for lane in 0..$width {
                    let top = <$bits>::from(gradients[axis][part * $width + lane])
                        << (<$bits>::BITS as usize - 4 - 4 * corner);
                    components[lane] =
                        <$scalar>::from_bits(top & <$bits>::from(SIGN_AND_UNIT) << (<$bits>::BITS - 8));
                }
                Many(components)
            }

            #[inline(always)]
            fn exact_mul_add(self, factor: Self, addend: Self) -> Self {
                self * factor + addend
            }
        }
    };
}

plain!(f32, 4, 1, u32);
plain!(f64, 2, 2, u64);

impl Doubles for f64 {
    #[inline(always)]
    fn floor(self) -> Self {
        let nearest = self + ROUNDER - ROUNDER;
        nearest - self.if_less(nearest, 1.0, 0.0)
    }

    #[inline(always)]
    fn less(self, other: Self) -> u16 {
        (self < other).into()
    }

    #[inline(always)]
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
        if self < other { then } else { otherwise }
    }
}
