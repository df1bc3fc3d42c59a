//! Arithmetic on whole vectors. Cheap operations ignore the mask; those that go lane by lane follow it.

use std::marker::PhantomData;

use orogen_ir::{BinaryOp, CompareOp, Inst, IntOp, Op, Type, UnaryOp};

use super::{Element, Number, for_float, for_index, wanted};
use crate::kernel::arena::Masks;
use crate::kernel::isa::{Wide, lanewise};
use crate::kernel::{Frame, Routine, Site};
use crate::simd::Isa;
use crate::{LANES, Simd};

pub(super) fn select(inst: &Inst, first: &Inst, simd: Simd) -> Routine {
    let ty = inst.ty;
    match inst.op {
        Op::Unary(UnaryOp::Ln) | Op::Binary(BinaryOp::Pow) => {
            for_float!(ty, T => Routine::plain(library::<T>))
        }
        Op::Int(op) if op.divides() => Routine::plain(divide),
        Op::Unary(op) => {
            for_float!(ty, T => for_index!(op, OP => Routine::wide::<Unary<T, OP>>(simd), 0 1 2 3 4 5 6))
        }
        Op::Binary(op) => {
            for_float!(ty, T => for_index!(op, OP => Routine::wide::<Binary<T, OP>>(simd), 0 1 2 3 4 5 6 7))
        }
        Op::Int(op) => for_index!(op, OP => Routine::wide::<Int<OP>>(simd), 0 1 2 3 4 5),
        Op::Compare(op) => {
            for_float!(first.ty, T => for_index!(op, OP => Routine::wide::<Compare<T, OP>>(simd), 0 1 2))
        }
        Op::Convert if first.ty == Type::I32 => for_float!(ty, T => Routine::wide::<Convert<i32, T>>(simd)),
        Op::Convert if ty == Type::F32 => Routine::wide::<Convert<f64, f32>>(simd),
        Op::Convert => Routine::wide::<Convert<f32, f64>>(simd),
        Op::Select if first.lanes => for_float!(ty, T => Routine::wide::<Blend<T>>(simd)),
        Op::Select | Op::Splat | Op::Not | Op::And | Op::Or if ty == Type::Mask => Routine::plain(logic),
        Op::Select => for_float!(ty, T => Routine::wide::<Choose<T>>(simd)),
        _ if ty == Type::F64 => Routine::wide::<Splat<f64>>(simd),
        // Copying cares only for the size.
        _ => Routine::wide::<Splat<i32>>(simd),
    }
}

/// Sets each lane of the result to `f` of the same lane of the first two operands.
#[inline(always)]
fn map<A: Element, R: Element>(
    site: &Site,
    frame: &Frame<'_>,
    second: usize,
    vectors: usize,
    f: impl Fn(A, A) -> R,
) {
    let arena = frame.arena();
    let (a, b, out) =
        (arena.vectors::<A>(site.first[0]), arena.vectors::<A>(site.first[second]), arena.vectors(site.out));
    for vector in 0..vectors {
        let (a, b) = (a.get(vector), b.get(vector));
        out.set(
            vector,
            lanewise(
                #[inline(always)]
                |lane| f(a[lane], b[lane]),
            ),
        );
    }
}

struct Unary<T, const OP: usize>(PhantomData<T>);

impl<T: Number, const OP: usize> Wide for Unary<T, OP> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        map(
            site,
            frame,
            0,
            vectors,
            #[inline(always)]
            |v: T, _| const { UnaryOp::ALL[OP] }.apply(v),
        );
    }
}

struct Binary<T, const OP: usize>(PhantomData<T>);

impl<T: Number, const OP: usize> Wide for Binary<T, OP> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        map(
            site,
            frame,
            1,
            vectors,
            #[inline(always)]
            |a: T, b| const { BinaryOp::ALL[OP] }.apply(a, b),
        );
    }
}

struct Int<const OP: usize>;

impl<const OP: usize> Wide for Int<OP> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        map(
            site,
            frame,
            1,
            vectors,
            #[inline(always)]
            |a, b| const { IntOp::ALL[OP] }.apply(a, b),
        );
    }
}

struct Convert<From, To>(PhantomData<(From, To)>);

impl<From: Element, To: Element> Wide for Convert<From, To> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        map(site, frame, 0, vectors, |v: From, _| To::narrow(v.into()));
    }
}

