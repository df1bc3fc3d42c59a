//! The pictures of `render`, for the command and for the Python package.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use orogen::{Biomes, ChunkFiller, Dimension, Function, Sampler, Terrain};
use orogen_draw::{Area, legend, relief};

use crate::args::WrongUsage;
use crate::draw::biomes::{BiomeMap, Level, Share};
use crate::draw::section::Subject;
use crate::draw::{Chunks, Ground, Picture, Progress, Source, Window, field, section, surface, world_of};

/// The default width of a picture, and the height of one seen from above.
const SIDE: u32 = 1024;

/// The default for [`Shot::radius`].
const ISOMETRIC_RADIUS: u8 = 6;

/// What a picture shows.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum View {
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

impl View {
    /// The view that `--view` calls `name`.
    pub fn named(name: &str) -> Option<Self> {
        clap::ValueEnum::from_str(name, false).ok()
    }
}

/// Loads what a picture needs, and hears how it goes. Each part is asked for only if the view needs it.
pub trait Host {
    /// The dimension.
    fn dimension(&self) -> Result<Dimension>;
    /// The function that makes the ground, or whose field is drawn.
    fn function(&self) -> Result<Function>;
    /// The dimension's biomes.
    fn biomes(&self) -> Result<Biomes>;
    /// The noise step alone.
    fn bare_terrain(&self) -> Result<Terrain>;
    /// Every step.
    fn terrain(&self) -> Result<Terrain>;
    /// Says what the picture goes without.
    fn warn(&self, message: String);

    /// Says what the picture has.
    fn note(&self, _line: String) {}
    /// Is told after the work why it ran on the interpreter, if it did.
    fn report_fallback(&self, _reason: Option<&str>) {}
    /// Runs `work`, which computes `columns` columns.
    fn compute<T>(&self, _columns: usize, work: impl FnOnce(Progress) -> Result<T>) -> Result<T> {
        work(&|_| ())
    }
}

/// A picture that is asked for. The options of `render` describe the fields of the same names.
#[allow(missing_docs, reason = "the command's help has them")]
pub struct Shot {
    pub view: View,
    pub seed: i64,
    pub center: [i32; 2],
    pub size: Option<[u32; 2]>,
    pub scale: Option<u32>,
    pub y: Option<i32>,
    pub legend: bool,
    pub radius: Option<u8>,
    /// Whether the host's function is the one that makes the dimension's blocks.
    pub is_terrain: bool,
    /// Stops the work when it is raised.
    pub cancel_flag: Option<Arc<AtomicBool>>,
}

