//! What is computed once for each column, or each height, of a space. It is computed on first use.

use orogen_ir::{Along, Export, Param, SpaceId};

use super::Frame;
use super::routines::{lanes_below, read_lanes};
use crate::LANES;

/// The results of one of a space's two export stages.
#[derive(Default)]
pub(super) struct Exports {
    pub ready: bool,
    /// The index of the first lane of the batch that is being computed.
    pub first: usize,
    /// One row for each export, with a vector's room at its end.
    values: Vec<f64>,
    stride: usize,
    /// Bounds that were found before, each under a key that is not 0.
    pub hulls: Vec<(u64, [f64; 2])>,
}

impl Exports {
    #[inline(always)]
    pub fn row(&self, index: u32) -> &[f64] {
        &self.values[index as usize * self.stride..][..self.stride]
    }
}

impl Frame<'_> {
    /// Computes a space's exports of one kind, unless they are there.
    #[inline(always)]
    pub(super) fn need_exports(&mut self, space: SpaceId, along: Along) -> Option<()> {
        match self.scratch.spaces.spaces[space].exports[along as usize].ready {
            true => Some(()),
            false => self.compute_exports(space, along),
        }
    }

    /// The values of an export that has been computed.
    #[inline(always)]
    pub(super) fn export(&self, export: Export) -> &[f64] {
        self.scratch.spaces.spaces[export.space].exports[export.along as usize].row(export.index)
    }

    #[inline(never)]
    fn compute_exports(&mut self, id: SpaceId, along: Along) -> Option<()> {
        self.sound()?;
        let stage = self.plan.kernel().spaces[id].exports[along as usize]?;
        let (layout, [nx, ny, nz]) = (self.plan.stage(stage), self.scratch.spaces.spaces[id].size());
        let count = if along == Along::Columns { nx * nz } else { ny };
        let (len, root) = ((count + LANES).saturating_mul(layout.results.len()), self.plan.kernel().origin);
        self.resize(|spaces| &mut spaces.spaces[id].exports[along as usize].values, len, root)?;
        let exports = &mut self.scratch.spaces.spaces[id].exports[along as usize];
        exports.stride = count + LANES;
        exports.hulls.clear();

        for first in (0..count).step_by(layout.capacity * LANES) {
            let lanes = (count - first).min(layout.capacity * LANES);
            let (arena, space) = (&self.scratch.arena, &mut self.scratch.spaces.spaces[id]);
            space.exports[along as usize].first = first;
            for &(param, slot, _) in &layout.params {
                let Param::Coordinate(axis) = param else { continue };
                let (out, positions) = (arena.vectors::<i32>(slot), &space.lines[axis as usize].positions);
                let mut at =
                    if along == Along::Columns { [first % nx, 0, first / nx] } else { [0, first, 0] };
                for lane in 0..lanes {
                    out.set_lane(lane / LANES, lane, positions[at[axis as usize]] as i32);
                    at = match along {
                        Along::Heights => [0, at[1] + 1, 0],
                        Along::Columns if at[0] + 1 == nx => [0, 0, at[2] + 1],
                        Along::Columns => [at[0] + 1, 0, at[2]],
                    };
                }
            }
            arena.set(layout.mask, lanes_below(lanes));
            self.run(stage, lanes.div_ceil(LANES), lanes)?;

            let (arena, exports) =
                (&self.scratch.arena, &mut self.scratch.spaces.spaces[id].exports[along as usize]);
            for (&(slot, ty), row) in layout.results.iter().zip(exports.values.chunks_mut(exports.stride)) {
                let (vectors, _) = row[first..first + lanes.next_multiple_of(LANES)].as_chunks_mut::<LANES>();
                read_lanes(arena, slot, ty, vectors);
            }
        }
        self.scratch.spaces.spaces[id].exports[along as usize].ready = true;
        Some(())
    }
}
