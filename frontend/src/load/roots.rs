//! Carrying out a request.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::loader::Loader;
use super::settings::SettingsFile;
use super::{Loaded, Request, Root};
use crate::density::graph::NodeId;
use crate::diagnostic::wording::{listed, nearest, quoted};
use crate::diagnostic::{Diagnostic, LoadError};
use crate::settings::{Entry, Settings};
use crate::source::pack::{Registry, full_id};

/// Before a full id, this asks for the noise and not the density function. No namespace has a slash.
const NOISE_PREFIX: &str = "noise/";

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
        let settings = match file {
            Some(file) => Some(self.finish_settings(file)?),
            None => {
                self.warn_about_graph(&[]);
                None
            }
        };
        Some((roots.into_iter().collect::<Option<_>>()?, settings))
    }

    /// Says what is odd about the file and the graph, and gives the settings with the entries that were loaded.
    pub fn finish_settings(&mut self, file: SettingsFile) -> Option<Settings> {
        self.warn_of_absent_entries(&file);
        self.warn_about_graph(std::slice::from_ref(&file));
        let entries = file.entries.into_iter().map(|(entry, node)| Some((entry, node?)));
        Some(Settings {
            entries: entries.collect::<Option<_>>()?,
            legacy_random_source: self.graph.legacy_random_source,
            ..file.settings?
        })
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
            (Root::ChunkDensity, Some(file)) => self.chunk_density(file),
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
        if let Some(id) = written.strip_prefix(NOISE_PREFIX).filter(|id| id.contains(':')) {
            return self.root_noise(id);
        }
        let id = full_id(written);
        let is_function = self.packs.contains(Registry::DensityFunction, &id);
        let entry = Entry::all(self.graph.era).find(|entry| entry.key() == written);
        match entry.and_then(|entry| entry.path(self.graph.era)) {
            Some(path) if !is_function => {
                let error = Diagnostic::error(
                    "unknown-id",
                    format!("no pack has the density function {}", quoted(&id)),
                );
                self.report.fail(error.with_help(format!("did you mean the settings' entry `{path}`?")))
            }
            _ if !is_function && self.packs.contains(Registry::Noise, &id) => self.root_noise(&id),
            _ => self.function_file(&id),
        }
    }

    /// A noise at the block's own coordinates. Every version writes this node alike.
    fn root_noise(&mut self, id: &str) -> Option<NodeId> {
        let node = serde_json::json!({"type": "noise", "noise": id, "xz_scale": 1, "y_scale": 1});
        self.root_text("<noise>", node.to_string().as_bytes())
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
        let mut bytes = Vec::new();
        let most = self.packs.limits().file_size.saturating_add(1);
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
