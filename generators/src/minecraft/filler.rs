//! The worker that runs the steps of a chunk.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use orogen_frontend::dimension::Extent;
use orogen_frontend::terrain::Step;
use orogen_runtime::random::Factory;
use orogen_runtime::{Error, Hooks, Seeded, Volume};

use super::biomes::{BiomeFinder, Reads, Surroundings};
use super::carvers::{Borrowed, CarverWorker, Reach};
use super::noise::{Extras, NoiseWorker};
use super::proto::ProtoChunk;
use super::surface::{SurfaceCause, SurfaceWorker};
use super::workspace::Workspace;
use super::{Form, Terrain};
use crate::chunk::{Chunk, check_extent, with_biomes};

/// Chunk coordinates stay this far from overflow, so that everything an aquifer looks at has a position.
const CHUNKS: Range<i32> = -(1 << 27) + 8..(1 << 27) - 8;

/// A step, as a [`Filler`] runs it. Both functions are told the last step of the chunk.
struct StepEntry {
    step: Step,
    prepare: fn(&mut Filler, Step) -> Result<(), Error>,
    run: fn(&mut Filler, &mut ProtoChunk, Step) -> Result<(), Error>,
}

/// The steps of a chunk, in order.
const STEPS: [StepEntry; 4] = [
    StepEntry { step: Step::Biomes, prepare: Filler::prepare_biomes, run: Filler::run_biomes },
    StepEntry { step: Step::Noise, prepare: Filler::prepare_noise, run: Filler::run_noise },
    StepEntry { step: Step::Surface, prepare: Filler::prepare_surface, run: Filler::run_surface },
    StepEntry { step: Step::Terrain, prepare: Filler::prepare_carvers, run: Filler::run_carvers },
];

/// One worker's means of making the chunks of one world.
///
/// It keeps a bounded amount of work for neighbouring chunks, which never changes a block. A clone has the same
/// seed, hooks and switches, and shares the noise tables.
pub struct Filler {
    pub(super) terrain: Terrain,
    seeded: Seeded,
    world_seed: i64,
    ore_veins: bool,
    fluid_ticks: bool,
    pub(super) workspace: Workspace,
    /// Absent if the terrain has no biomes.
    pub(super) biomes: Option<BiomeFinder>,
    /// The biomes in and around the chunk, where the fast form of the surface follows.
    surroundings: Surroundings,
    pub(super) noise: NoiseWorker,
    /// Absent if the rules were not loaded.
    surface: Option<SurfaceWorker>,
    /// Likewise.
    carvers: Option<CarverWorker>,
}

impl Filler {
    pub(super) fn new(terrain: Terrain, seeded: Seeded, world_seed: i64) -> Self {
        let root = Factory::root(seeded.seed(), terrain.settings().legacy_random_source);
        Self {
            ore_veins: terrain.graph().veins_in_fill,
            fluid_ticks: true,
            workspace: Workspace::new(&terrain, &seeded),
            biomes: terrain.biomes().map(|source| source.finder(&seeded, world_seed)),
            surroundings: Surroundings::default(),
            noise: NoiseWorker::new(&terrain, root),
            surface: terrain.0.surface.as_ref().map(|step| SurfaceWorker::new(step, &seeded)),
            carvers: CarverWorker::new(&terrain, world_seed),
            terrain,
            seeded,
            world_seed,
        }
    }

    /// The terrain that this makes.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The world's seed.
    pub fn seed(&self) -> i64 {
        self.world_seed
    }

    /// Replaces the hooks, such as the next chunk's beardifier.
    pub fn set_hooks(&mut self, hooks: Hooks) {
        self.workspace.set_hooks(hooks);
    }

    /// Makes work fail with [`Error::Cancelled`] while `flag` is raised.
    pub fn set_cancel_flag(&mut self, flag: Option<Arc<AtomicBool>>) {
        if let Some(biomes) = &mut self.biomes {
            biomes.set_cancel_flag(flag.clone());
        }
        self.workspace.set_cancel_flag(flag);
    }

    /// Whether the noise step places the ore veins that the settings have. By default it does as the game's: it
    /// does before 26.3, which moved them to the material rules. Those rules place theirs whatever this says.
    pub fn set_ore_veins(&mut self, place: bool) {
        self.ore_veins = place;
    }

    /// Whether [`chunk`](Self::chunk) finds the fluids that need a tick, as it does by default.
    pub fn set_fluid_ticks(&mut self, find: bool) {
        self.fluid_ticks = find;
    }

    /// Compiles now the kernels that [`blocks`](Self::blocks) would compile when it first needs them.
    ///
    /// # Errors
    /// If a function is past a limit.
    pub fn prepare_blocks(&mut self) -> Result<(), Error> {
        self.prepare_noise(Step::Noise)
    }

