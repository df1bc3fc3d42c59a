//! From densities to Minecraft's blocks.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use orogen_frontend::load::NamedFunction;
use orogen_frontend::terrain::{LoadedTerrain, Scope};
use orogen_generators::minecraft;

use crate::{
    BlockOrder, BlockState, Chunk, ChunkFiller, Diagnostic, Dimension, Error, Options, Packs, Precision,
    Settings, Step,
};

/// Everything that the chunks of a dimension need, for every seed and thread.
///
/// [`Dimension::terrain`] loads it up to any [`Step`]. [`Packs::terrain`] loads the noise step of some noise settings:
/// the default block and fluid, lava, aquifers, and before 26.3 ore veins. Features and structures are never placed.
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

impl Dimension {
    /// Loads the biomes, the noise step, and all else that chunks need up to `step`.
    ///
    /// # Errors
    /// If a file that those steps read is wrong or absent, or no dimension uses the settings.
    pub fn terrain(&self, step: Step) -> Result<Terrain, Error> {
        Terrain::of_dimension(self, Scope::UpTo(step))
    }

    /// Loads the noise step alone, which is enough for heights and bare blocks. It reads no biome, rule or carver.
    ///
    /// # Errors
    /// If a file that it reads is wrong or absent.
    pub fn bare_terrain(&self) -> Result<Terrain, Error> {
        Terrain::of_dimension(self, Scope::Fill)
    }
}

impl Terrain {
    pub(crate) fn load(packs: &Packs, options: &Options) -> Result<Self, Error> {
        let runtime_options = options.for_runtime(packs.0.limits())?;
        Self::new(packs.0.terrain(packs.needed_settings(options))?, runtime_options)
    }

    fn of_dimension(dimension: &Dimension, scope: Scope) -> Result<Self, Error> {
        let packs = &dimension.packs().0;
        let runtime_options = dimension.options().for_runtime(packs.limits())?;
        Self::new(packs.dimension_terrain(dimension.resolved(), scope)?, runtime_options)
    }

    fn new(loaded: LoadedTerrain, options: orogen_runtime::Options) -> Result<Self, Error> {
        Ok(Self(Arc::new(Parts {
            settings: Settings::new(&loaded.terrain.settings),
            terrain: minecraft::Terrain::new(loaded.terrain, options)?,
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
        ChunkFiller::new(self.0.terrain.filler(seed))
    }

    /// The noise settings.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Every state that its chunks can have, each once, and air first. A host can map them to its own once.
    pub fn block_states(&self) -> Vec<BlockState> {
        self.0.terrain.block_states().to_vec()
    }

    /// The id of every biome that its chunks can have, each once. [`Chunk::biomes`] are indices into it, as are
    /// those of the dimension's [`Biomes`](crate::Biomes). It is empty if only the noise step was loaded.
    pub fn biome_ids(&self) -> &[String] {
        self.0.terrain.biomes().map_or(&[], |source| source.ids())
    }

    /// Writes the index in [`block_states`](Self::block_states) of each block of `chunk`, in either order.
    ///
    /// ```
    /// use orogen::{BlockOrder, Options, Packs};
    ///
    /// let terrain = Packs::embedded().terrain(&Options::default())?;
    /// let chunk = terrain.filler(42).blocks([3, -7])?;
    /// let mut indices = vec![0; 256 * chunk.height() as usize];
    /// terrain.write_indices(&chunk, BlockOrder::Sections, &mut indices)?;
    ///
    /// let second_layer = usize::from(indices[256]);
    /// assert_eq!(&terrain.block_states()[second_layer], chunk.get([0, chunk.min_y() + 1, 0]).unwrap());
    /// # Ok::<(), orogen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `out` has not one entry for each block, or the chunk was given a state that the terrain lacks.
    pub fn write_indices(&self, chunk: &Chunk, order: BlockOrder, out: &mut [u16]) -> Result<(), Error> {
        Ok(self.0.terrain.write_indices(chunk, order, out)?)
    }

    /// The last step that its chunks can be taken to. It is never before [`Step::Noise`].
    pub fn step(&self) -> Step {
        self.0.terrain.graph().last_step
    }

    /// The y of the lowest block of its chunks: the dimension's, or after [`Packs::terrain`] the settings'.
    pub fn min_y(&self) -> i32 {
        self.0.terrain.graph().level.min_y
    }

    /// The number of blocks from there up.
    pub fn height(&self) -> u32 {
        self.0.terrain.graph().level.height.unsigned_abs()
    }

    /// The type that its densities are computed in.
    pub fn precision(&self) -> Precision {
        self.0.terrain.graph().precision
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

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terrain").field("settings", &self.0.settings).finish_non_exhaustive()
    }
}
