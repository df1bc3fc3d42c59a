//! The names of the generators.

use std::fmt;
use std::str::FromStr;

use super::settings::{Drowning, TestWorld};
use super::{Block, materials};
use crate::chunk::BlockState;

/// A generator. A world picks one when it is created, and an id gives the same terrain in every release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum GeneratorId {
    /// `flat_v1`: a plane of grass and ocean.
    FlatV1,
    /// `hills_v1`: plateaus, ramps and cliffs.
    HillsV1,
    /// `biome_v1`: terraces with 16 biomes and their decoration.
    BiomeV1,
    /// `biome_v2`: smooth ground with 16 biomes and their decoration.
    #[default]
    BiomeV2,
    /// `test_flat_v1`: grass and nothing else.
    TestFlatV1,
    /// `test_bridge_v1`: a trench with one walkway.
    TestBridgeV1,
    /// `test_parkour_v1`: an obstacle course.
    TestParkourV1,
    /// `test_farm_v1`: wheat and bee hives.
    TestFarmV1,
    /// `minecraft`: the bare terrain of a stack of data packs, as after the game's noise step.
    Minecraft,
    /// `minecraft_v2`: a dimension of a stack of data packs, with its biomes, surface and carvers.
    MinecraftV2,
    /// `host`: any generator of the host's own. Each has an id of its own as well, and this one cannot be parsed.
    Host,
}

impl GeneratorId {
    /// Every generator that needs no data pack.
    pub const BUILT_IN: &[Self] = &[
        Self::FlatV1,
        Self::HillsV1,
        Self::BiomeV1,
        Self::BiomeV2,
        Self::TestFlatV1,
        Self::TestBridgeV1,
        Self::TestParkourV1,
        Self::TestFarmV1,
    ];

    /// The id as it is typed and stored. [`FromStr`] reads it back.
    pub fn as_str(self) -> &'static str {
        self.names().0
    }

    /// The name to show to a player.
    pub fn name(self) -> &'static str {
        self.names().1
    }

    /// The test world that this generator lays out, if it does. Such a generator ignores the seed, and is not
    /// for players' worlds.
    pub fn test_world(self) -> Option<&'static TestWorld> {
        TestWorld::ALL.iter().find(|world| world.generator == self)
    }

    /// Whether its terrain comes from data packs.
    pub fn needs_packs(self) -> bool {
        matches!(self, Self::Minecraft | Self::MinecraftV2)
    }

    /// Every state that a [built-in](Self::BUILT_IN) generator places, each once, and air first. The list is empty for
    /// the others, whose states depend on their packs or their host.
    pub fn block_states(self) -> Vec<BlockState> {
        materials::of(self).into_iter().map(Block::state).collect()
    }

    /// How players drown, where the generator has water deep enough.
    pub fn drowning(self) -> Option<Drowning> {
        (self == Self::BiomeV2).then_some(Drowning::IN_DEEP_WATER)
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::FlatV1 => ("flat_v1", "Flat World"),
            Self::HillsV1 => ("hills_v1", "Rolling Hills"),
            Self::BiomeV1 => ("biome_v1", "Terraced Biomes"),
            Self::BiomeV2 => ("biome_v2", "Biomes"),
            Self::TestFlatV1 => ("test_flat_v1", "Flat Test World"),
            Self::TestBridgeV1 => ("test_bridge_v1", "Voxel Bridge Test World"),
            Self::TestParkourV1 => ("test_parkour_v1", "Parkour Test World"),
            Self::TestFarmV1 => ("test_farm_v1", "Farm Test World"),
            Self::Minecraft => ("minecraft", "Minecraft"),
            Self::MinecraftV2 => ("minecraft_v2", "Minecraft with Biomes"),
            Self::Host => ("host", "The Host's Own"),
        }
    }

    fn all() -> impl Iterator<Item = Self> {
        Self::BUILT_IN.iter().copied().chain([Self::Minecraft, Self::MinecraftV2])
    }
}

/// Says that some text is not a generator's id, and which ones are.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "there is no generator {0:?}; the generators are {known}",
    known = GeneratorId::all().map(GeneratorId::as_str).collect::<Vec<_>>().join(", ")
)]
pub struct UnknownGenerator(String);

impl FromStr for GeneratorId {
    type Err = UnknownGenerator;

    fn from_str(text: &str) -> Result<Self, UnknownGenerator> {
        Self::all().find(|id| id.as_str() == text).ok_or_else(|| UnknownGenerator(text.to_owned()))
    }
}

impl fmt::Display for GeneratorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
