//! Compiles a routine once for each instruction set.

use super::{Frame, Site};
use crate::Simd;
use crate::lanes::MAX_VECTORS;
pub(super) use crate::lanes::lanewise;
use crate::simd::{Isa, dispatch};

/// Computes one instruction over some vectors. It can only be made for an instruction set that the CPU has.
#[derive(Clone, Copy, Debug)]
pub struct Routine(unsafe extern "C" fn(&Site, &mut Frame<'_>, usize));

/// A routine whose loops are worth vectorising. `run` and all that it calls must be inlined.
pub(super) trait Wide {
    fn run<I: Isa>(isa: I, site: &Site, frame: &mut Frame<'_>, vectors: usize);
}

impl Routine {
    pub(super) fn plain(routine: extern "C" fn(&Site, &mut Frame<'_>, usize)) -> Self {
        Self(routine)
    }

    pub(super) fn wide<W: Wide>(_: Simd) -> Self {
        extern "C" fn enter<W: Wide>(site: &Site, frame: &mut Frame<'_>, vectors: usize) {
            let run = dispatch!(frame.plan.simd(), up to Avx512, fn<W: Wide>(
                isa, site: &Site, frame: &mut Frame<'_>, vectors: usize
            ) -> () {
                W::run(isa, site, frame, vectors.min(MAX_VECTORS))
            });
            // SAFETY: the plan's `Simd` proves the instructions of the copy that it chose.
            unsafe { run(site, frame, vectors) }
        }
        Self(enter::<W>)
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
