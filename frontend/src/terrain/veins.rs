//! Ore veins: the game's fixed table before 26.3, and the unconditional `ore_vein` material rules since.
//!
//! Few blocks are in a vein. So each vein gets a derived function that is above zero only where a block is *barren*.
//! Its sign can be found for a whole chunk, mostly by bounds, and the full test is left for the blocks that remain.

use std::cell::Cell;
use std::ops::{Range, RangeInclusive};

use super::Root;
use crate::block::BlockId;
use crate::density::graph::{BinaryKind, Era, Mode, Node, NodeId};
use crate::load::loader::Loader;
use crate::load::settings::SettingsFile;
use crate::material;
use crate::settings::{Entry, Settings};

/// A vein that the noise step can place.
#[derive(Clone, Debug)]
pub struct Vein {
    /// Above zero only at blocks that are not in the vein. It may miss some of those.
    pub barren: Root,
    /// What decides.
    pub test: VeinTest,
    /// Turns patches of ore back into filler. It is read at points.
    pub gap: Root,
    /// What the vein is made of.
    pub blocks: VeinBlocks,
}

impl From<&material::Vein> for Vein {
    fn from(rule: &material::Vein) -> Self {
        Self {
            barren: walked(rule.barren),
            test: VeinTest::Density { density: walked(rule.density), richness: walked(rule.richness) },
            gap: walked(rule.filler_gap),
            blocks: rule.blocks,
        }
    }
}

/// The functions that say whether a block is in a vein, and whether it is ore. They are read as volumes.
#[derive(Clone, Debug)]
pub enum VeinTest {
    /// A vein of the fixed table.
    Toggle {
        /// Its sign chooses between the two veins, and its size is the vein's strength.
        toggle: Root,
        /// No block is in a vein where this is zero or more. [`Vein::barren`] misses none of those.
        ridged: Root,
        /// Whether the vein lies where the toggle is above zero, or else everywhere else.
        is_positive: bool,
        /// The heights that it keeps to.
        heights: RangeInclusive<i32>,
    },
    /// An `ore_vein` rule.
    Density {
        /// The chance that a block is in the vein.
        density: Root,
        /// The chance that such a block is ore.
        richness: Root,
    },
}

impl VeinTest {
    /// A vein of the table needs at least this strength.
    pub const LEAST_STRENGTH: f32 = 0.4;
    /// Its strength fades over this many blocks at each end of its heights.
    pub const FADE_HEIGHT: i32 = 20;
    /// What the strength has lost at the very ends.
    pub const FADE: f64 = 0.2;
}

/// A vein's blocks.
#[derive(Clone, Copy, Debug)]
pub struct VeinBlocks {
    /// The ore.
    pub ore: BlockId,
    /// The block of raw metal that sometimes takes the ore's place.
    pub raw: BlockId,
    /// How often it does.
    pub raw_chance: f32,
    /// The rest of the vein.
    pub filler: BlockId,
}

/// A row of the game's fixed table.
struct TableVein {
    ore: &'static str,
    raw: &'static str,
    filler: &'static str,
    heights: RangeInclusive<i32>,
    is_positive: bool,
}

const TABLE: [TableVein; 2] = [
    TableVein {
        ore: "minecraft:copper_ore",
        raw: "minecraft:raw_copper_block",
        filler: "minecraft:granite",
        heights: 0..=50,
        is_positive: true,
    },
    TableVein {
        ore: "minecraft:deepslate_iron_ore",
        raw: "minecraft:raw_iron_block",
        filler: "minecraft:tuff",
        heights: -60..=-8,
        is_positive: false,
    },
];
const TABLE_RAW_CHANCE: f32 = 0.02;

/// A little under [`VeinTest::LEAST_STRENGTH`], because the derived strength is not rounded as the game's is.
const SURELY_TOO_WEAK: f64 = 0.399;

/// The choices at the top of a vein's density that may be put in another order. Weighing one walks all under it.
const MOST_HURDLES: usize = 8;

