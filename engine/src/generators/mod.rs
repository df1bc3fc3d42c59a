//! The world generators: eight of Orogen's own, the terrain of any Minecraft pack, and [the host's](HostGenerator).
//!
//! ```
//! use orogen::Options;
//! use orogen::generators::{Biome, GeneratorId, Registry, world_seed};
//!
//! let registry = Registry::new(&Options::default())?;
//! let generator = registry.open(GeneratorId::BiomeV2, world_seed("my world"))?;
//! let mut worker = generator.worker(); // One for each thread.
//!
//! let [_, y, _] = worker.spawn()?;
//! let chunk = worker.generate([0, 0])?;
//! assert_eq!(chunk.blocks().get([8, y - 1, 8]).unwrap().id(), "orogen:grass");
//!
//! let surface = chunk.surface().unwrap();
//! assert_eq!(surface.biomes()[0], Biome::Plains);
//! assert_eq!(surface.corner_heights()[0], y as f32);
//! # Ok::<(), orogen::Error>(())
//! ```
//!
//! An id and a seed give the same chunks in every release, on every back end, and in any order.

mod host;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use orogen_draw::{Picture, block_color, is_plant};
use orogen_generators::builtin;
pub use orogen_generators::builtin::{
    Atmosphere, Biome, CatalogueEntry, Drowning, Friction, GeneratedChunk, GeneratorId, InventoryOnDeath,
    Marker, MarkerKind, MobSpawning, Occurrence, Surface, TestWorld, UnknownGenerator, WorldSettings,
    catalogue, world_seed,
};

pub use self::host::{HostGenerator, HostWorker};
use self::host::{Hosted, HostedWorker};
use crate::{BlockState, Dimension, Error, Limits, Options, Step, Terrain};

/// Every generator, by id. Its graphs are compiled once, when first needed, for all worlds. Cheap to clone.
#[derive(Clone)]
pub struct Registry(builtin::Registry);

impl Registry {
    /// The built-in generators, evaluated as `options` say. The world that they name plays no part.
    ///
    /// # Errors
    /// If the CPU lacks the instructions asked for.
    pub fn new(options: &Options) -> Result<Self, Error> {
        Ok(Self(builtin::Registry::new(options.for_runtime(&Limits::default())?)))
    }

    /// Makes `terrain` the generator [`GeneratorId::Minecraft`].
    ///
    /// ```
    /// # use orogen::generators::{GeneratorId, Registry};
    /// # use orogen::{Options, Packs};
    /// let terrain = Packs::embedded().terrain(&Options::default())?;
    /// let registry = Registry::new(&Options::default())?.with_minecraft(&terrain);
    /// let chunk = registry.open(GeneratorId::Minecraft, 42)?.worker().generate([3, -7])?;
    /// assert_eq!(chunk.into_blocks(), terrain.filler(42).blocks([3, -7])?);
    /// # Ok::<(), orogen::Error>(())
    /// ```
    #[must_use]
    pub fn with_minecraft(self, terrain: &Terrain) -> Self {
        Self(self.0.with_minecraft(terrain.inner().clone()))
    }

    /// Makes the finished terrain of `dimension` the generator [`GeneratorId::MinecraftV2`]. Each of its chunks has
    /// a palette of its own biomes alone, as when it is stored.
    ///
    /// # Errors
    /// If the dimension's terrain does not load.
    pub fn with_minecraft_v2(self, dimension: &Dimension) -> Result<Self, Error> {
        Ok(Self(self.0.with_minecraft_v2(dimension.terrain(Step::Terrain)?.inner().clone())))
    }

    /// The generator `id` for the world with this seed, which is usually the [`world_seed`] of its id.
    ///
    /// # Errors
    /// If `id` [needs packs](GeneratorId::needs_packs), and the registry was given no terrain for it.
    pub fn open(&self, id: GeneratorId, seed: i64) -> Result<Generator, Error> {
        Ok(Generator(Maker::Orogen(self.0.open(id, seed)?)))
    }
}

/// The terrain of one world. It is `Send + Sync`, and cheap to clone.
#[derive(Clone)]
pub struct Generator(Maker<Arc<dyn builtin::Generator>, Hosted>);

/// Whose code makes the chunks.
#[derive(Clone)]
enum Maker<O, H> {
    Orogen(O),
    Host(H),
}

impl Generator {
    /// The host's own `generator`, for the world with this seed.
    ///
    /// # Errors
    /// If its height is not one that a [`Chunk`](crate::Chunk) can have.
    pub fn of_host(generator: Arc<dyn HostGenerator>, seed: i64) -> Result<Self, Error> {
        Ok(Self(Maker::Host(Hosted::new(generator, seed)?)))
    }

    /// Which generator this is.
    pub fn id(&self) -> GeneratorId {
        match &self.0 {
            Maker::Orogen(generator) => generator.id(),
            Maker::Host(_) => GeneratorId::Host,
        }
    }

    /// The y of the lowest block.
    pub fn min_y(&self) -> i32 {
        self.extent().0
    }

    /// The height in blocks.
    pub fn height(&self) -> u32 {
        self.extent().1
    }

    fn extent(&self) -> (i32, u32) {
        match &self.0 {
            Maker::Orogen(generator) => generator.extent(),
            Maker::Host(hosted) => hosted.extent,
        }
    }

    /// Every state that its chunks can have, each once, and air first. A host can map them to its own once. The list
    /// is empty for a generator of the host's own.
    pub fn block_states(&self) -> Vec<BlockState> {
        match &self.0 {
            Maker::Orogen(generator) => generator.block_states(),
            Maker::Host(_) => Vec::new(),
        }
    }

    /// A new worker. Keep it, because a warm one is faster.
    pub fn worker(&self) -> Worker {
        Worker(match &self.0 {
            Maker::Orogen(generator) => Maker::Orogen(generator.worker()),
            Maker::Host(hosted) => Maker::Host(hosted.worker()),
        })
    }
}

/// One thread's means of making a [`Generator`]'s chunks.
pub struct Worker(Maker<Box<dyn builtin::Worker>, HostedWorker>);

impl Worker {
    /// The chunk at the chunk coordinates `[x, z]`.
    ///
    /// # Errors
    /// If the chunk lies outside the world, a limit is reached, or the cancel flag was raised.
    pub fn generate(&mut self, chunk: [i32; 2]) -> Result<GeneratedChunk, Error> {
        match &mut self.0 {
            Maker::Orogen(worker) => Ok(worker.generate(chunk)?),
            Maker::Host(worker) => worker.generate(chunk),
        }
    }

    /// The block that a new player's feet are in.
    ///
    /// # Errors
    /// As for [`generate`](Self::generate).
    pub fn spawn(&mut self) -> Result<[i32; 3], Error> {
        match &mut self.0 {
            Maker::Orogen(worker) => Ok(worker.spawn()?),
            Maker::Host(worker) => worker.spawn(),
        }
    }

    /// Makes work on a pack's terrain stop with [`Error::Cancelled`] while `flag` is true. A built-in generator's
    /// chunk is too quick to need it.
    pub fn set_cancel_flag(&mut self, flag: Option<Arc<AtomicBool>>) {
        if let Maker::Orogen(worker) = &mut self.0 {
            worker.set_cancel_flag(flag);
        }
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registry").finish_non_exhaustive()
    }
}

impl fmt::Debug for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generator").field("id", &self.id()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Worker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Worker").finish_non_exhaustive()
    }
}
