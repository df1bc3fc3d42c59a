//! AVX-512, with or without VBMI's byte permutes.
//!
//! Only [`Avx512::new`] makes the token, and every vector here descends from one. So a function that is given
//! a token or a vector runs on a CPU that has the instructions: "proven" below refers to this.
//!
//! The tests compile this file a second time, over a model of the intrinsics that runs on any CPU.

use std::marker::PhantomData;

use super::gradient::{DOUBLES, SINGLES};
use super::intrinsics::*;
use super::isa::{ByteTable, Isa, flags, is_wide};
use super::vector::{Coordinates, Doubles, Floats, Many, ROUNDER, Vector, register};
use crate::lanes::{Element, LANES, Lanes, Masks};

#[derive(Clone, Copy)]
pub(crate) struct Avx512<const VBMI: bool>(PhantomData<()>);

#[derive(Clone, Copy)]
pub(crate) struct Words(__m512i);

impl<const VBMI: bool> Avx512<VBMI> {
    /// # Safety
    ///
    /// The CPU must have the features of its level, which include VBMI if that is set.
    #[inline(always)]
    pub(crate) unsafe fn new() -> Self {
        Self(PhantomData)
    }
}

impl Words {
    /// Brings a corner's code to the bottom of each word, where a permute reads its index.
    #[inline(always)]
    fn corner(self, corner: usize) -> __m512i {
        // SAFETY: proven.
        unsafe { _mm512_srlv_epi32(self.0, _mm512_set1_epi32(4 * corner as i32)) }
    }
}

impl<const VBMI: bool> Isa for Avx512<VBMI> {
    type F32 = F32<VBMI>;
    type F64 = F64<VBMI>;
    type Words = Words;

