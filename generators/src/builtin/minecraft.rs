//! The terrain of Minecraft packs as a world's generator: bare for `minecraft`, and finished for `minecraft_v2`.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use orogen_frontend::dimension::Extent;
use orogen_frontend::terrain::Step;
use orogen_runtime::Error;

use super::canvas::square;
use super::{GeneratedChunk, Generator, GeneratorId, Worker, assemble};
use crate::chunk::{BlockState, Chunk};
use crate::minecraft::{Filler, Terrain};

/// The search for a spawn looks at every so many chunks, in this many rings around the origin.
const SPAWN_STRIDE: i32 = 8;
const SPAWN_RINGS: i32 = 8;

/// The x and z, within a chunk, of the column that the search tries.
const MIDDLE: i32 = 8;
const MIDDLE_COLUMN: usize = (MIDDLE + 16 * MIDDLE) as usize;

pub(super) struct Minecraft {
    id: GeneratorId,
    level: Extent,
    /// Workers are clones of this, so that they share its noise tables.
    original: Mutex<MinecraftWorker>,
}

#[derive(Clone)]
struct MinecraftWorker {
    filler: Filler,
    step: Step,
    /// One above the highest block that the noise can make. Ground that reaches it is a roof.
    terrain_end: i32,
}

impl Minecraft {
    pub fn new(id: GeneratorId, terrain: &Terrain, seed: i64) -> Self {
        let level = terrain.graph().level;
        let mut filler = terrain.filler(seed);
        // A stored world's fluids never flow.
        filler.set_fluid_ticks(false);
        let worker = MinecraftWorker {
            filler,
            step: if id == GeneratorId::Minecraft { Step::Noise } else { Step::Terrain },
            terrain_end: terrain.settings().extent().overlap(level).end(),
        };
        Self { id, level, original: Mutex::new(worker) }
    }
}

impl Generator for Minecraft {
    fn id(&self) -> GeneratorId {
        self.id
    }

    fn extent(&self) -> (i32, u32) {
        (self.level.min_y, self.level.height.unsigned_abs())
    }

    fn block_states(&self) -> Vec<BlockState> {
        self.original.lock().unwrap_or_else(PoisonError::into_inner).filler.terrain().block_states().to_vec()
    }

    fn worker(&self) -> Box<dyn Worker> {
        Box::new(self.original.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }
}

impl Worker for MinecraftWorker {
    fn generate(&mut self, position: [i32; 2]) -> Result<GeneratedChunk, Error> {
        assemble::self_contained(self.chunk(position)?.into())
            .map_err(|error| Error::Request(error.to_string()))
    }

    /// The nearest dry footing that a coarse search finds, or else the surface at the origin.
    fn spawn(&mut self) -> Result<[i32; 3], Error> {
        let mut steps: Vec<_> = square(SPAWN_RINGS).collect();
        steps.sort_by_key(|[x, z]| x * x + z * z);
        for step in steps {
            let [x, z] = step.map(|step| step * SPAWN_STRIDE);
            if let Some(y) = footing(&self.chunk([x, z])?, self.terrain_end) {
                return Ok([16 * x + MIDDLE, y, 16 * z + MIDDLE]);
            }
        }
        Ok([MIDDLE, self.chunk([0, 0])?.world_surface()[MIDDLE_COLUMN], MIDDLE])
    }

    fn set_cancel_flag(&mut self, flag: Option<Arc<AtomicBool>>) {
        self.filler.set_cancel_flag(flag);
    }
}

impl MinecraftWorker {
    fn chunk(&mut self, position: [i32; 2]) -> Result<Chunk, Error> {
        match self.step {
            Step::Noise => self.filler.blocks(position, None),
            step => self.filler.chunk(position, step),
        }
    }
}

/// The y at which a player can stand in the middle of a chunk: on top, or in a cavern if the world has a roof.
fn footing(chunk: &Chunk, terrain_end: i32) -> Option<i32> {
    let block = |y| chunk.get([MIDDLE, y, MIDDLE]);
    let is_air = |y| block(y).is_some_and(|state| state.is_air());
    let stands = |&y: &i32| is_air(y) && is_air(y + 1) && block(y - 1).is_some_and(|state| state.is_solid());
    let top = chunk.world_surface()[MIDDLE_COLUMN];
    let is_roofed = top + 1 >= terrain_end;
    if is_roofed { (chunk.min_y()..top).rfind(stands) } else { Some(top).filter(stands) }
}
