//! The nodes that read their input somewhere else, or remember it: slices, caches, interpolation and scans.

use orogen_ir::cost::WORTH_A_BRANCH;
use orogen_ir::{
    Axis, CacheId, CacheKey, CacheShape, CompareOp, Corners, Descent, Expr, IntOp, Interpolation, Lattice,
};

use super::facts::combine;
use super::{Env, Lowering, intern};
use crate::density::graph::{CacheKind, Era, Mode, Node, NodeId};

impl Lowering<'_> {
    /// Where a node that is read in `env` reads its inputs.
    pub(super) fn inner_env(&mut self, node: NodeId, env: Env) -> Env {
        let modern = self.graph.era == Era::Modern;
        match self.graph.nodes[node] {
            Node::Slice { axis, coordinate, .. } => self.pin(env, axis, coordinate),
            Node::FindTopSurface { .. } if modern => self.pin(env, Axis::Y, 0),
            Node::Interpolated { .. } if modern => Env { at: self.coordinates(), grid: true, ..env },
            Node::Interpolated { cell_size_xz, .. } if matches!(env.mode, Mode::Cell | Mode::Walk) => {
                Env { at: self.coordinates(), grid: false, mode: Mode::Probe, aligned: cell_size_xz % 4 == 0 }
            }
            Node::Cache(CacheKind::Flat, _) if env.mode != Mode::Bare => {
                // Over a grid of blocks, the input is read on a grid of its own with a sixteenth of the columns.
                let snapped = env.aligned || env.grid;
                let [x, z] = [env.at[0], env.at[2]]
                    .map(|at| if snapped { at } else { self.dag.int(IntOp::And, at, !3) });
                Env { at: [x, self.dag.integer(0), z], grid: false, mode: Mode::Probe, aligned: true }
            }
            _ => env,
        }
    }

    /// Where a `find_top_surface` reads its density.
    pub(super) fn scan_env(&mut self, env: Env) -> Env {
        let mode = if env.mode == Mode::Bare { Mode::Bare } else { Mode::Probe };
        Env { at: [env.at[0], self.dag.coordinate(Axis::Y), env.at[2]], grid: false, mode, ..env }
    }

    fn pin(&mut self, mut env: Env, axis: Axis, coordinate: i32) -> Env {
        env.at[axis as usize] = self.dag.integer(coordinate);
        env
    }

    /// The cache that may hold `input` as it is read in `env`, if the value depends on the position alone
    /// and is worth keeping.
    fn cache_for(&mut self, input: NodeId, env: Env, shape: CacheShape) -> Option<CacheId> {
        let (env, facts) = (self.normalise(input, env), self.facts[input]);
        let worth_keeping = self.dag[self.value(input, env)].cost >= 2 * WORTH_A_BRANCH;
        if !self.request.caches || !worth_keeping || (env.grid && facts.interpolates) {
            return None;
        }
        let hooks = combine(facts.hooks, self.request.hooks, |a, b| a & b).mask();
        let key = CacheKey { function: input.into(), mode: env.mode as u8, on_grid: env.grid, hooks, shape };
        let caches = &mut self.dag.pool.caches;
        Some(intern(&mut self.memo.caches, key, || caches.push(key)))
    }

    pub(super) fn cache(&mut self, id: NodeId, kind: CacheKind, input: NodeId, env: Env) -> Expr {
        let inner = self.inner_env(id, env);
        let mut value = self.value(input, inner);
        let axes = self.dag[value].axes;
        if !self.dag.is_cached(value)
            && let Some(cache) = self.cache_for(input, inner, CacheShape::Position)
        {
            // The key is a position at which the input has this value.
            let zero = self.dag.integer(0);
            let at = Axis::ALL.map(|axis| {
                let coordinate = inner.at[axis as usize];
                if axes.has(axis) || self.dag.known(coordinate).is_some() { coordinate } else { zero }
            });
            value = self.dag.cached(cache, value, at);
        }
        if kind != CacheKind::Flat || !env.grid || self.dag.known(value).is_some() {
            return value;
        }
        let lattice =
            Lattice { size: [4, 1, 4], pins: [None, Some(0), None], interpolation: Interpolation::Lowest };
        self.dag.interpolate(Corners { input: value, lattice, cache: None, origin: id.into() })
    }

    pub(super) fn interpolated(&mut self, id: NodeId, input: NodeId, size: [i32; 3], env: Env) -> Expr {
        let inner = self.inner_env(id, env);
        let value = self.value(input, inner);
        let modern = self.graph.era == Era::Modern;
        let interpolation = match env.mode {
            _ if modern && env.grid => Interpolation::Accumulate,
            _ if modern => Interpolation::Xyz,
            Mode::Bare | Mode::Probe => return value,
            Mode::Cell => Interpolation::Xyz,
            Mode::Walk => Interpolation::Yxz,
        };
        let pins =
            env.at.map(|coordinate| self.dag.known(coordinate).filter(|_| env.grid).map(|pin| pin as i32));
        let corners = Corners {
            input: value,
            lattice: Lattice { size, pins, interpolation },
            cache: self.cache_for(input, inner, CacheShape::Column),
            origin: id.into(),
        };
        if env.grid {
            return self.dag.interpolate(corners);
        }
        let between = self.dag.interpolate_point(corners, env.at);
        if !modern {
            return between;
        }
        let (on_corner, direct) = (self.on_corner(env.at, size), self.value(input, env));
        self.dag.branch(on_corner, direct, between)
    }

    fn on_corner(&mut self, at: [Expr; 3], size: [i32; 3]) -> Expr {
        let [x, y, z] = [0, 1, 2].map(|axis| self.dag.int(IntOp::FloorMod, at[axis], size[axis]));
        let farthest = self.dag.int(IntOp::Max, x, z);
        let farthest = self.dag.int(IntOp::Max, farthest, y);
        let farthest = self.dag.convert(self.float, farthest);
        self.dag.compare(CompareOp::Eq, farthest, 0.0)
    }

    pub(super) fn find_top_surface(
        &mut self,
        id: NodeId,
        [density, upper_bound]: [NodeId; 2],
        lower_bound: i32,
        cell_height: i32,
        env: Env,
    ) -> Expr {
        let (upper_env, density_env) = (self.inner_env(id, env), self.scan_env(env));
        let (upper, density) = (self.value(upper_bound, upper_env), self.value(density, density_env));
        self.dag.scan(Descent { density, lower_bound, cell_height, origin: id.into() }, upper)
    }
}
