//! The front of Orogen's compiler: packs, JSON, the graph as written, the game's ranges and rewrites,
//! and the IR.
//!
//! This crate is internal to `orogen` and may change in any release.

#![forbid(unsafe_code)]
#![expect(clippy::result_large_err, reason = "a diagnostic is returned once a file at most")]

pub mod advice;
pub mod axes;
pub mod diagnostic;
pub mod graph;
pub mod host;
pub mod ir;
pub mod json;
pub mod limits;
pub mod load;
pub mod noise;
pub mod pack;
pub mod range;
pub mod rewrite;
pub mod seed;
pub mod settings;
pub mod text;
pub mod version;
