//! The checker of slots, given plans that break each of its invariants.

use orogen_ir::{
    Axis, BinaryOp, CompareOp, Dag, Descent, Function, Op, Options, Origin, Query, Type, UnaryOp, Value,
    compile,
};

use super::{Plan, Site, Slot, StagePlan, Step};
use crate::{ReadLimits, Simd};

/// A plan with lanes, in which values live side by side, take turns in slots, repeat, are guarded and are scanned.
fn plan() -> Plan {
    let mut dag = Dag::default();
    let [x, y, z] = Axis::ALL.map(|axis| dag.coordinate(axis));
    let islands = dag.opaque(Op::Islands, Type::F64, &[x, z], orogen_ir::Interval::UNKNOWN);
    let [x, y] = [x, y].map(|coordinate| dag.convert(Type::F64, coordinate));
    let root = dag.unary(UnaryOp::Sqrt, x);
    let product = dag.binary(BinaryOp::Mul, x, 3.0);
    let difference = dag.binary(BinaryOp::Sub, root, product);
    let density = dag.binary(BinaryOp::Sub, difference, y);
    let descent = Descent { density, lower_bound: 0, cell_height: 8, origin: Origin::from_u32(0) };
    let surface = dag.scan(descent, product);
    let is_low = dag.compare(CompareOp::Lt, difference, 0.0);
    let chosen = dag.branch(is_low, islands, surface);
    let options = Options { query: Query::Points, prune: true, max_instructions: 100 };
    let kernel = compile(Function::new(dag, vec![chosen, root]), &options).unwrap();
    Plan::new(kernel, Simd::SCALAR, &ReadLimits::NONE, String::new).unwrap()
}

impl Plan {
    fn entry_mut(&mut self) -> &mut StagePlan {
        &mut self.stages[self.kernel.entry]
    }

    /// The first step of the entry stage that computes such an operation.
    fn site_mut(&mut self, is_it: impl Fn(Op) -> bool) -> &mut Site {
        self.entry_mut().sites_mut().find(|site| is_it(site.op)).unwrap()
    }

    fn value(&mut self, op: Op) -> Value {
        self.site_mut(|other| other == op).value
    }

    fn slot(&mut self, op: Op) -> Slot {
        self.site_mut(|other| other == op).out
    }

    /// Gives a value of the entry stage another slot everywhere, as a faulty allocator would.
    fn relocate(&mut self, op: Op, slot: Slot) {
        let value = self.value(op);
        let stage = &self.kernel.stages[self.kernel.entry];
        let layout = &mut self.stages[self.kernel.entry];
        layout.slots[value] = slot;
        let slots = layout.slots.clone();
        for site in layout.sites_mut() {
            site.out = slots[site.value];
            site.args = stage.insts[site.value].args.iter().map(|&arg| slots[arg]).collect();
            site.first.iter_mut().zip(&site.args).for_each(|(first, &arg)| *first = arg);
        }
    }

    /// A slot that nothing uses, with room for any value.
    fn fresh_slot(&mut self) -> Slot {
        let offset = self.arena_size.next_multiple_of(64);
        self.arena_size = offset + 4096;
        Slot { offset: offset as u32, repeats: false }
    }

    fn first_guard_mut(&mut self) -> &mut Step {
        self.entry_mut().steps.iter_mut().find(|step| matches!(step, Step::Narrow { .. })).unwrap()
    }
}

impl StagePlan {
    fn sites_mut(&mut self) -> impl Iterator<Item = &mut Site> {
        self.steps.iter_mut().filter_map(|step| match step {
            Step::Run(site) => Some(site),
            _ => None,
        })
    }
}

const ROOT: Op = Op::Unary(UnaryOp::Sqrt);
const PRODUCT: Op = Op::Binary(BinaryOp::Mul);

#[track_caller]
fn assert_refused(fault: &str, spoil: impl FnOnce(&mut Plan)) {
    let mut plan = plan();
    spoil(&mut plan);
    let found = plan.verify().expect_err("the plan passed");
    assert!(found.contains(fault), "{found}");
}

