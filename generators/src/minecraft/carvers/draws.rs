//! Drawing numbers from providers.

use orogen_frontend::carver::{FloatProvider, IntProvider, Normal};
use orogen_runtime::random::Lcg;

/// A random source, with the spare that the game keeps from each pair of normal numbers.
#[derive(Clone)]
pub(super) struct Draws {
    /// A new seed leaves the spare as it is.
    pub lcg: Lcg,
    spare: Option<f64>,
}

impl Draws {
    pub fn new(seed: i64) -> Self {
        Self { lcg: Lcg::new(seed), spare: None }
    }

    #[inline]
    pub fn float(&mut self, provider: &FloatProvider) -> f32 {
        match *provider {
            FloatProvider::Constant(value) => value,
            FloatProvider::Uniform { min, max } => self.lcg.float() * (max - min) + min,
            FloatProvider::Trapezoid { min, max, plateau } => {
                let slope = ((max - min) - plateau) / 2.0;
                (min + self.lcg.float() * ((max - min) - slope)) + self.lcg.float() * slope
            }
            FloatProvider::Normal(normal) => self.normal(normal),
        }
    }

    /// The loader bounds how deep providers nest, so this may recurse.
    pub fn integer(&mut self, provider: &IntProvider) -> i32 {
        match *provider {
            IntProvider::Constant(value) => value,
            IntProvider::Uniform { min, max } => self.between(min, max),
            IntProvider::Biased { min, max, draws } => {
                min + (0..draws).fold(max - min, |greatest, _| self.between(0, greatest))
            }
            IntProvider::Trapezoid { min, max, plateau } => {
                let slope = (max - min - plateau) / 2;
                self.between(min, max - slope) + self.between(0, slope)
            }
            IntProvider::Triangle { max } => self.between(0, max) - self.between(0, max),
            IntProvider::BiasedHeight { min, max, inner } => {
                let bound = self.between(0, max - min - inner) + inner;
                min + self.lcg.below(bound)
            }
            IntProvider::VeryBiasedHeight { min, max, inner } => {
                let first = self.pick(min + inner, max);
                let second = self.pick(min, first - 1);
                // Only anchors at an absurd sea level can overflow here, and the game would then fail.
                let widest = min.saturating_add(i32::MAX - 1);
                self.pick(min, second.saturating_add(inner - 1).min(widest))
            }
            IntProvider::Normal(normal) => self.normal(normal) as i32,
            IntProvider::Clamped { ref source, min, max } => self.integer(source).clamp(min, max),
            IntProvider::Weighted(ref entries) => {
                let draw = self.lcg.below(entries[entries.len() - 1].running_weight);
                self.integer(&entries[entries.partition_point(|entry| entry.running_weight <= draw)].provider)
            }
        }
    }

    /// It draws even if the two are equal.
    #[inline]
    fn between(&mut self, min: i32, max: i32) -> i32 {
        min + self.lcg.below(max - min + 1)
    }

    /// It draws only if there is a choice.
    fn pick(&mut self, min: i32, max: i32) -> i32 {
        if min >= max { min } else { self.between(min, max) }
    }

    fn normal(&mut self, Normal { mean, deviation, min, max }: Normal) -> f32 {
        (mean + self.standard_normal() as f32 * deviation).clamp(min, max)
    }

    /// Marsaglia's polar method.
    fn standard_normal(&mut self) -> f64 {
        if let Some(spare) = self.spare.take() {
            return spare;
        }
        loop {
            let u = 2.0 * self.lcg.double() - 1.0;
            let v = 2.0 * self.lcg.double() - 1.0;
            let square = u * u + v * v;
            if square > 0.0 && square < 1.0 {
                let scale = (-2.0 * libm::log(square) / square).sqrt();
                self.spare = Some(v * scale);
                return u * scale;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first two values of `new java.util.Random(42).nextGaussian()`.
    #[test]
    fn normal_numbers_are_javas_and_the_spare_outlives_a_new_seed() {
        let mut draws = Draws::new(42);
        assert_eq!(draws.standard_normal(), 1.1419053154730547);
        draws.lcg = Lcg::new(7);
        assert_eq!(draws.standard_normal(), 0.9194079489827879);
        assert_eq!(draws.lcg, Lcg::new(7));
    }
}
