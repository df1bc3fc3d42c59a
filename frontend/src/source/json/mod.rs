//! JSON as the game's lenient reader takes it, and as people write it, with the place of every value.
//!
//! A document is one flat table in source order, so neither reading nor dropping it recurses. Numbers stay
//! text until they are asked for, because an `f32` must be rounded from its decimal digits directly.

mod oddity;
mod place;
mod read;

use std::fmt;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use self::oddity::Oddities;
pub use self::place::Place;
use crate::diagnostic::Diagnostic;
use crate::limits::{LimitExceeded, Limits};
use crate::source::text::{self, Encoding};

/// How deep a value may nest to become a `serde_json` value, since those recurse.
pub const SERDE_NESTING: usize = 32;

/// A parsed file. Clones share it.
#[derive(Clone)]
pub struct Document(Arc<Contents>);

struct Contents {
    pack: Option<String>,
    file: String,
    text: String,
    encoding: Encoding,
    /// The strings that had escapes, one after another.
    unescaped: String,
    items: Box<[Item]>,
    oddities: Oddities,
    comments: Box<[Span]>,
    milestones: OnceLock<Vec<place::Cursor>>,
}

/// A value. Those inside it come directly after it.
#[derive(Clone, Copy)]
struct Item {
    kind: Kind,
    /// Its first token.
    span: Span,
    label: Label,
    parent: u32,
    /// The first item that is not inside it.
    next: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Null,
    Bool(bool),
    Number,
    String(Text),
    Array,
    Object,
}

/// What an item's parent knows it by.
#[derive(Clone, Copy)]
enum Label {
    Root,
    Index(u32),
    Key(Text),
}

#[derive(Clone, Copy, PartialEq)]
enum Text {
    Verbatim(Span),
    Unescaped(Span),
}

#[derive(Clone, Copy, PartialEq)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    fn of(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }
}

impl Document {
    /// Reads `bytes`, which messages call `file` of `pack`.
    pub fn parse(pack: Option<&str>, file: &str, bytes: &[u8], limits: &Limits) -> Result<Self, Diagnostic> {
        // Offsets have 32 bits, and decoding can triple a file's size.
        let most = limits.file_size.min(1 << 30);
        if bytes.len() as u64 > most {
            return Err(Diagnostic::from(LimitExceeded::new("file_size", most, file)).in_file(pack, file));
        }
        let (text, encoding) = text::decode(bytes);
        let (read, outcome) = read::read(&text, file, limits.json_nesting);
        let contents = Contents {
            pack: pack.map(str::to_owned),
            file: file.to_owned(),
            text,
            encoding,
            unescaped: read.unescaped,
            items: read.items.into(),
            oddities: read.oddities,
            comments: read.comments.into(),
            milestones: OnceLock::new(),
        };
        match outcome {
            Ok(()) => Ok(Self(Arc::new(contents))),
            Err(fault) => Err(contents.locate(fault.error, fault.span, fault.inside)),
        }
    }

    /// The value that the file holds.
    pub fn root(&self) -> Value<'_> {
        Value { document: self, index: 0 }
    }

    /// The bytes of memory that it takes.
    pub fn size(&self) -> usize {
        let tables = size_of_val(&*self.0.items) + size_of_val(&*self.0.comments);
        self.0.text.capacity() + self.0.unescaped.capacity() + tables
    }

    /// The decoded text.
    pub(crate) fn text(&self) -> &str {
        &self.0.text
    }

    /// Each comment with its marks, and where it starts in the text.
    pub(crate) fn comments(&self) -> impl Iterator<Item = (usize, &str)> {
        self.0.comments.iter().map(|span| (span.start as usize, span.of(&self.0.text)))
    }

    /// Every key and string in the file, each once.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        let values = (0..self.0.items.len() as u32).map(|index| Value { document: self, index });
        values.flat_map(|value| [value.key(), value.as_str()]).flatten().collect::<FxHashSet<_>>().into_iter()
    }

    /// The pack that holds the file, if one does.
    pub fn pack(&self) -> Option<&str> {
        self.0.pack.as_deref()
    }

    /// The file's path.
    pub fn file(&self) -> &str {
        &self.0.file
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Document").field(&self.0.file).finish()
    }
}

impl Contents {
    fn string(&self, text: Text) -> &str {
        match text {
            Text::Verbatim(span) => span.of(&self.text),
            Text::Unescaped(span) => span.of(&self.unescaped),
        }
    }
}

/// A value of a [`Document`].
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    document: &'a Document,
    index: u32,
}

