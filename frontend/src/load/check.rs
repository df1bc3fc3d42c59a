//! Reading every file of the packs.

use super::demands;
use super::eras::misplaced_functions;
use super::loader::Loader;
use super::noises::Definition;
use super::settings::SettingsFile;
use crate::density::advice::advise_blaming;
use crate::density::blame::Blame;
use crate::density::graph::{Era, Node};
use crate::diagnostic::Diagnostic;
use crate::dimension::check::CheckedSettings;
use crate::settings::Entry;
use crate::source::json::Value;
use crate::source::pack::{Registry, TOO_OLD};

impl Loader<'_> {
    /// All files go into one graph, so each is parsed once. Its nodes have the context of the first settings that
    /// reach them, which no error depends on.
    pub fn check(mut self) -> Vec<Diagnostic> {
        let packs = self.packs;
        self.is_check = true;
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
        let blame = Blame::new(&self.graph, packs.game_pack(), &self.noise_files);
        advise_blaming(&self.graph, &densities, blame)
            .into_iter()
            .for_each(|warning| self.report.add(warning));
        self.warn_of_missing_beardifiers(&files);
        self.warn_of_orogens_types();
        self.warn_of_unused_files();
        self.summarise();
        let mut found = self.report.finish();
        leave_age_alone(&mut found, |pack| packs.claims_to_be_too_old(pack));
        found
    }

    pub fn check_settings(&mut self, mut file: SettingsFile) -> SettingsFile {
        // The functions are shared with other settings, so no noise may stand in for its file.
        self.graph.legacy_random_source = false;
        for entry in file.demanded(self.report.game) {
            self.entry(&mut file, entry);
        }
        if file.is_of_other_era {
            for function in misplaced_functions(file.object.value(), self.graph.era) {
                self.function(function);
            }
        }
        self.spawn_search(&mut file);
        self.check_demands(file.object.value(), demands::NOISE_SETTINGS);
        if file.settings.as_ref().is_some_and(|settings| settings.height == 0) {
            let height = file.object.value().get("noise").and_then(|noise| noise.get("height"));
            let warning = height
                .unwrap_or(file.object.value())
                .warning("no-terrain", "a `height` of 0 makes no terrain");
            self.report.add(warning.with_help("write the height of the dimension type"));
        }
        if self.graph.era == Era::Modern {
            self.check_debug_functions(file.object.value());
        }
        file
    }

    /// Before 26.3 the game's code added the beardifier. Since then, each final density must.
    fn warn_of_missing_beardifiers(&mut self, files: &[SettingsFile]) {
        if self.graph.era == Era::Old {
            return;
        }
        let bearded = self.graph.containing(|node| matches!(node, Node::Beardifier));
        for file in files {
            let Some(&Some(density)) = file.entries.get(&Entry::FinalDensity) else { continue };
            let Some(mut place) = self.graph.origin(density) else { continue };
            let pack = place.value().document().pack().unwrap_or_default();
            if bearded.contains(density) || self.packs.is_in_memory(pack) && !file.is_in_a_dimension {
                continue;
            }
            // Where the entry only names a file, that file is what an author has replaced.
            if let Node::Reference { target, .. } = self.graph.nodes[density] {
                place = self.graph.origin(target).unwrap_or(place);
            }
            let message =
                "this final density has no `beardifier`, so the ground will not fit around structures";
            let help =
                "write `{\"type\": \"add\", \"left\": ..., \"right\": {\"type\": \"beardifier\"}}` around it";
            self.report.add(place.value().warning("no-beardifier", message).with_help(help));
        }
    }

    /// Only a pack in memory, such as the embedded one, is surely not meant for the game.
    fn warn_of_orogens_types(&mut self) {
        let own = self.graph.nodes.iter().filter(|(_, node)| matches!(node, Node::ValueNoise { .. }));
        let mut places = own.filter_map(|(id, _)| Some(self.graph.origin(id)?.value()));
        if let Some(place) =
            places.find(|place| place.document().pack().is_some_and(|pack| !self.packs.is_in_memory(pack)))
        {
            self.report.refused(
                place,
                "only Orogen has the type `orogen:value_noise`",
                "for the game, write a `noise`",
            );
        }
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

/// Of a pack that is too old, and that says so itself, no other mistake is worth reading about.
fn leave_age_alone(found: &mut Vec<Diagnostic>, claims_to_be_too_old: impl Fn(&str) -> bool) {
    if found.iter().any(|found| found.code == TOO_OLD) {
        found.retain(|found| {
            let pack = found.location.as_ref().and_then(|at| at.pack.as_deref());
            found.code == TOO_OLD || !pack.is_some_and(&claims_to_be_too_old)
        });
    }
}
