//! The ids that one `data` folder defines: a pack's base, or one of its overlays.

use super::WARNINGS_OF_A_KIND;
use super::container::Container;
use super::id::{Registry, is_valid_name};
use super::mods::modifier_warnings;
use super::tree::{Kind, join};
use crate::diagnostic::Diagnostic;

/// How many folders an id may be inside. Each is listed, and one name in an archive can imply thousands.
const DEEPEST: usize = 32;
/// The bytes in an id's path. Every message about a file repeats them.
const LONGEST_PATH: usize = 1024;
const ID_RULE: &str = "an id may hold only lower-case letters, digits, `_`, `-` and `.`";

/// What a `data` folder holds.
#[derive(Default)]
pub(super) struct Layer {
    pub ids: Vec<(Registry, String)>,
    /// What was skipped, though it seems meant to be read.
    pub warnings: Vec<Diagnostic>,
    skipped: usize,
}

impl Layer {
    /// Whether the `data` in `folder` has a file that shapes terrain.
    pub fn has_files(container: &Container, folder: &str) -> Result<bool, Diagnostic> {
        let data = join(folder, "data");
        for (namespace, _) in container.list(&data)?.iter().filter(|(_, kind)| *kind == Kind::Folder) {
            for registry in Registry::ALL.into_iter().filter(|registry| registry.shapes_terrain()) {
                if !container.list(&format!("{data}/{namespace}/{}", registry.folder()))?.is_empty() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Lists the `data` in `folder`.
    pub fn scan(container: &Container, folder: &str) -> Result<Self, Diagnostic> {
        let mut layer = Self::default();
        let data = join(folder, "data");
        for (namespace, kind) in container.list(&data)? {
            let path = join(&data, &namespace);
            match kind {
                Kind::Folder if is_valid_name(&namespace) => {
                    layer.note_misplaced(container, &path)?;
                    layer.warnings.extend(modifier_warnings(container, &path)?);
                    for registry in Registry::ALL {
                        let stems = layer.scan_folder(container, join(&path, registry.folder()))?;
                        layer.ids.extend(stems.iter().map(|stem| (registry, format!("{namespace}:{stem}"))));
                    }
                }
                Kind::Folder => layer.skip(container, &path, ID_RULE),
                Kind::File | Kind::Loop => {}
            }
        }
        if layer.skipped > WARNINGS_OF_A_KIND {
            let message =
                format!("{} more files and folders are skipped", layer.skipped - WARNINGS_OF_A_KIND);
            layer.warnings.push(container.warning("stray-file", &data, message));
        }
        Ok(layer)
    }

    /// The ids of the files under `data/<namespace>/<kind_folder>` in `folder`, for a kind that Orogen does not read.
    pub fn unread_ids(
        container: &Container,
        folder: &str,
        kind_folder: &str,
    ) -> Result<Vec<String>, Diagnostic> {
        let data = join(folder, "data");
        let mut ids = Vec::new();
        for (namespace, _) in container.list(&data)? {
            let stems =
                Self::default().scan_folder(container, format!("{data}/{namespace}/{kind_folder}"))?;
            ids.extend(stems.iter().map(|stem| format!("{namespace}:{stem}")));
        }
        Ok(ids)
    }

    /// The paths of the ids that the files under `top` define.
    fn scan_folder(&mut self, container: &Container, top: String) -> Result<Vec<String>, Diagnostic> {
        let mut stems = Vec::new();
        let mut folders = vec![String::new()];
        while let Some(folder) = folders.pop() {
            for (name, kind) in container.list(&join(&top, &folder))? {
                let path = join(&folder, &name);
                let why = match (kind, path.strip_suffix(".json")) {
                    (Kind::Loop, _) => "it is a symbolic link to a folder that holds it",
                    (Kind::File, _) if !name.to_lowercase().contains(".json") => continue,
                    (Kind::File, None) => "its name does not end in `.json`",
                    (Kind::File, _) if name.starts_with("._") => {
                        "it holds the macOS attributes of another file"
                    }
                    _ if !is_valid_name(&name) || name == ".json" => ID_RULE,
                    _ if path.len() > LONGEST_PATH => "its path is too long",
                    (Kind::Folder, _) if path.split('/').count() > DEEPEST => "it is too many folders deep",
                    (Kind::Folder, _) => {
                        folders.push(path);
                        continue;
                    }
                    (Kind::File, Some(stem)) => {
                        stems.push(stem.to_owned());
                        continue;
                    }
                };
                self.skip(container, &join(&top, &path), why);
            }
        }
        Ok(stems)
    }

    /// Warns of folders that are nearly a registry's: in the plural, in capitals, or outside `worldgen`.
    fn note_misplaced(&mut self, container: &Container, namespace_folder: &str) -> Result<(), Diagnostic> {
        let stem =
            |path: &str| path.rsplit('/').next().unwrap_or(path).to_lowercase().replace(['s', '-', '_'], "");
        let registries = Registry::ALL.into_iter().filter(|registry| !registry.is_tags());
        let meant = registries.map(Registry::folder).chain(["worldgen"]);
        let meant: Vec<(&str, String)> = meant.map(|folder| (folder, stem(folder))).collect();
        for parent in ["", "worldgen"] {
            for (name, kind) in container.list(&join(namespace_folder, parent))? {
                let path = join(parent, &name);
                let stem = stem(&name);
                if let Some((folder, _)) = meant.iter().find(|meant| meant.1 == stem)
                    && kind == Kind::Folder
                    && path != *folder
                {
                    let why = format!("the game reads `{folder}` instead");
                    self.skip(container, &join(namespace_folder, &path), &why);
                }
            }
        }
        Ok(())
    }

    fn skip(&mut self, container: &Container, path: &str, why: &str) {
        self.skipped += 1;
        if self.skipped <= WARNINGS_OF_A_KIND {
            let name = path.rsplit('/').next().unwrap_or(path);
            self.warnings.push(container.warning("stray-file", path, format!("`{name}` is skipped: {why}")));
        }
    }
}
