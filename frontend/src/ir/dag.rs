//! Expressions: the IR before it has an order. Equal expressions are one node, so common subexpressions
//! are shared as they are made, and each node knows its axes, cost and bounds.

use std::ops::Index;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::interval::{self, Algebra, Numbers, Rules, UNKNOWN};
use super::{BinaryOp, CellId, Cells, CompareOp, IntOp, Op, Pool, Type, UnaryOp};
use crate::axes::{Axes, Axis};
use crate::density::graph::NodeId;

/// A node of a [`Dag`]. It is numbered after everything that it refers to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Expr(u32);
entity_impl!(Expr, "e");

pub(super) type Args = SmallVec<[Expr; 4]>;

/// What a node does: an operation of the IR, or something that a later pass turns into those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Term {
    Op(Op),
    /// (mask, v): v, which is needed only where the mask holds.
    When,
    /// (v, x, y, z): v, which may be kept in a cache cell.
    Cached(CellId),
    /// A function of cell corners, interpolated over whichever space this ends up in.
    Resample(Region),
    /// (x, y, z): the same at one position.
    ResamplePoint(Region),
    /// (upper bound, the parts of the density that ignore y).
    Search(Search),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Region {
    pub input: Expr,
    pub cells: Cells,
    pub cell: Option<CellId>,
    pub node: NodeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Search {
    /// A function of y and of the captured values.
    pub density: Expr,
    pub lower_bound: i32,
    pub cell_height: i32,
    pub node: NodeId,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub term: Term,
    pub args: Args,
    pub ty: Type,
    /// The coordinates that it really reads.
    pub axes: Axes,
    /// The work of it and of everything under it, in arithmetic operations, counting shared nodes again.
    pub cost: u32,
    /// Sound bounds at every position and for every seed.
    pub bounds: [f64; 2],
}

/// The cost from which it pays to test whether a value is needed.
pub(super) const WORTH_A_BRANCH: u32 = 24;

#[derive(Default)]
pub(super) struct Dag {
    nodes: PrimaryMap<Expr, Node>,
    known: FxHashMap<(Term, Type, Args), Expr>,
    pub pool: Pool,
}

impl Index<Expr> for Dag {
    type Output = Node;

    fn index(&self, expr: Expr) -> &Node {
        &self.nodes[expr]
    }
}

impl Dag {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// A node that reads `axes` besides those of its operands, and whose bounds its maker knows.
    pub fn source(&mut self, term: Term, ty: Type, args: &[Expr], axes: Axes, bounds: [f64; 2]) -> Expr {
        let key = (term, ty, Args::from_slice(args));
        if let Some(&expr) = self.known.get(&key) {
            return expr;
        }
        let axes = args.iter().fold(axes, |axes, &arg| axes | self[arg].axes);
        let cost = args.iter().fold(self.own_cost(term), |cost, &arg| cost.saturating_add(self[arg].cost));
        let expr = self.nodes.push(Node { term, args: key.2.clone(), ty, axes, cost, bounds });
        self.known.insert(key, expr);
        expr
    }

    /// An operation whose axes are those of its operands.
    pub fn opaque(&mut self, op: Op, ty: Type, args: &[Expr], bounds: [f64; 2]) -> Expr {
        self.source(Term::Op(op), ty, args, Axes::NONE, bounds)
    }

    fn own_cost(&self, term: Term) -> u32 {
        match term {
            Term::Op(op) => self.pool.cost(op),
            Term::When | Term::Cached(_) => 0,
            Term::Resample(_) | Term::ResamplePoint(_) | Term::Search(_) => 1000,
        }
    }

    /// The same operation as `expr`, on other operands.
    pub fn rebuild(&mut self, expr: Expr, args: &[Expr]) -> Expr {
        let Node { term, ty, axes, bounds, .. } = self[expr];
        match term {
            _ if self[expr].args[..] == *args => expr,
            Term::When => self.when(args[0], args[1]),
            Term::Op(op) if op.is_elementwise() => self.apply(op, ty, args),
            _ => self.source(term, ty, args, axes, bounds),
        }
    }

    /// Records bounds that hold for `expr` and that the interval rules may not see.
    pub fn tighten(&mut self, expr: Expr, [lo, hi]: [f64; 2]) -> Expr {
        if self.known(expr).is_none() {
            // `max` and `min` pass over an unknown end.
            let bounds = &mut self.nodes[expr].bounds;
            *bounds = [bounds[0].max(lo), bounds[1].min(hi)];
        }
        expr
    }

    pub fn coordinate(&mut self, axis: Axis) -> Expr {
        self.param(axis as u32, Type::I32, Axes::of(axis))
    }

    /// An input of a stage, of which nothing is known but its type.
    pub fn param(&mut self, index: u32, ty: Type, axes: Axes) -> Expr {
        let bounds = match ty {
            Type::I32 => [i32::MIN.into(), i32::MAX.into()],
            Type::Mask => [0.0, 1.0],
            _ => UNKNOWN,
        };
        self.source(Term::Op(Op::Param(index)), ty, &[], axes, bounds)
    }

    pub fn integer(&mut self, value: i32) -> Expr {
        self.constant(Type::I32, value.into())
    }

    pub fn unary(&mut self, op: UnaryOp, v: Expr) -> Expr {
        self.apply(Op::Unary(op), self[v].ty, &[v])
    }

    pub fn binary(&mut self, op: BinaryOp, a: Expr, b: Expr) -> Expr {
        self.apply(Op::Binary(op), self[a].ty, &[a, b])
    }

    /// `a op b` for a number `b`.
    pub fn by(&mut self, op: BinaryOp, a: Expr, b: f64) -> Expr {
        let b = self.like(a, b);
        self.binary(op, a, b)
    }

    /// A constant of the same type as `expr`.
    pub fn like(&mut self, expr: Expr, value: f64) -> Expr {
        self.constant(self[expr].ty, value)
    }

    pub fn int(&mut self, op: IntOp, a: Expr, b: Expr) -> Expr {
        self.apply(Op::Int(op), Type::I32, &[a, b])
    }

    pub fn int_by(&mut self, op: IntOp, a: Expr, b: i32) -> Expr {
        let b = self.integer(b);
        self.int(op, a, b)
    }

    pub fn compare(&mut self, op: CompareOp, a: Expr, b: Expr) -> Expr {
        self.apply(Op::Compare(op), Type::Mask, &[a, b])
    }

    /// `a op b` for a number `b`.
    pub fn test(&mut self, op: CompareOp, a: Expr, b: f64) -> Expr {
        let b = self.like(a, b);
        self.compare(op, a, b)
    }

    /// `a op b` for a number `a`.
    pub fn test_from(&mut self, op: CompareOp, a: f64, b: Expr) -> Expr {
        let a = self.like(b, a);
        self.compare(op, a, b)
    }

    pub fn not(&mut self, mask: Expr) -> Expr {
        self.apply(Op::Not, Type::Mask, &[mask])
    }

    pub fn and(&mut self, a: Expr, b: Expr) -> Expr {
        self.apply(Op::And, Type::Mask, &[a, b])
    }

    pub fn or(&mut self, a: Expr, b: Expr) -> Expr {
        self.apply(Op::Or, Type::Mask, &[a, b])
    }

    pub fn convert(&mut self, ty: Type, v: Expr) -> Expr {
        self.apply(Op::Convert, ty, &[v])
    }

    pub fn select(&mut self, mask: Expr, then: Expr, otherwise: Expr) -> Expr {
        self.apply(Op::Select, self[then].ty, &[mask, then, otherwise])
    }

    /// `v`, to be computed only where `mask` holds if that is worth a branch.
    pub fn when(&mut self, mask: Expr, v: Expr) -> Expr {
        let Node { ty, bounds, cost, .. } = self[v];
        if cost < WORTH_A_BRANCH || self.known(mask).is_some() {
            return v;
        }
        self.source(Term::When, ty, &[mask, v], Axes::NONE, bounds)
    }

    /// `v`, to be computed only where `mask` does not hold.
    pub fn unless(&mut self, mask: Expr, v: Expr) -> Expr {
        let mask = self.not(mask);
        self.when(mask, v)
    }

    /// A selection that computes each side only where it is chosen.
    pub fn branch(&mut self, mask: Expr, then: Expr, otherwise: Expr) -> Expr {
        if then == otherwise {
            return then;
        }
        let (then, otherwise) = (self.when(mask, then), self.unless(mask, otherwise));
        self.select(mask, then, otherwise)
    }

    /// The value under any `When`, which is right in every lane.
    pub fn eager(&self, mut expr: Expr) -> Expr {
        while self[expr].term == Term::When {
            expr = self[expr].args[1];
        }
        expr
    }

    /// Whether the value is certainly finite, with room to spare.
    pub fn is_finite(&self, expr: Expr) -> bool {
        self[expr].bounds.iter().all(|end| end.abs() < 1e30)
    }

    /// `roots` and what they refer to, operands first. The walk lists but does not enter nodes that fail
    /// `enter`.
    pub fn reachable(&self, roots: &[Expr], enter: impl Fn(Expr) -> bool) -> Vec<Expr> {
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
    pub fn rewrite(
        &mut self,
        roots: &[Expr],
        enter: impl Fn(&Self, Expr) -> bool,
        mut visit: impl FnMut(&mut Self, Expr, Option<&[Expr]>) -> Expr,
    ) -> Vec<Expr> {
        let mut rewritten = FxHashMap::default();
        for expr in self.reachable(roots, |expr| enter(self, expr)) {
            let args: Option<Args> =
                enter(self, expr).then(|| self[expr].args.iter().map(|arg| rewritten[arg]).collect());
            let result = visit(self, expr, args.as_deref());
            rewritten.insert(expr, result);
        }
        roots.iter().map(|root| rewritten[root]).collect()
    }

    /// The identities that hold to the bit, for zeros, infinities and NaN too.
    fn simplify(&self, op: Op, ty: Type, args: &[Expr]) -> Option<Expr> {
        let is = |index: usize, value: f64| {
            self.known(args[index]).is_some_and(|v| v.to_bits() == value.to_bits())
        };
        let inner = |op: Op| (self[args[0]].term == Term::Op(op)).then(|| self[args[0]].args[0]);
        let pick = |cases: &[(usize, f64, usize)]| {
            cases.iter().find(|case| is(case.0, case.1)).map(|case| args[case.2])
        };
        match op {
            Op::Binary(BinaryOp::Mul) => pick(&[(0, 1.0, 1), (1, 1.0, 0)]),
            Op::Binary(BinaryOp::Div) => pick(&[(1, 1.0, 0)]),
            Op::Binary(BinaryOp::Sub) | Op::Int(IntOp::Sub) => pick(&[(1, 0.0, 0)]),
            Op::Binary(BinaryOp::Min | BinaryOp::Max | BinaryOp::Minimum | BinaryOp::Maximum) => {
                (args[0] == args[1]).then_some(args[0])
            }
            Op::And => pick(&[(0, 0.0, 0), (0, 1.0, 1), (1, 0.0, 1), (1, 1.0, 0)]),
            Op::Or => pick(&[(0, 1.0, 0), (0, 0.0, 1), (1, 1.0, 1), (1, 0.0, 0)]),
            Op::Select => pick(&[(0, 1.0, 1), (0, 0.0, 2)]).or((args[1] == args[2]).then_some(args[1])),
            Op::Not => inner(Op::Not),
            Op::Convert if self[args[0]].ty == ty => Some(args[0]),
            Op::Convert if ty == Type::F32 => inner(Op::Convert).filter(|&narrow| self[narrow].ty == ty),
            _ => None,
        }
    }
}

impl Algebra for Dag {
    type Term = Expr;

    fn constant(&mut self, ty: Type, value: f64) -> Expr {
        let value = if value.is_nan() { f64::NAN } else { ty.round(value) };
        let bounds = if value.is_finite() { [value; 2] } else { UNKNOWN };
        self.opaque(Op::Constant(value.to_bits()), ty, &[], bounds)
    }

    fn apply(&mut self, op: Op, ty: Type, args: &[Expr]) -> Expr {
        if let Some(values) = args.iter().map(|&arg| self.known(arg)).collect::<Option<SmallVec<[f64; 3]>>>()
        {
            return self.constant(ty, Numbers.apply(op, ty, &values));
        }
        if let Some(simpler) = self.simplify(op, ty, args) {
            return simpler;
        }
        let operands: SmallVec<[[f64; 2]; 3]> = args.iter().map(|&arg| self[arg].bounds).collect();
        let bounds = match op {
            Op::Int(op) => interval::integer(op, operands[0], operands[1]),
            _ => {
                let square = args.len() == 2 && args[0] == args[1];
                Rules { algebra: &mut Numbers, ty, finite: false }.interval(op, &operands, square)
            }
        };
        self.opaque(op, ty, args, bounds)
    }

    fn known(&self, expr: Expr) -> Option<f64> {
        match self[expr].term {
            Term::Op(op) => op.constant(),
            _ => None,
        }
    }
}

impl Pool {
    /// Roughly how many arithmetic operations one lane of `op` costs, not counting other stages that it runs.
    pub fn cost(&self, op: Op) -> u32 {
        match op {
            Op::Constant(_) | Op::Param(_) | Op::Low | Op::High => 0,
            Op::Noise(stack) | Op::NoiseColumns(stack, _) => {
                WORTH_A_BRANCH + 8 * self.stacks[stack].layers.len() as u32
            }
            Op::Unary(UnaryOp::Ln) | Op::Binary(BinaryOp::Pow) | Op::ValueNoise(_) => WORTH_A_BRANCH,
            Op::Spline(tree) | Op::SplineBounds(tree) => {
                WORTH_A_BRANCH + self.splines[tree].curves.len() as u32
            }
            Op::Islands => 1000,
            Op::Call(_) | Op::Scan(_) | Op::InterpolatePoint(_) | Op::BeardifierBounds(_) => 100,
            Op::Interpolate(_) | Op::TableBounds(_) | Op::CacheStore(_) => WORTH_A_BRANCH,
            _ => 1,
        }
    }
}
