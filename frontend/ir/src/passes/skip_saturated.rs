//! In a table, computes the costly term of a sum only in the lanes where the sum can still matter.
//!
//! Terrain often adds noise to a steep gradient, and then only compares or clamps the sum. Deep down, no value
//! of the noise changes the outcome. This pass finds a threshold beyond which the table's result does not depend
//! on the sum at all. Where the cheap term puts the sum beyond it whatever the costly one is, a constant stands
//! in for the costly one.
//!
//! A minimum or a maximum counts as a sum here. All that matters is that it never falls when a term rises.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::extreme::Extreme;
use super::split::Layout;
use crate::dag::Term;
use crate::interval::{Numbers, Operands, Rules};
use crate::{BinaryOp, CompareOp, Dag, Expr, Interval, Op, Type, cost};

/// How many expressions and operands all the trials of one kernel may visit, which bounds compile time.
const MAX_VISITS: usize = 500_000;

/// A term must cost this much, since the test and the selection around it add four operations and a guard.
const MIN_COST: u32 = 2 * cost::WORTH_A_BRANCH;

/// How often the range of a sum is halved in search of the threshold. A rough one only skips a little less.
const BISECTIONS: u32 = 24;

pub(super) fn run(dag: &mut Dag, layout: &mut Layout) {
    let mut visits_left = MAX_VISITS;
    for table in layout.tables.values_mut() {
        let result = table.corners.input;
        let mut search = Search::new(dag, result, &mut visits_left);
        let found: FxHashMap<Expr, Saturation> =
            search.sums().into_iter().filter_map(|sum| Some((sum.expr, search.saturation(sum)?))).collect();
        if !found.is_empty() {
            let rewrite =
                |dag: &mut Dag, expr, args: &[Expr]| Some(found.get(&expr)?.rewrite(dag, expr, args));
            table.corners.input = dag.replace(&[result], rewrite)[0];
        }
    }
}

/// A finite sum, one of whose terms is costly and has no other reader.
#[derive(Clone, Copy)]
struct Sum {
    expr: Expr,
    op: BinaryOp,
    /// Which operand is the costly term.
    costly_side: usize,
    /// Its global bounds.
    costly: Interval,
}

/// The values of a sum on which the result does not depend.
#[derive(Clone, Copy)]
struct Saturation {
    sum: Sum,
    from: Option<f64>,
    up_to: Option<f64>,
}

impl Saturation {
    fn rewrite(self, dag: &mut Dag, expr: Expr, args: &[Expr]) -> Expr {
        let Sum { op, costly_side, costly, .. } = self.sum;
        let cheap = args[1 - costly_side];
        let mut saturated = dag.truth(false);
        // Rounding is monotone, so these two sums enclose the true one.
        if let Some(threshold) = self.from {
            let least = dag.binary(op, cheap, costly.lo);
            let above = dag.compare(CompareOp::Le, threshold, least);
            saturated = dag.or(saturated, above);
        }
        if let Some(threshold) = self.up_to {
            let most = dag.binary(op, cheap, costly.hi);
            let below = dag.compare(CompareOp::Le, most, threshold);
            saturated = dag.or(saturated, below);
        }
        let stand_in = dag.constant_like(expr, costly.lo);
        let mut args = [args[0], args[1]];
        args[costly_side] = dag.branch(saturated, stand_in, args[costly_side]);
        dag.rebuild_equal(expr, &args)
    }
}

/// What is known of an expression while a sum is assumed to lie in some interval.
#[derive(Clone, Copy)]
struct Fact {
    bounds: Interval,
    /// Whether it may change as the sum moves within that interval.
    depends: bool,
}

struct Search<'a> {
    dag: &'a Dag,
    /// The expressions of the table, ascending. The last is its result.
    exprs: Vec<Expr>,
    /// The facts of the current trial, for the expressions that are under the sum's influence.
    facts: FxHashMap<Expr, Fact>,
    visits_left: &'a mut usize,
}

impl<'a> Search<'a> {
    fn new(dag: &'a Dag, result: Expr, visits_left: &'a mut usize) -> Self {
        Self { dag, exprs: dag.reachable(&[result], |_| true), facts: FxHashMap::default(), visits_left }
    }

