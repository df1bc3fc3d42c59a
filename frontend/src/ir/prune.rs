//! Passes that skip work on the strength of sound bounds. None changes a bit.

use rustc_hash::FxHashMap;

use super::bounds::{Bounds, beats, extreme, fixed};
use super::dag::{Dag, Expr, Term, WORTH_A_BRANCH};
use super::interval::Algebra;
use super::split::keep_bounds;
use super::{BinaryOp, CompareOp, Op, Type, UnaryOp};

/// Drops what the bounds that hold everywhere rule out: decided comparisons, and losing sides.
pub(super) fn drop_dead(dag: &mut Dag, root: Expr) -> Expr {
    rewrite(dag, root, |dag, expr, args| {
        let [lo, hi] = dag[expr].bounds;
        if dag[expr].ty == Type::Mask && lo == hi {
            return Some(dag.constant(Type::Mask, lo));
        }
        let greatest = extreme(dag[expr].term)?;
        let ends = [fixed(dag, args[0]), fixed(dag, args[1])];
        let wins = [0, 1].map(|side| beats(dag, greatest, ends[side], ends[1 - side]));
        (0..2).find(|&side| dag.known(wins[side]) == Some(1.0)).map(|side| args[side])
    })
}

/// Computes the right side of a `min` or `max` only in the lanes where it could win.
pub(super) fn skip_losers(dag: &mut Dag, root: Expr) -> Expr {
    rewrite(dag, root, skip_loser)
}

fn skip_loser(dag: &mut Dag, expr: Expr, args: &[Expr]) -> Option<Expr> {
    let greatest = extreme(dag[expr].term)?;
    let (a, b) = (args[0], args[1]);
    let [left, right] = [0, 1].map(|side| dag[expr].args[side]);
    if dag[b].cost < WORTH_A_BRANCH || !dag.is_finite(right) || dag[b].term == Term::When {
        return None;
    }
    let ([lo, hi], [least, most]) = (dag[left].bounds, dag[right].bounds);
    if if greatest { hi <= most } else { lo >= least } {
        return None;
    }
    let anywhere = fixed(dag, right);
    let foregone = beats(dag, greatest, [a, a], anywhere);
    let b = dag.unless(foregone, b);
    let both = dag.rebuild(expr, &[a, b]);
    let value = dag.select(foregone, a, both);
    Some(dag.tighten(value, dag[expr].bounds))
}

/// Decides comparisons, minima and maxima for a whole batch where its bounds allow, before any lane of
/// their operands is computed.
pub(super) fn decide(dag: &mut Dag, bounds: &Bounds<'_>, root: Expr) -> Expr {
    let value = rewrite(dag, root, |dag, expr, args| match dag[expr].term {
        _ if !bounds.vary(expr) && dag[expr].term != Term::When => skip_loser(dag, expr, args),
        Term::When => {
            let [_, may] = bounds.of(dag, dag[expr].args[0]);
            let lanes = dag.when(args[0], args[1]);
            Some(dag.when(may, lanes))
        }
        _ if dag[expr].cost < WORTH_A_BRANCH => None,
        Term::Op(Op::Compare(_)) => {
            let [must, may] = bounds.of(dag, expr);
            let (uncertain, lanes) = (dag.not(must), dag.rebuild(expr, args));
            let open = dag.and(may, uncertain);
            let lanes = dag.when(open, lanes);
            Some(dag.select(open, lanes, may))
        }
        term => decide_extreme(dag, bounds, expr, extreme(term)?, args),
    });
    if dag[root].ty == Type::Mask || !bounds.vary(root) || dag[root].cost < WORTH_A_BRANCH {
        return value;
    }
    // Bounds that meet give the value, unless it is a zero, whose sign they do not know.
    let [lo, hi] = bounds.of(dag, root);
    let (meet, zero) = (dag.compare(CompareOp::Eq, lo, hi), dag.test(CompareOp::Eq, lo, 0.0));
    let nonzero = dag.not(zero);
    let constant = dag.and(meet, nonzero);
    let (varies, lanes) = (dag.not(constant), dag.unless(constant, value));
    dag.select(varies, lanes, lo)
}

