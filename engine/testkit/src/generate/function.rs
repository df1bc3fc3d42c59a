//! Random functions, and the node types that have children.

use orogen_frontend::density::graph::Era;
use orogen_frontend::version::GameVersion;
use serde_json::{Value, json};

use super::dice::Dice;
use crate::pack::TestPack;

/// Levels of nodes that multiply work, counted through references.
#[derive(Clone, Copy, Default)]
struct Depth {
    regions: u8,
    scans: u8,
}

impl Depth {
    const MOST: Self = Self { regions: 4, scans: 2 };

    fn plus(self, other: Self) -> Self {
        Self { regions: self.regions + other.regions, scans: self.scans + other.scans }
    }

    fn fits(self) -> bool {
        self.regions <= Self::MOST.regions && self.scans <= Self::MOST.scans
    }
}

const REGION: Depth = Depth { regions: 1, scans: 0 };
const SCAN: Depth = Depth { regions: 1, scans: 1 };

pub(super) struct Builder<'a> {
    pub dice: Dice<'a>,
    pub pack: TestPack,
    /// That of each finished function.
    depths: Vec<Depth>,
    /// That of the node being made.
    here: Depth,
    /// The greatest so far in the function being made.
    deepest: Depth,
}

impl<'a> Builder<'a> {
    pub fn new(dice: Dice<'a>, pack: TestPack) -> Self {
        Self { dice, pack, depths: Vec::new(), here: Depth::default(), deepest: Depth::default() }
    }

    /// Adds a small function for later ones to share.
    pub fn define_helper(&mut self) {
        let size = 1 + self.dice.below(8);
        let function = self.function(size);
        let function = match self.dice.below(4) {
            0 | 1 => function,
            2 => self.cache(|_| function),
            // A cell is kept only for a costly input, and goes stale only if that reads a hook.
            _ => {
                let hook = json!({"type": self.dice.pick(&["blend_offset", "blend_alpha", "beardifier"])});
                self.cache(|this| this.binary("add", function, hook))
            }
        };
        self.define(function);
    }

    /// Adds the last function.
    pub fn define_main(mut self, terrain: bool) -> TestPack {
        let size = self.dice.pick(&[2, 3, 4, 6, 9, 14, 22, 40]);
        let function = if terrain { self.terrain() } else { self.function(size) };
        self.define(function);
        self.pack
    }

    pub fn define(&mut self, function: Value) {
        // A file cannot be a bare id.
        let function = if function.is_string() { self.unary("abs", function) } else { function };
        self.pack.functions.push(function);
        self.depths.push(std::mem::take(&mut self.deepest));
    }

    pub fn modern(&self) -> bool {
        self.pack.game.era() == Era::Modern
    }

    pub fn unary(&self, kind: &str, input: Value) -> Value {
        json!({"type": kind, if self.modern() { "input" } else { "argument" }: input})
    }

    pub fn binary(&self, kind: &str, left: impl Into<Value>, right: impl Into<Value>) -> Value {
        let [first, second] = if self.modern() { ["left", "right"] } else { ["argument1", "argument2"] };
        json!({"type": kind, first: left.into(), second: right.into()})
    }

    /// A function of about `size` nodes.
    pub fn function(&mut self, size: usize) -> Value {
        if size <= 1 {
            return self.reference().unwrap_or_else(|| self.leaf());
        }
        let rest = size - 1;
        match self.dice.weighted(&[14, 8, 3, 3, 2, 4, 5, 3, 1, 2, 2, 1, 1, 9, 2]) {
            0 => self.arithmetic(rest),
            1 => self.transform(rest),
            2 => {
                let (input, limits) = (self.function(rest), self.dice.ascending(2));
                clamp(input, limits[0], limits[1])
            }
            3 => self.range_choice(rest),
            4 if self.pack.game >= GameVersion::V26_2 => self.interval_select(rest),
            4 => self.weird_scaled_sampler(rest),
            5 => self.spline_node(rest),
            6 => self.interpolated(|this| this.function(rest)),
            7 => self.cache(|this| this.function(rest)),
            8 => self.wrap("blend_density", rest),
            9 => self.shifted_noise(rest),
            10 if self.pack.game >= GameVersion::V1_21_11 => self.find_top_surface(rest),
            10 => self.wrap("slide", rest),
            11 => self.value_noise(rest),
            12 => {
                let [a, b] = self.split(rest);
                let mut node = self.host("t:pair");
                (node["a"], node["b"]) = (a, b);
                node
            }
            14 => self.modded(rest),
            _ if self.modern() => self.modern_only(rest),
            _ if self.pack.game == GameVersion::V1_18_2 && self.dice.one_in(3) => self.terrain_shaper(rest),
            _ => self.arithmetic(rest),
        }
    }

