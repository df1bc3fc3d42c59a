//! A chunk's blocks as one array of numbers in the terrain's palette.

use orogen_runtime::Error;

use super::Terrain;
use crate::chunk::{BlockState, Chunk, Section};

/// The order of a chunk's blocks in an array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlockOrder {
    /// y fastest, then x, then z, as in Orogen's other arrays.
    #[default]
    Columns,
    /// x fastest, then z, then y, as in the game. Each 4,096 numbers are then one section, the lowest first.
    Sections,
}

impl Terrain {
    /// Writes the index in [`block_states`](Self::block_states) of each block of `chunk`.
    ///
    /// # Errors
    /// If `out` has not one entry for each block, or the chunk has a state that the terrain lacks.
    pub fn write_indices(&self, chunk: &Chunk, order: BlockOrder, out: &mut [u16]) -> Result<(), Error> {
        super::columns::check_length(out.len(), chunk.sections().len() * Section::BLOCKS)?;
        let mut renumbered = [0; Section::BLOCKS];
        for (layer, section) in chunk.sections().iter().enumerate() {
            let numbers = match section.indices() {
                Some(indices) if std::ptr::eq(section.palette(), self.block_states()) => indices,
                Some(indices) => {
                    self.renumber(section.palette(), indices, &mut renumbered)?;
                    &renumbered
                }
                None => {
                    fill_section(self.number_of(&section.palette()[0])?, layer, order, out);
                    continue;
                }
            };
            self.simd().vectorised(
                #[inline(always)]
                |_| copy_section(numbers, layer, order, out),
            );
        }
        Ok(())
    }

    fn number_of(&self, state: &BlockState) -> Result<u16, Error> {
        let id = self.graph().palette.find(state);
        id.map(|id| id.0).ok_or_else(|| Error::Request(format!("the terrain has no block state {state}")))
    }

    /// For a section that was changed or stored. A state that no block uses need not be the terrain's.
    fn renumber(&self, palette: &[BlockState], indices: &[u16], out: &mut [u16]) -> Result<(), Error> {
        let numbers: Vec<_> = palette.iter().map(|state| self.number_of(state)).collect();
        for (number, &index) in out.iter_mut().zip(indices) {
            *number = numbers[usize::from(index)].clone()?;
        }
        Ok(())
    }
}

fn fill_section(number: u16, layer: usize, order: BlockOrder, out: &mut [u16]) {
    match order {
        BlockOrder::Columns => {
            let columns = out.chunks_exact_mut(out.len() / 256);
            columns.for_each(|column| column[16 * layer..][..16].fill(number));
        }
        BlockOrder::Sections => out[layer * Section::BLOCKS..][..Section::BLOCKS].fill(number),
    }
}

#[inline(always)]
fn copy_section(numbers: &[u16; Section::BLOCKS], layer: usize, order: BlockOrder, out: &mut [u16]) {
    let columns = numbers.as_chunks::<16>().0;
    match order {
        BlockOrder::Columns => {
            for (into, column) in out.chunks_exact_mut(out.len() / 256).zip(columns) {
                into[16 * layer..][..16].copy_from_slice(column);
            }
        }
        BlockOrder::Sections => {
            let slices = out[layer * Section::BLOCKS..][..Section::BLOCKS].as_chunks_mut::<256>().0;
            for (y, slice) in slices.iter_mut().enumerate() {
                slice.iter_mut().zip(columns).for_each(|(into, column)| *into = column[y]);
            }
        }
    }
}
