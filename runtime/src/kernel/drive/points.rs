//! Reads of the point path.

use orogen_ir::{Param, Type};

use crate::LANES;
use crate::kernel::Frame;
use crate::kernel::plan::ENTRY_VECTORS;
use crate::kernel::routines::{lanes_below, read_lanes};

impl Frame<'_> {
    #[inline]
    pub(crate) fn point(&mut self, block: [i32; 3]) -> Option<f64> {
        let entry = self.plan.kernel().entry;
        let layout = self.plan.stage(entry);
        for &(param, slot, _) in &layout.params {
            let Param::Coordinate(axis) = param else { continue };
            self.arena().set(slot, block[axis as usize]);
        }
        self.run(entry, 1, 1)?;
        Some(match layout.results[0] {
            (slot, Type::F32) => self.arena().get::<f32>(slot).into(),
            (slot, _) => self.arena().get(slot),
        })
    }

    pub(crate) fn points(&mut self, blocks: &[[i32; 3]], out: &mut [f64]) -> Option<()> {
        let entry = self.plan.kernel().entry;
        let (layout, mut values) = (self.plan.stage(entry), [[0.0; LANES]; ENTRY_VECTORS]);
        for (blocks, out) in blocks.chunks(ENTRY_VECTORS * LANES).zip(out.chunks_mut(ENTRY_VECTORS * LANES)) {
            for &(param, slot, _) in &layout.params {
                let Param::Coordinate(axis) = param else { continue };
                let coordinates = self.arena().vectors(slot);
                for (lane, block) in blocks.iter().enumerate() {
                    coordinates.set_lane(lane / LANES, lane, block[axis as usize]);
                }
            }
            let (vectors, (slot, ty)) = (blocks.len().div_ceil(LANES), layout.results[0]);
            self.arena().set(layout.mask, lanes_below(blocks.len()));
            self.run(entry, vectors, blocks.len())?;
            read_lanes(self.arena(), slot, ty, &mut values[..vectors]);
            out.copy_from_slice(&values.as_flattened()[..out.len()]);
        }
        Some(())
    }
}
