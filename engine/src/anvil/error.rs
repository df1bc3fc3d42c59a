//! Why an export can fail.

use std::io;
use std::path::{Path, PathBuf};

/// Why an export failed. After the cause is mended, the same export resumes.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The folder holds something that this export must not change. Nothing was written.
    #[error("will not write into {}: {reason}; choose another folder", folder.display())]
    #[non_exhaustive]
    Occupied {
        /// The folder.
        folder: PathBuf,
        /// What it holds.
        reason: String,
    },
    /// A file could not be read or written.
    #[error("cannot use {}: {reason}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        reason: String,
    },
    /// The stored world could not be read.
    #[cfg(feature = "world")]
    #[error(transparent)]
    World(#[from] crate::world::WorldError),
    /// The request makes no sense, or the packs or the generator failed.
    #[error(transparent)]
    Engine(#[from] crate::Error),
}

impl ExportError {
    /// For `map_err`.
    pub(super) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Io { path: path.into(), reason: error.to_string() }
    }

    /// An encoder has refused what Orogen made for it.
    pub(super) fn internal(cause: impl ToString) -> Self {
        crate::Error::Internal(cause.to_string()).into()
    }
}
