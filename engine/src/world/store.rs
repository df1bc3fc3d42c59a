//! The one writer of a world's file, which commits new chunks in batches.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::database::{Database, Record};
use super::{WorldError, lock};

const COMMIT_INTERVAL: Duration = Duration::from_millis(100);
/// A batch of this size is committed without waiting for the interval.
const BATCH_BYTES: usize = 1 << 20;
/// With this much unsaved, whoever adds a chunk waits for the disk.
const BACKLOG_BYTES: usize = 4 << 20;

/// The right to write a world. The system takes it back when the process ends, however it ends.
pub(super) struct FolderLock(File);

impl FolderLock {
    pub fn take(folder: &Path) -> Result<Self, WorldError> {
        let path = folder.join("world.lock");
        let file = File::options().create(true).append(true).open(&path);
        let file = file.map_err(|error| WorldError::io(&path, error))?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => Err(WorldError::Locked(folder.into())),
            Err(TryLockError::Error(error)) => Err(WorldError::io(&path, error)),
        }
    }
}

impl Drop for FolderLock {
    /// Closing is not enough while a child that another thread has just forked shares the file.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

pub(super) struct Store {
    pub shared: Arc<Shared>,
    reader: Mutex<Database>,
    committer: Option<Committer>,
    /// Last, so that it outlives both connections.
    _lock: FolderLock,
}

/// The thread that commits new chunks. It ends when `wake` is dropped.
struct Committer {
    wake: SyncSender<()>,
    thread: JoinHandle<()>,
}

pub(super) struct Shared {
    pub writer: Mutex<Database>,
    unsaved: Mutex<Unsaved>,
}

/// New chunks. Each stays here until it is in the file, so it can be found at every moment.
#[derive(Default)]
struct Unsaved {
    records: FxHashMap<[i32; 2], Arc<Record>>,
    bytes: usize,
    last_commit_failed: bool,
}

impl Store {
    pub fn open(folder: &Path, lock: FolderLock) -> Result<Self, WorldError> {
        let writer = Mutex::new(Database::open(folder)?.for_writing()?);
        let reader = Mutex::new(Database::open(folder)?);
        let shared = Arc::new(Shared { writer, unsaved: Mutex::default() });

        let (wake, woken) = mpsc::sync_channel(1);
        let theirs = Arc::clone(&shared);
        let thread = thread::Builder::new().name("orogen-commit".into()).spawn(move || {
            while woken.recv_timeout(COMMIT_INTERVAL) != Err(RecvTimeoutError::Disconnected) {
                // After a failure the next `add` commits for itself, and so gets the error.
                _ = theirs.commit(&[]);
            }
        });
        let thread = thread.map_err(|error| WorldError::io(folder, error))?;
        Ok(Self { shared, reader, committer: Some(Committer { wake, thread }), _lock: lock })
    }

    pub fn get(&self, position: [i32; 2]) -> Result<Option<Record>, WorldError> {
        let unsaved = lock(&self.shared.unsaved).records.get(&position).cloned();
        match unsaved {
            Some(record) => Ok(Some(Record::clone(&record))),
            None => lock(&self.reader).get(position),
        }
    }

    /// Those of `positions` that have no chunk in the file.
    pub fn missing(&self, positions: &[[i32; 2]]) -> Result<Vec<[i32; 2]>, WorldError> {
        lock(&self.reader).missing(positions)
    }

    /// Queues a chunk that the world does not have yet.
    pub fn add(&self, record: Record) -> Result<(), WorldError> {
        let mut unsaved = lock(&self.shared.unsaved);
        if unsaved.last_commit_failed || unsaved.bytes >= BACKLOG_BYTES {
            drop(unsaved);
            self.shared.commit(&[])?;
            unsaved = lock(&self.shared.unsaved);
        }
        unsaved.bytes += record.data.len();
        unsaved.records.insert(record.position, Arc::new(record));
        if unsaved.bytes >= BATCH_BYTES
            && let Some(committer) = &self.committer
        {
            _ = committer.wake.try_send(());
        }
        Ok(())
    }
}

impl Shared {
    /// Puts every queued chunk and all of `edited` on the disk, or none of them.
    pub fn commit(&self, edited: &[Record]) -> Result<(), WorldError> {
        let writer = lock(&self.writer);
        let mut batch: Vec<_> = lock(&self.unsaved).records.values().cloned().collect();
        if batch.is_empty() && edited.is_empty() {
            return Ok(());
        }
        batch.sort_unstable_by_key(|record| record.position);
        let written = writer.write(&batch, edited);

        let mut unsaved = lock(&self.unsaved);
        unsaved.last_commit_failed = written.is_err();
        written?;
        for record in &batch {
            unsaved.records.remove(&record.position);
            unsaved.bytes -= record.data.len();
        }
        Ok(())
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if let Some(Committer { wake, thread }) = self.committer.take() {
            drop(wake);
            _ = thread.join();
        }
        _ = self.shared.commit(&[]);
    }
}
