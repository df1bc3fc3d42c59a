//! Surface rules, which 26.3 calls material rules: the language that turns bare stone into soil, sand and bedrock.
//!
//! Both eras load into one [`Material`]. Anchors are heights there, blocks and biomes are numbers, and a file that
//! is named many times is one rule. [`lower`] turns it into a kernel.

mod load;
pub mod lower;

use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};

use crate::block::BlockId;
use crate::density::graph::{NodeId, NoiseId};
use crate::source::json::Place;
use crate::terrain::{Barren, VeinBlocks};

/// A rule of a [`Material`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(u32);
entity_impl!(RuleId, "rule");

/// A test of a [`Material`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TestId(u32);
entity_impl!(TestId, "test");

/// An `ore_vein` rule of a [`Material`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VeinId(u32);
entity_impl!(VeinId, "vein");

/// The name that seeds the draws of some `vertical_gradient` conditions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RandomNameId(u32);
entity_impl!(RandomNameId, "name");

/// Everything that the surface step of one dimension needs. Its noises and functions are in the terrain's graph.
#[derive(Clone, Debug)]
pub struct Material {
    /// The rule that the noise settings name.
    pub root: RuleId,
    /// That rule and all that it holds.
    pub rules: Rules,
    /// `minecraft:surface`, which gives each column its surface depth, if anything reads that.
    pub depth_noise: Option<NoiseId>,
    /// Whether anything reads the terrain's estimate of the ground's height.
    pub reads_ground_estimate: bool,
    /// What the game's code raises in the biomes that it knows by name, if the dimension has them.
    pub pillars: Option<Pillars>,
    /// Likewise.
    pub icebergs: Option<Icebergs>,
    /// Where versions of the game differ.
    pub habits: Habits,
}

/// Rules as they were written. Each comes after those that it holds.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The rules.
    pub rules: PrimaryMap<RuleId, Written<Rule>>,
    /// The conditions other than `not`.
    pub tests: PrimaryMap<TestId, Written<Test>>,
    /// The ore veins.
    pub veins: PrimaryMap<VeinId, Vein>,
    /// Each `random_name` once, in its full form.
    pub random_names: PrimaryMap<RandomNameId, Arc<str>>,
}

/// A part of a rule, and where it was written.
#[derive(Clone, Debug)]
pub struct Written<T> {
    /// What it means.
    pub meaning: T,
    /// Its object.
    pub place: Place,
}

/// A rule either answers with a state for a block, or leaves the block to later rules.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// Always this state.
    Block(BlockId),
    /// The first answer among these.
    Sequence(Box<[RuleId]>),
    /// The rule's answer, where the condition holds.
    Condition(Condition, RuleId),
    /// Always the terracotta of the block's height.
    Bands(Bands),
    /// An answer for the blocks in the vein.
    Vein(VeinId),
}

/// A test under any number of `not`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    /// The test.
    pub test: TestId,
    /// Whether the condition holds where the test fails.
    pub is_inverted: bool,
}

/// What a condition asks about a block.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// `biome`.
    Biome(BiomeSet),
    /// `noise_threshold`.
    Noise(NoiseThreshold),
    /// `y_above`, whose line starts from y = 0.
    YAbove(Line),
    /// `water`, whose line starts from the surface of the fluid over the block. It holds if there is none.
    Water(Line),
    /// `stone_depth`.
    StoneDepth(StoneDepth),
    /// `vertical_gradient`.
    Gradient(Gradient),
    /// `above_preliminary_surface`.
    AbovePreliminarySurface,
    /// `hole`: the surface depth is not above zero.
    Hole,
    /// `steep`.
    Steep,
    /// `temperature`: it is cold enough to snow.
    Cold,
}

/// Some of the dimension's biomes, by their numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BiomeSet(Arc<[u16]>);

impl BiomeSet {
    /// Whether `biome` is one of them.
    #[inline]
    pub fn contains(&self, biome: u16) -> bool {
        self.0.binary_search(&biome).is_ok()
    }

    /// The biomes, rising.
    pub fn members(&self) -> &[u16] {
        &self.0
    }
}

impl FromIterator<u16> for BiomeSet {
    fn from_iter<I: IntoIterator<Item = u16>>(biomes: I) -> Self {
        let mut members: Vec<u16> = biomes.into_iter().collect();
        members.sort_unstable();
        members.dedup();
        Self(members.into())
    }
}

