//! Aquifers for many blocks of a chunk at once.
//!
//! The blocks that choose among the same twelve sites make a *tile*. A pool is costly, as it may need thirteen
//! surface levels, so a chunk is done in stages, each of which reads its functions in batches:
//!
//! 1. Place the sites, and bound the level of each pool. Blocks well above every candidate are air.
//! 2. Rank the sites for the remaining open blocks, to learn which pools matter.
//! 3. Compute those pools.
//! 4. Decide whole tiles where their pools agree, and the rest block by block.
//! 5. Compute noise and exact densities where a barrier is possible.
//!
//! Carvers come back to the same sites, and start at the second stage.

use std::array;
use std::ops::Range;

use orogen_runtime::random::Factory;
use orogen_runtime::{Context, Error, Query, Sampler, Simd, Volume};

use super::barriers::{Barriers, REACH};
use super::ranking::{CANDIDATES, Key, Ranker, within};
use super::sites::Sites;
use super::{Asker, BLUR, BOX_HEIGHT, BOX_SHIFT, Inputs, ceiling, ticks};
use crate::minecraft::Terrain;
use crate::minecraft::fluids::{Fluid, Pool, Sea};
use crate::minecraft::planes::{Planes, Poured};
use crate::minecraft::probe::{Quarts, sampler};
use crate::minecraft::surface_level::SurfaceLevels;
use crate::minecraft::words::{Words, below, occupied, ones, union};
use crate::minecraft::workspace::Workspace;

/// The tiles that a chunk has at each level: two along x by two along z.
pub(super) const TILES: usize = 4;

/// A worker's sea and aquifers.
pub(in crate::minecraft) struct Aquifer {
    simd: Simd,
    sea: Sea,
    inputs: Option<Inputs>,
    density: Sampler,
    /// The columns whose sites are placed, if any are.
    placed_for: Option<Volume>,
    tiling: Tiling,
    barriers: Barriers,
}

/// The sites and tiles of some columns of one chunk.
#[derive(Default)]
pub(super) struct Tiling {
    /// The heights at which aquifers act.
    heights: Range<i32>,
    pub layout: Box<Layout>,
    pub sites: Sites,
    pub slabs: Vec<Slab>,
}

/// The blocks of one level of tiles that are still to be decided.
pub(super) struct Slab {
    /// The level of the middle boxes among the candidates.
    pub level: i32,
    pub blocks: Words,
    /// For each tile, the heights at which a block may not be air.
    pub in_reach: [u16; TILES],
    /// For each tile, the candidates whose pools matter.
    pub needs: [u16; TILES],
}

/// The height that bit 0 of a slab's words stands for.
pub(super) fn slab_base(level: i32) -> i32 {
    BOX_HEIGHT * level - 1
}

/// How the columns of a volume lie in their chunk.
pub(super) struct Layout {
    /// What the rest was computed for.
    shape: Shape,
    /// Each column's x and z in the chunk.
    pub at: [[i16; 2]; 256],
    /// For each tile of a slab, all bits of its columns.
    tiles: [Words; TILES],
}

#[derive(Default, PartialEq)]
struct Shape {
    start_in_chunk: [i32; 3],
    size: [u32; 3],
    step: [u32; 3],
}

impl Default for Layout {
    fn default() -> Self {
        Self { shape: Shape::default(), at: [[0; 2]; 256], tiles: [[0; 256]; TILES] }
    }
}

impl Layout {
    fn set(&mut self, volume: &Volume) {
        let start_in_chunk = volume.min().map(|min| min & 15);
        let shape = Shape { start_in_chunk, size: volume.size(), step: volume.step() };
        if shape == self.shape {
            return;
        }
        self.shape = shape;
        self.tiles = [[0; 256]; TILES];
        let [width, _, depth] = volume.size().map(|size| size as usize);
        for column in 0..width * depth {
            let [x, _, z] = volume.position([column % width, 0, column / width]).map(|block| block & 15);
            let tile = 2 * usize::from(x >= BOX_SHIFT) + usize::from(z >= BOX_SHIFT);
            self.at[column] = [x as i16, z as i16];
            self.tiles[tile][column] = u16::MAX;
        }
    }

