//! Finding the entry of a parameter list that is nearest to a climate.
//!
//! Entries often tie. The game then keeps the entry that it found last if that is among them, and otherwise takes
//! the first in the order of its tree's leaves. [`Tree`] is that search, plainly. [`Index`] gets the same answers
//! quickly: it takes from the tree only each entry's *rank*, its place among the leaves.

mod groups;
mod index;
mod tree;
mod wide;

use orogen_frontend::biome::{QUANTA, Region};

pub use self::index::{Index, Searcher};
pub use self::tree::Tree;

/// The six parameters at one place, quantised, and no farther than [`FARTHEST`] from 0.
pub type Climate = [i32; 6];

/// Keeps a distance within an `i64`. Beyond this the game's own sums begin to wrap, and its answers mean nothing.
pub const FARTHEST: i32 = 1_200_000_000;

/// A function's value as a parameter of a [`Climate`].
#[inline(always)]
pub fn parameter(value: f64) -> i32 {
    // This is `quantise` with its range cut first, which is cheaper.
    (value as f32 * QUANTA).clamp(-FARTHEST as f32, FARTHEST as f32) as i32
}

/// The square of the distance between them.
#[inline(always)]
pub fn distance(region: &Region, climate: &Climate) -> i64 {
    let mut sum = i64::from(region.offset).pow(2);
    for (span, &value) in region.spans.iter().zip(climate) {
        sum += span.misfit(value.into());
    }
    sum
}

/// The square of the distance from `value` to the span from `min` to `max`, rounded.
#[inline(always)]
fn misfit_in_f32(min: f32, max: f32, value: f32) -> f32 {
    // Unlike `f32::max`, this is one instruction.
    let greater = |a: f32, b: f32| if a > b { a } else { b };
    let gap = greater(greater(min - value, value - max), 0.0);
    gap * gap
}

/// What a search finds when it has no hint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Found {
    /// The lowest rank among the nearest entries.
    pub rank: u32,
    /// That entry's biome.
    pub biome: u16,
    /// Whether an entry of another biome is just as near, so that a hint could change the biome.
    pub is_contested: bool,
}

impl Found {
    /// The outcome of a tie.
    #[inline(always)]
    fn tie(self, other: Self) -> Self {
        let is_contested = self.is_contested || other.is_contested || self.biome != other.biome;
        Self { is_contested, ..if other.rank < self.rank { other } else { self } }
    }
}

/// The best of the entries that were tried so far.
#[derive(Clone, Copy)]
struct Nearest {
    distance: i64,
    found: Found,
}

impl Nearest {
    const NONE: Self = Self { distance: i64::MAX, found: Found { rank: 0, biome: 0, is_contested: false } };

    #[inline(always)]
    fn include(&mut self, other: Self) {
        if other.distance < self.distance {
            *self = other;
        } else if other.distance == self.distance {
            self.found = self.found.tie(other.found);
        }
    }
}
