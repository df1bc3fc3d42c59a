//! Checks a plan's slots. Generated code reads and writes them with no check of its own.
//!
//! 1. Each slot is aligned, and lies within the arena with all the bytes that its value takes.
//! 2. Two slots have no byte in common, unless they are one slot: that of a constant, of an input, or of values
//!    of one type that one stage computes in turn.
//! 3. Whenever a step reads a value, and at the end for a result, that value was the last to be written to its slot.
//! 4. A result is written over an operand only by an instruction that works lane by lane.
//! 5. Only what is the same in every vector repeats, and no routine that needs every vector reads it.
//! 6. Steps use the slots of their values, guards nest, and no guard overwrites a mask that is still in force.
//! 7. A stage has room for a vector at least, for a batch at most, and for the batch of any scan that runs it.
//!
//! The sizes and lifetimes here are worked out from the steps, apart from the allocator's own.

use orogen_ir::{Along, InputId, Inst, Op, Param, Role, Stage, StageId, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::slots::takes_slices;
use super::{ALIGNMENT, Plan, Site, Slot, StagePlan, Step};
use crate::lanes::{LANES, MAX_VECTORS, Masks};

type Check = Result<(), &'static str>;

fn require(holds: bool, fault: &'static str) -> Check {
    if holds { Ok(()) } else { Err(fault) }
}

/// What some bytes of the arena are for. Only equal owners may share them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Owner {
    /// By its type and bits.
    Constant(Type, u64),
    Input(InputId),
    /// A parameter, or a value without lanes.
    Value(StageId, Value),
    /// Values with lanes that a stage computes.
    Computed(StageId, Type),
    Mask(StageId),
}

/// Some bytes that the plan uses.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Claim {
    offset: usize,
    size: usize,
    owner: Owner,
}

impl Plan {
    /// Checks the invariants above. [`Plan::new`] does, so every plan has passed.
    ///
    /// # Errors
    /// The first that is broken, and where. That is a bug in the planner, never in a pack.
    pub fn verify(&self) -> Result<(), String> {
        let mut claims = Vec::new();
        for constant in &self.constants {
            let owner = Owner::Constant(constant.ty, constant.value.to_bits());
            claims.push(Claim::new(constant.slot, lanes_size(constant.ty, 1), owner));
        }
        for (id, stage) in &self.kernel.stages {
            let layout = &self.stages[id];
            self.verify_capacity(stage, layout).map_err(|fault| format!("{id}: {fault}"))?;
            claims.extend(stage.insts.keys().map(|value| Claim::of_value(id, stage, layout, value)));
            let inner_masks = layout.steps.iter().filter_map(|step| match step {
                Step::Narrow { inner, .. } => Some(*inner),
                Step::Run(_) | Step::Test { .. } => None,
            });
            let masks = inner_masks.chain([layout.mask]);
            claims.extend(masks.map(|mask| Claim::new(mask, size_of::<Masks>(), Owner::Mask(id))));
        }
        self.verify_claims(claims)?;
        for (id, stage) in &self.kernel.stages {
            Walk::verify(stage, &self.stages[id]).map_err(|fault| format!("{id}, {fault}"))?;
        }
        Ok(())
    }

    fn verify_capacity(&self, stage: &Stage, layout: &StagePlan) -> Check {
        require((1..=MAX_VECTORS).contains(&layout.capacity), "no batch has its size")?;
        let fits = |inst: &Inst| match inst.op {
            Op::Scan(scan) if inst.lanes => {
                self.stages[self.kernel.scans[scan].stage].capacity >= layout.capacity
            }
            _ => true,
        };
        require(stage.insts.values().all(fits), "a scan's body has no room for its batch")
    }

    fn verify_claims(&self, mut claims: Vec<Claim>) -> Result<(), String> {
        claims.sort_unstable_by_key(|claim| claim.offset);
        claims.dedup();
        for &Claim { offset, size, owner } in &claims {
            if !offset.is_multiple_of(size.min(ALIGNMENT)) {
                return Err(format!("the slot of {owner:?} is not aligned"));
            }
            if offset + size > self.arena_size.min(i32::MAX as usize) {
                return Err(format!("the slot of {owner:?} ends outside the arena"));
            }
        }
        match claims.array_windows().find(|[low, high]| low.offset + low.size > high.offset) {
            Some([low, high]) => Err(format!("the slots of {:?} and {:?} overlap", low.owner, high.owner)),
            None => Ok(()),
        }
    }
}

/// The bytes of one number.
fn scalar_size(ty: Type) -> usize {
    match ty {
        Type::Mask => 1,
        Type::F32 | Type::I32 => 4,
        Type::F64 | Type::Bits => 8,
        Type::Bounds => 16,
    }
}

/// The bytes of some vectors. Masks are read and written a whole batch at a time.
fn lanes_size(ty: Type, vectors: usize) -> usize {
    if ty == Type::Mask { size_of::<Masks>() } else { scalar_size(ty) * LANES * vectors }
}

/// The bits of the constant whose slot a value has: its own, or that of the constant which it repeats.
fn constant_of(stage: &Stage, layout: &StagePlan, value: Value) -> Option<u64> {
    let inst = &stage.insts[value];
    let is_alias = inst.op == Op::Splat && layout.slots[value] == layout.slots[inst.args[0]];
    let source = if is_alias && layout.slots[value].repeats { &stage.insts[inst.args[0]] } else { inst };
    source.op.constant().map(f64::to_bits)
}

