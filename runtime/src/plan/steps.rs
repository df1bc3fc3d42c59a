//! Turns a stage's guarded instructions into steps.

use cranelift_entity::SecondaryMap;
use orogen_ir::{GuardId, Inst, Kernel, Op, Stage, Value};

use super::slots::Allocator;
use super::{Site, Slot, Step};
use crate::Simd;
use crate::exec::{ScalarInst, routines};

/// Follows a stage's guards from one instruction to the next.
#[derive(Default)]
struct Nesting {
    open: Vec<GuardId>,
}

impl Nesting {
    /// Moves under `guard`. Gives how many of the open guards stay so; the rest of `open` is newly entered.
    fn enter(&mut self, stage: &Stage, guard: Option<GuardId>) -> usize {
        if self.open.last().copied() == guard {
            return self.open.len();
        }
        let path = stage.path(guard);
        let shared = path.iter().zip(&self.open).take_while(|(a, b)| a == b).count();
        self.open = path;
        shared
    }
}

/// The instructions whose values are not in their slots when the stage starts.
fn computed(stage: &Stage) -> impl Iterator<Item = (Value, &Inst)> {
    stage.insts.iter().filter(|(_, inst)| !inst.op.is_given())
}

/// For each value, the last instruction that reads it, or before which a guard tests it.
pub(super) fn last_reads(stage: &Stage) -> SecondaryMap<Value, Option<Value>> {
    let mut last_read = SecondaryMap::new();
    let mut nesting = Nesting::default();
    for (value, inst) in computed(stage) {
        let shared = nesting.enter(stage, inst.guard);
        let conditions = nesting.open[shared..].iter().map(|&guard| stage.guards[guard].condition);
        for read in conditions.chain(inst.args.iter().copied()) {
            last_read[read] = Some(value);
        }
    }
    last_read
}

/// A guard whose end is not known yet.
#[derive(Clone, Copy)]
struct OpenGuard {
    /// The step that tests it.
    step: usize,
    /// How many of the guards down to it have lanes, and so which mask holds inside it.
    depth: usize,
}

/// The steps of a stage whose values are in `slots`, and whose wanted lanes are in `mask`.
pub(super) fn steps(
    kernel: &Kernel,
    stage: &Stage,
    simd: Simd,
    slots: &SecondaryMap<Value, Slot>,
    mask: Slot,
    allocator: &mut Allocator,
) -> Vec<Step> {
    let mut masks = vec![mask];
    let mut steps = Vec::new();
    let mut nesting = Nesting::default();
    let mut open: Vec<OpenGuard> = Vec::new();
    let depth = |open: &[OpenGuard]| open.last().map_or(0, |guard| guard.depth);

    for (value, inst) in computed(stage) {
        let shared = nesting.enter(stage, inst.guard);
        close(&mut steps, open.drain(shared..));
        for &guard in &nesting.open[shared..] {
            let condition = stage.guards[guard].condition;
            let outer = depth(&open);
            if stage.insts[condition].lanes {
                if masks.len() == outer + 1 {
                    masks.push(allocator.mask());
                }
                open.push(OpenGuard { step: steps.len(), depth: outer + 1 });
                steps.push(Step::Narrow { condition, outer: masks[outer], inner: masks[outer + 1], end: 0 });
            } else {
                open.push(OpenGuard { step: steps.len(), depth: outer });
                steps.push(Step::Test { condition, end: 0 });
            }
        }
        let out = slots[value];
        let args: Box<[Slot]> = inst.args.iter().map(|&arg| slots[arg]).collect();
        // A constant's slot is a vector already.
        if inst.op == Op::Splat && args[0] == out {
            continue;
        }
        let first = std::array::from_fn(|index| args.get(index).copied().unwrap_or_default());
        steps.push(Step::Run(Site {
            value,
            mask: masks[depth(&open)],
            routine: routines::select(kernel, stage, inst, simd),
            out,
            first,
            args,
            op: inst.op,
            role: stage.role,
            scalar: ScalarInst::new(stage, inst, first, out),
        }));
    }
    close(&mut steps, open.into_iter());
    steps
}

/// Ends some guards before the next step.
fn close(steps: &mut [Step], guards: impl Iterator<Item = OpenGuard>) {
    let next = steps.len();
    for guard in guards {
        if let Step::Test { end, .. } | Step::Narrow { end, .. } = &mut steps[guard.step] {
            *end = next;
        }
    }
}
