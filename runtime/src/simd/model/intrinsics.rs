//! What the AVX-512 intrinsics do, lane by lane, with the names and signatures of `std::arch`.
//!
//! Fused products come from `libm`, because those of MinGW's C library are not correctly rounded.

pub(super) use std::arch::x86_64::{__m256, __m256i, __m512, __m512d, __m512i};
pub(super) use std::arch::x86_64::{_CMP_LT_OQ, _MM_FROUND_NO_EXC, _MM_FROUND_TO_NEG_INF};
use std::array::from_fn;

/// Only for registers and arrays of numbers.
fn cast<A: Copy, B: Copy>(value: A) -> B {
    const { assert!(size_of::<A>() == size_of::<B>()) };
    // SAFETY: the sizes are equal, and these types have no padding and no invalid values.
    unsafe { std::mem::transmute_copy(&value) }
}

/// Defines functions by the value of lane `$i` of their result. An argument with `as` is seen as that array.
macro_rules! by_lane {
    ($i:ident; $(
        $name:ident $(<$constant:ident: $kind:ty>)? ($($argument:ident: $type:ty $(as $view:ty)?),*)
            -> $result:ty as $lanes:ty = $lane:expr;
    )*) => {$(
        #[inline(never)]
        pub(super) fn $name $(<const $constant: $kind>)? ($($argument: $type),*) -> $result {
            $($(let $argument: $view = cast($argument);)?)*
            #[allow(unused_variables)]
            let lanes: $lanes = from_fn(|$i| $lane);
            cast(lanes)
        }
    )*};
}

type U8 = [u8; 64];
type U16 = [u16; 32];
type U32 = [u32; 16];
type U64 = [u64; 8];
type F32 = [f32; 16];
type F64 = [f64; 8];

