//! The checks that are the same for every operation: order, lanes and guards.

use super::{Check, require};
use crate::{GuardId, Reader, Stage, Type, Value, Waiver};

/// Checks the guards and the results. It comes before [`verify_inst`], which walks the guards.
pub(super) fn verify_stage(stage: &Stage) -> Check {
    for (id, guard) in &stage.guards {
        require(guard.parent.is_none_or(|parent| parent < id), "a guard comes before its parent")?;
        require(stage.outward(Some(id)).count() <= Stage::MAX_CONDITIONS, "guards nest too deep")?;
        let condition = stage.insts.get(guard.condition);
        require(condition.is_some_and(|inst| inst.ty == Type::Mask), "a condition is not a mask")?;
    }
    for inst in stage.insts.values() {
        require(inst.guard.is_none_or(|guard| stage.guards.is_valid(guard)), "no such guard")?;
    }
    for (id, guard) in &stage.guards {
        let computed = is_computed(stage, guard.condition, Reader::Guard(id), guard.parent);
        require(computed, "a condition is not computed wherever it is tested")?;
    }
    for &result in &stage.results {
        let inst = stage.insts.get(result).ok_or("no such result")?;
        require(inst.lanes != stage.role.is_scalar(), "a result has the wrong shape")?;
        require(inst.guard.is_none(), "a result is not computed everywhere")?;
    }
    Ok(())
}

pub(super) fn verify_inst(stage: &Stage, value: Value) -> Check {
    let inst = &stage.insts[value];
    require(conditions(stage, inst.guard).all(|condition| condition < value), "comes before a condition")?;
    require(!(inst.lanes && stage.role.is_scalar()), "has lanes in a scalar stage")?;
    require(
        !(inst.lanes && matches!(inst.ty, Type::Bounds | Type::Bits)),
        "has lanes of a type that has none",
    )?;
    for (index, &arg) in inst.args.iter().enumerate() {
        require(arg < value, "comes before an operand")?;
        let operand = &stage.insts[arg];
        let fits = operand.lanes == inst.lanes || (inst.lanes && inst.op.takes_scalar(index, operand));
        require(fits, "an operand has the wrong shape")?;
        let computed = is_computed(stage, arg, Reader::Inst(value), inst.guard);
        require(computed, "an operand is not computed wherever it is needed")?;
    }
    Ok(())
}

fn conditions(stage: &Stage, guard: Option<GuardId>) -> impl Iterator<Item = Value> {
    stage.outward(guard).map(|guard| stage.guards[guard].condition)
}

/// Whether `value` is computed wherever a reader that is under `guard` needs it.
fn is_computed(stage: &Stage, value: Value, reader: Reader, guard: Option<GuardId>) -> bool {
    let own = stage.insts[value].guard;
    let guards_reader = |condition| conditions(stage, guard).any(|other| other == condition);
    let is_waived = |condition| stage.waivers.contains(&Waiver { reader, condition });
    own == guard || conditions(stage, own).all(|condition| guards_reader(condition) || is_waived(condition))
}
