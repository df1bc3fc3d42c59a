//! The groups of fields that some nodes hold. The nodes themselves are declared in `schema/rows.rs`.

use super::{NodeId, SplineId, Tiling};
use crate::axes::Axis;

/// The fields of `gradient`.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields carry the names that packs use; see docs/nodes.md")]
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
#[expect(missing_docs, reason = "the fields carry the names that packs use; see docs/nodes.md")]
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

/// What 1.18.2's `slide` takes from the noise settings.
#[derive(Clone, Copy, Debug)]
pub struct Slides {
    /// Acts near the top of the settings' range.
    pub top: Slide,
    /// Acts near its bottom.
    pub bottom: Slide,
    /// The blocks in a cell, which is the unit of both.
    pub cell_height: i32,
    /// The lowest block of the range.
    pub min_y: i32,
    /// The blocks in the range.
    pub height: i32,
}

/// A pull toward a fixed value, at one end of the world.
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    /// The value where the pull is complete.
    pub target: f64,
    /// The cells over which it fades. With 0 there is no pull.
    pub size: i32,
    /// The cells from the end of the world to where it starts to fade.
    pub offset: i32,
}

/// What a value is held within: that of a spline in 1.18.2, or that of a `moredfs:div`.
#[derive(Clone, Copy, Debug)]
pub struct ValueLimits {
    /// The lower limit.
    pub min: f64,
    /// The upper limit.
    pub max: f64,
}

impl ValueLimits {
    /// A `moredfs:div` that gives only one limit takes the other from here.
    pub(crate) const OF_QUOTIENT: Self = Self { min: -1.0, max: 1.0 };
}

/// The functions that a `terrain_shaper_spline` gives to its spline.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields carry the names that packs use; see docs/nodes.md")]
pub struct ShaperInputs {
    pub continentalness: NodeId,
    pub erosion: NodeId,
    pub weirdness: NodeId,
}

/// A cubic spline, which is `f32` in both eras.
#[derive(Clone, Debug)]
pub enum Spline {
    /// The same value everywhere.
    Constant(f32),
    /// A curve through points.
    Multipoint {
        /// The function that the curve is over.
        coordinate: NodeId,
        /// At least one, in the order written, which need not ascend.
        points: Box<[SplinePoint]>,
    },
}

/// A point that a spline passes through.
#[derive(Clone, Copy, Debug)]
pub struct SplinePoint {
    /// Where it is on the spline's coordinate.
    pub location: f32,
    /// The value there.
    pub value: SplineId,
    /// The slope there.
    pub derivative: f32,
}
