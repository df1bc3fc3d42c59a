//! Minima and maxima, which the pruning passes treat alike.

use crate::dag::Term;
use crate::{BinaryOp, CompareOp, Dag, Expr, Interval, Op};

/// Which side wins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extreme {
    Least,
    Greatest,
}

impl Extreme {
    /// Which of the two `expr` takes, if it is a minimum or a maximum.
    pub fn of(dag: &Dag, expr: Expr) -> Option<Self> {
        match dag[expr].term {
            Term::Op(Op::Binary(BinaryOp::Min | BinaryOp::Minimum)) => Some(Self::Least),
            Term::Op(Op::Binary(BinaryOp::Max | BinaryOp::Maximum)) => Some(Self::Greatest),
            _ => None,
        }
    }

    /// [`Self::beats`] for ends that are numbers.
    pub fn always_beats(self, a: Interval, b: Interval) -> bool {
        match self {
            Self::Least => a.hi < b.lo,
            Self::Greatest => b.hi < a.lo,
        }
    }

    /// Whether everything in `a` wins against everything in `b`, with no tie.
    pub fn beats(self, dag: &mut Dag, a: Interval<Expr>, b: Interval<Expr>) -> Expr {
        match self {
            Self::Least => dag.compare(CompareOp::Lt, a.hi, b.lo),
            Self::Greatest => dag.compare(CompareOp::Lt, b.hi, a.lo),
        }
    }
}

/// The bounds of `expr` that hold at every position, as constants.
pub(super) fn global_bounds(dag: &mut Dag, expr: Expr) -> Interval<Expr> {
    dag[expr].bounds.map(|end| dag.constant_like(expr, end))
}
