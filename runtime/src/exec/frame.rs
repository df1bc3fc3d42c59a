//! The state of one read.

use std::panic::{AssertUnwindSafe, catch_unwind};

use orogen_ir::{AskId, Origin, StageId};

use super::arena::Arena;
use super::meter::{Fault, Meter};
use super::{Caches, Env, Outcome, Scratch};
use crate::Error;
use crate::backend::{Code, Compiled};
use crate::plan::Plan;

/// Answers the questions that a kernel asks of whoever runs it.
pub trait Oracle {
    /// The answer to `ask` for the set `bits`: a set as it is, an `f64` by its bits, an `i32` in the low half, and a
    /// truth value as 0 or 1. A panic here ends the run, and then goes on.
    fn ask(&mut self, ask: AskId, bits: u64) -> u64;
}

/// What a kernel's routines can reach during one read. It only brings the parts together and runs stages.
pub struct Frame<'a> {
    pub(crate) plan: &'a Plan,
    code: &'a dyn Code,
    pub(crate) env: Env<'a>,
    pub(crate) scratch: &'a mut Scratch,
    pub(super) caches: &'a mut Caches,
    pub(super) oracle: Option<&'a mut dyn Oracle>,
    pub(crate) meter: Meter<'a>,
}

impl<'a> Frame<'a> {
    #[inline]
    pub(crate) fn new(
        compiled: &'a Compiled,
        env: Env<'a>,
        scratch: &'a mut Scratch,
        caches: &'a mut Caches,
        oracle: Option<&'a mut dyn Oracle>,
    ) -> Self {
        let plan = &*compiled.plan;
        assert!(scratch.is_for(plan), "the scratch is for another plan");
        let meter = Meter::new(&env, plan.kernel().origin);
        Self { plan, code: &*compiled.code, env, scratch, caches, oracle, meter }
    }

    /// Makes one read with `driver`. `describe` names what a part of the kernel came from, for an error.
    #[inline]
    pub(crate) fn read<T>(
        &mut self,
        driver: impl FnOnce(&mut Self) -> Outcome<T>,
        describe: impl FnOnce(Origin) -> String,
    ) -> Result<T, Error> {
        match catch_unwind(AssertUnwindSafe(|| driver(self))) {
            Ok(Ok(result)) => {
                self.scratch.spaces.release(self.plan.kernel(), self.env.limits);
                return Ok(result);
            }
            Ok(Err(_stopped)) => {}
            Err(payload) => drop(self.meter.stop(Fault::Panic(payload))),
        }
        Err(self.recover().report(describe))
    }

    /// Drops what a fault may have left half done, and gives the fault.
    #[cold]
    fn recover(&mut self) -> Fault {
        let fault = *self.meter.fault.take().expect("only a fault stops a read");
        self.scratch.reset(self.plan);
        if let Fault::Panic(_) = fault {
            self.caches.forget_all();
        }
        fault
    }

    /// The start of the arena, in which every slot of `plan` is valid for reads and writes while the frame lasts.
    ///
    /// # Panics
    /// If the frame is for another plan.
    #[inline]
    pub fn arena_of(&mut self, plan: &Plan) -> *mut u8 {
        assert!(std::ptr::eq(self.plan, plan), "the frame is for another plan");
        self.scratch.arena.base()
    }

    #[inline(always)]
    pub(crate) fn arena(&self) -> &Arena {
        &self.scratch.arena
    }

    /// Runs a stage over `vectors` vectors, or over 1 if it has no lanes. `lanes` of them count as work.
    #[inline]
    pub(crate) fn run(&mut self, stage: StageId, vectors: usize, lanes: usize) -> Outcome {
        self.meter.charge(self.plan.stage(stage).work * lanes as u64)?;
        self.code.run(stage, self, vectors);
        self.meter.status()
    }
}
