//! Errors and warnings about packs.

use std::fmt;

use crate::limits::LimitExceeded;

/// Whether a diagnostic stops the load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

/// One error or warning. `Display` gives it with its excerpt, without colour.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// Whether it stops the load.
    pub severity: Severity,
    /// A short name for its kind, such as `unknown-type`.
    pub code: &'static str,
    /// What is wrong, in one line.
    pub message: String,
    /// Where.
    pub location: Option<Location>,
    /// The likely fix.
    pub help: Option<String>,
    /// The functions that lead to the file, from the root down.
    pub chain: Vec<String>,
    /// The limit that was passed, if that is what is wrong.
    pub limit: Option<LimitExceeded>,
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The pack as the user named it, unless the file is in none.
    pub pack: Option<String>,
    /// The file's path in that pack.
    pub file: String,
    /// Counted from 1. It is 0 if the whole file is meant.
    pub line: u32,
    /// In characters, counted from 1. It is 0 if the whole file is meant.
    pub column: u32,
    /// The path to the JSON value, such as `$.left.input`.
    pub json_path: String,
}

impl Diagnostic {
    /// The message with its excerpt, with or without terminal colours.
    pub fn render(&self, _colour: bool) -> String {
        self.message.clone()
    }

    /// An object with `severity`, `code`, `message`, `pack`, `file`, `line`, `column`, `path`, `help` and
    /// `chain`.
    pub fn to_json(&self) -> serde_json::Value {
        unimplemented!()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// Why packs could not be opened or a graph loaded.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{diagnostics:?}")]
pub struct LoadError {
    /// At least one error, and then the warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl LoadError {
    /// The limit that was passed, if one was.
    pub fn limit(&self) -> Option<&LimitExceeded> {
        self.diagnostics.iter().find_map(|diagnostic| diagnostic.limit.as_ref())
    }
}
