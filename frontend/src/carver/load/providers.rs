//! Reading providers of floats, integers and heights.

use std::ops::RangeInclusive;

use crate::carver::{FloatProvider, IntProvider, Normal, Weighted};
use crate::diagnostic::wording::{listed, nearest, quoted};
use crate::load::fields::{ANY_INTEGER, POSITIVE};
use crate::load::report::Report;
use crate::source::json::Value;
use crate::source::pack::full_id;
use crate::terrain::Frame;

/// The most providers that may lie inside one another. It keeps reading and drawing them off the stack's limit.
const DEEPEST: usize = 16;

pub(super) const FINITE: RangeInclusive<f64> = f32::MIN as f64..=f32::MAX as f64;

const FLOAT_TYPES: [&str; 4] = ["constant", "uniform", "trapezoid", "clamped_normal"];
const INTEGER_TYPES: [&str; 8] = [
    "constant",
    "uniform",
    "biased_to_bottom",
    "very_biased_to_bottom",
    "trapezoid",
    "weighted_list",
    "clamped",
    "clamped_normal",
];
const HEIGHT_TYPES: &[&str] = INTEGER_TYPES.split_at(6).0;

/// What the numbers of an [`IntProvider`] are written as.
#[derive(Clone, Copy)]
pub(super) enum Written<'a> {
    Integers,
    Anchors(&'a Frame),
}

impl Report {
    /// The `type` of `object`, which must be one of the game's `types` of `what`.
    pub(super) fn type_among(
        &mut self,
        object: Value<'_>,
        what: &str,
        types: &[&'static str],
    ) -> Option<&'static str> {
        let value = self.field(object, "type")?;
        let id = full_id(self.string(value)?);
        let name = id.strip_prefix("minecraft:").unwrap_or(&id);
        types.iter().copied().find(|&known| known == name).or_else(|| {
            let help = match nearest(name, types.iter().copied()) {
                Some(likely) => format!("did you mean `{likely}`?"),
                None => format!("it has {}", listed(types, "and")),
            };
            let message = format!("Minecraft {} has no {what} of type {}", self.game, quoted(&id));
            self.fail(value.error("unknown-type", message).with_help(help))
        })
    }

    pub(super) fn float_provider_at(&mut self, object: Value<'_>, key: &str) -> Option<FloatProvider> {
        self.field(object, key).and_then(|value| self.float_provider(value))
    }

    pub(super) fn float_provider(&mut self, value: Value<'_>) -> Option<FloatProvider> {
        if !value.is_object() {
            return self.single(value, FINITE).map(FloatProvider::Constant);
        }
        let fields = fields_of(value);
        match self.type_among(value, "float provider", &FLOAT_TYPES)? {
            "constant" => self.single_at(fields, "value", FINITE).map(FloatProvider::Constant),
            "uniform" => {
                let min = self.single_at(fields, "min_inclusive", FINITE);
                let max = self.single_at(fields, "max_exclusive", FINITE)?;
                if max <= min? {
                    let help = "for one value, write that number in place of the provider";
                    return self.invalid(fields.get("max_exclusive")?, "must be above `min_inclusive`", help);
                }
                Some(FloatProvider::Uniform { min: min?, max })
            }
            "trapezoid" => {
                let [min, max] = self.float_ends(fields)?;
                let plateau = self.single_at(fields, "plateau", FINITE)?;
                if plateau > max - min {
                    return self.too_wide_plateau(fields);
                }
                Some(FloatProvider::Trapezoid { min, max, plateau })
            }
            _ => {
                let ends = self.float_ends(fields)?;
                self.normal(fields, ends).map(FloatProvider::Normal)
            }
        }
    }

    fn float_ends(&mut self, fields: Value<'_>) -> Option<[f32; 2]> {
        let min = self.single_at(fields, "min", FINITE);
        let max = self.single_at(fields, "max", FINITE)?;
        if max < min? { self.reversed(fields, ["min", "max"]) } else { Some([min?, max]) }
    }

    fn normal(&mut self, fields: Value<'_>, [min, max]: [f32; 2]) -> Option<Normal> {
        let mean = self.single_at(fields, "mean", FINITE);
        let deviation = self.single_at(fields, "deviation", FINITE);
        Some(Normal { mean: mean?, deviation: deviation?, min, max })
    }

    fn reversed<T>(&mut self, fields: Value<'_>, [min, max]: [&str; 2]) -> Option<T> {
        self.invalid(fields.get(max)?, &format!("must not be below `{min}`"), "swap the two")
    }

    fn too_wide_plateau<T>(&mut self, fields: Value<'_>) -> Option<T> {
        self.invalid(
            fields.get("plateau")?,
            "must be no more than `max` less `min`",
            "narrow it, or use `uniform`",
        )
    }

    pub(super) fn int_provider_at(
        &mut self,
        object: Value<'_>,
        key: &str,
        written: Written<'_>,
    ) -> Option<IntProvider> {
        self.nested_provider(object, key, written, 1)
    }

    fn nested_provider(
        &mut self,
        object: Value<'_>,
        key: &str,
        written: Written<'_>,
        depth: usize,
    ) -> Option<IntProvider> {
        let value = self.field(object, key)?;
        if depth > DEEPEST {
            let rule = format!("lies more than {DEEPEST} providers deep");
            return self.invalid(value, &rule, "merge the lists that lie inside one another");
        }
        match written {
            Written::Integers if value.is_object() => self.integer_provider(value, depth),
            Written::Integers => self.integer(value, ANY_INTEGER).map(IntProvider::Constant),
            Written::Anchors(frame) if value.get("type").is_some() => {
                self.height_provider(value, frame, depth)
            }
            Written::Anchors(frame) => self.anchor(value, frame).map(IntProvider::Constant),
        }
    }

