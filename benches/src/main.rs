//! Prints the tables of `docs/performance.md`.

use std::fs;
use std::io::{Write, stdout};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use orogen_benches::calibration;
use orogen_benches::report::{self, Table};
use orogen_benches::timings::Timings;

/// Measure Orogen's speed and memory, and print the tables
///
/// The game's packs are read from $OROGEN_TEST_DATA/packs. Rows whose packs are not there are left out.
#[derive(Parser)]
struct Args {
    /// Measure only the rows whose names contain one of these, such as `costs/` or `26.3-blocks`
    filters: Vec<String>,
    /// Print the rows' names
    #[arg(long)]
    list: bool,
    /// How many rounds to take the best of. Slow jobs get fewer
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Put the figures into docs/performance.md, and redraw its chart
    #[arg(long)]
    write: bool,
    /// Instead of the tables, hold the costs to their budgets with AVX2, and fail if one is over
    #[arg(long, conflicts_with_all = ["write", "list", "filters"])]
    check: bool,
    /// Instead of the tables, print the nanoseconds that one unit takes, for benchmarks in other languages
    #[arg(long, conflicts_with_all = ["write", "list", "filters", "check"])]
    unit: bool,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let tables = report::tables(&args.filters);
    if args.list {
        return tables
            .iter()
            .flat_map(Table::rows)
            .try_for_each(|(name, _)| Ok(writeln!(stdout(), "{name}")?));
    }
    // `cargo bench` gives every benchmark the same filter, and `cargo test --all-targets` runs them all.
    if (args.bench && tables.is_empty()) || cfg!(debug_assertions) {
        eprintln!("nothing is measured: the tables need a release build, and a filter that matches a row");
        return Ok(());
    }
    if args.unit {
        return Ok(writeln!(stdout(), "{}", 1e9 * calibration::unit())?);
    }
    if args.check {
        return report::budgets::check(args.rounds, &mut stdout());
    }
    ensure!(!tables.is_empty(), "no row matches: --list prints their names");
    let missing: Vec<_> = tables.iter().flat_map(Table::rows).filter(|row| !row.1).map(|row| row.0).collect();
    if !missing.is_empty() {
        eprintln!("left out, as their packs are not in $OROGEN_TEST_DATA/packs: {}", missing.join(", "));
    }
    let whole = |table: &Table| {
        report::tables(&[format!("{}/", table.name())])[0].rows().count() == table.rows().count()
    };
    ensure!(
        !args.write || (missing.is_empty() && tables.iter().all(whole)),
        "--write needs every row of a table"
    );

    let timings = Timings::measure(tables.iter().flat_map(Table::jobs), args.rounds)?;
    let mut parts = vec![("machine", report::machine(&timings))];
    writeln!(stdout(), "{}", parts[0].1)?;
    for table in &tables {
        let text = table.markdown(&timings)?;
        writeln!(stdout(), "{text}")?;
        parts.push((table.name(), text));
    }
    if args.write { write_page(&parts, report::chart(&timings)) } else { Ok(()) }
}

fn write_page(parts: &[(&str, String)], chart: Option<String>) -> Result<()> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/performance.md");
    let write =
        |path: &Path, text| fs::write(path, text).with_context(|| format!("cannot write {}", path.display()));
    let page = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    write(&path, parts.iter().try_fold(page, |page, (name, text)| report::splice(&page, name, text))?)?;
    chart.map_or(Ok(()), |chart| write(&path.with_extension("svg"), chart))
}
