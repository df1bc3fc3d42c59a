//! Orogen's own 2D value noise. Stored worlds depend on it, so its values must never change.

use super::octave::{fade, lerp};
use crate::random::mix;
use crate::simd::{Isa, Job, ROUNDER};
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
        let (ix, tx) = split(x);
        let (iz, tz) = split(z);
        blend(tx, tz, self.heights(ix, iz))
    }

    /// The heights at the corners of a cell, along x first, in units of 2⁻²⁴.
    #[inline(always)]
    fn heights(&self, ix: u32, iz: u32) -> [u32; 4] {
        let ix = ix.wrapping_add(self.keys[0]);
        let iz = iz.wrapping_add(self.keys[1]);
        // The keys enter twice so that two noises are not translations of one lattice.
        let column = |ix: u32| scramble(ix) ^ self.keys[1];
        let row = |iz: u32| iz.wrapping_mul(0x9E37_79B1) ^ self.keys[0];
        let height = |column: u32, row: u32| scramble(column.wrapping_add(row)) >> 8;
        let west = column(ix);
        let east = column(ix.wrapping_add(1));
        let north = row(iz);
        let south = row(iz.wrapping_add(1));
        [height(west, north), height(east, north), height(west, south), height(east, south)]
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
        simd.run(Samples { noise: *self, x, z, mask, out });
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

    /// A sample has no branch and no table, so the compiler widens these loops itself. Each step has its own,
    /// which is short enough for a CPU to overlap its turns.
    #[inline(always)]
    fn run<I: Isa>(self, _: I) {
        for (vector, &lanes) in self.mask.iter().enumerate() {
            if lanes == 0 {
                continue;
            }
            let mut cells = [[0; LANES]; 2];
            let mut weights = [[0.0; LANES]; 2];
            for (axis, values) in [&self.x[vector], &self.z[vector]].into_iter().enumerate() {
                for (lane, &value) in values.iter().enumerate() {
                    (cells[axis][lane], weights[axis][lane]) = split(value);
                }
            }
            let mut heights = [[0; LANES]; 4];
            for lane in 0..LANES {
                [heights[0][lane], heights[1][lane], heights[2][lane], heights[3][lane]] =
                    self.noise.heights(cells[0][lane], cells[1][lane]);
            }
            for (lane, out) in self.out[vector].iter_mut().enumerate() {
                let corners = [heights[0][lane], heights[1][lane], heights[2][lane], heights[3][lane]];
                *out = blend(weights[0][lane], weights[1][lane], corners);
            }
        }
    }
}

#[inline(always)]
fn blend(tx: f32, tz: f32, heights: [u32; 4]) -> f32 {
    let height = |corner: usize| heights[corner] as i32 as f32 / (1 << 24) as f32;
    lerp(tz, lerp(tx, height(0), height(1)), lerp(tx, height(2), height(3))).clamp(0.0, 1.0)
}

/// A coordinate's cell, modulo 2³², and the weight of the next cell.
#[inline(always)]
fn split(value: f64) -> (u32, f32) {
    const LIMIT: f64 = (1u64 << 51) as f64;
    let value = if value.abs() < LIMIT { value } else { 0.0 };
    // Rounding down by hand spares a library call on CPUs that have no instruction for it.
    let nearest = value + ROUNDER - ROUNDER;
    let cell = nearest - if value < nearest { 1.0 } else { 0.0 };
    ((cell + ROUNDER).to_bits() as u32, fade((value - cell) as f32))
}

#[inline(always)]
fn scramble(mut value: u32) -> u32 {
    value = (value ^ (value >> 16)).wrapping_mul(0x85EB_CA6B);
    value = (value ^ (value >> 13)).wrapping_mul(0xC2B2_AE35);
    value ^ (value >> 16)
}
