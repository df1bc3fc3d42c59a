//! What each node type is called, which versions have it, and how its fields are spelt.
//!
//! [`rows`] is the only list of the types. `Node`, the loader, the listing, the JSON writer and the guess at a
//! pack's era are all made from it.

#![deny(clippy::wildcard_enum_match_arm)]

pub(crate) mod contents;
mod declare;
mod field;
pub(crate) mod rows;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use self::contents::Content;
pub(crate) use self::field::{Field, Holds, Presence};
use self::rows::{Node, ROWS};
use crate::axes::{Axes, Axis};
use crate::density::graph::{Era, NodeId};
use crate::density::load::{Built, Reader};
use crate::version::GameVersion;

/// The end of a range of pack formats that has not ended yet.
const NEVER: u32 = u32::MAX;

/// One variant of `Node`, as packs write it.
pub(crate) struct Row {
    /// The types that load as this variant.
    pub names: &'static [TypeName],
    /// Their fields, in the order in which they are listed and written.
    pub fields: &'static [Field],
    /// Makes the node, once its children are loaded.
    pub read: fn(&mut Reader<'_, '_>) -> Option<Built>,
}

/// A value of the field `type`.
pub(crate) struct TypeName {
    /// The id, less any `minecraft:`.
    pub id: &'static str,
    /// The id in 26.3, if the type was only renamed. Otherwise it equals `id`. Listings use this one.
    pub latest_id: &'static str,
    /// The pack formats that have it.
    pub formats: Range<u32>,
    /// What to write in the era that lacks it.
    pub instead: &'static str,
}

impl TypeName {
    /// Says what 26.3 calls the same function.
    const fn renamed_to(self, latest_id: &'static str) -> Self {
        Self { latest_id, ..self }
    }

    /// Whether the game has it only with the mod More Density Functions.
    pub fn is_from_mod(&self) -> bool {
        self.id.starts_with("moredfs:")
    }

    /// Whether any version of `era` has it.
    pub fn is_in(&self, era: Era) -> bool {
        overlaps(&self.formats, era)
    }
}

fn overlaps(formats: &Range<u32>, era: Era) -> bool {
    match era {
        Era::Old => formats.start < GameVersion::MODERN.min(formats.end),
        Era::Modern => formats.end > GameVersion::MODERN,
    }
}

/// A type that a pack can name, with its row.
#[derive(Clone, Copy)]
pub(crate) struct Type {
    pub name: &'static TypeName,
    pub row: &'static Row,
}

impl Type {
    /// Every type of every version.
    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().flat_map(|row| Self::of_row(row))
    }

    fn of_row(row: &'static Row) -> impl Iterator<Item = Self> {
        row.names.iter().filter(|name| !name.formats.is_empty()).map(move |name| Self { name, row })
    }

    /// The type with this id, which may leave out `minecraft:`.
    pub fn find(id: &str) -> Option<Self> {
        static BY_ID: LazyLock<FxHashMap<&str, Type>> =
            LazyLock::new(|| Type::all().map(|known| (known.name.id, known)).collect());
        let short = id.strip_prefix("minecraft:").filter(|path| !path.contains(':'));
        BY_ID.get(short.unwrap_or(id)).copied()
    }

    /// The only era that has this type, unless both do.
    pub fn only_era(self) -> Option<Era> {
        match (self.name.is_in(Era::Old), self.name.is_in(Era::Modern)) {
            (true, false) => Some(Era::Old),
            (false, true) => Some(Era::Modern),
            _ => None,
        }
    }

    /// The era that `key` gives away in a node of this type, because the other era spells it differently.
    pub fn era_of_key(self, key: &str) -> Option<Era> {
        let mut renamed = self.row.fields.iter().filter(|field| field.is_renamed());
        renamed.find_map(|field| [Era::Old, Era::Modern].into_iter().find(|&era| field.key(era) == key))
    }
}

/// A key that 26.3 spells differently in some type.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RenamedKey {
    pub old: &'static str,
    pub modern: &'static str,
}

/// Each renaming once, in the order of the rows.
pub(crate) fn renamed_keys() -> &'static [RenamedKey] {
    static KEYS: LazyLock<Vec<RenamedKey>> = LazyLock::new(|| {
        let mut keys = Vec::new();
        for field in ROWS.iter().flat_map(|row| row.fields).filter(|field| field.is_renamed()) {
            let key = RenamedKey { old: field.key(Era::Old), modern: field.key(Era::Modern) };
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    });
    &KEYS
}

/// How the axes of a node follow from those of its children.
#[derive(Clone, Copy)]
pub(crate) enum OwnAxes {
    /// It has its children's axes, and these.
    Reads(Axes),
    /// It has its children's axes, less this one.
    Fixes(Axis),
    /// It searches along y, and so loses that axis. The old era reads `upper_bound` at the caller's height.
    Searches { upper_bound: NodeId },
}

impl Node {
    /// The type that a pack of `era` writes this node as, if it can.
    pub(crate) fn type_in(&self, era: Era) -> Option<Type> {
        let contents = self.contents();
        // Of `noise` and `shifted_noise`, only one has a place for the children that the node has.
        let has_room = |known: &Type| {
            let mut children =
                contents.entries.iter().filter(|entry| matches!(entry.content, Content::Child(_)));
            children.all(|child| {
                child.field.is_derived() || child.field.presence(*known, era) != Presence::Unused
            })
        };
        Type::of_row(self.row())
            .filter(|known| known.name.is_in(era) && known.name.latest_id == contents.type_id)
            .find(has_room)
    }
}
