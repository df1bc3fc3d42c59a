//! The last pack of a stack, whole, for a tool that rewrites it.

use std::collections::BTreeMap;

use super::single::Pack;
use super::tree::{Kind, join};
use super::{PackFile, Packs, Registry};
use crate::diagnostic::Diagnostic;

/// The folders that an overlay can add files to.
const OVERLAID: [&str; 2] = ["data", "assets"];

/// All that a pack holds, with the overlays in force merged in.
pub(crate) struct WholePack {
    pub name: String,
    /// By their paths without an overlay folder.
    pub files: BTreeMap<String, PackFile>,
    /// The overlay folders that are not in force.
    pub idle_overlays: Vec<String>,
}

impl Packs {
    /// Reads every file of the last pack. Of a game jar or its reports, that is its `data` alone.
    pub(crate) fn last_pack(&self) -> Result<WholePack, Diagnostic> {
        let pack =
            self.packs.last().ok_or_else(|| Diagnostic::error("no-pack", "there is no pack to read"))?;
        let overlays = pack.overlay_folders()?;
        let mut in_force = pack.meta.overlays(self.game, &overlays, &mut Vec::new());
        in_force.extend(self.options.overlays.iter().filter(|name| overlays.contains(name)).cloned());

        let mut paths = BTreeMap::new();
        let base = if pack.meta.jar.or(pack.container.reported_by()).is_some() { "data" } else { "" };
        for path in pack.files_under(base, &overlays)? {
            paths.insert(path.clone(), path);
        }
        for overlay in &in_force {
            for folder in OVERLAID {
                for path in pack.files_under(&join(overlay, folder), &[])? {
                    paths.insert(path[overlay.len() + 1..].to_owned(), path);
                }
            }
        }

        let mut contents = self.read_all(pack, paths.values().cloned().collect())?;
        let file = |(merged, path): (String, String)| {
            let bytes = contents.remove(&path)?;
            Some((merged, PackFile { pack: pack.name().to_owned(), path, bytes }))
        };
        let files = paths.into_iter().filter_map(file).collect();
        let idle_overlays = overlays.into_iter().filter(|overlay| !in_force.contains(overlay)).collect();
        Ok(WholePack { name: pack.name().to_owned(), files, idle_overlays })
    }

    /// Whether the last pack is the one that messages call `name`.
    pub(crate) fn is_last_pack(&self, name: &str) -> bool {
        self.packs.last().is_some_and(|pack| pack.name() == name)
    }

    /// Whether the file that wins for `id` is in the last pack.
    pub(crate) fn is_in_last_pack(&self, registry: Registry, id: &str) -> bool {
        self.winner(registry, id).is_some_and(|holder| holder.pack + 1 == self.packs.len())
    }

    /// The file for `id` in the packs before the last, outside their overlays.
    pub(crate) fn read_below_last_pack(&self, registry: Registry, id: &str) -> Option<PackFile> {
        let path = registry.path(id);
        let pack = self.packs.iter().rev().skip(1).find(|pack| pack.container.has_file(&path))?;
        let bytes = pack.container.read(&path).ok()?;
        Some(PackFile { pack: pack.name().to_owned(), path, bytes })
    }
}

impl Pack {
    /// The paths of the files in `top`, at any depth, apart from those in the folders `skipped` and Git's.
    pub(super) fn files_under(&self, top: &str, skipped: &[String]) -> Result<Vec<String>, Diagnostic> {
        let mut files = Vec::new();
        let mut folders = vec![top.to_owned()];
        while let Some(folder) = folders.pop() {
            for (name, kind) in self.container.list(&folder)? {
                let path = join(&folder, &name);
                match kind {
                    _ if name == ".git" || skipped.contains(&path) => {}
                    Kind::File if self.container.has_file(&path) => files.push(path),
                    Kind::Folder => folders.push(path),
                    // A link that leads nowhere or back, or something that is no regular file.
                    Kind::File | Kind::Loop => {}
                }
            }
        }
        Ok(files)
    }
}
