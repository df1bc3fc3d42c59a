//! The routine for each instruction.

mod blocks;
mod bounds;
mod caches;
mod cells;
mod elementwise;
mod host;
mod noise;
mod scan;
mod spline;

use orogen_ir::{Inst, Kernel, Op, Role, Stage, Type};

use super::arena::Arena;
use super::{Routine, ScalarInst, scalar};
use crate::Simd;
use crate::lanes::{Element, Lanes, Masks, lanes_below, lanewise};
use crate::plan::{Slot, Typed};

/// Evaluates `$body` with `$name` as the float type `$ty`.
macro_rules! for_float {
    ($ty:expr, $name:ident => $body:expr) => {
        if $ty == orogen_ir::Type::F32 {
            type $name = f32;
            $body
        } else {
            type $name = f64;
            $body
        }
    };
}
pub(crate) use for_float;

/// Evaluates `$body` with `$name` as the type `$ty`, which is a float or the integer.
macro_rules! for_element {
    ($ty:expr, $name:ident => $body:expr) => {
        if $ty == orogen_ir::Type::I32 {
            type $name = i32;
            $body
        } else {
            $crate::exec::routines::for_float!($ty, $name => $body)
        }
    };
}
use for_element;

/// The routine of a verified instruction.
pub(crate) fn select(kernel: &Kernel, stage: &Stage, inst: &Inst, simd: Simd) -> Routine {
    match inst.op {
        _ if ScalarInst::exists(stage, inst) => Routine::plain(scalar::routine),
        Op::Unary(op) => elementwise::unary(op, inst.ty, simd),
        Op::Binary(op) => elementwise::binary(op, inst.ty, simd),
        Op::Int(op) => elementwise::int(op, simd),
        Op::Compare(op) => elementwise::compare(op, stage.insts[inst.args[0]].ty, simd),
        Op::Convert => elementwise::convert(stage.insts[inst.args[0]].ty, inst.ty, simd),
        Op::Not | Op::And | Op::Or => Routine::plain(elementwise::logic),
        Op::Select => elementwise::select(&stage.insts[inst.args[0]], inst.ty, simd),
        Op::Splat => elementwise::splat(inst.ty, simd),
        Op::Spline(_) => spline::select(inst),
        Op::Noise(_) => noise::stack(stage, inst),
        Op::NoiseColumns(..) => noise::stack_over_columns(inst),
        Op::Islands => noise::islands(inst),
        Op::ValueNoise(_) => noise::value_noise(inst),
        Op::Call(_) => host::select_call(inst),
        Op::Ask(_) => host::select_ask(inst),
        Op::Scan(_) => scan::select(inst),
        Op::Import(_) => blocks::select_import(stage, inst, simd),
        Op::CellLow(_) => cells::select_low(inst, simd),
        Op::CellHigh(_) => cells::select_high(inst, simd),
        Op::Interpolate(table) if matches!(stage.role, Role::CellBlocks(_)) => {
            cells::select_interpolation(inst, kernel.tables[table].lattice.interpolation, simd)
        }
        Op::Interpolate(_) => blocks::select_interpolation(stage, inst, simd),
        Op::InterpolatePoint(_) => blocks::select_point_interpolation(inst),
        Op::CacheLoad(cache) => caches::select_load(inst, kernel.pool.caches[cache].shape, simd),
        Op::CacheStore(cache) => caches::select_store(inst, kernel.pool.caches[cache].shape, simd),
        Op::ExportBounds(_) => Routine::plain(bounds::of_export),
        Op::TableBounds(_) => for_float!(kernel.float, T => Routine::plain(bounds::of_table::<T>)),
        Op::CallBounds(..) => Routine::plain(bounds::of_call),
        Op::SplineBounds(_) => Routine::plain(bounds::of_spline),
        Op::Widen(_) => for_float!(kernel.float, T => Routine::plain(bounds::widened::<T>)),
        Op::Low | Op::High | Op::Bits(_) | Op::Any | Op::Ramp => {
            unreachable!("{:?} never has lanes", inst.op)
        }
        Op::Constant(_) | Op::Param(_) => unreachable!("{:?} is in its slot already", inst.op),
    }
}

/// One lane of a batch.
#[derive(Clone, Copy)]
struct At {
    vector: usize,
    lane: usize,
}

impl At {
    /// Where a slot keeps a value that has no lanes.
    const ALONE: Self = Self { vector: 0, lane: 0 };

    #[inline(always)]
    fn get<T: Element>(self, arena: &Arena, slot: Slot) -> T {
        arena.vectors(slot).lane(self.vector, self.lane)
    }

    #[inline(always)]
    fn set<T: Element>(self, arena: &Arena, slot: Slot, value: T) {
        arena.vectors(slot).set_lane(self.vector, self.lane, value);
    }

    /// The position that the first three of `slots` hold.
    #[inline(always)]
    fn position(self, arena: &Arena, slots: &[Slot]) -> [i32; 3] {
        [self.get(arena, slots[0]), self.get(arena, slots[1]), self.get(arena, slots[2])]
    }
}

/// The lanes of a mask. An instruction without lanes has only [`At::ALONE`].
#[inline(always)]
fn wanted<const HAS_LANES: bool>(
    arena: &Arena,
    mask: Slot,
    vectors: usize,
) -> impl Iterator<Item = At> + Clone + use<HAS_LANES> {
    let masks = if HAS_LANES { arena.get::<Masks>(mask) } else { lanes_below(1) };
    let vectors = if HAS_LANES { vectors } else { 1 };
    let mut vector = 0;
    let mut rest = masks[0];
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while rest == 0 {
                vector += 1;
                rest = *masks[..vectors].get(vector)?;
            }
            let lane = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            Some(At { vector, lane })
        },
    )
}

/// Widens the vectors of a slot to doubles, and masks to 0 and 1.
pub(crate) fn read_lanes(arena: &Arena, Typed { slot, ty }: Typed, out: &mut [Lanes<f64>]) {
    fn widen<T: Element>(arena: &Arena, slot: Slot, out: &mut [Lanes<f64>]) {
        let values = arena.vectors::<T>(slot);
        for (vector, out) in out.iter_mut().enumerate() {
            *out = values.get(vector).map(Into::into);
        }
    }
    if ty != Type::Mask {
        return for_element!(ty, T => widen::<T>(arena, slot, out));
    }
    for (out, word) in out.iter_mut().zip(arena.get::<Masks>(slot)) {
        *out = lanewise(|lane| f64::from(word >> lane & 1));
    }
}
