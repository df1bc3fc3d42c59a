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
        let mut columns = None;
        if let Some(at) = &self.location {
            let path = printable(&at.path());
            group = match &self.excerpt {
                None => group.element(Origin::path(path)),
                Some(excerpt) => {
                    let counted = excerpt.text[..excerpt.span.start].chars().count() as u32 + 1;
                    columns = Some([counted, at.column].map(|column| format!("{path}:{}:{column}", at.line)));
                    let label = printable(&format!("at {}", at.json_path));
                    let mark = AnnotationKind::Primary.span(excerpt.span.clone()).label(label);
                    let snippet = Snippet::source(&excerpt.text).path(path).line_start(at.line as usize);
                    group.element(snippet.annotation(mark))
                }
            };
        }
        if self.chain.len() > 1 {
            let chain = format!("reached through {}", self.chain.join(" -> "));
            group = group.element(Level::NOTE.message(printable(&chain)));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(printable(help)));
        }
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let text = renderer.term_width(WIDTH).render(&[group]);
        // The renderer counts columns from the start of the excerpt, which may be far into its line.
        match columns {
            Some([counted, real]) => text.replacen(&counted, &real, 1),
            None => text,
        }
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
