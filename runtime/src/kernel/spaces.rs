//! The positions of a kernel's spaces.

use std::ops::Range;

use cranelift_entity::PrimaryMap;
use orogen_frontend::limits::Limits;
use orogen_ir::{Along, Kernel, Op, Origin, SpaceId, StageId, TableId};

use super::Frame;
use super::arena::Masks;
use super::exports::Exports;
use super::interpolate::Footprint;
use super::line::{Line, Span};
use super::routines::words_below;
use super::tables::Table;
use crate::LANES;

/// A box of a space: the indices of its positions on x, y and z.
pub(super) type Part = [Range<usize>; 3];

/// The most positions on one axis. Each level of interpolation can double them.
const MAX_LINE: usize = 1 << 20;

/// How many doubles' worth of lines, tables and exports a kernel may hold in all. However low the limit is, there
/// is room for an ordinary chunk.
#[inline(always)]
fn allowance(limits: &Limits) -> u64 {
    limits.volume_size.max(1 << 23)
}

pub(super) struct Spaces {
    pub spaces: PrimaryMap<SpaceId, Space>,
    pub tables: PrimaryMap<TableId, Table>,
    /// The size of all their buffers, in doubles.
    held: u64,
    /// The positions that have been laid out, and not yet counted as work.
    laid: u64,
}

#[derive(Default)]
pub(super) struct Space {
    pub lines: [Line; 3],
    /// What the stage over its blocks is running on, one vector for each column, x fastest.
    pub batch: Part,
    /// Changes whenever the batch's columns do, or their positions. The layers of some columns come one after
    /// another, and share whatever is kept under this number. It is never 0 once the space is placed.
    pub epoch: u64,
    /// Indexed by [`Along`].
    pub exports: [Exports; 2],
    /// How the parent's last batch lay among these corners.
    pub footprint: Footprint,
    /// The heights that tables may be asked for.
    pub wanted: Range<usize>,
    /// Whether they will be asked for from the top.
    pub descending: bool,
    /// Which lines the last placement changed.
    changed: [bool; 3],
    all_corners: bool,
    /// Whether its heights' exports can depend on where its columns are.
    heights_interpolate: bool,
    children: Vec<SpaceId>,
    tables: Vec<TableId>,
}

impl Space {
    #[inline(always)]
    pub fn size(&self) -> [usize; 3] {
        let [x, y, z] = &self.lines;
        [x.positions.len(), y.positions.len(), z.positions.len()]
    }

    #[inline(always)]
    pub fn set_batch(&mut self, [xs, ys, zs]: &Part) {
        if self.batch[0] != *xs || self.batch[2] != *zs {
            (self.batch[0], self.batch[2]) = (xs.clone(), zs.clone());
            self.epoch += 1;
        }
        self.batch[1] = ys.clone();
    }

    /// The corners around a box of the parent.
    #[inline(always)]
    pub fn around(&self, [x, y, z]: &Part) -> Part {
        [self.lines[0].around(x), self.lines[1].around(y), self.lines[2].around(z)]
    }
}

impl Spaces {
    #[cold]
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
        Self { spaces, tables: kernel.tables.values().map(|_| Table::default()).collect(), held: 0, laid: 0 }
    }

    /// Frees the buffers of an outsize read, so that they do not count against the next.
    #[inline(always)]
    pub fn release(&mut self, kernel: &Kernel, limits: &Limits) {
        if self.held > allowance(limits) / 8 {
            *self = Self::new(kernel);
        }
    }

    /// Makes the next placement of every space a change.
    pub fn forget(&mut self) {
        for space in self.spaces.values_mut() {
            space.lines.iter_mut().for_each(|line| line.positions.clear());
        }
    }

    /// Drops what was computed over a space's old positions, and moves the spaces under it.
    fn settle(&mut self, kernel: &Kernel, id: SpaceId, allowance: u64) -> Result<(), SpaceId> {
        let space = &mut self.spaces[id];
        let changed = space.changed;
        space.exports[Along::Columns as usize].ready = false;
        space.exports[Along::Heights as usize].ready &= !changed[1] && !space.heights_interpolate;
        space.epoch += 1;
        for index in 0..self.spaces[id].children.len() {
            let child = self.spaces[id].children[index];
            let Some((_, cells)) = &kernel.spaces[child].parent else { continue };
            let Ok([outer, inner]) = self.spaces.get_disjoint_mut([id, child]) else { continue };
            let all_corners = (0..3).all(|axis| outer.lines[axis].is_corners(cells, axis));
            inner.changed = changed.map(|changed| changed || all_corners != inner.all_corners);
            inner.all_corners = all_corners;
            for axis in (0..3).filter(|&axis| inner.changed[axis]) {
                let (before, line) = (inner.lines[axis].room(), &mut inner.lines[axis]);
                line.derive(&outer.lines[axis], cells, axis, kernel.float, all_corners);
                self.held += (line.room() - before) as u64;
                self.laid += line.links.len() as u64;
            }
            if self.held > allowance || inner.size().iter().any(|&size| size > MAX_LINE) {
                return Err(child);
            }
            self.settle(kernel, child, allowance)?;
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
        space.descending = descending;
        space.tables.iter().for_each(|&table| self.tables[table].forget());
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
        if let Err(large) = spaces.settle(kernel, id, allowance(self.env.limits)) {
            let node = spaces.spaces[large]
                .tables
                .first()
                .map_or(kernel.origin, |&table| kernel.tables[table].origin);
            return self.exceed("volume_size", self.env.limits.volume_size, node);
        }
        spaces.want(id, 0..heights, false);
        let laid = std::mem::take(&mut spaces.laid);
        self.charge(laid)
    }

    /// Makes a table's or an export stage's buffer `len` long, unless the kernel would then hold too much.
    pub(super) fn resize(
        &mut self,
        buffer: impl Fn(&mut Spaces) -> &mut Vec<f64>,
        len: usize,
        node: Origin,
    ) -> Option<()> {
        let (limits, spaces) = (self.env.limits, &mut self.scratch.spaces);
        let growth = len.saturating_sub(buffer(spaces).capacity());
        spaces.held = spaces.held.saturating_add(growth as u64);
        if spaces.held > allowance(limits) {
            return self.exceed("volume_size", limits.volume_size, node);
        }
        let values = buffer(spaces);
        values.reserve_exact(len.saturating_sub(values.len()));
        values.resize(len, 0.0);
        Some(())
    }

    /// Runs a stage over a box of at most 16 heights, in the lanes of `mask` or else in all.
    #[inline(always)]
    pub(super) fn run_blocks(
        &mut self,
        space: SpaceId,
        stage: StageId,
        part: &Part,
        mask: Option<&Masks>,
    ) -> Option<()> {
        let (vectors, heights) = (part[0].len() * part[2].len(), part[1].len());
        let mask = mask.copied().unwrap_or_else(|| words_below(vectors, u16::MAX >> (LANES - heights)));
        self.arena().set(self.plan.stage(stage).mask, mask);
        self.scratch.spaces.spaces[space].set_batch(part);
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
