//! Ore veins: the game's fixed table before 26.3, and the `ore_vein` material rules since.
//!
//! Few blocks are in a vein. So each era gets a derived function that is above zero only where a block is
//! *barren*, whose sign is found for a whole chunk, mostly by bounds. The rest is done for the blocks that remain.

use std::ops::{Range, RangeInclusive};

use orogen_frontend::density::graph::{BinaryKind, Graph, Mode, Node, NodeId};
use orogen_frontend::settings::{Entry, OreVein, Settings};
use orogen_runtime::random::Factory;
use orogen_runtime::{BlockBits, Context, Error, LayerBits, Program, Query, Sampler, Volume};

use super::filler::Exact;
use super::planes::{occupied, words};
use super::probe::Batch;
use super::{entry, ones, remap_clamped};
use crate::chunk::{BlockState, Chunk};

/// A vein's blocks.
struct Ores {
    ore: BlockState,
    raw: BlockState,
    filler: BlockState,
    raw_chance: f32,
}

/// A vein of the game's fixed table.
struct Fixed {
    ores: Ores,
    heights: RangeInclusive<i32>,
    /// Whether it lies where `vein_toggle` is above zero, or else everywhere else.
    positive: bool,
}

static TABLE: [Fixed; 2] = [
    Fixed {
        ores: Ores {
            ore: orogen_frontend::block::built_in("minecraft:copper_ore"),
            raw: orogen_frontend::block::built_in("minecraft:raw_copper_block"),
            filler: orogen_frontend::block::built_in("minecraft:granite"),
            raw_chance: 0.02,
        },
        heights: 0..=50,
        positive: true,
    },
    Fixed {
        ores: Ores {
            ore: orogen_frontend::block::built_in("minecraft:deepslate_iron_ore"),
            raw: orogen_frontend::block::built_in("minecraft:raw_iron_block"),
            filler: orogen_frontend::block::built_in("minecraft:tuff"),
            raw_chance: 0.02,
        },
        heights: -60..=-8,
        positive: false,
    },
];

/// Builds the barren function of each rule. It may miss barren blocks that [`Rule::test`] finds.
///
/// Bounds cannot decide a comparison with an infinity, so the ranges here start at the least finite number.
pub(super) fn derive_barren(graph: &mut Graph, settings: &Settings) -> Result<Vec<NodeId>, Error> {
    let minus_one = graph.push(Node::Constant(-1.0));
    if !settings.ore_veins_enabled {
        let not_above_zero = f32::MIN.into()..f32::from_bits(1).into();
        let barren = |rule: &OreVein| barren_in(graph, rule.density, not_above_zero.clone(), minus_one);
        return Ok(settings.ore_veins.iter().map(barren).collect());
    }
    let toggle = entry(settings, Entry::VeinToggle)?;
    let [negated_toggle, negated_ridge] = [toggle, entry(settings, Entry::VeinRidged)?]
        .map(|input| graph.push(Node::Binary(BinaryKind::Mul, input, minus_one)));
    // Exactly where `vein_ridged` is zero or more, since nothing tests that again.
    let off_ridge = [f64::NEG_INFINITY..f64::MIN, f64::MIN..f64::from_bits(1)]
        .into_iter()
        .fold(minus_one, |otherwise, range| barren_in(graph, negated_ridge, range, otherwise));
    let barren = |vein: &Fixed| {
        let (toggle, fade) =
            (if vein.positive { toggle } else { negated_toggle }, fade(graph, &vein.heights));
        let strength = graph.push(Node::Binary(BinaryKind::Add, toggle, fade));
        barren_in(graph, strength, f64::MIN..0.399, off_ridge)
    };
    Ok(TABLE.iter().map(barren).collect())
}

/// 1 where `input` is in `range`, and `otherwise` elsewhere and for NaN.
fn barren_in(graph: &mut Graph, input: NodeId, range: Range<f64>, otherwise: NodeId) -> NodeId {
    let when_in_range = graph.push(Node::Constant(1.0));
    graph.push(Node::RangeChoice {
        input,
        min_inclusive: range.start,
        max_exclusive: range.end,
        when_in_range,
        when_out_of_range: otherwise,
    })
}

/// Zero, less up to 0.2 towards the ends of `heights`.
fn fade(graph: &mut Graph, heights: &RangeInclusive<i32>) -> NodeId {
    let ramps = [(*heights.start(), -0.2, 0.0), (heights.end() - 20, 0.0, -0.2)];
    let [lower, upper] = ramps.map(|(from_y, from_value, to_value)| {
        graph.push(Node::YClampedGradient { from_y, to_y: from_y + 20, from_value, to_value })
    });
    graph.push(Node::Binary(BinaryKind::Add, lower, upper))
}

