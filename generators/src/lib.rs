//! Chunks and world generators of Orogen (internal).

pub mod chunk;
pub mod minecraft;
pub mod picture;
pub mod worlds;
