//! Vectors as plain arrays, which the compiler maps to whatever every CPU of the target has.

use std::array::from_fn;

use super::Job;
use super::gradient::{DOUBLES, SINGLES};
use super::vector::{ByteTable, Doubles, Floats, Isa, Many, Vector};
use crate::Lanes;

#[derive(Clone, Copy)]
pub(in crate::noise) struct Portable;

impl Portable {
    #[inline(never)]
    pub(super) fn run<J: Job>(self, job: J) -> J::Output {
        job.run(self)
    }
}

/// The last place of a sum with this is 1, so the sum's low bits are those of the nearest integer.
const ROUNDER: f64 = (3u64 << 51) as f64;

impl Isa for Portable {
    type F32 = Many<f32, 4>;
    type F64 = Many<f64, 2>;
    type Coordinates = Many<Self::F64, 8>;
    type Words = [[u8; 4]; 16];

    #[inline(always)]
    fn splat_word(self, word: u32) -> Self::Words {
        [word.to_le_bytes(); 16]
    }

    #[inline(always)]
    fn load_words(self, words: &Lanes<u32>) -> Self::Words {
        from_fn(|lane| words[lane].to_le_bytes())
    }

    #[inline(always)]
    fn store_words(self, words: Self::Words) -> Lanes<u32> {
        from_fn(|lane| u32::from_le_bytes(words[lane]))
    }

    #[inline(always)]
    fn low_bytes(self, whole: Self::Coordinates) -> Self::Words {
        from_fn(|lane| [(whole[lane / 2][lane % 2] + ROUNDER).to_bits() as u8; 4])
    }

    #[inline(always)]
    fn add_bytes(self, mut a: Self::Words, b: Self::Words) -> Self::Words {
        for (a, b) in a.as_flattened_mut().iter_mut().zip(b.as_flattened()) {
            *a = a.wrapping_add(*b);
        }
        a
    }

    #[inline(always)]
    fn look_up(self, table: &ByteTable, mut bytes: Self::Words) -> Self::Words {
        for byte in bytes.as_flattened_mut() {
            *byte = table.0[usize::from(*byte)];
        }
        bytes
    }
}

macro_rules! plain {
    ($scalar:ty, $width:literal, $parts:literal, $components:ident) => {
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
            type Whole = Many<Self, $parts>;
            type Codes = [u32; $width];
            type Gradient = [Self; 3];

            #[inline(always)]
            fn narrow(values: <Portable as Isa>::Coordinates) -> Self::Whole {
                let narrowed: Lanes<$scalar> = from_fn(|lane| values[lane / 2][lane % 2] as $scalar);
                Floats::load(Portable, &narrowed)
            }

            #[inline(always)]
            fn codes(words: <Portable as Isa>::Words, part: usize) -> Self::Codes {
                from_fn(|lane| u32::from_le_bytes(words[part * $width + lane]))
            }

            #[inline(always)]
            fn gradient(codes: Self::Codes, nibble: u32) -> Self::Gradient {
                let mut gradient = [Many([0.0; $width]); 3];
                for (lane, word) in codes.into_iter().enumerate() {
                    for (component, table) in gradient.iter_mut().zip(&$components) {
                        component.0[lane] = table[(word >> (4 * nibble)) as usize & 15];
                    }
                }
                gradient
            }

            #[inline(always)]
            fn component(gradient: Self::Gradient, axis: usize) -> Self {
                gradient[axis]
            }
        }
    };
}

plain!(f32, 4, 4, SINGLES);
plain!(f64, 2, 8, DOUBLES);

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
