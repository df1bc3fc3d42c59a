//! Sound interval rules, written once for numbers and for IR.
//!
//! These are not the game's declared ranges. An interval of floats has two finite ends, which enclose a
//! value that is not NaN; or two NaN ends, which say nothing and fail every test. Most rules need no room
//! for rounding, because a correctly rounded operation is as monotone as the exact one. An interval of
//! masks is `[must hold, may hold]`.

use super::{BinaryOp, CompareOp, IntOp, Op, Type, UnaryOp};

/// The interval that says nothing.
pub const UNKNOWN: [f64; 2] = [f64::NAN; 2];

/// The interval from `lo` to `hi`, or [`UNKNOWN`] unless both are finite.
#[inline]
pub fn enclose(lo: f64, hi: f64) -> [f64; 2] {
    if lo.is_finite() && hi.is_finite() { [lo, hi] } else { UNKNOWN }
}

/// Bounds on interpolation, by any rule, between corners of type `ty` that lie in `[lo, hi]`.
///
/// Three levels of `lerp` err by a few units in the last place of the largest corner, and adding a step
/// `cell_height` times by one more each. The ends are values of `ty`.
#[inline(always)]
pub fn widen([lo, hi]: [f64; 2], ty: Type, cell_height: i32) -> [f64; 2] {
    let largest = if ty == Type::F32 { f32::MAX.into() } else { f64::MAX } / 8.0;
    let magnitude = if hi > -lo { hi } else { -lo };
    if !(lo <= hi && magnitude <= largest) || cell_height > 1 << 16 {
        return UNKNOWN;
    }
    if lo == hi {
        return [lo, hi];
    }
    let slack = magnitude * (ty.epsilon() * (f64::from(cell_height) + 64.0)) + ty.least_normal();
    [ty.round(lo - slack), ty.round(hi + slack)]
}

/// Something that can do arithmetic: at once on numbers, or later by emitting IR.
pub(super) trait Algebra {
    type Term: Copy;

    fn constant(&mut self, ty: Type, value: f64) -> Self::Term;
    /// Applies an elementwise operation.
    fn apply(&mut self, op: Op, ty: Type, args: &[Self::Term]) -> Self::Term;
    /// The value, if it is known now.
    fn known(&self, term: Self::Term) -> Option<f64>;
}

/// The algebra of numbers.
pub(super) struct Numbers;

impl Algebra for Numbers {
    type Term = f64;

    fn constant(&mut self, ty: Type, value: f64) -> f64 {
        ty.round(value)
    }

    fn apply(&mut self, op: Op, ty: Type, args: &[f64]) -> f64 {
        let truth = |holds: bool| f64::from(u8::from(holds));
        match op {
            Op::Unary(op) => op.fold(ty, args[0]),
            Op::Binary(op) => op.fold(ty, args[0], args[1]),
            Op::Int(op) => op.apply(args[0] as i32, args[1] as i32).into(),
            Op::Compare(op) => truth(op.apply(args[0], args[1])),
            Op::Not => 1.0 - args[0],
            Op::And => args[0].min(args[1]),
            Op::Or => args[0].max(args[1]),
            Op::Convert => ty.round(args[0]),
            Op::Select => args[if args[0] == 0.0 { 2 } else { 1 }],
            _ => unreachable!("{op:?} is not elementwise"),
        }
    }

    fn known(&self, term: f64) -> Option<f64> {
        Some(term)
    }
}

/// The interval of an integer operation. Integers are never unknown: at worst they have the whole range.
pub(super) fn integer(op: IntOp, [a, b]: [f64; 2], [c, d]: [f64; 2]) -> [f64; 2] {
    let whole = [f64::from(i32::MIN), f64::from(i32::MAX)];
    let [lo, hi] = match op {
        IntOp::Add => [a + c, b + d],
        IntOp::Sub => [a - d, b - c],
        IntOp::Mul => [(a * c).min(a * d).min(b * c).min(b * d), (a * c).max(a * d).max(b * c).max(b * d)],
        IntOp::Min => [a.min(c), b.min(d)],
        IntOp::Max => [a.max(c), b.max(d)],
        IntOp::And if c >= 0.0 => [0.0, d],
        IntOp::FloorMod => [c.min(0.0), d.max(0.0)],
        IntOp::And | IntOp::Div | IntOp::FloorDiv => whole,
    };
    if lo < whole[0] || hi > whole[1] { whole } else { [lo, hi] }
}

