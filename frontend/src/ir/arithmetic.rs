//! What each elementwise operation means. Constant folding, bounds and the interpreter call these
//! definitions, and the JIT is held to them.

use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A single.
    F32,
    /// A double.
    F64,
    /// A coordinate, or a number made from one.
    I32,
    /// A truth value.
    Mask,
    /// Two doubles that enclose a value. Both are finite, or both are NaN and say nothing.
    Bounds,
}

impl Type {
    /// Whether this is `F32` or `F64`.
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// `value` as this type holds it. A double holds every other type's values exactly, masks as 0 and 1.
    #[inline]
    pub fn round(self, value: f64) -> f64 {
        if self == Self::F32 { f64::from(value as f32) } else { value }
    }

    /// The gap between 1 and the next value of this float type.
    #[inline]
    pub fn epsilon(self) -> f64 {
        if self == Self::F32 { f64::from(f32::EPSILON) } else { f64::EPSILON }
    }

    /// The least normal value of this float type.
    #[inline]
    pub fn least_normal(self) -> f64 {
        if self == Self::F32 { f64::from(f32::MIN_POSITIVE) } else { f64::MIN_POSITIVE }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["f32", "f64", "i32", "mask", "bounds"][*self as usize])
    }
}

/// `f32` or `f64`, with what the operations need of them.
#[expect(missing_docs, reason = "the methods are the standard library's")]
pub trait Float:
    Copy
    + Default
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Into<f64>
    + 'static
{
    const TYPE: Type;
    /// The nearest value to `value`.
    fn of(value: f64) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn floor(self) -> Self;
    fn ceil(self) -> Self;
    fn trunc(self) -> Self;
    /// The union of two bit patterns.
    fn or(self, other: Self) -> Self;
}

macro_rules! float {
    ($float:ty, $type:ident, $($method:ident),*) => {
        impl Float for $float {
            const TYPE: Type = Type::$type;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as Self
            }

            $(#[inline(always)]
            fn $method(self) -> Self {
                <$float>::$method(self)
            })*

            #[inline(always)]
            fn or(self, other: Self) -> Self {
                Self::from_bits(self.to_bits() | other.to_bits())
            }
        }
    };
}
float!(f32, F32, abs, sqrt, floor, ceil, trunc);
float!(f64, F64, abs, sqrt, floor, ceil, trunc);

/// Declares an operation's enum with its printed names and a table from discriminants back to variants.
macro_rules! operations {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            /// Every operation, indexed by its discriminant.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name in the IR's text form.
            pub fn name(self) -> &'static str {
                [$($text,)*][self as usize]
            }
        }
    };
}

operations! {
    /// A function of one float.
    UnaryOp {
        /// Flips the sign.
        Neg "neg",
        /// Clears the sign.
        Abs "abs",
        /// The correctly rounded root.
        Sqrt "sqrt",
        /// Rounds down.
        Floor "floor",
        /// Rounds up.
        Ceil "ceil",
        /// Rounds toward zero.
        Trunc "trunc",
        /// `c/2 − c³/24` of the input clamped to ±1.
        Squeeze "squeeze",
        /// The natural logarithm, taken in `f64`.
        Ln "ln",
    }
}

operations! {
    /// A function of two floats.
    BinaryOp {
        /// The sum.
        Add "add",
        /// The difference.
        Sub "sub",
        /// The product.
        Mul "mul",
        /// The quotient.
        Div "div",
        /// `b < a ? b : a`, which keeps the left operand on a tie or a NaN.
        Min "min",
        /// `b > a ? b : a`.
        Max "max",
        /// Java's minimum: NaN if either is, and −0 is below +0.
        Minimum "minimum",
        /// Java's maximum.
        Maximum "maximum",
        /// Java's power, taken in `f64`.
        Pow "pow",
    }
}

operations! {
    /// A comparison of two floats, which is false if either is NaN.
    CompareOp {
        /// `a < b`.
        Lt "lt",
        /// `a ≤ b`.
        Le "le",
        /// `a = b`.
        Eq "eq",
    }
}

operations! {
    /// A wrapping function of two integers. The divisions take a constant divisor other than 0.
    IntOp {
        /// The sum.
        Add "iadd",
        /// The difference.
        Sub "isub",
        /// The product.
        Mul "imul",
        /// The lesser.
        Min "imin",
        /// The greater.
        Max "imax",
        /// The bits that both have.
        And "iand",
        /// The quotient, rounded toward zero.
        Div "idiv",
        /// The quotient, rounded down.
        FloorDiv "ifloordiv",
        /// The remainder of `FloorDiv`, which has the divisor's sign.
        FloorMod "ifloormod",
    }
}

impl UnaryOp {
    /// The operation's value.
    #[inline(always)]
    pub fn apply<T: Float>(self, v: T) -> T {
        match self {
            Self::Neg => -v,
            Self::Abs => v.abs(),
            Self::Sqrt => v.sqrt(),
            Self::Floor => v.floor(),
            Self::Ceil => v.ceil(),
            Self::Trunc => v.trunc(),
            Self::Squeeze => {
                let c = BinaryOp::Max.apply(BinaryOp::Min.apply(v, T::of(1.0)), T::of(-1.0));
                c * T::of(0.5) - c * c * c / T::of(24.0)
            }
            Self::Ln => T::of(libm::log(v.into())),
        }
    }

    pub(super) fn fold(self, ty: Type, v: f64) -> f64 {
        if ty == Type::F32 { self.apply(v as f32).into() } else { self.apply(v) }
    }
}

impl BinaryOp {
    /// The operation's value.
    #[inline(always)]
    pub fn apply<T: Float>(self, a: T, b: T) -> T {
        let min = |a: T, b: T| if b < a { b } else { a };
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Min => min(a, b),
            Self::Max => {
                if b > a {
                    b
                } else {
                    a
                }
            }
            // The two orders differ only on zeros and NaNs, whose bits then combine to the right answer.
            Self::Minimum => min(a, b).or(min(b, a)),
            Self::Maximum => -min(-a, -b).or(min(-b, -a)),
            Self::Pow => {
                let (base, exponent): (f64, f64) = (a.into(), b.into());
                let undefined = exponent.is_nan() || (base.abs() == 1.0 && exponent.is_infinite());
                T::of(if undefined { f64::NAN } else { libm::pow(base, exponent) })
            }
        }
    }

    pub(super) fn fold(self, ty: Type, a: f64, b: f64) -> f64 {
        if ty == Type::F32 { self.apply(a as f32, b as f32).into() } else { self.apply(a, b) }
    }
}

impl CompareOp {
    /// Whether the comparison holds.
    #[inline(always)]
    pub fn apply<T: Float>(self, a: T, b: T) -> bool {
        match self {
            Self::Lt => a < b,
            Self::Le => a <= b,
            Self::Eq => a == b,
        }
    }
}

impl IntOp {
    /// The operation's value.
    #[inline(always)]
    pub fn apply(self, a: i32, b: i32) -> i32 {
        let floor_div = || {
            let (quotient, remainder) = (a.wrapping_div(b), a.wrapping_rem(b));
            quotient - i32::from(remainder != 0 && (remainder ^ b) < 0)
        };
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::And => a & b,
            Self::Div => a.wrapping_div(b),
            Self::FloorDiv => floor_div(),
            Self::FloorMod => a.wrapping_sub(floor_div().wrapping_mul(b)),
        }
    }

    /// Whether the right operand is a divisor.
    pub fn divides(self) -> bool {
        matches!(self, Self::Div | Self::FloorDiv | Self::FloorMod)
    }
}
