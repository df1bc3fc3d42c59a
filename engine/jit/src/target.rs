//! Cranelift's settings for this CPU.

use std::sync::OnceLock;

use cranelift_codegen::ir::{Type, types};
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use orogen_runtime::CompileError;

/// The type of addresses and of counts.
pub(crate) const WORD: Type = types::I64;

/// The bytes in one of Cranelift's vectors, on every CPU.
pub(crate) const REGISTER_BYTES: i32 = 16;

/// Cranelift's back end for this CPU.
pub(crate) fn host() -> Result<&'static dyn TargetIsa, CompileError> {
    static HOST: OnceLock<Result<OwnedTargetIsa, CompileError>> = OnceLock::new();
    HOST.get_or_init(detect).as_deref().map_err(Clone::clone)
}

/// Whether this CPU can run the code. Without SSE4.1, Cranelift would call a library to round a float.
pub(crate) fn require_features() -> Result<(), CompileError> {
    #[cfg(target_arch = "x86_64")]
    if !is_x86_feature_detected!("sse4.1") {
        return Err(CompileError::Unsupported("the JIT needs SSE4.1".to_owned()));
    }
    Ok(())
}

fn detect() -> Result<OwnedTargetIsa, CompileError> {
    if cfg!(not(all(target_pointer_width = "64", target_endian = "little"))) {
        return Err(CompileError::Unsupported("the JIT needs a 64-bit little-endian CPU".to_owned()));
    }
    let chosen = [
        // Kernels are optimised already, and Cranelift's own pass would double the time to compile them.
        ("opt_level", "none"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("unwind_info", "false"),
        ("use_colocated_libcalls", "false"),
        ("is_pic", "false"),
    ];
    let mut flags = settings::builder();
    for (name, value) in chosen {
        flags.set(name, value).map_err(|error| CompileError::Bug(error.to_string()))?;
    }
    let unsupported =
        |reason: &str| CompileError::Unsupported(format!("Cranelift cannot target this CPU: {reason}"));
    let target = cranelift_native::builder().map_err(unsupported)?;
    target.finish(settings::Flags::new(flags)).map_err(|error| unsupported(&error.to_string()))
}
