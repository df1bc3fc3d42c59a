//! Packs that are folders.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::{Fault, Kind, join, read_up_to};
use super::{Tally, lock};

/// The entries that a link to a folder counts as. Following one takes about so much longer than listing a name, and a few
/// dozen of them can make a tree of billions of folders.
const LINK_WEIGHT: u64 = 64;

/// A folder on disk. Only the parts that are asked for are looked at.
pub(super) struct Folder {
    root: PathBuf,
    entries: Mutex<Tally<String>>,
    /// Where the folders on the way to a link really are.
    resolved: Mutex<FxHashMap<PathBuf, PathBuf>>,
}

impl Folder {
    /// The folder `root`, in which at most `entry_count` names will be listed.
    pub fn new(root: &Path, entry_count: u64) -> io::Result<Self> {
        // Files are read long after this, and the host may have changed its directory by then.
        let root = std::path::absolute(root)?;
        let entries = Mutex::new(Tally { left: entry_count, counted: FxHashSet::default() });
        Ok(Self { root, entries, resolved: Mutex::default() })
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
        let mut weight = 0;
        for entry in entries {
            let entry = entry?;
            let file_type = entry.file_type()?;
            let is_linked_folder = file_type.is_symlink() && entry.path().is_dir();
            weight += if is_linked_folder { LINK_WEIGHT } else { 1 };
            if weight > allowed {
                return Err(Fault::TooManyEntries);
            }
            let kind = if is_linked_folder && self.leads_back(&path, &entry.path())? {
                Kind::Loop
            } else if is_linked_folder || file_type.is_dir() {
                Kind::Folder
            } else {
                Kind::File
            };
            names.push((entry.file_name().to_string_lossy().into_owned(), kind));
        }
        lock(&self.entries).count(folder.to_owned(), weight);
        names.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(names)
    }

    /// Whether the folder that `link` points to holds one of the folders on the way to `parent`.
    fn leads_back(&self, parent: &Path, link: &Path) -> io::Result<bool> {
        let mut resolved = lock(&self.resolved);
        let real_parent = resolve(&mut resolved, parent)?;
        let target = real_parent.join(link.file_name().unwrap_or_default()).canonicalize()?;
        let mut on_the_way = parent.ancestors().take_while(|folder| folder.starts_with(&self.root));
        let holds_target = on_the_way
            .any(|folder| resolve(&mut resolved, folder).is_ok_and(|real| real.starts_with(&target)));
        resolved.insert(link.to_owned(), target);
        Ok(holds_target)
    }

    /// The path, from `top`, of a symbolic link among the first `most` entries under it.
    pub fn first_link(&self, top: &str, most: u64) -> Option<String> {
        let mut budget = 0..most;
        let mut folders = vec![String::new()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(self.root.join(top).join(&folder)).into_iter().flatten().flatten() {
                budget.next()?;
                let path = join(&folder, &entry.file_name().to_string_lossy());
                match entry.file_type() {
                    Ok(kind) if kind.is_symlink() => return Some(path),
                    Ok(kind) if kind.is_dir() => folders.push(path),
                    _ => {}
                }
            }
        }
        None
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.root.join(path).is_file()
    }

    pub fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, Fault> {
        let (file, size) = open_file(&self.root.join(path))?;
        read_up_to(file, size, limit)
    }
}

/// `folder` with no link in its path. `known` keeps the answers.
fn resolve(known: &mut FxHashMap<PathBuf, PathBuf>, folder: &Path) -> io::Result<PathBuf> {
    if !known.contains_key(folder) {
        known.insert(folder.to_owned(), folder.canonicalize()?);
    }
    Ok(known[folder].clone())
}

/// A regular file and its size. Opening a named pipe instead could wait for ever.
pub(super) fn open_file(path: &Path) -> io::Result<(File, u64)> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok((File::open(path)?, metadata.len()))
}
