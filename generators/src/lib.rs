//! Chunks and world generators of Orogen (internal).

pub mod chunk;
