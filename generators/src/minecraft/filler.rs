//! The worker that fills chunks.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use orogen_frontend::density::graph::Era;
use orogen_runtime::random::Factory;
use orogen_runtime::{BlockBits, Context, Error, Hooks, Query, Sampler, Seeded, Volume};

use super::aquifer::{Aquifers, Task};
use super::planes::Planes;
use super::probe::Quarts;
use super::surface_level::Surface;
use super::veins::VeinScratch;
use super::{Terrain, floor, lerp, missing};
use crate::chunk::{Chunk, Section, check_extent};

/// Chunk coordinates stay this far from overflow, so that everything an aquifer looks at has a position.
const CHUNKS: Range<i32> = -(1 << 27) + 8..(1 << 27) - 8;

/// One worker's means of filling the chunks of one world.
///
/// It keeps a bounded amount of work for neighbouring chunks, which never changes a block. A clone has the same
/// seed, hooks and switches, and shares the noise tables.
pub struct Filler {
    pub(super) terrain: Terrain,
    seeded: Seeded,
    pub(super) context: Context,
    cancel_flag: Option<Arc<AtomicBool>>,
    ore_veins: bool,
    aquifer_random: Factory,
    vein_random: Factory,
    pub(super) planes: Planes,
    surface: Surface,
    aquifers: Aquifers,
    veins: VeinScratch,
    exact: Exact,
}

impl Filler {
    pub(super) fn new(terrain: Terrain, seeded: Seeded) -> Self {
        let root = Factory::root(seeded.seed(), terrain.program().graph().legacy_random_source);
        Self {
            context: seeded.context(),
            cancel_flag: None,
            ore_veins: terrain.program().graph().era == Era::Old,
            aquifer_random: root.named("minecraft:aquifer").factory(),
            vein_random: root.named("minecraft:ore").factory(),
            planes: Planes::default(),
            surface: Surface::default(),
            aquifers: Aquifers::default(),
            veins: VeinScratch::default(),
            exact: Exact::default(),
            terrain,
            seeded,
        }
    }

    /// The terrain that this fills.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The world's seed.
    pub fn seed(&self) -> i64 {
        self.seeded.seed()
    }

    /// Replaces the hooks, such as the next chunk's beardifier.
    pub fn set_hooks(&mut self, hooks: Hooks) {
        if let Some(surface) = &self.terrain.0.surface
            && (surface.depends_on(self.context.hooks()) || surface.depends_on(&hooks))
        {
            self.surface.forget();
        }
        self.context.set_hooks(hooks);
    }

    /// Makes work fail with [`Error::Cancelled`] while `flag` is raised.
    pub fn set_cancel_flag(&mut self, flag: Option<Arc<AtomicBool>>) {
        self.cancel_flag.clone_from(&flag);
        self.context.set_cancel_flag(flag);
    }

    /// Whether [`blocks`](Self::blocks) places the ore veins that the settings have. By default it does as the
    /// game's fill: it does before 26.3, which moved them to the material rules.
    pub fn set_ore_veins(&mut self, place: bool) {
        self.ore_veins = place;
    }

    /// Compiles now the kernels that [`blocks`](Self::blocks) would compile when it first needs them.
    ///
    /// # Errors
    /// If a function is past a limit.
    pub fn prepare(&mut self) -> Result<(), Error> {
        let (parts, context) = (&*self.terrain.0, &mut self.context);
        parts.density.prepare(context, Query::Solid)?;
        if let Some((aquifers, surface)) = parts.aquifers.as_ref().zip(parts.surface.as_ref()) {
            parts.density.prepare(context, Query::Fill)?;
            aquifers.prepare(context)?;
            surface.prepare(context)?;
        }
        if self.ore_veins { parts.veins.prepare(context) } else { Ok(()) }
    }

    /// The chunk at the chunk coordinates `position`, as it is before surface rules, carvers and features.
    ///
    /// `dimension` is the dimension's lowest y and its height. The chunk has those heights, and is air where the
    /// noise settings do not reach. Without it, the chunk has the settings' heights.
    ///
    /// # Errors
    /// If `dimension` is not made of whole sections, the chunk is at the end of the 32-bit coordinates, a limit is
    /// passed, or the work is cancelled.
    pub fn blocks(&mut self, position: [i32; 2], dimension: Option<(i32, u32)>) -> Result<Chunk, Error> {
        let noise = self.heights_of_settings();
        let (min_y, height) = dimension.unwrap_or((noise.start, noise.len() as u32));
        let refuse = |error: crate::chunk::InvalidChunk| Error::Request(error.to_string());
        check_extent(min_y, height.into()).map_err(refuse)?;
        check_position(position)?;
        let filled = noise.start.max(min_y)..noise.end.min(min_y + height as i32);
        if filled.is_empty() {
            return Chunk::new(position, min_y, height).map_err(refuse);
        }
        let volume = Volume::chunk(position, filled.start, filled.len() as u32)?;
        self.terrain.0.density.solid(&mut self.context, &volume, &mut self.planes.solid)?;
        self.add_fluids(&volume)?;

        let parts = &*self.terrain.0;
        let mut sections = vec![Section::default(); height as usize / 16];
        let heightmaps = parts.program.options().simd.vectorised(
            #[inline(always)]
            |_| {
                let sections = &mut sections[(filled.start - min_y) as usize / 16..][..filled.len() / 16];
                for (layer, section) in sections.iter_mut().enumerate() {
                    *section = self.planes.section(layer, &parts.materials);
                }
                self.planes.heightmaps(&parts.materials, min_y)
            },
        );
        let mut chunk = Chunk::from_parts(position, min_y, sections, heightmaps);
        if self.ore_veins {
            let (solid, context) = (&self.planes.solid, &mut self.context);
            let site = super::veins::Ground { random: self.vein_random, volume: &volume, solid };
            parts.veins.place(&site, &mut chunk, &mut self.veins, &mut self.exact, context)?;
        }
        Ok(chunk)
    }

