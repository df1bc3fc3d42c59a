//! Caches that change values, and work that an `interpolated` should have saved.

use super::Adviser;
use crate::axes::{Axes, Axis};
use crate::density::blame::Cause;
use crate::density::graph::{CacheKind, Node, NodeId, ShiftKind};

const CHANGES_VALUES: &str = "cache-changes-values";

impl Adviser<'_> {
    pub(super) fn caches(&mut self, densities: &[NodeId]) {
        // The game's `cache` keeps the values of a volume, so only those that a chunk's fill goes through matter.
        let filled = self.under(densities, |_| false);
        let interpolating = self.graph.containing(|node| matches!(node, Node::Interpolated { .. }));
        for (id, node) in &self.graph.nodes {
            let (message, help) = match *node {
                Node::Cache(CacheKind::Flat, input) if self.axes[input].has(Axis::Y) => (
                    "this `flat_cache` changes values: its input depends on y, and a chunk reads it at y = 0",
                    "write `cache_once` to keep the height, or take y out of the input",
                ),
                Node::Cache(CacheKind::Cache, input)
                    if filled.contains(id) && interpolating.contains(input) =>
                {
                    (
                        "in the game this `cache` can change values: the last bits of the `interpolated` in it \
                     depend on what was read before",
                        "move the cache inside the `interpolated`; Orogen gives the uncached value",
                    )
                }
                _ => continue,
            };
            self.warn(id, CHANGES_VALUES, message, help);
        }
    }

    pub(super) fn work_at_every_block(&mut self, densities: &[NodeId]) {
        let is_coarser = |node: &Node| {
            matches!(
                node,
                Node::Interpolated { .. }
                    | Node::Cache(CacheKind::Flat, _)
                    | Node::Slice { .. }
                    | Node::FindTopSurface { .. }
            )
        };
        let reached = self.under(densities, is_coarser);
        let readers = self.blame.readers(|id| reached.contains(id) && !is_coarser(&self.graph.nodes[id]));
        for id in reached.iter() {
            let cause = readers[id].map_or(Cause::ValuesOf(id), Cause::Reader);
            match self.graph.nodes[id] {
                Node::Cache(CacheKind::Flat, _) if self.axes[id].has(Axis::X) => {
                    let message = "this `flat_cache` changes values: outside any `interpolated`, it makes steps \
                                   of 4 by 4 blocks";
                    self.warn_because(
                        id,
                        cause,
                        CHANGES_VALUES,
                        message,
                        "put an `interpolated` around it, or write `cache_2d`",
                    );
                }
                Node::Noise { .. }
                | Node::BlendedNoise(_)
                | Node::WeirdScaledSampler { .. }
                | Node::Shift(ShiftKind::Shift, _)
                    if self.axes[id] == Axes::XYZ =>
                {
                    let message =
                        "this 3D noise is outside any `interpolated`, so it is sampled at every block";
                    let help = "put an `interpolated` around it, which samples only the corners of cells";
                    self.warn_because(id, cause, "uninterpolated-noise", message, help);
                }
                _ => {}
            }
        }
    }
}
