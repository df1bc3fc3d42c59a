//! Errors and warnings about packs.

mod render;
pub(crate) mod wording;

use std::fmt;
use std::ops::Range;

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
    pub(crate) excerpt: Option<Box<Excerpt>>,
}

/// The line that a diagnostic points into, cut short if it is long.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    pub text: String,
    /// The bytes of `text` to underline.
    pub span: Range<usize>,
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
    /// An error that has no place yet.
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            location: None,
            help: None,
            chain: Vec::new(),
            limit: None,
            excerpt: None,
        }
    }

    /// A warning that has no place yet.
    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    /// Adds the likely fix.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Points at a whole file.
    #[must_use]
    pub fn in_file(self, pack: Option<&str>, file: impl Into<String>) -> Self {
        let pack = pack.map(str::to_owned);
        let location = Location { pack, file: file.into(), line: 0, column: 0, json_path: "$".to_owned() };
        Self { location: Some(location), excerpt: None, ..self }
    }

    /// Whether it stops the load.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// An object with `severity`, `code`, `message`, `pack`, `file`, `line`, `column`, `path`, `excerpt`,
    /// `help` and `chain`.
    pub fn to_json(&self) -> serde_json::Value {
        let file = self.location.as_ref();
        let place = file.filter(|at| at.line > 0);
        serde_json::json!({
            "severity": if self.is_error() { "error" } else { "warning" },
            "code": self.code,
            "message": self.message,
            "pack": file.and_then(|at| at.pack.as_ref()),
            "file": file.map(|at| &at.file),
            "line": place.map(|at| at.line),
            "column": place.map(|at| at.column),
            "path": place.map(|at| &at.json_path),
            "excerpt": self.excerpt.as_ref().map(|excerpt| &excerpt.text),
            "help": self.help,
            "chain": self.chain,
        })
    }
}

impl From<LimitExceeded> for Diagnostic {
    fn from(limit: LimitExceeded) -> Self {
        let help = format!("if you trust the input, raise it with `--limit {}=N`", limit.limit);
        let error = Self::error("limit", limit.to_string()).with_help(help);
        Self { limit: Some(limit), ..error }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// Why packs could not be opened or a graph loaded.
#[derive(Clone, Debug)]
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

impl From<Diagnostic> for LoadError {
    fn from(error: Diagnostic) -> Self {
        Self { diagnostics: vec![error] }
    }
}

/// Every diagnostic, with blank lines between them.
impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<_> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        f.write_str(&rendered.join("\n\n"))
    }
}

impl std::error::Error for LoadError {}
