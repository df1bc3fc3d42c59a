//! Providers: the distributions that a carver's numbers are drawn from.

use std::ops::RangeInclusive;

/// A distribution of `f32`s.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the variants and fields carry the names that packs use")]
pub enum FloatProvider {
    Constant(f32),
    Uniform { min: f32, max: f32 },
    Trapezoid { min: f32, max: f32, plateau: f32 },
    Normal(Normal),
}

/// A normal distribution, clamped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields carry the names that packs use")]
pub struct Normal {
    pub mean: f32,
    pub deviation: f32,
    pub min: f32,
    pub max: f32,
}

/// A distribution of integers, or of heights whose anchors have been resolved.
///
/// Each `min` is no greater than its `max`, which is inclusive, and the count of numbers between them fits an `i32`.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields carry the names that packs use")]
pub enum IntProvider {
    /// It draws nothing.
    Constant(i32),
    /// Every number is as likely as the next.
    Uniform { min: i32, max: i32 },
    /// A uniform draw below the last, `draws` times in all.
    Biased { min: i32, max: i32, draws: u8 },
    /// The sum of two uniform draws. `plateau` is from 0 to less than `max - min`.
    Trapezoid { min: i32, max: i32, plateau: i32 },
    /// The difference of two uniform draws from 0 to `max`.
    Triangle { max: i32 },
    /// A height's `biased_to_bottom`. `inner` is from 1 to `max - min`.
    BiasedHeight { min: i32, max: i32, inner: i32 },
    /// A height's `very_biased_to_bottom`, with `inner` likewise.
    VeryBiasedHeight { min: i32, max: i32, inner: i32 },
    /// It is cut toward zero.
    Normal(Normal),
    /// Another's number, clamped.
    Clamped { source: Box<Self>, min: i32, max: i32 },
    /// One of several others. There is at least one.
    Weighted(Vec<Weighted>),
}

/// An entry of a `weighted_list`.
#[derive(Clone, Debug, PartialEq)]
pub struct Weighted {
    /// The sum of its weight, which is positive, and of those before it.
    pub running_weight: i32,
    /// What it gives.
    pub provider: IntProvider,
}

impl FloatProvider {
    /// The numbers that the game declares it to give.
    pub fn range(&self) -> RangeInclusive<f32> {
        match *self {
            Self::Constant(value) => value..=value,
            Self::Uniform { min, max } | Self::Trapezoid { min, max, .. } => min..=max,
            Self::Normal(normal) => normal.min..=normal.max,
        }
    }

    /// No number that it gives is further from zero than this, but for rounding.
    pub fn greatest_size(&self) -> f32 {
        let range = self.range();
        let size = range.start().abs().max(range.end().abs());
        // The game allows a negative plateau, with which draws leave the range.
        match *self {
            Self::Trapezoid { plateau, .. } => size + (-plateau).max(0.0),
            Self::Constant(_) | Self::Uniform { .. } | Self::Normal(_) => size,
        }
    }
}

// The loader bounds how deep providers nest, so these may recurse.
impl IntProvider {
    /// The least number that it can give.
    pub(super) fn least(&self) -> i32 {
        match self {
            Self::Constant(min)
            | Self::Uniform { min, .. }
            | Self::Biased { min, .. }
            | Self::Trapezoid { min, .. }
            | Self::BiasedHeight { min, .. }
            | Self::VeryBiasedHeight { min, .. } => *min,
            Self::Triangle { max } => -max,
            Self::Normal(normal) => normal.min as i32,
            Self::Clamped { source, min, max } => source.least().clamp(*min, *max),
            Self::Weighted(entries) => {
                entries.iter().map(|entry| entry.provider.least()).fold(i32::MAX, i32::min)
            }
        }
    }

    pub(super) fn draws_normals(&self) -> bool {
        match self {
            Self::Normal(_) => true,
            Self::Clamped { source, .. } => source.draws_normals(),
            Self::Weighted(entries) => entries.iter().any(|entry| entry.provider.draws_normals()),
            Self::Constant(_)
            | Self::Uniform { .. }
            | Self::Biased { .. }
            | Self::Trapezoid { .. }
            | Self::Triangle { .. }
            | Self::BiasedHeight { .. }
            | Self::VeryBiasedHeight { .. } => false,
        }
    }
}
