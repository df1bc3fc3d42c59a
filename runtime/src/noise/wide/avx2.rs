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

    /// For the words in half `part`, each axis's top bytes: those of the even corners, and then of the odd ones.
    #[inline(always)]
    fn top_bytes(self, part: i32) -> [Line; 3] {
        // SAFETY: proven.
        unsafe {
            let lanes =
                _mm256_add_epi32(_mm256_set1_epi32(4 * part), _mm256_setr_epi32(0, 0, 1, 1, 2, 2, 3, 3));
            let both =
                _mm256_srlv_epi32(_mm256_permutevar8x32_epi32(self.0, lanes), _mm256_set1_epi64x(4 << 32));
            let (codes, zero) = (Self(_mm256_and_si256(both, _mm256_set1_epi8(15))), _mm256_setzero_si256());
            let [x, y, z] = &TOP_BYTES;
            [
                Line([zero, codes.shuffle(x).0]),
                Line([zero, codes.shuffle(y).0]),
                Line([zero, codes.shuffle(z).0]),
            ]
        }
    }
}

/// Two registers in a cache line, from which the first can be read shifted down by some bytes, and the second
/// shifted up. Such a load takes the place of a shuffle, which few of a CPU's ports can do.
#[repr(align(64))]
pub(in crate::noise) struct Line([__m256i; 2]);

impl Line {
    #[inline(always)]
    fn read(&self, start: usize) -> __m256i {
        assert!(start <= 32);
        // SAFETY: proven, and the load ends within the line.
        unsafe { _mm256_loadu_si256(self.0.as_ptr().byte_add(start)) }
    }

    /// The components that come to the top of the lanes when the second register moves up by `bytes`. The bits
    /// of `lanes` are where the top bytes of each 64 bits start.
    #[inline(always)]
    fn components(&self, bytes: usize, lanes: u64) -> __m256i {
        let mask = (u64::from(SIGN_AND_UNIT) * lanes) as i64;
        // SAFETY: proven.
        unsafe { _mm256_and_si256(self.read(32 - bytes), _mm256_set1_epi64x(mask)) }
    }
}

impl F32 {
    /// The lanes of `self` that the codes of a corner name.
    #[inline(always)]
    fn by_code(self, gradients: &[Line; 2], corner: usize) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm256_permutevar8x32_ps(self.0, gradients[corner % 2].read(corner / 2)) })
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
            let words = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_castps_si256(even));
            let first_bytes = _mm_setr_epi32(0, 0x0404_0404, 0x0808_0808, 0x0C0C_0C0C);
            Words(_mm256_shuffle_epi8(words, _mm256_broadcastsi128_si256(first_bytes)))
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
    /// For the even corners and the odd ones, their codes at the bottom of the bytes and then at the top.
    type Gradients = [Line; 2];

    #[inline(always)]
    fn narrow(Many([low, high]): Coordinates<Avx2>) -> Self::Block {
        // SAFETY: proven.
        Many([Self(unsafe { _mm256_set_m128(_mm256_cvtpd_ps(high.0), _mm256_cvtpd_ps(low.0)) })])
    }

    #[inline(always)]
    fn gradients(Words(codes): Words) -> Self::Gradients {
        // SAFETY: proven.
        unsafe {
            [Line([codes, _mm256_slli_epi32::<4>(codes)]), Line([_mm256_srli_epi32::<4>(codes), codes])]
        }
    }

    #[inline(always)]
    fn component(gradients: &Self::Gradients, _: usize, corner: usize, axis: usize) -> Self {
        if axis != 1 {
            return Self::load(Avx2(PhantomData), &SINGLES[axis]).by_code(gradients, corner);
        }
        // SAFETY: proven.
        Self(unsafe {
            _mm256_castsi256_ps(gradients[corner % 2].components(3 - corner / 2, 1 << 24 | 1 << 56))
        })
    }

    #[inline(always)]
    fn column_dot(gradients: &Self::Gradients, _: usize, corner: usize, [u, v, w]: [Self; 3]) -> Self {
        let isa = Avx2(PhantomData);
        let sums = Self::load(isa, &SINGLES[0]).exact_mul_add(u, Self::load(isa, &SINGLES[2]) * w);
        Self::component(gradients, 0, corner, 1).exact_mul_add(v, sums.by_code(gradients, corner))
    }

    #[inline(always)]
    fn exact_mul_add(self, factor: Self, addend: Self) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm256_fmadd_ps(self.0, factor.0, addend.0) })
    }
}

impl Vector for F64 {
    type Block = Many<Self, 2>;
    type Gradients = [[Line; 3]; 2];

    #[inline(always)]
    fn narrow(values: Self::Block) -> Self::Block {
        values
    }

    #[inline(always)]
    fn gradients(codes: Words) -> Self::Gradients {
        [codes.top_bytes(0), codes.top_bytes(1)]
    }

    #[inline(always)]
    fn component(gradients: &Self::Gradients, part: usize, corner: usize, axis: usize) -> Self {
        let byte = corner / 2 + corner % 2 * 4;
        // SAFETY: proven.
        Self(unsafe { _mm256_castsi256_pd(gradients[part][axis].components(7 - byte, 1 << 56)) })
    }

    #[inline(always)]
    fn exact_mul_add(self, factor: Self, addend: Self) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm256_fmadd_pd(self.0, factor.0, addend.0) })
    }
}
