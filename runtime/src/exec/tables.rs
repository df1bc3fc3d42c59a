//! A function's values at a space's positions. They are computed a window of heights at a time, on first use.

use std::ops::Range;

use orogen_ir::{Role, TableId};

use super::arena::View;
use super::routines::for_float;
use super::spaces::{Direction, Part, Spaces, columns, run_blocks};
use super::{Frame, Outcome, picks};
use crate::lanes::{Element, LANES, MAX_VECTORS, lanewise};

#[derive(Default)]
pub(crate) struct TableState {
    /// One row for each column, with a vector's room at its end.
    pub(super) values: Vec<f64>,
    pub(super) stride: usize,
    /// Which windows are computed. Empty until the table is first used in its place.
    ready: Vec<bool>,
    /// Some heights that are known to be computed.
    covered: Range<usize>,
    /// How many of its space's picks are computed.
    pub(super) picks_done: usize,
    pub(super) envelope: Envelope,
}

/// The least and greatest value at each height, among the corner columns around a batch. Where any value is not
/// finite, the least is not either.
#[derive(Default)]
pub(super) struct Envelope {
    /// The epoch of the batch's space.
    pub epoch: u64,
    pub heights: Range<usize>,
    pub lows: Vec<f64>,
    pub highs: Vec<f64>,
}

impl TableState {
    pub(super) fn forget(&mut self) {
        self.ready.clear();
        self.covered = 0..0;
        self.picks_done = 0;
        self.envelope.epoch = 0;
    }

    /// Makes the envelope of some columns, at the heights that are covered. The table has `width` columns on x.
    #[inline(always)]
    pub(super) fn envelop(&mut self, xs: &Range<usize>, zs: &Range<usize>, width: usize) {
        /// The heights that are taken together: the three running values then fill six of AVX2's registers.
        const STEP: usize = 8;
        let Self { values, stride, covered, envelope, .. } = self;
        envelope.heights = covered.clone();
        envelope.lows.resize(*stride, 0.0);
        envelope.highs.resize(*stride, 0.0);
        for first in covered.clone().step_by(STEP) {
            let mut lows = [f64::INFINITY; STEP];
            let mut highs = [f64::NEG_INFINITY; STEP];
            // A sum is NaN if any of its terms is, which the comparisons would miss.
            let mut sums = [0.0; STEP];
            for [x, z] in columns(xs, zs) {
                let values = &values[(x + width * z) * *stride + first..][..STEP];
                lows = lanewise(|i| if values[i] < lows[i] { values[i] } else { lows[i] });
                highs = lanewise(|i| if values[i] > highs[i] { values[i] } else { highs[i] });
                sums = lanewise(|i| sums[i] + values[i]);
            }
            lows = lanewise(|i| if sums[i].is_nan() { f64::NEG_INFINITY } else { lows[i] });
            envelope.lows[first..][..STEP].copy_from_slice(&lows);
            envelope.highs[first..][..STEP].copy_from_slice(&highs);
        }
    }

    /// Takes in a stage's result over `part`, which is a window of a space that is read in this direction.
    #[inline(always)]
    fn store<T: Element>(
        &mut self,
        result: View<'_, T>,
        [xs, ys, zs]: &Part,
        width: usize,
        direction: Direction,
    ) {
        // Upward, nothing is wanted above a short window. Downward, another window is there.
        let is_whole = ys.len() == LANES || direction == Direction::Upward;
        for (vector, [x, z]) in columns(xs, zs).enumerate() {
            let row = &mut self.values[(x + width * z) * self.stride + ys.start..][..LANES];
            let values = result.get(vector);
            let values: [f64; LANES] = lanewise(|lane| values[lane].into());
            // A copy of a known length is a few instructions, and any other is a call.
            match is_whole {
                true => row.copy_from_slice(&values),
                false => row[..ys.len()].copy_from_slice(&values[..ys.len()]),
            }
        }
    }
}

/// Computes a table at some of its wanted heights, unless it is there.
#[inline(always)]
pub(super) fn require(frame: &mut Frame<'_>, id: TableId, heights: &Range<usize>) -> Outcome {
    let covered = &frame.scratch.spaces[id].covered;
    if covered.start <= heights.start && heights.end <= covered.end {
        Ok(())
    } else {
        compute(frame, id, heights)
    }
}

#[inline(never)]
fn compute(frame: &mut Frame<'_>, id: TableId, heights: &Range<usize>) -> Outcome {
    let definition = &frame.plan.kernel().tables[id];
    if let Role::Picks(_) = frame.plan.kernel().stages[definition.stage].role {
        return picks::compute(frame, id);
    }
    let space = &frame.scratch.spaces[definition.space];
    let wanted = space.wanted.clone();
    // The short window is the one that is read last, since it may never be. This is what the lowest one lacks.
    let phase = match space.direction {
        Direction::Upward => 0,
        Direction::Downward => wanted.len().wrapping_neg() % LANES,
    };
    if frame.scratch.spaces[id].ready.is_empty() {
        make_room(frame, id)?;
        frame.scratch.spaces[id].ready.resize((phase + wanted.len()).div_ceil(LANES), false);
    }

    let window_of = |height: usize| (height - wanted.start + phase) / LANES;
    let start_of = |window: usize| (wanted.start + (window * LANES).saturating_sub(phase)).min(wanted.end);
    let windows = window_of(heights.start)..window_of(heights.end - 1) + 1;
    for window in windows.clone() {
        if !frame.scratch.spaces[id].ready[window] {
            compute_window(frame, id, start_of(window)..start_of(window + 1))?;
            frame.scratch.spaces[id].ready[window] = true;
        }
    }
    let covered = &mut frame.scratch.spaces[id].covered;
    let new = start_of(windows.start)..start_of(windows.end);
    let touches = new.start <= covered.end && covered.start <= new.end;
    *covered = if touches { new.start.min(covered.start)..new.end.max(covered.end) } else { new };
    Ok(())
}

/// Gives a table a row for each column of its space.
pub(super) fn make_room(frame: &mut Frame<'_>, id: TableId) -> Outcome {
    let definition = &frame.plan.kernel().tables[id];
    let Spaces { spaces, tables, held, .. } = &mut frame.scratch.spaces;
    let [nx, ny, nz] = spaces[definition.space].size();
    let table = &mut tables[id];
    table.stride = ny + LANES;
    let len = (nx * nz).saturating_mul(table.stride);
    held.resize(&mut table.values, len, &mut frame.meter, definition.origin)
}

fn compute_window(frame: &mut Frame<'_>, id: TableId, heights: Range<usize>) -> Outcome {
    let definition = &frame.plan.kernel().tables[id];
    let result = frame.plan.stage(definition.stage).results[0];
    let [nx, _, nz] = frame.scratch.spaces[definition.space].size();
    let direction = frame.scratch.spaces[definition.space].direction;
    let batch_width = nx.min(MAX_VECTORS);
    let batch_depth = MAX_VECTORS / batch_width;
    for z in (0..nz).step_by(batch_depth) {
        for x in (0..nx).step_by(batch_width) {
            let part = [x..nx.min(x + batch_width), heights.clone(), z..nz.min(z + batch_depth)];
            run_blocks(frame, definition.space, definition.stage, &part, None)?;
            let table = &mut frame.scratch.spaces[id];
            for_float!(result.ty, T => {
                let values = frame.scratch.arena.vectors::<T>(result.slot);
                frame.plan.simd().vectorised(#[inline(always)] |_| table.store(values, &part, nx, direction));
            });
        }
    }
    Ok(())
}
