//! The positions of a kernel's spaces.

use std::ops::{Index, IndexMut, Range};

use cranelift_entity::PrimaryMap;
use orogen_ir::{Along, Kernel, Op, Origin, SpaceId, StageId, TableId};

use super::exports::Exports;
use super::interpolate::Footprint;
use super::line::{Line, Span, corner_columns};
use super::meter::Meter;
use super::picks::Picks;
use super::tables::TableState;
use super::{Frame, Outcome, ReadLimits};
use crate::lanes::{LANES, Masks, words_below};

/// A box of a space: the indices of its positions on x, y and z.
pub(crate) type Part = [Range<usize>; 3];

/// The space that a volume is read over.
#[inline(always)]
pub(crate) fn root() -> SpaceId {
    SpaceId::from_u32(0)
}

/// The most positions on one axis. Each level of interpolation can double them.
const MAX_LINE: usize = 1 << 20;

/// The doubles that a kernel may hold however low the limit is, which is ample for an ordinary chunk.
const LEAST_ALLOWANCE: u64 = 1 << 23;

/// Buffers are kept for the next read while they take at most one part in this many of the allowance.
const KEPT_SHARE: u64 = 8;

/// How many doubles' worth of lines, tables and exports a kernel may hold in all.
#[inline(always)]
fn allowance(limits: &ReadLimits) -> u64 {
    limits.volume_size.max(LEAST_ALLOWANCE)
}

/// Every space and table of a kernel, indexed by their ids.
pub(crate) struct Spaces {
    pub(super) spaces: PrimaryMap<SpaceId, SpaceState>,
    pub(super) tables: PrimaryMap<TableId, TableState>,
    pub(super) held: Held,
    /// The positions that have been placed among corners, and not yet counted as work.
    uncharged: u64,
}

/// The size of all the buffers of a kernel's spaces and tables, in doubles.
pub(super) struct Held(u64);

#[derive(Default)]
pub(crate) struct SpaceState {
    pub(super) lines: [Line; 3],
    /// What the stage over its blocks is running on, one vector for each column, x fastest.
    pub(super) batch: Part,
    /// Changes whenever the batch's columns do, or their positions. The layers of some columns come one after
    /// another, and share whatever is kept under this number. It is never 0 once the space is placed.
    pub(super) epoch: u64,
    pub(super) column_exports: Exports,
    pub(super) height_exports: Exports,
    /// How the parent's last batch lay among these corners.
    pub(super) footprint: Footprint,
    /// The heights that tables may be asked for.
    pub(super) wanted: Range<usize>,
    /// The order in which they will be asked for.
    pub(super) direction: Direction,
    /// The blocks at which its tables are computed, if the kernel's filter is over it.
    pub picks: Picks,
    /// Which lines the last placement changed.
    changed: [bool; 3],
    /// Whether every position of its parent is a corner.
    all_corners: bool,
    /// Whether its heights' exports can depend on where its columns are.
    heights_interpolate: bool,
    children: Vec<SpaceId>,
    tables: Vec<TableId>,
}

/// The order in which heights are read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Direction {
    #[default]
    Upward,
    Downward,
}

/// What becomes of a space's exports and tables if it is placed where it already is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IfUnmoved {
    Keep,
    Recompute,
}

/// A space that came to more positions than a kernel may hold.
struct TooLarge(SpaceId);

impl SpaceState {
    #[inline(always)]
    pub fn size(&self) -> [usize; 3] {
        let [x, y, z] = &self.lines;
        [x.positions.len(), y.positions.len(), z.positions.len()]
    }

