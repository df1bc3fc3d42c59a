//! The node types of both eras.

#![expect(missing_docs, reason = "variants and fields carry the names that packs use; see docs/nodes.md")]

use std::sync::Arc;

use super::{NodeId, NoiseId, SplineId};
use crate::axes::Axis;
use crate::density::host::NodeFunction;

/// One node. Where both eras have a type, the graph's era says which meaning it has.
#[derive(Clone, Debug)]
pub enum Node {
    Constant(f64),
    /// The function in another file. Only a parsed graph has these.
    Reference {
        id: Arc<str>,
        target: NodeId,
    },
    BlendAlpha,
    BlendOffset,
    Beardifier,
    BlendDensity(NodeId),
    /// `noise`, and the old era's `shifted_noise`, which has all three shifts.
    Noise {
        noise: NoiseId,
        xz_scale: f64,
        y_scale: f64,
        shift: [Option<NodeId>; 3],
    },
    Shift(ShiftKind, NoiseId),
    BlendedNoise(BlendedNoise),
    EndOuterIslands,
    DistanceToPoint {
        point: [i32; 3],
        metric: Metric,
    },
    Gradient(Gradient),
    Unary(UnaryKind, NodeId),
    Round {
        kind: RoundKind,
        input: NodeId,
        multiple: Option<NodeId>,
    },
    Binary(BinaryKind, NodeId, NodeId),
    Pow {
        base: NodeId,
        exponent: NodeId,
    },
    /// `limits` are 1.18.2's `min_value` and `max_value`.
    Spline {
        spline: SplineId,
        limits: Option<[f64; 2]>,
    },
    Lerp {
        alpha: NodeId,
        first: NodeId,
        second: NodeId,
    },
    Clamp {
        input: NodeId,
        min: f64,
        max: f64,
    },
    RangeChoice {
        input: NodeId,
        min_inclusive: f64,
        max_exclusive: f64,
        when_in_range: NodeId,
        when_out_of_range: NodeId,
    },
    IntervalSelect {
        input: NodeId,
        thresholds: Box<[f64]>,
        functions: Box<[NodeId]>,
    },
    Cache(CacheKind, NodeId),
    /// In the old era the cell sizes are those of the noise settings.
    Interpolated {
        input: NodeId,
        cell_size_xz: i32,
        cell_size_y: i32,
    },
    Slice {
        axis: Axis,
        coordinate: i32,
        input: NodeId,
    },
    FindTopSurface {
        density: NodeId,
        upper_bound: NodeId,
        lower_bound: i32,
        cell_height: i32,
    },

    // The old era alone.
    EndIslands,
    YClampedGradient {
        from_y: i32,
        to_y: i32,
        from_value: f64,
        to_value: f64,
    },
    WeirdScaledSampler {
        input: NodeId,
        noise: NoiseId,
        mapper: RarityMapper,
    },
    /// 1.18.2's `slide`, with what it takes from the noise settings.
    Slide {
        input: NodeId,
        slides: Box<Slides>,
    },
    /// 1.18.2's `terrain_shaper_spline`. `inputs` are continentalness, erosion and weirdness as written;
    /// `expansion` is the same function in other node types, and gives the value, range and axes.
    TerrainShaperSpline {
        name: &'static str,
        inputs: [NodeId; 3],
        limits: [f64; 2],
        expansion: NodeId,
    },
    /// Rounds an old-era value to `f32`. Only expansions have these. One `f32` sum or product is the `f64`
    /// one rounded like this.
    Narrow(NodeId),

    // Not the game's.
    /// `orogen:value_noise`, in [0, 1], at `(X / period + shift[0], Z / period + shift[1])` in `f64`.
    /// `name` seeds it, together with the world's seed.
    ValueNoise {
        name: Arc<str>,
        period: f64,
        shift: [Option<NodeId>; 2],
    },
    /// A type that the host registered.
    Host {
        type_id: Arc<str>,
        function: Arc<dyn NodeFunction>,
        children: Box<[NodeId]>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShiftKind {
    Shift,
    ShiftA,
    ShiftB,
}

/// The old era's `invert` is `Reciprocal`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryKind {
    Abs,
    Square,
    Cube,
    Sqrt,
    HalfNegative,
    QuarterNegative,
    Reciprocal,
    Negate,
    Squeeze,
    Log,
    Sign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RoundKind {
    Floor,
    Round,
    Ceil,
    Truncate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryKind {
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CacheKind {
    /// 26.3's `cache`, as written.
    Cache,
    /// A `cache` after rewriting: equal inputs have the same number.
    Prepared(u32),
    Flat,
    TwoD,
    Once,
    AllInCell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Metric {
    Euclidean,
    EuclideanSquared,
    Manhattan,
    Chebyshev,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tiling {
    ClampToEdge,
    Repeat,
    MirroredRepeat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RarityMapper {
    Type1,
    Type2,
}

#[derive(Clone, Copy, Debug)]
pub struct Gradient {
    pub axis: Axis,
    pub tiling: Tiling,
    pub from_coordinate: i32,
    pub to_coordinate: i32,
    pub from_value: f32,
    pub to_value: f32,
}

/// The fields of `old_blended_noise`.
#[derive(Clone, Copy, Debug)]
pub struct BlendedNoise {
    pub xz_scale: f64,
    pub y_scale: f64,
    pub xz_factor: f64,
    pub y_factor: f64,
    /// 1 in 1.18.2.
    pub smear_scale_multiplier: f64,
    /// In 1.18.2 the coordinates are cell indices, and this is the cell's width and height.
    pub cell: Option<[i32; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Slides {
    pub top: Slide,
    pub bottom: Slide,
    pub cell_height: i32,
    pub min_y: i32,
    pub height: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct Slide {
    pub target: f64,
    pub size: i32,
    pub offset: i32,
}

/// A cubic spline, which is `f32` in both eras.
#[derive(Clone, Debug)]
pub enum Spline {
    Constant(f32),
    /// Has at least one point. The points are in the order written, which need not ascend.
    Multipoint {
        coordinate: NodeId,
        points: Box<[SplinePoint]>,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct SplinePoint {
    pub location: f32,
    pub value: SplineId,
    pub derivative: f32,
}
