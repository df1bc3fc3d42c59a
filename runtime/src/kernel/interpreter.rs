//! The back end that needs no executable memory.

use std::sync::Arc;

use orogen_ir::StageId;

use super::arena::Masks;
use super::isa::lanewise;
use super::{Code, Compiler, Frame, Plan, Step};
use crate::Listing;

/// Runs the IR one instruction at a time, each over a whole batch with the widest routines.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interpreter;

impl Compiler for Interpreter {
    fn compile(&self, _plan: &Arc<Plan>) -> Result<Box<dyn Code>, String> {
        Ok(Box::new(Self))
    }

    fn listing(&self, _plan: &Arc<Plan>, _listing: Listing) -> Result<String, String> {
        Err("only the JIT generates Cranelift IR and machine code".to_owned())
    }
}

impl Code for Interpreter {
    fn run(&self, stage: StageId, frame: &mut Frame<'_>, vectors: usize) {
        let steps = &frame.plan.stage(stage).steps[..];
        let mut next = 0;
        while let Some(step) = steps.get(next) {
            next += 1;
            match *step {
                Step::Run(ref site) => site.routine.call(site, frame, vectors),
                Step::Test { slot, end, .. } => {
                    if frame.arena().get::<u8>(slot) == 0 {
                        next = end;
                    }
                }
                Step::Narrow { slots: [condition, outer, inner], end, .. } => {
                    let arena = frame.arena();
                    let (condition, outer) = (arena.get::<Masks>(condition), arena.get::<Masks>(outer));
                    let lanes: Masks = lanewise(|vector| condition[vector] & outer[vector]);
                    arena.set(inner, lanes);
                    if lanes.iter().fold(0, |any, word| any | word) == 0 {
                        next = end;
                    }
                }
            }
        }
    }
}
