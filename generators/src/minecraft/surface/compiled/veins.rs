//! The veins of one chunk. Each is found whole, as the noise step finds its own, when a block first reaches its rule.

use cranelift_entity::SecondaryMap;
use orogen_frontend::block::BlockId;
use orogen_frontend::material::VeinId;
use orogen_runtime::{Error, Volume};

use super::Site;
use super::runs::set_bits;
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
pub(super) struct VeinBlock {
    pub column: u16,
    pub state: BlockId,
    y: i32,
}

impl VeinBlock {
    /// Itself, as a set of the word whose bit 0 is at `bottom`. That is empty if it is in another word.
    #[inline]
    pub fn bit(&self, bottom: i32) -> u64 {
        1u64.checked_shl((self.y - bottom) as u32).unwrap_or(0)
    }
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

    /// The blocks of `vein` within the chunk's volume.
    #[inline]
    pub fn blocks(&mut self, site: &mut Site<'_>, vein: VeinId) -> Result<&[VeinBlock], Error> {
        if !self.veins[vein].is_current {
            self.find(site, vein)?;
        }
        Ok(&self.veins[vein].blocks)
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
        self.blocks(site, vein)?;
        let mut rest = blocks;
        for block in self.veins[vein].in_column(column.index) {
            let bit = block.bit(bottom) & blocks;
            if bit != 0 {
                place(site.chunk, column.index, block.y, block.state);
                rest ^= bit;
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
        starts.resize(257, 0);
        blocks.iter().for_each(|block| starts[usize::from(block.column) + 1] += 1);
        (1..starts.len()).for_each(|column| starts[column] += starts[column - 1]);
        *is_current = true;
        Ok(())
    }
}

fn heights_of(volume: &Volume) -> std::ops::Range<i32> {
    volume.min()[1]..volume.min()[1] + volume.size()[1] as i32
}
