//! The worker that makes chunks.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use orogen_generators::minecraft::{self, HeightKind, Substance};
use rayon::prelude::*;

use crate::{Chunk, Error, Explanation, Hooks, Step, Volume};

/// One worker's maker of chunks, for a [`Terrain`](crate::Terrain) under one seed.
///
/// A clone shares the noise tables, hooks and cancellation flag, and has caches and scratch of its own.
///
/// # Errors
/// As for a [`Sampler`](crate::Sampler)'s reads.
#[derive(Clone)]
pub struct ChunkFiller {
    /// It is large, and rayon copies a worker onto the stack at each level at which it splits its work.
    filler: Box<minecraft::Filler>,
    dimension: Option<(i32, u32)>,
}

impl ChunkFiller {
    pub(crate) fn new(filler: minecraft::Filler) -> Self {
        Self { filler: Box::new(filler), dimension: None }
    }

    /// Compiles the code for [`blocks`](Self::blocks) now, so that the first chunk does not have to.
    pub fn prepare(&mut self) -> Result<(), Error> {
        Ok(self.filler.prepare_blocks()?)
    }

    /// The same for [`chunk`](Self::chunk) up to `step`.
    pub fn prepare_step(&mut self, step: Step) -> Result<(), Error> {
        Ok(self.filler.prepare(step)?)
    }

    /// The chunk at `[x, z]` as it is after `step`, with its heightmaps, the fluids that need a tick, and its biomes
    /// if the terrain has any. It has the terrain's range of y.
    ///
    /// ```
    /// use orogen::{Options, Packs, Step};
    ///
    /// let terrain = Packs::embedded().dimension(&Options::default())?.terrain(Step::Terrain)?;
    /// let chunk = terrain.filler(42).chunk([3, -7], Step::Terrain)?;
    /// assert_eq!((chunk.min_y(), chunk.height()), (terrain.min_y(), terrain.height()));
    /// # Ok::<(), orogen::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also if `step` is later than [`Terrain::step`](crate::Terrain::step).
    pub fn chunk(&mut self, position: [i32; 2], step: Step) -> Result<Chunk, Error> {
        Ok(self.filler.chunk(position, step)?)
    }

    /// As [`par_blocks`](Self::par_blocks), for [`chunk`](Self::chunk).
    pub fn par_chunks(
        &self,
        positions: &[[i32; 2]],
        step: Step,
        receive: impl Fn(Chunk) + Sync,
    ) -> Result<(), Error> {
        positions
            .par_iter()
            .try_for_each_with(self.clone(), |filler, &at| filler.chunk(at, step).map(&receive))
    }

    /// Says what the block at `[x, y, z]` in the world is after `step`, and which density, aquifer, rule or carver
    /// made it so. It takes as long as several chunks.
    ///
    /// ```
    /// use orogen::{Options, Packs, Step};
    ///
    /// let terrain = Packs::embedded().dimension(&Options::default())?.terrain(Step::Terrain)?;
    /// for cause in terrain.filler(42).explain([0, -64, 0], Step::Terrain)?.causes {
    ///     println!("{}: {}, because {}", cause.step, cause.state, cause.reason);
    /// }
    /// # Ok::<(), orogen::Error>(())
    /// ```
    ///
    /// # Errors
    /// Also if the block is above or below the terrain's chunks.
    pub fn explain(&mut self, block: [i32; 3], step: Step) -> Result<Explanation, Error> {
        Ok(self.filler.explain(block, step)?)
    }

    /// The blocks of the chunk at `[x, z]` after the noise step, with its heightmaps. It has no biomes and no ticks.
    pub fn blocks(&mut self, position: [i32; 2]) -> Result<Chunk, Error> {
        Ok(self.filler.blocks(position, self.dimension)?)
    }

    /// Makes many chunks on rayon's current pool, and hands each to `receive` on the thread that made it, in
    /// no fixed order. It stops at the first error.
    ///
    /// ```
    /// # use orogen::{Options, Packs};
    /// # let terrain = Packs::embedded().terrain(&Options::default())?;
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// terrain.filler(42).par_blocks(&[[0, 0], [0, 1], [1, 0]], |chunk| sender.send(chunk).unwrap())?;
    /// assert_eq!(receiver.try_iter().count(), 3);
    /// # Ok::<(), orogen::Error>(())
    /// ```
    pub fn par_blocks(&self, positions: &[[i32; 2]], receive: impl Fn(Chunk) + Sync) -> Result<(), Error> {
        positions.par_iter().try_for_each_with(self.clone(), |filler, &at| filler.blocks(at).map(&receive))
    }

    /// The heights of `size` columns from `min`, `step` blocks apart, x fastest. Each pair is `[x, z]`. A column
    /// with no block of that kind gives the settings' `min_y`, or the dimension's if that is greater.
    pub fn heights(
        &mut self,
        kind: HeightKind,
        min: [i32; 2],
        size: [u32; 2],
        step: u32,
        out: &mut [i32],
    ) -> Result<(), Error> {
        Ok(self.filler.heights(kind, min, size, step, out)?)
    }

    /// What [`blocks`](Self::blocks) has at each sample of `volume`, which may cross chunks.
    pub fn substances(&mut self, volume: &Volume, out: &mut [Substance]) -> Result<(), Error> {
        Ok(self.filler.substances(&volume.0, out)?)
    }

    /// Gives the chunks of [`blocks`](Self::blocks) this range of y instead of the terrain's. Terrain outside it is
    /// cut off, and blocks outside the settings' range are air.
    pub fn set_dimension(&mut self, min_y: i32, height: u32) {
        self.dimension = Some((min_y, height));
    }

    /// Replaces the hooks for blending and structures. There are none at first.
    pub fn set_hooks(&mut self, hooks: Hooks) {
        self.filler.set_hooks(hooks);
    }

    /// Switches ore veins on or off. At first they are as in the game's noise stage: on before 26.3, where
    /// the settings have them, and off from then on, where they are material rules. Those rules place
    /// their veins in [`Step::Surface`] whatever this says.
    pub fn set_ore_veins(&mut self, enabled: bool) {
        self.filler.set_ore_veins(enabled);
    }

    /// Switches the search for [`Chunk::fluid_ticks`] on or off. It is on at first.
    pub fn set_fluid_ticks(&mut self, enabled: bool) {
        self.filler.set_fluid_ticks(enabled);
    }

    /// Makes work stop with [`Error::Cancelled`] while `flag` is true. Any thread may raise it.
    pub fn set_cancel_flag(&mut self, flag: Option<Arc<AtomicBool>>) {
        self.filler.set_cancel_flag(flag);
    }
}

impl fmt::Debug for ChunkFiller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChunkFiller").field("seed", &self.filler.seed()).finish_non_exhaustive()
    }
}
