//! Choices drawn from bytes.

use std::ops::RangeInclusive;

use arbitrary::Unstructured;

pub(super) struct Dice<'a> {
    bytes: Unstructured<'a>,
    /// Whether extreme numbers are on offer. They soon turn a whole graph into NaN, so half the cases go without.
    pub awkward: bool,
}

impl<'a> Dice<'a> {
    pub fn new(bytes: Unstructured<'a>) -> Self {
        let mut dice = Self { bytes, awkward: false };
        dice.awkward = dice.one_in(2);
        dice
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.bytes.choose_index(count).unwrap_or(0)
    }

    pub fn between(&mut self, range: RangeInclusive<i32>) -> i32 {
        let first = *range.start();
        self.bytes.int_in_range(range).unwrap_or(first)
    }

    /// False once the bytes have run out.
    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    /// As `one_in`, but never in a case that is not awkward.
    pub fn oddly(&mut self, count: usize) -> bool {
        self.one_in(count) && self.awkward
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// An index, as likely as its weight.
    pub fn weighted(&mut self, weights: &[usize]) -> usize {
        let mut rest = self.below(weights.iter().sum());
        let spent = |&weight: &usize| rest.checked_sub(weight).map(|left| rest = left).is_none();
        weights.iter().position(spent).unwrap_or(0)
    }

    pub fn seed(&mut self) -> i64 {
        self.bytes.arbitrary().unwrap_or(0)
    }

    /// A number that any value field accepts.
    pub fn value(&mut self) -> f64 {
        if self.oddly(4) {
            return self.pick(&[-0.0, 0.0, 1e6, -1e6, 1e-45, -1e-38, 1e-20, 4096.0, 0.99999994, 5e-324]);
        }
        match self.below(4) {
            0 => self.pick(&[0.0, 1.0, -1.0, 0.5, 2.0, -0.5, 3.0, 0.25, -2.0, 4.0, 1.5, 64.0]),
            1 => f64::from(self.between(-100..=100)) / 100.0,
            2 => f64::from(self.between(-16..=16)) / 8.0,
            _ => f64::from(self.between(-3000..=3000)) / 1000.0,
        }
    }

    /// Values in the order that `interval_select` demands.
    pub fn ascending(&mut self, count: usize) -> Vec<f64> {
        let mut values: Vec<_> = (0..count).map(|_| self.value()).collect();
        values.sort_by(f64::total_cmp);
        values
    }

    /// A coordinate near the origin, where gradients have their slopes.
    pub fn near(&mut self) -> i32 {
        match self.below(3) {
            0 => 16 * self.between(-3..=3),
            1 => self.between(-4..=4),
            _ => self.between(-70..=70),
        }
    }

    /// A coordinate anywhere, with the places where arithmetic changes its behaviour well covered.
    pub fn far(&mut self) -> i32 {
        let edge = match self.below(3) {
            0 => self.between(-3000..=3000),
            1 => self.between(-30_000_000..=30_000_000),
            _ => self.pick(&[98_000, 370_720, 1 << 24, -(1 << 24), 1 << 25, 1 << 30, i32::MAX, i32::MIN]),
        };
        edge.saturating_add(self.between(-20..=20))
    }

    /// A coordinate in a node's field.
    pub fn coordinate(&mut self) -> i32 {
        if self.oddly(6) { self.far() } else { self.near() }
    }
}
