//! Why a read can fail.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use orogen_ir::LimitExceeded;

/// A failed read. The output buffer's contents are then unspecified, and the context stays usable.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The graph or the request went past a limit.
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
    /// The request makes no sense, such as a buffer of the wrong length.
    #[error("{0}")]
    Request(String),
    /// The context's cancellation flag was raised.
    #[error("the read was cancelled")]
    Cancelled,
    /// The compiler or a routine went wrong, through no fault of the graph or the request.
    #[error("a bug in Orogen: {0}")]
    Internal(String),
}

impl Error {
    /// The error for a panic in Orogen's own code.
    pub(crate) fn of_panic(payload: &(dyn Any + Send)) -> Self {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let literal = payload.downcast_ref::<&str>().copied();
        Self::Internal(formatted.or(literal).unwrap_or("no cause was given").to_owned())
    }
}

/// Runs `work`, and turns a panic in it into [`Error::Internal`]. It must change nothing that outlives it.
pub(crate) fn contain<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| Err(Error::of_panic(&*payload)))
}
