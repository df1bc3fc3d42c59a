//! Which biome each kind of the overworld's land has, by temperature and humidity.

use crate::version::GameVersion;

/// A kind of land, before the weather is known.
#[derive(Clone, Copy)]
pub(super) enum Land {
    /// Ordinary land: plains, forests and deserts.
    Middle,
    /// The same, but badlands where it is hottest.
    Hot,
    /// As `Hot`, but snowy slopes where it is coldest.
    Extreme,
    Plateau,
    /// A plateau, but snowy slopes where it is coldest.
    Upland,
    Slope,
    Peak,
    /// Windswept hills.
    Shattered,
    Beach,
    /// A beach, or ordinary land down to the water.
    Shore,
    /// These three are a windswept savanna where one can grow, and otherwise the land that they name.
    WindyMiddle,
    WindyShattered,
    WindyShore,
}

/// One band of temperature and one of humidity, each from 0 to 4.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub game: GameVersion,
    pub temperature: usize,
    pub humidity: usize,
    /// Whether weirdness reaches 0, from where some biomes give way to a variant.
    pub is_variant: bool,
}

impl Cell {
    pub fn biome(self, land: Land) -> &'static str {
        let Self { temperature, humidity, is_variant, .. } = self;
        match land {
            Land::Middle => self.middle(),
            Land::Plateau => self.plateau(),

            Land::Hot | Land::Peak if temperature == 4 => self.badlands(),
            Land::Hot => self.middle(),

            Land::Extreme | Land::Upland if temperature == 0 => self.biome(Land::Slope),
            Land::Extreme => self.biome(Land::Hot),
            Land::Upland => self.plateau(),

            Land::Slope if temperature >= 3 => self.plateau(),
            Land::Slope if humidity <= 1 => "snowy_slopes",
            Land::Slope => "grove",

            Land::Peak if temperature == 3 => "stony_peaks",
            Land::Peak => self.either("jagged_peaks", "frozen_peaks"),

            Land::Shattered if temperature >= 3 => self.middle(),
            Land::Shattered if humidity >= 3 => "windswept_forest",
            Land::Shattered if temperature == 2 || humidity == 2 => "windswept_hills",
            Land::Shattered => "windswept_gravelly_hills",

            Land::Beach if temperature == 0 => "snowy_beach",
            Land::Beach if temperature == 4 => "desert",
            Land::Beach => "beach",
            Land::Shore => self.either(self.biome(Land::Beach), self.middle()),

            Land::WindyMiddle | Land::WindyShattered | Land::WindyShore
                if is_variant && temperature >= 2 && humidity <= 3 =>
            {
                "windswept_savanna"
            }
            Land::WindyMiddle => self.middle(),
            Land::WindyShattered => self.biome(Land::Shattered),
            Land::WindyShore => self.biome(Land::Shore),
        }
    }

    fn either(self, usual: &'static str, variant: &'static str) -> &'static str {
        if self.is_variant { variant } else { usual }
    }

    fn middle(self) -> &'static str {
        match (self.temperature, self.humidity) {
            (0, 0) => self.either("snowy_plains", "ice_spikes"),
            (0, 1) => "snowy_plains",
            (0, 2) => self.either("snowy_plains", "snowy_taiga"),
            (0, 3) => "snowy_taiga",
            (0, _) => "taiga",

            (1, 0) if self.game >= GameVersion::V26_3 => self.either("plains", "dappled_forest"),
            (1, 0 | 1) => "plains",
            (1, 2) => "forest",
            (1, 3) => "taiga",
            (1, _) => self.either("old_growth_spruce_taiga", "old_growth_pine_taiga"),

            (2, 0) => self.either("flower_forest", "sunflower_plains"),
            (2, 1) => "plains",
            (2, 2) => "forest",
            (2, 3) => self.either("birch_forest", "old_growth_birch_forest"),
            (2, _) => "dark_forest",

            (3, 0 | 1) => "savanna",
            (3, 2) => self.either("forest", "plains"),
            (3, 3) => self.either("jungle", "sparse_jungle"),
            (3, _) => self.either("jungle", "bamboo_jungle"),

            _ => "desert",
        }
    }

    fn plateau(self) -> &'static str {
        let has_cherries = self.game >= GameVersion::V1_20;
        match (self.temperature, self.humidity) {
            (0, 0) => self.either("snowy_plains", "ice_spikes"),
            (0, 1 | 2) => "snowy_plains",
            (0, _) => "snowy_taiga",

            (1, 0) | (2, 0 | 1) if has_cherries => self.either("meadow", "cherry_grove"),
            (1 | 2, 0 | 1) => "meadow",
            (1, 2) => self.either("forest", "meadow"),
            (1, 3) => self.either("taiga", "meadow"),
            (1, _) => self.either("old_growth_spruce_taiga", "old_growth_pine_taiga"),

            (2, 2) => self.either("meadow", "forest"),
            (2, 3) => self.either("meadow", "birch_forest"),
            (2, _) if self.game >= GameVersion::V1_21_5 => "pale_garden",
            (2, _) if self.game >= GameVersion::V1_21_4 => self.either("dark_forest", "pale_garden"),
            (2, _) => "dark_forest",

            (3, 0 | 1) => "savanna_plateau",
            (3, 2 | 3) => "forest",
            (3, _) => "jungle",

            (_, 0 | 1) => self.either("badlands", "eroded_badlands"),
            (_, 2) => "badlands",
            _ => "wooded_badlands",
        }
    }

    fn badlands(self) -> &'static str {
        match self.humidity {
            0 | 1 if self.game >= GameVersion::V1_19 => self.either("badlands", "eroded_badlands"),
            0 | 1 => self.either("eroded_badlands", "badlands"),
            2 => "badlands",
            _ => "wooded_badlands",
        }
    }
}
