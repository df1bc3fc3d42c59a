//! What is computed once for each column, or each height, of a space. It is computed on first use.

use std::ops::Range;

use orogen_ir::{Along, Export, Interval, SpaceId};

use super::arena::Arena;
use super::routines::read_lanes;
use super::spaces::{SpaceState, Spaces};
use super::{Frame, Outcome};
use crate::lanes::{LANES, lanes_below};
use crate::plan::StagePlan;

/// The results of one of a space's two export stages.
#[derive(Default)]
pub(super) struct Exports {
    pub ready: bool,
    /// The index of the first lane of the batch that is being computed.
    pub first: usize,
    /// One row for each export, with a vector's room at its end.
    values: Vec<f64>,
    stride: usize,
    /// Bounds that were found before.
    pub hulls: Vec<KnownHull>,
}

/// The bounds of an export over some box.
#[derive(Clone, Copy)]
pub(super) struct KnownHull {
    /// Names the box. No box has the key 0.
    pub key: u64,
    pub bounds: Interval,
}

impl Exports {
    #[inline(always)]
    pub fn row(&self, index: u32) -> &[f64] {
        &self.values[index as usize * self.stride..][..self.stride]
    }
}

impl Spaces {
    /// The values of an export that has been computed.
    #[inline(always)]
    pub(super) fn export(&self, export: Export) -> &[f64] {
        self[export.space].exports(export.along).row(export.index)
    }
}

/// Computes a space's exports of one kind, unless they are there.
#[inline(always)]
pub(super) fn require(frame: &mut Frame<'_>, space: SpaceId, along: Along) -> Outcome {
    if frame.scratch.spaces[space].exports(along).ready { Ok(()) } else { compute(frame, space, along) }
}

#[inline(never)]
fn compute(frame: &mut Frame<'_>, id: SpaceId, along: Along) -> Outcome {
    let kernel = frame.plan.kernel();
    let stage =
        kernel.spaces[id].exports[along as usize].expect("a verified kernel has the exports that it reads");
    let layout = frame.plan.stage(stage);

    let Spaces { spaces, held, .. } = &mut frame.scratch.spaces;
    let [nx, ny, nz] = spaces[id].size();
    let count = if along == Along::Columns { nx * nz } else { ny };
    let exports = spaces[id].exports_mut(along);
    exports.stride = count + LANES;
    exports.hulls.clear();
    let len = exports.stride.saturating_mul(layout.results.len());
    held.resize(&mut exports.values, len, &mut frame.meter, kernel.origin)?;

    for first in (0..count).step_by(layout.capacity * LANES) {
        let lanes = (count - first).min(layout.capacity * LANES);
        let space = &mut frame.scratch.spaces[id];
        space.exports_mut(along).first = first;
        set_coordinates(&frame.scratch.arena, layout, space, along, first..first + lanes);
        frame.arena().set(layout.mask, lanes_below(lanes));
        frame.run(stage, lanes.div_ceil(LANES), lanes)?;

        let exports = frame.scratch.spaces[id].exports_mut(along);
        for (&result, row) in layout.results.iter().zip(exports.values.chunks_mut(exports.stride)) {
            let (vectors, _) = row[first..first + lanes.next_multiple_of(LANES)].as_chunks_mut::<LANES>();
            read_lanes(&frame.scratch.arena, result, vectors);
        }
    }
    frame.scratch.spaces[id].exports_mut(along).ready = true;
    Ok(())
}

/// Gives an export stage the coordinates of some of a space's columns, x fastest, or of some of its heights.
#[inline(always)]
fn set_coordinates(arena: &Arena, layout: &StagePlan, space: &SpaceState, along: Along, batch: Range<usize>) {
    let width = space.width();
    for (axis, slot) in layout.coordinates.into_iter().enumerate() {
        let Some(slot) = slot else { continue };
        let out = arena.vectors::<i32>(slot);
        let positions = &space.lines[axis].positions;
        let mut at = match along {
            Along::Columns => [batch.start % width, 0, batch.start / width],
            Along::Heights => [0, batch.start, 0],
        };
        for lane in 0..batch.len() {
            out.set_lane(lane / LANES, lane, positions[at[axis]] as i32);
            at = match along {
                Along::Heights => [0, at[1] + 1, 0],
                Along::Columns if at[0] + 1 == width => [0, 0, at[2] + 1],
                Along::Columns => [at[0] + 1, 0, at[2]],
            };
        }
    }
}
