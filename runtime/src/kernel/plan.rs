//! A kernel laid out for running: what both back ends start from.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use orogen_frontend::limits::{LimitExceeded, Limits};
use orogen_ir::{GuardId, Kernel, Op, Param, Role, Stage, StageId, Type, Value};
use smallvec::SmallVec;

use super::slots::Allocator;
use super::{Routine, Slot, routines};
use crate::Simd;
use crate::noise::MAX_VECTORS;

/// The vectors in a batch of the entry stage.
pub(super) const ENTRY_VECTORS: usize = 16;
/// The vectors in a batch of exports. These stages have many results, and seldom many lanes.
const EXPORT_VECTORS: usize = 8;

/// A verified kernel, with a slot for each value and a routine for each instruction.
#[derive(Debug)]
pub struct Plan {
    kernel: Kernel,
    simd: Simd,
    stages: PrimaryMap<StageId, StagePlan>,
    pub(super) arena_size: usize,
    pub(super) constants: Vec<(Slot, Type, f64)>,
}

/// The layout of one stage.
#[derive(Debug)]
pub struct StagePlan {
    /// What to do, in order.
    pub steps: Vec<Step>,
    /// Where each value lives.
    pub slots: SecondaryMap<Value, Slot>,
    /// The most vectors that it runs over.
    pub capacity: usize,
    /// The lanes that are wanted. Words beyond the batch are 0.
    pub(super) mask: Slot,
    /// The parameters that it reads.
    pub(super) params: SmallVec<[(Param, Slot, Type); 3]>,
    pub(super) results: SmallVec<[(Slot, Type); 2]>,
    /// The operations for each lane, for `Limits::work_per_read`. Each octave of a noise is one.
    pub(super) work: u64,
    /// The same, weighted by what each operation costs, for `Limits::work_per_sample`.
    pub(super) cost: u64,
}

/// One step of a stage. The steps that a test skips nest properly.
#[derive(Debug)]
pub enum Step {
    /// Computes an instruction.
    Run(Site),
    /// Goes on from step `end` unless a condition that has no lanes holds.
    Test {
        /// The condition.
        condition: Value,
        /// Its slot.
        slot: Slot,
        /// The first step that does not depend on it.
        end: usize,
    },
    /// Sets the mask `inner` to the lanes of `outer` in which a condition holds, and goes on from step `end`
    /// if there are none.
    Narrow {
        /// The condition.
        condition: Value,
        /// The condition's slot, `outer` and `inner`.
        slots: [Slot; 3],
        /// The first step that does not depend on it.
        end: usize,
    },
}

/// An instruction with its routine and its slots.
#[derive(Debug)]
pub struct Site {
    /// What computes it.
    pub routine: Routine,
    /// The instruction.
    pub value: Value,
    /// The lanes in which it is needed.
    pub mask: Slot,
    pub(super) out: Slot,
    /// The first three operands, within quick reach.
    pub(super) first: [Slot; 3],
    pub(super) args: Box<[Slot]>,
    pub(super) op: Op,
    pub(super) role: Role,
}

impl Plan {
    /// `place` describes the kernel's function for an error.
    pub(crate) fn new(
        kernel: Kernel,
        simd: Simd,
        limits: &Limits,
        place: impl FnOnce() -> String,
    ) -> Result<Self, crate::Error> {
        kernel
            .verify()
            .map_err(|fault| crate::Error::Request(format!("internal error in the compiler: {fault}")))?;
        let (mut allocator, capacities) = (Allocator::default(), capacities(&kernel));
        let stages = (kernel.stages.iter())
            .map(|(id, stage)| StagePlan::new(&kernel, stage, simd, capacities[id], &mut allocator))
            .collect();
        // Scratch counts as a volume of doubles, though a small limit never refuses an ordinary kernel.
        if allocator.size > limits.volume_size.saturating_mul(8).clamp(1 << 26, 1 << 30) {
            return Err(LimitExceeded::new("volume_size", limits.volume_size, place()).into());
        }
        let constants =
            allocator.constants.iter().map(|(&(ty, bits), &slot)| (slot, ty, f64::from_bits(bits)));
        Ok(Self { kernel, simd, stages, arena_size: allocator.size as usize, constants: constants.collect() })
    }

    /// The kernel, which has passed the verifier.
    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// The instruction set of its routines.
    pub fn simd(&self) -> Simd {
        self.simd
    }

    /// The layout of a stage.
    #[inline]
    pub fn stage(&self, stage: StageId) -> &StagePlan {
        &self.stages[stage]
    }
}

