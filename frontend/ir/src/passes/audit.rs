//! Holds the filter's bounds to the exact value of every expression, for tests and fuzzers.

use super::lane_bounds::{LaneBounds, eagerly};
use crate::{BinaryOp, CompareOp, Dag, Expr, Type};

/// Gives two counts of the expressions under `root`, as values of its type: those whose bounds miss their value, and
/// those whose bounds are known and have some width.
pub(super) fn run(dag: &mut Dag, root: Expr) -> Vec<Expr> {
    let ty = dag[root].ty;
    let root = eagerly(dag, root);
    let bounds = LaneBounds::new(dag, root, |_, _| true);
    let zero = dag.constant(ty, 0.0);
    let one = dag.constant(ty, 1.0);
    let mut counts = [zero; 2];
    for expr in dag.reachable(&[root], |_| true) {
        if bounds.is_exact(expr) || !(dag[expr].ty.is_float() || dag[expr].ty == Type::Mask) {
            continue;
        }
        let ends = bounds.of(dag, expr);
        let [lo, value, hi] = [ends.lo, expr, ends.hi].map(|number| match dag[number].ty {
            Type::Mask => dag.select(number, one, zero),
            _ => number,
        });
        let findings = [misses(dag, lo, value, hi), dag.compare(CompareOp::Lt, lo, hi)];
        for (count, finding) in counts.iter_mut().zip(findings) {
            let step = dag.select(finding, one, zero);
            *count = dag.binary(BinaryOp::Add, *count, step);
        }
    }
    counts.into()
}

/// Whether either end is a number, and yet they do not enclose `value`.
fn misses(dag: &mut Dag, lo: Expr, value: Expr, hi: Expr) -> Expr {
    let [lo_is_number, hi_is_number] = [lo, hi].map(|end| dag.compare(CompareOp::Eq, end, end));
    let claims = dag.or(lo_is_number, hi_is_number);
    let above_lo = dag.compare(CompareOp::Le, lo, value);
    let below_hi = dag.compare(CompareOp::Le, value, hi);
    let enclosed = dag.and(above_lo, below_hi);
    let outside = dag.not(enclosed);
    dag.and(claims, outside)
}
