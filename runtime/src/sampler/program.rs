//! What is compiled once and shared by every thread and seed.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use orogen_frontend::density::graph::{Era, Graph, Mode, NodeId};
use orogen_frontend::density::host::HookSet;
use orogen_frontend::density::lower::{Request, Source};
use orogen_ir::Kernel;
use rustc_hash::FxHashMap;

use super::{Backend, Listing, Options, Query, Seeded};
use crate::Error;
use crate::kernel::{Code, Compiler, Interpreter, Plan};
use crate::reference::Reference;

/// A graph with its options. Immutable, seedless, `Send + Sync` and cheap to clone.
#[derive(Clone)]
pub struct Program(pub(super) Arc<Shared>);

pub(super) struct Shared {
    graph: Arc<Graph>,
    pub options: Options,
    source: OnceLock<Source>,
    /// Present if it is the back end.
    pub reference: Option<Reference>,
    functions: Mutex<FxHashMap<(NodeId, Mode), Arc<Function>>>,
    fallback: OnceLock<String>,
}

/// One function of a program. `Send + Sync` and cheap to clone.
#[derive(Clone)]
pub struct Sampler {
    pub(super) program: Program,
    pub(super) function: Arc<Function>,
}

pub(super) struct Function {
    /// Its number among the program's functions, by which a context finds its scratch.
    pub index: usize,
    pub root: NodeId,
    pub mode: Mode,
    kernels: Mutex<FxHashMap<Request, Result<Arc<Compiled>, Error>>>,
}

pub(super) struct Compiled {
    pub plan: Arc<Plan>,
    pub code: Box<dyn Code>,
    /// Whether its values depend on hooks.
    pub hooked: bool,
}

/// The maps are whole between insertions, so a panic elsewhere leaves them usable.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Program {
    /// Kernels are compiled later, as they are needed.
    ///
    /// # Errors
    /// None at present: limits are checked as each kernel is compiled.
    pub fn new(graph: Arc<Graph>, options: Options) -> Result<Self, Error> {
        let reference =
            matches!(options.backend, Backend::Reference).then(|| Reference::new(Arc::clone(&graph)));
        let (source, functions, fallback) = Default::default();
        Ok(Self(Arc::new(Shared { graph, options, source, reference, functions, fallback })))
    }

    /// The parsed graph.
    pub fn graph(&self) -> &Arc<Graph> {
        &self.0.graph
    }

    /// Its options.
    pub fn options(&self) -> &Options {
        &self.0.options
    }

    /// The function at a node of the graph. Equal requests share their kernels.
    pub fn sampler(&self, root: NodeId, mode: Mode) -> Sampler {
        let mode = if self.0.graph.era == Era::Modern { Mode::Bare } else { mode };
        let mut functions = lock(&self.0.functions);
        let index = functions.len();
        let new = || Arc::new(Function { index, root, mode, kernels: Mutex::default() });
        Sampler {
            program: self.clone(),
            function: Arc::clone(functions.entry((root, mode)).or_insert_with(new)),
        }
    }

    /// Draws the noise tables for a seed.
    pub fn seed(&self, seed: i64) -> Seeded {
        Seeded::new(self.clone(), seed)
    }

    /// Why kernels run on the interpreter although a JIT was asked for, if any do.
    pub fn fallback(&self) -> Option<&str> {
        self.0.fallback.get().map(String::as_str)
    }

    #[inline]
    pub(super) fn source(&self) -> &Source {
        self.0.source.get_or_init(|| Source::new(&self.0.graph))
    }

    fn compiler(&self) -> &dyn Compiler {
        match &self.0.options.backend {
            Backend::Compiled(compiler) => &**compiler,
            Backend::Reference => &Interpreter,
        }
    }
}

impl Sampler {
    /// The text of the kernel for `query`, with caches on and no hooks.
    ///
    /// # Errors
    /// If the kernel passes a limit, or the back end has no such form.
    pub fn listing(&self, query: Query, listing: Listing) -> Result<String, Error> {
        let request = self.request(query, HookSet::default(), true);
        match listing {
            Listing::Ssa => Ok(self.kernel(&request)?.to_string()),
            _ => self.program.compiler().listing(&self.plan(&request)?, listing).map_err(Error::Request),
        }
    }

    pub(super) fn request(&self, query: Query, present: HookSet, caches: bool) -> Request {
        let hooks = self.program.source().hooks_read(self.function.root, present);
        Request { query, mode: self.function.mode, hooks, caches, prune: self.program.options().prune }
    }

    fn kernel(&self, request: &Request) -> Result<Kernel, Error> {
        Ok(self.program.source().kernel(&[self.function.root], request, &self.program.options().limits)?)
    }

    fn plan(&self, request: &Request) -> Result<Arc<Plan>, Error> {
        let (options, place) = (self.program.options(), || self.program.graph().describe(self.function.root));
        Ok(Arc::new(Plan::new(self.kernel(request)?, options.simd, &options.limits, place)?))
    }

    /// Threads that want the same function wait for one compilation.
    pub(super) fn compiled(&self, request: Request) -> Result<Arc<Compiled>, Error> {
        let compile = || {
            let plan = self.plan(&request)?;
            let code = self.program.compiler().compile(&plan).unwrap_or_else(|reason| {
                self.program.0.fallback.get_or_init(|| reason);
                Box::new(Interpreter)
            });
            Ok(Arc::new(Compiled { plan, code, hooked: request.hooks != HookSet::default() }))
        };
        lock(&self.function.kernels).entry(request).or_insert_with(compile).clone()
    }
}