    /// The same for [`chunk`](Self::chunk).
    ///
    /// # Errors
    /// If the terrain was not loaded as far as `last`, or a function is past a limit.
    pub fn prepare(&mut self, last: Step) -> Result<(), Error> {
        self.steps(last)?.try_for_each(|entry| (entry.prepare)(self, last))
    }

    /// The chunk at the chunk coordinates `position`, after the step `last`. It has the dimension's heights.
    ///
    /// # Errors
    /// If the terrain was not loaded as far as `last`, the chunk is at the end of the 32-bit coordinates, a limit is
    /// passed, or the work is cancelled.
    pub fn chunk(&mut self, position: [i32; 2], last: Step) -> Result<Chunk, Error> {
        let mut chunk = self.run_steps(position, last, last)?;
        let fluid_ticks = if self.fluid_ticks { chunk.take_fluid_ticks() } else { Vec::new() };
        let quarts = std::mem::take(&mut chunk.biomes);
        let mut finished = self.finish(chunk);
        finished.fluid_ticks = fluid_ticks;
        let Some(source) = self.terrain.biomes() else { return Ok(finished) };
        with_biomes(finished, source.ids().clone(), quarts).map_err(|error| Error::Request(error.to_string()))
    }

    /// What the surface step does to a block, in order. If nothing, the block stays as the noise step left it.
    ///
    /// # Errors
    /// As for [`chunk`](Self::chunk).
    pub fn surface_causes(&mut self, block: [i32; 3]) -> Result<Vec<SurfaceCause>, Error> {
        let finished = self.run_steps([block[0] >> 4, block[2] >> 4], Step::Surface, Step::Surface)?;
        self.surface_causes_in(&finished, block)
    }

    /// The same, given the block's chunk after that step.
    pub(super) fn surface_causes_in(
        &mut self,
        finished: &ProtoChunk,
        block: [i32; 3],
    ) -> Result<Vec<SurfaceCause>, Error> {
        let chunk = self.run_steps(finished.position(), Step::Noise, Step::Surface)?;
        match self.surface.as_mut().zip(self.biomes.as_mut()) {
            Some((surface, biomes)) => surface.explain(chunk, finished, block, biomes, &mut self.workspace),
            None => Ok(Vec::new()),
        }
    }

    /// Every block of a chunk that its carvers reach, whether or not they change it, in the order of reaching.
    ///
    /// # Errors
    /// As for [`chunk`](Self::chunk).
    pub fn reached_blocks(&mut self, position: [i32; 2]) -> Result<Vec<Reach>, Error> {
        check_position(position)?;
        match self.carvers.as_ref().zip(self.biomes.as_mut()) {
            Some((carvers, biomes)) => carvers.reach(position, biomes, &self.workspace),
            None => Ok(Vec::new()),
        }
    }

    /// The blocks of the noise step alone, with no biomes and no ticks.
    ///
    /// `dimension` is a lowest y and a height for the chunk to have in place of the terrain's own. It is air where
    /// the noise settings do not reach.
    ///
    /// # Errors
    /// If `dimension` is not made of whole sections, or as for [`chunk`](Self::chunk).
    pub fn blocks(&mut self, position: [i32; 2], dimension: Option<(i32, u32)>) -> Result<Chunk, Error> {
        let mut extent = self.terrain.graph().level;
        if let Some((min_y, height)) = dimension {
            check_extent(min_y, height.into()).map_err(|error| Error::Request(error.to_string()))?;
            extent = Extent { min_y, height: height as i32 };
        }
        let mut chunk = self.empty_chunk(position, extent)?;
        self.fill(&mut chunk, Extras { veins: self.ore_veins, fluid_ticks: false })?;
        Ok(self.finish(chunk))
    }

    /// The estimate of the ground's height that surface rules use, for each column of a chunk, x fastest.
    ///
    /// # Errors
    /// If the settings have no surface level, or as for [`chunk`](Self::chunk).
    pub fn ground_estimates(&mut self, position: [i32; 2]) -> Result<[i32; 256], Error> {
        check_position(position)?;
        self.workspace.ground_estimates(position)
    }

    /// A chunk as it is after the step `reached`, on its way to the step `last`.
    pub(super) fn run_steps(
        &mut self,
        position: [i32; 2],
        reached: Step,
        last: Step,
    ) -> Result<ProtoChunk, Error> {
        let mut chunk = self.empty_chunk(position, self.terrain.graph().level)?;
        for entry in self.steps(last)?.take_while(|entry| entry.step <= reached) {
            (entry.run)(self, &mut chunk, last)?;
        }
        Ok(chunk)
    }

