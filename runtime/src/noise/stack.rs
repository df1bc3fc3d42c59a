//! Weighted sums of octaves.

use orogen_frontend::noise::Layer;

use super::{Octave, fill_lanes};
use crate::{Lanes, Real, Simd};

/// A sum of octaves, each sampled at the coordinates times its layer's frequencies.
///
/// The sum starts at +0. The modern era adds `weight · octave`, and the old era `(weight · octave) · falloff`.
#[derive(Clone, Copy, Debug)]
pub struct Stack<'a> {
    /// The tables of the noise that `layers` came from.
    pub octaves: &'a [Octave],
    /// The terms, in the order in which they are added.
    pub layers: &'a [Layer],
}

impl Stack<'_> {
    /// The sum at one point.
    pub fn point<T: Real>(self, _simd: Simd, [x, y, z]: [f64; 3]) -> T {
        self.layers.iter().fold(T::default(), |sum, layer| {
            let position = [x * layer.xz_frequency, y * layer.y_frequency, z * layer.xz_frequency];
            let octave: T = self.octaves[layer.octave as usize].sample(position, layer.smear);
            let term = T::from_f64(layer.weight) * octave;
            sum + if T::DOUBLE { term * T::from_f64(layer.falloff) } else { term }
        })
    }

    /// The sums at any points.
    pub fn points<T: Real>(
        self,
        simd: Simd,
        x: &[Lanes<f64>],
        y: &[Lanes<f64>],
        z: &[Lanes<f64>],
        mask: &[u16],
        out: &mut [Lanes<T>],
    ) {
        fill_lanes(mask, out, |i, lane| self.point(simd, [x[i][lane], y[i][lane], z[i][lane]]));
    }

    /// The sums at any points of one height.
    pub fn plane<T: Real>(
        self,
        simd: Simd,
        x: &[Lanes<f64>],
        y: f64,
        z: &[Lanes<f64>],
        mask: &[u16],
        out: &mut [Lanes<T>],
    ) {
        fill_lanes(mask, out, |i, lane| self.point(simd, [x[i][lane], y, z[i][lane]]));
    }

    /// The sums at the same heights `y` of several columns, one vector for each column.
    pub fn columns<T: Real>(
        self,
        simd: Simd,
        x: &[f64],
        z: &[f64],
        y: &Lanes<f64>,
        mask: &[u16],
        out: &mut [Lanes<T>],
    ) {
        fill_lanes(mask, out, |i, lane| self.point(simd, [x[i], y[lane], z[i]]));
    }
}
