//! The positions of a kernel's spaces, and the exports and tables that are computed over them on first use.

use std::ops::Range;

use cranelift_entity::PrimaryMap;
use orogen_frontend::ir::{Along, Export, Kernel, Op, SpaceId, TableId, Type};

use super::arena::Masks;
use super::interpolate::Footprint;
use super::line::{Line, Span};
use super::routines::{Number, lanes_below, read_lanes};
use super::{Frame, Slot};
use crate::LANES;
use crate::noise::MAX_VECTORS;

/// A box of a space: the indices of its positions on x, y and z.
pub(super) type Part = [Range<usize>; 3];

/// The most positions on one axis. Each level of interpolation can double them.
const MAX_LINE: usize = 1 << 20;

pub(super) struct Spaces {
    pub spaces: PrimaryMap<SpaceId, Space>,
    pub tables: PrimaryMap<TableId, Table>,
}

#[derive(Default)]
pub(super) struct Space {
    pub lines: [Line; 3],
    /// What the stage over its blocks is running on, one vector for each column, x fastest.
    pub batch: Part,
    /// Indexed by [`Along`].
    pub exports: [Exports; 2],
    /// How the parent's last batch lay among these corners.
    pub footprint: Footprint,
    /// The heights that tables may be asked for.
    wanted: Range<usize>,
    /// How many rows of the first window lie below `wanted`.
    phase: usize,
    /// Which lines the last placement changed.
    changed: [bool; 3],
    all_corners: bool,
    /// Whether its heights' exports can depend on where its columns are.
    heights_interpolate: bool,
    children: Vec<SpaceId>,
    tables: Vec<TableId>,
}

/// The results of one of a space's two export stages.
#[derive(Default)]
pub(super) struct Exports {
    ready: bool,
    /// The index of the first lane of the batch that is being computed.
    pub first: usize,
    /// One row for each export, with a vector's room at its end.
    values: Vec<f64>,
    stride: usize,
    /// For each export, the last columns that were bounded and their hull.
    pub hulls: Vec<([Range<usize>; 2], [f64; 2])>,
}

/// A function's values at a space's positions.
#[derive(Default)]
pub(super) struct Table {
    /// One row for each column, with a vector's room at its end.
    pub values: Vec<f64>,
    pub stride: usize,
    /// Which windows are computed. Empty until the table is first used in its place.
    ready: Vec<bool>,
    /// Some heights that are known to be computed.
    covered: Range<usize>,
}

impl Exports {
    #[inline(always)]
    pub fn row(&self, index: u32) -> &[f64] {
        &self.values[index as usize * self.stride..][..self.stride]
    }
}

impl Space {
    #[inline(always)]
    pub fn size(&self) -> [usize; 3] {
        let [x, y, z] = &self.lines;
        [x.positions.len(), y.positions.len(), z.positions.len()]
    }

    /// The corners around a box of the parent.
    #[inline(always)]
    pub fn around(&self, [x, y, z]: &Part) -> Part {
        [self.lines[0].around(x), self.lines[1].around(y), self.lines[2].around(z)]
    }
}

impl Spaces {
    pub fn new(kernel: &Kernel) -> Self {
        let mut spaces: PrimaryMap<SpaceId, Space> =
            kernel.spaces.values().map(|_| Space::default()).collect();
        for (id, space) in &kernel.spaces {
            if let Some((parent, _)) = space.parent {
                spaces[parent].children.push(id);
            }
            spaces[id].heights_interpolate = space.exports[Along::Heights as usize].is_some_and(|stage| {
                kernel.stages[stage].insts.values().any(|inst| matches!(inst.op, Op::Interpolate(_)))
            });
        }
        for (id, table) in &kernel.tables {
            spaces[table.space].tables.push(id);
        }
        Self { spaces, tables: kernel.tables.values().map(|_| Table::default()).collect() }
    }

