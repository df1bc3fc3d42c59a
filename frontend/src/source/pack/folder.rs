//! Packs that are folders.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::tree::{Fault, Kind, read_up_to};
use super::{Tally, lock};

/// A folder on disk. Only the parts that are asked for are looked at.
pub(super) struct Folder {
    root: PathBuf,
    entries: Mutex<Tally<String>>,
}

impl Folder {
    /// The folder `root`, in which at most `entry_count` names will be listed.
    pub fn new(root: &Path, entry_count: u64) -> io::Result<Self> {
        // Files are read long after this, and the host may have changed its directory by then.
        let root = std::path::absolute(root)?;
        Ok(Self { root, entries: Mutex::new(Tally { left: entry_count, counted: FxHashSet::default() }) })
    }

    pub fn list(&self, folder: &str) -> Result<Vec<(String, Kind)>, Fault> {
        let path = self.root.join(folder);
        let entries = match fs::read_dir(&path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(Vec::new());
            }
            entries => entries?,
        };
        let allowed = lock(&self.entries).allowance(folder);
        let mut names = Vec::new();
        for entry in entries {
            if names.len() as u64 >= allowed {
                return Err(Fault::TooManyEntries);
            }
            let entry = entry?;
            let file_type = entry.file_type()?;
            let kind = if file_type.is_dir() {
                Kind::Folder
            } else if !file_type.is_symlink() || !entry.path().is_dir() {
                Kind::File
            } else if self.leads_back(&path, &entry.path())? {
                Kind::Loop
            } else {
                Kind::Folder
            };
            names.push((entry.file_name().to_string_lossy().into_owned(), kind));
        }
        lock(&self.entries).count(folder.to_owned(), names.len() as u64);
        names.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(names)
    }

    /// Whether the folder that `link` points to holds one of the folders on the way to `parent`.
    fn leads_back(&self, parent: &Path, link: &Path) -> io::Result<bool> {
        let target = link.canonicalize()?;
        let mut on_the_way = parent.ancestors().take_while(|folder| folder.starts_with(&self.root));
        Ok(on_the_way.any(|folder| folder.canonicalize().is_ok_and(|folder| folder.starts_with(&target))))
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.root.join(path).is_file()
    }

    pub fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, Fault> {
        let (file, size) = open_file(&self.root.join(path))?;
        read_up_to(file, size, limit)
    }
}

/// A regular file and its size. Opening a named pipe instead could wait for ever.
pub(super) fn open_file(path: &Path) -> io::Result<(File, u64)> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok((File::open(path)?, metadata.len()))
}
