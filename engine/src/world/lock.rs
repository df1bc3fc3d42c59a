//! The right to write a world, and the proof that its files are still the ones that were opened.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::WorldError;

pub(super) const LOCK_FILE: &str = "world.lock";

/// The right to write a world. The system takes it back when the process ends, however it ends.
///
/// Every release locks `world.lock`. Deleting that file must not let a second writer in, so Unix locks the folder
/// too, and Windows forbids the deletion.
pub(super) struct FolderLock(Vec<File>);

impl FolderLock {
    pub fn take(folder: &Path) -> Result<Self, WorldError> {
        let mut held = Self(Vec::new());
        #[cfg(unix)]
        if let Ok(handle) = File::open(folder) {
            match handle.try_lock() {
                Ok(()) => held.0.push(handle),
                Err(TryLockError::WouldBlock) => return Err(WorldError::Locked(folder.into())),
                // Not every file system can lock a folder.
                Err(TryLockError::Error(_)) => {}
            }
        }
        let path = folder.join(LOCK_FILE);
        let file = lock_file_options().open(&path).map_err(|error| WorldError::io(&path, error))?;
        match file.try_lock() {
            Ok(()) => held.0.push(file),
            Err(TryLockError::WouldBlock) => return Err(WorldError::Locked(folder.into())),
            Err(TryLockError::Error(error)) => return Err(WorldError::io(&path, error)),
        }
        Ok(held)
    }
}

/// Windows cannot lock a file that is open only for appending.
fn lock_file_options() -> fs::OpenOptions {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    #[cfg(windows)]
    {
        const FILE_SHARE_READ: u32 = 1;
        const FILE_SHARE_WRITE: u32 = 2;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, FILE_SHARE_READ | FILE_SHARE_WRITE);
    }
    options
}

impl Drop for FolderLock {
    /// Closing is not enough while a child that another thread has just forked shares the files.
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|file| _ = file.unlock());
    }
}

/// A file that is open for writing. If its name comes to mean another file or none, what is written to it is lost.
pub(super) struct Tether {
    path: PathBuf,
    identity: Option<[u64; 2]>,
}

impl Tether {
    pub fn new(path: PathBuf) -> Self {
        Self { identity: identity(&path), path }
    }

    pub fn check(&self) -> Result<(), WorldError> {
        if self.identity.is_none() || self.identity == identity(&self.path) {
            return Ok(());
        }
        let reason = "it was deleted, moved or replaced while the world was open".to_owned();
        Err(WorldError::Io { path: self.path.clone(), reason })
    }
}

/// The file is not opened, because closing it again would release SQLite's locks.
#[cfg(unix)]
fn identity(path: &Path) -> Option<[u64; 2]> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().map(|metadata| [metadata.dev(), metadata.ino()])
}

/// Windows does not let go of the name of a file that SQLite has open.
#[cfg(not(unix))]
fn identity(_: &Path) -> Option<[u64; 2]> {
    None
}
