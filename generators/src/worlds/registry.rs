//! The interface of every generator, and where to get one.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use orogen_frontend::seed::parse_seed;
use orogen_runtime::{Error, Options};

use super::{GeneratedChunk, GeneratorId};

/// The terrain of one world. Threads share it, and each makes chunks with a [`Worker`] of its own.
pub trait Generator: Send + Sync {
    /// Which generator this is.
    fn id(&self) -> GeneratorId;

    /// The y of the lowest block, and the height in blocks.
    fn extent(&self) -> (i32, u32);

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
    #[expect(dead_code)]
    options: Options,
}

impl Registry {
    /// The built-in generators, on the back end that `options` names.
    pub fn new(options: Options) -> Self {
        Self { options }
    }

    /// The generator `id` for the world with this seed, which is usually its [`world_seed`].
    ///
    /// # Errors
    /// If `id` is `minecraft` and no pack was registered, or the options' limits are too low.
    pub fn open(&self, _id: GeneratorId, _seed: i64) -> Result<Arc<dyn Generator>, Error> {
        unimplemented!()
    }
}
