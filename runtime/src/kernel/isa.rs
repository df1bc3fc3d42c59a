//! Compiles a routine once for each instruction set, and holds the few steps that a compiler does not
//! vectorise by itself.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::arena::Plain;
use super::{Frame, Site};
use crate::noise::MAX_VECTORS;
use crate::simd::Level;
use crate::{LANES, Lanes, Simd};

/// Computes one instruction over some vectors. It can only be made for an instruction set that the CPU has.
#[derive(Clone, Copy, Debug)]
pub struct Routine(unsafe extern "C" fn(&Site, &mut Frame<'_>, usize));

/// A routine whose loops are worth vectorising. `run` and all that it calls must be inlined.
pub(super) trait Wide {
    fn run(simd: Simd, site: &Site, frame: &mut Frame<'_>, vectors: usize);
}

impl Routine {
    pub(super) fn plain(routine: extern "C" fn(&Site, &mut Frame<'_>, usize)) -> Self {
        Self(routine)
    }

    pub(super) fn wide<W: Wide>(simd: Simd) -> Self {
        extern "C" fn portable<W: Wide>(site: &Site, frame: &mut Frame<'_>, vectors: usize) {
            W::run(Simd::SCALAR, site, frame, vectors.min(MAX_VECTORS));
        }

        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        extern "C" fn avx2<W: Wide>(site: &Site, frame: &mut Frame<'_>, vectors: usize) {
            W::run(Simd::within_avx2(), site, frame, vectors.min(MAX_VECTORS));
        }

        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
        extern "C" fn avx512<W: Wide>(site: &Site, frame: &mut Frame<'_>, vectors: usize) {
            W::run(Simd::within_avx512(), site, frame, vectors.min(MAX_VECTORS));
        }

        Self(match simd.level() {
            Level::Scalar => portable::<W>,
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => avx2::<W>,
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => avx512::<W>,
        })
    }

    #[inline(always)]
    pub(super) fn call(self, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        // SAFETY: the function's only requirement is its instruction set, which the `Simd` given to `wide` proved.
        unsafe { (self.0)(site, frame, vectors) }
    }

    /// The address of an `extern "C" fn(&Site, &mut Frame, usize)`.
    pub fn address(self) -> usize {
        self.0 as usize
    }
}

/// Work outside a routine whose loops are worth vectorising. `run` and all that it calls must be inlined.
pub(super) trait Job: Sized {
    fn run(self, simd: Simd);

    /// Runs it as compiled for `simd`.
    #[inline(always)]
    fn run_wide(self, simd: Simd) {
        simd.vectorised(
            #[inline(always)]
            |simd| self.run(simd),
        );
    }
}

impl Simd {
    /// Runs `work` as compiled for these instructions, or for AVX2 if they are wider: it is for loops that move
    /// memory or work on sixteen words, and gain nothing from AVX-512. Only what is inlined into it benefits.
    #[inline(always)]
    pub fn vectorised<R>(self, work: impl FnOnce(Self) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.level() != Level::Scalar {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn avx2<R>(work: impl FnOnce(Simd) -> R) -> R {
                work(Simd::within_avx2())
            }
            // SAFETY: both wider sets include these.
            return unsafe { avx2(work) };
        }
        work(Self::SCALAR)
    }
}

/// Bit `i` is `holds(i)`, for a test of `T`s.
#[inline(always)]
pub(super) fn bits<T>(simd: Simd, holds: impl Fn(usize) -> bool) -> u16 {
    #[cfg(target_arch = "x86_64")]
    {
        use std::mem::transmute;
        let mut word = 0;
        // SAFETY: the transmutes are between arrays of plain numbers of one size. SSE2 is part of x86-64, and
        // `simd` proves the other sets.
        unsafe {
            if size_of::<T>() == 4 {
                let flags = lanewise::<i32, LANES>(|lane| -i32::from(holds(lane)));
                match simd.level() {
                    Level::Avx512 => return _mm512_movepi32_mask(transmute::<Lanes<i32>, __m512i>(flags)),
                    Level::Avx2 => {
                        for (part, flags) in
                            transmute::<Lanes<i32>, [__m256; 2]>(flags).into_iter().enumerate()
                        {
                            word |= _mm256_movemask_ps(flags) << (8 * part);
                        }
                    }
                    Level::Scalar => {
                        for (part, flags) in
                            transmute::<Lanes<i32>, [__m128; 4]>(flags).into_iter().enumerate()
                        {
                            word |= _mm_movemask_ps(flags) << (4 * part);
                        }
                    }
                }
            } else {
                let flags = lanewise::<i64, LANES>(|lane| -i64::from(holds(lane)));
                match simd.level() {
                    Level::Avx512 => {
                        for (part, flags) in
                            transmute::<Lanes<i64>, [__m512i; 2]>(flags).into_iter().enumerate()
                        {
                            word |= i32::from(_mm512_movepi64_mask(flags)) << (8 * part);
                        }
                    }
                    Level::Avx2 => {
                        for (part, flags) in
                            transmute::<Lanes<i64>, [__m256d; 4]>(flags).into_iter().enumerate()
                        {
                            word |= _mm256_movemask_pd(flags) << (4 * part);
                        }
                    }
                    Level::Scalar => {
                        for (part, flags) in
                            transmute::<Lanes<i64>, [__m128d; 8]>(flags).into_iter().enumerate()
                        {
                            word |= _mm_movemask_pd(flags) << (2 * part);
                        }
                    }
                }
            }
        }
        word as u16
    }
    #[cfg(not(target_arch = "x86_64"))]
    {
        let _ = (simd, size_of::<T>());
        (0..LANES).fold(0, |word, lane| word | u16::from(holds(lane)) << lane)
    }
}

/// `then` in the lanes of `word`, and `otherwise` in the rest.
#[inline(always)]
pub(super) fn blend<T: Plain + Default>(
    simd: Simd,
    word: u16,
    then: Lanes<T>,
    otherwise: Lanes<T>,
) -> Lanes<T> {
    #[cfg(target_arch = "x86_64")]
    if simd.level() != Level::Scalar && matches!(size_of::<T>(), 4 | 8) {
        let (mut out, parts) = (otherwise, size_of::<Lanes<T>>() / size_of::<__m256>());
        let (from, to) = (then.as_ptr().cast::<f32>(), out.as_mut_ptr().cast::<f32>());
        // SAFETY: both wider sets include AVX2. Each array is `parts` registers of plain numbers.
        unsafe {
            // Shifts each lane's bit into the sign of every 32 bits of that lane.
            let shifts = match parts {
                2 => _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24),
                _ => _mm256_setr_epi32(31, 31, 30, 30, 29, 29, 28, 28),
            };
            let word = _mm256_set1_epi32(word.into());
            for part in 0..parts {
                let shifts = _mm256_sub_epi32(shifts, _mm256_set1_epi32((part * LANES / parts) as i32));
                let signs = _mm256_castsi256_ps(_mm256_sllv_epi32(word, shifts));
                let (from, to) = (from.add(8 * part), to.add(8 * part));
                _mm256_storeu_ps(to, _mm256_blendv_ps(_mm256_loadu_ps(to), _mm256_loadu_ps(from), signs));
            }
        }
        return out;
    }
    let _ = simd;
    lanewise(|lane| {
        std::hint::select_unpredictable(u32::from(word) & 1 << lane != 0, then[lane], otherwise[lane])
    })
}

/// `std::array::from_fn`, in a form that is sure to be inlined.
#[inline(always)]
pub(super) fn lanewise<T: Copy + Default, const N: usize>(lane: impl Fn(usize) -> T) -> [T; N] {
    let mut lanes = [T::default(); N];
    for (index, value) in lanes.iter_mut().enumerate() {
        *value = lane(index);
    }
    lanes
}

/// Sets `to[i][j]` to `from[j][i]`.
#[inline(always)]
pub(super) fn transpose<T: Plain>(simd: Simd, from: &[Lanes<T>; LANES], to: &mut [Lanes<T>; LANES]) {
    #[cfg(target_arch = "x86_64")]
    if simd.level() != Level::Scalar && matches!(size_of::<T>(), 4 | 8) {
        let (from, to) = (from.as_ptr(), to.as_mut_ptr());
        // SAFETY: both wider sets include AVX2. Each pointer is to 16 rows of 16 plain numbers of the size
        // that it is cast to, and the helpers stay within those.
        return unsafe {
            match size_of::<T>() {
                4 => transpose_singles(from.cast(), to.cast()),
                _ => transpose_doubles(from.cast(), to.cast()),
            }
        };
    }
    let _ = simd;
    for (i, row) in to.iter_mut().enumerate() {
        for (j, value) in row.iter_mut().enumerate() {
            *value = from[j][i];
        }
    }
}

/// Loading two half rows into a register does one of the three rounds of shuffles for free.
///
/// # Safety
/// The CPU has AVX2, and each pointer is to 256 values.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
unsafe fn transpose_singles(from: *const f32, to: *mut f32) {
    for row in [0, 8] {
        for column in [0, 4, 8, 12] {
            // SAFETY: rows `row..row + 8` and columns `column..column + 4` are read, and their mirror written.
            unsafe {
                let from = from.add(row * LANES + column);
                let a = _mm256_loadu2_m128(from.add(4 * LANES), from);
                let b = _mm256_loadu2_m128(from.add(5 * LANES), from.add(LANES));
                let c = _mm256_loadu2_m128(from.add(6 * LANES), from.add(2 * LANES));
                let d = _mm256_loadu2_m128(from.add(7 * LANES), from.add(3 * LANES));
                let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
                let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
                let to = to.add(column * LANES + row);
                _mm256_storeu_ps(to, _mm256_shuffle_ps::<0x44>(ab_low, cd_low));
                _mm256_storeu_ps(to.add(LANES), _mm256_shuffle_ps::<0xEE>(ab_low, cd_low));
                _mm256_storeu_ps(to.add(2 * LANES), _mm256_shuffle_ps::<0x44>(ab_high, cd_high));
                _mm256_storeu_ps(to.add(3 * LANES), _mm256_shuffle_ps::<0xEE>(ab_high, cd_high));
            }
        }
    }
}

/// # Safety
/// The CPU has AVX2, and each pointer is to 256 values.
#[cfg(target_arch = "x86_64")]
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