struct Compare<T, const OP: usize>(PhantomData<T>);

impl<T: Number, const OP: usize> Wide for Compare<T, OP> {
    #[inline(always)]
    fn run<I: Isa>(isa: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        let arena = frame.arena();
        let (a, b, out) =
            (arena.vectors::<T>(site.first[0]), arena.vectors::<T>(site.first[1]), arena.vectors(site.out));
        for vector in 0..vectors {
            let (a, b) = (a.get(vector), b.get(vector));
            let word = isa.bits::<T>(|lane| const { CompareOp::ALL[OP] }.apply(a[lane], b[lane]));
            out.set_lane(vector / LANES, vector, word);
        }
    }
}

/// A selection by a mask that has lanes.
struct Blend<T>(PhantomData<T>);

impl<T: Number> Wide for Blend<T> {
    #[inline(always)]
    fn run<I: Isa>(isa: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        let (arena, [masks, then, otherwise]) = (frame.arena(), site.first);
        let (then, otherwise) = (arena.vectors::<T>(then), arena.vectors::<T>(otherwise));
        let (masks, out) = (arena.vectors::<u16>(masks), arena.vectors(site.out));
        for vector in 0..vectors {
            let word = masks.lane(vector / LANES, vector);
            out.set(vector, isa.blend(word, then.get(vector), otherwise.get(vector)));
        }
    }
}

/// A selection by a condition that has none.
struct Choose<T>(PhantomData<T>);

impl<T: Number> Wide for Choose<T> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        let arena = frame.arena();
        let chosen = site.first[if arena.get::<u8>(site.first[0]) != 0 { 1 } else { 2 }];
        if chosen != site.out {
            let (from, out) = (arena.vectors::<T>(chosen), arena.vectors(site.out));
            for vector in 0..vectors {
                out.set(vector, from.get(vector));
            }
        }
    }
}

struct Splat<T>(PhantomData<T>);

impl<T: Element> Wide for Splat<T> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        let (value, out) = (frame.arena().get::<T>(site.first[0]), frame.arena().vectors(site.out));
        for vector in 0..if site.out.repeats { 1 } else { vectors } {
            out.set(vector, [value; LANES]);
        }
    }
}

extern "C" fn logic(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let arena = frame.arena();
    let operand = |index: usize| arena.get::<Masks>(site.first[index]);
    let holds = || arena.get::<u8>(site.first[0]) != 0;
    let result: Masks = match site.op {
        Op::Select => operand(if holds() { 1 } else { 2 }),
        Op::Splat => [if holds() { u16::MAX } else { 0 }; _],
        Op::Not => operand(0).map(|word| !word),
        op => {
            let (a, b) = (operand(0), operand(1));
            if matches!(op, Op::And) { lanewise(|i| a[i] & b[i]) } else { lanewise(|i| a[i] | b[i]) }
        }
    };
    arena.set(site.out, result);
}

extern "C" fn library<T: Number>(site: &Site, frame: &mut Frame<'_>, vectors: usize) {
    let arena = frame.arena();
    for [vector, lane] in wanted::<true>(arena, site.mask, vectors) {
        let operand = |index: usize| arena.vectors::<T>(site.first[index]).lane(vector, lane);
        let value = match site.op {
            Op::Binary(_) => BinaryOp::Pow.apply(operand(0), operand(1)),
            _ => UnaryOp::Ln.apply(operand(0)),
        };
        arena.vectors(site.out).set_lane(vector, lane, value);
    }
}

extern "C" fn divide(site: &Site, frame: &mut Frame<'_>, vectors: usize) {
    let (Op::Int(op), arena) = (site.op, frame.arena()) else { return };
    let divisor = arena.get::<i32>(site.first[1]);
    if op != IntOp::Div && divisor > 0 && divisor.count_ones() == 1 {
        return match op {
            IntOp::FloorDiv => map(site, frame, 0, vectors, |a: i32, _| a >> divisor.trailing_zeros()),
            _ => map(site, frame, 0, vectors, |a: i32, _| a & (divisor - 1)),
        };
    }
    let (dividends, out) = (arena.vectors::<i32>(site.first[0]), arena.vectors(site.out));
    for [vector, lane] in wanted::<true>(arena, site.mask, vectors) {
        out.set_lane(vector, lane, op.apply(dividends.lane(vector, lane), divisor));
    }
}
