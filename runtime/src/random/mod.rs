//! The game's two random sources, and the factories that derive sources from names and positions.

mod split;
#[cfg(test)]
mod tests;

use md5::{Digest, Md5};

pub use self::split::SplitLcg;

/// The legacy source: a 48-bit linear congruential generator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lcg(u64);

impl Lcg {
    const MULTIPLIER: u64 = 0x5_DEEC_E66D;
    const INCREMENT: u64 = 11;
    const MASK: u64 = (1 << 48) - 1;

    /// The source for `seed`, of which only the low 48 bits matter.
    #[inline]
    pub fn new(seed: i64) -> Self {
        Self((seed as u64 ^ Self::MULTIPLIER) & Self::MASK)
    }

    #[inline]
    fn bits(&mut self, count: u32) -> i32 {
        self.0 = self.0.wrapping_mul(Self::MULTIPLIER).wrapping_add(Self::INCREMENT) & Self::MASK;
        (self.0 >> (48 - count)) as i32
    }

    /// Any `i32`.
    #[inline]
    pub fn int(&mut self) -> i32 {
        self.bits(32)
    }

    /// An `i64`, from two steps.
    #[inline]
    pub fn long(&mut self) -> i64 {
        (i64::from(self.int()) << 32).wrapping_add(self.int().into())
    }

    /// A number in [0, 1).
    #[inline]
    pub fn float(&mut self) -> f32 {
        self.bits(24) as f32 * FLOAT_UNIT
    }

    /// The next `N` values of [`float`](Self::float). Each is found from the present state, so none waits for the last.
    #[inline(always)]
    pub fn floats<const N: usize>(&mut self) -> [f32; N] {
        let start = self.0;
        let mut multiplier = 1_u64;
        let mut increment = 0_u64;
        let mut floats = [0.0; N];
        for float in &mut floats {
            multiplier = multiplier.wrapping_mul(Self::MULTIPLIER);
            increment = increment.wrapping_mul(Self::MULTIPLIER).wrapping_add(Self::INCREMENT);
            self.0 = start.wrapping_mul(multiplier).wrapping_add(increment) & Self::MASK;
            *float = (self.0 >> 24) as i32 as f32 * FLOAT_UNIT;
        }
        floats
    }

    /// A number in [0, 1), from two steps.
    #[inline]
    pub fn double(&mut self) -> f64 {
        ((i64::from(self.bits(26)) << 27) + i64::from(self.bits(27))) as f64 * DOUBLE_UNIT
    }

    /// A number in `0..bound`. `bound` must be positive.
    #[inline]
    pub fn below(&mut self, bound: i32) -> i32 {
        if bound & (bound - 1) == 0 {
            return ((i64::from(bound) * i64::from(self.bits(31))) >> 31) as i32;
        }
        loop {
            let draw = self.bits(31);
            let value = draw % bound;
            if (draw - value).checked_add(bound - 1).is_some() {
                return value;
            }
        }
    }

    /// Discards `steps` steps, in logarithmic time.
    pub fn skip(&mut self, mut steps: u64) {
        let mut multiplier = Self::MULTIPLIER;
        let mut increment = Self::INCREMENT;
        while steps != 0 {
            if steps & 1 == 1 {
                self.0 = self.0.wrapping_mul(multiplier).wrapping_add(increment) & Self::MASK;
            }
            increment = increment.wrapping_mul(multiplier.wrapping_add(1));
            multiplier = multiplier.wrapping_mul(multiplier);
            steps >>= 1;
        }
    }
}

/// The modern source: Xoroshiro128++.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Xoro(u64, u64);

impl Xoro {
    const GOLD: u64 = 0x9E37_79B9_7F4A_7C15;
    const SILVER: u64 = 0x6A09_E667_F3BC_C909;

    /// The source for `seed`.
    #[inline]
    pub fn new(seed: i64) -> Self {
        let start = seed as u64 ^ Self::SILVER;
        Self::from_state(mix(start), mix(start.wrapping_add(Self::GOLD)))
    }

    /// The source with this state, unless that is the zero state, which would never change.
    #[inline]
    pub fn from_state(a: u64, b: u64) -> Self {
        if a | b == 0 { Self(Self::GOLD, Self::SILVER) } else { Self(a, b) }
    }

    #[inline]
    fn step(&mut self) -> u64 {
        let Self(a, b) = *self;
        let both = a ^ b;
        *self = Self(a.rotate_left(49) ^ both ^ (both << 21), both.rotate_left(28));
        a.wrapping_add(b).rotate_left(17).wrapping_add(a)
    }

    /// Any `i32`.
    #[inline]
    pub fn int(&mut self) -> i32 {
        self.step() as i32
    }

