//! What lowering needs to know about each node of a rewritten graph, beyond the game's ranges and axes.

use cranelift_entity::SecondaryMap;

use crate::density::graph::{Graph, NodeId};
use crate::density::host::HookSet;

/// What holds for a node together with everything under it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facts {
    /// The hooks that it reads.
    pub hooks: HookSet,
    /// Whether the point path and the volume path could give different bits.
    pub paths_differ: bool,
    /// Whether there is an `interpolated` in it, so that its volume path depends on more than the position.
    pub interpolates: bool,
    /// Whether it has one `interpolated` inside another.
    pub reinterpolates: bool,
    /// How many regions lie inside one another in it. A region is a node that reads its input at positions of
    /// its own: an `interpolated`, a `flat_cache` or a `find_top_surface`.
    pub nesting: u32,
}

impl Facts {
    /// The same, one region deeper.
    pub fn in_a_region(self) -> Self {
        Self { nesting: self.nesting + 1, ..self }
    }

    fn union(self, other: Self) -> Self {
        Self {
            hooks: self.hooks.union(other.hooks),
            paths_differ: self.paths_differ || other.paths_differ,
            interpolates: self.interpolates || other.interpolates,
            reinterpolates: self.reinterpolates || other.reinterpolates,
            nesting: self.nesting.max(other.nesting),
        }
    }
}

pub(super) fn facts(graph: &Graph) -> SecondaryMap<NodeId, Facts> {
    let mut table = SecondaryMap::<NodeId, Facts>::with_capacity(graph.nodes.len());
    for (id, node) in &graph.nodes {
        let inherited =
            graph.children(id).into_iter().map(|child| table[child]).fold(Facts::default(), Facts::union);
        table[id] = node.with_rules(|rules| rules.facts(graph, inherited));
    }
    table
}
