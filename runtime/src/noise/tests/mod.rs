//! The plain noises are held to the game's values, and the wide ones to the plain ones.

mod flat;
mod game;
mod stacks;

use std::fmt::Debug;

use orogen_testkit::same_bits;

use super::{MAX_VECTORS, set_bits};
use crate::random::Source;
use crate::{LANES, Lanes, Real, Simd};

/// Draws the inputs of a test.
struct Dice(Source);

impl Dice {
    fn new(seed: i64) -> Self {
        Self(Source::new(seed, false))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.below(bound as i32) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn within(&mut self, limit: f64) -> f64 {
        (2.0 * self.0.double() - 1.0) * limit
    }

    /// A value at which some step of a noise changes its behaviour.
    fn awkward(&mut self) -> f64 {
        let exponent =
            self.pick(&[-1074, -60, 0, 8, 23, 24, 25, 31, 51, 52, 53, 69, 70, 77, 78, 88, 89, 1023]);
        let power = libm::scalbn(1.0, exponent);
        let near = [power, power.next_down(), power.next_up(), 1.5 * power, 0.0, f64::INFINITY, f64::NAN];
        self.pick(&near) * self.pick(&[1.0, -1.0])
    }

    /// The masks of a call: all full, or a mix of full, empty, sparse and partial ones.
    fn masks(&mut self, count: usize) -> Vec<u16> {
        let style = self.below(7);
        let mask = |_| match if style == 6 { self.below(6) } else { style } {
            0 => u16::MAX,
            1 => self.0.int() as u16,
            2 => 1 << self.below(LANES),
            3 => u16::MAX >> self.below(LANES) << self.below(LANES),
            4 => (self.0.int() & self.0.int() & self.0.int()) as u16,
            _ => self.pick(&[0, 0, 0, 0, 0x00F0, u16::MAX]),
        };
        (0..count).map(mask).collect()
    }

    fn vector_count(&mut self) -> usize {
        let any = self.below(MAX_VECTORS + 1);
        self.pick(&[1, 2, any, MAX_VECTORS])
    }
}

/// Asserts that `fill` gives `expected(vector, lane)` in each lane of `mask`, with every instruction set.
#[track_caller]
fn assert_fills<T: Real>(
    case: impl Debug,
    mask: &[u16],
    expected: impl Fn(usize, usize) -> T,
    fill: impl Fn(Simd, &mut [Lanes<T>]),
) {
    let lanes =
        mask.iter().enumerate().flat_map(|(vector, &mask)| set_bits(mask).map(move |lane| (vector, lane)));
    let expected: Vec<_> = lanes.map(|(vector, lane)| (vector, lane, expected(vector, lane))).collect();
    let check = |simd, form: &dyn Debug| {
        let mut out = vec![[T::from_f64(77.0); LANES]; mask.len()];
        fill(simd, &mut out);
        for &(vector, lane, expected) in &expected {
            let got = out[vector][lane];
            assert!(
                same_bits(got, expected),
                "{form:?}, case {case:?}, [{vector}][{lane}]: {got} is not {expected}"
            );
        }
    };
    for simd in Simd::variants() {
        check(simd, &simd);
    }
    #[cfg(target_arch = "x86_64")]
    crate::simd::model::with_each(|model| check(Simd::SCALAR, &model));
}
