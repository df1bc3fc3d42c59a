//! What Orogen's compiled graphs run on: random sources, noise, sampler contexts and the evaluators.
//!
//! This crate is internal to `orogen` and may change in any release.

mod bits;
mod error;
mod hooks;
pub mod kernel;
mod lanes;
pub mod noise;
pub mod random;
mod real;
mod reference;
mod sampler;
mod simd;
mod volume;

pub use bits::{BlockBits, LayerBits};
pub use error::Error;
pub use hooks::{BlendDensity, Field, Hooks};
pub use kernel::{Compiler, Interpreter};
pub use lanes::{Element, LANES, Lanes};
pub use real::Real;
pub use reference::Trace;
pub use sampler::{Backend, Context, Listing, Options, Program, Query, Sampler, Seeded};
pub use simd::Simd;
pub use volume::Volume;
