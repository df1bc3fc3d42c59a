//! Noise definitions, and the stacks of octaves that they stand for. Nothing here depends on the seed.

mod blended;
mod normal;

use std::sync::Arc;

pub use orogen_ir::{Layer, magnitude};

pub use self::blended::BlendedStacks;

/// How much higher the frequencies of a noise's second set of octaves are than those of its first.
pub const SECOND_SET: f64 = 1.0181268882175227;

/// A noise that a graph names.
#[derive(Clone, Debug, PartialEq)]
pub struct Noise {
    /// The full id, which seeds it.
    pub id: Arc<str>,
    /// Its octaves.
    pub shape: NoiseShape,
    /// Where its octaves' tables come from.
    pub seeding: Seeding,
}

/// The contents of a noise file.
#[derive(Clone, Debug, PartialEq)]
pub enum NoiseShape {
    /// The format of 26.3.
    Modern {
        /// The lowest frequency, as a power of two.
        base_octave: i32,
        /// The overall amplitude.
        base_amplitude: f64,
        /// How amplitudes are scaled.
        normalize: Normalize,
        /// One factor for each octave; 0 leaves it out.
        modifiers: Vec<f64>,
    },
    /// The format before 26.3.
    Old {
        /// The lowest frequency, as a power of two.
        first_octave: i32,
        /// One factor for each octave; 0 leaves it out.
        amplitudes: Vec<f64>,
    },
}

/// The `normalize` field of a modern noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Normalize {
    /// `false`.
    No,
    /// `true`.
    Yes,
    /// `"legacy"`.
    Legacy,
}

/// How a noise's octaves are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seeding {
    /// Each from its own source, by the noise's id.
    Named,
    /// All from one legacy source, as the Nether's climate is.
    Sequential {
        /// Added to the world's seed.
        seed_offset: i64,
    },
}

/// 2 to the power `exponent`, exactly, or 0 or infinity beyond the range of `f64`.
fn power_of_two(exponent: i32) -> f64 {
    libm::scalbn(1.0, exponent)
}

/// The share of the lowest of `count` octaves, when each has half the share of the one before.
fn first_share(count: usize) -> f64 {
    let count = i32::try_from(count).unwrap_or(i32::MAX);
    power_of_two(count - 1) / (power_of_two(count) - 1.0)
}
