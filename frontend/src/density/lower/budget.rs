//! How large the kernels of a graph may be.

use crate::density::graph::Graph;
use crate::limits::{LimitExceeded, Limits};

/// The instructions that the limit `growth` allows even the smallest graph. Bounds over boxes take many of them.
const FREE_INSTRUCTIONS: u64 = 1 << 18;

/// The tighter of the two limits on a kernel's instructions.
///
/// A shared function is compiled again for each `slice`, `interpolated` and `find_top_surface` that reads it. So
/// without `growth`, a small graph could take as long to compile as the largest.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub instructions: u64,
    /// The name and value of the limit that allows no more.
    limit: (&'static str, u64),
}

impl Budget {
    /// `size` is what [`size_of`] gives for the parsed graph.
    pub fn new(size: u64, limits: &Limits) -> Self {
        let grown = size.saturating_mul(limits.growth).saturating_add(FREE_INSTRUCTIONS);
        if grown < limits.instruction_count {
            return Self { instructions: grown, limit: ("growth", limits.growth) };
        }
        Self {
            instructions: limits.instruction_count,
            limit: ("instruction_count", limits.instruction_count),
        }
    }

    /// The error for a kernel that outgrew it at `place`.
    pub fn exceeded(self, place: String) -> LimitExceeded {
        let (name, value) = self.limit;
        LimitExceeded::new(name, value, place)
    }
}

/// The nodes, spline points and octaves of a graph.
pub(super) fn size_of(graph: &Graph) -> u64 {
    let octaves: usize = graph.noises.values().map(|noise| noise.octave_numbers().len()).sum();
    (graph.nodes.len() + graph.splines.len() + octaves) as u64
}
