//! `orogen render`.

use std::cell::OnceCell;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use indicatif::HumanCount;
use orogen::{Biomes, Dimension, Function, Step, Terrain};

use crate::args::{Coords, Extent};
use crate::draw::Progress;
use crate::graph::{GraphArgs, report_fallback};
use crate::notices::show_warnings;
use crate::picture::{Host, Shot, View};
use crate::{output, progress};

/// Draw the terrain as a PNG picture
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen render
  orogen render --pack 26.3.jar --seed 42 --center -2000,500 --scale 8 --out coast.png
  orogen render --view surface --pack 26.3.jar --dimension the_nether
  orogen render --view biomes --y -20
  orogen render --view section --center 0,128 --out caves.png
  orogen render --view field --function noise_router.continents")]
pub struct Args {
    /// What to draw
    #[arg(long, value_enum, default_value = "map")]
    view: View,
    /// The block in the middle of the picture
    #[arg(long, value_name = "X,Z", default_value = "0,0")]
    center: Coords<2>,
    /// In pixels [default: 1024,1024; a section is as tall as the world]
    #[arg(long, value_name = "W,H")]
    size: Option<Extent<2>>,
    /// Blocks to a pixel [default: 4, or 2 for the surface and 1 for a section]
    #[arg(long, value_name = "BLOCKS")]
    scale: Option<NonZeroU32>,
    /// A map or a surface leaves out the blocks above this height; biomes and a field are read at it [default: the
    /// ground, under any roof; for a field, 64]
    #[arg(long, value_name = "Y", allow_negative_numbers = true)]
    y: Option<i32>,
    /// Draw the legend of the biomes beside the map, as is done anyway without --size
    #[arg(long)]
    legend: bool,
    /// How many chunks from the middle the isometric view reaches, up to 15 [default: 6]
    #[arg(long, value_name = "CHUNKS", value_parser = clap::value_parser!(u8).range(..=15))]
    radius: Option<u8>,
    /// The picture; - is standard output
    #[arg(long, short, value_name = "FILE", default_value = "terrain.png")]
    out: PathBuf,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let shot = Shot {
        view: args.view,
        seed: args.graph.seed(),
        center: args.center.0,
        size: args.size.map(Extent::get),
        scale: args.scale.map(NonZeroU32::get),
        y: args.y,
        legend: args.legend || (args.view == View::Biomes && args.size.is_none()),
        radius: args.radius,
        is_terrain: args.graph.is_terrain(),
        cancel_flag: None,
    };
    shot.check_usage()?;
    output::check_writable(&args.out)?;
    args.graph.threads.start()?;
    let picture = shot.draw(&Terminal { args, dimension: OnceCell::new(), function: OnceCell::new() })?;
    output::write_png(&args.out, &picture.to_png())?;
    output::note(format_args!("wrote {} ({} x {})", args.out.display(), picture.width(), picture.height()));
    Ok(())
}

/// Loads what the options name, and reports on standard error.
struct Terminal<'a> {
    args: &'a Args,
    dimension: OnceCell<Dimension>,
    function: OnceCell<Function>,
}

impl Host for Terminal<'_> {
    fn dimension(&self) -> Result<Dimension> {
        kept(&self.dimension, || self.args.graph.dimension())
    }

    fn function(&self) -> Result<Function> {
        kept(&self.function, || match self.args.view {
            // A field can be drawn in packs that make no world.
            View::Field => self.args.graph.function(),
            _ => self.args.graph.function_of(&self.dimension()?),
        })
    }

    fn biomes(&self) -> Result<Biomes> {
        self.args.graph.biomes_of(&self.dimension()?)
    }

    fn bare_terrain(&self) -> Result<Terrain> {
        Ok(self.dimension()?.bare_terrain().inspect(|fill| show_warnings(fill.warnings()))?)
    }

    fn terrain(&self) -> Result<Terrain> {
        Ok(self.dimension()?.terrain(Step::Terrain).inspect(|terrain| show_warnings(terrain.warnings()))?)
    }

    fn warn(&self, message: String) {
        output::warn(message);
    }

    fn note(&self, line: String) {
        output::note(line);
    }

    fn report_fallback(&self, reason: Option<&str>) {
        report_fallback(reason);
    }

    /// Shows the progress of `work`, and then its rate.
    fn compute<T>(&self, columns: usize, work: impl FnOnce(Progress) -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let result = progress::columns(columns, work)?;
        let time = start.elapsed();
        output::note(format_args!(
            "{} columns in {} on {}: {} columns/s",
            HumanCount(columns as u64),
            progress::duration(time),
            output::counted(rayon::current_num_threads(), "thread"),
            HumanCount((columns as f64 / time.as_secs_f64()) as u64),
        ));
        Ok(result)
    }
}

/// What `cell` holds, after loading that if it is empty.
fn kept<T: Clone>(cell: &OnceCell<T>, load: impl FnOnce() -> Result<T>) -> Result<T> {
    if let Some(known) = cell.get() {
        return Ok(known.clone());
    }
    let loaded = load()?;
    Ok(cell.get_or_init(|| loaded).clone())
}
