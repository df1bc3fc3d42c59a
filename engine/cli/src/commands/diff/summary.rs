//! What `orogen diff` reports.

use std::cmp::Reverse;
use std::io::{self, Write};

use indicatif::HumanCount;
use orogen::inspect::{self, Origin};
use orogen::{Dimension, Precision};
use serde_json::{Value, json};

use crate::array::{decimal, json_number};
use crate::changes::{Changes, Pair, Tally};
use crate::sides::Side;

/// The longest list in the text. The JSON has every item.
const LISTED: usize = 12;

pub struct Summary {
    chunks: u64,
    chunks_changed: u64,
    blocks: u64,
    heights_changed: u64,
    greatest_fall: i32,
    greatest_rise: i32,
    block_changes: Vec<Count>,
    biome_changes: Vec<Count>,
    dimension_changes: Vec<Fact>,
    origins: Vec<Origin>,
    /// A block that differs, or whose biome does.
    example: Option<[i32; 3]>,
    files: Vec<String>,
    precisions: [Precision; 2],
}

/// How many blocks or quarts went from one id to another.
struct Count {
    ids: Pair<String>,
    count: u64,
}

/// Something that the two dimensions say differently.
struct Fact {
    name: &'static str,
    values: Pair<Value>,
}

impl Summary {
    pub fn new(sides: Pair<&Side>, seed: i64, changes: &[Changes]) -> Self {
        let terrains = [&sides.before.terrain, &sides.after.terrain];
        let columns = changes.iter().flat_map(|chunk| chunk.columns.iter());
        let rises = columns.map(|column| column.heights.after - column.heights.before);
        Self {
            chunks: changes.len() as u64,
            chunks_changed: changes.iter().filter(|chunk| chunk.example.is_some()).count() as u64,
            blocks: sides.blocks_in(changes.len()),
            heights_changed: rises.clone().filter(|&rise| rise != 0).count() as u64,
            greatest_fall: -rises.clone().fold(0, i32::min),
            greatest_rise: rises.fold(0, i32::max),
            block_changes: commonest_first(changes.iter().map(|chunk| &chunk.blocks)),
            biome_changes: commonest_first(changes.iter().map(|chunk| &chunk.biomes)),
            dimension_changes: differing_facts(sides.map(|side| &side.dimension)),
            origins: sides.origins(seed, changes),
            example: changes.iter().find_map(|chunk| chunk.example),
            files: inspect::changed_files(terrains),
            precisions: terrains.map(|terrain| terrain.precision()),
        }
    }

    /// Whether every block and every biome that was compared is the same.
    pub fn is_unchanged(&self) -> bool {
        self.chunks_changed == 0
    }

    pub fn to_json(&self) -> Value {
        let counts = |counts: &[Count], unit: &str| -> Value {
            let entry =
                |Count { ids, count }: &Count| json!({"from": ids.before, "to": ids.after, unit: count});
            counts.iter().map(entry).collect()
        };
        let fact = |Fact { name, values }: &Fact| json!({"field": name, "before": values.before, "after": values.after});
        let origin = |origin: &Origin| {
            let [before, after] = [0, 1].map(|side| json_number(origin.values[side], self.precisions[side]));
            json!({"id": origin.name, "position": origin.block, "before": before, "after": after, "cause": origin.cause})
        };
        json!({
            "chunks": self.chunks,
            "chunks_changed": self.chunks_changed,
            "blocks": self.blocks,
            "blocks_changed": total(&self.block_changes),
            "heights": 256 * self.chunks,
            "heights_changed": self.heights_changed,
            "quarts_changed": total(&self.biome_changes),
            "position": self.example,
            "greatest_rise": self.greatest_rise,
            "greatest_fall": self.greatest_fall,
            "changes": counts(&self.block_changes, "blocks"),
            "biomes": counts(&self.biome_changes, "quarts"),
            "dimension": self.dimension_changes.iter().map(fact).collect::<Value>(),
            "functions": self.origins.iter().map(origin).collect::<Value>(),
            "files": self.files,
        })
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        for (noun, changed, all) in [
            ("blocks", total(&self.block_changes), self.blocks),
            ("heights", self.heights_changed, 256 * self.chunks),
            ("chunks", self.chunks_changed, self.chunks),
        ] {
            writeln!(out, "{} of {} {noun} changed", HumanCount(changed), HumanCount(all))?;
        }
        if self.heights_changed > 0 {
            writeln!(
                out,
                "The greatest rise is {}, and the greatest fall {}",
                self.greatest_rise, self.greatest_fall
            )?;
        }
        if let Some([x, y, z]) = self.example {
            writeln!(out, "One change is at {x},{y},{z}, which `orogen explain` can show on either side")?;
        }
        let count_line =
            |Count { ids, count }: &Count| format!("{} to {}: {}", ids.before, ids.after, HumanCount(*count));
        list(out, "The dimension", &self.dimension_changes, |Fact { name, values }| {
            format!("{name}: {} to {}", values.before, values.after).replace('"', "")
        })?;
        list(out, "Blocks", &self.block_changes, count_line)?;
        list(out, "Biomes, in quarts", &self.biome_changes, count_line)?;
        list(
            out,
            "The deepest functions that differ",
            &self.origins,
            |Origin { name, block: [x, y, z], values, cause }| {
                let [before, after] = [0, 1].map(|side| decimal(values[side], self.precisions[side]));
                let cause = cause.as_ref().map_or(String::new(), |cause| format!("\n    {cause}"));
                format!("{name}: {before} to {after} at {x},{y},{z}{cause}")
            },
        )?;
        list(out, "Files that differ", &self.files, String::clone)
    }
}

fn commonest_first<'a>(tallies: impl Iterator<Item = &'a Tally>) -> Vec<Count> {
    let mut sum = Tally::new();
    for (ids, count) in tallies.flatten() {
        *sum.entry(ids.clone()).or_default() += count;
    }
    let mut counts: Vec<_> = sum.into_iter().map(|(ids, count)| Count { ids, count }).collect();
    counts.sort_by_key(|entry| Reverse(entry.count));
    counts
}

fn total(counts: &[Count]) -> u64 {
    counts.iter().map(|entry| entry.count).sum()
}

fn differing_facts(dimensions: Pair<&Dimension>) -> Vec<Fact> {
    let fact = |name, read: fn(&Dimension) -> Value| Fact { name, values: dimensions.map(read) };
    let mut facts = vec![
        fact("id", |dimension| dimension.id().into()),
        fact("settings", |dimension| dimension.settings().id.as_str().into()),
        fact("min_y", |dimension| dimension.min_y().into()),
        fact("height", |dimension| dimension.height().into()),
        fact("seed", |dimension| dimension.seed().into()),
    ];
    facts.retain(|fact| fact.values.differs());
    facts
}

fn list<T>(out: &mut dyn Write, title: &str, items: &[T], line: impl Fn(&T) -> String) -> io::Result<()> {
    if !items.is_empty() {
        writeln!(out, "\n{title}:")?;
    }
    items.iter().take(LISTED).try_for_each(|item| writeln!(out, "  {}", line(item)))?;
    if items.len() > LISTED {
        writeln!(out, "  and {} more, which --json lists", items.len() - LISTED)?;
    }
    Ok(())
}
