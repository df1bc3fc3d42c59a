//! AVX2 with FMA. It does without gathers, which many CPUs that have them run slowly.
//!
//! Only [`Avx2::new`] makes the token, and every vector here descends from one. So a function that is given
//! a token or a vector runs on a CPU that has the instructions: "proven" below refers to this.

use std::arch::x86_64::*;
use std::marker::PhantomData;

use super::gradient::{SIGN_AND_UNIT, SINGLES, TOP_BYTES};
use super::vector::{ByteTable, Coordinates, Doubles, Floats, Isa, Many, ROUNDER, Vector, register};
use crate::noise::MAX_VECTORS;

#[derive(Clone, Copy)]
pub(in crate::noise) struct Avx2(PhantomData<()>);

#[derive(Clone, Copy)]
pub(in crate::noise) struct Words(__m256i);

impl Avx2 {
    /// # Safety
    ///
    /// The CPU must have AVX2 and FMA.
    #[inline(always)]
    pub(super) unsafe fn new() -> Self {
        Self(PhantomData)
    }
}

impl Words {
    /// Looks each byte's low nibble up in the first 16 of `entries`. Gives zero where its top bit is set.
    #[inline(always)]
    fn shuffle(self, entries: &[u8]) -> Self {
        // SAFETY: proven, and the slice is as long as the load.
        unsafe {
            let entries = _mm256_broadcastsi128_si256(_mm_loadu_si128(entries[..16].as_ptr().cast()));
            Self(_mm256_shuffle_epi8(entries, self.0))
        }
    }

    /// Rearranges the bytes of each group of `size`: byte `i` is the one that byte `i` of `order` names, or zero
    /// if that is 0x80.
    #[inline(always)]
    fn reorder(self, size: usize, order: u64) -> Self {
        let low = if size == 4 { order | (order + 0x0404_0404) << 32 } else { order };
        let (low, high) = (low as i64, (low + 0x0808_0808_0808_0808) as i64);
        // SAFETY: proven.
        Self(unsafe { _mm256_shuffle_epi8(self.0, _mm256_setr_epi64x(low, high, low, high)) })
    }

    /// Looks each byte up as if its bits 4 to 6 were `row`.
    #[inline(always)]
    fn look_up_row(self, table: &ByteTable, row: usize) -> Self {
        // SAFETY: proven.
        unsafe {
            let flipped = Self(_mm256_xor_si256(self.0, _mm256_set1_epi8(i8::MIN)));
            Self(_mm256_or_si256(
                self.shuffle(&table.0[16 * row..]).0,
                flipped.shuffle(&table.0[16 * row + 128..]).0,
            ))
        }
    }

    /// Takes each byte from `set` or `clear`, by the bit of `self` that is `BELOW_TOP` below its top one.
    #[inline(always)]
    fn choose<const BELOW_TOP: i32>(self, clear: Self, set: Self) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm256_blendv_epi8(clear.0, set.0, _mm256_slli_epi16::<BELOW_TOP>(self.0)) })
    }

    #[inline(always)]
    fn look_up_four_rows(self, table: &ByteTable, first: usize) -> Self {
        let low = self.choose::<3>(self.look_up_row(table, first), self.look_up_row(table, first + 1));
        let high = self.choose::<3>(self.look_up_row(table, first + 2), self.look_up_row(table, first + 3));
        self.choose::<2>(low, high)
    }

    /// The low nibble of each byte, once the even and the odd words are shifted right by `shifts`.
    #[inline(always)]
    fn nibbles(self, shifts: [usize; 2]) -> Self {
        // SAFETY: proven.
        unsafe {
            let shifts = _mm256_set1_epi64x(shifts[0] as i64 | (shifts[1] as i64) << 32);
            Self(_mm256_and_si256(_mm256_srlv_epi32(self.0, shifts), _mm256_set1_epi8(15)))
        }
    }

    /// Rotates each word right by `nibbles`.
    #[inline(always)]
    fn rotate(self, nibbles: usize) -> Self {
        // SAFETY: proven.
        let odd =
            Self(unsafe { _mm256_or_si256(_mm256_srli_epi32::<4>(self.0), _mm256_slli_epi32::<28>(self.0)) });
        [self, odd][nibbles % 2].reorder(4, 0x0302_0100u32.rotate_right(nibbles as u32 / 2 * 8).into())
    }
}

impl Isa for Avx2 {
    type F32 = F32;
    type F64 = F64;
    type Words = Words;

    #[inline(always)]
    fn splat_word(self, word: u32) -> Words {
        // SAFETY: proven.
        Words(unsafe { _mm256_set1_epi32(word as i32) })
    }

