//! One octave of gradient noise, in its plainest form.

use crate::Real;
use crate::random::{Lcg, Source, Xoro};
use crate::simd::{ByteTable, gradient_code};

pub(super) const GRADIENTS: [[i8; 3]; 16] = [
    [1, 1, 0],
    [-1, 1, 0],
    [1, -1, 0],
    [-1, -1, 0],
    [1, 0, 1],
    [-1, 0, 1],
    [1, 0, -1],
    [-1, 0, -1],
    [0, 1, 1],
    [0, -1, 1],
    [0, 1, -1],
    [0, -1, -1],
    [1, 1, 0],
    [0, -1, 1],
    [-1, 1, 0],
    [0, -1, -1],
];

/// The wide noise's code for each of [`GRADIENTS`].
pub(super) const CODES: [u8; 16] = {
    let mut codes = [0; 16];
    let mut index = 0;
    while index < 16 {
        codes[index] = gradient_code(GRADIENTS[index]);
        index += 1;
    }
    codes
};

/// Coordinates are wrapped to within half of this from zero.
pub(super) const PERIOD: f64 = (1 << 25) as f64;

/// Added to a number of smear steps before it is rounded down.
pub(super) const SMEAR_SLACK: f64 = 1e-7f32 as f64;

/// The tables of one octave.
#[derive(Clone, Debug)]
pub struct Octave {
    pub(super) permutation: ByteTable,
    /// For each `n`, the codes of the gradients that entries `n` and `n + 1` choose, low nibble first.
    pub(super) gradients: ByteTable,
    pub(super) offset: [f64; 3],
}

impl Octave {
    /// Draws an octave from `source`.
    pub fn new(source: &mut Source) -> Self {
        let offset = [(); 3].map(|()| source.double() * 256.0);
        let permutation = match source {
            Source::Lcg(source) => shuffled(source, Lcg::below),
            Source::Xoro(source) => shuffled(source, Xoro::below),
        };
        let codes = permutation.map(|entry| CODES[usize::from(entry & 15)]);
        let mut next = codes;
        next.rotate_left(1);
        let gradients = ByteTable(std::array::from_fn(|n| codes[n] | next[n] << 4));
        Self { permutation: ByteTable(permutation), gradients, offset }
    }

    /// The octave's value at `position`, with the y of its gradient products lowered to a multiple of `smear`.
    pub fn sample<T: Real>(&self, position: [f64; 3], smear: Option<f64>) -> T {
        let split = |axis: usize| {
            let shifted = wrap::<T>(position[axis]) + self.offset[axis];
            let cell = floor_to_int(shifted);
            (cell, shifted - f64::from(cell))
        };
        let (ix, dx) = split(0);
        let (iy, dy) = split(1);
        let (iz, dz) = split(2);
        let drop = smear.map_or(0.0, |step| {
            let height = if 0.0 <= position[1] && position[1] < dy { position[1] } else { dy };
            f64::from(floor_to_int(height / step + SMEAR_SLACK)) * step
        });
        let u = T::from_f64(dx);
        let v = T::from_f64(dy - drop);
        let w = T::from_f64(dz);

        let corner = |a: i32, b: i32, c: i32| {
            let hash = self.permute(ix, a);
            let hash = self.permute(iy, hash + b);
            let hash = self.permute(iz, hash + c);
            let [gx, gy, gz] = GRADIENTS[hash as usize & 15];
            let term = |gradient: i8, t: T, corner: i32| {
                T::from_f64(gradient.into()) * (t - T::from_f64(corner.into()))
            };
            term(gx, u, a) + term(gy, v, b) + term(gz, w, c)
        };
        let tx = fade(u);
        let ty = fade(T::from_f64(dy));
        let tz = fade(w);
        let edge = |b, c| lerp(tx, corner(0, b, c), corner(1, b, c));
        lerp(tz, lerp(ty, edge(0, 0), edge(1, 0)), lerp(ty, edge(0, 1), edge(1, 1)))
    }

    /// The permutation's entry for `a + b`.
    #[inline(always)]
    pub(super) fn permute(&self, a: i32, b: i32) -> i32 {
        self.permutation.0[usize::from(a.wrapping_add(b) as u8)].into()
    }

    /// The hashes of a cell's two sides along x, twice over, as the bytes of a word.
    #[inline(always)]
    pub(super) fn hash_sides(&self, x: u8) -> u32 {
        (self.permute(x.into(), 0) | self.permute(x.into(), 1) << 8) as u32 * 0x1_0001
    }

    /// The codes of the gradients at a cell's corners, as the wide noise lays them out.
    #[inline(always)]
    pub(super) fn codes(&self, [x, y, z]: [u8; 3]) -> u32 {
        let edge = |a: i32, b: i32| {
            let hash = self.permute(self.permute(x.into(), a), i32::from(y) + b);
            self.gradients.0[usize::from(z.wrapping_add(hash as u8))]
        };
        u32::from_le_bytes([edge(0, 0), edge(1, 0), edge(0, 1), edge(1, 1)])
    }
}

/// Every byte, in the order that the game shuffles them into. This is most of what a new seed costs.
#[inline(always)]
fn shuffled<S: Clone>(source: &mut S, below: impl Fn(&mut S, i32) -> i32) -> [u8; 256] {
    // A copy stays in registers.
    let mut local = source.clone();
    let mut bytes: [u8; 256] = std::array::from_fn(|i| i as u8);
    for i in 0..256 {
        // The remainder changes nothing, and spares a check of the bounds.
        bytes.swap(i, (i + below(&mut local, 256 - i as i32) as usize) % 256);
    }
    *source = local;
    bytes
}

#[inline(always)]
fn wrap<T: Real>(value: f64) -> f64 {
    // This short cut changes no value. It spares a library call on CPUs that cannot round down.
    if value.abs() < PERIOD / 4.0 {
        return value;
    }
    let periods = (value / PERIOD + 0.5).floor();
    value - if T::DOUBLE { periods as i64 as f64 } else { periods } * PERIOD
}

/// `value.floor() as i32`, without the library call that some CPUs need for it.
#[inline(always)]
pub(super) fn floor_to_int(value: f64) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub((value < f64::from(truncated)).into())
}

#[inline(always)]
pub(super) fn fade<T: Real>(t: T) -> T {
    t * t * t * (t * (t * T::from_f64(6.0) - T::from_f64(15.0)) + T::from_f64(10.0))
}

#[inline(always)]
pub(super) fn lerp<T: Real>(t: T, a: T, b: T) -> T {
    a + t * (b - a)
}
