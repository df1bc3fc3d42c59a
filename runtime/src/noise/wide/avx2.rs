//! AVX2. It does without gathers, which many CPUs that have them run slowly.
//!
//! Only [`Avx2::new`] makes the token, and every vector here descends from one. So a function that is given
//! a token or a vector runs on a CPU that has the instructions: "proven" below refers to this.

use std::arch::x86_64::*;
use std::marker::PhantomData;

use super::Job;
use super::gradient::SINGLES;
use super::vector::{ByteTable, Doubles, Floats, Isa, Many, Vector, register};
use crate::simd::Level;
use crate::{Lanes, Simd};

#[derive(Clone, Copy)]
pub(in crate::noise) struct Avx2(PhantomData<()>);

/// Eight words.
#[derive(Clone, Copy)]
pub(in crate::noise) struct Half(__m256i);

impl Avx2 {
    #[inline(always)]
    pub(super) fn new(simd: Simd) -> Option<Self> {
        (simd.level() != Level::Scalar).then_some(Self(PhantomData))
    }

    #[inline(always)]
    pub(super) fn run<J: Job>(self, job: J) -> J::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enter<J: Job>(isa: Avx2, job: J) -> J::Output {
            job.run(isa)
        }
        // SAFETY: proven.
        unsafe { enter(self, job) }
    }
}

impl Half {
    #[inline(always)]
    fn low_bytes(low: F64, high: F64) -> Self {
        // SAFETY: proven.
        unsafe {
            let words = _mm256_set_m128i(_mm256_cvttpd_epi32(high.0), _mm256_cvttpd_epi32(low.0));
            let first_bytes = _mm_setr_epi32(0, 0x0404_0404, 0x0808_0808, 0x0C0C_0C0C);
            Self(_mm256_shuffle_epi8(words, _mm256_broadcastsi128_si256(first_bytes)))
        }
    }

    /// Looks each byte up as if its bits 4 to 6 were `row`.
    #[inline(always)]
    fn look_up_row(self, table: &ByteTable, row: usize) -> Self {
        // SAFETY: proven, and each slice is as long as its load.
        unsafe {
            let low = _mm256_broadcastsi128_si256(_mm_loadu_si128(table.0[16 * row..][..16].as_ptr().cast()));
            let high =
                _mm256_broadcastsi128_si256(_mm_loadu_si128(table.0[16 * row + 128..][..16].as_ptr().cast()));
            // A shuffle gives zero where the top bit is set.
            let flipped = _mm256_xor_si256(self.0, _mm256_set1_epi8(i8::MIN));
            Self(_mm256_or_si256(_mm256_shuffle_epi8(low, self.0), _mm256_shuffle_epi8(high, flipped)))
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

    #[inline(always)]
    fn look_up(self, table: &ByteTable) -> Self {
        self.choose::<1>(self.look_up_four_rows(table, 0), self.look_up_four_rows(table, 4))
    }

    #[inline(always)]
    fn shift(self, bits: u32) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm256_srlv_epi32(self.0, _mm256_set1_epi32(bits as i32)) })
    }

    /// The entries of `components`, which is by code, for the codes in the words' low bits.
    #[inline(always)]
    fn component(self, axis: usize, components: &[f32; 16]) -> __m256 {
        // SAFETY: proven, and the table is longer than the register.
        unsafe {
            if axis == 1 {
                let by_high_bits = _mm_setr_ps(components[0], components[4], components[8], components[12]);
                _mm256_permutevar_ps(_mm256_set_m128(by_high_bits, by_high_bits), self.shift(2).0)
            } else {
                _mm256_permutevar8x32_ps(_mm256_loadu_ps(components.as_ptr()), self.0)
            }
        }
    }
}

impl Isa for Avx2 {
    type F32 = F32;
    type F64 = F64;
    type Coordinates = Many<F64, 4>;
    type Words = [Half; 2];

    #[inline(always)]
    fn splat_word(self, word: u32) -> Self::Words {
        // SAFETY: proven.
        [Half(unsafe { _mm256_set1_epi32(word as i32) }); 2]
    }

    #[inline(always)]
    fn load_words(self, words: &Lanes<u32>) -> Self::Words {
        // SAFETY: both are 64 bytes of plain integers.
        let [low, high]: [__m256i; 2] = unsafe { std::mem::transmute(*words) };
        [Half(low), Half(high)]
    }

