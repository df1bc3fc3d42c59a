//! Colours for biomes, which no file of a pack gives.

use std::collections::HashSet;

use crate::Color;
use crate::color::{stable_hash, words};

/// The game's biomes and the embedded pack's.
const LISTED: &[(&str, &[(&str, u32)])] = &[("minecraft", GAME), ("orogen", EMBEDDED)];

const GAME: &[(&str, u32)] = &[
    ("ocean", 0x2f6fb8),
    ("deep_ocean", 0x1f4c8c),
    ("warm_ocean", 0x2fb4c8),
    ("lukewarm_ocean", 0x2f94c4),
    ("deep_lukewarm_ocean", 0x1c6c98),
    ("cold_ocean", 0x5070c8),
    ("deep_cold_ocean", 0x384a9c),
    ("frozen_ocean", 0x94acdc),
    ("deep_frozen_ocean", 0x6c80b4),
    ("river", 0x54a8f0),
    ("frozen_river", 0xa8d0f8),
    ("beach", 0xf4e6b0),
    ("snowy_beach", 0xe8e4d0),
    ("stony_shore", 0x8c8c84),
    ("mushroom_fields", 0xb070b8),
    ("plains", 0x98c464),
    ("sunflower_plains", 0xc8d450),
    ("meadow", 0x88d498),
    ("cherry_grove", 0xf4acd0),
    ("forest", 0x4c9440),
    ("flower_forest", 0x74b43c),
    ("dappled_forest", 0xc8943c),
    ("birch_forest", 0x78ac70),
    ("old_growth_birch_forest", 0x9cbc8c),
    ("dark_forest", 0x2c5824),
    ("pale_garden", 0xa0a89c),
    ("taiga", 0x3c7c68),
    ("old_growth_pine_taiga", 0x5c6c40),
    ("old_growth_spruce_taiga", 0x345c50),
    ("swamp", 0x607c58),
    ("mangrove_swamp", 0x48582c),
    ("jungle", 0x14842c),
    ("sparse_jungle", 0x40b048),
    ("bamboo_jungle", 0x68980c),
    ("savanna", 0xbcb45c),
    ("savanna_plateau", 0xa09448),
    ("windswept_savanna", 0xc4a878),
    ("desert", 0xeccc78),
    ("badlands", 0xd07038),
    ("eroded_badlands", 0xf08c50),
    ("wooded_badlands", 0xa46434),
    ("windswept_hills", 0x78907c),
    ("windswept_gravelly_hills", 0x9c94a0),
    ("windswept_forest", 0x548c70),
    ("stony_peaks", 0xb4aca4),
    ("jagged_peaks", 0xd4d4e4),
    ("frozen_peaks", 0xb8c4ec),
    ("snowy_slopes", 0xfcfcfc),
    ("snowy_plains", 0xe0ecf0),
    ("ice_spikes", 0xa8ecf0),
    ("snowy_taiga", 0x88b0ac),
    ("grove", 0xb0ccc4),
    ("lush_caves", 0x78e030),
    ("dripstone_caves", 0x8c6850),
    ("sulfur_caves", 0xe8e020),
    ("deep_dark", 0x0c3440),
    ("nether_wastes", 0xa84840),
    ("crimson_forest", 0xd82030),
    ("warped_forest", 0x1ca08c),
    ("soul_sand_valley", 0x68503c),
    ("basalt_deltas", 0x585460),
    ("the_end", 0x9c84d0),
    ("end_highlands", 0xdcdca4),
    ("end_midlands", 0xb4b080),
    ("end_barrens", 0x7c7468),
    ("small_end_islands", 0x54407c),
    ("the_void", 0x2c2830),
];

const EMBEDDED: &[(&str, u32)] = &[
    ("sea", 0x3480c4),
    ("deep_sea", 0x245c9c),
    ("warm_sea", 0x40acd4),
    ("cold_sea", 0x7c98cc),
    ("river", 0x68bcf4),
    ("beach", 0xf8ecc4),
    ("shingle_beach", 0xa8a490),
    ("grassland", 0xa8cc74),
    ("woodland", 0x5ca050),
    ("marsh", 0x6c8450),
    ("moor", 0x9c8c70),
    ("pine_forest", 0x2c7058),
    ("tundra", 0xd0e0dc),
    ("desert", 0xf0d88c),
    ("canyonlands", 0xc86c4c),
    ("savanna", 0xccc06c),
    ("rainforest", 0x1c9044),
    ("highlands", 0x84b884),
    ("crags", 0x888c98),
    ("snowy_peaks", 0xf0f4fc),
    ("mossy_caves", 0x60c828),
    ("limestone_caves", 0xc8b498),
    ("ember_depths", 0x903020),
];

