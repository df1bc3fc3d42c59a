//! The AVX-512 code over a model of its intrinsics, so that CPUs without them test it too.

#[allow(clippy::duplicate_mod, unused_unsafe)]
#[path = "../avx512.rs"]
mod avx512;
mod intrinsics;

use std::cell::Cell;

use self::avx512::Avx512;
use super::{Job, gradient, isa, vector};

/// What AVX-512 takes from AVX2, which is tested in its own right.
mod avx2 {
    use crate::lanes::{Element, LANES, Lanes};
    use crate::simd::{Isa, Portable};

    pub(super) fn transpose<T: Element>(from: &[Lanes<T>; LANES], to: &mut [Lanes<T>; LANES]) {
        Portable.transpose(from, to);
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Model {
    vbmi: bool,
}

thread_local! {
    /// What this thread's jobs run on, in place of the instruction set that they ask for.
    pub(super) static CHOSEN: Cell<Option<Model>> = const { Cell::new(None) };
}

/// Runs `test` once on each model.
pub(crate) fn with_each(test: impl Fn(Model)) {
    for model in [Model { vbmi: false }, Model { vbmi: true }] {
        CHOSEN.set(Some(model));
        test(model);
        CHOSEN.set(None);
    }
}

impl Model {
    #[inline(never)]
    pub(super) fn run<J: Job>(self, job: J) -> J::Output {
        // SAFETY: the model's intrinsics are plain code.
        unsafe { if self.vbmi { job.run(Avx512::<true>::new()) } else { job.run(Avx512::<false>::new()) } }
    }
}