impl<'a> Value<'a> {
    fn item(self) -> &'a Item {
        &self.document.0.items[self.index as usize]
    }

    /// The file that holds it.
    pub fn document(self) -> &'a Document {
        self.document
    }

    /// Where it starts in the text of that file.
    pub(crate) fn offset(self) -> usize {
        self.item().span.start as usize
    }

    /// An object's member. As in the game, the last of equal keys wins, and null counts as absent.
    pub fn get(self, key: &str) -> Option<Self> {
        self.members().filter(|member| member.0 == key).last().map(|member| member.1).filter(|v| !v.is_null())
    }

    /// An object's members as written. Any other value has none.
    pub fn members(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.inside(Kind::Object).filter_map(|value| Some((value.key()?, value)))
    }

    /// A list's elements. Any other value has none.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.inside(Kind::Array)
    }

    fn inside(self, kind: Kind) -> impl Iterator<Item = Self> {
        let end = if self.item().kind == kind { self.item().next } else { 0 };
        let at = move |index| (index < end).then_some(Self { index, ..self });
        std::iter::successors(at(self.index + 1), move |value| at(value.item().next))
    }

    /// Its key, if it is a member of an object.
    pub fn key(self) -> Option<&'a str> {
        let Label::Key(key) = self.item().label else { return None };
        Some(self.document.0.string(key))
    }

    /// The object or list that holds it.
    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| Self { index: self.item().parent, ..self })
    }

    /// Whether it is null.
    pub fn is_null(self) -> bool {
        self.item().kind == Kind::Null
    }

    /// Whether it is an object.
    pub fn is_object(self) -> bool {
        self.item().kind == Kind::Object
    }

    /// Whether it is a list.
    pub fn is_array(self) -> bool {
        self.item().kind == Kind::Array
    }

    /// A string's text.
    pub fn as_str(self) -> Option<&'a str> {
        let Kind::String(text) = self.item().kind else { return None };
        Some(self.document.0.string(text))
    }

    /// A boolean.
    pub fn as_bool(self) -> Option<bool> {
        let Kind::Bool(value) = self.item().kind else { return None };
        Some(value)
    }

    /// A number as it was written.
    pub fn as_digits(self) -> Option<&'a str> {
        (self.item().kind == Kind::Number).then(|| self.item().span.of(&self.document.0.text))
    }

    /// A number, rounded once.
    pub fn as_f64(self) -> Option<f64> {
        self.as_digits()?.parse().ok()
    }

    /// A number, rounded once.
    pub fn as_f32(self) -> Option<f32> {
        self.as_digits()?.parse().ok()
    }

    /// A number that fits, cut toward zero as the game cuts it.
    pub fn as_i32(self) -> Option<i32> {
        i32::try_from(self.as_f64()? as i64).ok()
    }

    /// What sort of value it is, for a message: "a list".
    pub fn sort(self) -> &'static str {
        match self.item().kind {
            Kind::Null => "null",
            Kind::Bool(_) => "a boolean",
            Kind::Number => "a number",
            Kind::String(_) => "a string",
            Kind::Array => "a list",
            Kind::Object => "an object",
        }
    }

    /// The same as `serde_json` holds it, unless it nests deeper than [`SERDE_NESTING`].
    pub fn to_serde(self) -> Option<serde_json::Value> {
        self.to_serde_within(SERDE_NESTING)
    }

    fn to_serde_within(self, depth: usize) -> Option<serde_json::Value> {
        let inner = |value: Self| value.to_serde_within(depth.checked_sub(1)?);
        Some(match self.item().kind {
            Kind::Null => serde_json::Value::Null,
            Kind::Bool(value) => value.into(),
            Kind::Number => match self.as_digits()?.parse::<i64>() {
                Ok(whole) if whole != 0 || self.as_f64()?.is_sign_positive() => whole.into(),
                _ => self.as_f64()?.into(),
            },
            Kind::String(_) => self.as_str()?.into(),
            Kind::Array => self.items().map(inner).collect::<Option<_>>()?,
            Kind::Object => {
                self.members().map(|(key, value)| Some((key, inner(value)?))).collect::<Option<_>>()?
            }
        })
    }
}

/// Whether `digits` is a number by the letter of the standard.
pub(crate) fn is_standard_number(digits: &str) -> bool {
    let unsigned = digits.strip_prefix('-').unwrap_or(digits).as_bytes();
    let bare_point =
        digits.split_once('.').is_some_and(|(_, rest)| !rest.starts_with(|c: char| c.is_ascii_digit()));
    !bare_point && matches!(unsigned, [b'0'] | [b'0', b'.' | b'e' | b'E', ..] | [b'1'..=b'9', ..])
}
