//! The sites around a chunk, and their pools.

use std::ops::Range;

use orogen_runtime::{Context, Error};

use super::ranking::CANDIDATES;
use super::{
    DAMP, FLOODED, GROUND_ABOVE_LEVEL, HIGHEST_LAVA, Inputs, LAVA_CELL, LAVA_THRESHOLD, LEVEL_CELL,
    NEAR_GROUND, NEIGHBOURS, SEEPAGE_DEPTH, cell_of,
};
use crate::minecraft::fluids::{Fluid, Pool, Sea};
use crate::minecraft::math::{remap, remap_clamped};
use crate::minecraft::probe::Batch;
use crate::minecraft::surface_level::SurfaceLevels;

/// Levels outside this range overflow in the game's barrier formula, which then builds barriers far above both pools.
const SAFE_LEVELS: Range<i32> = -(1 << 29)..1 << 29;

/// The boxes of one level that a chunk's blocks can choose: three along x by three along z.
const BOXES_IN_LEVEL: usize = 9;

struct Site {
    block: [i32; 3],
    pool: Option<Pool>,
    /// No less than the pool's level, and `i32::MAX` if that level may be outside [`SAFE_LEVELS`].
    bound: i32,
    is_wanted: bool,
    /// The least surface level that the site has seen so far.
    lowest: i32,
    /// Whether the ground straight above lies under a fluid.
    is_under_sea: bool,
    floodedness: f64,
    /// The level of its own that it would have, if the surface were no limit.
    own_level: i32,
}

impl Site {
    /// Has its pool at once if the surface straight above decides it.
    fn new(block: [i32; 3], sea: Sea, levels: &SurfaceLevels) -> Self {
        let level = levels.level([block[0] >> 2, block[2] >> 2]);
        let ground = level.wrapping_add(GROUND_ABOVE_LEVEL);
        let mut site = Self {
            block,
            pool: None,
            bound: sea.highest_level(),
            is_wanted: false,
            lowest: level,
            is_under_sea: sea.pool(ground).at(ground) != Fluid::Air,
            floodedness: 0.0,
            own_level: 0,
        };
        if block[1] - NEAR_GROUND > ground {
            site.set_pool(sea.pool(block[1]));
        } else if let Some(pool) = site.joins(sea, level) {
            site.set_pool(pool);
        } else if !SAFE_LEVELS.contains(&sea.upper().level) {
            site.bound = i32::MAX;
        }
        site
    }

    /// The quart some chunks away along x and z.
    fn quart(&self, [x, z]: [i32; 2]) -> [i32; 2] {
        [(self.block[0] >> 2) + 4 * x, (self.block[2] >> 2) + 4 * z]
    }

    fn set_pool(&mut self, pool: Pool) {
        self.pool = Some(pool);
        self.bound = if SAFE_LEVELS.contains(&pool.level) { pool.level } else { i32::MAX };
    }

    /// The default pool over a surface level, if it has fluid there and the site is near enough to join it.
    fn joins(&self, sea: Sea, level: i32) -> Option<Pool> {
        let ground = level.wrapping_add(GROUND_ABOVE_LEVEL);
        let pool = sea.pool(ground);
        (self.block[1] + NEAR_GROUND > ground && pool.at(ground) != Fluid::Air).then_some(pool)
    }

    /// Whether the floodedness passes `threshold`. `seepage` is 1 at a sea floor, and 0 far from one.
    fn passes(&self, threshold: [f64; 2], seepage: f64) -> bool {
        self.floodedness - remap(seepage, [1.0, 0.0], threshold) > 0.0
    }

    /// Whether it can have a level of its own, whatever the surface around it.
    fn may_be_damp(&self) -> bool {
        self.pool.is_none() && self.passes(DAMP, if self.is_under_sea { 1.0 } else { 0.0 })
    }

    /// The pool of a site that joins no sea, before the tests for exclusion and lava.
    fn own_pool(&self, sea: Sea) -> Pool {
        let default = sea.pool(self.block[1]);
        let depth = self.lowest.wrapping_add(GROUND_ABOVE_LEVEL).wrapping_sub(self.block[1]);
        let seepage = match self.is_under_sea {
            true => remap_clamped(depth.into(), [0.0, SEEPAGE_DEPTH], [1.0, 0.0]),
            false => 0.0,
        };
        let level = if self.passes(FLOODED, seepage) {
            default.level
        } else if self.passes(DAMP, seepage) {
            self.lowest.min(self.own_level)
        } else {
            Pool::DRY
        };
        Pool { level, ..default }
    }
}

/// The sites that a chunk's blocks can choose, ordered z fastest, then x, then y.
#[derive(Default)]
pub(super) struct Sites {
    sites: Vec<Site>,
    lowest_level: i32,
    chunk: [i32; 2],
    /// The sites whose pools were asked for and are not finished.
    wanted: Vec<usize>,
    batch: Batch,
}

impl Sites {
    /// Places the sites of the boxes at `box_levels`, and bounds the level of each pool.
    pub fn place(
        &mut self,
        inputs: &Inputs,
        sea: Sea,
        chunk: [i32; 2],
        box_levels: Range<i32>,
        levels: &SurfaceLevels,
        context: &mut Context,
    ) -> Result<(), Error> {
        self.lowest_level = box_levels.start;
        self.chunk = chunk;
        self.sites.clear();
        self.wanted.clear();
        for j in box_levels {
            for i in chunk[0] - 1..chunk[0] + 2 {
                for k in chunk[1] - 1..chunk[1] + 2 {
                    self.sites.push(Site::new(inputs.site([i, j, k]), sea, levels));
                }
            }
        }
        self.bound(inputs, context)
    }

