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
