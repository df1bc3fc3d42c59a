//! Failures, and the guard that keeps panics on this side of the boundary.

#[cfg(test)]
mod tests;

use std::any::Any;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{self, AssertUnwindSafe};

use orogen::Error;

use crate::argument::{c_string, required};

/// How a call ended. Later revisions may add failures.
pub type OrogenStatus = i32;

/// Success.
pub const OROGEN_OK: OrogenStatus = 0;
/// An argument makes no sense, such as NULL or a buffer of the wrong length.
pub const OROGEN_ERROR_ARGUMENT: OrogenStatus = 1;
/// A pack could not be opened, or a file that is needed has a mistake.
pub const OROGEN_ERROR_PACK: OrogenStatus = 2;
/// A pack or a read went past a limit, which the message names.
pub const OROGEN_ERROR_LIMIT: OrogenStatus = 3;
/// The cancellation flag is raised.
pub const OROGEN_ERROR_CANCELLED: OrogenStatus = 4;
/// A bug in Orogen. Free any handle that the call did not take as `const`.
pub const OROGEN_ERROR_INTERNAL: OrogenStatus = 5;

/// Why a call failed.
#[derive(Debug)]
pub struct OrogenError {
    status: OrogenStatus,
    message: CString,
}

impl OrogenError {
    fn of_panic(payload: &(dyn Any + Send)) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no cause was given");
        Error::Internal(cause.to_owned()).into()
    }
}

impl From<Error> for OrogenError {
    fn from(error: Error) -> Self {
        let status = match &error {
            _ if error.limit().is_some() => OROGEN_ERROR_LIMIT,
            Error::Pack(_) => OROGEN_ERROR_PACK,
            Error::Request(_) => OROGEN_ERROR_ARGUMENT,
            Error::Cancelled => OROGEN_ERROR_CANCELLED,
            _ => OROGEN_ERROR_INTERNAL,
        };
        Self { status, message: c_string(&error.to_string()) }
    }
}

pub(crate) fn invalid(message: impl Into<String>) -> Error {
    Error::Request(message.into())
}

/// Runs the body of an exported function, and turns its error or panic into a status.
pub(crate) fn guard(
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
    body: impl FnOnce() -> Result<(), Error>,
) -> OrogenStatus {
    // What a panic may leave half changed is a handle that the caller is told to free.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| body().err().map(OrogenError::from)));
    let failure = outcome.unwrap_or_else(|payload| Some(OrogenError::of_panic(&*payload)));
    let status = failure.as_ref().map_or(OROGEN_OK, |failure| failure.status);
    if let Some(error) = error {
        error.write(failure.map(Box::new));
    }
    status
}

/// As [`guard`], for a function that makes a handle. `out` is null unless it succeeds.
pub(crate) fn create<T>(
    out: Option<&mut MaybeUninit<Option<Box<T>>>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
    body: impl FnOnce() -> Result<T, Error>,
) -> OrogenStatus {
    guard(error, || {
        let out = required(out, "out")?.write(None);
        *out = Some(Box::new(body()?));
        Ok(())
    })
}

/// Frees a handle. A panic can only leak a part of it, and there is no status to report that in.
pub(crate) fn destroy<T>(handle: Option<Box<T>>) {
    guard(None, || {
        drop(handle);
        Ok(())
    });
}

/// The message, which may have many lines. For NULL it is empty.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_error_message(error: Option<&OrogenError>) -> *const c_char {
    error.map_or(c"", |error| &error.message).as_ptr()
}

/// Frees an error.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_error_free(error: Option<Box<OrogenError>>) {
    destroy(error);
}
