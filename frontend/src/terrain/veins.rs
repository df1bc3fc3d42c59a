//! Ore veins: the game's fixed table before 26.3, and the unconditional `ore_vein` material rules since.
//!
//! Few blocks are in a vein. So each vein gets a derived function whose sign says where it cannot be. That sign can be
//! found for a whole chunk, mostly by bounds, and the full test is left for the blocks that remain.

use std::cell::Cell;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashSet;

use super::Root;
use crate::axes::Axis;
use crate::block::BlockId;
use crate::density::graph::{BinaryKind, CacheKind, Era, Gradient, Mode, Node, NodeId, Tiling};
use crate::load::loader::Loader;
use crate::load::settings::SettingsFile;
use crate::material;
use crate::settings::{Entry, Settings};

/// Where a vein cannot be. It may miss some of the blocks that are not in the vein.
#[derive(Clone, Debug)]
pub struct Barren {
    /// A block is barren where this is not above zero.
    pub unless: Root,
    /// So is one outside these heights. A read of `unless` may leave out the sections under them, and may end at any
    /// multiple of [`GRAIN`](Self::GRAIN) over them.
    pub outside: Range<i32>,
}

impl Barren {
    /// The height of the game's cells.
    pub const GRAIN: u32 = 8;
}

/// A vein that the noise step can place.
#[derive(Clone, Debug)]
pub struct Vein {
    /// What rules most blocks out.
    pub barren: Barren,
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
            barren: rule.barren.clone(),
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
pub(crate) struct TableVein {
    pub ore: &'static str,
    pub raw: &'static str,
    pub filler: &'static str,
    pub heights: RangeInclusive<i32>,
    pub is_positive: bool,
}

pub(crate) const TABLE: [TableVein; 2] = [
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
pub(crate) const TABLE_RAW_CHANCE: f32 = 0.02;

/// The choices at the top of a vein's density that may be put in another order. Weighing one walks all under it.
const MOST_HURDLES: usize = 8;

/// Likewise, the interpolations in one of those choices.
const MOST_INTERPOLATIONS: usize = 8;

/// How far down a term of such a choice is followed for a bound.
const DEEPEST_TERM: u32 = 4;

/// No block lies this far from y = 0, and an `f32` holds every sum of two such heights.
const FARTHEST_HEIGHT: i32 = 1 << 20;

/// A block is in a vein only if a function is in a range there.
struct Hurdle {
    input: NodeId,
    range: Range<f64>,
}

impl Loader<'_> {
    pub(super) fn veins(&mut self, file: &mut SettingsFile, settings: &Settings) -> Option<Vec<Vein>> {
        if settings.ore_veins_enabled {
            return self.table_veins(file);
        }
        let rule = file.object.value().get("material_rule").filter(|_| self.graph.era == Era::Modern);
        let rules = rule.map_or(Some(Vec::new()), |rule| self.unconditional_veins(rule))?;
        Some(rules.iter().map(Vein::from).collect())
    }

    /// Where an `ore_vein` rule with this density places nothing.
    ///
    /// A density is often a chain of choices, any of which can rule a block out. If some of them can be decided a
    /// cell at a time, only those are taken, with what the others say of heights or of sums. Otherwise all are, in the
    /// order of their cost.
    pub(crate) fn barren_without(&mut self, density: NodeId) -> Barren {
        let mut hurdles = Vec::new();
        let mut rest = density;
        while hurdles.len() < MOST_HURDLES
            && let Node::RangeChoice { input, min_inclusive, max_exclusive, when_in_range, when_out_of_range } =
                *self.resolved(rest)
            && matches!(*self.resolved(when_out_of_range), Node::Constant(value) if value <= 0.0)
        {
            hurdles.push(Hurdle { input, range: min_inclusive..max_exclusive });
            rest = when_in_range;
        }
        hurdles.sort_by_cached_key(|hurdle| self.noises_under(hurdle.input));

        let mut outside = -FARTHEST_HEIGHT..FARTHEST_HEIGHT;
        let mut last = self.graph.push(Node::Constant(1.0));
        let mut lowered = Vec::new();
        if hurdles.iter().any(|hurdle| self.is_read_by_cell(hurdle.input)) {
            for heights in hurdles.iter().filter_map(|hurdle| self.heights_that_clear(hurdle)) {
                outside = outside.start.max(heights.start)..outside.end.min(heights.end);
            }
            let is_read_by_cell = |hurdle: &Hurdle| self.is_read_by_cell(hurdle.input);
            let (kept, others): (Vec<_>, Vec<_>) = hurdles.into_iter().partition(is_read_by_cell);
            hurdles = kept;
            lowered.extend(others.iter().filter_map(|hurdle| self.lowered(hurdle)));
        } else {
            // Bounds cannot decide a comparison with an infinity, so this range starts at the least finite number.
            last = self.barren_in(rest, f32::MIN.into()..f32::from_bits(1).into(), last);
        }
        let barren = self.graph.push(Node::Constant(-1.0));
        let unless = hurdles.into_iter().rev().fold(last, |when_in_range, Hurdle { input, range }| {
            self.graph.push(Node::RangeChoice {
                input,
                min_inclusive: range.start,
                max_exclusive: range.end,
                when_in_range,
                when_out_of_range: barren,
            })
        });
        let unless = lowered
            .into_iter()
            .fold(unless, |rest, (sum, least)| self.barren_in(sum, f32::MIN.into()..least, rest));
        Barren { unless: walked(unless), outside }
    }

    /// For a hurdle on a sum of which only the first term is read by cell: the sum with the second at its greatest,
    /// and the value below which that cannot clear the hurdle.
    fn lowered(&mut self, hurdle: &Hurdle) -> Option<(NodeId, f64)> {
        let Node::Binary(BinaryKind::Add, first, second) = *self.resolved(hurdle.input) else { return None };
        let greatest = self.greatest(second, DEEPEST_TERM).filter(|_| self.is_read_by_cell(first))?;
        let greatest = self.graph.push(Node::Constant(greatest.into()));
        Some((self.graph.push(Node::Binary(BinaryKind::Add, first, greatest)), hurdle.range.start))
    }

    /// A finite number that no value of a 26.3 function is above, if the `depth` nodes at its top show one.
    fn greatest(&self, node: NodeId, depth: u32) -> Option<f32> {
        let of = |node| self.greatest(node, depth.checked_sub(1)?);
        // Rounding keeps order, so the same operation on bounds gives a bound.
        let greatest = match *self.resolved(node) {
            Node::Constant(value) | Node::Clamp { max: value, .. } => value as f32,
            Node::Binary(BinaryKind::Add, left, right) => of(left)? + of(right)?,
            Node::Binary(BinaryKind::Mul, left, right) => match *self.resolved(right) {
                Node::Constant(factor) if factor > 0.0 => of(left)? * factor as f32,
                _ => return None,
            },
            _ => return None,
        };
        greatest.is_finite().then_some(greatest)
    }

    /// The heights that clear a hurdle, if its function is y itself.
    fn heights_that_clear(&self, hurdle: &Hurdle) -> Option<Range<i32>> {
        let Node::Gradient(gradient @ Gradient { axis: Axis::Y, tiling: Tiling::ClampToEdge, .. }) =
            *self.resolved(hurdle.input)
        else {
            return None;
        };
        let ends = [gradient.from_coordinate, gradient.to_coordinate];
        let is_identity = ends.iter().all(|end| (-FARTHEST_HEIGHT..FARTHEST_HEIGHT).contains(end))
            && ends.map(|end| end as f32) == [gradient.from_value, gradient.to_value];
        let Range { start, end } = hurdle.range;
        // Beyond its ends the function stays as it is there, so neither end may clear the hurdle.
        let is_inside = f64::from(ends[0]) < start && start < end && end <= f64::from(ends[1]);
        (is_identity && is_inside).then(|| start.ceil() as i32..end.ceil() as i32)
    }

    /// Whether a function is arithmetic on interpolations, whose values are the same in any volume that starts at a
    /// section and has an even height.
    fn is_read_by_cell(&self, root: NodeId) -> bool {
        let is_interpolated = |node: &Node| matches!(node, Node::Interpolated { .. });
        let mut seen = FxHashSet::default();
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            match self.graph.nodes[node] {
                _ if !seen.insert(node) => {}
                Node::Interpolated { cell_size_y: 2 | 4 | 8 | 16, .. } => {}
                Node::Constant(_)
                | Node::Unary(..)
                | Node::Binary(..)
                | Node::Clamp { .. }
                | Node::Lerp { .. }
                | Node::RangeChoice { .. }
                | Node::Reference { .. }
                | Node::Cache(CacheKind::Cache, _) => pending.extend(self.graph.children(node)),
                _ => return false,
            }
        }
        // The corners of an interpolation inside another depend on where the volume starts.
        let outermost = seen.into_iter().filter(|&node| is_interpolated(&self.graph.nodes[node]));
        let inputs: Vec<_> = outermost.flat_map(|node| self.graph.children(node)).collect();
        (1..=MOST_INTERPOLATIONS).contains(&inputs.len())
            && !inputs.into_iter().any(|input| self.reaches(input, is_interpolated))
    }