    /// The estimate of the ground's height that surface rules use, for each column of a chunk, x fastest.
    ///
    /// # Errors
    /// If the settings were loaded without their surface level, or as for [`blocks`](Self::blocks).
    pub fn surface_levels(&mut self, position: [i32; 2]) -> Result<[i32; 256], Error> {
        check_position(position)?;
        let parts = &*self.terrain.0;
        if parts.program.graph().era == Era::Modern {
            let sampler =
                parts.chunk_surface.as_ref().ok_or_else(|| missing(&parts.settings, "surface level"))?;
            let mut levels = [0.0; 256];
            sampler.fill(&mut self.context, &Volume::chunk(position, 0, 1)?, &mut levels)?;
            return Ok(levels.map(floor));
        }
        let function = parts.surface.as_ref().ok_or_else(|| missing(&parts.settings, "surface level"))?;
        self.surface.begin(function, position, self.heights_of_settings(), &mut self.context)?;
        let [x, z] = Quarts::window(position).min;
        let corners = [[[x, z], [x + 4, z]], [[x, z + 4], [x + 4, z + 4]]];
        corners.as_flattened().iter().for_each(|&quart| self.surface.want(quart));
        self.surface.compute(function, &mut self.context)?;
        let rows = corners.map(|row| row.map(|quart| f64::from(self.surface.level(quart))));
        Ok(std::array::from_fn(|column| {
            floor(lerp((column / 16) as f64 / 16.0, rows.map(|row| lerp((column % 16) as f64 / 16.0, row))))
        }))
    }

    pub(super) fn heights_of_settings(&self) -> Range<i32> {
        let settings = self.terrain.settings();
        settings.min_y..settings.min_y + settings.height
    }

    /// Gives the open blocks of `volume`, which lies in one chunk, their fluids and barriers.
    pub(super) fn add_fluids(&mut self, volume: &Volume) -> Result<(), Error> {
        let parts = &*self.terrain.0;
        self.planes.reset_fluids(volume);
        let Some((inputs, surface)) = parts.aquifers.as_ref().zip(parts.surface.as_ref()) else {
            self.planes.flood(parts.sea, [0, 0]);
            return Ok(());
        };
        let chunk = [volume.min()[0] >> 4, volume.min()[2] >> 4];
        check_position(chunk)?;
        let (density, sea, random) = (&parts.density, parts.sea, self.aquifer_random);
        let simd = parts.program.options().simd;
        let task = Task { simd, inputs, surface, density, sea, random, chunk, volume };
        self.aquifers.fill(&task, &mut self.planes, &mut self.surface, &mut self.exact, &mut self.context)
    }
}

impl Clone for Filler {
    fn clone(&self) -> Self {
        let mut clone = Self::new(self.terrain.clone(), self.seeded.clone());
        clone.set_hooks(self.context.hooks().clone());
        clone.set_cancel_flag(self.cancel_flag.clone());
        clone.set_ore_veins(self.ore_veins);
        clone
    }
}

fn check_position([x, z]: [i32; 2]) -> Result<(), Error> {
    if CHUNKS.contains(&x) && CHUNKS.contains(&z) {
        return Ok(());
    }
    let (first, last) = (CHUNKS.start, CHUNKS.end - 1);
    Err(Error::Request(format!("chunk {x},{z} is too far out: chunk coordinates run from {first} to {last}")))
}

/// Reads the volume path at a few blocks of a volume.
#[derive(Default)]
pub(super) struct Exact {
    wanted: BlockBits,
    values: Vec<f64>,
}

impl Exact {
    /// The values at `blocks`, each a column's number and a height above the bottom of `volume`.
    pub fn read<I: Iterator<Item = (usize, usize)> + Clone>(
        &mut self,
        sampler: &Sampler,
        volume: &Volume,
        blocks: I,
        context: &mut Context,
    ) -> Result<impl Iterator<Item = f64> + use<'_, I>, Error> {
        if blocks.clone().next().is_some() {
            self.wanted.reset(volume);
            blocks.clone().for_each(|(column, rise)| self.wanted.set(column, rise));
            if self.values.len() < volume.samples() {
                // Fresh zeros rather than `resize`, so that pages which are never wanted are never touched.
                self.values = vec![0.0; volume.samples()];
            }
            sampler.fill_where(context, volume, &self.wanted, &mut self.values[..volume.samples()])?;
        }
        let (values, height) = (&self.values, volume.size()[1] as usize);
        Ok(blocks.map(move |(column, rise)| values[column * height + rise]))
    }
}
