//! Density functions: the graph as written, and the game's ranges and rewrites.
//!
//! `schema` says how each node type is written, and `nodes` what it means. The other modules are passes over a
//! whole graph.

pub mod advice;
pub(crate) mod blame;
pub mod graph;
pub mod host;
pub(crate) mod load;
pub mod lower;
pub(crate) mod nodes;
pub mod noise;
pub mod range;
pub mod rewrite;
pub(crate) mod schema;
