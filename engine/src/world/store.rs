//! The one writer of a world's file, which commits new chunks in batches.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::connection::{FILE, LOG_FILE};
use super::database::Database;
use super::lock::{FolderLock, Tether};
use super::mark::Mark;
use super::record::Record;
use super::{WorldError, lock};

const COMMIT_INTERVAL: Duration = Duration::from_millis(100);
/// A batch of this size is committed without waiting for the interval.
const BATCH_BYTES: usize = 1 << 20;
/// With this much unsaved, whoever adds a chunk waits for the disk.
const BACKLOG_BYTES: usize = 4 << 20;

pub(super) struct Store {
    reader: Mutex<Database>,
    pub shared: Arc<Shared>,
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
    tethers: [Tether; 2],
    /// After the writer, so that it outlives both connections.
    mark: Mark,
}

/// New chunks. Each stays here until it is in the file, so it can be found at every moment.
#[derive(Default)]
struct Unsaved {
    records: FxHashMap<[i32; 2], Arc<Record>>,
    bytes: usize,
    /// The size of the file without them.
    saved_bytes: u64,
    last_commit_failed: bool,
}

impl Store {
    pub fn open(folder: &Path, lock: FolderLock) -> Result<Self, WorldError> {
        // The host may change its directory while the world is open.
        let absolute = std::path::absolute(folder).map_err(|error| WorldError::io(folder, error))?;
        let writer = Database::for_writing(folder)?;
        let reader = Mutex::new(writer.companion()?);
        let shared = Arc::new(Shared {
            unsaved: Mutex::new(Unsaved { saved_bytes: writer.bytes()?, ..Unsaved::default() }),
            tethers: [FILE, LOG_FILE].map(|name| Tether::new(absolute.join(name))),
            mark: Mark::create(&absolute, writer.last_row()?)?,
            writer: Mutex::new(writer),
        });

        let (wake, woken) = mpsc::sync_channel(1);
        let theirs = Arc::clone(&shared);
        let thread = thread::Builder::new().name("orogen-commit".into()).spawn(move || {
            while woken.recv_timeout(COMMIT_INTERVAL) != Err(RecvTimeoutError::Disconnected) {
                // After a failure the next `make_room` commits for itself, and so gets the error.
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

    /// Whether the file has a chunk.
    pub fn has_saved(&self, position: [i32; 2]) -> Result<bool, WorldError> {
        lock(&self.reader).contains(position)
    }

    /// About how large the file is once all is committed.
    pub fn bytes(&self) -> u64 {
        let unsaved = lock(&self.shared.unsaved);
        unsaved.saved_bytes + unsaved.bytes as u64
    }

    /// Waits until another chunk may be queued. It fails for as long as commits do.
    pub fn make_room(&self) -> Result<(), WorldError> {
        let unsaved = lock(&self.shared.unsaved);
        let must_commit = unsaved.last_commit_failed || unsaved.bytes >= BACKLOG_BYTES;
        drop(unsaved);
        if must_commit { self.shared.commit(&[]) } else { Ok(()) }
    }

    /// Queues a chunk that the world does not have yet.
    pub fn add(&self, record: Record) {
        let mut unsaved = lock(&self.shared.unsaved);
        unsaved.bytes += record.data.len();
        unsaved.records.insert(record.position, Arc::new(record));
        if unsaved.bytes >= BATCH_BYTES
            && let Some(committer) = &self.committer
        {
            _ = committer.wake.try_send(());
        }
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
        let written =
            self.tethers.iter().try_for_each(Tether::check).and_then(|()| writer.write(&batch, edited));
        if written.is_ok() && !edited.is_empty() {
            self.mark.advance(writer.connection.last_insert_rowid());
        }
        let saved_bytes = writer.bytes();

        let mut unsaved = lock(&self.unsaved);
        unsaved.last_commit_failed = written.is_err();
        written?;
        unsaved.saved_bytes = saved_bytes.unwrap_or(unsaved.saved_bytes);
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
