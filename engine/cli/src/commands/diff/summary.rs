//! What `orogen diff` reports.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::ops::Range;

use anyhow::Result;
use indicatif::HumanCount;
use orogen::inspect::{self, Origin};
use orogen::{Dimension, Precision};
use serde_json::{Value, json};

use super::Side;
use crate::array::{decimal, json_number};
use crate::changes::{Changes, Pair, Tally};

/// Named functions are compared at up to this many blocks that changed, and at as many all over the region.
const PROBES: usize = 64;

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
    /// `span` is the range of y that was compared.
    pub fn new(sides: Pair<&Side>, span: Range<i32>, seed: i64, changes: &[Changes]) -> Result<Self> {
        let terrains = [&sides.before.terrain, &sides.after.terrain];
        let columns = changes.iter().flat_map(|chunk| chunk.columns.iter());
        let rises = columns.map(|column| column.heights.after - column.heights.before);
        Ok(Self {
            chunks: changes.len() as u64,
            chunks_changed: changes.iter().filter(|chunk| chunk.example.is_some()).count() as u64,
            blocks: changes.len() as u64 * 256 * span.len() as u64,
            heights_changed: rises.clone().filter(|&rise| rise != 0).count() as u64,
            greatest_fall: -rises.clone().fold(0, i32::min),
            greatest_rise: rises.fold(0, i32::max),
            block_changes: commonest_first(changes.iter().map(|chunk| &chunk.blocks)),
            biome_changes: commonest_first(changes.iter().map(|chunk| &chunk.biomes)),
            dimension_changes: differing_facts(sides.map(|side| &side.dimension)),
            origins: inspect::origins(terrains, seed, &probes(changes, span))?,
            files: inspect::changed_files(terrains),
            precisions: terrains.map(|terrain| terrain.precision()),
        })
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
            json!({"id": origin.name, "position": origin.block, "before": before, "after": after})
        };
        json!({
            "chunks": self.chunks,
            "chunks_changed": self.chunks_changed,
            "blocks": self.blocks,
            "blocks_changed": total(&self.block_changes),
            "heights": 256 * self.chunks,
            "heights_changed": self.heights_changed,
            "quarts_changed": total(&self.biome_changes),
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
            |Origin { name, block: [x, y, z], values }| {
                let [before, after] = [0, 1].map(|side| decimal(values[side], self.precisions[side]));
                format!("{name}: {before} to {after} at {x},{y},{z}")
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

/// Some blocks that changed, and some that are spread over the whole region.
fn probes(changes: &[Changes], span: Range<i32>) -> Vec<[i32; 3]> {
    let examples: Vec<_> = changes.iter().filter_map(|chunk| chunk.example).collect();
    let some_examples = examples.iter().copied().step_by(examples.len().div_ceil(PROBES).max(1));
    // The odd factors scatter the probes, so that they do not line up with a cell's corners or with each other.
    let anywhere = (0..PROBES).map(|index| {
        let [x, z] = changes[index * changes.len() / PROBES].position;
        let up = (index * 37 % PROBES * span.len() / PROBES) as i32;
        [16 * x + (index * 5 % 16) as i32, span.start + up, 16 * z + (index * 3 / 4 % 16) as i32]
    });
    some_examples.chain(anywhere).collect()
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
