//! A kernel laid out for running: what both back ends start from.
//!
//! A [`Plan`] gives each value of a kernel a [`Slot`] in one arena, and each instruction a [`Site`]: the routine
//! that computes it from slot to slot. Guards become steps that skip ahead.

mod slots;
mod steps;
#[cfg(test)]
mod tests;
mod verify;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use orogen_ir::{InputId, Kernel, LimitExceeded, Op, Param, Role, Stage, StageId, Type, Value, cost};
use smallvec::SmallVec;

pub(crate) use self::slots::ALIGNMENT;
use self::slots::Allocator;
pub use self::slots::Slot;
use crate::exec::{Routine, ScalarInst};
use crate::lanes::MAX_VECTORS;
use crate::{Error, ReadLimits, Simd};

/// The vectors in a batch of the entry stage: one for each column of a tile.
pub(crate) const ENTRY_VECTORS: usize = 16;
/// The vectors in a batch of exports. These stages have many results, and seldom many lanes.
const EXPORT_VECTORS: usize = 8;

/// The size of arena that no limit refuses, so that a small `volume_size` never stops an ordinary kernel.
const ORDINARY_ARENA: u64 = 1 << 26;
/// The size of arena that no limit allows. Generated code takes offsets as signed 32-bit numbers.
const MAX_ARENA: u64 = 1 << 30;

/// A verified kernel, with a slot for each value and a routine for each instruction.
#[derive(Debug)]
pub struct Plan {
    kernel: Kernel,
    simd: Simd,
    stages: PrimaryMap<StageId, StagePlan>,
    pub(crate) arena_size: usize,
    /// What a new arena must be given.
    pub(crate) constants: Vec<Constant>,
    /// Where the caller puts each named input. One that the kernel never reads has a slot too.
    pub(crate) inputs: PrimaryMap<InputId, Slot>,
}

/// A constant of the kernel. It fills a vector, so that it serves with lanes and without.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constant {
    pub slot: Slot,
    pub ty: Type,
    pub value: f64,
}

/// A slot, with the type of what it holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Typed {
    pub slot: Slot,
    pub ty: Type,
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
    pub(crate) mask: Slot,
    /// The slots of x, y and z, for those that it reads.
    pub(crate) coordinates: [Option<Slot>; 3],
    /// What it takes from the scan that runs it, by number.
    pub(crate) captured: Vec<(usize, Typed)>,
    pub(crate) results: SmallVec<[Typed; 2]>,
    /// The operations for each lane, for `Limits::work_per_read`. Each octave of a noise is one.
    pub(crate) work: u64,
    /// The same, weighted by what each operation costs, for `Limits::work_per_sample`.
    pub(crate) cost: u64,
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
        /// The first step that does not depend on it.
        end: usize,
    },
    /// Sets the mask `inner` to the lanes of `outer` in which a condition holds, and goes on from step `end`
    /// if there are none.
    Narrow {
        /// The condition.
        condition: Value,
        /// The lanes that are wanted before it.
        outer: Slot,
        /// The lanes that are wanted until `end`.
        inner: Slot,
        /// The first step that does not depend on it.
        end: usize,
    },
}

/// An instruction with its routine and its slots.
#[derive(Debug)]
pub struct Site {
    /// The instruction.
    pub value: Value,
    /// The lanes in which it is needed.
    pub mask: Slot,
    pub(crate) routine: Routine,
    pub(crate) out: Slot,
    /// The first three operands, within quick reach.
    pub(crate) first: [Slot; 3],
    pub(crate) args: Box<[Slot]>,
    pub(crate) op: Op,
    pub(crate) role: Role,
    /// Its compact form, if it is arithmetic without lanes.
    pub(crate) scalar: Option<ScalarInst>,
}

impl Plan {
    /// Verifies `kernel`, lays it out and verifies the layout. `place` describes the kernel for an error.
    ///
    /// # Errors
    /// If its arena would be too large, or either check fails.
    pub fn new(
        kernel: Kernel,
        simd: Simd,
        limits: &ReadLimits,
        place: impl FnOnce() -> String,
    ) -> Result<Self, Error> {
        #[cfg(debug_assertions)]
        crate::sabotage::pass(crate::sabotage::Point::Planning);
        kernel.verify().map_err(|fault| Error::Internal(format!("the kernel is malformed: {fault}")))?;
        let capacities = capacities(&kernel);
        let mut allocator = Allocator::new(&kernel);
        let lay_out = |(id, stage)| StagePlan::new(&kernel, stage, simd, capacities[id], &mut allocator);
        let stages = kernel.stages.iter().map(lay_out).collect();

        // The arena counts as a volume of doubles.
        let allowed = limits.volume_size.saturating_mul(size_of::<f64>() as u64);
        if allocator.size() > allowed.clamp(ORDINARY_ARENA, MAX_ARENA) {
            return Err(LimitExceeded::new("volume_size", limits.volume_size, place()).into());
        }
        let arena_size = allocator.size() as usize;
        let constants = allocator.constants().collect();
        let plan = Self { kernel, simd, stages, arena_size, constants, inputs: allocator.inputs };
        plan.verify().map_err(|fault| Error::Internal(format!("the kernel's slots are wrong: {fault}")))?;
        Ok(plan)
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

/// The most vectors that each stage runs over.
fn capacities(kernel: &Kernel) -> SecondaryMap<StageId, usize> {
    let mut capacities = SecondaryMap::new();
    for (id, stage) in &kernel.stages {
        capacities[id] = match stage.role {
            Role::Point | Role::Box => 1,
            _ if id == kernel.entry => ENTRY_VECTORS,
            Role::Columns(_) | Role::Heights(_) => EXPORT_VECTORS,
            Role::Blocks(_) | Role::Picks(_) | Role::Cells(_) | Role::CellBlocks(_) => MAX_VECTORS,
            // The body of a scan, which comes after the stages that run it.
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

impl StagePlan {
    fn new(kernel: &Kernel, stage: &Stage, simd: Simd, capacity: usize, allocator: &mut Allocator) -> Self {
        let slots = allocator.assign(stage, capacity, &steps::last_reads(stage));
        let mask = allocator.mask();
        let typed = |value: Value| Typed { slot: slots[value], ty: stage.insts[value].ty };

        let mut coordinates = [None; 3];
        let mut captured = Vec::new();
        for (value, inst) in &stage.insts {
            match inst.op {
                Op::Param(Param::Coordinate(axis)) => coordinates[axis as usize] = Some(slots[value]),
                Op::Param(Param::Captured(number)) => captured.push((number as usize, typed(value))),
                _ => {}
            }
        }
        // What a stage with lanes does once for a whole batch is too little to count.
        let counted = stage.insts.values().filter(|inst| inst.lanes != stage.role.is_scalar());
        let costs = counted.map(|inst| u64::from(kernel.pool.cost(inst.op)));
        Self {
            steps: steps::steps(kernel, stage, simd, &slots, mask, allocator),
            capacity,
            mask,
            coordinates,
            captured,
            results: stage.results.iter().copied().map(typed).collect(),
            work: costs.clone().map(|each| 1 + each / u64::from(cost::OCTAVE)).sum(),
            cost: 1 + costs.sum::<u64>(),
            slots,
        }
    }
}
