//! What a world is born with and keeps for life.

use std::collections::BTreeMap;

use super::{WorldError, WorldOptions};
use crate::generators::{Generator, GeneratorId, Registry, TestWorld, WorldSettings, world_seed};
use crate::{Error, Options, Terrain};

const LONGEST_ID: usize = 256;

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
    /// The id of the noise settings.
    pub settings: String,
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
    /// If `generator` is a test generator or `minecraft`, which have constructors of their own, or if `id`
    /// is blank, has control characters or is over 256 bytes.
    pub fn new(id: &str, generator: GeneratorId) -> Result<Self, WorldError> {
        if generator.test_world().is_some() {
            return Err(WorldError::request(format!(
                "{generator} is for test worlds, not for players' worlds"
            )));
        }
        if generator == GeneratorId::Minecraft {
            return Err(WorldError::request("a minecraft world needs the terrain of some data packs".into()));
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

    /// A world of a pack's terrain. It keeps the files that the terrain uses, so the packs may go away.
    ///
    /// # Errors
    /// If `id` is not one that [`new`](Self::new) accepts.
    pub fn minecraft(id: &str, terrain: &Terrain, seed: i64) -> Result<Self, WorldError> {
        let (game, settings) = (terrain.game(), terrain.settings().id.clone());
        let pack = StoredPack { game, settings, files: terrain.files().clone() };
        Ok(Self { seed, pack: Some(pack), ..Self::checked(id, GeneratorId::Minecraft)? })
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

/// The generator of a world. `pack` is given for `minecraft` alone.
pub(super) fn open_generator(
    id: GeneratorId,
    seed: i64,
    pack: Option<&StoredPack>,
    options: &WorldOptions,
) -> Result<Generator, Error> {
    let mut registry = Registry::new(&options.engine)?;
    if let Some(StoredPack { game, settings, files }) = pack {
        let packs = options.packs.clone().without_packs().memory("world", files.clone()).game(game).open()?;
        let engine = Options {
            dimension: None,
            preset: None,
            settings: Some(settings.clone()),
            ..options.engine.clone()
        };
        registry = registry.with_minecraft(&packs.terrain(&engine)?);
    }
    registry.open(id, seed)
}
