//! A function's values at a space's positions. They are computed a window of heights at a time, on first use.

use std::ops::Range;

use orogen_ir::TableId;

use super::arena::View;
use super::routines::for_float;
use super::spaces::{Direction, Part, SpaceState, Spaces, columns, run_blocks};
use super::{Frame, Outcome};
use crate::lanes::{Element, LANES, MAX_VECTORS, Masks, lanewise};

#[derive(Default)]
pub(crate) struct TableState {
    /// One row for each column, with a vector's room at its end.
    pub(super) values: Vec<f64>,
    pub(super) stride: usize,
    /// Which windows are computed. Empty until the table is first used in its place.
    ready: Vec<bool>,
    /// Some heights that are known to be computed.
    covered: Range<usize>,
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
        self.envelope.epoch = 0;
    }

    /// Makes the envelope of those among some columns of `space` that are wanted, at the heights that are covered.
    #[inline(always)]
    pub(super) fn envelop(&mut self, xs: &Range<usize>, zs: &Range<usize>, space: &SpaceState) {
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
                let column = x + space.width() * z;
                if space.wanted_columns.get(column) == Some(&false) {
                    continue;
                }
                let values = &values[column * *stride + first..][..STEP];
                lows = lanewise(|i| if values[i] < lows[i] { values[i] } else { lows[i] });
                highs = lanewise(|i| if values[i] > highs[i] { values[i] } else { highs[i] });
                sums = lanewise(|i| sums[i] + values[i]);
            }
            lows = lanewise(|i| if sums[i].is_nan() { f64::NEG_INFINITY } else { lows[i] });
            envelope.lows[first..][..STEP].copy_from_slice(&lows);
            envelope.highs[first..][..STEP].copy_from_slice(&highs);
        }
    }

    /// Takes in a stage's result over `part`, which was computed in this direction.
    #[inline(always)]
    fn store<T: Element>(
        &mut self,
        result: View<'_, T>,
        [xs, ys, zs]: &Part,
        width: usize,
        direction: Direction,
    ) {
        // Upward, only the top window is short, and nothing is wanted above it. Downward, another window is.
        let count = if direction == Direction::Upward { LANES } else { ys.len() };
        for (vector, [x, z]) in columns(xs, zs).enumerate() {
            let row = &mut self.values[(x + width * z) * self.stride + ys.start..][..LANES];
            let values = result.get(vector);
            let values: [f64; LANES] = lanewise(|lane| values[lane].into());
            // A copy of a known length is a few instructions, and any other is a call.
            match count {
                LANES => row.copy_from_slice(&values),
                Windows::HALF => row[..Windows::HALF].copy_from_slice(&values[..Windows::HALF]),
                _ => row[..count].copy_from_slice(&values[..count]),
            }
        }
    }
}

/// How the wanted heights of a space are cut into windows, which are numbered in the order of their reading.
///
/// Upward, each is a vector. A search from the top seldom goes far, so its first vector's worth is cut in two.
pub(super) struct Windows {
    wanted: Range<usize>,
    direction: Direction,
}

impl Windows {
    /// Half a vector of singles is one of AVX2's registers, and a noise skips the registers that no lane wants.
    const HALF: usize = LANES / 2;

    pub fn of(space: &SpaceState) -> Self {
        Self { wanted: space.wanted.clone(), direction: space.direction }
    }

    /// No window has this number or a greater one.
    fn count(&self) -> usize {
        self.wanted.len().div_ceil(LANES) + 1
    }

    pub fn holding(&self, height: usize) -> usize {
        if self.direction == Direction::Upward {
            return (height - self.wanted.start) / LANES;
        }
        let depth = self.wanted.end - 1 - height;
        if depth < Self::HALF { 0 } else { depth / LANES + 1 }
    }

    pub fn heights(&self, window: usize) -> Range<usize> {
        // How many heights are read before a window.
        let before = |window: usize| {
            let all = match (self.direction, window) {
                (Direction::Upward, _) => window * LANES,
                (Direction::Downward, 0 | 1) => window * Self::HALF,
                (Direction::Downward, _) => (window - 1) * LANES,
            };
            all.min(self.wanted.len())
        };
        match self.direction {
            Direction::Upward => self.wanted.start + before(window)..self.wanted.start + before(window + 1),
            Direction::Downward => self.wanted.end - before(window + 1)..self.wanted.end - before(window),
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
    let Spaces { spaces, tables, held, .. } = &mut frame.scratch.spaces;
    let space = &spaces[definition.space];
    let [nx, ny, nz] = space.size();
    let windows = Windows::of(space);
    let table = &mut tables[id];
    if table.ready.is_empty() {
        table.stride = ny + LANES;
        let len = (nx * nz).saturating_mul(table.stride);
        held.resize(&mut table.values, len, &mut frame.meter, definition.origin)?;
        table.ready.resize(windows.count(), false);
    }

    let mut new = heights.clone();
    let mut next = heights.start;
    while next < heights.end {
        let window = windows.holding(next);
        let heights = windows.heights(window);
        new = new.start.min(heights.start)..heights.end;
        next = heights.end;
        if !frame.scratch.spaces[id].ready[window] {
            compute_window(frame, id, heights)?;
            frame.scratch.spaces[id].ready[window] = true;
        }
    }
    let covered = &mut frame.scratch.spaces[id].covered;
    let touches = new.start <= covered.end && covered.start <= new.end;
    *covered = if touches { new.start.min(covered.start)..new.end.max(covered.end) } else { new };
    Ok(())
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
            let mask = wanted_lanes(&frame.scratch.spaces[definition.space], &part);
            if mask == Some(Masks::default()) {
                continue;
            }
            run_blocks(frame, definition.space, definition.stage, &part, mask.as_ref())?;
            let table = &mut frame.scratch.spaces[id];
            for_float!(result.ty, T => {
                let values = frame.scratch.arena.vectors::<T>(result.slot);
                frame.plan.simd().vectorised(#[inline(always)] |_| table.store(values, &part, nx, direction));
            });
        }
    }
    Ok(())
}

/// The lanes of `part` that are in wanted columns, unless every column is wanted.
fn wanted_lanes(space: &SpaceState, [xs, ys, zs]: &Part) -> Option<Masks> {
    (!space.wanted_columns.is_empty()).then(|| {
        let mut mask = Masks::default();
        for (word, [x, z]) in mask.iter_mut().zip(columns(xs, zs)) {
            *word =
                if space.wanted_columns[x + space.width() * z] { u16::MAX >> (LANES - ys.len()) } else { 0 };
        }
        mask
    })
}
