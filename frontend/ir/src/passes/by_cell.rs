//! Lets a driver find signs a cell at a time, where the result is plain arithmetic on interpolations.
//!
//! The corners of a cell bound every value in it, and most cells lie wholly on one side of the surface. One stage
//! puts those bounds through the result's arithmetic, with a cell in each lane. Others compute the blocks of the
//! cells that this leaves undecided. There is one for each term of a conjunction, such as the ground and the tunnels
//! in it, because a cell is seldom undecided in more than one.

use super::box_bounds::{BoxBounds, TableBounds};
use super::split::Layout;
use crate::dag::Term;
use crate::{Dag, Expr, Op, SpaceId};

/// Bounds take several instructions for each one that they watch. A result with more expressions than this is
/// left to the entry stage, which keeps compile time in proportion.
const MAX_EXPRESSIONS: usize = 1_000;

/// The rules for bounds count on finite ends wherever a value is known to be finite. A cell's ends come from the sum
/// of its corners' magnitudes, which is far from overflowing for corners below this.
const MAX_FINITE_CORNER: f64 = 1e30;

/// A conjunction is split into this many terms at most. What they share is computed by each.
const MAX_TERMS: usize = 4;

/// The results of the stages of a [`ByCell`](crate::ByCell), while they are expressions.
#[derive(Clone)]
pub(crate) struct CellDraft {
    pub corners: SpaceId,
    pub bounds: Vec<Expr>,
    pub terms: Vec<Expr>,
}

pub(super) fn run(dag: &mut Dag, layout: &Layout, results: &[Expr]) -> Option<CellDraft> {
    let &[result] = results else { return None };
    let corners = only_lattice(dag, layout, results)?;
    let terms = terms(dag, result);
    let term_bounds = BoxBounds::new(dag, layout, TableBounds::ByCell, &terms);

    // A term is bounded only where those before it may hold, so that a table which no cell needs is never computed.
    let mut may_hold = dag.truth(true);
    let mut doubts = Vec::new();
    for &term in &terms {
        let ends = term_bounds.of(dag, term);
        let may_fail = dag.not(ends.must());
        doubts.push(lazy_and(dag, may_hold, may_fail));
        may_hold = lazy_and(dag, may_hold, ends.may());
    }
    Some(CellDraft { corners, bounds: [vec![may_hold], doubts].concat(), terms })
}

fn lazy_and(dag: &mut Dag, first: Expr, second: Expr) -> Expr {
    let second = dag.when(first, second);
    dag.and(first, second)
}

/// Masks whose conjunction is `result`, in the order in which the entry would test them.
fn terms(dag: &Dag, result: Expr) -> Vec<Expr> {
    let mut terms = vec![dag.eager(result)];
    while terms.len() < MAX_TERMS
        && let Some(index) = terms.iter().position(|&term| dag[term].term == Term::Op(Op::And))
    {
        let sides = dag[terms[index]].args.iter().map(|&side| dag.eager(side));
        terms.splice(index..=index, sides);
    }
    terms
}

/// The space of corners that all the interpolations read, if there is nothing else but arithmetic.
fn only_lattice(dag: &Dag, layout: &Layout, results: &[Expr]) -> Option<SpaceId> {
    let exprs = dag.reachable(results, |_| true);
    let mut corners = None;
    for &expr in exprs.iter().take(MAX_EXPRESSIONS) {
        match dag[expr].term {
            Term::Op(Op::Interpolate(_))
                if dag.is_finite(expr) && !dag[expr].bounds.is_within(MAX_FINITE_CORNER) =>
            {
                return None;
            }
            Term::Op(Op::Interpolate(table)) => {
                let table = &layout.tables[table];
                if !table.corners.lattice.suits_cells() || *corners.get_or_insert(table.space) != table.space
                {
                    return None;
                }
            }
            Term::Op(Op::Constant(_)) | Term::When => {}
            Term::Op(op) if op.is_elementwise() => {}
            _ => return None,
        }
    }
    corners.filter(|_| exprs.len() <= MAX_EXPRESSIONS)
}
