//! Settles deep rock for all columns at once, before the kernel runs.
//!
//! Far from the surface, rules tend to ask only about heights, biomes, draws, 3D noises and veins, and none of those needs to know
//! a block's run. The sweep follows the rules as long as that is so, with one word of every column. A block that reaches
//! anything else is *left* to the kernel, which starts on it from the first rule. The sweep turns ground into other
//! ground and nothing else, so the kernel is told what it would have been told without it.

use orogen_frontend::block::{BlockId, BlockKind};
use orogen_frontend::density::graph::NoiseId;
use orogen_frontend::material::{
    BiomeSet, Condition, Gradient, Line, NoiseThreshold, Rule, RuleId, Test, VeinId,
};
use orogen_ir::ramp;
use orogen_runtime::Error;

use super::Site;
use super::coats::Coats;
use super::runs::{LAYERS, Slab, add, layer_of, set_bits, union};
use super::veins::FoundVeins;
use crate::minecraft::math::remap;
use crate::minecraft::surface::Column;
use crate::minecraft::surface::noise::Cube;
use crate::minecraft::words::occupied;

/// Each open condition keeps a slab. Blocks under more than this many are left.
const DEEPEST: usize = 16;

enum Task<'a> {
    Rule(RuleId),
    Rules(&'a [RuleId]),
    /// Ends the rule under a condition, and takes back the blocks that failed it.
    Rejoin,
}

/// What a worker keeps for its sweeps.
#[derive(Default)]
pub(super) struct Scratch {
    /// The blocks that failed each open condition.
    failed: Vec<Slab>,
    /// The 3D noise that this sweep read last, and where. Thresholds on one noise tend to follow one another.
    sampled: Option<(NoiseId, Slab)>,
    /// Its values in each layer. Empty until a sweep first reads one.
    values: Vec<Cube>,
}

pub(super) struct Sweep<'a, 's> {
    pub site: &'a mut Site<'s>,
    pub columns: &'a [Column; 256],
    pub coats: &'a mut Coats,
    pub veins: &'a mut FoundVeins,
    pub scratch: &'a mut Scratch,
    /// Which word of heights is swept.
    pub word: usize,
}

impl Sweep<'_, '_> {
    /// Settles those of `blocks` that it can, and leaves the others there.
    #[inline(always)]
    pub fn run(&mut self, blocks: &mut Slab) -> Result<(), Error> {
        let material = &self.site.world.step.material;
        let mut pending = std::mem::replace(blocks, [0; 256]);
        let mut tasks = vec![Task::Rule(material.root)];
        self.scratch.failed.clear();
        self.scratch.sampled = None;
        while let Some(task) = tasks.pop() {
            let is_followed = match task {
                Task::Rejoin => {
                    if let Some(failed) = self.scratch.failed.last() {
                        add(&mut pending, failed);
                    }
                    self.scratch.failed.pop();
                    true
                }
                Task::Rules([]) => true,
                _ if union(&pending) == 0 => true,
                Task::Rules([first, rest @ ..]) => {
                    tasks.extend([Task::Rules(rest), Task::Rule(*first)]);
                    true
                }
                Task::Rule(rule) => {
                    self.site.budget.spend(256)?;
                    match &material.rules.rules[rule].meaning {
                        Rule::Block(state) => self.paint(*state, &mut pending),
                        Rule::Bands(_) => false,
                        Rule::Vein(vein) => self.paint_vein(*vein, &mut pending)?,
                        Rule::Sequence(rules) => {
                            tasks.push(Task::Rules(rules));
                            true
                        }
                        Rule::Condition(condition, then) => {
                            let is_entered = self.enter(*condition, &mut pending)?;
                            if is_entered {
                                tasks.extend([Task::Rejoin, Task::Rule(*then)]);
                            }
                            is_entered
                        }
                    }
                }
            };
            if !is_followed {
                add(blocks, &pending);
                pending.fill(0);
            }
        }
        Ok(())
    }

    /// The y of bit 0.
    fn bottom(&self) -> i32 {
        self.site.chunk.base(LAYERS * self.word)
    }

    fn is_ground(&self, state: BlockId) -> bool {
        self.site.chunk.kind(state) == BlockKind::Ground
    }

    /// This and the next two say whether the sweep can follow the rule. If not, they change nothing.
    #[inline(always)]
    fn paint(&mut self, state: BlockId, pending: &mut Slab) -> bool {
        if !self.is_ground(state) {
            return false;
        }
        self.coats.paint_slab(self.site.chunk, self.word, pending, state);
        pending.fill(0);
        true
    }

