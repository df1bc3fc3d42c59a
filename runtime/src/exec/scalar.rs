//! Arithmetic on values that have no lanes, as one flat set of opcodes.

use orogen_ir::{BinaryOp, BitsOp, CompareOp, Inst, IntOp, Interval, Op, Stage, Type, UnaryOp, ramp};

use super::arena::{Arena, Handle};
use super::{Frame, Outcome};
use crate::plan::{Site, Slot};

/// A step in 20 bytes. Operands and the result are offsets in the arena.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScalarInst {
    opcode: Opcode,
    args: [u32; 3],
    /// For [`Opcode::SkipUnless`], the step to go on from.
    out: u32,
}

/// Declares the opcodes. A row has one's name, the operation with the types of its last operand and its result,
/// and its meaning. A truth value is a byte.
macro_rules! opcodes {
    ($($name:ident: $op:pat, $operand:pat, $result:pat => |$($arg:ident: $ty:ty),*| $value:expr;)*) => {
        #[derive(Clone, Copy, Debug)]
        enum Opcode {
            /// The step is no arithmetic, and is left to the caller.
            Leave,
            SkipUnless,
            $($name,)*
        }

        fn opcode(op: Op, operand: Type, result: Type) -> Option<Opcode> {
            use Type::{Bits, F32, F64, I32, Mask};
            match (op, operand, result) {
                $(($op, $operand, $result) => Some(Opcode::$name),)*
                _ => None,
            }
        }

        /// Runs `tape` from step `next`, and gives the first step that is left to the caller, or the end.
        #[inline(always)]
        pub(super) fn run(tape: &[ScalarInst], mut next: usize, arena: &Arena) -> usize {
            let arena: Handle<'_> = arena.handle();
            while let Some(inst) = tape.get(next) {
                match inst.opcode {
                    Opcode::Leave => break,
                    Opcode::SkipUnless => {
                        if arena.get::<u8>(inst.args[0]) == 0 {
                            next = inst.out as usize;
                            continue;
                        }
                    }
                    $(Opcode::$name => {
                        let [$($arg,)* ..] = inst.args;
                        $(let $arg: $ty = arena.get($arg);)*
                        arena.set(inst.out, $value);
                    })*
                }
                next += 1;
            }
            next
        }
    };
}

