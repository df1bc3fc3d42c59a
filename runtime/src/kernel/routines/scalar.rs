//! Arithmetic on values that have no lanes.

use orogen_ir::{BinaryOp, CompareOp, Inst, IntOp, Op, Type, UnaryOp};

use super::{Element, Number, for_float, for_index};
use crate::kernel::arena::Plain;
use crate::kernel::{Frame, Routine, Site};

/// `first` is the type of the first operand.
pub(super) fn select(inst: &Inst, first: Type) -> Routine {
    Routine::plain(match inst.op {
        Op::Unary(op) => for_float!(first, T => for_index!(op, OP => unary::<T, OP>, 0 1 2 3 4 5 6 7)),
        Op::Binary(op) => for_float!(first, T => for_index!(op, OP => binary::<T, OP>, 0 1 2 3 4 5 6 7 8)),
        Op::Int(op) => for_index!(op, OP => int::<OP>, 0 1 2 3 4 5 6 7 8),
        Op::Compare(op) => for_float!(first, T => for_index!(op, OP => compare::<T, OP>, 0 1 2)),
        Op::Convert if first == Type::I32 => for_float!(inst.ty, T => convert::<i32, T>),
        Op::Convert if first == Type::F32 => convert::<f32, f64>,
        Op::Convert => convert::<f64, f32>,
        Op::Not => not,
        Op::And => and,
        Op::Or => or,
        _ if inst.ty == Type::Mask => choose::<u8>,
        _ => for_float!(inst.ty, T => choose::<T>),
    })
}

#[inline(always)]
fn one<A: Plain, R: Plain>(site: &Site, frame: &Frame<'_>, f: impl Fn(A) -> R) {
    frame.arena().set(site.out, f(frame.arena().get(site.first[0])));
}

#[inline(always)]
fn two<A: Plain, R: Plain>(site: &Site, frame: &Frame<'_>, f: impl Fn(A, A) -> R) {
    let arena = frame.arena();
    arena.set(site.out, f(arena.get(site.first[0]), arena.get(site.first[1])));
}

extern "C" fn unary<T: Number, const OP: usize>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    one(site, frame, |v: T| const { UnaryOp::ALL[OP] }.apply(v));
}

extern "C" fn binary<T: Number, const OP: usize>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    two(site, frame, |a: T, b| const { BinaryOp::ALL[OP] }.apply(a, b));
}

extern "C" fn int<const OP: usize>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    two(site, frame, |a, b| const { IntOp::ALL[OP] }.apply(a, b));
}

extern "C" fn compare<T: Number, const OP: usize>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    two(site, frame, |a: T, b| u8::from(const { CompareOp::ALL[OP] }.apply(a, b)));
}

extern "C" fn convert<From: Element, To: Element>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    one(site, frame, |v: From| To::narrow(v.into()));
}

extern "C" fn not(site: &Site, frame: &mut Frame<'_>, _: usize) {
    one(site, frame, |v: u8| v ^ 1);
}

extern "C" fn and(site: &Site, frame: &mut Frame<'_>, _: usize) {
    two(site, frame, |a: u8, b| a & b);
}

extern "C" fn or(site: &Site, frame: &mut Frame<'_>, _: usize) {
    two(site, frame, |a: u8, b| a | b);
}

extern "C" fn choose<T: Plain>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let (arena, [condition, then, otherwise]) = (frame.arena(), site.first);
    arena.set(site.out, arena.get::<T>(if arena.get::<u8>(condition) != 0 { then } else { otherwise }));
}
