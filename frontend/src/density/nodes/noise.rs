//! The nodes that sample a noise, and the End's islands.

use super::Rules;
use crate::density::advice::bounds::{Bounds, BoundsTable, FARTHEST_BLOCK};
use crate::density::graph::RarityMapper;
use crate::density::range::{Range, RangeTable};
use crate::density::schema::rows::row;

/// The `shift` types divide the position by this, and multiply the noise by it.
const SHIFT_SCALE: f64 = 4.0;
/// The End's islands have heights from −100 to 80, which the game maps by `(height − 8) / 128`.
const ISLANDS: Range = Range { lo: -0.84375, hi: 0.5625 };

impl Rules for row::Noise {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges.graph.noises[self.noise].declared_range()
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let shifts: f64 = self.shift.into_iter().flatten().map(|shift| bounds[shift].size()).sum();
        let farthest = FARTHEST_BLOCK * (self.xz_scale.abs() + self.y_scale.abs()) + shifts;
        bounds.noise(self.noise, farthest)
    }
}

impl Rules for row::Shift {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let noise = ranges.graph.noises[self.noise].declared_range();
        ranges.rounded(Range::new(noise.lo * SHIFT_SCALE, noise.hi * SHIFT_SCALE))
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        bounds.noise(self.noise, FARTHEST_BLOCK).rising(|value| value * SHIFT_SCALE)
    }
}

/// How the input of a `weird_scaled_sampler` picks the size of its noise.
struct Rarities {
    thresholds: &'static [f64],
    /// One for each threshold that the input may be below, and then one for the rest. They rise.
    sizes: &'static [f64],
}

impl Rarities {
    /// These are the extremes of both mappers.
    const SMALLEST: f64 = 0.5;
    const LARGEST: f64 = 3.0;

    fn of(mapper: RarityMapper) -> Self {
        match mapper {
            RarityMapper::Type1 => Self { thresholds: &[-0.5, 0.0, 0.5], sizes: &[0.75, 1.0, 1.5, 2.0] },
            RarityMapper::Type2 => {
                Self { thresholds: &[-0.75, -0.5, 0.5, 0.75], sizes: &[0.5, 0.75, 1.0, 2.0, 3.0] }
            }
        }
    }
}

impl Rules for row::WeirdScaledSampler {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let Rarities { thresholds, sizes } = Rarities::of(self.mapper);
        let largest = sizes[thresholds.len()];
        Range::new(0.0, largest * ranges.graph.noises[self.noise].declared_range().hi)
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let noise = bounds.noise(self.noise, FARTHEST_BLOCK / Rarities::SMALLEST);
        Bounds { lo: 0.0, hi: noise.hi * Rarities::LARGEST, ..noise }
    }
}

impl Rules for row::ValueNoise {
    fn range(&self, _: &mut RangeTable<'_>) -> Range {
        Range::new(0.0, 1.0)
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds::around([0.0, 1.0])
    }
}

impl Rules for row::EndOuterIslands {
    fn range(&self, _: &mut RangeTable<'_>) -> Range {
        ISLANDS
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds::around([ISLANDS.lo, ISLANDS.hi])
    }
}

/// Far out, an integer overflows in the game, and leaves rings in which this is NaN.
impl Rules for row::EndIslands {
    fn range(&self, _: &mut RangeTable<'_>) -> Range {
        ISLANDS
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds { lo: ISLANDS.lo, hi: ISLANDS.hi, may_be_nan: true }
    }
}
