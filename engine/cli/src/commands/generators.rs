//! `orogen generators`.

use anyhow::Result;
use orogen::generators::{CatalogueEntry, GeneratorId, catalogue};
use serde_json::Value;

use crate::output;

/// List the world generators and their parameters
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen generators
  orogen generators biome_v2 --json")]
pub struct Args {
    /// The generators to show [default: all that are built in]
    #[arg(value_name = "ID", value_parser = built_in)]
    ids: Vec<GeneratorId>,
    /// Print a JSON list of objects
    #[arg(long)]
    json: bool,
}

fn built_in(text: &str) -> Result<GeneratorId, String> {
    match text.parse::<GeneratorId>().map_err(|unknown| unknown.to_string())? {
        id if GeneratorId::BUILT_IN.contains(&id) => Ok(id),
        id => Err(format!("{id} has no parameters of its own: they are in its data packs")),
    }
}

pub fn run(args: &Args) -> Result<()> {
    let mut entries = catalogue();
    entries.retain(|entry| args.ids.is_empty() || args.ids.contains(&entry.id()));
    if args.json {
        output::print(format_args!("{:#}", entries.iter().map(CatalogueEntry::to_json).collect::<Value>()))
    } else {
        output::print(entries.iter().map(CatalogueEntry::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}
