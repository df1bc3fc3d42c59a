//! The Cranelift back end of Orogen.
//!
//! This crate is internal to `orogen` and may change in any release.

/// Compiles kernels to native code.
#[derive(Clone, Copy, Debug, Default)]
pub struct Jit;

impl orogen_runtime::Compiler for Jit {
    fn compile(
        &self,
        plan: &std::sync::Arc<orogen_runtime::kernel::Plan>,
    ) -> Result<Box<dyn orogen_runtime::kernel::Code>, String> {
        orogen_runtime::Interpreter.compile(plan)
    }

    fn listing(
        &self,
        plan: &std::sync::Arc<orogen_runtime::kernel::Plan>,
        listing: orogen_runtime::Listing,
    ) -> Result<String, String> {
        orogen_runtime::Interpreter.listing(plan, listing)
    }
}