fn capacities(kernel: &Kernel) -> SecondaryMap<StageId, usize> {
    let mut capacities = SecondaryMap::new();
    for (id, stage) in &kernel.stages {
        capacities[id] = match stage.role {
            Role::Point | Role::Box => 1,
            _ if id == kernel.entry => ENTRY_VECTORS,
            Role::Columns(_) | Role::Heights(_) => EXPORT_VECTORS,
            Role::Blocks(_) => MAX_VECTORS,
            Role::Points => capacities[id],
        };
        for inst in stage.insts.values() {
            if let Op::Scan(scan) = inst.op {
                let body = kernel.scans[scan].stage;
                capacities[body] = capacities[id].max(capacities[body]);
            }
        }
    }
    capacities
}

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

fn is_computed(op: Op) -> bool {
    !matches!(op, Op::Constant(_) | Op::Param(_))
}

fn last_reads(stage: &Stage) -> SecondaryMap<Value, Option<Value>> {
    let (mut last_read, mut nesting) = (SecondaryMap::new(), Nesting::default());
    for (value, inst) in stage.insts.iter().filter(|(_, inst)| is_computed(inst.op)) {
        let shared = nesting.enter(stage, inst.guard);
        let conditions = nesting.open[shared..].iter().map(|&guard| stage.guards[guard].condition);
        conditions.chain(inst.args.iter().copied()).for_each(|read| last_read[read] = Some(value));
    }
    last_read
}

impl StagePlan {
    fn new(kernel: &Kernel, stage: &Stage, simd: Simd, capacity: usize, allocator: &mut Allocator) -> Self {
        let slots = allocator.assign(stage, capacity, &last_reads(stage));
        // One mask for each depth of guards that have lanes.
        let mut masks = vec![allocator.masks()];
        let (mut steps, mut nesting) = (Vec::new(), Nesting::default());
        // The step that opened each open guard, and the depth of the mask inside it.
        let mut opened: Vec<(usize, usize)> = Vec::new();
        let depth = |opened: &[(usize, usize)]| opened.last().map_or(0, |&(_, depth)| depth);

        for (value, inst) in stage.insts.iter().filter(|(_, inst)| is_computed(inst.op)) {
            let shared = nesting.enter(stage, inst.guard);
            close(&mut steps, opened.drain(shared..));
            for &guard in &nesting.open[shared..] {
                let (condition, outer) = (stage.guards[guard].condition, depth(&opened));
                let lanes = stage.insts[condition].lanes;
                opened.push((steps.len(), outer + usize::from(lanes)));
                if lanes && masks.len() == outer + 1 {
                    masks.push(allocator.masks());
                }
                steps.push(match lanes {
                    true => Step::Narrow {
                        condition,
                        slots: [slots[condition], masks[outer], masks[outer + 1]],
                        end: 0,
                    },
                    false => Step::Test { condition, slot: slots[condition], end: 0 },
                });
            }
            let args: Box<[Slot]> = inst.args.iter().map(|&arg| slots[arg]).collect();
            if inst.op == Op::Splat && args[0] == slots[value] {
                continue;
            }
            steps.push(Step::Run(Site {
                routine: routines::select(kernel, stage, inst, simd),
                value,
                mask: masks[depth(&opened)],
                out: slots[value],
                first: std::array::from_fn(|index| args.get(index).copied().unwrap_or_default()),
                args,
                op: inst.op,
                role: stage.role,
            }));
        }
        close(&mut steps, opened.into_iter());

        let param = |(value, inst): (Value, &orogen_ir::Inst)| match inst.op {
            Op::Param(param) => Some((param, slots[value], inst.ty)),
            _ => None,
        };
        let counted = || stage.insts.values().filter(|inst| inst.lanes != stage.role.is_scalar());
        Self {
            steps,
            capacity,
            mask: masks[0],
            params: stage.insts.iter().filter_map(param).collect(),
            results: stage.results.iter().map(|&result| (slots[result], stage.insts[result].ty)).collect(),
            work: counted().map(|inst| 1 + u64::from(kernel.pool.cost(inst.op)) / 8).sum(),
            cost: 1 + counted().map(|inst| u64::from(kernel.pool.cost(inst.op))).sum::<u64>(),
            slots,
        }
    }
}

fn close(steps: &mut [Step], opened: impl Iterator<Item = (usize, usize)>) {
    let next = steps.len();
    for (step, _) in opened {
        if let Step::Test { end, .. } | Step::Narrow { end, .. } = &mut steps[step] {
            *end = next;
        }
    }
}
