//! The vector instruction sets that the runtime can use.

use std::fmt;

/// A set of vector instructions that this CPU has. Holding one is the proof: there is no other way to
/// make it than through the checked constructors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Simd {
    level: Level,
    vbmi: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Level {
    Scalar,
    /// AVX2, FMA, BMI1, BMI2, LZCNT and POPCNT.
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// Those, and AVX-512 F, BW, DQ and VL. A routine that wants VBMI asks [`Simd::has_vbmi`].
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Simd {
    /// The portable path, which every CPU has.
    pub const SCALAR: Self = Self { level: Level::Scalar, vbmi: false };

    /// AVX2, if this CPU has it.
    pub fn avx2() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
        {
            return Some(Self { level: Level::Avx2, vbmi: false });
        }
        None
    }

    /// AVX-512, if this CPU has it.
    pub fn avx512() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if Self::avx2().is_some()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
        {
            return Some(Self { level: Level::Avx512, vbmi: is_x86_feature_detected!("avx512vbmi") });
        }
        None
    }

    /// The widest set that this CPU has.
    pub fn best() -> Self {
        Self::avx512().or_else(Self::avx2).unwrap_or(Self::SCALAR)
    }

    /// Every set that this CPU has, narrowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Some(Self::SCALAR), Self::avx2(), Self::avx512()].into_iter().flatten()
    }

    /// The width of its registers. The portable path is taken to have 128 bits, as every 64-bit CPU does.
    pub fn bits(self) -> usize {
        128 << self.level as usize
    }

    /// The proof, for code that is itself compiled for AVX2.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    #[inline]
    pub(crate) fn within_avx2() -> Self {
        Self { level: Level::Avx2, vbmi: false }
    }

    /// The proof, for code that is itself compiled for AVX-512.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
    #[inline]
    pub(crate) fn within_avx512() -> Self {
        Self { level: Level::Avx512, vbmi: false }
    }

    #[inline(always)]
    pub(crate) fn level(self) -> Level {
        self.level
    }

    /// Whether AVX-512's byte permutes are in the set.
    #[cfg(target_arch = "x86_64")]
    pub(crate) fn has_vbmi(self) -> bool {
        self.vbmi
    }

    /// [`available`](Self::available), and AVX-512 as the CPUs without VBMI have it.
    #[cfg(test)]
    pub(crate) fn variants() -> impl Iterator<Item = Self> {
        Self::available()
            .chain(Self::avx512().filter(|simd| simd.vbmi).map(|simd| Self { vbmi: false, ..simd }))
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.level() {
            Level::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "avx512",
        })
    }
}
