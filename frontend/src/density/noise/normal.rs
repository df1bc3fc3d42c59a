//! The layers and declared ranges of the noises that files define.

use super::{Layer, Noise, NoiseShape, Normalize, SECOND_SET, Seeding, first_share, power_of_two};
use crate::density::range::Range;

/// The standard deviation of one octave.
const OCTAVE_DEVIATION: f64 = 0.2702247831245211;
/// The game's literals for the two fractions.
const THIRD: f64 = 0.3333333333333333;
const SIXTH: f64 = 0.16666666666666666;
/// 26.3 declares a range of this many standard deviations to either side.
const DECLARED_DEVIATIONS: f64 = 6.0;
/// The old era takes an octave to stay within this.
const DECLARED_OCTAVE: f64 = 2.0;

/// An octave that a definition does not leave out.
#[derive(Clone, Copy)]
struct Live {
    /// Its place in the file's list.
    index: i32,
    /// Its entry there.
    factor: f64,
    frequency: f64,
    /// Its share of the whole list, before `factor`.
    share: f64,
}

/// What the modern era derives from a definition.
struct Amplitudes {
    /// One for each live octave.
    each: Vec<f64>,
    sum: f64,
    /// Scales the sum of both sets to a deviation of a third of `sum`.
    normalizer: f64,
}

impl Noise {
    /// The number of the lowest octave that the file lists, whether or not it is left out.
    pub fn first_octave(&self) -> i32 {
        self.list().0
    }

    /// The numbers of the octaves in one set, rising.
    ///
    /// A noise's tables are these octaves of the first set and then the same of the second, which is the
    /// order that [`Layer::octave`] counts in.
    pub fn octave_numbers(&self) -> Vec<i32> {
        let first = self.first_octave();
        self.live().iter().map(|live| first.wrapping_add(live.index)).collect()
    }

    /// The sums of octaves that make this noise.
    ///
    /// A modern noise is one stack. An old one is `(first(p) + second(p · SECOND_SET)) · old_scale`.
    pub fn stacks(&self) -> Vec<Vec<Layer>> {
        let live = self.live();
        let NoiseShape::Modern { base_amplitude, normalize, .. } = self.shape else {
            let set = |start| {
                let layer = |(k, live): (usize, &Live)| {
                    Layer::new(start + k, live.frequency, live.factor, live.share)
                };
                live.iter().enumerate().map(layer).collect()
            };
            return vec![set(0), set(live.len())];
        };

        let amplitudes = self.amplitudes(&live, base_amplitude, normalize);
        let layer = |set: usize, k: usize| {
            let weight = match self.seeding {
                Seeding::Named => (amplitudes.normalizer * amplitudes.each[k]) as f32,
                Seeding::Sequential { .. } => {
                    (live[k].share * live[k].factor) as f32 * (amplitudes.normalizer * base_amplitude) as f32
                }
            };
            Layer::new(set * live.len() + k, live[k].frequency * [1.0, SECOND_SET][set], weight.into(), 1.0)
        };
        // The order of the sum decides its rounding: named noises alternate the two sets, and the others do not.
        let layers = (0..2 * live.len()).map(|n| match self.seeding {
            Seeding::Named => layer(n % 2, n / 2),
            Seeding::Sequential { .. } => layer(n / live.len(), n % live.len()),
        });
        vec![layers.collect()]
    }

    /// What the old era multiplies the sum of the two sets by.
    pub fn old_scale(&self) -> f64 {
        SIXTH / old_deviation(&self.live())
    }

    /// The `base_amplitude` with which 26.3 gives the octaves `kept` the weights that they have in this old noise.
    /// `kept` must start where this noise's list does, and be no longer.
    pub(crate) fn base_amplitude_for(&self, kept: &Self) -> f64 {
        let normalizer = kept.amplitudes(&kept.live(), 1.0, Normalize::Yes).normalizer;
        if normalizer == 0.0 {
            return 1.0;
        }
        let shares = first_share(self.list().1.len()) / first_share(kept.list().1.len());
        self.old_scale() / normalizer * shares
    }

    /// The range that the game declares. It is not a bound: see [`magnitude`](super::magnitude).
    pub fn declared_range(&self) -> Range {
        let live = self.live();
        let limit = match self.shape {
            NoiseShape::Modern { base_amplitude, normalize, .. } => f64::from(
                (self.amplitudes(&live, base_amplitude, normalize).sum * THIRD * DECLARED_DEVIATIONS) as f32,
            ),
            NoiseShape::Old { .. } => {
                let set = live.iter().fold(0.0, |sum, live| sum + live.factor * DECLARED_OCTAVE * live.share);
                (set + set) * self.old_scale()
            }
        };
        Range::within(limit)
    }

    /// The number of the first octave, and the factors from there up.
    fn list(&self) -> (i32, &[f64]) {
        match &self.shape {
            NoiseShape::Modern { base_octave, modifiers, .. } => (*base_octave, modifiers),
            NoiseShape::Old { first_octave, amplitudes } => (*first_octave, amplitudes),
        }
    }

    fn live(&self) -> Vec<Live> {
        let (first, factors) = self.list();
        let mut frequency = power_of_two(first);
        let mut share = first_share(factors.len());
        let mut live = Vec::new();
        for (index, &factor) in (0..).zip(factors) {
            if factor != 0.0 {
                live.push(Live { index, factor, frequency, share });
                // Past 1,024 entries every share is NaN. One octave says so as well as millions would.
                if share.is_nan() {
                    break;
                }
            }
            frequency *= 2.0;
            share /= 2.0;
        }
        live
    }

    fn amplitudes(&self, live: &[Live], base: f64, normalize: Normalize) -> Amplitudes {
        let first = if normalize == Normalize::No { base } else { base * first_share(self.list().1.len()) };
        let each: Vec<f64> =
            live.iter().map(|live| first * power_of_two(-live.index) * live.factor).collect();
        let mut sum = compensated_sum(&each);
        let square = |value: f64| value * value;
        let deviation = each.iter().fold(0.0, |sum, a| sum + square(OCTAVE_DEVIATION * a)).sqrt();
        let mut normalizer = if deviation == 0.0 { 0.0 } else { sum * THIRD / (deviation * 2f64.sqrt()) };
        if normalize == Normalize::Legacy && normalizer != 0.0 {
            let old = base * 0.5 * THIRD / old_deviation(live);
            sum *= old / normalizer;
            normalizer = old;
        }
        Amplitudes { each, sum, normalizer }
    }
}

/// The old era's estimate of a noise's deviation, from how many octaves it spans.
fn old_deviation(live: &[Live]) -> f64 {
    // With no octave, the game subtracts the greatest integer from the least, which wraps to 1.
    let span = live.first().zip(live.last()).map_or(1, |(first, last)| last.index - first.index);
    0.1 * (1.0 + 1.0 / f64::from(span + 1))
}

/// Kahan's sum, which is what Java's streams compute.
fn compensated_sum(values: &[f64]) -> f64 {
    let mut sum = 0.0;
    let mut error = 0.0;
    for value in values {
        let term = value - error;
        let next = sum + term;
        error = (next - sum) - term;
        sum = next;
    }
    sum - error
}
