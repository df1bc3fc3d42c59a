//! Why a read can fail.

use orogen_frontend::limits::LimitExceeded;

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
}
