//! Noise settings of both eras.

use std::collections::BTreeMap;

use crate::block::BlockState;
use crate::density::graph::{Era, NodeId, Slides};
use crate::dimension::Extent;
use crate::version::GameVersion;

/// A noise settings file, with those of its functions that were asked for.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The file's full id.
    pub id: String,
    /// Whose rules it was read by.
    pub game: GameVersion,
    /// The lowest block, a multiple of 16.
    pub min_y: i32,
    /// The number of blocks from there up, a multiple of 16.
    pub height: i32,
    /// A cell's width and height in blocks. The old era alone has them.
    pub cell: Option<[i32; 2]>,
    /// The default fluid fills open blocks below this height.
    pub sea_level: i32,
    /// What solid ground is made of.
    pub default_block: BlockState,
    /// What seas are made of.
    pub default_fluid: BlockState,
    /// Whether noises are seeded from the legacy random source.
    pub legacy_random_source: bool,
    /// The old era's `aquifers_enabled`, or whether a modern file has `aquifers`.
    pub aquifers_enabled: bool,
    /// The old era's `ore_veins_enabled`. It is false in the modern era, whose veins are material rules.
    pub ore_veins_enabled: bool,
    /// The slides of 1.18.2.
    pub slides: Option<Slides>,
    /// The entries that were loaded.
    pub entries: BTreeMap<Entry, NodeId>,
}

impl Settings {
    /// The heights that the settings have terrain at.
    pub fn extent(&self) -> Extent {
        Extent { min_y: self.min_y, height: self.height }
    }

    /// The function of `entry`, if the file has it and it was loaded.
    pub fn entry(&self, entry: Entry) -> Option<NodeId> {
        self.entries.get(&entry).copied()
    }
}

/// A function of a noise settings file. The four aquifer noises are the same entries in both eras.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the variants carry the names that packs use")]
pub enum Entry {
    Temperature,
    Vegetation,
    Continents,
    Erosion,
    Depth,
    Ridges,
    FinalDensity,
    Barrier,
    FluidLevelFloodedness,
    FluidLevelSpread,
    Lava,
    // The modern era alone.
    ChunkSurfaceLevel,
    Exclusion,
    SurfaceLevel,
    // The old era alone. A router needs only one of the first two.
    PreliminarySurfaceLevel,
    InitialDensityWithoutJaggedness,
    VeinToggle,
    VeinRidged,
    VeinGap,
}

const ROUTER: Option<&str> = Some("noise_router");
const AQUIFERS: Option<&str> = Some("aquifers");

/// Each entry's key, and the object that holds it in the old era and in the modern one.
const PLACES: [(Entry, &str, Option<&str>, Option<&str>); 19] = [
    (Entry::Temperature, "temperature", ROUTER, ROUTER),
    (Entry::Vegetation, "vegetation", ROUTER, ROUTER),
    (Entry::Continents, "continents", ROUTER, ROUTER),
    (Entry::Erosion, "erosion", ROUTER, ROUTER),
    (Entry::Depth, "depth", ROUTER, ROUTER),
    (Entry::Ridges, "ridges", ROUTER, ROUTER),
    (Entry::FinalDensity, "final_density", ROUTER, ROUTER),
    (Entry::Barrier, "barrier", ROUTER, AQUIFERS),
    (Entry::FluidLevelFloodedness, "fluid_level_floodedness", ROUTER, AQUIFERS),
    (Entry::FluidLevelSpread, "fluid_level_spread", ROUTER, AQUIFERS),
    (Entry::Lava, "lava", ROUTER, AQUIFERS),
    (Entry::ChunkSurfaceLevel, "chunk_surface_level", None, ROUTER),
    (Entry::Exclusion, "exclusion", None, AQUIFERS),
    (Entry::SurfaceLevel, "surface_level", None, AQUIFERS),
    (Entry::PreliminarySurfaceLevel, "preliminary_surface_level", ROUTER, None),
    (Entry::InitialDensityWithoutJaggedness, "initial_density_without_jaggedness", ROUTER, None),
    (Entry::VeinToggle, "vein_toggle", ROUTER, None),
    (Entry::VeinRidged, "vein_ridged", ROUTER, None),
    (Entry::VeinGap, "vein_gap", ROUTER, None),
];

impl Entry {
    /// The entries that files of `era` can have.
    pub fn all(era: Era) -> impl Iterator<Item = Self> {
        PLACES.iter().map(|place| place.0).filter(move |entry| entry.section(era).is_some())
    }

    /// The entry at a path such as `noise_router.depth`, as either era spells it.
    pub fn from_path(path: &str) -> Option<Self> {
        let (section, key) = path.split_once('.')?;
        let place = PLACES.iter().find(|place| place.1 == key)?;
        [place.2, place.3].contains(&Some(section)).then_some(place.0)
    }

    /// Its path in a file of `era`, such as `noise_router.depth`.
    pub fn path(self, era: Era) -> Option<String> {
        self.section(era).map(|section| format!("{section}.{}", self.key()))
    }

    /// Its key, such as `depth`.
    pub fn key(self) -> &'static str {
        PLACES[self as usize].1
    }

    pub(crate) fn section(self, era: Era) -> Option<&'static str> {
        match era {
            Era::Old => PLACES[self as usize].2,
            Era::Modern => PLACES[self as usize].3,
        }
    }
}
