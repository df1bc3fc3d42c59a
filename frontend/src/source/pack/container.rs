//! From what a user names to the tree that holds the pack, and the pack's place in that tree.

use std::io::{self, Cursor};
use std::path::Path;

use super::PackSource;
use super::archive::{Archive, Source};
use super::folder::{Folder, open_file};
use super::tree::{Fault, Kind, Listing, Tree, join, normalise};
use crate::diagnostic::Diagnostic;
use crate::limits::{LimitExceeded, Limits};
use crate::source::json::Document;
use crate::source::text;

const BUNDLED_JARS: &str = "META-INF/versions.list";
const PATCHES: &str = "META-INF/patches.list";

/// A pack's files, by their paths in the pack. Its errors name the pack and the file.
pub(super) struct Container {
    /// The pack as the user named it.
    pub name: String,
    /// The folder of the tree that is the pack.
    pub root: String,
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
        Self { name, root: String::new(), limits: limits.clone(), tree }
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
        let listed = list.lines().filter_map(|line| normalise(line.split('\t').nth(2)?.trim()));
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
        self.tree.list(&join(&self.root, folder)).map_err(|fault| self.describe(fault, folder))
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.tree.has_file(&join(&self.root, path))
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, Diagnostic> {
        let bytes = self.tree.read(&join(&self.root, path), self.limits.file_size);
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

    fn describe(&self, fault: Fault, path: &str) -> Diagnostic {
        describe(fault, &self.name, path, &self.limits)
    }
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
