//! Ids, and the files that they name.

use crate::density::graph::Era;
use crate::version::GameVersion;

/// The first format in which the folder of block tags is named in the singular.
const SINGULAR_TAG_FOLDERS: u32 = 43;

/// A kind of file that ids name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "each is named after its folder")]
pub enum Registry {
    DensityFunction,
    Noise,
    NoiseSettings,
    MaterialRule,
    MaterialCondition,
    Dimension,
    DimensionType,
    WorldPreset,
    Biome,
    ParameterList,
    /// Carvers up to 26.2.
    ConfiguredCarver,
    /// Carvers from 26.3.
    Carver,
    /// Block tags before 1.21.
    BlocksTag,
    BlockTag,
    BiomeTag,
    ConfiguredCarverTag,
    CarverTag,
}

/// What the members of a tag are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is named after its members")]
pub enum TagKind {
    Block,
    Biome,
    Carver,
}

impl TagKind {
    /// Where `game` looks for tags of this kind.
    pub fn registry(self, game: GameVersion) -> Registry {
        match (self, game.era()) {
            (Self::Block, _) if game.major < SINGULAR_TAG_FOLDERS => Registry::BlocksTag,
            (Self::Block, _) => Registry::BlockTag,
            (Self::Biome, _) => Registry::BiomeTag,
            (Self::Carver, Era::Old) => Registry::ConfiguredCarverTag,
            (Self::Carver, Era::Modern) => Registry::CarverTag,
        }
    }

    /// Where `game` looks for the members' own files. Blocks have none: they are in the game's code.
    pub fn members(self, game: GameVersion) -> Option<Registry> {
        match self {
            Self::Block => None,
            Self::Biome => Some(Registry::Biome),
            Self::Carver => Some(Registry::carvers(game)),
        }
    }
}

impl Registry {
    /// Every registry that Orogen reads.
    pub const ALL: [Self; 17] = [
        Self::DensityFunction,
        Self::Noise,
        Self::NoiseSettings,
        Self::MaterialRule,
        Self::MaterialCondition,
        Self::Dimension,
        Self::DimensionType,
        Self::WorldPreset,
        Self::Biome,
        Self::ParameterList,
        Self::ConfiguredCarver,
        Self::Carver,
        Self::BlocksTag,
        Self::BlockTag,
        Self::BiomeTag,
        Self::ConfiguredCarverTag,
        Self::CarverTag,
    ];

    /// Where `game` looks for carvers.
    pub fn carvers(game: GameVersion) -> Self {
        match game.era() {
            Era::Old => Self::ConfiguredCarver,
            Era::Modern => Self::Carver,
        }
    }

    /// Its folder under `data/<namespace>`.
    pub fn folder(self) -> &'static str {
        match self {
            Self::DensityFunction => "worldgen/density_function",
            Self::Noise => "worldgen/noise",
            Self::NoiseSettings => "worldgen/noise_settings",
            Self::MaterialRule => "worldgen/material_rule",
            Self::MaterialCondition => "worldgen/material_condition",
            Self::Dimension => "dimension",
            Self::DimensionType => "dimension_type",
            Self::WorldPreset => "worldgen/world_preset",
            Self::Biome => "worldgen/biome",
            Self::ParameterList => "worldgen/multi_noise_biome_source_parameter_list",
            Self::ConfiguredCarver => "worldgen/configured_carver",
            Self::Carver => "worldgen/carver",
            Self::BlocksTag => "tags/blocks",
            Self::BlockTag => "tags/block",
            Self::BiomeTag => "tags/worldgen/biome",
            Self::ConfiguredCarverTag => "tags/worldgen/configured_carver",
            Self::CarverTag => "tags/worldgen/carver",
        }
    }

    /// What a message calls one of its files.
    pub fn noun(self) -> &'static str {
        match self {
            Self::DensityFunction => "density function",
            Self::Noise => "noise",
            Self::NoiseSettings => "noise settings",
            Self::MaterialRule => "material rule",
            Self::MaterialCondition => "material condition",
            Self::Dimension => "dimension",
            Self::DimensionType => "dimension type",
            Self::WorldPreset => "world preset",
            Self::Biome => "biome",
            Self::ParameterList => "parameter list",
            Self::ConfiguredCarver | Self::Carver => "carver",
            Self::BlocksTag | Self::BlockTag => "block tag",
            Self::BiomeTag => "biome tag",
            Self::ConfiguredCarverTag | Self::CarverTag => "carver tag",
        }
    }

    /// Whether it holds tags, whose files add to those of earlier packs instead of replacing them.
    pub fn is_tags(self) -> bool {
        self.folder().starts_with("tags/")
    }

    /// Whether its files decide the shape of the land. In a download with several packs, they mark the one
    /// that is meant.
    pub(super) fn shapes_terrain(self) -> bool {
        let dresses_it =
            matches!(self, Self::Biome | Self::ParameterList | Self::ConfiguredCarver | Self::Carver);
        !dresses_it && !self.is_tags()
    }

    /// The path in a pack of the file that defines `id`.
    pub fn path(self, id: &str) -> String {
        let (namespace, path) = split(id);
        format!("data/{namespace}/{}/{path}.json", self.folder())
    }
}

/// The namespace and path of `id`.
pub(super) fn split(id: &str) -> (&str, &str) {
    match id.split_once(':') {
        Some(("", path)) => ("minecraft", path),
        Some(parts) => parts,
        None => ("minecraft", id),
    }
}

/// `id` with its namespace, which is `minecraft` if it names none.
pub fn full_id(id: &str) -> String {
    let (namespace, path) = split(id);
    format!("{namespace}:{path}")
}

/// Whether `id` has a path, and only the characters that the game allows.
pub fn is_valid_id(id: &str) -> bool {
    let (namespace, path) = split(id);
    is_valid_name(namespace) && !path.is_empty() && path.split('/').all(is_valid_name)
}

/// Whether `name` may be a namespace, or one step of a path.
pub(super) fn is_valid_name(name: &str) -> bool {
    name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-' | b'.'))
}
