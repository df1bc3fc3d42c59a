//! The routine for each instruction.

mod blocks;
mod bounds;
mod caches;
mod elementwise;
mod host;
mod noise;
mod scalar;
mod scan;
mod spline;

use orogen_ir::{CacheShape, Float, Inst, Kernel, Op, Stage, Type};

use super::arena::{Arena, Masks};
use super::isa::lanewise;
use super::{Routine, Slot};
pub(super) use crate::lanes::{Element, lanes_below, words_below};
use crate::{Lanes, Real, Simd};

/// `f32` or `f64`.
pub(super) trait Number: Element + Float + Real {
    /// Whichever of the two holds this type.
    fn pick<'a>(singles: &'a mut [Lanes<f32>], doubles: &'a mut [Lanes<f64>]) -> &'a mut [Lanes<Self>];
}

impl Number for f32 {
    #[inline(always)]
    fn pick<'a>(singles: &'a mut [Lanes<f32>], _: &'a mut [Lanes<f64>]) -> &'a mut [Lanes<f32>] {
        singles
    }
}

impl Number for f64 {
    #[inline(always)]
    fn pick<'a>(_: &'a mut [Lanes<f32>], doubles: &'a mut [Lanes<f64>]) -> &'a mut [Lanes<f64>] {
        doubles
    }
}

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
use for_float;

/// Evaluates `$body` with `$name` as a constant equal to `$index`.
macro_rules! for_index {
    ($index:expr, $name:ident => $body:expr, $($value:literal)*) => {
        match $index as usize {
            $($value => {
                const $name: usize = $value;
                $body
            })*
            index => unreachable!("operation {index} has no routine"),
        }
    };
}
use for_index;

/// The routine of a verified instruction.
pub(super) fn select(kernel: &Kernel, stage: &Stage, inst: &Inst, simd: Simd) -> Routine {
    let first = inst.args.first().map(|&arg| &stage.insts[arg]);
    match inst.op {
        op if op.is_elementwise() && !inst.lanes => {
            scalar::select(inst, first.map_or(inst.ty, |first| first.ty))
        }
        Op::Unary(_)
        | Op::Binary(_)
        | Op::Int(_)
        | Op::Compare(_)
        | Op::Not
        | Op::And
        | Op::Or
        | Op::Convert
        | Op::Select
        | Op::Splat => elementwise::select(inst, first.unwrap_or(inst), simd),
        Op::Spline(_) => spline::select(inst),
        Op::Noise(_) | Op::NoiseColumns(..) | Op::Islands | Op::ValueNoise(_) => noise::select(stage, inst),
        Op::Call(_) => host::select(inst),
        Op::Scan(_) => scan::select(inst),
        Op::Import(_) | Op::Interpolate(_) | Op::InterpolatePoint(_) => blocks::select(stage, inst, simd),
        Op::CacheLoad(cell) | Op::CacheStore(cell) => {
            caches::select(inst, kernel.pool.caches[cell].shape == CacheShape::Column, simd)
        }
        Op::ExportBounds(_)
        | Op::TableBounds(_)
        | Op::CallBounds(..)
        | Op::SplineBounds(_)
        | Op::Widen(_)
        | Op::Low
        | Op::High => bounds::select(inst, kernel.float),
        Op::Bits(_) | Op::Any | Op::Ramp | Op::Ask(_) => unreachable!("no density has {:?}", inst.op),
        Op::Constant(_) | Op::Param(_) => unreachable!("{:?} is in its slot already", inst.op),
    }
}

/// The `[vector, lane]` of each bit of a mask. An instruction without lanes has the one lane `[0, 0]`, which
/// is where a slot keeps a lone number.
#[inline(always)]
fn wanted<const HAS_LANES: bool>(
    arena: &Arena,
    mask: Slot,
    vectors: usize,
) -> impl Iterator<Item = [usize; 2]> + Clone + use<HAS_LANES> {
    let (masks, vectors) = if HAS_LANES { (arena.get::<Masks>(mask), vectors) } else { (lanes_below(1), 1) };
    let (mut vector, mut rest) = (0, masks[0]);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while rest == 0 {
                vector += 1;
                rest = *masks[..vectors].get(vector)?;
            }
            let lane = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            Some([vector, lane])
        },
    )
}

/// Reads the position that three slots hold in a lane.
#[inline(always)]
fn positions<'a>(arena: &'a Arena, slots: &[Slot]) -> impl Fn([usize; 2]) -> [i32; 3] + Copy + use<'a> {
    let (x, y, z) = (arena.vectors(slots[0]), arena.vectors(slots[1]), arena.vectors(slots[2]));
    #[inline(always)]
    move |[vector, lane]| [x.lane(vector, lane), y.lane(vector, lane), z.lane(vector, lane)]
}

/// Widens the vectors of a slot to doubles, and masks to 0 and 1.
pub(super) fn read_lanes(arena: &Arena, slot: Slot, ty: Type, out: &mut [Lanes<f64>]) {
    fn widen<T: Element>(arena: &Arena, slot: Slot, out: &mut [Lanes<f64>]) {
        let values = arena.vectors::<T>(slot);
        out.iter_mut().enumerate().for_each(|(vector, out)| *out = values.get(vector).map(Into::into));
    }
    match ty {
        Type::F32 => widen::<f32>(arena, slot, out),
        Type::I32 => widen::<i32>(arena, slot, out),
        Type::F64 | Type::Bounds | Type::Bits => widen::<f64>(arena, slot, out),
        Type::Mask => {
            for (out, word) in out.iter_mut().zip(arena.get::<Masks>(slot)) {
                *out = lanewise(|lane| f64::from(word >> lane & 1));
            }
        }
    }
}
