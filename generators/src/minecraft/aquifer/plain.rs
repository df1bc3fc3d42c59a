//! Aquifers as the game has them: one block at a time, with no short cut.

use std::array;
use std::collections::HashMap;
use std::ops::Range;

use orogen_runtime::random::Factory;
use orogen_runtime::{Context, Error};

use super::{
    Asker, BOX_HEIGHT, BOX_SHIFT, DAMP, FLOODED, FLOW, GROUND_ABOVE_LEVEL, HIGHEST_LAVA, Inputs, LAVA_CELL,
    LAVA_THRESHOLD, LEVEL_CELL, NEAR_GROUND, NEIGHBOURS, NOISY_SLOPE, SEEPAGE_DEPTH, WATER_ON_LAVA, ceiling,
    cell_of, likeness, slope,
};
use crate::minecraft::Terrain;
use crate::minecraft::fluids::{Fluid, Pool, Sea};
use crate::minecraft::math::{remap, remap_clamped};
use crate::minecraft::probe::Quarts;
use crate::minecraft::surface_level::PlainLevels;
use crate::minecraft::workspace::Workspace;

/// What a block holds, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::minecraft) enum Content {
    /// It is solid, because its density is above zero.
    Ground,
    /// It is solid, to keep apart the pools of these two sites.
    Barrier([[i32; 3]; 2]),
    /// It has what this default pool gives it.
    Sea(Pool),
    /// It has what the pool of its nearest site gives it.
    Pool { site: [i32; 3], pool: Pool, needs_tick: bool },
}

impl Content {
    /// What the block holds at its height `y`, unless it is solid.
    pub fn fluid(self, y: i32) -> Option<Fluid> {
        match self {
            Self::Ground | Self::Barrier(_) => None,
            Self::Sea(pool) | Self::Pool { pool, .. } => Some(pool.at(y)),
        }
    }

    /// Whether it holds a fluid at its height `y` that needs a tick.
    pub fn needs_tick(self, y: i32) -> bool {
        matches!(self, Self::Pool { needs_tick: true, pool, .. } if pool.at(y) != Fluid::Air)
    }
}

/// The sea and the aquifers of one chunk.
pub(in crate::minecraft) struct PlainAquifer {
    sea: Sea,
    inputs: Option<Inputs>,
    chunk: [i32; 2],
    ceiling: i32,
    /// By the site's block.
    pools: HashMap<[i32; 3], Pool>,
}

impl PlainAquifer {
    pub fn new(terrain: &Terrain, root: Factory) -> Self {
        Self {
            sea: terrain.sea(),
            inputs: Inputs::new(terrain.program(), terrain.graph(), root),
            chunk: [0; 2],
            ceiling: i32::MAX,
            pools: HashMap::new(),
        }
    }

    /// Turns to `chunk`, of which the heights `filled` are filled.
    pub fn begin(
        &mut self,
        chunk: [i32; 2],
        filled: Range<i32>,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        self.chunk = chunk;
        self.pools.clear();
        let (Some(inputs), Some(levels)) = (&self.inputs, &mut workspace.plain_levels) else { return Ok(()) };
        levels.begin(chunk, filled, &mut workspace.context)?;
        if inputs.has_ceiling {
            let mut highest = i32::MIN;
            for quart in Quarts::around(chunk).iter() {
                highest = highest.max(levels.level(quart, &mut workspace.context)?);
            }
            self.ceiling = ceiling(highest);
        }
        Ok(())
    }

    /// What a block of the chunk holds if it has this density.
    pub fn substance_at(
        &mut self,
        block: [i32; 3],
        density: f64,
        asker: Asker,
        workspace: &mut Workspace,
    ) -> Result<Content, Error> {
        if density > 0.0 {
            return Ok(Content::Ground);
        }
        let y = block[1];
        let default = self.sea.pool(y);
        match (&self.inputs, &mut workspace.plain_levels) {
            (Some(inputs), Some(levels)) if y <= self.ceiling && !default.at(y).is_lava() => {
                let mut reader = Reader {
                    sea: self.sea,
                    inputs,
                    chunk: self.chunk,
                    pools: &mut self.pools,
                    levels,
                    context: &mut workspace.context,
                };
                reader.content(block, density, asker)
            }
            _ => Ok(Content::Sea(default)),
        }
    }
}

/// A site, as a block sees it.
#[derive(Clone, Copy)]
struct Ranked {
    site: [i32; 3],
    squared_distance: i32,
}

/// All that it takes to answer for a block at a height where aquifers act.
struct Reader<'a> {
    sea: Sea,
    inputs: &'a Inputs,
    chunk: [i32; 2],
    pools: &'a mut HashMap<[i32; 3], Pool>,
    levels: &'a mut PlainLevels,
    context: &'a mut Context,
}

