//! Aquifers: which pool each open block belongs to, and the barriers between pools.
//!
//! Space is cut into boxes of 16 × 12 × 16 blocks, each with one *site*, and a block takes the pool of its nearest
//! site. The blocks that choose among the same twelve sites make a *tile*. A pool is dear, as it may need thirteen
//! surface levels, so a chunk is done in stages, each of which reads its functions in batches:
//!
//! 1. Place the sites, and bound the level of each pool. Blocks well above every candidate are air.
//! 2. Rank the sites for the remaining open blocks, to learn which pools matter.
//! 3. Compute those pools.
//! 4. Decide whole tiles where their pools agree, and the rest block by block.
//! 5. Compute noise and exact densities where a barrier is possible.

mod barriers;
mod ranking;
mod sites;

use std::ops::Range;

use orogen_frontend::density::graph::{Era, Graph, Mode, Node, NodeId};
use orogen_frontend::settings::{Entry, Settings};
use orogen_frontend::version::GameVersion;
use orogen_runtime::random::Factory;
use orogen_runtime::{Context, Error, Program, Query, Sampler, Simd, Volume};

use self::barriers::{Barriers, REACH};
use self::ranking::{BLUR, CANDIDATES, Ranker};
use self::sites::Sites;
use super::filler::Exact;
use super::fluids::{Fluid, Pool, Sea, below};
use super::planes::{Planes, Words, occupied, union};
use super::probe::Probe;
use super::surface_level::{self, Surface, SurfaceFunction};
use super::{entry, ones};

/// The height of a box.
const BOX_HEIGHT: i32 = 12;

/// The function that is high where a site holds no fluid, if the game's version has the test.
pub(super) fn derive_exclusion(graph: &mut Graph, settings: &Settings) -> Result<Option<NodeId>, Error> {
    if !settings.aquifers_enabled || settings.game < GameVersion::V1_19 {
        return Ok(None);
    }
    if graph.era == Era::Modern {
        return entry(settings, Entry::Exclusion).map(Some);
    }
    let when_out_of_range = graph.push(Node::Constant(0.0));
    Ok(Some(graph.push(Node::RangeChoice {
        input: entry(settings, Entry::Erosion)?,
        min_inclusive: f64::NEG_INFINITY,
        max_exclusive: (-0.225f32).into(),
        when_in_range: entry(settings, Entry::Depth)?,
        when_out_of_range,
    })))
}

/// The functions that aquifers read, apart from the surface level.
pub(super) struct AquiferInputs {
    era: Era,
    barrier: Sampler,
    floodedness: Probe,
    spread: Probe,
    lava: Probe,
    /// A site is excluded where the function is above the number.
    exclusion: Option<(Probe, f64)>,
}

impl AquiferInputs {
    pub fn new(program: &Program, settings: &Settings, exclusion: Option<NodeId>) -> Result<Self, Error> {
        let era = program.graph().era;
        let probe = |function| Ok::<_, Error>(Probe::new(program, entry(settings, function)?));
        let threshold = if era == Era::Old { 0.9f32.into() } else { 0.0 };
        Ok(Self {
            era,
            barrier: program.sampler(entry(settings, Entry::Barrier)?, Mode::Walk),
            floodedness: probe(Entry::FluidLevelFloodedness)?,
            spread: probe(Entry::FluidLevelSpread)?,
            lava: probe(Entry::Lava)?,
            exclusion: exclusion.map(|root| (Probe::new(program, root), threshold)),
        })
    }

    pub fn prepare(&self, context: &mut Context) -> Result<(), Error> {
        let exclusion = self.exclusion.as_ref().map(|(probe, _)| probe);
        let mut probes = [&self.floodedness, &self.spread, &self.lava].into_iter().chain(exclusion);
        probes.try_for_each(|probe| probe.prepare(context))?;
        self.barrier.prepare(context, Query::Points)
    }
}

/// What stays the same while some columns of one chunk are filled.
pub(super) struct Task<'a> {
    pub simd: Simd,
    pub inputs: &'a AquiferInputs,
    pub surface: &'a SurfaceFunction,
    pub density: &'a Sampler,
    pub sea: Sea,
    /// Gives each box its random source.
    pub random: Factory,
    pub chunk: [i32; 2],
    /// The columns, over whole sections.
    pub volume: &'a Volume,
}