by_lane! { i;
    _mm512_set1_epi16(a: i16) -> __m512i as U16 = a as u16;
    _mm512_set1_epi32(a: i32) -> __m512i as U32 = a as u32;
    _mm512_set1_ps(a: f32) -> __m512 as F32 = a;
    _mm512_set1_pd(a: f64) -> __m512d as F64 = a;
    _mm512_set4_epi32(d: i32, c: i32, b: i32, a: i32) -> __m512i as U32 = [a, b, c, d][i % 4] as u32;

    _mm512_add_epi8(a: __m512i as U8, b: __m512i as U8) -> __m512i as U8 = a[i].wrapping_add(b[i]);
    _mm512_slli_epi16<N: u32>(a: __m512i as U16) -> __m512i as U16 = a[i] << N;
    _mm512_srli_epi16<N: u32>(a: __m512i as U16) -> __m512i as U16 = a[i] >> N;
    _mm512_srlv_epi32(a: __m512i as U32, n: __m512i as U32) -> __m512i as U32 = a[i] >> n[i];
    _mm512_mask_srli_epi16<N: u32>(other: __m512i as U16, k: u32, a: __m512i as U16) -> __m512i as U16
        = if bit(k, i) { a[i] >> N } else { other[i] };

    _mm512_add_ps(a: __m512 as F32, b: __m512 as F32) -> __m512 as F32 = a[i] + b[i];
    _mm512_sub_ps(a: __m512 as F32, b: __m512 as F32) -> __m512 as F32 = a[i] - b[i];
    _mm512_mul_ps(a: __m512 as F32, b: __m512 as F32) -> __m512 as F32 = a[i] * b[i];
    _mm512_div_ps(a: __m512 as F32, b: __m512 as F32) -> __m512 as F32 = a[i] / b[i];
    _mm512_fmadd_ps(a: __m512 as F32, b: __m512 as F32, c: __m512 as F32) -> __m512 as F32 = libm::fmaf(a[i], b[i], c[i]);
    _mm512_add_pd(a: __m512d as F64, b: __m512d as F64) -> __m512d as F64 = a[i] + b[i];
    _mm512_sub_pd(a: __m512d as F64, b: __m512d as F64) -> __m512d as F64 = a[i] - b[i];
    _mm512_mul_pd(a: __m512d as F64, b: __m512d as F64) -> __m512d as F64 = a[i] * b[i];
    _mm512_div_pd(a: __m512d as F64, b: __m512d as F64) -> __m512d as F64 = a[i] / b[i];
    _mm512_fmadd_pd(a: __m512d as F64, b: __m512d as F64, c: __m512d as F64) -> __m512d as F64 = libm::fma(a[i], b[i], c[i]);
    _mm512_roundscale_pd<MODE: i32>(a: __m512d as F64) -> __m512d as F64 = {
        assert_eq!(MODE, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
        a[i].floor()
    };

    _mm512_mask_blend_epi8(k: u64, a: __m512i as U8, b: __m512i as U8) -> __m512i as U8 = if bit(k, i) { b[i] } else { a[i] };
    _mm512_mask_blend_epi16(k: u32, a: __m512i as U16, b: __m512i as U16) -> __m512i as U16 = if bit(k, i) { b[i] } else { a[i] };
    _mm512_mask_blend_ps(k: u16, a: __m512 as F32, b: __m512 as F32) -> __m512 as F32 = if bit(k, i) { b[i] } else { a[i] };
    _mm512_mask_blend_pd(k: u8, a: __m512d as F64, b: __m512d as F64) -> __m512d as F64 = if bit(k, i) { b[i] } else { a[i] };

    _mm512_shuffle_epi8(a: __m512i as U8, index: __m512i as U8) -> __m512i as U8
        = if index[i] >= 128 { 0 } else { a[i / 16 * 16 + usize::from(index[i] % 16)] };
    _mm512_permutexvar_ps(index: __m512i as U32, a: __m512 as F32) -> __m512 as F32 = a[index[i] as usize % 16];
    _mm512_permutexvar_pd(index: __m512i as U64, a: __m512d as F64) -> __m512d as F64 = a[index[i] as usize % 8];
    _mm512_permutex2var_epi8(a: __m512i as U8, index: __m512i as U8, b: __m512i as U8) -> __m512i as U8 = pick(&a, index[i], &b);
    _mm512_permutex2var_epi16(a: __m512i as U16, index: __m512i as U16, b: __m512i as U16) -> __m512i as U16 = pick(&a, index[i], &b);
    _mm512_permutex2var_epi32(a: __m512i as U32, index: __m512i as U32, b: __m512i as U32) -> __m512i as U32 = pick(&a, index[i], &b);
    _mm512_permutex2var_pd(a: __m512d as F64, index: __m512i as U64, b: __m512d as F64) -> __m512d as F64 = pick(&a, index[i], &b);

    _mm512_cvtpd_ps(a: __m512d as F64) -> __m256 as [f32; 8] = a[i] as f32;
    _mm512_cvtepu32_epi64(a: __m256i as [u32; 8]) -> __m512i as U64 = a[i].into();
    _mm512_castpd_si512(a: __m512d as U64) -> __m512i as U64 = a[i];
    _mm512_castsi512_si256(a: __m512i as U64) -> __m256i as [u64; 4] = a[i];
    _mm512_castps256_ps512(a: __m256 as [f32; 8]) -> __m512 as F32 = if i < 8 { a[i] } else { f32::NAN };
    _mm512_extracti64x4_epi64<HALF: usize>(a: __m512i as U64) -> __m256i as [u64; 4] = a[4 * HALF + i];
    _mm512_insertf32x8<HALF: usize>(a: __m512 as F32, b: __m256 as [f32; 8]) -> __m512 as F32
        = if i / 8 == HALF { b[i % 8] } else { a[i] };
}

fn bit(mask: impl Into<u64>, lane: usize) -> bool {
    mask.into() >> lane & 1 != 0
}

fn pick<T: Copy, const N: usize>(low: &[T; N], index: impl Into<u64>, high: &[T; N]) -> T {
    let index = index.into() as usize;
    if index & N == 0 { low[index % N] } else { high[index % N] }
}

fn mask(lanes: usize, set: impl Fn(usize) -> bool) -> u64 {
    (0..lanes).map(|lane| u64::from(set(lane)) << lane).sum()
}

#[inline(never)]
pub(super) fn _mm512_movepi8_mask(a: __m512i) -> u64 {
    let a: U8 = cast(a);
    mask(64, |i| a[i] >= 128)
}

#[inline(never)]
pub(super) fn _mm512_movepi32_mask(a: __m512i) -> u16 {
    let a: [i32; 16] = cast(a);
    mask(16, |i| a[i] < 0) as u16
}

#[inline(never)]
pub(super) fn _mm512_movepi64_mask(a: __m512i) -> u8 {
    let a: [i64; 8] = cast(a);
    mask(8, |i| a[i] < 0) as u8
}

#[inline(never)]
pub(super) fn _mm512_test_epi16_mask(a: __m512i, b: __m512i) -> u32 {
    let [a, b]: [U16; 2] = cast([a, b]);
    mask(32, |i| a[i] & b[i] != 0) as u32
}

#[inline(never)]
pub(super) fn _mm512_cmp_pd_mask<const TEST: i32>(a: __m512d, b: __m512d) -> u8 {
    assert_eq!(TEST, _CMP_LT_OQ);
    let [a, b]: [F64; 2] = cast([a, b]);
    mask(8, |i| a[i] < b[i]) as u8
}

macro_rules! memory {
    ($($load:ident $store:ident: $element:ty, $register:ty;)*) => {$(
        pub(super) unsafe fn $load(from: *const $element) -> $register {
            // SAFETY: the caller vouches for a register's worth of memory.
            unsafe { from.cast::<$register>().read_unaligned() }
        }

        pub(super) unsafe fn $store(to: *mut $element, value: $register) {
            // SAFETY: likewise.
            unsafe { to.cast::<$register>().write_unaligned(value) }
        }
    )*};
}

memory! {
    _mm512_loadu_ps _mm512_storeu_ps: f32, __m512;
    _mm512_loadu_pd _mm512_storeu_pd: f64, __m512d;
    _mm512_loadu_si512 _mm512_storeu_si512: __m512i, __m512i;
}