    #[inline(always)]
    fn store_words(self, [low, high]: Self::Words) -> Lanes<u32> {
        // SAFETY: both are 64 bytes of plain integers.
        unsafe { std::mem::transmute([low.0, high.0]) }
    }

    #[inline(always)]
    fn low_bytes(self, Many([a, b, c, d]): Self::Coordinates) -> Self::Words {
        [Half::low_bytes(a, b), Half::low_bytes(c, d)]
    }

    #[inline(always)]
    fn add_bytes(self, a: Self::Words, b: Self::Words) -> Self::Words {
        // SAFETY: proven.
        unsafe { [Half(_mm256_add_epi8(a[0].0, b[0].0)), Half(_mm256_add_epi8(a[1].0, b[1].0))] }
    }

    #[inline(always)]
    fn look_up(self, table: &ByteTable, [low, high]: Self::Words) -> Self::Words {
        [low.look_up(table), high.look_up(table)]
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
    type Whole = Many<Self, 2>;
    type Codes = Half;
    type Gradient = Half;

    #[inline(always)]
    fn narrow(Many([a, b, c, d]): Many<F64, 4>) -> Self::Whole {
        // SAFETY: proven.
        unsafe {
            let low = _mm256_set_m128(_mm256_cvtpd_ps(b.0), _mm256_cvtpd_ps(a.0));
            let high = _mm256_set_m128(_mm256_cvtpd_ps(d.0), _mm256_cvtpd_ps(c.0));
            Many([Self(low), Self(high)])
        }
    }

    #[inline(always)]
    fn codes(words: [Half; 2], part: usize) -> Half {
        words[part]
    }

    #[inline(always)]
    fn gradient(codes: Half, nibble: u32) -> Half {
        codes.shift(4 * nibble)
    }

    #[inline(always)]
    fn component(gradient: Half, axis: usize) -> Self {
        Self(gradient.component(axis, &SINGLES[axis]))
    }

    #[inline(always)]
    fn flat_distance(isa: Avx2, axis: usize, distance: f32) -> Self {
        Self::load(isa, &SINGLES[axis]) * Self::splat(isa, distance)
    }

    #[inline(always)]
    fn flat_product(gradient: Half, x: Self, z: Self) -> Self {
        // SAFETY: proven.
        Self(unsafe { _mm256_permutevar8x32_ps((x + z).0, gradient.0) })
    }
}

/// The high halves of the components as `f64`, whose low halves are zero.
const HIGH_HALVES: [[f32; 16]; 3] = {
    let mut table = SINGLES;
    let mut entry = 0;
    while entry < 48 {
        let component = &mut table[entry / 16][entry % 16];
        *component = f32::from_bits(((*component as f64).to_bits() >> 32) as u32);
        entry += 1;
    }
    table
};

impl Vector for F64 {
    type Whole = Many<Self, 4>;
    /// Each word is in the high half of its lane.
    type Codes = Half;
    type Gradient = [Self; 3];

    #[inline(always)]
    fn narrow(values: Self::Whole) -> Self::Whole {
        values
    }

    #[inline(always)]
    fn codes(words: [Half; 2], part: usize) -> Half {
        // SAFETY: proven.
        unsafe {
            let first = _mm256_set1_epi32(4 * (part as i32 & 1));
            let lanes = _mm256_add_epi32(first, _mm256_setr_epi32(0, 0, 1, 1, 2, 2, 3, 3));
            Half(_mm256_permutevar8x32_epi32(words[part / 2].0, lanes))
        }
    }

    #[inline(always)]
    fn gradient(codes: Half, nibble: u32) -> [Self; 3] {
        let codes = codes.shift(4 * nibble);
        // SAFETY: proven.
        unsafe {
            let mut gradient = [Self(_mm256_setzero_pd()); 3];
            for (axis, component) in gradient.iter_mut().enumerate() {
                let halves = codes.component(axis, &HIGH_HALVES[axis]);
                component.0 = _mm256_castps_pd(_mm256_blend_ps::<0xAA>(_mm256_setzero_ps(), halves));
            }
            gradient
        }
    }

    #[inline(always)]
    fn component(gradient: [Self; 3], axis: usize) -> Self {
        gradient[axis]
    }
}
