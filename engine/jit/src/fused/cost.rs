//! Chooses between a fused loop and a call for each instruction.
//!
//! Cranelift's vectors have 128 bits. A loop keeps values in registers and has no calls, while the runtime's
//! routines are up to four times as wide but pass everything through memory. Costs are in quarters of a cycle.

use std::ops::Range;

use orogen_ir::{BinaryOp, Inst, Op, Role, Type, UnaryOp};
use orogen_runtime::LANES;
use orogen_runtime::plan::Step;

use super::{TURNS, values};
use crate::stage::Lowering;
use crate::target::REGISTER_BYTES;

/// Entering a routine and finding its slots.
const CALL: usize = 48;
const LOAD: usize = 2;
const STORE: usize = 4;
/// Counting a loop's turns, for each vector.
const LOOP: usize = 8;
/// Logic on the whole of a batch's masks, which is a few instructions in line.
const LOGIC: usize = 12;

/// The steps at the start of `steps` that one loop can compute.
pub(crate) fn run_from(stage: &Lowering<'_, '_>, steps: Range<usize>) -> Range<usize> {
    let fusable = |step: &&Step| {
        let Step::Run(site) = step else { return false };
        let inst = &stage.stage.insts[site.value];
        match inst.op {
            _ if !inst.lanes => false,
            Op::Unary(UnaryOp::Ln) | Op::Binary(BinaryOp::Pow) => false,
            Op::Int(op) => !op.divides(),
            Op::Select => stage.stage.insts[inst.args[0]].lanes,
            Op::Splat => inst.ty != Type::Mask && !stage.layout.slots[site.value].repeats,
            op => op.is_elementwise(),
        }
    };
    steps.start..steps.start + stage.layout.steps[steps].iter().take_while(fusable).count()
}

/// One register's worth of an instruction, at any width. Those that divide are slow, and Java's minimum and maximum
/// take several instructions.
fn arithmetic(inst: &Inst) -> usize {
    match inst.op {
        Op::Unary(UnaryOp::Squeeze) => 16,
        Op::Unary(UnaryOp::Sqrt) | Op::Binary(BinaryOp::Div) => 14,
        Op::Binary(BinaryOp::Maximum) => 8,
        Op::Binary(BinaryOp::Minimum) => 5,
        Op::Convert | Op::Select => 3,
        _ => 2,
    }
}

pub(crate) fn is_cheaper(stage: &Lowering<'_, '_>, run: Range<usize>) -> bool {
    let kernel = stage.plan.kernel();
    let insts = &stage.stage.insts;
    // A typical batch: the 25 corner columns or the heights of a chunk, a tile, a full batch of picks or cells,
    // or half a batch of points.
    let vectors = match stage.stage.role {
        Role::Columns(space) | Role::Heights(space) if kernel.spaces[space].parent.is_some() => 2,
        Role::Blocks(_) => 16,
        Role::Picks(_) | Role::Cells(_) | Role::CellBlocks(_) => 32,
        _ => 8,
    };
    let first = values(stage, run.clone()).next();
    let mut fused = LOOP * vectors;
    let mut called = 0;
    for value in values(stage, run.clone()) {
        let inst = &insts[value];
        let widths = inst.args.iter().map(|&arg| insts[arg].ty).chain([inst.ty]).map(|ty| match ty {
            Type::Mask => 0,
            Type::F64 => LANES * 64,
            _ => LANES * 32,
        });
        let bits = widths.max().unwrap_or(0) * vectors;
        let loads = inst.args.iter().filter(|&&arg| Some(arg) < first || !insts[arg].lanes).count();
        let stores = usize::from(stage.uses.outlives(value, run.end));
        if bits == 0 {
            // In a loop, logic on masks is a byte at a time.
            fused += TURNS as usize * vectors * (1 + loads * LOAD + stores * STORE);
            called += LOGIC;
            continue;
        }
        // A loop overlaps its loads and stores with its arithmetic, so they count half.
        fused +=
            bits / (8 * REGISTER_BYTES as usize) * (arithmetic(inst) + loads * LOAD / 2 + stores * STORE / 2);
        called += CALL + bits / stage.plan.simd().bits() * arithmetic(inst).max(STORE + 1);
    }
    fused < called
}
