//! Rules of play that come with a generator. Orogen stores and reports them, and a host acts on them.

use serde::{Deserialize, Serialize};

use super::GeneratorId;

/// A fixed scene for a host's gameplay tests.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TestWorld {
    /// The world id that a server boots into, such as `test-flat`.
    pub id: &'static str,
    /// What lays out the scene.
    pub generator: GeneratorId,
    /// The rules that keep the scene undisturbed.
    pub settings: WorldSettings,
}

impl TestWorld {
    /// The test worlds.
    pub const ALL: &[Self] = &[
        Self::new("test-flat", GeneratorId::TestFlatV1),
        Self::new("test-bridge", GeneratorId::TestBridgeV1),
        Self::new("test-parkour", GeneratorId::TestParkourV1),
        Self::new("test-farm", GeneratorId::TestFarmV1),
    ];

    /// The test world with this world id.
    pub fn find(id: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|world| world.id == id)
    }

    const fn new(id: &'static str, generator: GeneratorId) -> Self {
        let settings = WorldSettings {
            mob_spawning: MobSpawning::NoMobs,
            mob_despawning: Occurrence::Never,
            inventory_on_death: InventoryOnDeath::KeepAll,
            dungeon_rifts: Occurrence::Never,
            building_allowed: true,
            friction: Friction { ground: 11.0, air: 1.9 },
            atmosphere: Atmosphere::Overworld,
        };
        Self { id, generator, settings }
    }
}

/// The rules of play in a world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WorldSettings {
    /// Which mobs appear by themselves.
    pub mob_spawning: MobSpawning,
    /// Whether mobs vanish when no player is near.
    pub mob_despawning: Occurrence,
    /// What a killed player respawns with.
    pub inventory_on_death: InventoryOnDeath,
    /// Whether rifts to dungeons open.
    pub dungeon_rifts: Occurrence,
    /// Whether players may place and break blocks, till and sow.
    pub building_allowed: bool,
    /// What slows players down.
    pub friction: Friction,
    /// The sky and the weather.
    pub atmosphere: Atmosphere,
}

/// Which mobs appear by themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MobSpawning {
    /// None, not even animals.
    NoMobs,
}

/// How often something happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Occurrence {
    /// Not at all.
    Never,
}

/// What a killed player respawns with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum InventoryOnDeath {
    /// Everything that they carried.
    KeepAll,
}

/// Friction on a player's horizontal velocity, per second. 0 is frictionless.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Friction {
    /// While standing on something.
    pub ground: f64,
    /// While jumping or falling.
    pub air: f64,
}

/// The sky and the weather.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Atmosphere {
    /// An open sky with day and night, a moon and stars, and clear, cloudy, foggy, rainy and stormy weather.
    Overworld,
}

/// What happens to a player who stays under water.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drowning {
    /// How long they last unharmed.
    pub after_seconds: f64,
    /// The share of their health, from 0 to 1, that each further second takes.
    pub health_lost_per_second: f64,
}

impl Drowning {
    pub(super) const IN_DEEP_WATER: Self = Self { after_seconds: 10.0, health_lost_per_second: 0.1 };
}
