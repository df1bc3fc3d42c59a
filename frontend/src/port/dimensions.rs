//! Dimensions and world presets.

use super::json::Id;
use super::settings::Settings;
use super::{Fate, Porter};
use crate::source::json::Value;
use crate::source::pack::{Registry, full_id, is_valid_id};
use crate::version::GameVersion;

impl Porter<'_> {
    pub(super) fn world_preset(&mut self, root: Id) {
        let dimensions =
            self.json.get(root, "dimensions").map_or(Vec::new(), |table| self.json.members(table));
        for (id, dimension) in dimensions {
            // The id names the files that the dimension gives rise to.
            if is_valid_id(&id) && !id.contains("..") {
                self.dimension(dimension, &full_id(&id));
            }
        }
    }

    pub(super) fn dimension(&mut self, root: Id, id: &str) {
        if let Some(inline) = self.json.get(root, "type").filter(|&value| self.json.is_object(value)) {
            // Since 1.19 a type must have a file.
            let type_id = self.free_id(Registry::DimensionType, &self.names.beside(id));
            self.json.take(inline, "name");
            self.dimension_type(inline, id);
            self.emit(Registry::DimensionType.path(&type_id), inline, Fate::Added);
            self.json.overwrite_text(inline, type_id);
        }
        let Some(generator) = self.json.get(root, "generator") else { return };
        if let Some(seed) = self.json.take(generator, "seed")
            && self.old.game() == GameVersion::V1_18_2
        {
            let help = "to get the same terrain, create the world with this seed";
            self.note_at(seed, "own-seed", "a dimension no longer has a seed of its own", help);
        }
        if let Some(source) = self.json.get(generator, "biome_source") {
            self.json.take(source, "seed");
        }
        let Some(settings) = self.json.get(generator, "settings") else { return };
        if self.json.has_type(generator, "flat") {
            let layers = self.json.get(settings, "layers").map_or(Vec::new(), |list| self.json.items(list));
            let blocks: Vec<Id> =
                layers.into_iter().filter_map(|layer| self.json.get(layer, "block")).collect();
            blocks.into_iter().for_each(|block| self.block_id(block));
        } else {
            self.settings(settings, id);
        }
    }

    /// Whether a dimension with the End's biome source has these settings.
    pub(super) fn has_end_biomes(&self, settings: Settings<'_>) -> bool {
        let written_at = self.json.place(settings.root).map(ToString::to_string);
        let uses_them = |generator: Value<'_>| {
            let source = full_id(generator.get("biome_source")?.get("type")?.as_str()?);
            let theirs = generator.get("settings")?;
            let is_named = theirs.as_str().is_some_and(|id| full_id(id) == settings.id);
            Some(
                source == "minecraft:the_end" && (is_named || Some(theirs.place().to_string()) == written_at),
            )
        };
        settings.id == "minecraft:end"
            || self.survey.generators.iter().any(|generator| uses_them(generator.value()) == Some(true))
    }
}
