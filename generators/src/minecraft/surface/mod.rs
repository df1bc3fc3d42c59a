//! The surface step: rules, pillars and icebergs turn the fill's bare stone into soil, sand, bedrock and the rest.
//!
//! [`plain`] asks the rules about one block at a time, as the game does. It is the reference, and it also serves the
//! carvers' few questions and explanations. [`compiled`] runs the rules' kernel on up to 64 blocks at once.

mod bands;
mod budget;
mod compiled;
mod landforms;
mod noise;
mod plain;

use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use orogen_frontend::block::{BlockId, BlockKind};
use orogen_frontend::density::graph::NoiseId;
use orogen_frontend::dimension::Extent;
use orogen_frontend::material::{Material, RandomNameId};
use orogen_frontend::terrain::TerrainGraph;
use orogen_runtime::random::Factory;
use orogen_runtime::{Error, Listing, Program, Seeded, Volume};

use self::bands::BandTable;
use self::budget::Budget;
use self::compiled::{Compiled, CompiledWorker, Site};
use self::noise::{SeededNoise, Sum};
use self::plain::Plain;
pub use self::plain::{Met, SurfaceCause};
use super::Form;
use super::biomes::{BiomeFinder, Surroundings};
use super::proto::ProtoChunk;
use super::workspace::Workspace;

/// A dimension's surface step, ready for any seed.
pub(super) struct SurfaceStep {
    material: Material,
    program: Program,
    noises: PrimaryMap<NoiseId, Sum>,
    level: Extent,
    /// The heights that the noise step filled.
    filled: Extent,
    sea_level: i32,
    default_block: BlockId,
    /// For each state of the palette.
    is_air: Vec<bool>,
    is_water: Vec<bool>,
    /// Absent in the plain form.
    compiled: Option<Compiled>,
}

impl SurfaceStep {
    /// `material` is that of `terrain`, whose graph is `program`'s.
    pub fn new(
        program: &Program,
        terrain: &TerrainGraph,
        material: &Material,
        form: Form,
    ) -> Result<Arc<Self>, Error> {
        let states = terrain.palette.states();
        let compiled = match form {
            Form::Plain => None,
            Form::Fast => Some(Compiled::new(program, terrain, material)?),
        };
        Ok(Arc::new(Self {
            material: material.clone(),
            program: program.clone(),
            noises: terrain.graph.noises.values().map(Sum::of).collect(),
            level: terrain.level,
            filled: terrain.filled(),
            sea_level: terrain.frame.sea_level,
            default_block: terrain.fill_blocks.ground,
            is_air: states.iter().map(|state| BlockKind::of(state) == BlockKind::Air).collect(),
            is_water: states.iter().map(|state| state.id() == "minecraft:water").collect(),
            compiled,
        }))
    }

    /// The text of the rules' kernel, if they have one.
    pub fn listing(&self, listing: Listing) -> Option<Result<String, Error>> {
        self.compiled.as_ref().map(|compiled| compiled.callable.listing(listing))
    }

    /// The volume over which a chunk's veins read their functions: the filled heights, up to the end of the highest
    /// section that is not all air.
    fn vein_volume(&self, chunk: &ProtoChunk) -> Result<Option<Volume>, Error> {
        let top = chunk.heights().iter().fold(self.filled.min_y, |top, &height| top.max(height));
        let height = ((top - self.filled.min_y) as u32).next_multiple_of(16);
        (height > 0).then(|| Volume::chunk(chunk.position(), self.filled.min_y, height)).transpose()
    }
}

/// The step, with all that it draws from one seed.
struct World {
    step: Arc<SurfaceStep>,
    seeded: Seeded,
    root: Factory,
    gradients: PrimaryMap<RandomNameId, Factory>,
    veins: Factory,
    bands: BandTable,
}

impl World {
    fn new(step: Arc<SurfaceStep>, seeded: Seeded) -> Self {
        let root = Factory::root(seeded.seed(), step.program.graph().legacy_random_source);
        let names = step.material.rules.random_names.values();
        Self {
            gradients: names.map(|name| root.named(name).factory()).collect(),
            veins: root.named("minecraft:ore").factory(),
            bands: BandTable::draw(root.named("minecraft:clay_bands")),
            step,
            seeded,
            root,
        }
    }

    fn noise(&self, noise: NoiseId) -> SeededNoise<'_> {
        SeededNoise {
            sum: &self.step.noises[noise],
            octaves: self.seeded.tables().noise(noise),
            simd: self.step.program.options().simd,
        }
    }

    /// Column number `index` of `chunk`, given the value of the depth's noise and the estimate of the ground there.
    #[inline]
    fn column(&self, chunk: &ProtoChunk, index: usize, depth_noise: f64, ground_estimate: i32) -> Column {
        let [x, _, z] = chunk.block(index, 0);
        let depth = (depth_noise * 2.75 + 3.0 + self.root.at(x, 0, z).double() * 0.25) as i32;
        let surface_floor = ground_estimate.wrapping_add(depth).wrapping_sub(8);
        Column { index, x, z, start: chunk.height(index), depth, surface_floor, has_pillar: false }
    }

    /// The height at which a column's biome decides on its landforms, if its top is under `start`.
    fn landform_height(&self, start: i32) -> i32 {
        if self.step.material.habits.finds_landforms_at_zero { 0 } else { start }
    }
}

