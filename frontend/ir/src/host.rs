//! The host's code, as a kernel calls it.

use std::fmt;
use std::sync::Arc;

use crate::{Axes, Axis, Interval, Type};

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

    /// The least and greatest value that it can have in `domain`, for any seed, if they are known and no value
    /// there is NaN. Work is skipped on the strength of this, so it may be too wide but never too narrow.
    ///
    /// It is asked once about the whole world, and then about boxes of blocks as they are read. An answer that
    /// ignores the box, as that of a noise would, already wins most of the speed.
    fn value_bounds(&self, _domain: &Domain<'_>) -> Option<[f64; 2]> {
        None
    }

    /// Writes one value for each position of `batch`. Under 26.3 each is then rounded to `f32`.
    fn evaluate(&self, batch: &Batch<'_>, out: &mut [f64]);
}

impl fmt::Debug for dyn NodeFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("NodeFunction")
    }
}

/// A box of blocks, with bounds on the values of a [`NodeFunction`]'s children in it.
#[derive(Clone, Copy, Debug)]
pub struct Domain<'a> {
    min: [i32; 3],
    max: [i32; 3],
    children: &'a [Interval],
}

impl Domain<'_> {
    /// The least x, y and z. As in a [`Batch`], a coordinate that the node does not read is 0.
    pub fn min(&self) -> [i32; 3] {
        self.min
    }

    /// The greatest x, y and z, which are in the box.
    pub fn max(&self) -> [i32; 3] {
        self.max
    }

    /// The least and greatest value of child number `index`, if they are finite and it is never NaN.
    ///
    /// # Panics
    /// If the node's type has no such child.
    pub fn child(&self, index: usize) -> Option<[f64; 2]> {
        let Interval { lo, hi } = self.children[index];
        (lo <= hi).then_some([lo, hi])
    }
}

/// The least and greatest corner of the box that holds every block.
pub const EVERYWHERE: [[i32; 3]; 2] = [[i32::MIN; 3], [i32::MAX; 3]];

/// Bounds on the values of `function`, once they are rounded to `ty`, in the box between two corners.
pub fn bounds_of(
    function: &dyn NodeFunction,
    ty: Type,
    corners: [[i32; 3]; 2],
    children: &[Interval],
) -> Interval {
    let axes = function.axes();
    let [min, max] =
        corners.map(|corner| Axis::ALL.map(|axis| if axes.has(axis) { corner[axis as usize] } else { 0 }));
    Interval::claimed(ty, function.value_bounds(&Domain { min, max, children }))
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
