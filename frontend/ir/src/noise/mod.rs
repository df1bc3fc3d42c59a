//! Sums of octaves. Nothing here depends on the seed.

mod magnitude;
mod strong;

use std::sync::Arc;

pub use self::magnitude::magnitude;
pub(crate) use self::strong::StrongOctaves;
use crate::NoiseId;

/// A sum of octaves.
#[derive(Clone, Debug)]
pub struct Stack {
    /// The name of its noise in the IR's text.
    pub name: Arc<str>,
    /// The random tables that the layers index.
    pub octaves: Octaves,
    /// The terms, in order.
    pub layers: Vec<Layer>,
}

/// A list of random tables that a context draws from its seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Octaves {
    /// Those of one noise.
    Of(NoiseId),
    /// Those that every blended noise of a program shares.
    Blended,
}

/// One term of a sum of octaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    /// The octave's index among the tables of its noise.
    pub octave: u32,
    /// Multiplies the x and z coordinates.
    pub xz_frequency: f64,
    /// Multiplies the y coordinate.
    pub y_frequency: f64,
    /// Multiplies the octave's value. In an `f32` kernel it is exactly an `f32`.
    pub weight: f64,
    /// Multiplies that product in an `f64` kernel. It is 1 in an `f32` kernel, which ignores it.
    pub falloff: f64,
    /// The step to which a blended noise lowers the fraction of y.
    pub smear: Option<f64>,
}

impl Layer {
    /// An unsmeared layer with one frequency for all axes.
    pub fn new(octave: usize, frequency: f64, weight: f64, falloff: f64) -> Self {
        let octave = octave as u32;
        Self { octave, xz_frequency: frequency, y_frequency: frequency, weight, falloff, smear: None }
    }
}
