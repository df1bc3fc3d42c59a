//! Random numbers that depend only on the world's seed, a purpose and a place.

use std::ops::RangeInclusive;

/// What is being rolled. The numbers are part of every world's terrain.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Feature = 1,
    Undergrowth = 2,
    FlowerPatch = 3,
    Clearing = 4,
    Castle = 5,
    Turkeys = 6,
}

/// SplitMix64's step from one state to the next.
const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// A SplitMix64 stream.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dice(u64);

impl Dice {
    pub fn new(seed: i64, purpose: Purpose) -> Self {
        Self(mix(mix(seed as u64) ^ purpose as u64))
    }

    /// The stream of the place `[x, z]`. This one does not move on.
    pub fn at(self, [x, z]: [i32; 2]) -> Self {
        Self(mix(self.0 ^ (u64::from(x as u32) << 32 | u64::from(z as u32))))
    }

    /// From 0 up to, but not including, `count`.
    pub fn below(&mut self, count: u32) -> u32 {
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        (((mix(self.0) >> 32) * u64::from(count)) >> 32) as u32
    }

    pub fn within(&mut self, range: RangeInclusive<i32>) -> i32 {
        range.start() + self.below(range.end().abs_diff(*range.start()) + 1) as i32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        // A power of two that an `f32` divides by exactly.
        const STEPS: u32 = 1 << 16;
        low + (high - low) * (self.below(STEPS) as f32 / STEPS as f32)
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        self.below(100) < chance
    }

    /// One of `choices`, each with its chance in a thousand, or none for what remains.
    pub fn per_mille<T: Copy>(&mut self, choices: &[(T, u32)]) -> Option<T> {
        let mut roll = self.below(1000);
        for &(choice, chance) in choices {
            match roll.checked_sub(chance) {
                Some(rest) => roll = rest,
                None => return Some(choice),
            }
        }
        None
    }

    /// One of `choices` with equal chances, if there are any.
    pub fn pick<T>(&mut self, mut choices: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = choices.clone().count() as u32;
        choices.nth(self.below(count) as usize)
    }
}

/// SplitMix64's finaliser.
fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
