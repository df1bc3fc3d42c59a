//! `orogen diff`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use indicatif::HumanCount;
use orogen::inspect::{self, Origin};
use orogen::{Precision, Terrain};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::args::{Coords, WrongUsage};
use crate::array::{decimal, json_number};
use crate::changes::Changes;
use crate::graph::{GraphArgs, report_fallback};
use crate::{draw, output, progress};

/// Named functions are compared at up to this many blocks that changed, and at as many all over the region.
const PROBES: usize = 64;

/// The longest list in the text. The JSON has every item.
const LISTED: usize = 12;

/// Show how terrain changes when other packs go on top
///
/// It compares every block within a disc of chunks, and names the deepest functions whose values differ. The exit
/// status is 1 if any block does.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen diff --pack 26.3.jar --against my-pack --out changes.png
  orogen diff --pack 26.3.jar --pack my-pack --against tweak.zip --center -30,12 --radius 16 --json
  orogen diff --pack 26.2.jar --against-base 26.3.jar")]
pub struct Args {
    /// The packs that go on top
    #[arg(long, value_name = "PATH", num_args = 1.., required_unless_present_any = ["against_base", "against_game"])]
    against: Vec<PathBuf>,
    /// Packs that take the place of --pack in the second terrain, such as another version's jar
    #[arg(long, value_name = "PATH", num_args = 1..)]
    against_base: Vec<PathBuf>,
    /// Whose rules apply to the second terrain [default: --game, or what --against-base says]
    #[arg(long, value_name = "VERSION")]
    against_game: Option<String>,
    /// The chunk in the middle
    #[arg(long, value_name = "X,Z", default_value = "0,0")]
    center: Coords<2>,
    /// In chunks
    #[arg(long, value_name = "R", default_value = "8", value_parser = clap::value_parser!(u32).range(..=256))]
    radius: u32,
    /// Draw a PNG map: red where the ground rose, blue where it sank, yellow where only other blocks changed
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    graph: GraphArgs,
}

impl Args {
    fn second_graph(&self) -> GraphArgs {
        let mut graph = self.graph.clone();
        if !self.against_base.is_empty() {
            (graph.packs, graph.game) = (self.against_base.clone(), None);
        }
        graph.on_top.clone_from(&self.against);
        graph.game = self.against_game.clone().or(graph.game);
        graph
    }

