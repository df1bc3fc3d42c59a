//! Following the game's own changes, so that the pack replaces what it did before, and nothing else.

use std::collections::BTreeSet;

use super::json::Style;
use super::settings::Settings;
use super::{Fate, Porter, document};
use crate::density::graph::Era;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::{listed, quoted};
use crate::dimension::OVERWORLD;
use crate::load::noises::NETHER_CLIMATE;
use crate::settings::Entry;
use crate::source::json::Document;
use crate::source::pack::{Packs, Registry, full_id};
use crate::version::GameVersion;

const FUNCTIONS: Registry = Registry::DensityFunction;

/// The settings of the three dimensions of a normal world.
pub(super) const MAIN_SETTINGS: [&str; 3] = [OVERWORLD, "minecraft:nether", "minecraft:end"];

impl Porter<'_> {
    /// The pack's functions that `ids` lead to through the files of `game`, without passing through one another.
    fn own_functions_under(
        &mut self,
        game: &Packs,
        ids: impl IntoIterator<Item = String>,
    ) -> BTreeSet<String> {
        let mut own = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut pending: Vec<String> = ids.into_iter().collect();
        while let Some(id) = pending.pop() {
            if !seen.insert(id.clone()) {
                continue;
            }
            if self.old.is_in_last_pack(FUNCTIONS, &id) && !self.names.renamed.contains_key(&id) {
                own.insert(id);
                continue;
            }
            let mentioned = self.mentions.entry((game.game().era(), id)).or_insert_with_key(|(_, id)| {
                let files = [FUNCTIONS, Registry::MaterialRule].map(|registry| document(game, registry, id));
                files.iter().flatten().flat_map(ids_in).collect()
            });
            pending.extend_from_slice(mentioned);
        }
        own
    }

    /// Whether the pack has a function `id` that replaces one of the new game's, and replaced none of the old game's.
    fn is_accidental_override(&self, id: &str) -> bool {
        self.new.contains(FUNCTIONS, id) && self.old.read_below_last_pack(FUNCTIONS, id).is_none()
    }

    /// Whether the new game has the file `id`, and the pack replaces nothing under it by accident.
    pub(super) fn is_intact_in_new_game(&mut self, registry: Registry, id: &str) -> bool {
        let own = self.own_functions_under(self.new, [id.to_owned()]);
        self.new.contains(registry, id) && !own.iter().any(|id| self.is_accidental_override(id))
    }

    /// The ids of the new game's settings that the pack leaves in place.
    fn game_settings(&self) -> Vec<String> {
        let mut ids = self.new.ids(Registry::NoiseSettings);
        ids.retain(|id| !self.old.is_in_last_pack(Registry::NoiseSettings, id));
        ids
    }

    /// 26.3 has taken ids that packs used for their own files. Such a file is renamed if it would change a normal
    /// world, and otherwise noted.
    pub(super) fn avoid_new_ids(&mut self) {
        if self.old.read_below_last_pack(Registry::NoiseSettings, OVERWORLD).is_none() {
            // Without the old game's data, there is no telling which ids are new.
            return;
        }
        let mut all = self.game_settings();
        all.sort_by_key(|id| !MAIN_SETTINGS.contains(&id.as_str()));
        for settings in all {
            let ids = document(self.new, Registry::NoiseSettings, &settings)
                .iter()
                .flat_map(ids_in)
                .collect::<Vec<_>>();
            // A file that is renamed no longer hides what the game's file of that id refers to.
            loop {
                let mut own = self.own_functions_under(self.new, ids.clone());
                own.retain(|id| self.is_accidental_override(id));
                let is_main = MAIN_SETTINGS.contains(&settings.as_str());
                own.iter().for_each(|id| self.avoid_new_id(id, &settings, is_main));
                if own.is_empty() || !is_main {
                    break;
                }
            }
        }
        for id in NETHER_CLIMATE.into_iter().filter(|_| self.old.game().major < GameVersion::NETHER_NOISES) {
            let message =
                format!("{} is now the Nether's climate, which the game seeds in its own way", quoted(id));
            self.note_on_file(Registry::Noise, id, "taken-id", message, "give this noise another id");
        }
    }

    fn avoid_new_id(&mut self, id: &str, settings: &str, must_move: bool) {
        let taken = format!("26.3 has its own {}, which {} reads", quoted(id), quoted(settings));
        if must_move {
            let new_id = self.free_id(FUNCTIONS, &self.names.beside(id));
            let message = format!("{taken}, so this file is now {}", quoted(&new_id));
            self.names.renamed.insert(id.to_owned(), new_id);
            self.note_on_file(FUNCTIONS, id, "taken-id", message, "change any other pack that refers to it");
        } else {
            let help = "if those settings should stay as the game has them, give the file another id";
            self.note_on_file(
                FUNCTIONS,
                id,
                "taken-id",
                format!("{taken}, and this file now replaces it"),
                help,
            );
        }
    }

    /// Adds a note on the file for `id`, if the pack has one.
    fn note_on_file(
        &mut self,
        registry: Registry,
        id: &str,
        code: &'static str,
        message: String,
        help: &str,
    ) {
        if let Some(Ok(file)) = self.old.read(registry, id).filter(|_| self.old.is_in_last_pack(registry, id))
        {
            self.note(
                Diagnostic::warning(code, message).in_file(Some(&file.pack), file.path).with_help(help),
            );
        }
    }

    /// Where the game's settings no longer read a function that the pack replaces, replaces what they read instead.
    pub(super) fn follow_vanilla(&mut self) {
        self.style = Style::default();
        for id in self.game_settings() {
            let old_root = self.old_game_file(Registry::NoiseSettings, &id);
            let Some(settings) = old_root.and_then(|root| self.open_settings(root, &id)) else { continue };
            let level = self.surface_entry(settings);
            for entry in Entry::all(Era::Old) {
                self.follow_entry(settings, entry, if entry == level { Entry::SurfaceLevel } else { entry });
            }
            self.pending_files();
        }
    }

    fn follow_entry(&mut self, settings: Settings<'_>, entry: Entry, successor: Entry) -> Option<()> {
        let new_root = self.new_game_file(Registry::NoiseSettings, settings.id)?;
        let new_entry =
            self.json.get(self.json.get(new_root, successor.section(Era::Modern)?)?, successor.key())?;
        let old_entry = self.json.get(settings.router, entry.key())?;
        let [before, after] = [(self.old, old_entry), (self.new, new_entry)].map(|(game, function)| {
            let values = self.json.descendants(function);
            let ids: Vec<_> = values.into_iter().filter_map(|id| self.json.as_str(id).map(full_id)).collect();
            self.own_functions_under(game, ids)
        });
        let lost: Vec<&String> = before.difference(&after).collect();
        let first_lost = *lost.first()?;

        let file = self.json.as_str(new_entry).map(full_id).filter(|id| !self.old.contains(FUNCTIONS, id));
        let Some(file) = file.filter(|_| successor == Entry::SurfaceLevel) else {
            let message = format!(
                "the settings {} no longer read this file everywhere that they did",
                quoted(settings.id)
            );
            let help = "to go on changing it, copy those settings from the new game into the pack";
            self.note_on_file(FUNCTIONS, first_lost, "not-read", message, help);
            return None;
        };
        let (_, level) = self.surface_level(settings);
        let why =
            format!("The game's own no longer reads {}, which this pack replaces", listed(&lost, "and"));
        let why = self.json.string(why);
        self.json.add_before(level, "type", "_origin", why);
        self.emit(FUNCTIONS.path(&file), level, Fate::Added);
        Some(())
    }
}

/// Every string of a file, taken as an id.
fn ids_in(file: &Document) -> Vec<String> {
    file.strings().map(full_id).collect()
}
