//! Stacks of data packs.
//!
//! Opening a stack lists each pack's world-generation folders, settles the game version, and decides which
//! file stands for each id. The files themselves are read when a load reaches them.

mod absence;
mod age;
mod archive;
mod audit;
mod container;
mod copies;
mod filter;
mod folder;
mod game;
mod id;
mod last;
mod layer;
mod locate;
mod meta;
mod mods;
mod refusals;
mod reports;
mod shape;
mod single;
mod snapshot;
#[cfg(test)]
mod tests;
mod tree;

use std::borrow::{Borrow, Cow};
use std::collections::BTreeMap;
use std::fmt;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashSet;

pub(crate) use self::age::{TOO_OLD, too_old};
pub use self::copies::PackCopy;
use self::game::Choice;
pub use self::id::{Registry, TagKind, full_id, is_valid_id};
pub(crate) use self::last::WholePack;
use self::single::Pack;
use crate::density::host::NodeType;
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Diagnostic, LoadError};
use crate::limits::{LimitExceeded, Limits};
use crate::version::GameVersion;

/// How many like warnings one list or folder may draw.
const WARNINGS_OF_A_KIND: usize = 20;

/// Where a pack is.
#[derive(Clone, Debug)]
pub enum PackSource {
    /// A folder, zip, client jar or server jar.
    Path(PathBuf),
    /// Files by their paths in the pack, such as `data/t/worldgen/noise/n.json`.
    Memory {
        /// What messages call the pack.
        name: String,
        /// Paths and contents.
        files: Vec<(String, Cow<'static, [u8]>)>,
    },
    /// The bytes of a zip or jar.
    Archive {
        /// What messages call the pack.
        name: String,
        /// The whole archive.
        bytes: Arc<[u8]>,
    },
}

/// How a stack of packs is read.
#[derive(Clone, Default)]
pub struct PackOptions {
    /// Whose rules apply. By default the packs tell, and with no packs it is 26.3.
    pub game: Option<GameVersion>,
    /// Overlay folders to switch on, above those that apply by themselves.
    pub overlays: Vec<String>,
    /// The limits on loading.
    pub limits: Limits,
    /// The host's node types, by id.
    pub node_types: BTreeMap<String, Arc<dyn NodeType>>,
}

/// The file that won for an id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackFile {
    /// The pack as the user named it.
    pub pack: String,
    /// The path in that pack, with its overlay folder if it is in one.
    pub path: String,
    /// The contents.
    pub bytes: Vec<u8>,
}

/// An open stack of packs. Files are read when a load reaches them.
pub struct Packs {
    packs: Vec<Pack>,
    game: GameVersion,
    options: PackOptions,
    /// For each id, the pack that wins. A tag has every pack that adds to it, the earliest first.
    files: BTreeMap<(Registry, String), Vec<Holder>>,
    /// The ids that a filter hid, each with the index of the filter's pack.
    hidden: BTreeMap<(Registry, String), usize>,
    overlays_for_mods: Vec<String>,
    warnings: Vec<Diagnostic>,
}

/// A pack that has a file for an id, and the overlay folder that the file is in.
struct Holder {
    pack: usize,
    overlay: Arc<str>,
}

impl Packs {
    /// Opens `sources`, of which a later one wins. There may be none.
    pub fn open(sources: Vec<PackSource>, mut options: PackOptions) -> Result<Self, LoadError> {
        let mut packs = Vec::new();
        let mut errors = Vec::new();
        let mut warnings = Vec::new();
        for source in sources {
            match Pack::open(source, &options.limits, &mut warnings) {
                Ok(pack) => packs.push(pack),
                Err(error) => errors.push(error),
            }
        }
        if !errors.is_empty() {
            errors.append(&mut warnings);
            return Err(LoadError { diagnostics: errors });
        }
        for overlay in &mut options.overlays {
            *overlay = overlay_folder(overlay, &packs)?;
        }
        let choice = Choice::new(options.game, &packs, &options.overlays, &mut warnings)?;
        let mut stack = Self {
            packs: Vec::new(),
            game: choice.game,
            options,
            files: BTreeMap::new(),
            hidden: BTreeMap::new(),
            overlays_for_mods: Vec::new(),
            warnings,
        };
        for pack in packs {
            errors.extend(stack.push(pack, &choice).err());
        }
        if errors.is_empty() { Ok(stack) } else { Err(LoadError { diagnostics: errors }) }
    }

    fn push(&mut self, pack: Pack, choice: &Choice) -> Result<(), Diagnostic> {
        let files = pack.files(self.game, &self.options.overlays, &mut self.warnings)?;
        choice.admit(&pack, &files)?;
        self.warnings.extend(pack.meta.warnings(self.game));
        self.apply_filter(&pack)?;
        self.overlays_for_mods.extend(pack.overlays_for_mods(self.game, &self.options.overlays)?);
        self.warnings.extend(self.order_warning(&pack, &files));
        for ((registry, id), overlay) in files {
            let holders = self.files.entry((registry, id)).or_default();
            if !registry.is_tags() {
                holders.clear();
            }
            holders.push(Holder { pack: self.packs.len(), overlay });
        }
        self.packs.push(pack);
        Ok(())
    }

    fn apply_filter(&mut self, pack: &Pack) -> Result<(), Diagnostic> {
        let filter = pack.meta.filter(self.game, &mut self.warnings)?;
        if filter.cost() == 0 {
            return Ok(());
        }
        let characters: usize =
            self.files.keys().map(|(registry, id)| registry.folder().len() + id.len()).sum();
        let limit = self.options.limits.work_per_read;
        if filter.cost().saturating_mul(characters as u64) > limit {
            let exceeded = LimitExceeded::new("work_per_read", limit, "matching the pack's filter");
            return Err(Diagnostic::from(exceeded).in_file(Some(pack.name()), meta::MCMETA));
        }
        let hidden = self.files.extract_if(.., |(registry, id), _| filter.hides(*registry, id));
        self.hidden.extend(hidden.map(|(id, _)| (id, self.packs.len())));
        Ok(())
    }

