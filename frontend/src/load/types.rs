//! The node types: their names, the versions that have them, and their child slots.

use std::ops::Range;

use crate::density::graph::{
    BinaryKind as B, CacheKind as C, Era, RoundKind as R, ShiftKind as S, UnaryKind as U,
};
use crate::version::GameVersion;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Constant,
    BlendAlpha,
    BlendOffset,
    Beardifier,
    BlendDensity,
    Noise,
    ShiftedNoise,
    Shift(S),
    BlendedNoise,
    EndOuterIslands,
    DistanceToPoint,
    Gradient,
    Unary(U),
    Round(R),
    Binary(B),
    Pow,
    Spline,
    Lerp,
    Clamp,
    RangeChoice,
    IntervalSelect,
    Cache(C),
    Interpolated,
    Slice,
    FindTopSurface,
    EndIslands,
    YClampedGradient,
    WeirdScaledSampler,
    Slide,
    TerrainShaperSpline,
    ValueNoise,
}

pub(crate) struct Type {
    /// Its id, less any `minecraft:`.
    pub name: &'static str,
    pub kind: Kind,
    /// The pack formats that have it.
    pub formats: Range<u32>,
    /// What to write in a version that lacks it.
    pub instead: &'static str,
}

const NEVER: u32 = u32::MAX;
const MODERN: u32 = GameVersion::MODERN;

const fn always(name: &'static str, kind: Kind) -> Type {
    between(0..NEVER, name, kind, "")
}

const fn modern(name: &'static str, kind: Kind, instead: &'static str) -> Type {
    between(MODERN..NEVER, name, kind, instead)
}

const fn old(name: &'static str, kind: Kind, instead: &'static str) -> Type {
    between(0..MODERN, name, kind, instead)
}

const fn between(formats: Range<u32>, name: &'static str, kind: Kind, instead: &'static str) -> Type {
    Type { name, kind, formats, instead }
}

const NOTHING: &str = "no type does the same here";
const CACHE: &str = "write `cache`";
const ONLY_1_18_2: Range<u32> = 0..GameVersion::V1_19.major;

pub(crate) const TYPES: &[Type] = &[
    always("constant", Kind::Constant),
    always("blend_alpha", Kind::BlendAlpha),
    always("blend_offset", Kind::BlendOffset),
    always("beardifier", Kind::Beardifier),
    always("noise", Kind::Noise),
    modern("end_outer_islands", Kind::EndOuterIslands, "write `end_islands`"),
    modern("distance_to_point", Kind::DistanceToPoint, NOTHING),
    modern("gradient", Kind::Gradient, "write `y_clamped_gradient`"),
    always("shift_a", Kind::Shift(S::ShiftA)),
    always("shift_b", Kind::Shift(S::ShiftB)),
    always("shift", Kind::Shift(S::Shift)),
    always("abs", Kind::Unary(U::Abs)),
    always("square", Kind::Unary(U::Square)),
    always("cube", Kind::Unary(U::Cube)),
    modern("sqrt", Kind::Unary(U::Sqrt), NOTHING),
    always("half_negative", Kind::Unary(U::HalfNegative)),
    always("quarter_negative", Kind::Unary(U::QuarterNegative)),
    modern("reciprocal", Kind::Unary(U::Reciprocal), "write `invert`"),
    modern("negate", Kind::Unary(U::Negate), "write a `mul` by -1"),
    always("squeeze", Kind::Unary(U::Squeeze)),
    modern("log", Kind::Unary(U::Log), NOTHING),
    modern("sign", Kind::Unary(U::Sign), "write a `range_choice`"),
    modern("floor", Kind::Round(R::Floor), NOTHING),
    modern("round", Kind::Round(R::Round), NOTHING),
    modern("ceil", Kind::Round(R::Ceil), NOTHING),
    modern("truncate", Kind::Round(R::Truncate), NOTHING),
    always("add", Kind::Binary(B::Add)),
    modern("sub", Kind::Binary(B::Sub), "write an `add` with a `mul` by -1"),
    always("mul", Kind::Binary(B::Mul)),
    modern("div", Kind::Binary(B::Div), "write a `mul` with an `invert`"),
    always("min", Kind::Binary(B::Min)),
    always("max", Kind::Binary(B::Max)),
    modern("pow", Kind::Pow, "write `square` or `cube`"),
    always("spline", Kind::Spline),
    modern("lerp", Kind::Lerp, "write it out with `add` and `mul`"),
    always("clamp", Kind::Clamp),
    always("range_choice", Kind::RangeChoice),
    between(
        GameVersion::INTERVAL_SELECT..NEVER,
        "interval_select",
        Kind::IntervalSelect,
        "nest `range_choice` nodes",
    ),
    modern("cache", Kind::Cache(C::Cache), "write `cache_once`, `cache_2d` or `flat_cache`"),
    always("blend_density", Kind::BlendDensity),
    always("interpolated", Kind::Interpolated),
    modern("slice", Kind::Slice, NOTHING),
    between(GameVersion::TOP_SURFACE..NEVER, "find_top_surface", Kind::FindTopSurface, NOTHING),
    always("old_blended_noise", Kind::BlendedNoise),
    old("shifted_noise", Kind::ShiftedNoise, "write `noise`, with the same fields"),
    old("y_clamped_gradient", Kind::YClampedGradient, "write a `gradient` on the axis y"),
    old("end_islands", Kind::EndIslands, "write `end_outer_islands`"),
    old("flat_cache", Kind::Cache(C::Flat), CACHE),
    old("cache_2d", Kind::Cache(C::TwoD), CACHE),
    old("cache_once", Kind::Cache(C::Once), CACHE),
    old("cache_all_in_cell", Kind::Cache(C::AllInCell), CACHE),
    between(
        GameVersion::TOP_SURFACE..MODERN,
        "invert",
        Kind::Unary(U::Reciprocal),
        "26.3 calls it `reciprocal`",
    ),
    between(
        0..GameVersion::INTERVAL_SELECT,
        "weird_scaled_sampler",
        Kind::WeirdScaledSampler,
        "write an `interval_select` of scaled noises",
    ),
    between(ONLY_1_18_2, "slide", Kind::Slide, "blend toward the targets with gradients on y"),
    between(ONLY_1_18_2, "terrain_shaper_spline", Kind::TerrainShaperSpline, "write a `spline`"),
    always("orogen:value_noise", Kind::ValueNoise),
];

