//! From densities to Minecraft's blocks.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use orogen_frontend::density::graph::Era;
use orogen_frontend::load::{NamedFunction, Request};
use orogen_generators::minecraft::{self, HeightKind, Piece, Substance};
use rayon::prelude::*;

use crate::{
    BlockState, Chunk, Diagnostic, Error, Field, Hooks, Options, Packs, Precision, Settings, Volume,
};

/// Noise settings with everything that their blocks need, for every seed and thread. [`Packs::terrain`] loads
/// them.
///
/// The blocks are those of the game's noise stage: the default block and fluid, lava, aquifers, and before
/// 26.3 ore veins. Biomes, surface rules, carvers and features are not applied.
///
/// ```
/// use orogen::{Options, Packs};
///
/// let terrain = Packs::embedded().terrain(&Options::default())?;
/// let chunk = terrain.filler(42).blocks([3, -7])?;
///
/// let top = chunk.ocean_floor()[0] - 1;
/// assert_eq!(chunk.get([0, top, 0]).unwrap().id(), "minecraft:stone");
/// # Ok::<(), orogen::Error>(())
/// ```
#[derive(Clone)]
pub struct Terrain(pub(crate) Arc<Parts>);

pub(crate) struct Parts {
    pub terrain: minecraft::Terrain,
    pub named: Vec<NamedFunction>,
    settings: Settings,
    files: BTreeMap<String, Vec<u8>>,
    warnings: Vec<Diagnostic>,
}

impl Terrain {
    pub(crate) fn load(packs: &Packs, options: &Options) -> Result<Self, Error> {
        let runtime_options = options.for_runtime(packs.0.limits())?;
        let loaded = packs.0.load(&Request::terrain(packs.needed_settings(options)))?;
        let settings = loaded.settings.expect("the request names settings");
        Ok(Self(Arc::new(Parts {
            terrain: minecraft::Terrain::new(loaded.graph, &settings, runtime_options)?,
            settings: Settings::new(&settings)?,
            named: loaded.functions,
            files: loaded.files,
            warnings: Diagnostic::all(loaded.warnings),
        })))
    }

    pub(crate) fn inner(&self) -> &minecraft::Terrain {
        &self.0.terrain
    }

    /// Builds the noise tables for a world's seed.
    pub fn filler(&self, seed: i64) -> ChunkFiller {
        ChunkFiller { filler: self.0.terrain.filler(seed), dimension: None }
    }

    /// The noise settings.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Every state that its chunks can have, each once, and air first. A host can map them to its own once.
    pub fn block_states(&self) -> Vec<BlockState> {
        self.0.terrain.block_states()
    }

    /// The type that its densities are computed in.
    pub fn precision(&self) -> Precision {
        Precision::of(self.0.terrain.program().graph().era)
    }

    /// The game version whose rules apply, as [`Packs::game`] gives it.
    pub fn game(&self) -> String {
        self.0.terrain.settings().game.to_string()
    }

    /// The pack files that were read, by their paths. They are all that is needed to load it again:
    ///
    /// ```
    /// # use orogen::{Options, Packs};
    /// # let terrain = Packs::embedded().terrain(&Options::default())?;
    /// let packs = Packs::builder().memory("saved", terrain.files().clone()).game(terrain.game()).open()?;
    /// let again = packs.terrain(&Options::for_settings(&terrain.settings().id))?;
    /// assert_eq!(again.filler(7).blocks([0, 0])?, terrain.filler(7).blocks([0, 0])?);
    /// # Ok::<(), orogen::Error>(())
    /// ```
    pub fn files(&self) -> &BTreeMap<String, Vec<u8>> {
        &self.0.files
    }

    /// What is odd about those files. Nothing is ever logged.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// As [`Function::fallback`](crate::Function::fallback).
    pub fn fallback(&self) -> Option<&str> {
        self.0.terrain.program().fallback()
    }
}

/// One worker's maker of chunks, for a [`Terrain`] under one seed.
///
/// A clone shares the noise tables, hooks and cancellation flag, and has caches and scratch of its own.
///
/// # Errors
/// As for a [`Sampler`](crate::Sampler)'s reads.
#[derive(Clone)]
pub struct ChunkFiller {
    filler: minecraft::Filler,
    dimension: Option<(i32, u32)>,
}

impl ChunkFiller {
    /// Compiles the code for [`blocks`](Self::blocks) now, so that the first chunk does not have to.
    pub fn prepare(&mut self) -> Result<(), Error> {
        Ok(self.filler.prepare()?)
    }

    /// The chunk at `[x, z]`, with its heightmaps.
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
    /// with no block of that kind gives the settings' `min_y`.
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

    /// Gives chunks the dimension's range of y instead of the noise settings'. Terrain outside it is cut off,
    /// and blocks outside the settings' range are air.
    pub fn set_dimension(&mut self, min_y: i32, height: u32) {
        self.dimension = Some((min_y, height));
    }

    /// Replaces the hooks for blending and structures. There are none at first.
    pub fn set_hooks(&mut self, hooks: Hooks) {
        self.filler.set_hooks(hooks);
    }

    /// Switches ore veins on or off. At first they are as in the game's noise stage: on before 26.3, where
    /// the settings have them, and off from then on, where they are material rules.
    pub fn set_ore_veins(&mut self, enabled: bool) {
        self.filler.set_ore_veins(enabled);
    }

    /// Makes work stop with [`Error::Cancelled`] while `flag` is true. Any thread may raise it.
    pub fn set_cancel_flag(&mut self, flag: Option<Arc<AtomicBool>>) {
        self.filler.set_cancel_flag(flag);
    }
}

/// The game's adjustment of terrain around structures, ready to be [`Hooks::beardifier`].
///
/// ```
/// # use std::sync::Arc;
/// use orogen::{Adaptation, Beardifier, Hooks, Options, Packs, Piece};
///
/// let terrain = Packs::embedded().terrain(&Options::default())?;
/// let vault = Piece::new([4, 280, 4], [11, 285, 11], 0, Adaptation::Encapsulate);
/// let mut hooks = Hooks::default();
/// hooks.beardifier = Some(Arc::new(Beardifier::new(terrain.precision(), vec![vault], Vec::new())));
///
/// let mut filler = terrain.filler(42);
/// filler.set_hooks(hooks);
/// assert!(filler.blocks([0, 0])?.get([8, 282, 8]).unwrap().is_solid());
/// # Ok::<(), orogen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Beardifier(minecraft::Beardifier);

impl Beardifier {
    /// From the structure pieces near a chunk and the blocks of their jigsaw junctions, both in the game's order.
    pub fn new(precision: Precision, pieces: Vec<Piece>, junctions: Vec<[i32; 3]>) -> Self {
        let era = match precision {
            Precision::Single => Era::Modern,
            Precision::Double => Era::Old,
        };
        Self(minecraft::Beardifier::new(era, pieces, junctions))
    }
}

impl Field for Beardifier {
    fn sample(&self, block: [i32; 3]) -> f64 {
        self.0.sample(block)
    }

    fn bounds(&self, min: [i32; 3], max: [i32; 3]) -> Option<[f64; 2]> {
        self.0.bounds(min, max)
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terrain").field("settings", &self.0.settings).finish_non_exhaustive()
    }
}

impl fmt::Debug for ChunkFiller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChunkFiller").field("seed", &self.filler.seed()).finish_non_exhaustive()
    }
}
