//! What becomes of each file of the pack.

use super::json::{Id, Style};
use super::{Fate, PortedFile, Porter};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::quoted;
use crate::source::json::Document;
use crate::source::pack::{PackFile, Registry, TagKind, WholePack};

const MCMETA: &str = "pack.mcmeta";
const OLD_FEATURES: &str = "/worldgen/configured_feature/";

/// Folders that 1.21 put in the singular, other than that of block tags. The port does not read their files.
const PLURAL_FOLDERS: [&str; 12] = [
    "advancements",
    "functions",
    "item_modifiers",
    "loot_tables",
    "predicates",
    "recipes",
    "structures",
    "tags/entity_types",
    "tags/fluids",
    "tags/functions",
    "tags/game_events",
    "tags/items",
];

impl Porter<'_> {
    pub(super) fn whole_pack(&mut self, pack: &WholePack) {
        let mut others = pack.files.clone();
        self.mcmeta_file(others.remove(MCMETA).as_ref());
        // Noise settings come before functions, whose form depends on the settings that reach them.
        for registry in Registry::ALL {
            let Some(new_registry) = self.successor(registry) else { continue };
            for id in self.old.ids(registry) {
                let file = others.remove(&registry.path(&id));
                if let Some(file) = file.filter(|_| registry != Registry::DensityFunction) {
                    self.rewrite(&file, new_registry.path(&id), |this, root| {
                        this.contents(registry, &id, root)
                    });
                    self.pending_files();
                }
            }
        }
        self.follow_vanilla();
        self.remaining_functions();
        if let Some((_, file)) = others.iter().find(|(path, _)| path.contains(OLD_FEATURES)) {
            let message =
                "26.3 keeps features in `worldgen/feature`, in a new form, and the port leaves them alone";
            let note = Diagnostic::warning("features", message).in_file(Some(&file.pack), &file.path);
            self.note(
                note.with_help(
                    "move and rewrite them by hand: the game refuses a pack that names one it lacks",
                ),
            );
        }
        for (path, file) in others {
            self.copy(self.moved(&path), &file);
        }
        for overlay in &pack.idle_overlays {
            let message = format!("the overlay {} is not in force, and is left out", quoted(overlay));
            let note = Diagnostic::warning("left-out", message).in_file(Some(&pack.name), overlay);
            self.note(note.with_help("to merge an overlay in, port again with `--overlay` and its name"));
        }
    }

    /// Where 26.3 keeps the files of `registry`, if the old game reads them.
    fn successor(&self, registry: Registry) -> Option<Registry> {
        match registry {
            Registry::ConfiguredCarver => Some(Registry::Carver),
            Registry::ConfiguredCarverTag => Some(Registry::CarverTag),
            Registry::BlocksTag | Registry::BlockTag => {
                (registry == TagKind::Block.registry(self.old.game())).then_some(Registry::BlockTag)
            }
            Registry::Carver | Registry::CarverTag | Registry::MaterialRule | Registry::MaterialCondition => {
                None
            }
            _ => Some(registry),
        }
    }

    fn contents(&mut self, registry: Registry, id: &str, root: Id) {
        match registry {
            Registry::Noise => self.noise(root),
            Registry::NoiseSettings => self.settings(root, id),
            Registry::Dimension => self.dimension(root, id),
            Registry::DimensionType => self.dimension_type(root, id),
            Registry::WorldPreset => self.world_preset(root),
            Registry::Biome => self.biome(root),
            Registry::ConfiguredCarver => self.carver(root),
            Registry::BlocksTag | Registry::BlockTag => self.block_tag(root, id),
            _ => {}
        }
    }

    /// Writes `file` to `path` as `change` leaves it. If that changes nothing, it keeps its bytes.
    pub(super) fn rewrite(&mut self, file: &PackFile, path: String, change: impl FnOnce(&mut Self, Id)) {
        let Some(document) = self.parse(file) else { return self.copy(path, file) };
        self.style = Style::of(&document);
        let original = self.json.import(document.root());
        let root = self.json.import(document.root());
        for comment in self.json.adopt_comments(root) {
            let message = format!("26.3 refuses comments, and {} has no object to go in", quoted(&comment));
            self.note_at(root, "left-out", message, "keep it in another file");
        }
        change(self, root);
        if self.json.same(original, root) && self.is_standard(&document) {
            self.files.insert(path, PortedFile { bytes: file.bytes.clone(), fate: Fate::Unchanged });
        } else {
            self.emit(path, root, Fate::Rewritten);
        }
    }

    fn is_standard(&self, document: &Document) -> bool {
        document.warnings(self.new.game()).is_empty()
    }

    fn mcmeta_file(&mut self, file: Option<&PackFile>) {
        match file.filter(|file| self.parse(file).is_some()) {
            Some(file) => self.rewrite(file, MCMETA.to_owned(), Self::mcmeta),
            None => {
                let root = self.json.object();
                self.mcmeta(root);
                self.emit(MCMETA.to_owned(), root, Fate::Added);
            }
        }
    }

    /// Copies `file` to `path`, unless another has come to stand there.
    fn copy(&mut self, path: String, file: &PackFile) {
        if self.files.contains_key(&path) {
            let message =
                "this file is left out, because the one that the old game reads has its path in 26.3";
            let note = Diagnostic::warning("left-out", message).in_file(Some(&file.pack), &file.path);
            return self.note(note.with_help("compare the two, and keep the one that you mean"));
        }
        self.files.insert(path, PortedFile { bytes: file.bytes.clone(), fate: Fate::Copied });
    }

    /// Where the new game looks for the file that the old one found at `path`.
    fn moved(&self, path: &str) -> String {
        let has_plurals = TagKind::Block.registry(self.old.game()) == Registry::BlocksTag;
        let in_singular = || {
            let (namespace, rest) = path.strip_prefix("data/")?.split_once('/')?;
            PLURAL_FOLDERS.iter().find_map(|folder| {
                let file = rest.strip_prefix(folder)?.strip_prefix('/')?;
                Some(format!("data/{namespace}/{}/{file}", folder.strip_suffix('s')?))
            })
        };
        in_singular().filter(|_| has_plurals).unwrap_or_else(|| path.to_owned())
    }
}
