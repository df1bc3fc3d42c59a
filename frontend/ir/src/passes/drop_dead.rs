//! Drops what the bounds that hold everywhere rule out: decided comparisons, and losing sides.

use super::extreme::Extreme;
use crate::{Dag, Expr, Node, Type};

pub(super) fn run(dag: &mut Dag, results: &[Expr]) -> Vec<Expr> {
    dag.replace_throughout(results, |dag, expr, args| {
        let Node { ty, bounds, .. } = dag[expr];
        if ty == Type::Mask && bounds.must() == bounds.may() {
            return Some(dag.constant(ty, bounds.must()));
        }
        let extreme = Extreme::of(dag, expr)?;
        let always_beats = |a: Expr, b: Expr| extreme.always_beats(dag[a].bounds, dag[b].bounds);
        match *args {
            [left, right] if always_beats(left, right) => Some(left),
            [left, right] if always_beats(right, left) => Some(right),
            _ => None,
        }
    })
}