/// The open blocks of one level of tiles.
struct Slab {
    /// The level of the middle boxes among the candidates.
    level: i32,
    open: Words,
    /// For each of the four tiles, the heights at which a block may not be air.
    in_reach: [u16; 4],
    /// For each of the four tiles, the candidates whose pools matter.
    needs: [u16; 4],
}

impl Slab {
    /// The height that bit 0 of a word stands for.
    fn base(&self) -> i32 {
        BOX_HEIGHT * self.level - 1
    }
}

/// How the columns of a volume lie in their chunk.
struct Layout {
    /// Where the volume starts in the chunk, its size and its step.
    shape: [[u32; 3]; 3],
    /// Each column's x and z in the chunk.
    at: [[i16; 2]; 256],
    /// For each tile of a slab, all bits of its columns.
    tiles: [Words; 4],
}

impl Default for Layout {
    fn default() -> Self {
        Self { shape: [[0; 3]; 3], at: [[0; 2]; 256], tiles: [[0; 256]; 4] }
    }
}

impl Layout {
    fn set(&mut self, volume: &Volume) {
        let shape = [volume.min().map(|min| min as u32 & 15), volume.size(), volume.step()];
        if shape == self.shape {
            return;
        }
        (self.shape, self.tiles) = (shape, [[0; 256]; 4]);
        let [width, _, depth] = volume.size().map(|size| size as usize);
        for column in 0..width * depth {
            let block = volume.position([column % width, 0, column / width]);
            let at = [block[0], block[2]].map(|block| (block & 15) as i16);
            self.at[column] = at;
            self.tiles[2 * usize::from(at[0] >= 5) + usize::from(at[1] >= 5)][column] = u16::MAX;
        }
    }

    /// Those of `blocks` that are in a tile, at some heights.
    #[inline(always)]
    fn select(&self, blocks: &Words, tile: usize, heights: u16) -> Words {
        let mut selected = self.tiles[tile];
        selected.iter_mut().zip(blocks).for_each(|(selected, blocks)| *selected &= blocks & heights);
        selected
    }
}

/// A worker's scratch for aquifers.
#[derive(Default)]
pub(super) struct Aquifers {
    layout: Box<Layout>,
    slabs: Vec<Slab>,
    sites: Sites,
    barriers: Barriers,
}

impl Aquifers {
    /// Gives every open block of `planes` its fluid, or turns it into a barrier.
    pub fn fill(
        &mut self,
        task: &Task<'_>,
        planes: &mut Planes,
        surface: &mut Surface,
        exact: &mut Exact,
        context: &mut Context,
    ) -> Result<(), Error> {
        let heights = Self::heights(task, surface, context)?;
        planes.flood(task.sea, [heights.start, heights.end]);
        if heights.is_empty() {
            return Ok(());
        }
        let levels = (heights.start + 1).div_euclid(BOX_HEIGHT)..heights.end.div_euclid(BOX_HEIGHT) + 1;
        self.sites.place(task, levels.start - 1..levels.end + 1, surface, context)?;
        self.layout.set(task.volume);
        self.slabs.clear();
        task.simd.vectorised(
            #[inline(always)]
            |_| {
                for level in levels {
                    self.survey(level, &heights, planes);
                }
            },
        );
        self.sites.finish(task, surface, context)?;
        self.barriers.clear();
        task.simd.vectorised(
            #[inline(always)]
            |_| {
                for slab in &self.slabs {
                    let mut fluids = [[0; 256]; 2];
                    for tile in (0..4).filter(|&tile| slab.needs[tile] != 0) {
                        decide(
                            task.sea,
                            slab,
                            tile,
                            &self.layout,
                            &self.sites,
                            &mut fluids,
                            &mut self.barriers,
                        );
                    }
                    planes.pour(slab.base(), &fluids);
                }
            },
        );
        self.barriers.build(task, planes, exact, context)
    }

    /// The heights at which aquifers act. This computes the surface level at every site.
    fn heights(task: &Task<'_>, surface: &mut Surface, context: &mut Context) -> Result<Range<i32>, Error> {
        let bottom = task.volume.min()[1];
        let mut top = bottom + task.volume.size()[1] as i32;
        surface.begin(task.surface, task.chunk, bottom..top, context)?;
        let (around, has_ceiling) = (surface_level::around(task.chunk), task.surface.has_ceiling());
        // No site lies in the last quart of its box.
        let needed = |&[x, z]: &[i32; 2]| has_ceiling || (x & 3 != 3 && z & 3 != 3);
        around.iter().filter(needed).for_each(|quart| surface.want(quart));
        surface.compute(task.surface, context)?;
        if has_ceiling {
            let highest = around.iter().map(|quart| surface.level(quart)).fold(i32::MIN, i32::max);
            let level = highest.wrapping_add(20).div_euclid(BOX_HEIGHT) + 1;
            let ceiling = level.wrapping_mul(BOX_HEIGHT).wrapping_add(10);
            top = top.min(ceiling.saturating_add(1));
        }
        Ok(bottom.max(task.sea.lava_top())..top)
    }

