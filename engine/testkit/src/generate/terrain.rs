//! Random functions with the shape of terrain: rock below, sky above, and noise that matters only between.
//! Bounds decide most of such a function, and next to none of an arbitrary one.

use serde_json::{Value, json};

use super::function::{Builder, clamp, range_choice};

impl Builder<'_> {
    pub(super) fn terrain(&mut self) -> Value {
        let mut density =
            if self.dice.one_in(5) { self.ground() } else { self.interpolated(|this| this.ground()) };
        for _ in 0..self.dice.below(5) {
            density = self.refine(density, true);
        }
        density
    }

    fn ground(&mut self) -> Value {
        let (middle, half) = (self.dice.between(-24..=24), self.dice.pick(&[64, 16, 200, 3]));
        let steepness = self.dice.pick(&[0.125, 1.0, 0.02, -0.25]) * f64::from(half);
        let mut density = self.ramp("y", [middle - half, middle + half], [steepness, -steepness]);
        if !self.dice.one_in(4) {
            let relief = self.cache(Self::relief);
            density = self.binary("add", density, relief);
        }
        for _ in 0..self.dice.below(5) {
            density = self.refine(density, false);
        }
        density
    }

    /// A function of x and z alone.
    fn relief(&mut self) -> Value {
        let mut noise = self.noise();
        noise["y_scale"] = 0.into();
        if self.dice.one_in(2) {
            return noise;
        }
        let mut node = self.spline_node(1);
        if node["spline"].is_object() {
            node["spline"]["coordinate"] = noise;
        }
        node
    }

    /// One of the steps that packs apply to a density. `outer` ones come after the interpolation.
    fn refine(&mut self, density: Value, outer: bool) -> Value {
        let size = 1 + self.dice.below(5);
        let detail = match self.dice.below(4) {
            0 => self.noise(),
            1 if outer => self.interpolated(|this| this.function(size)),
            1 => self.blended_noise(),
            2 => clamp(self.function(size), -1.0, 1.0),
            _ => self.function(size),
        };
        let amount = self.dice.pick(&[0.64, 1.0, 4.0, 0.1, -1.0]);
        let swap = self.dice.one_in(2);
        let either =
            |this: &Self, kind, a, b| if swap { this.binary(kind, b, a) } else { this.binary(kind, a, b) };
        match self.dice.below(12) {
            0 | 1 => either(self, "add", density, self.binary("mul", amount, detail)),
            2 => either(self, "min", density, self.binary("add", detail, amount)),
            3 => either(self, "max", density, self.binary("add", detail, -amount)),
            4 => either(self, "mul", density, amount.into()),
            5 => either(self, "mul", density, self.binary("add", self.unary("abs", detail), 0.5)),
            6 => {
                let kind = self.dice.pick(&[
                    "squeeze",
                    "quarter_negative",
                    "half_negative",
                    "cube",
                    "blend_density",
                ]);
                self.unary(kind, density)
            }
            7 => either(self, "add", density, json!({"type": "beardifier"})),
            8 => range_choice(density.clone(), [-1e6, amount], density, detail),
            9 => {
                let (from, to) = (self.dice.near(), self.dice.between(1..=40));
                let band = self.ramp("y", [-128, 128], [-128.0, 128.0]);
                let caves = range_choice(band, [from, from + to].map(f64::from), detail, 64.into());
                either(self, "min", density, caves)
            }
            10 => self.fade(density),
            _ => clamp(density, -amount.abs(), amount.abs()),
        }
    }

    /// Blends `density` into a constant over a few heights, as at the top and bottom of a world.
    fn fade(&mut self, density: Value) -> Value {
        let (from, span, target) = (self.dice.near(), self.dice.pick(&[24, -16, 1]), self.dice.value());
        let alpha = self.ramp("y", [from, from + span], [0.0, 1.0]);
        if self.modern() {
            return json!({"type": "lerp", "alpha": alpha, "first": target, "second": density});
        }
        self.binary("add", target, self.binary("mul", alpha, self.binary("add", -target, density)))
    }
}