opcodes! {
    NegF32: Op::Unary(UnaryOp::Neg), F32, _ => |v: f32| UnaryOp::Neg.apply(v);
    NegF64: Op::Unary(UnaryOp::Neg), F64, _ => |v: f64| UnaryOp::Neg.apply(v);
    AbsF32: Op::Unary(UnaryOp::Abs), F32, _ => |v: f32| UnaryOp::Abs.apply(v);
    AbsF64: Op::Unary(UnaryOp::Abs), F64, _ => |v: f64| UnaryOp::Abs.apply(v);
    SqrtF32: Op::Unary(UnaryOp::Sqrt), F32, _ => |v: f32| UnaryOp::Sqrt.apply(v);
    SqrtF64: Op::Unary(UnaryOp::Sqrt), F64, _ => |v: f64| UnaryOp::Sqrt.apply(v);
    FloorF32: Op::Unary(UnaryOp::Floor), F32, _ => |v: f32| UnaryOp::Floor.apply(v);
    FloorF64: Op::Unary(UnaryOp::Floor), F64, _ => |v: f64| UnaryOp::Floor.apply(v);
    CeilF32: Op::Unary(UnaryOp::Ceil), F32, _ => |v: f32| UnaryOp::Ceil.apply(v);
    CeilF64: Op::Unary(UnaryOp::Ceil), F64, _ => |v: f64| UnaryOp::Ceil.apply(v);
    TruncF32: Op::Unary(UnaryOp::Trunc), F32, _ => |v: f32| UnaryOp::Trunc.apply(v);
    TruncF64: Op::Unary(UnaryOp::Trunc), F64, _ => |v: f64| UnaryOp::Trunc.apply(v);
    SqueezeF32: Op::Unary(UnaryOp::Squeeze), F32, _ => |v: f32| UnaryOp::Squeeze.apply(v);
    SqueezeF64: Op::Unary(UnaryOp::Squeeze), F64, _ => |v: f64| UnaryOp::Squeeze.apply(v);
    LnF32: Op::Unary(UnaryOp::Ln), F32, _ => |v: f32| UnaryOp::Ln.apply(v);
    LnF64: Op::Unary(UnaryOp::Ln), F64, _ => |v: f64| UnaryOp::Ln.apply(v);

    AddF32: Op::Binary(BinaryOp::Add), F32, _ => |a: f32, b: f32| BinaryOp::Add.apply(a, b);
    AddF64: Op::Binary(BinaryOp::Add), F64, _ => |a: f64, b: f64| BinaryOp::Add.apply(a, b);
    SubF32: Op::Binary(BinaryOp::Sub), F32, _ => |a: f32, b: f32| BinaryOp::Sub.apply(a, b);
    SubF64: Op::Binary(BinaryOp::Sub), F64, _ => |a: f64, b: f64| BinaryOp::Sub.apply(a, b);
    MulF32: Op::Binary(BinaryOp::Mul), F32, _ => |a: f32, b: f32| BinaryOp::Mul.apply(a, b);
    MulF64: Op::Binary(BinaryOp::Mul), F64, _ => |a: f64, b: f64| BinaryOp::Mul.apply(a, b);
    DivF32: Op::Binary(BinaryOp::Div), F32, _ => |a: f32, b: f32| BinaryOp::Div.apply(a, b);
    DivF64: Op::Binary(BinaryOp::Div), F64, _ => |a: f64, b: f64| BinaryOp::Div.apply(a, b);
    MinF32: Op::Binary(BinaryOp::Min), F32, _ => |a: f32, b: f32| BinaryOp::Min.apply(a, b);
    MinF64: Op::Binary(BinaryOp::Min), F64, _ => |a: f64, b: f64| BinaryOp::Min.apply(a, b);
    MaxF32: Op::Binary(BinaryOp::Max), F32, _ => |a: f32, b: f32| BinaryOp::Max.apply(a, b);
    MaxF64: Op::Binary(BinaryOp::Max), F64, _ => |a: f64, b: f64| BinaryOp::Max.apply(a, b);
    MinimumF32: Op::Binary(BinaryOp::Minimum), F32, _ => |a: f32, b: f32| BinaryOp::Minimum.apply(a, b);
    MinimumF64: Op::Binary(BinaryOp::Minimum), F64, _ => |a: f64, b: f64| BinaryOp::Minimum.apply(a, b);
    MaximumF32: Op::Binary(BinaryOp::Maximum), F32, _ => |a: f32, b: f32| BinaryOp::Maximum.apply(a, b);
    MaximumF64: Op::Binary(BinaryOp::Maximum), F64, _ => |a: f64, b: f64| BinaryOp::Maximum.apply(a, b);
    PowF32: Op::Binary(BinaryOp::Pow), F32, _ => |a: f32, b: f32| BinaryOp::Pow.apply(a, b);
    PowF64: Op::Binary(BinaryOp::Pow), F64, _ => |a: f64, b: f64| BinaryOp::Pow.apply(a, b);

    AddI32: Op::Int(IntOp::Add), _, _ => |a: i32, b: i32| IntOp::Add.apply(a, b);
    SubI32: Op::Int(IntOp::Sub), _, _ => |a: i32, b: i32| IntOp::Sub.apply(a, b);
    MulI32: Op::Int(IntOp::Mul), _, _ => |a: i32, b: i32| IntOp::Mul.apply(a, b);
    MinI32: Op::Int(IntOp::Min), _, _ => |a: i32, b: i32| IntOp::Min.apply(a, b);
    MaxI32: Op::Int(IntOp::Max), _, _ => |a: i32, b: i32| IntOp::Max.apply(a, b);
    AndI32: Op::Int(IntOp::And), _, _ => |a: i32, b: i32| IntOp::And.apply(a, b);
    DivI32: Op::Int(IntOp::Div), _, _ => |a: i32, b: i32| IntOp::Div.apply(a, b);
    FloorDivI32: Op::Int(IntOp::FloorDiv), _, _ => |a: i32, b: i32| IntOp::FloorDiv.apply(a, b);
    FloorModI32: Op::Int(IntOp::FloorMod), _, _ => |a: i32, b: i32| IntOp::FloorMod.apply(a, b);

    LtF32: Op::Compare(CompareOp::Lt), F32, _ => |a: f32, b: f32| u8::from(CompareOp::Lt.apply(a, b));
    LtF64: Op::Compare(CompareOp::Lt), F64, _ => |a: f64, b: f64| u8::from(CompareOp::Lt.apply(a, b));
    LtI32: Op::Compare(CompareOp::Lt), I32, _ => |a: i32, b: i32| u8::from(CompareOp::Lt.apply(a, b));
    LeF32: Op::Compare(CompareOp::Le), F32, _ => |a: f32, b: f32| u8::from(CompareOp::Le.apply(a, b));
    LeF64: Op::Compare(CompareOp::Le), F64, _ => |a: f64, b: f64| u8::from(CompareOp::Le.apply(a, b));
    LeI32: Op::Compare(CompareOp::Le), I32, _ => |a: i32, b: i32| u8::from(CompareOp::Le.apply(a, b));
    EqF32: Op::Compare(CompareOp::Eq), F32, _ => |a: f32, b: f32| u8::from(CompareOp::Eq.apply(a, b));
    EqF64: Op::Compare(CompareOp::Eq), F64, _ => |a: f64, b: f64| u8::from(CompareOp::Eq.apply(a, b));
    EqI32: Op::Compare(CompareOp::Eq), I32, _ => |a: i32, b: i32| u8::from(CompareOp::Eq.apply(a, b));

    I32ToF32: Op::Convert, I32, F32 => |v: i32| v as f32;
    I32ToF64: Op::Convert, I32, F64 => |v: i32| f64::from(v);
    F32ToF64: Op::Convert, F32, F64 => |v: f32| f64::from(v);
    F64ToF32: Op::Convert, F64, F32 => |v: f64| v as f32;

    Not: Op::Not, Mask, _ => |v: u8| v ^ 1;
    And: Op::And, Mask, _ => |a: u8, b: u8| a & b;
    Or: Op::Or, Mask, _ => |a: u8, b: u8| a | b;

    AndBits: Op::Bits(BitsOp::And), _, _ => |a: u64, b: u64| BitsOp::And.apply(a, b);
    OrBits: Op::Bits(BitsOp::Or), _, _ => |a: u64, b: u64| BitsOp::Or.apply(a, b);
    AndNotBits: Op::Bits(BitsOp::AndNot), _, _ => |a: u64, b: u64| BitsOp::AndNot.apply(a, b);
    AnyBits: Op::Any, Bits, _ => |v: u64| u8::from(v != 0);
    Ramp: Op::Ramp, I32, _ => |a: i32, b: i32| ramp(a, b);

    Select8: Op::Select, Mask, _ => |holds: u8, a: u8, b: u8| if holds != 0 { a } else { b };
    Select32: Op::Select, F32 | I32, _ => |holds: u8, a: i32, b: i32| if holds != 0 { a } else { b };
    Select64: Op::Select, F64 | Bits, _ => |holds: u8, a: u64, b: u64| if holds != 0 { a } else { b };

    LowF32: Op::Low, _, F32 => |bounds: Interval| bounds.lo as f32;
    LowF64: Op::Low, _, F64 => |bounds: Interval| bounds.lo;
    HighF32: Op::High, _, F32 => |bounds: Interval| bounds.hi as f32;
    HighF64: Op::High, _, F64 => |bounds: Interval| bounds.hi;
}

