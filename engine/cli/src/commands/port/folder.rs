//! Writing the new pack, whole or not at all, and never into an old one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use orogen::inspect::PortedFile;

/// Fails unless `out` is new or empty, and outside all of `inputs`.
pub fn check_free<'a>(out: &Path, inputs: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    let is_empty = || fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(
        !out.exists() || is_empty(),
        "{} is there already: give --out a new or empty folder",
        out.display()
    );
    let target = resolved(out)?;
    for input in inputs {
        let is_inside = input.canonicalize().is_ok_and(|input| target.starts_with(input));
        ensure!(
            !is_inside,
            "{} is inside the pack {}, which is never changed",
            out.display(),
            input.display()
        );
    }
    Ok(())
}

/// The absolute form of a path whose last steps may not exist, with no link in those that do.
fn resolved(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path).with_context(|| format!("cannot write {}", path.display()))?;
    let mut resolved = PathBuf::new();
    for step in absolute.components() {
        match step {
            Component::ParentDir => _ = resolved.pop(),
            step => resolved.push(step),
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    Ok(resolved)
}

pub fn write(out: &Path, files: &BTreeMap<String, PortedFile>) -> Result<()> {
    write_beside(&resolved(out)?, files).with_context(|| format!("cannot write {}", out.display()))
}

/// Fills a draft beside `out`, and then moves it there.
fn write_beside(out: &Path, files: &BTreeMap<String, PortedFile>) -> Result<()> {
    let parent = out.parent().context("it is not inside a folder")?;
    fs::create_dir_all(parent)?;
    let scratch = tempfile::Builder::new().prefix(".orogen-").tempdir_in(parent)?;
    let draft = scratch.path().join("pack");
    for (path, file) in files {
        let is_plain = Path::new(path).components().all(|step| matches!(step, Component::Normal(_)));
        ensure!(is_plain, "the pack has a file `{path}`, which would be outside the folder");
        let target = draft.join(path);
        fs::create_dir_all(target.parent().unwrap_or(&draft))?;
        fs::write(&target, &file.bytes).with_context(|| format!("at `{path}`"))?;
    }
    if !out.exists() {
        return Ok(fs::rename(&draft, out)?);
    }
    // The empty folder may be someone's working directory, so it stays.
    for entry in fs::read_dir(&draft)? {
        let entry = entry?;
        fs::rename(entry.path(), out.join(entry.file_name()))?;
    }
    Ok(())
}