/// Holds where a noise lies between two values, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NoiseThreshold {
    /// The noise.
    pub noise: NoiseId,
    /// The least value.
    pub min: f64,
    /// The greatest.
    pub max: f64,
    /// Whether the noise is read at the block's height, or else at y = 0.
    pub is_3d: bool,
}

/// A height that a block must be at or above: `offset + depth_multiplier · surface depth`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// The height where the surface depth is 0.
    pub offset: i32,
    /// How far each block of surface depth raises it.
    pub depth_multiplier: i32,
    /// Whether the ground from the block up is added to the block's y first.
    pub adds_stone_depth: bool,
}

/// Holds within some blocks of a floor or of a ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoneDepth {
    /// Whether the depth is counted up from a ceiling, or else down from a floor.
    pub from_ceiling: bool,
    /// How many blocks pass besides the outermost.
    pub offset: i32,
    /// Whether the column's surface depth is added to that.
    pub adds_surface_depth: bool,
    /// `minecraft:surface_secondary`, and what it adds at +1. At −1 it adds nothing.
    pub secondary: Option<(NoiseId, i32)>,
}

/// Holds low down, fails high up, and is left to chance between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gradient {
    /// Seeds the draws.
    pub name: RandomNameId,
    /// It holds here and below, whatever the other end is.
    pub true_at_and_below: i32,
    /// Otherwise it fails here and above.
    pub false_at_and_above: i32,
}

/// What the badlands' bands are made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bands {
    /// Shifts them up and down.
    pub offset_noise: NoiseId,
    /// The terracotta of each [`BandColour`].
    pub blocks: [BlockId; BandColour::BLOCKS.len()],
}

/// The colour of a band.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named after its block")]
pub enum BandColour {
    Plain,
    Orange,
    Yellow,
    Brown,
    Red,
    White,
    LightGray,
}

impl BandColour {
    /// The block of each, in order.
    pub const BLOCKS: [&str; 7] = [
        "minecraft:terracotta",
        "minecraft:orange_terracotta",
        "minecraft:yellow_terracotta",
        "minecraft:brown_terracotta",
        "minecraft:red_terracotta",
        "minecraft:white_terracotta",
        "minecraft:light_gray_terracotta",
    ];
}

/// An `ore_vein` rule.
#[derive(Clone, Debug)]
pub struct Vein {
    /// What it is made of.
    pub blocks: VeinBlocks,
    /// The chance that a block is in the vein.
    pub density: NodeId,
    /// The chance that a block of the vein is rich.
    pub richness: NodeId,
    /// No block is rich unless this is below zero.
    pub filler_gap: NodeId,
    /// Blocks at which `density` is not above zero. Bounds find most of them.
    pub barren: Barren,
}

/// The three noises that shape a pillar or an iceberg.
#[derive(Clone, Copy, Debug)]
pub struct LandformNoises {
    /// `…_surface`.
    pub surface: NoiseId,
    /// `…_pillar`.
    pub pillar: NoiseId,
    /// `…_pillar_roof`.
    pub roof: NoiseId,
}

/// The spires of the eroded badlands.
#[derive(Clone, Debug)]
pub struct Pillars {
    /// Where they stand.
    pub biomes: BiomeSet,
    /// Their shape.
    pub noises: LandformNoises,
}

/// The icebergs of the frozen oceans.
#[derive(Clone, Debug)]
pub struct Icebergs {
    /// Where they float.
    pub biomes: BiomeSet,
    /// Their shape.
    pub noises: LandformNoises,
    /// Their body.
    pub ice: BlockId,
    /// The cap of a tall one.
    pub snow: BlockId,
}

/// What changed in 26.3, besides the format.
#[derive(Clone, Copy, Debug)]
pub struct Habits {
    /// Whether noises, and one product in the shape of a landform, are in `f32`.
    pub uses_singles: bool,
    /// Whether the rule is asked about all ground, or else about the default block alone.
    pub replaces_all_ground: bool,
    /// Whether a column's `steep` is settled before its blocks are, or else when one of them first asks.
    pub settles_steep_first: bool,
    /// Whether the biome that decides on a landform is that at y = 0, or else that over the column's top.
    pub finds_landforms_at_zero: bool,
    /// Whether an iceberg that is too low to form still freezes the air below y = 0.
    pub freezes_without_iceberg: bool,
}