    /// Makes the next placement of every space a change.
    pub fn forget(&mut self) {
        for space in self.spaces.values_mut() {
            space.lines.iter_mut().for_each(|line| line.positions.clear());
        }
    }

    /// Drops what was computed over a space's old positions, and moves the spaces under it.
    fn settle(&mut self, kernel: &Kernel, id: SpaceId) -> Result<(), SpaceId> {
        let space = &mut self.spaces[id];
        let changed = space.changed;
        space.exports[Along::Columns as usize].ready = false;
        space.exports[Along::Heights as usize].ready &= !changed[1] && !space.heights_interpolate;
        space.footprint.forget();
        for index in 0..self.spaces[id].children.len() {
            let child = self.spaces[id].children[index];
            let Some((_, cells)) = &kernel.spaces[child].parent else { continue };
            let Ok([outer, inner]) = self.spaces.get_disjoint_mut([id, child]) else { continue };
            let all_corners = (0..3).all(|axis| outer.lines[axis].is_corners(cells, axis));
            inner.changed = changed.map(|changed| changed || all_corners != inner.all_corners);
            inner.all_corners = all_corners;
            for axis in (0..3).filter(|&axis| inner.changed[axis]) {
                inner.lines[axis].derive(&outer.lines[axis], cells, axis, kernel.float, all_corners);
            }
            if inner.size().iter().any(|&size| size > MAX_LINE) {
                return Err(child);
            }
            self.settle(kernel, child)?;
        }
        Ok(())
    }

    /// Says which heights of a space will be read, and whether from the top. Its tables start afresh.
    pub fn want(&mut self, id: SpaceId, heights: Range<usize>, descending: bool) {
        for index in 0..self.spaces[id].children.len() {
            let child = self.spaces[id].children[index];
            // Exports are computed for every height at once, so the tables that they read are wanted whole.
            let outer = if self.spaces[id].heights_interpolate {
                0..self.spaces[id].size()[1]
            } else {
                heights.clone()
            };
            self.want(child, self.spaces[child].lines[1].around(&outer), descending);
        }
        let space = &mut self.spaces[id];
        space.wanted = heights;
        space.phase = if descending { space.wanted.len().wrapping_neg() % LANES } else { 0 };
        for &table in &space.tables {
            self.tables[table].ready.clear();
            self.tables[table].covered = 0..0;
        }
    }
}

