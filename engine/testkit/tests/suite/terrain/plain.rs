//! The game's fill, one block at a time and with no short cut, to hold the real one to.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use orogen_frontend::density::graph::{BinaryKind, Era, Mode, Node, NodeId};
use orogen_frontend::settings::{Entry, Settings};
use orogen_frontend::version::GameVersion;
use orogen_runtime::random::Factory;
use orogen_runtime::{Context, Hooks, Program, Sampler, Volume};
use orogen_testkit::setup::Setup;

use super::world::World;

const AIR: &str = "minecraft:air";
const WATER: &str = "minecraft:water";
const LAVA: &str = "minecraft:lava";
const DRY: i32 = -32512;

/// A level and a fluid's id.
type Pool<'a> = (i32, &'a str);

fn yields((level, fluid): Pool<'_>, y: i32) -> &str {
    if y < level { fluid } else { AIR }
}

fn remap(value: f64, [a, b]: [f64; 2], [c, d]: [f64; 2]) -> f64 {
    c + (value - a) / (b - a) * (d - c)
}

fn remap_clamped(value: f64, [a, b]: [f64; 2], to: [f64; 2]) -> f64 {
    match (value - a) / (b - a) {
        share if share < 0.0 => to[0],
        share if share > 1.0 => to[1],
        _ => remap(value, [a, b], to),
    }
}

pub struct Plain<'a> {
    settings: &'a Settings,
    program: Program,
    samplers: HashMap<(NodeId, Mode), Sampler>,
    context: Context,
    density: NodeId,
    /// Before 1.21.9, the function that the surface is scanned for in.
    ground: Option<NodeId>,
    random: Factory,
    // What holds for one chunk.
    chunk: [i32; 2],
    heights: Range<i32>,
    levels: HashMap<[i32; 2], i32>,
    sites: HashMap<[i32; 3], [i32; 3]>,
    pools: HashMap<[i32; 3], Pool<'a>>,
}

impl<'a> Plain<'a> {
    pub fn new(world: &'a World, setup: Setup, seed: i64, hooks: Hooks) -> Self {
        let (settings, mut graph) = (world.settings(), world.0.graph.clone());
        let mut ground = settings.entry(Entry::InitialDensityWithoutJaggedness);
        if let Some((input, slides)) = ground.zip(settings.slides) {
            let offset = graph.push(Node::Constant(-0.703125));
            let input = graph.push(Node::Binary(BinaryKind::Add, input, offset));
            let input = graph.push(Node::Clamp { input, min: -64.0, max: 64.0 });
            ground = Some(graph.push(Node::Slide { input, slides: Box::new(slides) }));
        }
        let program = setup.program(&Arc::new(graph));
        let mut context = program.seed(seed).context();
        context.set_hooks(hooks);
        let (random, density) = (Factory::root(seed, settings.legacy_random_source), world.0.roots[0]);
        let (samplers, chunk, heights, levels, sites, pools) = Default::default();
        Self {
            settings,
            program,
            samplers,
            context,
            density,
            ground,
            random,
            chunk,
            heights,
            levels,
            sites,
            pools,
        }
    }

