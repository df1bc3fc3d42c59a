//! JSON that can be edited, and written again in its author's manner.
//!
//! The values of all files are in one table, so a value moves between files by its [`Id`], and nothing recurses. A
//! value may be in several places at once. Asking a value for something that its kind lacks does nothing: the port
//! leaves what it cannot read as it is, for the check of its output to report.

mod read;
mod write;

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::{PrimaryMap, entity_impl};

pub(super) use self::write::Style;
use crate::source::json::Place;
use crate::source::pack::full_id;

/// A value of a [`Json`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Id(u32);
entity_impl!(Id);

#[derive(Default)]
pub(super) struct Json(PrimaryMap<Id, Item>);

#[derive(Clone)]
struct Item {
    kind: Kind,
    layout: Layout,
    /// Where it was read from.
    place: Option<Place>,
}

#[derive(Clone)]
enum Kind {
    /// A number, a boolean or null, as it is written.
    Literal(String),
    String(String),
    /// A `type` that the port chose. It gets `minecraft:` if the file's other types have that.
    GameType(String),
    List(Vec<Id>),
    Object(Vec<Member>),
}

#[derive(Clone)]
struct Member {
    key: String,
    value: Id,
}

/// How an object or list is set out.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// A line for each value.
    Lines,
    /// `{"a": 1}`.
    OneLine,
    /// `{ "a": 1 }`.
    Padded,
}

impl Json {
    /// About how many bytes of memory it takes.
    pub fn size(&self) -> usize {
        self.0.len() * (size_of::<Item>() + size_of::<Member>())
    }

    fn push(&mut self, kind: Kind) -> Id {
        self.0.push(Item { kind, layout: Layout::Lines, place: None })
    }

    pub fn number(&mut self, value: impl Into<f64>) -> Id {
        self.push(Kind::Literal(value.into().to_string()))
    }

    pub fn boolean(&mut self, value: bool) -> Id {
        self.push(Kind::Literal(value.to_string()))
    }

    pub fn string(&mut self, text: impl Into<String>) -> Id {
        self.push(Kind::String(text.into()))
    }

    pub fn list(&mut self, items: Vec<Id>) -> Id {
        let is_plain = items.iter().all(|&item| matches!(self.0[item].kind, Kind::Literal(_)));
        let layout = if is_plain { Layout::OneLine } else { Layout::Lines };
        self.0.push(Item { kind: Kind::List(items), layout, place: None })
    }

    pub fn object(&mut self) -> Id {
        self.push(Kind::Object(Vec::new()))
    }

    /// Where `id` was read from, unless the port made it.
    pub fn place(&self, id: Id) -> Option<&Place> {
        self.0[id].place.as_ref()
    }

    pub fn is_object(&self, id: Id) -> bool {
        matches!(self.0[id].kind, Kind::Object(_))
    }

    pub fn is_list(&self, id: Id) -> bool {
        matches!(self.0[id].kind, Kind::List(_))
    }

    pub fn as_str(&self, id: Id) -> Option<&str> {
        match &self.0[id].kind {
            Kind::String(text) | Kind::GameType(text) => Some(text),
            _ => None,
        }
    }

    /// A number, a boolean or null, as it is written.
    pub fn as_literal(&self, id: Id) -> Option<&str> {
        if let Kind::Literal(text) = &self.0[id].kind { Some(text) } else { None }
    }

    pub fn as_f64(&self, id: Id) -> Option<f64> {
        self.as_literal(id)?.parse().ok()
    }

    /// A list's elements.
    pub fn items(&self, id: Id) -> Vec<Id> {
        if let Kind::List(items) = &self.0[id].kind { items.clone() } else { Vec::new() }
    }

    fn entries(&self, id: Id) -> &[Member] {
        if let Kind::Object(members) = &self.0[id].kind { members } else { &[] }
    }

    fn edit(&mut self, id: Id, change: impl FnOnce(&mut Vec<Member>)) {
        if let Kind::Object(members) = &mut self.0[id].kind {
            change(members);
        }
    }

    /// An object's members, in order.
    pub fn members(&self, id: Id) -> Vec<(String, Id)> {
        self.entries(id).iter().map(|member| (member.key.clone(), member.value)).collect()
    }

    /// As in the game, the last of equal keys wins, and null counts as absent.
    pub fn get(&self, id: Id, key: &str) -> Option<Id> {
        let value = self.entries(id).iter().rfind(|member| member.key == key)?.value;
        (self.as_literal(value) != Some("null")).then_some(value)
    }

    pub fn number_at(&self, id: Id, key: &str) -> Option<f64> {
        self.as_f64(self.get(id, key)?)
    }

    pub fn boolean_at(&self, id: Id, key: &str) -> Option<bool> {
        self.as_literal(self.get(id, key)?)?.parse().ok()
    }

    /// The id in the field `key`, with its namespace.
    pub fn id_at(&self, id: Id, key: &str) -> Option<String> {
        self.as_str(self.get(id, key)?).map(full_id)
    }

    /// Whether `id` is an object whose `type` is the game's `name`.
    pub fn has_type(&self, id: Id, name: &str) -> bool {
        self.id_at(id, "type") == Some(full_id(name))
    }

