//! The back end that needs no executable memory.

use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use orogen_ir::StageId;

use super::arena::Arena;
use super::{Frame, ScalarInst};
use crate::backend::{Code, CompileError, Compiler, Listing};
use crate::lanes::{Masks, lanewise};
use crate::plan::{Plan, Slot, StagePlan, Step};

/// Runs the IR one instruction at a time. One with lanes is a call to the widest routine, over a whole batch.
/// Arithmetic without lanes is a `match` in a loop.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interpreter;

impl Compiler for Interpreter {
    fn compile(&self, plan: &Arc<Plan>) -> Result<Box<dyn Code>, CompileError> {
        let tapes = plan.kernel().stages.keys().map(|stage| Self::tape(plan.stage(stage))).collect();
        Ok(Box::new(Tapes(tapes)))
    }

    fn listing(&self, _plan: &Arc<Plan>, _listing: Listing) -> Result<String, CompileError> {
        Err(CompileError::Unsupported("only the JIT generates Cranelift IR and machine code".to_owned()))
    }
}

/// Each stage's steps, in a form small enough to stay in the processor's cache.
struct Tapes(PrimaryMap<StageId, Box<[ScalarInst]>>);

impl Code for Tapes {
    fn run(&self, stage: StageId, frame: &mut Frame<'_>, vectors: usize) {
        Interpreter::run_tape(&self.0[stage], stage, frame, vectors, |_| ());
    }
}

impl Interpreter {
    pub(crate) fn tape(layout: &StagePlan) -> Box<[ScalarInst]> {
        let compact = |step: &Step| match *step {
            Step::Run(ref site) => site.scalar.unwrap_or(ScalarInst::LEAVE),
            Step::Test { condition, end } => ScalarInst::skip_unless(layout.slots[condition], end),
            Step::Narrow { .. } => ScalarInst::LEAVE,
        };
        layout.steps.iter().map(compact).collect()
    }

    /// Runs a stage from its `tape`. `before` is told the number of each step that calls a routine, and of the first in
    /// each run of arithmetic without lanes.
    #[inline(always)]
    pub(crate) fn run_tape(
        tape: &[ScalarInst],
        stage: StageId,
        frame: &mut Frame<'_>,
        vectors: usize,
        mut before: impl FnMut(usize),
    ) {
        let layout = frame.plan.stage(stage);
        let mut next = 0;
        loop {
            before(next);
            next = super::scalar::run(tape, next, frame.arena());
            before(next);
            next = match layout.steps.get(next) {
                Some(Step::Run(site)) => match site.call(frame, vectors) {
                    Ok(()) => next + 1,
                    Err(_stopped) => return,
                },
                Some(&Step::Narrow { condition, outer, inner, end }) => {
                    if narrow(frame.arena(), layout.slots[condition], outer, inner) { next + 1 } else { end }
                }
                Some(Step::Test { .. }) => unreachable!("the tape has every test"),
                None => return,
            };
        }
    }
}

/// Sets `inner` to the lanes that both other masks have, and gives whether there are any.
#[inline(always)]
fn narrow(arena: &Arena, condition: Slot, outer: Slot, inner: Slot) -> bool {
    let condition = arena.get::<Masks>(condition);
    let outer = arena.get::<Masks>(outer);
    let lanes: Masks = lanewise(|vector| condition[vector] & outer[vector]);
    arena.set(inner, lanes);
    lanes.iter().fold(0, |any, word| any | word) != 0
}
