//! Files of block positions, as editors and spreadsheets save them.

use anyhow::{Context, Result, anyhow, bail};

/// What a spreadsheet writes for a formula that failed. It looks like a comment, but stands for a position.
const SHEET_ERRORS: &[&str] =
    &["#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"];

/// The positions in a file's text.
pub fn parse(text: &str) -> Result<Vec<[i32; 3]>> {
    let text = text.replace("\r\n", "\n").replace('\u{2212}', "-");
    let rows = (1..).zip(text.split(['\n', '\r'])).filter_map(|(number, line)| Row::new(number, line));
    // Whatever stands above a header is a title, unless it is a position.
    let header = rows.clone().take_while(|row| row.position(None).is_err()).find_map(|row| row.header());
    rows.filter(|row| header.is_none_or(|header| row.number > header.line) && row.header().is_none())
        .map(|row| row.position(header).with_context(|| format!("line {}", row.number)))
        .collect()
}

/// A row that names the columns.
#[derive(Clone, Copy)]
struct Header {
    line: usize,
    separator: Option<char>,
    width: usize,
    /// The columns of x, y and z.
    columns: [usize; 3],
}

/// A line that is neither blank nor a comment.
struct Row<'a> {
    number: usize,
    text: &'a str,
}

impl<'a> Row<'a> {
    fn new(number: usize, line: &'a str) -> Option<Self> {
        let text = line.trim_matches(['\u{feff}', '\u{1a}']);
        let content = text.trim_start_matches(|c: char| c.is_whitespace() || ",;|\"".contains(c));
        let opens_with = |starts: &[&str]| starts.iter().any(|start| content.starts_with(start));
        let skipped = content.is_empty() || opens_with(&["#", "//", "sep="]) && !opens_with(SHEET_ERRORS);
        (!skipped).then_some(Self { number, text })
    }

    /// The comma comes last, because beside another separator it may be part of a number.
    fn separator(&self) -> Option<char> {
        [';', '\t', '|', ','].into_iter().find(|&separator| self.text.trim().matches(separator).count() >= 2)
    }

    /// `None` splits at white space.
    fn cells(&self, separator: Option<char>) -> Vec<&'a str> {
        let mut quoted = false;
        let splits = |c: char| {
            quoted ^= c == '"';
            !quoted && separator.map_or(c.is_whitespace(), |separator| c == separator)
        };
        let padding = |c: char| c.is_whitespace() || "\"'[],\u{200b}".contains(c);
        let cells = self.text.split(splits).map(|cell| match cell.trim_matches(padding) {
            // Around one number, parentheses may be an accountant's minus.
            cell if cell.starts_with('(') && cell.ends_with(')') => cell,
            cell => cell.trim_matches(|c| padding(c) || "()".contains(c)),
        });
        cells.filter(|cell| separator.is_some() || !cell.is_empty()).collect()
    }

    fn header(&self) -> Option<Header> {
        if !self.text.contains(['x', 'X']) {
            return None;
        }
        let separator = self.separator();
        let cells = self.cells(separator);
        let column = |name| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        let columns = [column("x")?, column("y")?, column("z")?];
        Some(Header { line: self.number, separator, width: cells.len(), columns })
    }

    fn position(&self, header: Option<Header>) -> Result<[i32; 3]> {
        let (cells, width, columns) = match header {
            Some(header) => (self.cells(header.separator), header.width, header.columns),
            None => {
                let mut cells = Self { text: without_comment(self.text), ..*self }.cells(self.separator());
                cells.drain(..cells.iter().take_while(|cell| cell.is_empty()).count());
                (cells, 3, [0, 1, 2])
            }
        };
        let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if used > width || columns.iter().any(|&column| column >= used) {
            bail!(
                "expected X,Y,Z, found `{}`; other columns and titles need a header row that names x, y and z",
                excerpt(self.text)
            );
        }
        let [x, y, z] = columns.map(|column| coordinate(without_comment(cells[column])));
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
            "\tx\ty\tz\n0\t1\t-2\t3\n\tx\ty\tz\n1\t1000\t64\t-6\n",
        ] {
            assert_eq!(parse(text).unwrap(), POINTS, "{text:?}");
        }
    }

    #[test]
    fn doubtful_lines_are_refused_by_number() {
        for (line, cause) in [
            ("1,000,64,5", "expected X,Y,Z"),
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
}
