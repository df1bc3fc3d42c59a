//! Writing files so that a kill leaves none half done.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use super::{ExportError, refusal};

/// What a file is called until it is whole. The game ignores such names.
pub(super) fn draft_of(path: &Path) -> PathBuf {
    path.with_added_extension("part")
}

/// Puts the draft of `path`, which is open as `draft`, on the disk and then in its place.
pub(super) fn place(draft: File, path: &Path) -> Result<(), ExportError> {
    let synced = draft.sync_all();
    drop(draft);
    synced.and_then(|()| fs::rename(draft_of(path), path)).map_err(ExportError::io(path))
}

/// Writes a file that appears whole or not at all.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> Result<(), ExportError> {
    make_parent(path)?;
    let draft = File::create(draft_of(path)).and_then(|mut draft| draft.write_all(bytes).map(|()| draft));
    place(draft.map_err(ExportError::io(path))?, path)
}

pub(super) fn make_parent(path: &Path) -> Result<(), ExportError> {
    path.parent().map_or(Ok(()), |parent| fs::create_dir_all(parent).map_err(ExportError::io(parent)))
}

/// `relative` in `folder`. It comes from a pack or a stored world, so it might try to lead out.
pub(super) fn inside(folder: &Path, relative: &str) -> Result<PathBuf, ExportError> {
    if !Path::new(relative).components().all(|step| matches!(step, Component::Normal(_))) {
        return Err(refusal(format!("the path {relative:?} would lead out of the save")));
    }
    Ok(folder.join(relative))
}

/// The last step of `path`, even if that is written as `.`.
pub(super) fn last_name(path: &Path) -> String {
    let named =
        if path.file_name().is_some() { path.into() } else { path.canonicalize().unwrap_or_default() };
    named.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A checksum of several pieces, which tells one export from another.
pub(super) fn fingerprint(pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> u32 {
    let mut crc = crc32fast::Hasher::new();
    for piece in pieces {
        crc.update(&(piece.as_ref().len() as u64).to_le_bytes());
        crc.update(piece.as_ref());
    }
    crc.finalize()
}
