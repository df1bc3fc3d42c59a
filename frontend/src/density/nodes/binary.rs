//! `add`, `sub`, `mul`, `div`, `min` and `max`, with the game's short cuts.

use orogen_ir::{BinaryOp, CompareOp, Dag, Expr};

use super::Rules;
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::graph::{BinaryKind, Era, Graph};
use crate::density::lower::{Env, Facts, Lowering};
use crate::density::range::{Range, RangeTable, java_max, java_min};
use crate::density::schema::rows::row;

impl Rules for row::Binary {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        let left = ranges[self.left];
        let right = ranges[self.right];
        match (self.kind, ranges.graph.era) {
            (BinaryKind::Add, _) => ranges.rounded(Range::new(left.lo + right.lo, left.hi + right.hi)),
            (BinaryKind::Sub, Era::Modern) => left.minus(right),
            (BinaryKind::Mul, Era::Modern) => left.times(right),
            (BinaryKind::Mul, Era::Old) => old_product(left, right),
            (BinaryKind::Div, Era::Modern) => left.times(right.reciprocal()),
            (BinaryKind::Min, _) => left.zip(right, java_min),
            (BinaryKind::Max, _) => left.zip(right, java_max),
            // No old pack can name these.
            (BinaryKind::Sub | BinaryKind::Div, Era::Old) => Range::ALL,
        }
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let left = bounds[self.left];
        let right = bounds[self.right];
        match self.kind {
            BinaryKind::Add => left.plus(right),
            BinaryKind::Sub => left.minus(right),
            BinaryKind::Mul if bounds.are_one_function(self.left, self.right) => left.square(),
            BinaryKind::Mul => left.times(right),
            BinaryKind::Div => left.over(right),
            BinaryKind::Min => self.extreme_bounds(bounds, f64::min),
            BinaryKind::Max => self.extreme_bounds(bounds, f64::max),
        }
    }

    fn facts(&self, graph: &Graph, inherited: Facts) -> Facts {
        let has_short_cut = match self.kind {
            BinaryKind::Add | BinaryKind::Sub => false,
            BinaryKind::Mul | BinaryKind::Div => {
                graph.literal(self.left).or(graph.literal(self.right)).is_none()
            }
            BinaryKind::Min | BinaryKind::Max => true,
        };
        Facts { paths_differ: inherited.paths_differ || has_short_cut, ..inherited }
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let left = lowering.value(self.left, env);
        let right = lowering.value(self.right, env);
        match self.kind {
            BinaryKind::Add => lowering.dag.binary(BinaryOp::Add, left, right),
            BinaryKind::Sub => lowering.dag.binary(BinaryOp::Sub, left, right),
            BinaryKind::Mul => self.lower_product(lowering, BinaryOp::Mul, env),
            BinaryKind::Div => self.lower_product(lowering, BinaryOp::Div, env),
            BinaryKind::Min => self.lower_extreme(lowering, Extreme::Min, env),
            BinaryKind::Max => self.lower_extreme(lowering, Extreme::Max, env),
        }
    }
}

/// The game's rule before 26.3, which is too narrow where the signs differ.
fn old_product(a: Range, b: Range) -> Range {
    if a.lo > 0.0 && b.lo > 0.0 {
        Range::new(a.lo * b.lo, a.hi * b.hi)
    } else if a.hi < 0.0 && b.hi < 0.0 {
        Range::new(a.hi * b.hi, a.lo * b.lo)
    } else {
        Range::new(java_min(a.lo * b.hi, a.hi * b.lo), java_max(a.lo * b.lo, a.hi * b.hi))
    }
}

impl row::Binary {
    fn extreme_bounds(&self, bounds: &BoundsTable<'_>, choose: fn(f64, f64) -> f64) -> Bounds {
        let left = bounds[self.left];
        let right = bounds[self.right];
        let declared_right = bounds.declared[self.right];
        // The game's short cuts trust the declared ranges, and a volume ignores NaN on one side.
        if bounds.declared[self.left].is_apart(declared_right) || left.may_be_nan || right.may_be_nan {
            return left.hull(right);
        }
        let lo = right.lo.min(declared_right.hi);
        let hi = right.hi.max(declared_right.lo);
        left.corners(Bounds { lo, hi, ..right }, choose)
    }

