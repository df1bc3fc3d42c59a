//! The ground as a map sees it, without making chunks.

use anyhow::Result;
use orogen::{ChunkFiller, Dimension, HeightKind, Sampler, Substance};
use orogen_draw::{Cover, Sight, Top, relief};

use super::{Picture, Progress, Source, Window, World, world_of};

/// The columns that tell what kind of world it is. They are the same for every window, so that maps join.
const PROBE_SIZE: [u32; 2] = [12; 2];
const PROBE_STEP: u32 = 320;

/// Finds the top of any column of one world.
pub struct Ground {
    world: World,
    sight: Sight,
    method: Method,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each picture")]
enum Method {
    /// Only the highest solid block is found, and whatever is below the sea level is taken to be flooded.
    Heights(Sampler),
    /// The highest block of any kind is found too, and all between the two is taken to be sea.
    Surfaces(Sampler, ChunkFiller),
    /// Every block of the column is found, which is much the slowest.
    Columns(Source),
}

impl Ground {
    /// The ground that `density` makes in `dimension`, up to `top` if that is given, and otherwise under any roof.
    ///
    /// Under a roof, over void or in a cut, the sea level says little about where fluids are. `fluids` is then asked
    /// for the noise step, which knows the aquifers.
    pub fn new(
        density: Sampler,
        dimension: &Dimension,
        top: Option<i32>,
        fluids: impl FnOnce() -> Option<ChunkFiller>,
    ) -> Result<Self> {
        let world = world_of(dimension, top)?;
        if world.is_cut {
            let source = fluids().map_or(Source::Density(density), Source::Fill);
            return Ok(Self { world, sight: Sight::FromSky, method: Method::Columns(source) });
        }
        let probe = Window::around([0, 0], PROBE_SIZE, PROBE_STEP)?;
        let open = Self { world, sight: Sight::FromSky, method: Method::Heights(density.clone()) };
        let tops = open.tops(&probe, &|_| ())?;

        let is_closed = tops.iter().all(|top| top.ground == world.heights().end);
        if top.is_none() && (dimension.has_ceiling() || is_closed) {
            let method = Method::Columns(Source::Density(density.clone()));
            let roofed = Self { world, sight: Sight::UnderRoof, method };
            // Solid rock from bottom to top is no roof.
            if roofed.tops(&probe, &|_| ())?.iter().any(|top| top.cover != Cover::Wall) {
                let source = fluids().map_or(Source::Density(density), Source::Fill);
                return Ok(Self { method: Method::Columns(source), ..roofed });
            }
        }
        let has_void = tops.iter().any(|top| top.ground == world.min_y);
        Ok(match (has_void && world.sea != Substance::Air).then(fluids).flatten() {
            Some(filler) => Self { method: Method::Surfaces(density, filler), ..open },
            None => open,
        })
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn sight(&self) -> Sight {
        self.sight
    }

    /// The top of each column of `window`, x fastest.
    pub fn tops(&self, window: &Window, progress: Progress) -> Result<Vec<Top>> {
        let world = &self.world;
        let sight = self.sight;
        match &self.method {
            Method::Heights(sampler) => window.compute(sampler.clone(), progress, |sampler, tile, out| {
                for (top, ground) in out.iter_mut().zip(heights(sampler, world, tile)?) {
                    *top = Top::flooded(ground, world.sea_level, world);
                }
                Ok(())
            }),
            Method::Surfaces(sampler, filler) => {
                window.compute((sampler.clone(), filler.clone()), progress, |(sampler, filler), tile, out| {
                    let mut surfaces = vec![0; out.len()];
                    filler.heights(
                        HeightKind::WorldSurface,
                        tile.min(),
                        tile.size(),
                        tile.scale(),
                        &mut surfaces,
                    )?;
                    for ((top, ground), surface) in
                        out.iter_mut().zip(heights(sampler, world, tile)?).zip(surfaces)
                    {
                        *top = Top::flooded(ground, surface, world);
                    }
                    Ok(())
                })
            }
            Method::Columns(source) => window.compute(source.clone(), progress, |source, tile, out| {
                let substances = source.substances(world, &tile.volume(world)?)?;
                for (top, column) in out.iter_mut().zip(substances.chunks(world.height as usize)) {
                    *top = Top::of_substances(column, world, sight);
                }
                Ok(())
            }),
        }
    }

    /// The map of `window`, coloured by altitude. It computes [`relief::MARGIN`] more columns on every side.
    pub fn draw(&self, window: &Window, progress: Progress) -> Result<Picture> {
        let tops = self.tops(&window.grown(relief::MARGIN)?, progress)?;
        Ok(relief::draw(&tops, window.size(), window.scale(), &self.world))
    }
}

fn heights(sampler: &mut Sampler, world: &World, tile: Window) -> Result<Vec<i32>, orogen::Error> {
    let mut heights = vec![0; tile.area()];
    sampler.heights(&tile.volume(world)?, &mut heights)?;
    Ok(heights)
}
