//! Arithmetic on whole vectors. Cheap operations ignore the mask; those that go lane by lane follow it.

use std::marker::PhantomData;

use orogen_ir::{BinaryOp, CompareOp, Inst, IntOp, Op, Type, UnaryOp};

use super::{for_element, for_float, wanted};
use crate::Simd;
use crate::exec::routine::Wide;
use crate::exec::{Frame, Outcome, Routine};
use crate::lanes::{Element, LANES, Masks, lanewise};
use crate::plan::{Site, Slot};
use crate::real::Number;
use crate::simd::Isa;

/// A type that stands for one operation, so that a routine can be compiled for that operation alone.
trait Fixed<Operation> {
    const OP: Operation;
}

/// A `match` on an operation. For each of the listed variants it evaluates `$body` with `$name` as the [`Fixed`]
/// type of that variant, and the other arms are as written.
macro_rules! for_operation {
    ($op:ident: $enum:ident { $($variant:ident)|+ as $name:ident => $body:expr, $($arms:tt)* }) => {
        match $op {
            $($enum::$variant => {
                struct $name;
                impl Fixed<$enum> for $name {
                    const OP: $enum = $enum::$variant;
                }
                $body
            })+
            $($arms)*
        }
    };
}

pub(super) fn unary(op: UnaryOp, ty: Type, simd: Simd) -> Routine {
    for_operation!(op: UnaryOp {
        Neg | Abs | Sqrt | Floor | Ceil | Trunc | Squeeze as O => for_float!(ty, T => Routine::wide::<Unary<T, O>>(simd)),
        UnaryOp::Ln => for_float!(ty, T => Routine::plain(logarithm::<T>)),
    })
}

pub(super) fn binary(op: BinaryOp, ty: Type, simd: Simd) -> Routine {
    for_operation!(op: BinaryOp {
        Add | Sub | Mul | Div | Min | Max | Minimum | Maximum as O => {
            for_float!(ty, T => Routine::wide::<Binary<T, O>>(simd))
        },
        BinaryOp::Pow => for_float!(ty, T => Routine::plain(power::<T>)),
    })
}

pub(super) fn int(op: IntOp, simd: Simd) -> Routine {
    for_operation!(op: IntOp {
        Add | Sub | Mul | Min | Max | And as O => Routine::wide::<Int<O>>(simd),
        IntOp::Div | IntOp::FloorDiv | IntOp::FloorMod => Routine::plain(divide),
    })
}

/// `ty` is the type of the operands.
pub(super) fn compare(op: CompareOp, ty: Type, simd: Simd) -> Routine {
    for_operation!(op: CompareOp {
        Lt | Le | Eq as O => for_element!(ty, T => Routine::wide::<Compare<T, O>>(simd)),
    })
}

pub(super) fn convert(from: Type, to: Type, simd: Simd) -> Routine {
    match (from, to) {
        (Type::I32, _) => for_float!(to, T => Routine::wide::<Convert<i32, T>>(simd)),
        (_, Type::F32) => Routine::wide::<Convert<f64, f32>>(simd),
        _ => Routine::wide::<Convert<f32, f64>>(simd),
    }
}

/// Moving a number cares only for its size, so this and [`splat`] take an `i32` as an `f32`.
pub(super) fn select(condition: &Inst, ty: Type, simd: Simd) -> Routine {
    match ty {
        Type::Mask => Routine::plain(logic),
        Type::F64 if condition.lanes => Routine::wide::<Blend<f64>>(simd),
        Type::F64 => Routine::wide::<Choose<f64>>(simd),
        _ if condition.lanes => Routine::wide::<Blend<f32>>(simd),
        _ => Routine::wide::<Choose<f32>>(simd),
    }
}

pub(super) fn splat(ty: Type, simd: Simd) -> Routine {
    match ty {
        Type::Mask => Routine::plain(logic),
        Type::F64 => Routine::wide::<Splat<f64>>(simd),
        _ => Routine::wide::<Splat<f32>>(simd),
    }
}

/// Sets each lane of the slot `out` to `f` of the same lane of two operands.
#[inline(always)]
fn zip<A: Element, R: Element>(
    frame: &Frame<'_>,
    [a, b]: [Slot; 2],
    out: Slot,
    vectors: usize,
    f: impl Fn(A, A) -> R,
) -> Outcome {
    let a = frame.arena().vectors::<A>(a);
    let b = frame.arena().vectors::<A>(b);
    let out = frame.arena().vectors(out);
    for vector in 0..vectors {
        let a = a.get(vector);
        let b = b.get(vector);
        out.set(
            vector,
            lanewise(
                #[inline(always)]
                |lane| f(a[lane], b[lane]),
            ),
        );
    }
    Ok(())
}

/// Sets each lane of the result to `f` of the same lane of the first operand.
#[inline(always)]
fn map<A: Element, R: Element>(
    site: &Site,
    frame: &Frame<'_>,
    vectors: usize,
    f: impl Fn(A) -> R,
) -> Outcome {
    zip(
        frame,
        [site.first[0]; 2],
        site.out,
        vectors,
        #[inline(always)]
        |a, _| f(a),
    )
}

struct Unary<T, O>(PhantomData<(T, O)>);

