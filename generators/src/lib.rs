//! Chunks and world generators of Orogen (internal).

pub mod builtin;
pub mod chunk;
pub mod minecraft;
