//! Density functions: the graph as written, and the game's ranges and rewrites.

pub mod advice;
pub mod graph;
pub mod host;
pub mod lower;
pub mod noise;
pub mod range;
pub mod rewrite;
