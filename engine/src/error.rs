//! The crate's error.

use std::fmt;

use orogen_frontend::diagnostic::LoadError;

use crate::{Diagnostic, InvalidChunk, LimitExceeded};

/// Why something failed. After a failed read its output is unspecified, and the reader stays usable.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The packs could not be opened, or a file that is needed has a mistake. There is at least one error,
    /// and any warnings follow the errors.
    #[error("{}", errors(.0))]
    Pack(Vec<Diagnostic>),
    /// A graph or a read went past one of the [`Limits`](crate::Limits).
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
    /// The request makes no sense, such as a buffer of the wrong length.
    #[error("{0}")]
    Request(String),
    /// The cancellation flag was raised.
    #[error("the work was cancelled")]
    Cancelled,
    /// A bug in Orogen, such as a panic in its compiler or in a routine that compiled code calls. Neither the packs
    /// nor the request are at fault.
    #[error("a bug in Orogen: {0}")]
    Internal(String),
}

impl Error {
    /// The limit that was passed, whether in loading or later.
    pub fn limit(&self) -> Option<&LimitExceeded> {
        match self {
            Self::Pack(diagnostics) => diagnostics.iter().find_map(|diagnostic| diagnostic.0.limit.as_ref()),
            Self::Limit(limit) => Some(limit),
            _ => None,
        }
    }
}

fn errors(diagnostics: &[Diagnostic]) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let mut errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).enumerate();
        errors.try_for_each(|(index, error)| write!(f, "{}{error}", if index == 0 { "" } else { "\n" }))
    })
}

#[doc(hidden)]
impl From<LoadError> for Error {
    fn from(error: LoadError) -> Self {
        Self::Pack(Diagnostic::all(error.diagnostics))
    }
}

#[doc(hidden)]
impl From<orogen_runtime::Error> for Error {
    fn from(error: orogen_runtime::Error) -> Self {
        match error {
            orogen_runtime::Error::Limit(limit) => Self::Limit(limit),
            orogen_runtime::Error::Request(message) => Self::Request(message),
            orogen_runtime::Error::Cancelled => Self::Cancelled,
            orogen_runtime::Error::Internal(cause) => Self::Internal(cause),
        }
    }
}

impl From<InvalidChunk> for Error {
    fn from(error: InvalidChunk) -> Self {
        Self::Request(error.to_string())
    }
}
