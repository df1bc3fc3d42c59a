//! One view of folders, archives and files in memory. Paths are relative, with `/` between their steps.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::Bound;

use super::archive::Archive;
use super::folder::Folder;

/// The most memory that is set aside on the word of a file's claimed size.
const MOST_RESERVED: u64 = 64 << 20;

/// Files in folders.
pub(super) enum Tree {
    Folder(Folder),
    Archive(Archive),
    Memory(Listing<Cow<'static, [u8]>>),
}

/// What a name in a folder stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    File,
    Folder,
    /// A symbolic link to a folder that holds it.
    Loop,
}

/// Why a tree could not be opened or read.
#[derive(Debug)]
pub(super) enum Fault {
    Io(io::Error),
    /// The file is larger than its reader allows.
    TooLarge,
    TooManyEntries,
    TooMuchInflated,
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl Tree {
    /// The names in `folder`, sorted. There are none if it does not exist.
    pub fn list(&self, folder: &str) -> Result<Vec<(String, Kind)>, Fault> {
        match self {
            Self::Folder(tree) => tree.list(folder),
            Self::Archive(archive) => Ok(archive.listing().list(folder)),
            Self::Memory(listing) => Ok(listing.list(folder)),
        }
    }

    pub fn has_file(&self, path: &str) -> bool {
        match self {
            Self::Folder(tree) => tree.has_file(path),
            Self::Archive(archive) => archive.listing().get(path).is_some(),
            Self::Memory(listing) => listing.get(path).is_some(),
        }
    }

    /// The contents of a file of at most `limit` bytes.
    pub fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, Fault> {
        match self {
            Self::Folder(tree) => tree.read(path, limit),
            Self::Archive(archive) => archive.read(path, limit),
            Self::Memory(listing) => {
                let bytes = listing.get(path).ok_or(io::Error::from(io::ErrorKind::NotFound))?;
                read_up_to(&bytes[..], bytes.len() as u64, limit)
            }
        }
    }
}

/// Reads a file that claims to have `size` bytes, without trusting that.
pub(super) fn read_up_to(reader: impl Read, size: u64, limit: u64) -> Result<Vec<u8>, Fault> {
    if size > limit {
        return Err(Fault::TooLarge);
    }
    let mut bytes = Vec::with_capacity(size.min(MOST_RESERVED) as usize);
    reader.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(Fault::TooLarge) } else { Ok(bytes) }
}

/// `name` in `folder`, either of which may be empty.
pub(super) fn join(folder: &str, name: &str) -> String {
    let separator = if folder.is_empty() || name.is_empty() { "" } else { "/" };
    [folder, separator, name].concat()
}

/// Files by their whole paths. Folders exist only by holding files.
pub(super) struct Listing<T>(BTreeMap<String, T>);

impl<T> Listing<T> {
    /// Takes paths as archivers write them: with backslashes, or a leading `/` or `./`. Of two files with
    /// one path the later wins. A path that climbs with `..` is dropped.
    pub fn new<P: AsRef<str>>(files: impl IntoIterator<Item = (P, T)>) -> Self {
        let mut listing = BTreeMap::new();
        listing.extend(files.into_iter().filter_map(|(path, file)| Some((normalise(path.as_ref())?, file))));
        Self(listing)
    }

    pub fn get(&self, path: &str) -> Option<&T> {
        self.0.get(path)
    }

    fn list(&self, folder: &str) -> Vec<(String, Kind)> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut names = Vec::new();
        let mut from = Bound::Included(prefix.clone());
        while let Some((path, _)) = self.0.range((from, Bound::Unbounded)).next() {
            let Some(rest) = path.strip_prefix(&prefix) else { break };
            let (name, kind) = rest.split_once('/').map_or((rest, Kind::File), |(n, _)| (n, Kind::Folder));
            names.push((name.to_owned(), kind));
            from = match kind {
                // `0` is the character after `/`, so this steps over the whole folder.
                Kind::Folder => Bound::Included(format!("{prefix}{name}0")),
                _ => Bound::Excluded(path.clone()),
            };
        }
        names.sort_by(|a, b| a.0.cmp(&b.0));
        names
    }
}

/// The plain form of a file's path.
pub(super) fn normalise(path: &str) -> Option<String> {
    let mut plain = String::with_capacity(path.len());
    for step in path.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")) {
        if step == ".." {
            return None;
        }
        plain.push_str(if plain.is_empty() { "" } else { "/" });
        plain.push_str(step);
    }
    (!plain.is_empty() && !path.ends_with(['/', '\\'])).then_some(plain)
}