    /// The number of its positions on x.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.lines[0].positions.len()
    }

    #[inline(always)]
    pub fn set_batch(&mut self, [xs, ys, zs]: &Part) {
        if self.batch[0] != *xs || self.batch[2] != *zs {
            self.batch[0] = xs.clone();
            self.batch[2] = zs.clone();
            self.epoch += 1;
        }
        self.batch[1] = ys.clone();
    }

    /// The corners around a box of the parent.
    #[inline(always)]
    pub(super) fn around(&self, [x, y, z]: &Part) -> Part {
        [self.lines[0].around(x), self.lines[1].around(y), self.lines[2].around(z)]
    }

    /// The columns at the corners of the cell around a column of the parent, indexed by `x + 2 * z`.
    #[inline(always)]
    pub fn columns_around(&self, [x, z]: [usize; 2]) -> [u32; 4] {
        corner_columns(&self.lines[0].links[x], &self.lines[2].links[z], self.width() as u32)
    }

    /// Lists the lowest of the parent's heights in each cell that has any below `top`, and then `top`. The parent's
    /// heights must have no gaps.
    pub fn cell_floors(&self, top: usize, floors: &mut Vec<usize>) {
        floors.clear();
        floors.push(0);
        let mut floor = 0;
        for cell in self.lines[1].links[..top].chunk_by(|a, b| a.near == b.near) {
            floor += cell.len();
            floors.push(floor);
        }
    }

    #[inline(always)]
    pub(super) fn exports(&self, along: Along) -> &Exports {
        match along {
            Along::Columns => &self.column_exports,
            Along::Heights => &self.height_exports,
        }
    }

    #[inline(always)]
    pub(super) fn exports_mut(&mut self, along: Along) -> &mut Exports {
        match along {
            Along::Columns => &mut self.column_exports,
            Along::Heights => &mut self.height_exports,
        }
    }
}

macro_rules! indexed {
    ($($id:ty => $field:ident: $state:ty;)*) => {$(
        impl Index<$id> for Spaces {
            type Output = $state;

            #[inline(always)]
            fn index(&self, id: $id) -> &$state {
                &self.$field[id]
            }
        }

        impl IndexMut<$id> for Spaces {
            #[inline(always)]
            fn index_mut(&mut self, id: $id) -> &mut $state {
                &mut self.$field[id]
            }
        }
    )*};
}

indexed! {
    SpaceId => spaces: SpaceState;
    TableId => tables: TableState;
}

impl Spaces {
    #[cold]
    pub(super) fn new(kernel: &Kernel) -> Self {
        let mut spaces: PrimaryMap<SpaceId, _> =
            kernel.spaces.values().map(|_| SpaceState::default()).collect();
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
        let tables = kernel.tables.values().map(|_| TableState::default()).collect();
        Self { spaces, tables, held: Held(0), uncharged: 0 }
    }

    /// Frees the buffers of an outsize read, so that they do not count against the next.
    #[inline(always)]
    pub(super) fn release(&mut self, kernel: &Kernel, limits: &ReadLimits) {
        if self.held.0 > allowance(limits) / KEPT_SHARE {
            *self = Self::new(kernel);
        }
    }

    /// Makes the next placement of every space a change.
    pub(super) fn forget(&mut self) {
        for space in self.spaces.values_mut() {
            space.lines.iter_mut().for_each(|line| line.positions.clear());
        }
    }

    /// Drops what was computed over a space's old positions, and moves the spaces under it. The depth of the
    /// recursion is within `Limits::region_nesting`.
    fn follow_move(&mut self, kernel: &Kernel, id: SpaceId, allowance: u64) -> Result<(), TooLarge> {
        let space = &mut self[id];
        let changed = space.changed;
        space.column_exports.ready = false;
        space.height_exports.ready &= !changed[1] && !space.heights_interpolate;
        space.epoch += 1;
        for index in 0..self[id].children.len() {
            let child = self[id].children[index];
            let Some((_, lattice)) = &kernel.spaces[child].parent else { continue };
            let Ok([outer, inner]) = self.spaces.get_disjoint_mut([id, child]) else { continue };
            let all_corners = (0..3).all(|axis| outer.lines[axis].is_corners(lattice, axis));
            inner.changed = changed.map(|changed| changed || all_corners != inner.all_corners);
            inner.all_corners = all_corners;
            for axis in (0..3).filter(|&axis| inner.changed[axis]) {
                let line = &mut inner.lines[axis];
                let before = line.room();
                line.derive(&outer.lines[axis], lattice, axis, kernel.float, all_corners);
                self.held.0 += (line.room() - before) as u64;
                self.uncharged += line.links.len() as u64;
            }
            if self.held.0 > allowance || inner.size().iter().any(|&size| size > MAX_LINE) {
                return Err(TooLarge(child));
            }
            self.follow_move(kernel, child, allowance)?;
        }
        Ok(())
    }