    #[inline(always)]
    fn load_words(self, words: &[u32]) -> Words {
        // SAFETY: proven, and the slice is as long as the register.
        Words(unsafe { _mm256_loadu_si256(words[..8].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store_words(self, words: Words, to: &mut [u32]) {
        // SAFETY: proven, and the slice is as long as the register.
        unsafe { _mm256_storeu_si256(to[..8].as_mut_ptr().cast(), words.0) }
    }

    #[inline(always)]
    fn low_bytes(self, whole: Coordinates<Self>) -> Words {
        let Many([low, high]) = whole + Floats::splat(self, ROUNDER);
        // SAFETY: proven.
        unsafe {
            let even = _mm256_shuffle_ps::<0b10_00_10_00>(_mm256_castpd_ps(low.0), _mm256_castpd_ps(high.0));
            Words(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_castps_si256(even))).reorder(4, 0)
        }
    }

    #[inline(always)]
    fn add_bytes(self, a: Words, b: Words) -> Words {
        // SAFETY: proven.
        Words(unsafe { _mm256_add_epi8(a.0, b.0) })
    }

    #[inline(always)]
    fn look_up(self, table: &ByteTable, bytes: Words) -> Words {
        bytes.choose::<1>(bytes.look_up_four_rows(table, 0), bytes.look_up_four_rows(table, 4))
    }

    #[inline(always)]
    fn touching(self, masks: &[u16; MAX_VECTORS], lanes: u16) -> u32 {
        // SAFETY: proven, and the masks are two registers of plain integers.
        unsafe {
            let [low, high]: [__m256i; 2] = std::mem::transmute(*masks);
            let (lanes, zero) = (_mm256_set1_epi16(lanes as i16), _mm256_setzero_si256());
            let low = _mm256_cmpeq_epi16(_mm256_and_si256(low, lanes), zero);
            let high = _mm256_cmpeq_epi16(_mm256_and_si256(high, lanes), zero);
            !_mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(low, high)))
                as u32
        }
    }
}

register! {
    F32(__m256): [f32; 8] of Avx2, _mm256_set1_ps, _mm256_loadu_ps, _mm256_storeu_ps,
    Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps
}

register! {
    F64(__m256d): [f64; 4] of Avx2, _mm256_set1_pd, _mm256_loadu_pd, _mm256_storeu_pd,
    Add add _mm256_add_pd, Sub sub _mm256_sub_pd, Mul mul _mm256_mul_pd, Div div _mm256_div_pd
}

impl Doubles for F64 {
    #[inline(always)]
    fn floor(self) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm256_floor_pd(self.0) })
    }

    #[inline(always)]
    fn less(self, other: Self) -> u16 {
        // SAFETY: proven.
        unsafe { _mm256_movemask_pd(_mm256_cmp_pd::<_CMP_LT_OQ>(self.0, other.0)) as u16 }
    }

    #[inline(always)]
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm256_blendv_pd(otherwise.0, then.0, _mm256_cmp_pd::<_CMP_LT_OQ>(self.0, other.0)) })
    }
}

impl Vector for F32 {
    type Block = Many<Self, 1>;
    type Codes = Words;

    #[inline(always)]
    fn narrow(Many([low, high]): Coordinates<Avx2>) -> Self::Block {
        // SAFETY: proven.
        Many([Self(unsafe { _mm256_set_m128(_mm256_cvtpd_ps(high.0), _mm256_cvtpd_ps(low.0)) })])
    }

    #[inline(always)]
    fn codes(words: Words, _: usize) -> Words {
        words
    }

    #[inline(always)]
    fn component(codes: Words, corner: usize, axis: usize) -> Self {
        let tops = codes.nibbles([corner % 2 * 4; 2]).shuffle(&TOP_BYTES[axis]);
        // SAFETY: proven.
        Self(unsafe { _mm256_castsi256_ps(tops.reorder(4, (corner as u64 / 2) << 24 | 0x80_8080).0) })
    }

    #[inline(always)]
    fn exact_mul_add(self, factor: Self, addend: Self) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm256_fmadd_ps(self.0, factor.0, addend.0) })
    }

    /// The rotation that brings a code to the bottom of its word leaves the code before it at the top.
    #[inline(always)]
    fn column_dot(codes: Words, corner: usize, [u, v, w]: [Self; 3]) -> Self {
        let isa = Avx2(PhantomData);
        let sums = Self::load(isa, &SINGLES[0]).exact_mul_add(u, Self::load(isa, &SINGLES[2]) * w);
        let top = isa.splat_word(u32::from(SIGN_AND_UNIT) << 24);
        // SAFETY: proven.
        unsafe {
            let y = Self(_mm256_castsi256_ps(_mm256_and_si256(codes.rotate((corner + 1) % 8).0, top.0)));
            y.exact_mul_add(v, Self(_mm256_permutevar8x32_ps(sums.0, codes.rotate(corner).0)))
        }
    }
}

impl Vector for F64 {
    type Block = Many<Self, 2>;
    /// A byte for each corner: the even ones, and then the odd ones.
    type Codes = Words;

    #[inline(always)]
    fn narrow(values: Self::Block) -> Self::Block {
        values
    }

    #[inline(always)]
    fn codes(words: Words, part: usize) -> Words {
        // SAFETY: proven.
        unsafe {
            let lanes = _mm256_add_epi32(
                _mm256_set1_epi32(4 * part as i32),
                _mm256_setr_epi32(0, 0, 1, 1, 2, 2, 3, 3),
            );
            Words(_mm256_permutevar8x32_epi32(words.0, lanes)).nibbles([0, 4])
        }
    }

    #[inline(always)]
    fn component(codes: Words, corner: usize, axis: usize) -> Self {
        let order = (corner as u64 / 2 + corner as u64 % 2 * 4) << 56 | 0x80_8080_8080_8080;
        // SAFETY: proven.
        Self(unsafe { _mm256_castsi256_pd(codes.shuffle(&TOP_BYTES[axis]).reorder(8, order).0) })
    }

    #[inline(always)]
    fn exact_mul_add(self, factor: Self, addend: Self) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm256_fmadd_pd(self.0, factor.0, addend.0) })
    }
}
