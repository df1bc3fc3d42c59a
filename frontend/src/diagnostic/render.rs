//! Diagnostics as text.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Location};

/// Wide enough that the renderer never cuts an excerpt again.
const WIDTH: usize = 1000;

impl Diagnostic {
    /// The message with its excerpt, with or without terminal colours.
    pub fn render(&self, colour: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(printable(&self.message)).id(self.code));
        if let Some(at) = &self.location {
            let origin = Origin::path(printable(&at.path()));
            group = group.element(match at.line {
                0 => origin,
                line => origin.line(line as usize).char_column(at.column as usize),
            });
            if let Some(excerpt) = &self.excerpt {
                let mark = AnnotationKind::Primary.span(excerpt.span.clone());
                let snippet = Snippet::source(&excerpt.text).line_start(at.line as usize);
                group =
                    group.element(snippet.annotation(mark.label(printable(&format!("at {}", at.json_path)))));
            }
        }
        if self.chain.len() > 1 {
            let chain = format!("reached through {}", self.chain.join(" -> "));
            group = group.element(Level::NOTE.message(printable(&chain)));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(printable(help)));
        }
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.term_width(WIDTH).render(&[group])
    }
}

impl Location {
    /// The pack and the file as one path, which an editor can open if the pack is a folder.
    pub fn path(&self) -> String {
        match &self.pack {
            Some(pack) => format!("{}/{}", pack.trim_end_matches(['/', '\\']), self.file),
            None => self.file.clone(),
        }
    }
}

/// Keeps text from a pack from steering a terminal.
fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { out.extend(c.escape_default()) } else { out.push(c) }
    }
    out
}