/// What rules know of a column.
#[derive(Clone, Copy, Default)]
struct Column {
    /// Its number in the chunk.
    index: usize,
    x: i32,
    z: i32,
    /// One above its highest block before this step.
    start: i32,
    /// The surface depth: about how thick its soil is.
    depth: i32,
    /// The lowest y that counts as above the preliminary surface.
    surface_floor: i32,
    /// Whether a pillar has been raised on it.
    has_pillar: bool,
}

impl Column {
    /// Whether it lies along a side of its chunk, where `steep` takes it for its own neighbour.
    #[inline]
    fn is_at_edge(&self) -> bool {
        matches!(self.index % 16, 0 | 15) || matches!(self.index / 16, 0 | 15)
    }
}

/// Writes one block. The game gives each fluid that this step places a tick.
#[inline]
fn place(chunk: &mut ProtoChunk, column: usize, y: i32, state: BlockId) {
    chunk.set(column, y, state);
    if chunk.kind(state) == BlockKind::Fluid {
        chunk.mark_fluid_tick(column, y);
    }
}

/// The game's test for a cliff. It sees a rise southward or westward alone, and nothing outside the chunk.
#[inline]
fn is_steep(column: usize, height: impl Fn(usize) -> i32) -> bool {
    let (x, z) = (column % 16, column / 16);
    let at = |x: usize, z: usize| height(x.min(15) + 16 * z.min(15));
    at(x, z + 1) - at(x, z.saturating_sub(1)) >= 4 || at(x.saturating_sub(1), z) - at(x + 1, z) >= 4
}

/// One worker's means of running the step in one world.
pub(super) struct SurfaceWorker {
    world: World,
    budget: Budget,
    compiled: Option<CompiledWorker>,
}

impl SurfaceWorker {
    pub fn new(step: &Arc<SurfaceStep>, seeded: &Seeded) -> Self {
        let rule = step.material.rules.rules[step.material.root].place.clone();
        let budget = Budget::new(step.program.options().limits.work_per_read, rule);
        let world = World::new(Arc::clone(step), seeded.clone());
        let compiled = world.step.compiled.as_ref().map(|compiled| CompiledWorker::new(compiled, &world));
        Self { world, budget, compiled }
    }

    /// Compiles now the kernels that would be compiled when first needed.
    pub fn prepare(&self, workspace: &mut Workspace) -> Result<(), Error> {
        workspace.prepare_ground_estimates()?;
        self.world.step.compiled.iter().try_for_each(|compiled| compiled.prepare(&mut workspace.context))
    }

    /// Gives a filled chunk its surface. `surroundings` has the chunk's biomes.
    pub fn run(
        &mut self,
        chunk: &mut ProtoChunk,
        surroundings: &mut Surroundings,
        biomes: &mut BiomeFinder,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        self.budget.renew();
        let (world, budget) = (&self.world, &mut self.budget);
        match world.step.compiled.as_ref().zip(self.compiled.as_mut()) {
            Some((compiled, worker)) => {
                let source = biomes.source();
                let vein_volume = world.step.vein_volume(chunk)?;
                worker.run(Site {
                    world,
                    compiled,
                    chunk,
                    vein_volume,
                    surroundings,
                    source,
                    workspace,
                    budget,
                })
            }
            None => Plain::new(world, biomes, workspace, budget).run(chunk),
        }
    }

    /// What [`run`](Self::run) does to `block`, in order, as it turns `chunk` into `finished`.
    pub fn explain(
        &mut self,
        chunk: ProtoChunk,
        finished: &ProtoChunk,
        block: [i32; 3],
        biomes: &mut BiomeFinder,
        workspace: &mut Workspace,
    ) -> Result<Vec<SurfaceCause>, Error> {
        self.budget.renew();
        Plain::new(&self.world, biomes, workspace, &mut self.budget).explain(chunk, finished, block)
    }

    /// What the rules make of `block`, which is dirt that a carver has just laid bare under air or under a fluid.
    pub fn repair(
        &mut self,
        chunk: &ProtoChunk,
        block: [i32; 3],
        is_under_fluid: bool,
        biomes: &mut BiomeFinder,
        workspace: &mut Workspace,
    ) -> Result<Option<BlockId>, Error> {
        Plain::new(&self.world, biomes, workspace, &mut self.budget).repair(chunk, block, is_under_fluid)
    }
}
