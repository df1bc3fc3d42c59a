//! Stopping work from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::status::destroy;

/// A flag that stops the work of the samplers and fillers that were given it.
#[derive(Default)]
pub struct OrogenCancel(Arc<AtomicBool>);

impl OrogenCancel {
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        self.0.clone()
    }
}

/// A flag that is not raised. It is never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_cancel_new() -> Box<OrogenCancel> {
    Box::default()
}

/// Raises or lowers a flag, from any thread. For NULL it does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_cancel_set(cancel: Option<&OrogenCancel>, raised: bool) {
    if let Some(cancel) = cancel {
        cancel.0.store(raised, Ordering::Relaxed);
    }
}

/// Frees a flag. Those that were given it go on seeing its last state.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_cancel_free(cancel: Option<Box<OrogenCancel>>) {
    destroy(cancel);
}
