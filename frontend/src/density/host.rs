//! Node types that a host supplies, such as those of mods.

use std::fmt;
use std::sync::Arc;

use crate::axes::Axes;

/// A kind of node that a host registers under a type id.
pub trait NodeType: Send + Sync {
    /// The JSON fields that hold density functions, in the order that [`Batch::child`] numbers them.
    fn children(&self) -> Vec<String> {
        Vec::new()
    }

    /// Makes one node from its other JSON fields.
    ///
    /// # Errors
    /// A message for the pack's author, which is shown at the node's place in its file.
    fn build(
        &self,
        fields: &serde_json::Map<String, serde_json::Value>,
    ) -> Result<Arc<dyn NodeFunction>, String>;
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

/// Which of a context's four hooks are present.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each field is named after its node type")]
pub struct HookSet {
    pub blend_alpha: bool,
    pub blend_offset: bool,
    pub blend_density: bool,
    pub beardifier: bool,
}

impl HookSet {
    /// Every hook, with which declared ranges are at their widest.
    pub const ALL: Self =
        Self { blend_alpha: true, blend_offset: true, blend_density: true, beardifier: true };
}
