//! The surface step in its plainest form: column by column, block by block, and rule by rule.

mod rules;
mod veins;

use orogen_frontend::block::{BlockId, BlockKind};
use orogen_frontend::density::graph::NoiseId;
use orogen_frontend::material::{Condition, RuleId};
use orogen_frontend::source::json::Place;
use orogen_runtime::Error;

use self::veins::Volumes;
pub(super) use self::veins::vein_at_point;
use super::budget::Budget;
use super::landforms::{Shape, iceberg_reads, pillar_reads};
use super::{Column, World, is_steep, place};
use crate::minecraft::biomes::BiomeFinder;
use crate::minecraft::proto::{ProtoChunk, column_of};
use crate::minecraft::workspace::Workspace;

/// Something that the surface step did to a block.
#[derive(Clone, Debug)]
pub enum SurfaceCause {
    /// A pillar of the eroded badlands put the default block there.
    Pillar,
    /// A rule answered.
    Rule {
        /// Its answer.
        block: BlockId,
        /// Where it is written.
        place: Place,
        /// The conditions that it is under, outermost first.
        conditions: Vec<Met>,
    },
    /// An iceberg froze it into this.
    Iceberg(BlockId),
}

/// A condition that held.
#[derive(Clone, Debug)]
pub struct Met {
    /// Its test, which is inside any `not`.
    pub test: Place,
    /// Whether it held because the test failed.
    pub is_inverted: bool,
}

/// What rules know of a block.
struct Block {
    column: Column,
    y: i32,
    /// The ground from here up to the air, this block included. Fluids neither count nor end it.
    from_floor: i32,
    /// The unbroken ground from here down, this block included.
    from_ceiling: i32,
    /// One above the highest fluid between here and the air, if there is any.
    water: Option<i32>,
}

impl Block {
    fn position(&self) -> [i32; 3] {
        [self.column.x, self.y, self.column.z]
    }
}

/// Who is asking, which decides how biomes and the functions of veins are read.
enum Occasion {
    /// The walk over a whole chunk.
    Walk(Volumes),
    /// A carver, about one block. Its biome is kept once a condition has asked for it.
    Repair { biome: Option<u16> },
}

/// The numbers of a chunk's columns, in the order in which the game takes them.
fn columns_in_order() -> impl Iterator<Item = usize> {
    (0..16).flat_map(|x| (0..16).map(move |z| x + 16 * z))
}

pub(super) struct Plain<'a> {
    world: &'a World,
    biomes: &'a mut BiomeFinder,
    workspace: &'a mut Workspace,
    budget: &'a mut Budget,
    occasion: Occasion,
    /// Whether the current column is steep, once that is settled.
    steep: Option<bool>,
    /// The conditions over the rule that is being asked, outermost first.
    trail: Vec<Condition>,
    /// The block that is being explained.
    watched: Option<[i32; 3]>,
    causes: Vec<SurfaceCause>,
}

impl<'a> Plain<'a> {
    pub fn new(
        world: &'a World,
        biomes: &'a mut BiomeFinder,
        workspace: &'a mut Workspace,
        budget: &'a mut Budget,
    ) -> Self {
        Self {
            world,
            biomes,
            workspace,
            budget,
            occasion: Occasion::Repair { biome: None },
            steep: None,
            trail: Vec::new(),
            watched: None,
            causes: Vec::new(),
        }
    }

    /// Runs the step.
    pub fn run(mut self, chunk: &mut ProtoChunk) -> Result<(), Error> {
        let estimates = self.begin_walk(chunk)?;
        for index in columns_in_order() {
            self.workspace.check_cancelled()?;
            let column = self.column(chunk, index, estimates[index])?;
            self.dress(chunk, column)?;
        }
        Ok(())
    }

    /// What the step does to `block` of `chunk`, which it turns into `finished`. Only that block's column is walked.
    pub fn explain(
        mut self,
        mut chunk: ProtoChunk,
        finished: &ProtoChunk,
        block: [i32; 3],
    ) -> Result<Vec<SurfaceCause>, Error> {
        let estimates = self.begin_walk(&chunk)?;
        let index = column_of(block);
        // A rule sees the heights of its neighbours, and by its turn the earlier ones are finished.
        for earlier in columns_in_order().take_while(|&earlier| earlier != index) {
            for y in chunk.min_y()..chunk.height(earlier).max(finished.height(earlier)) {
                chunk.set(earlier, y, finished.get(earlier, y));
            }
        }
        self.watched = Some(block);
        let column = self.column(&chunk, index, estimates[index])?;
        self.dress(&mut chunk, column)?;
        Ok(self.causes)
    }

    /// Gives the estimate of the ground in each column.
    fn begin_walk(&mut self, chunk: &ProtoChunk) -> Result<[i32; 256], Error> {
        self.occasion = Occasion::Walk(Volumes::new(self.world.step.vein_volume(chunk)?));
        match self.world.step.material.reads_ground_estimate {
            true => self.workspace.ground_estimates(chunk.position()),
            false => Ok([0; 256]),
        }
    }

    pub fn repair(
        mut self,
        chunk: &ProtoChunk,
        [x, y, z]: [i32; 3],
        is_under_fluid: bool,
    ) -> Result<Option<BlockId>, Error> {
        let estimate = match self.world.step.material.reads_ground_estimate {
            true => self.workspace.ground_estimate_at([x, y, z])?,
            false => 0,
        };
        let column = self.column(chunk, column_of([x, y, z]), estimate)?;
        let block =
            Block { column, y, from_floor: 1, from_ceiling: 1, water: is_under_fluid.then_some(y + 1) };
        Ok(self.answer(chunk, &block)?.map(|(_, state)| state))
    }

