//! The work that `orogen bench` and the project's benchmarks time, so that one repeats the other's figures.

use std::hint::black_box;

use crate::{
    BiomeSampler, Biomes, ChunkFiller, Error, Function, Precision, Query, Sampler, Settings, SolidMask, Step,
    Terrain,
};

/// The single reads in one chunk of [`Read::Points`].
pub const POINTS: u32 = 1024;

/// The chunks that a worker makes before it is timed. They are far from all that an [`Order`] gives.
pub const WARM_UP: [[i32; 2]; 4] =
    [[-40_000, 40_000], [-40_300, 40_500], [-41_000, 40_100], [-40_700, 41_200]];

/// The width of a strip of a region, in chunks. It is narrow so that neighbours are still cached.
const STRIP: u32 = 4;

/// The side of each of [`Order::Regions`], in chunks.
const REGION_SIDE: u32 = 16;

/// Where the chunks are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    /// Far apart, so that they share nothing.
    Scattered,
    /// One square around the origin, in strips.
    Region,
    /// Squares of 16 × 16 that lie far apart, each in strips. They meet terrain as varied as scattered chunks do.
    Regions,
}

impl Order {
    /// The position of chunk number `index` out of `total`.
    pub fn position(self, index: u32, total: u32) -> [i32; 2] {
        match self {
            Self::Scattered => scattered(index),
            Self::Region => in_square(index, total.isqrt()),
            Self::Regions => {
                let area = REGION_SIDE * REGION_SIDE;
                // An odd stride, so that the squares fall in other rows and columns.
                let centre = scattered(index / area * 43);
                let offset = in_square(index % area, REGION_SIDE);
                [centre[0] + offset[0], centre[1].saturating_add(offset[1])]
            }
        }
    }
}

/// Rows of 64 chunks. The spacings are primes, so that they fall in step with no noise.
fn scattered(index: u32) -> [i32; 2] {
    let column = (index % 64) as i32;
    let row = (index / 64) as i32;
    [97 * column - 3100, row.saturating_mul(89) - 3100]
}

/// Walks a square around the origin, a strip at a time.
fn in_square(index: u32, side: u32) -> [i32; 2] {
    let row = index / STRIP;
    let x = row / side * STRIP + index % STRIP;
    let z = row % side;
    [x, z].map(|at| at as i32 - side as i32 / 2)
}

/// What is read of a density function for each chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Read {
    /// Every block's density.
    Density,
    /// Whether each block is solid.
    Solid,
    /// The 256 heights.
    Heights,
    /// [`POINTS`] single reads.
    Points,
}

/// One thread's means of doing one kind of work, compiled and ready. A clone shares the code and the noise tables,
/// and has empty caches.
#[derive(Clone)]
pub struct Worker(Task);

#[derive(Clone)]
enum Task {
    Read(Box<Reader>),
    Blocks(Box<ChunkFiller>),
    Biomes { sampler: Box<BiomeSampler>, quarts: Vec<u16> },
    Chunks { filler: Box<ChunkFiller>, step: Step },
}

impl Worker {
    /// Reads `function` over the heights of `settings`.
    pub fn reading(function: &Function, settings: &Settings, read: Read, seed: i64) -> Result<Self, Error> {
        let mut sampler = function.sampler(seed);
        sampler.prepare(match read {
            Read::Density => Query::Fill,
            Read::Solid => Query::Solid,
            Read::Heights => Query::Heights,
            Read::Points => Query::Sample,
        })?;
        Ok(Self(Task::Read(Box::new(Reader {
            read,
            sampler,
            settings: settings.clone(),
            singles: Vec::new(),
            doubles: Vec::new(),
            solid: SolidMask::default(),
        }))))
    }

    /// Makes the blocks of the noise step.
    pub fn blocks(terrain: &Terrain, seed: i64) -> Result<Self, Error> {
        let mut filler = terrain.filler(seed);
        filler.prepare()?;
        Ok(Self(Task::Blocks(Box::new(filler))))
    }

    /// Finds the biomes that a chunk stores.
    pub fn biomes(biomes: &Biomes, seed: i64) -> Result<Self, Error> {
        let mut sampler = Box::new(biomes.sampler(seed));
        sampler.prepare()?;
        // A chunk is 4 × 4 quarts wide, and a quart is 4 blocks tall.
        let quarts = vec![0; biomes.height() as usize * 4];
        Ok(Self(Task::Biomes { sampler, quarts }))
    }

