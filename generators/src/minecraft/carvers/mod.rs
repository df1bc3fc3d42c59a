//! The carvers: caves and canyons, cut into a chunk after its surface.
//!
//! Every *source* chunk nearby may start carvers, by its biome and its own random numbers. A carver walks from there
//! and leaves a *blob*, an ellipsoid of sorts, at most of its steps. The blocks of the chunk that any blob *reaches*
//! are then *cut*: each becomes what the aquifers say, and dirt that was under turf is *repaired* by the surface rule.

mod budget;
mod draws;
mod fast;
mod plain;
mod sines;

use orogen_frontend::block::{BlockId, BlockKind};
use orogen_frontend::carver::{Carver, Carvers};
use orogen_frontend::terrain::Frame;
use orogen_runtime::Error;
use orogen_runtime::random::Lcg;

use self::budget::Budget;
use self::sines::Sines;
use super::aquifer::Asker;
use super::biomes::{BiomeFinder, Reads};
use super::noise::NoiseWorker;
use super::proto::ProtoChunk;
use super::surface::SurfaceWorker;
use super::workspace::Workspace;
use super::{Form, Terrain};

/// A source chunk lies no further than this many chunks away, along x and along z.
const SOURCE_RANGE: i32 = 8;
/// The steps of the longest tunnel, and of a canyon whose `distance_factor` is 1.
const LONGEST_WALK: i32 = 112;
/// What a tunnel counts as against the limit: its own steps, and those of two branches at most.
const TUNNEL_WORK: u64 = 2 * LONGEST_WALK as u64;
/// No blob reaches this many blocks at the bottom of the frame, nor the next at its top.
const SPARED_BELOW: i32 = 2;
const SPARED_ABOVE: i32 = 7;

/// How a walker's direction changes at each step.
#[derive(Clone, Copy)]
struct Steering {
    /// The share of its pitch that it keeps.
    keep_pitch: f32,
    /// The share of the two rates that is added to the two angles.
    gain: f32,
    /// The shares of the rates of pitch and of yaw that it keeps.
    keep_tilt: f32,
    keep_turn: f32,
}

impl Steering {
    const TUNNEL: Self = Self { keep_pitch: 0.7, gain: 0.1, keep_tilt: 0.9, keep_turn: 0.75 };
    /// One tunnel in six levels out more slowly.
    const STEEP_TUNNEL: Self = Self { keep_pitch: 0.92, ..Self::TUNNEL };
    const CANYON: Self = Self { keep_pitch: 0.7, gain: 0.05, keep_tilt: 0.8, keep_turn: 0.5 };
}

/// Gives each source chunk its random numbers, for the carver at one place in a biome's list.
#[derive(Clone, Copy)]
struct SourceSeeds {
    salt: i64,
    x_factor: i64,
    z_factor: i64,
}

impl SourceSeeds {
    fn new(world_seed: i64, place_in_list: usize) -> Self {
        let salt = world_seed.wrapping_add(place_in_list as i64);
        let mut random = Lcg::new(salt);
        Self { salt, x_factor: random.long(), z_factor: random.long() }
    }

    #[inline]
    fn random(self, [x, z]: [i32; 2]) -> Lcg {
        Lcg::new(
            i64::from(x).wrapping_mul(self.x_factor) ^ i64::from(z).wrapping_mul(self.z_factor) ^ self.salt,
        )
    }
}

/// The source chunks of `chunk`, in the game's order.
fn sources([x, z]: [i32; 2]) -> impl Iterator<Item = [i32; 2]> + Clone {
    let around = |middle: i32| middle - SOURCE_RANGE..middle + SOURCE_RANGE + 1;
    around(x).flat_map(move |x| around(z).map(move |z| [x, z]))
}

/// The quart whose biome decides a source chunk's carvers.
fn source_quart([x, z]: [i32; 2]) -> [i32; 3] {
    [4 * x, 0, 4 * z]
}

/// What stays the same for every chunk of a world.
#[derive(Clone, Copy)]
struct World<'a> {
    carvers: &'a Carvers,
    frame: Frame,
    sines: Sines,
    seed: i64,
}

/// What the carvers borrow from the earlier steps, which must just have made the chunk.
pub(super) struct Borrowed<'a> {
    pub biomes: &'a mut BiomeFinder,
    pub noise: &'a mut NoiseWorker,
    pub surface: &'a mut SurfaceWorker,
    pub workspace: &'a mut Workspace,
    pub finds_ticks: bool,
}

