//! Vector instructions.
//!
//! Wide code is written once over the trait [`Isa`], and [`dispatch!`] compiles it for each instruction set. A
//! [`Simd`] chooses among the copies at run time, and is the proof that the CPU can run the one it chooses.
//!
//! | Module | Job |
//! |---|---|
//! | `isa`, `vector` | The primitives that wide code is written over |
//! | `gradient` | How a noise's gradients are coded for those primitives |
//! | `portable`, `avx2`, `avx512`, `neon` | The primitives for each instruction set |
//! | `dispatch` | Each set's CPU features, and the macro that compiles for them |
//! | `model` | For tests: AVX-512's intrinsics as plain code |
//!
//! Another instruction set takes a module that implements [`Isa`], a [`Level`], and an arm in `dispatch`.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod dispatch;
mod gradient;
mod isa;
#[cfg(all(test, target_arch = "x86_64"))]
pub(crate) mod model;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(test)]
mod tests;
mod vector;

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64 as intrinsics;
use std::fmt;

#[cfg(target_arch = "x86_64")]
pub(crate) use self::avx2::Avx2;
pub(crate) use self::dispatch::*;
pub(crate) use self::gradient::gradient_code;
pub(crate) use self::isa::{ByteTable, Isa, LOW_ENTRIES};
#[cfg(target_arch = "aarch64")]
pub(crate) use self::neon::Neon;
pub(crate) use self::portable::Portable;
pub(crate) use self::vector::{Coordinates, Doubles, Floats, ROUNDER, Sample, Vector};

#[cfg(target_arch = "x86_64")]
pub(crate) type Avx512 = avx512::Avx512<false>;
#[cfg(target_arch = "x86_64")]
pub(crate) type Avx512Vbmi = avx512::Avx512<true>;

/// A set of vector instructions that this CPU has. Holding one is the proof: only the constructors that ask
/// the CPU can make it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Simd(Level);

/// An instruction set, which the CPU may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Level {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    /// AVX-512 with byte permutes, which look a noise's tables up in fewer steps.
    #[cfg(target_arch = "x86_64")]
    Avx512Vbmi,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

/// Work that is written over [`Isa`].
///
/// All that `run` calls with a vector must be `#[inline(always)]`, as must `run`: only code that ends up inside
/// the instruction set's entry point may use its instructions without a call.
pub(crate) trait Job {
    type Output;

    fn run<I: Isa>(self, isa: I) -> Self::Output;
}

impl Simd {
    /// The portable path, which every CPU has.
    pub const SCALAR: Self = Self(Level::Scalar);

    /// AVX2, if this CPU has it.
    pub fn avx2() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if features!(Avx2, detected! {}) {
            return Some(Self(Level::Avx2));
        }
        None
    }

    /// AVX-512, if this CPU has it.
    pub fn avx512() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if features!(Avx512Vbmi, detected! {}) {
            return Some(Self(Level::Avx512Vbmi));
        } else if features!(Avx512, detected! {}) {
            return Some(Self(Level::Avx512));
        }
        None
    }

    /// NEON, if this CPU has it.
    pub fn neon() -> Option<Self> {
        #[cfg(target_arch = "aarch64")]
        if cfg!(target_endian = "little") && features!(Neon, detected! {}) {
            return Some(Self(Level::Neon));
        }
        None
    }

    /// The widest set that this CPU has.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::SCALAR)
    }

    /// Every set that this CPU has, narrowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Some(Self::SCALAR), Self::neon(), Self::avx2(), Self::avx512()].into_iter().flatten()
    }

    /// The width of its registers. The portable path is taken to have 128 bits, as every 64-bit CPU does.
    pub fn bits(self) -> usize {
        match self.0 {
            Level::Scalar => 128,
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => 256,
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 | Level::Avx512Vbmi => 512,
            #[cfg(target_arch = "aarch64")]
            Level::Neon => 128,
        }
    }

    #[inline(always)]
    pub(crate) fn level(self) -> Level {
        self.0
    }

    /// Runs `job` with these instructions.
    #[inline(always)]
    pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
        #[cfg(all(test, target_arch = "x86_64"))]
        if let Some(model) = model::CHOSEN.get() {
            return model.run(job);
        }
        let run = dispatch!(self, up to Avx512Vbmi, fn<J: Job>(isa, job: J) -> J::Output { job.run(isa) });
        // SAFETY: `self` proves the instructions of the copy that it chose.
        unsafe { run(job) }
    }

    /// Runs `work` as compiled for these instructions, or for AVX2 if they are wider: it is for loops that move
    /// memory or work on sixteen words, and gain nothing from AVX-512. Only what is inlined into it benefits.
    #[inline(always)]
    pub fn vectorised<R, W: FnOnce(Self) -> R>(self, work: W) -> R {
        let run = dispatch!(self, up to Avx2, fn<R, W: FnOnce(Simd) -> R>(_isa, work: W, simd: Simd) -> R {
            work(simd)
        });
        // SAFETY: `self` proves the instructions of the copy that it chose.
        unsafe { run(work, self) }
    }

    /// [`available`](Self::available), and AVX-512 as the CPUs without VBMI have it.
    #[cfg(test)]
    pub(crate) fn variants() -> Vec<Self> {
        let mut variants = Vec::new();
        for simd in Self::available() {
            #[cfg(target_arch = "x86_64")]
            if simd.0 == Level::Avx512Vbmi {
                variants.push(Self(Level::Avx512));
            }
            variants.push(simd);
        }
        variants
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            Level::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 | Level::Avx512Vbmi => "avx512",
            #[cfg(target_arch = "aarch64")]
            Level::Neon => "neon",
        })
    }
}
