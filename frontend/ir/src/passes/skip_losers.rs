//! Computes the right side of a minimum or a maximum only in the lanes where it could win: those in which the
//! left side does not already beat the right's global bounds.

use super::extreme::{Extreme, global_bounds};
use super::split::Layout;
use crate::dag::Term;
use crate::{Dag, Expr, Interval};

pub(super) fn run(dag: &mut Dag, layout: &mut Layout) {
    for table in layout.tables.values_mut() {
        table.corners.input = dag.replace(&[table.corners.input], skip_loser)[0];
    }
}

/// The lazy form of `expr` over the operands `args`, if it is a minimum or a maximum that gains by one.
pub(super) fn skip_loser(dag: &mut Dag, expr: Expr, args: &[Expr]) -> Option<Expr> {
    let extreme = Extreme::of(dag, expr)?;
    let &[left, right] = args else { return None };
    // The operands from before the rewrite may have the tighter bounds.
    let &[old_left, old_right] = &dag[expr].args[..] else { return None };
    if !dag.is_costly(right) || !dag.is_finite(old_right) || dag[right].term == Term::When {
        return None;
    }
    let never_skips = match extreme {
        Extreme::Least => dag[old_left].bounds.lo >= dag[old_right].bounds.lo,
        Extreme::Greatest => dag[old_left].bounds.hi <= dag[old_right].bounds.hi,
    };
    if never_skips {
        return None;
    }
    let any_right = global_bounds(dag, old_right);
    let left_wins = extreme.beats(dag, Interval::new(left, left), any_right);
    let right = dag.unless(left_wins, right);
    let both = dag.rebuild(expr, &[left, right]);
    let value = dag.select(left_wins, left, both);
    Some(dag.tighten(value, dag[expr].bounds))
}