    /// Reads the two noises that set levels, which cost far less than the surface around a site.
    fn bound(&mut self, inputs: &Inputs, context: &mut Context) -> Result<(), Error> {
        let undecided = self.sites.iter().enumerate().filter(|(_, site)| site.pool.is_none());
        let batch = self.batch.of(undecided.map(|(index, site)| (index, site.block)));
        for (index, value) in batch.probe(&inputs.floodedness, self.chunk, context)? {
            self.sites[index].floodedness = value.clamp(-1.0, 1.0);
        }
        let damp = self.sites.iter().enumerate().filter(|(_, site)| site.may_be_damp());
        let batch = self.batch.of(damp.map(|(index, site)| (index, cell_of(site.block, LEVEL_CELL))));
        for (index, spread) in batch.probe(&inputs.spread, self.chunk, context)? {
            let site = &mut self.sites[index];
            site.own_level = inputs.own_level(site.block[1], spread);
            // A surface level far below the site would make it join the lava, so `lowest` is safe if it counts.
            let is_safe = SAFE_LEVELS.contains(&site.own_level);
            site.bound = site.bound.max(if is_safe { site.own_level.min(site.lowest) } else { i32::MAX });
        }
        Ok(())
    }

    /// The sites that the blocks of a tile choose among, in the game's order: x outermost, then y, then z.
    #[inline(always)]
    pub fn candidates(&self, level: i32, tile: usize) -> [usize; CANDIDATES] {
        let index = |x: usize, y: usize, z: usize| BOXES_IN_LEVEL * y + 3 * x + z;
        let first = index(tile / 2, (level - 1 - self.lowest_level) as usize, tile % 2);
        let mut sites = [first; CANDIDATES];
        for (candidate, site) in sites.iter_mut().enumerate() {
            *site += index(candidate / 6, candidate / 2 % 3, candidate % 2);
        }
        sites
    }

    /// No less than the level of any candidate of a tile.
    #[inline(always)]
    pub fn highest_level(&self, level: i32, tile: usize) -> i32 {
        self.candidates(level, tile)
            .iter()
            .fold(i32::MIN, |highest, &site| highest.max(self.level_bound(site)))
    }

    pub fn level_bound(&self, site: usize) -> i32 {
        self.sites[site].bound
    }

    /// A site's block, with x and z counted from the chunk's corner.
    pub fn position(&self, site: usize) -> [i32; 3] {
        let [x, y, z] = self.sites[site].block;
        [x - 16 * self.chunk[0], y, z - 16 * self.chunk[1]]
    }

    pub fn pool(&self, site: usize) -> Option<Pool> {
        self.sites[site].pool
    }

    /// Asks [`compute_wanted`](Self::compute_wanted) for a site's pool.
    pub fn want(&mut self, index: usize) {
        let site = &mut self.sites[index];
        if site.pool.is_none() && !std::mem::replace(&mut site.is_wanted, true) {
            self.wanted.push(index);
        }
    }

    /// Computes the pools that were asked for.
    pub fn compute_wanted(
        &mut self,
        inputs: &Inputs,
        sea: Sea,
        levels: &mut SurfaceLevels,
        context: &mut Context,
    ) -> Result<(), Error> {
        if self.wanted.is_empty() {
            return Ok(());
        }
        for site in self.wanted.iter().map(|&index| &self.sites[index]) {
            for quart in NEIGHBOURS.map(|offset| site.quart(offset)) {
                match levels.get(quart) {
                    Some(level) if site.joins(sea, level).is_some() => break,
                    Some(_) => {}
                    None => levels.want(quart),
                }
            }
        }
        levels.compute(context)?;
        // Only the pools that are a site's own and hold something have further tests.
        self.wanted.retain(|&index| {
            let site = &mut self.sites[index];
            for offset in NEIGHBOURS {
                let level = levels.level(site.quart(offset));
                if let Some(pool) = site.joins(sea, level) {
                    site.set_pool(pool);
                    return false;
                }
                site.lowest = site.lowest.min(level);
            }
            let pool = site.own_pool(sea);
            site.set_pool(pool);
            pool.level != Pool::DRY
        });
        self.drain_excluded(inputs, sea, context)?;
        self.turn_to_lava(inputs, context)?;
        self.wanted.clear();
        Ok(())
    }

    fn drain_excluded(&mut self, inputs: &Inputs, sea: Sea, context: &mut Context) -> Result<(), Error> {
        let Some(exclusion) = &inputs.exclusion else { return Ok(()) };
        let batch = self.batch.of(self.wanted.iter().map(|&index| (index, self.sites[index].block)));
        for (index, value) in batch.probe(&exclusion.function, self.chunk, context)? {
            if value > exclusion.threshold {
                let site = &mut self.sites[index];
                site.set_pool(Pool { level: Pool::DRY, ..sea.pool(site.block[1]) });
            }
        }
        Ok(())
    }

    fn turn_to_lava(&mut self, inputs: &Inputs, context: &mut Context) -> Result<(), Error> {
        let is_deep =
            |pool: Pool| pool.level <= HIGHEST_LAVA && pool.level != Pool::DRY && !pool.fluid.is_lava();
        let deep = self.wanted.iter().filter(|&&index| self.sites[index].pool.is_some_and(is_deep));
        let batch = self.batch.of(deep.map(|&index| (index, cell_of(self.sites[index].block, LAVA_CELL))));
        for (index, value) in batch.probe(&inputs.lava, self.chunk, context)? {
            if let Some(pool) = self.sites[index].pool.as_mut().filter(|_| value.abs() > LAVA_THRESHOLD) {
                pool.fluid = Fluid::Lava;
            }
        }
        Ok(())
    }
}
