//! Bounds over a box of blocks. They are expressions, so that they are compiled like everything else.
//!
//! A 3D noise counts as anything that it could be. What varies along fewer axes has been computed exactly,
//! and counts as the hull of its values in the box.

use rustc_hash::FxHashMap;

use super::extreme::{Extreme, global_bounds};
use super::split::Layout;
use crate::dag::Term;
use crate::interval::{Operands, Rules};
use crate::{Axis, CompareOp, Dag, Expr, Interval, Op, Type};

/// How an interpolation is bounded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TableBounds {
    /// By the corners' values, which are computed for the purpose.
    Computed,
    /// By bounds on the corners, so that no 3D noise runs.
    Estimated,
    /// By the computed corners of each lane's own cell. The bounds then have lanes.
    ByCell,
}

pub(super) struct BoxBounds<'a> {
    layout: &'a Layout,
    tables: TableBounds,
    /// The ends of each expression, or `None` where the box says no more than the global bounds do.
    ends: FxHashMap<Expr, Option<Interval<Expr>>>,
    /// [`Sides::left_beats_any_right`] of each minimum or maximum that has it.
    short_cuts: FxHashMap<Expr, Expr>,
}

/// The bounds of the operands of a minimum or a maximum.
pub(super) struct Sides {
    pub left: Interval<Expr>,
    pub right: Interval<Expr>,
    /// Whether the left side beats even the right's global bounds. Those then stand in for the right's bounds
    /// over the box. It is only tested where these are costly.
    pub left_beats_any_right: Option<Expr>,
}

impl<'a> BoxBounds<'a> {
    /// Bounds every expression under `roots`, which are those of a stage over blocks.
    pub fn new(dag: &mut Dag, layout: &'a Layout, tables: TableBounds, roots: &[Expr]) -> Self {
        let mut bounds =
            Self { layout, tables, ends: FxHashMap::default(), short_cuts: FxHashMap::default() };
        bounds.cover(dag, roots);
        bounds
    }

    /// Whether knowing the box tells anything about `expr`.
    pub fn vary(&self, expr: Expr) -> bool {
        self.ends[&expr].is_some()
    }

    pub fn of(&self, dag: &mut Dag, expr: Expr) -> Interval<Expr> {
        self.ends[&expr].unwrap_or_else(|| global_bounds(dag, expr))
    }

    /// The bounds of the operands of `expr`, which is a minimum or a maximum.
    pub fn sides(&self, dag: &mut Dag, expr: Expr) -> Sides {
        let args = dag[expr].args.clone();
        let left = self.of(dag, args[0]);
        let mut right = self.of(dag, args[1]);
        let left_beats_any_right = self.short_cuts.get(&expr).copied();
        if let Some(condition) = left_beats_any_right {
            right = global_bounds(dag, args[1]).zip(right, |global, own| dag.branch(condition, global, own));
        }
        Sides { left, right, left_beats_any_right }
    }

    /// Recurses once for each interpolation that lies inside another, which languages limit.
    fn cover(&mut self, dag: &mut Dag, roots: &[Expr]) {
        for expr in dag.reachable(roots, |expr| !self.ends.contains_key(&expr)) {
            dag.origin = dag[expr].origin;
            if !self.ends.contains_key(&expr) {
                let ends = self.bound(dag, expr);
                self.ends.insert(expr, ends);
            }
        }
    }

    /// The ends of an expression whose operands are covered.
    fn bound(&mut self, dag: &mut Dag, expr: Expr) -> Option<Interval<Expr>> {
        let args = dag[expr].args.clone();
        let ty = dag[expr].ty;
        let op = match dag[expr].term {
            Term::Op(op) if ty.is_float() || ty == Type::Mask => op,
            Term::When => {
                let condition = self.of(dag, args[0]);
                return Some(self.ends[&args[1]]?.map(|end| dag.when(condition.may(), end)));
            }
            _ => return None,
        };
        match op {
            Op::Import(export) => Some(unpack(dag, ty, Op::ExportBounds(export), &[])),
            Op::Interpolate(table) if self.tables == TableBounds::Computed => {
                Some(unpack(dag, ty, Op::TableBounds(table), &[]))
            }
            Op::Interpolate(table) if self.tables == TableBounds::ByCell => {
                let ends = Interval::new(Op::CellLow(table), Op::CellHigh(table));
                Some(ends.map(|end| dag.opaque(end, ty, &[], Interval::UNKNOWN)))
            }
            Op::Interpolate(table) => {
                let corners = self.layout.tables[table].corners;
                self.cover(dag, &[corners.input]);
                let widen = Op::Widen(corners.lattice.size[Axis::Y as usize]);
                Some(unpack(dag, ty, widen, &self.ends[&corners.input]?.ends()))
            }
            Op::Call(callee) => {
                let space = *self.layout.bounded_calls.get(&expr)?;
                let inputs = &args[Axis::ALL.len()..];
                let ends: Vec<Expr> = inputs.iter().flat_map(|&input| self.of(dag, input).ends()).collect();
                Some(unpack(dag, ty, Op::CallBounds(callee, space), &ends))
            }
            _ if !args.iter().any(|&arg| self.vary(arg)) => None,
            Op::Spline(tree) => {
                let ends: Vec<Expr> = args.iter().flat_map(|&arg| self.of(dag, arg).ends()).collect();
                Some(unpack(dag, ty, Op::SplineBounds(tree), &ends))
            }
            _ if op.is_elementwise() => Some(self.elementwise(dag, expr, op)),
            _ => None,
        }
    }

    fn elementwise(&mut self, dag: &mut Dag, expr: Expr, op: Op) -> Interval<Expr> {
        let args = dag[expr].args.clone();
        let ends: Vec<Interval<Expr>> = match Extreme::of(dag, expr) {
            Some(extreme) => {
                self.add_short_cut(dag, expr, extreme);
                let sides = self.sides(dag, expr);
                vec![sides.left, sides.right]
            }
            None => args.iter().map(|&arg| self.of(dag, arg)).collect(),
        };
        let finite = dag.is_finite(expr) && args.iter().all(|&arg| dag.is_finite(arg));
        Rules { ty: dag[expr].ty, algebra: dag, finite }.interval(op, &ends, Operands::of(&args))
    }

    fn add_short_cut(&mut self, dag: &mut Dag, expr: Expr, extreme: Extreme) {
        let &[left, right] = &dag[expr].args[..] else { return };
        let right_ends = self.of(dag, right);
        if self.vary(left) && dag.is_costly(right_ends.lo) && dag.is_finite(right) {
            let left_ends = self.of(dag, left);
            let any_right = global_bounds(dag, right);
            self.short_cuts.insert(expr, extreme.beats(dag, left_ends, any_right));
        }
    }
}

/// The two ends, as values of `ty`, of an operation that gives [`Type::Bounds`].
fn unpack(dag: &mut Dag, ty: Type, op: Op, args: &[Expr]) -> Interval<Expr> {
    let bounds = dag.opaque(op, Type::Bounds, args, Interval::UNKNOWN);
    Interval::new(Op::Low, Op::High).map(|end| {
        if ty != Type::Mask {
            return dag.opaque(end, ty, &[bounds], Interval::UNKNOWN);
        }
        let zero_or_one = dag.opaque(end, Type::F64, &[bounds], Interval::UNKNOWN);
        dag.compare(CompareOp::Lt, 0.0, zero_or_one)
    })
}
