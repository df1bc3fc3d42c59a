//! Climates as the game compares them: in whole ten-thousandths.

use crate::settings::Entry;

/// The six parameters in the game's order: the name that a list gives each, and the router's function for it.
pub const PARAMETERS: [(&str, Entry); 6] = [
    ("temperature", Entry::Temperature),
    ("humidity", Entry::Vegetation),
    ("continentalness", Entry::Continents),
    ("erosion", Entry::Erosion),
    ("depth", Entry::Depth),
    ("weirdness", Entry::Ridges),
];

/// The place of depth among the [`PARAMETERS`].
pub const DEPTH: usize = 4;

/// How many steps of a quantised value make 1.
pub const QUANTA: f32 = 10_000.0;

/// A value in ten-thousandths. The product is rounded to `f32` and then cut, so −0.78 gives −7799.
#[inline(always)]
pub fn quantise(value: f32) -> i64 {
    (value * QUANTA) as i64
}

/// The quantised values from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The least.
    pub min: i32,
    /// The greatest.
    pub max: i32,
}

impl Span {
    /// From `min` to `max`.
    pub const fn new(min: i32, max: i32) -> Self {
        Self { min, max }
    }

    /// One value.
    pub const fn point(value: i32) -> Self {
        Self::new(value, value)
    }

    /// The least span that holds both.
    #[inline]
    #[must_use]
    pub const fn hull(self, other: Self) -> Self {
        Self {
            min: if other.min < self.min { other.min } else { self.min },
            max: if other.max > self.max { other.max } else { self.max },
        }
    }

    /// The square of the distance from `value` to the span. It wraps as the game's does.
    #[inline(always)]
    pub fn misfit(self, value: i64) -> i64 {
        let above = value.wrapping_sub(self.max.into());
        let below = i64::from(self.min).wrapping_sub(value);
        let gap = if above > 0 { above } else { below.max(0) };
        gap.wrapping_mul(gap)
    }
}

/// A box of climates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region {
    /// A span for each of the [`PARAMETERS`].
    pub spans: [Span; 6],
    /// A seventh coordinate, on which every climate is 0. It makes the region farther from all of them.
    pub offset: i32,
}