    fn integer_provider(&mut self, object: Value<'_>, depth: usize) -> Option<IntProvider> {
        const INCLUSIVE: [&str; 2] = ["min_inclusive", "max_inclusive"];
        let fields = fields_of(object);
        match self.type_among(object, "integer provider", &INTEGER_TYPES)? {
            "constant" => self.integer_at(fields, "value", ANY_INTEGER).map(IntProvider::Constant),
            "weighted_list" => self.weighted_list(fields, Written::Integers, depth),
            "clamped" => {
                let source = self.nested_provider(fields, "source", Written::Integers, depth + 1);
                let [min, max] = self.integer_ends(fields, INCLUSIVE)?;
                Some(IntProvider::Clamped { source: Box::new(source?), min, max })
            }
            "clamped_normal" => {
                let ends = self.integer_ends(fields, INCLUSIVE)?;
                self.normal(fields, ends.map(|end| end as f32)).map(IntProvider::Normal)
            }
            "trapezoid" => {
                let [min, max] = self.integer_ends(fields, ["min", "max"])?;
                let width = self.width(object, min, max)?;
                match self.integer_at(fields, "plateau", 0..=i32::MAX)? {
                    plateau if plateau > width => self.too_wide_plateau(fields),
                    0 if min.checked_neg() == Some(max) => Some(IntProvider::Triangle { max }),
                    plateau => Some(trapezoid(min, max, plateau)),
                }
            }
            name => {
                let [min, max] = self.integer_ends(fields, INCLUSIVE)?;
                self.width(object, min, max)?;
                Some(match name {
                    "uniform" => IntProvider::Uniform { min, max },
                    "biased_to_bottom" => IntProvider::Biased { min, max, draws: 2 },
                    _ => IntProvider::Biased { min, max, draws: 3 },
                })
            }
        }
    }

    fn integer_ends(&mut self, fields: Value<'_>, keys: [&str; 2]) -> Option<[i32; 2]> {
        let [min, max] = keys.map(|key| self.integer_at(fields, key, ANY_INTEGER));
        if max? < min? { self.reversed(fields, keys) } else { Some([min?, max?]) }
    }

    /// `max - min`, if the game can draw a number from the one to the other. It would fail in mid-chunk.
    fn width(&mut self, provider: Value<'_>, min: i32, max: i32) -> Option<i32> {
        max.checked_sub(min).filter(|&width| width < i32::MAX).or_else(|| {
            self.invalid(provider, "spans more numbers than the game can draw from", "narrow its range")
        })
    }

    fn height_provider(&mut self, object: Value<'_>, frame: &Frame, depth: usize) -> Option<IntProvider> {
        let name = match self.type_among(object, "height provider", HEIGHT_TYPES)? {
            "constant" => return self.anchor_at(object, "value", frame).map(IntProvider::Constant),
            "weighted_list" => return self.weighted_list(object, Written::Anchors(frame), depth),
            name => name,
        };
        let min = self.anchor_at(object, "min_inclusive", frame);
        let max = self.anchor_at(object, "max_inclusive", frame);
        let mut optional = |key, range, default| {
            self.optional(object, key).map_or(Some(default), |value| self.integer(value, range))
        };
        let shape = match name {
            "uniform" => 0,
            "trapezoid" => optional("plateau", 0..=i32::MAX, 0)?,
            _ => optional("inner", POSITIVE, 1)?,
        };
        let [min, max] = [min?, max?];
        // Anchors depend on the dimension, so an empty range is no mistake.
        if min > max {
            return Some(IntProvider::Constant(min));
        }
        let width = self.width(object, min, max)?;
        Some(match name {
            "uniform" => IntProvider::Uniform { min, max },
            "trapezoid" => trapezoid(min, max, shape),
            _ if width < shape => IntProvider::Constant(min),
            "biased_to_bottom" => IntProvider::BiasedHeight { min, max, inner: shape },
            _ => IntProvider::VeryBiasedHeight { min, max, inner: shape },
        })
    }

    fn weighted_list(
        &mut self,
        fields: Value<'_>,
        written: Written<'_>,
        depth: usize,
    ) -> Option<IntProvider> {
        let list = self.field(fields, "distribution")?;
        let read = self.list_of(list, |report, entry| {
            let entry = report.object(entry)?;
            let provider = report.nested_provider(entry, "data", written, depth + 1);
            Some((report.integer_at(entry, "weight", 0..=i32::MAX)?, provider?))
        })?;
        let mut entries = Vec::new();
        let mut running_weight = 0_i32;
        for (weight, provider) in read.into_iter().filter(|(weight, _)| *weight > 0) {
            let Some(sum) = running_weight.checked_add(weight) else {
                return self.invalid(
                    list,
                    &format!("has weights of over {} in all", i32::MAX),
                    "scale them down",
                );
            };
            running_weight = sum;
            entries.push(Weighted { running_weight, provider });
        }
        if entries.is_empty() {
            return self.invalid(list, "has no entry with any weight", "add one with a `weight` of 1");
        }
        Some(IntProvider::Weighted(entries))
    }
}

/// Up to 1.20.4 the fields of a provider of floats or integers lie in an object `value`. Both forms are read.
fn fields_of(provider: Value<'_>) -> Value<'_> {
    provider.get("value").filter(|value| value.is_object()).unwrap_or(provider)
}

fn trapezoid(min: i32, max: i32, plateau: i32) -> IntProvider {
    if plateau >= max - min {
        IntProvider::Uniform { min, max }
    } else {
        IntProvider::Trapezoid { min, max, plateau }
    }
}
