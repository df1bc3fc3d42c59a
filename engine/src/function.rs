//! Loaded density functions.

use std::fmt;
use std::sync::Arc;

use orogen_frontend::density::advice::advise;
use orogen_frontend::density::graph::{Era, Mode, NodeId};
use orogen_frontend::load::{NamedFunction, Request, Root};
use orogen_frontend::settings::Entry;
use orogen_runtime::{self as runtime, Program};

use crate::{Diagnostic, Error, Options, Packs, Sampler, Settings};

/// The type that a game version computes densities in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    /// `f32`, from 26.3.
    Single,
    /// `f64`, from 1.18.2 to 26.2.
    Double,
}

impl Precision {
    pub(crate) fn of(era: Era) -> Self {
        match era {
            Era::Modern => Self::Single,
            Era::Old => Self::Double,
        }
    }
}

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
    settings: Option<Settings>,
    warnings: Vec<Diagnostic>,
}

impl Function {
    pub(crate) fn load(packs: &Packs, name: &str, options: &Options) -> Result<Self, Error> {
        let runtime_options = options.for_runtime(packs.0.limits())?;
        let loaded = packs.0.load(&request(packs, Root::parse(name), options))?;
        let program = Program::new(Arc::new(loaded.graph), runtime_options)?;
        let (root, in_chunk) = (loaded.roots[0], loaded.roots[loaded.roots.len() - 1]);
        Ok(Self(Arc::new(Parts {
            root,
            in_chunk,
            named: loaded.functions,
            points: program.sampler(root, Mode::Bare),
            volumes: program.sampler(in_chunk, Mode::Cell),
            program,
            settings: loaded.settings.as_ref().map(Settings::new).transpose()?,
            warnings: Diagnostic::all(loaded.warnings),
        })))
    }

    /// Builds the noise tables for a world's seed. To read a seed as the game does, use
    /// [`parse_seed`](crate::parse_seed).
    pub fn sampler(&self, seed: i64) -> Sampler {
        Sampler::new(self.clone(), self.0.program.seed(seed))
    }

    /// The type that it computes in.
    pub fn precision(&self) -> Precision {
        Precision::of(self.0.program.graph().era)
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

/// The request whose first root is the function, and whose last is what a volume of it reads.
fn request(packs: &Packs, root: Root, options: &Options) -> Request {
    let (settings, entry) = match &root {
        Root::Entry(path) => (Some(packs.needed_settings(options)), Entry::from_path(path)),
        _ => (packs.chosen_settings(options), None),
    };
    let mut roots = vec![root];
    if entry == Some(Entry::FinalDensity) {
        roots.push(Root::ChunkDensity);
    }
    Request { settings: settings.map(str::to_owned), roots, ..Request::default() }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Function").field("settings", &self.0.settings).finish_non_exhaustive()
    }
}
