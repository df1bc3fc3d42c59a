//! `orogen blocks`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use orogen::{BlockState, Chunk, Step};

use crate::args::Coords;
use crate::graph::{GraphArgs, report_fallback};
use crate::{array, output};

/// Write a chunk's blocks, as they are after a step of the game's generation
///
/// The file gets a u16 for each block, y fastest, then x, then z. It is an index into the palette, which is
/// printed as JSON with the min_y and the height that the file covers. The rest of the dimension is air.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen blocks --chunk -3,4 --out chunk.npy
  orogen blocks --pack 26.3.jar --dimension the_nether --stage terrain --chunk 0,0 --out nether.bin")]
pub struct Args {
    /// The chunk
    #[arg(long, value_name = "X,Z")]
    chunk: Coords<2>,
    /// NumPy's format for a name ending in .npy, else bare little-endian values; with -, they go to standard
    /// output and the palette to standard error
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The last step to run. No step places trees, structures or other features
    #[arg(long, value_enum, default_value = "noise")]
    stage: Stage,
    /// Whether the noise step places ore veins [default: as in the game, which is only before 26.3]
    #[arg(long, value_name = "BOOL")]
    ore_veins: Option<bool>,
    #[command(flatten)]
    graph: GraphArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Stage {
    /// Ground, seas and aquifers, over the heights that the settings and the dimension share
    Noise,
    /// With surface or material rules, over the dimension's height
    Surface,
    /// With carvers too
    Terrain,
}

pub fn run(args: &Args) -> Result<()> {
    args.graph.refuse_function()?;
    let dimension = args.graph.dimension()?;
    let step = match args.stage {
        Stage::Noise => Step::Noise,
        Stage::Surface => Step::Surface,
        Stage::Terrain => Step::Terrain,
    };
    let terrain = match step {
        Step::Noise => args.graph.bare_terrain_of(&dimension)?,
        _ => args.graph.terrain_of(&dimension, step)?,
    };
    let mut filler = terrain.filler(args.graph.seed());
    if let Some(enabled) = args.ore_veins {
        filler.set_ore_veins(enabled);
    }
    let chunk = if step == Step::Noise {
        let range = dimension.terrain_range();
        filler.set_dimension(range.start, range.end.abs_diff(range.start));
        filler.blocks(args.chunk.0)?
    } else {
        filler.chunk(args.chunk.0, step)?
    };
    report_fallback(terrain.fallback());
    write(&chunk, &args.out)
}

/// Writes the palette indices of `chunk` to `path`, and prints what they mean.
pub fn write(chunk: &Chunk, path: &Path) -> Result<()> {
    let (states, indices) = chunk.to_indices()?;
    array::write_file(path, &indices, &[16, 16, chunk.height() as usize])?;
    let legend = serde_json::json!({
        "min_y": chunk.min_y(),
        "height": chunk.height(),
        "palette": states.iter().map(BlockState::id).collect::<Vec<_>>(),
        "states": states.iter().map(BlockState::as_str).collect::<Vec<_>>(),
    });
    output::print_legend(legend, path)
}