impl<T: Number, O: Fixed<UnaryOp>> Wide for Unary<T, O> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        map(
            site,
            frame,
            vectors,
            #[inline(always)]
            |v: T| O::OP.apply(v),
        )
    }
}

struct Binary<T, O>(PhantomData<(T, O)>);

impl<T: Number, O: Fixed<BinaryOp>> Wide for Binary<T, O> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        let [a, b, _] = site.first;
        zip(
            frame,
            [a, b],
            site.out,
            vectors,
            #[inline(always)]
            |a: T, b| O::OP.apply(a, b),
        )
    }
}

struct Int<O>(PhantomData<O>);

impl<O: Fixed<IntOp>> Wide for Int<O> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        let [a, b, _] = site.first;
        zip(
            frame,
            [a, b],
            site.out,
            vectors,
            #[inline(always)]
            |a, b| O::OP.apply(a, b),
        )
    }
}

struct Convert<From, To>(PhantomData<(From, To)>);

impl<From: Element, To: Element> Wide for Convert<From, To> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        map(site, frame, vectors, |v: From| To::narrow(v.into()))
    }
}

struct Compare<T, O>(PhantomData<(T, O)>);

impl<T: Element, O: Fixed<CompareOp>> Wide for Compare<T, O> {
    #[inline(always)]
    fn run<I: Isa>(isa: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        let a = frame.arena().vectors::<T>(site.first[0]);
        let b = frame.arena().vectors::<T>(site.first[1]);
        let out = frame.arena().vectors::<u16>(site.out);
        for vector in 0..vectors {
            let a = a.get(vector);
            let b = b.get(vector);
            out.set_word(vector, isa.bits::<T>(|lane| O::OP.apply(a[lane], b[lane])));
        }
        Ok(())
    }
}

/// A selection by a mask that has lanes.
struct Blend<T>(PhantomData<T>);

impl<T: Element> Wide for Blend<T> {
    #[inline(always)]
    fn run<I: Isa>(isa: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        let [masks, then, otherwise] = site.first;
        let masks = frame.arena().vectors::<u16>(masks);
        let then = frame.arena().vectors::<T>(then);
        let otherwise = frame.arena().vectors::<T>(otherwise);
        let out = frame.arena().vectors(site.out);
        for vector in 0..vectors {
            out.set(vector, isa.blend(masks.word(vector), then.get(vector), otherwise.get(vector)));
        }
        Ok(())
    }
}

/// A selection by a condition that has none.
struct Choose<T>(PhantomData<T>);

impl<T: Element> Wide for Choose<T> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        let [condition, then, otherwise] = site.first;
        let chosen = if frame.arena().get::<u8>(condition) != 0 { then } else { otherwise };
        if chosen != site.out {
            frame.arena().copy::<T>(chosen, site.out, vectors);
        }
        Ok(())
    }
}

struct Splat<T>(PhantomData<T>);

impl<T: Element> Wide for Splat<T> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        let value = frame.arena().get::<T>(site.first[0]);
        frame.arena().fill(site.out, vectors, [value; LANES]);
        Ok(())
    }
}

/// Any operation whose result is a mask, and whose operands are.
pub(super) fn logic(site: &Site, frame: &mut Frame<'_>, _: usize) -> Outcome {
    let arena = frame.arena();
    let operand = |index: usize| arena.get::<Masks>(site.first[index]);
    let holds = || arena.get::<u8>(site.first[0]) != 0;
    let combined = |combine: fn(u16, u16) -> u16| {
        let [a, b] = [operand(0), operand(1)];
        lanewise(|vector| combine(a[vector], b[vector]))
    };
    let result: Masks = match site.op {
        Op::Select => operand(if holds() { 1 } else { 2 }),
        Op::Splat => [if holds() { u16::MAX } else { 0 }; _],
        Op::Not => operand(0).map(|word| !word),
        Op::And => combined(|a, b| a & b),
        Op::Or => combined(|a, b| a | b),
        op => unreachable!("{op:?} is not logic"),
    };
    arena.set(site.out, result);
    Ok(())
}

fn logarithm<T: Number>(site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
    let arena = frame.arena();
    for at in wanted::<true>(arena, site.mask, vectors) {
        at.set(arena, site.out, UnaryOp::Ln.apply(at.get::<T>(arena, site.first[0])));
    }
    Ok(())
}

fn power<T: Number>(site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
    let arena = frame.arena();
    let [base, exponent, _] = site.first;
    for at in wanted::<true>(arena, site.mask, vectors) {
        at.set(arena, site.out, BinaryOp::Pow.apply(at.get::<T>(arena, base), at.get(arena, exponent)));
    }
    Ok(())
}

fn divide(site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
    let Op::Int(op) = site.op else { unreachable!() };
    let arena = frame.arena();
    let divisor = arena.get::<i32>(site.first[1]);
    let is_power_of_two = divisor > 0 && divisor.count_ones() == 1;
    match op {
        IntOp::FloorDiv if is_power_of_two => {
            map(site, frame, vectors, |a: i32| a >> divisor.trailing_zeros())
        }
        IntOp::FloorMod if is_power_of_two => map(site, frame, vectors, |a: i32| a & (divisor - 1)),
        _ => {
            for at in wanted::<true>(arena, site.mask, vectors) {
                at.set(arena, site.out, op.apply(at.get(arena, site.first[0]), divisor));
            }
            Ok(())
        }
    }
}
