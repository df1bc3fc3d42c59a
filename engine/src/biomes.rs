//! Biomes without blocks: single look-ups, maps, chunks and the spawn search.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use orogen_generators::minecraft::biomes::{BiomeFinder, BiomeSource, Reads, SpawnFinder, quart_of};
use orogen_runtime::{Program, Volume};
use rayon::prelude::*;

use crate::{Diagnostic, Dimension, Error};

/// About how many look-ups make one parallel job.
const JOB: usize = 1 << 14;

/// A dimension's biome source with the climate that it follows, for every seed and thread.
/// [`Dimension::biomes`] loads it. It is cheap to clone.
///
/// A biome is given as its index in [`ids`](Self::ids), which is the same for every seed and chunk.
///
/// ```
/// use orogen::{Options, Packs};
///
/// let biomes = Packs::embedded().dimension(&Options::default())?.biomes()?;
/// let mut sampler = biomes.sampler(42);
///
/// let here = sampler.block([100, 64, -200])?;
/// assert!(biomes.ids()[usize::from(here)].starts_with("orogen:"));
///
/// let mut map = vec![0; 64 * 64];
/// sampler.grid([-2048, -2048], [64, 64], 64, 64, &mut map)?;
/// assert!(map.iter().any(|&biome| biome != here));
/// # Ok::<(), orogen::Error>(())
/// ```
#[derive(Clone)]
pub struct Biomes(Arc<Parts>);

struct Parts {
    dimension: Dimension,
    program: Program,
    source: BiomeSource,
    spawn: SpawnFinder,
    files: BTreeMap<String, Vec<u8>>,
    warnings: Vec<Diagnostic>,
}

impl Dimension {
    /// Loads its biome source, the files of those biomes and the climate, and none of the rest of its terrain.
    ///
    /// # Errors
    /// If those files are wrong or missing, or past a limit; or if these are noise settings that no dimension uses.
    pub fn biomes(&self) -> Result<Biomes, Error> {
        let packs = &self.packs().0;
        let options = self.options().for_runtime(packs.limits())?;
        let loaded = packs.biomes(self.resolved())?;
        let program = Program::new(loaded.graph, options);
        Ok(Biomes(Arc::new(Parts {
            dimension: self.clone(),
            source: BiomeSource::new(&program, &loaded.biomes, self.extent())?,
            spawn: SpawnFinder::new(&program, loaded.spawn),
            program,
            files: loaded.files,
            warnings: Diagnostic::all(loaded.warnings),
        })))
    }
}

impl Biomes {
    /// A reader for a world's seed. It compiles nothing again, and sets up each noise when it first reads it, so a
    /// search may make one for every seed.
    pub fn sampler(&self, seed: i64) -> BiomeSampler {
        let seeded = self.0.program.seed(self.0.dimension.seed().unwrap_or(seed));
        BiomeSampler { biomes: self.clone(), finder: self.0.source.finder(&seeded, seed), quarts: Vec::new() }
    }

    /// The full id of every biome that the source can give, each once.
    pub fn ids(&self) -> &[String] {
        self.0.source.ids()
    }

    /// The y of the dimension's lowest block.
    pub fn min_y(&self) -> i32 {
        self.0.dimension.min_y()
    }

    /// The number of blocks from there up.
    pub fn height(&self) -> u32 {
        self.0.dimension.height()
    }

    /// The pack files that were read, as in [`Terrain::files`](crate::Terrain::files).
    pub fn files(&self) -> &BTreeMap<String, Vec<u8>> {
        &self.0.files
    }

    /// What is odd about those files.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// As [`Function::fallback`](crate::Function::fallback).
    pub fn fallback(&self) -> Option<&str> {
        self.0.program.fallback()
    }
}

/// One worker's reader of [`Biomes`] under one seed.
///
/// The game gives a biome to each *quart*, a cube of 4 blocks, and has three ways to ask for it:
///
/// | | |
/// |---|---|
/// | [`chunk`](Self::chunk) | What a chunk stores. |
/// | [`block`](Self::block) | What a player sees: one of the eight stored quarts around a block, so that borders are ragged. |
/// | [`look_up`](Self::look_up), [`grid`](Self::grid) | One quart by itself, as for a map. It is the cheapest, and can differ from the stored quart where two biomes suit its climate equally. |
///
/// All positions are in blocks. A clone shares the noise tables and the cancellation flag.
///
/// # Errors
/// As for a [`Sampler`](crate::Sampler)'s reads.
#[derive(Clone)]
pub struct BiomeSampler {
    biomes: Biomes,
    finder: BiomeFinder,
    quarts: Vec<[i32; 3]>,
}

