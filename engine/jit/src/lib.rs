//! The Cranelift back end of Orogen.
//!
//! This crate is internal to `orogen` and may change in any release.

/// Compiles kernels to native code.
#[derive(Clone, Copy, Debug, Default)]
pub struct Jit;

impl orogen_runtime::Compiler for Jit {}
