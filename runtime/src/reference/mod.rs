//! The reference evaluator, which the compiled back ends are held to.
//!
//! It walks the parsed graph for one sample at a time, and states each node's rule as the game defines it.
//! With the compiler it shares only declared ranges, axes, lists of layers and scalar octaves. Caches are
//! the identity. The volume path too is a function of one block: the volume around it is part of its
//! [`Place`], so no buffer but the result is ever made.

mod interpolated;
mod math;
mod modern;
mod nodes;
mod noise;
mod old;
mod place;
mod spline;
mod survey;
mod trace;
mod walk;

use std::sync::Arc;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use orogen_frontend::axes::Axes;
use orogen_frontend::density::graph::{CacheKind, Era, Graph, Mode, Node, NodeId, NoiseId};
use orogen_frontend::density::host::HookSet;
use orogen_frontend::density::noise::{BlendedStacks, Layer, Noise};
use orogen_frontend::density::range::{KnownRanges, Range};
use orogen_frontend::limits::LimitExceeded;
use rustc_hash::FxHashMap;

use self::place::{Path, Place};
pub use self::survey::Survey;
pub use self::trace::Trace;
use self::walk::Walk;
use crate::exec::Env;
use crate::{Error, ReadLimits, Volume};

/// A parsed graph, with what does not depend on the seed or the position.
pub(crate) struct Reference {
    graph: Arc<Graph>,
    axes: SecondaryMap<NodeId, Axes>,
    ranges: KnownRanges,
    /// The end of the chain, for each reference.
    targets: SecondaryMap<NodeId, Option<NodeId>>,
    /// How many times each node is a child, once references are inlined.
    uses: SecondaryMap<NodeId, u32>,
    /// The levels of `Limits::region_nesting` in each node.
    nesting: SecondaryMap<NodeId, u64>,
    stacks: PrimaryMap<NoiseId, Vec<Vec<Layer>>>,
    old_scales: PrimaryMap<NoiseId, f64>,
    blended: FxHashMap<NodeId, BlendedStacks>,
}

impl Reference {
    pub(crate) fn new(graph: Arc<Graph>) -> Self {
        let mut this = Self {
            axes: graph.axes(),
            ranges: KnownRanges::default(),
            targets: SecondaryMap::new(),
            uses: SecondaryMap::new(),
            nesting: SecondaryMap::new(),
            stacks: graph.noises.values().map(Noise::stacks).collect(),
            old_scales: graph.noises.values().map(Noise::old_scale).collect(),
            blended: FxHashMap::default(),
            graph: Arc::clone(&graph),
        };
        for (id, node) in graph.nodes() {
            let children = graph.children(id);
            let is_region = matches!(
                node,
                Node::Interpolated { .. } | Node::FindTopSurface { .. } | Node::Cache(CacheKind::Flat, _)
            );
            let inner = children.iter().map(|&child| this.nesting[child]).max().unwrap_or(0);
            this.nesting[id] = inner + u64::from(is_region);
            match node {
                Node::Reference { target, .. } => this.targets[id] = Some(this.inlined(*target)),
                Node::BlendedNoise(fields) => drop(this.blended.insert(id, fields.stacks(graph.era))),
                _ => {
                    // A spline may read one coordinate many times and list it once.
                    let times = if matches!(node, Node::Spline { .. }) { 2 } else { 1 };
                    for child in children {
                        let child = this.inlined(child);
                        this.uses[child] = this.uses[child].saturating_add(times);
                    }
                }
            }
        }
        this
    }

    /// The point path at one block.
    pub(crate) fn point(&self, env: &Env, root: NodeId, mode: Mode, block: [i32; 3]) -> Result<f64, Error> {
        self.check_nesting(root, env.limits)?;
        Walk::new(self, env).sample(root, Place::new(block, self.path(mode, Path::Point)))
    }

    /// The volume path, y fastest, then x, then z.
    pub(crate) fn volume(
        &self,
        env: &Env,
        root: NodeId,
        mode: Mode,
        volume: &Volume,
    ) -> Result<Vec<f64>, Error> {
        self.check_nesting(root, env.limits)?;
        let [nx, ny, nz] = volume.size().map(|size| size as usize);
        if volume.samples() as u64 > env.limits.volume_size {
            let place = format!("a volume of {nx}×{ny}×{nz} samples of {}", self.graph.describe(root));
            return Err(LimitExceeded::new("volume_size", env.limits.volume_size, place).into());
        }
        let path = self.path(mode, Path::Volume(volume.into()));
        let mut walk = Walk::new(self, env);
        (0..volume.samples())
            .map(|index| volume.position([index / ny % nx, index % ny, index / ny / nx]))
            .map(|block| walk.sample(root, Place::new(block, path)))
            .collect()
    }

    fn path(&self, mode: Mode, modern: Path) -> Path {
        match self.graph.era {
            Era::Modern => modern,
            Era::Old => Path::Old(mode),
        }
    }

    fn check_nesting(&self, root: NodeId, limits: &ReadLimits) -> Result<(), Error> {
        let too_deep = |node: &NodeId| self.nesting[*node] > limits.region_nesting;
        let deeper = |node: &NodeId| self.graph.children(*node).into_iter().find(too_deep);
        match std::iter::successors(Some(root).filter(too_deep), deeper).last() {
            Some(node) => {
                let place = self.graph.describe(node);
                Err(LimitExceeded::new("region_nesting", limits.region_nesting, place).into())
            }
            None => Ok(()),
        }
    }

    /// What `node` stands for, if it is a reference.
    fn inlined(&self, node: NodeId) -> NodeId {
        self.targets[node].unwrap_or(node)
    }

    fn is_shared(&self, node: NodeId) -> bool {
        self.uses[node] > 1
    }

    fn ranges(&self, hooks: HookSet) -> &SecondaryMap<NodeId, Range> {
        self.ranges.get(&self.graph, hooks)
    }
}
