//! The surface step with the rules' kernel. A [`sweep`] settles deep rock. This cuts what is left of each column into
//! stretches and tells the kernel of each, and [`answers`] does what the kernel asks.

mod answers;
mod coats;
mod gates;
mod runs;
mod sweep;
mod veins;

use std::array::from_fn;

use cranelift_entity::PrimaryMap;
use orogen_frontend::density::graph::NoiseId;
use orogen_frontend::material::lower::{Ask, Gate, Inputs, Lowered, lower};
use orogen_frontend::material::{BiomeSet, Material, VeinId};
use orogen_frontend::terrain::TerrainGraph;
use orogen_ir::{AskId, InputId};
use orogen_runtime::{Callable, Context, Error, Program, Runner, Volume};

use self::answers::{Answers, Memory};
use self::coats::Coats;
use self::gates::BiomeGates;
use self::runs::{Masks, Run, WORD};
use self::sweep::Sweep;
use super::budget::Budget;
use super::landforms::{Shape, iceberg_reads, pillar_reads};
use super::noise::Plane;
use super::{Column, World};
use crate::minecraft::biomes::{BiomeSource, Surroundings};
use crate::minecraft::noise::Vein;
use crate::minecraft::proto::ProtoChunk;
use crate::minecraft::workspace::Workspace;

/// The rules' kernel, and what its inputs and asks mean.
pub(super) struct Compiled {
    pub callable: Callable,
    inputs: Inputs,
    biome_gates: Vec<(InputId, BiomeSet)>,
    vein_gates: Vec<(InputId, VeinId)>,
    asks: PrimaryMap<AskId, Ask>,
    veins: PrimaryMap<VeinId, Vein>,
    /// The most work that one run of the kernel does itself.
    work: u64,
    /// Whether a column's own top can matter to `steep` after a rule has turned it to air.
    has_live_steep: bool,
}

impl Compiled {
    pub fn new(program: &Program, terrain: &TerrainGraph, material: &Material) -> Result<Self, Error> {
        let options = program.options();
        let Lowered { kernel, inputs, gates, asks } =
            lower(material, terrain, options.prune, &options.limits)?;
        let mut biome_gates = Vec::new();
        let mut vein_gates = Vec::new();
        for (input, gate) in gates {
            match gate {
                Gate::Biomes(biomes) => biome_gates.push((input, biomes)),
                Gate::Vein(vein) => vein_gates.push((input, vein)),
            }
        }
        Ok(Self {
            work: kernel.stages[kernel.entry].insts.len() as u64,
            callable: Callable::new(kernel, options)?,
            inputs,
            biome_gates,
            vein_gates,
            veins: material.rules.veins.values().map(|vein| Vein::new(program, &vein.into())).collect(),
            has_live_steep: !material.habits.settles_steep_first
                && asks.values().any(|ask| *ask == Ask::Steep),
            asks,
        })
    }

    pub fn prepare(&self, context: &mut Context) -> Result<(), Error> {
        self.vein_gates.iter().try_for_each(|&(_, vein)| self.veins[vein].prepare(context))
    }
}

/// A chunk, and all that its surface is made with.
pub(super) struct Site<'a> {
    pub world: &'a World,
    pub compiled: &'a Compiled,
    pub chunk: &'a mut ProtoChunk,
    /// What veins read their functions over, unless the chunk is all air.
    pub vein_volume: Option<Volume>,
    pub surroundings: &'a mut Surroundings,
    pub source: &'a BiomeSource,
    pub workspace: &'a mut Workspace,
    pub budget: &'a mut Budget,
}

