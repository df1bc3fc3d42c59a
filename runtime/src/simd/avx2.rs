//! AVX2 with FMA. It does without gathers, which many CPUs that have them run slowly.
//!
//! Only [`Avx2::new`] makes the token, and every vector here descends from one. So a function that is given
//! a token or a vector runs on a CPU that has the instructions: "proven" below refers to this.

use std::arch::x86_64::*;
use std::marker::PhantomData;

use super::gradient::{SIGN_AND_UNIT, SINGLES, TOP_BYTES};
use super::isa::{ByteTable, Isa, flags, is_wide};
use super::vector::{Coordinates, Doubles, Floats, Many, ROUNDER, Vector, register};
use crate::lanes::{Element, LANES, Lanes, Masks};

#[derive(Clone, Copy)]
pub(crate) struct Avx2(PhantomData<()>);

#[derive(Clone, Copy)]
pub(crate) struct Words(__m256i);

impl Avx2 {
    /// # Safety
    ///
    /// The CPU must have the features of its level.
    #[inline(always)]
    pub(crate) unsafe fn new() -> Self {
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
            let codes = Self(_mm256_and_si256(both, _mm256_set1_epi8(15)));
            let zero = _mm256_setzero_si256();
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
pub(crate) struct Line([__m256i; 2]);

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
    fn look_up_low(self, table: &ByteTable, bytes: Words) -> Words {
        bytes.choose::<3>(bytes.shuffle(&table.0), bytes.shuffle(&table.0[16..]))
    }

    #[inline(always)]
    fn touching(self, masks: &Masks, lanes: u16) -> u32 {
        // SAFETY: proven, and the masks are two registers of plain integers.
        unsafe {
            let [low, high]: [__m256i; 2] = std::mem::transmute(*masks);
            let lanes = _mm256_set1_epi16(lanes as i16);
            let zero = _mm256_setzero_si256();
            let low = _mm256_cmpeq_epi16(_mm256_and_si256(low, lanes), zero);
            let high = _mm256_cmpeq_epi16(_mm256_and_si256(high, lanes), zero);
            !_mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(low, high)))
                as u32
        }
    }

    #[inline(always)]
    fn bits<T: Element>(self, holds: impl Fn(usize) -> bool) -> u16 {
        let mut word = 0;
        // SAFETY: proven, and the transmutes are between arrays of plain numbers of one size.
        unsafe {
            if is_wide::<T>() {
                let parts = std::mem::transmute::<Lanes<i64>, [__m256d; 4]>(flags(holds));
                for (index, part) in parts.into_iter().enumerate() {
                    word |= _mm256_movemask_pd(part) << (4 * index);
                }
            } else {
                let parts = std::mem::transmute::<Lanes<i32>, [__m256; 2]>(flags(holds));
                for (index, part) in parts.into_iter().enumerate() {
                    word |= _mm256_movemask_ps(part) << (8 * index);
                }
            }
        }
        word as u16
    }

    #[inline(always)]
    fn blend<T: Element>(self, word: u16, then: Lanes<T>, otherwise: Lanes<T>) -> Lanes<T> {
        let parts = size_of::<Lanes<T>>() / size_of::<__m256>();
        let mut out = otherwise;
        // SAFETY: proven. Each array is `parts` registers of plain numbers, and each lane is moved whole.
        unsafe {
            // Shifts each lane's bit into the sign of every 32 bits of that lane.
            let shifts = match is_wide::<T>() {
                false => _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24),
                true => _mm256_setr_epi32(31, 31, 30, 30, 29, 29, 28, 28),
            };
            let word = _mm256_set1_epi32(word.into());
            for part in 0..parts {
                let shifts = _mm256_sub_epi32(shifts, _mm256_set1_epi32((part * LANES / parts) as i32));
                let signs = _mm256_castsi256_ps(_mm256_sllv_epi32(word, shifts));
                let from = then.as_ptr().cast::<f32>().add(8 * part);
                let to = out.as_mut_ptr().cast::<f32>().add(8 * part);
                _mm256_storeu_ps(to, _mm256_blendv_ps(_mm256_loadu_ps(to), _mm256_loadu_ps(from), signs));
            }
        }
        out
    }

    #[inline(always)]
    fn transpose<T: Element>(self, from: &[Lanes<T>; LANES], to: &mut [Lanes<T>; LANES]) {
        // SAFETY: proven.
        unsafe { transpose(from, to) }
    }
}