/// Applies the rules for one instruction.
pub(super) struct Rules<'a, A: Algebra> {
    pub algebra: &'a mut A,
    /// The type of the instruction's result.
    pub ty: Type,
    /// Whether the operands and the result are known to be finite, so that NaN needs no care.
    pub finite: bool,
}

impl<A: Algebra> Rules<'_, A> {
    /// The interval of an elementwise operation on floats or masks. `square` says that both operands are
    /// one value.
    pub fn interval(&mut self, op: Op, args: &[[A::Term; 2]], square: bool) -> [A::Term; 2] {
        match op {
            Op::Unary(op) => self.unary(op, args[0]),
            Op::Binary(BinaryOp::Mul) if square => {
                let ends = self.unary(UnaryOp::Abs, args[0]).map(|end| self.op(BinaryOp::Mul, end, end));
                self.check(ends)
            }
            Op::Binary(op) => self.binary(op, args[0], args[1]),
            Op::Compare(op) => self.compare(op, args[0], args[1]),
            Op::Not => [self.not(args[0][1]), self.not(args[0][0])],
            Op::And | Op::Or => {
                [0, 1].map(|end| self.algebra.apply(op, Type::Mask, &[args[0][end], args[1][end]]))
            }
            Op::Convert => {
                let ends = args[0].map(|end| self.algebra.apply(op, self.ty, &[end]));
                self.check(ends)
            }
            Op::Select => {
                let [must, may] = args[0];
                let either = [self.least(args[1][0], args[2][0]), self.most(args[1][1], args[2][1])];
                [0, 1].map(|end| {
                    let otherwise = self.select(may, either[end], args[2][end]);
                    self.select(must, args[1][end], otherwise)
                })
            }
            _ => unreachable!("{op:?} has no interval rule"),
        }
    }

    fn unary(&mut self, op: UnaryOp, [lo, hi]: [A::Term; 2]) -> [A::Term; 2] {
        let mapped =
            |rules: &mut Self| [lo, hi].map(|end| rules.algebra.apply(Op::Unary(op), rules.ty, &[end]));
        match op {
            UnaryOp::Neg => {
                let [lo, hi] = mapped(self);
                [hi, lo]
            }
            UnaryOp::Abs => {
                let [minus_hi, minus_lo] = self.unary(UnaryOp::Neg, [lo, hi]);
                let zero = self.number(0.0);
                let nearest = self.op(BinaryOp::Max, lo, minus_hi);
                [self.op(BinaryOp::Max, nearest, zero), self.op(BinaryOp::Max, hi, minus_lo)]
            }
            UnaryOp::Floor | UnaryOp::Ceil | UnaryOp::Trunc => mapped(self),
            UnaryOp::Sqrt => {
                let ends = mapped(self);
                self.check(ends)
            }
            UnaryOp::Ln => {
                let ends = mapped(self);
                let ends = self.pad(ends);
                self.check(ends)
            }
            // Rounding makes the cubic waver, but beyond ±1 it is exactly flat.
            UnaryOp::Squeeze => {
                let (one, minus_one) = (self.number(1.0), self.number(-1.0));
                let (from, to) = (self.op(BinaryOp::Max, lo, minus_one), self.op(BinaryOp::Min, hi, one));
                let varies = self.test(CompareOp::Lt, from, to);
                let ends = mapped(self);
                let padded = self.pad(ends);
                [0, 1].map(|end| self.select(varies, padded[end], ends[end]))
            }
        }
    }

    fn binary(&mut self, op: BinaryOp, a: [A::Term; 2], b: [A::Term; 2]) -> [A::Term; 2] {
        let ends = match op {
            BinaryOp::Min | BinaryOp::Minimum => return [0, 1].map(|end| self.least(a[end], b[end])),
            BinaryOp::Max | BinaryOp::Maximum => return [0, 1].map(|end| self.most(a[end], b[end])),
            BinaryOp::Add => [0, 1].map(|end| self.op(op, a[end], b[end])),
            BinaryOp::Sub => [0, 1].map(|end| self.op(op, a[end], b[1 - end])),
            BinaryOp::Mul => match (self.single(a), self.single(b)) {
                (Some(factor), _) => self.scale(b, a[0], factor < 0.0),
                (_, Some(factor)) => self.scale(a, b[0], factor < 0.0),
                _ => self.corners(op, a, b),
            },
            BinaryOp::Div => {
                let [nearest, _] = self.unary(UnaryOp::Abs, b);
                let ends = self.corners(op, a, b);
                self.if_positive(nearest, ends)
            }
            BinaryOp::Pow => {
                let ends = self.corners(op, a, b);
                let ends = self.pad(ends);
                self.if_positive(a[0], ends)
            }
        };
        self.check(ends)
    }

    fn compare(&mut self, op: CompareOp, a: [A::Term; 2], b: [A::Term; 2]) -> [A::Term; 2] {
        let opposite = match op {
            CompareOp::Lt => CompareOp::Le,
            CompareOp::Le => CompareOp::Lt,
            CompareOp::Eq => {
                let both = [self.compare(CompareOp::Le, a, b), self.compare(CompareOp::Le, b, a)];
                return self.interval(Op::And, &both, false);
            }
        };
        let never = self.test(opposite, b[1], a[0]);
        [self.test(op, a[1], b[0]), self.not(never)]
    }

    fn scale(&mut self, ends: [A::Term; 2], factor: A::Term, negative: bool) -> [A::Term; 2] {
        let [lo, hi] = ends.map(|end| self.op(BinaryOp::Mul, end, factor));
        if negative { [hi, lo] } else { [lo, hi] }
    }

    /// The hull of an operation that is monotone in each operand.
    fn corners(&mut self, op: BinaryOp, a: [A::Term; 2], b: [A::Term; 2]) -> [A::Term; 2] {
        let first = self.op(op, a[0], b[0]);
        [(0, 1), (1, 0), (1, 1)].into_iter().fold([first; 2], |[lo, hi], (i, j)| {
            let corner = self.op(op, a[i], b[j]);
            [self.least(lo, corner), self.most(hi, corner)]
        })
    }

    /// Makes room for a function that is within a few units in the last place of a monotone one.
    fn pad(&mut self, [lo, hi]: [A::Term; 2]) -> [A::Term; 2] {
        let (relative, absolute) =
            (self.number(self.ty.epsilon() * 8.0), self.number(self.ty.least_normal()));
        [(lo, BinaryOp::Sub), (hi, BinaryOp::Add)].map(|(end, outward)| {
            let magnitude = self.algebra.apply(Op::Unary(UnaryOp::Abs), self.ty, &[end]);
            let slack = self.op(BinaryOp::Mul, magnitude, relative);
            let slack = self.op(BinaryOp::Add, slack, absolute);
            self.op(outward, end, slack)
        })
    }

    fn if_positive(&mut self, value: A::Term, ends: [A::Term; 2]) -> [A::Term; 2] {
        let (zero, nan) = (self.number(0.0), self.number(f64::NAN));
        let positive = self.test(CompareOp::Lt, zero, value);
        ends.map(|end| self.select(positive, end, nan))
    }

    /// Turns both ends to NaN unless both are finite: `v − v` is 0 for a finite `v` and NaN otherwise.
    fn check(&mut self, ends: [A::Term; 2]) -> [A::Term; 2] {
        if self.finite {
            return ends;
        }
        let [lo, hi] = ends.map(|end| self.op(BinaryOp::Sub, end, end));
        let poison = self.op(BinaryOp::Add, lo, hi);
        ends.map(|end| self.op(BinaryOp::Add, end, poison))
    }

    fn single(&self, [lo, hi]: [A::Term; 2]) -> Option<f64> {
        self.algebra.known(lo).filter(|&lo| Some(lo) == self.algebra.known(hi))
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
