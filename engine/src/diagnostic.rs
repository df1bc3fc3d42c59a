//! What is wrong with a pack, and where.

use std::fmt;

use orogen_frontend::diagnostic::{self, Severity};

/// An error or a warning about a pack. `Display` shows it with an excerpt of the file and the likely fix.
#[derive(Clone, Debug)]
pub struct Diagnostic(pub(crate) diagnostic::Diagnostic);

impl Diagnostic {
    pub(crate) fn all(diagnostics: impl IntoIterator<Item = diagnostic::Diagnostic>) -> Vec<Self> {
        diagnostics.into_iter().map(Self).collect()
    }

    /// Whether it is an error rather than a warning.
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// A short name for its kind, such as `unknown-type`.
    pub fn code(&self) -> &str {
        self.0.code
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The pack that holds the file, by the path or name that it was given.
    pub fn pack(&self) -> Option<&str> {
        self.0.location.as_ref()?.pack.as_deref()
    }

    /// The file's path in its pack.
    pub fn file(&self) -> Option<&str> {
        self.0.location.as_ref().map(|location| location.file.as_str())
    }

    /// The line and the column in characters, both counted from 1.
    pub fn line_and_column(&self) -> Option<(u32, u32)> {
        self.0.location.as_ref().filter(|at| at.line > 0).map(|at| (at.line, at.column))
    }

    /// As `Display`, with a terminal's escape codes for colour.
    pub fn to_ansi(&self) -> String {
        self.0.render(true)
    }

    /// The object that `orogen check --json` prints for it.
    pub fn to_json(&self) -> serde_json::Value {
        self.0.to_json()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