    fn paint_vein(&mut self, vein: VeinId, pending: &mut Slab) -> Result<bool, Error> {
        let states = self.site.world.step.material.rules.veins[vein].blocks;
        let is_all_ground =
            [states.ore, states.raw, states.filler].into_iter().all(|state| self.is_ground(state));
        // A pillar may reach outside the volume in which veins are found.
        if !is_all_ground || self.columns.iter().any(|column| column.has_pillar) {
            return Ok(false);
        }
        let bottom = self.bottom();
        for block in self.veins.blocks(self.site, vein)? {
            let column = usize::from(block.column);
            let bit = block.bit(bottom) & pending[column];
            if bit != 0 {
                self.coats.paint(self.site.chunk, self.word, column, bit, block.state);
                pending[column] ^= bit;
            }
        }
        Ok(true)
    }

    /// Keeps the blocks that meet `condition` pending, and puts the rest aside.
    #[inline(always)]
    fn enter(&mut self, condition: Condition, pending: &mut Slab) -> Result<bool, Error> {
        if self.scratch.failed.len() == DEEPEST {
            return Ok(false);
        }
        let bottom = self.bottom();
        let mut passing = [0; 256];
        match &self.site.world.step.material.rules.tests[condition.test].meaning {
            Test::Biome(biomes) => self.find_in_biomes(biomes, pending, &mut passing),
            Test::Gradient(gradient) => self.find_in_gradient(gradient, pending, &mut passing),
            Test::Noise(range) if range.is_3d => self.find_in_range(range, pending, &mut passing)?,
            Test::YAbove(Line { offset, depth_multiplier: 0, adds_stone_depth: false }) => {
                passing.fill(ramp(bottom, *offset));
            }
            Test::AbovePreliminarySurface => {
                for (passing, column) in passing.iter_mut().zip(self.columns) {
                    *passing = ramp(bottom, column.surface_floor);
                }
            }
            _ => return Ok(false),
        }
        let inversion = if condition.is_inverted { u64::MAX } else { 0 };
        let mut failed = *pending;
        for ((pending, failed), passing) in pending.iter_mut().zip(&mut failed).zip(&passing) {
            *pending &= passing ^ inversion;
            *failed ^= *pending;
        }
        self.scratch.failed.push(failed);
        Ok(true)
    }

    #[inline(always)]
    fn find_in_range(
        &mut self,
        range: &NoiseThreshold,
        pending: &Slab,
        passing: &mut Slab,
    ) -> Result<(), Error> {
        let covers =
            |sampled: &Slab| pending.iter().zip(sampled).all(|(pending, sampled)| pending & !sampled == 0);
        if !self.scratch.sampled.as_ref().is_some_and(|(noise, at)| *noise == range.noise && covers(at)) {
            self.sample(range.noise, pending)?;
        }
        for (layer, values) in self.scratch.values.iter().enumerate() {
            for column in occupied(&layer_of(pending, layer)) {
                let mut within = 0;
                for (bit, &value) in values[column].iter().enumerate() {
                    within |= u64::from((range.min <= value) & (value <= range.max)) << bit;
                }
                passing[column] |= within << (16 * layer);
            }
        }
        Ok(())
    }

    fn sample(&mut self, id: NoiseId, blocks: &Slab) -> Result<(), Error> {
        let noise = self.site.world.noise(id);
        let count: u64 = blocks.iter().map(|column| u64::from(column.count_ones())).sum();
        self.site.budget.spend(count * noise.work())?;
        self.scratch.values.resize(LAYERS, [[0.0; 16]; 256]);
        let bottom = self.bottom();
        for (layer, values) in self.scratch.values.iter_mut().enumerate() {
            noise.cube(
                self.site.chunk.block(0, bottom + 16 * layer as i32),
                &layer_of(blocks, layer),
                values,
            );
        }
        self.scratch.sampled = Some((id, *blocks));
        Ok(())
    }

    fn find_in_biomes(&mut self, biomes: &BiomeSet, pending: &Slab, passing: &mut Slab) {
        if !self.site.is_near(biomes) {
            return;
        }
        let bottom = self.bottom();
        for (column, &blocks) in pending.iter().enumerate().filter(|&(_, &blocks)| blocks != 0) {
            let is_wanted = |biome| biomes.contains(biome);
            passing[column] =
                self.site.surroundings.mask(column % 16, column / 16, bottom, blocks, is_wanted);
        }
    }

    #[inline(always)]
    fn find_in_gradient(&self, gradient: &Gradient, pending: &Slab, passing: &mut Slab) {
        let bottom = self.bottom();
        let certain = !ramp(bottom - 1, gradient.true_at_and_below);
        let in_doubt = union(pending) & !certain & !ramp(bottom, gradient.false_at_and_above);
        let factory = self.site.world.gradients[gradient.name];
        let ends = [gradient.true_at_and_below, gradient.false_at_and_above].map(f64::from);
        passing.fill(certain);
        for bit in set_bits(in_doubt) {
            let y = bottom + bit;
            let chance = remap(y.into(), ends, [1.0, 0.0]);
            // A draw costs less than a test of whether the block wants one.
            for (passing, column) in passing.iter_mut().zip(self.columns) {
                *passing |= u64::from(f64::from(factory.at(column.x, y, column.z).float()) < chance) << bit;
            }
        }
    }
}
