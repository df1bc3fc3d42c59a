//! A function's values on a level plane.

use crate::{Color, Picture, Ramp, paint};

/// By a value's share of the greatest magnitude in the span. Values past the span fade to black.
const SCALE: Ramp = Ramp(&[
    (-4.0, 0x02040c),
    (-1.0, 0x14306b),
    (-0.4, 0x5b9bd0),
    (0.0, 0xf6f4f0),
    (0.4, 0xe8875f),
    (1.0, 0x730d20),
    (4.0, 0x0e0104),
]);

const NAN: Color = Color::hex(0x19d34a);

/// Enough steps that a legend which blends between them looks like the picture.
const LEGEND_STEPS: u32 = 32;

/// The values that colours are fitted to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    /// The lower end.
    pub least: f64,
    /// The upper end.
    pub greatest: f64,
}

impl Span {
    /// The span of the finite values, if there are any.
    pub fn of(values: &[f64]) -> Option<Self> {
        let finite = values.iter().copied().filter(|value| value.is_finite());
        Some(Self { least: finite.clone().reduce(f64::min)?, greatest: finite.reduce(f64::max)? })
    }

    /// The point of the span that is nearest to zero is white, and the end furthest from it has the deepest colour.
    fn color(self, value: f64) -> Color {
        let Self { least, greatest } = self;
        let white = if least < greatest { 0.0_f64.clamp(least, greatest) } else { 0.0 };
        let magnitude = (white - least).max(greatest - white).max(f64::MIN_POSITIVE);
        // Past the white end of a span on one side of zero, a value must not look as if it had the other sign.
        let offset = if (value - white) * white < 0.0 && value * white > 0.0 { 0.0 } else { value - white };
        if value.is_nan() { NAN } else { SCALE.at((offset / magnitude) as f32) }
    }
}

/// Draws `values`, which run x fastest, in colours that are fitted to `span`.
pub fn draw(values: &[f64], size: [u32; 2], span: Span) -> Picture {
    paint(size, |[x, z]| span.color(values[x + size[0] as usize * z]))
}

/// Evenly spaced values from one end of `span` to the other, with their colours.
pub fn legend(span: Span) -> Vec<(f64, Color)> {
    let shares = (0..=LEGEND_STEPS).map(|step| f64::from(step) / f64::from(LEGEND_STEPS));
    let values = shares.map(|share| (1.0 - share) * span.least + share * span.greatest);
    values.map(|value| (value, span.color(value))).collect()
}