impl Loader<'_> {
    pub(super) fn veins(&mut self, file: &mut SettingsFile, settings: &Settings) -> Option<Vec<Vein>> {
        if settings.ore_veins_enabled {
            return self.table_veins(file);
        }
        let rule = file.object.value().get("material_rule").filter(|_| self.graph.era == Era::Modern);
        let rules = rule.map_or(Some(Vec::new()), |rule| self.unconditional_veins(rule))?;
        Some(rules.iter().map(Vein::from).collect())
    }

    /// The barren function of an `ore_vein` rule with this density.
    ///
    /// A density is often a chain of choices, any of which can rule a block out. Their order changes no sign, so here
    /// those that read the fewest noises come first.
    pub(crate) fn barren_without(&mut self, density: NodeId) -> NodeId {
        let mut hurdles = Vec::new();
        let mut rest = density;
        while hurdles.len() < MOST_HURDLES
            && let Node::RangeChoice { input, min_inclusive, max_exclusive, when_in_range, when_out_of_range } =
                *self.resolved(rest)
            && matches!(*self.resolved(when_out_of_range), Node::Constant(value) if value <= 0.0)
        {
            hurdles.push((input, min_inclusive..max_exclusive));
            rest = when_in_range;
        }
        hurdles.sort_by_cached_key(|(input, _)| self.noises_under(*input));

        let fertile = self.graph.push(Node::Constant(-1.0));
        let barren = self.graph.push(Node::Constant(1.0));
        // Bounds cannot decide a comparison with an infinity, so this range starts at the least finite number.
        let not_above_zero = f32::MIN.into()..f32::from_bits(1).into();
        let last = self.barren_in(rest, not_above_zero, fertile);
        hurdles.into_iter().rev().fold(last, |when_in_range, (input, range)| {
            self.graph.push(Node::RangeChoice {
                input,
                min_inclusive: range.start,
                max_exclusive: range.end,
                when_in_range,
                when_out_of_range: barren,
            })
        })
    }

    /// The node itself, or what it refers to.
    fn resolved(&self, mut node: NodeId) -> &Node {
        while let Node::Reference { target, .. } = self.graph.nodes[node] {
            node = target;
        }
        &self.graph.nodes[node]
    }

    fn noises_under(&self, root: NodeId) -> usize {
        let count = Cell::new(0);
        self.reaches(root, |node| {
            count.set(count.get() + usize::from(matches!(node, Node::Noise { .. })));
            false
        });
        count.get()
    }

    fn table_veins(&mut self, file: &mut SettingsFile) -> Option<Vec<Vein>> {
        let toggle = self.entry(file, Entry::VeinToggle);
        let ridged = self.entry(file, Entry::VeinRidged);
        let gap = self.entry(file, Entry::VeinGap)?;
        let toggle = toggle?;
        let ridged = ridged?;

        let minus_one = self.graph.push(Node::Constant(-1.0));
        let negated_toggle = self.graph.push(Node::Binary(BinaryKind::Mul, toggle, minus_one));
        let negated_ridged = self.graph.push(Node::Binary(BinaryKind::Mul, ridged, minus_one));
        let infinitely_off = self.barren_in(negated_ridged, f64::NEG_INFINITY..f64::MIN, minus_one);
        let off_the_ridge = self.barren_in(negated_ridged, f64::MIN..f64::from_bits(1), infinitely_off);

        let vein = |TableVein { ore, raw, filler, heights, is_positive }| {
            let fade = self.fade(&heights);
            let size = if is_positive { toggle } else { negated_toggle };
            let strength = self.graph.push(Node::Binary(BinaryKind::Add, size, fade));
            Some(Vein {
                barren: walked(self.barren_in(strength, f64::MIN..SURELY_TOO_WEAK, off_the_ridge)),
                test: VeinTest::Toggle {
                    toggle: walked(toggle),
                    ridged: walked(ridged),
                    is_positive,
                    heights,
                },
                gap: walked(gap),
                blocks: VeinBlocks {
                    ore: self.built_in_block(ore)?,
                    raw: self.built_in_block(raw)?,
                    raw_chance: TABLE_RAW_CHANCE,
                    filler: self.built_in_block(filler)?,
                },
            })
        };
        TABLE.into_iter().map(vein).collect()
    }

    /// 1 where `input` is in `range`, and `otherwise` elsewhere and for NaN.
    fn barren_in(&mut self, input: NodeId, range: Range<f64>, otherwise: NodeId) -> NodeId {
        let one = self.graph.push(Node::Constant(1.0));
        self.graph.push(Node::RangeChoice {
            input,
            min_inclusive: range.start,
            max_exclusive: range.end,
            when_in_range: one,
            when_out_of_range: otherwise,
        })
    }

    /// Zero, less up to [`VeinTest::FADE`] towards the ends of `heights`.
    fn fade(&mut self, heights: &RangeInclusive<i32>) -> NodeId {
        let mut ramp = |from_y: i32, from_value: f64, to_value: f64| {
            let to_y = from_y + VeinTest::FADE_HEIGHT;
            self.graph.push(Node::YClampedGradient { from_y, to_y, from_value, to_value })
        };
        let lower = ramp(*heights.start(), -VeinTest::FADE, 0.0);
        let upper = ramp(heights.end() - VeinTest::FADE_HEIGHT, 0.0, -VeinTest::FADE);
        self.graph.push(Node::Binary(BinaryKind::Add, lower, upper))
    }
}

/// The game reads the functions of veins as it walks a chunk's cells.
fn walked(node: NodeId) -> Root {
    Root { node, mode: Mode::Walk }
}
