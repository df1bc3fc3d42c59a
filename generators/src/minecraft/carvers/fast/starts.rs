//! The rooms, tunnels and canyons that source chunks start.
//!
//! Neighbouring chunks share nearly all their sources, so a worker keeps the starts of a bounded number. Each start
//! has bounds on the chunks that it can reach. At first they are what its length allows. Once it has been scouted
//! for several chunks, it is walked to its end once, and then has the bounds of its true path.

use std::f32::consts::TAU;
use std::ops::Range;
use std::slice;

use orogen_frontend::carver::{Canyon, Carvers, Cave, Shape};
use orogen_runtime::Error;

use super::scout::{Report, Scouts};
use super::walk::{Bounds, CanyonStart, Carving, Ends, Path, Room, Tunnel, Walker};
use crate::minecraft::biomes::BiomeFinder;
use crate::minecraft::carvers::budget::Budget;
use crate::minecraft::carvers::draws::Draws;
use crate::minecraft::carvers::{LONGEST_WALK, SourceSeeds, TUNNEL_WORK, World, source_quart, sources};

/// The table of sources wraps round after this many chunks along each axis.
const SIDE: usize = 32;
/// All starts are dropped once there are more than this. Vanilla has about 600 in a full table.
const MOST_KEPT: usize = 1024;
/// A tunnel is walked to its end once this many of its steps have been walked for chunks.
const STEPS_BEFORE_SURVEY: u32 = 256;

struct Start {
    carver: usize,
    path: Path,
    bounds: Bounds,
    /// The steps that have been walked for chunks, or `None` if its bounds are final.
    steps_walked: Option<u32>,
}

/// What is known of one source chunk.
#[derive(Clone)]
struct Slot {
    source: [i32; 2],
    biome: u16,
    /// The table's generation in which it was written.
    generation: u64,
    /// Indices into [`Starts::starts`].
    starts: Range<u32>,
    /// What drawing them counted against the limit.
    work: u64,
}

pub(super) struct Starts {
    /// For each place in a biome's list.
    seeds: Vec<SourceSeeds>,
    /// False if a source's starts can depend on the chunk that is being carved.
    may_keep: bool,
    slots: Vec<Slot>,
    /// It starts at 1, and moves on whenever the starts are dropped.
    generation: u64,
    starts: Vec<Start>,
    /// The biome of each source of the chunk that the table lacks, in order. Empty if all biomes have one list.
    biomes: Vec<u16>,
    quarts: Vec<[i32; 3]>,
    /// The indices of the starts whose bounds hold the chunk.
    near: Vec<u32>,
    scouts: Scouts,
}

fn slot_of([x, z]: [i32; 2]) -> usize {
    (x as usize % SIDE) * SIDE + z as usize % SIDE
}

impl Starts {
    pub fn new(carvers: &Carvers, world_seed: i64) -> Self {
        let longest = carvers.lists.iter().map(Vec::len).max().unwrap_or(0);
        Self {
            seeds: (0..longest).map(|place| SourceSeeds::new(world_seed, place)).collect(),
            may_keep: !carvers.carvers.iter().any(|carver| carver.draws_normals()),
            slots: Vec::new(),
            generation: 1,
            starts: Vec::new(),
            biomes: Vec::new(),
            quarts: Vec::new(),
            near: Vec::new(),
            scouts: Scouts::default(),
        }
    }

    fn kept(&self, source: [i32; 2]) -> Option<&Slot> {
        Some(&self.slots[slot_of(source)])
            .filter(|slot| slot.source == source && slot.generation == self.generation)
    }

