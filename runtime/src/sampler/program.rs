//! What is compiled once and shared by every thread and seed.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use orogen_frontend::density::advice;
use orogen_frontend::density::graph::{Graph, Mode, Node, NodeId};
use orogen_frontend::density::host::HookSet;
use orogen_frontend::density::lower::{Request, Source};
use orogen_ir::Kernel;
use rustc_hash::FxHashMap;

use super::{Backend, MultiSampler, Options, Seeded};
use crate::backend::Compiled;
use crate::error::contain;
use crate::plan::Plan;
use crate::reference::Reference;
use crate::{Error, Listing, Query, ReadLimits};

/// A graph with its options. Immutable, seedless, `Send + Sync` and cheap to clone.
#[derive(Clone)]
pub struct Program(pub(super) Arc<Shared>);

/// The nodes whose values a kernel gives. There is at least one.
type Roots = smallvec::SmallVec<[NodeId; 1]>;

pub(super) struct Shared {
    graph: Arc<Graph>,
    options: Options,
    pub read_limits: ReadLimits,
    source: OnceLock<Source>,
    /// Present if it is the back end.
    pub reference: Option<Reference>,
    functions: Mutex<FxHashMap<(Roots, Mode), Arc<Function>>>,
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
    pub roots: Roots,
    pub mode: Mode,
    kernels: Mutex<FxHashMap<Request, Result<Arc<Compiled>, Error>>>,
}

/// The settings of a context that its kernels are compiled for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Variant {
    pub hooks: HookSet,
    pub caches: bool,
}

impl Default for Variant {
    fn default() -> Self {
        Self { hooks: HookSet::default(), caches: true }
    }
}

/// The maps are whole between insertions, so a panic elsewhere leaves them usable.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Program {
    /// Kernels are compiled later, as they are needed, and limits are checked then.
    pub fn new(graph: Arc<Graph>, options: Options) -> Self {
        let reference =
            matches!(options.backend, Backend::Reference).then(|| Reference::new(Arc::clone(&graph)));
        Self(Arc::new(Shared {
            graph,
            read_limits: (&options.limits).into(),
            options,
            source: OnceLock::new(),
            reference,
            functions: Mutex::default(),
            fallback: OnceLock::new(),
        }))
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
        self.function(Roots::from_elem(root, 1), mode)
    }

    /// The functions at several nodes, to be read together.
    ///
    /// # Panics
    /// If there are none.
    pub fn samplers(&self, roots: &[NodeId], mode: Mode) -> MultiSampler {
        assert!(!roots.is_empty(), "a sampler reads at least one function");
        MultiSampler(self.function(roots.into(), mode))
    }

    fn function(&self, roots: Roots, mode: Mode) -> Sampler {
        let mode = self.0.graph.distinct_mode(mode);
        let mut functions = lock(&self.0.functions);
        let index = functions.len();
        let function = functions
            .entry((roots.clone(), mode))
            .or_insert_with(|| Arc::new(Function { index, roots, mode, kernels: Mutex::default() }));
        Sampler { program: self.clone(), function: Arc::clone(function) }
    }

    /// Gives it a seed. This compiles nothing, and each noise is drawn when it is first read.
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

    /// Runs some part of the compiler, and turns a panic in it into an error.
    fn compiling<T>(&self, hooks: HookSet, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let result = contain(work);
        // The compiler asks a host's nodes for their axes, ranges and bounds. A panic there is the host's own, and
        // must reach it as a panic. The answers are pure, so asking again shows whether that is what happened.
        let graph = self.graph();
        if matches!(result, Err(Error::Internal(_)))
            && graph.nodes().values().any(|node| matches!(node, Node::Host { .. }))
        {
            graph.axes();
            graph.ranges(hooks);
            advice::bounds::of(graph, self.source().rewritten());
        }
        result
    }
}

impl Sampler {
    /// The node that it reads, or the first of a [`MultiSampler`]'s.
    #[inline]
    pub(super) fn root(&self) -> NodeId {
        self.function.roots[0]
    }

    /// The text of the kernel for `query`, with caches on and no hooks.
    ///
    /// # Errors
    /// If the kernel passes a limit, or the back end has no such form.
    pub fn listing(&self, query: Query, listing: Listing) -> Result<String, Error> {
        let variant = Variant::default();
        self.program.compiling(variant.hooks, || {
            let request = self.request(query, variant);
            let compiler = self.program.options().backend.compiler();
            match listing {
                Listing::Ssa => Ok(self.kernel(&request)?.to_string()),
                Listing::Clif | Listing::Asm => {
                    Ok(compiler.listing(&Arc::new(self.plan(&request)?), listing)?)
                }
            }
        })
    }

    /// The request names only the hooks that the function reads, so that variants can share a kernel.
    fn request(&self, query: Query, Variant { hooks: present, caches }: Variant) -> Request {
        let read = self.function.roots.iter().map(|&root| self.program.source().hooks_read(root, present));
        let hooks = read.fold(HookSet::default(), |all, one| HookSet {
            blend_alpha: all.blend_alpha || one.blend_alpha,
            blend_offset: all.blend_offset || one.blend_offset,
            blend_density: all.blend_density || one.blend_density,
            beardifier: all.beardifier || one.beardifier,
        });
        Request { query, mode: self.function.mode, hooks, caches, prune: self.program.options().prune }
    }

    fn kernel(&self, request: &Request) -> Result<Kernel, Error> {
        Ok(self.program.source().kernel(&self.function.roots, request, &self.program.options().limits)?)
    }

    fn plan(&self, request: &Request) -> Result<Plan, Error> {
        let place = || self.program.graph().describe(self.root());
        Plan::new(self.kernel(request)?, self.program.options().simd, &self.program.0.read_limits, place)
    }

    fn compile(&self, request: &Request) -> Result<Arc<Compiled>, Error> {
        let compiled = Compiled::new(self.plan(request)?, &*self.program.options().backend.compiler())?;
        if let Some(reason) = &compiled.fallback {
            self.program.0.fallback.get_or_init(|| reason.clone());
        }
        Ok(Arc::new(compiled))
    }

    /// The kernel for a kind of read. Threads that want the same function wait for one compilation.
    pub(super) fn compiled(&self, query: Query, variant: Variant) -> Result<Arc<Compiled>, Error> {
        self.program.compiling(variant.hooks, || {
            let request = self.request(query, variant);
            let mut kernels = lock(&self.function.kernels);
            if let Some(known) = kernels.get(&request) {
                return known.clone();
            }
            let result = self.compile(&request);
            // A limit will be passed again, but a bug may not be met again.
            if !matches!(result, Err(Error::Internal(_))) {
                kernels.insert(request, result.clone());
            }
            result
        })
    }
}
