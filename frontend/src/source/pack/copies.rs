//! The packs of a stack as the game would need them, to make the same world.

use std::collections::BTreeMap;

use super::Packs;
use super::meta::{MCMETA, VERSION_JSON};
use super::single::Pack;
use super::tree::{Kind, join};
use crate::diagnostic::Diagnostic;
use crate::limits::LimitExceeded;

/// A pack with its files where the game looks for them, even if it was found deep in a download.
pub struct PackCopy {
    /// The pack as the user named it.
    pub name: String,
    /// Whether it came from a zip or jar.
    pub is_archive: bool,
    /// Its data, its overlays' data, and the files that describe it, by their paths.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Packs {
    /// A copy of each pack but the game's own data, the lowest first. The game cannot be told to switch an overlay on,
    /// so one that was chosen by name follows its pack as a pack of its own, with no `pack.mcmeta`.
    pub fn copies(&self) -> Result<Vec<PackCopy>, Diagnostic> {
        let mut copies = Vec::new();
        let above_the_games = &self.packs[usize::from(self.unpacked_game().is_some())..];
        for pack in above_the_games.iter().filter(|pack| pack.meta.jar.is_none()) {
            let overlays = pack.overlay_folders()?;
            let mut paths = pack.descriptions()?;
            for folder in overlays.iter().map(String::as_str).chain([""]) {
                paths.extend(pack.files_under(&join(folder, "data"), &[])?);
            }
            let files = self.read_all(pack, paths)?;

            let mut chosen = Vec::new();
            for overlay in self.options.overlays.iter().filter(|overlay| overlays.contains(overlay)) {
                let prefix = format!("{overlay}/");
                let moved = files
                    .iter()
                    .filter_map(|(path, bytes)| Some((path.strip_prefix(&prefix)?.into(), bytes.clone())));
                chosen.push(PackCopy { name: overlay.clone(), is_archive: false, files: moved.collect() });
            }
            copies.push(PackCopy {
                name: pack.name().to_owned(),
                is_archive: pack.container.is_archive(),
                files,
            });
            copies.append(&mut chosen);
        }
        Ok(copies)
    }

    /// The name of the first pack, if that seems to be the game's own data without its jar.
    pub fn unpacked_game(&self) -> Option<&str> {
        let first = self.packs.first().filter(|_| self.packs.iter().all(|pack| pack.meta.jar.is_none()))?;
        let namespaces = first.container.list("data").ok()?;
        let adds_nothing = namespaces.iter().all(|(name, kind)| name == "minecraft" || *kind != Kind::Folder);
        (first.is_vanilla() && adds_nothing).then(|| first.name())
    }

    /// The id of the release that the game's jar names, if there is a jar.
    pub fn release_of_jar(&self) -> Option<String> {
        let jar = self.packs.iter().find(|pack| pack.meta.jar.is_some())?;
        Some(jar.container.json(VERSION_JSON).ok()?.root().get("id")?.as_str()?.to_owned())
    }

    pub(super) fn read_all(
        &self,
        pack: &Pack,
        paths: Vec<String>,
    ) -> Result<BTreeMap<String, Vec<u8>>, Diagnostic> {
        let most = self.limits().inflated_size;
        let mut size = 0;
        let mut files = BTreeMap::new();
        for path in paths {
            let bytes = pack.container.read(&path)?;
            size += bytes.len() as u64;
            if size > most {
                let limit = LimitExceeded::new("inflated_size", most, "the whole pack");
                return Err(Diagnostic::from(limit).in_file(Some(pack.name()), &path));
            }
            files.insert(path, bytes);
        }
        Ok(files)
    }
}

impl Pack {
    /// The files at the top that belong with a copy.
    fn descriptions(&self) -> Result<Vec<String>, Diagnostic> {
        let belongs = |name: &String| {
            let is_text =
                ["licen", "readme", "credits"].iter().any(|start| name.to_lowercase().starts_with(start));
            (is_text || name == MCMETA || name == "pack.png") && self.container.has_file(name)
        };
        Ok(self.container.list("")?.into_iter().map(|(name, _)| name).filter(belongs).collect())
    }
}