    /// `N` functions of about `size` nodes in all.
    pub fn split<const N: usize>(&mut self, size: usize) -> [Value; N] {
        let mut rest = size;
        std::array::from_fn(|index| {
            let share = if index == N - 1 { rest } else { self.dice.below(rest + 1) };
            rest -= share;
            self.function(share)
        })
    }

    fn wrap(&mut self, kind: &str, size: usize) -> Value {
        let input = self.function(size);
        self.unary(kind, input)
    }

    fn reference(&mut self) -> Option<Value> {
        if self.depths.is_empty() || !self.dice.one_in(3) {
            return None;
        }
        let index = self.dice.below(self.depths.len());
        self.reach(self.here.plus(self.depths[index])).then(|| TestPack::id(index).into())
    }

    /// Notes `depth`, unless it is too deep.
    fn reach(&mut self, depth: Depth) -> bool {
        if depth.fits() {
            self.deepest.regions = self.deepest.regions.max(depth.regions);
            self.deepest.scans = self.deepest.scans.max(depth.scans);
        }
        depth.fits()
    }

    /// Makes `input` one level down and passes it to `node`, or gives it alone if that is too deep.
    fn nest(
        &mut self,
        level: Depth,
        input: impl FnOnce(&mut Self) -> Value,
        node: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        let outer = self.here;
        if !self.reach(outer.plus(level)) {
            return input(self);
        }
        self.here = outer.plus(level);
        let input = input(self);
        self.here = outer;
        node(self, input)
    }

    fn arithmetic(&mut self, size: usize) -> Value {
        let kinds = ["add", "mul", "min", "max", "min", "max", "sub", "div"];
        let kind = self.dice.pick(&kinds[..if self.modern() { 8 } else { 4 }]);
        let [left, right] = match self.dice.below(8) {
            0 => [self.function(size), self.dice.value().into()],
            1 => [self.dice.value().into(), self.function(size)],
            2 if size < 6 => std::array::repeat(self.function(size)),
            _ => self.split(size),
        };
        self.binary(kind, left, right)
    }

    fn transform(&mut self, size: usize) -> Value {
        let mut kinds = vec!["abs", "square", "cube", "half_negative", "quarter_negative", "squeeze"];
        if self.modern() {
            kinds.extend(["negate", "sign", "reciprocal", "sqrt", "log"]);
        } else if self.pack.game >= GameVersion::V1_21_11 {
            kinds.push("invert");
        }
        let kind = self.dice.pick(&kinds);
        self.wrap(kind, size)
    }

    fn modern_only(&mut self, size: usize) -> Value {
        match self.dice.below(4) {
            0 => {
                let kind = self.dice.pick(&["floor", "round", "ceil", "truncate"]);
                let [input, multiple] = self.split(size);
                match self.dice.below(3) {
                    0 => json!({"type": kind, "input": input}),
                    1 => json!({"type": kind, "input": input, "multiple": self.dice.value()}),
                    _ => json!({"type": kind, "input": input, "multiple": multiple}),
                }
            }
            1 if self.dice.one_in(2) => {
                let exponent = self.dice.pick(&[0.5, 1.0, 2.0, 3.0, 4.0, 0.0]) * self.dice.pick(&[1.0, -1.0]);
                json!({"type": "pow", "base": self.function(size), "exponent": exponent})
            }
            1 => {
                let [base, exponent] = self.split(size);
                json!({"type": "pow", "base": base, "exponent": exponent})
            }
            2 => {
                let [alpha, first, second] = self.split(size);
                let alpha = if self.dice.one_in(2) { clamp(alpha, 0.0, 1.0) } else { alpha };
                json!({"type": "lerp", "alpha": alpha, "first": first, "second": second})
            }
            _ => {
                let (axis, coordinate) = (self.dice.pick(&["y", "x", "z"]), self.dice.coordinate());
                json!({"type": "slice", "axis": axis, "coordinate": coordinate, "input": self.function(size)})
            }
        }
    }

