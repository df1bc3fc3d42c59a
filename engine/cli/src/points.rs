//! Files of block positions, as editors and spreadsheets save them.

use std::collections::HashMap;
use std::io::{Cursor, Read, SeekFrom};

use anyhow::{Context, Result, anyhow, bail, ensure};
use orogen::inspect::decode;
use orogen::{LimitExceeded, Limits};

/// What a spreadsheet writes for a formula that failed. It looks like a comment, but stands for a position.
const SHEET_ERRORS: &[&str] =
    &["#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"];

/// The comma comes last, because beside another separator it may be part of a number.
const SEPARATORS: [char; 4] = [';', '\t', '|', ','];

/// The bytes that are read at a time.
const PIECE: u64 = 1 << 20;

/// Reads the positions in a file or a stream, which may never end.
pub fn read(mut source: impl Read, limits: &Limits) -> Result<Vec<[i32; 3]>> {
    let mut bytes = Vec::new();
    let mut line_start = 0;
    loop {
        let start = bytes.len();
        let length = source.by_ref().take(PIECE).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limits.parsed_size {
            return Err(LimitExceeded::new("parsed_size", limits.parsed_size, "the list of points").into());
        }
        if (length as u64) < PIECE {
            return parse(&decode(&bytes).0);
        }
        if let Some(line_break) = bytes[start..].iter().rposition(|byte| b"\n\r".contains(byte)) {
            line_start = start + line_break + 1;
        }
        if (bytes.len() - line_start) as u64 > limits.file_size {
            return Err(LimitExceeded::new("file_size", limits.file_size, "a line of the points").into());
        }
    }
}

/// The positions in a file's text.
fn parse(text: &str) -> Result<Vec<[i32; 3]>> {
    let text = tidied(text);
    let mut rows = Rows { text: &text, offset: 0, line: 1, readers: HashMap::new() };
    let mut positions = Vec::new();
    let mut header = None;
    // Whatever stands above a header is a title, unless it is a position.
    let mut title_or_error = None;
    while let Some(row) = rows.next(header)? {
        if let Some(found) = row.header() {
            if header.is_none() && positions.is_empty() {
                header = Some(found);
                title_or_error = None;
            }
            continue;
        }
        match row.position(header).with_context(|| format!("line {}", row.line)) {
            Ok(position) => positions.push(position),
            Err(_) if is_remark(row.text) => {}
            Err(error) => drop(title_or_error.get_or_insert(error)),
        }
        if title_or_error.is_some() && (header.is_some() || !positions.is_empty()) {
            break;
        }
    }
    title_or_error.map_or(Ok(positions), Err)
}

/// `text` with one kind of line break and of minus, and no space between a separator and a quote, where CSV has none.
fn tidied(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{2212}', "-");
    let text = text.replace(['\u{feff}', '\u{1a}'], "");
    let mut pieces: Vec<&str> = text.split('"').collect();
    for piece in &mut pieces {
        let trimmed = piece.trim_end_matches(' ');
        if trimmed.ends_with(SEPARATORS) || trimmed.ends_with('\n') {
            *piece = trimmed;
        }
    }
    pieces.join("\"")
}

/// Whether a row is blank or a comment.
fn is_remark(text: &str) -> bool {
    let content = text.trim_start_matches(|c: char| c.is_whitespace() || ",;|\"".contains(c));
    let opens_with = |starts: &[&str]| starts.iter().any(|start| content.starts_with(start));
    content.is_empty() || opens_with(&["#", "//", "sep="]) && !opens_with(SHEET_ERRORS)
}

/// A row that names the columns.
#[derive(Clone, Copy)]
struct Header {
    separator: Option<char>,
    width: usize,
    /// The columns of x, y and z.
    columns: [usize; 3],
}

/// Cuts a text into rows. Titles and comments are no CSV, and until a header has settled the separator each row has its
/// own. So the CSV reader is given one row at a time.
struct Rows<'a> {
    text: &'a str,
    /// Where the next row starts.
    offset: usize,
    /// The line that it starts on, counted from 1.
    line: usize,
    /// One for each separator, since making one takes longer than reading a row.
    readers: HashMap<char, csv::Reader<Cursor<&'a str>>>,
}

