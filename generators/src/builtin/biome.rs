//! The biomes, and the rules that choose among them.

/// A kind of landscape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Biome {
    /// The sea.
    Ocean,
    /// The sea in a cold climate, under ice.
    FrozenOcean,
    /// Sand beside the sea.
    Beach,
    /// Gravel beside the sea, in a cold climate.
    StonyShore,
    /// Dry land that is not cold.
    Desert,
    /// Temperate land of moderate moisture.
    Plains,
    /// Wet, temperate land.
    Forest,
    /// Serene, temperate land that is not dry.
    CherryGrove,
    /// Spooky, temperate land.
    DeadForest,
    /// Hot land of moderate moisture.
    Savanna,
    /// Hot, wet land.
    Jungle,
    /// Cold, open land.
    Tundra,
    /// Cold, wet land.
    Taiga,
    /// The mild fringe of the cold climate, where it is not dry.
    AutumnForest,
    /// High, bare stone.
    Mountains,
    /// High land in a cold climate.
    SnowyMountains,
}

impl Biome {
    /// Every biome. Stored chunks number them in this order.
    pub const ALL: &[Self] = &[
        Self::Ocean,
        Self::FrozenOcean,
        Self::Beach,
        Self::StonyShore,
        Self::Desert,
        Self::Plains,
        Self::Forest,
        Self::CherryGrove,
        Self::DeadForest,
        Self::Savanna,
        Self::Jungle,
        Self::Tundra,
        Self::Taiga,
        Self::AutumnForest,
        Self::Mountains,
        Self::SnowyMountains,
    ];

    /// The name to show to a player, such as `Cherry Grove`.
    pub fn name(self) -> &'static str {
        self.legend().0
    }

    /// The biome's red, green and blue on a map.
    pub fn color(self) -> [u8; 3] {
        self.legend().1
    }

    fn legend(self) -> (&'static str, [u8; 3]) {
        match self {
            Self::Ocean => ("Ocean", [52, 112, 188]),
            Self::FrozenOcean => ("Frozen Ocean", [158, 196, 228]),
            Self::Beach => ("Beach", [232, 216, 160]),
            Self::StonyShore => ("Stony Shore", [146, 146, 140]),
            Self::Desert => ("Desert", [226, 190, 116]),
            Self::Plains => ("Plains", [140, 190, 88]),
            Self::Forest => ("Forest", [58, 132, 62]),
            Self::CherryGrove => ("Cherry Grove", [238, 164, 198]),
            Self::DeadForest => ("Dead Forest", [104, 92, 96]),
            Self::Savanna => ("Savanna", [186, 178, 78]),
            Self::Jungle => ("Jungle", [22, 110, 58]),
            Self::Tundra => ("Tundra", [216, 226, 224]),
            Self::Taiga => ("Taiga", [74, 122, 112]),
            Self::AutumnForest => ("Autumn Forest", [214, 120, 48]),
            Self::Mountains => ("Mountains", [128, 124, 122]),
            Self::SnowyMountains => ("Snowy Mountains", [246, 248, 252]),
        }
    }
}

/// Each climate field is low below this: cold, dry or serene.
pub(super) const LOW_BELOW: f64 = 0.42;
/// Each climate field is high from this up: hot, wet or spooky.
pub(super) const HIGH_FROM: f64 = 0.58;
/// Cold land from this temperature up has turned, not frozen.
pub(super) const AUTUMN_FROM: f64 = 0.36;
/// The temperature lost for each level above the sea.
pub(super) const COOLING_PER_LEVEL: f64 = 0.02;

/// The three climate fields at one place, each from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Climate {
    pub temperature: f64,
    pub moisture: f64,
    pub spookiness: f64,
}

/// Where a place lies between the sea and the peaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relief {
    Sea,
    Shore,
    /// The level ground around the spawn, which is grass in any climate.
    Plaza,
    Inland,
    Mountain,
}

impl Climate {
    pub const MILD: Self = Self { temperature: 0.5, moisture: 0.5, spookiness: 0.5 };

    pub fn new(fields: [f32; 3]) -> Self {
        let [temperature, moisture, spookiness] = fields.map(f64::from);
        Self { temperature, moisture, spookiness }
    }

    /// The climate this many levels above the sea.
    pub fn cooled(self, levels: f64) -> Self {
        Self { temperature: self.temperature - COOLING_PER_LEVEL * levels.max(0.0), ..self }
    }

    pub fn is_cold(self) -> bool {
        self.temperature < LOW_BELOW
    }

    pub fn biome(self, relief: Relief) -> Biome {
        match (relief, self.is_cold()) {
            (Relief::Plaza, _) => Biome::Plains,
            (Relief::Sea, false) => Biome::Ocean,
            (Relief::Sea, true) => Biome::FrozenOcean,
            (Relief::Shore, false) => Biome::Beach,
            (Relief::Shore, true) => Biome::StonyShore,
            (Relief::Mountain, false) => Biome::Mountains,
            (Relief::Mountain, true) => Biome::SnowyMountains,
            (Relief::Inland, _) => self.inland_biome(),
        }
    }

    fn inland_biome(self) -> Biome {
        let dry = self.moisture < LOW_BELOW;
        let wet = self.moisture >= HIGH_FROM;
        if self.is_cold() {
            match () {
                _ if self.temperature >= AUTUMN_FROM && !dry => Biome::AutumnForest,
                _ if wet => Biome::Taiga,
                _ => Biome::Tundra,
            }
        } else if self.temperature >= HIGH_FROM {
            match () {
                _ if dry => Biome::Desert,
                _ if wet => Biome::Jungle,
                _ => Biome::Savanna,
            }
        } else {
            match () {
                _ if self.spookiness >= HIGH_FROM => Biome::DeadForest,
                _ if dry => Biome::Desert,
                _ if self.spookiness < LOW_BELOW => Biome::CherryGrove,
                _ if wet => Biome::Forest,
                _ => Biome::Plains,
            }
        }
    }
}
