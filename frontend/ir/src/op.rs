//! The types of values, and the operations on them.

use std::fmt;

use crate::{
    AskId, Axis, BinaryOp, BitsOp, CacheId, CalleeId, CompareOp, Export, InputId, Inst, IntOp, NameId,
    ScanId, SpaceId, StackId, TableId, TreeId, UnaryOp,
};

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A single.
    F32,
    /// A double.
    F64,
    /// An integer, such as a coordinate.
    I32,
    /// A truth value.
    Mask,
    /// An [`Interval`](crate::Interval) of doubles. It never has lanes.
    Bounds,
    /// A set of 64 bits. It never has lanes, and its only constant is the empty set.
    Bits,
}

impl Type {
    /// Whether this is `F32` or `F64`.
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// `value` as this type holds it. A double holds every constant exactly, masks as 0 and 1.
    #[inline]
    pub fn round(self, value: f64) -> f64 {
        if self == Self::F32 { f64::from(value as f32) } else { value }
    }

    /// The gap between 1 and the next value of this float type.
    #[inline]
    pub fn epsilon(self) -> f64 {
        if self == Self::F32 { f64::from(f32::EPSILON) } else { f64::EPSILON }
    }

    /// The least normal value of this float type.
    #[inline]
    pub fn least_normal(self) -> f64 {
        if self == Self::F32 { f64::from(f32::MIN_POSITIVE) } else { f64::MIN_POSITIVE }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::I32 => "i32",
            Self::Mask => "mask",
            Self::Bounds => "bounds",
            Self::Bits => "bits",
        })
    }
}

/// A value that a stage is given by whoever runs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Param {
    /// A coordinate of each lane's position.
    Coordinate(Axis),
    /// In the stage of a scan: one of the values that [`Op::Scan`] captures, counted from 0.
    Captured(u32),
    /// In the entry stage: a named input. It has one value for a whole run, and so no lanes.
    Input(InputId),
}

/// An operation. Operands are listed in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The bits of an `f64` that holds the value.
    Constant(u64),
    /// What the stage is given.
    Param(Param),
    /// (v).
    Unary(UnaryOp),
    /// (a, b).
    Binary(BinaryOp),
    /// (a, b).
    Int(IntOp),
    /// (a, b), both floats or both integers.
    Compare(CompareOp),
    /// (mask).
    Not,
    /// (mask, mask).
    And,
    /// (mask, mask).
    Or,
    /// (v), rounded to the result's float type.
    Convert,
    /// (mask, then, otherwise). The mask may be one for the whole batch.
    Select,
    /// (v), copied to every lane.
    Splat,
    /// (bits, bits).
    Bits(BitsOp),
    /// (bits): whether any is set.
    Any,
    /// (start, threshold): the bits of [`ramp`](crate::ramp).
    Ramp,
    /// (bits): what whoever runs the kernel answers to a question about those bits. Within a run, the same
    /// question about the same bits must have the same answer.
    Ask(AskId),
    /// (operands of the tree).
    Spline(TreeId),
    /// (x, y, z) in `f64`. The y may be a constant that has no lanes.
    Noise(StackId),
    /// A noise whose x, y and z are the exports with these indices, as [`Along::OF_AXES`](crate::Along::OF_AXES)
    /// finds them in the stage's space.
    NoiseColumns(StackId, [u32; 3]),
    /// (x, z): the End's islands.
    Islands,
    /// (x, z) in `f64`.
    ValueNoise(NameId),
    /// (x, y, z, the callee's inputs).
    Call(CalleeId),
    /// (upper bound, captured values).
    Scan(ScanId),
    /// What another stage of the same space computed.
    Import(Export),
    /// The table's corners, interpolated at each lane.
    Interpolate(TableId),
    /// (x, y, z): the same at any position. The table's space is that position's cell.
    InterpolatePoint(TableId),
    /// (x, y, z), or nothing for a cache of columns: what the cache holds there, or NaN.
    CacheLoad(CacheId),
    /// (v, x, y, z), or (v) for a cache of columns: stores v, and gives it.
    CacheStore(CacheId),
    /// Bounds of an export over the current box.
    ExportBounds(Export),
    /// Bounds of [`Op::Interpolate`] over the current box, from the corners around it.
    TableBounds(TableId),
    /// The lower end of the bounds of [`Op::Interpolate`] over each lane's cell.
    CellLow(TableId),
    /// Their upper end.
    CellHigh(TableId),
    /// (lower and upper end of each input): the bounds that a callee gives for the current box, as that lies in
    /// a space.
    CallBounds(CalleeId, SpaceId),
    /// (lower and upper end of each operand of the tree).
    SplineBounds(TreeId),
    /// (lower, upper): bounds of interpolation between such corners, in cells of this height.
    Widen(i32),
    /// (bounds): the lower end.
    Low,
    /// (bounds): the upper end.
    High,
}

impl Op {
    /// Whether each lane's result is plain arithmetic on that lane's operands. Such an instruction may take
    /// constants that have no lanes, and may run in lanes that do not need it.
    pub fn is_elementwise(self) -> bool {
        use Op::{And, Binary, Compare, Convert, Int, Not, Or, Select, Unary};
        matches!(self, Unary(_) | Binary(_) | Int(_) | Compare(_) | Not | And | Or | Convert | Select)
    }

    /// Whether the value is there before the stage starts, so that nothing computes or guards it.
    pub fn is_given(self) -> bool {
        matches!(self, Self::Constant(_) | Self::Param(_))
    }

    /// Whether operand number `index` may be `operand` without lanes although the instruction has them.
    pub(crate) fn takes_scalar(self, index: usize, operand: &Inst) -> bool {
        let constant = operand.op.constant().is_some() && operand.ty != Type::Mask;
        match (self, index) {
            (Self::Select, 0) | (Self::Splat, _) => true,
            (Self::Noise(_), 1) => constant,
            _ => constant && self.is_elementwise(),
        }
    }

    /// The value, if this is a constant.
    pub fn constant(self) -> Option<f64> {
        match self {
            Self::Constant(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }
}
