//! The game's nearest blocks and biomes to those of the built-in generators. Every release from 1.21 has them all.

use orogen_frontend::block::built_in;
use orogen_generators::builtin::Block;

use crate::BlockState;
use crate::generators::Biome;

/// For a chunk that has no biomes.
pub(super) const DEFAULT_BIOME: &str = "minecraft:plains";

/// Any state that is not a built-in generator's stays as it is.
pub(super) fn block(state: &BlockState) -> BlockState {
    Block::from_state(state).map_or_else(|| state.clone(), |block| built_in(counterpart(block)))
}

/// Leaves are persistent, since they would decay far from a log. Nothing here is two blocks tall, or is invisible
/// without a block entity, as a chest, a skull or a banner would be.
fn counterpart(block: Block) -> &'static str {
    use Block::*;
    match block {
        Air => "minecraft:air",
        Water => "minecraft:water",
        Grass => "minecraft:grass_block",
        Dirt => "minecraft:dirt",
        Stone => "minecraft:stone",
        Sand => "minecraft:sand",
        Sandstone => "minecraft:sandstone",
        Gravel => "minecraft:gravel",
        Snow => "minecraft:snow_block",
        Ice => "minecraft:ice",
        FrostedGrass => "minecraft:grass_block[snowy=true]",
        LeafLitter => "minecraft:podzol",
        WitheredGrass => "minecraft:coarse_dirt",
        Path => "minecraft:dirt_path",
        OakLog => "minecraft:oak_log",
        PineLog => "minecraft:spruce_log",
        AcaciaLog => "minecraft:acacia_log",
        JungleLog => "minecraft:jungle_log",
        CherryLog => "minecraft:cherry_log",
        DeadLog => "minecraft:stripped_dark_oak_log",
        Cactus => "minecraft:cactus",
        BirchLog | AspenLog => "minecraft:birch_log",
        MapleLog => "minecraft:dark_oak_log",
        OakLeaves => "minecraft:oak_leaves[persistent=true]",
        PineLeaves | SnowyPineLeaves => "minecraft:spruce_leaves[persistent=true]",
        AcaciaLeaves => "minecraft:acacia_leaves[persistent=true]",
        JungleLeaves => "minecraft:jungle_leaves[persistent=true]",
        Vine => "minecraft:vine[north=true,south=true]",
        CherryBlossom | PaleCherryBlossom => "minecraft:cherry_leaves[persistent=true]",
        BirchLeaves | AspenLeaves => "minecraft:birch_leaves[persistent=true]",
        RedMapleLeaves | OrangeMapleLeaves => "minecraft:dark_oak_leaves[persistent=true]",
        Boulder | Foundation => "minecraft:cobblestone",
        MossyBoulder => "minecraft:mossy_cobblestone",
        SandstoneBoulder => "minecraft:smooth_sandstone",
        SnowyBoulder => "minecraft:calcite",
        Wildflower | Edelweiss => "minecraft:azure_bluet",
        Rose | Poppy => "minecraft:poppy",
        Tulip => "minecraft:pink_tulip",
        Sunflower | Dandelion => "minecraft:dandelion",
        Daisies => "minecraft:oxeye_daisy",
        Bluebell | Cornflower => "minecraft:cornflower",
        Lavender | Nightshade => "minecraft:allium",
        Orchid => "minecraft:blue_orchid",
        Lily => "minecraft:lily_of_the_valley",
        GrassTuft => "minecraft:short_grass",
        Fern => "minecraft:fern",
        RedMushroom => "minecraft:red_mushroom",
        BrownMushroom => "minecraft:brown_mushroom",
        Pebbles => "minecraft:stone_button[face=floor]",
        Bush => "minecraft:azalea",
        BerryBush => "minecraft:sweet_berry_bush[age=3]",
        DeadBush => "minecraft:dead_bush",
        Pumpkin => "minecraft:pumpkin",
        Campfire => "minecraft:campfire",
        Hide => "minecraft:brown_wool",
        Stake => "minecraft:oak_fence",
        Skull => "minecraft:bone_block",
        Runestone => "minecraft:chiseled_stone_bricks",
        Crystal => "minecraft:amethyst_block",
        Bricks => "minecraft:stone_bricks",
        MossyBricks => "minecraft:mossy_stone_bricks",
        CrackedBricks => "minecraft:cracked_stone_bricks",
        Flagstone => "minecraft:smooth_stone",
        Planks => "minecraft:oak_planks",
        Banner => "minecraft:red_wool",
        Chest => "minecraft:barrel[facing=up]",
        Farmland => "minecraft:farmland[moisture=7]",
        StairsEast => "minecraft:stone_stairs[facing=east]",
        Wheat0 => "minecraft:wheat[age=0]",
        Wheat1 => "minecraft:wheat[age=1]",
        Wheat2 => "minecraft:wheat[age=2]",
        Wheat3 => "minecraft:wheat[age=3]",
        Wheat4 => "minecraft:wheat[age=4]",
        Wheat5 => "minecraft:wheat[age=5]",
        Wheat6 => "minecraft:wheat[age=6]",
        Wheat7 => "minecraft:wheat[age=7]",
        Hive0 => "minecraft:beehive[honey_level=0]",
        Hive1 => "minecraft:beehive[honey_level=1]",
        Hive2 => "minecraft:beehive[honey_level=2]",
        Hive3 => "minecraft:beehive[honey_level=3]",
        Hive4 => "minecraft:beehive[honey_level=4]",
        Hive5 => "minecraft:beehive[honey_level=5]",
    }
}

pub(super) fn biome(biome: Biome) -> &'static str {
    match biome {
        Biome::Ocean => "minecraft:ocean",
        Biome::FrozenOcean => "minecraft:frozen_ocean",
        Biome::Beach => "minecraft:beach",
        Biome::StonyShore => "minecraft:stony_shore",
        Biome::Desert => "minecraft:desert",
        Biome::Plains => "minecraft:plains",
        Biome::Forest => "minecraft:forest",
        Biome::CherryGrove => "minecraft:cherry_grove",
        Biome::DeadForest => "minecraft:dark_forest",
        Biome::Savanna => "minecraft:savanna",
        Biome::Jungle => "minecraft:jungle",
        Biome::Tundra => "minecraft:snowy_plains",
        Biome::Taiga => "minecraft:taiga",
        Biome::AutumnForest => "minecraft:birch_forest",
        Biome::Mountains => "minecraft:stony_peaks",
        Biome::SnowyMountains => "minecraft:snowy_slopes",
        _ => DEFAULT_BIOME,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_block_becomes_one_of_the_games_and_every_biome_its_own() {
        for original in Block::ALL.iter().map(|block| block.state()) {
            let state = block(&original);
            assert_eq!(state.as_str().parse::<BlockState>().unwrap(), state, "it is not canonical");
            assert!(state.id().starts_with("minecraft:"));
            assert_eq!(state.is_air(), original.is_air());
        }
        assert_eq!(BTreeSet::from_iter(Biome::ALL.iter().copied().map(biome)).len(), Biome::ALL.len());
    }
}