    fn chunks(&self) -> Result<Vec<[i32; 2]>> {
        let ([x, z], radius) = (self.center.0, self.radius as i32);
        let inside = |at: i32| at.unsigned_abs() + self.radius < 1 << 27;
        ensure!(
            inside(x) && inside(z),
            "the region reaches past the 32-bit coordinates; --center is in chunks"
        );
        let square = (-radius..=radius).flat_map(|dz| (-radius..=radius).map(move |dx| [dx, dz]));
        let disc = square.filter(|[dx, dz]| dx * dx + dz * dz <= radius * radius);
        Ok(disc.map(|[dx, dz]| [x + dx, z + dz]).collect())
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    if let Some(path) = &args.out {
        ensure!(
            !output::is_standard_stream(path),
            WrongUsage("standard output has the report, so --out needs a file")
        );
        output::check_writable(path)?;
    }
    args.graph.threads.start()?;
    let (positions, seed) = (args.chunks()?, args.graph.seed());
    let [before, after] = [args.graph.terrain()?, args.second_graph().terrain()?];
    let terrains = [&before, &after];

    let changes = compare(terrains, seed, &positions)?;
    report_fallback(before.fallback());
    if let Some(path) = &args.out {
        let picture = draw::changes::draw(&changes, args.center.0, args.radius);
        output::write_file(path, |out| out.write_all(&picture.to_png()))?;
    }
    let summary = Summary::new(terrains, seed, &changes)?;
    let printed = if args.json {
        output::print(format_args!("{:#}", summary.to_json()))
    } else {
        output::write_stdout(|out| summary.write_text(out))
    };
    output::verdict(summary.blocks_changed == 0, printed)
}

/// The lowest y and the height that cover both terrains.
fn span(terrains: [&Terrain; 2]) -> (i32, u32) {
    let [a, b] = terrains.map(Terrain::settings);
    let min_y = a.min_y.min(b.min_y);
    (min_y, (a.min_y.abs_diff(min_y) + a.height).max(b.min_y.abs_diff(min_y) + b.height))
}

fn compare(
    terrains: [&Terrain; 2],
    seed: i64,
    positions: &[[i32; 2]],
) -> Result<Vec<Changes>, orogen::Error> {
    let (min_y, height) = span(terrains);
    let fillers = terrains.map(|terrain| {
        let mut filler = terrain.filler(seed);
        filler.set_dimension(min_y, height);
        if terrains[0].precision() != terrains[1].precision() {
            // Only the old era has them at this stage, which is no change in the finished world.
            filler.set_ore_veins(false);
        }
        filler
    });
    let bar = progress::bar(positions.len() as u64, "chunks");
    positions
        .par_iter()
        .map_with(fillers, |fillers, &at| Changes::find(fillers, at).inspect(|_| bar.inc(1)))
        .collect()
}

struct Summary {
    chunks: usize,
    chunks_changed: usize,
    blocks: u64,
    blocks_changed: u64,
    heights_changed: usize,
    greatest_fall: i32,
    greatest_rise: i32,
    /// The commonest first.
    kinds: Vec<([String; 2], u64)>,
    origins: Vec<Origin>,
    files: Vec<String>,
    precisions: [Precision; 2],
}

impl Summary {
    fn new(terrains: [&Terrain; 2], seed: i64, changes: &[Changes]) -> Result<Self> {
        let mut kinds = BTreeMap::new();
        for (states, count) in changes.iter().flat_map(|chunk| &chunk.kinds) {
            *kinds.entry(states.clone()).or_default() += count;
        }
        let mut kinds: Vec<(_, u64)> = kinds.into_iter().collect();
        kinds.sort_by_key(|&(_, count)| std::cmp::Reverse(count));

        let columns = changes.iter().flat_map(|chunk| chunk.columns.iter());
        let rises = columns.map(|column| column.heights[1] - column.heights[0]);
        let examples: Vec<_> = changes.iter().filter_map(|chunk| chunk.example).collect();
        let (min_y, height) = span(terrains);
        let anywhere = (0..PROBES).map(|index| {
            let [x, z] = changes[index * changes.len() / PROBES].position;
            let up = (index * 37 % PROBES * height as usize / PROBES) as i32;
            [16 * x + (index * 5 % 16) as i32, min_y + up, 16 * z + (index * 3 / 4 % 16) as i32]
        });
        let some_examples = examples.iter().copied().step_by(examples.len().div_ceil(PROBES).max(1));
        let probes: Vec<_> = some_examples.chain(anywhere).collect();

        Ok(Self {
            chunks: changes.len(),
            chunks_changed: examples.len(),
            blocks: changes.len() as u64 * 256 * u64::from(height),
            blocks_changed: kinds.iter().map(|(_, count)| count).sum(),
            heights_changed: rises.clone().filter(|&rise| rise != 0).count(),
            greatest_fall: -rises.clone().fold(0, i32::min),
            greatest_rise: rises.fold(0, i32::max),
            kinds,
            origins: inspect::origins(terrains, seed, &probes)?,
            files: inspect::changed_files(terrains),
            precisions: terrains.map(Terrain::precision),
        })
    }

    fn to_json(&self) -> Value {
        let kind =
            |([from, to], count): &([String; 2], u64)| json!({"from": from, "to": to, "blocks": count});
        let origin = |origin: &Origin| {
            let [before, after] = [0, 1].map(|side| json_number(origin.values[side], self.precisions[side]));
            json!({"id": origin.name, "position": origin.block, "before": before, "after": after})
        };
        json!({
            "chunks": self.chunks, "chunks_changed": self.chunks_changed,
            "blocks": self.blocks, "blocks_changed": self.blocks_changed,
            "heights": 256 * self.chunks, "heights_changed": self.heights_changed,
            "greatest_rise": self.greatest_rise, "greatest_fall": self.greatest_fall,
            "changes": self.kinds.iter().map(kind).collect::<Value>(),
            "functions": self.origins.iter().map(origin).collect::<Value>(),
            "files": self.files,
        })
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        for (noun, changed, all) in [
            ("blocks", self.blocks_changed, self.blocks),
            ("heights", self.heights_changed as u64, 256 * self.chunks as u64),
            ("chunks", self.chunks_changed as u64, self.chunks as u64),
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
        list(out, "Blocks", &self.kinds, |([from, to], count)| {
            format!("{from} to {to}: {}", HumanCount(*count))
        })?;
        list(out, "The deepest functions that differ", &self.origins, |Origin { name, block, values }| {
            let [before, after] = [0, 1].map(|side| decimal(values[side], self.precisions[side]));
            format!("{name}: {before} to {after} at {},{},{}", block[0], block[1], block[2])
        })?;
        list(out, "Files that differ", &self.files, String::clone)
    }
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
