//! The cost model. Its unit is one arithmetic operation on one lane, and its figures are rough.
//!
//! The passes use it to choose what to guard, and the runtime to count work against its limits.

use crate::{BinaryOp, Op, Pool, UnaryOp};

/// The cost from which it pays to test whether a value is needed.
pub const WORTH_A_BRANCH: u32 = 24;

/// Anything that calls a routine and does little there, such as a logarithm. It is just worth a branch.
pub const ROUTINE: u32 = WORTH_A_BRANCH;

/// One octave of a noise.
pub const OCTAVE: u32 = 8;

/// Anything that is handled one lane at a time, such as a call to the host.
pub const LANE_BY_LANE: u32 = 100;

/// The End's islands, which search hundreds of cells around each position.
pub const ISLANDS: u32 = 1000;

/// An interpolation or a scan that stands for the whole stage behind it, whose size is not known yet.
pub const INNER_STAGE: u32 = 1000;

/// A sum of so many octaves.
pub fn noise(octaves: usize) -> u32 {
    ROUTINE + OCTAVE * octaves as u32
}

/// A spline of so many curves, nested ones included.
pub fn spline(curves: usize) -> u32 {
    ROUTINE + curves as u32
}

impl Pool {
    /// The cost of `op`, not counting its operands or other stages that it runs.
    pub fn cost(&self, op: Op) -> u32 {
        match op {
            Op::Constant(_) | Op::Param(_) | Op::Low | Op::High => 0,
            Op::Noise(stack) | Op::NoiseColumns(stack, _) => noise(self.stacks[stack].layers.len()),
            Op::Spline(tree) | Op::SplineBounds(tree) => spline(self.splines[tree].curves.len()),
            Op::Islands => ISLANDS,
            Op::Call(_) | Op::Scan(_) | Op::InterpolatePoint(_) | Op::CallBounds(..) => LANE_BY_LANE,
            Op::Unary(UnaryOp::Ln)
            | Op::Binary(BinaryOp::Pow)
            | Op::ValueNoise(_)
            | Op::Ask(_)
            | Op::Interpolate(_)
            | Op::TableBounds(_)
            | Op::CellLow(_)
            | Op::CellHigh(_)
            | Op::CacheStore(_) => ROUTINE,
            Op::Unary(_)
            | Op::Binary(_)
            | Op::Int(_)
            | Op::Compare(_)
            | Op::Not
            | Op::And
            | Op::Or
            | Op::Convert
            | Op::Select
            | Op::Splat
            | Op::Bits(_)
            | Op::Any
            | Op::Ramp
            | Op::Import(_)
            | Op::CacheLoad(_)
            | Op::ExportBounds(_)
            | Op::Widen(_) => 1,
        }
    }
}
