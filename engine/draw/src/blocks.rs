//! Colours for the blocks of the game and of its mods, from their ids alone.

use crate::Color;
use crate::color::{stable_hash, words};

pub const GRASS: u32 = 0x7fb355;
pub const DIRT: u32 = 0x8a6442;
const TERRACOTTA: u32 = 0x9a5e44;

/// The colour of a block as seen from above.
///
/// An id that is not in the table is coloured by its words, such as `mossy` and `slate`. With none that is known it
/// gets a grey of its own.
pub fn color(id: &str) -> Color {
    let listed = id.strip_prefix("minecraft:").and_then(terrain_block).map(Color::hex);
    listed.or_else(|| from_words(id)).unwrap_or_else(|| grey(id))
}

/// The blocks that surface rules are likely to place.
fn terrain_block(name: &str) -> Option<u32> {
    Some(match name {
        "stone" => 0x97948f,
        "cobblestone" => 0x858482,
        "granite" => 0xa0705c,
        "diorite" => 0xc4c4c4,
        "andesite" => 0x88898b,
        "deepslate" => 0x54545a,
        "tuff" => 0x70726a,
        "calcite" => 0xe0e1dc,
        "dripstone_block" => 0x8c7060,
        "bedrock" => 0x38383a,
        "obsidian" => 0x1c1430,
        "gravel" => 0x8a8480,
        "clay" => 0xa2a8b6,
        "sulfur" => 0xc8bc58,
        "cinnabar" => 0xa04c44,
        "amethyst_block" => 0x8a66c2,
        "prismarine" => 0x62a098,
        "sculk" => 0x12303a,

        "grass_block" => GRASS,
        "dirt" => DIRT,
        "coarse_dirt" => 0x866846,
        "rooted_dirt" => 0x946c50,
        "dirt_path" => 0xa08448,
        "podzol" => 0x6a4c26,
        "mycelium" => 0x7c6c76,
        "mud" => 0x48423f,
        "packed_mud" => 0x926e52,
        "moss_block" => 0x5a8434,
        "pale_moss_block" => 0x747c70,

        "sand" => 0xe2d5a4,
        "sandstone" => 0xd6c48e,
        "red_sand" => 0xc46c2c,
        "red_sandstone" => 0xb45e24,
        "terracotta" => TERRACOTTA,
        "white_terracotta" => 0xd4b6a4,
        "light_gray_terracotta" => 0x8a6e64,
        "gray_terracotta" => 0x40302a,
        "black_terracotta" => 0x281a14,
        "brown_terracotta" => 0x523828,
        "red_terracotta" => 0x923e30,
        "orange_terracotta" => 0xa85828,
        "yellow_terracotta" => 0xbe8828,

        "snow" | "snow_block" => 0xf4f8fa,
        "powder_snow" => 0xe8f0f8,
        "ice" | "frosted_ice" => 0xa4c4f4,
        "packed_ice" => 0x98bcf0,
        "blue_ice" => 0x78a8f8,

        "copper_ore" => 0x7c9c84,
        "raw_copper_block" => 0xb46c4c,
        "deepslate_iron_ore" => 0x88786c,
        "raw_iron_block" => 0xb08e70,

        "lava" => 0xf0701c,
        "magma_block" => 0xa8481c,
        "netherrack" => 0x7c3434,
        "soul_sand" => 0x584434,
        "soul_soil" => 0x4a382e,
        "basalt" => 0x56565c,
        "smooth_basalt" => 0x48484e,
        "blackstone" => 0x302a30,
        "crimson_nylium" => 0xa02428,
        "nether_wart_block" => 0x7c0c0c,
        "warped_nylium" => 0x2c7c6c,
        "warped_wart_block" => 0x18908c,
        "glowstone" => 0xe0b868,
        "end_stone" => 0xdcdea4,
        _ => return None,
    })
}

