//! Walks and rewrites. None recurses, because expressions may nest deeper than the stack allows.

use cranelift_entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Args, Dag, Expr, Node, Term};
use crate::Op;
use crate::interval::Algebra;

impl Dag {
    /// The [`cost`](crate::cost) of `roots` and of everything under them, counting shared nodes once.
    pub fn shared_cost(&self, roots: &[Expr]) -> u64 {
        self.reachable(roots, |_| true)
            .into_iter()
            .map(|expr| u64::from(self.own_cost(self[expr].term)))
            .sum()
    }

    /// The same operation as `expr`, on other operands.
    pub(crate) fn rebuild(&mut self, expr: Expr, args: &[Expr]) -> Expr {
        let Node { term, ty, axes, bounds, origin, .. } = self[expr];
        self.origin = origin;
        match term {
            _ if self[expr].args[..] == *args => expr,
            Term::When => self.when(args[0], args[1]),
            Term::Op(Op::Bits(op)) => self.bits(op, args[0], args[1]),
            Term::Op(Op::Any) => self.any(args[0]),
            Term::Op(op) if op.is_elementwise() => self.apply(op, ty, args),
            _ => self.intern(term, ty, args, axes, bounds),
        }
    }

    /// [`Self::rebuild`] for operands that have the same values as the old ones, so that the bounds carry over.
    pub(crate) fn rebuild_equal(&mut self, expr: Expr, args: &[Expr]) -> Expr {
        let rebuilt = self.rebuild(expr, args);
        if self[rebuilt].term == self[expr].term { self.tighten(rebuilt, self[expr].bounds) } else { rebuilt }
    }

    /// `roots` and what they refer to, operands first. The walk lists but does not enter nodes that fail
    /// `enter`.
    pub(crate) fn reachable(&self, roots: &[Expr], enter: impl Fn(Expr) -> bool) -> Vec<Expr> {
        let mut seen = FxHashSet::default();
        let mut found: Vec<Expr> = roots.iter().copied().filter(|&root| seen.insert(root)).collect();
        let mut next = 0;
        while let Some(&expr) = found.get(next) {
            if enter(expr) {
                found.extend(self[expr].args.iter().filter(|&&arg| seen.insert(arg)));
            }
            next += 1;
        }
        found.sort_unstable();
        found
    }

    /// Rewrites everything under `roots`, operands first, and returns what the roots became. `visit` gets a
    /// node and its rewritten operands, or no operands if the node fails `enter`.
    pub(crate) fn rewrite(
        &mut self,
        roots: &[Expr],
        enter: impl Fn(&Self, Expr) -> bool,
        mut visit: impl FnMut(&mut Self, Expr, Option<&[Expr]>) -> Expr,
    ) -> Vec<Expr> {
        let mut rewritten = FxHashMap::default();
        for expr in self.reachable(roots, |expr| enter(self, expr)) {
            self.origin = self[expr].origin;
            let args: Option<Args> =
                enter(self, expr).then(|| self[expr].args.iter().map(|arg| rewritten[arg]).collect());
            self.spend(1 + args.as_ref().map_or(0, Args::len));
            let result = visit(self, expr, args.as_deref());
            rewritten.insert(expr, result);
        }
        roots.iter().map(|root| rewritten[root]).collect()
    }

    /// Replaces nodes under `roots` by others of equal value. `replace` gets each node and its rewritten
    /// operands, and gives `None` to keep it.
    pub(crate) fn replace(
        &mut self,
        roots: &[Expr],
        mut replace: impl FnMut(&mut Self, Expr, &[Expr]) -> Option<Expr>,
    ) -> Vec<Expr> {
        let visit = |dag: &mut Self, expr, args: Option<&[Expr]>| {
            let args = args.unwrap_or_default();
            replace(dag, expr, args).unwrap_or_else(|| dag.rebuild_equal(expr, args))
        };
        self.rewrite(roots, |_, _| true, visit)
    }

    /// [`Self::replace`], within the inputs of interpolations too. The functions of scans are left alone: scans
    /// share expressions of their captured values, whose bounds hold only for the scan that made them.
    pub(crate) fn replace_throughout(
        &mut self,
        roots: &[Expr],
        mut replace: impl FnMut(&mut Self, Expr, &[Expr]) -> Option<Expr>,
    ) -> Vec<Expr> {
        let mut used = EntitySet::with_capacity(self.size());
        used.extend(roots.iter().copied());
        for (expr, node) in self.nodes.iter().rev() {
            if used.contains(expr) {
                used.extend(node.args.iter().copied().chain(node.term.interpolated()));
            }
        }
        let mut replaced = FxHashMap::default();
        for expr in self.nodes.keys().filter(|&expr| used.contains(expr)) {
            let Node { mut term, ty, axes, bounds, origin, .. } = self[expr];
            self.origin = origin;
            let args: Args = self[expr].args.iter().map(|arg| replaced[arg]).collect();
            let result = match &mut term {
                Term::Interpolate(corners) | Term::InterpolatePoint(corners) => {
                    corners.input = replaced[&corners.input];
                    self.intern(term, ty, &args, axes, bounds)
                }
                _ => replace(self, expr, &args).unwrap_or_else(|| self.rebuild_equal(expr, &args)),
            };
            replaced.insert(expr, result);
        }
        roots.iter().map(|root| replaced[root]).collect()
    }
}