    /// Finds the open blocks of a slab that may not be air, and asks for the pools that they need.
    #[inline(always)]
    fn survey(&mut self, level: i32, heights: &Range<i32>, planes: &Planes) {
        let base = BOX_HEIGHT * level - 1;
        let inside = below(heights.end.min(base + BOX_HEIGHT), base) & !below(heights.start, base);
        let in_reach: [u16; 4] = std::array::from_fn(|tile| {
            inside & below(self.sites.highest_level(level, tile).saturating_add(REACH), base)
        });
        if in_reach == [0; 4] {
            return;
        }
        let mut slab = Slab { level, open: planes.open(base, inside), in_reach, needs: [0; 4] };
        for (tile, in_reach) in in_reach.into_iter().enumerate() {
            let open = self.layout.select(&slab.open, tile, in_reach);
            if union(&open) == 0 {
                continue;
            }
            let candidates = self.sites.candidates(level, tile);
            let needs = if agreed(candidates.map(|site| self.sites.pool(site))).is_some() {
                (1 << CANDIDATES) - 1
            } else {
                let open = occupied(&open).map(|column| (self.layout.at[column], open[column]));
                Ranker::new(candidates.map(|site| self.sites.position(site)), base).needs(open)
            };
            ones(needs).for_each(|candidate| self.sites.want(candidates[candidate]));
            slab.needs[tile] = needs;
        }
        if slab.needs != [0; 4] {
            self.slabs.push(slab);
        }
    }
}

/// The one pool that these all are, if they are known and equal. No barrier stands between equal pools.
fn agreed(pools: impl IntoIterator<Item = Option<Pool>>) -> Option<Pool> {
    let mut pools = pools.into_iter();
    let first = pools.next()??;
    pools.all(|pool| pool == Some(first)).then_some(first)
}

/// Gives the open blocks of one tile their fluids, and notes where a barrier may stand.
#[inline(always)]
fn decide(
    sea: Sea,
    slab: &Slab,
    tile: usize,
    layout: &Layout,
    sites: &Sites,
    fluids: &mut [Words; 2],
    barriers: &mut Barriers,
) {
    let base = slab.base();
    let candidates = sites.candidates(slab.level, tile);
    let needed = || ones(slab.needs[tile]).map(|candidate| candidates[candidate]);
    let plane = |fluid: Fluid| usize::from(fluid == Fluid::Lava);
    if let Some(pool) = agreed(needed().map(|site| sites.pool(site))) {
        let heights = if pool.fluid == Fluid::Air { 0 } else { below(pool.level, base) };
        let wet = layout.select(&slab.open, tile, slab.in_reach[tile] & heights);
        fluids[plane(pool.fluid)].iter_mut().zip(&wet).for_each(|(fluid, wet)| *fluid |= wet);
        return;
    }
    let highest = needed().map(|site| sites.level_bound(site)).fold(i32::MIN, i32::max);
    let open =
        layout.select(&slab.open, tile, slab.in_reach[tile] & below(highest.saturating_add(REACH), base));
    // The stand-in is for candidates that no open block reads.
    let pools = candidates.map(|site| sites.pool(site).unwrap_or(sea.upper()));
    let ranker = Ranker::new(candidates.map(|site| sites.position(site)), base);
    for column in occupied(&open) {
        let ranks = ranker.rank(layout.at[column]);
        for lane in ones(open[column]) {
            let y = base + lane as i32;
            let (nearest, distances) = ranks.at(lane);
            let own = pools[nearest[0]].at(y);
            fluids[plane(own)][column] |= u16::from(own != Fluid::Air) << lane;
            if distances[1] - distances[0] < BLUR && !(own == Fluid::Water && y == sea.lava_top()) {
                barriers.consider(column, y, nearest.map(|candidate| pools[candidate]), distances);
            }
        }
    }
}