    /// Turns to `chunk`, and looks up the biomes of the sources that will have to be drawn.
    pub fn find_lists(
        &mut self,
        world: World<'_>,
        chunk: [i32; 2],
        finder: &mut BiomeFinder,
    ) -> Result<(), Error> {
        self.slots
            .resize(SIDE * SIDE, Slot { source: [0; 2], biome: 0, generation: 0, starts: 0..0, work: 0 });
        if self.starts.len() > MOST_KEPT || !self.may_keep {
            self.generation += 1;
            self.starts.clear();
            self.starts.shrink_to(2 * MOST_KEPT);
        }
        if world.carvers.lists.len() == 1 {
            return Ok(());
        }
        let mut quarts = std::mem::take(&mut self.quarts);
        quarts.clear();
        quarts.extend(sources(chunk).filter(|&source| self.kept(source).is_none()).map(source_quart));
        self.quarts = quarts;
        self.biomes.resize(self.quarts.len(), 0);
        finder.look_up_many(&self.quarts, &mut self.biomes)
    }

    /// Has `carving` follow every start that can reach its chunk, in the game's order.
    #[inline(always)]
    pub fn follow_all(
        &mut self,
        world: World<'_>,
        chunk: [i32; 2],
        carving: &mut Carving<'_>,
    ) -> Result<(), Error> {
        self.find_near(world, chunk, &mut carving.budget)?;
        self.scouts.clear();
        for &index in &self.near {
            if let Path::Tunnel(tunnel) = &self.starts[index as usize].path {
                self.scouts.add(tunnel);
            }
        }
        let mut reports = self.scouts.run(carving.target()).iter();
        for &index in &self.near {
            let start = &mut self.starts[index as usize];
            if let Some(ends) = start.ends(world, &mut reports) {
                carving.follow(start.carver, &start.path, ends)?;
            }
        }
        Ok(())
    }

