//! The ways in which one graph can be evaluated.

use std::fmt;
use std::sync::Arc;

use orogen_frontend::density::graph::Graph;
use orogen_frontend::limits::Limits;
use orogen_jit::Jit;
use orogen_runtime::{Backend, Interpreter, Options, Program, Simd};

/// One of the three back ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Engine {
    Reference,
    Interpreter,
    Jit,
}

/// A back end with its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    /// The back end.
    pub engine: Engine,
    /// The vector instructions that it may use.
    pub simd: Simd,
    /// Whether it may skip work on the strength of bounds.
    pub prune: bool,
}

impl Setup {
    /// The reference evaluator, which has no options.
    pub const REFERENCE: Self = Self { engine: Engine::Reference, simd: Simd::SCALAR, prune: false };

    /// The reference evaluator, then every compiled setup.
    pub fn all() -> Vec<Self> {
        [Self::REFERENCE].into_iter().filter(Self::is_chosen).chain(Self::compiled()).collect()
    }

    /// Both compiled back ends at every SIMD level of this CPU, with and without pruning.
    pub fn compiled() -> Vec<Self> {
        let mut setups = Vec::new();
        for engine in [Engine::Interpreter, Engine::Jit] {
            for simd in Simd::available() {
                setups.extend([false, true].map(|prune| Self { engine, simd, prune }));
            }
        }
        setups.retain(Self::is_chosen);
        setups
    }

    /// Whether `OROGEN_SETUPS` is unset, or lists a start of this setup's name, as in `reference,jit/avx2`.
    pub fn is_chosen(&self) -> bool {
        let Ok(list) = std::env::var("OROGEN_SETUPS") else { return true };
        list.split(',').any(|start| self.to_string().starts_with(start))
    }

    /// For costly tests: every back end at every SIMD level, but without pruning at the widest alone.
    pub fn spread() -> Vec<Self> {
        let wanted = |setup: &Self| setup.prune || setup.simd == Simd::best() || *setup == Self::REFERENCE;
        Self::all().into_iter().filter(wanted).collect()
    }

    /// Each back end with its default options.
    pub fn defaults() -> Vec<Self> {
        let all = [Self::REFERENCE, Self::best(Engine::Interpreter), Self::best(Engine::Jit)];
        all.into_iter().filter(Self::is_chosen).collect()
    }

    /// A compiled back end with its default options.
    pub fn best(engine: Engine) -> Self {
        Self { engine, simd: Simd::best(), prune: true }
    }

    /// A program under the default limits.
    pub fn program(self, graph: &Arc<Graph>) -> Program {
        self.limited(graph, Limits::default())
    }

    /// A program under `limits`.
    pub fn limited(self, graph: &Arc<Graph>, limits: Limits) -> Program {
        Program::new(Arc::clone(graph), Options { limits, ..self.options() })
    }

    /// Its options, with the default limits.
    pub fn options(self) -> Options {
        let backend = match self.engine {
            Engine::Reference => Backend::Reference,
            Engine::Interpreter => Backend::Compiled(Arc::new(Interpreter)),
            Engine::Jit => Backend::Compiled(Arc::new(Jit)),
        };
        Options { backend, simd: self.simd, prune: self.prune, limits: Limits::default() }
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.engine {
            Engine::Reference => return f.write_str("reference"),
            Engine::Interpreter => "interpreter",
            Engine::Jit => "jit",
        };
        write!(f, "{name}/{}/{}", self.simd, if self.prune { "prune" } else { "no-prune" })
    }
}
