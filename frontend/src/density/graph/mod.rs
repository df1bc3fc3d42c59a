//! Density graphs of both eras, as flat tables under typed indices.

mod json;
mod node;
mod structure;
mod text;

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap, entity_impl};

pub use orogen_ir::NoiseId;

pub use self::node::*;
use crate::density::noise::Noise;
pub use crate::density::schema::rows::{
    BinaryKind, CacheKind, Metric, ModPositionKind, Node, RarityMapper, RoundKind, ShaperSpline, ShiftKind,
    Tiling, UnaryKind,
};
use crate::diagnostic::Location;
use crate::source::json::Place;

/// A node of a [`Graph`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);
entity_impl!(NodeId, "n");

/// A spline of a [`Graph`], or a value of one of its points.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SplineId(u32);
entity_impl!(SplineId, "spline");

/// The numerical system that a graph is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Era {
    /// 1.18.2 to 26.2: `f64`, with caches and interpolation that act only inside a chunk.
    Old,
    /// 26.3: `f32`, with a point path and a volume path.
    Modern,
}

/// For what the game evaluates an old-era function, which decides what its caches and `interpolated` nodes do.
///
/// A 26.3 function has the same value in every mode.
///
/// | Mode | `flat_cache` reads its input | `interpolated` |
/// |---|---|---|
/// | `Bare` | at the block | reads its input at the block |
/// | `Probe` | at y = 0, with x and z rounded down to multiples of 4 | reads its input at the block |
/// | `Cell` | likewise | interpolates along x, then y, then z |
/// | `Walk` | likewise | interpolates along y, then x, then z |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// With no chunk at all, as when a structure asks for a biome, or at a column that is outside the chunk.
    Bare,
    /// For a chunk, at one position of the reader's choosing, as an aquifer reads its fluid levels.
    Probe,
    /// For a chunk, a whole cell of blocks at a time. The final density is read like this.
    Cell,
    /// For a chunk, block by block as the game goes through them. Ore veins and the barrier are read like this.
    Walk,
}

/// Density functions with everything that they refer to.
///
/// Children come before their parents in `nodes`, and a spline's values before it in `splines`, so a pass
/// in index order needs no recursion. In the modern era every `f64` that the game holds as an `f32` is
/// exactly that `f32`.
#[derive(Clone, Debug)]
pub struct Graph {
    /// The numerical system.
    pub era: Era,
    /// Whether noises are seeded from the legacy random source.
    pub legacy_random_source: bool,
    pub(crate) nodes: PrimaryMap<NodeId, Node>,
    /// The splines that nodes hold.
    pub splines: PrimaryMap<SplineId, Spline>,
    /// The noises that nodes name.
    pub noises: PrimaryMap<NoiseId, Noise>,
    origins: SecondaryMap<NodeId, Option<Place>>,
}

impl Graph {
    /// An empty graph.
    pub fn new(era: Era, legacy_random_source: bool) -> Self {
        Self {
            era,
            legacy_random_source,
            nodes: PrimaryMap::new(),
            splines: PrimaryMap::new(),
            noises: PrimaryMap::new(),
            origins: SecondaryMap::new(),
        }
    }

    /// Whether its densities are `f64`. Otherwise they are `f32`.
    pub fn is_double(&self) -> bool {
        self.era == Era::Old
    }

    /// The first of the modes that mean the same as `mode` in this graph.
    pub fn distinct_mode(&self, mode: Mode) -> Mode {
        if self.era == Era::Modern { Mode::Bare } else { mode }
    }

    /// The nodes. Only the frontend adds to them: what it hands over is finished.
    #[inline]
    pub fn nodes(&self) -> &PrimaryMap<NodeId, Node> {
        &self.nodes
    }

    /// Adds a node that no file holds. Its children must be in the graph already.
    pub(crate) fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node)
    }

    /// The nodes that `is_wanted` accepts, and all that read them.
    pub(crate) fn containing(&self, is_wanted: impl Fn(&Node) -> bool) -> EntitySet<NodeId> {
        let mut found = EntitySet::new();
        for (id, node) in &self.nodes {
            if is_wanted(node) || self.children(id).iter().any(|&child| found.contains(child)) {
                found.insert(id);
            }
        }
        found
    }

    /// Where `node` was written, if a file holds it.
    pub fn origin(&self, node: NodeId) -> Option<&Place> {
        self.origins[node].as_ref()
    }

    /// The pack, file, line and JSON path of [`Self::origin`].
    pub fn location(&self, node: NodeId) -> Option<Location> {
        self.origin(node).map(Place::location)
    }

    /// Records where `node` was written.
    pub(crate) fn set_origin(&mut self, node: NodeId, origin: Place) {
        self.origins[node] = Some(origin);
    }

    /// Where `node` was written, for a message.
    pub fn describe(&self, node: NodeId) -> String {
        self.origin(node).map_or_else(|| format!("node {node}"), Place::to_string)
    }
}
