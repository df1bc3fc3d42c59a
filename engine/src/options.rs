//! Choices about what is loaded and how it runs.

use std::sync::Arc;

use orogen_runtime as runtime;

use crate::{Error, Limits};

/// Which world to load, and how to evaluate it. Only `dimension`, `preset` and `settings` change a result.
///
/// ```
/// use orogen::{Backend, Options};
///
/// let mut options = Options::for_dimension("minecraft:the_nether");
/// options.backend = Backend::Interpreter;
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The id of the dimension. `None` stands for the first that names `settings`, or without those for
    /// `minecraft:overworld` or the embedded pack's own.
    pub dimension: Option<String>,
    /// The id of the world preset, which defines the dimensions that have no file. `None` stands for
    /// `minecraft:normal`.
    pub preset: Option<String>,
    /// The id of the noise settings. `None` stands for the dimension's own, or in a call that resolves no dimension
    /// for [`Packs::default_settings`](crate::Packs::default_settings).
    pub settings: Option<String>,
    /// The evaluator.
    pub backend: Backend,
    /// The vector instructions.
    pub simd: Simd,
    /// Whether to skip work that bounds show to be needless. On by default.
    pub prune: bool,
}

/// An evaluator. All of them give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Native code, or the interpreter where executable memory is refused.
    #[default]
    Jit,
    /// Runs the same optimised program as the JIT, without generating code.
    Interpreter,
    /// Walks the graph as written, with no optimisation. It is slow, and there to check the others.
    Reference,
}

/// A set of vector instructions. All of them give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// The widest that this CPU has.
    #[default]
    Auto,
    /// The portable path.
    Scalar,
    /// AVX2. Loading fails on a CPU without it.
    Avx2,
    /// AVX-512. Loading fails on a CPU without it.
    Avx512,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            dimension: None,
            preset: None,
            settings: None,
            backend: Backend::default(),
            simd: Simd::default(),
            prune: true,
        }
    }
}

impl Options {
    /// The default options, with the noise settings `id`.
    pub fn for_settings(id: impl Into<String>) -> Self {
        Self { settings: Some(id.into()), ..Self::default() }
    }

    /// The default options, with the dimension `id`.
    pub fn for_dimension(id: impl Into<String>) -> Self {
        Self { dimension: Some(id.into()), ..Self::default() }
    }

    pub(crate) fn names_a_dimension(&self) -> bool {
        self.dimension.is_some() || self.preset.is_some()
    }

    pub(crate) fn names_a_world(&self) -> bool {
        self.names_a_dimension() || self.settings.is_some()
    }

    pub(crate) fn for_runtime(&self, limits: &Limits) -> Result<runtime::Options, Error> {
        let backend = match self.backend {
            Backend::Jit => runtime::Backend::Compiled(Arc::new(orogen_jit::Jit)),
            Backend::Interpreter => runtime::Backend::Compiled(Arc::new(runtime::Interpreter)),
            Backend::Reference => runtime::Backend::Reference,
        };
        let lacks = |name| Error::Request(format!("this CPU does not have {name}"));
        let simd = match self.simd {
            Simd::Auto => runtime::Simd::best(),
            Simd::Scalar => runtime::Simd::SCALAR,
            Simd::Avx2 => runtime::Simd::avx2().ok_or_else(|| lacks("AVX2"))?,
            Simd::Avx512 => runtime::Simd::avx512().ok_or_else(|| lacks("AVX-512"))?,
        };
        Ok(runtime::Options { backend, simd, prune: self.prune, limits: limits.clone() })
    }
}
