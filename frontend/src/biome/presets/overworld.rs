//! The overworld's list: where in the space of climates each kind of land lies.
//!
//! Weirdness is cut into slices, which run from valleys up to peaks and down again. In a slice, continentalness
//! and erosion choose a kind of land, and [`Cell`] turns that into a biome for each temperature and humidity.

use super::picks::{Cell, Land};
use crate::biome::{ListEntry, Region, Span};
use crate::version::GameVersion;

pub(super) const ANY: Span = Span::new(-10_000, 10_000);

/// The edges of each parameter's bands.
const TEMPERATURES: [i32; 6] = [-10_000, -4500, -1500, 2000, 5500, 10_000];
const HUMIDITIES: [i32; 6] = [-10_000, -3500, -1000, 1000, 3000, 10_000];
const CONTINENTS: [i32; 8] = [-12_000, -10_500, -4550, -1900, -1100, 300, 3000, 10_000];
const EROSIONS: [i32; 8] = [-10_000, -7799, -3750, -2225, 500, 4500, 5500, 10_000];
const WEIRDNESSES: [i32; 14] =
    [-10_000, -9333, -7666, -5666, -4000, -2666, -500, 500, 2666, 4000, 5666, 7666, 9333, 10_000];

/// The bands of continentalness. The last three are inland.
const MUSHROOM: usize = 0;
const DEEP_OCEAN: usize = 1;
const OCEAN: usize = 2;
const COAST: usize = 3;
const NEAR: usize = 4;
const MID: usize = 5;
const FAR: usize = 6;

/// The deep ocean and the shallow one, for each band of temperature.
const OCEANS: [[&str; 2]; 5] = [
    ["deep_frozen_ocean", "frozen_ocean"],
    ["deep_cold_ocean", "cold_ocean"],
    ["deep_ocean", "ocean"],
    ["deep_lukewarm_ocean", "lukewarm_ocean"],
    ["warm_ocean", "warm_ocean"],
];

/// The first and the last of some neighbouring bands.
type Bands = [usize; 2];

/// A kind of land, with its bands of continentalness and of erosion.
type Row = (Land, Bands, Bands);

/// A biome that ignores humidity, with its bands of temperature, continentalness and erosion.
type Fixture = (&'static str, Bands, Bands, Bands);

/// How high the land of a slice of weirdness is.
#[derive(Clone, Copy)]
enum Relief {
    Valley,
    Low,
    Mid,
    High,
    Peak,
}

const SLICES: [Relief; 13] = {
    use Relief::{High, Low, Mid, Peak, Valley};
    [Mid, High, Peak, High, Mid, Low, Valley, Low, Mid, High, Peak, High, Mid]
};

pub(super) fn entries(game: GameVersion) -> Vec<ListEntry<&'static str>> {
    let mut list = List::default();
    list.add_surface("mushroom_fields", [ANY, ANY, band(&CONTINENTS, MUSHROOM), ANY, ANY]);
    for (temperature, [deep, shallow]) in OCEANS.into_iter().enumerate() {
        let temperature = band(&TEMPERATURES, temperature);
        list.add_surface(deep, [temperature, ANY, band(&CONTINENTS, DEEP_OCEAN), ANY, ANY]);
        list.add_surface(shallow, [temperature, ANY, band(&CONTINENTS, OCEAN), ANY, ANY]);
    }
    for (slice, relief) in SLICES.into_iter().enumerate() {
        list.add_slice(game, relief, band(&WEIRDNESSES, slice));
    }
    list.add_caves(game);
    list.0
}

fn band(edges: &[i32], band: usize) -> Span {
    bands(edges, [band, band])
}

fn bands(edges: &[i32], [first, last]: Bands) -> Span {
    Span::new(edges[first], edges[last + 1])
}

