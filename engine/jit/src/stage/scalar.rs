//! Instructions that have no lanes.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value as Register, types};
use orogen_ir::{Interval, Op, Type, Value};

use super::Lowering;
use crate::arithmetic::{self, TRUSTED, scalar_type};

impl Lowering<'_, '_> {
    /// A value without lanes. A constant is read from its slot, where an instruction can take it directly.
    pub fn scalar(&mut self, value: Value) -> Register {
        let inst = &self.stage.insts[value];
        let offset = self.offset(value);
        match (self.registers.get(&value), inst.op.constant(), inst.ty) {
            (Some(&register), ..) => register,
            (_, Some(constant), Type::I32) => {
                self.b.ins().iconst(types::I32, i64::from(constant as i32 as u32))
            }
            (.., ty) => self.b.ins().load(scalar_type(ty), TRUSTED, self.arena, offset),
        }
    }

    /// Computes a value in a region that ends before step `end`.
    pub(super) fn scalar_inst(&mut self, value: Value, end: usize) {
        let inst = &self.stage.insts[value];
        let result = match inst.op {
            Op::Low | Op::High => {
                let field =
                    if inst.op == Op::Low { offset_of!(Interval, lo) } else { offset_of!(Interval, hi) };
                let offset = self.offset(inst.args[0]) + field as i32;
                let end = self.b.ins().load(types::F64, TRUSTED, self.arena, offset);
                if inst.ty == Type::F32 { self.b.ins().fdemote(types::F32, end) } else { end }
            }
            _ => {
                let args: Vec<Register> = inst.args.iter().map(|&arg| self.scalar(arg)).collect();
                self.apply(value, &args)
            }
        };
        if self.uses.outlives(value, end) {
            let offset = self.offset(value);
            self.b.ins().store(TRUSTED, result, self.arena, offset);
        }
        self.registers.insert(value, result);
    }

    pub(super) fn apply(&mut self, value: Value, args: &[Register]) -> Register {
        let inst = &self.stage.insts[value];
        let b = &mut *self.b;
        match inst.op {
            Op::Unary(op) => arithmetic::unary(b, op, args[0]),
            Op::Binary(op) => arithmetic::binary(b, op, args[0], args[1]),
            Op::Compare(op) => arithmetic::compare(b, op, args[0], args[1]),
            Op::Int(op) => match self.stage.insts[inst.args[1]].op.constant() {
                Some(divisor) if op.divides() => arithmetic::divide(b, op, args[0], divisor as i32),
                _ => arithmetic::int(b, op, args[0], args[1]),
            },
            Op::Not => b.ins().bxor_imm_u(args[0], 1),
            Op::And => b.ins().band(args[0], args[1]),
            Op::Or => b.ins().bor(args[0], args[1]),
            Op::Bits(op) => arithmetic::bits(b, op, args[0], args[1]),
            Op::Any => b.ins().icmp_imm_u(IntCC::NotEqual, args[0], 0),
            Op::Ramp => arithmetic::ramp(b, args[0], args[1]),
            Op::Select => b.ins().select(args[0], args[1], args[2]),
            Op::Convert => match self.stage.insts[inst.args[0]].ty {
                Type::I32 => b.ins().fcvt_from_sint(scalar_type(inst.ty), args[0]),
                Type::F32 => b.ins().fpromote(types::F64, args[0]),
                _ => b.ins().fdemote(types::F32, args[0]),
            },
            Op::Spline(tree) => {
                let spline = self.callees.spline(b, tree, args.len());
                let call = b.ins().call(spline, args);
                b.inst_results(call)[0]
            }
            op => unreachable!("{op:?} is not arithmetic"),
        }
    }
}