    /// One of the built-in types of More Density Functions.
    fn modded(&mut self, size: usize) -> Value {
        let [first, second, third] = self.split(size);
        let mut node = match self.dice.below(6) {
            0 => return json!({"type": self.dice.pick(&["moredfs:x", "moredfs:z", "moredfs:radius"])}),
            1 => return json!({"type": "moredfs:subtract", "argument1": first, "argument2": second}),
            2 => return json!({"type": "moredfs:signum", "argument": first}),
            3 => json!({"type": "moredfs:sqrt", "argument": first}),
            4 => json!({"type": "moredfs:div", "numerator": first, "denominator": second}),
            _ => json!({
                "type": "moredfs:div",
                "numerator": first,
                "denominator": second,
                "min_output": self.dice.value(),
                "max_output": self.dice.value(),
            }),
        };
        if self.dice.one_in(2) {
            node["error_argument"] = third;
        }
        node
    }

    fn range_choice(&mut self, size: usize) -> Value {
        let mut limits = self.dice.ascending(2);
        if self.dice.oddly(8) {
            limits.reverse();
        }
        let [input, inside, outside] = self.split(size);
        range_choice(input, [limits[0], limits[1]], inside, outside)
    }

    fn interval_select(&mut self, size: usize) -> Value {
        let count = 2 + self.dice.below(4);
        let thresholds = self.dice.ascending(count - 1);
        let input = self.function(size / 3);
        let functions: Vec<_> = (0..count).map(|_| self.function(size / count)).collect();
        json!({"type": "interval_select", "input": input, "thresholds": thresholds, "functions": functions})
    }

    fn weird_scaled_sampler(&mut self, size: usize) -> Value {
        json!({
            "type": "weird_scaled_sampler",
            "noise": self.noise_id(),
            "rarity_value_mapper": self.dice.pick(&["type_1", "type_2"]),
            "input": self.function(size),
        })
    }

    pub fn cache(&mut self, input: impl FnOnce(&mut Self) -> Value) -> Value {
        let old =
            self.dice.pick(&["cache_once", "flat_cache", "flat_cache", "cache_2d", "cache_all_in_cell"]);
        let kind = if self.modern() { "cache" } else { old };
        let level = if kind == "flat_cache" { REGION } else { Depth::default() };
        self.nest(level, input, |this, input| this.unary(kind, input))
    }

    pub fn interpolated(&mut self, input: impl FnOnce(&mut Self) -> Value) -> Value {
        let mut cell_size = |usual| match self.dice.below(4) {
            0 | 1 => usual,
            _ if self.dice.oddly(8) => self.dice.pick(&[100, 1000, 65_537, 1 << 30, i32::MAX]),
            _ => self.dice.pick(&[1, 2, 3, 4, 5, 7, 8, 12, 16, 17, 32, 48]),
        };
        let (xz, y) = (cell_size(4), cell_size(8));
        self.nest(REGION, input, |this, input| {
            let mut node = this.unary("interpolated", input);
            if this.modern() {
                (node["cell_size_xz"], node["cell_size_y"]) = (xz.into(), y.into());
            }
            node
        })
    }

    /// A scan of few steps, whatever its upper bound comes to: NaN gives a top of 0, and the rest is clamped.
    fn find_top_surface(&mut self, size: usize) -> Value {
        let huge = self.dice.oddly(6);
        let steps: &[i32] = if huge { &[1 << 29, (1 << 30) + 1, i32::MAX] } else { &[8, 1, 3, 4, 16, 100] };
        let step = self.dice.pick(steps);
        let lower = self.dice.between(-64..=32).max(step.saturating_mul(-12));
        let upper = self.function(size / 3);
        let upper = match self.dice.below(3) {
            _ if huge => self.binary("mul", 1e6, self.binary("mul", 1e4, upper)),
            0 => (lower + step * self.dice.between(-1..=20)).into(),
            _ => clamp(self.binary("mul", upper, 40), -1e3, (lower + step * 12).into()),
        };
        self.nest(
            SCAN,
            |this| this.function(size - size / 3),
            |_, density| {
                json!({
                    "type": "find_top_surface",
                    "density": density,
                    "upper_bound": upper,
                    "lower_bound": lower,
                    "cell_height": step,
                })
            },
        )
    }
}

pub(super) fn clamp(input: Value, min: f64, max: f64) -> Value {
    json!({"type": "clamp", "input": input, "min": min, "max": max})
}

pub(super) fn range_choice(input: Value, [min, max]: [f64; 2], inside: Value, outside: Value) -> Value {
    json!({
        "type": "range_choice",
        "input": input,
        "min_inclusive": min,
        "max_exclusive": max,
        "when_in_range": inside,
        "when_out_of_range": outside,
    })
}
