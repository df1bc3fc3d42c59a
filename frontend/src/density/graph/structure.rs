//! What each node reads: its children, and the coordinates that it depends on.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Era, Graph, Node, NodeId, Spline, SplineId};
use crate::axes::{Axes, Axis};
use crate::density::schema::OwnAxes;
use crate::density::schema::contents::Content;

impl Graph {
    /// The nodes that `node` reads, in the order of its fields. A spline lists each coordinate once.
    pub fn children(&self, node: NodeId) -> SmallVec<[NodeId; 4]> {
        if let Node::Spline { spline, .. } = self.nodes[node] {
            let coordinate = |spline| match self.splines[spline] {
                Spline::Constant(_) => None,
                Spline::Multipoint { coordinate, .. } => Some(coordinate),
            };
            let mut coordinates: SmallVec<_> =
                self.nested_splines(spline).into_iter().filter_map(coordinate).collect();
            coordinates.sort_unstable();
            coordinates.dedup();
            return coordinates;
        }
        let mut children = SmallVec::new();
        self.nodes[node].for_each_child(|child| children.push(child));
        children
    }

    /// The value of a node that is literally a constant, which is what the game's special cases look for.
    pub(crate) fn literal(&self, node: NodeId) -> Option<f64> {
        if let Node::Constant(value) = self.nodes[node] { Some(value) } else { None }
    }

    /// The id of the type that `node` is written as, less any `minecraft:`, if it has a row of its own.
    pub fn type_id(&self, node: NodeId) -> Option<&'static str> {
        self.nodes[node].type_in(self.era).map(|known| known.name.id)
    }

    /// The children of which `node` reads only the one that it chooses.
    pub fn branches(&self, node: NodeId) -> Vec<NodeId> {
        let contents = self.nodes[node].contents();
        let branches = contents.entries.iter().filter(|entry| entry.field.is_branch);
        branches
            .filter_map(|entry| if let Content::Child(child) = entry.content { Some(child) } else { None })
            .collect()
    }

    /// `root` and the splines inside it, each once and after its values.
    pub(crate) fn nested_splines(&self, root: SplineId) -> Vec<SplineId> {
        let mut found = vec![root];
        let mut seen = FxHashSet::default();
        let mut next = 0;
        while let Some(&spline) = found.get(next) {
            if let Spline::Multipoint { points, .. } = &self.splines[spline] {
                found.extend(points.iter().map(|point| point.value).filter(|&value| seen.insert(value)));
            }
            next += 1;
        }
        found.sort_unstable();
        found
    }

    /// The coordinates that the game takes each node to depend on.
    pub fn axes(&self) -> SecondaryMap<NodeId, Axes> {
        let mut table = SecondaryMap::with_capacity(self.nodes.len());
        for (id, node) in &self.nodes {
            let inherited = self.children(id).into_iter().fold(Axes::NONE, |axes, child| axes | table[child]);
            table[id] = match (node.own_axes(), self.era) {
                (OwnAxes::Reads(own), _) => inherited | own,
                (OwnAxes::Fixes(axis), _) => inherited.without(axis),
                (OwnAxes::Searches { .. }, Era::Modern) => inherited.without(Axis::Y),
                (OwnAxes::Searches { upper_bound }, Era::Old) => {
                    inherited.without(Axis::Y) | table[upper_bound]
                }
            };
        }
        table
    }
}
