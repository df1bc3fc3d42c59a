//! The carvers as the game has them: every source chunk afresh, and one block at a time.

use std::collections::HashSet;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

use orogen_frontend::carver::{Canyon, Cave, CutOrder, Shape};
use orogen_runtime::Error;
use orogen_runtime::random::Lcg;

use super::budget::Budget;
use super::draws::Draws;
use super::sines::Sines;
use super::{
    Borrowed, LONGEST_WALK, Reach, SourceSeeds, Steering, TUNNEL_WORK, World, source_quart, sources,
};
use crate::minecraft::Terrain;
use crate::minecraft::aquifer::Asker;
use crate::minecraft::biomes::BiomeFinder;
use crate::minecraft::planes::Material;
use crate::minecraft::proto::{ProtoChunk, column_of};

/// Every block of `chunk` that the carvers reach, each once.
pub(super) fn reach(
    world: World<'_>,
    chunk: [i32; 2],
    biomes: &mut BiomeFinder,
    budget: Budget,
) -> Result<Vec<Reach>, Error> {
    let mut carving =
        Carving { world, chunk, budget, source: chunk, carver: 0, mask: HashSet::new(), reached: Vec::new() };
    let mut draws = Draws::new(0);
    for source in sources(chunk) {
        let biome = biomes.look_up(source_quart(source))?;
        let list = &world.carvers.lists[world.carvers.list_of_biome[usize::from(biome)]];
        for (place, &index) in list.iter().enumerate() {
            carving.source = source;
            carving.carver = index;
            carving.spend(1)?;
            draws.lcg = SourceSeeds::new(world.seed, place).random(source);
            let carver = world.carver(index);
            if draws.lcg.float() <= carver.probability {
                match &carver.shape {
                    Shape::Cave(cave) => carving.caves(cave, &mut draws)?,
                    Shape::Canyon(canyon) => carving.canyon(canyon, &mut draws)?,
                }
            }
        }
    }
    Ok(carving.reached)
}

/// Changes the blocks that were reached.
pub(super) fn cut(
    terrain: &Terrain,
    world: World<'_>,
    mut reached: Vec<Reach>,
    chunk: &mut ProtoChunk,
    borrowed: &mut Borrowed<'_>,
) -> Result<(), Error> {
    if world.carvers.order == CutOrder::ByRuns {
        reached.sort_by_key(|block| (block.column % 16, block.column / 16, block.y));
        for run in reached.chunk_by_mut(|lower, upper| lower.column == upper.column && lower.y + 1 == upper.y)
        {
            run.reverse();
            run.iter_mut().enumerate().for_each(|(place, block)| block.starts_run = place == 0);
        }
    }
    let blocks = &terrain.graph().fill_blocks;
    let filled = borrowed.workspace.filled.clone();
    borrowed.noise.plain_aquifer.begin(chunk.position(), filled, borrowed.workspace)?;
    let mut is_under_turf = false;
    for Reach { column, y, carver, starts_run, .. } in reached {
        let cut = world.carver(carver).cut;
        let before = chunk.get(column, y);
        is_under_turf = is_under_turf && !starts_run || world.is_in(cut.turf, before);
        if !world.is_in(cut.replaceable, before) {
            continue;
        }
        if cut.lava_level.is_some_and(|level| y <= level) {
            chunk.set(column, y, blocks.lava);
        } else if let Some(filling) = cut.filling {
            chunk.set(column, y, filling);
        } else {
            let aquifer = &mut borrowed.noise.plain_aquifer;
            let content =
                aquifer.substance_at(chunk.block(column, y), 0.0, Asker::Carver, borrowed.workspace)?;
            let Some(fluid) = content.fluid(y) else { continue };
            chunk.set(column, y, Material::of(fluid).block(blocks));
            if content.needs_tick(y) {
                chunk.mark_fluid_tick(column, y);
            }
        }
        if is_under_turf {
            borrowed.repair_under(chunk, world.carvers, column, y)?;
        }
    }
    Ok(())
}

/// The search for one chunk's blocks.
struct Carving<'a> {
    world: World<'a>,
    chunk: [i32; 2],
    budget: Budget,
    /// The source chunk and the carver whose turn it is.
    source: [i32; 2],
    carver: usize,
    /// The column and the y of each block in `reached`.
    mask: HashSet<(usize, i32)>,
    reached: Vec<Reach>,
}

#[derive(Clone, Copy)]
struct Walker {
    position: [f64; 3],
    yaw: f32,
    pitch: f32,
    /// The rates at which those two change.
    turn: f32,
    tilt: f32,
}

#[derive(Clone, Copy)]
struct Tunnel {
    seed: i64,
    first_step: i32,
    steps: i32,
    thickness: f32,
    /// The multipliers of the two radii.
    wide: f64,
    high: f64,
    /// A further multiplier of the vertical one, which branches lack.
    tall: f64,
    floor: f64,
}

