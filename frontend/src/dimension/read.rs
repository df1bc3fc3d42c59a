//! Reading the object that defines a dimension.

use std::collections::BTreeMap;

use super::vanilla::{self, Shape};
use super::{Dimension, SettingsSource};
use crate::diagnostic::wording::{nearest, quoted};
use crate::load::demands;
use crate::load::fields::ANY_INTEGER;
use crate::load::loader::Loader;
use crate::source::json::{Place, Value};
use crate::source::pack::{Registry, full_id};
use crate::version::GameVersion;

/// The `type` of a dimension's generator.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum GeneratorKind {
    Noise,
    Flat,
    Debug,
    /// One from a mod.
    Foreign,
}

const GENERATORS: [(&str, GeneratorKind); 3] = [
    ("minecraft:noise", GeneratorKind::Noise),
    ("minecraft:flat", GeneratorKind::Flat),
    ("minecraft:debug", GeneratorKind::Debug),
];

/// A dimension type, and the object that gives it unless the game's code does.
pub(super) struct DimensionType {
    shape: Shape,
    place: Option<Place>,
}

impl Loader<'_> {
    /// Reads the dimension `id`, with `other_settings` in place of its own if they are given.
    pub(super) fn read_dimension(
        &mut self,
        id: &str,
        definition: Value<'_>,
        other_settings: Option<String>,
    ) -> Option<Dimension> {
        let definition = self.report.object(definition)?;
        let dimension_type = self.type_of_dimension(definition);
        let generator = self.report.section(definition, "generator")?;
        let kind = self.generator_kind(generator)?;
        if kind != GeneratorKind::Noise {
            return self.unsupported_generator(id, generator, kind);
        }
        let settings = match other_settings {
            Some(id) => Some(SettingsSource::Named(id)),
            None => self.settings_source(id, generator),
        };
        let seed = match generator.get("seed").filter(|_| self.report.game < GameVersion::V1_19) {
            Some(seed) => Some(self.seed(seed)?),
            None => None,
        };
        let DimensionType { shape, place } = dimension_type?;
        Some(Dimension {
            id: Some(id.to_owned()),
            extent: Some(shape.extent),
            has_ceiling: shape.has_ceiling,
            settings: settings?,
            seed,
            files: BTreeMap::new(),
            warnings: Vec::new(),
            generator: Some(generator.place()),
            type_place: place,
        })
    }

    pub(super) fn generator_kind(&mut self, generator: Value<'_>) -> Option<GeneratorKind> {
        let written = self.report.field(generator, "type")?;
        let name = self.report.id(written)?;
        if let Some(&(_, kind)) = GENERATORS.iter().find(|(known, _)| *known == name) {
            return Some(kind);
        }
        if !name.starts_with("minecraft:") {
            return Some(GeneratorKind::Foreign);
        }
        let help = match nearest(&name, GENERATORS.map(|(known, _)| known)) {
            Some(likely) => format!("did you mean `{likely}`?"),
            None => "the game has `noise`, `flat` and `debug`".to_owned(),
        };
        let error = written.error("unknown-type", format!("there is no generator {}", quoted(&name)));
        self.report.fail(error.with_help(help))
    }

    fn unsupported_generator<T>(&mut self, id: &str, generator: Value<'_>, kind: GeneratorKind) -> Option<T> {
        let name = generator.get("type").and_then(Value::as_str).unwrap_or_default();
        let why = match kind {
            GeneratorKind::Foreign => "which is a mod's code",
            _ => "which has neither noise settings nor a biome source",
        };
        let message = format!("the dimension {} has the generator {}, {why}", quoted(id), quoted(name));
        let help = "Orogen makes the terrain of `noise` generators: choose another `--dimension` or `--preset`, or \
                    name noise settings alone with `--settings`";
        self.report.fail(generator.error("unsupported-generator", message).with_help(help))
    }

    fn settings_source(&mut self, dimension: &str, generator: Value<'_>) -> Option<SettingsSource> {
        let written = self.report.field(generator, "settings")?;
        if written.is_object() {
            return Some(SettingsSource::Inline { id: dimension.to_owned(), place: written.place() });
        }
        if written.as_str().is_none() {
            return self.report.mismatch(written, "an id or an object");
        }
        let id = self.report.id(written)?;
        if !self.packs.contains(Registry::NoiseSettings, &id) {
            let in_a_pack = Some(written).filter(|written| written.document().pack().is_some());
            return self.absent(Registry::NoiseSettings, &id, in_a_pack);
        }
        Some(SettingsSource::Named(id))
    }

    /// A 64-bit number, which an `f64` would round.
    pub fn seed(&mut self, value: Value<'_>) -> Option<i64> {
        let digits = value.as_digits().or_else(|| self.report.mismatch(value, "a number"))?;
        // The game keeps the low bits of a whole number that is too large, and cuts a fraction.
        digits.parse::<i128>().map(|whole| whole as i64).ok().or_else(|| Some(value.as_f64()? as i64))
    }

    pub(super) fn type_of_dimension(&mut self, definition: Value<'_>) -> Option<DimensionType> {
        let written = self.report.field(definition, "type")?;
        if written.is_object() {
            return self.dimension_type(written);
        }
        if written.as_str().is_none() {
            return self.report.mismatch(written, "an id or an object");
        }
        let id = self.report.id(written)?;
        // Data that was exported for its densities often leaves the dimension types out.
        match vanilla::dimension_type(&id) {
            Some(shape) if !self.packs.contains(Registry::DimensionType, &id) => {
                Some(DimensionType { shape, place: None })
            }
            _ => {
                let file = self.open(Registry::DimensionType, &id, Some(written))?;
                self.dimension_type(file.root())
            }
        }
    }

    pub(super) fn dimension_type(&mut self, object: Value<'_>) -> Option<DimensionType> {
        let object = self.report.object(object)?;
        self.report.recent_enough(Registry::DimensionType, object)?;
        self.check_demands(object, demands::DIMENSION_TYPE);
        let report = &mut self.report;
        let has_ceiling = object.get("has_ceiling").map_or(Some(false), |flag| report.boolean(flag));
        let extent = report.extent(object)?;
        let height = extent.height;
        if height == 0 {
            return report.invalid(object.get("height")?, "must be at least 16", "write 16 or more");
        }
        if let Some(logical) = object.get("logical_height")
            && !(0..=height).contains(&report.integer(logical, ANY_INTEGER)?)
        {
            report.refused(
                logical,
                "`logical_height` must be from 0 to `height`",
                &format!("write {height}"),
            );
        }
        let shape = Shape { extent, has_ceiling: has_ceiling? };
        Some(DimensionType { shape, place: Some(object.place()) })
    }
}

/// The id of a dimension's noise settings, if it names any. A `flat` generator's `settings` are something else.
pub(super) fn named_settings(definition: Value<'_>) -> Option<String> {
    let generator = definition.get("generator")?;
    let is_noise = full_id(generator.get("type")?.as_str()?) == "minecraft:noise";
    generator.get("settings")?.as_str().filter(|_| is_noise).map(full_id)
}