    /// Says which heights of a space will be read, and in what order. Its tables start afresh.
    pub fn want(&mut self, id: SpaceId, heights: Range<usize>, direction: Direction) {
        // Exports are computed for every height at once, so the tables that they read are wanted whole.
        let outer = if self[id].heights_interpolate { 0..self[id].size()[1] } else { heights.clone() };
        for index in 0..self[id].children.len() {
            let child = self[id].children[index];
            self.want(child, self[child].lines[1].around(&outer), direction);
        }
        let space = &mut self.spaces[id];
        space.wanted = heights;
        space.direction = direction;
        space.picks.clear();
        space.tables.iter().for_each(|&table| self.tables[table].forget());
    }
}

impl Held {
    /// Makes a table's or an export stage's buffer `len` long, unless the kernel would then hold too much.
    pub fn resize(
        &mut self,
        values: &mut Vec<f64>,
        len: usize,
        meter: &mut Meter<'_>,
        origin: Origin,
    ) -> Outcome {
        self.0 = self.0.saturating_add(len.saturating_sub(values.capacity()) as u64);
        if self.0 > allowance(meter.limits) {
            return Err(meter.exceed("volume_size", meter.limits.volume_size, origin));
        }
        values.reserve_exact(len.saturating_sub(values.len()));
        values.resize(len, 0.0);
        Ok(())
    }
}

/// Puts a space that has no parent on the samples `part` of `spans`, with all of its heights wanted.
pub(crate) fn place(
    frame: &mut Frame<'_>,
    id: SpaceId,
    spans: [Span; 3],
    part: Part,
    unmoved: IfUnmoved,
) -> Outcome {
    let kernel = frame.plan.kernel();
    let spaces = &mut frame.scratch.spaces;
    let heights = 0..part[1].len();
    let space = &mut spaces[id];
    for (axis, part) in part.into_iter().enumerate() {
        space.changed[axis] = space.lines[axis].set(spans[axis], part);
    }
    if unmoved == IfUnmoved::Keep && space.changed == [false; 3] {
        return Ok(());
    }
    if let Err(TooLarge(large)) = spaces.follow_move(kernel, id, allowance(frame.env.limits)) {
        let origin = spaces[large].tables.first().map_or(kernel.origin, |&table| kernel.tables[table].origin);
        return Err(frame.meter.exceed("volume_size", frame.env.limits.volume_size, origin));
    }
    spaces.want(id, heights, Direction::Upward);
    frame.meter.charge(std::mem::take(&mut spaces.uncharged))
}

/// Runs a stage over a box of at most 16 heights, in the lanes of `mask` or else in all.
#[inline(always)]
pub(crate) fn run_blocks(
    frame: &mut Frame<'_>,
    space: SpaceId,
    stage: StageId,
    part: &Part,
    mask: Option<&Masks>,
) -> Outcome {
    let vectors = part[0].len() * part[2].len();
    let heights = part[1].len();
    let mask = mask.copied().unwrap_or_else(|| words_below(vectors, u16::MAX >> (LANES - heights)));
    frame.arena().set(frame.plan.stage(stage).mask, mask);
    frame.scratch.spaces[space].set_batch(part);
    frame.run(stage, vectors, vectors * heights)
}

/// The `[x, z]` of each column of a box, in the order of its vectors.
#[inline(always)]
pub(crate) fn columns(xs: &Range<usize>, zs: &Range<usize>) -> impl Iterator<Item = [usize; 2]> + use<> {
    let Range { start: x_start, end: x_end } = *xs;
    let z_end = zs.end;
    let mut next = [x_start, zs.start];
    std::iter::from_fn(move || {
        let [x, z] = next;
        next = if x + 1 == x_end { [x_start, z + 1] } else { [x + 1, z] };
        (z < z_end).then_some([x, z])
    })
}
