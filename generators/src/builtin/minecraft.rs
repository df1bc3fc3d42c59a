//! The terrain of a Minecraft pack as a world's generator.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use orogen_runtime::Error;

use super::canvas::square;
use super::{GeneratedChunk, Generator, GeneratorId, Worker};
use crate::chunk::Chunk;
use crate::minecraft::{Filler, Terrain};

/// The search for a spawn looks at every so many chunks, in this many rings around the origin.
const SPAWN_STRIDE: i32 = 8;
const SPAWN_RINGS: i32 = 8;

pub(super) struct Minecraft {
    extent: (i32, u32),
    /// Workers are clones of this, so that they share its noise tables.
    original: Mutex<Filler>,
}

impl Minecraft {
    pub fn new(terrain: &Terrain, seed: i64) -> Self {
        let settings = terrain.settings();
        Self { extent: (settings.min_y, settings.height as u32), original: Mutex::new(terrain.filler(seed)) }
    }
}

impl Generator for Minecraft {
    fn id(&self) -> GeneratorId {
        GeneratorId::Minecraft
    }

    fn extent(&self) -> (i32, u32) {
        self.extent
    }

    fn worker(&self) -> Box<dyn Worker> {
        Box::new(self.original.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }
}

impl Worker for Filler {
    fn generate(&mut self, chunk: [i32; 2]) -> Result<GeneratedChunk, Error> {
        self.blocks(chunk, None).map(GeneratedChunk::from)
    }

    /// The nearest dry footing that a coarse search finds, or else the surface at the origin.
    fn spawn(&mut self) -> Result<[i32; 3], Error> {
        let mut chunks: Vec<_> = square(SPAWN_RINGS).collect();
        chunks.sort_by_key(|[x, z]| x * x + z * z);
        for chunk in chunks.into_iter().map(|chunk| chunk.map(|chunk| chunk * SPAWN_STRIDE)) {
            if let Some(y) = footing(&self.blocks(chunk, None)?) {
                return Ok([16 * chunk[0] + 8, y, 16 * chunk[1] + 8]);
            }
        }
        Ok([8, self.blocks([0, 0], None)?.world_surface()[MIDDLE], 8])
    }

    fn set_cancel_flag(&mut self, flag: Option<Arc<AtomicBool>>) {
        Filler::set_cancel_flag(self, flag);
    }
}

const MIDDLE: usize = 8 + 16 * 8;

/// The y at which a player can stand in the middle of a chunk: on top, or in a cavern if the world has a roof.
fn footing(chunk: &Chunk) -> Option<i32> {
    let is_air = |y| chunk.get([8, y, 8]).is_some_and(|block| block.is_air());
    let stands =
        |&y: &i32| is_air(y) && is_air(y + 1) && chunk.get([8, y - 1, 8]).is_some_and(|b| b.is_solid());
    let top = chunk.world_surface()[MIDDLE];
    if is_air(top + 1) { Some(top).filter(stands) } else { (chunk.min_y()..top).rfind(stands) }
}