    #[inline(always)]
    fn splat_word(self, word: u32) -> Words {
        // SAFETY: proven.
        Words(unsafe { _mm512_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn load_words(self, words: &[u32]) -> Words {
        // SAFETY: proven, and the slice is as long as the register.
        Words(unsafe { _mm512_loadu_si512(words[..16].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store_words(self, words: Words, to: &mut [u32]) {
        // SAFETY: proven, and the slice is as long as the register.
        unsafe { _mm512_storeu_si512(to[..16].as_mut_ptr().cast(), words.0) }
    }

    #[inline(always)]
    fn touching(self, masks: &Masks, lanes: u16) -> u32 {
        // SAFETY: proven, and the masks are as long as the register.
        unsafe {
            _mm512_test_epi16_mask(_mm512_loadu_si512(masks.as_ptr().cast()), _mm512_set1_epi16(lanes as i16))
        }
    }

    #[inline(always)]
    fn low_bytes(self, whole: Coordinates<Self>) -> Words {
        let Many([low, high]) = whole + Floats::splat(self, ROUNDER);
        // SAFETY: proven, and the array is a register of plain integers.
        unsafe {
            let low = _mm512_castpd_si512(low.0);
            let high = _mm512_castpd_si512(high.0);
            let even: __m512i =
                std::mem::transmute([0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30u32]);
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
                let low = _mm512_permutex2var_epi8(a, bytes, b);
                let high = _mm512_permutex2var_epi8(c, bytes, d);
                return Words(_mm512_mask_blend_epi8(_mm512_movepi8_mask(bytes), low, high));
            }
            // Fetches the 16-bit entries that hold the even bytes' answers, and then the odd bytes'.
            let mut found = [bytes, _mm512_srli_epi16::<8>(bytes)];
            for index in &mut found {
                let entry = _mm512_srli_epi16::<1>(*index);
                let low = _mm512_permutex2var_epi16(a, entry, b);
                let high = _mm512_permutex2var_epi16(c, entry, d);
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

    #[inline(always)]
    fn bits<T: Element>(self, holds: impl Fn(usize) -> bool) -> u16 {
        // SAFETY: proven, and the transmutes are between arrays of plain numbers of one size.
        unsafe {
            if !is_wide::<T>() {
                return _mm512_movepi32_mask(std::mem::transmute::<Lanes<i32>, __m512i>(flags(holds)));
            }
            let [low, high] = std::mem::transmute::<Lanes<i64>, [__m512i; 2]>(flags(holds));
            u16::from_le_bytes([_mm512_movepi64_mask(low), _mm512_movepi64_mask(high)])
        }
    }

    #[inline(always)]
    fn blend<T: Element>(self, word: u16, then: Lanes<T>, otherwise: Lanes<T>) -> Lanes<T> {
        let mut out = otherwise;
        // SAFETY: proven. Each array is one register of plain numbers, or two if they are wide.
        unsafe {
            if is_wide::<T>() {
                for (part, lanes) in word.to_le_bytes().into_iter().enumerate() {
                    let from = then.as_ptr().cast::<f64>().add(8 * part);
                    let to = out.as_mut_ptr().cast::<f64>().add(8 * part);
                    _mm512_storeu_pd(
                        to,
                        _mm512_mask_blend_pd(lanes, _mm512_loadu_pd(to), _mm512_loadu_pd(from)),
                    );
                }
            } else {
                let from = then.as_ptr().cast::<f32>();
                let to = out.as_mut_ptr().cast::<f32>();
                _mm512_storeu_ps(to, _mm512_mask_blend_ps(word, _mm512_loadu_ps(to), _mm512_loadu_ps(from)));
            }
        }
        out
    }

    #[inline(always)]
    fn transpose<T: Element>(self, from: &[Lanes<T>; LANES], to: &mut [Lanes<T>; LANES]) {
        // SAFETY: proven, and this set includes AVX2.
        unsafe { super::avx2::transpose(from, to) }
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
    type Block = Many<Self, 1>;
    type Gradients = Words;

    #[inline(always)]
    fn narrow(Many([low, high]): Coordinates<Self::Isa>) -> Self::Block {
        // SAFETY: proven.
        Many([Self(unsafe {
            _mm512_insertf32x8::<1>(_mm512_castps256_ps512(_mm512_cvtpd_ps(low.0)), _mm512_cvtpd_ps(high.0))
        })])
    }

    #[inline(always)]
    fn gradients(codes: Words) -> Words {
        codes
    }

    #[inline(always)]
    fn component(codes: &Words, _: usize, corner: usize, axis: usize) -> Self {
        // SAFETY: proven, and the table is as long as the register.
        Self(unsafe { _mm512_permutexvar_ps(codes.corner(corner), _mm512_loadu_ps(SINGLES[axis].as_ptr())) })
    }

    #[inline(always)]
    fn exact_mul_add(self, factor: Self, addend: Self) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm512_fmadd_ps(self.0, factor.0, addend.0) })
    }

    #[inline(always)]
    fn column_dot(codes: &Words, _: usize, corner: usize, [u, v, w]: [Self; 3]) -> Self {
        let isa = Avx512(PhantomData);
        let sums = Self::load(isa, &SINGLES[0]).exact_mul_add(u, Self::load(isa, &SINGLES[2]) * w);
        // SAFETY: proven.
        let flat = Self(unsafe { _mm512_permutexvar_ps(codes.corner(corner), sums.0) });
        Self::component(codes, 0, corner, 1).exact_mul_add(v, flat)
    }
}

impl<const VBMI: bool> Vector for F64<VBMI> {
    type Block = Many<Self, 2>;
    /// Each word is in the low half of its lane.
    type Gradients = [Words; 2];

    #[inline(always)]
    fn narrow(values: Self::Block) -> Self::Block {
        values
    }

    #[inline(always)]
    fn gradients(Words(codes): Words) -> [Words; 2] {
        // SAFETY: proven.
        unsafe {
            let low = _mm512_castsi512_si256(codes);
            let high = _mm512_extracti64x4_epi64::<1>(codes);
            [Words(_mm512_cvtepu32_epi64(low)), Words(_mm512_cvtepu32_epi64(high))]
        }
    }

    #[inline(always)]
    fn component(codes: &[Words; 2], part: usize, corner: usize, axis: usize) -> Self {
        // SAFETY: proven, and the table is two registers of plain floats.
        unsafe {
            let [low, high]: [__m512d; 2] = std::mem::transmute(DOUBLES[axis]);
            Self(match axis {
                1 => _mm512_permutex2var_pd(low, codes[part].corner(corner), high),
                _ => _mm512_permutexvar_pd(codes[part].corner(corner), low),
            })
        }
    }

    #[inline(always)]
    fn exact_mul_add(self, factor: Self, addend: Self) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm512_fmadd_pd(self.0, factor.0, addend.0) })
    }

    #[inline(always)]
    fn column_dot(codes: &[Words; 2], part: usize, corner: usize, [u, v, w]: [Self; 3]) -> Self {
        let isa = Avx512(PhantomData);
        let sums = Self::load(isa, &DOUBLES[0]).exact_mul_add(u, Self::load(isa, &DOUBLES[2]) * w);
        // SAFETY: proven.
        let flat = Self(unsafe { _mm512_permutexvar_pd(codes[part].corner(corner), sums.0) });
        Self::component(codes, part, corner, 1).exact_mul_add(v, flat)
    }
}
