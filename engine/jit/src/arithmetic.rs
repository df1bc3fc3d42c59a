//! The IR's elementwise operations in Cranelift's, for single numbers and for 128-bit vectors alike.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value, types};
use cranelift_frontend::FunctionBuilder;
use orogen_ir::{self as ir, BinaryOp, BitsOp, CompareOp, IntOp, UnaryOp};

use crate::target::REGISTER_BYTES;

/// Every access is in bounds and aligned.
pub(crate) const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// The type of one number. Bounds are two of them.
pub(crate) fn scalar_type(ty: ir::Type) -> Type {
    match ty {
        ir::Type::F32 => types::F32,
        ir::Type::F64 | ir::Type::Bounds => types::F64,
        ir::Type::I32 => types::I32,
        ir::Type::Mask => types::I8,
        ir::Type::Bits => types::I64,
    }
}

pub(crate) fn vector_type(ty: ir::Type) -> Type {
    match ty {
        ir::Type::F32 => types::F32X4,
        ir::Type::F64 | ir::Type::Bounds => types::F64X2,
        ir::Type::I32 => types::I32X4,
        ir::Type::Mask => types::I16X8,
        ir::Type::Bits => types::I64X2,
    }
}

fn type_of(b: &FunctionBuilder<'_>, value: Value) -> Type {
    b.func.dfg.value_type(value)
}

pub(crate) fn bitcast(b: &mut FunctionBuilder<'_>, ty: Type, value: Value) -> Value {
    let little = MemFlagsData::new().with_endianness(cranelift_codegen::ir::Endianness::Little);
    if type_of(b, value) == ty { value } else { b.ins().bitcast(ty, little, value) }
}

/// A vector constant that repeats `pattern`.
pub(crate) fn repeated(b: &mut FunctionBuilder<'_>, ty: Type, pattern: &[u8]) -> Value {
    let constant =
        b.func.dfg.constants.insert(pattern.iter().copied().cycle().take(REGISTER_BYTES as usize).collect());
    b.ins().vconst(ty, constant)
}

/// A constant of the float type of `like`.
fn number(b: &mut FunctionBuilder<'_>, like: Value, value: f32) -> Value {
    match type_of(b, like) {
        types::F32 => b.ins().f32const(value),
        types::F64 => b.ins().f64const(f64::from(value)),
        types::F32X4 => repeated(b, types::F32X4, &value.to_le_bytes()),
        ty => repeated(b, ty, &f64::from(value).to_le_bytes()),
    }
}

/// `condition` is the result of a comparison of values as wide as `then`.
pub(crate) fn select(b: &mut FunctionBuilder<'_>, condition: Value, then: Value, otherwise: Value) -> Value {
    let ty = type_of(b, then);
    if !ty.is_vector() {
        return b.ins().select(condition, then, otherwise);
    }
    let condition = bitcast(b, ty, condition);
    b.ins().bitselect(condition, then, otherwise)
}

/// These two have the shapes that Cranelift turns into one instruction.
fn min(b: &mut FunctionBuilder<'_>, x: Value, y: Value) -> Value {
    let less = b.ins().fcmp(FloatCC::LessThan, y, x);
    select(b, less, y, x)
}

fn max(b: &mut FunctionBuilder<'_>, x: Value, y: Value) -> Value {
    let less = b.ins().fcmp(FloatCC::LessThan, x, y);
    select(b, less, y, x)
}

pub(crate) fn unary(b: &mut FunctionBuilder<'_>, op: UnaryOp, v: Value) -> Value {
    match op {
        UnaryOp::Neg => b.ins().fneg(v),
        UnaryOp::Abs => b.ins().fabs(v),
        UnaryOp::Sqrt => b.ins().sqrt(v),
        UnaryOp::Floor => b.ins().floor(v),
        UnaryOp::Ceil => b.ins().ceil(v),
        UnaryOp::Trunc => b.ins().trunc(v),
        UnaryOp::Squeeze => {
            let [top, bottom, half, divisor] = [1.0, -1.0, 0.5, 24.0].map(|value| number(b, v, value));
            let c = min(b, v, top);
            let c = max(b, c, bottom);
            let linear = b.ins().fmul(c, half);
            let square = b.ins().fmul(c, c);
            let cube = b.ins().fmul(square, c);
            let cubic = b.ins().fdiv(cube, divisor);
            b.ins().fsub(linear, cubic)
        }
        UnaryOp::Ln => unreachable!("a logarithm is a call to the maths library"),
    }
}

