//! `orogen render`.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use indicatif::HumanCount;

use crate::args::{Coords, Extent, WrongUsage};
use crate::draw::{Picture, Progress, Window, World, field, map, section};
use crate::graph::{GraphArgs, report_fallback, settings_of};
use crate::{output, progress};

/// The default width of a picture, and the height of one seen from above.
const SIDE: u32 = 1024;

/// Draw the terrain as a PNG picture
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen render
  orogen render --pack 26.3.jar --seed 42 --center -2000,500 --scale 8 --out coast.png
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
    /// Blocks to a pixel [default: 4, or 1 for a section]
    #[arg(long, value_name = "BLOCKS")]
    scale: Option<NonZeroU32>,
    /// A map leaves out the blocks above this height, such as the Nether's roof; a field is read at it
    /// [default: the top of the world; for a field, 64]
    #[arg(long, value_name = "Y", allow_negative_numbers = true)]
    y: Option<i32>,
    /// The picture; - is standard output
    #[arg(long, short, value_name = "FILE", default_value = "terrain.png")]
    out: PathBuf,
    #[command(flatten)]
    graph: GraphArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum View {
    /// From above with north up: exact heights, hill-shaded, with the sea
    Map,
    /// A cut from west to east over the world's whole height, with caves, water and lava
    Section,
    /// The function's values on a level plane: blue below zero, red above, green for NaN
    Field,
}

pub fn run(args: &Args) -> Result<()> {
    output::check_writable(&args.out)?;
    args.graph.threads.start()?;
    let picture = match args.view {
        View::Map => draw_map(args),
        View::Section => draw_section(args),
        View::Field => draw_field(args),
    }?;
    output::write_file(&args.out, |out| out.write_all(&picture.to_png()))?;
    output::note(format_args!("wrote {} ({} x {})", args.out.display(), picture.width(), picture.height()));
    Ok(())
}

impl Args {
    fn window(&self) -> Result<Window> {
        let size = self.size.map_or([SIDE; 2], Extent::get);
        Window::around(self.center.0, size, self.scale.map_or(4, NonZeroU32::get))
    }
}

fn draw_map(args: &Args) -> Result<Picture> {
    let function = args.graph.function()?;
    let world = World::new(settings_of(&function)?).up_to(args.y)?;
    let (sampler, window) = (function.sampler(args.graph.seed()), args.window()?);
    let columns = window.grown(map::MARGIN)?.area();
    let picture = timed(columns, |progress| map::draw(sampler, &world, &window, progress))?;
    report_fallback(function.fallback());
    Ok(picture)
}

fn draw_section(args: &Args) -> Result<Picture> {
    ensure!(args.y.is_none(), WrongUsage("a section shows every height, so --y does not apply"));
    let scale = args.scale.map_or(1, NonZeroU32::get);
    let width = args.size.map_or(SIDE, |size| size.get()[0]);
    let [x, z] = args.center.0;
    let line: Vec<_> = Window::around([x, 0], [width, 1], scale)?.columns().map(|[x, _]| [x, z]).collect();
    let draw = |source, world: World| {
        let rows = args.size.map_or(world.height.div_ceil(scale), |size| size.get()[1]);
        timed(line.len(), |progress| section::draw(source, &world, &line, rows, progress))
    };
    if args.graph.is_terrain() {
        let terrain = args.graph.terrain()?;
        let source = section::Source::Blocks(terrain.filler(args.graph.seed()));
        draw(source, World::new(terrain.settings())).inspect(|_| report_fallback(terrain.fallback()))
    } else {
        let function = args.graph.function()?;
        let source = section::Source::Density(function.sampler(args.graph.seed()));
        draw(source, World::new(settings_of(&function)?)).inspect(|_| report_fallback(function.fallback()))
    }
}

fn draw_field(args: &Args) -> Result<Picture> {
    let function = args.graph.function()?;
    let (sampler, window) = (function.sampler(args.graph.seed()), args.window()?);
    let values = timed(window.area(), |progress| {
        field::values(sampler, &window, args.y.unwrap_or(field::DEFAULT_Y), progress)
    })?;
    report_fallback(function.fallback());
    let range = field::finite_range(&values);
    match range {
        Some([least, greatest]) => output::note(format_args!("values run from {least:.6} to {greatest:.6}")),
        None => output::note("no value is finite"),
    }
    Ok(field::draw(&values, window.size(), range.unwrap_or_default()))
}

/// Shows the progress of `work`, and then its rate.
fn timed<T>(columns: usize, work: impl FnOnce(Progress) -> Result<T>) -> Result<T> {
    let start = Instant::now();
    let result = progress::columns(columns, work)?;
    let (time, threads) = (start.elapsed(), rayon::current_num_threads());
    output::note(format_args!(
        "{} columns in {} on {}: {} columns/s",
        HumanCount(columns as u64),
        progress::duration(time),
        output::counted(threads, "thread"),
        HumanCount((columns as f64 / time.as_secs_f64()) as u64),
    ));
    Ok(result)
}