impl Site<'_> {
    /// Whether a block of the chunk may be in one of `biomes`.
    fn is_near(&self, biomes: &BiomeSet) -> bool {
        self.surroundings.biomes().iter().any(|&biome| biomes.contains(biome))
    }

    /// The biome that decides on a column's landforms.
    fn landform_biome(&mut self, column: &Column) -> u16 {
        self.surroundings.at(column.index % 16, self.world.landform_height(column.start), column.index / 16)
    }

    fn plane(&mut self, noise: NoiseId, scale: f64) -> Result<Plane, Error> {
        let noise = self.world.noise(noise);
        self.budget.spend(256 * noise.work())?;
        Ok(noise.plane(self.chunk.position().map(|coordinate| 16 * coordinate), scale))
    }
}

/// The shape of a landform in each column of a chunk, computed when a column first needs it.
struct Shapes {
    reads: [(NoiseId, f64); 3],
    planes: Option<Box<[Plane; 3]>>,
}

impl Shapes {
    fn new(reads: [(NoiseId, f64); 3]) -> Self {
        Self { reads, planes: None }
    }

    fn at(&mut self, site: &mut Site<'_>, column: usize) -> Result<Shape, Error> {
        let planes = match &self.planes {
            Some(planes) => planes,
            None => {
                let [surface, pillar, roof] = self.reads.map(|(noise, scale)| site.plane(noise, scale));
                self.planes.insert(Box::new([surface?, pillar?, roof?]))
            }
        };
        Ok(site.world.shape(planes.each_ref().map(|plane| plane.as_flattened()[column])))
    }
}

pub(super) struct CompiledWorker {
    runner: Runner,
    gates: BiomeGates,
    masks: Masks,
    memory: Memory,
    coats: Coats,
    sweep_scratch: sweep::Scratch,
}

impl CompiledWorker {
    pub fn new(compiled: &Compiled, world: &World) -> Self {
        Self {
            runner: compiled.callable.runner(world.seeded.tables()),
            gates: BiomeGates::default(),
            masks: Masks::default(),
            memory: Memory::default(),
            sweep_scratch: sweep::Scratch::default(),
            coats: Coats::new(world.step.level.height as usize / 16, world.step.is_air.len()),
        }
    }

    pub fn run(&mut self, mut site: Site<'_>) -> Result<(), Error> {
        let (world, compiled) = (site.world, site.compiled);
        let material = &world.step.material;
        let simd = world.step.program.options().simd;
        self.memory.forget();
        self.coats.clear();
        let mut columns = self.columns(&mut site)?;
        // A pillar depends on its own column alone, so all can be raised first.
        raise_pillars(&mut site, &mut columns)?;
        let only = (!material.habits.replaces_all_ground).then_some(world.step.default_block);
        simd.vectorised(
            #[inline(always)]
            |_| self.masks.read(site.chunk, only),
        );
        if world.step.program.options().prune {
            simd.vectorised(
                #[inline(always)]
                |_| self.sweep(&mut site, &columns),
            )?;
        }
        self.gates.turn_to(&site, &mut self.runner);

        let icebergs = material.icebergs.as_ref().filter(|icebergs| site.is_near(&icebergs.biomes));
        let mut icebergs = icebergs.map(|icebergs| (icebergs, Shapes::new(iceberg_reads(icebergs.noises))));
        let mut answers = Answers::new(site, &mut self.memory, &mut self.coats, &columns);
        // Columns meet only in `steep`, which this order gives the same heights as the game's.
        for column in &columns {
            answers.site.workspace.check_cancelled()?;
            answers.turn_to(column);
            for &(input, vein) in &compiled.vein_gates {
                self.runner.set(input, column.has_pillar || answers.may_have_vein(vein));
            }
            walk(&mut self.runner, &mut self.gates, &self.masks, &mut answers, column)?;

            let Some((icebergs, shapes)) = &mut icebergs else { continue };
            let site = &mut answers.site;
            let biome = site.landform_biome(column);
            if icebergs.biomes.contains(biome) {
                let shape = shapes.at(site, column.index)?;
                let temperature = site.source.temperature(biome);
                let melts = || temperature.melts_icebergs([column.x, world.step.sea_level, column.z]);
                world.add_iceberg(site.chunk, column, icebergs, shape, melts, site.budget)?;
            }
        }
        let chunk = answers.site.chunk;
        simd.vectorised(
            #[inline(always)]
            |_| self.coats.apply(chunk),
        );
        Ok(())
    }

