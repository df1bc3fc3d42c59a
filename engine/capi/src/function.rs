//! Loaded density functions.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use orogen::{Function, Precision};

use crate::argument::{required, text, warnings_text};
use crate::options::{OrogenFlags, options};
use crate::packs::OrogenPacks;
use crate::status::{OrogenError, OrogenStatus, create, destroy, guard, invalid};
use crate::terrain::OrogenSettings;

/// A density function, for every seed and thread.
pub struct OrogenFunction {
    pub(crate) function: Function,
    warnings: CString,
}

impl OrogenFunction {
    pub(crate) fn new(function: Function) -> Self {
        Self { warnings: warnings_text(function.warnings()), function }
    }
}

/// Loads a function. `name` is an id, an entry of the settings such as `noise_router.final_density`, a JSON
/// object, or the path of a file ending in `.json`: do not pass on names from people who may not read your files.
///
/// `settings` is the id of the noise settings. NULL stands for `minecraft:overworld`, or `orogen:overworld`
/// with Orogen's own pack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_function_load(
    packs: Option<&OrogenPacks>,
    name: *const c_char,
    settings: *const c_char,
    flags: OrogenFlags,
    out: Option<&mut MaybeUninit<Option<Box<OrogenFunction>>>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    create(out, error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let name = unsafe { text(name, "name") }?;
        // SAFETY: likewise.
        let options = unsafe { options(settings, flags) }?;
        required(packs, "packs")?.packs.function(name, &options).map(OrogenFunction::new)
    })
}

/// Frees a function. Its code stays until its samplers are freed too.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_function_free(function: Option<Box<OrogenFunction>>) {
    destroy(function);
}

/// What is odd about the files that it reaches, as text for a log. It is empty if nothing is, and for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_function_warnings(function: Option<&OrogenFunction>) -> *const c_char {
    function.map_or(c"", |function| &function.warnings).as_ptr()
}

/// Whether it computes in `double`, as before 26.3, and not in `float`. For NULL it is false.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_function_is_double(function: Option<&OrogenFunction>) -> bool {
    function.is_some_and(|function| function.function.precision() == Precision::Double)
}

/// The noise settings that it was loaded with. It is an error if there were none.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_function_settings(
    function: Option<&OrogenFunction>,
    out: Option<&mut MaybeUninit<OrogenSettings>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        let settings = required(function, "function")?.function.settings();
        let settings = settings.ok_or_else(|| invalid("the function was loaded without noise settings"))?;
        required(out, "out")?.write(settings.into());
        Ok(())
    })
}
