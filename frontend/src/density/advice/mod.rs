//! Warnings about functions that load, but probably do not do what their author meant.
//!
//! Only a check asks for these. They never change a value.

pub mod bounds;
mod branches;
mod caches;
mod domains;
mod splines;

use cranelift_entity::{EntitySet, SecondaryMap};

use self::bounds::Bounds;
use crate::axes::Axes;
use crate::density::blame::{Blame, Cause};
use crate::density::graph::{Graph, Node, NodeId};
use crate::density::rewrite::{Rewritten, rewrite};
use crate::diagnostic::Diagnostic;
use crate::source::json::Value;

/// More than a report shows, even after repeats are dropped.
const MOST_WARNINGS: usize = 20_000;

/// The warnings about a parsed graph. `densities` are the functions that are read at every block.
pub fn advise(graph: &Graph, densities: &[NodeId]) -> Vec<Diagnostic> {
    advise_blaming(graph, densities, Blame::nobody(graph))
}

/// The same, with each warning where `blame` puts it.
pub(crate) fn advise_blaming<'a>(
    graph: &'a Graph,
    densities: &[NodeId],
    blame: Blame<'a>,
) -> Vec<Diagnostic> {
    let rewritten = rewrite(graph);
    let bounds = bounds::of(graph, &rewritten);
    let mut adviser = Adviser { graph, rewritten, axes: graph.axes(), bounds, blame, found: Vec::new() };
    adviser.dead_branches();
    adviser.undefined_values();
    adviser.unsorted_splines();
    adviser.caches(densities);
    adviser.work_at_every_block(densities);
    adviser.found
}

struct Adviser<'a> {
    graph: &'a Graph,
    /// The same graph with equal functions as one node.
    rewritten: Rewritten,
    axes: SecondaryMap<NodeId, Axes>,
    bounds: SecondaryMap<NodeId, Bounds>,
    blame: Blame<'a>,
    found: Vec<Diagnostic>,
}

impl Adviser<'_> {
    fn warn(&mut self, node: NodeId, code: &'static str, message: impl Into<String>, help: &str) {
        self.warn_because(node, Cause::ValuesOf(node), code, message, help);
    }

    fn warn_because(
        &mut self,
        node: NodeId,
        cause: Cause,
        code: &'static str,
        message: impl Into<String>,
        help: &str,
    ) {
        if self.found.len() < MOST_WARNINGS {
            self.found.extend(self.blame.locate(
                Diagnostic::warning(code, message).with_help(help),
                node,
                cause,
            ));
        }
    }

    fn warn_at(&mut self, at: Value<'_>, code: &'static str, message: impl Into<String>, help: &str) {
        if self.found.len() < MOST_WARNINGS {
            self.found.push(at.warning(code, message).with_help(help));
        }
    }

    /// `roots` and what they read, leaving out the children of each node that `is_barrier` accepts.
    fn under(&self, roots: &[NodeId], is_barrier: impl Fn(&Node) -> bool) -> EntitySet<NodeId> {
        let mut reached = EntitySet::new();
        reached.extend(roots.iter().copied());
        for (id, node) in self.graph.nodes.iter().rev() {
            if reached.contains(id) && !is_barrier(node) {
                reached.extend(self.graph.children(id));
            }
        }
        reached
    }
}
