//! The sites around a chunk, and their pools.

use std::array;
use std::ops::Range;

use orogen_frontend::density::graph::Era;
use orogen_runtime::{Context, Error};

use super::ranking::CANDIDATES;
use super::{BOX_HEIGHT, Task};
use crate::minecraft::fluids::{Fluid, Pool, Sea};
use crate::minecraft::probe::Batch;
use crate::minecraft::surface_level::Surface;
use crate::minecraft::{floor, remap, remap_clamped};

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

/// The floodedness above which a site is flooded to the default level: under a sea floor, and far from one.
const FLOODED: [f64; 2] = [-0.3, 0.8];
/// Likewise, the floodedness above which a site has a level of its own.
const DAMP: [f64; 2] = [-0.8, 0.4];

/// Levels beyond this overflow in the game's barrier formula, which then builds barriers far above both pools.
const TAME: Range<i32> = -(1 << 29)..1 << 29;

struct Site {
    block: [i32; 3],
    pool: Option<Pool>,
    /// No less than the pool's level, and `i32::MAX` if that level may not be tame.
    bound: i32,
    wanted: bool,
    /// The least surface level that the site has seen so far.
    lowest: i32,
    /// Whether the surface straight above lies under a fluid.
    wet: bool,
    floodedness: f64,
    /// The level of its own that it would have, if the surface were no limit.
    spread: i32,
}

impl Site {
    fn quart(&self, [x, z]: [i32; 2]) -> [i32; 2] {
        [(self.block[0] >> 2) + 4 * x, (self.block[2] >> 2) + 4 * z]
    }

    fn settle(&mut self, pool: Pool) {
        self.pool = Some(pool);
        self.bound = if TAME.contains(&pool.level) { pool.level } else { i32::MAX };
    }

    /// The default pool over a surface level, if it has fluid there and the site is near enough to join it.
    fn joins(&self, sea: Sea, surface: i32) -> Option<Pool> {
        let ground = surface.wrapping_add(8);
        Some(sea.pool(ground)).filter(|pool| self.block[1] + 12 > ground && pool.at(ground) != Fluid::Air)
    }

    /// Whether the floodedness passes `threshold`, at a nearness to the sea floor between 0 and 1.
    fn passes(&self, threshold: [f64; 2], nearness: f64) -> bool {
        self.floodedness - remap(nearness, [1.0, 0.0], threshold) > 0.0
    }

    /// Whether it can have a level of its own, whatever the surface around it.
    fn may_be_damp(&self) -> bool {
        self.pool.is_none() && self.passes(DAMP, if self.wet { 1.0 } else { 0.0 })
    }

    /// The pool before the tests for exclusion and lava.
    fn own_pool(&self, sea: Sea) -> Pool {
        let default = sea.pool(self.block[1]);
        let depth = self.lowest.wrapping_add(8).wrapping_sub(self.block[1]);
        let nearness = if self.wet { remap_clamped(depth.into(), [0.0, 64.0], [1.0, 0.0]) } else { 0.0 };
        let level = if self.passes(FLOODED, nearness) {
            default.level
        } else if self.passes(DAMP, nearness) {
            self.lowest.min(self.spread)
        } else {
            Pool::DRY
        };
        Pool { level, ..default }
    }
}

/// The sites of 3 × 3 boxes at each level, ordered z fastest, then x, then y.
#[derive(Default)]
pub(super) struct Sites {
    sites: Vec<Site>,
    lowest_level: i32,
    corner: [i32; 2],
    /// The sites whose pools were asked for and are not settled.
    unsettled: Vec<usize>,
    batch: Batch,
}

impl Sites {
    /// Places the sites of the boxes at `levels`, settles the pools that the surface straight above decides, and
    /// bounds the others.
    pub fn place(
        &mut self,
        task: &Task<'_>,
        levels: Range<i32>,
        surface: &Surface,
        context: &mut Context,
    ) -> Result<(), Error> {
        (self.lowest_level, self.corner) = (levels.start, task.chunk.map(|chunk| 16 * chunk));
        self.sites.clear();
        self.unsettled.clear();
        for j in levels {
            for i in task.chunk[0] - 1..task.chunk[0] + 2 {
                for k in task.chunk[1] - 1..task.chunk[1] + 2 {
                    self.sites.push(Self::site(task, [i, j, k], surface));
                }
            }
        }
        self.bound(task, context)
    }

    fn site(task: &Task<'_>, [i, j, k]: [i32; 3], surface: &Surface) -> Site {
        let mut random = task.random.at(i, j, k);
        let block = [16 * i + random.below(10), BOX_HEIGHT * j + random.below(9), 16 * k + random.below(10)];
        let lowest = surface.level([block[0] >> 2, block[2] >> 2]);
        let ground = lowest.wrapping_add(8);
        let wet = task.sea.pool(ground).at(ground) != Fluid::Air;
        let bound = task.sea.highest_level();
        let mut site =
            Site { block, pool: None, bound, wanted: false, lowest, wet, floodedness: 0.0, spread: 0 };
        if block[1] - 12 > ground {
            site.settle(task.sea.pool(block[1]));
        } else if let Some(pool) = site.joins(task.sea, lowest) {
            site.settle(pool);
        } else if !TAME.contains(&task.sea.upper().level) {
            site.bound = i32::MAX;
        }
        site
    }

