//! The noise settings of a dimension, and the dimension type that goes with noise settings.

use super::loader::Loader;
use super::settings::SettingsFile;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Severity};
use crate::dimension::{Dimension, Extent, OVERWORLD, SettingsSource};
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
    /// As `open_settings`, for the settings of `dimension`, whose files and warnings join the load.
    pub fn open_dimension(&mut self, dimension: &Dimension) -> Option<SettingsFile> {
        self.files.extend(dimension.files.clone());
        dimension.warnings.iter().for_each(|warning| self.report.add(warning.clone()));
        let mut file = match &dimension.settings {
            SettingsSource::Named(id) => self.open_settings(id)?,
            SettingsSource::Inline { id, place } => self.read_settings(id, place.value())?,
        };
        if let Some(extent) = dimension.extent {
            self.warn_of_cut(&file, extent, dimension.type_place.as_ref());
            if let Some(settings) = &mut file.settings {
                settings.dimension = Some([extent.min_y, extent.height]);
            }
        }
        Some(file)
    }

    /// The `biome_source` of `dimension`, which must have one.
    pub fn biome_source_of(&mut self, dimension: &Dimension) -> Option<Place> {
        let Some(generator) = &dimension.generator else {
            let message = format!(
                "no dimension uses the noise settings {}, and only a dimension has biomes",
                quoted(dimension.settings.id())
            );
            let help = "add `--dimension`, to take the biomes and the height of that one";
            return self.report.fail(Diagnostic::error("needs-dimension", message).with_help(help));
        };
        self.report.field(generator.value(), "biome_source").map(Value::place)
    }

    /// Warns if the settings make terrain outside `extent`, which the dimension type at `type_place` gives.
    pub fn warn_of_cut(&mut self, file: &SettingsFile, extent: Extent, type_place: Option<&Place>) {
        let Some(settings) = &file.settings else { return };
        let terrain = Extent { min_y: settings.min_y, height: settings.height };
        if terrain.height == 0 || extent.contains(terrain) {
            return;
        }
        let noise = file.object.value().get("noise").unwrap_or(file.object.value());
        // The later pack is the one that its author can change.
        let level = |value: Value<'_>| value.document().pack().and_then(|pack| self.packs.level_of(pack));
        let object = type_place.map(Place::value).filter(|&kind| level(kind) > level(noise)).unwrap_or(noise);
        let key = if terrain.min_y < extent.min_y { "min_y" } else { "height" };
        let message = format!(
            "the noise settings {} cover {terrain}, and the game cuts them to their dimension's {extent}",
            quoted(&settings.id)
        );
        let help = "give the dimension type and the settings' `noise` the same `min_y` and `height`";
        self.report.add(object.get(key).unwrap_or(object).warning("cut-terrain", message).with_help(help));
    }

    /// For terrain that is loaded by the id of its settings: notes the height of the dimensions that use them, and
    /// warns where the game's world would differ.
    pub fn find_extent_for_settings(&mut self, file: &mut SettingsFile) {
        let Some(settings) = &mut file.settings else { return };
        settings.dimension = self.extent_for_settings(&settings.id);
        if settings.id == OVERWORLD
            && let Some(warning) = self.packs.redirected_overworld()
        {
            self.report.add(warning);
        }
        if let Some([min_y, height]) = settings.dimension {
            self.warn_of_cut(file, Extent { min_y, height }, None);
        }
    }

    /// The `min_y` and `height` of the dimensions that use the settings `id`, if they agree. Dimension files
    /// override world presets, as they do in the game.
    fn extent_for_settings(&mut self, id: &str) -> Option<[i32; 2]> {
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
    fn named_extent(&mut self, id: &str) -> Option<[i32; 2]> {
        let file = self
            .packs
            .contains(Registry::DimensionType, id)
            .then(|| self.open(Registry::DimensionType, id, None))??;
        let object = self.report.object(file.root())?;
        self.report.extent(object)
    }
}

/// The dimensions of a world preset, or the one of a dimension file.
fn dimensions(file: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    file.get("dimensions").into_iter().flat_map(Value::members).map(|member| member.1).chain([file])
}

/// A dimension's noise settings. Those of other generators, such as the flat one, mean something else.
fn settings_of(dimension: Value<'_>) -> Option<Value<'_>> {
    let generator = dimension.get("generator")?;
    let kind = generator.get("type").and_then(Value::as_str);
    generator.get("settings").filter(|_| kind.is_none_or(|kind| full_id(kind) == "minecraft:noise"))
}
