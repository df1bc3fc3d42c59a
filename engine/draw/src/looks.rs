//! How each block is drawn.

use orogen_generators::builtin::{Biome, Block};
use orogen_generators::chunk::{BlockState, Chunk};

use crate::{Color, biomes, blocks};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Look {
    pub top: Color,
    pub side: Color,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Empty,
    Cube,
    /// A cube whose top colour also runs a little way down its sides.
    Turf,
    /// As `Turf`, in the green of its biome.
    Grass,
    Water,
    /// A head of the top colour on a stem of the side colour, this tall.
    Flower(f32),
    /// A few blades, this tall.
    Blades(f32),
    /// A box on the floor of the block, this wide and this tall.
    Lump(f32, f32),
    /// Two steps that rise to the east.
    Stairs,
}

impl Form {
    pub fn fills_block(self) -> bool {
        matches!(self, Self::Cube | Self::Turf | Self::Grass)
    }
}

/// A colour for a block, as seen from above. One that Orogen does not know is coloured by the words of its
/// id, or else gets a grey of its own. Every build gives the same colours.
pub fn block_color(state: &BlockState) -> [u8; 3] {
    Look::of(state).top.bytes()
}

/// Whether a block is a flower, a tuft, a bush or something else that a player walks through.
pub fn is_plant(state: &BlockState) -> bool {
    Block::from_state(state).is_some_and(Block::is_plant)
}

/// The colour of a chunk's block `[x, y, z]` from above, in which grass has the green of its biome. Air has none.
pub(crate) fn color_in_chunk(chunk: &Chunk, block: [i32; 3]) -> Option<Color> {
    let look = Look::of(chunk.get(block)?);
    match look.form {
        Form::Empty => None,
        Form::Grass => grass_in_chunk(chunk, block).or(Some(look.top)),
        _ => Some(look.top),
    }
}

/// The colour that grass has at a block of a chunk, if the chunk has the game's biomes and that one is known.
pub(crate) fn grass_in_chunk(chunk: &Chunk, [x, y, z]: [i32; 3]) -> Option<Color> {
    let [x, up, z] = [x, y.checked_sub(chunk.min_y())?, z].map(|block| (block >> 2) as usize);
    let quarts_up = chunk.height() as usize / 4;
    let biome = chunk.biomes()?.get(up.checked_add(quarts_up * (x + 4 * z))?)?;
    biomes::grass(chunk.biome_ids().get(usize::from(*biome))?)
}

/// The colour of grass in a biome of the built-in generators.
pub(super) fn green_of(biome: Biome) -> Color {
    Color::hex(match biome {
        Biome::Forest => 0x5fa347,
        Biome::CherryGrove => 0x96c866,
        Biome::Savanna => 0xb7b254,
        Biome::Jungle => 0x45a03c,
        _ => 0x7fba50,
    })
}

impl Look {
    pub fn of(state: &BlockState) -> Self {
        let block = match state.id() {
            _ if state.is_air() => Some(Block::Air),
            "minecraft:water" => Some(Block::Water),
            _ => Block::from_state(state),
        };
        block.map_or_else(|| Self::of_id(state.id()), Self::of_built_in)
    }

    fn of_built_in(block: Block) -> Self {
        let (top, side, form) = built_in(block);
        Self { top: Color::hex(top), side: Color::hex(side), form }
    }

    /// Any block that the built-in generators do not place.
    fn of_id(id: &str) -> Self {
        let top = blocks::color(id);
        let on = |base, form| Self { top, side: blocks::color(base), form };
        match id {
            "minecraft:grass_block" => on("minecraft:dirt", Form::Grass),
            "minecraft:podzol" | "minecraft:mycelium" => on("minecraft:dirt", Form::Turf),
            "minecraft:crimson_nylium" | "minecraft:warped_nylium" => on("minecraft:netherrack", Form::Turf),
            _ => Self { top, side: top, form: Form::Cube },
        }
    }
}

const fn cube(color: u32) -> (u32, u32, Form) {
    (color, color, Form::Cube)
}

