//! `orogen blocks`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use orogen::{BlockState, Chunk};

use crate::args::Coords;
use crate::graph::{GraphArgs, report_fallback};
use crate::{array, output};

/// Write a chunk's blocks, as they are after the game's noise stage
///
/// The file gets a u16 for each block, y fastest, then x, then z. It is an index into the palette, which is
/// printed as JSON with the chunk's min_y and height.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen blocks --chunk -3,4 --out chunk.npy
  orogen blocks --pack 26.3.jar --settings minecraft:nether --chunk 0,0 --out nether.bin")]
pub struct Args {
    /// The chunk
    #[arg(long, value_name = "X,Z")]
    chunk: Coords<2>,
    /// NumPy's format for a name ending in .npy, else bare little-endian values; with -, they go to standard
    /// output and the palette to standard error
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// Whether to place ore veins [default: as the noise stage does, which is only before 26.3]
    #[arg(long, value_name = "BOOL")]
    ore_veins: Option<bool>,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let terrain = args.graph.terrain()?;
    let mut filler = terrain.filler(args.graph.seed());
    if let Some(enabled) = args.ore_veins {
        filler.set_ore_veins(enabled);
    }
    let chunk = filler.blocks(args.chunk.0)?;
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
    if output::is_standard_stream(path) {
        output::note(legend);
        return Ok(());
    }
    output::print(legend)
}
