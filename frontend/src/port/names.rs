//! The ids of ported functions.
//!
//! An old function may mean different things to the settings that read it, and one of 26.3 may not. So a file keeps
//! its id for the first [`Context`] that reaches it, and is copied for any other in which it would be written
//! differently. The game's own files are copied in the same way.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::{Cell, Context};
use super::json::Id;
use super::{Fate, Porter};
use crate::diagnostic::wording::quoted;
use crate::source::pack::{Packs, Registry, full_id};

const FUNCTIONS: Registry = Registry::DensityFunction;

pub(super) struct Names {
    /// Where the files that the port adds go.
    pub namespace: String,
    /// The pack's functions that must give up their ids, with their new ones.
    pub renamed: BTreeMap<String, String>,
    /// The context for which each function keeps its id.
    first_contexts: FxHashMap<String, Context>,
    /// The id of each function in each context, once its file has been queued.
    known: FxHashMap<(String, Context), String>,
    /// The ids that the port has made up.
    taken: BTreeSet<(Registry, String)>,
    /// The noises that have been looked for in the new game.
    seen_noises: FxHashSet<String>,
    pending: VecDeque<Job>,
    /// Whether the functions in hand are read by no settings, so that their context is only a guess.
    is_guessing: bool,
}

/// A file that is still to be written.
enum Job {
    Function {
        old_id: String,
        new_id: String,
        context: Context,
        is_added: bool,
    },
    /// One of the old game's noises.
    Noise(String),
}

impl Names {
    pub fn new(old: &Packs, pack_name: &str, first_contexts: FxHashMap<String, Context>) -> Self {
        Self {
            namespace: own_namespace(old).unwrap_or_else(|| namespace_from(pack_name)),
            renamed: BTreeMap::new(),
            first_contexts,
            known: FxHashMap::default(),
            taken: BTreeSet::new(),
            seen_noises: FxHashSet::default(),
            pending: VecDeque::new(),
            is_guessing: false,
        }
    }

    /// The id for a file of the port's own that goes with `id`: the same, unless that is in the game's namespace.
    pub fn beside(&self, id: &str) -> String {
        id.strip_prefix("minecraft:")
            .map_or_else(|| id.to_owned(), |path| format!("{}:{path}", self.namespace))
    }
}

/// The namespace in which the pack has most of its files, other than the game's.
fn own_namespace(old: &Packs) -> Option<String> {
    let mut counts = BTreeMap::<String, usize>::new();
    for registry in Registry::ALL.into_iter().filter(|registry| !registry.is_tags()) {
        for id in old.ids(registry).iter().filter(|id| old.is_in_last_pack(registry, id)) {
            *counts.entry(id.split(':').next().unwrap_or_default().to_owned()).or_default() += 1;
        }
    }
    counts.remove("minecraft");
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(namespace, _)| namespace)
}

/// A namespace that recalls the name of the pack's folder or zip.
fn namespace_from(pack_name: &str) -> String {
    let name = pack_name.rsplit(['/', '\\']).find(|step| !step.is_empty()).unwrap_or_default().to_lowercase();
    let name = name.trim_end_matches(".zip").trim_end_matches(".jar");
    let words: Vec<_> =
        name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if matches!(words[..], [] | ["minecraft"]) { "ported".to_owned() } else { words.join("_") }
}