/// Words in the ids of other biomes, each group with the colour that such a biome is near. The first group to match
/// wins, so water comes before what borders it, and snow before what lies under it.
const THEMES: &[(&[&str], u32)] = &[
    (&["ocean", "sea", "reef", "trench"], 0x3070b8),
    (&["river", "lake", "lagoon"], 0x58a8e8),
    (&["snowy", "frozen", "ice", "icy", "glacier", "glacial", "tundra", "wintry"], 0xd0e0e8),
    (&["beach", "shore", "coast", "desert", "dunes", "sands"], 0xe4d090),
    (&["badlands", "mesa", "canyon", "volcanic", "volcano"], 0xc06c40),
    (&["cherry", "sakura", "blossom", "lavender"], 0xdca0d0),
    (&["swamp", "marsh", "bog", "wetland", "wetlands"], 0x5c7850),
    (&["jungle", "rainforest", "tropical"], 0x288c38),
    (&["taiga", "pine", "spruce", "boreal", "coniferous"], 0x407864),
    (&["forest", "woods", "woodland", "grove"], 0x509448),
    (&["savanna", "steppe", "shrubland", "prairie", "scrubland"], 0xb8b060),
    (&["peaks", "mountain", "mountains", "cliffs", "crags", "stony", "rocky"], 0x989490),
    (&["cave", "caves", "cavern", "caverns"], 0x786050),
    (&["plains", "meadow", "field", "fields", "grassland", "valley", "hills"], 0x90c068),
];

/// A colour for each of `ids`, and no two alike.
///
/// A biome of the game or of the embedded pack always has the same one. Any other's comes from its id alone, unless
/// that would look like the colour of an id that sorts before it.
pub fn colors(ids: &[String]) -> Vec<Color> {
    let mut palette = Palette::new();
    let mut order: Vec<_> = (0..ids.len()).collect();
    order.sort_by_key(|&index| &ids[index]);
    let mut colors = vec![Color::default(); ids.len()];
    for index in order {
        colors[index] = listed(&ids[index]).unwrap_or_else(|| palette.choose(&ids[index]));
    }
    colors
}

/// The colour of grass in a biome, if the words of its id tell.
pub(crate) fn grass(id: &str) -> Option<Color> {
    let green = |word| match word {
        "savanna" | "desert" | "badlands" | "canyonlands" | "steppe" => Some(0xb0ac58),
        "jungle" | "rainforest" => Some(0x48a03c),
        "swamp" | "marsh" | "bog" => Some(0x687c44),
        "taiga" | "pine" | "snowy" | "frozen" | "grove" | "tundra" => Some(0x5c9064),
        "moor" | "windswept" | "crags" | "pale" => Some(0x88a06c),
        "dark" => Some(0x487834),
        "cherry" => Some(0x9cc464),
        "forest" | "woods" | "woodland" => Some(0x5c9c48),
        "meadow" | "highlands" => Some(0x78ac68),
        _ => None,
    };
    words(id).find_map(green).map(Color::hex)
}

fn listed(id: &str) -> Option<Color> {
    let (namespace, path) = id.split_once(':')?;
    let (_, biomes) = LISTED.iter().find(|&&(listed, _)| listed == namespace)?;
    biomes.iter().find(|&&(name, _)| name == path).map(|&(_, rgb)| Color::hex(rgb))
}

/// The colours that are taken.
struct Palette {
    /// Cubes of the colour space, [`Self::CELL`] wide.
    cells: HashSet<[u8; 3]>,
    exact: HashSet<[u8; 3]>,
}

impl Palette {
    /// Colours that differ by this much in one channel can be told apart on a map.
    const CELL: u8 = 16;
    /// How far a colour may be from its theme in each channel, at the first try.
    const SPREAD: u64 = 28;
    /// Each try strays further from the theme. After so many the cells are taken to be full.
    const TRIES: u64 = 64;

