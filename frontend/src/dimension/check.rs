//! Reading every dimension, world preset and dimension type of the packs.

use std::collections::BTreeMap;

use super::read::GeneratorKind;
use super::{Choice, SettingsSource, VANILLA_DIMENSIONS};
use crate::diagnostic::wording::quoted;
use crate::load::demands;
use crate::load::loader::Loader;
use crate::load::settings::SettingsFile;
use crate::source::json::Value;
use crate::source::pack::{Registry, full_id, is_valid_id};
use crate::version::GameVersion;

/// The noise settings that a check has read.
#[derive(Default)]
pub(crate) struct CheckedSettings {
    /// Those with files of their own, by id.
    pub named: BTreeMap<String, SettingsFile>,
    /// Those that are written out in dimensions.
    pub inline: Vec<SettingsFile>,
}

impl Loader<'_> {
    /// `settings` holds the packs' settings files, and gains those that are written out in dimensions.
    pub fn check_dimensions(&mut self, settings: &mut CheckedSettings) {
        let packs = self.packs;
        for id in packs.ids(Registry::DimensionType) {
            if let Some(file) = self.open(Registry::DimensionType, &id, None) {
                self.dimension_type(file.root());
            }
        }
        for id in packs.ids(Registry::Dimension) {
            if let Some(file) = self.open(Registry::Dimension, &id, None) {
                self.check_dimension(&id, file.root(), settings);
            }
        }
        for preset in packs.ids(Registry::WorldPreset).iter().filter(|id| packs.has_preset_file(id)) {
            for (id, definition) in self.preset(preset).unwrap_or_default() {
                if !is_valid_id(&id) {
                    let help = "an id is `namespace:path`, in lower-case letters, digits and `_ - . /`";
                    self.report.refused(
                        definition.value(),
                        &format!("{} is not a valid id", quoted(&id)),
                        help,
                    );
                }
                self.check_dimension(&id, definition.value(), settings);
            }
        }
        // A dimension that only the game's code defines can still have its settings or its type replaced.
        for id in VANILLA_DIMENSIONS {
            let choice = Choice { dimension: Some(id.to_owned()), ..Choice::default() };
            if let Ok(dimension) = packs.dimension(&choice)
                && let Some(file) = settings.named.get_mut(dimension.settings.id())
                && matches!(dimension.settings, SettingsSource::Named(_))
            {
                file.is_in_a_dimension = true;
                self.warn_of_cut(file, &dimension);
            }
        }
    }

    fn check_dimension(
        &mut self,
        id: &str,
        definition: Value<'_>,
        settings: &mut CheckedSettings,
    ) -> Option<()> {
        let definition = self.report.object(definition)?;
        self.report.recent_enough(Registry::Dimension, definition)?;
        self.type_of_dimension(definition);
        let generator = self.report.section(definition, "generator")?;
        match self.generator_kind(generator)? {
            GeneratorKind::Noise => {}
            GeneratorKind::Flat => {
                self.check_flat_generator(generator);
                return None;
            }
            GeneratorKind::Debug => return None,
            GeneratorKind::Foreign => {
                let warning =
                    generator.warning("not-applied", "this generator is a mod's, which Orogen cannot run");
                self.report.add(warning.with_help("name its noise settings alone with `--settings`"));
                return None;
            }
        }
        self.check_seed(generator);
        if let Some(source) = self.report.section(generator, "biome_source") {
            self.check_biome_source(source);
        }
        let written = generator.get("settings");
        let file = match written.filter(|written| written.is_object()) {
            Some(inline) => self.read_settings(id, inline).and_then(|file| {
                settings.inline.push(self.check_settings(file));
                settings.inline.last_mut()
            }),
            None => written.and_then(Value::as_str).and_then(|id| settings.named.get_mut(&full_id(id))),
        };
        let dimension = self.read_dimension(id, definition, None)?;
        let file = file?;
        file.is_in_a_dimension = true;
        // Where a dimension file takes a preset's place, the preset's terrain is never made.
        if definition.parent().is_none() || !self.packs.contains(Registry::Dimension, id) {
            self.warn_of_cut(file, &dimension);
        }
        Some(())
    }

    fn check_flat_generator(&mut self, generator: Value<'_>) {
        self.check_demands(generator, demands::FLAT_GENERATOR);
        let biome = generator.get("settings").and_then(|settings| settings.get("biome"));
        if let Some(id) = biome.and_then(Value::as_str).map(full_id)
            && !self.packs.contains(Registry::Biome, &id)
        {
            self.absent::<()>(Registry::Biome, &id, biome);
        }
    }

    fn check_seed(&mut self, generator: Value<'_>) {
        let has_own_seed = self.report.game < GameVersion::V1_19;
        match generator.get("seed") {
            None if has_own_seed => {
                self.report.refused(generator, "it lacks `seed`", "add the dimension's seed")
            }
            Some(seed) if !has_own_seed => {
                let warning = seed.warning("ignored-field", "the field `seed` is ignored");
                self.report.add(warning.with_help("from 1.19, every dimension has the world's seed"));
            }
            _ => {}
        }
    }
}