impl Porter<'_> {
    /// Makes the string `slot` name the function that means, in 26.3, what it meant in `context`.
    pub(super) fn reference(&mut self, slot: Id, context: Context) {
        let Some(id) = self.json.as_str(slot).map(full_id) else { return };
        let new_id = self.function_id(&id, context);
        if new_id != id {
            self.json.overwrite_text(slot, new_id);
        }
    }

    fn function_id(&mut self, id: &str, context: Context) -> String {
        if !self.old.contains(FUNCTIONS, id) {
            return id.to_owned();
        }
        let is_own = self.old.is_in_last_pack(FUNCTIONS, id);
        let is_in_new_game = !is_own && self.new.contains(FUNCTIONS, id);
        let first = match is_in_new_game {
            true => self.survey.native,
            false => *self.names.first_contexts.entry(id.to_owned()).or_insert(context),
        };
        let context = if self.names.is_guessing { first } else { context };
        let facts = self.survey.of(id);
        let key = (id.to_owned(), context.as_seen_with(facts));
        if let Some(known) = self.names.known.get(&key) {
            return known.clone();
        }
        let is_first = key.1 == first.as_seen_with(facts);
        if is_first && is_in_new_game {
            return key.0;
        }
        let new_id = match is_first {
            true => self.names.renamed.get(id).map_or(id, String::as_str).to_owned(),
            false => {
                let wanted = format!("{}{}", self.names.beside(id), suffix(key.1, first.as_seen_with(facts)));
                self.free_id(FUNCTIONS, &wanted)
            }
        };
        self.names.known.insert(key, new_id.clone());
        let is_added = !(is_own && is_first);
        let job = Job::Function { old_id: id.to_owned(), new_id: new_id.clone(), context, is_added };
        self.names.pending.push_back(job);
        new_id
    }

    /// Brings the old game's noise `id` along, if the new game lacks it.
    pub(super) fn need_noise(&mut self, id: String) {
        let is_lost =
            !self.new.contains(Registry::Noise, &id) && !self.old.is_in_last_pack(Registry::Noise, &id);
        if is_lost && self.names.seen_noises.insert(id.clone()) {
            self.names.pending.push_back(Job::Noise(id));
        }
    }

    /// `wanted`, with a number after it if either game or the pack has that id.
    pub(super) fn free_id(&mut self, registry: Registry, wanted: &str) -> String {
        let is_free = |id: &String| {
            !self.old.contains(registry, id)
                && !self.new.contains(registry, id)
                && !self.names.taken.contains(&(registry, id.clone()))
        };
        let mut id = wanted.to_owned();
        if !is_free(&id) {
            // Starting from the count keeps the search short, however many want one name.
            let similar = (registry, format!("{wanted}_"))..(registry, format!("{wanted}`"));
            let first = 2 + self.names.taken.range(similar).count();
            id = (first..).map(|number| format!("{wanted}_{number}")).find(is_free).unwrap_or(id);
        }
        self.names.taken.insert((registry, id.clone()));
        id
    }

    /// Moves the ported `function` to a file of its own if it is an object, and gives what now stands for it.
    pub(super) fn named(&mut self, function: Id, wanted: &str) -> Id {
        if !self.json.is_object(function) {
            return function;
        }
        let id = self.free_id(FUNCTIONS, wanted);
        self.emit(FUNCTIONS.path(&id), function, Fate::Added);
        self.json.string(id)
    }

    /// Writes the files that have been referred to.
    pub(super) fn pending_files(&mut self) {
        while let Some(job) = self.names.pending.pop_front() {
            match job {
                Job::Function { old_id, new_id, context, is_added } => {
                    let Some(Ok(file)) = self.old.read(FUNCTIONS, &old_id) else { continue };
                    self.rewrite(&file, FUNCTIONS.path(&new_id), |this, root| {
                        this.function_file(root, context);
                        if is_added {
                            this.explain_copy(root, &old_id, &new_id);
                        }
                    });
                    self.mark_added(is_added.then(|| FUNCTIONS.path(&new_id)));
                }
                Job::Noise(id) => {
                    let Some(Ok(file)) = self.old.read(Registry::Noise, &id) else { continue };
                    self.rewrite(&file, Registry::Noise.path(&id), Self::noise);
                    self.mark_added(Some(Registry::Noise.path(&id)));
                }
            }
        }
    }

    fn mark_added(&mut self, path: Option<String>) {
        if let Some(file) = path.and_then(|path| self.files.get_mut(&path)) {
            file.fate = Fate::Added;
        }
    }

    /// Says, in the copy's first key, what it is a copy of.
    fn explain_copy(&mut self, root: Id, old_id: &str, new_id: &str) {
        let text = match old_id == new_id {
            true => format!("{} had this function, and {} does not", self.old.game(), self.new.game()),
            false => format!("{} as the noise settings that reach this copy used to read it", quoted(old_id)),
        };
        let text = self.json.string(text);
        self.json.add_before(root, "type", "_origin", text);
    }

    /// Writes the pack's functions that its own settings do not reach: first those that the game's do.
    pub(super) fn remaining_functions(&mut self) {
        let mut ids = self.old.ids(FUNCTIONS);
        ids.retain(|id| self.old.is_in_last_pack(FUNCTIONS, id));
        for id in &ids {
            if let Some(&context) = self.names.first_contexts.get(id) {
                self.function_id(id, context);
            }
        }
        self.pending_files();
        self.names.is_guessing = true;
        for id in &ids {
            self.function_id(id, self.survey.native);
        }
        self.pending_files();
    }
}

/// What sets a copy for `context` apart from the file for `first`.
fn suffix(context: Context, first: Context) -> String {
    let mut suffix = String::new();
    if context.cell != first.cell {
        suffix += &match context.cell {
            Some(Cell { width, height }) => format!("_{width}x{height}"),
            None => "_uninterpolated".to_owned(),
        };
    }
    if context.has_legacy_source != first.has_legacy_source {
        suffix += if context.has_legacy_source { "_legacy_random" } else { "_usual_random" };
    }
    suffix
}