#[derive(Default)]
struct List(Vec<ListEntry<&'static str>>);

impl List {
    fn add(&mut self, biome: &'static str, spans: [Span; 6]) {
        self.0.push(ListEntry { biome, region: Region { spans, offset: 0 } });
    }

    /// A biome of the surface is also found far below it, under the caves. `spans` lacks only the depth.
    fn add_surface(&mut self, biome: &'static str, spans: [Span; 5]) {
        let [temperature, humidity, continents, erosion, weirdness] = spans;
        for depth in [0, 10_000] {
            self.add(biome, [temperature, humidity, continents, erosion, Span::point(depth), weirdness]);
        }
    }

    fn add_slice(&mut self, game: GameVersion, relief: Relief, weirdness: Span) {
        for (biome, temperature, continents, erosion) in relief.fixtures(game) {
            let temperature = bands(&TEMPERATURES, temperature);
            let continents = bands(&CONTINENTS, continents);
            self.add_surface(biome, [temperature, ANY, continents, bands(&EROSIONS, erosion), weirdness]);
        }
        for temperature in 0..5 {
            for humidity in 0..5 {
                let cell = Cell { game, temperature, humidity, is_variant: weirdness.max >= 0 };
                for (land, continents, erosion) in relief.rows(cell) {
                    let spans = [
                        band(&TEMPERATURES, temperature),
                        band(&HUMIDITIES, humidity),
                        bands(&CONTINENTS, continents),
                        bands(&EROSIONS, erosion),
                        weirdness,
                    ];
                    self.add_surface(cell.biome(land), spans);
                }
            }
        }
    }

    fn add_caves(&mut self, game: GameVersion) {
        let underground = Span::new(2000, 9000);
        self.add("dripstone_caves", [ANY, ANY, Span::new(8000, 10_000), ANY, underground, ANY]);
        self.add("lush_caves", [ANY, Span::new(7000, 10_000), ANY, ANY, underground, ANY]);
        if game >= GameVersion::V26_2 {
            let continents = Span::new(-1900, 5500);
            let weirdness = Span::new(-11_000, -8500);
            self.add(
                "sulfur_caves",
                [ANY, ANY, continents, bands(&EROSIONS, [5, 6]), underground, weirdness],
            );
        }
        if game >= GameVersion::V1_19 {
            self.add("deep_dark", [ANY, ANY, ANY, bands(&EROSIONS, [0, 1]), Span::point(11_000), ANY]);
        }
    }
}

impl Relief {
    /// Stony shores, rivers and swamps, which come first in a slice.
    fn fixtures(self, game: GameVersion) -> Vec<Fixture> {
        let swamp = |biome, temperature| (biome, temperature, [NEAR, FAR], [6, 6]);
        let swamps = match game >= GameVersion::V1_19 {
            true => vec![swamp("swamp", [1, 2]), swamp("mangrove_swamp", [3, 4])],
            false => vec![swamp("swamp", [1, 4])],
        };
        let rivers = |continents, erosion| {
            vec![("frozen_river", [0, 0], continents, erosion), ("river", [1, 4], continents, erosion)]
        };
        match self {
            Self::Valley => [
                rivers([COAST, COAST], [0, 1]),
                rivers([NEAR, NEAR], [0, 1]),
                rivers([COAST, FAR], [2, 5]),
                rivers([COAST, COAST], [6, 6]),
                swamps,
                vec![swamp("frozen_river", [0, 0])],
            ]
            .concat(),
            Self::Low | Self::Mid => [vec![("stony_shore", [0, 4], [COAST, COAST], [0, 2])], swamps].concat(),
            Self::High | Self::Peak => Vec::new(),
        }
    }

    /// The kinds of land that `cell` has in such a slice, in order.
    fn rows(self, cell: Cell) -> Vec<Row> {
        let too_cold_for_swamps: &[Row] = match cell.temperature {
            0 => &[(Land::Middle, [NEAR, FAR], [6, 6])],
            _ => &[],
        };
        let mid_flats: &[Row] = match cell.is_variant {
            true => &[(Land::Middle, [COAST, FAR], [4, 4])],
            false => &[(Land::Beach, [COAST, COAST], [4, 4]), (Land::Middle, [NEAR, FAR], [4, 4])],
        };
        match self {
            Self::Valley => vec![(Land::Hot, [MID, FAR], [0, 1])],
            Self::Low => [LOW, too_cold_for_swamps].concat(),
            Self::Mid => [MID_RUGGED, mid_flats, MID_ERODED, too_cold_for_swamps].concat(),
            Self::High => HIGH.to_vec(),
            Self::Peak => PEAK.to_vec(),
        }
    }
}

const LOW: &[Row] = &[
    (Land::Hot, [NEAR, NEAR], [0, 1]),
    (Land::Extreme, [MID, FAR], [0, 1]),
    (Land::Middle, [NEAR, NEAR], [2, 3]),
    (Land::Hot, [MID, FAR], [2, 3]),
    (Land::Beach, [COAST, COAST], [3, 4]),
    (Land::Middle, [NEAR, FAR], [4, 4]),
    (Land::WindyShore, [COAST, COAST], [5, 5]),
    (Land::WindyMiddle, [NEAR, NEAR], [5, 5]),
    (Land::Middle, [MID, FAR], [5, 5]),
    (Land::Beach, [COAST, COAST], [6, 6]),
];

const MID_RUGGED: &[Row] = &[
    (Land::Slope, [NEAR, FAR], [0, 0]),
    (Land::Extreme, [NEAR, MID], [1, 1]),
    (Land::Upland, [FAR, FAR], [1, 1]),
    (Land::Middle, [NEAR, NEAR], [2, 2]),
    (Land::Hot, [MID, MID], [2, 2]),
    (Land::Plateau, [FAR, FAR], [2, 2]),
    (Land::Middle, [COAST, NEAR], [3, 3]),
    (Land::Hot, [MID, FAR], [3, 3]),
];

const MID_ERODED: &[Row] = &[
    (Land::WindyShore, [COAST, COAST], [5, 5]),
    (Land::WindyMiddle, [NEAR, NEAR], [5, 5]),
    (Land::Shattered, [MID, FAR], [5, 5]),
    (Land::Shore, [COAST, COAST], [6, 6]),
];

const HIGH: &[Row] = &[
    (Land::Middle, [COAST, COAST], [0, 1]),
    (Land::Slope, [NEAR, NEAR], [0, 0]),
    (Land::Peak, [MID, FAR], [0, 0]),
    (Land::Extreme, [NEAR, NEAR], [1, 1]),
    (Land::Slope, [MID, FAR], [1, 1]),
    (Land::Middle, [COAST, NEAR], [2, 3]),
    (Land::Plateau, [MID, FAR], [2, 2]),
    (Land::Hot, [MID, MID], [3, 3]),
    (Land::Plateau, [FAR, FAR], [3, 3]),
    (Land::Middle, [COAST, FAR], [4, 4]),
    (Land::WindyMiddle, [COAST, NEAR], [5, 5]),
    (Land::Shattered, [MID, FAR], [5, 5]),
    (Land::Middle, [COAST, FAR], [6, 6]),
];

const PEAK: &[Row] = &[
    (Land::Peak, [COAST, FAR], [0, 0]),
    (Land::Extreme, [COAST, NEAR], [1, 1]),
    (Land::Peak, [MID, FAR], [1, 1]),
    (Land::Middle, [COAST, NEAR], [2, 3]),
    (Land::Plateau, [MID, FAR], [2, 2]),
    (Land::Hot, [MID, MID], [3, 3]),
    (Land::Plateau, [FAR, FAR], [3, 3]),
    (Land::Middle, [COAST, FAR], [4, 4]),
    (Land::WindyShattered, [COAST, NEAR], [5, 5]),
    (Land::Shattered, [MID, FAR], [5, 5]),
    (Land::Middle, [COAST, FAR], [6, 6]),
];
