//! From documents and templates to values that can be edited.

use std::collections::BTreeMap;

use super::{Id, Item, Json, Kind, Layout, Member};
use crate::limits::Limits;
use crate::source::json::{Document, Value, is_standard_number};

/// The key that a comment becomes, since 26.3 refuses comments and ignores unknown keys.
const COMMENT_KEY: &str = "_comment";

impl Json {
    /// A copy of `value`, which remembers where each part of it was written, and how.
    pub fn import(&mut self, value: Value<'_>) -> Id {
        let copies = self.copy(value, |_| None);
        let text = value.document().text();
        let breaks: Vec<usize> = text.match_indices(['\n', '\r']).map(|(offset, _)| offset).collect();
        let line_of = |offset: usize| breaks.partition_point(|&other| other < offset);
        // What is inside a value comes after it, so going backward meets the inside first.
        let mut last_lines = BTreeMap::new();
        for &(value, id) in copies.iter().rev() {
            let first_line = line_of(value.offset());
            let last_line = inside(value).last().map_or(first_line, |last| last_lines[&last.offset()]);
            last_lines.insert(value.offset(), last_line);
            self.0[id].place = Some(value.place());
            if last_line == first_line && inside(value).next().is_some() {
                let is_padded = text.as_bytes().get(value.offset() + 1) == Some(&b' ');
                self.0[id].layout = if is_padded { Layout::Padded } else { Layout::OneLine };
            }
        }
        copies[0].1
    }

    /// The JSON `text`, in which the string `"$0"` stands for the first of `parts`, and so on.
    pub fn template(&mut self, text: &str, parts: &[Id]) -> Id {
        let document = Document::parse(None, "<template>", text.as_bytes(), &Limits::default());
        let document = document.expect("the port's templates are JSON");
        let part = |value: Value<'_>| Some(parts[value.as_str()?.strip_prefix('$')?.parse::<usize>().ok()?]);
        let copies = self.copy(document.root(), part);
        for &(value, id) in copies.iter().filter(|(value, _)| part(*value).is_none()) {
            if let (Some("type"), Some(name)) = (value.key(), value.as_str()) {
                self.0[id].kind = Kind::GameType(name.to_owned());
            } else if value.is_array() && self.items(id).iter().all(|&item| self.as_literal(item).is_some()) {
                self.0[id].layout = Layout::OneLine;
            }
        }
        copies[0].1
    }

    /// Copies `root`, with what `substitute` gives in place of a value. Gives each value with its copy, in the order
    /// of the text.
    fn copy<'a>(
        &mut self,
        root: Value<'a>,
        substitute: impl Fn(Value<'_>) -> Option<Id>,
    ) -> Vec<(Value<'a>, Id)> {
        let mut copies = Vec::new();
        let mut pending = vec![(root, None)];
        while let Some((value, parent)) = pending.pop() {
            let id = substitute(value).unwrap_or_else(|| {
                self.0.push(Item { kind: empty_kind(value), layout: Layout::Lines, place: None })
            });
            match (parent.map(|parent| &mut self.0[parent].kind), value.key()) {
                (Some(Kind::Object(members)), Some(key)) => {
                    members.push(Member { key: key.to_owned(), value: id })
                }
                (Some(Kind::List(items)), _) => items.push(id),
                _ => {}
            }
            copies.push((value, id));
            let first = pending.len();
            pending.extend(inside(value).map(|child| (child, Some(id))));
            pending[first..].reverse();
        }
        copies
    }

    /// Turns the comments of the file that `root` was just imported from into keys. Each goes in the innermost object
    /// around it that is the root or has a `type`, since others may be tables in which every key counts. Gives the
    /// comments that have no such object.
    pub fn adopt_comments(&mut self, root: Id) -> Vec<String> {
        let Some(document) = self.place(root).map(|place| place.value().document().clone()) else {
            return Vec::new();
        };
        let mut comments = document.comments().peekable();
        let mut homeless = Vec::new();
        // By object, and then by the index of the member that they go before.
        let mut adopted: BTreeMap<u32, BTreeMap<usize, Vec<String>>> = BTreeMap::new();
        let top = self.is_object(root).then_some((root, 0));
        let mut pending = vec![(root, top)];
        let mut adopt = |text: &str, home: Option<(Id, usize)>| match home {
            Some((object, index)) => {
                adopted.entry(object.0).or_default().entry(index).or_default().push(bare(text))
            }
            None => homeless.push(bare(text)),
        };
        while let Some((id, home)) = pending.pop().filter(|_| comments.peek().is_some()) {
            let offset = self.place(id).map_or(0, |place| place.value().offset());
            while let Some((_, text)) = comments.next_if(|&(start, _)| start < offset) {
                adopt(text, home);
            }
            let can_adopt = id == root || self.get(id, "type").is_some();
            for (index, member) in self.entries(id).iter().enumerate().rev() {
                pending.push((member.value, if can_adopt { Some((id, index)) } else { home }));
            }
            pending.extend(self.items(id).into_iter().rev().map(|item| (item, home)));
        }
        let end = top.map(|_| (root, self.entries(root).len()));
        comments.for_each(|(_, text)| adopt(text, end));
        for (object, comments) in adopted {
            self.insert_comments(Id(object), comments);
        }
        homeless
    }

    fn insert_comments(&mut self, object: Id, mut comments: BTreeMap<usize, Vec<String>>) {
        let old = self.entries(object).to_vec();
        let mut count = old.iter().filter(|member| member.key.starts_with(COMMENT_KEY)).count();
        let mut members = Vec::new();
        for index in 0..=old.len() {
            if let Some(lines) = comments.remove(&index) {
                count += 1;
                let key = if count == 1 { COMMENT_KEY.to_owned() } else { format!("{COMMENT_KEY}_{count}") };
                members.push(Member { key, value: self.string(lines.join(" ")) });
            }
            members.extend(old.get(index).cloned());
        }
        self.0[object].kind = Kind::Object(members);
    }
}

fn inside(value: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    value.items().chain(value.members().map(|(_, member)| member))
}

/// `value` without what is inside it.
fn empty_kind(value: Value<'_>) -> Kind {
    if let Some(digits) = value.as_digits() {
        let respelt = value.as_f64().filter(|_| !is_standard_number(digits));
        Kind::Literal(respelt.map_or_else(|| digits.to_owned(), |number| number.to_string()))
    } else if let Some(text) = value.as_str() {
        Kind::String(text.to_owned())
    } else if value.is_array() {
        Kind::List(Vec::new())
    } else if value.is_object() {
        Kind::Object(Vec::new())
    } else {
        Kind::Literal(value.as_bool().map_or("null".to_owned(), |flag| flag.to_string()))
    }
}

/// The words of a comment, without its marks and line breaks.
fn bare(comment: &str) -> String {
    let block = comment.strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/"));
    let text = block.unwrap_or_else(|| comment.trim_start_matches(['/', '#']));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
