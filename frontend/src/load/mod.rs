//! From packs to a parsed graph.

mod blocks;
mod check;
pub(crate) mod demands;
mod dimension;
mod eras;
pub(crate) mod fields;
pub(crate) mod files;
pub(crate) mod loader;
pub(crate) mod noises;
pub(crate) mod report;
mod roots;
pub(crate) mod settings;
pub(crate) mod tags;
#[cfg(test)]
pub(crate) mod tests;
mod unused;

use std::collections::BTreeMap;
use std::path::PathBuf;

use self::loader::Loader;
use crate::density::graph::{Era, Graph, NodeId};
use crate::diagnostic::{Diagnostic, LoadError};
use crate::dimension::Dimension;
use crate::settings::{Entry, Settings};
use crate::source::pack::Packs;

/// A function to load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Root {
    /// The file with this id.
    Id(String),
    /// An entry of the settings by its path, such as `noise_router.depth`.
    Entry(String),
    /// What a chunk's fill evaluates: the final density, to which the old era adds `beardifier`.
    ChunkDensity,
    /// A JSON file outside the packs.
    File(PathBuf),
    /// JSON text.
    Text {
        /// What messages call it.
        name: String,
        /// The function.
        json: String,
    },
}

impl Root {
    /// Reads what a user typed: a path ending in `.json`, JSON text starting with `{`, a settings entry or
    /// an id.
    pub fn parse(text: &str) -> Self {
        let trimmed = text.trim();
        let is_entry = |(section, _)| matches!(section, "noise_router" | "aquifers");
        if trimmed.starts_with('{') {
            Self::Text { name: "<function>".to_owned(), json: text.to_owned() }
        } else if trimmed.to_ascii_lowercase().ends_with(".json") {
            Self::File(text.into())
        } else if trimmed.split_once('.').is_some_and(is_entry) && !trimmed.contains(':') {
            Self::Entry(trimmed.to_owned())
        } else {
            Self::Id(trimmed.to_owned())
        }
    }
}

impl From<Entry> for Root {
    fn from(entry: Entry) -> Self {
        Self::Entry(entry.path(Era::Modern).or(entry.path(Era::Old)).expect("every entry has an era"))
    }
}

/// What to load into one graph.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The id of the noise settings, which must exist. Without one, old-era cells are 4 by 8 blocks.
    pub settings: Option<String>,
    /// The dimension whose settings to use in place of those.
    pub dimension: Option<Dimension>,
    /// The functions.
    pub roots: Vec<Root>,
    /// Overrides the settings' `legacy_random_source`. With neither, it is false.
    pub legacy_random_source: Option<bool>,
}

/// A parsed graph, and what is known about it.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The functions as written.
    pub graph: Graph,
    /// A node for each of the request's roots.
    pub roots: Vec<NodeId>,
    /// The settings, if the request named any.
    pub settings: Option<Settings>,
    /// The function files that were reached, each after those that it refers to.
    pub functions: Vec<NamedFunction>,
    /// Every pack file that was read, by its path without any overlay folder. As a pack in memory, under the
    /// same game version, these give the same graph.
    pub files: BTreeMap<String, Vec<u8>>,
    /// What was odd about those files. [`Packs::warnings`] has the rest.
    pub warnings: Vec<Diagnostic>,
}

/// A function that has a file of its own.
#[derive(Clone, Debug)]
pub struct NamedFunction {
    /// Its full id.
    pub id: String,
    /// Its node in the parsed graph.
    pub node: NodeId,
    /// The pack that won.
    pub pack: String,
    /// The file's path in that pack.
    pub file: String,
}

impl Packs {
    /// Reads what `request` reaches, and nothing else.
    pub fn load(&self, request: &Request) -> Result<Loaded, LoadError> {
        Loader::new(self).load(request)
    }

    /// Every error and warning in the packs, [`Packs::warnings`] included.
    pub fn check(&self) -> Vec<Diagnostic> {
        [self.warnings().to_vec(), self.link_warnings(), Loader::new(self).check()].concat()
    }
}
