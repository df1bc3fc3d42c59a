//! Lists the files of the embedded pack, so that adding one to the folder is all that it takes.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const PACK: &str = "pack";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={PACK}");
    let entry = |path: &String| {
        let from_crate = format!("/{PACK}/{path}");
        format!("({path:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {from_crate:?}))),\n")
    };
    let entries: String = files()?.iter().map(entry).collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("pack_files.rs"), format!("&[\n{entries}]\n"))
}

/// The path in the pack of each of its files, sorted. What editors and file managers leave behind is not listed.
fn files() -> io::Result<Vec<String>> {
    let mut files = vec!["pack.mcmeta".to_owned()];
    let mut folders = vec!["data".to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(Path::new(PACK).join(&folder))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if entry.file_type()?.is_dir() {
                folders.push(format!("{folder}/{name}"));
            } else if name.ends_with(".json") && !name.starts_with('.') {
                files.push(format!("{folder}/{name}"));
            }
        }
    }
    files.sort();
    Ok(files)
}
