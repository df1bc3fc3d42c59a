//! The types that 26.3 lacks or narrows, written out in those that it has.
//!
//! Each method is given a node whose keys have been respelt and whose children are queued. It gives `None` for one
//! that lacks a field, which then stays as it is.

use super::Porter;
use super::context::Context;
use super::json::Id;
use crate::density::graph::{RarityMapper, ValueLimits};
use crate::density::nodes::Rarities;
use crate::density::schema::Type;
use crate::density::schema::contents::Word;
use crate::source::pack::Registry;

/// Where 26.3 keeps what `end_islands` was.
pub(super) const END_ISLANDS: &str = "minecraft:end/islands";
/// The same written out: the main island falls by 1 for each block from the origin.
const END_ISLANDS_IN_FULL: &str = r#"{"type": "max",
    "left": {"type": "slice", "axis": "y", "coordinate": 0, "input": {"type": "mul",
        "left": {"type": "sub",
            "left": {"type": "clamp", "min": -100, "max": 80, "input": {"type": "sub",
                "left": 100,
                "right": {"type": "distance_to_point", "point": [0, 0, 0], "metric": "euclidean"}}},
            "right": 8},
        "right": 0.0078125}},
    "right": {"type": "end_outer_islands"}}"#;

/// A coordinate, as far out as a gradient's values may go.
const COORDINATE: &str = r#"{"type": "gradient", "axis": "$0",
    "from_coordinate": -1000000, "to_coordinate": 1000000, "from_value": -1000000, "to_value": 1000000}"#;
const RADIUS: &str = r#"{"type": "slice", "axis": "y", "coordinate": 0,
    "input": {"type": "distance_to_point", "point": [0, 0, 0], "metric": "euclidean"}}"#;

