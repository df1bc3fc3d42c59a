//! From text to the table of values.

use super::oddity::{Oddities, Oddity, STRICT_NESTING};
use super::{Item, Kind, Label, Span, Text, is_standard_number};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::{number_help, quoted};
use crate::limits::LimitExceeded;

/// What was read, up to the fault if there is one.
#[derive(Default)]
pub(super) struct Read {
    pub items: Vec<Item>,
    pub unescaped: String,
    pub oddities: Oddities,
    pub comments: Vec<Span>,
}

pub(super) struct Fault {
    pub error: Diagnostic,
    pub span: Span,
    pub inside: Option<u32>,
}

type Outcome<T = ()> = Result<T, Box<Fault>>;

pub(super) fn read(text: &str, file: &str, nesting: u64) -> (Read, Outcome) {
    let mut reader = Reader { text, file, nesting, at: 0, open: Vec::new(), read: Read::default() };
    let outcome = reader.document();
    (reader.read, outcome)
}

struct Reader<'a> {
    text: &'a str,
    file: &'a str,
    nesting: u64,
    at: usize,
    open: Vec<Open>,
    read: Read,
}

/// An object or list that is not closed yet.
#[derive(Clone, Copy)]
struct Open {
    container: u32,
    /// Its values so far.
    count: u32,
}

/// What text without quotes stands for. A value may be an id, and so hold `:` and `/`.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Key,
    Value,
}

/// The length of `\uXXXX`.
const UNICODE_ESCAPE: usize = 6;

impl<'a> Reader<'a> {
    fn document(&mut self) -> Outcome {
        if self.skip()?.is_none() {
            self.at = 0;
            return Err(self.fault("the file is empty", "write a value in it, or delete it"));
        }
        self.value(Label::Root)?;
        while let Some(&Open { container, count }) = self.open.last() {
            let is_object = self.read.items[container as usize].kind == Kind::Object;
            if self.closes(if is_object { b'}' } else { b']' }, count)? {
                self.open.pop();
                self.read.items[container as usize].next = self.read.items.len() as u32;
            } else {
                let label = if is_object { Label::Key(self.key()?) } else { Label::Index(count) };
                self.value(label)?;
            }
        }
        match self.skip()? {
            None => Ok(()),
            Some(_) => {
                Err(self.unexpected("the end of the file", "a file holds one value: check the brackets"))
            }
        }
    }

    /// Goes past the comma before the next value, or else past the closing bracket.
    fn closes(&mut self, bracket: u8, count: u32) -> Outcome<bool> {
        let mut next = self.skip()?;
        if count > 0 && next != Some(bracket) {
            let separator = self.character();
            match next {
                Some(b',') => {}
                Some(b';') => self.note(Oddity::Separator, separator),
                _ => {
                    let help = match next {
                        None | Some(b'}' | b']') => "a closing bracket is missing or of the wrong kind",
                        _ => "a comma is probably missing before this",
                    };
                    return Err(self.unexpected(&format!("`,` or `{}`", char::from(bracket)), help));
                }
            }
            self.at += 1;
            next = self.skip()?;
            if next == Some(bracket) {
                self.note(Oddity::TrailingComma, separator);
            }
        }
        self.at += usize::from(next == Some(bracket));
        Ok(next == Some(bracket))
    }

    fn key(&mut self) -> Outcome<Text> {
        let key = match self.skip()? {
            Some(quote @ (b'"' | b'\'')) => self.string(quote)?,
            _ => {
                let word =
                    self.word(Role::Key, "a key", "write a name in double quotes, or close the object")?;
                self.note(Oddity::Unquoted, word);
                Text::Verbatim(word)
            }
        };
        match self.skip()? {
            Some(b':') => self.at += 1,
            Some(b'=') => {
                self.note(Oddity::Separator, self.character());
                self.at += if self.rest().starts_with("=>") { 2 } else { 1 };
            }
            _ if matches!(key, Text::Verbatim(word) if word.of(self.text).parse::<u64>().is_ok()) => {
                return Err(self.unexpected("`:`", "write a number with a decimal point, and no commas"));
            }
            _ => return Err(self.unexpected("`:`", "a member is written `\"key\": value`")),
        }
        Ok(key)
    }

