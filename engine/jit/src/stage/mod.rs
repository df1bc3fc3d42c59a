//! A stage's control flow, and its calls to the runtime.

mod lanes;
mod scalar;
mod uses;

use std::ops::Range;

use cranelift_codegen::ir::{InstBuilder, SigRef, Value as Register};
use cranelift_frontend::FunctionBuilder;
use orogen_ir::{Stage, StageId, Value};
use orogen_runtime::exec::trampoline;
use orogen_runtime::plan::{Plan, Site, StagePlan, Step};
use rustc_hash::FxHashMap;

pub(crate) use self::uses::Uses;
use self::uses::in_registers;
use crate::fused;
use crate::generate::Callees;
use crate::target::WORD;

/// The most steps in one function. Register allocation takes more than linear time and memory.
const MAX_STEPS: usize = 1000;

/// Fills the function that `builder` has begun with some steps of a stage.
pub(crate) fn lower(
    builder: &mut FunctionBuilder<'_>,
    callees: &mut Callees,
    plan: &Plan,
    id: StageId,
    uses: &Uses,
    params: &[Register],
    steps: Range<usize>,
) {
    let mut lowering = Lowering {
        trampoline: builder.import_signature(callees.three_words()),
        b: builder,
        callees,
        plan,
        id,
        stage: &plan.kernel().stages[id],
        layout: plan.stage(id),
        uses,
        frame: params[0],
        arena: params[1],
        vectors: params[2],
        registers: FxHashMap::default(),
    };
    lowering.region(steps);
    builder.ins().return_(&[]);
}

pub(crate) struct Lowering<'a, 'b> {
    pub b: &'a mut FunctionBuilder<'b>,
    callees: &'a mut Callees,
    pub plan: &'a Plan,
    id: StageId,
    pub stage: &'a Stage,
    pub layout: &'a StagePlan,
    pub uses: &'a Uses,
    frame: Register,
    pub arena: Register,
    pub vectors: Register,
    /// The signature of the runtime's trampoline.
    trampoline: SigRef,
    /// The values without lanes that were computed on every path to here. The rest are in their slots.
    registers: FxHashMap<Value, Register>,
}

enum When {
    Holds,
    Fails,
}

impl Lowering<'_, '_> {
    /// The offset of a value's slot in the arena.
    pub fn offset(&self, value: Value) -> i32 {
        self.layout.slots[value].offset as i32
    }

    /// The step after step `index` and all that it can skip.
    fn after(&self, index: usize) -> usize {
        match self.layout.steps[index] {
            Step::Run(_) => index + 1,
            Step::Test { end, .. } | Step::Narrow { end, .. } => end,
        }
    }

    /// Steps that all run, or are all skipped.
    fn region(&mut self, steps: Range<usize>) {
        if steps.len() > MAX_STEPS {
            return self.outline(steps);
        }
        let mut next = steps.start;
        let mut defined = Vec::new();
        while next < steps.end {
            next = match &self.layout.steps[next] {
                Step::Run(site) if in_registers(self.plan.kernel(), &self.stage.insts[site.value]) => {
                    self.scalar_inst(site.value, steps.end);
                    defined.push(site.value);
                    next + 1
                }
                Step::Run(site) => match fused::run_from(self, next..steps.end) {
                    run if run.is_empty() => {
                        self.single(site);
                        next + 1
                    }
                    run => {
                        self.elementwise(run.clone());
                        run.end
                    }
                },
                _ => self.guarded(next),
            };
        }
        for value in defined {
            self.registers.remove(&value);
        }
    }

    /// Spreads a long region over functions of their own.
    fn outline(&mut self, steps: Range<usize>) {
        let mut next = steps.start;
        while next < steps.end {
            let first = next;
            while next < steps.end && self.after(next) - first <= MAX_STEPS {
                next = self.after(next);
            }
            if next == first {
                next = self.guarded(first);
            } else {
                let part = self.callees.steps(self.b, self.id, first..next);
                self.b.ins().call(part, &[self.frame, self.arena, self.vectors]);
            }
        }
    }

    /// A test and the steps that it can skip. Gives the step after those.
    fn guarded(&mut self, index: usize) -> usize {
        let holds = match self.layout.steps[index] {
            Step::Test { condition, .. } => self.scalar(condition),
            Step::Narrow { condition, outer, inner, .. } => {
                self.narrow(self.layout.slots[condition], outer, inner)
            }
            Step::Run(_) => unreachable!("step {index} skips nothing"),
        };
        let end = self.after(index);
        self.only(When::Holds, holds, |this| this.region(index + 1..end));
        end
    }

    /// Generates `body`, to run only when `condition` holds, or only when it fails.
    fn only(&mut self, when: When, condition: Register, body: impl FnOnce(&mut Self)) {
        let inside = self.b.create_block();
        let after = self.b.create_block();
        let (then, otherwise) = match when {
            When::Holds => (inside, after),
            When::Fails => (after, inside),
        };
        self.b.ins().brif(condition, then, &[], otherwise, &[]);
        self.b.switch_to_block(inside);
        body(self);
        self.b.ins().jump(after, &[]);
        self.b.switch_to_block(after);
    }

    /// A run of arithmetic on lanes, in whichever way is cheaper.
    fn elementwise(&mut self, run: Range<usize>) {
        if fused::is_cheaper(self, run.clone()) {
            return fused::lower(self, run);
        }
        for step in &self.layout.steps[run] {
            if let Step::Run(site) = step {
                self.single(site);
            }
        }
    }

    /// Calls the runtime's routine for one instruction.
    fn call(&mut self, site: &Site) {
        let address = self.b.ins().iconst(WORD, (trampoline as *const ()).expose_provenance() as i64);
        let site = self.b.ins().iconst(WORD, std::ptr::from_ref(site).expose_provenance() as i64);
        self.b.ins().call_indirect(self.trampoline, address, &[site, self.frame, self.vectors]);
        // A call clobbers every float register, and a slot is as good as a spill.
        self.registers.retain(|&value, _| !self.uses.is_stored(value));
    }
}