/// What a blob leaves out of its ellipsoid, or adds to it.
#[derive(Clone, Copy)]
enum Profile<'a> {
    /// It is cut off flat at this share of its vertical radius.
    Cave { floor: f64 },
    /// It is narrowed by this at each height of the frame.
    Canyon { widths: &'a [f32] },
}

impl Walker {
    fn new(position: [f64; 3], yaw: f32, pitch: f32) -> Self {
        Self { position, yaw, pitch, turn: 0.0, tilt: 0.0 }
    }

    fn advance(&mut self, steering: Steering, sines: Sines, random: &mut Lcg) {
        let mut kick = || (random.float() - random.float()) * random.float();
        self.position[0] += f64::from(sines.cos(self.yaw) * sines.cos(self.pitch));
        self.position[1] += f64::from(sines.sin(self.pitch));
        self.position[2] += f64::from(sines.sin(self.yaw) * sines.cos(self.pitch));
        self.pitch = self.pitch * steering.keep_pitch + self.tilt * steering.gain;
        self.yaw += self.turn * steering.gain;
        self.tilt = self.tilt * steering.keep_tilt + kick() * 2.0;
        self.turn = self.turn * steering.keep_turn + kick() * 4.0;
    }
}

impl Carving<'_> {
    fn spend(&mut self, work: u64) -> Result<(), Error> {
        self.budget.spend(work, self.world.carver(self.carver))
    }

    fn start(&self, draws: &mut Draws) -> [f64; 3] {
        let x = 16 * self.source[0] + draws.lcg.below(16);
        let y = draws.integer(&self.world.carver(self.carver).y);
        let z = 16 * self.source[1] + draws.lcg.below(16);
        [x, y, z].map(f64::from)
    }

    fn caves(&mut self, cave: &Cave, draws: &mut Draws) -> Result<(), Error> {
        for _ in 0..draws.integer(&cave.count) {
            let start @ [x, y, z] = self.start(draws);
            let wide = draws.float(&cave.horizontal_radius_multiplier).into();
            let high = draws.float(&cave.vertical_radius_multiplier).into();
            let tall = draws.float(&cave.start_vertical_radius_multiplier).into();
            let floor = draws.float(&cave.floor_level).into();
            let mut tunnels = 1;
            if draws.lcg.below(4) == 0 {
                let multiplier = f64::from(draws.float(&cave.room_vertical_radius_multiplier));
                let radius = 1.5 + f64::from(1.0 + draws.lcg.float() * 6.0);
                self.blob([x + 1.0, y, z], radius, radius * multiplier, Profile::Cave { floor })?;
                tunnels += draws.lcg.below(4);
            }
            for _ in 0..tunnels {
                self.spend(TUNNEL_WORK)?;
                let yaw = draws.lcg.float() * TAU;
                let pitch = (draws.lcg.float() - 0.5) / 4.0;
                let mut thickness = draws.float(&cave.thickness);
                if cave.weird_thickness_bias && draws.lcg.below(10) == 0 {
                    thickness *= (draws.lcg.float() * draws.lcg.float()) * 3.0 + 1.0;
                }
                let steps = LONGEST_WALK - draws.lcg.below(LONGEST_WALK / 4);
                let seed = draws.lcg.long();
                let tunnel = Tunnel { seed, first_step: 0, steps, thickness, wide, high, tall, floor };
                self.tunnel(tunnel, Walker::new(start, yaw, pitch))?;
            }
        }
        Ok(())
    }

    /// A branch is too thin to fork, so this recurses once at most.
    fn tunnel(&mut self, tunnel: Tunnel, mut walker: Walker) -> Result<(), Error> {
        let Tunnel { steps, thickness, .. } = tunnel;
        let mut random = Lcg::new(tunnel.seed);
        let fork = random.below(steps / 2) + steps / 4;
        let steering = if random.below(6) == 0 { Steering::STEEP_TUNNEL } else { Steering::TUNNEL };
        for step in tunnel.first_step..steps {
            walker.advance(steering, self.world.sines, &mut random);
            if step == fork && thickness > 1.0 {
                for yaw in [walker.yaw - FRAC_PI_2, walker.yaw + FRAC_PI_2] {
                    let seed = random.long();
                    let thickness = random.float() * 0.5 + 0.5;
                    let branch = Tunnel { seed, first_step: step, thickness, tall: 1.0, ..tunnel };
                    self.tunnel(branch, Walker::new(walker.position, yaw, walker.pitch / 3.0))?;
                }
                break;
            }
            if random.below(4) != 0 {
                if self.is_lost(&walker, steps - step, thickness) {
                    break;
                }
                let radius = self.swell(step, steps, thickness);
                let profile = Profile::Cave { floor: tunnel.floor };
                self.blob(
                    walker.position,
                    radius * tunnel.wide,
                    (radius * tunnel.tall) * tunnel.high,
                    profile,
                )?;
            }
        }
        Ok(())
    }

    fn canyon(&mut self, canyon: &Canyon, draws: &mut Draws) -> Result<(), Error> {
        let start = self.start(draws);
        let yaw = draws.lcg.float() * TAU;
        let mut walker = Walker::new(start, yaw, draws.float(&canyon.vertical_rotation));
        let tall = f64::from(draws.float(&canyon.y_scale));
        let thickness = draws.float(&canyon.thickness);
        let steps = (LONGEST_WALK as f32 * draws.float(&canyon.distance_factor)) as i32;
        let mut draws = Draws::new(draws.lcg.long());
        self.spend(steps.max(0) as u64 + self.world.frame.span as u64)?;

        let mut widths = Vec::new();
        for height in 0..self.world.frame.span as usize {
            let is_new = height == 0 || draws.lcg.below(canyon.width_smoothness) == 0;
            if is_new {
                let width = 1.0 + draws.lcg.float() * draws.lcg.float();
                widths.push(width * width);
            } else {
                widths.push(widths[height - 1]);
            }
        }
        for step in 0..steps {
            self.budget.check_cancelled()?;
            let radius = self.swell(step, steps, thickness);
            let wide = f64::from(draws.float(&canyon.horizontal_radius_factor));
            let middleness = 1.0 - (0.5 - step as f32 / steps as f32).abs() * 2.0;
            let bulge =
                canyon.vertical_radius_default_factor + canyon.vertical_radius_center_factor * middleness;
            let vertical = (f64::from(bulge) * (radius * tall)) * f64::from(draws.lcg.float() * 0.25 + 0.75);
            walker.advance(Steering::CANYON, self.world.sines, &mut draws.lcg);
            if draws.lcg.below(4) != 0 {
                if self.is_lost(&walker, steps - step, thickness) {
                    break;
                }
                self.blob(walker.position, radius * wide, vertical, Profile::Canyon { widths: &widths })?;
            }
        }
        Ok(())
    }

    /// The radius at a step of a walk, which is greatest in the middle.
    fn swell(&self, step: i32, steps: i32, thickness: f32) -> f64 {
        1.5 + f64::from(self.world.sines.sin((PI * step as f32) / steps as f32) * thickness)
    }

    /// How far a position is from the middle of the chunk, along x and z.
    fn offset(&self, [x, _, z]: [f64; 3]) -> [f64; 2] {
        [x - f64::from(16 * self.chunk[0] + 8), z - f64::from(16 * self.chunk[1] + 8)]
    }

    /// Whether the game gives the walk up, for this chunk. It may do so although the walk would have got there.
    fn is_lost(&self, walker: &Walker, steps_left: i32, thickness: f32) -> bool {
        let [dx, dz] = self.offset(walker.position);
        let left = f64::from(steps_left);
        let margin = f64::from((thickness + 2.0) + 16.0);
        let can_reach = (dx * dx + dz * dz) - left * left <= margin * margin;
        !can_reach
    }

    fn blob(
        &mut self,
        centre: [f64; 3],
        horizontal: f64,
        vertical: f64,
        profile: Profile<'_>,
    ) -> Result<(), Error> {
        if self.offset(centre).iter().any(|offset| offset.abs() > 16.0 + 2.0 * horizontal) {
            return Ok(());
        }
        let [x, y, z] = centre;
        let floor = |value: f64| value.floor() as i32;
        let across = |centre: f64, chunk: i32| {
            floor(centre - horizontal).saturating_sub(1).max(16 * chunk)
                ..=floor(centre + horizontal).min(16 * chunk + 15)
        };
        let reachable = self.world.reachable();
        let heights = floor(y - vertical).max(*reachable.start())
            ..=floor(y + vertical).saturating_add(1).min(*reachable.end());
        for block_x in across(x, self.chunk[0]) {
            for block_z in across(z, self.chunk[1]) {
                self.spend(heights.clone().count() as u64)?;
                let column = column_of([block_x, 0, block_z]);
                let a = ((f64::from(block_x) + 0.5) - x) / horizontal;
                let c = ((f64::from(block_z) + 0.5) - z) / horizontal;
                let mut starts_run = true;
                for block_y in heights.clone().rev() {
                    let b = ((f64::from(block_y) - 0.5) - y) / vertical;
                    let is_left_out = a * a + c * c >= 1.0
                        || match profile {
                            Profile::Cave { floor } => b <= floor || (a * a + b * b) + c * c >= 1.0,
                            Profile::Canyon { widths } => {
                                let width = widths[(block_y - self.world.frame.low - 1) as usize];
                                (a * a + c * c) * f64::from(width) + b * b / 6.0 >= 1.0
                            }
                        };
                    if !is_left_out && self.mask.insert((column, block_y)) {
                        self.reached.push(Reach {
                            column,
                            y: block_y,
                            carver: self.carver,
                            source: self.source,
                            starts_run,
                        });
                        starts_run = false;
                    }
                }
            }
        }
        Ok(())
    }
}
