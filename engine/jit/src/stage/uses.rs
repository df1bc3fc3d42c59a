//! Which values have to be in their slots.

use cranelift_entity::SecondaryMap;
use orogen_ir::{BinaryOp, Inst, Kernel, Op, StageId, UnaryOp, Value};
use orogen_runtime::plan::{Plan, Step};

use crate::spline;

/// Stands for a read after every step.
const FROM_SLOT: usize = usize::MAX;

/// For each value, the last step that reads it. A result is read after all of them, and so, for simplicity, is a
/// value without lanes that a routine or a loop reads.
pub(crate) struct Uses(SecondaryMap<Value, usize>);

impl Uses {
    pub fn new(plan: &Plan, id: StageId) -> Self {
        let stage = &plan.kernel().stages[id];
        let mut last = SecondaryMap::<Value, usize>::new();
        let mut read = |value: Value, step: usize| last[value] = last[value].max(step);
        for (index, step) in plan.stage(id).steps.iter().enumerate() {
            match *step {
                Step::Test { condition, .. } | Step::Narrow { condition, .. } => read(condition, index),
                Step::Run(ref site) => {
                    let inst = &stage.insts[site.value];
                    let in_registers = in_registers(plan.kernel(), inst);
                    for &arg in &inst.args {
                        read(arg, if in_registers || stage.insts[arg].lanes { index } else { FROM_SLOT });
                    }
                }
            }
        }
        stage.results.iter().for_each(|&result| read(result, FROM_SLOT));
        Self(last)
    }

    /// Whether `value` is read at step `end` or later.
    pub fn outlives(&self, value: Value, end: usize) -> bool {
        self.0[value] >= end
    }

    /// Whether `value` is stored in its slot wherever it is computed.
    pub fn is_stored(&self, value: Value) -> bool {
        self.0[value] == FROM_SLOT
    }
}

/// Whether an instruction takes its operands from registers and gives its result in one.
pub(super) fn in_registers(kernel: &Kernel, inst: &Inst) -> bool {
    match inst.op {
        _ if inst.lanes => false,
        Op::Unary(UnaryOp::Ln) | Op::Binary(BinaryOp::Pow) => false,
        Op::Spline(tree) => spline::is_compiled(&kernel.pool.splines[tree], inst.args.len()),
        Op::Low | Op::High | Op::Bits(_) | Op::Any | Op::Ramp => true,
        op => op.is_elementwise(),
    }
}
