//! `orogen heights`.

mod formats;

use std::num::NonZeroU32;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use orogen::{Dimension, HeightKind};

use self::formats::Levels;
use crate::args::{Coords, Extent, WrongUsage};
use crate::array::ArrayArgs;
use crate::draw::Window;
use crate::graph::{GraphArgs, report_fallback};
use crate::heights::HeightFinder;
use crate::output::{self, names};
use crate::progress;

/// Find the exact height of the ground over a grid of columns
///
/// A height is one above the column's highest block of the chosen kind, or the bottom of the terrain if it has none.
/// Terrain is cut to the dimension's height. Heights are i32 and run x fastest, so a NumPy file has the shape (z, x).
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen heights --min -8,-8 --size 16,16
  orogen heights --min 0,0 --size 512,512 --step 4 --kind world-surface --out surface.npy
  orogen heights --min 0,0 --size 1024,1024 --format png --range -64,320 --out heights.png")]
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
    /// Write a file for other programs, whatever its name
    #[arg(long, value_enum, conflicts_with = "bits")]
    format: Option<Format>,
    /// The heights that a PNG shows as black and as white [default: one level a block, from the dimension's bottom]
    #[arg(long, value_name = "BLACK,WHITE")]
    range: Option<Coords<2>>,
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

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A 16-bit grey picture with north up
    #[value(alias = "png16")]
    Png,
    /// A header, and a row x,z,height for each column
    Csv,
}

pub fn run(args: &Args) -> Result<()> {
    args.check_usage()?;
    args.array.check()?;
    args.graph.threads.start()?;
    let window = Window::new(args.min.0.map(i64::from), args.size.get(), args.step.get())?;
    let dimension = args.graph.dimension()?;
    let heights = match args.kind {
        Kind::Density => of_density(&args.graph, &dimension, &window),
        Kind::OceanFloor => of_blocks(&args.graph, &dimension, &window, HeightKind::OceanFloor),
        Kind::WorldSurface => of_blocks(&args.graph, &dimension, &window, HeightKind::WorldSurface),
    }?;

    let path = args.array.out().unwrap_or(Path::new("-"));
    match args.format {
        Some(Format::Png) => {
            let chosen = args.range.map(|Coords([black, white])| Levels { black, white });
            write_png(path, &heights, &window, chosen.unwrap_or(Levels::exact(dimension.min_y())))
        }
        Some(Format::Csv) => {
            names::warn_unless_text(path);
            output::write_file(path, |out| formats::write_csv(out, &heights, &window))
        }
        None => {
            let [x, z] = window.size().map(|size| size as usize);
            args.array.write(&heights, &[z, x])?;
            if names::promised_format(path).is_some() && !names::is_numpy(path) {
                output::remark("`--format png` writes a grey picture, and `--format csv` a table");
            }
            Ok(())
        }
    }
}

impl Args {
    fn check_usage(&self) -> Result<()> {
        let is_png = self.format == Some(Format::Png);
        ensure!(!is_png || self.array.out().is_some(), WrongUsage("--format png needs --out"));
        if let Some(Coords([black, white])) = self.range {
            ensure!(is_png, WrongUsage("only --format png takes --range"));
            ensure!(black < white, WrongUsage("--range takes the lower height first, and then a higher one"));
        }
        match self.kind {
            Kind::Density => Ok(()),
            Kind::OceanFloor | Kind::WorldSurface => self.graph.refuse_function(),
        }
    }
}

fn of_density(graph: &GraphArgs, dimension: &Dimension, window: &Window) -> Result<Vec<i32>> {
    let function = graph.function_of(dimension)?;
    let finder = HeightFinder::Density(function.sampler(graph.seed()), dimension.terrain_range());
    let heights = progress::columns(window.area(), |progress| finder.par_find(window, progress))?;
    report_fallback(function.fallback());
    Ok(heights)
}

fn of_blocks(
    graph: &GraphArgs,
    dimension: &Dimension,
    window: &Window,
    kind: HeightKind,
) -> Result<Vec<i32>> {
    let terrain = graph.bare_terrain_of(dimension)?;
    let finder = HeightFinder::Blocks(terrain.filler(graph.seed()), kind);
    let heights = progress::columns(window.area(), |progress| finder.par_find(window, progress))?;
    report_fallback(terrain.fallback());
    Ok(heights)
}

fn write_png(path: &Path, heights: &[i32], window: &Window, levels: Levels) -> Result<()> {
    let Levels { black, white } = levels;
    let file = formats::png(heights, window, levels).context("cannot make the picture")?;
    output::write_png(path, &file)?;
    output::note(format_args!("wrote {}: black is y = {black}, and white is y = {white}", path.display()));
    let cut = heights.iter().filter(|height| !(black..=white).contains(height)).count();
    if cut > 0 {
        output::warn(format_args!("the picture cuts {} to that range", output::counted(cut, "height")));
    }
    Ok(())
}
