//! Programs, their functions, and the contexts that read them.
#![allow(unused, missing_docs)]

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use orogen_frontend::graph::{Graph, Mode, NodeId};
use orogen_frontend::limits::Limits;

use crate::{BlockBits, Error, Hooks, Real, Simd, Volume};

/// Turns kernels into something that runs. `Interpreter` and `orogen_jit::Jit` implement it.
pub trait Compiler: Send + Sync {}
/// Runs the IR a buffer at a time.
pub struct Interpreter;
impl Compiler for Interpreter {}

#[derive(Clone)]
pub enum Backend {
    Reference,
    Compiled(Arc<dyn Compiler>),
}

#[derive(Clone)]
pub struct Options {
    pub backend: Backend,
    pub simd: Simd,
    pub prune: bool,
    pub limits: Limits,
}

/// A kind of read. Each has its own kernel, compiled when first needed or by [`Sampler::prepare`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    Point,
    Points,
    Fill,
    /// `solid` and `heights`.
    Solid,
}

/// A stage of compilation that can be shown as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Ssa,
    Clif,
    Asm,
}

/// A graph with its options. Immutable, seedless, `Send + Sync` and cheap to clone.
#[derive(Clone)]
pub struct Program {
    graph: Arc<Graph>,
}
/// A program's noise tables for one seed. `Send + Sync` and cheap to clone.
#[derive(Clone)]
pub struct Seeded {}
/// One function of a program. `Send + Sync` and cheap to clone.
#[derive(Clone)]
pub struct Sampler {}
/// One worker's seed, hooks, cache cells and scratch, good for every sampler of its program. `Send`.
pub struct Context {}

impl Program {
    pub fn new(graph: Arc<Graph>, options: Options) -> Result<Self, Error> {
        todo!()
    }
    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }
    pub fn options(&self) -> &Options {
        todo!()
    }
    pub fn sampler(&self, root: NodeId, mode: Mode) -> Sampler {
        todo!()
    }
    pub fn seed(&self, seed: i64) -> Seeded {
        todo!()
    }
    /// Why kernels run on the interpreter although a JIT was asked for, if they do.
    pub fn fallback(&self) -> Option<&str> {
        todo!()
    }
}

impl Seeded {
    pub fn seed(&self) -> i64 {
        todo!()
    }
    /// A context with caches on and no hooks.
    pub fn context(&self) -> Context {
        todo!()
    }
}

impl Context {
    pub fn seed(&self) -> i64 {
        todo!()
    }
    pub fn set_caches(&mut self, enabled: bool) {
        todo!()
    }
    pub fn hooks(&self) -> &Hooks {
        todo!()
    }
    pub fn set_hooks(&mut self, hooks: Hooks) {
        todo!()
    }
    pub fn set_cancel_flag(&mut self, flag: Option<Arc<AtomicBool>>) {
        todo!()
    }
}

impl Sampler {
    /// Compiles the kernel that `query` would use in `context` now, and sets up its scratch.
    pub fn prepare(&self, context: &mut Context, query: Query) -> Result<(), Error> {
        todo!()
    }
    pub fn listing(&self, query: Query, listing: Listing) -> Result<String, Error> {
        todo!()
    }
    /// The point path at one block. A modern value is widened exactly.
    pub fn sample(&self, context: &mut Context, block: [i32; 3]) -> Result<f64, Error> {
        todo!()
    }
    /// The point path at many blocks, with wide noise: several times cheaper a block than `sample`.
    pub fn sample_many(
        &self,
        context: &mut Context,
        blocks: &[[i32; 3]],
        out: &mut [f64],
    ) -> Result<(), Error> {
        todo!()
    }
    /// The volume path. `T` may be `f64` in both eras, and `f32` in the modern one.
    pub fn fill<T: Real>(&self, context: &mut Context, volume: &Volume, out: &mut [T]) -> Result<(), Error> {
        todo!()
    }
    /// As `fill`, at a cost that follows the wanted samples. The rest of `out` is unspecified.
    pub fn fill_where<T: Real>(
        &self,
        context: &mut Context,
        volume: &Volume,
        wanted: &BlockBits,
        out: &mut [T],
    ) -> Result<(), Error> {
        todo!()
    }
    /// Which samples of `fill` are above zero. `out` takes the volume's shape.
    pub fn solid(&self, context: &mut Context, volume: &Volume, out: &mut BlockBits) -> Result<(), Error> {
        todo!()
    }
    /// For each column (x fastest), read as a volume of its own as in the game's height query, one above its
    /// highest sample that is above zero, or the volume's lowest y if it has none. The y step must be 1.
    pub fn heights(&self, context: &mut Context, volume: &Volume, out: &mut [i32]) -> Result<(), Error> {
        todo!()
    }
}