    fn new() -> Self {
        let listed = LISTED.iter().flat_map(|&(_, biomes)| biomes).map(|&(_, rgb)| Color::hex(rgb));
        let exact: HashSet<_> = listed.chain([crate::relief::VOID]).map(Color::bytes).collect();
        Self { cells: exact.iter().copied().map(Self::cell).collect(), exact }
    }

    fn cell(color: [u8; 3]) -> [u8; 3] {
        color.map(|channel| channel / Self::CELL)
    }

    fn choose(&mut self, id: &str) -> Color {
        let theme = THEMES.iter().find(|(group, _)| words(id).any(|word| group.contains(&word)));
        let candidate = |attempt: u64| {
            // The attempt goes first, so that the whole id stirs it.
            let [_, _, _, red, green, blue, ..] = stable_hash(&format!("{attempt} {id}")).to_le_bytes();
            match theme {
                Some(&(_, rgb)) if attempt < Self::TRIES / 2 => {
                    stray(Color::hex(rgb), [red, green, blue], Self::SPREAD + 2 * attempt)
                }
                _ => [red, green, blue],
            }
        };
        let middle = |cell: [u8; 3]| cell.map(|channel| channel * Self::CELL + Self::CELL / 2);
        let mut cells = (0..Self::TRIES).map(candidate).map(Self::cell);
        let free_cell = cells.find(|cell| !self.cells.contains(cell) && !is_near_listed(middle(*cell)));
        let color = free_cell.map_or_else(
            || {
                let mut colors = (Self::TRIES..).map(candidate);
                colors.find(|color| !self.exact.contains(color)).expect("there are more colours than biomes")
            },
            middle,
        );
        self.cells.insert(Self::cell(color));
        self.exact.insert(color);
        color.into()
    }
}

/// A listed colour may lie at the very edge of its cell, next to the middle of another.
fn is_near_listed(color: [u8; 3]) -> bool {
    const NEAR: u8 = 12;
    let mut listed = LISTED.iter().flat_map(|&(_, biomes)| biomes).map(|&(_, rgb)| Color::hex(rgb).bytes());
    listed.any(|other| (0..3).all(|channel| color[channel].abs_diff(other[channel]) < NEAR))
}

/// Moves each channel of `color` by up to `spread` either way, as its byte of `random` says.
fn stray(color: Color, random: [u8; 3], spread: u64) -> [u8; 3] {
    let channels = color.bytes();
    std::array::from_fn(|channel| {
        let shift = (f32::from(random[channel]) / 127.5 - 1.0) * spread as f32;
        (f32::from(channels[channel]) + shift) as u8
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed_ids() -> Vec<String> {
        let ids = |&(namespace, biomes): &(&'static str, &'static [(&str, u32)])| {
            biomes.iter().map(move |(name, _)| format!("{namespace}:{name}"))
        };
        LISTED.iter().flat_map(ids).collect()
    }

    #[test]
    fn the_biomes_of_a_large_pack_can_all_be_told_apart() {
        let kinds = ["forest", "ocean", "thing"];
        let mut ids = listed_ids();
        ids.retain(|id| id.starts_with("minecraft:"));
        ids.extend((0..300).map(|number| format!("demo:{}_{number}", kinds[number % 3])));
        let colors: Vec<_> = colors(&ids).into_iter().map(Color::bytes).collect();
        for (a, b) in (0..ids.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let apart = (0..3).any(|channel| colors[a][channel].abs_diff(colors[b][channel]) >= 12);
            assert!(apart, "{} looks like {}", ids[a], ids[b]);
        }
    }

    #[test]
    fn more_biomes_than_cells_still_get_a_colour_each() {
        let mut ids = listed_ids();
        ids.extend((0..5000).map(|number| format!("demo:b{number}")));
        assert_eq!(colors(&ids).into_iter().map(Color::bytes).collect::<HashSet<_>>().len(), ids.len());
    }

    #[test]
    fn a_colour_follows_the_id_and_not_its_company() {
        let of = |ids: &[&str]| colors(&ids.iter().map(|&id| id.to_owned()).collect::<Vec<_>>());
        let alone = of(&["demo:misty_forest"])[0];
        assert_eq!(of(&["minecraft:forest", "demo:red_dunes", "demo:misty_forest"])[2], alone);
        let [red, green, blue] = alone.bytes();
        assert!(green > red && green > blue);
    }
}
