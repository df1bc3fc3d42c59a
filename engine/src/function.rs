//! Loaded density functions.

use std::fmt;
use std::sync::Arc;

use orogen_frontend::density::advice::advise;
use orogen_frontend::density::graph::{Mode, Node, NodeId};
use orogen_frontend::density::host::HookSet;
use orogen_frontend::load::{Loaded, NamedFunction, Request, Root};
use orogen_frontend::settings::Entry;
use orogen_frontend::terrain::precision_of;
use orogen_runtime::{self as runtime, Program};

use crate::{Diagnostic, Dimension, Error, Options, Packs, Precision, Sampler, Settings};

/// A density function, for every seed and thread. [`Packs::function`] loads one.
///
/// Each kind of read is compiled once, when it is first needed or by [`Sampler::prepare`]. The code is freed
/// with the last clone of the function or of its samplers.
#[derive(Clone)]
pub struct Function(pub(crate) Arc<Parts>);

pub(crate) struct Parts {
    pub program: Program,
    /// The function as written.
    pub root: NodeId,
    /// What a volume of it reads.
    pub in_chunk: NodeId,
    pub named: Vec<NamedFunction>,
    pub points: runtime::Sampler,
    /// Before 26.3 this is the function as a chunk sees it.
    pub volumes: runtime::Sampler,
    /// The seed of its dimension, if that has one of its own.
    pub own_seed: Option<i64>,
    settings: Option<Settings>,
    warnings: Vec<Diagnostic>,
}

impl Function {
    /// Loads `name` with the noise settings that `options` name, or with the default ones.
    pub(crate) fn load(packs: &Packs, name: &str, options: &Options) -> Result<Self, Error> {
        let root = Root::parse(name);
        let is_entry = matches!(root, Root::Entry(_));
        let settings =
            if is_entry { Some(packs.needed_settings(options)) } else { packs.chosen_settings(options) };
        let request =
            Request { settings: settings.map(str::to_owned), roots: roots(root), ..Request::default() };
        let mut loaded = packs.0.load(&request)?;
        if is_entry && options.settings.is_none() {
            loaded.warnings.extend(packs.0.redirected_overworld());
        }
        Self::new(loaded, options.for_runtime(packs.0.limits())?, None)
    }

    pub(crate) fn of_dimension(dimension: &Dimension, name: &str) -> Result<Self, Error> {
        let packs = &dimension.packs().0;
        let resolved = Some(dimension.resolved().clone());
        let loaded = packs.load(&Request {
            dimension: resolved,
            roots: roots(Root::parse(name)),
            ..Request::default()
        })?;
        Self::new(loaded, dimension.options().for_runtime(packs.limits())?, dimension.seed())
    }

    fn new(loaded: Loaded, options: runtime::Options, own_seed: Option<i64>) -> Result<Self, Error> {
        let program = Program::new(Arc::new(loaded.graph), options);
        let root = loaded.roots[0];
        let in_chunk = loaded.roots[loaded.roots.len() - 1];
        Ok(Self(Arc::new(Parts {
            root,
            in_chunk,
            named: loaded.functions,
            points: program.sampler(root, Mode::Bare),
            volumes: program.sampler(in_chunk, Mode::Cell),
            program,
            own_seed,
            settings: loaded.settings.as_ref().map(Settings::new),
            warnings: Diagnostic::all(loaded.warnings),
        })))
    }

    /// Builds the noise tables for a world's seed. To read a seed as the game does, use
    /// [`parse_seed`](crate::parse_seed).
    pub fn sampler(&self, seed: i64) -> Sampler {
        Sampler::new(self.clone(), self.0.program.seed(self.0.own_seed.unwrap_or(seed)))
    }

    /// The type that it computes in.
    pub fn precision(&self) -> Precision {
        precision_of(self.0.program.graph().era)
    }

    /// The least and greatest value that the game declares for it, with no hooks, unless it declares none.
    ///
    /// The game's short cuts go by this range, but it is no true bound: values can lie outside it.
    pub fn declared_range(&self) -> Option<[f64; 2]> {
        let range = self.0.program.graph().ranges(HookSet::default())[self.0.root];
        (!range.is_none()).then_some([range.lo, range.hi])
    }

    /// Its definition as JSON text, in which the functions that it refers to stay ids.
    ///
    /// ```
    /// # use orogen::{Options, Packs};
    /// let packs = Packs::embedded();
    /// let function = packs.function(r#"{"type": "abs", "input": -2}"#, &Options::default())?;
    /// assert_eq!(function.declared_range(), Some([2.0, 2.0]));
    ///
    /// let again = packs.function(&function.to_json(), &Options::default())?;
    /// assert_eq!(again.sampler(0).sample([0, 0, 0])?, 2.0);
    /// # Ok::<(), orogen::Error>(())
    /// ```
    pub fn to_json(&self) -> String {
        let graph = self.0.program.graph();
        let target = |&node: &NodeId| match graph.nodes()[node] {
            Node::Reference { target, .. } => Some(target),
            _ => None,
        };
        let definition = std::iter::successors(Some(self.0.root), target).last().unwrap_or(self.0.root);
        graph.to_json(definition)
    }

    /// The noise settings that it was loaded with, if any.
    pub fn settings(&self) -> Option<&Settings> {
        self.0.settings.as_ref()
    }

    /// What is odd about the files that it reaches. Nothing is ever logged.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// Its [`warnings`](Self::warnings), and those that [`Packs::check`] adds about functions, such as a branch
    /// that is never taken. This serves for a function that is in no pack.
    pub fn check(&self) -> Vec<Diagnostic> {
        let mut found = self.0.warnings.clone();
        found.extend(Diagnostic::all(advise(self.0.program.graph(), &[])));
        found
    }

    /// Why it runs on the interpreter although the JIT was asked for, if it does. This is known once
    /// something has been read or prepared.
    pub fn fallback(&self) -> Option<&str> {
        self.0.program.fallback()
    }
}

/// The function as written, and last what a volume of it reads.
fn roots(root: Root) -> Vec<Root> {
    match &root {
        Root::Entry(path) if Entry::from_path(path) == Some(Entry::FinalDensity) => {
            vec![root, Root::ChunkDensity]
        }
        _ => vec![root],
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Function").field("settings", &self.0.settings).finish_non_exhaustive()
    }
}
