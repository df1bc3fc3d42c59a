//! Ore veins in the noise step. The sign of one function rules out most of a chunk at once, and the
//! game's test is made for the solid blocks that remain.

use std::array;
use std::ops::{Range, RangeInclusive};

use orogen_frontend::block::BlockId;
use orogen_frontend::terrain::{self, Barren, VeinBlocks, VeinTest};
use orogen_runtime::random::Factory;
use orogen_runtime::{BlockBits, Context, Error, LayerBits, Program, Query, Sampler, Volume};

use crate::minecraft::Terrain;
use crate::minecraft::math::remap_clamped;
use crate::minecraft::probe::{Batch, Spot, sampler};
use crate::minecraft::proto::ProtoChunk;
use crate::minecraft::words::{Words, below, occupied, ones, union, words};
use crate::minecraft::workspace::Workspace;

/// The share of the blocks along a vein of the fixed table that are in it.
pub(super) const SOLIDITY: f32 = 0.7;
/// Such a vein has no ore where its gap function is this or less.
pub(super) const OLD_GAP: f32 = -0.3;

/// The strength of a vein of the fixed table at the height `y`, which is among its `heights`.
pub(super) fn old_strength(toggle: f64, y: i32, heights: &RangeInclusive<i32>) -> f64 {
    let to_edge = (y - heights.start()).min(heights.end() - y);
    toggle.abs() + remap_clamped(to_edge.into(), [0.0, VeinTest::FADE_HEIGHT.into()], [-VeinTest::FADE, 0.0])
}

/// The chance that a block of such a vein is ore: a tenth in the weakest, and three tenths from a toggle of 0.6.
pub(super) fn old_richness(toggle: f64) -> f64 {
    remap_clamped(toggle.abs(), [VeinTest::LEAST_STRENGTH, 0.6].map(f64::from), [0.1f32, 0.3].map(f64::from))
}

/// A [`terrain::Vein`], with samplers for its roots.
pub(in crate::minecraft) struct Vein {
    /// No block is in the vein unless this is above zero there, and the block is among these heights.
    fertile: Sampler,
    heights: Range<i32>,
    pub(super) test: Test,
    pub gap: Sampler,
    pub blocks: VeinBlocks,
}

/// Likewise, a [`VeinTest`].
pub(super) enum Test {
    Toggle { toggle: Sampler, ridged: Sampler, is_positive: bool, heights: RangeInclusive<i32> },
    Density { density: Sampler, richness: Sampler },
}

/// A solid block that may be in a vein.
struct Candidate {
    spot: Spot,
    block: [i32; 3],
    // The three draws of the block's random source, of which the game may take fewer.
    vein_draw: f32,
    ore_draw: f32,
    raw_draw: f32,
    is_in_vein: bool,
    is_ore: bool,
}

/// A worker's veins, in the order of their rules.
pub(super) struct Veins {
    pub veins: Vec<Vein>,
    /// Gives each block its random source.
    pub random: Factory,
    finder: VeinFinder,
}

#[derive(Default)]
struct Candidates {
    list: Vec<Candidate>,
    spots: Vec<Spot>,
    batch: Batch,
}

impl Veins {
    pub fn new(terrain: &Terrain, root: Factory) -> Self {
        Self {
            veins: terrain.graph().veins.iter().map(|vein| Vein::new(terrain.program(), vein)).collect(),
            random: root.named("minecraft:ore").factory(),
            finder: VeinFinder::default(),
        }
    }

    pub fn prepare(&self, context: &mut Context) -> Result<(), Error> {
        self.veins.iter().try_for_each(|vein| vein.prepare(context))
    }

    /// Replaces the blocks of `chunk` that are in veins. `solid` has the shape of `filled`.
    pub fn place(
        &mut self,
        chunk: &mut ProtoChunk,
        filled: &Volume,
        solid: &BlockBits,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        // The first vein that takes a block keeps it, so it writes last.
        for vein in self.veins.iter().rev() {
            let ground = |layer| words(solid, layer);
            for (column, y, id) in self.finder.find(vein, self.random, filled, ground, workspace)? {
                chunk.set(column, y, id);
            }
        }
        Ok(())
    }
}

/// The scratch in which one vein of one chunk is found.
#[derive(Default)]
pub(in crate::minecraft) struct VeinFinder {
    fertile: BlockBits,
    candidates: Candidates,
}

impl VeinFinder {
    /// The column, y and state of each block of `vein` in `volume`, whose layers have the solid blocks `ground`.
    pub fn find<'a, Ground: Fn(usize) -> Words>(
        &'a mut self,
        vein: &Vein,
        random: Factory,
        volume: &Volume,
        ground: Ground,
        workspace: &mut Workspace,
    ) -> Result<impl Iterator<Item = (usize, i32, BlockId)> + use<'a, Ground>, Error> {
        self.candidates.list.clear();
        if let Some(part) = vein.part_of(volume, &ground)? {
            vein.fertile.solid(&mut workspace.context, &part, &mut self.fertile)?;
            let skipped_layers = (part.min()[1] - volume.min()[1]) as usize / 16;
            for layer in 0..self.fertile.layers() {
                if self.fertile.layer(layer) == LayerBits::Uniform(false) {
                    continue;
                }
                let heights = vein.heights_from(part.min()[1] + 16 * layer as i32);
                let solid = ground(skipped_layers + layer);
                let fertile = words(&self.fertile, layer);
                let blocks = array::from_fn(|column| solid[column] & fertile[column] & heights);
                self.candidates.gather(volume, random, skipped_layers + layer, &blocks);
            }
        }
        self.candidates.test(vein, volume, workspace)?;
        self.candidates.test_gaps(vein, &mut workspace.context)?;
        let blocks = vein.blocks;
        Ok(self.candidates.list.iter().map(move |candidate| {
            let id = match candidate.is_ore {
                true if candidate.raw_draw < blocks.raw_chance => blocks.raw,
                true => blocks.ore,
                false => blocks.filler,
            };
            (candidate.spot.column, candidate.block[1], id)
        }))
    }
}

