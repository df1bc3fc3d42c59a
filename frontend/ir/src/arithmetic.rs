//! What each arithmetic operation means. Constant folding, bounds and the interpreter call these
//! definitions, and the JIT is held to them.

use crate::Float;

/// Declares a family of operations from one row for each: its variant, its name in the IR's text, and its value.
macro_rules! operations {
    (
        $(#[$doc:meta])*
        $family:ident $(<$generic:ident: $bound:path>)? ($($operand:ident: $ty:ty),*) -> $result:ty {
            $($(#[$variant_doc:meta])* $variant:ident $name:literal => $value:expr,)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $family { $($(#[$variant_doc])* $variant,)* }

        impl $family {
            /// Every operation, indexed by its discriminant.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name in the IR's text.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The operation's value.
            #[inline(always)]
            pub fn apply$(<$generic: $bound>)?(self, $($operand: $ty),*) -> $result {
                match self { $(Self::$variant => $value,)* }
            }
        }
    };
}

operations! {
    /// A function of one float.
    UnaryOp<T: Float>(v: T) -> T {
        /// Flips the sign.
        Neg "neg" => -v,
        /// Clears the sign.
        Abs "abs" => v.abs(),
        /// The correctly rounded root.
        Sqrt "sqrt" => v.sqrt(),
        /// Rounds down.
        Floor "floor" => v.floor(),
        /// Rounds up.
        Ceil "ceil" => v.ceil(),
        /// Rounds toward zero.
        Trunc "trunc" => v.trunc(),
        /// `c/2 − c³/24` of the input clamped to ±1.
        Squeeze "squeeze" => squeeze(v),
        /// The natural logarithm, taken in `f64`.
        Ln "ln" => T::of(libm::log(v.into())),
    }
}

operations! {
    /// A function of two floats.
    BinaryOp<T: Float>(a: T, b: T) -> T {
        /// The sum.
        Add "add" => a + b,
        /// The difference.
        Sub "sub" => a - b,
        /// The product.
        Mul "mul" => a * b,
        /// The quotient.
        Div "div" => a / b,
        /// `b < a ? b : a`, which keeps the left operand on a tie or a NaN.
        Min "min" => min(a, b),
        /// `b > a ? b : a`.
        Max "max" => max(a, b),
        /// Java's minimum: NaN if either is, and −0 is below +0.
        Minimum "minimum" => minimum(a, b),
        /// Java's maximum.
        Maximum "maximum" => -minimum(-a, -b),
        /// Java's power, taken in `f64`.
        Pow "pow" => T::of(pow(a.into(), b.into())),
    }
}

operations! {
    /// A comparison of two floats or of two integers. It is false if either is NaN.
    CompareOp<T: PartialOrd>(a: T, b: T) -> bool {
        /// `a < b`.
        Lt "lt" => a < b,
        /// `a ≤ b`.
        Le "le" => a <= b,
        /// `a = b`.
        Eq "eq" => a == b,
    }
}

operations! {
    /// A wrapping function of two integers. The divisions take a constant divisor other than 0.
    IntOp(a: i32, b: i32) -> i32 {
        /// The sum.
        Add "iadd" => a.wrapping_add(b),
        /// The difference.
        Sub "isub" => a.wrapping_sub(b),
        /// The product.
        Mul "imul" => a.wrapping_mul(b),
        /// The lesser.
        Min "imin" => a.min(b),
        /// The greater.
        Max "imax" => a.max(b),
        /// The bits that both have.
        And "iand" => a & b,
        /// The quotient, rounded toward zero.
        Div "idiv" => a.wrapping_div(b),
        /// The quotient, rounded down.
        FloorDiv "ifloordiv" => floor_div(a, b),
        /// The remainder of `FloorDiv`, which has the divisor's sign.
        FloorMod "ifloormod" => a.wrapping_sub(floor_div(a, b).wrapping_mul(b)),
    }
}

operations! {
    /// A function of two sets of 64 bits.
    BitsOp(a: u64, b: u64) -> u64 {
        /// The bits that both have.
        And "band" => a & b,
        /// The bits that either has.
        Or "bor" => a | b,
        /// The bits of `a` that `b` lacks.
        AndNot "bandnot" => a & !b,
    }
}

impl IntOp {
    /// Whether the right operand is a divisor.
    pub fn divides(self) -> bool {
        matches!(self, Self::Div | Self::FloorDiv | Self::FloorMod)
    }
}

/// The set in which bit `i` says whether `start + i ≥ threshold`. The sum does not wrap.
#[inline(always)]
pub fn ramp(start: i32, threshold: i32) -> u64 {
    let first = (i64::from(threshold) - i64::from(start)).max(0);
    if first < i64::from(u64::BITS) { u64::MAX << first } else { 0 }
}

#[inline(always)]
fn min<T: Float>(a: T, b: T) -> T {
    if b < a { b } else { a }
}

#[inline(always)]
fn max<T: Float>(a: T, b: T) -> T {
    if b > a { b } else { a }
}

/// The two orders of `min` differ only on zeros and NaNs, whose bits then combine to the right answer.
#[inline(always)]
fn minimum<T: Float>(a: T, b: T) -> T {
    min(a, b).or(min(b, a))
}

#[inline(always)]
fn squeeze<T: Float>(v: T) -> T {
    let c = max(min(v, T::of(1.0)), T::of(-1.0));
    c * T::of(0.5) - c * c * c / T::of(24.0)
}

/// C's power is 1 in some cases where Java's is NaN.
#[inline(always)]
fn pow(base: f64, exponent: f64) -> f64 {
    let undefined = exponent.is_nan() || (base.abs() == 1.0 && exponent.is_infinite());
    if undefined { f64::NAN } else { libm::pow(base, exponent) }
}

#[inline(always)]
fn floor_div(a: i32, b: i32) -> i32 {
    let remainder = a.wrapping_rem(b);
    let rounded_up = remainder != 0 && (remainder ^ b) < 0;
    a.wrapping_div(b) - i32::from(rounded_up)
}
