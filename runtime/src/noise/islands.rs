//! The End's islands.

use super::Octave;
use super::octave::{CODES, GRADIENTS, floor_to_int};
use super::wide::IslandSearch;
use crate::random::{Lcg, Source};
use crate::real::Vectors;
use crate::simd::ByteTable;
use crate::{LANES, Lanes, Real, Simd};

const SQRT_3: f64 = 1.7320508075688772;
pub(super) const SKEW: f64 = 0.5 * (SQRT_3 - 1.0);
pub(super) const UNSKEW: f64 = (3.0 - SQRT_3) / 6.0;

/// No island lies within this many chunks of the origin.
pub(super) const VOID_RADIUS: i64 = 64;

/// How many chunks away an island still counts.
const REACH: i32 = 12;

/// The islands of one seed. As `f32` they are `end_outer_islands`, and as `f64` `end_islands`, which
/// includes the central one.
#[derive(Clone, Debug)]
pub struct Islands {
    pub(super) table: Octave,
    /// The code of the gradient that each entry of the permutation chooses.
    pub(super) gradients: ByteTable,
}

impl Islands {
    /// The islands for `seed`.
    pub fn new(seed: i64) -> Self {
        let mut source = Lcg::new(seed);
        source.skip(17_292);
        let table = Octave::new(&mut Source::Lcg(source));
        let gradients = ByteTable(table.permutation.0.map(|entry| CODES[usize::from(entry % 12)]));
        Self { table, gradients }
    }

    /// The density at a block, computed in the plainest way.
    pub fn reference<T: Real>(&self, x: i32, z: i32) -> T {
        let p = x / 8;
        let q = z / 8;
        let mut height = starting_height::<T>(p, q);
        for a in -REACH..=REACH {
            for b in -REACH..=REACH {
                let cx = p / 2 + a;
                let cz = q / 2 + b;
                if self.has_island::<T>(cx, cz) {
                    let island = island_height(steepness(cx, cz), p % 2 - 2 * a, q % 2 - 2 * b);
                    height = if island > height { island } else { height };
                }
            }
        }
        density(height)
    }

    /// The density at a block.
    pub fn value<T: Real>(&self, simd: Simd, x: i32, z: i32) -> T {
        let mut out = [[T::default(); LANES]];
        self.values(simd, &[[x; LANES]], &[[z; LANES]], &[1], &mut out);
        out[0][0]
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
        self.search(simd, x, z, mask, T::vectors(out));
    }

    fn search(&self, simd: Simd, x: &[Lanes<i32>], z: &[Lanes<i32>], mask: &[u16], out: Vectors<'_>) {
        match out {
            Vectors::F32(out) => simd.run(IslandSearch { islands: self, x, z, mask, out }),
            Vectors::F64(out) => simd.run(IslandSearch { islands: self, x, z, mask, out }),
        }
    }

    pub(super) fn has_island<T: Real>(&self, cx: i32, cz: i32) -> bool {
        i64::from(cx).pow(2) + i64::from(cz).pow(2) > VOID_RADIUS * VOID_RADIUS
            && T::from_f64(simplex(&self.table, cx.into(), cz.into())) < T::from_f64((-0.9f32).into())
    }
}

/// In the old era this is the central island, and NaN in the rings where the game's sum overflows.
#[inline(always)]
pub(super) fn starting_height<T: Real>(p: i32, q: i32) -> f32 {
    if !T::DOUBLE {
        return -100.0;
    }
    let square = p.wrapping_mul(p).wrapping_add(q.wrapping_mul(q));
    (100.0 - (square as f32).sqrt() * 8.0).clamp(-100.0, 80.0)
}

#[inline(always)]
pub(super) fn steepness(cx: i32, cz: i32) -> f32 {
    ((cx as f32).abs() * 3439.0 + (cz as f32).abs() * 147.0) % 13.0 + 9.0
}

/// The height of an island `u` and `v` half chunks from its centre.
#[inline(always)]
pub(super) fn island_height(steepness: f32, u: i32, v: i32) -> f32 {
    let u = u as f32;
    let v = v as f32;
    (100.0 - (u * u + v * v).sqrt() * steepness).clamp(-100.0, 80.0)
}

#[inline(always)]
pub(super) fn density<T: Real>(height: f32) -> T {
    (T::from_f64(height.into()) - T::from_f64(8.0)) / T::from_f64(128.0)
}

/// Simplex noise in two dimensions, over the permutation of `table`.
pub fn simplex(table: &Octave, x: f64, y: f64) -> f64 {
    let skew = (x + y) * SKEW;
    let i = floor_to_int(x + skew);
    let j = floor_to_int(y + skew);
    let unskew = f64::from(i.wrapping_add(j)) * UNSKEW;
    let x = x - (f64::from(i) - unskew);
    let y = y - (f64::from(j) - unskew);
    let term = |a: i32, b: i32, shift: f64| {
        let u = x - f64::from(a) + shift;
        let v = y - f64::from(b) + shift;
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
