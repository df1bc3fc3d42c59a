//! Drops what the bounds that hold everywhere rule out: decided comparisons, and losing sides.

use super::extreme::{Extreme, global_bounds};
use crate::{Dag, Expr, Node, Type};

pub(super) fn run(dag: &mut Dag, results: &[Expr]) -> Vec<Expr> {
    dag.replace(results, |dag, expr, args| {
        let Node { ty, bounds, .. } = dag[expr];
        if ty == Type::Mask && bounds.must() == bounds.may() {
            return Some(dag.constant(ty, bounds.must()));
        }
        let extreme = Extreme::of(dag, expr)?;
        let mut always_beats = |a: Expr, b: Expr| {
            let a = global_bounds(dag, a);
            let b = global_bounds(dag, b);
            let wins = extreme.beats(dag, a, b);
            dag.known(wins) == Some(1.0)
        };
        match *args {
            [left, right] if always_beats(left, right) => Some(left),
            [left, right] if always_beats(right, left) => Some(right),
            _ => None,
        }
    })
}