    /// The ids of a chunk's blocks at `heights`, with veins, y fastest, then x, then z.
    pub fn blocks(&mut self, chunk: [i32; 2], heights: Range<i32>) -> Vec<&'a str> {
        let volume = Volume::chunk(chunk, heights.start, heights.len() as u32).unwrap();
        let height = heights.len();
        let block =
            |index: usize| volume.position([index / height % 16, index % height, index / height / 16]);
        (self.chunk, self.heights, self.levels, self.pools) =
            (chunk, heights, HashMap::new(), HashMap::new());
        let ceiling = self.settings.aquifers_enabled.then(|| self.ceiling());
        let densities = self.fill(self.density, Mode::Cell, &volume);
        let vein_inputs: Vec<[Vec<f64>; 2]> = (self.vein_functions().into_iter())
            .map(|functions| functions.map(|function| self.fill(function, Mode::Walk, &volume)))
            .collect();
        let ore_random = self.random.named("minecraft:ore").factory();
        let state = |(index, &density): (usize, &f64)| {
            let at = block(index);
            let vein = |this: &mut Self| {
                let inputs = vein_inputs.iter().map(|[a, b]| [a[index], b[index]]);
                inputs.enumerate().find_map(|(rule, inputs)| this.vein(rule, at, inputs, ore_random))
            };
            let open = if density > 0.0 { None } else { self.substance(at, density, ceiling) };
            open.or_else(|| vein(self)).unwrap_or(self.settings.default_block.id())
        };
        densities.iter().enumerate().map(state).collect()
    }

    fn is_old(&self) -> bool {
        self.program.graph().era == Era::Old
    }

    fn sampler(&mut self, function: NodeId, mode: Mode) -> Sampler {
        self.samplers.entry((function, mode)).or_insert_with(|| self.program.sampler(function, mode)).clone()
    }

    fn fill(&mut self, function: NodeId, mode: Mode, volume: &Volume) -> Vec<f64> {
        let mut values = vec![0.0; volume.samples()];
        self.sampler(function, mode).fill(&mut self.context, volume, &mut values).unwrap();
        values
    }

    fn walk(&mut self, function: NodeId, block: [i32; 3]) -> f64 {
        self.sampler(function, Mode::Walk).sample(&mut self.context, block).unwrap()
    }

    fn probe(&mut self, function: NodeId, block: [i32; 3]) -> f64 {
        let inside = |at: i32, chunk: i32| (0..20).contains(&(at - 16 * chunk));
        let in_window = inside(block[0], self.chunk[0]) && inside(block[2], self.chunk[1]);
        let mode = if in_window { Mode::Probe } else { Mode::Bare };
        self.sampler(function, mode).sample(&mut self.context, block).unwrap()
    }

    fn entry(&self, entry: Entry) -> NodeId {
        self.settings.entry(entry).unwrap()
    }

    fn base(&self, y: i32) -> Pool<'a> {
        let sea_level = self.settings.sea_level;
        if y < sea_level.min(-54) { (-54, LAVA) } else { (sea_level, self.settings.default_fluid.id()) }
    }

    fn surface(&mut self, x: i32, z: i32) -> i32 {
        let [x, z] = [x & !3, z & !3];
        if let Some(&level) = self.levels.get(&[x, z]) {
            return level;
        }
        let level = match self.ground {
            Some(ground) => (self.heights.start..=self.heights.end)
                .rev()
                .step_by(self.settings.cell.unwrap()[1] as usize)
                .find(|&y| self.probe(ground, [x, y, z]) > 0.390625)
                .unwrap_or(i32::MAX),
            None => {
                let entry = if self.is_old() { Entry::PreliminarySurfaceLevel } else { Entry::SurfaceLevel };
                self.probe(self.entry(entry), [x, 0, z]).floor() as i32
            }
        };
        self.levels.insert([x, z], level);
        level
    }

    fn ceiling(&mut self) -> i32 {
        if self.ground.is_some() {
            return i32::MAX;
        }
        let [x, z] = self.chunk.map(|chunk| 16 * chunk - 16);
        let columns = (0..121).map(|index| [x + index % 11 * 4, z + index / 11 * 4]);
        if !self.is_old() {
            let around = Volume::new([x, 0, z], [11, 1, 11], [4, 1, 4]).unwrap();
            let levels = self.fill(self.entry(Entry::SurfaceLevel), Mode::Bare, &around);
            self.levels.extend(columns.clone().zip(levels.iter().map(|level| level.floor() as i32)));
        }
        let top = columns.map(|[x, z]| self.surface(x, z)).max().unwrap();
        12 * ((top + 20).div_euclid(12) + 1) + 10
    }

    fn site(&mut self, [i, j, k]: [i32; 3]) -> [i32; 3] {
        *self.sites.entry([i, j, k]).or_insert_with(|| {
            let mut source = self.random.named("minecraft:aquifer").factory().at(i, j, k);
            [16 * i + source.below(10), 12 * j + source.below(9), 16 * k + source.below(10)]
        })
    }

    fn pool(&mut self, site: [i32; 3]) -> Pool<'a> {
        let pool = self.pools.get(&site).copied().unwrap_or_else(|| self.new_pool(site));
        *self.pools.entry(site).or_insert(pool)
    }

    fn new_pool(&mut self, site @ [x, y, z]: [i32; 3]) -> Pool<'a> {
        let around = (-1..=1).flat_map(|b| (if b == 0 { -3 } else { -2 }..=1).map(move |a| [a, b]));
        let (mut lowest, mut wet) = (i32::MAX, false);
        for [a, b] in [[0, 0]].into_iter().chain(around.filter(|&offset| offset != [0, 0])) {
            let level = self.surface(x + 16 * a, z + 16 * b);
            let top = level.wrapping_add(8);
            let (home, near) = ([a, b] == [0, 0], y + 12 > top);
            if home && y - 12 > top {
                return self.base(y);
            }
            if (home || near) && yields(self.base(top), top) != AIR {
                wet |= home;
                if near {
                    return self.base(top);
                }
            }
            lowest = lowest.min(level);
        }
        let level = if self.is_excluded(site) { DRY } else { self.level(site, lowest, wet) };
        let (fluid, cell) = (self.base(y).1, [x.div_euclid(64), y.div_euclid(40), z.div_euclid(64)]);
        let hot = level <= -10 && level != DRY && self.probe(self.entry(Entry::Lava), cell).abs() > 0.3;
        (level, if hot { LAVA } else { fluid })
    }

    fn is_excluded(&mut self, site: [i32; 3]) -> bool {
        if !self.is_old() {
            return self.probe(self.entry(Entry::Exclusion), site) > 0.0;
        }
        self.settings.game > GameVersion::V1_18_2
            && self.probe(self.entry(Entry::Erosion), site) < (-0.225_f32).into()
            && self.probe(self.entry(Entry::Depth), site) > 0.9_f32.into()
    }

    fn level(&mut self, site @ [x, y, z]: [i32; 3], lowest: i32, wet: bool) -> i32 {
        let near = if wet { remap_clamped((lowest + 8 - y).into(), [0.0, 64.0], [1.0, 0.0]) } else { 0.0 };
        let flooded = self.probe(self.entry(Entry::FluidLevelFloodedness), site).clamp(-1.0, 1.0);
        if flooded - remap(near, [1.0, 0.0], [-0.3, 0.8]) > 0.0 {
            self.base(y).0
        } else if flooded - remap(near, [1.0, 0.0], [-0.8, 0.4]) > 0.0 {
            let spread = self.probe(self.entry(Entry::FluidLevelSpread), [x >> 4, y.div_euclid(40), z >> 4]);
            let spread = if self.is_old() { spread * 10.0 } else { (spread as f32 * 10.0).into() };
            lowest.min(40 * y.div_euclid(40) + 20 + 3 * (spread / 3.0).floor() as i32)
        } else {
            DRY
        }
    }

    /// What an open block holds, or `None` for a barrier. There is a `ceiling` if there are aquifers.
    fn substance(
        &mut self,
        block @ [x, y, z]: [i32; 3],
        density: f64,
        ceiling: Option<i32>,
    ) -> Option<&'a str> {
        let default = yields(self.base(y), y);
        if ceiling.is_none_or(|ceiling| y > ceiling) || default == LAVA {
            return Some(default);
        }
        let [i, j, k] = [(x - 5) >> 4, (y + 1).div_euclid(12), (z - 5) >> 4];
        let mut ranked: [_; 12] = std::array::from_fn(|index| {
            let visit = 11 - index as i32;
            let site = self.site([i + visit / 6, j - 1 + visit / 2 % 3, k + visit % 2]);
            ((0..3).map(|axis| (site[axis] - block[axis]).pow(2)).sum::<i32>(), site)
        });
        ranked.sort_by_key(|&(distance, _)| distance);
        let weight = |near: usize, far: usize| 1.0 - f64::from(ranked[far].0 - ranked[near].0) / 25.0;
        let own = yields(self.pool(ranked[0].1), y);
        if weight(0, 1) <= 0.0 || (own == WATER && yields(self.base(y - 1), y - 1) == LAVA) {
            return Some(own);
        }
        let walled = [(0, 1), (0, 2), (1, 2)].into_iter().any(|(near, far)| {
            let share = if far == 1 { weight(0, 1) } else { weight(0, 1) * weight(near, far) };
            let pools = [near, far].map(|rank| self.pool(ranked[rank].1));
            weight(near, far) > 0.0 && density + share * self.wall(block, pools) > 0.0
        });
        (!walled).then_some(own)
    }

    fn wall(&mut self, block: [i32; 3], [p, q]: [Pool<'a>; 2]) -> f64 {
        if matches!([p, q].map(|pool| yields(pool, block[1])), [LAVA, WATER] | [WATER, LAVA]) {
            return 2.0;
        }
        if p.0 == q.0 {
            return 0.0;
        }
        let above = (f64::from(block[1]) + 0.5) - 0.5 * f64::from(p.0 + q.0);
        let inside = f64::from((p.0 - q.0).abs()) / 2.0 - above.abs();
        let slope = match (above > 0.0, 3.0 + inside) {
            (true, _) => inside / if inside > 0.0 { 1.5 } else { 2.5 },
            (false, inside) => inside / if inside > 0.0 { 3.0 } else { 10.0 },
        };
        let noise = if slope.abs() > 2.0 { 0.0 } else { self.walk(self.entry(Entry::Barrier), block) };
        2.0 * (noise + slope)
    }

    /// The two functions that each rule reads as volumes.
    fn vein_functions(&self) -> Vec<[NodeId; 2]> {
        if self.settings.ore_veins_enabled {
            return vec![[self.entry(Entry::VeinToggle), self.entry(Entry::VeinRidged)]];
        }
        self.settings.ore_veins.iter().map(|rule| [rule.density, rule.richness]).collect()
    }

    fn vein(&mut self, rule: usize, block: [i32; 3], inputs: [f64; 2], random: Factory) -> Option<&'a str> {
        let mut source = random.at(block[0], block[1], block[2]);
        let mut draw = || f64::from(source.float());
        if let Some(rule) = self.settings.ore_veins.get(rule) {
            let [density, richness] = inputs;
            if density <= 0.0 || draw() > density {
                return None;
            }
            let rich = draw() < richness && self.walk(rule.filler_gap, block) < 0.0;
            let ore = if draw() < rule.raw_ore_chance.into() { &rule.raw_ore_block } else { &rule.ore_block };
            return Some(if rich { ore } else { &rule.filler_block }.id());
        }
        let [toggle, ridged] = inputs;
        let ([low, high], [ore, raw, filler]) = match toggle > 0.0 {
            true => ([0, 50], ["minecraft:copper_ore", "minecraft:raw_copper_block", "minecraft:granite"]),
            false => {
                ([-60, -8], ["minecraft:deepslate_iron_ore", "minecraft:raw_iron_block", "minecraft:tuff"])
            }
        };
        let edge = (block[1] - low).min(high - block[1]);
        let strength = toggle.abs() + remap_clamped(edge.into(), [0.0, 20.0], [-0.2, 0.0]);
        if edge < 0 || strength < 0.4_f32.into() || draw() > 0.7_f32.into() || ridged >= 0.0 {
            return None;
        }
        let richness =
            remap_clamped(toggle.abs(), [0.4_f32, 0.6].map(f64::from), [0.1_f32, 0.3].map(f64::from));
        let rich = draw() < richness && self.walk(self.entry(Entry::VeinGap), block) > (-0.3_f32).into();
        let ore = if draw() < 0.02_f32.into() { raw } else { ore };
        Some(if rich { ore } else { filler })
    }
}
