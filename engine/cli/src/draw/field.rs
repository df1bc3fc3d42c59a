//! A function's values on a level plane.

use anyhow::Result;
use orogen::Sampler;
use orogen_draw::{Color, Picture, Ramp, paint};

use super::{Progress, Window};

/// The height of the plane, unless the user chooses.
pub const DEFAULT_Y: i32 = 64;

/// By a value's share of the greatest magnitude.
const SCALE: Ramp =
    Ramp(&[(-1.0, 0x14306b), (-0.4, 0x5b9bd0), (0.0, 0xf6f4f0), (0.4, 0xe8875f), (1.0, 0x730d20)]);

const NAN: Color = Color::hex(0x19d34a);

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

/// Draws `values` in colours that are fitted to `range`.
pub fn draw(values: &[f64], size: [u32; 2], range: [f64; 2]) -> Picture {
    paint(size, |[x, z]| color(values[x + size[0] as usize * z], range))
}

/// Evenly spaced values from one end of `range` to the other, with their colours.
pub fn legend(range: [f64; 2]) -> Vec<(f64, Color)> {
    let values = (0..=32).map(|step| f64::from(step) / 32.0).map(|t| (1.0 - t) * range[0] + t * range[1]);
    values.map(|value| (value, color(value, range))).collect()
}

/// The point of the range that is nearest to zero is white, and the end furthest from it has the deepest colour.
fn color(value: f64, [least, greatest]: [f64; 2]) -> Color {
    let white = if least < greatest { 0.0_f64.clamp(least, greatest) } else { 0.0 };
    let magnitude = (white - least).max(greatest - white).max(f64::MIN_POSITIVE);
    // Past the white end of a range on one side of zero, a value must not look as if it had the other sign.
    let offset = if (value - white) * white < 0.0 && value * white > 0.0 { 0.0 } else { value - white };
    if value.is_nan() { NAN } else { SCALE.at((offset / magnitude) as f32) }
}
