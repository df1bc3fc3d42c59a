//! From quarts to blocks. Each quart's centre is moved a little at random, and a block takes the nearest of eight.
//!
//! The eight are the corners of the block's *cell*. They are numbered `4x + 2y + z`, each coordinate being 0 or 1.

use sha2::{Digest, Sha256};

/// The multiplier and the increment of Knuth's 64-bit generator.
const MULTIPLIER: i64 = 6_364_136_223_846_793_005;
const INCREMENT: i64 = 1_442_695_040_888_963_407;

/// How far a quart's centre is moved along x, y and z. Each is from 0 to 1023, and 512 is not at all.
pub type Jitter = [i16; 3];

/// The zoom of one world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Zoom {
    key: i64,
}

impl Zoom {
    /// The zoom of the world with this seed.
    pub fn new(world_seed: i64) -> Self {
        let digest = Sha256::digest(world_seed.to_le_bytes());
        Self { key: i64::from_le_bytes(std::array::from_fn(|byte| digest[byte])) }
    }

    /// The hash of the seed, which the game also sends to its clients.
    pub fn key(self) -> i64 {
        self.key
    }

    /// The quart whose biome `block` has, in the plainest way. Its y may lie outside the dimension.
    pub fn quart(self, block: [i32; 3]) -> [i32; 3] {
        let (cell, inside) = cell_of(block);
        let score = |&number: &usize| {
            let jitter = self.jitter(corner(cell, number));
            let [x, y, z] = [0, 1, 2].map(|axis| {
                let from_centre = f64::from(inside[axis]) / 4.0 - f64::from(corner([0; 3], number)[axis]);
                from_centre + (f64::from(jitter[axis]) / 1024.0 - 0.5) * 0.9
            });
            // Numbers that are not negative have the order of their bits.
            ((z * z + y * y) + x * x).to_bits()
        };
        corner(cell, (0..8).min_by_key(score).expect("a cell has corners"))
    }

    /// How far the centre of `quart` is moved.
    #[inline]
    pub fn jitter(self, quart: [i32; 3]) -> Jitter {
        let mut state = self.key;
        for _ in 0..2 {
            state = quart.into_iter().fold(state, |state, coordinate| stir(state, coordinate.into()));
        }
        let second = stir(state, self.key);
        [state, second, stir(second, self.key)].map(|state| (state >> 24 & 1023) as i16)
    }
}

#[inline(always)]
fn stir(state: i64, value: i64) -> i64 {
    state.wrapping_mul(state.wrapping_mul(MULTIPLIER).wrapping_add(INCREMENT)).wrapping_add(value)
}

/// The lowest corner of the block's cell, and the block's place in the cell, from 0 to 3 on each axis.
#[inline(always)]
pub fn cell_of(block: [i32; 3]) -> ([i32; 3], [i32; 3]) {
    let shifted = block.map(|coordinate| coordinate.wrapping_sub(2));
    (shifted.map(|coordinate| coordinate >> 2), shifted.map(|coordinate| coordinate & 3))
}

/// The quart at the corner `number` of `cell`.
#[inline(always)]
pub fn corner([x, y, z]: [i32; 3], number: usize) -> [i32; 3] {
    [x + (number >> 2) as i32, y + (number >> 1 & 1) as i32, z + (number & 1) as i32]
}

/// The moved centres of a cell's corners, relative to its lowest block, for the zoom in whole numbers.
///
/// The unit is 1/10,240 of a quart, in which the game's formula is exact. Unequal squared distances then differ by
/// 10⁻⁸ or more, far above what the game loses to rounding, so only a tie needs its arithmetic.
#[derive(Clone, Copy)]
pub(super) struct Centres([[i32; 8]; 3]);

impl Centres {
    const QUART: i32 = 10_240;
    const BLOCK: i32 = Self::QUART / 4;
    /// One step of a jitter: 0.9 / 1,024 of a quart.
    const JITTER: i32 = 9;

    #[inline(always)]
    pub fn new(jitters: [Jitter; 8]) -> Self {
        let mut centres = [[0; 8]; 3];
        for (number, jitter) in jitters.into_iter().enumerate() {
            for (axis, side) in corner([0; 3], number).into_iter().enumerate() {
                centres[axis][number] = side * Self::QUART - (i32::from(jitter[axis]) - 512) * Self::JITTER;
            }
        }
        Self(centres)
    }

    /// The number of the corner that is nearest to the block at `inside`, unless two are equally near.
    #[inline(always)]
    pub fn nearest(&self, inside: [i32; 3]) -> Option<usize> {
        let mut scores = [0; 8];
        for (centres, at) in self.0.iter().zip(inside) {
            for (score, centre) in scores.iter_mut().zip(centres) {
                *score += (at * Self::BLOCK - centre).pow(2);
            }
        }
        let least = scores.into_iter().fold(i32::MAX, i32::min);
        let mut nearest = 0u32;
        for (number, score) in scores.into_iter().enumerate() {
            nearest |= u32::from(score == least) << number;
        }
        (nearest & (nearest - 1) == 0).then_some(nearest.trailing_zeros() as usize)
    }
}
