//! Encloses the result over a box without running any 3D noise, so that a driver can pass over whole boxes.

use super::box_bounds::{BoxBounds, TableBounds};
use super::extreme::Extreme;
use super::split::Layout;
use crate::dag::Term;
use crate::{Dag, Expr, Interval, Op, UnaryOp};

/// Bounds take several instructions for each one that they watch. A kernel with more expressions over blocks
/// than this gets no estimate, which keeps compile time in proportion.
const MAX_EXPRESSIONS: usize = 40_000;

/// A fill can use an estimate only where its ends meet. That is where `squeeze` or a clamp has flattened the sky or
/// the rock. A function with neither would only pay for the stage.
pub(super) fn may_save_a_fill(dag: &Dag, results: &[Expr]) -> bool {
    let flattens = |&expr: &Expr| {
        let is_clamp =
            Extreme::of(dag, expr).is_some() && dag[expr].args.iter().any(|&arg| dag.known(arg).is_some());
        is_clamp || dag[expr].term == Term::Op(Op::Unary(UnaryOp::Squeeze))
    };
    dag.reachable(results, |_| true).iter().any(flattens)
}

pub(super) fn run(dag: &mut Dag, layout: &Layout, results: &[Expr]) -> Option<Interval<Expr>> {
    let &[result] = results else { return None };
    (layout.placed_over_blocks <= MAX_EXPRESSIONS)
        .then(|| BoxBounds::new(dag, layout, TableBounds::Estimated, results).of(dag, result))
}
