//! The module `orogen._native`.

/// The native part of the package `orogen`.
#[pyo3::pymodule]
mod _native {}
