//! Stacks of small packs, written in each of the forms that a pack can have.

mod containers;
mod limits;
mod refusals;
mod stacking;
mod versions;

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;

use super::*;

const A: &str = "data/t/worldgen/density_function/a.json";
const B: &str = "data/t/worldgen/density_function/b.json";
const MCMETA_26_3: (&str, &str) =
    ("pack.mcmeta", r#"{"pack": {"description": "", "min_format": 121, "max_format": 121}}"#);

fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn archive(name: &str, files: &[(&str, impl AsRef<[u8]>)]) -> PackSource {
    PackSource::Archive { name: name.into(), bytes: zip(files).into() }
}

fn memory(name: &str, files: &[(&str, impl AsRef<[u8]>)]) -> PackSource {
    let files = files.iter().map(|(path, contents)| ((*path).into(), contents.as_ref().to_vec().into()));
    PackSource::Memory { name: name.into(), files: files.collect() }
}

fn folder(root: &Path, files: &[(&str, &str)]) -> PackSource {
    for (path, contents) in files {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), contents).unwrap();
    }
    PackSource::Path(root.into())
}

/// Runs `test` on `files` as a folder, a zip on disk, a zip in memory and files in memory.
fn in_every_form(files: &[(&str, &str)], test: impl Fn(PackSource)) {
    let temporary = tempfile::tempdir().unwrap();
    test(folder(&temporary.path().join("folder"), files));
    fs::write(temporary.path().join("pack.zip"), zip(files)).unwrap();
    test(PackSource::Path(temporary.path().join("pack.zip")));
    test(archive("p", files));
    test(memory("p", files));
}

fn open(sources: impl Into<Vec<PackSource>>) -> Packs {
    Packs::open(sources.into(), PackOptions::default()).unwrap()
}

fn game(version: &str) -> PackOptions {
    PackOptions { game: Some(version.parse().unwrap()), ..PackOptions::default() }
}

/// The first error of a stack that does not open.
fn refusal(sources: impl Into<Vec<PackSource>>, options: PackOptions) -> Diagnostic {
    Packs::open(sources.into(), options).unwrap_err().diagnostics.remove(0)
}

fn text(packs: &Packs, id: &str) -> String {
    String::from_utf8(packs.read(Registry::DensityFunction, id).unwrap().unwrap().bytes).unwrap()
}

fn warning_codes(packs: &Packs) -> Vec<&str> {
    packs.warnings().iter().map(|warning| warning.code).collect()
}

#[track_caller]
fn assert_mentions(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    for part in parts {
        assert!(message.contains(part), "no `{part}` in:\n{message}");
    }
}
