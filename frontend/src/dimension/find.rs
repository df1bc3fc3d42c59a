//! Finding the object that defines a dimension.

use std::collections::{BTreeMap, BTreeSet};

use super::read::named_settings;
use super::{Choice, DEFAULT_PRESET, Dimension, OVERWORLD, VANILLA_DIMENSIONS, vanilla};
use crate::diagnostic::wording::{listed, nearest, quoted};
use crate::diagnostic::{Diagnostic, LoadError, Severity};
use crate::load::loader::Loader;
use crate::source::json::{Place, Value};
use crate::source::pack::{Packs, Registry, full_id};
use crate::version::GameVersion;

/// The objects that define dimensions, by their full ids.
pub(super) type Definitions = BTreeMap<String, Place>;

impl Packs {
    /// The ids of the dimensions of a world with `preset`: the overworld, the Nether, the End, and then the rest in
    /// order. One that only the game's code defines is left out if the packs lack its noise settings.
    pub fn dimension_ids(&self, preset: Option<&str>) -> Vec<String> {
        let in_preset = Loader::new(self).preset_over_vanilla(preset).unwrap_or_default();
        let is_usable = |definition: Value<'_>| {
            let is_in_a_pack = definition.document().pack().is_some();
            is_in_a_pack
                || named_settings(definition).is_none_or(|id| self.contains(Registry::NoiseSettings, &id))
        };
        let usable = in_preset.into_iter().filter(|(_, place)| is_usable(place.value())).map(|(id, _)| id);
        in_search_order(usable.chain(self.ids(Registry::Dimension)))
    }

    /// Fails if the world preset `id` does not exist or cannot be read.
    pub fn check_preset(&self, id: &str) -> Result<(), LoadError> {
        let mut loader = Loader::new(self);
        loader.preset(&full_id(id)).map(drop).ok_or_else(|| LoadError { diagnostics: loader.report.finish() })
    }

    /// The ids of the world presets, sorted. The game's own count if the packs have its overworld's settings.
    pub fn preset_ids(&self) -> Vec<String> {
        let mut ids = BTreeSet::from_iter(self.ids(Registry::WorldPreset));
        ids.retain(|id| self.has_preset_file(id));
        if self.contains(Registry::NoiseSettings, OVERWORLD) {
            ids.extend(vanilla::PRESETS.map(str::to_owned));
        }
        ids.into_iter().collect()
    }

    /// The ids of the world presets that the game does not have by itself, sorted.
    pub fn added_presets(&self) -> Vec<String> {
        let mut ids = self.added_ids(Registry::WorldPreset);
        ids.retain(|id| self.has_preset_file(id) && !vanilla::PRESETS.contains(&id.as_str()));
        ids
    }

    /// A warning if the game would not make its overworld from the noise settings `minecraft:overworld`.
    pub fn redirected_overworld(&self) -> Option<Diagnostic> {
        let definition = Loader::new(self).find_dimension(OVERWORLD, None)?;
        if named_settings(definition.value()).is_some_and(|id| id == OVERWORLD) {
            return None;
        }
        let generator = definition.value().get("generator")?;
        let message =
            "the game makes its overworld from this, and not from the settings `minecraft:overworld`";
        let help = "load the dimension instead of the settings, to get the game's world";
        Some(generator.get("settings").unwrap_or(generator).warning("other-world", message).with_help(help))
    }

    /// World presets became files in 1.19.
    pub(super) fn has_preset_file(&self, id: &str) -> bool {
        self.game() >= GameVersion::V1_19 && self.contains(Registry::WorldPreset, id)
    }
}

