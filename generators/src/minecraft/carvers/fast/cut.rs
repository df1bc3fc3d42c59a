//! Changing the blocks that were reached.

use orogen_frontend::block::{BlockId, BlockKind};
use orogen_frontend::carver::{BlockSet, Carvers, Cut};
use orogen_frontend::terrain::{FillBlocks, TerrainGraph};
use orogen_runtime::{BlockBits, Error, Volume};

use super::mask::{Mask, Stroke};
use crate::minecraft::Terrain;
use crate::minecraft::aquifer::Asker;
use crate::minecraft::carvers::{Borrowed, World};
use crate::minecraft::planes::{Material, Planes};
use crate::minecraft::proto::ProtoChunk;
use crate::minecraft::words::{below, ones};

/// Why cutting cannot change the air above a chunk's terrain, through which many carvers pass.
#[derive(Clone, Copy)]
pub(super) enum Sky {
    /// No carver replaces air.
    Irreplaceable,
    /// Where the aquifers gave the fill air, they give a carver air or a barrier.
    AsFilled,
    /// It can.
    MayChange,
}

impl Sky {
    pub fn of(graph: &TerrainGraph, carvers: &Carvers) -> Self {
        let airs: BlockSet =
            graph.palette.ids().filter(|&id| graph.palette.kind(id) == BlockKind::Air).collect();
        let cuts = || carvers.carvers.iter().map(|carver| carver.cut);
        let filled = graph.filled();
        let top = graph.level.end().min(graph.frame.low + graph.frame.span);
        if !cuts().any(|cut| carvers.sets[cut.replaceable].overlaps(&airs)) {
            Self::Irreplaceable
        } else if cuts().all(|cut| cut.lava_level.is_none() && cut.filling.is_none())
            && airs == BlockSet::from_iter([BlockId::AIR])
            && filled.height > 0
            && filled.end() == top
        {
            Self::AsFilled
        } else {
            Self::MayChange
        }
    }

    /// For each column of `chunk`, the height from which cutting changes nothing. `filled` is what its noise step made.
    #[inline(always)]
    pub fn floors(self, chunk: &ProtoChunk, filled: &Planes) -> [i32; 256] {
        match self {
            Self::Irreplaceable => *chunk.heights(),
            Self::AsFilled => {
                let mut floors = filled.heights(|_| true, chunk.min_y());
                floors
                    .iter_mut()
                    .zip(chunk.heights())
                    .for_each(|(floor, &height)| *floor = height.max(*floor));
                floors
            }
            Self::MayChange => [chunk.extent().end(); 256],
        }
    }
}

/// A worker's scratch for cutting.
#[derive(Default)]
pub(super) struct Cutter {
    /// What the aquifers say of the blocks that were reached. All others count as solid.
    planes: Planes,
    ticks: BlockBits,
}

impl Cutter {
    pub fn run(
        &mut self,
        terrain: &Terrain,
        world: World<'_>,
        mask: &mut Mask,
        chunk: &mut ProtoChunk,
        borrowed: &mut Borrowed<'_>,
    ) -> Result<(), Error> {
        if mask.touched().next().is_none() {
            return Ok(());
        }
        let frame = world.frame;
        let height = frame.span.min(chunk.extent().end() - frame.low);
        let volume = Volume::chunk(chunk.position(), frame.low, height as u32)?;
        self.ask_aquifers(&volume, mask, borrowed)?;

        let cutting = Cutting {
            world,
            blocks: terrain.graph().fill_blocks,
            answers: self,
            lowest_layer: (frame.low - chunk.min_y()) as usize / 16,
        };
        terrain.simd().vectorised(
            #[inline(always)]
            |_| {
                let mut is_under_turf = false;
                for &stroke in mask.strokes() {
                    is_under_turf &= !stroke.starts_run;
                    cutting.stroke(stroke, &mut is_under_turf, chunk, borrowed)?;
                }
                Ok(())
            },
        )
    }

