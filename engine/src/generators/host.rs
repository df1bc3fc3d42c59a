//! Generators that a host writes itself.

use std::fmt;
use std::sync::Arc;

use orogen_generators::builtin::assemble;

use super::GeneratedChunk;
use crate::{Chunk, Error};

/// A generator of the host's own. A stored world records its id, and keeps its chunks and their edits like any others.
///
/// ```
/// use orogen::generators::{GeneratedChunk, Generator, HostGenerator, HostWorker};
/// use orogen::{BlockState, Chunk, Error};
///
/// struct Pillars;
///
/// impl HostGenerator for Pillars {
///     fn id(&self) -> &str {
///         "demo:pillars_v1"
///     }
///
///     fn min_y(&self) -> i32 {
///         0
///     }
///
///     fn height(&self) -> u32 {
///         32
///     }
///
///     fn worker(&self, _seed: i64) -> Box<dyn HostWorker> {
///         Box::new(|position| -> Result<GeneratedChunk, Error> {
///             let mut chunk = Chunk::new(position, 0, 32)?;
///             chunk.set([8, 0, 8], &"stone".parse::<BlockState>()?);
///             Ok(chunk.into())
///         })
///     }
/// }
///
/// let generator = Generator::of_host(std::sync::Arc::new(Pillars), 42)?;
/// assert_eq!(generator.worker().spawn()?, [8, 1, 8]);
/// # Ok::<(), Error>(())
/// ```
pub trait HostGenerator: Send + Sync {
    /// An id with a namespace, such as `my_server:islands_v1`. New chunks must fit those that are stored, so give
    /// different terrain a new id.
    fn id(&self) -> &str;

    /// The y of the lowest block of its chunks, a multiple of 16.
    fn min_y(&self) -> i32;

    /// Their height in blocks, a multiple of 16.
    fn height(&self) -> u32;

    /// A worker for the world with this seed. A world makes one for each thread that generates, and keeps it.
    fn worker(&self, seed: i64) -> Box<dyn HostWorker>;
}

/// One thread's means of making a [`HostGenerator`]'s chunks. A closure from a position to a chunk is one.
pub trait HostWorker: Send {
    /// The chunk at the chunk coordinates `[x, z]`. A new chunk that a kill loses is asked for again.
    ///
    /// # Errors
    /// Whatever this returns reaches the caller, and nothing is stored. [`Error::Request`] takes any message.
    fn generate(&mut self, chunk: [i32; 2]) -> Result<GeneratedChunk, Error>;

    /// The block that a new player's feet are in. By default that is on top of the column 8,8.
    ///
    /// # Errors
    /// As for [`generate`](Self::generate).
    fn spawn(&mut self) -> Result<[i32; 3], Error> {
        Ok([8, self.generate([0, 0])?.blocks().world_surface()[8 + 16 * 8], 8])
    }
}

impl<F: FnMut([i32; 2]) -> Result<GeneratedChunk, Error> + Send> HostWorker for F {
    fn generate(&mut self, chunk: [i32; 2]) -> Result<GeneratedChunk, Error> {
        self(chunk)
    }
}

impl fmt::Debug for dyn HostGenerator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("HostGenerator").field(&self.id()).finish()
    }
}

/// A host's generator in one world.
#[derive(Clone)]
pub(super) struct Hosted {
    generator: Arc<dyn HostGenerator>,
    seed: i64,
    /// The lowest y and the height.
    pub extent: (i32, u32),
}

impl Hosted {
    pub fn new(generator: Arc<dyn HostGenerator>, seed: i64) -> Result<Self, Error> {
        let extent = (generator.min_y(), generator.height());
        Chunk::new([0, 0], extent.0, extent.1)
            .map_err(|error| Error::Request(format!("the generator {}: {error}", generator.id())))?;
        Ok(Self { generator, seed, extent })
    }

    pub fn worker(&self) -> HostedWorker {
        HostedWorker { worker: self.generator.worker(self.seed), of: self.clone() }
    }
}

/// A host's worker, held to what its generator promised.
pub(super) struct HostedWorker {
    worker: Box<dyn HostWorker>,
    of: Hosted,
}

impl HostedWorker {
    pub fn generate(&mut self, position: [i32; 2]) -> Result<GeneratedChunk, Error> {
        let chunk = self.worker.generate(position)?;
        let blocks = chunk.blocks();
        let made = (blocks.position(), (blocks.min_y(), blocks.height()));
        let wanted = (position, self.of.extent);
        if made != wanted {
            let [made, wanted] = [made, wanted].map(|([x, z], (min_y, height))| {
                format!("chunk {x},{z} with {height} blocks from y = {min_y}")
            });
            let id = self.of.generator.id();
            return Err(Error::Request(format!(
                "the generator {id} was asked for {wanted}, and made {made}"
            )));
        }
        Ok(assemble::self_contained(chunk)?)
    }

    pub fn spawn(&mut self) -> Result<[i32; 3], Error> {
        self.worker.spawn()
    }
}