    /// Reads the two noises that set levels, which cost far less than the surface around a site.
    fn bound(&mut self, task: &Task<'_>, context: &mut Context) -> Result<(), Error> {
        let open = self.sites.iter().enumerate().filter(|(_, site)| site.pool.is_none());
        let batch = self.batch.of(open.map(|(index, site)| (index, site.block)));
        for (index, value) in batch.probe(&task.inputs.floodedness, task.chunk, context)? {
            self.sites[index].floodedness = value.clamp(-1.0, 1.0);
        }
        let damp = self.sites.iter().enumerate().filter(|(_, site)| site.may_be_damp());
        let batch = self.batch.of(damp.map(|(index, site)| (index, coarse(site.block, 16))));
        for (index, value) in batch.probe(&task.inputs.spread, task.chunk, context)? {
            let site = &mut self.sites[index];
            let rise =
                if task.inputs.era == Era::Modern { (value as f32 * 10.0).into() } else { value * 10.0 };
            site.spread =
                (40 * site.block[1].div_euclid(40) + 20).wrapping_add(floor(rise / 3.0).wrapping_mul(3));
            // A surface level far below the site would make it join the lava, so `lowest` stays tame.
            let bound = if TAME.contains(&site.spread) { site.spread.min(site.lowest) } else { i32::MAX };
            site.bound = site.bound.max(bound);
        }
        Ok(())
    }

    /// The sites that the blocks of a tile choose among, in the game's order.
    pub fn candidates(&self, level: i32, tile: usize) -> [usize; CANDIDATES] {
        let first = 9 * (level - 1 - self.lowest_level) as usize + 3 * (tile / 2) + tile % 2;
        array::from_fn(|candidate| first + 3 * (candidate / 6) + 9 * (candidate / 2 % 3) + candidate % 2)
    }

    /// No less than the level of any candidate of a tile.
    pub fn highest_level(&self, level: i32, tile: usize) -> i32 {
        self.candidates(level, tile).map(|site| self.level_bound(site)).into_iter().fold(i32::MIN, i32::max)
    }

    pub fn level_bound(&self, site: usize) -> i32 {
        self.sites[site].bound
    }

    /// A site's block, with x and z counted from the chunk's corner.
    pub fn position(&self, site: usize) -> [i32; 3] {
        let [x, y, z] = self.sites[site].block;
        [x - self.corner[0], y, z - self.corner[1]]
    }

    pub fn pool(&self, site: usize) -> Option<Pool> {
        self.sites[site].pool
    }

    /// Asks [`finish`](Self::finish) for a site's pool.
    pub fn want(&mut self, index: usize) {
        let site = &mut self.sites[index];
        if site.pool.is_none() && !std::mem::replace(&mut site.wanted, true) {
            self.unsettled.push(index);
        }
    }

    /// Computes the pools that were asked for.
    pub fn finish(
        &mut self,
        task: &Task<'_>,
        surface: &mut Surface,
        context: &mut Context,
    ) -> Result<(), Error> {
        for site in self.unsettled.iter().map(|&index| &self.sites[index]) {
            for quart in NEIGHBOURS.map(|offset| site.quart(offset)) {
                match surface.get(quart) {
                    Some(level) if site.joins(task.sea, level).is_some() => break,
                    Some(_) => {}
                    None => surface.want(quart),
                }
            }
        }
        surface.compute(task.surface, context)?;
        self.unsettled.retain(|&index| {
            let site = &mut self.sites[index];
            for offset in NEIGHBOURS {
                let level = surface.level(site.quart(offset));
                if let Some(pool) = site.joins(task.sea, level) {
                    site.settle(pool);
                    return false;
                }
                site.lowest = site.lowest.min(level);
            }
            let pool = site.own_pool(task.sea);
            site.settle(pool);
            pool.level != Pool::DRY
        });
        self.drain_excluded(task, context)?;
        self.turn_to_lava(task, context)
    }

    fn drain_excluded(&mut self, task: &Task<'_>, context: &mut Context) -> Result<(), Error> {
        let Some((exclusion, threshold)) = &task.inputs.exclusion else { return Ok(()) };
        let batch = self.batch.of(self.unsettled.iter().map(|&index| (index, self.sites[index].block)));
        for (index, _) in batch.probe(exclusion, task.chunk, context)?.filter(|(_, value)| value > threshold)
        {
            let site = &mut self.sites[index];
            site.settle(Pool { level: Pool::DRY, ..task.sea.pool(site.block[1]) });
        }
        Ok(())
    }

    fn turn_to_lava(&mut self, task: &Task<'_>, context: &mut Context) -> Result<(), Error> {
        let is_deep = |pool: Pool| pool.level <= -10 && pool.level != Pool::DRY && !pool.fluid.is_lava();
        let deep = self.unsettled.iter().filter(|&&index| self.sites[index].pool.is_some_and(is_deep));
        let batch = self.batch.of(deep.map(|&index| (index, coarse(self.sites[index].block, 64))));
        for (index, value) in batch.probe(&task.inputs.lava, task.chunk, context)? {
            if let Some(pool) = self.sites[index].pool.as_mut().filter(|_| value.abs() > 0.3) {
                pool.fluid = Fluid::Lava;
            }
        }
        Ok(())
    }
}

/// The numbers of the grid cell that holds a block, which the game passes off as block coordinates.
fn coarse([x, y, z]: [i32; 3], width: i32) -> [i32; 3] {
    [x.div_euclid(width), y.div_euclid(40), z.div_euclid(width)]
}
