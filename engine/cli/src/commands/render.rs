//! `orogen render`.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use indicatif::HumanCount;
use orogen::{Dimension, Function, Step, Terrain};
use orogen_draw::{Area, legend, relief};

use crate::args::{Coords, Extent, WrongUsage};
use crate::draw::biomes::{BiomeMap, Level, Share};
use crate::draw::section::Subject;
use crate::draw::{Chunks, Ground, Picture, Progress, Source, Window, field, section, surface, world_of};
use crate::graph::{GraphArgs, report_fallback};
use crate::notices::show_warnings;
use crate::{output, progress};

/// The default width of a picture, and the height of one seen from above.
const SIDE: u32 = 1024;

/// The default for `--radius`.
const ISOMETRIC_RADIUS: u8 = 6;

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

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum View {
    /// From above with north up: exact heights, hill-shaded, with the sea
    Map,
    /// The same in the colours of the top blocks, after the surface rules and the carvers
    Surface,
    /// From above in the colours of the biomes, with a legend
    Biomes,
    /// A cut from west to east over the world's whole height, in the colours of its blocks
    Section,
    /// The blocks of a few chunks, from the south-east and above
    Iso,
    /// The function's values on a level plane: blue below zero, red above, green for NaN
    Field,
}

pub fn run(args: &Args) -> Result<()> {
    args.check_usage()?;
    output::check_writable(&args.out)?;
    args.graph.threads.start()?;
    let seed = args.graph.seed();
    let scene = || anyhow::Ok(Scene { args, dimension: args.graph.dimension()?, seed });
    let picture = match args.view {
        View::Map => scene()?.map(),
        View::Surface => scene()?.surface(),
        View::Biomes => scene()?.biomes(),
        View::Section => scene()?.section(),
        View::Iso => scene()?.isometric(),
        View::Field => draw_field(args, seed),
    }?;
    output::write_png(&args.out, &picture.to_png())?;
    output::note(format_args!("wrote {} ({} x {})", args.out.display(), picture.width(), picture.height()));
    Ok(())
}

impl Args {
    fn check_usage(&self) -> Result<()> {
        let view = self.view;
        ensure!(
            view != View::Section || self.y.is_none(),
            WrongUsage("a section shows every height, so --y does not apply")
        );
        ensure!(
            view != View::Iso || (self.y.is_none() && self.scale.is_none()),
            WrongUsage("the isometric view takes --radius and --size, but not --y or --scale")
        );
        ensure!(view == View::Iso || self.radius.is_none(), WrongUsage("only --view iso takes --radius"));
        ensure!(view == View::Biomes || !self.legend, WrongUsage("only --view biomes has a legend"));
        ensure!(
            matches!(view, View::Map | View::Section | View::Field) || self.graph.is_terrain(),
            WrongUsage("blocks and biomes come from the dimension, so --function does not apply")
        );
        Ok(())
    }

    fn scale(&self) -> u32 {
        let default = match self.view {
            View::Section | View::Iso => 1,
            // It makes every chunk that it shows, so a smaller area keeps the wait short.
            View::Surface => 2,
            // The cell size of most packs, at which columns are cheapest.
            View::Map | View::Biomes | View::Field => 4,
        };
        self.scale.map_or(default, NonZeroU32::get)
    }

    fn width(&self) -> u32 {
        self.size.map_or(SIDE, |size| size.get()[0])
    }

    fn window(&self) -> Result<Window> {
        let size = self.size.map_or([SIDE; 2], Extent::get);
        Window::around(self.center.0, size, self.scale())
    }
}

/// What is drawn.
struct Scene<'a> {
    args: &'a Args,
    dimension: Dimension,
    seed: i64,
}