impl ScalarInst {
    /// Stands for a step that is no arithmetic.
    pub(super) const LEAVE: Self = Self { opcode: Opcode::Leave, args: [0; 3], out: 0 };

    /// The compact form of `inst`, if it is arithmetic without lanes.
    pub fn new(stage: &Stage, inst: &Inst, args: [Slot; 3], out: Slot) -> Option<Self> {
        let opcode = Self::opcode(stage, inst)?;
        Some(Self { opcode, args: args.map(|slot| slot.offset), out: out.offset })
    }

    /// Whether `inst` has a compact form.
    pub(super) fn exists(stage: &Stage, inst: &Inst) -> bool {
        Self::opcode(stage, inst).is_some()
    }

    fn opcode(stage: &Stage, inst: &Inst) -> Option<Opcode> {
        let &last = inst.args.last().filter(|_| !inst.lanes)?;
        opcode(inst.op, stage.insts[last].ty, inst.ty)
    }

    /// Goes on from step `end` unless `condition` holds.
    pub(super) fn skip_unless(condition: Slot, end: usize) -> Self {
        Self { opcode: Opcode::SkipUnless, args: [condition.offset, 0, 0], out: end as u32 }
    }
}

/// One such instruction as a routine. Generated code calls it for logarithms and powers.
pub(super) fn routine(site: &Site, frame: &mut Frame<'_>, _: usize) -> Outcome {
    run(site.scalar.as_slice(), 0, frame.arena());
    Ok(())
}
