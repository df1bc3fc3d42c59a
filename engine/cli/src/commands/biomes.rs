//! `orogen biomes`.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::Result;
use orogen::Biomes;
use serde_json::{Value, json};

use crate::args::{Coords, Extent};
use crate::graph::{GraphArgs, report_fallback};
use crate::{array, output, progress};

/// Find the biomes of single blocks, of a chunk, or over a grid
///
/// Blocks get the biome that the game shows there, one id a line. A chunk and a grid get a u16 for each quart, a
/// cube of 4 blocks. It is an index into the palette, which is printed as JSON and is the same for every seed.
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("place").required(true),
    after_help = "\
Examples:
  orogen biomes 0,64,0 -17,12,300
  orogen biomes --chunk -3,4 --out chunk.npy
  orogen biomes --min -2048,-2048 --size 1024,1024 --step 4 --y 64 --out map.npy"
)]
pub struct Args {
    /// Blocks
    #[arg(value_name = "X,Y,Z", group = "place", conflicts_with = "out")]
    blocks: Vec<Coords<3>>,
    /// The quarts that this chunk stores, y fastest, then x, then z
    #[arg(long, value_name = "X,Z", group = "place", requires = "out")]
    chunk: Option<Coords<2>>,
    /// The first block of a grid, which runs x fastest
    #[arg(long, value_name = "X,Z", group = "place", requires = "size", requires = "out")]
    min: Option<Coords<2>>,
    /// The number of the grid's blocks on each axis
    #[arg(long, value_name = "NX,NZ", conflicts_with_all = ["blocks", "chunk"])]
    size: Option<Extent<2>>,
    /// The blocks from one to the next [default: 4]
    #[arg(long, value_name = "S", conflicts_with_all = ["blocks", "chunk"])]
    step: Option<NonZeroU32>,
    /// The grid's height [default: the sea level]
    #[arg(long, allow_negative_numbers = true, conflicts_with_all = ["blocks", "chunk"])]
    y: Option<i32>,
    /// NumPy's format for a name ending in .npy, else bare little-endian values; with -, they go to standard
    /// output and the palette to standard error
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: &Args) -> Result<()> {
    args.out.as_deref().map_or(Ok(()), output::check_writable)?;
    args.graph.threads.start()?;
    let dimension = args.graph.dimension()?;
    let biomes = args.graph.biomes_of(&dimension)?;
    match (&args.out, args.chunk, args.min.zip(args.size)) {
        (Some(out), Some(chunk), _) => write_chunk(args, &biomes, chunk.0, out),
        (Some(out), _, Some((min, size))) => {
            let step = args.step.map_or(4, NonZeroU32::get);
            let y = args.y.unwrap_or(dimension.settings().sea_level);
            let [width, length] = size.get().map(|size| size as usize);
            let mut grid = args.graph.buffer(width.saturating_mul(length))?;
            let sampler = biomes.sampler(args.graph.seed());
            progress::spin("finding biomes", || sampler.par_grid(min.0, size.get(), step, y, &mut grid))?;
            write(out, &grid, &[length, width], json!({"palette": biomes.ids()}))
        }
        _ => print_blocks(args, &biomes),
    }?;
    report_fallback(biomes.fallback());
    Ok(())
}

fn print_blocks(args: &Args, biomes: &Biomes) -> Result<()> {
    let mut sampler = biomes.sampler(args.graph.seed());
    let found: Vec<u16> = args.blocks.iter().map(|block| sampler.block(block.0)).collect::<Result<_, _>>()?;
    output::write_stdout(|out| {
        found.into_iter().try_for_each(|biome| writeln!(out, "{}", biomes.ids()[usize::from(biome)]))
    })
}

fn write_chunk(args: &Args, biomes: &Biomes, position: [i32; 2], path: &Path) -> Result<()> {
    let shape = [4, 4, biomes.height() as usize / 4];
    let mut quarts = vec![0; shape.iter().product()];
    biomes.sampler(args.graph.seed()).chunk(position, &mut quarts)?;
    let legend = json!({"min_y": biomes.min_y(), "height": biomes.height(), "palette": biomes.ids()});
    write(path, &quarts, &shape, legend)
}

fn write(path: &Path, indices: &[u16], shape: &[usize], legend: Value) -> Result<()> {
    array::write_file(path, indices, shape)?;
    output::print_legend(legend, path)
}