impl<'a> Rows<'a> {
    fn next(&mut self, header: Option<Header>) -> Result<Option<Row<'a>>> {
        let all = self.text;
        while self.offset < all.len() {
            let rest = &all[self.offset..];
            let first_line = rest.split('\n').next().unwrap_or(rest);
            let line = self.line;
            if is_remark(first_line) && !first_line.starts_with('"') {
                self.advance(first_line);
                continue;
            }
            let separator = header.map_or_else(|| likely_separator(rest), |header| header.separator);
            let (text, mut cells) = if first_line.contains('"') {
                self.quoted_row(separator).with_context(|| format!("line {line}"))?
            } else {
                let splits = |c: char| separator.map_or(c.is_whitespace(), |separator| c == separator);
                (first_line, first_line.split(splits).map(unpadded).collect())
            };
            if separator.is_none() {
                cells.retain(|cell| !cell.is_empty());
            }
            self.advance(text);
            return Ok(Some(Row { line, text, separator, cells }));
        }
        Ok(None)
    }

    /// The text and the cells of the next row, whose quotes may hold separators and line breaks.
    fn quoted_row(&mut self, separator: Option<char>) -> Result<(&'a str, Vec<String>)> {
        /// Moving a reader empties its buffer, so that is about as long as a row.
        const BUFFER: usize = 256;

        let all = self.text;
        let delimiter = separator.unwrap_or(' ');
        let reader = self.readers.entry(delimiter).or_insert_with(|| {
            let mut builder = csv::ReaderBuilder::new();
            builder.delimiter(delimiter as u8).has_headers(false).flexible(true).buffer_capacity(BUFFER);
            builder.from_reader(Cursor::new(all))
        });
        reader.seek_raw(SeekFrom::Start(self.offset as u64), csv::Position::new())?;
        let mut record = csv::StringRecord::new();
        reader.read_record(&mut record)?;
        let read = &all[self.offset..][..reader.position().byte() as usize];
        let text = read.strip_suffix('\n').unwrap_or(read);
        ensure!(!text.trim_end().contains('\n') || is_closed(text), "a quote is never closed");
        Ok((text, record.iter().map(unpadded).collect()))
    }

    /// Moves past `row` and its line break.
    fn advance(&mut self, row: &str) {
        self.offset += row.len() + 1;
        self.line += row.matches('\n').count() + 1;
    }
}

/// Whether the quotes in `text` come in pairs.
fn is_closed(text: &str) -> bool {
    text.matches('"').count().is_multiple_of(2)
}

/// The separator of the row that `text` starts with, to judge by what is outside its quotes. `None` is white space.
fn likely_separator(text: &str) -> Option<char> {
    let mut is_quoted = false;
    let mut outside = String::new();
    for c in text.chars().take(PIECE as usize) {
        match c {
            '"' if is_quoted || !outside.ends_with(char::is_alphanumeric) => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '\n' => break,
            _ => outside.push(c),
        }
    }
    SEPARATORS.into_iter().find(|&separator| outside.trim().matches(separator).count() >= 2)
}

fn unpadded(cell: &str) -> String {
    let padding = |c: char| c.is_whitespace() || "\"'[],\u{200b}".contains(c);
    match cell.trim_matches(padding) {
        // Around one number, parentheses may be an accountant's minus.
        cell if cell.starts_with('(') && cell.ends_with(')') => cell.to_owned(),
        cell => cell.trim_matches(|c| padding(c) || "()".contains(c)).to_owned(),
    }
}

struct Row<'a> {
    /// The line that it starts on.
    line: usize,
    text: &'a str,
    separator: Option<char>,
    cells: Vec<String>,
}

impl Row<'_> {
    fn header(&self) -> Option<Header> {
        let column = |name| self.cells.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        let columns = [column("x")?, column("y")?, column("z")?];
        Some(Header { separator: self.separator, width: self.cells.len(), columns })
    }

    /// Its cells without the empty ones in front, and without those of a comment at its end.
    fn bare_cells(&self) -> &[String] {
        let cells = &self.cells[self.cells.iter().take_while(|cell| cell.is_empty()).count()..];
        let has_comment = self.text.contains(" #")
            && (cells.get(2).is_some_and(|z| z.contains(" #"))
                || cells.get(3).is_some_and(|next| next.starts_with('#')));
        if has_comment { &cells[..3] } else { cells }
    }

    fn position(&self, header: Option<Header>) -> Result<[i32; 3]> {
        let (cells, width, columns) = match header {
            Some(header) => (&self.cells[..], header.width, header.columns),
            None => (self.bare_cells(), 3, [0, 1, 2]),
        };
        let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if used > width || columns.iter().any(|&column| column >= used) {
            bail!(
                "expected X,Y,Z, found `{}`; other columns and titles need a header row that names x, y and z",
                excerpt(self.text)
            );
        }
        let [x, y, z] = columns.map(|column| coordinate(&unpadded(without_comment(&cells[column]))));
        Ok([x?, y?, z?])
    }
}

