//! The layers and declared range of `old_blended_noise`.

use super::{Layer, first_share, power_of_two};
use crate::density::graph::{BlendedNoise, Era};
use crate::density::range::Range;

/// The game's frequency for the highest octave, at a scale of 1.
const BASE_SCALE: f64 = 684.412;
/// The octaves of the low stack, and of the high.
const LIMIT_OCTAVES: usize = 16;
const SELECTOR_OCTAVES: usize = 8;
/// 26.3's weights for the highest octave of a stack, as it works them out. Each lower one weighs twice as much.
const LIMIT_WEIGHT: f64 = 0.9999847412109375 / 65535.0;
const SELECTOR_WEIGHT: f64 = 12.75 / 255.0;

/// The three sums of octaves in an `old_blended_noise`. They index one list of tables.
#[derive(Clone, Debug, PartialEq)]
pub struct BlendedStacks {
    /// The value where the selector is low.
    pub low: Vec<Layer>,
    /// The value where the selector is high.
    pub high: Vec<Layer>,
    /// Blends the two. Its coordinates are also divided by the node's factors.
    pub selector: Vec<Layer>,
    /// The scale of x and z, which the layers' frequencies leave out.
    pub xz: f64,
    /// The scale of y, likewise.
    pub y: f64,
}

impl BlendedStacks {
    /// How many tables the three stacks index.
    pub const OCTAVES: usize = 2 * LIMIT_OCTAVES + SELECTOR_OCTAVES;
}

impl BlendedNoise {
    /// The sums of octaves that make this node.
    pub fn stacks(&self, era: Era) -> BlendedStacks {
        let xz = BASE_SCALE * self.xz_scale;
        let y = BASE_SCALE * self.y_scale;
        let smear = y * self.smear_scale_multiplier;
        let stack = |start: usize, count: usize, modern_weight: f64, smear: f64| {
            let layer = |j: usize| {
                let frequency = power_of_two(-(j as i32));
                let gain = power_of_two(j as i32);
                let (weight, falloff) = match era {
                    Era::Modern => (f64::from((modern_weight * gain) as f32), 1.0),
                    Era::Old => (1.0, gain),
                };
                Layer { smear: Some(smear * frequency), ..Layer::new(start + j, frequency, weight, falloff) }
            };
            (0..count).map(layer).collect()
        };
        let limit = |start| stack(start, LIMIT_OCTAVES, LIMIT_WEIGHT, smear);
        let selector = stack(2 * LIMIT_OCTAVES, SELECTOR_OCTAVES, SELECTOR_WEIGHT, smear / self.y_factor);
        BlendedStacks { low: limit(0), high: limit(LIMIT_OCTAVES), selector, xz, y }
    }

    /// The range that the game declares.
    pub fn declared_range(&self, era: Era) -> Range {
        let stacks = self.stacks(era);
        // The game takes an octave to stay within 2 more than its smear step.
        let limit = match era {
            Era::Modern => f64::from(stacks.low.iter().fold(0f32, |sum, layer| {
                sum + (layer.smear.unwrap_or(0.0).abs() + 2.0) as f32 * layer.weight as f32
            })),
            Era::Old => (0..LIMIT_OCTAVES as i32)
                .fold(0.0, |sum, i| sum + (stacks.y + 2.0) * (first_share(LIMIT_OCTAVES) * power_of_two(-i))),
        };
        Range::within(limit)
    }
}
