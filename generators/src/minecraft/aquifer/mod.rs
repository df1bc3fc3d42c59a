//! Aquifers: which pool each open block belongs to, and the barriers between pools.
//!
//! Space is cut into boxes of 16 × 12 × 16 blocks, each with one *site*. A block takes the pool of its nearest site,
//! unless it is about as near to a site with another pool: then it may be a barrier, or a fluid that needs a tick.
//!
//! [`PlainAquifer`] answers for one block, as the game does. [`Aquifer`] answers for many at once.

mod barriers;
mod plain;
mod ranking;
mod sites;
mod ticks;
mod tiles;

use orogen_frontend::terrain::{Precision, TerrainGraph};
use orogen_runtime::random::Factory;
use orogen_runtime::{Context, Error, Program, Query, Sampler};

pub(super) use self::plain::{Content, PlainAquifer};
pub(super) use self::tiles::Aquifer;
use super::probe::{Probe, sampler};

/// The height of a box.
const BOX_HEIGHT: i32 = 12;
/// A site lies less than this far from its box's corner, along x, y and z.
const SITE_SPREAD: [i32; 3] = [10, 9, 10];
/// A block chooses among the boxes around the point this far back from it along x and z.
const BOX_SHIFT: i32 = 5;

/// Two pools can have a barrier between them only where their sites' squared distances differ by less than this.
const BLUR: i32 = 25;
/// A fluid may flow into another pool where they differ by no more than this, which is 12² − 10².
const FLOW: i32 = 44;

/// Where else a site looks at the surface, in chunks along x and z, in the game's order.
const NEIGHBOURS: [[i32; 2]; 12] = [
    [-2, -1],
    [-1, -1],
    [0, -1],
    [1, -1],
    [-3, 0],
    [-2, 0],
    [-1, 0],
    [1, 0],
    [-2, 1],
    [-1, 1],
    [0, 1],
    [1, 1],
];
/// The game takes the ground to lie this far above a surface level, which is a low estimate.
const GROUND_ABOVE_LEVEL: i32 = 8;
/// A site is near the ground if it is less than this far under it, and in the open if it is more than this above.
const NEAR_GROUND: i32 = 12;
/// Under a sea floor a site is more likely to be wet, down to this depth.
const SEEPAGE_DEPTH: f64 = 64.0;
/// The floodedness above which a site is flooded to the default level: at a sea floor, and far from one.
const FLOODED: [f64; 2] = [-0.3, 0.8];
/// Likewise, the floodedness above which a site has a level of its own.
const DAMP: [f64; 2] = [-0.8, 0.4];

/// The cells in which sites share a level of their own, and those in which they share the choice of lava.
const LEVEL_CELL: [i32; 3] = [16, 40, 16];
const LAVA_CELL: [i32; 3] = [64, 40, 64];
/// A level of a site's own is the middle of its cell, plus this many times the spread, in steps of the next.
const SPREAD_SCALE: f32 = 10.0;
const LEVEL_STEP: i32 = 3;
/// A pool whose level is no higher than this is lava where the lava function's size is above the next.
const HIGHEST_LAVA: i32 = -10;
const LAVA_THRESHOLD: f64 = 0.3;

/// Which step asks. A carver takes every block's density for zero, and reads the barrier in its own mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Asker {
    Fill,
    Carver,
}

/// What aquifers read under one seed, apart from the surface level.
struct Inputs {
    /// Gives each box its random source.
    random: Factory,
    precision: Precision,
    has_ceiling: bool,
    has_moderate_levels: bool,
    barrier: Sampler,
    carver_barrier: Sampler,
    floodedness: Probe,
    spread: Probe,
    lava: Probe,
    exclusion: Option<Exclusion>,
}

/// A site is dry where the function is above the threshold.
struct Exclusion {
    function: Probe,
    threshold: f64,
}