/// The settings' vein rules, in order.
pub(super) struct Veins(Vec<Rule>);

struct Rule {
    barren: Sampler,
    gap: Sampler,
    kind: Kind,
}

enum Kind {
    Table { toggle: Sampler, vein: &'static Fixed },
    Material { density: Sampler, richness: Sampler, ores: Ores },
}

/// The filled part of a chunk.
pub(super) struct Ground<'a> {
    /// Gives each block its random source.
    pub random: Factory,
    pub volume: &'a Volume,
    pub solid: &'a BlockBits,
}

/// A block that may be in a vein.
struct Candidate {
    /// Its column, and its height above the bottom of the rule's volume.
    place: (usize, usize),
    block: [i32; 3],
    /// Its source's three draws, of which the game may take fewer.
    draws: [f32; 3],
    in_vein: bool,
    rich: bool,
}

#[derive(Default)]
pub(super) struct VeinScratch {
    barren: BlockBits,
    candidates: Vec<Candidate>,
    places: Vec<(usize, usize)>,
    batch: Batch,
}

impl Veins {
    /// The states that veins are made of.
    pub fn states(&self) -> impl Iterator<Item = &BlockState> {
        self.0.iter().map(Rule::ores).flat_map(|ores| [&ores.ore, &ores.raw, &ores.filler])
    }

    /// `barren` is from [`derive_barren`].
    pub fn new(program: &Program, settings: &Settings, barren: &[NodeId]) -> Result<Self, Error> {
        let sampler = |root| program.sampler(root, Mode::Walk);
        if settings.ore_veins_enabled {
            let toggle = sampler(entry(settings, Entry::VeinToggle)?);
            let gap = sampler(entry(settings, Entry::VeinGap)?);
            let rule = |(vein, &barren)| {
                let kind = Kind::Table { toggle: toggle.clone(), vein };
                Rule { barren: sampler(barren), gap: gap.clone(), kind }
            };
            return Ok(Self(TABLE.iter().zip(barren).map(rule).collect()));
        }
        let rule = |(rule, &barren): (&OreVein, _)| {
            let ores = Ores {
                ore: rule.ore_block.clone(),
                raw: rule.raw_ore_block.clone(),
                filler: rule.filler_block.clone(),
                raw_chance: rule.raw_ore_chance,
            };
            let kind =
                Kind::Material { density: sampler(rule.density), richness: sampler(rule.richness), ores };
            Ok(Rule { barren: sampler(barren), gap: sampler(rule.filler_gap), kind })
        };
        settings.ore_veins.iter().zip(barren).map(rule).collect::<Result<_, _>>().map(Self)
    }

    pub fn prepare(&self, context: &mut Context) -> Result<(), Error> {
        for rule in &self.0 {
            rule.barren.prepare(context, Query::Solid)?;
            rule.gap.prepare(context, Query::Points)?;
            match &rule.kind {
                Kind::Table { toggle, .. } => toggle.prepare(context, Query::Fill)?,
                Kind::Material { density, richness, .. } => {
                    density.prepare(context, Query::Fill)?;
                    richness.prepare(context, Query::Fill)?;
                }
            }
        }
        Ok(())
    }

    /// Replaces the solid blocks of `chunk` that are in veins.
    pub fn place(
        &self,
        ground: &Ground<'_>,
        chunk: &mut Chunk,
        scratch: &mut VeinScratch,
        exact: &mut Exact,
        context: &mut Context,
    ) -> Result<(), Error> {
        // The first rule that answers wins, so it writes last.
        for rule in self.0.iter().rev() {
            let Some(volume) = rule.volume(ground)? else { continue };
            rule.barren.solid(context, &volume, &mut scratch.barren)?;
            scratch.gather(ground, &volume);
            rule.test(&volume, scratch, exact, context)?;
            rule.test_gaps(scratch, context)?;
            let ores = rule.ores();
            for Candidate { block: [x, y, z], draws, rich, .. } in scratch.candidates.drain(..) {
                let ore = if draws[2] < ores.raw_chance { &ores.raw } else { &ores.ore };
                chunk.set([x & 15, y, z & 15], if rich { ore } else { &ores.filler });
            }
        }
        Ok(())
    }
}

impl Rule {
    fn ores(&self) -> &Ores {
        let (Kind::Table { vein: Fixed { ores, .. }, .. } | Kind::Material { ores, .. }) = &self.kind;
        ores
    }