#[test]
fn a_value_may_move_to_a_slot_of_its_own() {
    let mut plan = plan();
    let slot = plan.fresh_slot();
    plan.relocate(PRODUCT, slot);
    assert_eq!(plan.verify(), Ok(()));
}

#[test]
fn a_slot_must_be_aligned_and_in_the_arena() {
    assert_refused("not aligned", |plan| {
        let slot = plan.fresh_slot();
        plan.relocate(PRODUCT, Slot { offset: slot.offset + 8, ..slot });
    });
    assert_refused("outside the arena", |plan| {
        let slot = plan.fresh_slot();
        plan.relocate(PRODUCT, slot);
        // Sixteen vectors of doubles need one byte more.
        plan.arena_size = slot.offset as usize + 2047;
    });
}

#[test]
fn a_slot_must_be_large_enough() {
    assert_refused("overlap", |plan| {
        let slot = plan.fresh_slot();
        plan.relocate(PRODUCT, slot);
        // This would be room enough for singles.
        plan.relocate(ROOT, Slot { offset: slot.offset + 1024, ..slot });
    });
    assert_refused("overlap", |plan| {
        plan.arena_size *= 2;
        plan.stages.values_mut().for_each(|stage| stage.capacity = 32);
    });
}

#[test]
fn live_values_must_not_share_a_slot() {
    assert_refused("not in its slot", |plan| {
        let slot = plan.fresh_slot();
        plan.relocate(ROOT, slot);
        plan.relocate(PRODUCT, slot);
    });
}

#[test]
fn a_result_must_last_to_the_end() {
    assert_refused("at the end", |plan| {
        let slot = plan.slot(ROOT);
        plan.relocate(Op::Select, slot);
    });
}

#[test]
fn constants_masks_and_other_stages_must_not_be_overwritten() {
    assert_refused("overlap", |plan| {
        plan.relocate(PRODUCT, Slot { repeats: false, ..plan.constants[0].slot })
    });
    assert_refused("overlap", |plan| {
        let mask = plan.entry_mut().mask;
        plan.relocate(Op::Compare(CompareOp::Lt), mask);
    });
    assert_refused("overlap", |plan| {
        let slot = plan.stages.values().last().unwrap().results[0].slot;
        plan.relocate(PRODUCT, slot);
    });
}

#[test]
fn only_lane_by_lane_work_may_be_done_in_place() {
    assert_refused("writes over an operand", |plan| {
        let scan = plan.site_mut(|op| matches!(op, Op::Scan(_))).op;
        let slot = plan.slot(PRODUCT);
        plan.relocate(scan, slot);
    });
}

#[test]
fn only_a_uniform_value_may_repeat() {
    assert_refused("repeats what differs", |plan| {
        let slot = plan.fresh_slot();
        plan.relocate(PRODUCT, Slot { repeats: true, ..slot });
    });
}

#[test]
fn a_site_must_have_the_slots_of_its_values() {
    assert_refused("other slots", |plan| plan.site_mut(|op| op == ROOT).out.offset += 64);
    assert_refused("other slots", |plan| plan.site_mut(|op| op == ROOT).first[0].offset += 64);
    assert_refused("wrong mask", |plan| {
        plan.site_mut(|op| op == Op::Islands).mask = plan.stages[plan.kernel.entry].mask
    });
}

#[test]
fn guards_must_nest_and_keep_their_masks_apart() {
    assert_refused("skips out", |plan| {
        let Step::Narrow { end, .. } = plan.first_guard_mut() else { unreachable!() };
        *end = usize::MAX;
    });
    assert_refused("in force", |plan| {
        let Step::Narrow { outer, inner, .. } = plan.first_guard_mut() else { unreachable!() };
        *inner = *outer;
    });
}

#[test]
fn a_stage_must_have_room_for_its_batches() {
    assert_refused("no batch", |plan| plan.entry_mut().capacity = 0);
    assert_refused("no room", |plan| plan.stages.values_mut().last().unwrap().capacity = 1);
}
