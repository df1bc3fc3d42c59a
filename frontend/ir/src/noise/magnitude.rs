//! A true bound on a sum of octaves.

use super::Layer;

/// The greatest value of one octave, and of one smeared octave. [`magnitude`] derives them.
const PLAIN: f64 = 1.037;
const SMEARED: f64 = 1.537;

/// A bound on the absolute value of the stack `layers`, in either float type and for any seed, rounding included.
/// It holds wherever every coordinate times its frequency is below 2⁸⁰ in magnitude, and is infinite if
/// the stack may overflow or be NaN there.
///
/// # Why it holds
///
/// Below 2⁸⁰ wrapping does not saturate, so a sample's fractions `u`, `v`, `w` lie in [0, 1]. An octave is
/// a weighted mean of eight corner values. A gradient has two components of ±1 and a zero, so a corner's
/// value is at most the sum of the two largest of its three distances from the sample. The mean of those
/// sums peaks at 1.03636.
///
/// Smearing lowers the `v` of the corner values and leaves the weights alone. It takes off a whole number
/// of steps, and none at all if the step is above 1.001, since what it divides by the step is at most 1.
/// Otherwise it takes off at most `v + 2·10⁻⁷`, so a corner's distance along y is still at most
/// `1 + 2·10⁻⁷`, and its value at most that plus the larger of its other two distances. The mean of that
/// larger distance peaks at 0.53536. With a small step, and `v` near 1, octaves do come close to the total.
///
/// Rounding in `f32` moves an octave by less than 10⁻⁴, which the constants' margins cover. After that a
/// term is rounded at most twice and then once for each layer, and may gain a subnormal's last place.
pub fn magnitude(layers: &[Layer]) -> f64 {
    let underflow = f64::from(f32::from_bits(1));
    let term = |layer: &Layer| layer.weight.abs() * peak(layer.smear) * layer.falloff.abs() + underflow;
    let rounding = 1.0 + (layers.len() + 2) as f64 * f64::from(f32::EPSILON);
    let bound = layers.iter().map(term).fold(0.0, |sum, term| sum + term) * rounding;
    if bound <= f64::from(f32::MAX) { bound } else { f64::INFINITY }
}

fn peak(smear: Option<f64>) -> f64 {
    match smear {
        None => PLAIN,
        Some(step) if !(step > 0.0 && step.is_finite()) => f64::INFINITY,
        Some(step) if step > 1.001 => PLAIN,
        Some(_) => SMEARED,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mean over a cell's corners of the largest value that any gradient gives.
    fn worst_case([u, v, w]: [f64; 3], drop: f64) -> f64 {
        let fade = |t: f64| t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
        let corner = |n: u32| {
            let far = [n & 1, n >> 1 & 1, n >> 2].map(f64::from);
            let weight: f64 = [u, v, w].iter().zip(far).map(|(t, far)| fade(1.0 - (t - far).abs())).product();
            let [a, b, c] = [u - far[0], v - drop - far[1], w - far[2]].map(f64::abs);
            weight * (a + b + c - a.min(b).min(c))
        };
        (0..8).map(corner).sum()
    }

    /// Searches a grid, and then ever smaller steps around its best point.
    fn peak_of(f: impl Fn([f64; 3]) -> f64) -> f64 {
        let mut best = [0.5; 3];
        for step in [0.05, 0.005, 0.0005] {
            let centre = best;
            let near = |n: i32| {
                let offsets = [n % 21, n / 21 % 21, n / 441];
                [0, 1, 2].map(|i| (centre[i] + f64::from(offsets[i] - 10) * step).clamp(0.0, 1.0))
            };
            let scored = (0..21 * 21 * 21).map(near).map(|p| (f(p), p));
            best = scored.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
        }
        f(best)
    }

    #[test]
    fn the_peaks_are_just_above_the_worst_gradients() {
        let plain = peak_of(|p| worst_case(p, 0.0));
        let smeared = peak_of(|p| worst_case(p, p[1]));
        assert!((2e-4..2e-3).contains(&(PLAIN - plain)), "{plain}");
        assert!((2e-4..2e-3).contains(&(SMEARED - smeared)), "{smeared}");
    }

    #[test]
    fn a_stack_that_may_overflow_has_no_bound() {
        let of = |weight, falloff| magnitude(&[Layer::new(0, 1.0, weight, falloff)]);
        assert!((1.55..1.56).contains(&of(-3.0, 0.5)));
        assert_eq!(of(f64::MAX, 1e-300), f64::INFINITY);
        assert_eq!(of(1.0, f64::NAN), f64::INFINITY);
        assert_eq!(magnitude(&[]), 0.0);
    }
}
