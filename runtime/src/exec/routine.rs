//! Routines, and the one door through which generated code calls them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::meter::Fault;
use super::{Frame, Outcome};
use crate::Simd;
use crate::lanes::MAX_VECTORS;
use crate::plan::Site;
use crate::simd::{Isa, dispatch};

/// Computes one instruction over some vectors. It can only be made for an instruction set that the CPU has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Routine(unsafe fn(&Site, &mut Frame<'_>, usize) -> Outcome);

/// A routine whose loops are worth vectorising. `run` and all that it calls must be inlined.
pub(super) trait Wide {
    fn run<I: Isa>(isa: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome;
}

impl Routine {
    pub(super) fn plain(routine: fn(&Site, &mut Frame<'_>, usize) -> Outcome) -> Self {
        Self(routine)
    }

    pub(super) fn wide<W: Wide>(simd: Simd) -> Self {
        Self(dispatch!(simd, up to Avx512, fn<W: Wide>(
            isa, site: &Site, frame: &mut Frame<'_>, vectors: usize
        ) -> Outcome {
            // The bound lets the compiler drop the checks inside loops.
            W::run(isa, site, frame, vectors.min(MAX_VECTORS))
        }))
    }
}

impl Site {
    /// Runs its routine.
    #[inline(always)]
    pub(super) fn call(&self, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        #[cfg(debug_assertions)]
        crate::sabotage::pass(crate::sabotage::Point::Routine);
        // SAFETY: the function's only requirement is its instruction set, which the `Simd` given to `wide` proved.
        unsafe { (self.routine.0)(self, frame, vectors) }
    }
}

/// Runs the routine of `site` for generated code, which cannot be unwound and has no way out of a stage.
///
/// A panic is caught here and left in the frame as a fault. After any fault this does nothing, so the stage runs
/// to its end on meaningless values while no stage is started, no host is called and nothing is cached.
pub extern "C" fn trampoline(site: &Site, frame: &mut Frame<'_>, vectors: usize) {
    if frame.meter.status().is_ok()
        && let Err(payload) = catch_unwind(AssertUnwindSafe(|| site.call(frame, vectors)))
    {
        frame.meter.stop(Fault::Panic(payload));
    }
}