pub(crate) fn binary(b: &mut FunctionBuilder<'_>, op: BinaryOp, x: Value, y: Value) -> Value {
    match op {
        BinaryOp::Add => b.ins().fadd(x, y),
        BinaryOp::Sub => b.ins().fsub(x, y),
        BinaryOp::Mul => b.ins().fmul(x, y),
        BinaryOp::Div => b.ins().fdiv(x, y),
        BinaryOp::Min => min(b, x, y),
        BinaryOp::Max => max(b, x, y),
        // Cranelift's own have Java's meaning, but on vectors they spend half their time tidying NaNs.
        BinaryOp::Minimum if !type_of(b, x).is_vector() => b.ins().fmin(x, y),
        BinaryOp::Maximum if !type_of(b, x).is_vector() => b.ins().fmax(x, y),
        BinaryOp::Minimum => {
            let one = min(b, x, y);
            let other = min(b, y, x);
            b.ins().bor(one, other)
        }
        BinaryOp::Maximum => {
            let x = b.ins().fneg(x);
            let y = b.ins().fneg(y);
            let least = binary(b, BinaryOp::Minimum, x, y);
            b.ins().fneg(least)
        }
        BinaryOp::Pow => unreachable!("a power is a call to the maths library"),
    }
}

pub(crate) fn compare(b: &mut FunctionBuilder<'_>, op: CompareOp, x: Value, y: Value) -> Value {
    let (of_floats, of_integers) = match op {
        CompareOp::Lt => (FloatCC::LessThan, IntCC::SignedLessThan),
        CompareOp::Le => (FloatCC::LessThanOrEqual, IntCC::SignedLessThanOrEqual),
        CompareOp::Eq => (FloatCC::Equal, IntCC::Equal),
    };
    if type_of(b, x).lane_type().is_int() {
        b.ins().icmp(of_integers, x, y)
    } else {
        b.ins().fcmp(of_floats, x, y)
    }
}

pub(crate) fn bits(b: &mut FunctionBuilder<'_>, op: BitsOp, x: Value, y: Value) -> Value {
    match op {
        BitsOp::And => b.ins().band(x, y),
        BitsOp::Or => b.ins().bor(x, y),
        BitsOp::AndNot => {
            let others = b.ins().bnot(y);
            b.ins().band(x, others)
        }
    }
}

/// As [`ir::ramp`]. The difference is taken in 64 bits, where it cannot wrap.
pub(crate) fn ramp(b: &mut FunctionBuilder<'_>, start: Value, threshold: Value) -> Value {
    let start = b.ins().sextend(types::I64, start);
    let threshold = b.ins().sextend(types::I64, threshold);
    let none = b.ins().iconst(types::I64, 0);
    let all = b.ins().iconst(types::I64, -1);
    let distance = b.ins().isub(threshold, start);
    let first = b.ins().smax(distance, none);
    let shifted = b.ins().ishl(all, first);
    let is_reached = b.ins().icmp_imm_u(IntCC::UnsignedLessThan, first, i64::from(u64::BITS));
    b.ins().select(is_reached, shifted, none)
}

/// The operations that do not divide.
pub(crate) fn int(b: &mut FunctionBuilder<'_>, op: IntOp, x: Value, y: Value) -> Value {
    match op {
        IntOp::Add => b.ins().iadd(x, y),
        IntOp::Sub => b.ins().isub(x, y),
        IntOp::Mul => b.ins().imul(x, y),
        IntOp::Min => b.ins().smin(x, y),
        IntOp::Max => b.ins().smax(x, y),
        IntOp::And => b.ins().band(x, y),
        IntOp::Div | IntOp::FloorDiv | IntOp::FloorMod => unreachable!("{op:?} needs its divisor's value"),
    }
}

/// Divides one integer by a constant other than 0. In 64 bits no quotient overflows, so nothing traps.
pub(crate) fn divide(b: &mut FunctionBuilder<'_>, op: IntOp, x: Value, divisor: i32) -> Value {
    if op != IntOp::Div && divisor > 0 && divisor.count_ones() == 1 {
        return match op {
            IntOp::FloorDiv => b.ins().sshr_imm_u(x, i64::from(divisor.trailing_zeros())),
            _ => b.ins().band_imm_u(x, i64::from(divisor - 1)),
        };
    }
    let x = b.ins().sextend(types::I64, x);
    let wide_divisor = b.ins().iconst(types::I64, i64::from(divisor));
    let mut result = b.ins().sdiv(x, wide_divisor);
    if op != IntOp::Div {
        let whole = b.ins().imul(result, wide_divisor);
        let passed = if divisor > 0 { IntCC::SignedGreaterThan } else { IntCC::SignedLessThan };
        let rounded_up = b.ins().icmp(passed, whole, x);
        let excess = b.ins().uextend(types::I64, rounded_up);
        result = b.ins().isub(result, excess);
    }
    if op == IntOp::FloorMod {
        let whole = b.ins().imul(result, wide_divisor);
        result = b.ins().isub(x, whole);
    }
    b.ins().ireduce(types::I32, result)
}