    fn ask_aquifers(
        &mut self,
        volume: &Volume,
        mask: &Mask,
        borrowed: &mut Borrowed<'_>,
    ) -> Result<(), Error> {
        let solid = &mut self.planes.solid;
        solid.reset(volume);
        (0..solid.layers()).for_each(|layer| solid.fill_layer(layer, true));
        for (layer, reached) in mask.touched() {
            solid.layer_mut(layer).iter_mut().zip(reached).for_each(|(solid, reached)| *solid = !reached);
        }
        let aquifer = &mut borrowed.noise.aquifer;
        aquifer.flood(Asker::Carver, volume, &mut self.planes, borrowed.workspace)?;
        self.ticks.reset(volume);
        if borrowed.finds_ticks {
            let mark = |column, y: i32| self.ticks.set(column, (y - volume.min()[1]) as usize);
            aquifer.find_ticks(&self.planes, borrowed.workspace, mark)?;
        }
        Ok(())
    }
}

/// What stays the same while one chunk's strokes are cut.
struct Cutting<'a> {
    world: World<'a>,
    blocks: FillBlocks,
    answers: &'a Cutter,
    /// The chunk's layer at the bottom of the frame.
    lowest_layer: usize,
}

impl Cutting<'_> {
    #[inline(always)]
    fn stroke(
        &self,
        stroke: Stroke,
        is_under_turf: &mut bool,
        chunk: &mut ProtoChunk,
        borrowed: &mut Borrowed<'_>,
    ) -> Result<(), Error> {
        let cut = self.world.carver(stroke.carver as usize).cut;
        let column = usize::from(stroke.column);
        let layer = self.lowest_layer + usize::from(stroke.layer);
        let base = chunk.base(layer);
        let turf = &self.world.carvers.sets[cut.turf];
        let replaceable = &self.world.carvers.sets[cut.replaceable];

        if !*is_under_turf {
            let before = chunk.column(layer, column);
            let mut has_turf = false;
            let mut blocks = 0;
            for bit in ones(stroke.blocks) {
                has_turf |= turf.contains(BlockId(before[bit]));
                blocks |= u16::from(replaceable.contains(BlockId(before[bit]))) << bit;
            }
            if !has_turf {
                self.write(cut, Stroke { blocks, ..stroke }, chunk);
                return Ok(());
            }
        }
        // A repair changes the next block down, so these go one at a time.
        for bit in ones(stroke.blocks.reverse_bits()).map(|reversed| 15 - reversed) {
            let y = base + bit as i32;
            let before = chunk.get(column, y);
            *is_under_turf |= turf.contains(before);
            let is_written = replaceable.contains(before)
                && self.write(cut, Stroke { blocks: 1 << bit, ..stroke }, chunk) != 0;
            if is_written && *is_under_turf {
                borrowed.repair_under(chunk, self.world.carvers, column, y)?;
            }
        }
        Ok(())
    }

    /// Changes the blocks of `stroke`, which are all replaceable. Gives those that no barrier has kept as they were.
    #[inline(always)]
    fn write(&self, cut: Cut, stroke: Stroke, chunk: &mut ProtoChunk) -> u16 {
        let column = usize::from(stroke.column);
        let layer = self.lowest_layer + usize::from(stroke.layer);
        let base = chunk.base(layer);
        let lava = stroke.blocks & cut.lava_level.map_or(0, |level| below(level + 1, base));
        chunk.paint(layer, column, lava, self.blocks.lava);
        let mut rest = stroke.blocks & !lava;
        if let Some(filling) = cut.filling {
            chunk.paint(layer, column, rest, filling);
            return stroke.blocks;
        }
        let mut written = stroke.blocks;
        let ticks = rest & self.answers.ticks.word(stroke.layer.into(), column);
        for (material, plane) in self.answers.planes.planes() {
            let blocks = rest & plane.word(stroke.layer.into(), column);
            rest &= !blocks;
            match material {
                Material::Solid => written &= !blocks,
                _ => chunk.paint(layer, column, blocks, material.block(&self.blocks)),
            }
        }
        chunk.paint(layer, column, rest, BlockId::AIR);
        ones(ticks).for_each(|bit| chunk.mark_fluid_tick(column, base + bit as i32));
        written
    }
}
