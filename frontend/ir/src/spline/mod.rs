//! Nested cubic splines, in the form that kernels read.

mod bounds;

/// A spline with the splines that give its points' values. Its operands are all `f32`.
#[derive(Clone, Debug, Default)]
pub struct SplineTree {
    /// Each curve comes after those that it uses, so the last is the root.
    pub curves: Vec<Curve>,
}

/// One level of a [`SplineTree`].
#[derive(Clone, Debug)]
pub struct Curve {
    /// The operand that is its coordinate.
    pub coordinate: u32,
    /// At least one, in the order written.
    pub knots: Vec<Knot>,
    /// Whether no location is below the one before it.
    pub sorted: bool,
}

/// One point of a [`Curve`].
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Knot {
    /// Where it is.
    pub location: f32,
    /// The slope there.
    pub derivative: f32,
    /// The value there.
    pub value: KnotValue,
}

/// The value at a [`Knot`].
#[derive(Clone, Copy, Debug)]
pub enum KnotValue {
    /// A number.
    Constant(f32),
    /// Another curve of the tree.
    Curve(u32),
    /// An operand of the instruction.
    Operand(u32),
}

impl Curve {
    /// How many knots the game's bisection leaves at or below `coordinate`.
    #[inline]
    pub fn rank(&self, coordinate: f32) -> usize {
        let mut first = 0;
        let mut len = self.knots.len();
        while len > 0 {
            let half = len / 2;
            if coordinate < self.knots[first + half].location {
                len = half;
            } else {
                first += half + 1;
                len -= half + 1;
            }
        }
        first
    }
}

impl Knot {
    /// The curve beyond this, its first or last knot, where its value is `value`.
    #[inline(always)]
    pub fn extend(&self, value: f32, coordinate: f32) -> f32 {
        if self.derivative == 0.0 { value } else { value + self.derivative * (coordinate - self.location) }
    }

    /// The curve between this knot and `next`, where their values are `from` and `to`.
    #[inline(always)]
    pub fn blend(&self, next: &Self, from: f32, to: f32, coordinate: f32) -> f32 {
        let width = next.location - self.location;
        let t = (coordinate - self.location) / width;
        let rise = to - from;
        let p = self.derivative * width - rise;
        let q = -next.derivative * width + rise;
        (from + t * rise) + t * (1.0 - t) * (p + t * (q - p))
    }
}

impl SplineTree {
    /// How many curves may lie inside one another. That bounds the recursion of whatever reads one.
    pub const MAX_DEPTH: u32 = 10;

    /// The index of the root curve.
    pub fn root(&self) -> u32 {
        self.curves.len() as u32 - 1
    }

    /// The knots of all its curves.
    pub(crate) fn knot_count(&self) -> usize {
        self.curves.iter().map(|curve| curve.knots.len()).sum()
    }

    /// Whether it seems to have a level zero, as those knots are that bound a stretch where the spline is zero.
    pub(crate) fn has_flat_zero(&self) -> bool {
        /// Every product that reads the spline asks, so only this many knots are looked at.
        const MOST_KNOTS: usize = 4096;
        let mut knots = self.curves.iter().flat_map(|curve| &curve.knots).take(MOST_KNOTS);
        knots.any(|knot| knot.derivative == 0.0 && matches!(knot.value, KnotValue::Constant(0.0)))
    }

    /// The value at one position.
    pub fn evaluate(&self, operand: &impl Fn(u32) -> f32) -> f32 {
        self.value(KnotValue::Curve(self.root()), operand)
    }

    fn value(&self, value: KnotValue, operand: &impl Fn(u32) -> f32) -> f32 {
        let curve = match value {
            KnotValue::Constant(value) => return value,
            KnotValue::Operand(index) => return operand(index),
            KnotValue::Curve(index) => &self.curves[index as usize],
        };
        let coordinate = operand(curve.coordinate);
        let rank = curve.rank(coordinate);
        let knot = &curve.knots[rank.saturating_sub(1)];
        let from = self.value(knot.value, operand);
        match curve.knots.get(rank) {
            Some(next) if rank > 0 => knot.blend(next, from, self.value(next.value, operand), coordinate),
            _ => knot.extend(from, coordinate),
        }
    }
}
