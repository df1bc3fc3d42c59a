//! Building constants, arithmetic and choices.

use super::{Dag, Expr, Node, Term};
use crate::interval::Algebra;
use crate::{Axes, BinaryOp, BitsOp, CompareOp, IntOp, Interval, Op, Type, UnaryOp};

/// One side of an operation on two values.
#[derive(Clone, Copy, Debug)]
pub enum Operand {
    /// An expression.
    Expr(Expr),
    /// A number, which is rounded to the type of the other side.
    Number(f64),
}

impl From<Expr> for Operand {
    fn from(expr: Expr) -> Self {
        Self::Expr(expr)
    }
}

impl From<f64> for Operand {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<i32> for Operand {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl Dag {
    /// `value`, rounded to `ty`.
    pub fn constant(&mut self, ty: Type, value: f64) -> Expr {
        let value = if value.is_nan() { f64::NAN } else { ty.round(value) };
        self.opaque(Op::Constant(value.to_bits()), ty, &[], Interval::enclose(value, value))
    }

    /// A constant of the same type as `expr`.
    pub fn constant_like(&mut self, expr: Expr, value: f64) -> Expr {
        self.constant(self[expr].ty, value)
    }

    /// An `i32` constant.
    pub fn integer(&mut self, value: i32) -> Expr {
        self.constant(Type::I32, value.into())
    }

    /// A constant mask.
    pub fn truth(&mut self, holds: bool) -> Expr {
        self.constant(Type::Mask, holds.into())
    }

    /// The empty set of bits.
    pub fn no_bits(&mut self) -> Expr {
        self.constant(Type::Bits, 0.0)
    }

    /// Both sides as expressions. Two numbers get the type `fallback`.
    fn operands(&mut self, sides: [Operand; 2], fallback: Type) -> [Expr; 2] {
        let ty = match sides {
            [Operand::Expr(expr), _] | [_, Operand::Expr(expr)] => self[expr].ty,
            _ => fallback,
        };
        sides.map(|side| match side {
            Operand::Expr(expr) => expr,
            Operand::Number(number) => self.constant(ty, number),
        })
    }

    /// A function of one float.
    pub fn unary(&mut self, op: UnaryOp, v: Expr) -> Expr {
        self.apply(Op::Unary(op), self[v].ty, &[v])
    }

    /// A function of two floats.
    pub fn binary(&mut self, op: BinaryOp, a: impl Into<Operand>, b: impl Into<Operand>) -> Expr {
        let args = self.operands([a.into(), b.into()], Type::F64);
        self.apply(Op::Binary(op), self[args[0]].ty, &args)
    }

    /// A function of two integers.
    pub fn int(&mut self, op: IntOp, a: impl Into<Operand>, b: impl Into<Operand>) -> Expr {
        let args = self.operands([a.into(), b.into()], Type::I32);
        self.apply(Op::Int(op), Type::I32, &args)
    }

    /// A comparison of two floats or of two integers.
    pub fn compare(&mut self, op: CompareOp, a: impl Into<Operand>, b: impl Into<Operand>) -> Expr {
        let args = self.operands([a.into(), b.into()], Type::F64);
        self.apply(Op::Compare(op), Type::Mask, &args)
    }

    /// Where `mask` does not hold.
    pub fn not(&mut self, mask: Expr) -> Expr {
        self.apply(Op::Not, Type::Mask, &[mask])
    }

    /// Where both masks hold.
    pub fn and(&mut self, a: Expr, b: Expr) -> Expr {
        self.apply(Op::And, Type::Mask, &[a, b])
    }

    /// Where either mask holds.
    pub fn or(&mut self, a: Expr, b: Expr) -> Expr {
        self.apply(Op::Or, Type::Mask, &[a, b])
    }

    /// A float or an integer, rounded to the float type `ty`.
    pub fn convert(&mut self, ty: Type, v: Expr) -> Expr {
        self.apply(Op::Convert, ty, &[v])
    }

    /// A function of two sets of bits.
    pub fn bits(&mut self, op: BitsOp, a: Expr, b: Expr) -> Expr {
        let is_empty = |bits| self.known(bits).is_some();
        match op {
            BitsOp::And | BitsOp::AndNot if is_empty(a) => a,
            BitsOp::And if is_empty(b) => b,
            BitsOp::Or if is_empty(a) => b,
            BitsOp::Or | BitsOp::AndNot if is_empty(b) => a,
            _ => self.opaque(Op::Bits(op), Type::Bits, &[a, b], Interval::UNKNOWN),
        }
    }

    /// Whether any of `bits` is set.
    pub fn any(&mut self, bits: Expr) -> Expr {
        if self.known(bits).is_some() {
            return self.truth(false);
        }
        self.opaque(Op::Any, Type::Mask, &[bits], Interval::of_type(Type::Mask))
    }

    /// The bits of [`ramp`](crate::ramp).
    pub fn ramp(&mut self, start: impl Into<Operand>, threshold: impl Into<Operand>) -> Expr {
        let args = self.operands([start.into(), threshold.into()], Type::I32);
        self.opaque(Op::Ramp, Type::Bits, &args, Interval::UNKNOWN)
    }

    /// `then` where `mask` holds and `otherwise` elsewhere. Both are computed, unless they are a [`Self::when`].
    pub fn select(&mut self, mask: Expr, then: Expr, otherwise: Expr) -> Expr {
        self.apply(Op::Select, self[then].ty, &[mask, then, otherwise])
    }

    /// `v`, to be computed only where `mask` holds if that is worth a branch. Elsewhere it is unspecified, and
    /// the caller must see to it that no result depends on it there.
    pub fn when(&mut self, mask: Expr, v: Expr) -> Expr {
        if !self.is_costly(v) || self.known(mask).is_some() {
            return v;
        }
        let Node { ty, bounds, .. } = self[v];
        self.intern(Term::When, ty, &[mask, v], Axes::NONE, bounds)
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
        let then = self.when(mask, then);
        let otherwise = self.unless(mask, otherwise);
        self.select(mask, then, otherwise)
    }

    /// The value under any `when`, which is right in every lane.
    pub(crate) fn eager(&self, mut expr: Expr) -> Expr {
        while self[expr].term == Term::When {
            expr = self[expr].args[1];
        }
        expr
    }
}
