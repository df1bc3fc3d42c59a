//! Orogen's own 2D value noise. Stored worlds depend on it, so its values must never change.

use super::octave::{fade, lerp};
use super::wide::{self, Isa, Job};
use crate::random::mix;
use crate::{LANES, Lanes, Simd};

/// Random heights at the integer points of the plane, smoothly interpolated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueNoise {
    keys: [u32; 2],
}

impl ValueNoise {
    /// The noise called `name` in the world with `seed`.
    pub fn new(seed: i64, name: &str) -> Self {
        let absorb = |state: u64, word: u64| mix((state ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15));
        let key = name.bytes().map(u64::from).fold(absorb(0, seed as u64), absorb);
        Self { keys: [key as u32, (key >> 32) as u32] }
    }

    /// The value at a point, in [0, 1]. The lattice repeats every 2³² cells. A coordinate that is NaN or
    /// at least 2⁵¹ in magnitude counts as 0.
    #[inline(always)]
    pub fn sample(&self, x: f64, z: f64) -> f32 {
        let ((ix, tx), (iz, tz)) = (split(x), split(z));
        let (ix, iz) = (ix.wrapping_add(self.keys[0]), iz.wrapping_add(self.keys[1]));
        // The keys enter twice so that two noises are not translations of one lattice.
        let (west, east) = (scramble(ix) ^ self.keys[1], scramble(ix.wrapping_add(1)) ^ self.keys[1]);
        let row = |iz: u32| {
            let row = iz.wrapping_mul(0x9E37_79B1) ^ self.keys[0];
            let height =
                |column: u32| (scramble(column.wrapping_add(row)) >> 8) as i32 as f32 / (1 << 24) as f32;
            lerp(tx, height(west), height(east))
        };
        lerp(tz, row(iz), row(iz.wrapping_add(1))).clamp(0.0, 1.0)
    }

    /// The values at any points.
    pub fn samples(
        &self,
        simd: Simd,
        x: &[Lanes<f64>],
        z: &[Lanes<f64>],
        mask: &[u16],
        out: &mut [Lanes<f32>],
    ) {
        wide::run(simd, Samples { noise: *self, x, z, mask, out });
    }
}

struct Samples<'a> {
    noise: ValueNoise,
    x: &'a [Lanes<f64>],
    z: &'a [Lanes<f64>],
    mask: &'a [u16],
    out: &'a mut [Lanes<f32>],
}

impl Job for Samples<'_> {
    type Output = ();

    /// A sample has no branch and no table, so the compiler widens the loop itself.
    #[inline(always)]
    fn run<I: Isa>(self, _: I) {
        for (vector, &lanes) in self.mask.iter().enumerate() {
            if lanes != 0 {
                let (x, z, mut values) = (&self.x[vector], &self.z[vector], [0.0; LANES]);
                for lane in 0..LANES {
                    values[lane] = self.noise.sample(x[lane], z[lane]);
                }
                self.out[vector] = values;
            }
        }
    }
}

/// A coordinate's cell, modulo 2³², and the weight of the next cell.
#[inline(always)]
fn split(value: f64) -> (u32, f32) {
    const LIMIT: f64 = (1u64 << 51) as f64;
    let value = if value.abs() < LIMIT { value } else { 0.0 };
    let cell = value.floor();
    // The sum's last place is 1, so its low bits are the integer's.
    ((cell + 3.0 * LIMIT).to_bits() as u32, fade((value - cell) as f32))
}

#[inline(always)]
fn scramble(mut value: u32) -> u32 {
    value = (value ^ (value >> 16)).wrapping_mul(0x85EB_CA6B);
    value = (value ^ (value >> 13)).wrapping_mul(0xC2B2_AE35);
    value ^ (value >> 16)
}
