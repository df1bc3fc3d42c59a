//! `orogen profile`.

use std::io::{self, Write};

use anyhow::Result;
use clap::ValueEnum;
use orogen::Step;
use orogen::inspect::{FunctionCost, NodeCost, Profile, profile_chunks, profile_density};
use serde_json::{Value, json};

use crate::graph::{GraphArgs, settings_of};
use crate::{output, progress};

/// The least share that the table has a row for.
const LEAST_SHOWN: f64 = 0.005;

/// The nodes of one function that the JSON lists.
const NODES_LISTED: usize = 5;

/// Show which named functions the time of a chunk goes to
///
/// It makes chunks that lie far apart and times each node as it runs, so work that a chunk skips or shares costs
/// nothing. A function's share is that of its own nodes, without the functions that it names. The timing is done on the
/// interpreter, which skips the same work as the JIT and has the same noise.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen profile --pack 26.3.jar --pack my-pack
  orogen profile --pack 26.3.jar --stage terrain --json")]
pub struct Args {
    /// What to compute for each chunk [default: noise, or density with --function]
    #[arg(long, value_enum)]
    stage: Option<Stage>,
    /// How many chunks
    #[arg(long, value_name = "N", default_value = "64", value_parser = clap::value_parser!(u32).range(1..=1024))]
    chunks: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    graph: GraphArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Stage {
    /// Every block's exact density, of which a chunk needs only a few
    Density,
    /// The biomes that a chunk stores
    Biomes,
    /// Ground, seas and aquifers, without biomes
    #[value(alias = "blocks")]
    Noise,
    /// A whole chunk up to its surface, with its biomes
    Surface,
    /// The same, and the carvers
    Terrain,
}

pub fn run(args: &Args) -> Result<()> {
    let graph = &args.graph;
    let stage = args.stage.unwrap_or(if graph.is_terrain() { Stage::Noise } else { Stage::Density });
    let seed = graph.seed();
    let of_chunks = |step| {
        let terrain =
            if step == Step::Noise { graph.terrain() } else { graph.terrain_of(&graph.dimension()?, step) }?;
        anyhow::Ok(progress::spin("profiling", || profile_chunks(&terrain, step, seed, args.chunks))?)
    };
    let profile = match stage {
        Stage::Density => {
            let function = graph.function()?;
            let settings = settings_of(&function)?;
            progress::spin("profiling", || profile_density(&function, settings, seed, args.chunks))?
        }
        Stage::Biomes => of_chunks(Step::Biomes)?,
        Stage::Noise => of_chunks(Step::Noise)?,
        Stage::Surface => of_chunks(Step::Surface)?,
        Stage::Terrain => of_chunks(Step::Terrain)?,
    };
    if !args.json {
        return output::write_stdout(|out| write_table(out, &profile));
    }
    let report = json!({
        "stage": stage.to_possible_value().map(|value| value.get_name().to_owned()),
        "chunks": args.chunks,
        "us_per_chunk": profile.seconds_per_chunk * 1e6,
        "functions": profile.functions.iter().map(function_json).collect::<Value>(),
        "other_cost": profile.other_cost,
    });
    output::print(format_args!("{report:#}"))
}

fn function_json(function: &FunctionCost) -> Value {
    let node = |node: &NodeCost| json!({"type": node.kind, "path": node.path, "own_cost": node.own_cost});
    json!({
        "id": function.id,
        "own_cost": function.own_cost,
        "pack": function.pack,
        "file": function.file,
        "nodes": function.nodes.iter().take(NODES_LISTED).map(node).collect::<Value>(),
    })
}

fn write_table(out: &mut dyn Write, profile: &Profile) -> io::Result<()> {
    let (shown, rest) =
        profile.functions.split_at(profile.functions.partition_point(|f| f.own_cost >= LEAST_SHOWN));
    let width = shown.iter().map(|function| function.id.chars().count()).max().unwrap_or(0);
    let percent = |share: f64| format!("{:5.1}%", 100.0 * share);
    writeln!(out, "   own  {:width$}  costliest node", "function")?;
    for function in shown {
        let node = |node: &NodeCost| format!("{} {} at {}", percent(node.own_cost), node.kind, node.path);
        let costliest = function.nodes.first().map(node).unwrap_or_default();
        writeln!(out, "{}  {:width$}  {costliest}", percent(function.own_cost), function.id)?;
    }
    if !rest.is_empty() {
        let share = rest.iter().fold(0.0, |sum, function| sum + function.own_cost);
        writeln!(out, "{}  in {}", percent(share), output::counted(rest.len(), "other function"))?;
    }
    writeln!(out, "{}  outside the functions", percent(profile.other_cost))?;
    writeln!(out, "\nA chunk took {:.0} µs.", profile.seconds_per_chunk * 1e6)
}
