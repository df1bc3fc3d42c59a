//! Reading every file of the packs.

use super::loader::Loader;
use super::noises::Definition;
use super::settings::SettingsFile;
use crate::density::advice::advise;
use crate::density::graph::Era;
use crate::diagnostic::Diagnostic;
use crate::dimension::check::CheckedSettings;
use crate::settings::Entry;
use crate::source::json::Value;
use crate::source::pack::Registry;

impl Loader<'_> {
    /// All files go into one graph, so each is parsed once. Its nodes have the context of the first settings that
    /// reach them, which no error depends on.
    pub fn check(mut self) -> Vec<Diagnostic> {
        let packs = self.packs;
        self.mentions = Some(Default::default());
        let mut settings = CheckedSettings::default();
        for id in packs.ids(Registry::NoiseSettings) {
            if let Some(file) = self.open_settings(&id) {
                settings.named.insert(id, self.check_settings(file));
            }
        }
        self.check_dimensions(&mut settings);
        self.check_biomes();
        let files: Vec<_> = settings.named.into_values().chain(settings.inline).collect();
        for id in packs.ids(Registry::DensityFunction) {
            self.function_file(&id);
        }
        self.check_material(&files);
        for id in packs.ids(Registry::Noise) {
            self.noise(id.into(), Definition::File, None);
        }

        self.warn_about_graph(&files);
        let densities: Vec<_> =
            files.iter().filter_map(|file| *file.entries.get(&Entry::FinalDensity)?).collect();
        advise(&self.graph, &densities).into_iter().for_each(|warning| self.report.add(warning));
        self.warn_of_unused_files();
        self.summarise();
        self.report.finish()
    }

    pub fn check_settings(&mut self, mut file: SettingsFile) -> SettingsFile {
        // The functions are shared with other settings, so no noise may stand in for its file.
        self.graph.legacy_random_source = false;
        for entry in file.demanded(self.report.game) {
            self.entry(&mut file, entry);
        }
        self.spawn_search(&mut file);
        if self.graph.era == Era::Modern {
            self.check_debug_functions(file.object.value());
        }
        file
    }

    /// The functions that the game shows on its debug screen.
    fn check_debug_functions(&mut self, settings: Value<'_>) {
        let Some(list) = settings.get("debug_functions") else { return };
        for entry in self.report.list(list).unwrap_or_default() {
            let written = self.report.object(entry).and_then(|entry| self.report.field(entry, "function"));
            if let Some(written) = written {
                self.function(written);
            }
        }
    }
}
