//! The values of many functions of one graph at one block.

use std::sync::Arc;

use orogen_frontend::density::graph::{Graph, Mode, NodeId};
use orogen_frontend::limits::Limits;

use super::Reference;
use super::place::{Grid, Path, Place};
use super::walk::Walk;
use crate::Hooks;
use crate::exec::{Env, ReadLimits};
use crate::noise::Tables;

/// All the functions at one block may take the work of this many samples.
const SAMPLES_OF_WORK: u64 = 2;

/// Reads functions that may refer to one another, and computes each only once for a block. To read them one by one
/// would take the square of a chain's length.
pub struct Survey {
    reference: Reference,
    tables: Tables,
    limits: ReadLimits,
    roots: Vec<NodeId>,
}

impl Survey {
    /// `roots` are nodes of a parsed graph. If the work runs out, it is the last of them that have no value.
    pub fn new(graph: &Arc<Graph>, roots: Vec<NodeId>, seed: i64, limits: &Limits) -> Self {
        let mut reference = Reference::new(Arc::clone(graph));
        for &root in &roots {
            let root = reference.inlined(root);
            reference.uses[root] = u32::MAX;
        }
        let mut limits = ReadLimits::from(limits);
        limits.work_per_read =
            limits.work_per_read.min(limits.work_per_sample.saturating_mul(SAMPLES_OF_WORK));
        Self { reference, tables: Tables::new(graph, seed), limits, roots }
    }

    /// Each function as a lone sample with no hooks, or `None` where that goes past a limit.
    pub fn as_points(&self, block: [i32; 3]) -> Vec<Option<f64>> {
        self.read(Place::new(block, self.reference.path(Mode::Bare, Path::Point)))
    }

    /// The same as a chunk reads it in `mode`, in a volume of that one block.
    pub fn as_volumes(&self, block: [i32; 3], mode: Mode) -> Vec<Option<f64>> {
        let grid = Grid { min: block.map(i64::from), size: [1; 3], step: [1; 3] };
        self.read(Place::new(block, self.reference.path(mode, Path::Volume(grid))))
    }

    fn read(&self, at: Place) -> Vec<Option<f64>> {
        let hooks = Hooks::default();
        let env = Env { tables: &self.tables, hooks: &hooks, limits: &self.limits, cancel: None };
        let mut walk = Walk::new(&self.reference, &env);
        let value = |&root: &NodeId| {
            let is_shallow = self.reference.nesting[root] <= self.limits.region_nesting;
            is_shallow.then(|| walk.shared_sample(root, at)).flatten()
        };
        self.roots.iter().map(value).collect()
    }
}