impl Type {
    pub fn find(id: &str) -> Option<&'static Self> {
        let name = id.strip_prefix("minecraft:").filter(|name| !name.contains(':')).unwrap_or(id);
        TYPES.iter().find(|candidate| candidate.name == name)
    }

    pub fn is_in(&self, era: Era) -> bool {
        match era {
            Era::Old => self.formats.start < MODERN,
            Era::Modern => self.formats.end > MODERN,
        }
    }
}

/// Fields that hold density functions.
#[derive(Clone, Copy)]
pub(crate) struct Slots {
    pub keys: &'static [&'static str],
    /// How many of them, from the first, must be there.
    pub required: usize,
}

impl Kind {
    /// The slots, but for the list of an `interval_select` and the coordinates of a `spline`.
    pub fn slots(self, era: Era) -> Slots {
        const SHIFTS: &[&str] = &["shift_x", "shift_y", "shift_z"];
        let is_old = era == Era::Old;
        let keys: &[&str] = match self {
            Self::Noise if !is_old => return Slots { keys: SHIFTS, required: 0 },
            Self::ValueNoise => return Slots { keys: &["shift_x", "shift_z"], required: 0 },
            Self::Round(_) => return Slots { keys: &["input", "multiple"], required: 1 },
            Self::ShiftedNoise => SHIFTS,
            Self::BlendDensity | Self::Unary(_) | Self::Cache(_) | Self::Interpolated | Self::Slide => {
                if is_old {
                    &["argument"]
                } else {
                    &["input"]
                }
            }
            Self::Clamp | Self::IntervalSelect | Self::Slice | Self::WeirdScaledSampler => &["input"],
            Self::Binary(_) => era.operands(),
            Self::Pow => &["base", "exponent"],
            Self::Lerp => &["alpha", "first", "second"],
            Self::RangeChoice => &["input", "when_in_range", "when_out_of_range"],
            Self::FindTopSurface => &["density", "upper_bound"],
            Self::TerrainShaperSpline => &["continentalness", "erosion", "weirdness"],
            _ => &[],
        };
        Slots { keys, required: keys.len() }
    }
}
