//! The veins of one chunk. Each is found whole, as the noise step finds its own, when a block first reaches its rule.

use cranelift_entity::SecondaryMap;
use orogen_frontend::block::BlockId;
use orogen_frontend::material::VeinId;
use orogen_runtime::{Error, Volume};

use super::Site;
use super::runs::{WORD, set_bits};
use crate::minecraft::noise::VeinFinder;
use crate::minecraft::surface::plain::vein_at_point;
use crate::minecraft::surface::{Column, place};

#[derive(Default)]
pub(super) struct FoundVeins {
    finder: VeinFinder,
    veins: SecondaryMap<VeinId, Found>,
}

#[derive(Clone, Default)]
struct Found {
    /// Whether the rest is about the current chunk.
    is_current: bool,
    /// In the order of their columns.
    blocks: Vec<VeinBlock>,
    /// Where each column's blocks start, and then where the last one's end.
    starts: Vec<u32>,
}

#[derive(Clone, Copy)]
struct VeinBlock {
    column: u16,
    state: BlockId,
    y: i32,
}

impl Found {
    #[inline]
    fn in_column(&self, column: usize) -> &[VeinBlock] {
        &self.blocks[self.starts[column] as usize..self.starts[column + 1] as usize]
    }
}

impl FoundVeins {
    pub fn forget(&mut self) {
        self.veins.values_mut().for_each(|vein| vein.is_current = false);
    }

    /// False only if `column` has no block of `vein` within the chunk's volume.
    #[inline]
    pub fn may_have(&self, vein: VeinId, column: usize) -> bool {
        let found = &self.veins[vein];
        !found.is_current || !found.in_column(column).is_empty()
    }

    /// Places `vein` in some blocks of a column, whose bit 0 is at `bottom`. Gives those that are not in it.
    pub fn paint(
        &mut self,
        site: &mut Site<'_>,
        vein: VeinId,
        column: &Column,
        bottom: i32,
        blocks: u64,
    ) -> Result<u64, Error> {
        if !self.veins[vein].is_current {
            self.find(site, vein)?;
        }
        let mut rest = blocks;
        for block in self.veins[vein].in_column(column.index) {
            let bit = block.y - bottom;
            if (0..WORD).contains(&bit) && blocks >> bit & 1 == 1 {
                place(site.chunk, column.index, block.y, block.state);
                rest ^= 1 << bit;
            }
        }
        if !column.has_pillar {
            return Ok(rest);
        }
        // A pillar may reach outside the volume.
        let heights = site.vein_volume.as_ref().map_or(0..0, heights_of);
        let written = &site.world.step.material.rules.veins[vein];
        for bit in set_bits(blocks).filter(|bit| !heights.contains(&(bottom + bit))) {
            let block = [column.x, bottom + bit, column.z];
            if let Some(state) = vein_at_point(site.world, written, block, &mut site.workspace.context)? {
                place(site.chunk, column.index, bottom + bit, state);
                rest ^= 1 << bit;
            }
        }
        Ok(rest)
    }

    #[cold]
    fn find(&mut self, site: &mut Site<'_>, vein: VeinId) -> Result<(), Error> {
        let Found { is_current, blocks, starts } = &mut self.veins[vein];
        blocks.clear();
        if let Some(volume) = &site.vein_volume {
            let chunk = &*site.chunk;
            let first_layer = (volume.min()[1] - chunk.min_y()) as usize / 16;
            let ground = |layer: usize| *chunk.ground(first_layer + layer);
            let found = self.finder.find(
                &site.compiled.veins[vein],
                site.world.veins,
                volume,
                ground,
                site.workspace,
            )?;
            blocks.extend(found.map(|(column, y, state)| VeinBlock { column: column as u16, state, y }));
        }
        site.budget.spend(blocks.len() as u64)?;
        blocks.sort_unstable_by_key(|block| block.column);
        starts.clear();
        starts.extend((0..=256).map(|column| blocks.partition_point(|block| block.column < column) as u32));
        *is_current = true;
        Ok(())
    }
}

fn heights_of(volume: &Volume) -> std::ops::Range<i32> {
    volume.min()[1]..volume.min()[1] + volume.size()[1] as i32
}