impl Borrowed<'_> {
    /// If there is soil under the block that was just cut, gives it the surface that the rule says.
    fn repair_under(
        &mut self,
        chunk: &mut ProtoChunk,
        carvers: &Carvers,
        column: usize,
        y: i32,
    ) -> Result<(), Error> {
        if !carvers.soil.contains(chunk.get(column, y - 1)) {
            return Ok(());
        }
        let is_under_fluid = chunk.kind(chunk.get(column, y)) == BlockKind::Fluid;
        let block = chunk.block(column, y - 1);
        if let Some(id) = self.surface.repair(chunk, block, is_under_fluid, self.biomes, self.workspace)? {
            chunk.set(column, y - 1, id);
            if chunk.kind(id) == BlockKind::Fluid {
                chunk.mark_fluid_tick(column, y - 1);
            }
        }
        Ok(())
    }
}

/// The first carver that reaches a block.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// The block's column in its chunk, which is `x + 16 * z`.
    pub column: usize,
    /// The block's height.
    pub y: i32,
    /// The carver, as an index into [`Carvers::carvers`].
    pub carver: usize,
    /// The chunk that started it.
    pub source: [i32; 2],
    /// Whether it is the first block that its blob adds to the column.
    starts_run: bool,
}

/// One worker's carvers.
pub(super) struct CarverWorker {
    terrain: Terrain,
    world_seed: i64,
    fast: fast::Worker,
}

impl CarverWorker {
    /// `None` if the terrain was loaded without its carvers.
    pub fn new(terrain: &Terrain, world_seed: i64) -> Option<Self> {
        let fast = fast::Worker::new(terrain.graph(), terrain.graph().carvers.as_ref()?, world_seed);
        Some(Self { terrain: terrain.clone(), world_seed, fast })
    }

    pub fn prepare(
        &self,
        biomes: &mut BiomeFinder,
        noise: &NoiseWorker,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        if world(&self.terrain, self.world_seed).is_none() {
            return Ok(());
        }
        biomes.prepare(Reads::LookUps)?;
        noise.aquifer.prepare(Asker::Carver, workspace)
    }

    pub fn run(&mut self, chunk: &mut ProtoChunk, borrowed: &mut Borrowed<'_>) -> Result<(), Error> {
        let Some(world) = world(&self.terrain, self.world_seed) else { return Ok(()) };
        let budget = self.budget(borrowed.workspace);
        match self.terrain.form() {
            Form::Plain => {
                let reached = plain::reach(world, chunk.position(), borrowed.biomes, budget)?;
                plain::cut(&self.terrain, world, reached, chunk, borrowed)
            }
            Form::Fast => self.fast.run(&self.terrain, world, chunk, borrowed, budget),
        }
    }

    /// Every block of a chunk that the carvers reach, in the order of reaching.
    pub fn reach(
        &self,
        position: [i32; 2],
        biomes: &mut BiomeFinder,
        workspace: &Workspace,
    ) -> Result<Vec<Reach>, Error> {
        let Some(world) = world(&self.terrain, self.world_seed) else { return Ok(Vec::new()) };
        plain::reach(world, position, biomes, self.budget(workspace))
    }

    fn budget(&self, workspace: &Workspace) -> Budget {
        Budget::new(self.terrain.program().options().limits.carver_work, workspace.cancel_flag())
    }
}

/// `None` if no biome has a carver.
fn world(terrain: &Terrain, seed: i64) -> Option<World<'_>> {
    let carvers = terrain.graph().carvers.as_ref().filter(|carvers| !carvers.carvers.is_empty())?;
    Some(World { carvers, frame: terrain.graph().frame, sines: Sines::new(carvers.sine_index), seed })
}

impl<'a> World<'a> {
    fn carver(self, index: usize) -> &'a Carver {
        &self.carvers.carvers[index]
    }

    fn is_in(self, set: usize, id: BlockId) -> bool {
        self.carvers.sets[set].contains(id)
    }

    /// The lowest and the highest y that a blob can reach.
    fn reachable(self) -> std::ops::RangeInclusive<i32> {
        self.frame.low + SPARED_BELOW..=self.frame.low + self.frame.span - 1 - SPARED_ABOVE
    }
}
