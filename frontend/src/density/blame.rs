//! Moving a warning out of the game's own files, to the place in a pack that caused it.
//!
//! The game's data draws no warning by itself. So the cause of one in its files is something that a pack put under
//! the node, or the way in which a pack reads it.

use cranelift_entity::SecondaryMap;

use crate::density::graph::{Graph, Node, NodeId, NoiseId};
use crate::diagnostic::Diagnostic;
use crate::source::json::Place;

/// What a warning is caused by.
#[derive(Clone, Copy)]
pub(crate) enum Cause {
    /// The values of this node.
    ValuesOf(NodeId),
    /// The way in which this node of a pack reads the one that is warned of.
    Reader(NodeId),
}

/// Knows which of a graph's nodes the packs have a hand in.
pub(crate) struct Blame<'a> {
    graph: &'a Graph,
    /// The name of the pack that is the game's own data.
    game: Option<&'a str>,
    /// For each node, the first value in a pack that it depends on.
    below: SecondaryMap<NodeId, Option<&'a Place>>,
}

impl<'a> Blame<'a> {
    /// For a graph whose warnings stay where they arise.
    pub fn nobody(graph: &'a Graph) -> Self {
        Self { graph, game: None, below: SecondaryMap::new() }
    }

    /// `noise_files` has the file of each noise that was read from one.
    pub fn new(
        graph: &'a Graph,
        game: Option<&'a str>,
        noise_files: &'a SecondaryMap<NoiseId, Option<Place>>,
    ) -> Self {
        let mut blame = Self { game, ..Self::nobody(graph) };
        for (id, node) in graph.nodes.iter().filter(|_| game.is_some()) {
            let noise_file = match *node {
                Node::Noise { noise, .. }
                | Node::WeirdScaledSampler { noise, .. }
                | Node::Shift(_, noise) => noise_files[noise].as_ref(),
                _ => None,
            };
            let own = graph.origin(id).into_iter().chain(noise_file).find(|place| !blame.is_the_games(place));
            blame.below[id] = own.or_else(|| graph.children(id).iter().find_map(|&child| blame.below[child]));
        }
        blame
    }

    fn is_the_games(&self, place: &Place) -> bool {
        self.game.is_some() && place.value().document().pack() == self.game
    }

    /// For each node, the nearest node of a pack that reads it, by way of nodes that `passes_on` accepts alone.
    pub fn readers(&self, passes_on: impl Fn(NodeId) -> bool) -> SecondaryMap<NodeId, Option<NodeId>> {
        let mut readers = SecondaryMap::<NodeId, Option<NodeId>>::new();
        for id in self.graph.nodes.keys().rev().filter(|&id| self.game.is_some() && passes_on(id)) {
            let is_a_packs = self.graph.origin(id).is_some_and(|place| !self.is_the_games(place));
            let reader = if is_a_packs { Some(id) } else { readers[id] };
            for child in self.graph.children(id) {
                readers[child] = readers[child].or(reader);
            }
        }
        readers
    }

    /// Points `warning` at `node`, or at its cause if the node is the game's and the cause is not.
    pub fn locate(&self, warning: Diagnostic, node: NodeId, cause: Cause) -> Option<Diagnostic> {
        let place = self.graph.origin(node)?;
        let culprit = match cause {
            Cause::ValuesOf(node) => self.below[node],
            Cause::Reader(reader) => self.graph.origin(reader),
        };
        let Some(culprit) = culprit.filter(|_| self.is_the_games(place)) else {
            return Some(place.value().locate(warning));
        };
        let at = place.location();
        let message =
            format!("because of this, in the game's `{}` at {}: {}", at.file, at.json_path, warning.message);
        let help = warning
            .help
            .as_ref()
            .map(|help| format!("change this, or replace that file too, and there {help}"));
        Some(culprit.value().locate(Diagnostic { message, help, ..warning }))
    }
}
