//! Rewriting a pack of 1.18.2 to 26.2 for 26.3.
//!
//! The port edits the author's JSON and not a graph, so that all it has no reason to change stays as it was written.
//! What it must know of the functions as a whole comes from a `survey` of the loaded graph. `docs/porting.md` lists
//! the rewrites.

mod biomes;
mod blocks;
mod carvers;
mod context;
mod dimension_types;
mod dimensions;
mod expansions;
mod files;
mod functions;
mod hazards;
mod json;
mod mcmeta;
mod names;
mod noises;
mod oldest;
mod rules;
mod settings;
mod survey;
#[cfg(test)]
mod tests;
mod vanilla;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

pub use self::blocks::spells_out_default;
use self::json::{Id, Json, Style};
use self::names::Names;
use self::survey::Survey;
use crate::density::graph::Era;
use crate::diagnostic::Diagnostic;
use crate::limits::LimitExceeded;
use crate::source::json::{Document, Value};
use crate::source::pack::{PackFile, Packs, Registry};

/// A pack for 26.3, and what its author should know about it.
#[derive(Clone, Debug)]
pub struct Ported {
    /// Its files, by their paths.
    pub files: BTreeMap<String, PortedFile>,
    /// What does not carry over as it was, with its place in the old pack.
    pub notes: Vec<Diagnostic>,
    /// Old files, by their paths, in which the `flat_cache` nodes that 26.3 cannot imitate are plain caches. On top of
    /// the old packs, they show how much of a difference in terrain those nodes account for.
    pub without_steps: BTreeMap<String, Vec<u8>>,
}

/// One file of a [`Ported`] pack.
#[derive(Clone, Debug)]
pub struct PortedFile {
    /// The contents.
    pub bytes: Vec<u8>,
    /// How it came about.
    pub fate: Fate,
}

/// What the port did to make a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It changed the old pack's file.
    Rewritten,
    /// It read the old pack's file, and that needs no change.
    Unchanged,
    /// The old pack had no such file.
    Added,
    /// It does not understand the file, and copied it.
    Copied,
}

/// Rewrites the last pack of `old` to go on top of `new`.
///
/// A file with mistakes is ported as far as it can be, so the result may not load. An error means that nothing could
/// be ported.
pub fn port(old: &Packs, new: &Packs) -> Result<Ported, Diagnostic> {
    check_eras(old, new)?;
    let pack = old.last_pack()?;
    let mut survey = Survey::new(old);
    let mut porter = Porter {
        old,
        new,
        names: Names::new(old, &pack.name, std::mem::take(&mut survey.first_contexts)),
        json: Json::default(),
        style: Style::default(),
        mentions: FxHashMap::default(),
        models: FxHashMap::default(),
        files: BTreeMap::new(),
        written: 0,
        notes: Vec::new(),
        said: BTreeSet::new(),
        failure: None,
        survey,
    };
    std::mem::take(&mut porter.survey.hazards).into_iter().for_each(|note| porter.note(note));
    porter.avoid_new_ids();
    porter.whole_pack(&pack);
    let without_steps = porter.without_steps();
    match porter.failure {
        Some(error) => Err(error),
        None => Ok(Ported { files: porter.files, notes: porter.notes, without_steps }),
    }
}

fn check_eras(old: &Packs, new: &Packs) -> Result<(), Diagnostic> {
    if old.game().era() != Era::Old {
        let message = format!("the packs are read as {} already, so there is nothing to port", old.game());
        let help =
            "give the game that the pack was made for as the first `--pack`, and the new one as `--to`";
        return Err(Diagnostic::error("wrong-era", message).with_help(help));
    }
    if new.game().era() != Era::Modern {
        let message = format!("a pack can be ported only to 26.3, and `--to` is {}", new.game());
        return Err(Diagnostic::error("wrong-era", message).with_help("give the jar of 26.3 as `--to`"));
    }
    Ok(())
}

/// The state of one port. Each module adds the methods for one kind of file.
struct Porter<'a> {
    old: &'a Packs,
    new: &'a Packs,
    survey: Survey,
    names: Names,
    json: Json,
    /// That of the file in hand, which the files that it gives rise to share.
    style: Style,
    /// The ids in each of the two games' functions and rules that has been looked into.
    mentions: FxHashMap<(Era, String), Vec<String>>,
    /// The old game's settings that have been compared with the pack's. Nothing may change them.
    models: FxHashMap<&'static str, Option<Id>>,
    files: BTreeMap<String, PortedFile>,
    /// The bytes of those that were written anew. A small file can become a large one.
    written: usize,
    notes: Vec<Diagnostic>,
    /// What tells the notes so far from a repeat.
    said: BTreeSet<String>,
    /// The first limit that was passed. No file is opened after it.
    failure: Option<Diagnostic>,
}

impl Porter<'_> {
    fn note(&mut self, note: Diagnostic) {
        if self.said.insert(format!("{:?} {}", note.location, note.message)) {
            self.notes.push(note);
        }
    }

    /// Adds a note about the place that `value` was read from.
    fn note_at(
        &mut self,
        value: Id,
        code: &'static str,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        let note = Diagnostic::warning(code, message).with_help(help);
        self.note(match self.json.place(value) {
            Some(place) => place.value().locate(note),
            None => note,
        });
    }

    /// Whether more may be read or copied.
    fn has_room(&mut self) -> bool {
        let most = self.old.limits().parsed_size;
        if (self.json.size() + self.written) as u64 > most {
            self.failure.get_or_insert(LimitExceeded::new("parsed_size", most, "the port").into());
        }
        self.failure.is_none()
    }

    fn parse(&mut self, file: &PackFile) -> Option<Document> {
        if self.has_room() { parse(self.old, file) } else { None }
    }

    /// A copy of a part of the settings, which any number of nodes may ask for.
    fn copy_of(&mut self, value: Value<'_>) -> Option<Id> {
        self.has_room().then(|| self.json.import(value))
    }

    /// A copy of the value in `file`, if that is JSON.
    fn import(&mut self, file: Option<PackFile>) -> Option<Id> {
        let document = self.parse(&file?)?;
        Some(self.json.import(document.root()))
    }

    /// A copy of the new game's file for `id`.
    fn new_game_file(&mut self, registry: Registry, id: &str) -> Option<Id> {
        self.import(self.new.read(registry, id)?.ok())
    }

    /// A copy of the old game's file for `id`, even if the pack replaces it.
    fn old_game_file(&mut self, registry: Registry, id: &str) -> Option<Id> {
        self.import(self.old.read_below_last_pack(registry, id))
    }

    /// Writes `root` as the file at `path`, in the style of the file in hand.
    fn emit(&mut self, path: String, root: Id, fate: Fate) {
        let most = self.old.limits().file_size;
        match self.json.write(root, &self.style, most) {
            Some(text) => {
                self.written += text.len();
                self.files.insert(path, PortedFile { bytes: text.into_bytes(), fate });
            }
            None => {
                let limit = LimitExceeded::new("file_size", most, format!("the ported `{path}`"));
                self.failure.get_or_insert(limit.into());
            }
        }
    }
}

fn parse(packs: &Packs, file: &PackFile) -> Option<Document> {
    Document::parse(Some(&file.pack), &file.path, &file.bytes, packs.limits()).ok()
}

/// The file that wins for `id`, if it is JSON.
fn document(packs: &Packs, registry: Registry, id: &str) -> Option<Document> {
    parse(packs, &packs.read(registry, id)?.ok()?)
}
