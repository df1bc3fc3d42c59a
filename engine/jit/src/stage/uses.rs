//! Which values have to be in their slots.

use cranelift_entity::SecondaryMap;
use orogen_ir::{BinaryOp, Inst, Op, StageId, UnaryOp, Value};
use orogen_runtime::kernel::{Plan, Step};

/// For each value, the last step that reads it. A result is read after all of them, and so, for simplicity, is a
/// value without lanes that a routine or a loop reads.
pub(crate) struct Uses(SecondaryMap<Value, usize>);

impl Uses {
    pub fn new(plan: &Plan, id: StageId) -> Self {
        let (stage, mut last) = (&plan.kernel().stages[id], SecondaryMap::<Value, usize>::new());
        let mut read = |value: Value, step: usize| last[value] = last[value].max(step);
        for (index, step) in plan.stage(id).steps.iter().enumerate() {
            match *step {
                Step::Test { condition, .. } | Step::Narrow { condition, .. } => read(condition, index),
                Step::Run(ref site) => {
                    let inst = &stage.insts[site.value];
                    for &arg in &inst.args {
                        read(
                            arg,
                            if in_registers(inst) || stage.insts[arg].lanes { index } else { usize::MAX },
                        );
                    }
                }
            }
        }
        stage.results.iter().for_each(|&result| read(result, usize::MAX));
        Self(last)
    }

    /// Whether `value` is read at step `end` or later.
    pub fn outlives(&self, value: Value, end: usize) -> bool {
        self.0[value] >= end
    }
}

/// Whether an instruction takes its operands from registers and gives its result in one.
pub(super) fn in_registers(inst: &Inst) -> bool {
    match inst.op {
        _ if inst.lanes => false,
        Op::Unary(UnaryOp::Ln) | Op::Binary(BinaryOp::Pow) => false,
        op => op.is_elementwise() || matches!(op, Op::Spline(_) | Op::Low | Op::High),
    }
}