    /// Whose rules apply.
    pub fn game(&self) -> GameVersion {
        self.game
    }

    /// The limits that the packs were opened with.
    pub fn limits(&self) -> &Limits {
        &self.options.limits
    }

    /// The host's node types, by id.
    pub fn node_types(&self) -> &BTreeMap<String, Arc<dyn NodeType>> {
        &self.options.node_types
    }

    /// What was odd about the packs themselves.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The overlays with terrain in them that are off, and that a mod loader would switch on under some condition.
    pub fn overlays_for_mods(&self) -> &[String] {
        &self.overlays_for_mods
    }

    /// The full ids of a registry's files, sorted.
    pub fn ids(&self, registry: Registry) -> Vec<String> {
        let keys = self.files.range((registry, String::new())..).map(|(key, _)| key);
        keys.take_while(|(other, _)| *other == registry).map(|(_, id)| id.clone()).collect()
    }

    /// Whether a registry has a file for `id`.
    pub fn contains(&self, registry: Registry, id: &str) -> bool {
        self.winner(registry, id).is_some()
    }

    /// The name of the pack that wins for `id`.
    pub fn pack_of(&self, registry: Registry, id: &str) -> Option<&str> {
        Some(self.packs[self.winner(registry, id)?.pack].name())
    }

    /// Reads the file that wins for `id`, if there is one.
    pub fn read(&self, registry: Registry, id: &str) -> Option<Result<PackFile, Diagnostic>> {
        Some(self.read_from(self.winner(registry, id)?, registry, id))
    }

    /// Whether some pack has a file for the tag `id`.
    pub fn has_tag(&self, kind: TagKind, id: &str) -> bool {
        self.contains(kind.registry(self.game), id)
    }

    /// Reads each pack's file for the tag `id`, the earliest first.
    pub fn read_tag(&self, kind: TagKind, id: &str) -> Vec<Result<PackFile, Diagnostic>> {
        let registry = kind.registry(self.game);
        self.holders(registry, id).iter().map(|holder| self.read_from(holder, registry, id)).collect()
    }

    fn read_from(&self, holder: &Holder, registry: Registry, id: &str) -> Result<PackFile, Diagnostic> {
        let pack = &self.packs[holder.pack];
        let path = tree::join(&holder.overlay, &registry.path(id));
        let bytes = pack.container.read(&path)?;
        Ok(PackFile { pack: pack.name().to_owned(), path: pack.container.real_path(&path), bytes })
    }

    /// How high in the stack the pack called `name` is. The first is 0.
    pub fn level_of(&self, name: &str) -> Option<usize> {
        self.packs.iter().rposition(|pack| pack.name() == name)
    }

    /// An overlay folder that would replace the file at `path` in the pack called `pack`. Only a file that is
    /// itself in an overlay has one: a pack for mod loaders and the plain game keeps an overlay for each.
    pub fn other_overlay(&self, pack: &str, path: &str) -> Option<String> {
        let pack = self.packs.iter().rfind(|other| other.name() == pack)?;
        let (overlay, path) = path.split_once('/').filter(|(top, _)| *top != "data")?;
        let mut others = pack.overlay_folders().ok()?.into_iter().filter(|other| other != overlay);
        others.find(|other| pack.container.has_file(&tree::join(other, path)))
    }

    /// How many bytes have been fetched from zips and jars. Of a server jar, only the game jar inside counts.
    pub fn archive_bytes_read(&self) -> u64 {
        self.packs.iter().map(|pack| pack.container.archive_bytes_read()).sum()
    }

    fn holders(&self, registry: Registry, id: &str) -> &[Holder] {
        self.files.get(&(registry, full_id(id))).map_or(&[], Vec::as_slice)
    }

    fn winner(&self, registry: Registry, id: &str) -> Option<&Holder> {
        self.holders(registry, id).last()
    }
}

impl fmt::Debug for Packs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = self.packs.iter().map(Pack::name).collect();
        f.debug_struct("Packs").field("packs", &names).field("game", &self.game).finish_non_exhaustive()
    }
}

/// The folder that a user means by the overlay `name`, which one of the packs must have.
fn overlay_folder(name: &str, packs: &[Pack]) -> Result<String, Diagnostic> {
    let folders: Vec<Vec<String>> = packs.iter().map(Pack::overlay_folders).collect::<Result<_, _>>()?;
    let folders = folders.concat();
    let folder = tree::normalise(name.trim_end_matches(['/', '\\']));
    folder.filter(|folder| folders.contains(folder)).ok_or_else(|| {
        let help = match folders[..] {
            [] => "an overlay is a folder beside `pack.mcmeta` with a `data` folder of its own".to_owned(),
            _ => format!("the packs have {}", listed(&folders, "and")),
        };
        Diagnostic::error("unknown-overlay", format!("no pack has an overlay `{name}`")).with_help(help)
    })
}

/// An allowance against which each key counts once, so that a host may read a file as often as it likes.
struct Tally<K> {
    left: u64,
    counted: FxHashSet<K>,
}

impl<K: Eq + Hash> Tally<K> {
    fn allowance<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> u64
    where
        K: Borrow<Q>,
    {
        if self.counted.contains(key) { u64::MAX } else { self.left }
    }

    fn count(&mut self, key: K, amount: u64) {
        if self.counted.insert(key) {
            self.left = self.left.saturating_sub(amount);
        }
    }
}

/// What these locks guard stays valid at every step, so a panic elsewhere does not spoil it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
