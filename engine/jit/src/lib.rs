//! The Cranelift back end of Orogen.
//!
//! Each stage of a kernel becomes a native function, and so does each spline. Guards become branches, and values
//! without lanes live in registers. Arithmetic on lanes becomes fused 128-bit loops, except where the
//! runtime's wider routines are cheaper. Noise, tables, cache cells and the host are calls to the runtime.
//!
//! This crate is internal to `orogen` and may change in any release.

mod arithmetic;
mod fused;
mod module;
mod native;
mod spline;
mod stage;

use std::sync::Arc;

use orogen_runtime::kernel::{Code, Plan};
use orogen_runtime::{Compiler, Listing};

use crate::module::Generator;

/// Compiles kernels to native code.
#[derive(Clone, Copy, Debug, Default)]
pub struct Jit;

impl Compiler for Jit {
    fn compile(&self, plan: &Arc<Plan>) -> Result<Box<dyn Code>, String> {
        let (module, _) = Generator::generate(plan, None)?;
        Ok(Box::new(module.finish(Arc::clone(plan))?))
    }

    fn listing(&self, plan: &Arc<Plan>, listing: Listing) -> Result<String, String> {
        Generator::generate(plan, Some(listing)).map(|(_, text)| text)
    }
}
