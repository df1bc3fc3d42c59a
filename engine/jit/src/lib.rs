//! The Cranelift back end of Orogen.
//!
//! Each stage of a kernel becomes a native function, and so does each spline. Guards become branches, and values
//! without lanes live in registers. Arithmetic on lanes becomes fused 128-bit loops, except where the
//! runtime's wider routines are cheaper. Noise, tables, caches and the host are calls to the runtime.
//!
//! | Module | Job |
//! |---|---|
//! | `target`, `generate` | Set Cranelift up, and take each function through it |
//! | `stage`, `fused`, `spline`, `arithmetic` | Write Cranelift's IR |
//! | `object`, `native` | Join the functions' machine code, make it executable and run it |
//!
//! This crate is internal to `orogen` and may change in any release.

mod arithmetic;
mod fused;
mod generate;
mod native;
mod object;
mod spline;
mod stage;
mod target;

use std::sync::Arc;

use orogen_runtime::plan::Plan;
use orogen_runtime::{Code, CompileError, Compiler, Listing};

use crate::generate::generate;
use crate::native::Native;

/// Compiles kernels to native code.
#[derive(Clone, Copy, Debug, Default)]
pub struct Jit;

impl Compiler for Jit {
    fn compile(&self, plan: &Arc<Plan>) -> Result<Box<dyn Code>, CompileError> {
        target::require_features()?;
        Ok(Box::new(Native::new(generate(plan, None)?)?))
    }

    fn listing(&self, plan: &Arc<Plan>, listing: Listing) -> Result<String, CompileError> {
        Ok(generate(plan, Some(listing))?.text)
    }
}
