//! Tags: named sets of blocks, biomes or carvers, to which every pack may add.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::loader::Loader;
use crate::diagnostic::wording::quoted;
use crate::source::json::{Place, Value};
use crate::source::pack::{TagKind, full_id, is_valid_id};

/// A block, biome or carver in a set.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    /// Its full id.
    pub id: String,
    /// Where the id is written.
    pub place: Place,
}

/// The tags that a load has read, by their ids. `None` stands for one whose errors are in the report.
#[derive(Default)]
pub(crate) struct Tags {
    written: FxHashMap<(TagKind, String), Option<Arc<[Entry]>>>,
    flattened: FxHashMap<(TagKind, String), Option<Arc<[Member]>>>,
}

/// An element of a tag's `values`.
struct Entry {
    target: Target,
    is_required: bool,
    place: Place,
}

enum Target {
    Member(String),
    Tag(String),
}

/// A tag that is part of the way through being flattened.
struct OpenTag {
    id: String,
    entries: Arc<[Entry]>,
    next: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Open,
    Finished,
}

impl Loader<'_> {
    /// Reads a set that is written as one id, a list of ids, or `"#tag"`. A list keeps its repeats.
    ///
    /// A tag is flattened once, but each reader goes through all of it, so each counts its members against the limit
    /// on nodes.
    pub fn id_set(&mut self, kind: TagKind, value: Value<'_>) -> Option<Arc<[Member]>> {
        let members = self.shared_id_set(kind, value)?;
        if value.as_str().is_some_and(|text| text.starts_with('#')) {
            self.grow(members.len(), value)?;
        }
        Some(members)
    }

    /// The same for a reader that goes through a tag only once, however often it is named.
    pub fn shared_id_set(&mut self, kind: TagKind, value: Value<'_>) -> Option<Arc<[Member]>> {
        if let Some(tag) = value.as_str().and_then(|text| text.strip_prefix('#')) {
            let id = self.tag_id(tag, value)?;
            return self.tag(kind, &id, Some(value));
        }
        let items = match value.as_str() {
            Some(_) => vec![value],
            None if value.is_array() => value.items().collect(),
            None => return self.report.mismatch(value, "an id, a list of ids or a `#tag`"),
        };
        self.grow(items.len(), value)?;
        let members: Vec<_> = items.into_iter().map(|item| self.listed_member(item)).collect();
        members.into_iter().collect()
    }

    fn listed_member(&mut self, item: Value<'_>) -> Option<Member> {
        if item.as_str().is_some_and(|text| text.starts_with('#')) {
            let help = "write the tag alone in place of the list, or move the list into a tag of its own";
            return self.report.invalid(item, "must be an id, not a tag", help);
        }
        Some(Member { id: self.report.id(item)?, place: item.place() })
    }

    /// The members of the tag `id`, each at its first place in the order of the packs' files.
    ///
    /// The load's files get the tag as one flat list, which means the same without the packs that made it.
    pub fn tag(&mut self, kind: TagKind, id: &str, named_at: Option<Value<'_>>) -> Option<Arc<[Member]>> {
        let key = (kind, full_id(id));
        if !self.packs.has_tag(kind, id) {
            return self.absent(kind.registry(self.report.game), &key.1, named_at);
        }
        if let Some(known) = self.tags.flattened.get(&key) {
            return known.clone();
        }
        let members = self.flatten(kind, &key.1);
        if let Some(members) = &members {
            let ids: Vec<&str> = members.iter().map(|member| member.id.as_str()).collect();
            let file = serde_json::json!({"values": ids}).to_string();
            self.files.insert(kind.registry(self.report.game).path(id), file.into_bytes());
        }
        self.tags.flattened.insert(key, members.clone());
        members
    }

    /// Walks the tags under `root` depth first. Each entry that it passes counts against the limit on nodes.
    fn flatten(&mut self, kind: TagKind, root: &str) -> Option<Arc<[Member]>> {
        let mut members = Vec::new();
        let mut seen = FxHashSet::default();
        let mut visits = FxHashMap::from_iter([(root.to_owned(), Visit::Open)]);
        let mut path = vec![OpenTag { id: root.to_owned(), entries: self.entries(kind, root)?, next: 0 }];
        while let Some(open) = path.last_mut() {
            let entries = open.entries.clone();
            let Some(entry) = entries.get(open.next) else {
                visits.insert(path.pop()?.id, Visit::Finished);
                continue;
            };
            open.next += 1;
            self.grow(1, entry.place.value())?;
            match &entry.target {
                Target::Member(id) => {
                    if (entry.is_required || self.exists(kind, id)) && seen.insert(id.clone()) {
                        members.push(Member { id: id.clone(), place: entry.place.clone() });
                    }
                }
                Target::Tag(id) => match visits.get(id) {
                    Some(Visit::Open) if entry.is_required => return self.tag_cycle(id, entry),
                    Some(_) => {}
                    None if self.packs.has_tag(kind, id) => {
                        visits.insert(id.clone(), Visit::Open);
                        path.push(OpenTag { id: id.clone(), entries: self.entries(kind, id)?, next: 0 });
                    }
                    None if entry.is_required => {
                        return self.absent(kind.registry(self.report.game), id, Some(entry.place.value()));
                    }
                    None => {}
                },
            }
        }
        Some(members.into())
    }

    /// Orogen has no list of the game's blocks. One that does not exist is never in a chunk, so it does no harm.
    fn exists(&self, kind: TagKind, id: &str) -> bool {
        kind.members(self.report.game).is_none_or(|registry| self.packs.contains(registry, id))
    }

    fn tag_cycle<T>(&mut self, id: &str, entry: &Entry) -> Option<T> {
        let error = entry.place.value().error("cycle", format!("the tag {} contains itself", quoted(id)));
        self.report.fail(error.with_help("move what these tags share into one that refers to none of them"))
    }

    /// The `values` of all the packs' files for the tag `id`, from the last one that says `replace`.
    fn entries(&mut self, kind: TagKind, id: &str) -> Option<Arc<[Entry]>> {
        let key = (kind, id.to_owned());
        if let Some(known) = self.tags.written.get(&key) {
            return known.clone();
        }
        let entries = self.read_entries(kind, id);
        self.tags.written.insert(key, entries.clone());
        entries
    }

    fn read_entries(&mut self, kind: TagKind, id: &str) -> Option<Arc<[Entry]>> {
        let mut latest_first = Vec::new();
        for file in self.packs.read_tag(kind, id).into_iter().rev() {
            let document = match file {
                Ok(file) => self.parse(Some(&file.pack), &file.path, &file.bytes)?,
                Err(error) => self.unreadable(error)?,
            };
            let object = self.report.object(document.root())?;
            let values = self.report.field(object, "values")?;
            let values = self.report.list(values)?;
            let entries: Vec<_> = values.into_iter().map(|value| self.tag_entry(value)).collect();
            latest_first.push(entries.into_iter().collect::<Option<Vec<_>>>()?);
            if self.flag(object, "replace", false)? {
                break;
            }
        }
        Some(latest_first.into_iter().rev().flatten().collect())
    }

    fn tag_entry(&mut self, value: Value<'_>) -> Option<Entry> {
        let name = if value.is_object() { self.report.field(value, "id")? } else { value };
        let target = match name.as_str().and_then(|text| text.strip_prefix('#')) {
            Some(tag) => Target::Tag(self.tag_id(tag, name)?),
            None => Target::Member(self.report.id(name)?),
        };
        Some(Entry { target, is_required: self.flag(value, "required", true)?, place: name.place() })
    }

    fn flag(&mut self, object: Value<'_>, key: &str, default: bool) -> Option<bool> {
        self.report.optional(object, key).map_or(Some(default), |value| self.report.boolean(value))
    }

    /// The full id in `text`, which follows the `#` of `value`.
    fn tag_id(&mut self, text: &str, value: Value<'_>) -> Option<String> {
        if is_valid_id(text) {
            return Some(full_id(text));
        }
        let error = value.error("invalid-id", format!("{} is not a valid tag", quoted(&format!("#{text}"))));
        self.report
            .fail(error.with_help("a tag is `#namespace:path`, in lower-case letters, digits and `_ - . /`"))
    }
}