    fn value(&mut self, label: Label) -> Outcome {
        let first = self.skip()?;
        let start = self.at;
        let kind = match first {
            Some(bracket @ (b'{' | b'[')) => {
                self.descend()?;
                if bracket == b'{' { Kind::Object } else { Kind::Array }
            }
            Some(quote @ (b'"' | b'\'')) => Kind::String(self.string(quote)?),
            _ => self.literal()?,
        };
        let index = self.read.items.len() as u32;
        let parent = self.open.last_mut().map_or(0, |open| {
            open.count += 1;
            open.container
        });
        self.read.items.push(Item { kind, span: Span::new(start, self.at), label, parent, next: index + 1 });
        if matches!(kind, Kind::Object | Kind::Array) {
            self.open.push(Open { container: index, count: 0 });
        }
        Ok(())
    }

    fn descend(&mut self) -> Outcome {
        if self.open.len() as u64 >= self.nesting {
            return Err(self.fault_here(LimitExceeded::new("json_nesting", self.nesting, self.file).into()));
        }
        if self.open.len() == STRICT_NESTING {
            self.note(Oddity::DeepNesting, self.character());
        }
        self.at += 1;
        Ok(())
    }

    fn literal(&mut self) -> Outcome<Kind> {
        let span = self.word(Role::Value, "a value", "write a number, a string, a list or an object")?;
        let word = span.of(self.text);
        if word.bytes().all(|c| matches!(c, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'))
            && word.parse::<f64>().is_ok()
        {
            if !is_standard_number(word) {
                self.note(Oddity::Number, span);
            }
            return Ok(Kind::Number);
        }
        let keywords = [("null", Kind::Null), ("true", Kind::Bool(true)), ("false", Kind::Bool(false))];
        let keyword = keywords.into_iter().find(|(name, _)| word.eq_ignore_ascii_case(name));
        if keyword.is_none_or(|(name, _)| name != word) {
            let oddity = match word.contains([':', '/']) {
                true => Oddity::UnquotedId,
                false if number_help(word).is_some() => Oddity::Number,
                false => Oddity::Unquoted,
            };
            self.note(oddity, span);
        }
        Ok(keyword.map_or(Kind::String(Text::Verbatim(span)), |(_, kind)| kind))
    }

    /// Text without quotes.
    fn word(&mut self, role: Role, expected: &str, help: &str) -> Outcome<Span> {
        let rest = self.rest();
        let ends = |&(offset, c): &(usize, char)| match c {
            '_' | '-' | '+' | '.' | '$' => false,
            ':' => role == Role::Key || offset == 0,
            '/' => role == Role::Key || offset == 0 || rest[offset + 1..].starts_with(['/', '*']),
            _ => !c.is_alphanumeric(),
        };
        let length = rest.char_indices().find(ends).map_or(rest.len(), |(offset, _)| offset);
        if length == 0 {
            return Err(self.unexpected(expected, help));
        }
        self.at += length;
        Ok(Span::new(self.at - length, self.at))
    }

    fn string(&mut self, quote: u8) -> Outcome<Text> {
        let opening = self.at;
        if quote == b'\'' {
            self.note(Oddity::SingleQuotes, self.character());
        }
        self.at += 1;
        let copied_from = self.read.unescaped.len();
        // Where the text since the last escape starts.
        let mut run = self.at;
        loop {
            let Some(length) = self.rest().bytes().position(|c| c == quote || c == b'\\' || c < b' ') else {
                self.at = opening;
                return Err(self.fault("this string is never closed", "add the closing quote"));
            };
            self.at += length;
            match self.text.as_bytes()[self.at] {
                b'\\' => {
                    self.read.unescaped.push_str(&self.text[run..self.at]);
                    let c = self.escape();
                    self.read.unescaped.push(c);
                    run = self.at;
                }
                c if c == quote => break,
                _ => {
                    self.note(Oddity::ControlCharacter, Span::new(opening, self.at));
                    self.at += 1;
                }
            }
        }
        let last_run = Span::new(run, self.at);
        self.at += 1;
        if run == opening + 1 {
            return Ok(Text::Verbatim(last_run));
        }
        self.read.unescaped.push_str(last_run.of(self.text));
        Ok(Text::Unescaped(Span::new(copied_from, self.read.unescaped.len())))
    }

    fn escape(&mut self) -> char {
        let unit = |text: &str| {
            let digits = text.strip_prefix("\\u")?.get(..4).filter(|digits| !digits.starts_with('+'))?;
            u16::from_str_radix(digits, 16).ok()
        };
        if let Some(first) = unit(self.rest()) {
            let units = [Some(first), unit(&self.rest()[UNICODE_ESCAPE..])].into_iter().flatten();
            let c =
                char::decode_utf16(units).next().and_then(Result::ok).unwrap_or(char::REPLACEMENT_CHARACTER);
            self.at += UNICODE_ESCAPE * c.len_utf16();
            return c;
        }
        let c = match self.rest().as_bytes().get(1) {
            Some(b'n') => '\n',
            Some(b't') => '\t',
            Some(b'r') => '\r',
            Some(b'b') => '\x08',
            Some(b'f') => '\x0c',
            Some(&c @ (b'"' | b'\'' | b'\\' | b'/')) => c.into(),
            _ => {
                self.note(Oddity::Escape, self.character());
                self.at += 1;
                return '\\';
            }
        };
        self.at += 2;
        c
    }

    /// Goes past white space and comments, and gives the byte after them.
    #[inline]
    fn skip(&mut self) -> Outcome<Option<u8>> {
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            let blank = rest.iter().take_while(|c| matches!(c, b' ' | b'\n' | b'\r' | b'\t')).count();
            self.at += blank;
            match rest.get(blank) {
                Some(b'/' | b'#' | ..b' ' | 0x80..) if self.skip_oddity()? => {}
                next => return Ok(next.copied()),
            }
        }
    }

    /// Goes past one comment or one unusual space, if there is one.
    fn skip_oddity(&mut self) -> Outcome<bool> {
        let rest = self.rest();
        let after_value = self.open.is_empty() && !self.read.items.is_empty();
        let comment = if after_value { Oddity::CommentAfterValue } else { Oddity::Comment };
        let (oddity, length) = if rest.starts_with("//") || rest.starts_with('#') {
            (comment, rest.find(['\n', '\r']).unwrap_or(rest.len()))
        } else if let Some(body) = rest.strip_prefix("/*") {
            let end =
                body.find("*/").ok_or_else(|| self.fault("this comment is never closed", "add `*/`"))?;
            (comment, end + "/**/".len())
        } else if rest
            .starts_with(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\x1a'))
        {
            (Oddity::Space, self.character().of(self.text).len())
        } else {
            return Ok(false);
        };
        let span = Span::new(self.at, self.at + length);
        self.note(oddity, span);
        if oddity == comment {
            self.read.comments.push(span);
        }
        self.at += length;
        Ok(true)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn character(&self) -> Span {
        Span::new(self.at, self.text.ceil_char_boundary(self.at + 1))
    }

    fn inside(&self) -> Option<u32> {
        self.open.last().map(|open| open.container)
    }

    fn note(&mut self, oddity: Oddity, span: Span) {
        self.read.oddities.note(oddity, span, self.inside());
    }

    fn unexpected(&mut self, expected: &str, help: &str) -> Box<Fault> {
        match self.character().of(self.text) {
            "" => {
                self.at = self.text.trim_end().len();
                let message = format!("expected {expected}, but the file ends here");
                self.fault(message, "a closing bracket is missing, or the file was cut short")
            }
            found => {
                let help = match found {
                    "\u{201c}" | "\u{201d}" | "\u{2018}" | "\u{2019}" => {
                        "replace typographic quotes with plain `\"`"
                    }
                    "\u{2212}" | "\u{2013}" => "replace the typographic minus with a plain `-`",
                    _ if self.rest().starts_with("```") => "remove the Markdown fences around the JSON",
                    _ => help,
                };
                self.fault(format!("expected {expected}, found {}", quoted(found)), help)
            }
        }
    }

    fn fault(&self, message: impl Into<String>, help: &str) -> Box<Fault> {
        self.fault_here(Diagnostic::error("syntax", message).with_help(help))
    }

    fn fault_here(&self, error: Diagnostic) -> Box<Fault> {
        Box::new(Fault { error, span: self.character(), inside: self.inside() })
    }
}
