//! Noise on vectors, written once over [`Isa`] and compiled for each instruction set.
//!
//! Everything that a [`Job`] calls with a vector is `#[inline(always)]`, and none of it is a closure: only
//! code that ends up inside the instruction set's entry point may use its instructions without a call.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod columns;
mod gradient;
mod islands;
mod lattice;
mod point;
mod points;
mod portable;
mod tile;
mod vector;

pub(super) use self::columns::Columns;
pub(super) use self::gradient::gradient_code;
pub(super) use self::islands::IslandSearch;
pub(super) use self::point::Point;
pub(super) use self::points::{Heights, Points};
pub(super) use self::vector::{ByteTable, Isa, Sample};
use crate::Simd;

/// Work that can be compiled for any instruction set.
pub(super) trait Job {
    type Output;

    fn run<I: Isa>(self, isa: I) -> Self::Output;
}

/// Runs `job` with the instructions of `simd`.
#[inline(always)]
pub(super) fn run<J: Job>(simd: Simd, job: J) -> J::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(isa) = avx512::Avx512::<true>::new(simd) {
        return isa.run(job);
    } else if let Some(isa) = avx512::Avx512::<false>::new(simd) {
        return isa.run(job);
    } else if let Some(isa) = avx2::Avx2::new(simd) {
        return isa.run(job);
    }
    let _ = simd;
    portable::Portable.run(job)
}

/// A coordinate or a layer is not finite, or so extreme that only the plain form has the game's answer.
#[derive(Debug)]
pub(super) struct OutOfRange;
