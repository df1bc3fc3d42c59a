//! From what a user names to the tree that holds the pack, and the pack's place in that tree.

use std::io::{self, Cursor};
use std::path::Path;

use super::PackSource;
use super::archive::{Archive, Refused, Source};
use super::folder::{Folder, open_file};
use super::reports::Reports;
use super::tree::{Fault, Kind, Listing, Tree, join, normalise};
use crate::diagnostic::Diagnostic;
use crate::limits::{LimitExceeded, Limits};
use crate::source::json::Document;
use crate::source::text;
use crate::version::GameVersion;

const BUNDLED_JARS: &str = "META-INF/versions.list";
const PATCHES: &str = "META-INF/patches.list";

/// The files by which the mod loaders know a mod.
const MOD_MANIFESTS: [&str; 4] =
    ["fabric.mod.json", "quilt.mod.json", "META-INF/mods.toml", "META-INF/neoforge.mods.toml"];

/// A pack's files, by their paths in the pack. Its errors name the pack and the file.
pub(super) struct Container {
    /// The pack as the user named it, and then any way down to it that they left out.
    pub name: String,
    /// The folder of the tree that is the pack.
    root: String,
    /// Present if it is the output of the game's data generator, and no pack.
    pub reports: Option<Reports>,
    limits: Limits,
    tree: Tree,
}

impl Container {
    /// Opens `source`, or the game jar inside it if it is a bundled server jar.
    pub fn open(source: PackSource, limits: &Limits) -> Result<Self, Diagnostic> {
        let container = match source {
            PackSource::Path(path) => Self::at_path(&path, limits)?,
            PackSource::Archive { name, bytes } => Self::of_archive(name, Cursor::new(bytes), limits)?,
            PackSource::Memory { name, files } => {
                if files.len() as u64 > limits.entry_count {
                    return Err(describe(Fault::TooManyEntries, &name, "", limits));
                }
                Self::new(name, Tree::Memory(Listing::new(files)), limits)
            }
        };
        if container.has_file(BUNDLED_JARS) { container.game_jar() } else { Ok(container) }
    }

    fn new(name: String, tree: Tree, limits: &Limits) -> Self {
        Self { name, root: String::new(), reports: None, limits: limits.clone(), tree }
    }

