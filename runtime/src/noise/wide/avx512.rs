//! AVX-512, with or without VBMI's byte permutes.
//!
//! Only [`Avx512::new`] makes the token, and every vector here descends from one. So a function that is given
//! a token or a vector runs on a CPU that has the instructions: "proven" below refers to this.

use std::arch::x86_64::*;
use std::marker::PhantomData;

use super::Job;
use super::gradient::{DOUBLES, SINGLES};
use super::vector::{ByteTable, Doubles, Floats, Isa, Many, Vector, register};
use crate::simd::Level;
use crate::{Lanes, Simd};

#[derive(Clone, Copy)]
pub(in crate::noise) struct Avx512<const VBMI: bool>(PhantomData<()>);

#[derive(Clone, Copy)]
pub(in crate::noise) struct Words(__m512i);

impl<const VBMI: bool> Avx512<VBMI> {
    #[inline(always)]
    pub(super) fn new(simd: Simd) -> Option<Self> {
        (simd.level() == Level::Avx512 && (simd.has_vbmi() || !VBMI)).then_some(Self(PhantomData))
    }
}

impl Avx512<true> {
    #[inline(always)]
    pub(super) fn run<J: Job>(self, job: J) -> J::Output {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,bmi1,bmi2,lzcnt,popcnt")]
        fn enter<J: Job>(isa: Avx512<true>, job: J) -> J::Output {
            job.run(isa)
        }
        // SAFETY: proven.
        unsafe { enter(self, job) }
    }
}

impl Avx512<false> {
    #[inline(always)]
    pub(super) fn run<J: Job>(self, job: J) -> J::Output {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
        fn enter<J: Job>(isa: Avx512<false>, job: J) -> J::Output {
            job.run(isa)
        }
        // SAFETY: proven.
        unsafe { enter(self, job) }
    }
}

impl<const VBMI: bool> Isa for Avx512<VBMI> {
    type F32 = F32<VBMI>;
    type F64 = F64<VBMI>;
    type Coordinates = Many<F64<VBMI>, 2>;
    type Words = Words;

    #[inline(always)]
    fn splat_word(self, word: u32) -> Words {
        // SAFETY: proven.
        Words(unsafe { _mm512_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn load_words(self, words: &Lanes<u32>) -> Words {
        // SAFETY: proven, and the array is as long as the register.
        Words(unsafe { _mm512_loadu_si512(words.as_ptr().cast()) })
    }

    #[inline(always)]
    fn store_words(self, words: Words) -> Lanes<u32> {
        // SAFETY: both are 64 bytes of plain integers.
        unsafe { std::mem::transmute(words.0) }
    }

    #[inline(always)]
    fn low_bytes(self, Many([low, high]): Self::Coordinates) -> Words {
        // SAFETY: proven.
        unsafe {
            // The last place of a sum with this is 1, so the sum's low bits are the integer's.
            let rounder = _mm512_set1_pd((3u64 << 51) as f64);
            let low = _mm512_castpd_si512(_mm512_add_pd(low.0, rounder));
            let high = _mm512_castpd_si512(_mm512_add_pd(high.0, rounder));
            let even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
            let first_bytes = _mm512_set4_epi32(0x0C0C_0C0C, 0x0808_0808, 0x0404_0404, 0);
            Words(_mm512_shuffle_epi8(_mm512_permutex2var_epi32(low, even, high), first_bytes))
        }
    }

    #[inline(always)]
    fn add_bytes(self, a: Words, b: Words) -> Words {
        // SAFETY: proven.
        Words(unsafe { _mm512_add_epi8(a.0, b.0) })
    }

    #[inline(always)]
    fn look_up(self, table: &ByteTable, Words(bytes): Words) -> Words {
        // SAFETY: proven, VBMI included where it is used, and the table is four registers of plain integers.
        unsafe {
            let [a, b, c, d]: [__m512i; 4] = std::mem::transmute(table.0);
            if VBMI {
                let (low, high) =
                    (_mm512_permutex2var_epi8(a, bytes, b), _mm512_permutex2var_epi8(c, bytes, d));
                return Words(_mm512_mask_blend_epi8(_mm512_movepi8_mask(bytes), low, high));
            }
            // Fetches the 16-bit entries that hold the even bytes' answers, and then the odd bytes'.
            let mut found = [bytes, _mm512_srli_epi16::<8>(bytes)];
            for index in &mut found {
                let entry = _mm512_srli_epi16::<1>(*index);
                let (low, high) =
                    (_mm512_permutex2var_epi16(a, entry, b), _mm512_permutex2var_epi16(c, entry, d));
                let pair = _mm512_mask_blend_epi16(
                    _mm512_test_epi16_mask(*index, _mm512_set1_epi16(128)),
                    low,
                    high,
                );
                *index = _mm512_mask_srli_epi16::<8>(
                    pair,
                    _mm512_test_epi16_mask(*index, _mm512_set1_epi16(1)),
                    pair,
                );
            }
            Words(_mm512_mask_blend_epi8(0xAAAA_AAAA_AAAA_AAAA, found[0], _mm512_slli_epi16::<8>(found[1])))
        }
    }
}

register! {
    F32<const VBMI>(__m512): [f32; 16] of Avx512<VBMI>, _mm512_set1_ps, _mm512_loadu_ps, _mm512_storeu_ps,
    Add add _mm512_add_ps, Sub sub _mm512_sub_ps, Mul mul _mm512_mul_ps, Div div _mm512_div_ps
}

register! {
    F64<const VBMI>(__m512d): [f64; 8] of Avx512<VBMI>, _mm512_set1_pd, _mm512_loadu_pd, _mm512_storeu_pd,
    Add add _mm512_add_pd, Sub sub _mm512_sub_pd, Mul mul _mm512_mul_pd, Div div _mm512_div_pd
}

impl<const VBMI: bool> Doubles for F64<VBMI> {
    #[inline(always)]
    fn floor(self) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm512_roundscale_pd::<{ _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC }>(self.0) })
    }