    fn column(&mut self, chunk: &ProtoChunk, index: usize, ground_estimate: i32) -> Result<Column, Error> {
        let depth_noise = match self.world.step.material.depth_noise {
            Some(noise) => self.noise(noise, chunk.block(index, 0).map(f64::from))?,
            None => 0.0,
        };
        Ok(self.world.column(chunk, index, depth_noise, ground_estimate))
    }

    /// All that happens to one column.
    fn dress(&mut self, chunk: &mut ProtoChunk, column: Column) -> Result<(), Error> {
        let (world, material) = (self.world, &self.world.step.material);
        let biome = self.biome([column.x, world.landform_height(column.start), column.z])?;
        let watched = self.watched;
        let look = |chunk: &ProtoChunk| watched.map(|[_, y, _]| chunk.get(column.index, y));

        if let Some(pillars) = material.pillars.as_ref().filter(|pillars| pillars.biomes.contains(biome)) {
            let before = look(chunk);
            world.raise_pillar(chunk, column.index, self.shape(&column, pillar_reads(pillars.noises))?);
            if look(chunk) != before {
                self.causes.push(SurfaceCause::Pillar);
            }
        }

        let steep_now = || is_steep(column.index, |neighbour| chunk.height(neighbour));
        self.steep = material.habits.settles_steep_first.then(steep_now);
        self.walk(chunk, column)?;

        if let Some(icebergs) = material.icebergs.as_ref().filter(|icebergs| icebergs.biomes.contains(biome))
        {
            let before = look(chunk);
            let shape = self.shape(&column, iceberg_reads(icebergs.noises))?;
            let temperature = self.biomes.source().temperature(biome);
            let melts = || temperature.melts_icebergs([column.x, world.step.sea_level, column.z]);
            world.add_iceberg(chunk, &column, icebergs, shape, melts, self.budget)?;
            let frozen = look(chunk).filter(|&after| Some(after) != before);
            self.causes.extend(frozen.map(SurfaceCause::Iceberg));
        }
        Ok(())
    }

    /// Asks the rule about each block of ground, from the top down.
    fn walk(&mut self, chunk: &mut ProtoChunk, column: Column) -> Result<(), Error> {
        let step = &*self.world.step;
        // What rules write does not change what later blocks are told.
        let heights = step.level.min_y..chunk.height(column.index);
        let before: Vec<_> = heights.map(|y| (y, chunk.get(column.index, y))).collect();
        let mut from_floor = 0;
        let mut from_ceiling = 0;
        let mut water = None;
        for (rise, &(y, state)) in before.iter().enumerate().rev() {
            match chunk.kind(state) {
                BlockKind::Air => (from_floor, water) = (0, None),
                BlockKind::Fluid => water = water.or(Some(y + 1)),
                BlockKind::Ground => {
                    if from_ceiling == 0 {
                        let downward = before[..=rise].iter().rev();
                        let run = downward.take_while(|(_, state)| chunk.kind(*state) == BlockKind::Ground);
                        from_ceiling = run.count() as i32;
                    }
                    from_floor += 1;
                    if step.material.habits.replaces_all_ground || state == step.default_block {
                        self.cover(chunk, &Block { column, y, from_floor, from_ceiling, water })?;
                    }
                    from_ceiling -= 1;
                }
            }
        }
        Ok(())
    }

    fn cover(&mut self, chunk: &mut ProtoChunk, block: &Block) -> Result<(), Error> {
        if let Some((rule, state)) = self.answer(chunk, block)? {
            place(chunk, block.column.index, block.y, state);
            if self.watched == Some(block.position()) {
                self.causes.push(self.cause(rule, state));
            }
        }
        Ok(())
    }

    /// The rule that has just answered.
    fn cause(&self, rule: RuleId, block: BlockId) -> SurfaceCause {
        let rules = &self.world.step.material.rules;
        let met = |condition: &Condition| Met {
            test: rules.tests[condition.test].place.clone(),
            is_inverted: condition.is_inverted,
        };
        SurfaceCause::Rule {
            block,
            place: rules.rules[rule].place.clone(),
            conditions: self.trail.iter().map(met).collect(),
        }
    }

    fn shape(&mut self, column: &Column, reads: [(NoiseId, f64); 3]) -> Result<Shape, Error> {
        let mut values = [0.0; 3];
        for (value, (noise, scale)) in values.iter_mut().zip(reads) {
            *value = self.noise(noise, [f64::from(column.x) * scale, 0.0, f64::from(column.z) * scale])?;
        }
        Ok(self.world.shape(values))
    }

    fn noise(&mut self, noise: NoiseId, position: [f64; 3]) -> Result<f64, Error> {
        let noise = self.world.noise(noise);
        self.budget.spend(noise.work())?;
        Ok(noise.plain(position))
    }

    fn biome(&mut self, block: [i32; 3]) -> Result<u16, Error> {
        match self.occasion {
            Occasion::Walk(_) => self.biomes.block(block),
            Occasion::Repair { biome: Some(biome) } => Ok(biome),
            Occasion::Repair { biome: None } => {
                let biome = self.biomes.look_up(self.biomes.zoom().quart(block))?;
                self.occasion = Occasion::Repair { biome: Some(biome) };
                Ok(biome)
            }
        }
    }
}
