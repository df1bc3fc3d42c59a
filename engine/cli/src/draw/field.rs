//! A function's values on a level plane.

use anyhow::Result;
use orogen::Sampler;

use super::colour::{Colour, Ramp};
use super::{Picture, Progress, Window};

/// By a value's share of the greatest magnitude.
pub const SCALE: Ramp =
    Ramp(&[(-1.0, 0x14306b), (-0.4, 0x5b9bd0), (0.0, 0xf6f4f0), (0.4, 0xe8875f), (1.0, 0x730d20)]);

const NAN: Colour = Colour::hex(0x19d34a);

/// The point value at height `y` in each column of `window`, x fastest.
pub fn values(sampler: Sampler, window: &Window, y: i32, progress: Progress) -> Result<Vec<f64>> {
    window.compute(sampler, progress, |sampler, tile, out| {
        sampler.sample_many(&tile.columns().map(|[x, z]| [x, y, z]).collect::<Vec<_>>(), out)
    })
}

/// The least and greatest of the finite values, if there are any.
pub fn finite_range(values: &[f64]) -> Option<[f64; 2]> {
    let finite = values.iter().filter(|value| value.is_finite()).map(|&value| [value; 2]);
    finite.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// Zero is white, and the end of `range` that is further from it has the deepest colour.
pub fn draw(values: &[f64], size: [u32; 2], range: [f64; 2]) -> Picture {
    let magnitude = range[0].abs().max(range[1].abs()).max(f64::MIN_POSITIVE);
    Picture::from_fn(size, |[x, z]| match values[x + size[0] as usize * z] {
        value if value.is_nan() => NAN,
        value => SCALE.at((value / magnitude) as f32),
    })
}
