//! What lowering needs to know about each node of a rewritten graph, beyond the game's ranges and axes.

use cranelift_entity::SecondaryMap;

use crate::density::graph::{BinaryKind, CacheKind, Graph, Node, NodeId};
use crate::density::host::HookSet;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Facts {
    /// The hooks that it reads.
    pub hooks: HookSet,
    /// Whether the point path and the volume path could give different bits.
    pub paths_differ: bool,
    /// Whether there is an `interpolated` in it, so that its volume path depends on more than the position.
    pub interpolates: bool,
    /// Whether it has one `interpolated` inside another.
    pub reinterpolates: bool,
    /// How many regions lie inside one another in it.
    pub nesting: u32,
}

pub(super) fn facts(graph: &Graph) -> SecondaryMap<NodeId, Facts> {
    let mut table = SecondaryMap::<NodeId, Facts>::with_capacity(graph.nodes.len());
    let constant = |node: NodeId| matches!(graph.nodes[node], Node::Constant(_));
    for (id, node) in &graph.nodes {
        let mut facts = Facts::default();
        for child in graph.children(id) {
            let child = table[child];
            facts.hooks = combine(facts.hooks, child.hooks, |a, b| a | b);
            facts.paths_differ |= child.paths_differ;
            facts.interpolates |= child.interpolates;
            facts.reinterpolates |= child.reinterpolates;
            facts.nesting = facts.nesting.max(child.nesting);
        }
        match *node {
            Node::BlendAlpha => facts.hooks.blend_alpha = true,
            Node::BlendOffset => facts.hooks.blend_offset = true,
            Node::BlendDensity(_) => facts.hooks.blend_density = true,
            Node::Beardifier => facts.hooks.beardifier = true,
            Node::Binary(BinaryKind::Min | BinaryKind::Max, ..) => facts.paths_differ = true,
            Node::Binary(BinaryKind::Mul | BinaryKind::Div, a, b) => {
                facts.paths_differ |= !constant(a) && !constant(b)
            }
            Node::Noise { xz_scale, y_scale, shift, .. } if !is_shifted(graph, shift) => {
                facts.paths_differ |= !scales_exactly(xz_scale) || !scales_exactly(y_scale);
            }
            Node::Interpolated { .. } => {
                facts.reinterpolates |= facts.interpolates;
                (facts.paths_differ, facts.interpolates) = (true, true);
                facts.nesting += 1;
            }
            Node::FindTopSurface { .. } | Node::Cache(CacheKind::Flat, _) => facts.nesting += 1,
            _ => {}
        }
        table[id] = facts;
    }
    table
}

/// Whether a modern `noise` node has a shift other than the constant +0.
pub(super) fn is_shifted(graph: &Graph, shift: [Option<NodeId>; 3]) -> bool {
    shift
        .into_iter()
        .flatten()
        .any(|node| !matches!(graph.nodes[node], Node::Constant(v) if v.to_bits() == 0))
}

/// Whether multiplying by `scale` is exact for every coordinate and frequency, in either order.
pub(super) fn scales_exactly(scale: f64) -> bool {
    let power_of_two = scale.to_bits() << 12 == 0;
    scale == 0.0 || (power_of_two && (1e-100..1e100).contains(&scale.abs()))
}

pub(super) fn combine(a: HookSet, b: HookSet, join: fn(bool, bool) -> bool) -> HookSet {
    HookSet {
        blend_alpha: join(a.blend_alpha, b.blend_alpha),
        blend_offset: join(a.blend_offset, b.blend_offset),
        blend_density: join(a.blend_density, b.blend_density),
        beardifier: join(a.beardifier, b.beardifier),
    }
}
