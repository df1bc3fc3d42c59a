//! What the command line shows of the compiler's insides. This is not part of the crate's public interface,
//! and may change in any release.

mod compare;
mod explain;
mod listing;
mod outline;
mod port;
mod profile;
mod survey;
mod unshown;
pub mod workload;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use compare::{Origin, changed_files, origins};
pub use explain::{Branch, Explanation, FirstNan, Row, explain};
pub use listing::{Stage, listing, surface_listing};
use orogen_frontend::density::graph::{Graph, NodeId};
use orogen_frontend::load::Root;
pub use orogen_frontend::port::spells_out_default;
use orogen_frontend::settings::Entry;
pub use orogen_frontend::source::text::decode;
use orogen_runtime::Program;
pub use port::{Fate, Ported, PortedFile, port};
pub use profile::{FunctionCost, NodeCost, Profile, profile_chunks, profile_density};
pub use survey::{Column, Survey, absent_files, survey, worlds};
pub use unshown::{Unshown, unshown};

use crate::{Backend, Error, Limits, Options, Packs};

/// The paths of the functions that noise settings can have under the packs' game version.
pub fn entries(packs: &Packs) -> Vec<String> {
    let era = packs.0.game().era();
    Entry::all(era).filter_map(|entry| entry.path(era)).collect()
}

/// Each pack's name, and by their paths the files of it that are in force. Opened as packs in memory, for the same
/// game version, they give the same worlds.
pub fn snapshot(packs: &Packs) -> Vec<(String, BTreeMap<String, Vec<u8>>)> {
    packs.0.snapshot()
}

/// Whether `name` is the path of a function in the noise settings, and not an id, a file or JSON.
pub fn is_entry(name: &str) -> bool {
    matches!(Root::parse(name), Root::Entry(_))
}

/// For reading many functions at a few blocks each, which is not worth compiling them for.
fn reference_program(graph: Arc<Graph>, limits: &Limits) -> Result<Program, Error> {
    let options = Options { backend: Backend::Reference, ..Options::default() };
    Ok(Program::new(graph, options.for_runtime(limits)?))
}

/// The JSON path of `node` in its file.
fn path_of(graph: &Graph, node: NodeId) -> String {
    graph.location(node).map_or_else(|| "$".into(), |at| at.json_path)
}
