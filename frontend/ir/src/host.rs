//! The host's code, as a kernel calls it.

use std::fmt;
use std::sync::Arc;

use crate::Axes;

/// What an [`Op::Call`](crate::Op::Call) calls.
#[derive(Clone, Debug)]
pub struct Callee {
    /// Its name in the IR's text.
    pub name: Arc<str>,
    /// Where its code is.
    pub target: CallTarget,
    /// How many floats it takes after the position.
    pub inputs: usize,
    /// Whether it can be asked for its bounds over a box, by [`Op::CallBounds`](crate::Op::CallBounds).
    pub has_bounds: bool,
}

/// Where the code of a [`Callee`] is.
#[derive(Clone, Debug)]
pub enum CallTarget {
    /// In the context of each read, which may be given other code between reads.
    Hook(HookId),
    /// In the kernel.
    Function(Arc<dyn NodeFunction>),
}

/// The number of one of a context's hooks, below 32. The language gives the numbers their meanings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HookId(pub u8);

/// A set of hooks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct HookMask(u32);

impl HookMask {
    /// Whether there is no hook in the set.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl FromIterator<HookId> for HookMask {
    fn from_iter<I: IntoIterator<Item = HookId>>(hooks: I) -> Self {
        Self(hooks.into_iter().fold(0, |mask, hook| mask | 1 << hook.0))
    }
}

/// One node of a host's type: a pure function of the seed, the position and its children's values.
pub trait NodeFunction: Send + Sync {
    /// The coordinates that it reads itself. The others are passed as 0.
    fn axes(&self) -> Axes {
        Axes::XYZ
    }

    /// Its declared range, given its children's. Like the game's ranges, this steers `min` and `max` and is
    /// never taken for a true bound.
    fn range(&self, _children: &[[f64; 2]]) -> [f64; 2] {
        [f64::NEG_INFINITY, f64::INFINITY]
    }

    /// Writes one value for each position of `batch`. Under 26.3 each is then rounded to `f32`.
    fn evaluate(&self, batch: &Batch<'_>, out: &mut [f64]);
}

impl fmt::Debug for dyn NodeFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("NodeFunction")
    }
}

/// The positions at which a [`NodeFunction`] is wanted, with its children's values there.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    seed: i64,
    positions: &'a [[i32; 3]],
    children: &'a [f64],
}

impl<'a> Batch<'a> {
    /// `children` holds every value of the first child, then every value of the second, and so on.
    pub fn new(seed: i64, positions: &'a [[i32; 3]], children: &'a [f64]) -> Self {
        Self { seed, positions, children }
    }

    /// The world's seed.
    pub fn seed(&self) -> i64 {
        self.seed
    }

    /// Block coordinates, as `[x, y, z]`.
    pub fn positions(&self) -> &'a [[i32; 3]] {
        self.positions
    }

    /// The values of child number `index`, one for each position.
    ///
    /// # Panics
    /// If the node's type has no such child.
    pub fn child(&self, index: usize) -> &'a [f64] {
        &self.children[index * self.positions.len()..][..self.positions.len()]
    }
}
