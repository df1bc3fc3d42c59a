//! Carrying out a request.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::loader::Loader;
use super::settings::SettingsFile;
use super::{Loaded, Request, Root};
use crate::density::graph::{BinaryKind, Era, Node, NodeId};
use crate::diagnostic::wording::{listed, nearest, quoted};
use crate::diagnostic::{Diagnostic, LoadError};
use crate::settings::{Entry, Settings};
use crate::source::pack::{Registry, full_id};

impl Loader<'_> {
    pub fn load(mut self, request: &Request) -> Result<Loaded, LoadError> {
        let outcome = self.request(request);
        self.summarise();
        match outcome {
            Some((roots, settings)) if !self.report.has_errors() => {
                let Self { graph, functions, files, report, .. } = self;
                Ok(Loaded { graph, roots, settings, functions, files, warnings: report.finish() })
            }
            _ => Err(LoadError { diagnostics: self.report.finish() }),
        }
    }

    /// Completes the errors that speak for several places.
    pub fn summarise(&mut self) {
        self.list_missing_vanilla();
        self.list_foreign_types();
    }

    fn request(&mut self, request: &Request) -> Option<(Vec<NodeId>, Option<Settings>)> {
        let mut file = match (&request.dimension, &request.settings) {
            (Some(dimension), _) => Some(self.open_dimension(dimension)?),
            (None, Some(id)) => Some(self.open_settings(&full_id(id))?),
            (None, None) => None,
        };
        if let Some(flag) = request.legacy_random_source {
            self.graph.legacy_random_source = flag;
        }
        let roots: Vec<_> = request.roots.iter().map(|root| self.root(root, file.as_mut())).collect();
        if let Some(file) = &mut file {
            if request.terrain {
                self.terrain(file);
                if request.dimension.is_none() {
                    self.find_extent_for_settings(file);
                }
            }
            self.warn_of_absent_entries(file);
        }
        self.warn_about_graph(file.as_slice());

        let settings = match file {
            None => None,
            Some(SettingsFile { settings, entries, .. }) => Some(Settings {
                entries: entries
                    .into_iter()
                    .map(|(entry, node)| Some((entry, node?)))
                    .collect::<Option<_>>()?,
                legacy_random_source: self.graph.legacy_random_source,
                ..settings?
            }),
        };
        Some((roots.into_iter().collect::<Option<_>>()?, settings))
    }

    fn root(&mut self, root: &Root, file: Option<&mut SettingsFile>) -> Option<NodeId> {
        match (root, file) {
            (Root::Id(id), _) => self.root_id(id),
            (Root::File(path), _) => {
                let bytes = self.read_loose(path)?;
                self.root_text(&path.to_string_lossy(), &bytes)
            }
            (Root::Text { name, json }, _) => self.root_text(name, json.as_bytes()),
            (Root::Entry(path), Some(file)) => {
                let entry = self.find_entry(path)?;
                self.entry(file, entry)
            }
            (Root::ChunkDensity, Some(file)) => {
                let density = self.entry(file, Entry::FinalDensity)?;
                if self.graph.era == Era::Modern {
                    return Some(density);
                }
                let beardifier = self.graph.push(Node::Beardifier);
                Some(self.graph.push(Node::Binary(BinaryKind::Add, density, beardifier)))
            }
            (Root::Entry(_) | Root::ChunkDensity, None) => {
                let error = Diagnostic::error(
                    "needs-settings",
                    "an entry of the noise settings was asked for, but no settings",
                );
                self.report.fail(error.with_help("name them with `--settings`"))
            }
        }
    }

    fn root_id(&mut self, written: &str) -> Option<NodeId> {
        let id = full_id(written);
        let entry = Entry::all(self.graph.era).find(|entry| entry.key() == written);
        match entry.and_then(|entry| entry.path(self.graph.era)) {
            Some(path) if !self.packs.contains(Registry::DensityFunction, &id) => {
                let error = Diagnostic::error(
                    "unknown-id",
                    format!("no pack has the density function {}", quoted(&id)),
                );
                self.report.fail(error.with_help(format!("did you mean the settings' entry `{path}`?")))
            }
            _ => self.function_file(&id),
        }
    }

    fn root_text(&mut self, name: &str, bytes: &[u8]) -> Option<NodeId> {
        let document = self.parse(None, name, bytes)?;
        self.report.chain.push(name.into());
        let node = self.function(document.root());
        self.report.chain.pop();
        node
    }

    /// Reads one byte past the limit, which the JSON reader then refuses.
    fn read_loose(&mut self, path: &Path) -> Option<Vec<u8>> {
        let (mut bytes, most) = (Vec::new(), self.packs.limits().file_size.saturating_add(1));
        match File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)) {
            Ok(_) => Some(bytes),
            Err(why) => {
                let error = Diagnostic::error("unreadable", format!("cannot read {}: {why}", path.display()));
                let help =
                    "a name that ends in `.json` is a path from the current folder; an id has no `.json`";
                self.report.fail(error.with_help(help))
            }
        }
    }

    fn find_entry(&mut self, path: &str) -> Option<Entry> {
        let era = self.graph.era;
        Entry::from_path(path).filter(|entry| entry.section(era).is_some()).or_else(|| {
            let paths: Vec<_> = Entry::all(era).filter_map(|entry| entry.path(era)).collect();
            let help = match nearest(path, paths.iter().map(String::as_str)) {
                Some(likely) => format!("did you mean `{likely}`?"),
                None => format!("they have {}", listed(&paths, "and")),
            };
            let message = format!("noise settings of {} have no entry {}", self.report.game, quoted(path));
            self.report.fail(Diagnostic::error("unknown-entry", message).with_help(help))
        })
    }

    /// Loads what the blocks of a chunk and its surface need.
    fn terrain(&mut self, file: &mut SettingsFile) -> Option<()> {
        let game = self.report.game;
        let mut settings = file.settings.clone()?;
        let mut entries = vec![Entry::FinalDensity];
        if settings.aquifers_enabled {
            entries.extend([
                Entry::Barrier,
                Entry::FluidLevelFloodedness,
                Entry::FluidLevelSpread,
                Entry::Lava,
            ]);
            match game.era() {
                Era::Old => entries.extend([Entry::Erosion, Entry::Depth, file.surface_entry(game)]),
                Era::Modern => entries.extend([Entry::Exclusion, Entry::SurfaceLevel]),
            }
        }
        if settings.ore_veins_enabled {
            entries.extend([Entry::VeinToggle, Entry::VeinRidged, Entry::VeinGap]);
        }
        let surface =
            if game.era() == Era::Old { file.surface_entry(game) } else { Entry::ChunkSurfaceLevel };
        entries.extend(file.written(surface, game.era()).map(|_| surface));
        for entry in entries {
            self.entry(file, entry);
        }
        if let Some(rule) = file.object.value().get("material_rule").filter(|_| game.era() == Era::Modern) {
            settings.ore_veins = self.ore_veins(rule);
        }
        file.settings = Some(settings);
        Some(())
    }

    /// An entry that was not asked for may be absent, though the game would not have it.
    fn warn_of_absent_entries(&mut self, file: &SettingsFile) {
        let era = self.graph.era;
        let mut absent = file.demanded(self.report.game);
        absent.retain(|&entry| file.written(entry, era).is_none() && !file.entries.contains_key(&entry));
        if !absent.is_empty() && file.settings.is_some() {
            let why =
                format!("it lacks {}", listed(absent.iter().filter_map(|entry| entry.path(era)), "and"));
            self.report.refused(
                file.object.value(),
                &why,
                "write 0 for a function that the world does not use",
            );
        }
    }
}
