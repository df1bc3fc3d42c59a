//! The state of one load.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::NamedFunction;
use super::files::Unresolved;
use super::noises::Definition;
use super::report::Report;
use super::settings::Context;
use super::tags::Tags;
use crate::block::Palette;
use crate::density::graph::{Graph, Node, NodeId, NoiseId};
use crate::diagnostic::Diagnostic;
use crate::limits::LimitExceeded;
use crate::source::json::{Document, Place, Value};
use crate::source::pack::Packs;

/// However high `node_count` is set, this leaves the graph's 32-bit ids room for what the rewrites add.
const MOST_NODES: u64 = 1 << 30;

/// Builds one graph. A method that returns `None` has put the reason in the report, and what depends on its
/// result fails without a further message.
pub(crate) struct Loader<'a> {
    pub packs: &'a Packs,
    pub graph: Graph,
    /// The block states of every step that is loaded.
    pub palette: Palette,
    pub report: Report,
    /// What nodes take from the noise settings.
    pub context: Context,
    pub progress: FxHashMap<Arc<str>, Progress>,
    pub functions: Vec<NamedFunction>,
    pub noises: FxHashMap<(Arc<str>, Definition), Option<NoiseId>>,
    /// The file of each noise that was read from one.
    pub noise_files: SecondaryMap<NoiseId, Option<Place>>,
    pub tags: Tags,
    pub files: BTreeMap<String, Vec<u8>>,
    pub missing_vanilla: Unresolved,
    pub foreign_types: BTreeSet<String>,
    /// Whether all that the game demands is looked at, and not only what terrain needs.
    pub is_check: bool,
    /// In a check, every string that may name a function or a noise, as an id, until a file cannot be read.
    pub mentions: Option<FxHashSet<String>>,
    /// What counts against the limit `node_count`.
    size: u64,
    /// What counts against the limit `parsed_size`.
    parsed: u64,
}

/// How far a function file has got.
#[derive(Clone, Copy)]
pub(crate) enum Progress {
    /// It is being parsed, and this is its place in the report's chain.
    Open(usize),
    Done(Option<NodeId>),
}

impl<'a> Loader<'a> {
    pub fn new(packs: &'a Packs) -> Self {
        Self {
            packs,
            graph: Graph::new(packs.game().era(), false),
            palette: Palette::default(),
            report: Report::new(packs.game()),
            context: Context::default(),
            progress: FxHashMap::default(),
            functions: Vec::new(),
            noises: FxHashMap::default(),
            noise_files: SecondaryMap::new(),
            tags: Tags::default(),
            files: BTreeMap::new(),
            missing_vanilla: Unresolved::default(),
            foreign_types: BTreeSet::new(),
            is_check: false,
            mentions: None,
            size: 0,
            parsed: 0,
        }
    }

    pub fn push(&mut self, node: Node, origin: Value<'_>) -> NodeId {
        let id = self.graph.push(node);
        self.graph.set_origin(id, origin.place());
        id
    }

    /// Counts a file that was parsed, and ends the load if that takes too much memory.
    pub fn hold(&mut self, document: Document) -> Option<Document> {
        self.parsed += document.size() as u64;
        let most = self.packs.limits().parsed_size;
        if self.parsed > most {
            let limit = LimitExceeded::new("parsed_size", most, format!("the load at {}", document.file()));
            self.report.stop(Diagnostic::from(limit).in_file(document.pack(), document.file()));
            return None;
        }
        Some(document)
    }

    /// Counts `more` parts of the graph, and ends the load if that is too many.
    pub fn grow(&mut self, more: usize, at: Value<'_>) -> Option<()> {
        self.size += more as u64;
        let most = self.packs.limits().node_count.min(MOST_NODES);
        if self.size > most {
            let limit =
                LimitExceeded::new("node_count", most, format!("the graph at {}", at.document().file()));
            self.report.stop(at.locate(limit.into()));
            return None;
        }
        Some(())
    }
}
