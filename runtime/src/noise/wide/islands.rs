//! The End's islands for many columns: one search of the neighbourhood serves all that lie close together.

use std::array::from_fn;

use super::lattice::{X_STEPS, Y_STEPS, stretch};
use crate::noise::islands::{SKEW, UNSKEW, VOID_RADIUS, density, island_height, starting_height, steepness};
use crate::noise::{Islands, MAX_VECTORS, set_bits};
use crate::simd::{Coordinates, Doubles, Floats, Isa, Job, Vector};
use crate::{LANES, Lanes, Real};

/// An island more chunks away than this along an axis is at least 23 half chunks away. At the least
/// steepness, 9, it has sunk to the floor by then, so it changes no height whether it is counted or not.
const REACH: i32 = 11;

/// How many chunks from the first column of a group the others may be. A row of the search is then at
/// most 31 chunks.
const SPREAD: u32 = 4;

/// Just above the threshold for an island. What passes this is put to the exact test.
const CANDIDATE: f64 = -0.8999;

/// The arguments of [`Islands::values`].
pub(in crate::noise) struct IslandSearch<'a, T> {
    pub islands: &'a Islands,
    pub x: &'a [Lanes<i32>],
    pub z: &'a [Lanes<i32>],
    pub mask: &'a [u16],
    pub out: &'a mut [Lanes<T>],
}

impl<T: Real> Job for IslandSearch<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let Self { islands, x, z, mask, out } = self;
        let mut heights = [[0.0; LANES]; MAX_VECTORS];
        let heights = &mut heights[..mask.len()];
        for (vector, heights) in heights.iter_mut().enumerate() {
            for (lane, height) in heights.iter_mut().enumerate() {
                *height = starting_height::<T>(x[vector][lane] / 8, z[vector][lane] / 8);
            }
        }
        let mut rest = [0; MAX_VECTORS];
        rest[..mask.len()].copy_from_slice(mask);
        while let Some(group) = Group::take(x, z, &mut rest[..mask.len()]) {
            let [(west, east), (north, south)] = group.chunks.map(|(low, high)| (low - REACH, high + REACH));
            let furthest = i64::from(east.max(-west)).pow(2) + i64::from(south.max(-north)).pow(2);
            if furthest <= VOID_RADIUS * VOID_RADIUS {
                continue;
            }
            for cz in north..south + 1 {
                for start in (west..east + 1).step_by(I::BLOCK) {
                    for lane in set_bits(candidates(isa, islands, start, cz)) {
                        let cx = start + lane as i32;
                        if islands.has_island::<T>(cx, cz) {
                            // An island is right for every column, in the group or not, so no mask is needed.
                            for vector in set_bits(group.vectors) {
                                raise(&mut heights[vector], &x[vector], &z[vector], cx, cz);
                            }
                        }
                    }
                }
            }
        }
        for (out, heights) in out.iter_mut().zip(heights) {
            for (out, &height) in out.iter_mut().zip(&*heights) {
                *out = density(height);
            }
        }
    }
}

/// Columns that lie close together.
struct Group {
    /// The vectors that hold them.
    vectors: u32,
    /// The least and greatest of their chunks, along x and z.
    chunks: [(i32, i32); 2],
}

impl Group {
    /// Takes the first of the lanes `rest` out of that set, with all that are near it.
    #[inline(always)]
    fn take(x: &[Lanes<i32>], z: &[Lanes<i32>], rest: &mut [u16]) -> Option<Self> {
        let first = rest.iter().position(|&lanes| lanes != 0)?;
        let lane = rest[first].trailing_zeros() as usize;
        let centre = [x[first][lane] / 16, z[first][lane] / 16];
        let mut group = Self { vectors: 0, chunks: centre.map(|chunk| (chunk, chunk)) };
        for (vector, rest) in rest.iter_mut().enumerate() {
            for lane in set_bits(*rest) {
                let chunk = [x[vector][lane] / 16, z[vector][lane] / 16];
                if chunk[0].abs_diff(centre[0]) <= SPREAD && chunk[1].abs_diff(centre[1]) <= SPREAD {
                    *rest &= !(1 << lane);
                    group.vectors |= 1 << vector;
                    for ((low, high), chunk) in group.chunks.iter_mut().zip(chunk) {
                        *low = chunk.min(*low);
                        *high = chunk.max(*high);
                    }
                }
            }
        }
        Some(group)
    }
}

/// Raises `heights` to the island in chunk (`cx`, `cz`).
#[inline(always)]
fn raise(heights: &mut Lanes<f32>, x: &Lanes<i32>, z: &Lanes<i32>, cx: i32, cz: i32) {
    let steepness = steepness(cx, cz);
    for (lane, height) in heights.iter_mut().enumerate() {
        let island = island_height(steepness, x[lane] / 8 - 2 * cx, z[lane] / 8 - 2 * cz);
        *height = if island > *height { island } else { *height };
    }
}

/// Which of the block of chunks from (`cx`, `cz`) eastward may have an island.
///
/// This sums the simplex noise over all four corners of a skewed cell, where the game picks three. The
/// fourth is out of range and adds nothing but rounding, which the margin of [`CANDIDATE`] covers.
#[inline(always)]
fn candidates<I: Isa>(isa: I, islands: &Islands, cx: i32, cz: i32) -> u16 {
    let x = Coordinates::<I>::load(isa, &from_fn::<_, LANES, _>(|lane| lane as f64))
        + Floats::splat(isa, cx.into());
    let y = Coordinates::<I>::splat(isa, cz.into());
    let skew = (x + y) * Floats::splat(isa, SKEW);
    let i = (x + skew).floor();
    let j = (y + skew).floor();
    let unskew = (i + j) * Floats::splat(isa, UNSKEW);
    let x = x - (i - unskew);
    let y = y - (j - unskew);
    let rows =
        isa.look_up(&islands.table.permutation, isa.add_bytes(isa.low_bytes(j), isa.splat_word(Y_STEPS)));
    let columns = isa.add_bytes(isa.low_bytes(i), isa.splat_word(X_STEPS));
    let codes = isa.look_up(&islands.gradients, isa.add_bytes(rows, columns));

    let gradients = I::F64::gradients(codes);
    // They are laid out to be read from memory. A compiler that sees the writes shuffles registers instead.
    let gradients = std::hint::black_box(&gradients);
    let mut found = 0;
    for part in 0..I::F64::PARTS {
        let zero = I::F64::splat(isa, 0.0);
        let mut sum = zero;
        for corner in 0..4 {
            let a = (corner & 1) as f64;
            let b = (corner >> 1) as f64;
            let u = x[part] + Floats::splat(isa, (a + b) * UNSKEW - a);
            let v = y[part] + Floats::splat(isa, (a + b) * UNSKEW - b);
            let e = I::F64::splat(isa, 0.5) - u * u - v * v;
            let e = e.if_less(zero, zero, e);
            let along_x = I::F64::component(gradients, part, 2 * corner, 0);
            let along_y = I::F64::component(gradients, part, 2 * corner, 1);
            sum = sum + (e * e) * (e * e) * along_x.exact_mul_add(u, along_y * v);
        }
        let sum = sum * stretch(isa);
        // The simplex noise is 70 times the sum.
        found |= sum.less(Floats::splat(isa, CANDIDATE / 70.0)) << (part * I::F64::WIDTH);
    }
    found
}