impl Reader<'_> {
    fn content(&mut self, block: [i32; 3], density: f64, asker: Asker) -> Result<Content, Error> {
        let y = block[1];
        let [first, second, third, fourth, ..] = self.ranked_sites(block);
        let alike = |near: Ranked, far: Ranked| likeness(near.squared_distance, far.squared_distance);
        let pool = self.pool(first.site)?;
        let own = |needs_tick| Ok(Content::Pool { site: first.site, pool, needs_tick });
        if alike(first, second) <= 0.0 {
            return own(self.flows(first, second)?);
        }
        if pool.at(y) == Fluid::Water && self.sea.pool(y - 1).at(y - 1).is_lava() {
            return own(true);
        }
        let pairs = [
            (first, second, alike(first, second)),
            (first, third, alike(first, second) * alike(first, third)),
            (second, third, alike(first, second) * alike(second, third)),
        ];
        for (near, far, weight) in pairs {
            if alike(near, far) > 0.0 && density + weight * self.pressure(block, near, far, asker)? > 0.0 {
                return Ok(Content::Barrier([near.site, far.site]));
            }
        }
        own(self.flows(first, second)?
            || self.flows(second, third)?
            || self.flows(first, third)?
            || self.flows(first, fourth)?)
    }

    /// The sites that `block` chooses among, nearest first. On a tie, the one that the game visits later wins.
    fn ranked_sites(&self, block @ [x, y, z]: [i32; 3]) -> [Ranked; 12] {
        let [i, j, k] = [(x - BOX_SHIFT) >> 4, (y + 1).div_euclid(BOX_HEIGHT), (z - BOX_SHIFT) >> 4];
        let mut sites: [Ranked; 12] = array::from_fn(|visit| {
            let visit = visit as i32;
            let site = self.inputs.site([i + visit / 6, j - 1 + visit / 2 % 3, k + visit % 2]);
            Ranked { site, squared_distance: (0..3).map(|axis| (site[axis] - block[axis]).pow(2)).sum() }
        });
        sites.reverse();
        sites.sort_by_key(|site| site.squared_distance);
        sites
    }

    /// Whether two sites are about as near as each other, and have different pools.
    fn flows(&mut self, near: Ranked, far: Ranked) -> Result<bool, Error> {
        Ok(far.squared_distance - near.squared_distance <= FLOW
            && !self.pool(near.site)?.is_like(self.pool(far.site)?))
    }

    fn pressure(&mut self, block: [i32; 3], near: Ranked, far: Ranked, asker: Asker) -> Result<f64, Error> {
        let y = block[1];
        let near = self.pool(near.site)?;
        let far = self.pool(far.site)?;
        if near.at(y).meets_as_water_and_lava(far.at(y)) {
            return Ok(WATER_ON_LAVA);
        }
        if near.level == far.level {
            return Ok(0.0);
        }
        let slope = slope(y, near.level, far.level);
        let noise = match slope.abs() > NOISY_SLOPE {
            true => 0.0,
            false => self.inputs.barrier(asker).sample(self.context, block)?,
        };
        Ok(2.0 * (noise + slope))
    }

    fn pool(&mut self, site: [i32; 3]) -> Result<Pool, Error> {
        if let Some(&pool) = self.pools.get(&site) {
            return Ok(pool);
        }
        let pool = self.new_pool(site)?;
        self.pools.insert(site, pool);
        Ok(pool)
    }

    fn new_pool(&mut self, site @ [x, y, z]: [i32; 3]) -> Result<Pool, Error> {
        let default = self.sea.pool(y);
        let mut lowest = i32::MAX;
        let mut is_under_sea = false;
        for [east, south] in [[0, 0]].into_iter().chain(NEIGHBOURS) {
            let level = self.levels.level([(x >> 2) + 4 * east, (z >> 2) + 4 * south], self.context)?;
            let ground = level.wrapping_add(GROUND_ABOVE_LEVEL);
            let is_home = [east, south] == [0, 0];
            if is_home && y - NEAR_GROUND > ground {
                return Ok(default);
            }
            let above_ground = self.sea.pool(ground);
            if above_ground.at(ground) != Fluid::Air {
                is_under_sea |= is_home;
                if y + NEAR_GROUND > ground {
                    return Ok(above_ground);
                }
            }
            lowest = lowest.min(level);
        }
        let level = self.level(site, lowest, is_under_sea)?;
        let is_lava = level <= HIGHEST_LAVA
            && level != Pool::DRY
            && !default.fluid.is_lava()
            && self.inputs.lava.sample(self.chunk, cell_of(site, LAVA_CELL), self.context)?.abs()
                > LAVA_THRESHOLD;
        Ok(Pool { level, fluid: if is_lava { Fluid::Lava } else { default.fluid } })
    }

    /// The level of a site that has joined no sea. `lowest` is the least surface level around it.
    fn level(&mut self, site: [i32; 3], lowest: i32, is_under_sea: bool) -> Result<i32, Error> {
        if let Some(exclusion) = &self.inputs.exclusion
            && exclusion.function.sample(self.chunk, site, self.context)? > exclusion.threshold
        {
            return Ok(Pool::DRY);
        }
        let y = site[1];
        let depth = lowest.wrapping_add(GROUND_ABOVE_LEVEL).wrapping_sub(y);
        let seepage =
            if is_under_sea { remap_clamped(depth.into(), [0.0, SEEPAGE_DEPTH], [1.0, 0.0]) } else { 0.0 };
        let floodedness = self.inputs.floodedness.sample(self.chunk, site, self.context)?.clamp(-1.0, 1.0);
        if floodedness - remap(seepage, [1.0, 0.0], FLOODED) > 0.0 {
            Ok(self.sea.pool(y).level)
        } else if floodedness - remap(seepage, [1.0, 0.0], DAMP) > 0.0 {
            let spread = self.inputs.spread.sample(self.chunk, cell_of(site, LEVEL_CELL), self.context)?;
            Ok(lowest.min(self.inputs.own_level(y, spread)))
        } else {
            Ok(Pool::DRY)
        }
    }
}