impl Claim {
    fn new(slot: Slot, size: usize, owner: Owner) -> Self {
        Self { offset: slot.offset as usize, size, owner }
    }

    fn of_value(id: StageId, stage: &Stage, layout: &StagePlan, value: Value) -> Self {
        let inst = &stage.insts[value];
        let slot = layout.slots[value];
        if let Some(bits) = constant_of(stage, layout, value) {
            return Self::new(slot, lanes_size(inst.ty, 1), Owner::Constant(inst.ty, bits));
        }
        let size = match inst.lanes {
            true => lanes_size(inst.ty, if slot.repeats { 1 } else { layout.capacity }),
            false => scalar_size(inst.ty),
        };
        let owner = match inst.op {
            Op::Param(Param::Input(input)) => Owner::Input(input),
            Op::Param(_) => Owner::Value(id, value),
            _ if inst.lanes => Owner::Computed(id, inst.ty),
            _ => Owner::Value(id, value),
        };
        Self::new(slot, size, owner)
    }
}

/// Goes through a stage's steps as if none were skipped. A skipped step writes nothing, so it spoils nothing.
struct Walk<'a> {
    stage: &'a Stage,
    layout: &'a StagePlan,
    /// The value that was last written at each offset.
    holders: FxHashMap<u32, Value>,
    /// The guards that are open, outermost first.
    open: Vec<Region>,
    /// The offsets of the masks that are in force.
    masks: FxHashSet<u32>,
}

/// The steps up to `end`, which are wanted in the lanes of `mask`.
#[derive(Clone, Copy)]
struct Region {
    end: usize,
    mask: Slot,
}

impl<'a> Walk<'a> {
    fn verify(stage: &'a Stage, layout: &'a StagePlan) -> Result<(), String> {
        let mut walk = Self {
            stage,
            layout,
            holders: FxHashMap::default(),
            open: vec![Region { end: layout.steps.len(), mask: layout.mask }],
            masks: [layout.mask.offset].into_iter().collect(),
        };
        for (index, step) in layout.steps.iter().enumerate() {
            walk.step(index, step).map_err(|fault| format!("step {index}: {fault}"))?;
        }
        stage
            .results
            .iter()
            .try_for_each(|&result| walk.read(result))
            .map_err(|fault| format!("at the end: {fault}"))
    }

    /// The innermost region that holds step `index`. The whole stage is one, so there is always such a region.
    fn region_at(&mut self, index: usize) -> Region {
        while let [.., outer, inner] = self.open[..]
            && inner.end <= index
        {
            self.open.pop();
            if inner.mask != outer.mask {
                self.masks.remove(&inner.mask.offset);
            }
        }
        self.open[self.open.len() - 1]
    }

    fn step(&mut self, index: usize, step: &Step) -> Check {
        let region = self.region_at(index);
        let (condition, inside) = match *step {
            Step::Run(ref site) => return self.run(site, region.mask),
            Step::Test { condition, end } => {
                require(!self.stage.insts[condition].lanes, "tests a condition that has lanes")?;
                (condition, Region { end, ..region })
            }
            Step::Narrow { condition, outer, inner, end } => {
                require(self.stage.insts[condition].lanes, "narrows by a condition that has no lanes")?;
                require(outer == region.mask, "starts from the wrong mask")?;
                require(self.masks.insert(inner.offset), "overwrites a mask that is in force")?;
                (condition, Region { end, mask: inner })
            }
        };
        require(index < inside.end && inside.end <= region.end, "skips out of its guard")?;
        self.open.push(inside);
        self.read(condition)
    }

    fn read(&self, value: Value) -> Check {
        let is_given = matches!(self.stage.insts[value].op, Op::Param(_))
            || constant_of(self.stage, self.layout, value).is_some();
        let holder = self.holders.get(&self.layout.slots[value].offset);
        require(is_given || holder == Some(&value), "reads a value that is not in its slot")
    }

    fn run(&mut self, site: &Site, mask: Slot) -> Check {
        let inst = &self.stage.insts[site.value];
        let slots = &self.layout.slots;
        let operands = inst.args.iter().map(|&arg| slots[arg]);
        require(site.mask == mask, "runs under the wrong mask")?;
        require(
            site.out == slots[site.value]
                && operands.clone().eq(site.args.iter().copied())
                && operands.zip(site.first).all(|(operand, first)| operand == first),
            "has other slots than its values",
        )?;
        let is_uniform = match inst.op {
            Op::Splat => true,
            Op::Import(export) => {
                export.along == Along::Heights && matches!(self.stage.role, Role::Blocks(_))
            }
            _ => false,
        };
        require(is_uniform || !site.out.repeats, "repeats what differs between vectors")?;
        let by_lane = inst.op.is_elementwise() || matches!(inst.op, Op::CacheStore(_));
        for &arg in &inst.args {
            self.read(arg)?;
            require(by_lane || slots[arg].offset != site.out.offset, "writes over an operand")?;
            let repeats = slots[arg].repeats && self.stage.insts[arg].lanes;
            require(!(repeats && takes_slices(inst.op)), "needs every vector of an operand that repeats")?;
        }
        self.holders.insert(site.out.offset, site.value);
        Ok(())
    }
}
