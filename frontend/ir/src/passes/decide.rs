//! Decides comparisons, minima and maxima for a whole batch where its bounds allow, before any lane of their
//! operands is computed.

use super::box_bounds::{BoxBounds, Sides, TableBounds};
use super::extreme::Extreme;
use super::skip_losers::skip_loser;
use super::split::Layout;
use crate::dag::Term;
use crate::{CompareOp, Dag, Expr, Op};

/// Bounds take several instructions for each one that they watch, in every batch. An entry stage with more
/// expressions than this only skips losers lane by lane, which keeps compile time in proportion.
const MAX_EXPRESSIONS: usize = 4_000;

pub(super) fn run(dag: &mut Dag, layout: &Layout, results: &[Expr]) -> Vec<Expr> {
    if dag.reachable(results, |_| true).len() > MAX_EXPRESSIONS {
        return dag.replace(results, skip_loser);
    }
    let bounds = BoxBounds::new(dag, layout, TableBounds::Computed, results);
    let decided = dag.replace(results, |dag, expr, args| decide(dag, &bounds, expr, args));
    results
        .iter()
        .zip(decided)
        .map(|(&result, value)| skip_if_constant(dag, &bounds, result, value))
        .collect()
}

fn decide(dag: &mut Dag, bounds: &BoxBounds<'_>, expr: Expr, args: &[Expr]) -> Option<Expr> {
    match dag[expr].term {
        // The whole batch is tested before its lanes are.
        Term::When => {
            let condition = bounds.of(dag, dag[expr].args[0]);
            let by_lane = dag.when(args[0], args[1]);
            Some(dag.when(condition.may(), by_lane))
        }
        _ if !bounds.vary(expr) => skip_loser(dag, expr, args),
        _ if !dag.is_costly(expr) => None,
        Term::Op(Op::Compare(_)) => {
            let outcome = bounds.of(dag, expr);
            let may_fail = dag.not(outcome.must());
            let by_lane = dag.rebuild(expr, args);
            let undecided = dag.and(outcome.may(), may_fail);
            let by_lane = dag.when(undecided, by_lane);
            Some(dag.select(undecided, by_lane, outcome.may()))
        }
        _ => decide_extreme(dag, bounds, expr, args),
    }
}

fn decide_extreme(dag: &mut Dag, bounds: &BoxBounds<'_>, expr: Expr, args: &[Expr]) -> Option<Expr> {
    let extreme = Extreme::of(dag, expr)?;
    if !args.iter().all(|&side| dag.is_costly(side)) {
        return None;
    }
    let Sides { left, right, left_beats_any_right } = bounds.sides(dag, expr);
    let left_wins = extreme.beats(dag, left, right);
    let right_wins = extreme.beats(dag, right, left);
    let lazy_left = dag.unless(right_wins, args[0]);
    let mut lazy_right = dag.unless(left_wins, args[1]);
    if let Some(condition) = left_beats_any_right {
        // This implies `left_wins`, but it lets the right side share the guard of its own bounds.
        lazy_right = dag.unless(condition, lazy_right);
    }
    // If the box says nothing about the right side, a test in each lane skips more.
    let by_lane =
        if bounds.vary(dag[expr].args[1]) { None } else { skip_loser(dag, expr, &[lazy_left, args[1]]) };
    let both = by_lane.unwrap_or_else(|| dag.rebuild(expr, &[lazy_left, lazy_right]));
    let both = dag.unless(right_wins, both);
    let both = dag.unless(left_wins, both);
    let left_or_both = dag.select(left_wins, lazy_left, both);
    let left_is_needed = dag.not(right_wins);
    Some(dag.select(left_is_needed, left_or_both, lazy_right))
}

/// `value`, which is `result` once decided, but for batches in which the bounds of `result` meet. They then give
/// the value, unless it is a zero, whose sign they do not know.
fn skip_if_constant(dag: &mut Dag, bounds: &BoxBounds<'_>, result: Expr, value: Expr) -> Expr {
    if !dag[result].ty.is_float() || !bounds.vary(result) || !dag.is_costly(result) {
        return value;
    }
    let ends = bounds.of(dag, result);
    let meet = dag.compare(CompareOp::Eq, ends.lo, ends.hi);
    let zero = dag.compare(CompareOp::Eq, ends.lo, 0.0);
    let nonzero = dag.not(zero);
    let constant = dag.and(meet, nonzero);
    let varies = dag.not(constant);
    let by_lane = dag.when(varies, value);
    dag.select(varies, by_lane, ends.lo)
}
