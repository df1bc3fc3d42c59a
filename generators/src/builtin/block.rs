//! The blocks that the built-in generators place.

use crate::chunk::BlockState;

macro_rules! blocks {
    ($($name:ident $state:literal,)*) => {
        /// A block state in one byte. Its number is never stored.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Block {
            $(#[doc = $state] $name,)*
        }

        impl Block {
            /// Every block.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// Its id and properties.
            pub fn as_str(self) -> &'static str {
                [$($state,)*][self as usize]
            }

            /// The block that has exactly this state.
            pub fn from_state(state: &BlockState) -> Option<Self> {
                match state.as_str() {
                    $($state => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

blocks! {
    Air "minecraft:air",
    Water "minecraft:water",
    Grass "orogen:grass",
    Dirt "orogen:dirt",
    Stone "orogen:stone",
    Sand "orogen:sand",
    Sandstone "orogen:sandstone",
    Gravel "orogen:gravel",
    Snow "orogen:snow",
    Ice "orogen:ice",
    FrostedGrass "orogen:frosted_grass",
    LeafLitter "orogen:leaf_litter",
    WitheredGrass "orogen:withered_grass",
    Path "orogen:path",
    OakLog "orogen:oak_log",
    PineLog "orogen:pine_log",
    AcaciaLog "orogen:acacia_log",
    JungleLog "orogen:jungle_log",
    CherryLog "orogen:cherry_log",
    DeadLog "orogen:dead_log",
    Cactus "orogen:cactus",
    BirchLog "orogen:birch_log",
    MapleLog "orogen:maple_log",
    AspenLog "orogen:aspen_log",
    OakLeaves "orogen:oak_leaves",
    PineLeaves "orogen:pine_leaves",
    SnowyPineLeaves "orogen:snowy_pine_leaves",
    AcaciaLeaves "orogen:acacia_leaves",
    JungleLeaves "orogen:jungle_leaves",
    Vine "orogen:vine",
    CherryBlossom "orogen:cherry_blossom",
    PaleCherryBlossom "orogen:pale_cherry_blossom",
    BirchLeaves "orogen:birch_leaves",
    RedMapleLeaves "orogen:red_maple_leaves",
    OrangeMapleLeaves "orogen:orange_maple_leaves",
    AspenLeaves "orogen:aspen_leaves",
    Boulder "orogen:boulder",
    MossyBoulder "orogen:mossy_boulder",
    SandstoneBoulder "orogen:sandstone_boulder",
    SnowyBoulder "orogen:snowy_boulder",
    Wildflower "orogen:wildflower",
    Rose "orogen:rose",
    Tulip "orogen:tulip",
    Sunflower "orogen:sunflower",
    Daisies "orogen:daisies",
    Bluebell "orogen:bluebell",
    Poppy "orogen:poppy",
    Lavender "orogen:lavender",
    Dandelion "orogen:dandelion",
    Cornflower "orogen:cornflower",
    Orchid "orogen:orchid",
    Lily "orogen:lily",
    Edelweiss "orogen:edelweiss",
    Nightshade "orogen:nightshade",
    GrassTuft "orogen:grass_tuft",
    Fern "orogen:fern",
    RedMushroom "orogen:red_mushroom",
    BrownMushroom "orogen:brown_mushroom",
    Pebbles "orogen:pebbles",
    Bush "orogen:bush",
    BerryBush "orogen:berry_bush",
    DeadBush "orogen:dead_bush",
    Pumpkin "orogen:pumpkin",
    Campfire "orogen:campfire",
    Hide "orogen:hide",
    Stake "orogen:stake",
    Skull "orogen:skull",
    Runestone "orogen:runestone",
    Crystal "orogen:crystal",
    Foundation "orogen:foundation",
    Bricks "orogen:bricks",
    MossyBricks "orogen:mossy_bricks",
    CrackedBricks "orogen:cracked_bricks",
    Flagstone "orogen:flagstone",
    Planks "orogen:planks",
    Banner "orogen:banner",
    Chest "orogen:chest",
    Farmland "orogen:farmland",
    StairsEast "orogen:stone_stairs[facing=east]",
    Wheat0 "orogen:wheat[age=0]",
    Wheat1 "orogen:wheat[age=1]",
    Wheat2 "orogen:wheat[age=2]",
    Wheat3 "orogen:wheat[age=3]",
    Wheat4 "orogen:wheat[age=4]",
    Wheat5 "orogen:wheat[age=5]",
    Wheat6 "orogen:wheat[age=6]",
    Wheat7 "orogen:wheat[age=7]",
    Hive0 "orogen:bee_hive[honey=0]",
    Hive1 "orogen:bee_hive[honey=1]",
    Hive2 "orogen:bee_hive[honey=2]",
    Hive3 "orogen:bee_hive[honey=3]",
    Hive4 "orogen:bee_hive[honey=4]",
    Hive5 "orogen:bee_hive[honey=5]",
}

impl Block {
    /// As a chunk holds it.
    pub fn state(self) -> BlockState {
        orogen_frontend::block::built_in(self.as_str())
    }

    /// Whether a player walks through it.
    pub fn is_plant(self) -> bool {
        self == Self::Vine
            || (Self::Wildflower..=Self::DeadBush).contains(&self)
            || (Self::Wheat0..=Self::Wheat7).contains(&self)
    }

    /// Whether it is part of a tree's crown.
    pub fn is_leaves(self) -> bool {
        (Self::OakLeaves..=Self::AspenLeaves).contains(&self) && self != Self::Vine
    }

    /// Whether wood or a boulder may take its place: it is air, water, leaves or another boulder.
    pub fn gives_way(self) -> bool {
        matches!(self, Self::Air | Self::Water) || (Self::OakLeaves..=Self::SnowyBoulder).contains(&self)
    }
}
