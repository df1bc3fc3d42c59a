//! `orogen heights`.

use std::num::NonZeroU32;

use anyhow::Result;
use orogen::{HeightKind, Volume};

use crate::args::{Coords, Extent};
use crate::array::ArrayArgs;
use crate::draw::Window;
use crate::graph::{GraphArgs, report_fallback};
use crate::progress;

/// Find the exact height of the ground over a grid of columns
///
/// A height is one above the column's highest block of the chosen kind, or the bottom of the terrain if it has none.
/// Terrain is cut to the dimension's height. Heights are i32 and run x fastest, so a NumPy file has the shape (z, x).
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen heights --min -8,-8 --size 16,16
  orogen heights --min 0,0 --size 512,512 --step 4 --kind world-surface --out surface.npy")]
pub struct Args {
    /// The first column
    #[arg(long, value_name = "X,Z")]
    min: Coords<2>,
    /// The number of columns on each axis
    #[arg(long, value_name = "NX,NZ")]
    size: Extent<2>,
    /// The blocks from one column to the next
    #[arg(long, value_name = "S", default_value = "1")]
    step: NonZeroU32,
    /// Which blocks count
    #[arg(long, value_enum, default_value = "density")]
    kind: Kind,
    #[command(flatten)]
    array: ArrayArgs,
    #[command(flatten)]
    graph: GraphArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// Those whose density is above zero
    Density,
    /// Solid ones, which include the walls of aquifers
    OceanFloor,
    /// All but air
    WorldSurface,
}

pub fn run(args: &Args) -> Result<()> {
    args.array.check()?;
    args.graph.threads.start()?;
    let window = Window::new(args.min.0.map(i64::from), args.size.get(), args.step.get())?;
    let heights = match args.kind {
        Kind::Density => of_density(&args.graph, &window),
        Kind::OceanFloor => of_blocks(&args.graph, &window, HeightKind::OceanFloor),
        Kind::WorldSurface => of_blocks(&args.graph, &window, HeightKind::WorldSurface),
    }?;
    let [x, z] = window.size().map(|size| size as usize);
    args.array.write(&heights, &[z, x])
}

fn of_density(graph: &GraphArgs, window: &Window) -> Result<Vec<i32>> {
    let dimension = graph.dimension()?;
    let function = graph.function_of(&dimension)?;
    let range = dimension.terrain_range();
    let heights = progress::columns(window.area(), |progress| {
        window.compute(function.sampler(graph.seed()), progress, |sampler, tile, out| {
            if range.is_empty() {
                out.fill(range.start);
                return Ok(());
            }
            let [x, z] = tile.min();
            let [width, depth] = tile.size();
            let size = [width, range.len() as u32, depth];
            sampler.heights(&Volume::new([x, range.start, z], size, [tile.scale(), 1, tile.scale()])?, out)
        })
    })?;
    report_fallback(function.fallback());
    Ok(heights)
}

fn of_blocks(graph: &GraphArgs, window: &Window, kind: HeightKind) -> Result<Vec<i32>> {
    let terrain = graph.terrain()?;
    let filler = terrain.filler(graph.seed());
    let heights = progress::columns(window.area(), |progress| {
        window.compute(filler, progress, |filler, tile, out| {
            filler.heights(kind, tile.min(), tile.size(), tile.scale(), out)
        })
    })?;
    report_fallback(terrain.fallback());
    Ok(heights)
}