/// [`Isa::transpose`], which AVX-512 shares.
///
/// # Safety
/// The CPU has AVX2.
#[inline(always)]
pub(super) unsafe fn transpose<T: Element>(from: &[Lanes<T>; LANES], to: &mut [Lanes<T>; LANES]) {
    // SAFETY: each pointer is to 256 plain numbers of the size that it is cast to.
    unsafe {
        match is_wide::<T>() {
            false => transpose_singles(from.as_ptr().cast(), to.as_mut_ptr().cast()),
            true => transpose_doubles(from.as_ptr().cast(), to.as_mut_ptr().cast()),
        }
    }
}

/// Loading two half rows into a register does one of the three rounds of shuffles for free.
///
/// # Safety
/// The CPU has AVX2, and each pointer is to 256 values.
#[inline(always)]
unsafe fn transpose_singles(from: *const f32, to: *mut f32) {
    /// The shuffles that take the first two lanes, and the last two, of each half of both operands.
    const LOW_PAIRS: i32 = 0b01_00_01_00;
    const HIGH_PAIRS: i32 = 0b11_10_11_10;
    for row in [0, 8] {
        for column in [0, 4, 8, 12] {
            // SAFETY: rows `row..row + 8` and columns `column..column + 4` are read, and their mirror written.
            unsafe {
                let from = from.add(row * LANES + column);
                let a = _mm256_loadu2_m128(from.add(4 * LANES), from);
                let b = _mm256_loadu2_m128(from.add(5 * LANES), from.add(LANES));
                let c = _mm256_loadu2_m128(from.add(6 * LANES), from.add(2 * LANES));
                let d = _mm256_loadu2_m128(from.add(7 * LANES), from.add(3 * LANES));
                let ab_low = _mm256_unpacklo_ps(a, b);
                let ab_high = _mm256_unpackhi_ps(a, b);
                let cd_low = _mm256_unpacklo_ps(c, d);
                let cd_high = _mm256_unpackhi_ps(c, d);
                let to = to.add(column * LANES + row);
                _mm256_storeu_ps(to, _mm256_shuffle_ps::<LOW_PAIRS>(ab_low, cd_low));
                _mm256_storeu_ps(to.add(LANES), _mm256_shuffle_ps::<HIGH_PAIRS>(ab_low, cd_low));
                _mm256_storeu_ps(to.add(2 * LANES), _mm256_shuffle_ps::<LOW_PAIRS>(ab_high, cd_high));
                _mm256_storeu_ps(to.add(3 * LANES), _mm256_shuffle_ps::<HIGH_PAIRS>(ab_high, cd_high));
            }
        }
    }
}

/// # Safety
/// The CPU has AVX2, and each pointer is to 256 values.
#[inline(always)]
unsafe fn transpose_doubles(from: *const f64, to: *mut f64) {
    for row in (0..LANES).step_by(4) {
        for column in (0..LANES).step_by(2) {
            // SAFETY: rows `row..row + 4` and columns `column..column + 2` are read, and their mirror written.
            unsafe {
                let from = from.add(row * LANES + column);
                let a = _mm256_loadu2_m128d(from.add(2 * LANES), from);
                let b = _mm256_loadu2_m128d(from.add(3 * LANES), from.add(LANES));
                let to = to.add(column * LANES + row);
                _mm256_storeu_pd(to, _mm256_unpacklo_pd(a, b));
                _mm256_storeu_pd(to.add(LANES), _mm256_unpackhi_pd(a, b));
            }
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
