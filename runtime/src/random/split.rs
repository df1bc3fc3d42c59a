//! The legacy source in 32-bit arithmetic, so that a loop over many sources vectorises.

use super::{FLOAT_UNIT, Lcg};

/// The state of an [`Lcg`], in two parts.
#[derive(Clone, Copy, Debug)]
pub struct SplitLcg {
    /// Its upper 32 bits.
    pub high: u32,
    /// Its lower 16. The product of two such parts fits 32 bits, with room for a third.
    pub low: u32,
}

impl SplitLcg {
    #[inline(always)]
    fn of(bits: u64) -> Self {
        Self { high: (bits >> 16) as u32, low: bits as u32 & 0xFFFF }
    }

    /// As [`Lcg::floats`].
    #[inline(always)]
    pub fn floats<const N: usize>(&mut self) -> [f32; N] {
        let start = *self;
        let mut multiplier = 1_u64;
        let mut increment = 0_u64;
        let mut floats = [0.0; N];
        for float in &mut floats {
            multiplier = multiplier.wrapping_mul(Lcg::MULTIPLIER);
            increment = increment.wrapping_mul(Lcg::MULTIPLIER).wrapping_add(Lcg::INCREMENT);
            *self = start.times_plus(multiplier, increment);
            *float = (self.high >> 8) as i32 as f32 * FLOAT_UNIT;
        }
        floats
    }

    #[inline(always)]
    fn times_plus(self, multiplier: u64, increment: u64) -> Self {
        let factor = Self::of(multiplier);
        let term = Self::of(increment);
        let low = self.low * factor.low + term.low;
        let product =
            self.high.wrapping_mul(multiplier as u32).wrapping_add(self.low.wrapping_mul(factor.high));
        Self { high: product.wrapping_add(term.high).wrapping_add(low >> 16), low: low & 0xFFFF }
    }
}

impl From<Lcg> for SplitLcg {
    #[inline]
    fn from(whole: Lcg) -> Self {
        Self::of(whole.0)
    }
}

impl From<SplitLcg> for Lcg {
    #[inline]
    fn from(split: SplitLcg) -> Self {
        Self(u64::from(split.high) << 16 | u64::from(split.low))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_draws_what_the_whole_source_does() {
        let mut whole = Lcg::new(-5);
        let mut split = SplitLcg::from(whole.clone());
        for _ in 0..10_000 {
            assert_eq!(split.floats::<6>(), [(); 6].map(|()| whole.float()));
        }
        assert_eq!(Lcg::from(split), whole);
    }
}