impl BiomeSampler {
    /// Compiles the code for look-ups, grids and chunks now, so that the first of them does not have to.
    pub fn prepare(&mut self) -> Result<(), Error> {
        self.finder.prepare(Reads::LookUps)?;
        self.finder.prepare_grid()?;
        Ok(self.finder.prepare(Reads::Chunks)?)
    }

    /// The biome of a block, as the game shows it. Above and below the dimension, its last quarts go on.
    pub fn block(&mut self, block: [i32; 3]) -> Result<u16, Error> {
        Ok(self.finder.block(block)?)
    }

    /// The temperature at a block, in that block's biome. Below 0.15 it snows.
    pub fn temperature(&mut self, block: [i32; 3]) -> Result<f32, Error> {
        let biome = self.block(block)?;
        Ok(self.finder.source().temperature(biome).at(block))
    }

    /// The quarts that the chunk at `[x, z]` stores: 4 × [`height`](Biomes::height) / 4 × 4 of them, y fastest,
    /// then x, then z.
    pub fn chunk(&mut self, position: [i32; 2], out: &mut [u16]) -> Result<(), Error> {
        Ok(self.finder.chunk(position, out)?)
    }

    /// Looks up the quart that holds `block`.
    pub fn look_up(&mut self, block: [i32; 3]) -> Result<u16, Error> {
        Ok(self.finder.look_up(quart_of(block))?)
    }

    /// As [`look_up`](Self::look_up) for each of `blocks`, and several times cheaper a block.
    pub fn look_up_many(&mut self, blocks: &[[i32; 3]], out: &mut [u16]) -> Result<(), Error> {
        self.quarts.clear();
        self.quarts.extend(blocks.iter().copied().map(quart_of));
        Ok(self.finder.look_up_many(&self.quarts, out)?)
    }

    /// Looks up `size` blocks from `min` at the height `y`, `step` blocks apart, x fastest. Each pair is `[x, z]`.
    pub fn grid(
        &mut self,
        min: [i32; 2],
        size: [u32; 2],
        step: u32,
        y: i32,
        out: &mut [u16],
    ) -> Result<(), Error> {
        Ok(self.finder.grid(&plane(min, size, step, y)?, out)?)
    }

    /// As [`grid`](Self::grid), on rayon's current pool.
    pub fn par_grid(
        &self,
        min: [i32; 2],
        size: [u32; 2],
        step: u32,
        y: i32,
        out: &mut [u16],
    ) -> Result<(), Error> {
        let whole = plane(min, size, step, y)?;
        if out.len() != whole.samples() {
            return self.clone().grid(min, size, step, y, out);
        }
        let width = size[0] as usize;
        let rows = JOB.div_ceil(width).next_multiple_of(4);
        out.par_chunks_mut(rows * width).enumerate().try_for_each_with(self.clone(), |sampler, (job, out)| {
            let [x, _, z] = whole.position([0, 0, job * rows]);
            sampler.grid([x, z], [size[0], (out.len() / width) as u32], step, y, out)
        })
    }

    /// The `[x, z]` on which the game's search for a spawn ends: the place near the origin whose climate best fits
    /// the noise settings' `spawn_target`. The game then looks for dry ground in the chunks around it.
    pub fn spawn_search(&mut self) -> Result<[i32; 2], Error> {
        Ok(self.biomes.0.spawn.find(self.finder.context())?)
    }

    /// Makes work stop with [`Error::Cancelled`] while `flag` is true. Any thread may raise it.
    pub fn set_cancel_flag(&mut self, flag: Option<Arc<AtomicBool>>) {
        self.finder.set_cancel_flag(flag);
    }
}

fn plane([x, z]: [i32; 2], [width, length]: [u32; 2], step: u32, y: i32) -> Result<Volume, Error> {
    Ok(Volume::new([x, y, z], [width, 1, length], [step, 1, step])?)
}

impl fmt::Debug for Biomes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Biomes").field("ids", &self.ids()).finish_non_exhaustive()
    }
}

impl fmt::Debug for BiomeSampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BiomeSampler").field("biomes", &self.biomes).finish_non_exhaustive()
    }
}
