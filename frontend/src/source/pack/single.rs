//! One pack of a stack.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::PackSource;
use super::container::Container;
use super::id::Registry;
use super::layer::Layer;
use super::locate::{locate, sub_folders};
use super::meta::Meta;
use super::tree::{Kind, join};
use crate::diagnostic::Diagnostic;
use crate::limits::Limits;
use crate::version::GameVersion;

/// A pack's ids, each with the overlay folder that gives its file. That of the base is empty.
pub(super) type Files = BTreeMap<(Registry, String), Arc<str>>;

pub(super) struct Pack {
    pub container: Container,
    pub meta: Meta,
    base: Layer,
}

impl Pack {
    pub fn open(
        source: PackSource,
        limits: &Limits,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let container = locate(Container::open(source, limits)?, warnings)?;
        let meta = Meta::read(&container, warnings)?;
        let mut base = Layer::scan(&container, "")?;
        warnings.append(&mut base.warnings);
        Ok(Self { container, meta, base })
    }

    pub fn name(&self) -> &str {
        &self.container.name
    }

    /// The folders that can be switched on as overlays, listed or not.
    pub fn overlay_folders(&self) -> Result<Vec<String>, Diagnostic> {
        let mut folders = sub_folders(&self.container, "")?;
        folders
            .retain(|folder| self.container.list(&join(folder, "data")).is_ok_and(|data| !data.is_empty()));
        Ok(folders)
    }

    /// The overlays with terrain that only mod loaders list, apart from those that `game` or `chosen` switches on.
    pub fn overlays_for_mods(&self, game: GameVersion, chosen: &[String]) -> Result<Vec<String>, Diagnostic> {
        let for_mods = self.meta.overlays_for_mods();
        if for_mods.is_empty() {
            return Ok(Vec::new());
        }
        let present = self.overlay_folders()?;
        let in_force = BTreeSet::from_iter(self.meta.overlays(game, &present, &mut Vec::new()));
        let mut found = Vec::new();
        for folder in present {
            let is_off = !in_force.contains(&folder) && !chosen.contains(&folder);
            if is_off && for_mods.contains(folder.as_str()) && Layer::has_files(&self.container, &folder)? {
                found.push(folder);
            }
        }
        Ok(found)
    }

    /// The files that `game` sees, with the overlays `chosen` on top.
    pub fn files(
        &self,
        game: GameVersion,
        chosen: &[String],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Files, Diagnostic> {
        let top = self.container.list("")?.into_iter().filter(|(_, kind)| *kind == Kind::Folder);
        let listed = self.meta.overlays(game, &top.map(|(name, _)| name).collect::<Vec<_>>(), warnings);
        let mut files = Files::new();
        let mut seen = BTreeSet::new();
        for folder in listed.iter().chain(chosen).rev().filter(|folder| seen.insert(*folder)) {
            let mut layer = Layer::scan(&self.container, folder)?;
            warnings.append(&mut layer.warnings);
            add_below(&mut files, layer.ids, folder);
        }
        add_below(&mut files, self.base.ids.iter().cloned(), "");
        Ok(files)
    }
}

fn add_below(files: &mut Files, ids: impl IntoIterator<Item = (Registry, String)>, folder: &str) {
    let folder = Arc::<str>::from(folder);
    for id in ids {
        files.entry(id).or_insert_with(|| folder.clone());
    }
}