impl Shot {
    /// Fails if it has an option that its view does not take.
    pub fn check_usage(&self) -> Result<()> {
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
            matches!(view, View::Map | View::Section | View::Field) || self.is_terrain,
            WrongUsage("blocks and biomes come from the dimension, so --function does not apply")
        );
        Ok(())
    }

    /// Draws it on rayon's current pool.
    pub fn draw(&self, host: &impl Host) -> Result<Picture> {
        match self.view {
            View::Map => self.map(host),
            View::Surface => self.surface(host),
            View::Biomes => self.biomes(host),
            View::Section => self.section(host),
            View::Iso => self.isometric(host),
            View::Field => self.field(host),
        }
    }

    fn map(&self, host: &impl Host) -> Result<Picture> {
        let window = self.window()?;
        let columns = window.grown(relief::MARGIN)?.area();
        let ground = self.ground(host, self.y)?;
        let picture = host.compute(columns, |progress| ground.draw(&window, progress))?;
        host.report_fallback(host.function()?.fallback());
        Ok(picture)
    }

    fn surface(&self, host: &impl Host) -> Result<Picture> {
        let window = self.window()?;
        let columns = window.grown(relief::MARGIN)?.area();
        let terrain = host.terrain()?;
        let ground = self.ground(host, self.y)?;
        let chunks = self.chunks(&terrain);
        let picture = host.compute(columns, |progress| surface::map(chunks, &ground, &window, progress))?;
        host.report_fallback(terrain.fallback());
        Ok(picture)
    }

    fn biomes(&self, host: &impl Host) -> Result<Picture> {
        let window = self.window()?;
        let biomes = host.biomes()?;
        let level = match self.y {
            Some(y) => Level::Plane(y),
            None => Level::Surface(self.ground(host, None)?),
        };
        let mut sampler = biomes.sampler(self.seed);
        sampler.set_cancel_flag(self.cancel_flag.clone());
        let map = host
            .compute(window.area(), |progress| BiomeMap::new(sampler, biomes, &level, &window, progress))?;
        let shares = map.shares();
        for Share { id, color, share } in &shares {
            host.note(format!("{color} {:5.1}%  {id}", 100.0 * share));
        }
        let mut picture = map.draw();
        if self.legend {
            let entry = |share: &Share| legend::Entry { color: share.color, name: share.id.to_owned() };
            picture = legend::beside(&picture, &shares.iter().map(entry).collect::<Vec<_>>());
        }
        Ok(picture)
    }

    fn section(&self, host: &impl Host) -> Result<Picture> {
        let world = world_of(&host.dimension()?, None)?;
        let scale = self.scale();
        let [x, z] = self.center;
        let row = Window::around([x, 0], [self.width(), 1], scale)?;
        let line: Vec<_> = row.columns().map(|[x, _]| [x, z]).collect();
        let rows = self.size.map_or(world.height.div_ceil(scale), |[_, rows]| rows);
        let draw = |subject| {
            host.compute(line.len(), |progress| section::draw(subject, &world, &line, rows, progress))
        };

        if !self.is_terrain {
            let density = host.function()?;
            let subject = Subject::Substances(Source::Density(self.sampler(&density)));
            return draw(subject).inspect(|_| host.report_fallback(density.fallback()));
        }
        match host.terrain() {
            Ok(terrain) => {
                let subject = Subject::Blocks(self.chunks(&terrain));
                draw(subject).inspect(|_| host.report_fallback(terrain.fallback()))
            }
            // A pack is worth looking at long before it has biomes and a surface.
            Err(error) => {
                let fill = host.bare_terrain()?;
                host.warn(briefly(
                    "only the noise step is drawn, because the later steps do not load",
                    &error,
                ));
                let subject = Subject::Substances(Source::Fill(self.filler(&fill)));
                draw(subject).inspect(|_| host.report_fallback(fill.fallback()))
            }
        }
    }

    fn isometric(&self, host: &impl Host) -> Result<Picture> {
        let radius = self.radius.unwrap_or(ISOMETRIC_RADIUS);
        let area = Area::around(self.center.map(|block| block >> 4), radius.into());
        let terrain = host.terrain()?;
        let chunks = self.chunks(&terrain);
        let columns = 16 * 16 * area.chunks().count();
        let picture =
            host.compute(columns, |progress| surface::isometric(&chunks, area, self.width(), progress))?;
        host.report_fallback(terrain.fallback());
        Ok(picture)
    }

    fn field(&self, host: &impl Host) -> Result<Picture> {
        let function = host.function()?;
        let window = self.window()?;
        let y = self.y.unwrap_or(field::DEFAULT_Y);
        let sampler = self.sampler(&function);
        let values = host.compute(window.area(), |progress| field::values(sampler, &window, y, progress))?;
        host.report_fallback(function.fallback());
        let span = orogen_draw::field::Span::of(&values);
        host.note(match span {
            Some(span) => format!("values run from {:.6} to {:.6}", span.least, span.greatest),
            None => "no value is finite".to_owned(),
        });
        Ok(orogen_draw::field::draw(&values, window.size(), span.unwrap_or_default()))
    }

    fn scale(&self) -> u32 {
        self.scale.unwrap_or(match self.view {
            View::Section | View::Iso => 1,
            // It makes every chunk that it shows, so a smaller area keeps the wait short.
            View::Surface => 2,
            // The cell size of most packs, at which columns are cheapest.
            View::Map | View::Biomes | View::Field => 4,
        })
    }

    fn width(&self) -> u32 {
        self.size.map_or(SIDE, |[width, _]| width)
    }

    fn window(&self) -> Result<Window> {
        Window::around(self.center, self.size.unwrap_or([SIDE; 2]), self.scale())
    }

    fn sampler(&self, function: &Function) -> Sampler {
        let mut sampler = function.sampler(self.seed);
        sampler.set_cancel_flag(self.cancel_flag.clone());
        sampler
    }

    fn filler(&self, terrain: &Terrain) -> ChunkFiller {
        let mut filler = terrain.filler(self.seed);
        filler.set_cancel_flag(self.cancel_flag.clone());
        filler
    }

    fn chunks(&self, terrain: &Terrain) -> Chunks {
        Chunks { filler: self.filler(terrain), step: terrain.step() }
    }

    fn ground(&self, host: &impl Host, top: Option<i32>) -> Result<Ground> {
        let dimension = host.dimension()?;
        let fluids = || {
            let flooded = "all ground below the sea level is drawn flooded, because the aquifers do not load";
            let fill = host.bare_terrain().inspect_err(|error| host.warn(briefly(flooded, error)));
            Some(self.filler(&fill.ok()?))
        };
        Ground::new(self.sampler(&host.function()?), &dimension, top, || {
            self.is_terrain.then(fluids).flatten()
        })
    }
}

/// What a picture goes without, and the first line of why.
fn briefly(consequence: &str, error: &anyhow::Error) -> String {
    let reason = error.to_string();
    format!("{consequence}: {}", reason.lines().next().unwrap_or_default())
}