fn decide_extreme(
    dag: &mut Dag,
    bounds: &Bounds<'_>,
    expr: Expr,
    greatest: bool,
    args: &[Expr],
) -> Option<Expr> {
    let costly = [0, 1].map(|side| dag[args[side]].cost >= WORTH_A_BRANCH);
    if costly != [true; 2] {
        return None;
    }
    let ([left, right], foregone) = bounds.sides(dag, expr);
    let (left_wins, right_wins) = (beats(dag, greatest, left, right), beats(dag, greatest, right, left));
    let a = dag.unless(right_wins, args[0]);
    let b = dag.unless(left_wins, args[1]);
    // Implied by the guard above, but it lets the right side share the guard of its own bounds.
    let b = foregone.map_or(b, |foregone| dag.unless(foregone, b));
    let both = match bounds.vary(dag[expr].args[1]) {
        true => None,
        false => skip_loser(dag, expr, &[a, args[1]]),
    };
    let both = both.unwrap_or_else(|| dag.rebuild(expr, &[a, b]));
    let both = dag.unless(right_wins, both);
    let both = dag.unless(left_wins, both);
    let unless_right = dag.select(left_wins, a, both);
    let contested = dag.not(right_wins);
    Some(dag.select(contested, unless_right, b))
}

/// Rewrites a whole expression. Where `visit` has nothing to say, a node is kept.
fn rewrite(
    dag: &mut Dag,
    root: Expr,
    mut visit: impl FnMut(&mut Dag, Expr, &[Expr]) -> Option<Expr>,
) -> Expr {
    dag.rewrite(
        &[root],
        |_, _| true,
        |dag, expr, args| {
            let args = args.unwrap_or_default();
            visit(dag, expr, args).unwrap_or_else(|| keep_bounds(dag, expr, args))
        },
    )[0]
}

/// The mask `root > 0`, with the question pushed down through the nodes that keep the answer, so that one
/// side of a `min` can settle it without the other.
pub(super) fn push_sign(dag: &mut Dag, root: Expr) -> Expr {
    Signs { dag, known: FxHashMap::default() }.above(root, 0.0, 0)
}

struct Signs<'a> {
    dag: &'a mut Dag,
    known: FxHashMap<(Expr, u64), Expr>,
}

impl Signs<'_> {
    /// Bounds the recursion. Deeper nodes are simply compared.
    const MAX_DEPTH: u32 = 24;

    fn above(&mut self, v: Expr, level: f64, depth: u32) -> Expr {
        if let Some(&mask) = self.known.get(&(v, level.to_bits())) {
            return mask;
        }
        let pushed = if depth < Self::MAX_DEPTH { self.push(v, level, depth + 1) } else { None };
        let mask = pushed.unwrap_or_else(|| self.dag.test_from(CompareOp::Lt, level, v));
        self.known.insert((v, level.to_bits()), mask);
        mask
    }

    fn push(&mut self, v: Expr, level: f64, depth: u32) -> Option<Expr> {
        let args = self.dag[v].args.clone();
        let finite = |side: usize| self.dag.is_finite(args[side]);
        let op = match self.dag[v].term {
            Term::Op(op) => op,
            Term::When => {
                let mask = self.above(args[1], level, depth);
                return Some(self.dag.when(args[0], mask));
            }
            _ => return None,
        };
        match op {
            Op::Binary(BinaryOp::Add) => {
                let zero = (0..2).find(|&side| self.dag.known(args[side]) == Some(0.0))?;
                Some(self.above(args[1 - zero], level, depth))
            }
            // Half of the least positive number rounds to zero.
            Op::Unary(UnaryOp::Squeeze) if level == 0.0 => {
                let ty = self.dag[v].ty;
                Some(self.above(args[0], ty.least_normal() * ty.epsilon(), depth))
            }
            Op::Binary(op @ (BinaryOp::Min | BinaryOp::Minimum)) => {
                let right = if op == BinaryOp::Minimum || finite(1) {
                    self.above(args[1], level, depth)
                } else {
                    let at_most = self.dag.test(CompareOp::Le, args[1], level);
                    self.dag.not(at_most)
                };
                let left = self.above(args[0], level, depth);
                Some(self.both(left, right))
            }
            Op::Binary(op @ (BinaryOp::Max | BinaryOp::Maximum))
                if finite(0) && (op == BinaryOp::Max || finite(1)) =>
            {
                let (left, right) = (self.above(args[0], level, depth), self.above(args[1], level, depth));
                let right = self.dag.unless(left, right);
                Some(self.dag.or(left, right))
            }
            Op::Select => {
                let (then, otherwise) =
                    (self.above(args[1], level, depth), self.above(args[2], level, depth));
                let other = self.dag.not(args[0]);
                let (then, otherwise) = (self.both(args[0], then), self.both(other, otherwise));
                Some(self.dag.or(then, otherwise))
            }
            _ => None,
        }
    }

    fn both(&mut self, first: Expr, second: Expr) -> Expr {
        let second = self.dag.when(first, second);
        self.dag.and(first, second)
    }
}
