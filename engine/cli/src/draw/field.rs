//! A function's values on a level plane.

use anyhow::Result;
use orogen::Sampler;

use super::{Progress, Window};

/// The height of the plane, unless the user chooses.
pub const DEFAULT_Y: i32 = 64;

/// The point value at height `y` in each column of `window`, x fastest.
pub fn values(sampler: Sampler, window: &Window, y: i32, progress: Progress) -> Result<Vec<f64>> {
    window.compute(sampler, progress, |sampler, tile, out| {
        sampler.sample_many(&tile.columns().map(|[x, z]| [x, y, z]).collect::<Vec<_>>(), out)
    })
}
