//! Programs, their functions, and the contexts that read them.

mod context;
mod multi;
mod program;
mod reads;

use std::sync::Arc;

use orogen_frontend::limits::Limits;

pub use self::context::{Context, Seeded};
pub use self::multi::MultiSampler;
pub use self::program::{Program, Sampler};
pub use self::reads::Audit;
use crate::{Compiler, Interpreter, Simd};

/// What evaluates a program.
#[derive(Clone)]
pub enum Backend {
    /// The plain evaluator that the others are held to.
    Reference,
    /// Kernels, which this compiler makes runnable.
    Compiled(Arc<dyn Compiler>),
}

impl Backend {
    /// What compiles its kernels. The reference evaluator has a few of those too, and interprets them.
    pub(crate) fn compiler(&self) -> Arc<dyn Compiler> {
        match self {
            Self::Compiled(compiler) => Arc::clone(compiler),
            Self::Reference => Arc::new(Interpreter),
        }
    }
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