impl Scene<'_> {
    fn map(&self) -> Result<Picture> {
        let window = self.args.window()?;
        let columns = window.grown(relief::MARGIN)?.area();
        let density = self.density()?;
        let ground = self.ground(&density, self.args.y)?;
        let picture = timed(columns, |progress| ground.draw(&window, progress))?;
        report_fallback(density.fallback());
        Ok(picture)
    }

    fn surface(&self) -> Result<Picture> {
        let window = self.args.window()?;
        let columns = window.grown(relief::MARGIN)?.area();
        let terrain = self.terrain()?;
        let ground = self.ground(&self.density()?, self.args.y)?;
        let chunks = self.chunks(&terrain);
        let picture = timed(columns, |progress| surface::map(chunks, &ground, &window, progress))?;
        report_fallback(terrain.fallback());
        Ok(picture)
    }

    fn biomes(&self) -> Result<Picture> {
        let window = self.args.window()?;
        let biomes = self.args.graph.biomes_of(&self.dimension)?;
        let level = match self.args.y {
            Some(y) => Level::Plane(y),
            None => Level::Surface(self.ground(&self.density()?, None)?),
        };
        let sampler = biomes.sampler(self.seed);
        let map = timed(window.area(), |progress| BiomeMap::new(sampler, biomes, &level, &window, progress))?;
        let shares = map.shares();
        for Share { id, color, share } in &shares {
            output::note(format_args!("{color} {:5.1}%  {id}", 100.0 * share));
        }
        let mut picture = map.draw();
        if self.args.legend || self.args.size.is_none() {
            let entry = |share: &Share| legend::Entry { color: share.color, name: share.id.to_owned() };
            picture = legend::beside(&picture, &shares.iter().map(entry).collect::<Vec<_>>());
        }
        Ok(picture)
    }

    fn section(&self) -> Result<Picture> {
        let args = self.args;
        let scale = args.scale();
        let [x, z] = args.center.0;
        let row = Window::around([x, 0], [args.width(), 1], scale)?;
        let line: Vec<_> = row.columns().map(|[x, _]| [x, z]).collect();
        let world = world_of(&self.dimension, None)?;
        let rows = args.size.map_or(world.height.div_ceil(scale), |size| size.get()[1]);
        let draw =
            |subject| timed(line.len(), |progress| section::draw(subject, &world, &line, rows, progress));

        if !args.graph.is_terrain() {
            let density = self.density()?;
            let subject = Subject::Substances(Source::Density(density.sampler(self.seed)));
            return draw(subject).inspect(|_| report_fallback(density.fallback()));
        }
        match self.terrain() {
            Ok(terrain) => {
                draw(Subject::Blocks(self.chunks(&terrain))).inspect(|_| report_fallback(terrain.fallback()))
            }
            // A pack is worth looking at long before it has biomes and a surface.
            Err(error) => {
                let fill = self.fill()?;
                warn_briefly("only the noise step is drawn, because the later steps do not load", &error);
                let subject = Subject::Substances(Source::Fill(fill.filler(self.seed)));
                draw(subject).inspect(|_| report_fallback(fill.fallback()))
            }
        }
    }

    fn isometric(&self) -> Result<Picture> {
        let radius = self.args.radius.unwrap_or(ISOMETRIC_RADIUS);
        let area = Area::around(self.args.center.0.map(|block| block >> 4), radius.into());
        let terrain = self.terrain()?;
        let chunks = self.chunks(&terrain);
        let columns = 16 * 16 * area.chunks().count();
        let picture =
            timed(columns, |progress| surface::isometric(&chunks, area, self.args.width(), progress))?;
        report_fallback(terrain.fallback());
        Ok(picture)
    }

    fn density(&self) -> Result<Function> {
        self.args.graph.function_of(&self.dimension)
    }

    /// The noise step alone.
    fn fill(&self) -> Result<Terrain> {
        Ok(self.dimension.bare_terrain().inspect(|fill| show_warnings(fill.warnings()))?)
    }

    /// Every step.
    fn terrain(&self) -> Result<Terrain> {
        Ok(self.dimension.terrain(Step::Terrain).inspect(|terrain| show_warnings(terrain.warnings()))?)
    }

    fn chunks(&self, terrain: &Terrain) -> Chunks {
        Chunks { filler: terrain.filler(self.seed), step: terrain.step() }
    }

    fn ground(&self, density: &Function, top: Option<i32>) -> Result<Ground> {
        let fluids = || {
            let unknown = |error: &anyhow::Error| {
                warn_briefly(
                    "all ground below the sea level is drawn flooded, because the aquifers do not load",
                    error,
                );
            };
            Some(self.fill().inspect_err(unknown).ok()?.filler(self.seed))
        };
        Ground::new(density.sampler(self.seed), &self.dimension, top, || {
            self.args.graph.is_terrain().then(fluids).flatten()
        })
    }
}

/// Says what a picture goes without, and the first line of why.
fn warn_briefly(consequence: &str, error: &anyhow::Error) {
    let reason = error.to_string();
    output::warn(format_args!("{consequence}: {}", reason.lines().next().unwrap_or_default()));
}

fn draw_field(args: &Args, seed: i64) -> Result<Picture> {
    let function = args.graph.function()?;
    let window = args.window()?;
    let y = args.y.unwrap_or(field::DEFAULT_Y);
    let values =
        timed(window.area(), |progress| field::values(function.sampler(seed), &window, y, progress))?;
    report_fallback(function.fallback());
    let span = orogen_draw::field::Span::of(&values);
    match span {
        Some(span) => output::note(format_args!("values run from {:.6} to {:.6}", span.least, span.greatest)),
        None => output::note("no value is finite"),
    }
    Ok(orogen_draw::field::draw(&values, window.size(), span.unwrap_or_default()))
}

/// Shows the progress of `work`, and then its rate.
fn timed<T>(columns: usize, work: impl FnOnce(Progress) -> Result<T>) -> Result<T> {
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
