//! `orogen spawn`.

use anyhow::Result;
use orogen::{BlockState, Chunk, Dimension, Step, Terrain};
use serde_json::json;

use crate::graph::{GraphArgs, report_fallback};
use crate::notices::show_warnings;
use crate::output;

/// How many chunks from the search's end dry ground is looked for. The game gives up after 5.
const REACH: i32 = 24;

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
    let position = nearest_footing(&terrain, seed, &dimension, search)?;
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

/// The footing that is nearest to `centre`, in the first ring of chunks that has any.
fn nearest_footing(
    terrain: &Terrain,
    seed: i64,
    dimension: &Dimension,
    centre: [i32; 2],
) -> Result<Option<[i32; 3]>> {
    let [centre_x, centre_z] = centre;
    let mut filler = terrain.filler(seed);
    for ring in 0..=REACH {
        let square = (-ring..=ring).flat_map(|z| (-ring..=ring).map(move |x| [x, z]));
        let mut found = Vec::new();
        for [x, z] in square.filter(|[x, z]| x.abs().max(z.abs()) == ring) {
            let chunk = filler.chunk([(centre_x >> 4) + x, (centre_z >> 4) + z], terrain.step())?;
            found.extend((0..256).filter_map(|column| footing(&chunk, column, dimension.has_ceiling())));
        }
        let distance = |[x, _, z]: &[i32; 3]| (x - centre_x).pow(2) + (z - centre_z).pow(2);
        if let Some(nearest) = found.into_iter().min_by_key(distance) {
            return Ok(Some(nearest));
        }
    }
    Ok(None)
}

/// A column's top block if that is dry ground, or under a roof its highest ground with room for a player.
fn footing(chunk: &Chunk, column: usize, has_ceiling: bool) -> Option<[i32; 3]> {
    let [x, z] = [column as i32 % 16, column as i32 / 16];
    let block = |y| chunk.get([x, y, z]);
    let has_room = |y: i32| (1..=2).all(|rise| block(y + rise).is_none_or(BlockState::is_air));
    let top = chunk.world_surface()[column] - 1;
    let heights = if has_ceiling { chunk.min_y()..top } else { top..top + 1 };
    let y = heights.rev().find(|&y| block(y).is_some_and(BlockState::is_solid) && has_room(y))?;
    let [chunk_x, chunk_z] = chunk.position();
    Some([16 * chunk_x + x, y, 16 * chunk_z + z])
}
