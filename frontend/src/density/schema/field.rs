//! The fields of node types, and the words that rows describe them with.

use std::ops::{Range, RangeInclusive};

use super::{NEVER, Type, overlaps};
use crate::density::graph::Era;
use crate::load::noises::NoiseUse;

/// One member of a node's JSON object.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    /// Its key in 26.3, which listings use in both eras.
    pub name: &'static str,
    old_key: &'static str,
    pub holds: Holds,
    /// Whether it holds one of the functions that the node chooses among.
    pub is_branch: bool,
    written: Written,
}

/// What kind of JSON value a field holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    /// The id of the node's type.
    TypeId,
    Function,
    /// A list of functions.
    Functions,
    Spline,
    /// The id of a noise file.
    Noise(NoiseUse),
    /// A constant, in the precision of the era.
    Value,
    /// A list of those.
    Values,
    /// An `f64` in both eras.
    Number {
        min: f64,
        max: f64,
    },
    Integer {
        min: i32,
        max: i32,
    },
    /// Three integers.
    Point,
    /// One of a few words.
    Word {
        default: Option<&'static str>,
    },
    Text,
    /// None: the loader works the field out, and only listings show it.
    Derived,
}

/// Where packs write a field.
#[derive(Clone, Copy)]
enum Written {
    /// The pack formats from `first` until `end` need it, and the others do not have it.
    InFormats {
        first: u32,
        end: u32,
    },
    Optionally,
    /// 26.3 may leave it out. Before, the type with this id needs it, and the others do not have it.
    OptionallyOrBy(&'static str),
}

/// Whether a node of some type has a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Required,
    Optional,
    Unused,
}

impl Field {
    const fn new(name: &'static str, holds: Holds) -> Self {
        Self {
            name,
            old_key: name,
            holds,
            is_branch: false,
            written: Written::InFormats { first: 0, end: NEVER },
        }
    }

    /// Gives the key that it had before 26.3.
    pub(super) const fn was(self, old_key: &'static str) -> Self {
        Self { old_key, ..self }
    }

    pub(super) const fn branch(self) -> Self {
        Self { is_branch: true, ..self }
    }

    pub(super) const fn optional(self) -> Self {
        Self { written: Written::Optionally, ..self }
    }

    /// Optional in 26.3. Before, only the type `old_type` has it.
    pub(super) const fn optional_or_in(self, old_type: &'static str) -> Self {
        Self { written: Written::OptionallyOrBy(old_type), ..self }
    }

    /// Only these pack formats write it.
    pub(super) const fn only_in(self, formats: Range<u32>) -> Self {
        Self { written: Written::InFormats { first: formats.start, end: formats.end }, ..self }
    }

    /// Its key in a pack of `era`.
    pub fn key(&self, era: Era) -> &'static str {
        match era {
            Era::Old => self.old_key,
            Era::Modern => self.name,
        }
    }

    pub fn is_renamed(&self) -> bool {
        self.old_key != self.name
    }

    pub fn is_derived(&self) -> bool {
        self.holds == Holds::Derived
    }

    /// Whether packs of this format can write it.
    pub fn is_in_format(&self, format: u32) -> bool {
        match self.written {
            Written::InFormats { first, end } => (first..end).contains(&format),
            Written::Optionally | Written::OptionallyOrBy(_) => true,
        }
    }

    /// Whether the type `owner` has it, in any version of `era`.
    pub fn presence(&self, owner: Type, era: Era) -> Presence {
        let required_if = |is_needed| if is_needed { Presence::Required } else { Presence::Unused };
        match (self.written, era) {
            (Written::InFormats { first, end }, _) => required_if(overlaps(&(first..end), era)),
            (Written::Optionally, _) | (Written::OptionallyOrBy(_), Era::Modern) => Presence::Optional,
            (Written::OptionallyOrBy(id), Era::Old) => required_if(owner.name.id == id),
        }
    }
}

/// The field `type`, in a row that has several types.
pub(super) const TYPE: Field = Field::new("type", Holds::TypeId).only_in(0..0);

pub(super) const fn function(key: &'static str) -> Field {
    Field::new(key, Holds::Function)
}

pub(super) const fn functions(key: &'static str) -> Field {
    Field::new(key, Holds::Functions)
}

pub(super) const fn spline(key: &'static str) -> Field {
    Field::new(key, Holds::Spline)
}

pub(super) const fn noise(key: &'static str, used_as: NoiseUse) -> Field {
    Field::new(key, Holds::Noise(used_as))
}

pub(super) const fn value(key: &'static str) -> Field {
    Field::new(key, Holds::Value)
}

pub(super) const fn values(key: &'static str) -> Field {
    Field::new(key, Holds::Values)
}

pub(super) const fn number(key: &'static str, allowed: RangeInclusive<f64>) -> Field {
    Field::new(key, Holds::Number { min: *allowed.start(), max: *allowed.end() })
}

pub(super) const fn integer(key: &'static str, allowed: RangeInclusive<i32>) -> Field {
    Field::new(key, Holds::Integer { min: *allowed.start(), max: *allowed.end() })
}

pub(super) const fn point(key: &'static str) -> Field {
    Field::new(key, Holds::Point)
}

pub(super) const fn word(key: &'static str) -> Field {
    Field::new(key, Holds::Word { default: None })
}

pub(super) const fn word_or(key: &'static str, default: &'static str) -> Field {
    Field::new(key, Holds::Word { default: Some(default) }).optional()
}

pub(super) const fn text(key: &'static str) -> Field {
    Field::new(key, Holds::Text)
}

pub(super) const fn derived(name: &'static str) -> Field {
    Field::new(name, Holds::Derived).only_in(0..0)
}
