//! The constant data that operations refer to.

use std::sync::Arc;

use cranelift_entity::PrimaryMap;

use crate::{
    AskId, CacheId, Callee, CalleeId, HookMask, InputId, NameId, Origin, SplineTree, Stack, StackId, TreeId,
    Type,
};

/// The constant data of a kernel.
#[derive(Clone, Debug, Default)]
pub struct Pool {
    /// Sums of octaves.
    pub stacks: PrimaryMap<StackId, Stack>,
    /// Splines.
    pub splines: PrimaryMap<TreeId, SplineTree>,
    /// The host's code.
    pub callees: PrimaryMap<CalleeId, Callee>,
    /// The names that seed value noises.
    pub names: PrimaryMap<NameId, Arc<str>>,
    /// Caches.
    pub caches: PrimaryMap<CacheId, CacheKey>,
    /// Named inputs.
    pub inputs: PrimaryMap<InputId, Input>,
    /// The name of each question in the IR's text.
    pub asks: PrimaryMap<AskId, Arc<str>>,
}

/// A value that the caller sets before a run.
#[derive(Clone, Debug)]
pub struct Input {
    /// Its name in the IR's text.
    pub name: Arc<str>,
    /// Its type.
    pub ty: Type,
}

/// Names a cache of a context. Kernels of one program that have equal keys must store equal values at equal
/// positions. They then share the cache, and no read can tell what came before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CacheKey {
    /// The function that is stored.
    pub function: Origin,
    /// Which meaning, if the language gives that function several. The numbers are the language's own.
    pub mode: u8,
    /// Whether it is read over a grid, which may round otherwise than at single points.
    pub on_grid: bool,
    /// The hooks that it calls. The cache is emptied when they change.
    pub hooks: HookMask,
    /// What one entry holds.
    pub shape: CacheShape,
}

/// What one entry of a cache holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CacheShape {
    /// The value at one position.
    Position,
    /// The values at 16 heights of a column.
    Column,
}
