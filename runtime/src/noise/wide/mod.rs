//! Noise on vectors, written once over [`Isa`] and compiled for each instruction set.
//!
//! Everything that a [`Job`] calls with a vector is `#[inline(always)]`, and none of it is a closure: only
//! code that ends up inside the instruction set's entry point may use its instructions without a call.
//!
//! | Module | Job |
//! |---|---|
//! | `vector`, `gradient` | The primitives that the rest is written over, and how gradients are coded |
//! | `portable`, `avx2`, `avx512` | Those primitives for each instruction set |
//! | `lattice` | The steps of an octave |
//! | `columns`, `points`, `point`, `islands` | One shape of call each |

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod columns;
mod gradient;
mod grid;
mod islands;
mod lattice;
#[cfg(all(test, target_arch = "x86_64"))]
pub(super) mod model;
mod point;
mod points;
mod portable;
mod vector;

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64 as intrinsics;

pub(super) use self::columns::Columns;
pub(super) use self::gradient::gradient_code;
pub(super) use self::islands::IslandSearch;
pub(super) use self::point::Point;
pub(super) use self::points::{Heights, Points};
pub(super) use self::vector::{ByteTable, Isa, ROUNDER, Sample};
use crate::Simd;
use crate::simd::Level;

/// Work that can be compiled for any instruction set.
pub(super) trait Job {
    type Output;

    fn run<I: Isa>(self, isa: I) -> Self::Output;
}

/// Runs `job` with the instructions of `simd`.
#[inline(always)]
pub(super) fn run<J: Job>(simd: Simd, job: J) -> J::Output {
    #[cfg(all(test, target_arch = "x86_64"))]
    if let Some(model) = model::CHOSEN.get() {
        return model.run(job);
    }
    match simd.level() {
        Level::Scalar => run_portable(job),
        #[cfg(target_arch = "x86_64")]
        // SAFETY: `simd` proves that the CPU has its level's instructions.
        Level::Avx2 => unsafe { run_avx2(job) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: likewise, and it knows whether VBMI is among them.
        Level::Avx512 => unsafe { if simd.has_vbmi() { run_vbmi(job) } else { run_avx512(job) } },
    }
}

#[inline(never)]
fn run_portable<J: Job>(job: J) -> J::Output {
    job.run(portable::Portable)
}

macro_rules! entry_points {
    ($($name:ident: $isa:ty, $features:literal;)*) => {$(
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt", enable = $features)]
        fn $name<J: Job>(job: J) -> J::Output {
            // SAFETY: this function's features are those that the token stands for.
            job.run(unsafe { <$isa>::new() })
        }
    )*};
}

entry_points! {
    run_avx2: avx2::Avx2, "avx2";
    run_avx512: avx512::Avx512<false>, "avx512f,avx512bw,avx512dq,avx512vl";
    run_vbmi: avx512::Avx512<true>, "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi";
}

/// Why a job left its call to another form.
#[derive(Debug)]
pub(super) enum Unfit {
    /// A coordinate or a layer is not finite, or so extreme that only the plain form has the game's answer.
    OutOfRange,
    /// The wanted lanes are spread so thinly that it pays to pack them together.
    Sparse,
    /// There are so few that it pays to take them one by one, with a layer in each lane.
    Few,
}
