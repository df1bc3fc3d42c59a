//! Folds each elementwise operation as it is built, and works out its bounds.

use smallvec::SmallVec;

use super::{Dag, Expr, Term};
use crate::interval::{Algebra, Numbers, Operands, Rules};
use crate::{BinaryOp, IntOp, Interval, Op, Type};

impl Algebra for Dag {
    type Term = Expr;

    fn constant(&mut self, ty: Type, value: f64) -> Expr {
        Dag::constant(self, ty, value)
    }

    fn apply(&mut self, op: Op, ty: Type, args: &[Expr]) -> Expr {
        let constants: Option<SmallVec<[f64; 3]>> = args.iter().map(|&arg| self.known(arg)).collect();
        if let Some(constants) = constants {
            return self.constant(ty, Numbers.apply(op, ty, &constants));
        }
        if let Some(simpler) = self.identity(op, ty, args) {
            return simpler;
        }
        let bounds: SmallVec<[Interval; 3]> = args.iter().map(|&arg| self[arg].bounds).collect();
        let bounds = match op {
            Op::Int(op) => Interval::of_int(op, bounds[0], bounds[1]),
            _ => Rules { algebra: &mut Numbers, ty, finite: false }.interval(op, &bounds, Operands::of(args)),
        };
        self.opaque(op, ty, args, bounds)
    }

    fn known(&self, expr: Expr) -> Option<f64> {
        Dag::known(self, expr)
    }
}

impl Dag {
    /// An expression that the operation equals to the bit, for zeros, infinities and NaN too. So `v + 0` is not
    /// here, because it turns −0 into +0.
    fn identity(&self, op: Op, ty: Type, args: &[Expr]) -> Option<Expr> {
        use BinaryOp::{Div, Max, Maximum, Min, Minimum, Mul, Sub};
        const FALSE: f64 = 0.0;
        const TRUE: f64 = 1.0;

        let is = |expr, value: f64| self.known(expr).is_some_and(|v| v.to_bits() == value.to_bits());
        let operand_if_repeated = |expr: Expr| (self[expr].term == Term::Op(op)).then(|| self[expr].args[0]);
        match (op, args) {
            (Op::Binary(Mul), &[a, b]) if is(a, 1.0) => Some(b),
            (Op::Binary(Mul | Div), &[a, b]) if is(b, 1.0) => Some(a),
            (Op::Binary(Sub) | Op::Int(IntOp::Sub), &[a, b]) if is(b, 0.0) => Some(a),
            (Op::Binary(Min | Max | Minimum | Maximum), &[a, b]) if a == b => Some(a),
            (Op::And, &[a, b]) if is(a, FALSE) || is(b, TRUE) => Some(a),
            (Op::And, &[a, b]) if is(a, TRUE) || is(b, FALSE) => Some(b),
            (Op::Or, &[a, b]) if is(a, TRUE) || is(b, FALSE) => Some(a),
            (Op::Or, &[a, b]) if is(a, FALSE) || is(b, TRUE) => Some(b),
            (Op::Select, &[mask, then, otherwise]) if is(mask, TRUE) || then == otherwise => Some(then),
            (Op::Select, &[mask, _, otherwise]) if is(mask, FALSE) => Some(otherwise),
            (Op::Not, &[mask]) => operand_if_repeated(mask),
            (Op::Convert, &[v]) if self[v].ty == ty => Some(v),
            // A single comes back unchanged from a double.
            (Op::Convert, &[v]) if ty == Type::F32 => {
                operand_if_repeated(v).filter(|&single| self[single].ty == ty)
            }
            _ => None,
        }
    }
}