    /// Lists the starts whose bounds hold `chunk`, and draws those that are not kept.
    #[inline(always)]
    fn find_near(&mut self, world: World<'_>, chunk: [i32; 2], budget: &mut Budget) -> Result<(), Error> {
        self.near.clear();
        let mut draws = Draws::new(0);
        let mut looked_up = 0;
        for source in sources(chunk) {
            let starts = match self.kept(source) {
                Some(slot) if budget.try_spend(slot.work) => slot.starts.clone(),
                // Drawing it again finds the carver that passes the limit.
                Some(&Slot { biome, .. }) => self.draw_source(world, source, biome, &mut draws, budget)?,
                None => {
                    let biome = self.biomes.get(looked_up).copied().unwrap_or(0);
                    looked_up += 1;
                    self.draw_source(world, source, biome, &mut draws, budget)?
                }
            };
            for index in starts {
                if self.starts[index as usize].bounds.contain(chunk) {
                    self.near.push(index);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn draw_source(
        &mut self,
        world: World<'_>,
        source: [i32; 2],
        biome: u16,
        draws: &mut Draws,
        budget: &mut Budget,
    ) -> Result<Range<u32>, Error> {
        let first = self.starts.len() as u32;
        let spent_before = budget.spent();
        let list = &world.carvers.lists[world.carvers.list_of_biome[usize::from(biome)]];
        for (&index, seeds) in list.iter().zip(&self.seeds) {
            let carver = world.carver(index);
            budget.spend(1, carver)?;
            draws.lcg = seeds.random(source);
            if draws.lcg.float() <= carver.probability {
                let mut drawing =
                    Drawing { world, source, carver: index, draws, budget, starts: &mut self.starts };
                match &carver.shape {
                    Shape::Cave(cave) => drawing.caves(cave)?,
                    Shape::Canyon(canyon) => drawing.canyon(canyon)?,
                }
            }
        }
        let starts = first..self.starts.len() as u32;
        let work = budget.spent() - spent_before;
        self.slots[slot_of(source)] =
            Slot { source, biome, generation: self.generation, starts: starts.clone(), work };
        Ok(starts)
    }
}

impl Start {
    /// How far it is worth following, if at all. A tunnel takes the next of `reports`.
    #[inline(always)]
    fn ends(&mut self, world: World<'_>, reports: &mut slice::Iter<'_, Report>) -> Option<Ends> {
        let Path::Tunnel(tunnel) = &self.path else { return Some(Ends::default()) };
        let report = reports.next().expect("every tunnel is scouted");
        if let Some(walked) = &mut self.steps_walked {
            *walked += report.steps;
            if *walked > STEPS_BEFORE_SURVEY {
                self.bounds = tunnel.survey(world.sines);
                self.steps_walked = None;
            }
        }
        (report.ends != Ends::default()).then_some(report.ends)
    }
}

/// The drawing of one carver in one source chunk.
struct Drawing<'a> {
    world: World<'a>,
    source: [i32; 2],
    carver: usize,
    draws: &'a mut Draws,
    budget: &'a mut Budget,
    starts: &'a mut Vec<Start>,
}

impl Drawing<'_> {
    fn position(&mut self) -> [f64; 3] {
        let x = 16 * self.source[0] + self.draws.lcg.below(16);
        let y = self.draws.integer(&self.world.carver(self.carver).y);
        let z = 16 * self.source[1] + self.draws.lcg.below(16);
        [x, y, z].map(f64::from)
    }

    fn add(&mut self, path: Path, work: u64) -> Result<(), Error> {
        self.budget.spend(work, self.world.carver(self.carver))?;
        self.starts.push(Start { carver: self.carver, bounds: path.bounds(), path, steps_walked: Some(0) });
        Ok(())
    }

    fn caves(&mut self, cave: &Cave) -> Result<(), Error> {
        for _ in 0..self.draws.integer(&cave.count) {
            let position @ [x, y, z] = self.position();
            let wide = self.draws.float(&cave.horizontal_radius_multiplier);
            let high = self.draws.float(&cave.vertical_radius_multiplier);
            let tall = self.draws.float(&cave.start_vertical_radius_multiplier);
            let floor = self.draws.float(&cave.floor_level);
            let mut tunnels = 1;
            if self.draws.lcg.below(4) == 0 {
                let high = self.draws.float(&cave.room_vertical_radius_multiplier);
                let radius = 1.5 + f64::from(1.0 + self.draws.lcg.float() * 6.0);
                self.add(Path::Room(Room { centre: [x + 1.0, y, z], radius, high, floor }), 0)?;
                tunnels += self.draws.lcg.below(4);
            }
            for _ in 0..tunnels {
                let [yaw, pitch] = self.draws.lcg.floats();
                let walker = Walker::new(position, yaw * TAU, (pitch - 0.5) / 4.0);
                let mut thickness = self.draws.float(&cave.thickness);
                let random = &mut self.draws.lcg;
                if cave.weird_thickness_bias && random.below(10) == 0 {
                    thickness *= (random.float() * random.float()) * 3.0 + 1.0;
                }
                let steps = LONGEST_WALK - random.below(LONGEST_WALK / 4);
                let tunnel = Tunnel {
                    walker,
                    seed: random.long(),
                    first_step: 0,
                    steps,
                    thickness,
                    wide,
                    high,
                    tall,
                    floor,
                };
                self.add(Path::Tunnel(tunnel), TUNNEL_WORK)?;
            }
        }
        Ok(())
    }

    fn canyon(&mut self, canyon: &Canyon) -> Result<(), Error> {
        let position = self.position();
        let yaw = self.draws.lcg.float() * TAU;
        let walker = Walker::new(position, yaw, self.draws.float(&canyon.vertical_rotation));
        let tall = self.draws.float(&canyon.y_scale);
        let thickness = self.draws.float(&canyon.thickness);
        let steps = (LONGEST_WALK as f32 * self.draws.float(&canyon.distance_factor)) as i32;
        let seed = self.draws.lcg.long();
        let widest = canyon.horizontal_radius_factor.greatest_size();
        let work = steps.max(0) as u64 + self.world.frame.span as u64;
        self.add(Path::Canyon(CanyonStart { walker, seed, steps, thickness, tall, widest }), work)
    }
}