impl Vein {
    pub fn new(program: &Program, vein: &terrain::Vein) -> Self {
        let sampler = |root| sampler(program, root);
        let test = match vein.test.clone() {
            VeinTest::Toggle { toggle, ridged, is_positive, heights } => {
                Test::Toggle { toggle: sampler(toggle), ridged: sampler(ridged), is_positive, heights }
            }
            VeinTest::Density { density, richness } => {
                Test::Density { density: sampler(density), richness: sampler(richness) }
            }
        };
        Self {
            fertile: sampler(vein.barren.unless),
            heights: vein.barren.outside.clone(),
            test,
            gap: sampler(vein.gap),
            blocks: vein.blocks,
        }
    }

    pub fn prepare(&self, context: &mut Context) -> Result<(), Error> {
        self.fertile.prepare(context, Query::Solid)?;
        self.gap.prepare(context, Query::Points)?;
        match &self.test {
            Test::Toggle { toggle, .. } => toggle.prepare(context, Query::Fill),
            Test::Density { density, richness } => {
                density.prepare(context, Query::Fill)?;
                richness.prepare(context, Query::Fill)
            }
        }
    }

    /// Which of the 16 heights from `base` up it can lie at.
    fn heights_from(&self, base: i32) -> u16 {
        below(self.heights.end, base) & !below(self.heights.start, base)
    }

    /// The part of `volume` in which this vein can lie, from the bottom of a section, if it has a block of `ground`.
    fn part_of(&self, volume: &Volume, ground: impl Fn(usize) -> Words) -> Result<Option<Volume>, Error> {
        let [x, min_y, z] = volume.min();
        let base = |layer: usize| min_y + 16 * layer as i32;
        let mut layers =
            (0..volume.size()[1] as usize / 16).filter(|&layer| self.heights_from(base(layer)) != 0);
        if layers.clone().all(|layer| union(&ground(layer)) == 0) {
            return Ok(None);
        }
        let Some(bottom) = layers.next().map(base) else { return Ok(None) };
        let top = self.heights.end.min(min_y + volume.size()[1] as i32);
        let height = ((top - bottom) as u32).next_multiple_of(Barren::GRAIN);
        Volume::new([x, bottom, z], [16, height, 16], [1; 3]).map(Some)
    }
}

impl Candidates {
    /// Adds some blocks of one layer of `volume`.
    fn gather(&mut self, volume: &Volume, random: Factory, layer: usize, blocks: &Words) {
        for column in occupied(blocks) {
            for bit in ones(blocks[column]) {
                let rise = 16 * layer + bit;
                let block = volume.position([column % 16, rise, column / 16]);
                let mut source = random.at(block[0], block[1], block[2]);
                self.list.push(Candidate {
                    spot: Spot { column, rise },
                    block,
                    vein_draw: source.float(),
                    ore_draw: source.float(),
                    raw_draw: source.float(),
                    is_in_vein: true,
                    is_ore: false,
                });
            }
        }
    }

    /// Keeps the candidates that are in the vein, and says which are ore unless they lie in a gap.
    fn test(&mut self, vein: &Vein, volume: &Volume, workspace: &mut Workspace) -> Result<(), Error> {
        match &vein.test {
            Test::Toggle { toggle, is_positive, heights, .. } => {
                self.list.retain(|block| block.vein_draw <= SOLIDITY);
                self.sift(toggle, volume, workspace, |block, toggle| {
                    let is_weak =
                        old_strength(toggle, block.block[1], heights) < VeinTest::LEAST_STRENGTH.into();
                    block.is_in_vein = (toggle > 0.0) == *is_positive && !is_weak;
                    block.is_ore = f64::from(block.ore_draw) < old_richness(toggle);
                })
            }
            Test::Density { density, richness } => {
                self.sift(density, volume, workspace, |block, density| {
                    block.is_in_vein = density.is_nan() || f64::from(block.vein_draw) <= density;
                })?;
                self.sift(richness, volume, workspace, |block, richness| {
                    block.is_ore = f64::from(block.ore_draw) < richness;
                })
            }
        }
    }

    /// Shows each candidate its value of `function`, and keeps those that are then still in the vein.
    fn sift(
        &mut self,
        function: &Sampler,
        volume: &Volume,
        workspace: &mut Workspace,
        judge: impl Fn(&mut Candidate, f64),
    ) -> Result<(), Error> {
        self.spots.clear();
        self.spots.extend(self.list.iter().map(|candidate| candidate.spot));
        let values =
            workspace.exact.read(function, volume, self.spots.iter().copied(), &mut workspace.context)?;
        self.list.iter_mut().zip(values).for_each(|(candidate, value)| judge(candidate, value));
        self.list.retain(|candidate| candidate.is_in_vein);
        Ok(())
    }

    fn test_gaps(&mut self, vein: &Vein, context: &mut Context) -> Result<(), Error> {
        let ores = self.list.iter().enumerate().filter(|(_, candidate)| candidate.is_ore);
        let batch = self.batch.of(ores.map(|(index, candidate)| (index, candidate.block)));
        for (index, gap) in batch.sample(&vein.gap, context)? {
            self.list[index].is_ore = match vein.test {
                Test::Toggle { .. } => gap > OLD_GAP.into(),
                Test::Density { .. } => gap < 0.0,
            };
        }
        Ok(())
    }
}