/// The last word that names a material gives the colour, and the first that names a hue tints it.
fn from_words(id: &str) -> Option<Color> {
    /// Dye all but hides wool, concrete and glass, for which no material is listed. Rock and soil show through.
    const TINT: f32 = 0.55;
    /// Keeps apart ids with the same words. Each step is about one part in 255.
    const SHADE_STEP: f32 = 0.006;

    let material = words(id).rev().find_map(material).map(Color::hex);
    let hue = words(id).find_map(hue).map(Color::hex);
    let color = match (material, hue) {
        (Some(material), Some(hue)) => material.mix(hue, TINT),
        _ => material.or(hue)?,
    };
    let steps = (stable_hash(id) >> 32) % 32;
    let color = color.times(1.0 + SHADE_STEP * (steps as f32 - 16.0));
    Some(match words(id).find(|word| ["light", "pale", "dark", "deep"].contains(word)) {
        Some("light" | "pale") => color.mix(Color::hex(0xffffff), 0.35),
        Some(_) => color.times(0.7),
        None => color,
    })
}

fn material(word: &str) -> Option<u32> {
    let like = match word {
        "grass" | "turf" => "grass_block",
        "soil" | "loam" | "farmland" => "dirt",
        "peat" | "silt" => "mud",
        "moss" | "lichen" => "moss_block",
        "magma" => "magma_block",
        "dripstone" => "dripstone_block",
        "amethyst" => "amethyst_block",
        "slate" | "shale" => "deepslate",
        "marble" | "chalk" | "quartz" | "salt" | "bone" => "calcite",
        "limestone" => "sandstone",
        "ash" => "basalt",
        "coal" => "blackstone",
        "leaves" | "vine" | "vines" | "fern" | "bush" | "kelp" => return Some(0x438c34),
        "log" | "wood" | "stem" | "roots" => return Some(0x70502e),
        "planks" => return Some(0xa8844e),
        "water" => return Some(0x3a86d0),
        "copper" => "raw_copper_block",
        "iron" => "raw_iron_block",
        "gold" => return Some(0xecc840),
        "diamond" => return Some(0x68dcd8),
        "emerald" => return Some(0x38c060),
        "lapis" => return Some(0x28489c),
        "redstone" => return Some(0xb42010),
        _ if terrain_block(word).is_none() && (word.ends_with("stone") || word.ends_with("rock")) => "stone",
        _ => word,
    };
    terrain_block(like)
}

fn hue(word: &str) -> Option<u32> {
    Some(match word {
        "white" | "snowy" | "frozen" => 0xecf0f0,
        "gray" | "grey" => 0x5c6064,
        "black" => 0x1c1c20,
        "brown" => 0x74482a,
        "red" | "crimson" => 0xb02c26,
        "orange" => 0xec7818,
        "yellow" => 0xf4c82c,
        "lime" => 0x74bc1c,
        "green" | "mossy" => 0x54782c,
        "cyan" | "warped" => 0x188c90,
        "blue" => 0x3850b0,
        "purple" => 0x7c2cac,
        "magenta" => 0xc048b4,
        "pink" | "cherry" => 0xf094b0,
        _ => return None,
    })
}

fn grey(id: &str) -> Color {
    const DARKEST: u32 = 0x707070;
    const SPREAD: u32 = 0x3f3f3f;
    // The hash's low bits are its weakest.
    Color::hex(DARKEST + ((stable_hash(id) >> 24) as u32 & SPREAD))
}

#[cfg(test)]
mod tests {
    use super::color;

    #[test]
    fn an_unknown_block_has_the_same_grey_in_every_build() {
        assert_eq!(color("demo:widget").to_string(), "#897386");
        assert_ne!(color("demo:widget"), color("demo:gadget"));
    }

    #[test]
    fn the_words_of_an_id_give_its_colour() {
        let [red, green, blue] = color("demo:lush_grass_block").bytes();
        assert!(green > red && green > blue);
        let [red, green, blue] = color("minecraft:red_concrete").bytes();
        assert!(red > 2 * green && red > 2 * blue);
        let brightness = |id| color(id).bytes().map(u32::from).iter().sum::<u32>();
        assert!(brightness("demo:black_sand") + 150 < brightness("demo:white_sand"));
        assert!(brightness("minecraft:blue_wool") < brightness("minecraft:light_blue_wool"));
    }
}