    /// Those of `blocks` that are in a tile, at some heights.
    #[inline(always)]
    pub fn select(&self, blocks: &Words, tile: usize, heights: u16) -> Words {
        let mut selected = self.tiles[tile];
        selected.iter_mut().zip(blocks).for_each(|(selected, blocks)| *selected &= blocks & heights);
        selected
    }
}

impl Aquifer {
    /// `root` is the dimension's random factory.
    pub fn new(terrain: &Terrain, root: Factory) -> Self {
        Self {
            simd: terrain.simd(),
            sea: terrain.sea(),
            inputs: Inputs::new(terrain.program(), terrain.graph(), root),
            density: sampler(terrain.program(), terrain.graph().density),
            placed_for: None,
            tiling: Tiling::default(),
            barriers: Barriers::default(),
        }
    }

    pub fn prepare(&self, asker: Asker, workspace: &mut Workspace) -> Result<(), Error> {
        let (Some(inputs), Some(levels)) = (&self.inputs, &workspace.levels) else { return Ok(()) };
        self.density.prepare(&mut workspace.context, Query::Fill)?;
        inputs.prepare(asker, &mut workspace.context)?;
        levels.prepare(&mut workspace.context)
    }

    /// Gives every open block of `planes` its fluid, or turns it into a barrier. `volume` is the planes' shape: some
    /// columns of one chunk, over whole sections.
    ///
    /// A carver must ask about the chunk that was last filled, if anything was filled of it.
    pub fn flood(
        &mut self,
        asker: Asker,
        volume: &Volume,
        planes: &mut Planes,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        planes.reset_fluids(volume);
        let Workspace { context, exact, levels, filled, .. } = workspace;
        let (Some(inputs), Some(levels)) = (&self.inputs, levels) else {
            planes.flood(self.sea, 0..0);
            return Ok(());
        };
        let tiling = &mut self.tiling;
        let [x, bottom, z] = volume.min();
        let top = bottom + volume.size()[1] as i32;
        let chunk = [x >> 4, z >> 4];
        if asker == Asker::Fill || self.placed_for != Some(*volume) {
            self.placed_for = None;
            levels.begin(chunk, if asker == Asker::Fill { bottom..top } else { filled.clone() }, context)?;
            let end = end_of_aquifers(inputs, self.sea, chunk, levels, context)?;
            tiling.heights = bottom.max(self.sea.lava_top())..top.min(end);
            tiling.layout.set(volume);
            let slabs = tiling.slab_levels();
            let boxes = if slabs.is_empty() { slabs } else { slabs.start - 1..slabs.end + 1 };
            tiling.sites.place(inputs, self.sea, chunk, boxes, levels, context)?;
            self.placed_for = Some(*volume);
        }
        planes.flood(self.sea, tiling.heights.clone());

        self.simd.vectorised(
            #[inline(always)]
            |_| tiling.survey_open_blocks(planes),
        );
        tiling.sites.compute_wanted(inputs, self.sea, levels, context)?;
        self.barriers.clear();
        self.simd.vectorised(
            #[inline(always)]
            |_| {
                for slab in &tiling.slabs {
                    let mut poured = Poured::NOTHING;
                    for tile in (0..TILES).filter(|&tile| slab.needs[tile] != 0) {
                        tiling.decide(self.sea, slab, tile, &mut poured, &mut self.barriers);
                    }
                    planes.pour(slab_base(slab.level), &poured);
                }
            },
        );
        self.barriers.add_noise(inputs.barrier(asker), volume, context)?;
        match asker {
            Asker::Fill => self.barriers.build_over(&self.density, volume, planes, exact, context)?,
            Asker::Carver => self.barriers.build_all(planes),
        }
        Ok(())
    }

