//! Work that is timed chunk by chunk.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use orogen::generators::{self, Generator, Registry};
use orogen::{Backend, ChunkFiller, Options, Precision, Query, Sampler, Settings, Simd, SolidMask};

use crate::world::World;

/// The point reads in one chunk of [`Stage::Points`].
pub const POINTS: i32 = 1024;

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
        }
    }
}

/// Where the chunks are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    /// 256 chunks that are too far apart to share anything.
    Scattered,
    /// Six squares of 16 × 16 chunks, each in strips 4 wide.
    Regions,
}

impl Order {
    /// The chunks, in order.
    pub fn chunks(self) -> Vec<[i32; 2]> {
        let scattered = (0..256).map(|index| [index % 16 * 389 - 3100, index / 16 * 353 - 2900]);
        let square = |[x, z]: [i32; 2]| {
            (0..256).map(move |index| [x + index / 64 * 4 + index % 4, z + index / 4 % 16])
        };
        match self {
            Self::Scattered => scattered.collect(),
            Self::Regions => scattered.step_by(43).flat_map(square).collect(),
        }
    }
}

/// One stage of one world, computed in one way, with the seed 0.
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

    /// The chunks that are timed. Point reads are slow, and take few so that every round can repeat them.
    pub fn chunks(self) -> Vec<[i32; 2]> {
        let stride = if self.stage == Stage::Points { 32 } else { 1 };
        self.order.chunks().into_iter().step_by(stride).collect()
    }

    /// Its world and stage, such as `26.3-density`.
    pub fn name(self) -> String {
        format!("{}-{}", self.world.name(), self.stage.name())
    }

    /// Whether this machine has its packs and its instructions.
    pub fn can_run(self) -> bool {
        self.world.is_at_hand() && cpu_has(self.simd)
    }

    /// Opens the packs, loads the function, seeds it and compiles it.
    pub fn worker(self) -> Result<Worker> {
        let mut options = self.world.options();
        (options.backend, options.simd, options.prune) = (self.backend, self.simd, self.prune);
        if let World::BuiltIn(id) = self.world {
            return Ok(Worker::Grower(Grower::new(Registry::new(&options)?.open(id, 0)?)));
        }
        let query = match self.stage {
            Stage::Density => Query::Fill,
            Stage::Solid | Stage::Heights => Query::Solid,
            Stage::Points => Query::Sample,
            Stage::Blocks => {
                let terrain = self.world.packs()?.terrain(&options)?;
                let mut filler = terrain.filler(0);
                filler.prepare()?;
                refuse_fallback(terrain.fallback())?;
                return Ok(Worker::Filler(Box::new(filler)));
            }
        };
        let function = self.world.function(&options)?;
        let mut sampler = function.sampler(0);
        sampler.prepare(query)?;
        refuse_fallback(function.fallback())?;
        let settings = function.settings().context("the packs have no noise settings")?.clone();
        let (singles, doubles, solid) = Default::default();
        Ok(Worker::Reader(Box::new(Reader { stage: self.stage, sampler, settings, singles, doubles, solid })))
    }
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

fn refuse_fallback(reason: Option<&str>) -> Result<()> {
    ensure!(reason.is_none(), "the JIT cannot be measured: {}", reason.unwrap_or_default());
    Ok(())
}

/// One thread's means of doing a job. A clone shares the code and the noise tables, and has empty caches.
#[derive(Clone)]
pub enum Worker {
    /// Makes blocks.
    Filler(Box<ChunkFiller>),
    /// Reads densities.
    Reader(Box<Reader>),
    /// Makes the chunks of a built-in generator.
    Grower(Grower),
}

/// A generator with one of its workers.
pub struct Grower {
    generator: Generator,
    worker: generators::Worker,
}

impl Grower {
    fn new(generator: Generator) -> Self {
        Self { worker: generator.worker(), generator }
    }
}

impl Clone for Grower {
    fn clone(&self) -> Self {
        Self::new(self.generator.clone())
    }
}

/// A sampler with its buffers.
#[derive(Clone)]
pub struct Reader {
    stage: Stage,
    sampler: Sampler,
    settings: Settings,
    singles: Vec<f32>,
    doubles: Vec<f64>,
    solid: SolidMask,
}

impl Worker {
    /// A clone that has done a few chunks, far from any that are timed.
    pub fn warm(&self) -> Result<Self> {
        let mut worker = self.clone();
        worker.run(&[[-40_000, 40_000], [-40_300, 40_500], [-41_000, 40_100], [-40_700, 41_200]])?;
        Ok(worker)
    }

    /// Does the job for each of `chunks`.
    pub fn run(&mut self, chunks: &[[i32; 2]]) -> Result<()> {
        for &chunk in chunks {
            match self {
                Self::Filler(filler) => drop(black_box(filler.blocks(chunk)?)),
                Self::Reader(reader) => reader.read(chunk)?,
                Self::Grower(grower) => drop(black_box(grower.worker.generate(chunk)?)),
            }
        }
        Ok(())
    }
}

impl Reader {
    fn read(&mut self, chunk: [i32; 2]) -> Result<(), orogen::Error> {
        let (volume, sampler) = (self.settings.chunk(chunk)?, &mut self.sampler);
        match self.stage {
            Stage::Solid => sampler.solid(&volume, black_box(&mut self.solid)),
            Stage::Heights => sampler.heights(&volume, black_box(&mut [0; 256])),
            Stage::Points => (0..POINTS).try_for_each(|index| {
                // Each column gets four points, and no point is near the one before.
                let ([x, y, z], column) = (volume.min(), index * 101 % 256);
                let rise = index * 389 % POINTS * volume.size()[1] as i32 / POINTS;
                black_box(sampler.sample([x + column % 16, y + rise, z + column / 16])).map(drop)
            }),
            _ if sampler.function().precision() == Precision::Single => {
                self.singles.resize(volume.samples(), 0.0);
                sampler.fill(&volume, black_box(&mut self.singles))
            }
            _ => {
                self.doubles.resize(volume.samples(), 0.0);
                sampler.fill(&volume, black_box(&mut self.doubles))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_chunk_is_timed_twice_and_only_regions_have_neighbours() {
        for (order, count, with_neighbour) in
            [(Order::Scattered, 256, 0), (Order::Regions, 1536, 6 * 15 * 16)]
        {
            let chunks: HashSet<_> = order.chunks().into_iter().collect();
            assert_eq!((order.chunks().len(), chunks.len()), (count, count));
            assert_eq!(chunks.iter().filter(|&&[x, z]| chunks.contains(&[x + 1, z])).count(), with_neighbour);
        }
    }
}
