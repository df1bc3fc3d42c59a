//! Expressions: the IR before it has an order. Equal expressions are one node, so common subexpressions
//! are shared as they are made, and each node knows its axes, cost and bounds.

mod arithmetic;
mod fold;
mod sources;
mod walk;

use std::ops::Index;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::arithmetic::Operand;
pub use self::sources::{Corners, Descent};
use crate::{Axes, CacheId, Interval, Op, Origin, Pool, Type, cost};

/// A node of a [`Dag`]. It is numbered after everything that it refers to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expr(u32);
entity_impl!(Expr, "e");

pub(crate) type Args = SmallVec<[Expr; 4]>;

/// What a node does: an operation of a kernel, or something that a pass turns into those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Op(Op),
    /// (mask, v): v, which is needed only where the mask holds.
    When,
    /// (v, x, y, z): v, which may be kept in a cache.
    Cached(CacheId),
    /// A function of cell corners, interpolated over whichever space this ends up in.
    Interpolate(Corners),
    /// (x, y, z): the same at one position.
    InterpolatePoint(Corners),
    /// (upper bound, the parts of the function that ignore y).
    Scan(Descent),
}

impl Term {
    /// The input of an interpolation. It is no operand, because it is read at other positions.
    pub fn interpolated(self) -> Option<Expr> {
        match self {
            Self::Interpolate(corners) | Self::InterpolatePoint(corners) => Some(corners.input),
            Self::Op(_) | Self::When | Self::Cached(_) | Self::Scan(_) => None,
        }
    }
}

/// What is known of an [`Expr`].
#[derive(Clone, Debug)]
pub struct Node {
    pub(crate) term: Term,
    pub(crate) args: Args,
    /// The type of its value.
    pub ty: Type,
    /// The coordinates that it really reads.
    pub axes: Axes,
    /// The [`cost`] of it and of everything under it, counting shared nodes again.
    pub cost: u32,
    /// Encloses its value at every position and for every seed.
    pub bounds: Interval,
    /// What it was first made for. Only a profile asks.
    pub(crate) origin: Option<Origin>,
}

/// The builder of expressions. It folds constants and exact identities as it goes, and checks no types: the
/// verifier does that for the finished kernel.
#[derive(Clone, Default)]
pub struct Dag {
    nodes: PrimaryMap<Expr, Node>,
    interned: FxHashMap<(Term, Type, Args), Expr>,
    effort: u64,
    /// The data that expressions refer to, which becomes the kernel's.
    pub pool: Pool,
    /// What the next expressions are made for. A language sets it, and a rewrite takes it from what it rewrites.
    pub origin: Option<Origin>,
}

impl Index<Expr> for Dag {
    type Output = Node;

    fn index(&self, expr: Expr) -> &Node {
        &self.nodes[expr]
    }
}

impl Dag {
    /// How many expressions have been made.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// Whether building and rewriting have taken more effort, since `start`, than so many instructions could need.
    ///
    /// The size does not show that. Many readers may each go through one wide expression, and add nothing.
    pub fn is_overworked(&self, start: u64, max_instructions: u64) -> bool {
        /// An expression is made or visited a few times, with its operands, before it becomes one instruction.
        const EFFORT_PER_INSTRUCTION: u64 = 24;
        self.effort - start > max_instructions.saturating_mul(EFFORT_PER_INSTRUCTION)
    }

    /// The expressions, operands, knots and octaves that have been gone through so far.
    pub fn effort(&self) -> u64 {
        self.effort
    }

    pub(crate) fn spend(&mut self, effort: usize) {
        self.effort += effort as u64;
    }

    /// The value, if `expr` is a constant.
    pub fn known(&self, expr: Expr) -> Option<f64> {
        match self[expr].term {
            Term::Op(op) => op.constant(),
            _ => None,
        }
    }

    /// Whether the value is certainly finite, with room to spare.
    pub fn is_finite(&self, expr: Expr) -> bool {
        /// So far below the greatest `f32` that bounds which are padded for rounding stay finite too.
        const SAFE_MAGNITUDE: f64 = 1e30;

        self[expr].bounds.is_within(SAFE_MAGNITUDE)
    }

    /// Records bounds that hold for `expr` and that the interval rules may not see.
    pub fn tighten(&mut self, expr: Expr, bounds: Interval) -> Expr {
        if self.known(expr).is_none() {
            // `max` and `min` pass over an unknown end.
            let old = &mut self.nodes[expr].bounds;
            *old = Interval::new(old.lo.max(bounds.lo), old.hi.min(bounds.hi));
        }
        expr
    }

    /// An operation that is not folded, and whose bounds its maker knows.
    pub fn opaque(&mut self, op: Op, ty: Type, args: &[Expr], bounds: Interval) -> Expr {
        self.intern(Term::Op(op), ty, args, Axes::NONE, bounds)
    }

    /// Finds or adds a node, which reads `axes` besides those of its operands.
    pub(crate) fn intern(
        &mut self,
        term: Term,
        ty: Type,
        args: &[Expr],
        axes: Axes,
        bounds: Interval,
    ) -> Expr {
        self.spend(1 + args.len());
        let key = (term, ty, Args::from_slice(args));
        if let Some(&expr) = self.interned.get(&key) {
            return expr;
        }
        let axes = args.iter().fold(axes, |axes, &arg| axes | self[arg].axes);
        let cost = args.iter().fold(self.own_cost(term), |cost, &arg| cost.saturating_add(self[arg].cost));
        let origin = self.origin;
        let expr =
            self.nodes.push(Node { term, args: Args::from_slice(args), ty, axes, cost, bounds, origin });
        self.interned.insert(key, expr);
        expr
    }

    fn own_cost(&self, term: Term) -> u32 {
        match term {
            Term::Op(op) => self.pool.cost(op),
            Term::When | Term::Cached(_) => 0,
            Term::Interpolate(_) | Term::InterpolatePoint(_) | Term::Scan(_) => cost::INNER_STAGE,
        }
    }

    /// Whether `expr` costs so much that it pays to test whether it is needed.
    pub(crate) fn is_costly(&self, expr: Expr) -> bool {
        self[expr].cost >= cost::WORTH_A_BRANCH
    }
}