    /// Makes whole chunks, from nothing through the last step that `terrain` was loaded for.
    pub fn chunks(terrain: &Terrain, seed: i64) -> Result<Self, Error> {
        let step = terrain.step();
        let mut filler = Box::new(terrain.filler(seed));
        filler.prepare_step(step)?;
        Ok(Self(Task::Chunks { filler, step }))
    }

    /// Makes a few chunks, so that its buffers exist and its code is in the processor's caches.
    pub fn warm_up(&mut self) -> Result<(), Error> {
        WARM_UP.into_iter().try_for_each(|chunk| self.run(chunk))
    }

    /// Does its work for one chunk.
    pub fn run(&mut self, chunk: [i32; 2]) -> Result<(), Error> {
        match &mut self.0 {
            Task::Read(reader) => reader.run(chunk),
            Task::Blocks(filler) => black_box(filler.blocks(chunk)).map(drop),
            Task::Biomes { sampler, quarts } => sampler.chunk(chunk, black_box(quarts)),
            Task::Chunks { filler, step } => black_box(filler.chunk(chunk, *step)).map(drop),
        }
    }

    /// How many blocks of the last chunk are above zero, if its work tells.
    pub fn last_positive(&self) -> Option<usize> {
        match &self.0 {
            Task::Read(reader) => reader.last_positive(),
            _ => None,
        }
    }
}

/// A sampler with its buffers. Only the one that its reads need ever grows.
#[derive(Clone)]
struct Reader {
    read: Read,
    sampler: Sampler,
    settings: Settings,
    singles: Vec<f32>,
    doubles: Vec<f64>,
    solid: SolidMask,
}

impl Reader {
    fn run(&mut self, chunk: [i32; 2]) -> Result<(), Error> {
        let volume = self.settings.chunk(chunk)?;
        let sampler = &mut self.sampler;
        match (self.read, sampler.function().precision()) {
            (Read::Density, Precision::Single) => {
                self.singles.resize(volume.samples(), 0.0);
                sampler.fill(&volume, black_box(&mut self.singles))
            }
            (Read::Density, Precision::Double) => {
                self.doubles.resize(volume.samples(), 0.0);
                sampler.fill(&volume, black_box(&mut self.doubles))
            }
            (Read::Solid, _) => sampler.solid(&volume, black_box(&mut self.solid)),
            (Read::Heights, _) => sampler.heights(&volume, black_box(&mut [0; 256])),
            (Read::Points, _) => (0..POINTS).try_for_each(|index| {
                black_box(sampler.sample(point(volume.min(), self.settings.height, index))).map(drop)
            }),
        }
    }

    fn last_positive(&self) -> Option<usize> {
        match self.read {
            Read::Density => {
                let singles = self.singles.iter().filter(|&&value| value > 0.0);
                let doubles = self.doubles.iter().filter(|&&value| value > 0.0);
                Some(singles.count() + doubles.count())
            }
            Read::Solid => Some(self.solid.count()),
            Read::Heights | Read::Points => None,
        }
    }
}

/// Each column has four of the points, and they spread evenly over the height. The strides are primes, which take
/// each point far from the one before it, so that no read profits from the last.
fn point([x, y, z]: [i32; 3], height: u32, index: u32) -> [i32; 3] {
    let column = index * 101 % 256;
    let rise = index * 389 % POINTS * height / POINTS;
    [x + (column % 16) as i32, y + rise as i32, z + (column / 16) as i32]
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn chunks(order: Order, total: u32) -> HashSet<[i32; 2]> {
        (0..total).map(|index| order.position(index, total)).collect()
    }

    #[test]
    fn a_region_is_a_square_with_each_chunk_once() {
        assert_eq!(chunks(Order::Region, 64), (-4..4).flat_map(|x| (-4..4).map(move |z| [x, z])).collect());
    }

    #[test]
    fn no_chunk_is_timed_twice_and_only_regions_have_neighbours() {
        for (order, total, with_neighbour) in
            [(Order::Scattered, 256, 0), (Order::Regions, 1536, 6 * 15 * 16)]
        {
            let chunks = chunks(order, total);
            assert_eq!(chunks.len(), total as usize);
            assert_eq!(chunks.iter().filter(|&&[x, z]| chunks.contains(&[x + 1, z])).count(), with_neighbour);
        }
    }

    #[test]
    fn the_points_are_distinct_blocks_of_the_chunk() {
        let points: HashSet<_> = (0..POINTS).map(|index| point([-16, -64, 32], 384, index)).collect();
        assert_eq!(points.len(), 1024);
        for [x, y, z] in points {
            assert!((-16..0).contains(&x) && (-64..320).contains(&y) && (32..48).contains(&z));
        }
    }
}
