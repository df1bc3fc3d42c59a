//! For kernels that only say whether a value is above zero.

use rustc_hash::FxHashMap;

use crate::dag::Term;
use crate::{BinaryOp, CompareOp, Dag, Expr, Op, UnaryOp};

/// The mask `0 < v` for each result `v`.
pub(super) fn test(dag: &mut Dag, results: &[Expr]) -> Vec<Expr> {
    results.iter().map(|&result| dag.compare(CompareOp::Lt, 0.0, result)).collect()
}

/// Pushes the masks that [`test`] made down through the nodes that keep the answer, so that one side of a
/// minimum can settle it without the other.
pub(super) fn push(dag: &mut Dag, results: &[Expr]) -> Vec<Expr> {
    let mut pusher = Pusher { dag, masks: FxHashMap::default() };
    let push = |&mask: &Expr| match pusher.dag[mask].args[..] {
        [_zero, v] => pusher.above(v, 0.0, 0),
        // The test was of a constant.
        _ => mask,
    };
    results.iter().map(push).collect()
}

struct Pusher<'a> {
    dag: &'a mut Dag,
    /// What [`Self::above`] gave for each value and the bits of each level.
    masks: FxHashMap<(Expr, u64), Expr>,
}

impl Pusher<'_> {
    /// Bounds the recursion. Deeper nodes are simply compared.
    const MAX_DEPTH: u32 = 24;

    /// The mask `level < v`.
    fn above(&mut self, v: Expr, level: f64, depth: u32) -> Expr {
        if let Some(&mask) = self.masks.get(&(v, level.to_bits())) {
            return mask;
        }
        let pushed = if depth < Self::MAX_DEPTH { self.through(v, level, depth + 1) } else { None };
        let mask = pushed.unwrap_or_else(|| self.dag.compare(CompareOp::Lt, level, v));
        self.masks.insert((v, level.to_bits()), mask);
        mask
    }

    /// The same mask from tests of the operands of `v`, if those are enough.
    fn through(&mut self, v: Expr, level: f64, depth: u32) -> Option<Expr> {
        let args = self.dag[v].args.clone();
        let is_zero = |expr| self.dag.known(expr) == Some(0.0);
        let op = match self.dag[v].term {
            Term::Op(op) => op,
            Term::When => {
                let mask = self.above(args[1], level, depth);
                return Some(self.dag.when(args[0], mask));
            }
            _ => return None,
        };
        match (op, &args[..]) {
            (Op::Binary(BinaryOp::Add), &[a, b]) if is_zero(a) => Some(self.above(b, level, depth)),
            (Op::Binary(BinaryOp::Add), &[a, b]) if is_zero(b) => Some(self.above(a, level, depth)),
            // Half of the least positive number rounds to zero, so the input has to be above that number.
            (Op::Unary(UnaryOp::Squeeze), &[input]) if level == 0.0 => {
                let ty = self.dag[v].ty;
                Some(self.above(input, ty.least_normal() * ty.epsilon(), depth))
            }
            (Op::Binary(op @ (BinaryOp::Min | BinaryOp::Minimum)), &[a, b]) => {
                let right = if op == BinaryOp::Minimum || self.dag.is_finite(b) {
                    self.above(b, level, depth)
                } else {
                    // `Min` passes over a NaN on its right.
                    let at_most = self.dag.compare(CompareOp::Le, b, level);
                    self.dag.not(at_most)
                };
                let left = self.above(a, level, depth);
                Some(self.lazy_and(left, right))
            }
            // Only where no NaN can hide a side that is above the level.
            (Op::Binary(op @ (BinaryOp::Max | BinaryOp::Maximum)), &[a, b])
                if self.dag.is_finite(a) && (op == BinaryOp::Max || self.dag.is_finite(b)) =>
            {
                let left = self.above(a, level, depth);
                let right = self.above(b, level, depth);
                let right = self.dag.unless(left, right);
                Some(self.dag.or(left, right))
            }
            (Op::Select, &[mask, then, otherwise]) => {
                let then = self.above(then, level, depth);
                let otherwise = self.above(otherwise, level, depth);
                let inverse = self.dag.not(mask);
                let then = self.lazy_and(mask, then);
                let otherwise = self.lazy_and(inverse, otherwise);
                Some(self.dag.or(then, otherwise))
            }
            _ => None,
        }
    }

    fn lazy_and(&mut self, first: Expr, second: Expr) -> Expr {
        let second = self.dag.when(first, second);
        self.dag.and(first, second)
    }
}
