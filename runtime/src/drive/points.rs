//! Reads of the point path.

use super::values::number;
use crate::exec::routines::read_lanes;
use crate::exec::{Frame, Outcome};
use crate::lanes::{LANES, lanes_below};
use crate::plan::ENTRY_VECTORS;

/// Writes each of the kernel's results at one block.
#[inline]
pub(crate) fn one(frame: &mut Frame<'_>, block: [i32; 3], out: &mut [f64]) -> Outcome {
    let entry = frame.plan.kernel().entry;
    let layout = frame.plan.stage(entry);
    for (slot, coordinate) in layout.coordinates.iter().zip(block) {
        if let Some(slot) = *slot {
            frame.arena().set(slot, coordinate);
        }
    }
    frame.run(entry, 1, 1)?;
    for (out, &result) in out.iter_mut().zip(&layout.results) {
        *out = number(frame.arena(), result);
    }
    Ok(())
}

/// Writes the kernel's first result at every block, then its second, and so on.
pub(crate) fn many(frame: &mut Frame<'_>, blocks: &[[i32; 3]], out: &mut [f64]) -> Outcome {
    const BATCH: usize = ENTRY_VECTORS * LANES;
    let entry = frame.plan.kernel().entry;
    let layout = frame.plan.stage(entry);
    let mut values = [[0.0; LANES]; ENTRY_VECTORS];
    for (number, batch) in blocks.chunks(BATCH).enumerate() {
        for (axis, slot) in layout.coordinates.into_iter().enumerate() {
            let Some(slot) = slot else { continue };
            let coordinates = frame.arena().vectors(slot);
            for (lane, block) in batch.iter().enumerate() {
                coordinates.set_lane(lane / LANES, lane, block[axis]);
            }
        }
        let vectors = batch.len().div_ceil(LANES);
        frame.arena().set(layout.mask, lanes_below(batch.len()));
        frame.run(entry, vectors, batch.len())?;
        for (out, &result) in out.chunks_mut(blocks.len()).zip(&layout.results) {
            read_lanes(frame.arena(), result, &mut values[..vectors]);
            out[number * BATCH..][..batch.len()].copy_from_slice(&values.as_flattened()[..batch.len()]);
        }
    }
    Ok(())
}
