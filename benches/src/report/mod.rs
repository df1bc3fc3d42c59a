//! The tables of `docs/performance.md`, and its chart.

pub mod budgets;
mod chart;
mod chunks;
mod growth;
mod peers;
mod setup;

use std::fmt::Write;

use anyhow::{Context, Result};
use orogen::Simd;

pub use self::chart::chart;
use crate::job::{Job, widest_simd};
use crate::timings::Timings;
use crate::world::World;

/// A table, whose rows are measured only if they are selected.
pub struct Table {
    name: &'static str,
    header: &'static [&'static str],
    rows: Vec<Row>,
}

/// Gives a row's cells, and measures whatever they need beyond the timings of jobs.
type Cells = Box<dyn Fn(&Timings) -> Result<Vec<String>>>;

struct Row {
    name: String,
    world: World,
    jobs: Vec<Job>,
    cells: Cells,
}

impl Row {
    fn new(
        name: impl Into<String>,
        world: World,
        jobs: impl Into<Vec<Job>>,
        cells: impl Fn(&Timings) -> Result<Vec<String>> + 'static,
    ) -> Self {
        Self { name: name.into(), world, jobs: jobs.into(), cells: Box::new(cells) }
    }
}

/// The tables with the rows whose full names, such as `costs/26.3-density`, contain one of `filters`, or
/// with all rows if there is no filter.
pub fn tables(filters: &[String]) -> Vec<Table> {
    let mut tables = vec![
        chunks::costs(),
        chunks::peers(),
        chunks::sources(),
        chunks::regions(),
        chunks::threads(),
        setup::table(),
        // In this order, or a leak could hide in the heap that the largest graph leaves free.
        growth::churn(),
        growth::scaling(),
    ];
    for Table { name, rows, .. } in &mut tables {
        let selected =
            |row: &Row| filters.iter().any(|filter| format!("{name}/{}", row.name).contains(filter));
        rows.retain(|row| filters.is_empty() || selected(row));
    }
    tables.retain(|table| !table.rows.is_empty());
    tables
}

impl Table {
    /// The first part of its rows' full names.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The full name of each row, and whether its packs are at hand.
    pub fn rows(&self) -> impl Iterator<Item = (String, bool)> {
        self.rows.iter().map(|row| (format!("{}/{}", self.name, row.name), row.world.is_at_hand()))
    }

    /// The jobs whose timings it needs.
    pub fn jobs(&self) -> impl Iterator<Item = Job> {
        self.rows.iter().flat_map(|row| row.jobs.iter().copied())
    }

    /// Finishes measuring the rows whose packs are at hand, and lays them out as Markdown.
    pub fn markdown(&self, timings: &Timings) -> Result<String> {
        let mut lines = vec![self.header.iter().map(ToString::to_string).collect::<Vec<_>>()];
        for row in self.rows.iter().filter(|row| row.world.is_at_hand()) {
            lines.push((row.cells)(timings).with_context(|| format!("{}/{}", self.name, row.name))?);
        }
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).fold(3, usize::max);
        let widths: Vec<usize> = (0..self.header.len()).map(width).collect();
        let rule =
            |(column, &width): (usize, &usize)| "-".repeat(width - 1) + if column == 0 { "-" } else { ":" };
        lines.insert(1, widths.iter().enumerate().map(rule).collect());
        let mut text = String::new();
        for line in &lines {
            write!(text, "| {:1$} |", line[0], widths[0])?;
            line.iter()
                .zip(&widths)
                .skip(1)
                .try_for_each(|(cell, width)| write!(text, " {cell:>width$} |"))?;
            text.push('\n');
        }
        Ok(text)
    }
}

/// The processor, the vector instructions that ran, and the time of a unit on it.
pub fn machine(timings: &Timings) -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let fields = || info.lines().filter_map(|line| line.split_once(':'));
    let field = |name: &str| Some(fields().find(|(key, _)| key.trim() == name)?.1.trim());
    let mut model = field("model name").unwrap_or(std::env::consts::ARCH).to_owned();
    if let Some((family, number)) = field("cpu family").zip(field("model")) {
        model += &format!(" (family {family}, model {number})");
    }
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let sharing = match (field("siblings"), field("cpu cores")) {
        (Some(siblings), Some(cores)) if siblings != cores => " that share cores",
        _ => "",
    };
    let vectors = vectors();
    let unit = timings.unit * 1e9;
    format!("{model}, {threads} hardware threads{sharing}. Orogen ran with **{vectors}**. One unit took {unit:.1} ns.
")
}

/// The vector instructions that jobs use by default.
fn vectors() -> &'static str {
    match widest_simd() {
        Simd::Avx512 => "AVX-512",
        Simd::Avx2 => "AVX2",
        _ => "portable code",
    }
}

/// `document` with `text` between the comments `<!-- name -->` and `<!-- /name -->`.
pub fn splice(document: &str, name: &str, text: &str) -> Result<String> {
    let (open, close) = (format!("<!-- {name} -->"), format!("<!-- /{name} -->"));
    let (before, rest) = document.split_once(&open).with_context(|| format!("the page lacks {open}"))?;
    let (_, after) = rest.split_once(&close).with_context(|| format!("the page lacks {close}"))?;
    Ok(format!("{before}{open}\n\n{text}\n{close}{after}"))
}

/// A figure to three digits, with its thousands set apart, or a dash if it was not measured.
fn figure(value: impl Into<Option<f64>>) -> String {
    let Some(value) = value.into() else { return "-".into() };
    if value < 99.95 {
        return format!("{value:.*}", if value < 9.995 { 2 } else { 1 });
    }
    let step = 10_f64.powi((value.log10() as i32 - 2).max(0));
    let mut digits = format!("{:.0}", (value / step).round() * step);
    (1..digits.len()).rev().skip(2).step_by(3).for_each(|place| digits.insert(place, ','));
    digits
}

fn times(ratio: Option<f64>) -> String {
    figure(ratio) + if ratio.is_some() { "×" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_have_three_digits() {
        let figures = [0.5, 9.996, 99.96, 123.4, 4_567.0, 122_000.0, 80e6].map(figure);
        assert_eq!(figures, ["0.50", "10.0", "100", "123", "4,570", "122,000", "80,000,000"]);
    }

    #[test]
    fn the_page_has_a_place_for_every_table() {
        let page = include_str!("../../../docs/performance.md");
        for name in tables(&[]).iter().map(Table::name).chain(["machine"]) {
            let spliced = splice(page, name, "new figures\n").unwrap();
            assert!(spliced.contains(&format!("<!-- {name} -->\n\nnew figures\n\n<!-- /{name} -->")));
            assert_eq!(splice(&spliced, name, "new figures\n").unwrap(), spliced);
        }
        assert!(splice(page, "absent", "").is_err());
    }

    #[test]
    fn filters_select_rows_by_any_part_of_their_names() {
        let tables = tables(&["costs/26.2".into(), "churn".into()]);
        let rows: Vec<_> = tables.iter().flat_map(Table::rows).map(|(name, _)| name).collect();
        assert_eq!(
            rows,
            [
                "costs/26.2-terrain",
                "costs/26.2-blocks",
                "costs/26.2-solid",
                "costs/26.2-density",
                "churn/programs"
            ]
        );
    }
}
