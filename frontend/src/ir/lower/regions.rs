//! The nodes that read their input somewhere else, or remember it: slices, caches, interpolation and scans.

use super::{Env, Lowering, intern};
use crate::axes::{Axes, Axis};
use crate::density::graph::{CacheKind, Era, Mode, Node, NodeId};
use crate::ir::dag::{Dag, Expr, Region, Search, Term, WORTH_A_BRANCH};
use crate::ir::facts::combine;
use crate::ir::interval::{Algebra, widen};
use crate::ir::{Cell, CellId, Cells, CompareOp, IntOp, Rule};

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
                    .map(|at| if snapped { at } else { self.dag.int_by(IntOp::And, at, !3) });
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

    /// The cell that may hold `input` as it is read in `env`, if the value depends on the position alone
    /// and is worth keeping.
    fn cell(&mut self, input: NodeId, env: Env, columns: bool) -> Option<CellId> {
        let (env, facts) = (self.normalise(input, env), self.facts[input]);
        let worth_keeping = self.dag[self.value(input, env)].cost >= 2 * WORTH_A_BRANCH;
        if !self.request.caches || !worth_keeping || (env.grid && facts.interpolates) {
            return None;
        }
        let hooks = combine(facts.hooks, self.request.hooks, |a, b| a & b);
        let cell = Cell { input, meaning: env.mode as u8 * 2 + u8::from(env.grid), hooks, columns };
        let cells = &mut self.dag.pool.cells;
        Some(intern(&mut self.memo.cells, cell, || cells.push(cell)))
    }

    pub(super) fn cache(&mut self, id: NodeId, kind: CacheKind, input: NodeId, env: Env) -> Expr {
        let inner = self.inner_env(id, env);
        let mut value = self.value(input, inner);
        let node = &self.dag[value];
        let (axes, bounds, kept) = (node.axes, node.bounds, matches!(node.term, Term::Cached(_)));
        if !kept && let Some(cell) = self.cell(input, inner, false) {
            // The key is a position at which the input has this value.
            let zero = self.dag.integer(0);
            let [x, y, z] = Axis::ALL.map(|axis| {
                let coordinate = inner.at[axis as usize];
                if axes.has(axis) || self.dag.known(coordinate).is_some() { coordinate } else { zero }
            });
            value = self.dag.source(Term::Cached(cell), self.float, &[value, x, y, z], Axes::NONE, bounds);
        }
        if kind != CacheKind::Flat || !env.grid || self.dag.known(value).is_some() {
            return value;
        }
        let cells = Cells { size: [4, 1, 4], pins: [None, Some(0), None], rule: Rule::Lowest };
        self.dag.source(
            Term::Resample(Region { input: value, cells, cell: None, node: id }),
            self.float,
            &[],
            Axes::XZ,
            bounds,
        )
    }

    pub(super) fn interpolated(&mut self, id: NodeId, input: NodeId, size: [i32; 3], env: Env) -> Expr {
        let inner = self.inner_env(id, env);
        let value = self.value(input, inner);
        let modern = self.graph.era == Era::Modern;
        let rule = match env.mode {
            _ if modern && env.grid => Rule::Accumulate,
            _ if modern => Rule::Xyz,
            Mode::Bare | Mode::Probe => return value,
            Mode::Cell => Rule::Xyz,
            Mode::Walk => Rule::Yxz,
        };
        let pins =
            env.at.map(|coordinate| self.dag.known(coordinate).filter(|_| env.grid).map(|pin| pin as i32));
        let region = Region {
            input: value,
            cells: Cells { size, pins, rule },
            cell: self.cell(input, inner, true),
            node: id,
        };
        let bounds = widen(self.dag[value].bounds, self.float, size[1]);
        if env.grid {
            let free = Axis::ALL.into_iter().filter(|&axis| pins[axis as usize].is_none());
            let axes = free.fold(Axes::NONE, |axes, axis| axes | Axes::of(axis));
            return self.dag.source(Term::Resample(region), self.float, &[], axes, bounds);
        }
        let between = self.dag.source(Term::ResamplePoint(region), self.float, &env.at, Axes::NONE, bounds);
        if !modern {
            return between;
        }
        let (on_corner, direct) = (self.on_corner(env.at, size), self.value(input, env));
        self.dag.branch(on_corner, direct, between)
    }

    fn on_corner(&mut self, at: [Expr; 3], size: [i32; 3]) -> Expr {
        let [x, y, z] = [0, 1, 2].map(|axis| self.dag.int_by(IntOp::FloorMod, at[axis], size[axis]));
        let farthest = self.dag.int(IntOp::Max, x, z);
        let farthest = self.dag.int(IntOp::Max, farthest, y);
        let farthest = self.dag.convert(self.float, farthest);
        self.dag.test(CompareOp::Eq, farthest, 0.0)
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
        let mut args = vec![upper];
        let density = capture(self.dag, density, &mut args);
        // Unless its product wraps, the first height tried is the upper bound rounded down.
        let [lo, hi] = self.dag[upper].bounds;
        let top = if lo > -1e9 && hi < 1e9 { hi.max(0.0) * 1.0001 + 1.0 } else { i32::MAX.into() };
        let bounds = [lower_bound.into(), top.max(lower_bound.into())].map(|end| self.float.round(end));
        let search = Search { density, lower_bound, cell_height, node: id };
        self.dag.source(Term::Search(search), self.float, &args, Axes::NONE, bounds)
    }
}

/// Moves the parts of `density` that ignore y out of the scan's loop: they are added to `args`, and the
/// returned expression reads them as parameters.
fn capture(dag: &mut Dag, density: Expr, args: &mut Vec<Expr>) -> Expr {
    let varies = |dag: &Dag, expr: Expr| dag[expr].axes.has(Axis::Y) || dag.known(expr).is_some();
    dag.rewrite(&[density], varies, |dag, expr, operands| match operands {
        Some(operands) => dag.rebuild(expr, operands),
        None => {
            args.push(dag.eager(expr));
            dag.param(args.len() as u32 + 1, dag[expr].ty, Axes::Y)
        }
    })[0]
}