impl Frame<'_> {
    /// Puts a space that has no parent on the samples `part` of `spans`, with all of its heights wanted.
    /// With `reuse`, nothing is computed again if it is there already.
    pub(super) fn place(&mut self, id: SpaceId, spans: [Span; 3], part: Part, reuse: bool) -> Option<()> {
        let (kernel, spaces) = (self.plan.kernel(), &mut self.scratch.spaces);
        let (space, heights) = (&mut spaces.spaces[id], part[1].len());
        for (axis, part) in part.into_iter().enumerate() {
            space.changed[axis] = space.lines[axis].set(spans[axis], part);
        }
        if reuse && space.changed == [false; 3] {
            return Some(());
        }
        if let Err(large) = spaces.settle(kernel, id) {
            let node =
                spaces.spaces[large].tables.first().map_or(kernel.root, |&table| kernel.tables[table].node);
            return self.exceed("volume_size", self.env.limits.volume_size, node);
        }
        spaces.want(id, 0..heights, false);
        Some(())
    }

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

    fn compute_exports(&mut self, id: SpaceId, along: Along) -> Option<()> {
        self.sound()?;
        let stage = self.plan.kernel().spaces[id].exports[along as usize]?;
        let (layout, [nx, ny, nz]) = (self.plan.stage(stage), self.scratch.spaces.spaces[id].size());
        let count = if along == Along::Columns { nx * nz } else { ny };
        self.reserve(count.saturating_mul(layout.results.len()), self.plan.kernel().root)?;
        let exports = &mut self.scratch.spaces.spaces[id].exports[along as usize];
        exports.stride = count + LANES;
        exports.values.resize(exports.stride * layout.results.len(), 0.0);
        exports.hulls.clear();

        for first in (0..count).step_by(layout.capacity * LANES) {
            let lanes = (count - first).min(layout.capacity * LANES);
            let (arena, space) = (&self.scratch.arena, &mut self.scratch.spaces.spaces[id]);
            space.exports[along as usize].first = first;
            for &(axis, slot, _) in &layout.params {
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

    /// Refuses a buffer of more values than a volume may have. A batch's worth is always allowed.
    fn reserve(&mut self, values: usize, node: orogen_frontend::graph::NodeId) -> Option<()> {
        let limit = self.env.limits.volume_size;
        if values as u64 > limit.max(1 << 20) { self.exceed("volume_size", limit, node) } else { Some(()) }
    }

    /// Computes a table at some of its wanted heights, unless it is there.
    #[inline(always)]
    pub(super) fn need_table(&mut self, id: TableId, heights: &Range<usize>) -> Option<()> {
        let covered = &self.scratch.spaces.tables[id].covered;
        match covered.start <= heights.start && heights.end <= covered.end {
            true => Some(()),
            false => self.compute_table(id, heights),
        }
    }

    fn compute_table(&mut self, id: TableId, heights: &Range<usize>) -> Option<()> {
        self.sound()?;
        let definition = &self.plan.kernel().tables[id];
        let space = &self.scratch.spaces.spaces[definition.space];
        let ([nx, ny, nz], wanted, phase) = (space.size(), space.wanted.clone(), space.phase);
        if self.scratch.spaces.tables[id].ready.is_empty() {
            self.reserve((nx * nz).saturating_mul(ny + LANES), definition.node)?;
            let table = &mut self.scratch.spaces.tables[id];
            table.stride = ny + LANES;
            table.values.resize(nx * nz * table.stride, 0.0);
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

    fn store_window<T: Number>(&mut self, id: TableId, slot: Slot, [xs, ys, zs]: &Part, nx: usize) {
        let (values, table) = (self.scratch.arena.vectors::<T>(slot), &mut self.scratch.spaces.tables[id]);
        for (vector, [x, z]) in columns(xs, zs).enumerate() {
            let (row, values) =
                (&mut table.values[(x + nx * z) * table.stride..][ys.clone()], values.get(vector));
            match <&mut [f64; LANES]>::try_from(&mut *row) {
                Ok(row) => *row = values.map(Into::into),
                Err(_) => row.iter_mut().zip(values).for_each(|(to, from)| *to = from.into()),
            }
        }
    }

    /// Runs a stage over a box of at most 16 heights, in the lanes of `mask` or else in all.
    #[inline]
    pub(super) fn run_blocks(
        &mut self,
        space: SpaceId,
        stage: orogen_frontend::ir::StageId,
        part: &Part,
        mask: Option<&Masks>,
    ) -> Option<()> {
        let (vectors, heights) = (part[0].len() * part[2].len(), part[1].len());
        let slot = self.plan.stage(stage).mask;
        match mask {
            Some(mask) => self.arena().set(slot, *mask),
            None => {
                self.arena().set(slot, super::routines::words_below(vectors, u16::MAX >> (LANES - heights)))
            }
        }
        self.scratch.spaces.spaces[space].batch = part.clone();
        self.run(stage, vectors, vectors * heights)
    }
}

/// The `[x, z]` of each column of a box, in the order of its vectors.
#[inline(always)]
pub(super) fn columns(xs: &Range<usize>, zs: &Range<usize>) -> impl Iterator<Item = [usize; 2]> + use<> {
    let (first, end, mut next) = (xs.start, [xs.end, zs.end], [xs.start, zs.start]);
    std::iter::from_fn(move || {
        let column = (next[1] < end[1]).then_some(next);
        next = if next[0] + 1 == end[0] { [first, next[1] + 1] } else { [next[0] + 1, next[1]] };
        column
    })
}
