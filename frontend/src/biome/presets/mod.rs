//! The two parameter lists that the game builds in code, and that no file holds.

mod overworld;
mod picks;

use super::{ListEntry, Region, Span};
use crate::version::GameVersion;

/// A built-in parameter list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    /// `minecraft:overworld`.
    Overworld,
    /// `minecraft:nether`.
    Nether,
}

/// The Nether's biomes, each with its temperature, humidity and offset.
const NETHER: [(&str, i32, i32, i32); 5] = [
    ("nether_wastes", 0, 0, 0),
    ("soul_sand_valley", 0, -5000, 0),
    ("crimson_forest", 4000, 0, 0),
    ("warped_forest", 0, 5000, 3750),
    ("basalt_deltas", -5000, 0, 1750),
];

impl Preset {
    /// The preset with this full id.
    pub fn named(id: &str) -> Option<Self> {
        match id {
            "minecraft:overworld" => Some(Self::Overworld),
            "minecraft:nether" => Some(Self::Nether),
            _ => None,
        }
    }

    /// The list in `game`, in order. Its biomes are named without their `minecraft:`.
    pub fn entries(self, game: GameVersion) -> Vec<ListEntry<&'static str>> {
        match self {
            Self::Overworld => overworld::entries(game),
            Self::Nether => Vec::from(NETHER.map(|(biome, temperature, humidity, offset)| {
                let spans = [temperature, humidity, 0, 0, 0, 0].map(Span::point);
                ListEntry { biome, region: Region { spans, offset } }
            })),
        }
    }
}

/// The spawn targets that 1.18.2 has built in: inland, and on either side of the rivers.
pub(super) fn spawn_targets() -> [Region; 2] {
    let any = overworld::ANY;
    let inland = Span::new(-1100, any.max);
    [Span::new(any.min, -1600), Span::new(1600, any.max)]
        .map(|weirdness| Region { spans: [any, any, inland, any, Span::point(0), weirdness], offset: 0 })
}