    /// The whole sections of the ground in which this rule can act, if any has a solid block.
    fn volume(&self, ground: &Ground<'_>) -> Result<Option<Volume>, Error> {
        let [x, min_y, z] = ground.volume.min();
        let mut heights = min_y..min_y + ground.volume.size()[1] as i32;
        if let Kind::Table { vein, .. } = self.kind {
            heights =
                heights.start.max(vein.heights.start() & !15)..heights.end.min((vein.heights.end() | 15) + 1);
        }
        let has_ground = |y: i32| ground.solid.layer((y - min_y) as usize / 16) != LayerBits::Uniform(false);
        let any = heights.clone().step_by(16).any(has_ground);
        any.then(|| Volume::new([x, heights.start, z], [16, heights.len() as u32, 16], [1; 3])).transpose()
    }

    /// Keeps the candidates that are in the vein, and says which are rich unless they lie in a gap.
    fn test(
        &self,
        volume: &Volume,
        VeinScratch { candidates, places, .. }: &mut VeinScratch,
        exact: &mut Exact,
        context: &mut Context,
    ) -> Result<(), Error> {
        let mut apply = |sampler, candidates: &mut Vec<Candidate>, step: &dyn Fn(&mut Candidate, f64)| {
            places.clear();
            places.extend(candidates.iter().map(|candidate| candidate.place));
            let values = exact.read(sampler, volume, places.iter().copied(), context)?;
            candidates.iter_mut().zip(values).for_each(|(candidate, value)| step(candidate, value));
            candidates.retain(|candidate| candidate.in_vein);
            Ok(())
        };
        match &self.kind {
            Kind::Table { toggle, vein } => {
                candidates.retain(|candidate| candidate.draws[0] <= 0.7);
                apply(toggle, candidates, &|block, toggle| block.test_toggle(vein, toggle))
            }
            Kind::Material { density, richness, .. } => {
                apply(density, candidates, &|block, density| {
                    block.in_vein = density.is_nan() || f64::from(block.draws[0]) <= density;
                })?;
                apply(richness, candidates, &|block, richness| {
                    block.rich = f64::from(block.draws[1]) < richness
                })
            }
        }
    }

    fn test_gaps(&self, scratch: &mut VeinScratch, context: &mut Context) -> Result<(), Error> {
        let rich = scratch.candidates.iter().enumerate().filter(|(_, candidate)| candidate.rich);
        let batch = scratch.batch.of(rich.map(|(index, candidate)| (index, candidate.block)));
        for (index, gap) in batch.sample(&self.gap, context)? {
            scratch.candidates[index].rich = match self.kind {
                Kind::Table { .. } => gap > (-0.3f32).into(),
                Kind::Material { .. } => gap < 0.0,
            };
        }
        Ok(())
    }
}

impl Candidate {
    fn test_toggle(&mut self, Fixed { heights, positive, .. }: &Fixed, toggle: f64) {
        let edge = (self.block[1] - heights.start()).min(heights.end() - self.block[1]);
        let weak = toggle.abs() + remap_clamped(edge.into(), [0.0, 20.0], [-0.2, 0.0]) < 0.4f32.into();
        self.in_vein = (toggle > 0.0) == *positive && edge >= 0 && !weak;
        let richness =
            remap_clamped(toggle.abs(), [0.4f32, 0.6].map(f64::from), [0.1f32, 0.3].map(f64::from));
        self.rich = f64::from(self.draws[1]) < richness;
    }
}

impl VeinScratch {
    /// Makes a candidate of each solid block that is not barren.
    fn gather(&mut self, ground: &Ground<'_>, volume: &Volume) {
        self.candidates.clear();
        let skipped = (volume.min()[1] - ground.volume.min()[1]) as usize / 16;
        for layer in 0..self.barren.layers() {
            if self.barren.layer(layer) == LayerBits::Uniform(true) {
                continue;
            }
            let (solid, barren) = (words(ground.solid, skipped + layer), words(&self.barren, layer));
            let blocks = std::array::from_fn(|column| solid[column] & !barren[column]);
            for column in occupied(&blocks) {
                for bit in ones(blocks[column]) {
                    let rise = 16 * layer + bit;
                    let block = volume.position([column % 16, rise, column / 16]);
                    let mut random = ground.random.at(block[0], block[1], block[2]);
                    let draws = [(); 3].map(|()| random.float());
                    let place = (column, rise);
                    self.candidates.push(Candidate { place, block, draws, in_vein: true, rich: false });
                }
            }
        }
    }
}
