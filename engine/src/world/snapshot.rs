//! Reading a world as it was at one moment.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use super::WorldError;
use super::connection::{FILE, Stamp};
use super::database::Database;

/// How often a read starts again because a writer has overtaken it.
const ATTEMPTS: u32 = 8;

/// A world at one moment.
///
/// A reader that may not write has no way to hold back a writer that starts after it. If one changes the file, what
/// was read may be nonsense, so the snapshot moves to the present and reads again.
pub(super) struct Snapshot {
    folder: PathBuf,
    database: RefCell<Database>,
}

impl Snapshot {
    pub fn open(folder: &Path) -> Result<Self, WorldError> {
        Ok(Self { database: RefCell::new(Self::freeze(folder)?), folder: folder.into() })
    }

    fn freeze(folder: &Path) -> Result<Database, WorldError> {
        let path = folder.join(FILE);
        for _ in 0..ATTEMPTS {
            let before = Stamp::of(&path);
            let frozen = Database::frozen(folder);
            if frozen.is_ok() || Stamp::of(&path) == before {
                return frozen;
            }
        }
        Err(restless(folder))
    }

    /// Runs `read`, perhaps more than once, and returns a result that comes from one state of the world.
    pub fn read<T>(&self, mut read: impl FnMut(&Database) -> Result<T, WorldError>) -> Result<T, WorldError> {
        let mut database = self.database.borrow_mut();
        for _ in 0..ATTEMPTS {
            let result = read(&database);
            if !database.is_overtaken() {
                return result;
            }
            *database = Self::freeze(&self.folder)?;
        }
        Err(restless(&self.folder))
    }
}

fn restless(folder: &Path) -> WorldError {
    let reason = "writers keep changing it, and a reader that may not write cannot hold them back".to_owned();
    WorldError::Io { path: folder.join(FILE), reason }
}
