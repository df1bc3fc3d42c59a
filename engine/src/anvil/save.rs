//! The folder of a save, which an export changes only if an export of the same world made it.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::chunk::ChunkFormat;
use super::level::{GENERATORS_FILE, LEVEL_FILE, Level};
use super::setup::Setup;
use super::{ExportError, files, region};

const RECEIPT_FILE: &str = "orogen-export.json";
const LOCK_FILE: &str = "orogen-export.lock";
/// The game and its editors make this as they open a save, and leave it there.
const SESSION_FILE: &str = "session.lock";

/// Fingerprints of what one dimension's chunks come from.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Contents {
    /// Of what generates them.
    pub terrain: u32,
    /// Of a stored world's chunks, which change as it is played.
    pub revision: u32,
}

/// What was exported into a folder. It is written before anything else.
#[derive(Serialize, Deserialize)]
struct Receipt {
    game: String,
    seed: i64,
    finished: bool,
    /// The fingerprint of the packs and of the dimensions' definitions.
    setup: u32,
    dimensions: BTreeMap<String, Contents>,
    /// The fingerprint of `level.dat`, once there is one.
    level: Option<u32>,
}

/// A folder that this export may write to.
pub(super) struct Save {
    folder: PathBuf,
    regions: PathBuf,
    receipt: Receipt,
    lock: File,
}

impl Save {
    pub fn claim(
        folder: &Path,
        setup: &Setup,
        format: &ChunkFormat,
        contents: Contents,
    ) -> Result<Self, ExportError> {
        let regions = files::inside(folder, &format.release.region_folder(&setup.dimension))?;
        let wanted = Receipt {
            game: format.release.name.to_owned(),
            seed: setup.seed,
            finished: format.finished,
            setup: setup.fingerprint(),
            dimensions: BTreeMap::from([(setup.dimension.clone(), contents)]),
            level: None,
        };
        // Not even the lock is put into a foreign folder. Under the lock, the answer can no longer change.
        earlier_receipt(folder, &wanted)?;
        let lock = lock(folder)?;
        let receipt = earlier_receipt(folder, &wanted)?.unwrap_or(wanted);
        let mut save = Self { folder: folder.into(), regions, receipt, lock };

        let earlier = save.receipt.dimensions.insert(setup.dimension.clone(), contents);
        if earlier.is_some_and(|earlier| earlier != contents) {
            save.remove_chunks()?;
        }
        save.write_receipt()?;
        fs::create_dir_all(&save.regions).map_err(ExportError::io(&save.regions))?;
        Ok(save)
    }

    /// The folder of the exported dimension's region files.
    pub fn regions(&self) -> &Path {
        &self.regions
    }

    pub fn has_level(&self) -> bool {
        self.folder.join(LEVEL_FILE).exists()
    }

    /// Writes all but the chunks.
    pub fn complete(&mut self, level: &Level<'_>) -> Result<(), ExportError> {
        level.setup.packs.iter().try_for_each(|pack| pack.write(&self.folder))?;
        if let Some(generators) = level.generators_file()? {
            files::replace(&self.folder.join(GENERATORS_FILE), &generators)?;
        }
        let bytes = level.level_file()?;
        self.receipt.level = Some(files::fingerprint([&bytes]));
        self.write_receipt()?;
        files::replace(&self.folder.join(LEVEL_FILE), &bytes)
    }

    fn write_receipt(&self) -> Result<(), ExportError> {
        let json = serde_json::to_vec_pretty(&self.receipt).map_err(ExportError::internal)?;
        files::replace(&self.folder.join(RECEIPT_FILE), &json)
    }

    /// The stored world has changed since its last export, so any chunk may be out of date.
    fn remove_chunks(&self) -> Result<(), ExportError> {
        for path in entries(&self.regions)?.iter().filter(|path| region::holds_chunks(path)) {
            fs::remove_file(path).map_err(ExportError::io(path))?;
        }
        Ok(())
    }
}

impl Drop for Save {
    /// Closing is not enough while a child that another thread has just forked shares the file.
    fn drop(&mut self) {
        _ = self.lock.unlock();
    }
}

fn lock(folder: &Path) -> Result<File, ExportError> {
    let path = folder.join(LOCK_FILE);
    files::make_parent(&path)?;
    let file = File::options().write(true).create(true).truncate(false).open(&path);
    let file = file.map_err(ExportError::io(&path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(occupied(folder, "another export is writing there")),
        Err(TryLockError::Error(error)) => Err(ExportError::io(&path)(error)),
    }
}

/// The receipt of an export that `wanted` may continue, or none if the folder is free. Anything else is an error.
fn earlier_receipt(folder: &Path, wanted: &Receipt) -> Result<Option<Receipt>, ExportError> {
    let path = folder.join(RECEIPT_FILE);
    let Some(json) = read_if_present(&path)? else {
        let leftovers = [folder.join(LOCK_FILE), files::draft_of(&path)];
        let is_free = entries(folder)?
            .iter()
            .all(|entry| leftovers.iter().any(|own| own.file_name() == entry.file_name()));
        return if is_free {
            Ok(None)
        } else {
            Err(occupied(folder, "it holds files that Orogen did not export"))
        };
    };
    let receipt: Receipt = serde_json::from_slice(&json)
        .map_err(|error| occupied(folder, format!("its {RECEIPT_FILE} cannot be understood: {error}")))?;

    let level = read_if_present(&folder.join(LEVEL_FILE))?.map(|bytes| files::fingerprint([bytes]));
    if folder.join(SESSION_FILE).exists() || level.is_some_and(|level| Some(level) != receipt.level) {
        return Err(occupied(
            folder,
            "the game or another program has opened this save since it was exported",
        ));
    }
    match receipt.difference(wanted) {
        Some(difference) => Err(occupied(folder, format!("it holds an export {difference}"))),
        None => Ok(Some(receipt)),
    }
}

impl Receipt {
    /// Why the chunks of `wanted` would not fit this export's.
    fn difference(&self, wanted: &Self) -> Option<String> {
        let has_other_terrain = |(id, wanted): (&String, &Contents)| {
            self.dimensions.get(id).is_some_and(|own| own.terrain != wanted.terrain)
        };
        if self.game != wanted.game {
            Some(format!("for {}", self.game))
        } else if self.seed != wanted.seed {
            Some(format!("with the seed {}", self.seed))
        } else if self.finished != wanted.finished {
            Some(format!("whose chunks are {}marked as finished", if self.finished { "" } else { "not " }))
        } else if self.setup != wanted.setup || wanted.dimensions.iter().any(has_other_terrain) {
            Some("of another world, or with other packs or settings".to_owned())
        } else {
            None
        }
    }
}

fn occupied(folder: &Path, reason: impl Into<String>) -> ExportError {
    ExportError::Occupied { folder: folder.into(), reason: reason.into() }
}

fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, ExportError> {
    match fs::read(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        bytes => bytes.map(Some).map_err(ExportError::io(path)),
    }
}

/// What a folder holds. An absent one holds nothing, and an empty path is the current one.
fn entries(folder: &Path) -> Result<Vec<PathBuf>, ExportError> {
    match fs::read_dir(folder.join(".")) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        entries => {
            let paths = entries.and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
            paths.map_err(ExportError::io(folder))
        }
    }
}