    fn steps(&self, last: Step) -> Result<impl Iterator<Item = &'static StepEntry> + use<>, Error> {
        if last > self.terrain.graph().last_step {
            let message = format!("the terrain was not loaded as far as the step `{last}`");
            return Err(Error::Request(message));
        }
        Ok(STEPS.iter().take_while(move |entry| entry.step <= last))
    }

    fn empty_chunk(&self, position: [i32; 2], extent: Extent) -> Result<ProtoChunk, Error> {
        check_position(position)?;
        Ok(ProtoChunk::new(self.terrain.0.palette.clone(), position, extent))
    }

    fn finish(&self, chunk: ProtoChunk) -> Chunk {
        self.terrain.simd().vectorised(
            #[inline(always)]
            |_| chunk.into_chunk(),
        )
    }

    fn prepare_biomes(&mut self, _: Step) -> Result<(), Error> {
        let Some(biomes) = &mut self.biomes else { return Ok(()) };
        self.workspace.lend_context(biomes, |biomes| biomes.prepare(Reads::Chunks))
    }

    fn run_biomes(&mut self, chunk: &mut ProtoChunk, last: Step) -> Result<(), Error> {
        let Some(biomes) = &mut self.biomes else { return Ok(()) };
        let position = chunk.position();
        chunk.biomes.resize(biomes.source().quarts_in_chunk(), 0);
        if last < Step::Surface || self.terrain.form() == Form::Plain {
            return self.workspace.lend_context(biomes, |biomes| biomes.chunk(position, &mut chunk.biomes));
        }
        self.workspace.lend_context(biomes, |biomes| biomes.surround(position, &mut self.surroundings))?;
        self.surroundings.copy_quarts(&mut chunk.biomes);
        Ok(())
    }

    fn prepare_surface(&mut self, _: Step) -> Result<(), Error> {
        self.surface.as_ref().map_or(Ok(()), |surface| surface.prepare(&mut self.workspace))
    }

    fn run_surface(&mut self, chunk: &mut ProtoChunk, _: Step) -> Result<(), Error> {
        match self.surface.as_mut().zip(self.biomes.as_mut()) {
            Some((surface, biomes)) => {
                surface.run(chunk, &mut self.surroundings, biomes, &mut self.workspace)
            }
            None => Ok(()),
        }
    }

    fn prepare_carvers(&mut self, _: Step) -> Result<(), Error> {
        let Some((carvers, biomes)) = self.carvers.as_ref().zip(self.biomes.as_mut()) else { return Ok(()) };
        carvers.prepare(biomes, &self.noise, &mut self.workspace)
    }

    fn run_carvers(&mut self, chunk: &mut ProtoChunk, _: Step) -> Result<(), Error> {
        let Self {
            carvers: Some(carvers),
            biomes: Some(biomes),
            surface: Some(surface),
            noise,
            workspace,
            ..
        } = self
        else {
            return Ok(());
        };
        carvers.run(chunk, &mut Borrowed { biomes, noise, surface, workspace, finds_ticks: self.fluid_ticks })
    }

    fn noise_extras(&self, last: Step) -> Extras {
        let rules_place_veins = last > Step::Noise && !self.terrain.graph().veins_in_fill;
        Extras { veins: self.ore_veins && !rules_place_veins, fluid_ticks: self.fluid_ticks }
    }

    fn prepare_noise(&mut self, last: Step) -> Result<(), Error> {
        self.noise.prepare(self.noise_extras(last), &mut self.workspace)
    }

    fn run_noise(&mut self, chunk: &mut ProtoChunk, last: Step) -> Result<(), Error> {
        self.fill(chunk, self.noise_extras(last))
    }

    fn fill(&mut self, chunk: &mut ProtoChunk, extras: Extras) -> Result<(), Error> {
        let filled = self.terrain.settings().extent().overlap(chunk.extent());
        if filled.height == 0 {
            return Ok(());
        }
        let volume = Volume::chunk(chunk.position(), filled.min_y, filled.height as u32)?;
        self.noise.run(chunk, &volume, extras, &mut self.workspace)
    }
}

impl Clone for Filler {
    fn clone(&self) -> Self {
        let mut clone = Self::new(self.terrain.clone(), self.seeded.clone(), self.world_seed);
        clone.set_hooks(self.workspace.context.hooks().clone());
        clone.set_cancel_flag(self.workspace.cancel_flag());
        clone.set_ore_veins(self.ore_veins);
        clone.set_fluid_ticks(self.fluid_ticks);
        clone
    }
}

pub(super) fn check_position([x, z]: [i32; 2]) -> Result<(), Error> {
    if CHUNKS.contains(&x) && CHUNKS.contains(&z) {
        return Ok(());
    }
    let range = format!("from {} to {}", CHUNKS.start, CHUNKS.end - 1);
    Err(Error::Request(format!("chunk {x},{z} is too far out: chunk coordinates run {range}")))
}
