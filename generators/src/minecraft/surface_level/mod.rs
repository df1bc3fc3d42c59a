//! Surface levels: cheap estimates of the ground's height, one for each quart.
//!
//! They are most of an aquifer's cost, and neighbouring chunks need mostly the same ones, so a worker keeps
//! them. A chunk reads the quarts near it in one way and the rest in another (26.3's two paths, or the old era's
//! window of flat caches), and the two can disagree. Each way therefore has a table of its own.

mod plain;

use std::ops::Range;

use orogen_frontend::terrain::{NearLevels, SurfaceLevel};
use orogen_runtime::{Context, Error, Hooks, Program, Query, Sampler, Volume};

pub(super) use self::plain::PlainLevels;
use super::math::floor;
use super::probe::{Batch, Probe, Quarts, without_caches};

/// The samplers of a [`SurfaceLevel`].
struct LevelFunction {
    level: Probe,
    scan: Option<GroundScan>,
    near: NearLevels,
}

struct GroundScan {
    ground: Probe,
    step: i32,
}

impl LevelFunction {
    fn new(program: &Program, level: &SurfaceLevel) -> Self {
        Self {
            level: Probe::new(program, level.function),
            scan: level
                .scan
                .map(|scan| GroundScan { ground: Probe::new(program, scan.ground), step: scan.step }),
            near: level.near,
        }
    }
}

impl GroundScan {
    /// The heights that the game tries while it fills `filled`, in order.
    fn heights(&self, filled: &Range<i32>) -> impl Iterator<Item = i32> + use<> {
        (filled.start..=filled.end).rev().step_by(self.step as usize)
    }
}

/// The level of a quart in which the scan finds no ground.
const NO_GROUND: i32 = i32::MAX;

/// A table wraps round after this many quarts, which is more than one chunk's needs span.
const SIDE: usize = 64;

/// Levels by quart. Empty until first written.
#[derive(Default)]
struct Table(Vec<Slot>);

#[derive(Clone, Copy)]
struct Slot {
    quart: [i32; 2],
    level: i32,
}

impl Table {
    fn slot([x, z]: [i32; 2]) -> usize {
        (z as usize % SIDE) * SIDE + x as usize % SIDE
    }

    #[inline]
    fn get(&self, quart: [i32; 2]) -> Option<i32> {
        self.0.get(Self::slot(quart)).filter(|slot| slot.quart == quart).map(|slot| slot.level)
    }

    fn insert(&mut self, quart: [i32; 2], level: i32) {
        if self.0.is_empty() {
            // No block lies in this quart.
            self.0.resize(SIDE * SIDE, Slot { quart: [i32::MIN; 2], level: 0 });
        }
        self.0[Self::slot(quart)] = Slot { quart, level };
    }
}

/// A worker's surface levels, as the chunk that it is filling sees them.
pub(super) struct SurfaceLevels {
    function: LevelFunction,
    reads_beardifier: bool,
    near: Table,
    far: Table,
    /// The chunk that it has turned to.
    chunk: Option<[i32; 2]>,
    /// Empty if near quarts are read as the others are.
    near_quarts: Quarts,
    /// The heights that are being filled, which the scan before 1.21.9 keeps to.
    filled: Range<i32>,
    wanted: Vec<[i32; 2]>,
    /// One bit for each slot that a wanted quart has.
    claimed: [u64; SIDE * SIDE / 64],
    batch: Batch,
    values: Vec<f64>,
}

/// Which side of the old era's window some quarts lie on.
#[derive(Clone, Copy)]
enum Side {
    Inside,
    Outside,
}

impl Side {
    fn of(self, probe: &Probe) -> &Sampler {
        match self {
            Self::Inside => &probe.inside,
            Self::Outside => &probe.outside,
        }
    }
}

impl SurfaceLevels {
    pub fn new(program: &Program, level: &SurfaceLevel) -> Self {
        Self {
            function: LevelFunction::new(program, level),
            reads_beardifier: level.reads_beardifier,
            near: Table::default(),
            far: Table::default(),
            chunk: None,
            near_quarts: Quarts::default(),
            filled: 0..0,
            wanted: Vec::new(),
            claimed: [0; _],
            batch: Batch::default(),
            values: Vec::new(),
        }
    }

    pub fn prepare(&self, context: &mut Context) -> Result<(), Error> {
        if let NearLevels::Volume { .. } = self.function.near {
            self.function.level.outside.prepare(context, Query::Fill)?;
        }
        self.function.level.prepare(context)
    }

    /// Whether levels may differ from those without hooks.
    pub fn depend_on(&self, hooks: &Hooks) -> bool {
        hooks.blend_alpha.is_some()
            || hooks.blend_offset.is_some()
            || hooks.blend_density.is_some()
            || (self.reads_beardifier && hooks.beardifier.is_some())
    }

    pub fn forget(&mut self) {
        self.chunk = None;
        self.near.0.clear();
        self.far.0.clear();
    }

