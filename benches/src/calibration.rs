//! The *unit* in which costs carry over between machines: one scalar `f64` sample of one octave of gradient
//! noise. This code is a yardstick, so it must never be made faster.

use std::array;
use std::hint::black_box;

use crate::clock;

/// The columns are 4 blocks apart, with 49 samples 8 blocks apart in each, in rows of 50 columns.
const POSITIONS: u32 = 125_000;
const OCTAVES: u32 = 16;
const OFFSET: [f64; 3] = [12.3, 45.6, 78.9];

/// The midpoints of a cube's twelve edges, four of them twice.
#[rustfmt::skip]
const DIRECTIONS: [[f64; 3]; 16] = [
    [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0], [1.0, -1.0, 0.0], [-1.0, -1.0, 0.0],
    [1.0, 0.0, 1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, -1.0], [-1.0, 0.0, -1.0],
    [0.0, 1.0, 1.0], [0.0, -1.0, 1.0], [0.0, 1.0, -1.0], [0.0, -1.0, -1.0],
    [1.0, 1.0, 0.0], [0.0, -1.0, 1.0], [-1.0, 1.0, 0.0], [0.0, -1.0, -1.0],
];

/// Times one round of two million units, and gives the seconds that one takes.
pub fn unit() -> f64 {
    let lattice = Lattice::shuffled();
    let (time, _) = clock::processor(|| black_box(black_box(&lattice).total()));
    time.as_secs_f64() / f64::from(POSITIONS * OCTAVES)
}

struct Lattice([u8; 256]);

impl Lattice {
    /// Shuffles with Knuth's 64-bit linear congruential generator.
    fn shuffled() -> Self {
        let (mut order, mut random) = (array::from_fn(|index| index as u8), 1_u64);
        for settled in 0..256 {
            random = random.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
            order[settled..].swap(0, (random >> 33) as usize % (256 - settled));
        }
        Self(order)
    }

    fn total(&self) -> f64 {
        (0..POSITIONS).fold(0.0, |mut total, index| {
            let (column, level) = (index / 49, index % 49);
            let [x, y, z] = [column / 50 * 4, level * 8, column % 50 * 4].map(f64::from);
            let mut frequency = 1.0 / 1021.0;
            for _ in 0..OCTAVES {
                total += self.noise(
                    x * frequency + OFFSET[0],
                    y * frequency + OFFSET[1],
                    z * frequency + OFFSET[2],
                );
                frequency += frequency;
            }
            total
        })
    }

    #[inline(never)]
    fn noise(&self, x: f64, y: f64, z: f64) -> f64 {
        let (x, y, z) = (Place::of(x), Place::of(y), Place::of(z));
        let hash = |above: i32, cell: i32| i32::from(self.0[usize::from((above + cell) as u8)]);
        let corner = |east: i32, up: i32, south: i32| {
            let hashed = hash(hash(hash(0, x.cell + east), y.cell + up), z.cell + south);
            let [along_x, along_y, along_z] = DIRECTIONS[hashed as usize % 16];
            along_x * x.past(east) + along_y * y.past(up) + along_z * z.past(south)
        };
        let edge = |up, south| x.blend(corner(0, up, south), corner(1, up, south));
        z.blend(y.blend(edge(0, 0), edge(1, 0)), y.blend(edge(0, 1), edge(1, 1)))
    }
}

/// Where a coordinate lies in the lattice.
struct Place {
    cell: i32,
    fraction: f64,
}

impl Place {
    /// Avoids `floor`, whose cost depends on the C library.
    fn of(coordinate: f64) -> Self {
        let toward_zero = coordinate as i32;
        let cell = toward_zero - i32::from(f64::from(toward_zero) > coordinate);
        Self { cell, fraction: coordinate - f64::from(cell) }
    }

    fn past(&self, side: i32) -> f64 {
        self.fraction - f64::from(side)
    }

    fn blend(&self, low: f64, high: f64) -> f64 {
        let t = self.fraction;
        low + t * t * t * (t * (t * 6.0 - 15.0) + 10.0) * (high - low)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sum that the workload gave where the peers' costs were measured.
    #[test]
    fn the_workload_is_that_of_the_peers_figures() {
        assert_eq!(Lattice::shuffled().total().to_bits(), 0xc0e4_3470_3c45_450b);
    }
}
