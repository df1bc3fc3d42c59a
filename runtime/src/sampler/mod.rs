//! Programs, their functions, and the contexts that read them.

mod context;
mod program;
mod reads;

use std::sync::Arc;

use orogen_frontend::limits::Limits;
pub use orogen_ir::Query;

pub use self::context::{Context, Seeded};
pub use self::program::{Program, Sampler};
use crate::{Compiler, Simd};

/// What evaluates a program.
#[derive(Clone)]
pub enum Backend {
    /// The plain evaluator that the others are held to.
    Reference,
    /// Kernels, which this compiler makes runnable.
    Compiled(Arc<dyn Compiler>),
}

/// How a program is run. No option changes a value.
#[derive(Clone)]
pub struct Options {
    /// The evaluator.
    pub backend: Backend,
    /// The instruction set of noise and of other wide routines.
    pub simd: Simd,
    /// Whether work is skipped on the strength of bounds.
    pub prune: bool,
    /// The limits on compiling and reading.
    pub limits: Limits,
}

/// A stage of compilation that can be shown as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// Orogen's own IR.
    Ssa,
    /// Cranelift's IR.
    Clif,
    /// Machine code.
    Asm,
}
