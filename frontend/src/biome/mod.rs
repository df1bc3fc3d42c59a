//! Biome sources, the biomes that they name, and the targets of the spawn search.
//!
//! Whatever differs between versions of the game leaves here as data.

mod climate;
mod load;
mod presets;

pub use self::climate::{DEPTH, PARAMETERS, QUANTA, Region, Span, quantise};
pub use self::load::LoadedBiomes;
pub use self::presets::Preset;
use crate::density::graph::{Era, NodeId};
use crate::source::json::Place;
use crate::version::GameVersion;

/// A dimension's biome source, with all that it reads.
#[derive(Clone, Debug)]
pub struct BiomeGraph {
    /// Every biome that the source can give, in order of first mention. A biome's number is its index here.
    pub palette: Vec<Biome>,
    /// How a quart gets its biome.
    pub source: Source,
    /// The router's functions that the source reads: the six of the climate, the End's erosion, or none.
    pub inputs: Vec<NodeId>,
    /// How temperature varies within a biome.
    pub weather: Weather,
}

/// What terrain needs of a biome's file.
#[derive(Clone, Debug)]
pub struct Biome {
    /// Its full id.
    pub id: String,
    /// Its base temperature, which has nothing to do with the climate's parameter of that name.
    pub temperature: f32,
    /// Whether it has the warmer patches of a frozen ocean.
    pub frozen: bool,
    /// The whole file.
    pub file: Place,
}

/// A rule that gives each quart, a cube of 4 blocks, the number of a biome.
#[derive(Clone, Debug)]
pub enum Source {
    /// The palette's only biome.
    Fixed,
    /// Diagonal bands of squares.
    Checkerboard {
        /// The biomes in turn. There is at least one.
        biomes: Vec<u16>,
        /// The base-2 logarithm of a square's side in quarts, below 32.
        shift: u32,
    },
    /// The End. Its palette is [`EndBiome::ALL`].
    End(EndTerrain),
    /// The entry that is nearest to the climate.
    MultiNoise(ParameterList),
}

/// What the End's outer biomes follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndTerrain {
    /// The router's erosion.
    Erosion,
    /// The islands themselves, as in 1.18.2.
    Islands {
        /// The source's own seed, if it has one.
        seed: Option<i64>,
    },
}

/// The End's biomes, numbered as in its palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named after its id")]
pub enum EndBiome {
    Centre,
    Highlands,
    Midlands,
    SmallIslands,
    Barrens,
}

impl EndBiome {
    /// Their ids, in order.
    pub const ALL: [&str; 5] = [
        "minecraft:the_end",
        "minecraft:end_highlands",
        "minecraft:end_midlands",
        "minecraft:small_end_islands",
        "minecraft:end_barrens",
    ];
}

/// The entries of a `multi_noise` source.
#[derive(Clone, Debug)]
pub struct ParameterList {
    /// In the order written. There is at least one.
    pub entries: Vec<ListEntry>,
    /// The most children of a node in the game's search tree, whose shape settles ties.
    pub fan_out: usize,
}

impl ParameterList {
    /// The list as `game` searches it.
    pub fn new(entries: Vec<ListEntry>, game: GameVersion) -> Self {
        let fan_out = match game.era() {
            Era::Modern => 19,
            Era::Old if game >= GameVersion::V1_19_3 => 6,
            Era::Old => 10,
        };
        Self { entries, fan_out }
    }
}

/// A biome, and a region of climates that it suits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListEntry<B = u16> {
    /// The biome's number, or in a [`Preset`] its name.
    pub biome: B,
    /// The climates.
    pub region: Region,
}

/// How temperature varies within a biome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weather {
    /// Above this y it gets colder with height.
    pub snow_line: i32,
    /// Whether the patches of frozen oceans are summed in `f32`, and not in `f64`.
    pub single_precision: bool,
}

impl Weather {
    /// The weather of `game` in a world with this sea level.
    pub fn new(game: GameVersion, sea_level: i32) -> Self {
        let snow_line = if game >= GameVersion::V1_21_2 { sea_level.wrapping_add(17) } else { 80 };
        Self { snow_line, single_precision: game.era() == Era::Modern }
    }
}

/// The climates in which the game prefers to start a player.
#[derive(Clone, Debug)]
pub struct SpawnSearch {
    /// The functions that the targets test, each once.
    pub functions: Vec<NodeId>,
    /// A place is as good as the target that it fits best. With none, there is no search.
    pub targets: Vec<SpawnTarget>,
    /// How a good fit is weighed against a long way from the origin.
    pub cost: SpawnCost,
}

/// One climate to spawn in.
#[derive(Clone, Debug)]
pub struct SpawnTarget {
    /// Indices into [`SpawnSearch::functions`], each with the values that are wanted of it.
    pub wanted: Vec<(usize, Span)>,
    /// The part of the misfit that is the same everywhere.
    pub handicap: i64,
}

/// How the spawn search counts a place's distance from the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpawnCost {
    /// It does little more than settle ties between equal fits.
    FitFirst,
    /// Its fourth power is added to the misfit.
    Quartic,
}
