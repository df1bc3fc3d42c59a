//! Work that is timed chunk by chunk.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use orogen::generators::{self, Generator, Registry};
use orogen::inspect::workload::{self, Read};
pub use orogen::inspect::workload::{Order, POINTS};
use orogen::{Backend, Options, Simd, Step};

use crate::world::World;

const SEED: i64 = 0;

/// What is computed for each chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// Every block's density.
    Density,
    /// Whether each block is solid.
    Solid,
    /// The 256 heights.
    Heights,
    /// Blocks, with aquifers, and before 26.3 with ore veins.
    Blocks,
    /// [`POINTS`] single reads.
    Points,
    /// The biomes that a chunk stores.
    Biomes,
    /// A whole chunk up to its surface.
    Surface,
    /// A whole chunk, through the carvers.
    Terrain,
}

impl Stage {
    /// The name that `orogen bench --stage` gives it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Density => "density",
            Self::Solid => "solid",
            Self::Heights => "heights",
            Self::Blocks => "blocks",
            Self::Points => "points",
            Self::Biomes => "biomes",
            Self::Surface => "surface",
            Self::Terrain => "terrain",
        }
    }
}

/// One stage of one world, computed in one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the fields are named after their types and options")]
pub struct Job {
    pub world: World,
    pub stage: Stage,
    pub order: Order,
    pub backend: Backend,
    pub simd: Simd,
    pub prune: bool,
}

impl Job {
    /// Scattered chunks with the default options.
    pub const fn new(world: World, stage: Stage) -> Self {
        Self { world, stage, order: Order::Scattered, backend: Backend::Jit, simd: Simd::Auto, prune: true }
    }

    /// The chunks that are timed.
    pub fn chunks(self) -> Vec<[i32; 2]> {
        let total = match (self.stage, self.order) {
            // Point reads are slow, and take few chunks so that every round can repeat them.
            (Stage::Points, _) => 8,
            (_, Order::Scattered) => 256,
            (_, Order::Region | Order::Regions) => 6 * 256,
        };
        (0..total).map(|index| self.order.position(index, total)).collect()
    }

    /// Its world and stage, such as `26.3-density`.
    pub fn name(self) -> String {
        format!("{}-{}", self.world.name(), self.stage.name())
    }

    /// Whether this machine has its packs and its instructions.
    pub fn can_run(self) -> bool {
        self.world.is_at_hand() && cpu_has(self.simd)
    }

    /// Opens the packs, loads, seeds and compiles.
    pub fn worker(self) -> Result<Worker> {
        let mut options = self.world.options();
        options.backend = self.backend;
        options.simd = self.simd;
        options.prune = self.prune;
        if let World::BuiltIn(id) = self.world {
            return Ok(Worker::BuiltIn(BuiltIn::new(Registry::new(&options)?.open(id, SEED)?)));
        }
        let reading = |read| {
            let function = self.world.function(&options)?;
            let settings = function.settings().context("the packs have no noise settings")?;
            ready(workload::Worker::reading(&function, settings, read, SEED)?, function.fallback())
        };
        let dimension = || anyhow::Ok(self.world.packs()?.dimension(&options)?);
        let chunks = |step| {
            let terrain = dimension()?.terrain(step)?;
            ready(workload::Worker::chunks(&terrain, SEED)?, terrain.fallback())
        };
        match self.stage {
            Stage::Biomes => {
                let biomes = dimension()?.biomes()?;
                ready(workload::Worker::biomes(&biomes, SEED)?, biomes.fallback())
            }
            Stage::Surface => chunks(Step::Surface),
            Stage::Terrain => chunks(Step::Terrain),
            Stage::Density => reading(Read::Density),
            Stage::Solid => reading(Read::Solid),
            Stage::Heights => reading(Read::Heights),
            Stage::Points => reading(Read::Points),
            Stage::Blocks => {
                let terrain = self.world.packs()?.terrain(&options)?;
                ready(workload::Worker::blocks(&terrain, SEED)?, terrain.fallback())
            }
        }
    }
}

/// Refuses a worker whose kernels fell back to the interpreter.
fn ready(worker: workload::Worker, fallback: Option<&str>) -> Result<Worker> {
    ensure!(fallback.is_none(), "the JIT cannot be measured: {}", fallback.unwrap_or_default());
    Ok(Worker::Pack(worker))
}

fn cpu_has(simd: Simd) -> bool {
    let mut options = Options::default();
    options.simd = simd;
    simd == Simd::Auto || World::Arithmetic.function(&options).is_ok()
}

/// The vector instructions that [`Simd::Auto`] stands for on this CPU.
pub fn widest_simd() -> Simd {
    [Simd::Avx512, Simd::Avx2].into_iter().find(|&simd| cpu_has(simd)).unwrap_or(Simd::Scalar)
}

/// One thread's means of doing a job. A clone shares the code and the noise tables, and has empty caches.
#[derive(Clone)]
pub enum Worker {
    /// Does what `orogen bench` does.
    Pack(workload::Worker),
    /// Makes the chunks of a built-in generator.
    BuiltIn(BuiltIn),
}

/// A built-in generator with one of its workers.
pub struct BuiltIn {
    generator: Generator,
    worker: generators::Worker,
}

impl BuiltIn {
    fn new(generator: Generator) -> Self {
        Self { worker: generator.worker(), generator }
    }
}

impl Clone for BuiltIn {
    fn clone(&self) -> Self {
        Self::new(self.generator.clone())
    }
}

impl Worker {
    /// A clone that has done a few chunks, far from any that are timed.
    pub fn warm(&self) -> Result<Self> {
        let mut worker = self.clone();
        worker.run(&workload::WARM_UP)?;
        Ok(worker)
    }

    /// Does the job for each of `chunks`.
    pub fn run(&mut self, chunks: &[[i32; 2]]) -> Result<()> {
        for &chunk in chunks {
            match self {
                Self::Pack(worker) => worker.run(chunk)?,
                Self::BuiltIn(built_in) => drop(black_box(built_in.worker.generate(chunk)?)),
            }
        }
        Ok(())
    }
}
