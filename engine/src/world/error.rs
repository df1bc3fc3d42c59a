//! Why work on a world can fail.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

use super::FORMAT;

/// Why work on a world failed. None of these changes or removes anything that is stored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WorldError {
    /// The folder has no world.
    #[error("there is no world in {}", .0.display())]
    Missing(PathBuf),
    /// The folder has a world already.
    #[error("there is already a world in {}", .0.display())]
    Exists(PathBuf),
    /// Another [`World`](super::World) has the folder open, in this process or another.
    #[error("the world in {} is in use by another writer", .0.display())]
    Locked(PathBuf),
    /// A later release wrote the world.
    #[error("{} has format {format}, which is newer than this Orogen's {FORMAT}; upgrade Orogen", path.display())]
    #[non_exhaustive]
    NewerFormat {
        /// The world's file.
        path: PathBuf,
        /// Its format.
        format: i64,
    },
    /// The world's file is not a world, or is damaged outside any one chunk.
    #[error("{} is damaged: {reason}", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The world's file.
        path: PathBuf,
        /// What is wrong.
        reason: String,
    },
    /// One chunk is damaged. It is kept as it is and never regenerated, and the others stay usable.
    #[error("chunk {},{} in {} is damaged: {reason}", chunk[0], chunk[1], path.display())]
    #[non_exhaustive]
    DamagedChunk {
        /// The world's file.
        path: PathBuf,
        /// The chunk's `[x, z]`.
        chunk: [i32; 2],
        /// What is wrong.
        reason: String,
    },
    /// The disk is full. The world carries on once there is room.
    #[error("cannot write {}: the disk is full", .0.display())]
    Full(PathBuf),
    /// The world has reached [`max_bytes`](super::WorldOptions::max_bytes), so it gets no new chunks.
    #[error("{} has reached its limit of {limit} bytes, so no more terrain is generated", path.display())]
    #[non_exhaustive]
    TooLarge {
        /// The world's file.
        path: PathBuf,
        /// The limit in bytes.
        limit: u64,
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
    /// The request makes no sense, or the generator failed.
    #[error(transparent)]
    Engine(#[from] crate::Error),
}

impl WorldError {
    pub(super) fn request(message: String) -> Self {
        Self::Engine(crate::Error::Request(message))
    }

    pub(super) fn damaged(path: &Path, reason: impl ToString) -> Self {
        Self::Damaged { path: path.into(), reason: reason.to_string() }
    }

    pub(super) fn io(path: &Path, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::Full(path.into()),
            _ => Self::Io { path: path.into(), reason: error.to_string() },
        }
    }

    pub(super) fn sqlite(path: &Path, error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full(path.into()),
            // The statements are fixed, so one that is wrong or reads the wrong type has met a wrong table.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) | None => {
                Self::damaged(path, error)
            }
            Some(_) => Self::Io { path: path.into(), reason: error.to_string() },
        }
    }
}