impl Loader<'_> {
    pub(super) fn choose_dimension(&mut self, choice: &Choice) -> Option<Dimension> {
        let preset = choice.preset.as_deref();
        let settings = choice.settings.as_deref().map(full_id);
        if preset.is_some() {
            // A dimension file may make the preset needless, but a wrong id is still a mistake.
            self.preset_over_vanilla(preset)?;
        }
        let id = match (&choice.dimension, &settings) {
            (Some(id), _) => full_id(id),
            (None, None) => OVERWORLD.to_owned(),
            (None, Some(settings)) => match self.first_dimension_naming(settings, preset) {
                Some(id) => id,
                None => return Some(Dimension::of_settings_alone(settings.clone())),
            },
        };
        let definition = self.find_dimension(&id, preset)?;
        if let Some(preset) = preset.filter(|_| self.packs.contains(Registry::Dimension, &id)) {
            self.warn_if_file_beats_preset(&id, definition.value(), preset);
        }
        self.read_dimension(&id, definition.value(), settings)
    }

    fn warn_if_file_beats_preset(&mut self, id: &str, file: Value<'_>, preset: &str) {
        if full_id(preset) != DEFAULT_PRESET
            && self.preset(&full_id(preset)).is_some_and(|own| own.contains_key(id))
        {
            let message =
                format!("this file wins over the preset {}, as it does in the game", quoted(preset));
            let help = "to use other noise settings in this dimension, pass `--dimension` and `--settings`";
            self.report.add(file.warning("other-world", message).with_help(help));
        }
    }

    /// The object that defines the dimension `id` in a world with `preset`.
    pub(super) fn find_dimension(&mut self, id: &str, preset: Option<&str>) -> Option<Place> {
        if self.packs.contains(Registry::Dimension, id) {
            return Some(self.open(Registry::Dimension, id, None)?.root().place());
        }
        self.preset_over_vanilla(preset)?.remove(id).or_else(|| self.unknown_dimension(id, preset))
    }

    /// The dimensions of a preset, and any of the game's three that it lacks.
    fn preset_over_vanilla(&mut self, preset: Option<&str>) -> Option<Definitions> {
        let own = self.preset(&full_id(preset.unwrap_or(DEFAULT_PRESET)))?;
        let mut all = self.dimensions_in(vanilla::preset(DEFAULT_PRESET)?.root())?;
        all.extend(own);
        Some(all)
    }

    /// The dimensions that the world preset `id` itself defines.
    pub(super) fn preset(&mut self, id: &str) -> Option<Definitions> {
        let file = if self.packs.has_preset_file(id) {
            self.open(Registry::WorldPreset, id, None)?
        } else {
            vanilla::preset(id).or_else(|| self.unknown_preset(id))?
        };
        self.dimensions_in(file.root())
    }

    fn dimensions_in(&mut self, preset: Value<'_>) -> Option<Definitions> {
        let preset = self.report.object(preset)?;
        let dimensions = self.report.section(preset, "dimensions")?;
        let written = dimensions.members().filter(|(_, definition)| !definition.is_null());
        let definitions: Definitions =
            written.map(|(id, definition)| (full_id(id), definition.place())).collect();
        if !definitions.contains_key(OVERWORLD) {
            self.report.refused(dimensions, "a preset must have `minecraft:overworld`", "add that dimension");
        }
        Some(definitions)
    }

    /// The first dimension that names the noise settings `settings`.
    ///
    /// The search reads files that the load does not depend on. So it has a loader of its own, and a file that it
    /// cannot read is only warned of.
    fn first_dimension_naming(&mut self, settings: &str, preset: Option<&str>) -> Option<String> {
        let mut search = Loader::new(self.packs);
        let in_preset = search.preset_over_vanilla(preset).unwrap_or_default();
        let ids = in_search_order(in_preset.keys().cloned().chain(self.packs.ids(Registry::Dimension)));
        let found = ids.into_iter().find(|id| {
            let has_file = search.packs.contains(Registry::Dimension, id);
            let definition =
                if has_file { search.find_dimension(id, preset) } else { in_preset.get(id).cloned() };
            definition.and_then(|place| named_settings(place.value())).is_some_and(|named| named == settings)
        });
        for error in search.report.finish().into_iter().filter(Diagnostic::is_error) {
            let message = format!("the dimension is chosen without this file: {}", error.message);
            self.report.add(Diagnostic { severity: Severity::Warning, message, limit: None, ..error });
        }
        found
    }

    fn unknown_dimension<T>(&mut self, id: &str, preset: Option<&str>) -> Option<T> {
        let packs = self.packs;
        let has_it =
            |other: &String| Loader::new(packs).preset(other).is_some_and(|own| own.contains_key(id));
        let hidden_in_a_pack =
            || packs.explain_absence(Registry::Dimension, id).filter(|_| packs.has_vanilla());
        let help = match packs.ids(Registry::WorldPreset).into_iter().find(has_it) {
            Some(other) => format!("a world preset has it: pass `--preset {other}`"),
            None => hidden_in_a_pack().unwrap_or_else(|| suggestion(id, &packs.dimension_ids(preset))),
        };
        let error = Diagnostic::error("unknown-id", format!("no pack has the dimension {}", quoted(id)));
        self.report.fail(error.with_help(help))
    }

    fn unknown_preset<T>(&mut self, id: &str) -> Option<T> {
        let help = if self.packs.contains(Registry::WorldPreset, id) {
            "the game reads such files from 1.19: choose a later version with `--game`".to_owned()
        } else {
            suggestion(id, &self.packs.preset_ids())
        };
        let error = Diagnostic::error("unknown-id", format!("no pack has the world preset {}", quoted(id)));
        self.report.fail(error.with_help(help))
    }
}

/// What to write in place of `id`, which is none of `known`.
fn suggestion(id: &str, known: &[String]) -> String {
    fn bare_name(id: &str) -> &str {
        id.split_once(':').map_or(id, |(_, path)| path).trim_start_matches("the_")
    }
    let candidates = known.iter().map(String::as_str);
    let namesake = candidates.clone().find(|other| bare_name(other) == bare_name(id));
    match namesake.or_else(|| nearest(id, candidates)) {
        Some(likely) => format!("did you mean {}?", quoted(likely)),
        None if known.is_empty() => "the packs have none: pass the game's jar first with `--pack`".to_owned(),
        None => format!("the packs have {}", listed(known, "and")),
    }
}

/// Each of `ids` once: the overworld, the Nether, the End, and then the rest in order.
fn in_search_order(ids: impl Iterator<Item = String>) -> Vec<String> {
    let mut rest: BTreeSet<String> = ids.collect();
    let mut ordered: Vec<String> = VANILLA_DIMENSIONS.iter().filter_map(|&id| rest.take(id)).collect();
    ordered.extend(rest);
    ordered
}
