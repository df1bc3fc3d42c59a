//! The packs in a save's `datapacks`.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use orogen_frontend::version::GameVersion;
use serde_json::json;
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::{ExportError, files};

const MCMETA: &str = "pack.mcmeta";
/// From this version, `pack.mcmeta` gives a range of formats.
const FORMAT_RANGES: GameVersion = GameVersion::new(82, 0);
/// In characters. It leaves room for a number and an extension in any file system's names.
const LONGEST_NAME: usize = 60;

pub(super) struct DataPack {
    /// The name of its folder or zip.
    pub name: String,
    is_zip: bool,
    pub files: BTreeMap<String, Vec<u8>>,
}

impl DataPack {
    /// A pack that is named after `origin`, and differently from all the `earlier` ones. If it has no `pack.mcmeta`, it
    /// gets one for `game`.
    pub fn new(
        origin: &str,
        is_zip: bool,
        mut files: BTreeMap<String, Vec<u8>>,
        game: GameVersion,
        earlier: &[Self],
    ) -> Self {
        if files.get(MCMETA).is_none_or(|bytes| bytes.trim_ascii().is_empty()) {
            files.insert(MCMETA.to_owned(), mcmeta(game));
        }
        let stem = stem(origin);
        let extension = if is_zip { ".zip" } else { "" };
        let mut name = format!("{stem}{extension}");
        // Some file systems ignore case.
        for number in 2.. {
            if earlier.iter().all(|other| other.name.to_lowercase() != name.to_lowercase()) {
                break;
            }
            name = format!("{stem}-{number}{extension}");
        }
        Self { name, is_zip, files }
    }

    pub fn write(&self, save: &Path) -> Result<(), ExportError> {
        let path = save.join("datapacks").join(&self.name);
        if self.is_zip {
            return files::replace(&path, &self.zipped().map_err(ExportError::internal)?);
        }
        for (name, bytes) in &self.files {
            let file = files::inside(&path, name)?;
            files::make_parent(&file)?;
            fs::write(&file, bytes).map_err(ExportError::io(&file))?;
        }
        Ok(())
    }

    fn zipped(&self) -> ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &self.files {
            zip.start_file(name.as_str(), SimpleFileOptions::default())?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

/// A name that is safe on every system, without the extension of an archive.
fn stem(origin: &str) -> String {
    let name = files::last_name(Path::new(origin));
    let name = name.trim_end_matches(".zip").trim_end_matches(".jar");
    let safe = |c: char| if c.is_alphanumeric() || " -_.+()".contains(c) { c } else { '_' };
    let name: String = name.chars().take(LONGEST_NAME).map(safe).collect();
    Some(name.trim_matches([' ', '.', '_'])).filter(|name| !name.is_empty()).unwrap_or("pack").to_owned()
}

fn mcmeta(game: GameVersion) -> Vec<u8> {
    let description = "Exported by Orogen";
    let pack = if game >= FORMAT_RANGES {
        json!({"description": description, "min_format": [game.major, game.minor], "max_format": game.major})
    } else {
        json!({"description": description, "pack_format": game.major})
    };
    json!({"pack": pack}).to_string().into_bytes()
}