    /// Calls `mark` with the column and the y of each fluid that needs a tick, among those that the last
    /// [`flood`](Self::flood) put in `planes`.
    pub fn find_ticks(
        &mut self,
        planes: &Planes,
        workspace: &mut Workspace,
        mut mark: impl FnMut(usize, i32),
    ) -> Result<(), Error> {
        let (Some(inputs), Some(levels)) = (&self.inputs, &mut workspace.levels) else { return Ok(()) };
        let tiling = &mut self.tiling;
        self.simd.vectorised(
            #[inline(always)]
            |_| ticks::survey(tiling, planes),
        );
        tiling.sites.compute_wanted(inputs, self.sea, levels, &mut workspace.context)?;
        self.simd.vectorised(
            #[inline(always)]
            |_| ticks::decide(tiling, self.sea, &mut mark),
        );
        Ok(())
    }
}

impl Tiling {
    /// The levels of the slabs that hold the heights at which aquifers act.
    pub fn slab_levels(&self) -> Range<i32> {
        if self.heights.is_empty() {
            return 0..0;
        }
        let level_of = |y: i32| (y + 1).div_euclid(BOX_HEIGHT);
        level_of(self.heights.start)..level_of(self.heights.end - 1) + 1
    }

    /// The heights of a slab at which aquifers act.
    pub fn heights_in(&self, level: i32) -> u16 {
        let base = slab_base(level);
        below(self.heights.end.min(base + BOX_HEIGHT), base) & !below(self.heights.start, base)
    }

    /// Finds the open blocks that may not be air, and asks for the pools that they need.
    #[inline(always)]
    fn survey_open_blocks(&mut self, planes: &Planes) {
        /// A block reads its nearest pool. If the next is within the blur it reads that, and likewise the third.
        #[inline(always)]
        fn farthest_read([first, second, third]: [Key; 3]) -> Key {
            if second <= within(first, BLUR - 1) { third.min(within(second, BLUR - 1)) } else { first }
        }
        self.slabs.clear();
        for level in self.slab_levels() {
            let base = slab_base(level);
            let heights = self.heights_in(level);
            let in_reach = array::from_fn(|tile| {
                heights & below(self.sites.highest_level(level, tile).saturating_add(REACH), base)
            });
            if in_reach != [0; TILES] {
                self.add_slab(level, planes.open(base, heights), in_reach, farthest_read);
            }
        }
    }

    /// Asks for the pools that `blocks` read, and keeps the slab if there are any. See [`Ranker::needs`].
    #[inline(always)]
    pub fn add_slab<const N: usize>(
        &mut self,
        level: i32,
        blocks: Words,
        in_reach: [u16; TILES],
        farthest_read: impl Fn([Key; N]) -> Key,
    ) {
        if union(&blocks) == 0 {
            return;
        }
        let mut needs = [0; TILES];
        for tile in 0..TILES {
            let selected = self.layout.select(&blocks, tile, in_reach[tile]);
            if union(&selected) == 0 {
                continue;
            }
            let candidates = self.sites.candidates(level, tile);
            needs[tile] = if agreed(candidates.iter().map(|&site| self.sites.pool(site))).is_some() {
                (1 << CANDIDATES) - 1
            } else {
                let columns = occupied(&selected).map(|column| (self.layout.at[column], selected[column]));
                self.ranker(level, tile).needs(columns, &farthest_read)
            };
            ones(needs[tile]).for_each(|candidate| self.sites.want(candidates[candidate]));
        }
        if needs != [0; TILES] {
            self.slabs.push(Slab { level, blocks, in_reach, needs });
        }
    }

    #[inline(always)]
    pub fn ranker(&self, level: i32, tile: usize) -> Ranker {
        let candidates = self.sites.candidates(level, tile);
        Ranker::new(candidates.iter().map(|&site| self.sites.position(site)), slab_base(level))
    }

    /// The sites whose pools matter to a tile.
    #[inline(always)]
    fn needed(&self, slab: &Slab, tile: usize) -> impl Iterator<Item = usize> {
        let candidates = self.sites.candidates(slab.level, tile);
        ones(slab.needs[tile]).map(move |candidate| candidates[candidate])
    }

