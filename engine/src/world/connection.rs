//! The ways to open a world's file, whatever may be done to it and to its folder.

use std::fs;
use std::path::Path;
use std::thread;
use std::time::{Duration, SystemTime};

use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};

use super::WorldError;

pub(super) const FILE: &str = "world.sqlite";
pub(super) const LOG_FILE: &str = "world.sqlite-wal";
const LOG_INDEX_FILE: &str = "world.sqlite-shm";

/// A reader that may not write cannot join a log while its writer is still making it, or is removing it.
const JOINING_ATTEMPTS: u32 = 50;
const BETWEEN_ATTEMPTS: Duration = Duration::from_millis(20);

/// On macOS, a plain sync leaves the data in the drive's cache. Readers need this too, because the last
/// connection to close moves the log into the file.
const FULL_SYNCS: &str =
    "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON;";

/// What shows that a file has been written to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self { length: metadata.len(), modified: metadata.modified().ok() })
    }
}

/// A connection that changes nothing. It comes with the file's stamp if it holds no locks, and so cannot keep a
/// writer from changing what it reads.
pub(super) fn for_reading(path: &Path) -> Result<(Connection, Option<Stamp>), WorldError> {
    let log = path.with_file_name(LOG_FILE);
    let failed = |error| WorldError::sqlite(path, error);
    let mut attempts = 0;
    loop {
        let stamp = Stamp::of(path);
        let connection = connect(path)?;
        // Reading a read-only file would make a read-only log, and leave it in the next writer's way.
        if !connection.is_readonly(MAIN_DB).map_err(failed)? || log.exists() {
            let first_read = connection.pragma_query_value(None, "user_version", |_| Ok(()));
            match first_read {
                Ok(()) => {
                    connection.execute_batch(FULL_SYNCS).map_err(failed)?;
                    connection.pragma_update(None, "query_only", true).map_err(failed)?;
                    return Ok((connection, None));
                }
                Err(error) if !lacks_permission(&error) || attempts == JOINING_ATTEMPTS => {
                    return Err(failed(error));
                }
                Err(_) => {}
            }
        }
        // Where there is no log, the file has every commit.
        if !log.exists() {
            return Ok((without_locks(path).map_err(failed)?, stamp));
        }
        attempts += 1;
        thread::sleep(BETWEEN_ATTEMPTS);
    }
}

fn lacks_permission(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen))
}

fn without_locks(path: &Path) -> rusqlite::Result<Connection> {
    let bytes = path.as_os_str().as_encoded_bytes();
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)
}

/// The writer's connection. The caller holds the folder's lock.
pub(super) fn for_writing(path: &Path) -> Result<Connection, WorldError> {
    let failed = |error| WorldError::sqlite(path, error);
    let connection = connect(path)?;
    if connection.is_readonly(MAIN_DB).map_err(failed)? {
        return Err(WorldError::Io { path: path.into(), reason: "it is read-only".to_owned() });
    }
    make_log_writable(path);
    connection.execute_batch(FULL_SYNCS).map_err(failed)?;
    connection.execute_batch("PRAGMA journal_mode = WAL").map_err(failed)?;
    Ok(connection)
}

/// SQLite gives a log the permissions that its file had at the time, which may have been read-only.
fn make_log_writable(path: &Path) {
    let Ok(of_the_file) = fs::metadata(path) else { return };
    for log in [LOG_FILE, LOG_INDEX_FILE].map(|name| path.with_file_name(name)) {
        if fs::metadata(&log).is_ok_and(|metadata| metadata.permissions().readonly()) {
            // If the log is another user's, the first write says so.
            _ = fs::set_permissions(&log, of_the_file.permissions());
        }
    }
}

/// Opens the file for writing if that is allowed, and otherwise for reading. Nothing is read yet.
pub(super) fn connect(path: &Path) -> Result<Connection, WorldError> {
    // SQLite takes a relative path that starts with `file:` for a URI.
    let absolute = std::path::absolute(path).map_err(|error| WorldError::io(path, error))?;
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Connection::open_with_flags(absolute, flags).map_err(|error| WorldError::sqlite(path, error))
}
