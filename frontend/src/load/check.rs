//! Reading every file of the packs.

use super::dimension::{dimensions, settings_of};
use super::loader::Loader;
use super::noises::Definition;
use super::settings::SettingsFile;
use crate::diagnostic::Diagnostic;
use crate::graph::Era;
use crate::pack::Registry;

impl Loader<'_> {
    /// All files go into one graph, so each is parsed once. Its nodes have the context of the first settings that
    /// reach them, which no message depends on.
    pub fn check(mut self) -> Vec<Diagnostic> {
        let packs = self.packs;
        let files: Vec<_> =
            packs.ids(Registry::NoiseSettings).iter().filter_map(|id| self.check_settings(id)).collect();
        for registry in [Registry::Dimension, Registry::WorldPreset] {
            packs.ids(registry).iter().for_each(|id| self.check_dimensions(registry, id));
        }
        for id in packs.ids(Registry::DimensionType) {
            self.named_extent(&id);
        }
        for id in packs.ids(Registry::DensityFunction) {
            self.function_file(&id);
        }
        for id in packs.ids(Registry::Noise) {
            self.noise(id.into(), Definition::File, None);
        }
        self.warn_about_graph(&files);
        self.summarise();
        self.report.finish()
    }

    fn check_settings(&mut self, id: &str) -> Option<SettingsFile> {
        let mut file = self.open_settings(id)?;
        for entry in file.demanded(self.report.game) {
            self.entry(&mut file, entry);
        }
        let object = file.document.root();
        if self.graph.era == Era::Modern {
            if let Some(rule) = object.get("material_rule") {
                self.ore_veins(rule);
            }
            for debug in
                object.get("debug_functions").and_then(|list| self.report.list(list)).unwrap_or_default()
            {
                let written =
                    self.report.object(debug).and_then(|debug| self.report.field(debug, "function"));
                written.and_then(|written| self.function(written));
            }
        }
        Some(file)
    }

    fn check_dimensions(&mut self, registry: Registry, id: &str) {
        let Some(file) = self.open(registry, id, None) else { return };
        for named in dimensions(file.root()).filter_map(settings_of).filter(|named| named.as_str().is_some())
        {
            if let Some(id) =
                self.report.id(named).filter(|id| !self.packs.contains(Registry::NoiseSettings, id))
            {
                self.absent::<()>(Registry::NoiseSettings, &id, Some(named));
            }
        }
    }
}
