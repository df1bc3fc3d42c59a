//! `orogen spawn`.

use anyhow::Result;
use orogen::Step;
use serde_json::json;

use crate::footing::{REACH, nearest_footing};
use crate::graph::{GraphArgs, report_fallback};
use crate::notices::show_warnings;
use crate::output;

/// Find where the game starts a player
///
/// The game searches near the origin for the climate that the noise settings ask for, and then for dry ground in
/// the chunks around that place. The search is the game's own. The ground is found without trees or structures,
/// so the game's player may start some blocks away from it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen spawn --seed 42
  orogen spawn --pack 26.3.jar --seed 42 --json")]
pub struct Args {
    /// Print JSON: `search` is the [x, z] on which the search ends, and `position` a solid block to stand on
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let seed = args.graph.seed();
    let dimension = args.graph.dimension()?;
    let biomes = args.graph.biomes_of(&dimension)?;
    let mut sampler = biomes.sampler(seed);
    let search = sampler.spawn_search()?;

    let terrain = dimension.terrain(Step::Terrain)?;
    show_warnings(terrain.warnings());
    let position = nearest_footing(&mut terrain.filler(seed), &dimension, search)?;
    report_fallback(terrain.fallback());
    if position.is_none() {
        output::warn(format_args!("there is no dry ground within {REACH} chunks of the search's end"));
    }
    let above = position.map(|[x, y, z]| sampler.block([x, y + 1, z])).transpose()?;
    let biome = above.map(|biome| &biomes.ids()[usize::from(biome)]);

    if args.json {
        return output::print(json!({"search": search, "position": position, "biome": biome}));
    }
    output::print(format_args!("The search ends at {},{}.", search[0], search[1]))?;
    match position.zip(biome) {
        Some(([x, y, z], biome)) => {
            output::print(format_args!("Stand on the block {x},{y},{z}, in {biome}."))
        }
        None => Ok(()),
    }
}
