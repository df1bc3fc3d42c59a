//! What a world is born with and keeps for life.

use std::collections::BTreeMap;

use orogen_frontend::source::pack::full_id;

use super::{WorldError, WorldOptions};
use crate::generators::{Generator, GeneratorId, Registry, TestWorld, WorldSettings, world_seed};
use crate::{Dimension, Error, Options, Step, Terrain};

const LONGEST_ID: usize = 256;

/// The first format, which every release reads.
const FIRST_FORMAT: u32 = 1;
/// The format that added dimensions, and biomes in three dimensions.
pub(super) const FORMAT_WITH_DIMENSIONS: u32 = 2;

/// A world that is yet to be created.
#[derive(Clone, Debug)]
pub struct NewWorld {
    pub(super) id: String,
    pub(super) generator: GeneratorId,
    pub(super) seed: i64,
    pub(super) settings: Option<WorldSettings>,
    pub(super) pack: Option<StoredPack>,
}

/// All that is needed to load a [`Terrain`] again.
#[derive(Clone, Debug)]
pub(super) struct StoredPack {
    pub game: String,
    /// These three are as in [`Options`]. The generator `minecraft` has only the settings.
    pub dimension: Option<String>,
    pub preset: Option<String>,
    pub settings: Option<String>,
    pub files: BTreeMap<String, Vec<u8>>,
}

/// The facts about a stored world that never change.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldInfo {
    /// The world's id. It is any text, so keep it out of paths.
    pub id: String,
    /// What makes its chunks.
    pub generator: GeneratorId,
    /// The seed of its noise.
    pub seed: i64,
    /// The rules of play that came with its generator, if any did.
    pub settings: Option<WorldSettings>,
    /// The id of the dimension that it shows, if its generator is `minecraft_v2`.
    pub dimension: Option<String>,
    /// The y of the lowest block.
    pub min_y: i32,
    /// The height in blocks.
    pub height: u32,
    /// The version of the stored format.
    pub format: u32,
}

impl WorldInfo {
    /// The y of its lowest and highest section, as a [`Streamer`](crate::stream::Streamer) wants them.
    pub fn sections(&self) -> std::ops::RangeInclusive<i32> {
        let lowest = self.min_y >> 4;
        lowest..=lowest + (self.height / 16) as i32 - 1
    }
}

impl NewWorld {
    /// A world for players, whose noise is seeded by `id`.
    ///
    /// # Errors
    /// If `generator` is a test generator or needs packs, which have constructors of their own, or if `id`
    /// is blank, has control characters or is over 256 bytes.
    pub fn new(id: &str, generator: GeneratorId) -> Result<Self, WorldError> {
        if generator.test_world().is_some() {
            return Err(WorldError::request(format!(
                "{generator} is for test worlds, not for players' worlds"
            )));
        }
        if generator.needs_packs() {
            return Err(WorldError::request(format!(
                "a {generator} world needs the terrain of some data packs"
            )));
        }
        Self::checked(id, generator)
    }

    /// A copy of a test world, with its scene and its rules of play. Offer this to admins only.
    ///
    /// # Errors
    /// If `id` is not one that [`new`](Self::new) accepts.
    pub fn test_copy(id: &str, original: &TestWorld) -> Result<Self, WorldError> {
        Ok(Self { settings: Some(original.settings), ..Self::checked(id, original.generator)? })
    }

    /// A world of a pack's bare terrain, as after the noise step. It keeps the files that the terrain uses, so the
    /// packs may go away.
    ///
    /// # Errors
    /// If `id` is not one that [`new`](Self::new) accepts.
    pub fn minecraft(id: &str, terrain: &Terrain, seed: i64) -> Result<Self, WorldError> {
        let pack = StoredPack {
            game: terrain.game(),
            dimension: None,
            preset: None,
            settings: Some(terrain.settings().id.clone()),
            files: terrain.files().clone(),
        };
        Ok(Self { seed, pack: Some(pack), ..Self::checked(id, GeneratorId::Minecraft)? })
    }

    /// A world of a dimension's finished terrain, with its biomes, surface and carvers. It keeps the files that
    /// those use, so the packs may go away.
    ///
    /// # Errors
    /// If `id` is not one that [`new`](Self::new) accepts, or the dimension's terrain does not load.
    pub fn minecraft_v2(id: &str, dimension: &Dimension, seed: i64) -> Result<Self, WorldError> {
        let terrain = dimension.terrain(Step::Terrain)?;
        let pack = StoredPack {
            game: terrain.game(),
            dimension: dimension.id().map(str::to_owned),
            preset: dimension.options().preset.as_deref().map(full_id),
            settings: dimension.options().settings.as_deref().map(full_id),
            files: terrain.files().clone(),
        };
        Ok(Self { seed, pack: Some(pack), ..Self::checked(id, GeneratorId::MinecraftV2)? })
    }

    /// The facts about the world that `generator` will make.
    pub(super) fn info(&self, generator: &Generator) -> WorldInfo {
        let dimension = self.pack.as_ref().and_then(|pack| pack.dimension.clone());
        WorldInfo {
            id: self.id.clone(),
            generator: self.generator,
            seed: self.seed,
            settings: self.settings,
            format: if dimension.is_some() { FORMAT_WITH_DIMENSIONS } else { FIRST_FORMAT },
            dimension,
            min_y: generator.min_y(),
            height: generator.height(),
        }
    }

    /// The id that the world will have.
    pub fn id(&self) -> &str {
        &self.id
    }

    fn checked(id: &str, generator: GeneratorId) -> Result<Self, WorldError> {
        if id.trim().is_empty() || id.len() > LONGEST_ID || id.contains(char::is_control) {
            return Err(WorldError::request(format!(
                "a world's id must be one line of text, not blank, and at most {LONGEST_ID} bytes"
            )));
        }
        Ok(Self { id: id.into(), generator, seed: world_seed(id), settings: None, pack: None })
    }
}

/// The generator of a world. `pack` is given for those that need packs.
pub(super) fn open_generator(
    id: GeneratorId,
    seed: i64,
    pack: Option<&StoredPack>,
    options: &WorldOptions,
) -> Result<Generator, Error> {
    let registry = Registry::new(&options.engine)?;
    let Some(pack) = pack else { return registry.open(id, seed) };
    let stored_files = options.packs.clone().without_packs().memory("world", pack.files.clone());
    let packs = stored_files.game(&pack.game).open()?;
    let engine = Options {
        dimension: pack.dimension.clone(),
        preset: pack.preset.clone(),
        settings: pack.settings.clone(),
        ..options.engine.clone()
    };
    let registry = match id {
        GeneratorId::MinecraftV2 => registry.with_minecraft_v2(&packs.dimension(&engine)?)?,
        _ => registry.with_minecraft(&packs.terrain(&engine)?),
    };
    registry.open(id, seed)
}