    /// Removes a field, and gives its value.
    pub fn take(&mut self, id: Id, key: &str) -> Option<Id> {
        let value = self.get(id, key);
        self.edit(id, |members| members.retain(|member| member.key != key));
        value
    }

    /// Gives a field a value. A new field goes last.
    pub fn set(&mut self, id: Id, key: &str, value: Id) {
        self.edit(id, |members| match members.iter_mut().rfind(|member| member.key == key) {
            Some(member) => member.value = value,
            None => members.push(Member { key: key.to_owned(), value }),
        });
    }

    /// Adds a field before the field `next`, or last if there is none. A field that is there already stays as it is.
    pub fn add_before(&mut self, id: Id, next: &str, key: &str, value: Id) {
        if self.get(id, key).is_none() {
            self.take(id, key);
            self.edit(id, |members| {
                let index = members.iter().position(|member| member.key == next).unwrap_or(members.len());
                members.insert(index, Member { key: key.to_owned(), value });
            });
        }
    }

    /// Renames a field where it stands. One that had the new key is [retired](Self::retire).
    pub fn rename(&mut self, id: Id, from: &str, to: &str) {
        if from != to && self.get(id, from).is_some() {
            self.retire(id, to);
            self.rename_all(id, from, to);
        }
    }

    /// Puts `_` before a key that the old game ignored, so that the new one does too.
    pub fn retire(&mut self, id: Id, key: &str) {
        self.rename_all(id, key, &format!("_{key}"));
    }

    fn rename_all(&mut self, id: Id, from: &str, to: &str) {
        self.edit(id, |members| {
            for member in members.iter_mut().filter(|member| member.key == from) {
                to.clone_into(&mut member.key);
            }
        });
    }

    /// Puts the members of the object `inner` where the field `key` of `id` stands.
    pub fn splice(&mut self, id: Id, key: &str, inner: Id) {
        let added = self.entries(inner).to_vec();
        let keys: BTreeSet<&str> = added.iter().map(|member| member.key.as_str()).collect();
        self.edit(id, |members| {
            let index = members.iter().position(|member| member.key == key).unwrap_or(members.len());
            members.retain(|member| member.key != key);
            for member in members.iter_mut().filter(|member| keys.contains(member.key.as_str())) {
                member.key.insert(0, '_');
            }
            members.splice(index..index, added.iter().cloned());
        });
    }

    pub fn set_type(&mut self, id: Id, name: &str) {
        let name = self.push(Kind::GameType(name.to_owned()));
        self.set(id, "type", name);
    }

    /// Puts `items` at the start of a list.
    pub fn prepend(&mut self, id: Id, items: Vec<Id>) {
        if let Kind::List(rest) = &mut self.0[id].kind {
            rest.splice(0..0, items);
        }
    }

    pub fn put_on_one_line(&mut self, id: Id) {
        self.0[id].layout = Layout::OneLine;
    }

    /// Makes `id` the same as `other`, wherever it is used.
    pub fn overwrite(&mut self, id: Id, other: Id) {
        self.0[id] = self.0[other].clone();
    }

    /// Makes `id` a string, which keeps its place.
    pub fn overwrite_text(&mut self, id: Id, text: impl Into<String>) {
        self.0[id].kind = Kind::String(text.into());
    }

    /// Puts the members of the object `other` in place of the `type` of `id`, whose other keys stay around them.
    pub fn merge(&mut self, id: Id, other: Id) {
        self.splice(id, "type", other);
        if let Some(place) = self.0[other].place.clone() {
            self.0[id].place = Some(place);
        }
    }

    /// `root` and every value inside it.
    pub fn descendants(&self, root: Id) -> Vec<Id> {
        let mut found = vec![root];
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            found.extend(self.items(id));
            found.extend(self.entries(id).iter().map(|member| member.value));
            next += 1;
        }
        found
    }

    /// Whether the two mean the same, whatever the order of keys and the spelling of numbers and ids.
    pub fn same(&self, a: Id, b: Id) -> bool {
        let by_key = |id| self.entries(id).iter().map(|member| (&member.key, member.value)).collect();
        let mut pending = vec![(a, b)];
        while let Some((a, b)) = pending.pop() {
            let agree = match (&self.0[a].kind, &self.0[b].kind) {
                (Kind::Literal(left), Kind::Literal(right)) => {
                    left == right || self.as_f64(a).is_some_and(|number| self.as_f64(b) == Some(number))
                }
                (Kind::List(left), Kind::List(right)) => {
                    pending.extend(left.iter().copied().zip(right.iter().copied()));
                    left.len() == right.len()
                }
                (Kind::Object(_), Kind::Object(_)) => {
                    let [left, right]: [BTreeMap<_, _>; 2] = [a, b].map(by_key);
                    pending.extend(left.values().copied().zip(right.values().copied()));
                    left.keys().eq(right.keys())
                }
                _ => self.as_str(a).is_some_and(|text| self.as_str(b).map(full_id) == Some(full_id(text))),
            };
            if !agree {
                return false;
            }
        }
        true
    }
}