/// The colours of a block's top and of its sides, and its form.
fn built_in(block: Block) -> (u32, u32, Form) {
    use Block::*;
    const SOIL: u32 = blocks::DIRT;
    const STEM: u32 = 0x468a38;
    let flower = |color, height| (color, STEM, Form::Flower(height));
    let stage = |first: Block| block as u32 - first as u32;
    match block {
        Air => (0, 0, Form::Empty),
        Water => (0x3a86d0, 0x2f6cb4, Form::Water),
        Grass => (0x7fba50, SOIL, Form::Grass),
        Dirt => cube(SOIL),
        Stone => cube(0x97948f),
        Sand => cube(0xe8d69c),
        Sandstone => cube(0xd9b878),
        Gravel => cube(0x8f8d8a),
        Snow => cube(0xdfe7f0),
        Ice => cube(0xb4d8f2),
        FrostedGrass => (0x7da586, SOIL, Form::Turf),
        LeafLitter => (0xa8a044, SOIL, Form::Turf),
        WitheredGrass => (0x8a8664, 0x655040, Form::Turf),
        Path => (0xb09060, SOIL, Form::Turf),
        OakLog => cube(0x70502e),
        PineLog => cube(0x543a26),
        AcaciaLog => cube(0x7a5c44),
        JungleLog => cube(0x6a5028),
        CherryLog => cube(0x54303a),
        DeadLog => cube(0x6e625c),
        Cactus => (0x6cac54, 0x4e9444, Form::Lump(0.9, 1.0)),
        BirchLog => cube(0xe8e4d8),
        MapleLog => cube(0x5e4230),
        AspenLog => cube(0xd4d2b8),
        OakLeaves => cube(0x438c34),
        PineLeaves => cube(0x2c6648),
        SnowyPineLeaves => (0xdfe7f0, 0x2c6648, Form::Turf),
        AcaciaLeaves => cube(0x7a9a34),
        JungleLeaves => cube(0x248436),
        Vine => (0x3c9a30, 0x3c9a30, Form::Lump(0.4, 1.0)),
        CherryBlossom => cube(0xf09cc0),
        PaleCherryBlossom => cube(0xfac6dc),
        BirchLeaves => cube(0x84b44c),
        RedMapleLeaves => cube(0xcc4028),
        OrangeMapleLeaves => cube(0xe8802a),
        AspenLeaves => cube(0xf0c434),
        Boulder => cube(0x7f8084),
        MossyBoulder => (0x62884a, 0x7f8084, Form::Turf),
        SandstoneBoulder => cube(0xcc9a5c),
        SnowyBoulder => (0xdfe7f0, 0x7f8084, Form::Turf),
        Wildflower => flower(0xe070c8, 0.6),
        Rose => flower(0xc81c40, 0.9),
        Tulip => flower(0xf88038, 0.7),
        Sunflower => flower(0xfcc414, 1.0),
        Daisies => flower(0xfcfcf0, 0.5),
        Bluebell => flower(0x6a68e0, 0.6),
        Poppy => flower(0xf03424, 0.6),
        Lavender => flower(0xa880e0, 0.8),
        Dandelion => flower(0xfce440, 0.5),
        Cornflower => flower(0x4884f0, 0.7),
        Orchid => flower(0xd040e0, 0.8),
        Lily => flower(0xfce8f0, 0.8),
        Edelweiss => flower(0xf0f0c8, 0.5),
        Nightshade => flower(0x642890, 0.7),
        GrassTuft => (0x6ca440, 0x6ca440, Form::Blades(0.5)),
        Fern => (0x348844, 0x348844, Form::Blades(0.8)),
        RedMushroom => (0xd83830, 0xeee4d0, Form::Flower(0.45)),
        BrownMushroom => (0xa07850, 0xeee4d0, Form::Flower(0.4)),
        Pebbles => (0xa4a4a4, 0x88888a, Form::Lump(0.45, 0.25)),
        Bush => (0x4a9438, 0x3e8032, Form::Lump(0.9, 0.8)),
        BerryBush => (0xa83050, 0x3a7838, Form::Lump(0.8, 0.7)),
        DeadBush => (0x8c6a40, 0x8c6a40, Form::Blades(0.65)),
        Pumpkin => (0xf08c20, 0xe87818, Form::Lump(0.8, 0.7)),
        Campfire => (0xffd040, 0xf86818, Form::Blades(0.9)),
        Hide => cube(0xa8402c),
        Stake => (0xd0b078, 0x86623a, Form::Lump(0.7, 1.0)),
        Skull => (0xf0ecdc, 0xe4dec8, Form::Lump(0.7, 0.6)),
        Runestone => cube(0x6c54b0),
        Crystal => (0xc0fcff, 0x60e0f8, Form::Lump(0.6, 1.0)),
        Foundation => cube(0x6c6c74),
        Bricks => cube(0xaeaca8),
        MossyBricks => cube(0x8c9c78),
        CrackedBricks => cube(0x96928e),
        Flagstone => cube(0xbab2a2),
        Planks => cube(0x98703f),
        Banner => (0xa82030, 0xa82030, Form::Lump(0.7, 1.0)),
        Chest => (0xe0b038, 0x94601f, Form::Lump(0.85, 0.8)),
        Farmland => (0x5c3e26, SOIL, Form::Turf),
        StairsEast => (0xaeaca8, 0xaeaca8, Form::Stairs),
        Wheat0 | Wheat1 | Wheat2 | Wheat3 | Wheat4 | Wheat5 | Wheat6 | Wheat7 => {
            let color = 0x50a838 + 0x150300 * stage(Wheat0);
            (color, color, Form::Blades(0.2 + 0.11 * stage(Wheat0) as f32))
        }
        Hive0 | Hive1 | Hive2 | Hive3 | Hive4 | Hive5 => {
            (0xa08050 + 0x120c00 * stage(Hive0), 0xc89c54, Form::Turf)
        }
    }
}