    /// Turns to `chunk`, of which the heights `filled` are filled, and computes the levels that are near it.
    pub fn begin(&mut self, chunk: [i32; 2], filled: Range<i32>, context: &mut Context) -> Result<(), Error> {
        if filled != self.filled && self.function.scan.is_some() {
            self.forget();
        }
        self.filled = filled;
        self.drop_wanted();
        if self.chunk.take() != Some(chunk) {
            self.read_near(chunk, context)?;
        }
        self.chunk = Some(chunk);
        Ok(())
    }

    fn read_near(&mut self, chunk: [i32; 2], context: &mut Context) -> Result<(), Error> {
        match self.function.near {
            NearLevels::Points if self.function.level.window_matters => {
                self.near_quarts = Quarts::window(chunk);
                self.near_quarts.iter().for_each(|quart| self.want(quart));
                self.read_wanted(Side::Inside, context)
            }
            NearLevels::Points => Ok(()),
            NearLevels::Volume { is_divisible } => {
                self.near_quarts = Quarts::around(chunk);
                let is_needed = |&quart: &[i32; 2]| !is_divisible || self.near.get(quart).is_none();
                match bounding_volume(self.near_quarts.iter().filter(is_needed)) {
                    Some(volume) => self.read_volume(&volume?, context),
                    None => Ok(()),
                }
            }
        }
    }

    /// The level of `quart`, if it has been computed.
    #[inline]
    pub fn get(&self, quart: [i32; 2]) -> Option<i32> {
        if self.near_quarts.contains(quart) { self.near.get(quart) } else { self.far.get(quart) }
    }

    /// The level of a quart that was wanted before the last [`compute`](Self::compute).
    #[inline]
    pub fn level(&self, quart: [i32; 2]) -> i32 {
        self.get(quart).expect("a chunk's quarts do not evict one another")
    }

    /// Asks the next [`compute`](Self::compute) for the level of `quart`.
    #[inline]
    pub fn want(&mut self, quart: [i32; 2]) {
        let slot = Table::slot(quart);
        if self.claimed[slot / 64] >> (slot % 64) & 1 == 0 && self.get(quart).is_none() {
            self.claimed[slot / 64] |= 1 << (slot % 64);
            self.wanted.push(quart);
        }
    }

    pub fn compute(&mut self, context: &mut Context) -> Result<(), Error> {
        without_caches(context, |context| self.read_wanted(Side::Outside, context))
    }

    fn drop_wanted(&mut self) {
        self.wanted.clear();
        self.claimed.fill(0);
    }

    fn read_wanted(&mut self, side: Side, context: &mut Context) -> Result<(), Error> {
        let points = self.wanted.iter().map(|&[x, z]| [4 * x, 0, 4 * z]).enumerate();
        let values = self.batch.of(points).sample(side.of(&self.function.level), context)?;
        self.values.clear();
        self.values.extend(values.map(|(_, value)| value));
        for index in 0..self.wanted.len() {
            let quart = self.wanted[index];
            let level = self.correct_scan(quart, floor(self.values[index]), side, context)?;
            let table = if self.near_quarts.contains(quart) { &mut self.near } else { &mut self.far };
            table.insert(quart, level);
        }
        self.drop_wanted();
        Ok(())
    }

    /// The compiled scan tries multiples of its step, from the top of the settings' range. Where the game's tries
    /// other heights, this scans again.
    #[inline]
    fn correct_scan(
        &mut self,
        [x, z]: [i32; 2],
        found: i32,
        side: Side,
        context: &mut Context,
    ) -> Result<i32, Error> {
        let Some(scan) = &self.function.scan else { return Ok(found) };
        if found <= self.filled.end && self.filled.end % scan.step == 0 {
            return Ok(if found < self.filled.start { NO_GROUND } else { found });
        }
        let points = scan.heights(&self.filled).map(|y| [4 * x, y, 4 * z]).enumerate();
        let values = self.batch.of(points).sample(side.of(&scan.ground), context)?;
        let mut tried = scan.heights(&self.filled).zip(values);
        Ok(tried.find(|&(_, (_, value))| value > 0.0).map_or(NO_GROUND, |(y, _)| y))
    }

    fn read_volume(&mut self, volume: &Volume, context: &mut Context) -> Result<(), Error> {
        self.values.resize(volume.samples(), 0.0);
        self.function.level.outside.fill(context, volume, &mut self.values)?;
        let [min_x, _, min_z] = volume.min().map(|block| block >> 2);
        for (z, row) in (min_z..).zip(self.values.chunks_exact(volume.size()[0] as usize)) {
            (min_x..).zip(row).for_each(|(x, &value)| self.near.insert([x, z], floor(value)));
        }
        Ok(())
    }
}

/// The least rectangle that holds `quarts`, if there are any, with a sample for each quart at y = 0.
fn bounding_volume(quarts: impl Iterator<Item = [i32; 2]>) -> Option<Result<Volume, Error>> {
    let mut min = [i32::MAX; 2];
    let mut max = [i32::MIN; 2];
    for [x, z] in quarts {
        min = [min[0].min(x), min[1].min(z)];
        max = [max[0].max(x), max[1].max(z)];
    }
    let size = |axis: usize| (max[axis] - min[axis] + 1) as u32;
    (min <= max).then(|| Volume::new([4 * min[0], 0, 4 * min[1]], [size(0), 1, size(1)], [4, 1, 4]))
}
