//! An explanation as JSON and as text.

use std::io::{self, Write};

use orogen::inspect::{Branch, Explanation, Row};
use orogen::{Function, Precision};
use serde_json::{Value, json};

use crate::array::{decimal, json_number};

/// Rows deeper than this are indented no further.
const MAX_INDENT: usize = 40;

/// The named functions under one function at one block.
pub struct Report {
    explanation: Explanation,
    precision: Precision,
    block: [i32; 3],
}

impl Report {
    pub fn new(function: &Function, name: &str, seed: i64, block: [i32; 3]) -> Result<Self, orogen::Error> {
        let explanation = orogen::inspect::explain(function, name, seed, block)?;
        Ok(Self { explanation, precision: function.precision(), block })
    }

    pub fn to_json(&self) -> Value {
        let Explanation { rows, volume_value, first_nan } = &self.explanation;
        let number = |value| json_number(value, self.precision);
        let branch = |branch: &Branch| {
            let taken = Value::from_iter(branch.taken.iter().cloned());
            json!({"type": branch.kind, "path": branch.path, "taken": taken})
        };
        let row = |row: &Row| {
            json!({
                "id": row.name, "depth": row.depth, "pack": row.pack, "file": row.file,
                "value": row.value.map(number), "range": row.range.map(|range| [range.lo, range.hi].map(number)),
                "cost": row.cost, "own_cost": row.own_cost, "read": row.read, "repeat": row.repeat,
                "branches": row.branches.iter().map(branch).collect::<Value>(),
                "first_nan": self.made_nan(row),
            })
        };
        json!({
            "position": self.block,
            "value": rows[0].value.map(number),
            "volume_value": number(*volume_value),
            "first_nan": first_nan.as_ref().map(|nan| {
                json!({"function": nan.function, "path": nan.path, "position": nan.block})
            }),
            "functions": rows.iter().map(row).collect::<Value>(),
        })
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Explanation { rows, volume_value, first_nan } = &self.explanation;
        let indent = |row: &Row| 2 * row.depth.min(MAX_INDENT);
        let header = ["function", "value", "declared range", "cost", "own", "file"].map(str::to_owned);
        let table: Vec<_> = rows.iter().map(|row| self.cells(row, indent(row))).collect();
        let widths: [usize; 6] = std::array::from_fn(|column| {
            table
                .iter()
                .chain([&header])
                .map(|cells| cells[column].chars().count().min(120))
                .max()
                .unwrap_or(0)
        });
        let line = |[name, value, range, cost, own, file]: &[String; 6]| {
            let [a, b, c, d, e, _] = widths;
            format!("{name:<a$}  {value:>b$}  {range:<c$}  {cost:>d$}  {own:>e$}  {file}")
                .trim_end()
                .to_owned()
        };

        writeln!(out, "{}", line(&header))?;
        for (row, cells) in rows.iter().zip(&table) {
            writeln!(out, "{}", line(cells))?;
            let margin = " ".repeat(indent(row) + 2);
            for branch in &row.branches {
                writeln!(out, "{margin}| {} at {} took {}", branch.kind, branch.path, taken(branch))?;
            }
            if let Some(nan) = first_nan.as_ref().filter(|_| self.made_nan(row)) {
                let [x, y, z] = nan.block;
                writeln!(out, "{margin}! the first NaN comes from {}, at {x},{y},{z}", nan.path)?;
            }
        }
        if rows[0].value.is_some_and(|value| value.total_cmp(volume_value).is_ne() && !value.is_nan()) {
            writeln!(
                out,
                "\nRead as a volume, as terrain is, it is {}.",
                decimal(*volume_value, self.precision)
            )?;
        }
        Ok(())
    }

    fn cells(&self, row: &Row, indent: usize) -> [String; 6] {
        let share =
            |share: f64| if row.read && !row.repeat { format!("{:.1}%", 100.0 * share) } else { "".into() };
        let remark = match (row.read, row.repeat) {
            (false, _) => " (not read)",
            (true, true) => " (again)",
            (true, false) => "",
        };
        let file = match (&row.pack, &row.file) {
            (Some(pack), Some(file)) if !row.repeat => format!("{file} in {pack}"),
            (None, Some(file)) if !row.repeat => file.clone(),
            _ => String::new(),
        };
        [
            format!("{:indent$}{}{remark}", "", row.name),
            row.value.map_or("?".into(), |value| decimal(value, self.precision)),
            row.range.map_or("none".into(), |range| format!("{} to {}", brief(range.lo), brief(range.hi))),
            share(row.cost),
            share(row.own_cost),
            file,
        ]
    }

    fn made_nan(&self, row: &Row) -> bool {
        !row.repeat && self.explanation.first_nan.as_ref().is_some_and(|nan| nan.function == row.name)
    }
}

fn taken(branch: &Branch) -> String {
    if let [(field, _)] = &branch.taken[..] {
        return field.clone();
    }
    let total: u64 = branch.taken.iter().map(|(_, count)| count).sum();
    let each: Vec<_> =
        branch.taken.iter().map(|(field, count)| format!("{field} ({count} of {total})")).collect();
    each.join(", ")
}

/// Four significant digits.
fn brief(value: f64) -> String {
    decimal(format!("{value:.3e}").parse().unwrap_or(value), Precision::Double)
}
