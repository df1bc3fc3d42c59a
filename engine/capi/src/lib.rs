//! Orogen's C ABI, for servers in C, C++, Java or Go.
//!
//! `include/orogen.h` is generated from this crate. Its head states the rules for pointers, errors and threads,
//! which are the safety contract of every function here.
//!
//! Handles cross the boundary as `Option<&T>`, `Option<&mut T>` and `Option<Box<T>>`, which are laid out as
//! nullable pointers. Only text and arrays are raw, and `argument` alone reads those.
#![expect(clippy::missing_safety_doc, reason = "the header states one contract for all functions")]

mod argument;
mod beardifier;
mod biomes;
mod cancel;
mod chunk;
mod dimension;
mod filler;
mod function;
mod options;
mod packs;
mod sampler;
mod status;
mod terrain;
#[cfg(test)]
mod tests;

use std::ffi::c_char;
use std::mem::MaybeUninit;

pub use self::beardifier::*;
pub use self::biomes::*;
pub use self::cancel::*;
pub use self::chunk::*;
pub use self::dimension::*;
pub use self::filler::*;
pub use self::function::*;
pub use self::options::*;
pub use self::packs::*;
pub use self::sampler::*;
pub use self::status::*;
pub use self::terrain::*;
use crate::argument::{required, text};

/// The revision of the ABI in this header. Later ones only add to it.
pub const OROGEN_ABI_VERSION: u32 = 2;

/// The revision of the ABI in the library, which must be at least the header's.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_abi_version() -> u32 {
    OROGEN_ABI_VERSION
}

/// The library's release, such as `0.1.0`.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Reads a seed as the game does. Blank text, for which the game picks one at random, is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_parse_seed(
    seed_text: *const c_char,
    seed: Option<&mut MaybeUninit<i64>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let parsed = orogen::parse_seed(unsafe { text(seed_text, "seed_text") }?);
        required(seed, "seed")?.write(parsed.ok_or_else(|| invalid("the seed is blank"))?);
        Ok(())
    })
}
