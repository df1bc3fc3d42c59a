//! How functions and terrain are loaded.

use std::ffi::c_char;

use orogen::{Backend, Error, Options, Simd};

use crate::argument::optional_text;
use crate::status::invalid;

/// Flags that say how to evaluate. 0 is the fastest way, and none changes a value.
pub type OrogenFlags = u32;

/// Generate no machine code. Without this, the interpreter is used only where executable memory is refused.
pub const OROGEN_INTERPRETER: OrogenFlags = 1;
/// Use the slow reference evaluator, which is there to check the others. It overrides `OROGEN_INTERPRETER`.
pub const OROGEN_REFERENCE: OrogenFlags = 2;
/// Use neither AVX2 nor AVX-512.
pub const OROGEN_SCALAR: OrogenFlags = 4;
/// Skip no work on the strength of bounds.
pub const OROGEN_NO_PRUNE: OrogenFlags = 8;

/// # Safety
/// `settings` is as [`optional_text`] needs it.
pub(crate) unsafe fn options(settings: *const c_char, flags: OrogenFlags) -> Result<Options, Error> {
    let unknown = flags & !(OROGEN_INTERPRETER | OROGEN_REFERENCE | OROGEN_SCALAR | OROGEN_NO_PRUNE);
    if unknown != 0 {
        return Err(invalid(format!("`flags` has the unknown bits {unknown:#x}")));
    }
    let has = |flag| flags & flag != 0;
    let mut options = Options::default();
    // SAFETY: the contract is the same.
    options.settings = unsafe { optional_text(settings, "settings") }?.map(str::to_owned);
    options.prune = !has(OROGEN_NO_PRUNE);
    if has(OROGEN_SCALAR) {
        options.simd = Simd::Scalar;
    }
    if has(OROGEN_REFERENCE) {
        options.backend = Backend::Reference;
    } else if has(OROGEN_INTERPRETER) {
        options.backend = Backend::Interpreter;
    }
    Ok(options)
}
