//! The interval of each elementwise operation, written once for numbers and for expressions.
//!
//! Most rules need no room for rounding, because a correctly rounded operation is as monotone as the exact one.

use crate::{BinaryOp, CompareOp, Interval, Op, Type, UnaryOp};

/// Something that can do arithmetic: at once on numbers, or later by building expressions.
pub(crate) trait Algebra {
    type Term: Copy;

    fn constant(&mut self, ty: Type, value: f64) -> Self::Term;
    /// Applies an elementwise operation.
    fn apply(&mut self, op: Op, ty: Type, args: &[Self::Term]) -> Self::Term;
    /// The value, if it is known now.
    fn known(&self, term: Self::Term) -> Option<f64>;
}

/// The algebra of numbers, in which masks are 0 and 1.
pub(crate) struct Numbers;

impl Algebra for Numbers {
    type Term = f64;

    fn constant(&mut self, ty: Type, value: f64) -> f64 {
        ty.round(value)
    }

    fn apply(&mut self, op: Op, ty: Type, args: &[f64]) -> f64 {
        match (op, args) {
            (Op::Unary(op), &[v]) if ty == Type::F32 => op.apply(v as f32).into(),
            (Op::Unary(op), &[v]) => op.apply(v),
            (Op::Binary(op), &[a, b]) if ty == Type::F32 => op.apply(a as f32, b as f32).into(),
            (Op::Binary(op), &[a, b]) => op.apply(a, b),
            (Op::Int(op), &[a, b]) => op.apply(a as i32, b as i32).into(),
            (Op::Compare(op), &[a, b]) => op.apply(a, b).into(),
            (Op::Not, &[mask]) => 1.0 - mask,
            (Op::And, &[a, b]) => a.min(b),
            (Op::Or, &[a, b]) => a.max(b),
            (Op::Convert, &[v]) => ty.round(v),
            (Op::Select, &[0.0, _, otherwise]) => otherwise,
            (Op::Select, &[_, then, _]) => then,
            _ => unreachable!("{op:?} is not elementwise"),
        }
    }

    fn known(&self, term: f64) -> Option<f64> {
        Some(term)
    }
}

/// Whether the two operands of an instruction are one value, which makes a product a square.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operands {
    Same,
    Distinct,
}

impl Operands {
    pub fn of<T: PartialEq>(args: &[T]) -> Self {
        if matches!(args, [a, b] if a == b) { Self::Same } else { Self::Distinct }
    }
}

/// Applies the rules for one instruction.
pub(crate) struct Rules<'a, A: Algebra> {
    pub algebra: &'a mut A,
    /// The type of the instruction's result.
    pub ty: Type,
    /// Whether the operands and the result are known to be finite, so that NaN needs no care.
    pub finite: bool,
}

type Ends<A> = Interval<<A as Algebra>::Term>;