    /// The node itself, or what it refers to.
    pub(super) fn resolved(&self, mut node: NodeId) -> &Node {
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
        let one = self.graph.push(Node::Constant(1.0));
        let negated_toggle = self.graph.push(Node::Binary(BinaryKind::Mul, toggle, minus_one));
        let negated_ridged = self.graph.push(Node::Binary(BinaryKind::Mul, ridged, minus_one));
        let infinitely_off = self.barren_in(negated_ridged, f64::NEG_INFINITY..f64::MIN, one);
        let off_the_ridge = self.barren_in(negated_ridged, f64::MIN..f64::from_bits(1), infinitely_off);

        let vein = |row: TableVein| {
            let TableVein { ore, raw, filler, heights, is_positive } = row;
            // A strength is never above the toggle's size.
            let size = if is_positive { toggle } else { negated_toggle };
            Some(Vein {
                barren: Barren {
                    unless: walked(self.barren_in(
                        size,
                        f64::MIN..VeinTest::LEAST_STRENGTH.into(),
                        off_the_ridge,
                    )),
                    outside: *heights.start()..heights.end() + 1,
                },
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

    /// −1 where `input` is in `range`, and `otherwise` elsewhere and for NaN.
    fn barren_in(&mut self, input: NodeId, range: Range<f64>, otherwise: NodeId) -> NodeId {
        let barren = self.graph.push(Node::Constant(-1.0));
        self.graph.push(Node::RangeChoice {
            input,
            min_inclusive: range.start,
            max_exclusive: range.end,
            when_in_range: barren,
            when_out_of_range: otherwise,
        })
    }
}

/// The game reads the functions of veins as it walks a chunk's cells.
fn walked(node: NodeId) -> Root {
    Root { node, mode: Mode::Walk }
}
