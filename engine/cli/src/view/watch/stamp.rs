//! Tells whether anything in a folder has changed, without reading a file.

use std::collections::HashSet;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use super::is_scratch;

/// A hash of the names, sizes and times of all the files at a path. It follows links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(u64);

impl Stamp {
    pub fn of(root: &Path) -> Self {
        let mut hasher = DefaultHasher::new();
        let mut waiting = vec![root.to_owned()];
        // Links may lead to one folder in any number of ways.
        let mut entered = HashSet::new();
        while let Some(path) = waiting.pop() {
            let Ok(facts) = fs::metadata(&path) else { continue };
            path.hash(&mut hasher);
            if !facts.is_dir() {
                (facts.len(), facts.modified().ok(), facts.created().ok()).hash(&mut hasher);
            } else if path.canonicalize().is_ok_and(|real| entered.insert(real)) {
                let first = waiting.len();
                let entries = fs::read_dir(&path).into_iter().flatten().flatten();
                waiting.extend(
                    entries.filter(|entry| !is_scratch(&entry.file_name())).map(|entry| entry.path()),
                );
                waiting[first..].sort();
            }
        }
        Self(hasher.finish())
    }
}
