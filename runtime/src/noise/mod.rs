//! Seeded noise: octaves and their sums, the End's islands, and Orogen's own value noise.
//!
//! `f32` stands for the modern era and `f64` for the old one.
//!
//! The routines that fill vectors take one mask word for each, and at most [`MAX_VECTORS`] of them. Lanes
//! that are masked off may hold anything, and may be given anything. All of them are stateless, allocate
//! nothing, and give the bits of the scalar code at every [`Simd`](crate::Simd) level.

mod islands;
mod octave;
#[cfg(feature = "graphs")]
mod seeding;
mod stack;
mod tables;
#[cfg(all(test, feature = "graphs"))]
mod tests;
mod value;
mod wide;

pub use self::islands::{Islands, simplex};
pub use self::octave::Octave;
pub use self::stack::Stack;
pub use self::tables::Tables;
pub use self::value::ValueNoise;
pub use crate::lanes::MAX_VECTORS;

/// The positions of the bits that are set, rising.
#[inline(always)]
fn set_bits(mask: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut rest = mask.into();
    std::iter::from_fn(move || {
        if rest == 0 {
            return None;
        }
        let bit = rest.trailing_zeros() as usize;
        rest &= rest - 1;
        Some(bit)
    })
}

/// Gives each wanted lane of `out` the value `f(vector, lane)`.
#[inline(always)]
fn fill_lanes<T>(mask: &[u16], out: &mut [crate::Lanes<T>], mut f: impl FnMut(usize, usize) -> T) {
    for (vector, (&mask, out)) in mask.iter().zip(out).enumerate() {
        for lane in set_bits(mask) {
            out[lane] = f(vector, lane);
        }
    }
}
