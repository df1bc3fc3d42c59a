//! Expressions for sound bounds over a box of blocks, so that they are compiled like everything else.
//!
//! A 3D noise counts as anything that it could be. What varies along fewer axes has been computed exactly,
//! and counts as the hull of its values in the box.

use rustc_hash::FxHashMap;

use super::dag::{Dag, Expr, Term, WORTH_A_BRANCH};
use super::interval::{Rules, UNKNOWN};
use super::split::Layout;
use super::{BinaryOp, CompareOp, Op, Type};

/// How an interpolation is bounded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Corners {
    /// By the corners' values, which are computed for the purpose.
    Computed,
    /// By bounds on the corners, so that no 3D noise runs.
    Estimated,
}

pub(super) struct Bounds<'a> {
    layout: &'a Layout,
    corners: Corners,
    /// The ends of each expression whose bounds depend on the box.
    ends: FxHashMap<Expr, Option<[Expr; 2]>>,
    /// For a `min` or `max`: whether its left side wins whatever the right could be anywhere.
    foregone: FxHashMap<Expr, Expr>,
}

impl<'a> Bounds<'a> {
    /// Bounds every expression under `root`, which is a stage over blocks.
    pub fn new(dag: &mut Dag, layout: &'a Layout, corners: Corners, root: Expr) -> Self {
        let mut bounds = Self { layout, corners, ends: FxHashMap::default(), foregone: FxHashMap::default() };
        bounds.cover(dag, root);
        bounds
    }

    fn cover(&mut self, dag: &mut Dag, root: Expr) {
        for expr in dag.reachable(&[root], |expr| !self.ends.contains_key(&expr)) {
            if !self.ends.contains_key(&expr) {
                let ends = self.bound(dag, expr);
                self.ends.insert(expr, ends);
            }
        }
    }

    /// Whether knowing the box tells anything about `expr`.
    pub fn vary(&self, expr: Expr) -> bool {
        self.ends[&expr].is_some()
    }

    /// The lower and the upper end.
    pub fn of(&self, dag: &mut Dag, expr: Expr) -> [Expr; 2] {
        self.ends[&expr].unwrap_or_else(|| fixed(dag, expr))
    }

    /// The ends of both operands of a `min` or `max`, and where those of the right one were not computed.
    pub fn sides(&self, dag: &mut Dag, expr: Expr) -> ([[Expr; 2]; 2], Option<Expr>) {
        let (a, b) = (dag[expr].args[0], dag[expr].args[1]);
        let (left, mut right) = (self.of(dag, a), self.of(dag, b));
        let foregone = self.foregone.get(&expr).copied();
        if let Some(foregone) = foregone {
            let anywhere = fixed(dag, b);
            right = [0, 1].map(|end| dag.branch(foregone, anywhere[end], right[end]));
        }
        ([left, right], foregone)
    }

    fn bound(&mut self, dag: &mut Dag, expr: Expr) -> Option<[Expr; 2]> {
        let (args, ty) = (dag[expr].args.clone(), dag[expr].ty);
        let op = match dag[expr].term {
            Term::Op(op) if ty != Type::I32 => op,
            Term::When => {
                let [_, may] = self.of(dag, args[0]);
                return Some(self.ends[&args[1]]?.map(|end| dag.when(may, end)));
            }
            _ => return None,
        };
        let (source, operands) = match op {
            Op::Import(export) => (Op::ExportBounds(export), Vec::new()),
            Op::Interpolate(table) if self.corners == Corners::Computed => {
                (Op::TableBounds(table), Vec::new())
            }
            Op::Interpolate(table) => {
                let region = self.layout.tables[table].region;
                self.cover(dag, region.input);
                (Op::Widen(region.cells.size[1]), self.ends[&region.input]?.to_vec())
            }
            Op::Call(_) => (Op::BeardifierBounds(*self.layout.beardifiers.get(&expr)?), Vec::new()),
            _ if !args.iter().any(|&arg| self.vary(arg)) => return None,
            Op::Spline(tree) => {
                (Op::SplineBounds(tree), args.iter().flat_map(|&arg| self.of(dag, arg)).collect())
            }
            _ if op.is_elementwise() => return Some(self.elementwise(dag, expr, op)),
            _ => return None,
        };
        let pair = dag.opaque(source, Type::Bounds, &operands, UNKNOWN);
        Some([Op::Low, Op::High].map(|end| {
            if ty != Type::Mask {
                return dag.opaque(end, ty, &[pair], UNKNOWN);
            }
            let end = dag.opaque(end, Type::F64, &[pair], UNKNOWN);
            dag.test_from(CompareOp::Lt, 0.0, end)
        }))
    }

    fn elementwise(&mut self, dag: &mut Dag, expr: Expr, op: Op) -> [Expr; 2] {
        let args = dag[expr].args.clone();
        let operands: Vec<[Expr; 2]> = match extreme(dag[expr].term) {
            Some(greatest) => {
                let [right, _] = self.of(dag, args[1]);
                if self.vary(args[0]) && dag[right].cost >= WORTH_A_BRANCH && dag.is_finite(args[1]) {
                    let (left, anywhere) = (self.of(dag, args[0]), fixed(dag, args[1]));
                    self.foregone.insert(expr, beats(dag, greatest, left, anywhere));
                }
                self.sides(dag, expr).0.to_vec()
            }
            None => args.iter().map(|&arg| self.of(dag, arg)).collect(),
        };
        let finite = dag.is_finite(expr) && args.iter().all(|&arg| dag.is_finite(arg));
        let square = args.len() == 2 && args[0] == args[1];
        Rules { ty: dag[expr].ty, algebra: dag, finite }.interval(op, &operands, square)
    }
}

/// The bounds that hold everywhere, as constants.
pub(super) fn fixed(dag: &mut Dag, expr: Expr) -> [Expr; 2] {
    dag[expr].bounds.map(|end| dag.like(expr, end))
}

/// For a minimum or a maximum, whether it is the latter.
pub(super) fn extreme(term: Term) -> Option<bool> {
    match term {
        Term::Op(Op::Binary(BinaryOp::Min | BinaryOp::Minimum)) => Some(false),
        Term::Op(Op::Binary(BinaryOp::Max | BinaryOp::Maximum)) => Some(true),
        _ => None,
    }
}

/// Whether everything in `a` is strictly less than everything in `b`, or greater if `greatest`.
pub(super) fn beats(dag: &mut Dag, greatest: bool, a: [Expr; 2], b: [Expr; 2]) -> Expr {
    if greatest { dag.compare(CompareOp::Lt, b[1], a[0]) } else { dag.compare(CompareOp::Lt, a[1], b[0]) }
}
