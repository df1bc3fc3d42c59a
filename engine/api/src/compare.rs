//! Tells the changes to a listing that break a program from those that do not.

use std::collections::BTreeSet;

/// A line for each public item: the path of the type, trait or function that it belongs to, ` | `, and its text.
pub type Listing = BTreeSet<String>;

/// How a listing differs from an earlier one.
#[derive(Debug, Default, PartialEq)]
pub struct Changes {
    /// What breaks a program, each with its reason.
    pub breaking: Vec<String>,
    /// The new items that break nothing.
    pub added: Vec<String>,
}

impl Changes {
    pub fn between(promised: &Listing, current: &Listing) -> Self {
        let mut changes = Self::default();
        for line in promised.difference(current) {
            changes.breaking.push(format!("gone or changed: {line}"));
        }
        for line in current.difference(promised) {
            match harm_of_adding(line, promised) {
                Some(harm) => changes.breaking.push(format!("{harm}: {line}")),
                None => changes.added.push(line.clone()),
            }
        }
        changes
    }
}

/// Says how a new line breaks a program that matches on a type, builds one, or implements a trait.
fn harm_of_adding(line: &str, promised: &Listing) -> Option<&'static str> {
    let (owner, text) = line.split_once(" | ")?;
    let prefix = format!("{owner} | ");
    let siblings: Vec<&str> = promised.iter().filter_map(|line| line.strip_prefix(&prefix)).collect();
    let has = |start: &str| siblings.iter().any(|sibling| sibling.starts_with(start));
    if text.starts_with("variant ") && has("pub enum ") {
        Some("a new variant of an exhaustive enum")
    } else if text.starts_with("field ") && has("pub struct ") && has("field ") {
        Some("a new field of an exhaustive struct")
    } else if text.starts_with("required ") && has("pub trait ") {
        Some("a new method that has no default")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROMISED: [&str; 7] = [
        "a::Closed | pub enum Closed",
        "a::Open | #[non_exhaustive] pub enum Open",
        "a::Pair | pub struct Pair",
        "a::Pair | field pub Pair::left: i32",
        "a::Hook | pub trait Hook",
        "a::Handle | pub struct Handle",
        "a::f | pub fn f(i32)",
    ];

    fn listing<'a>(lines: impl IntoIterator<Item = &'a str>) -> Listing {
        lines.into_iter().map(str::to_owned).collect()
    }

    fn adding(line: &'static str) -> Changes {
        Changes::between(&listing(PROMISED), &listing(PROMISED.into_iter().chain([line])))
    }

    #[test]
    fn a_changed_signature_breaks() {
        let current =
            PROMISED.map(|line| if line.contains("f(i32)") { "a::f | pub fn f(i64)" } else { line });
        let changes = Changes::between(&listing(PROMISED), &listing(current));
        assert_eq!(changes.breaking, ["gone or changed: a::f | pub fn f(i32)"]);
    }

    #[test]
    fn closed_types_and_traits_cannot_grow() {
        for line in [
            "a::Closed | variant pub Closed::New",
            "a::Pair | field pub Pair::right: i32",
            "a::Hook | required pub fn Hook::new(&self)",
        ] {
            assert_eq!(adding(line).breaking.len(), 1, "{line}");
        }
    }

    #[test]
    fn everything_else_can() {
        for line in [
            "a::Open | variant pub Open::New",
            "a::Handle | field pub Handle::size: i32",
            "a::Hook | pub fn Hook::provided(&self)",
            "a::Fresh | variant pub Fresh::First",
        ] {
            assert_eq!(adding(line), Changes { breaking: vec![], added: vec![line.to_owned()] });
        }
    }
}
