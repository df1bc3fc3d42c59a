//! The End's islands.

use super::octave::{GRADIENTS, floor_to_int};
use super::{Octave, fill_lanes};
use crate::random::{Lcg, Source};
use crate::{Lanes, Real, Simd};

const SQRT_3: f64 = 1.7320508075688772;
const SKEW: f64 = 0.5 * (SQRT_3 - 1.0);
const UNSKEW: f64 = (3.0 - SQRT_3) / 6.0;

/// How many chunks away an island still counts.
const REACH: i32 = 12;

/// The islands of one seed. As `f32` they are `end_outer_islands`, and as `f64` `end_islands`, which
/// includes the central one.
#[derive(Clone, Debug)]
pub struct Islands {
    table: Octave,
}

impl Islands {
    /// The islands for `seed`.
    pub fn new(seed: i64) -> Self {
        let mut source = Lcg::new(seed);
        source.skip(17_292);
        Self { table: Octave::new(&mut Source::Lcg(source)) }
    }

    /// The density at a block, computed in the plainest way.
    pub fn reference<T: Real>(&self, x: i32, z: i32) -> T {
        let (p, q) = (x / 8, z / 8);
        let mut height = starting_height::<T>(p, q);
        for a in -REACH..=REACH {
            for b in -REACH..=REACH {
                let (cx, cz) = (p / 2 + a, q / 2 + b);
                if self.has_island::<T>(cx, cz) {
                    let island = island_height(steepness(cx, cz), p % 2 - 2 * a, q % 2 - 2 * b);
                    height = if island > height { island } else { height };
                }
            }
        }
        density(height)
    }

    /// The density at a block.
    pub fn value<T: Real>(&self, _simd: Simd, x: i32, z: i32) -> T {
        self.reference(x, z)
    }

    /// The densities at any blocks.
    pub fn values<T: Real>(
        &self,
        simd: Simd,
        x: &[Lanes<i32>],
        z: &[Lanes<i32>],
        mask: &[u16],
        out: &mut [Lanes<T>],
    ) {
        fill_lanes(mask, out, |i, lane| self.value(simd, x[i][lane], z[i][lane]));
    }

    fn has_island<T: Real>(&self, cx: i32, cz: i32) -> bool {
        i64::from(cx).pow(2) + i64::from(cz).pow(2) > 4096
            && T::from_f64(simplex(&self.table, cx.into(), cz.into())) < T::from_f64((-0.9f32).into())
    }
}

/// In the old era this is the central island, and NaN in the rings where the game's sum overflows.
fn starting_height<T: Real>(p: i32, q: i32) -> f32 {
    if !T::DOUBLE {
        return -100.0;
    }
    let square = p.wrapping_mul(p).wrapping_add(q.wrapping_mul(q));
    (100.0 - (square as f32).sqrt() * 8.0).clamp(-100.0, 80.0)
}

fn steepness(cx: i32, cz: i32) -> f32 {
    ((cx as f32).abs() * 3439.0 + (cz as f32).abs() * 147.0) % 13.0 + 9.0
}

/// The height of an island `u` and `v` half chunks from its centre.
fn island_height(steepness: f32, u: i32, v: i32) -> f32 {
    let (u, v) = (u as f32, v as f32);
    (100.0 - (u * u + v * v).sqrt() * steepness).clamp(-100.0, 80.0)
}

fn density<T: Real>(height: f32) -> T {
    (T::from_f64(height.into()) - T::from_f64(8.0)) / T::from_f64(128.0)
}

fn simplex(table: &Octave, x: f64, y: f64) -> f64 {
    let skew = (x + y) * SKEW;
    let (i, j) = (floor_to_int(x + skew), floor_to_int(y + skew));
    let unskew = f64::from(i.wrapping_add(j)) * UNSKEW;
    let (x, y) = (x - (f64::from(i) - unskew), y - (f64::from(j) - unskew));
    let term = |a: i32, b: i32, shift: f64| {
        let (u, v) = (x - f64::from(a) + shift, y - f64::from(b) + shift);
        let e = 0.5 - u * u - v * v;
        if e < 0.0 {
            return 0.0;
        }
        let [gx, gy, _] = GRADIENTS[table.permute(i, a + table.permute(j, b)) as usize % 12];
        (e * e) * (e * e) * (f64::from(gx) * u + f64::from(gy) * v)
    };
    let middle = if x > y { term(1, 0, UNSKEW) } else { term(0, 1, UNSKEW) };
    70.0 * (term(0, 0, 0.0) + middle + term(1, 1, 2.0 * UNSKEW))
}
