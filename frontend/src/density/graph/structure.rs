//! What each node reads: its children, and the coordinates that it depends on.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::fields::Field;
use super::{Era, Graph, Node, NodeId, ShiftKind, Spline, SplineId};
use crate::axes::{Axes, Axis};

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
        let child = |&(_, field)| if let Field::Child(child) = field { Some(child) } else { None };
        self.nodes[node].fields().iter().filter_map(child).collect()
    }

    /// `root` and the splines inside it, each once and after its values.
    pub(crate) fn nested_splines(&self, root: SplineId) -> Vec<SplineId> {
        let (mut found, mut seen) = (vec![root], FxHashSet::default());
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
            let axes = self.children(id).into_iter().fold(own_axes(node), |axes, child| axes | table[child]);
            table[id] = match *node {
                Node::Slice { axis, .. } => axes.without(axis),
                // The old era reads the upper bound at the caller's height.
                Node::FindTopSurface { upper_bound, .. } if self.era == Era::Old => {
                    axes.without(Axis::Y) | table[upper_bound]
                }
                Node::FindTopSurface { .. } => axes.without(Axis::Y),
                _ => axes,
            };
        }
        table
    }
}

/// The coordinates that a node reads itself, apart from its children.
fn own_axes(node: &Node) -> Axes {
    let scaled = |axes, scale| if scale == 0.0 { Axes::NONE } else { axes };
    match *node {
        Node::Beardifier
        | Node::Shift(ShiftKind::Shift, _)
        | Node::BlendedNoise(_)
        | Node::DistanceToPoint { .. }
        | Node::WeirdScaledSampler { .. } => Axes::XYZ,
        Node::BlendAlpha
        | Node::BlendOffset
        | Node::Shift(ShiftKind::ShiftA | ShiftKind::ShiftB, _)
        | Node::EndOuterIslands
        | Node::EndIslands
        | Node::ValueNoise { .. } => Axes::XZ,
        Node::YClampedGradient { .. } | Node::Slide { .. } => Axes::Y,
        Node::Noise { xz_scale, y_scale, .. } => scaled(Axes::XZ, xz_scale) | scaled(Axes::Y, y_scale),
        Node::Gradient(ref gradient) => Axes::of(gradient.axis),
        Node::Host { ref function, .. } => function.axes(),
        _ => Axes::NONE,
    }
}