    /// A `mul` or a `div`.
    fn lower_product(&self, lowering: &mut Lowering<'_>, op: BinaryOp, env: Env) -> Expr {
        let left = lowering.value(self.left, env);
        let right = lowering.value(self.right, env);
        let is_volume_path = lowering.graph.era == Era::Modern && env.on_grid;
        match (lowering.graph.literal(self.left), lowering.graph.literal(self.right)) {
            (None, Some(_)) if op == BinaryOp::Div => {
                let reciprocal = lowering.dag.binary(BinaryOp::Div, 1.0, right);
                lowering.dag.binary(BinaryOp::Mul, left, reciprocal)
            }
            // A zero on the left is the result, and the right is not read.
            (None, None) if !is_volume_path => {
                let is_zero = lowering.dag.compare(CompareOp::Eq, left, 0.0);
                let zero = lowering.number(0.0);
                let right = lowering.dag.unless(is_zero, right);
                let result = lowering.dag.binary(op, left, right);
                lowering.dag.select(is_zero, zero, result)
            }
            _ => lowering.dag.binary(op, left, right),
        }
    }

    /// A `min` or a `max`, with the short cuts that declared ranges give the game.
    fn lower_extreme(&self, lowering: &mut Lowering<'_>, extreme: Extreme, env: Env) -> Expr {
        let left = lowering.value(self.left, env);
        let right = lowering.value(self.right, env);
        let left_range = extreme.as_for_min(lowering.ranges[self.left]);
        let right_range = extreme.as_for_min(lowering.ranges[self.right]);
        let dag = &mut *lowering.dag;
        let short_cut = match lowering.graph.era {
            Era::Modern => {
                if left_range.hi < right_range.lo {
                    return left;
                }
                if right_range.hi < left_range.lo {
                    return right;
                }
                let is_literal = |side| lowering.graph.literal(side).is_some();
                if env.on_grid {
                    // A volume keeps one side unless the other beats it, and the kept side is not the constant.
                    let (kept, other) = if is_literal(self.left) { (right, left) } else { (left, right) };
                    return dag.binary(extreme.plain_op(), kept, other);
                }
                if is_literal(self.left) || is_literal(self.right) {
                    return extreme.as_in_java(dag, left, right);
                }
                CompareOp::Le
            }
            Era::Old => {
                // Where sound bounds confirm the declared range the short cut changes nothing, and pruning does
                // better without it.
                let is_pruned = lowering.request.prune && lowering.request.query.is_volume();
                let sound = extreme.as_for_min(Range { lo: dag[right].bounds.lo, hi: dag[right].bounds.hi });
                if is_pruned && sound.lo >= right_range.lo {
                    return extreme.as_in_java(dag, left, right);
                }
                CompareOp::Lt
            }
        };
        let left_wins = match extreme {
            Extreme::Min => dag.compare(short_cut, left, right_range.lo),
            Extreme::Max => dag.compare(short_cut, -right_range.lo, left),
        };
        let right = dag.unless(left_wins, right);
        let both = extreme.as_in_java(dag, left, right);
        dag.select(left_wins, left, both)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Extreme {
    Min,
    Max,
}

impl Extreme {
    /// Mirrors a range for `max`, so that its rules read as those for `min`.
    fn as_for_min(self, range: Range) -> Range {
        match self {
            Self::Min => range,
            Self::Max => Range { lo: -range.hi, hi: -range.lo },
        }
    }

    /// A compare and a select, which keeps its first operand on a tie or a NaN.
    fn plain_op(self) -> BinaryOp {
        match self {
            Self::Min => BinaryOp::Min,
            Self::Max => BinaryOp::Max,
        }
    }

    /// Java's `min` or `max`. Against a constant that is neither NaN nor the zero that wins ties, the plain
    /// operation gives the same.
    pub(super) fn as_in_java(self, dag: &mut Dag, a: Expr, b: Expr) -> Expr {
        let (java_op, winning_zero) = match self {
            Self::Min => (BinaryOp::Minimum, -0.0_f64),
            Self::Max => (BinaryOp::Maximum, 0.0),
        };
        let is_harmless = |side| {
            dag.known(side).is_some_and(|value| !value.is_nan() && value.to_bits() != winning_zero.to_bits())
        };
        if is_harmless(b) {
            dag.binary(self.plain_op(), a, b)
        } else if is_harmless(a) {
            dag.binary(self.plain_op(), b, a)
        } else {
            dag.binary(java_op, a, b)
        }
    }
}