    /// Any `i64`.
    #[inline]
    pub fn long(&mut self) -> i64 {
        self.step() as i64
    }

    /// A number in [0, 1).
    #[inline]
    pub fn float(&mut self) -> f32 {
        (self.step() >> 40) as i32 as f32 * FLOAT_UNIT
    }

    /// A number in [0, 1).
    #[inline]
    pub fn double(&mut self) -> f64 {
        (self.step() >> 11) as i64 as f64 * DOUBLE_UNIT
    }

    /// A number in `0..bound`. `bound` must be positive.
    #[inline]
    pub fn below(&mut self, bound: i32) -> i32 {
        let bound = bound as u32;
        loop {
            let product = u64::from(self.step() as u32) * u64::from(bound);
            // The first test nearly always passes, and saves the division.
            if product as u32 >= bound || product as u32 >= bound.wrapping_neg() % bound {
                return (product >> 32) as i32;
            }
        }
    }
}

const FLOAT_UNIT: f32 = 1.0 / (1 << 24) as f32;
const DOUBLE_UNIT: f64 = 1.0 / (1u64 << 53) as f64;

/// Spreads every bit of `value` over the whole word.
#[inline]
pub(crate) fn mix(mut value: u64) -> u64 {
    value = (value ^ (value >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    value = (value ^ (value >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ (value >> 31)
}

/// A source of either family.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// The legacy family.
    Lcg(Lcg),
    /// The modern family.
    Xoro(Xoro),
}

macro_rules! draw {
    ($(#[$doc:meta] $name:ident($($argument:ident)?) -> $type:ty;)*) => {$(
        #[$doc]
        #[inline]
        pub fn $name(&mut self $(, $argument: i32)?) -> $type {
            match self {
                Self::Lcg(source) => source.$name($($argument)?),
                Self::Xoro(source) => source.$name($($argument)?),
            }
        }
    )*};
}

impl Source {
    /// The source for `seed`, of the legacy family if `legacy`.
    pub fn new(seed: i64, legacy: bool) -> Self {
        if legacy { Self::Lcg(Lcg::new(seed)) } else { Self::Xoro(Xoro::new(seed)) }
    }

    draw! {
        /// Any `i32`.
        int() -> i32;
        /// An `i64`.
        long() -> i64;
        /// A number in [0, 1).
        float() -> f32;
        /// A number in [0, 1).
        double() -> f64;
        /// A number in `0..bound`. `bound` must be positive.
        below(bound) -> i32;
    }

    /// True or false. The legacy family takes the highest bit of a step, and the modern one the lowest.
    pub fn bool(&mut self) -> bool {
        match self {
            Self::Lcg(source) => source.bits(1) == 1,
            Self::Xoro(source) => source.step() & 1 == 1,
        }
    }

    /// Draws a factory of this source's family.
    pub fn factory(&mut self) -> Factory {
        match self {
            Self::Lcg(source) => Factory::Lcg(source.long()),
            Self::Xoro(source) => Factory::Xoro(source.step(), source.step()),
        }
    }
}

/// Hands out a fresh source for each name or block position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factory {
    /// The legacy family, with its key.
    Lcg(i64),
    /// The modern family, with its key.
    Xoro(u64, u64),
}

impl Factory {
    /// The factory that a dimension derives everything from.
    pub fn root(seed: i64, legacy: bool) -> Self {
        Source::new(seed, legacy).factory()
    }

    /// The source for `name`. An id must be in its full form.
    pub fn named(&self, name: &str) -> Source {
        match *self {
            Self::Lcg(key) => {
                let hash = name
                    .encode_utf16()
                    .fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
                Source::Lcg(Lcg::new(i64::from(hash) ^ key))
            }
            Self::Xoro(a, b) => {
                let digest = u128::from_be_bytes(Md5::digest(name).into());
                Source::Xoro(Xoro::from_state((digest >> 64) as u64 ^ a, digest as u64 ^ b))
            }
        }
    }

    /// The source for a position.
    #[inline]
    pub fn at(&self, x: i32, y: i32, z: i32) -> Source {
        let hash = position_hash(x, y, z);
        match *self {
            Self::Lcg(key) => Source::Lcg(Lcg::new(hash ^ key)),
            Self::Xoro(a, b) => Source::Xoro(Xoro::from_state(hash as u64 ^ a, b)),
        }
    }
}

/// The game's hash of a block position. Its x product wraps at 32 bits, and its z product does not.
#[inline]
pub fn position_hash(x: i32, y: i32, z: i32) -> i64 {
    let q = i64::from(x.wrapping_mul(3_129_871)) ^ (i64::from(z) * 116_129_781) ^ i64::from(y);
    q.wrapping_mul(42_317_861).wrapping_add(11).wrapping_mul(q) >> 16
}