    /// The sums that are worth a trial, those with most to gain first.
    fn sums(&self) -> Vec<Sum> {
        let dag = self.dag;
        let mut readers = FxHashMap::<Expr, u32>::default();
        for &arg in self.exprs.iter().flat_map(|&expr| &dag[expr].args) {
            *readers.entry(arg).or_default() += 1;
        }
        let as_sum = |&expr: &Expr| {
            let (Term::Op(Op::Binary(op)), &[a, b]) = (dag[expr].term, &dag[expr].args[..]) else {
                return None;
            };
            if op != BinaryOp::Add && Extreme::of(dag, expr).is_none() {
                return None;
            }
            let costly_side = usize::from(dag[b].cost > dag[a].cost);
            let term = [a, b][costly_side];
            let finite = [expr, a, b].into_iter().all(|part| dag.is_finite(part));
            let both_vary = dag.known(a).or(dag.known(b)).is_none();
            let pays = dag[term].cost >= MIN_COST && readers[&term] == 1;
            (finite && both_vary && pays).then_some(Sum { expr, op, costly_side, costly: dag[term].bounds })
        };
        let mut sums: Vec<Sum> = self.exprs.iter().filter_map(as_sum).collect();
        sums.sort_by_key(|sum| Reverse(dag[dag[sum.expr].args[sum.costly_side]].cost));
        sums
    }

    fn saturation(&mut self, sum: Sum) -> Option<Saturation> {
        let whole = self.dag[sum.expr].bounds;
        // The costly term alone can move the sum this far. So that the test has room to pass, the result must
        // be flat over twice as much.
        let margin = 2.0 * (sum.costly.hi - sum.costly.lo);
        if whole.hi - whole.lo <= margin {
            return None;
        }
        let from = self.threshold(sum.expr, whole.hi - margin, whole.lo, |lo| Interval { lo, ..whole });
        let up_to = self.threshold(sum.expr, whole.lo + margin, whole.hi, |hi| Interval { hi, ..whole });
        from.or(up_to).map(|_| Saturation { sum, from, up_to })
    }

    /// The value nearest to `far`, starting from `near`, for whose `interval` the result is flat in `sum`.
    fn threshold(
        &mut self,
        sum: Expr,
        near: f64,
        mut far: f64,
        interval: impl Fn(f64) -> Interval,
    ) -> Option<f64> {
        let ty = self.dag[sum].ty;
        let mut proved = Some(ty.round(near)).filter(|&near| self.is_flat(sum, interval(near)))?;
        for _ in 0..BISECTIONS {
            let middle = ty.round(proved.midpoint(far));
            if self.is_flat(sum, interval(middle)) {
                proved = middle;
            } else {
                far = middle;
            }
        }
        Some(proved)
    }

    /// Whether the result provably has the same bits for every value of `sum` in `assumed`, all else being equal.
    fn is_flat(&mut self, sum: Expr, assumed: Interval) -> bool {
        let later = self.exprs.partition_point(|&expr| expr <= sum)..self.exprs.len();
        // Clearing a map takes as long as its largest trial did.
        self.facts = FxHashMap::default();
        self.facts.insert(sum, Fact { bounds: assumed, depends: true });
        for index in later {
            let expr = self.exprs[index];
            let args = &self.dag[expr].args;
            let Some(left) = self.visits_left.checked_sub(1 + args.len()) else { return false };
            *self.visits_left = left;
            if args.iter().any(|arg| self.facts.contains_key(arg)) {
                self.facts.insert(expr, self.infer(expr));
            }
        }
        self.exprs.last().is_some_and(|&result| !self.fact(result).depends)
    }

    fn fact(&self, expr: Expr) -> Fact {
        self.facts.get(&expr).copied().unwrap_or(Fact { bounds: self.dag[expr].bounds, depends: false })
    }

    fn infer(&self, expr: Expr) -> Fact {
        let node = &self.dag[expr];
        let args: SmallVec<[Fact; 3]> = node.args.iter().map(|&arg| self.fact(arg)).collect();
        let depends = args.iter().any(|arg| arg.depends);
        let op = match node.term {
            Term::When => return args[1],
            Term::Op(op) if op.is_elementwise() && node.ty != Type::I32 => op,
            _ => return Fact { bounds: node.bounds, depends },
        };
        match (op, Extreme::of(self.dag, expr), &args[..]) {
            (Op::Select, _, &[mask, then, _]) if mask.bounds.must() == 1.0 => return then,
            (Op::Select, _, &[mask, _, otherwise]) if mask.bounds.may() == 0.0 => return otherwise,
            (_, Some(extreme), &[a, b]) if extreme.always_beats(a.bounds, b.bounds) => return a,
            (_, Some(extreme), &[a, b]) if extreme.always_beats(b.bounds, a.bounds) => return b,
            _ => {}
        }
        let ends: SmallVec<[Interval; 3]> = args.iter().map(|arg| arg.bounds).collect();
        let mut rules = Rules { algebra: &mut Numbers, ty: node.ty, finite: false };
        let bounds = rules.interval(op, &ends, Operands::of(&node.args));
        // Bounds that meet give the value, unless it is a float zero, whose sign they do not know.
        let is_constant = bounds.lo == bounds.hi && (node.ty == Type::Mask || bounds.lo != 0.0);
        Fact { bounds, depends: depends && !is_constant }
    }
}
