//! What a world is born with and keeps for life.

use std::collections::BTreeMap;

use orogen_frontend::source::pack::{full_id, is_valid_id};

use super::{WorldError, WorldOptions};
use crate::generators::{Generator, GeneratorId, Registry, TestWorld, WorldSettings, world_seed};
use crate::{Dimension, Error, Options, Packs, PacksBuilder, Step, Terrain};

const LONGEST_ID: usize = 256;

/// The first format, which every release reads.
const FIRST_FORMAT: u32 = 1;
/// The format that added dimensions, biomes in three dimensions, and the generators of hosts.
pub(super) const FORMAT_WITH_DIMENSIONS: u32 = 2;

/// A world that is yet to be created.
#[derive(Clone, Debug)]
pub struct NewWorld {
    pub(super) id: String,
    pub(super) generator: GeneratorId,
    pub(super) host_generator: Option<String>,
    pub(super) seed: i64,
    pub(super) settings: Option<WorldSettings>,
    pub(super) pack: Option<StoredPack>,
}

/// All that is needed to load a [`Terrain`] again.
#[derive(Clone, Debug)]
pub(crate) struct StoredPack {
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
    /// The [id](crate::generators::HostGenerator::id) of the host's generator, if that is what makes them.
    pub host_generator: Option<String>,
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

    /// The id of its generator as it is stored, whether that is Orogen's or a host's.
    pub fn generator_id(&self) -> &str {
        self.host_generator.as_deref().unwrap_or(self.generator.as_str())
    }

    pub(super) fn open_generator(
        &self,
        pack: Option<&StoredPack>,
        options: &WorldOptions,
    ) -> Result<Generator, Error> {
        open_generator(self.generator, self.host_generator.as_deref(), self.seed, pack, options)
    }
}

impl NewWorld {
    /// A world for players, whose noise is seeded by `id`.
    ///
    /// # Errors
    /// If `generator` is a test generator, needs packs or is the host's, which have constructors of their own, or if
    /// `id` is blank, has control characters or is over 256 bytes.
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
        if generator == GeneratorId::Host {
            return Err(WorldError::request("a host's generator is named by its own id".to_owned()));
        }
        Self::checked(id, generator)
    }

    /// A world that is made by the host's own generator with the id `generator`. Create and open it with that among
    /// [`WorldOptions::generators`].
    ///
    /// # Errors
    /// If `id` is not one that [`new`](Self::new) accepts, or `generator` is not like `my_server:islands_v1`.
    pub fn host(id: &str, generator: &str, seed: i64) -> Result<Self, WorldError> {
        if !is_host_generator(generator) {
            return Err(WorldError::request(format!(
                "the id of a host's generator needs a namespace, like my_server:islands_v1, and may hold only \
                 lower-case letters, digits, `_`, `-`, `.` and `/`; {generator:?} does not fit"
            )));
        }
        Ok(Self { seed, host_generator: Some(generator.to_owned()), ..Self::checked(id, GeneratorId::Host)? })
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
        let fits_first_format = dimension.is_none() && self.host_generator.is_none();
        WorldInfo {
            id: self.id.clone(),
            generator: self.generator,
            host_generator: self.host_generator.clone(),
            seed: self.seed,
            settings: self.settings,
            format: if fits_first_format { FIRST_FORMAT } else { FORMAT_WITH_DIMENSIONS },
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
        Ok(Self {
            id: id.into(),
            generator,
            host_generator: None,
            seed: world_seed(id),
            settings: None,
            pack: None,
        })
    }
}

/// Whether `id` is fit for a host's generator. No id of Orogen's has a namespace.
pub(super) fn is_host_generator(id: &str) -> bool {
    id.split_once(':').is_some_and(|(namespace, name)| !namespace.is_empty() && !name.is_empty())
        && is_valid_id(id)
}

/// The generator of a world. `host` is given for one of the host's, and `pack` for those that need packs.
pub(super) fn open_generator(
    id: GeneratorId,
    host: Option<&str>,
    seed: i64,
    pack: Option<&StoredPack>,
    options: &WorldOptions,
) -> Result<Generator, Error> {
    if let Some(host) = host {
        let absent =
            || Error::Request(format!("the world needs the generator {host}, which this program lacks"));
        let found = options.generators.iter().find(|generator| generator.id() == host);
        return Generator::of_host(found.ok_or_else(absent)?.clone(), seed);
    }
    let registry = Registry::new(&options.engine)?;
    let Some(pack) = pack else { return registry.open(id, seed) };
    let builder = options.packs.clone();
    let engine = pack.choose(options.engine.clone());
    let registry = match id {
        GeneratorId::MinecraftV2 => registry.with_minecraft_v2(&pack.open(builder)?.dimension(&engine)?)?,
        // Such a world may be older than the limit `growth`, and must go on growing.
        _ => registry.with_minecraft(&pack.open(builder.with_any_growth())?.terrain(&engine)?),
    };
    registry.open(id, seed)
}

impl StoredPack {
    /// The stored files, with the limits and node types of `builder`.
    pub fn open(&self, builder: PacksBuilder) -> Result<Packs, Error> {
        builder.without_packs().memory("world", self.files.clone()).game(&self.game).open()
    }

    /// `options`, made to choose the world's terrain.
    pub fn choose(&self, options: Options) -> Options {
        Options {
            dimension: self.dimension.clone(),
            preset: self.preset.clone(),
            settings: self.settings.clone(),
            ..options
        }
    }
}
