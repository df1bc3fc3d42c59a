//! In `p + a·b`, computes a costly `b` only where `a` is not zero.
//!
//! A finite `b` would only choose the sign of the zero, and the sum hides that unless `p` is −0. The test goes
//! outside any cache of the product, so that the cache still holds exact values for its other readers.

use crate::dag::Term;
use crate::{Axes, Axis, BinaryOp, CompareOp, Dag, Expr, Op, Type};

pub(super) fn run(dag: &mut Dag, results: &[Expr]) -> Vec<Expr> {
    dag.replace_throughout(results, |dag, expr, args| {
        let (Term::Op(Op::Binary(BinaryOp::Add)), &[left, right]) = (dag[expr].term, args) else {
            return None;
        };
        let args = [lazy_term(dag, left, right), lazy_term(dag, right, left)];
        Some(dag.rebuild_equal(expr, &args))
    })
}

/// `term`, or something that gives the same sum with `other` for less.
fn lazy_term(dag: &mut Dag, term: Expr, other: Expr) -> Expr {
    let product = &dag[uncached(dag, term)];
    let (Term::Op(Op::Binary(BinaryOp::Mul)), &[a, b]) = (product.term, &product.args[..]) else {
        return term;
    };
    let pays = |&(factor, rest): &(Expr, Expr)| {
        factor != rest && dag.is_costly(rest) && dag.is_finite(rest) && is_often_zero(dag, factor)
    };
    match [(a, b), (b, a)].into_iter().find(pays) {
        Some((factor, _)) if !may_be_negative_zero(dag, other, MAX_DEPTH) => {
            let vanishes = dag.compare(CompareOp::Eq, factor, 0.0);
            let zero = dag.constant_like(term, 0.0);
            let lazy = dag.branch(vanishes, zero, term);
            dag.tighten(lazy, dag[term].bounds)
        }
        _ => term,
    }
}

fn uncached(dag: &Dag, expr: Expr) -> Expr {
    if dag.is_cached(expr) { dag[expr].args[0] } else { expr }
}

/// Guesses whether `factor` is zero in whole batches: it has flat stretches, and is the same all the way up a
/// column or in every column.
fn is_often_zero(dag: &Dag, factor: Expr) -> bool {
    let node = &dag[uncached(dag, factor)];
    let has_flats = match node.term {
        Term::Op(Op::Spline(tree)) => dag.pool.splines[tree].has_flat_zero(),
        Term::Op(Op::Select | Op::Binary(BinaryOp::Min | BinaryOp::Max)) => {
            node.args.iter().any(|&arg| dag.known(arg) == Some(0.0))
        }
        _ => false,
    };
    has_flats && (node.axes == Axes::Y || !node.axes.has(Axis::Y))
}

/// How many sums deep [`may_be_negative_zero`] looks before it gives up.
const MAX_DEPTH: u32 = 6;

fn may_be_negative_zero(dag: &Dag, expr: Expr, depth_left: u32) -> bool {
    let node = &dag[uncached(dag, expr)];
    if node.bounds.lo > 0.0 || node.bounds.hi < 0.0 {
        return false;
    }
    let may = |operand| depth_left == 0 || may_be_negative_zero(dag, operand, depth_left - 1);
    match (node.term, &node.args[..]) {
        (Term::Op(Op::Constant(bits)), _) => bits == (-0.0f64).to_bits(),
        // Terms that cancel give +0, and a sum never underflows.
        (Term::Op(Op::Binary(BinaryOp::Add)), &[a, b]) => may(a) && may(b),
        (Term::Op(Op::Binary(BinaryOp::Sub)), &[a, _]) => may(a),
        (Term::Op(Op::Convert), &[v]) => dag[v].ty != Type::I32,
        _ => true,
    }
}