    fn at_path(path: &Path, limits: &Limits) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        let failed = |error: io::Error| describe(error.into(), &name, "", limits);
        if path.is_dir() {
            let folder = Folder::new(path, limits.entry_count).map_err(failed)?;
            return Ok(Self::new(name, Tree::Folder(folder), limits));
        }
        // A path may go on into an archive, to choose among the packs there.
        let file = path.ancestors().find(|path| path.is_file()).unwrap_or(path);
        let inside = path.strip_prefix(file).unwrap_or(path).to_string_lossy();
        let (source, _) = open_file(file).map_err(failed)?;
        let mut container = Self::of_archive(name.clone(), source, limits).map_err(|error| {
            match file.extension().and_then(|extension| extension.to_str()) {
                Some("mcmeta") => error.with_help("give the folder that holds this file"),
                Some("json") => error.with_help(
                    "a pack is a folder, zip or jar; a single function's file is given with `--function`",
                ),
                _ => error,
            }
        })?;
        if !inside.is_empty() {
            container.root = normalise(&inside).unwrap_or_else(|| inside.into_owned());
            if container.list("")?.is_empty() {
                return Err(failed(io::Error::other("the archive has no such folder")));
            }
        }
        Ok(container)
    }

    fn of_archive(name: String, source: impl Source, limits: &Limits) -> Result<Self, Diagnostic> {
        match Archive::open(source, limits) {
            Ok(archive) => Ok(Self::new(name, Tree::Archive(archive), limits)),
            Err(fault) => Err(not_an_archive(fault, &name, "", limits)),
        }
    }

    fn game_jar(self) -> Result<Self, Diagnostic> {
        let (list, _) = text::decode(&self.read(BUNDLED_JARS)?);
        let listed = list.lines().filter_map(|line| normalise(listed_jar(line)?.trim()));
        let listed: Vec<String> = listed.collect();
        let mut paths = listed.iter().map(|jar| format!("META-INF/versions/{jar}"));
        if let Some(path) = paths.find(|path| self.has_file(path)) {
            return self.nested(&path);
        }
        let why = if self.has_file(PATCHES) {
            "this server builds its game jar when it first starts, so the game's data is not in it"
        } else {
            "the server jar does not hold the game jar that it lists"
        };
        let unpacked = listed.first().map_or("<version>/server-<version>.jar", String::as_str);
        let help = format!("run the server once, and give the `versions/{unpacked}` that it writes");
        Err(self.error("no-game-jar", BUNDLED_JARS, why).with_help(help))
    }

    /// The archive at `path` in this one. The two share one allowance of inflated bytes.
    pub fn nested(&self, path: &str) -> Result<Self, Diagnostic> {
        let path = join(&self.root, path);
        let mut left = self.limits.clone();
        let opened = self.tree.read(&path, left.inflated_size).and_then(|bytes| {
            if let Tree::Archive(outer) = &self.tree {
                left.inflated_size = outer.allowance();
            }
            Archive::open(Cursor::new(bytes), &left)
        });
        match opened {
            Ok(archive) => Ok(Self::new(self.name.clone(), Tree::Archive(archive), &self.limits)),
            Err(Fault::TooLarge) => Err(describe(Fault::TooMuchInflated, &self.name, &path, &self.limits)),
            Err(fault) => Err(not_an_archive(fault, &self.name, &path, &self.limits)),
        }
    }

    /// A warning if the archive's names are written in a way that the game does not understand.
    pub fn odd_names(&self) -> Option<Diagnostic> {
        let Tree::Archive(Archive { odd_name: Some(name), .. }) = &self.tree else { return None };
        let message =
            "the game would not find this file: its name has backslashes, or starts with `/` or `./`";
        Some(self.warning("archive-name", name, message).with_help("make the zip again with another program"))
    }

    /// A warning if the game's zip reader would refuse the whole archive.
    pub fn refused_entry(&self) -> Option<Diagnostic> {
        let Tree::Archive(Archive { refused: Some(Refused { name, why }), .. }) = &self.tree else {
            return None;
        };
        let message = format!("the game would ignore this whole archive, because this entry {why}");
        let help = "make the zip again with no password, the usual compression and names in UTF-8";
        Some(self.warning("archive-refused", name, message).with_help(help))
    }

    /// A warning if it is a folder with a symbolic link anywhere in it.
    pub fn link_warning(&self) -> Option<Diagnostic> {
        let Tree::Folder(folder) = &self.tree else { return None };
        let link = folder.first_link(&self.root, self.limits.entry_count)?;
        let message = "the game would ignore this whole pack, because this is a symbolic link";
        let help = "put a copy in its place, or list its target in the game's `allowed_symlinks.txt`";
        Some(self.warning("symbolic-link", &link, message).with_help(help))
    }

    /// Moves down into `folder`. Its name follows, so that the paths in messages exist.
    pub fn enter(&mut self, folder: &str) {
        self.name = self.name_of(folder);
        self.root = join(&self.root, folder);
    }

    /// What a user would call `path`.
    pub fn name_of(&self, path: &str) -> String {
        join(self.name.trim_end_matches(['/', '\\']), path)
    }

    /// Where the pack's `path` really is. The two differ only in the data generator's output.
    pub fn real_path(&self, path: &str) -> String {
        self.reports.as_ref().map_or_else(|| path.to_owned(), |reports| reports.real_path(path))
    }

    /// The version whose data generator wrote it, if one did.
    pub fn reported_by(&self) -> Option<GameVersion> {
        self.reports.as_ref().map(|reports| reports.game)
    }

    pub fn is_mod(&self) -> bool {
        MOD_MANIFESTS.iter().any(|manifest| self.has_file(manifest))
    }

    pub fn is_archive(&self) -> bool {
        matches!(self.tree, Tree::Archive(_))
    }

    pub fn is_in_memory(&self) -> bool {
        matches!(self.tree, Tree::Memory(_))
    }

    pub fn archive_bytes_read(&self) -> u64 {
        if let Tree::Archive(archive) = &self.tree { archive.bytes_read() } else { 0 }
    }

    pub fn list(&self, folder: &str) -> Result<Vec<(String, Kind)>, Diagnostic> {
        if self.reports.is_some() && folder == "data" {
            return Ok(vec![("minecraft".to_owned(), Kind::Folder)]);
        }
        self.tree.list(&self.in_tree(folder)).map_err(|fault| self.describe(fault, folder))
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.tree.has_file(&self.in_tree(path))
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, Diagnostic> {
        let bytes = self.tree.read(&self.in_tree(path), self.limits.file_size);
        bytes.map_err(|fault| self.describe(fault, path))
    }

    pub fn parse(&self, path: &str, bytes: &[u8]) -> Result<Document, Diagnostic> {
        Document::parse(Some(&self.name), path, bytes, &self.limits)
    }

    pub fn json(&self, path: &str) -> Result<Document, Diagnostic> {
        self.parse(path, &self.read(path)?)
    }

    pub fn error(&self, code: &'static str, path: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).in_file(Some(&self.name), path)
    }

    pub fn warning(&self, code: &'static str, path: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(code, message).in_file(Some(&self.name), path)
    }

    fn in_tree(&self, path: &str) -> String {
        join(&self.root, &self.real_path(path))
    }

    fn describe(&self, fault: Fault, path: &str) -> Diagnostic {
        describe(fault, &self.name, &self.real_path(path), &self.limits)
    }
}

/// The path in a line of [`BUNDLED_JARS`]. Mojang writes a hash, an id and the path with tabs between them, and Spigot
/// writes what `sha256sum` prints.
fn listed_jar(line: &str) -> Option<&str> {
    line.split('\t').nth(2).or_else(|| Some(line.split_once(' ')?.1.trim_start_matches([' ', '*'])))
}

/// The error for a fault at `path` in `pack`, or with the pack itself if `path` is empty.
fn describe(fault: Fault, pack: &str, path: &str, limits: &Limits) -> Diagnostic {
    let whole = format!("the pack `{pack}`");
    let place = if path.is_empty() { whole.clone() } else { format!("`{path}`") };
    let error: Diagnostic = match fault {
        Fault::Io(error) => Diagnostic::error("unreadable", format!("cannot read {place}: {error}")),
        Fault::TooLarge => LimitExceeded::new("file_size", limits.file_size, place).into(),
        Fault::TooManyEntries => LimitExceeded::new("entry_count", limits.entry_count, whole).into(),
        Fault::TooMuchInflated => LimitExceeded::new("inflated_size", limits.inflated_size, whole).into(),
    };
    if path.is_empty() { error } else { error.in_file(Some(pack), path) }
}

fn not_an_archive(fault: Fault, pack: &str, path: &str, limits: &Limits) -> Diagnostic {
    let fault = match fault {
        Fault::Io(error) if error.raw_os_error().is_none() => {
            io::Error::other(format!("it is not a zip or jar, or it is damaged or cut short ({error})"))
                .into()
        }
        fault => fault,
    };
    describe(fault, pack, path, limits)
}
