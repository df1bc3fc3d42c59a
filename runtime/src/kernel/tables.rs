//! A function's values at a space's positions. They are computed a window of heights at a time, on first use.

use std::ops::Range;

use orogen_ir::{TableId, Type};

use super::isa::{Job, lanewise};
use super::routines::Number;
use super::spaces::{Part, columns};
use super::{Frame, Slot};
use crate::noise::MAX_VECTORS;
use crate::{LANES, Simd};

#[derive(Default)]
pub(super) struct Table {
    /// One row for each column, with a vector's room at its end.
    pub values: Vec<f64>,
    pub stride: usize,
    /// Which windows are computed. Empty until the table is first used in its place.
    ready: Vec<bool>,
    /// Some heights that are known to be computed.
    covered: Range<usize>,
    pub profile: Profile,
}

/// The least and greatest value at each height, among the corner columns around a batch. Where any value is not
/// finite, the least is not either.
#[derive(Default)]
pub(super) struct Profile {
    /// The epoch of the batch's space.
    pub epoch: u64,
    pub heights: Range<usize>,
    pub lows: Vec<f64>,
    pub highs: Vec<f64>,
}

impl Table {
    pub fn forget(&mut self) {
        self.ready.clear();
        (self.covered, self.profile.epoch) = (0..0, 0);
    }
}

/// Makes a table's profile over some of its columns, at the heights that are covered.
pub(super) struct Survey<'a> {
    pub table: &'a mut Table,
    pub columns: [Range<usize>; 2],
    /// The table's columns on x.
    pub width: usize,
}

impl Job for Survey<'_> {
    #[inline(always)]
    fn run(self, _: Simd) {
        const STEP: usize = 8;
        let (Table { values, stride, covered, profile, .. }, [xs, zs]) = (self.table, self.columns);
        profile.heights = covered.clone();
        profile.lows.resize(*stride, 0.0);
        profile.highs.resize(*stride, 0.0);
        for first in covered.clone().step_by(STEP) {
            let (mut lows, mut highs, mut sums) =
                ([f64::INFINITY; STEP], [f64::NEG_INFINITY; STEP], [0.0; STEP]);
            for [x, z] in columns(&xs, &zs) {
                let values = &values[(x + self.width * z) * *stride + first..][..STEP];
                lows = lanewise(|i| if values[i] < lows[i] { values[i] } else { lows[i] });
                highs = lanewise(|i| if values[i] > highs[i] { values[i] } else { highs[i] });
                sums = lanewise(|i| sums[i] + values[i]);
            }
            lows = lanewise(|i| if sums[i].is_nan() { f64::NEG_INFINITY } else { lows[i] });
            profile.lows[first..][..STEP].copy_from_slice(&lows);
            profile.highs[first..][..STEP].copy_from_slice(&highs);
        }
    }
}

/// Copies a stage's result into a table.
struct Store<'a, T> {
    values: super::arena::View<'a, T>,
    table: &'a mut Table,
    part: &'a Part,
    width: usize,
}

impl<T: Number> Job for Store<'_, T> {
    #[inline(always)]
    fn run(self, _: Simd) {
        let [xs, ys, zs] = self.part;
        // The heights above a short window may be another's.
        let own: [bool; LANES] = lanewise(|lane| lane < ys.len());
        for (vector, [x, z]) in columns(xs, zs).enumerate() {
            let row = &mut self.table.values[(x + self.width * z) * self.table.stride + ys.start..][..LANES];
            let values = self.values.get(vector);
            let merged: [f64; LANES] =
                lanewise(|lane| std::hint::select_unpredictable(own[lane], values[lane].into(), row[lane]));
            row.copy_from_slice(&merged);
        }
    }
}

impl Frame<'_> {
    /// Computes a table at some of its wanted heights, unless it is there.
    #[inline(always)]
    pub(super) fn need_table(&mut self, id: TableId, heights: &Range<usize>) -> Option<()> {
        let covered = &self.scratch.spaces.tables[id].covered;
        match covered.start <= heights.start && heights.end <= covered.end {
            true => Some(()),
            false => self.compute_table(id, heights),
        }
    }

    #[inline(never)]
    fn compute_table(&mut self, id: TableId, heights: &Range<usize>) -> Option<()> {
        self.sound()?;
        let definition = &self.plan.kernel().tables[id];
        let space = &self.scratch.spaces.spaces[definition.space];
        let ([nx, ny, nz], wanted) = (space.size(), space.wanted.clone());
        let phase = if space.descending { wanted.len().wrapping_neg() % LANES } else { 0 };
        if self.scratch.spaces.tables[id].ready.is_empty() {
            let len = (nx * nz).saturating_mul(ny + LANES);
            self.resize(|spaces| &mut spaces.tables[id].values, len, definition.origin)?;
            let table = &mut self.scratch.spaces.tables[id];
            table.stride = ny + LANES;
            table.ready.resize((phase + wanted.len()).div_ceil(LANES), false);
        }
        let window = |height: usize| (height - wanted.start + phase) / LANES;
        let start = |window: usize| (wanted.start + (window * LANES).saturating_sub(phase)).min(wanted.end);
        let windows = window(heights.start)..window(heights.end - 1) + 1;
        for window in windows.clone() {
            if !self.scratch.spaces.tables[id].ready[window] {
                self.compute_window(id, start(window)..start(window + 1), [nx, nz])?;
                self.scratch.spaces.tables[id].ready[window] = true;
            }
        }
        let (covered, new) =
            (&mut self.scratch.spaces.tables[id].covered, start(windows.start)..start(windows.end));
        let touches = new.start <= covered.end && covered.start <= new.end;
        *covered = if touches { new.start.min(covered.start)..new.end.max(covered.end) } else { new };
        Some(())
    }

    fn compute_window(&mut self, id: TableId, heights: Range<usize>, [nx, nz]: [usize; 2]) -> Option<()> {
        let definition = &self.plan.kernel().tables[id];
        let (width, layout) = (nx.min(MAX_VECTORS), self.plan.stage(definition.stage));
        for z in (0..nz).step_by(MAX_VECTORS / width) {
            for x in (0..nx).step_by(width) {
                let part = [x..nx.min(x + width), heights.clone(), z..nz.min(z + MAX_VECTORS / width)];
                self.run_blocks(definition.space, definition.stage, &part, None)?;
                match layout.results[0] {
                    (slot, Type::F32) => self.store_window::<f32>(id, slot, &part, nx),
                    (slot, _) => self.store_window::<f64>(id, slot, &part, nx),
                }
            }
        }
        Some(())
    }

    fn store_window<T: Number>(&mut self, id: TableId, slot: Slot, part: &Part, width: usize) {
        let (values, table) = (self.scratch.arena.vectors::<T>(slot), &mut self.scratch.spaces.tables[id]);
        Store { values, table, part, width }.run_wide(self.plan.simd());
    }
}
