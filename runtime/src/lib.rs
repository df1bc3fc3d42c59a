//! What Orogen's kernels run on.
//!
//! | Module | Job |
//! |---|---|
//! | [`random`], [`noise`], `simd` | Random sources, and noise on vectors |
//! | [`plan`] | Lays a kernel out in memory, and checks the layout |
//! | [`exec`] | Runs one stage of a plan: the routines, what they keep, and the interpreter |
//! | `drive` | Cuts a read into runs of stages |
//! | `sampler` | Compiles a density graph as it is read, and owns each worker's state |
//! | `reference` | The plain evaluator that the compiled back ends are held to |
//!
//! The last two need the feature `graphs`, which is on by default. Without it the crate knows the IR and nothing
//! of packs, which is how the JIT uses it.
//!
//! This crate is internal to `orogen` and may change in any release.

// Only samplers read volumes and set hooks.
#![cfg_attr(not(feature = "graphs"), allow(dead_code))]

mod backend;
mod bits;
mod drive;
mod error;
pub mod exec;
mod hooks;
mod lanes;
pub mod noise;
pub mod plan;
pub mod random;
mod real;
#[cfg(feature = "graphs")]
mod reference;
#[cfg(debug_assertions)]
#[doc(hidden)]
pub mod sabotage;
#[cfg(feature = "graphs")]
mod sampler;
mod simd;
mod tally;
mod timing;
mod volume;

pub use backend::{Code, CompileError, Compiler, Listing};
pub use bits::{BlockBits, LayerBits};
pub use drive::{Callable, Runner, Scalar};
pub use error::Error;
pub use exec::{Interpreter, Oracle, ReadLimits};
pub use hooks::{BlendDensity, Field, Hooks};
pub use lanes::{LANES, Lanes};
pub use orogen_ir::Query;
pub use real::Real;
#[cfg(feature = "graphs")]
pub use reference::{Survey, Trace};
#[cfg(feature = "graphs")]
pub use sampler::{Audit, Backend, Context, MultiSampler, Options, Program, Sampler, Seeded};
pub use simd::Simd;
pub use tally::Tally;
pub use timing::{Stopwatch, Times};
pub use volume::Volume;
