//! Lines, columns, paths and excerpts.

use std::fmt::{self, Write};

use super::{Contents, Document, Label, Span, Value};
use crate::diagnostic::{Diagnostic, Excerpt, Location};

/// Bytes between the offsets whose line and column are remembered, so that a file on one long line costs no
/// more to report on than any other.
const MILESTONE: usize = 1024;
/// Bytes of context on either side of what an excerpt marks, and the most that it marks.
const CONTEXT: usize = 80;
/// Steps kept at each end of a very long JSON path.
const PATH_ENDS: usize = 24;

/// A value that keeps its document alive.
#[derive(Clone, Debug)]
pub struct Place {
    document: Document,
    index: u32,
}

impl Place {
    /// The value there.
    pub fn value(&self) -> Value<'_> {
        Value { document: &self.document, index: self.index }
    }

    /// Its file, line and path.
    pub fn location(&self) -> Location {
        self.document.0.location(self.value().span(), Some(self.index))
    }
}

/// Prints as `file:line:column ($.path)`.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = self.location();
        write!(f, "{}:{}:{} ({})", at.path(), at.line, at.column, at.json_path)
    }
}

impl Value<'_> {
    /// A handle that does not borrow the document.
    pub fn place(self) -> Place {
        Place { document: self.document.clone(), index: self.index }
    }

    /// An error about this value.
    pub fn error(self, code: &'static str, message: impl Into<String>) -> Diagnostic {
        self.locate(Diagnostic::error(code, message))
    }

    /// A warning about this value.
    pub fn warning(self, code: &'static str, message: impl Into<String>) -> Diagnostic {
        self.locate(Diagnostic::warning(code, message))
    }

    /// Points `diagnostic` at this value.
    pub fn locate(self, diagnostic: Diagnostic) -> Diagnostic {
        self.document.0.locate(diagnostic, self.span(), Some(self.index))
    }

    /// An object's `type` says more about it than its brace does.
    fn span(self) -> Span {
        self.get("type").filter(|name| name.as_str().is_some()).unwrap_or(self).item().span
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cursor {
    line: u32,
    column: u32,
}

impl Cursor {
    /// Moves over `text[from..to]`. A line ends at LF, CR LF or a lone CR.
    fn advance(mut self, text: &[u8], from: usize, to: usize) -> Self {
        for offset in from..to {
            match text[offset] {
                b'\r' if text.get(offset + 1) == Some(&b'\n') => {}
                b'\n' | b'\r' => self = Self { line: self.line + 1, column: 1 },
                // These continue a character in UTF-8.
                0x80..=0xbf => {}
                _ => self.column += 1,
            }
        }
        self
    }
}

impl Contents {
    /// Points `diagnostic` at `span`, which is in or inside `item`.
    pub(super) fn locate(&self, diagnostic: Diagnostic, span: Span, item: Option<u32>) -> Diagnostic {
        let location = self.location(span, item);
        let excerpt = Box::new(self.excerpt(span));
        Diagnostic { location: Some(location), excerpt: Some(excerpt), ..diagnostic }
    }

    fn location(&self, span: Span, item: Option<u32>) -> Location {
        let text = self.text.as_bytes();
        let offset = span.start as usize;
        let milestones = self.milestones.get_or_init(|| {
            let mut all = vec![Cursor { line: 1, column: 1 }];
            for n in 0..text.len() / MILESTONE {
                all.push(all[n].advance(text, n * MILESTONE, (n + 1) * MILESTONE));
            }
            all
        });
        let Cursor { line, column } =
            milestones[offset / MILESTONE].advance(text, offset - offset % MILESTONE, offset);
        let json_path = self.path(item.unwrap_or(0));
        Location { pack: self.pack.clone(), file: self.file.clone(), line, column, json_path }
    }

    fn path(&self, mut index: u32) -> String {
        let mut labels = Vec::new();
        while index > 0 {
            labels.push(self.items[index as usize].label);
            index = self.items[index as usize].parent;
        }
        if labels.len() > 2 * PATH_ENDS {
            labels.splice(PATH_ENDS..labels.len() - PATH_ENDS, [Label::Root]);
        }
        let mut path = String::from("$");
        for label in labels.into_iter().rev() {
            let _ = match label {
                // Two dots are JSONPath's "any number of steps".
                Label::Root => write!(path, "."),
                Label::Index(index) => write!(path, "[{index}]"),
                Label::Key(key) => {
                    let key = self.string(key);
                    let key = &key[..key.floor_char_boundary(CONTEXT)];
                    let plain =
                        !key.is_empty() && key.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_');
                    if plain { write!(path, ".{key}") } else { write!(path, "[{key:?}]") }
                }
            };
        }
        path
    }

    fn excerpt(&self, span: Span) -> Excerpt {
        let text = &self.text;
        let start = span.start as usize;
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT));
        let marked = text.floor_char_boundary((span.end as usize).min(start + CONTEXT));
        let to = text.floor_char_boundary(marked + CONTEXT);
        let shown = |part: &str| part.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}");

        let before = match text[from..start].rsplit_once(['\n', '\r']) {
            Some((_, line)) => shown(line),
            None => format!("{}{}", if from > 0 { "..." } else { "" }, shown(&text[from..start])),
        };
        let line_end = text[start..to].find(['\n', '\r']).map(|length| start + length);
        let end = line_end.unwrap_or(to);
        let cut = line_end.is_none() && to < text.len();
        let mark = shown(&text[start..marked.min(end)]);
        let after = shown(&text[marked.min(end)..end]);
        let span = before.len()..before.len() + mark.len();
        Excerpt { text: format!("{before}{mark}{after}{}", if cut { "..." } else { "" }), span }
    }
}
