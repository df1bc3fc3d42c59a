//! What the reader accepts beyond standard JSON, and which versions of the game refuse it.

use super::{Document, Span};
use crate::diagnostic::Diagnostic;
use crate::source::text::Encoding;
use crate::version::GameVersion;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Oddity {
    Comment,
    CommentAfterValue,
    SingleQuotes,
    Unquoted,
    UnquotedId,
    Separator,
    TrailingComma,
    ControlCharacter,
    Escape,
    Number,
    Space,
    DeepNesting,
}

/// The most levels that the game's strict reader takes.
pub(super) const STRICT_NESTING: usize = 255;

impl Oddity {
    /// Whether the game's lenient reader takes it. The strict one takes none.
    fn is_taken_leniently(self) -> bool {
        match self {
            Self::Comment
            | Self::SingleQuotes
            | Self::Unquoted
            | Self::Separator
            | Self::ControlCharacter
            | Self::DeepNesting => true,
            Self::CommentAfterValue
            | Self::UnquotedId
            | Self::TrailingComma
            | Self::Escape
            | Self::Number
            | Self::Space => false,
        }
    }

    /// What it is, and the fix.
    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::Comment => ("a comment", "remove it, or make it an extra key such as \"note\""),
            Self::CommentAfterValue => ("a comment after the value", "remove it"),
            Self::SingleQuotes => ("single quotes", "use double quotes"),
            Self::Unquoted => ("text without quotes", "put it in double quotes"),
            Self::UnquotedId => ("an id without quotes", "put it in double quotes"),
            Self::Separator => ("`=` or `;` as a separator", "write `:` after a key and `,` between values"),
            Self::TrailingComma => ("a trailing comma", "remove the comma"),
            Self::ControlCharacter => ("a line break or tab in a string", "write it as `\\n` or `\\t`"),
            Self::Escape => ("an unknown escape in a string", "write a backslash as `\\\\`"),
            Self::Number => ("a number in this form", "write it like `0.5`, `1` or `-2.5e3`"),
            Self::Space => ("an invisible character that is not a plain space", "delete it"),
            Self::DeepNesting => ("more than 255 levels of nesting", "move a part into a file of its own"),
        }
    }
}

/// The first of each kind in a file.
#[derive(Default)]
pub(super) struct Oddities(Vec<Sighting>);

#[derive(Clone, Copy)]
struct Sighting {
    oddity: Oddity,
    span: Span,
    /// The object or list that it is in.
    inside: Option<u32>,
}

impl Oddities {
    pub fn note(&mut self, oddity: Oddity, span: Span, inside: Option<u32>) {
        if self.0.iter().all(|seen| seen.oddity != oddity) {
            self.0.push(Sighting { oddity, span, inside });
        }
    }
}

impl Document {
    /// One warning for each kind of thing in the file that `game` would refuse.
    pub fn warnings(&self, game: GameVersion) -> Vec<Diagnostic> {
        self.refusals(game, game.major >= GameVersion::STRICT_JSON)
    }

    /// The same for a file that every version reads strictly.
    pub(crate) fn strict_warnings(&self, game: GameVersion) -> Vec<Diagnostic> {
        self.refusals(game, true)
    }

    fn refusals(&self, game: GameVersion, is_strict: bool) -> Vec<Diagnostic> {
        let warning = |what: &str, help: &str| {
            let message = format!("Minecraft {game} would refuse this file: it has {what}");
            Diagnostic::warning("nonstandard-json", message).with_help(help)
        };
        let mut warnings = Vec::new();
        if matches!(self.0.encoding, Encoding::Utf16 | Encoding::Utf32) {
            let warning = warning("the encoding UTF-16 or UTF-32", "save it as UTF-8");
            warnings.push(warning.in_file(self.pack(), self.file()));
        }
        for &Sighting { oddity, span, inside } in &self.0.oddities.0 {
            let (what, help) = oddity.wording();
            if !oddity.is_taken_leniently() || is_strict {
                warnings.push(self.0.locate(warning(what, help), span, inside));
            }
        }
        warnings
    }
}
