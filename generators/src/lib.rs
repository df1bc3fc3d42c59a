//! Chunks and world generators of Orogen (internal).
