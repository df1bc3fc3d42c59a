//! Density graphs of both eras, as flat tables under typed indices.

mod fields;
mod json;
mod node;
mod structure;
mod text;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

pub use orogen_ir::NoiseId;

pub use self::node::*;
use crate::density::noise::Noise;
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

impl Era {
    /// The fields that hold the two sides of `add` and its like.
    pub(crate) fn operands(self) -> &'static [&'static str; 2] {
        match self {
            Self::Old => &["argument1", "argument2"],
            Self::Modern => &["left", "right"],
        }
    }
}

/// Where an old-era function is evaluated. A modern function is the same in all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Outside any chunk, or outside the chunk's window of flat caches: every cache is the identity.
    Bare,
    /// Inside the window: `flat_cache` snaps, and `interpolated` is the identity.
    Probe,
    /// As a chunk's final density: `flat_cache` snaps, and `interpolated` goes x, y, z.
    Cell,
    /// As a chunk's veins and barrier: `flat_cache` snaps, and `interpolated` goes y, x, z.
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
    /// The nodes.
    pub nodes: PrimaryMap<NodeId, Node>,
    /// The splines that nodes hold.
    pub splines: PrimaryMap<SplineId, Spline>,
    /// The noises that nodes name.
    pub noises: PrimaryMap<NoiseId, Noise>,
    origins: SecondaryMap<NodeId, Option<Place>>,
}

impl Graph {
    /// An empty graph.
    pub fn new(era: Era, legacy_random_source: bool) -> Self {
        let (nodes, splines, noises, origins) = Default::default();
        Self { era, legacy_random_source, nodes, splines, noises, origins }
    }

    /// Adds a node that no file holds. Its children must be in the graph already.
    pub fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node)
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
    pub fn set_origin(&mut self, node: NodeId, origin: Place) {
        self.origins[node] = Some(origin);
    }

    /// Where `node` was written, for a message.
    pub fn describe(&self, node: NodeId) -> String {
        self.origin(node).map_or_else(|| format!("node {node}"), Place::to_string)
    }
}