    #[inline(always)]
    fn sweep(&mut self, site: &mut Site<'_>, columns: &[Column; 256]) -> Result<(), Error> {
        for (word, blocks) in self.masks.wanted.iter_mut().enumerate() {
            site.workspace.check_cancelled()?;
            let (coats, veins, scratch) = (&mut self.coats, &mut self.memory.veins, &mut self.sweep_scratch);
            Sweep { site, columns, coats, veins, scratch, word }.run(blocks)?;
        }
        Ok(())
    }

    fn columns(&mut self, site: &mut Site<'_>) -> Result<[Column; 256], Error> {
        let material = &site.world.step.material;
        let estimates = match material.reads_ground_estimate {
            true => site.workspace.ground_estimates(site.chunk.position())?,
            false => [0; 256],
        };
        let depth_noise = match material.depth_noise {
            Some(noise) => self.memory.plane(site, noise)?.as_flattened(),
            None => &[0.0; 256],
        };
        Ok(from_fn(|index| site.world.column(site.chunk, index, depth_noise[index], estimates[index])))
    }
}

fn raise_pillars(site: &mut Site<'_>, columns: &mut [Column]) -> Result<(), Error> {
    let pillars = site.world.step.material.pillars.as_ref();
    let Some(pillars) = pillars.filter(|pillars| site.is_near(&pillars.biomes)) else { return Ok(()) };
    let mut shapes = Shapes::new(pillar_reads(pillars.noises));
    for column in columns {
        if pillars.biomes.contains(site.landform_biome(column)) {
            let shape = shapes.at(site, column.index)?;
            site.world.raise_pillar(site.chunk, column.index, shape);
            column.has_pillar = site.chunk.height(column.index) > column.start;
        }
    }
    Ok(())
}

/// Runs the kernel on each stretch of a column, from the top down.
#[inline]
fn walk(
    runner: &mut Runner,
    gates: &mut BiomeGates,
    masks: &Masks,
    answers: &mut Answers<'_, '_>,
    column: &Column,
) -> Result<(), Error> {
    let compiled = answers.site.compiled;
    let inputs = &compiled.inputs;
    let min_y = answers.site.chunk.min_y();
    // At the edge a column is its own neighbour. A block that may first ask for `steep` must then see what was
    // made of those above it, so the top is taken a block at a time for as long as it turns to air.
    let peels = compiled.has_live_steep && column.is_at_edge();
    runner.set(inputs.depth, column.depth);
    runner.set(inputs.surface_floor, column.surface_floor);

    for Run { heights, ground_above, water } in
        masks.runs(column.index, answers.site.chunk.height(column.index) - min_y)
    {
        runner.set(inputs.is_dry, water.is_none());
        runner.set(inputs.water, min_y + water.unwrap_or_default());
        let mut end = heights.end;
        while end > heights.start {
            let base = (end - 1) & -WORD;
            let is_top = peels && answers.site.chunk.height(column.index) == min_y + end;
            let start = if is_top { end - 1 } else { base.max(heights.start) };
            let blocks = masks.wanted_among(column.index, start..end);
            end = start;
            if blocks == 0 {
                continue;
            }
            runner.set(inputs.blocks, blocks);
            runner.set(inputs.bottom, min_y + base);
            runner.set(inputs.from_floor, ground_above + heights.end - base);
            runner.set(inputs.from_ceiling, base - heights.start + 1);
            gates.narrow(compiled, answers.begin_stretch(min_y + base, blocks), runner);
            answers.site.budget.spend(compiled.work)?;
            runner.run(answers)?;
            answers.take_fault()?;
        }
    }
    Ok(())
}
