//! The dimension type that goes with noise settings.

use super::loader::Loader;
use crate::diagnostic::{Diagnostic, Severity};
use crate::source::json::{Document, Place, Value};
use crate::source::pack::{Registry, full_id};

/// The game's own pairs of settings and dimension type, for data that comes without its world presets.
const BUILT_IN: [(&str, &str); 5] = [
    ("minecraft:overworld", "minecraft:overworld"),
    ("minecraft:large_biomes", "minecraft:overworld"),
    ("minecraft:amplified", "minecraft:overworld"),
    ("minecraft:nether", "minecraft:the_nether"),
    ("minecraft:end", "minecraft:the_end"),
];

impl Loader<'_> {
    /// The `min_y` and `height` of the dimensions that use the settings `id`, if they agree. Dimension files
    /// override world presets, as they do in the game.
    pub fn dimension(&mut self, id: &str) -> Option<[i32; 2]> {
        let mut types = self.dimension_types(Registry::Dimension, id);
        if types.is_empty() {
            types = self.dimension_types(Registry::WorldPreset, id);
        }
        if types.is_empty() {
            return self.named_extent(BUILT_IN.iter().find(|pair| pair.0 == id)?.1);
        }
        let extent = |written: &Place| match written.value().as_str() {
            Some(id) => self.named_extent(&full_id(id)),
            None => self.report.object(written.value()).and_then(|object| self.report.extent(object)),
        };
        let extents: Vec<_> = types.iter().map(extent).collect();
        extents[0].filter(|_| extents.iter().all(|extent| *extent == extents[0]))
    }

    /// The `type` of each dimension in `registry` that uses `settings`. A broken file may be
    /// another dimension's, so it is only warned of.
    fn dimension_types(&mut self, registry: Registry, settings: &str) -> Vec<Place> {
        let mut types = Vec::new();
        for id in self.packs.ids(registry) {
            let Some(read) = self.packs.read(registry, &id) else { continue };
            let parsed = read.and_then(|file| {
                Ok((Document::parse(Some(&file.pack), &file.path, &file.bytes, self.packs.limits())?, file))
            });
            let (document, file) = match parsed {
                Ok(parsed) => parsed,
                Err(error) => {
                    let message = format!("the world's height is taken without this file: {}", error.message);
                    self.report.add(Diagnostic {
                        severity: Severity::Warning,
                        message,
                        limit: None,
                        ..error
                    });
                    continue;
                }
            };
            let Some(document) = self.hold(document) else { break };
            let uses = |dimension: &Value<'_>| {
                settings_of(*dimension).and_then(Value::as_str).is_some_and(|id| full_id(id) == settings)
            };
            let before = types.len();
            types.extend(
                dimensions(document.root())
                    .filter(uses)
                    .filter_map(|found| found.get("type"))
                    .map(Value::place),
            );
            if types.len() > before {
                self.files.insert(registry.path(&id), file.bytes);
            }
        }
        types
    }

    /// Data that was exported for its densities often leaves the dimension types out, which is no error.
    pub fn named_extent(&mut self, id: &str) -> Option<[i32; 2]> {
        let file = self
            .packs
            .contains(Registry::DimensionType, id)
            .then(|| self.open(Registry::DimensionType, id, None))??;
        let object = self.report.object(file.root())?;
        self.report.extent(object)
    }
}

/// The dimensions of a world preset, or the one of a dimension file.
pub(crate) fn dimensions(file: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    file.get("dimensions").into_iter().flat_map(Value::members).map(|member| member.1).chain([file])
}

/// A dimension's noise settings. Those of other generators, such as the flat one, mean something else.
pub(crate) fn settings_of(dimension: Value<'_>) -> Option<Value<'_>> {
    let generator = dimension.get("generator")?;
    let kind = generator.get("type").and_then(Value::as_str);
    generator.get("settings").filter(|_| kind.is_none_or(|kind| full_id(kind) == "minecraft:noise"))
}