    /// The one pool that all the sites which matter to a tile have, if they agree.
    #[inline(always)]
    pub fn agreed_pool(&self, slab: &Slab, tile: usize) -> Option<Pool> {
        agreed(self.needed(slab, tile).map(|site| self.sites.pool(site)))
    }

    /// The pools of a tile's candidates. The sea stands in for those that no block reads.
    #[inline(always)]
    pub fn pools(&self, sea: Sea, level: i32, tile: usize) -> [Pool; CANDIDATES] {
        self.sites.candidates(level, tile).map(|site| self.sites.pool(site).unwrap_or(sea.upper()))
    }

    /// Gives the open blocks of one tile their fluids, and notes where a barrier may stand.
    #[inline(always)]
    fn decide(&self, sea: Sea, slab: &Slab, tile: usize, poured: &mut Poured, barriers: &mut Barriers) {
        let base = slab_base(slab.level);
        let below_level =
            |level: i32| self.layout.select(&slab.blocks, tile, slab.in_reach[tile] & below(level, base));
        if let Some(pool) = self.agreed_pool(slab, tile) {
            if pool.fluid != Fluid::Air {
                let wet = below_level(pool.level);
                poured.of(pool.fluid).iter_mut().zip(&wet).for_each(|(fluid, wet)| *fluid |= wet);
            }
            return;
        }
        let highest =
            self.needed(slab, tile).map(|site| self.sites.level_bound(site)).fold(i32::MIN, i32::max);
        let open = below_level(highest.saturating_add(REACH));
        let pools = self.pools(sea, slab.level, tile);
        let ranker = self.ranker(slab.level, tile);
        for column in occupied(&open) {
            let ranks = ranker.rank::<3>(self.layout.at[column]);
            for lane in ones(open[column]) {
                let y = base + lane as i32;
                let nearest @ [first, second, _] = ranks.at(lane);
                let own = pools[first.candidate].at(y);
                poured.of(own)[column] |= u16::from(own != Fluid::Air) << lane;
                let is_blurred = second.squared_distance - first.squared_distance < BLUR;
                if is_blurred && !sea.is_water_on_lava(own, y) {
                    barriers.consider(column, y, nearest, &pools);
                }
            }
        }
    }
}

/// Computes the surface levels that the sites around `chunk` lie under, and gives a height from which the sea's own
/// pools may stand in for the aquifers.
fn end_of_aquifers(
    inputs: &Inputs,
    sea: Sea,
    chunk: [i32; 2],
    levels: &mut SurfaceLevels,
    context: &mut Context,
) -> Result<i32, Error> {
    let mut highest_of = |is_wanted: fn(&[i32; 2]) -> bool| {
        let quarts = || Quarts::around(chunk).iter().filter(is_wanted);
        quarts().for_each(|quart| levels.want(quart));
        levels.compute(context)?;
        Ok::<_, Error>(quarts().fold(i32::MIN, |highest, quart| highest.max(levels.level(quart))))
    };
    // No site lies in the last quart of its box.
    let mut highest = highest_of(|&[x, z]| x & 3 != 3 && z & 3 != 3)?;
    if !inputs.has_ceiling {
        return Ok(i32::MAX);
    }
    // The game looks at the other quarts too. If nothing wraps, they can only raise the ceiling over sites in the
    // open. Clear of the lava, those all have the sea's upper pool.
    if !inputs.has_moderate_levels || highest < sea.floor() {
        highest = highest_of(|_| true)?;
    }
    Ok(ceiling(highest).saturating_add(1))
}

/// The one pool that these all are, if they are known and equal. No barrier stands between equal pools.
fn agreed(pools: impl IntoIterator<Item = Option<Pool>>) -> Option<Pool> {
    let mut pools = pools.into_iter();
    let first = pools.next()??;
    pools.all(|pool| pool == Some(first)).then_some(first)
}