impl Porter<'_> {
    pub(super) fn expand(&mut self, node: Id, known: Type, context: Context) -> Option<()> {
        match known.name.id {
            "y_clamped_gradient" => self.gradient(node),
            "weird_scaled_sampler" => self.weird_scaled_sampler(node),
            "clamp" => self.reversed_clamp(node),
            "range_choice" | "interval_select" => self.limits_of_choice(node),
            "end_islands" => {
                let islands = self.end_islands();
                self.replace(node, islands);
                Some(())
            }
            "slide" => self.slide(node, context),
            "spline" => self.limited_spline(node),
            "old_blended_noise" => self.blended_noise(node, context),
            _ if known.name.is_from_mod() => self.mod_node(node, known.name.id),
            _ => Some(()),
        }
    }

    /// Removes the fields `keys` and gives their values, if all are there.
    pub(super) fn take_all<const N: usize>(&mut self, node: Id, keys: [&str; N]) -> Option<[Id; N]> {
        let values: Vec<Id> = keys.iter().map(|key| self.json.get(node, key)).collect::<Option<_>>()?;
        for key in keys {
            self.json.take(node, key);
        }
        values.try_into().ok()
    }

    /// Puts a template in place of a node whose fields have been taken.
    pub(super) fn rewrite_as(&mut self, node: Id, template: &str, parts: &[Id]) -> Option<()> {
        let new = self.json.template(template, parts);
        self.replace(node, new);
        Some(())
    }

    fn gradient(&mut self, node: Id) -> Option<()> {
        let [from, to] = ["from_y", "to_y"].map(|key| self.json.number_at(node, key).map(f64::trunc));
        if from? == to? {
            let below = self.json.number(from? - 1.0);
            self.json.set(node, "from_y", below);
            let message = "this gradient has equal heights, at which it was NaN; it is now a step that has `to_value` there";
            self.note_at(
                node,
                "equal-heights",
                message,
                "move the step up by a block if that layer should be below it",
            );
        }
        let head = self.json.template(r#"{"type": "gradient", "axis": "y"}"#, &[]);
        self.json.retire(node, "tiling");
        self.json.merge(node, head);
        self.json.rename(node, "from_y", "from_coordinate");
        self.json.rename(node, "to_y", "to_coordinate");
        Some(())
    }

    fn weird_scaled_sampler(&mut self, node: Id) -> Option<()> {
        let word = self.json.as_str(self.json.get(node, "rarity_value_mapper")?)?;
        let &(_, mapper) = RarityMapper::WORDS.iter().find(|(other, _)| *other == word)?;
        let [input, noise, _] = self.take_all(node, ["input", "noise", "rarity_value_mapper"])?;
        let rarities = Rarities::of(mapper);
        let samples = rarities.sizes.iter().map(|&size| self.enlarged_noise(noise, size)).collect();
        let samples = self.json.list(samples);
        let thresholds = rarities.thresholds.iter().map(|&threshold| self.json.number(threshold)).collect();
        let thresholds = self.json.list(thresholds);
        let template = r#"{"type": "abs",
            "input": {"type": "interval_select", "input": "$0", "thresholds": "$1", "functions": "$2"}}"#;
        self.rewrite_as(node, template, &[input, thresholds, samples])
    }

    /// `noise`, `size` times as wide and as strong.
    fn enlarged_noise(&mut self, noise: Id, size: f64) -> Id {
        let scale = self.json.number(1.0 / size);
        let template = r#"{"type": "noise", "noise": "$0", "xz_scale": "$1", "y_scale": "$1"}"#;
        let sample = self.json.template(template, &[noise, scale]);
        if size == 1.0 {
            return sample;
        }
        let size = self.json.number(size);
        self.json.template(r#"{"type": "mul", "left": "$0", "right": "$1"}"#, &[sample, size])
    }

    /// 26.3 refuses a `min` above `max`. The old game gave `min` below `min`, and `max` from there up.
    fn reversed_clamp(&mut self, node: Id) -> Option<()> {
        if self.json.number_at(node, "min")? <= self.json.number_at(node, "max")? {
            return Some(());
        }
        let parts = self.take_all(node, ["input", "min", "max"])?;
        let template =
            r#"{"type": "interval_select", "input": "$0", "thresholds": ["$1"], "functions": ["$1", "$2"]}"#;
        self.rewrite_as(node, template, &parts)
    }

    fn limits_of_choice(&mut self, node: Id) -> Option<()> {
        let thresholds = self.json.get(node, "thresholds").map_or(Vec::new(), |list| self.json.items(list));
        let ends = ["min_inclusive", "max_exclusive"].map(|key| self.json.get(node, key));
        for limit in ends.into_iter().flatten().chain(thresholds) {
            self.keep_above_round_number(limit);
        }
        let [min, max] = ends.map(|end| self.json.as_f64(end?));
        if min? < max? && min? as f32 == max? as f32 {
            // Of the whole range, only this one value is left.
            let above = self.json.template(&format!("{:?}", (max? as f32).next_up()), &[]);
            self.json.set(node, "max_exclusive", above);
        }
        Some(())
    }

    pub(super) fn end_islands(&mut self) -> Id {
        let registry = Registry::DensityFunction;
        let is_replaced = self.old.is_in_last_pack(registry, END_ISLANDS);
        match self.new.contains(registry, END_ISLANDS) && !is_replaced {
            true => self.json.string(END_ISLANDS),
            false => self.json.template(END_ISLANDS_IN_FULL, &[]),
        }
    }

    /// One of the built-in types of More Density Functions, for all of which 26.3 has its own.
    fn mod_node(&mut self, node: Id, type_id: &str) -> Option<()> {
        match type_id.strip_prefix("moredfs:")? {
            axis @ ("x" | "z") => {
                let message =
                    "this coordinate is now a `gradient`, which stops at a million blocks from the origin";
                self.note_at(node, "far-coordinate", message, "to go further, multiply a gentler gradient");
                let axis = self.json.string(axis);
                self.rewrite_as(node, COORDINATE, &[axis])
            }
            "radius" => self.rewrite_as(node, RADIUS, &[]),
            "subtract" => {
                let parts = self.take_all(node, ["argument1", "argument2"])?;
                self.rewrite_as(node, r#"{"type": "sub", "left": "$0", "right": "$1"}"#, &parts)
            }
            "signum" => {
                let parts = self.take_all(node, ["argument"])?;
                self.rewrite_as(node, r#"{"type": "sign", "input": "$0"}"#, &parts)
            }
            "sqrt" => self.mod_sqrt(node),
            "div" => self.mod_div(node),
            _ => None,
        }
    }

    fn fallback(&mut self, node: Id) -> Id {
        self.json.take(node, "error_argument").unwrap_or_else(|| self.json.number(0))
    }

    fn mod_sqrt(&mut self, node: Id) -> Option<()> {
        let [input] = self.take_all(node, ["argument"])?;
        // The mod reads these, and does not apply them.
        self.json.take(node, "min_output");
        self.json.take(node, "max_output");
        let fallback = self.fallback(node);
        let template = match self.json.as_f64(fallback) {
            _ if self.facts(input).is_some_and(|facts| facts.is_never_negative) => {
                r#"{"type": "sqrt", "input": "$0"}"#
            }
            Some(0.0) => r#"{"type": "sqrt", "input": {"type": "max", "left": "$0", "right": 0}}"#,
            _ => {
                r#"{"type": "interval_select", "input": "$0", "thresholds": [0],
                    "functions": ["$1", {"type": "sqrt", "input": "$0"}]}"#
            }
        };
        self.rewrite_as(node, template, &[input, fallback])
    }

    fn mod_div(&mut self, node: Id) -> Option<()> {
        let [numerator, denominator] = self.take_all(node, ["numerator", "denominator"])?;
        let template = r#"{"type": "div", "left": "$0", "right": "$1"}"#;
        let mut quotient = self.json.template(template, &[numerator, denominator]);
        let [min, max] = ["min_output", "max_output"].map(|key| self.json.take(node, key));
        if min.or(max).is_some() {
            let min = min.unwrap_or_else(|| self.json.number(ValueLimits::OF_QUOTIENT.min));
            let max = max.unwrap_or_else(|| self.json.number(ValueLimits::OF_QUOTIENT.max));
            quotient = self.clamped(quotient, min, max);
        }
        let fallback = self.fallback(node);
        if self.json.as_f64(denominator).is_some_and(|constant| constant != 0.0) {
            self.replace(node, quotient);
            return Some(());
        }
        let template = r#"{"type": "range_choice", "input": "$0", "min_inclusive": 0, "max_exclusive": 1e-30,
            "when_in_range": "$1", "when_out_of_range": "$2"}"#;
        self.rewrite_as(node, template, &[denominator, fallback, quotient])
    }

    /// `input` within two limits, which may be the wrong way round.
    pub(super) fn clamped(&mut self, input: Id, min: Id, max: Id) -> Id {
        let template = r#"{"type": "clamp", "min": "$1", "max": "$2", "input": "$0"}"#;
        let clamp = self.json.template(template, &[input, min, max]);
        self.reversed_clamp(clamp);
        clamp
    }
}