impl<A: Algebra> Rules<'_, A> {
    /// The interval of any elementwise operation but [`Op::Int`].
    pub fn interval(&mut self, op: Op, args: &[Ends<A>], operands: Operands) -> Ends<A> {
        match (op, args) {
            (Op::Unary(op), &[v]) => self.unary(op, v),
            (Op::Binary(BinaryOp::Mul), &[v, _]) if operands == Operands::Same => {
                let square = self.unary(UnaryOp::Abs, v).map(|end| self.op(BinaryOp::Mul, end, end));
                self.unknown_unless_finite(square)
            }
            (Op::Binary(op), &[a, b]) => self.binary(op, a, b),
            (Op::Compare(op), &[a, b]) => self.compare(op, a, b),
            (Op::Not, &[mask]) => mask.swapped().map(|end| self.not(end)),
            (Op::And | Op::Or, &[a, b]) => self.logic(op, a, b),
            (Op::Convert, &[v]) => {
                let converted = self.each_end(op, v);
                self.unknown_unless_finite(converted)
            }
            (Op::Select, &[mask, then, otherwise]) => {
                let either =
                    Interval::new(self.least(then.lo, otherwise.lo), self.most(then.hi, otherwise.hi));
                let unless_certain = either.zip(otherwise, |a, b| self.select(mask.may(), a, b));
                then.zip(unless_certain, |a, b| self.select(mask.must(), a, b))
            }
            _ => unreachable!("{op:?} has no interval rule"),
        }
    }

    fn unary(&mut self, op: UnaryOp, v: Ends<A>) -> Ends<A> {
        match op {
            UnaryOp::Neg => self.each_end(Op::Unary(op), v).swapped(),
            UnaryOp::Abs => {
                let negated = self.unary(UnaryOp::Neg, v);
                let zero = self.number(0.0);
                let nearest = self.op(BinaryOp::Max, v.lo, negated.lo);
                Interval::new(self.op(BinaryOp::Max, nearest, zero), self.op(BinaryOp::Max, v.hi, negated.hi))
            }
            UnaryOp::Floor | UnaryOp::Ceil | UnaryOp::Trunc => self.each_end(Op::Unary(op), v),
            UnaryOp::Sqrt => {
                let roots = self.each_end(Op::Unary(op), v);
                self.unknown_unless_finite(roots)
            }
            UnaryOp::Ln => {
                let logarithms = self.each_end(Op::Unary(op), v);
                let padded = self.pad(logarithms);
                self.unknown_unless_finite(padded)
            }
            // Rounding makes the cubic waver, but beyond ±1 it is exactly flat.
            UnaryOp::Squeeze => {
                let one = self.number(1.0);
                let minus_one = self.number(-1.0);
                let from = self.op(BinaryOp::Max, v.lo, minus_one);
                let to = self.op(BinaryOp::Min, v.hi, one);
                let varies = self.test(CompareOp::Lt, from, to);
                let exact = self.each_end(Op::Unary(op), v);
                self.pad(exact).zip(exact, |padded, exact| self.select(varies, padded, exact))
            }
        }
    }

    fn binary(&mut self, op: BinaryOp, a: Ends<A>, b: Ends<A>) -> Ends<A> {
        let ends = match op {
            BinaryOp::Min | BinaryOp::Minimum => return a.zip(b, |a, b| self.least(a, b)),
            BinaryOp::Max | BinaryOp::Maximum => return a.zip(b, |a, b| self.most(a, b)),
            BinaryOp::Add => a.zip(b, |a, b| self.op(op, a, b)),
            BinaryOp::Sub => a.zip(b.swapped(), |a, b| self.op(op, a, b)),
            BinaryOp::Mul => {
                self.scale(b, a).or_else(|| self.scale(a, b)).unwrap_or_else(|| self.corners(op, a, b))
            }
            BinaryOp::Div => {
                let nearest_to_zero = self.unary(UnaryOp::Abs, b).lo;
                let quotients = self.corners(op, a, b);
                self.unknown_unless_positive(nearest_to_zero, quotients)
            }
            BinaryOp::Pow => {
                let powers = self.corners(op, a, b);
                let padded = self.pad(powers);
                self.unknown_unless_positive(a.lo, padded)
            }
        };
        self.unknown_unless_finite(ends)
    }

    fn compare(&mut self, op: CompareOp, a: Ends<A>, b: Ends<A>) -> Ends<A> {
        let opposite = match op {
            CompareOp::Lt => CompareOp::Le,
            CompareOp::Le => CompareOp::Lt,
            CompareOp::Eq => {
                let at_most = self.compare(CompareOp::Le, a, b);
                let at_least = self.compare(CompareOp::Le, b, a);
                return self.logic(Op::And, at_most, at_least);
            }
        };
        let never = self.test(opposite, b.hi, a.lo);
        let always = self.test(op, a.hi, b.lo);
        Interval::new(always, self.not(never))
    }

    fn logic(&mut self, op: Op, a: Ends<A>, b: Ends<A>) -> Ends<A> {
        a.zip(b, |a, b| self.algebra.apply(op, Type::Mask, &[a, b]))
    }

    /// `v · factor`, if the factor is one known number. That takes two products rather than four.
    fn scale(&mut self, v: Ends<A>, factor: Ends<A>) -> Option<Ends<A>> {
        let number = self.algebra.known(factor.lo).filter(|&lo| Some(lo) == self.algebra.known(factor.hi))?;
        let scaled = v.map(|end| self.op(BinaryOp::Mul, end, factor.lo));
        Some(if number < 0.0 { scaled.swapped() } else { scaled })
    }

    /// The hull of an operation that is monotone in each operand.
    fn corners(&mut self, op: BinaryOp, a: Ends<A>, b: Ends<A>) -> Ends<A> {
        let first = self.op(op, a.lo, b.lo);
        let mut hull = Interval::new(first, first);
        for (a, b) in [(a.lo, b.hi), (a.hi, b.lo), (a.hi, b.hi)] {
            let corner = self.op(op, a, b);
            hull = Interval::new(self.least(hull.lo, corner), self.most(hull.hi, corner));
        }
        hull
    }

    /// Makes room for a function that is only nearly monotone.
    fn pad(&mut self, ends: Ends<A>) -> Ends<A> {
        /// The logarithm, the power and the cubic each err by less than half as many units in the last place.
        const ERROR: f64 = 8.0;

        let relative = self.number(self.ty.epsilon() * ERROR);
        let absolute = self.number(self.ty.least_normal());
        ends.zip(Interval::new(BinaryOp::Sub, BinaryOp::Add), |end, outward| {
            let magnitude = self.algebra.apply(Op::Unary(UnaryOp::Abs), self.ty, &[end]);
            let slack = self.op(BinaryOp::Mul, magnitude, relative);
            let slack = self.op(BinaryOp::Add, slack, absolute);
            self.op(outward, end, slack)
        })
    }

    fn unknown_unless_positive(&mut self, value: A::Term, ends: Ends<A>) -> Ends<A> {
        let zero = self.number(0.0);
        let nan = self.number(f64::NAN);
        let positive = self.test(CompareOp::Lt, zero, value);
        ends.map(|end| self.select(positive, end, nan))
    }

    /// Needs no test, because `v − v` is 0 for a finite `v` and NaN otherwise.
    fn unknown_unless_finite(&mut self, ends: Ends<A>) -> Ends<A> {
        if self.finite {
            return ends;
        }
        let zeros = ends.map(|end| self.op(BinaryOp::Sub, end, end));
        let zero_or_nan = self.op(BinaryOp::Add, zeros.lo, zeros.hi);
        ends.map(|end| self.op(BinaryOp::Add, end, zero_or_nan))
    }

    fn each_end(&mut self, op: Op, v: Ends<A>) -> Ends<A> {
        v.map(|end| self.algebra.apply(op, self.ty, &[end]))
    }

    fn least(&mut self, a: A::Term, b: A::Term) -> A::Term {
        self.op(if self.finite { BinaryOp::Min } else { BinaryOp::Minimum }, a, b)
    }

    fn most(&mut self, a: A::Term, b: A::Term) -> A::Term {
        self.op(if self.finite { BinaryOp::Max } else { BinaryOp::Maximum }, a, b)
    }

    fn number(&mut self, value: f64) -> A::Term {
        self.algebra.constant(self.ty, value)
    }

    fn op(&mut self, op: BinaryOp, a: A::Term, b: A::Term) -> A::Term {
        self.algebra.apply(Op::Binary(op), self.ty, &[a, b])
    }

    fn test(&mut self, op: CompareOp, a: A::Term, b: A::Term) -> A::Term {
        self.algebra.apply(Op::Compare(op), Type::Mask, &[a, b])
    }

    fn not(&mut self, mask: A::Term) -> A::Term {
        self.algebra.apply(Op::Not, Type::Mask, &[mask])
    }

    fn select(&mut self, mask: A::Term, then: A::Term, otherwise: A::Term) -> A::Term {
        self.algebra.apply(Op::Select, self.ty, &[mask, then, otherwise])
    }
}