    #[inline(always)]
    fn less(self, other: Self) -> u16 {
        // SAFETY: proven.
        unsafe { _mm512_cmp_pd_mask::<_CMP_LT_OQ>(self.0, other.0) }.into()
    }

    #[inline(always)]
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm512_mask_blend_pd(self.less(other) as u8, otherwise.0, then.0) })
    }
}

impl<const VBMI: bool> Vector for F32<VBMI> {
    type Whole = Many<Self, 1>;
    type Codes = Words;
    type Gradient = Words;

    #[inline(always)]
    fn narrow(Many([low, high]): Many<F64<VBMI>, 2>) -> Self::Whole {
        // SAFETY: proven.
        Many([Self(unsafe {
            _mm512_insertf32x8::<1>(_mm512_castps256_ps512(_mm512_cvtpd_ps(low.0)), _mm512_cvtpd_ps(high.0))
        })])
    }

    #[inline(always)]
    fn codes(words: Words, _: usize) -> Words {
        words
    }

    #[inline(always)]
    fn gradient(codes: Words, nibble: u32) -> Words {
        // SAFETY: proven.
        Words(unsafe { _mm512_srlv_epi32(codes.0, _mm512_set1_epi32(4 * nibble as i32)) })
    }

    #[inline(always)]
    fn component(gradient: Words, axis: usize) -> Self {
        // SAFETY: proven, and the table is as long as the register.
        Self(unsafe { _mm512_permutexvar_ps(gradient.0, _mm512_loadu_ps(SINGLES[axis].as_ptr())) })
    }

    #[inline(always)]
    fn flat_distance(isa: Self::Isa, axis: usize, distance: f32) -> Self {
        Self::load(isa, &SINGLES[axis]) * Self::splat(isa, distance)
    }

    #[inline(always)]
    fn flat_product(gradient: Words, x: Self, z: Self) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm512_permutexvar_ps(gradient.0, (x + z).0) })
    }
}

impl<const VBMI: bool> Vector for F64<VBMI> {
    type Whole = Many<Self, 2>;
    type Codes = Words;
    type Gradient = Words;

    #[inline(always)]
    fn narrow(values: Self::Whole) -> Self::Whole {
        values
    }

    #[inline(always)]
    fn codes(words: Words, part: usize) -> Words {
        // SAFETY: proven.
        unsafe {
            let half = if part == 0 {
                _mm512_castsi512_si256(words.0)
            } else {
                _mm512_extracti64x4_epi64::<1>(words.0)
            };
            Words(_mm512_cvtepu32_epi64(half))
        }
    }

    #[inline(always)]
    fn gradient(codes: Words, nibble: u32) -> Words {
        // SAFETY: proven.
        Words(unsafe { _mm512_srlv_epi64(codes.0, _mm512_set1_epi64(4 * i64::from(nibble))) })
    }

    #[inline(always)]
    fn component(gradient: Words, axis: usize) -> Self {
        // SAFETY: proven, and the table is two registers of plain floats.
        unsafe {
            let [low, high]: [__m512d; 2] = std::mem::transmute(DOUBLES[axis]);
            Self(match axis {
                1 => _mm512_permutex2var_pd(low, gradient.0, high),
                _ => _mm512_permutexvar_pd(gradient.0, low),
            })
        }
    }

    #[inline(always)]
    fn flat_distance(isa: Self::Isa, axis: usize, distance: f64) -> Self {
        Self::load(isa, &DOUBLES[axis]) * Self::splat(isa, distance)
    }

    #[inline(always)]
    fn flat_product(gradient: Words, x: Self, z: Self) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm512_permutexvar_pd(gradient.0, (x + z).0) })
    }
}