impl Inputs {
    /// `None` if the terrain has no aquifers. `root` is the dimension's random factory.
    fn new(program: &Program, graph: &TerrainGraph, root: Factory) -> Option<Self> {
        let aquifers = graph.aquifers.as_ref()?;
        Some(Self {
            random: root.named("minecraft:aquifer").factory(),
            precision: graph.precision,
            has_ceiling: graph.surface_level.as_ref()?.has_ceiling,
            has_moderate_levels: graph.surface_level.as_ref()?.is_moderate,
            barrier: sampler(program, aquifers.barrier),
            carver_barrier: sampler(program, aquifers.carver_barrier),
            floodedness: Probe::new(program, aquifers.floodedness),
            spread: Probe::new(program, aquifers.spread),
            lava: Probe::new(program, aquifers.lava),
            exclusion: aquifers.exclusion.map(|exclusion| Exclusion {
                function: Probe::new(program, exclusion.function),
                threshold: exclusion.threshold,
            }),
        })
    }

    fn prepare(&self, asker: Asker, context: &mut Context) -> Result<(), Error> {
        let exclusion = self.exclusion.as_ref().map(|exclusion| &exclusion.function);
        for probe in [&self.floodedness, &self.spread, &self.lava].into_iter().chain(exclusion) {
            probe.prepare(context)?;
        }
        self.barrier(asker).prepare(context, Query::Points)
    }

    fn barrier(&self, asker: Asker) -> &Sampler {
        match asker {
            Asker::Fill => &self.barrier,
            Asker::Carver => &self.carver_barrier,
        }
    }

    /// The site of the box `[i, j, k]`.
    #[inline]
    fn site(&self, [i, j, k]: [i32; 3]) -> [i32; 3] {
        let mut random = self.random.at(i, j, k);
        let [x, y, z] = SITE_SPREAD.map(|spread| random.below(spread));
        [16 * i + x, BOX_HEIGHT * j + y, 16 * k + z]
    }

    /// The level of its own that a site at height `y` would have, if the surface were no limit.
    fn own_level(&self, y: i32, spread: f64) -> i32 {
        let rise = match self.precision {
            Precision::Single => f64::from(spread as f32 * SPREAD_SCALE),
            Precision::Double => spread * f64::from(SPREAD_SCALE),
        };
        let middle = LEVEL_CELL[1] * y.div_euclid(LEVEL_CELL[1]) + LEVEL_CELL[1] / 2;
        middle.wrapping_add(super::math::floor(rise / f64::from(LEVEL_STEP)).wrapping_mul(LEVEL_STEP))
    }
}

/// The numbers of the cell that holds a block, which the game passes off as block coordinates.
fn cell_of(block: [i32; 3], size: [i32; 3]) -> [i32; 3] {
    std::array::from_fn(|axis| block[axis].div_euclid(size[axis]))
}

/// The highest y at which aquifers act in a chunk, given the highest surface level around it.
///
/// Sites in the open have the default pool. This is the top of the last blocks that can choose any other site.
fn ceiling(highest_level: i32) -> i32 {
    let in_the_open = highest_level.wrapping_add(GROUND_ABOVE_LEVEL + NEAR_GROUND);
    let level = in_the_open.div_euclid(BOX_HEIGHT) + 1;
    level.wrapping_mul(BOX_HEIGHT).wrapping_add(BOX_HEIGHT - 2)
}

/// How alike two squared distances are: 1 if they are equal, and 0 if they differ by [`BLUR`].
#[inline]
fn likeness(nearer: i32, farther: i32) -> f64 {
    1.0 - f64::from(farther - nearer) / f64::from(BLUR)
}

/// The barrier's noise counts only where the [`slope`] is within this distance of zero.
const NOISY_SLOPE: f64 = 2.0;
/// The pressure between water and lava.
const WATER_ON_LAVA: f64 = 2.0;

/// How far `y` lies inside the span between two levels, as the game scales that distance. A barrier reaches three
/// blocks further down than the span, and fades more slowly outside it than it grows inside.
fn slope(y: i32, first: i32, second: i32) -> f64 {
    let above_middle = (f64::from(y) + 0.5) - 0.5 * f64::from(first.wrapping_add(second));
    let depth = f64::from(first.wrapping_sub(second).wrapping_abs()) / 2.0 - above_middle.abs();
    if above_middle > 0.0 {
        depth / if depth > 0.0 { 1.5 } else { 2.5 }
    } else {
        let depth = 3.0 + depth;
        depth / if depth > 0.0 { 3.0 } else { 10.0 }
    }
}
