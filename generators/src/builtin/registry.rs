//! The interface of every generator, and where to get one.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use orogen_frontend::seed::parse_seed;
use orogen_runtime::{Error, Options};

use super::built_in::BuiltIn;
use super::fields::Graphs;
use super::minecraft::Minecraft;
use super::{GeneratedChunk, GeneratorId};
use crate::chunk::BlockState;
use crate::minecraft::Terrain;

/// The terrain of one world. Threads share it, and each makes chunks with a [`Worker`] of its own.
pub trait Generator: Send + Sync {
    /// Which generator this is.
    fn id(&self) -> GeneratorId;

    /// The y of the lowest block, and the height in blocks.
    fn extent(&self) -> (i32, u32);

    /// Every state that its chunks can have, each once, and air first.
    fn block_states(&self) -> Vec<BlockState> {
        self.id().block_states()
    }

    /// A new worker. Every worker makes the same chunks, in whatever order it is asked.
    fn worker(&self) -> Box<dyn Worker>;
}

/// One thread's means of making chunks.
pub trait Worker: Send {
    /// The chunk at the chunk coordinates `[x, z]`.
    ///
    /// # Errors
    /// If the chunk lies outside the world, a limit is reached, or the cancel flag was raised.
    fn generate(&mut self, chunk: [i32; 2]) -> Result<GeneratedChunk, Error>;

    /// The block that a new player's feet are in.
    ///
    /// # Errors
    /// As for [`generate`](Self::generate).
    fn spawn(&mut self) -> Result<[i32; 3], Error>;

    /// Sets a flag that, once raised, lets slow work stop early with [`Error::Cancelled`].
    fn set_cancel_flag(&mut self, _flag: Option<Arc<AtomicBool>>) {}
}

/// The seed of the world with this id. It is what `--seed` makes of the same text, and 0 for a blank one.
pub fn world_seed(world_id: &str) -> i64 {
    parse_seed(world_id).unwrap_or(0)
}

/// Every generator, by id. Its graphs are compiled once, when first needed, for all worlds. Cheap to clone.
#[derive(Clone)]
pub struct Registry {
    options: Options,
    graphs: Arc<OnceLock<Result<Graphs, Error>>>,
    minecraft: Option<Terrain>,
    minecraft_v2: Option<Terrain>,
}

impl Registry {
    /// The built-in generators, on the back end that `options` names.
    pub fn new(options: Options) -> Self {
        Self { options, graphs: Arc::default(), minecraft: None, minecraft_v2: None }
    }

    /// Makes `terrain` the generator `minecraft`.
    #[must_use]
    pub fn with_minecraft(self, terrain: Terrain) -> Self {
        Self { minecraft: Some(terrain), ..self }
    }

    /// Makes `terrain`, which must have every step, the generator `minecraft_v2`.
    #[must_use]
    pub fn with_minecraft_v2(self, terrain: Terrain) -> Self {
        Self { minecraft_v2: Some(terrain), ..self }
    }

    /// The generator `id` for the world with this seed, which is usually its [`world_seed`].
    ///
    /// # Errors
    /// If `id` needs packs and none were registered, or the options' limits are too low.
    pub fn open(&self, id: GeneratorId, seed: i64) -> Result<Arc<dyn Generator>, Error> {
        if id == GeneratorId::Host {
            return Err(Error::Request("a host's generator is not in the registry".to_owned()));
        }
        if id.needs_packs() {
            let terrain = if id == GeneratorId::Minecraft { &self.minecraft } else { &self.minecraft_v2 };
            let no_pack =
                || Error::Request(format!("the generator {id} needs the terrain of some data packs"));
            return Ok(Arc::new(Minecraft::new(id, terrain.as_ref().ok_or_else(no_pack)?, seed)));
        }
        let graphs = if id.test_world().is_some() { None } else { Some(self.graphs()?.seed(seed)) };
        Ok(Arc::new(BuiltIn { id, seed, graphs }))
    }

    pub(super) fn graphs(&self) -> Result<&Graphs, Error> {
        self.graphs.get_or_init(|| Graphs::fields(self.options.clone())).as_ref().map_err(Error::clone)
    }
}
