//! The front of Orogen's compiler: packs, JSON, the graph as written, the game's ranges and rewrites,
//! and their lowering to the IR.
//!
//! This crate is internal to `orogen` and may change in any release.

#![forbid(unsafe_code)]
#![expect(clippy::result_large_err, reason = "a diagnostic is returned once a file at most")]

pub mod biome;
pub mod block;
pub mod carver;
pub mod density;
pub mod diagnostic;
pub mod dimension;
pub mod limits;
pub mod load;
pub mod material;
pub mod port;
pub mod seed;
pub mod settings;
pub mod source;
pub mod terrain;
pub mod version;

/// Coordinate axes and sets of them.
pub mod axes {
    pub use orogen_ir::{Axes, Axis};
}
