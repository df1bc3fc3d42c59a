//! From values to text.

use super::{Id, Json, Kind, Layout};
use crate::source::json::Document;

/// Deeper levels are indented no further, which keeps the text in proportion to its values.
const DEEPEST_INDENT: usize = 128;
/// Longer runs of white space are alignment, and not one level of indentation.
const WIDEST_INDENT: usize = 8;

/// How a file's author writes.
#[derive(Clone)]
pub(in crate::port) struct Style {
    indent: String,
    line_break: &'static str,
    ends_with_break: bool,
    /// Whether a space follows a colon, and a comma within a line.
    is_spaced: bool,
    /// Whether the game's types are written with `minecraft:`.
    has_namespaces: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            indent: "  ".to_owned(),
            line_break: "\n",
            ends_with_break: true,
            is_spaced: true,
            has_namespaces: true,
        }
    }
}

impl Style {
    pub fn of(document: &Document) -> Self {
        let text = document.text();
        let mut indents =
            text.lines().filter_map(|line| line.find(|c| c != ' ' && c != '\t').map(|end| &line[..end]));
        let indent = indents.find(|indent| (1..=WIDEST_INDENT).contains(&indent.len()));
        let types: Vec<&str> =
            text.split("\"type\"").skip(1).filter_map(|rest| rest.split('"').nth(1)).collect();
        let with_namespace = types.iter().filter(|name| name.contains(':')).count();
        Self {
            indent: indent.map_or(Self::default().indent, str::to_owned),
            line_break: if text.contains("\r\n") { "\r\n" } else { "\n" },
            ends_with_break: text.ends_with('\n'),
            is_spaced: text.contains(": ") || !text.contains("\":"),
            has_namespaces: 2 * with_namespace >= types.len(),
        }
    }

    fn space(&self) -> &'static str {
        if self.is_spaced { " " } else { "" }
    }

    fn new_line(&self, depth: usize) -> String {
        [self.line_break, &self.indent.repeat(depth.min(DEEPEST_INDENT))].concat()
    }
}

enum Task {
    Text(String),
    /// A value, so many levels in. Inside a value on one line, all is on that line.
    Value {
        id: Id,
        depth: usize,
        is_in_line: bool,
    },
}

impl Json {
    /// The text of a file that holds `root`, unless it is longer than `most` bytes.
    pub fn write(&self, root: Id, style: &Style, most: u64) -> Option<String> {
        let mut out = String::new();
        let mut tasks = vec![Task::Value { id: root, depth: 0, is_in_line: false }];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Text(text) => out.push_str(&text),
                Task::Value { id, depth, is_in_line } => {
                    tasks.extend(self.pieces(id, depth, is_in_line, style).into_iter().rev());
                }
            }
            if out.len() as u64 > most {
                return None;
            }
        }
        out.push_str(if style.ends_with_break { style.line_break } else { "" });
        Some(out)
    }

    fn pieces(&self, id: Id, depth: usize, is_in_line: bool, style: &Style) -> Vec<Task> {
        let item = &self.0[id];
        let label = |key: &str| format!("{}:{}", quoted(key), style.space());
        let (open, close, inside): (_, _, Vec<(String, Id)>) = match &item.kind {
            Kind::Literal(text) => return vec![Task::Text(text.clone())],
            Kind::GameType(name) if style.has_namespaces => {
                return vec![Task::Text(quoted(&format!("minecraft:{name}")))];
            }
            Kind::String(text) | Kind::GameType(text) => return vec![Task::Text(quoted(text))],
            Kind::List(items) => ('[', ']', items.iter().map(|&item| (String::new(), item)).collect()),
            Kind::Object(members) => {
                ('{', '}', members.iter().map(|member| (label(&member.key), member.value)).collect())
            }
        };
        if inside.is_empty() {
            return vec![Task::Text(format!("{open}{close}"))];
        }
        let is_in_line = is_in_line || item.layout != Layout::Lines;
        let [before_first, before_next, before_close] = match item.layout {
            _ if !is_in_line => [depth + 1, depth + 1, depth].map(|depth| style.new_line(depth)),
            Layout::Padded => [" "; 3].map(str::to_owned),
            Layout::Lines | Layout::OneLine => ["", style.space(), ""].map(str::to_owned),
        };
        let mut pieces = Vec::new();
        for (label, id) in inside {
            let lead =
                if pieces.is_empty() { format!("{open}{before_first}") } else { format!(",{before_next}") };
            pieces.push(Task::Text(lead + &label));
            pieces.push(Task::Value { id, depth: depth + 1, is_in_line });
        }
        pieces.push(Task::Text(format!("{before_close}{close}")));
        pieces
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
