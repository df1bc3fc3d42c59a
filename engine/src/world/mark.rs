//! A witness of the last edit, outside SQLite's log.
//!
//! SQLite takes a damaged or missing log for one that a crash cut short, and silently goes back to an earlier commit.
//! Every row of `chunks` gets a higher number than all before it, so the number of the last edit shows that loss.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::WorldError;
use super::connection::LOG_FILE;

pub(super) const MARK_FILE: &str = "world.mark";

/// The writer's hold on the mark. Drop it after the last connection to the world.
pub(super) struct Mark {
    file: File,
    folder: PathBuf,
}

impl Mark {
    pub fn create(folder: &Path, last_row: i64) -> Result<Self, WorldError> {
        let path = folder.join(MARK_FILE);
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let mark = Self { file: file.map_err(|error| WorldError::io(&path, error))?, folder: folder.into() };
        mark.advance(last_row);
        Ok(mark)
    }

    /// Call this once `row` is on the disk. A mark that lags accuses nobody, so it needs no sync, and may fail.
    pub fn advance(&self, row: i64) {
        let write = |mut file: &File| -> io::Result<()> {
            file.rewind()?;
            file.write_all(&encode(row))
        };
        _ = write(&self.file);
    }

    /// A row that the world is known to have reached. A mark that is itself damaged says nothing.
    pub fn read(folder: &Path) -> Option<i64> {
        let bytes = fs::read(folder.join(MARK_FILE)).ok()?;
        let row = i64::from_le_bytes(*bytes.first_chunk()?);
        (bytes == encode(row)).then_some(row)
    }
}

fn encode(row: i64) -> Vec<u8> {
    let number = row.to_le_bytes();
    [&number[..], &crc32fast::hash(&number).to_le_bytes()].concat()
}

impl Drop for Mark {
    fn drop(&mut self) {
        if !self.folder.join(LOG_FILE).exists() {
            _ = fs::remove_file(self.folder.join(MARK_FILE));
        }
    }
}