fn without_comment(text: &str) -> &str {
    text.split_once(" #").map_or(text, |(before, _)| before.trim_end())
}

fn coordinate(cell: &str) -> Result<i32> {
    if let Ok(value) = cell.parse() {
        return Ok(value);
    }
    let shown = excerpt(cell);
    if cell.split(['.', ',']).skip(1).any(|group| group.len() == 3 && group.parse::<u16>().is_ok()) {
        bail!("`{shown}` may have a fraction or a thousands separator; write it as a plain whole number");
    }
    let value: f64 = cell.replace(',', ".").parse().map_err(|_| anyhow!("`{shown}` is not a number"))?;
    if value.fract() != 0.0 {
        bail!("`{shown}` is not a whole number; a block's coordinates are a position's, rounded down");
    }
    i32::try_from(value as i64).map_err(|_| anyhow!("`{shown}` lies outside the 32-bit coordinates"))
}

fn excerpt(text: &str) -> String {
    text.trim().chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const POINTS: [[i32; 3]; 2] = [[1, -2, 3], [1000, 64, -6]];

    #[test]
    fn saved_forms_give_the_same_points() {
        for text in [
            "1,-2,3\n1000,64,-6",
            "\u{feff}1, -2, 3\r\n\r\n1000 ,64, -6\r\n\u{1a}",
            "1 -2  3\r1000\t64\t-6\r",
            "# spawn\n(1, \u{2212}2, +3)  # home\n[1e3, 64.0, -6],\n",
            "sep=;\n1;-2;3;\n;;\n1000;64,0;-6;\n",
            "Bases\n\n\"name\",\"Z\",\"X\",\"Y\"\n\"a, b\",3,1,-2\n,\"-6\",1000,64\n",
            "name,x,y,z\r\n\"Camp\r\nby the \"\"river\"\"\",1,-2,3\r\n\"#2\",1000,64,-6",
            "id;\"long\nname\";x;y;z\n# 5\" wide,\"\n1;\"\n# a;b\n\";1;-2;3\n\"# gone\";;\n2;5\" tall;1000;64;-6\n",
            "x, y, z, note\n1, -2, 3, \"a, b\"\n1000, 64, -6,",
            "\"1\" \"-2\" \"3\" # a\n1000,64,-6 # b, c",
            "\tx\ty\tz\n0\t1\t-2\t3\n\tx\ty\tz\n1\t1000\t64\t-6\n",
        ] {
            assert_eq!(parse(text).unwrap(), POINTS, "{text:?}");
        }
    }

    #[test]
    fn doubtful_lines_are_refused_by_number() {
        for (line, cause) in [
            ("1,000,64,5", "expected X,Y,Z"),
            ("1,2,\"3\n4,5,6\n7,8,9", "never closed"),
            ("1,2", "expected X,Y,Z"),
            ("1.000;64;5", "thousands"),
            ("\"1,000\",64,5", "thousands"),
            ("1.5,64,5", "whole number"),
            ("(17),64,5", "not a number"),
            ("#N/A,64,5", "not a number"),
            ("1,,5", "not a number"),
            ("1,nan,5", "whole number"),
            ("1,2,2147483648", "32-bit"),
        ] {
            let message = format!("{:#}", parse(&format!("0,0,0\r\n\r\n{line}")).unwrap_err());
            assert!(message.starts_with("line 3: ") && message.contains(cause), "{message}");
        }
    }

    #[test]
    fn lines_inside_quotes_are_counted() {
        let message = format!("{:#}", parse("n,x,y,z\n\"a\nb\",1,2,3\nc,1,2").unwrap_err());
        assert!(message.starts_with("line 4: "), "{message}");
    }

    #[test]
    fn a_stream_without_an_end_is_refused() {
        let mut limits = Limits::default();
        assert!(read(std::io::repeat(0), &limits).unwrap_err().to_string().contains("`file_size`"));
        limits.parsed_size = 3 * PIECE;
        assert!(read(std::io::repeat(b'\n'), &limits).unwrap_err().to_string().contains("parsed_size"));
    }
}
