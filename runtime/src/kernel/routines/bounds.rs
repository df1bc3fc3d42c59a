//! Bounds over the box that is the batch of space 0.

use std::ops::Range;

use cranelift_entity::EntityRef;
use orogen_ir::{Along, Export, Inst, Interval, Kernel, Op, Role, SpaceId, TableId, Type};

use super::host::guarded;
use super::{Number, for_float};
use crate::LANES;
use crate::kernel::isa::Job;
use crate::kernel::spaces::{Part, Spaces};
use crate::kernel::tables::Survey;
use crate::kernel::{Frame, Routine, Site};

const UNKNOWN: [f64; 2] = [Interval::UNKNOWN.lo, Interval::UNKNOWN.hi];

pub(super) fn select(inst: &Inst, float: Type) -> Routine {
    Routine::plain(match inst.op {
        Op::ExportBounds(_) => of_export,
        Op::TableBounds(_) => for_float!(float, T => of_table::<T>),
        Op::CallBounds(..) => of_beardifier,
        Op::SplineBounds(_) => of_spline,
        Op::Widen(_) => for_float!(float, T => widened::<T>),
        Op::Low => for_float!(inst.ty, T => end::<T, 0>),
        _ => for_float!(inst.ty, T => end::<T, 1>),
    })
}

/// The box as it lies in a space.
fn part(kernel: &Kernel, spaces: &Spaces, space: SpaceId) -> Part {
    match kernel.spaces[space].parent {
        Some((parent, _)) if parent.index() == 0 => spaces.spaces[space].around(&spaces.spaces[parent].batch),
        Some((parent, _)) => spaces.spaces[space].around(&part(kernel, spaces, parent)),
        None => spaces.spaces[space].batch.clone(),
    }
}

/// The least and greatest of some values.
#[derive(Clone, Copy)]
struct Hull {
    lo: f64,
    hi: f64,
    /// NaN if any value is. It may also overflow, which only loses bounds that are of no use.
    sum: f64,
}

impl Hull {
    const EMPTY: Self = Self { lo: f64::INFINITY, hi: f64::NEG_INFINITY, sum: 0.0 };

    #[inline(always)]
    fn with(self, values: &[f64]) -> Self {
        values.iter().fold(self, |Self { lo, hi, sum }, &value| Self {
            lo: if value < lo { value } else { lo },
            hi: if value > hi { value } else { hi },
            sum: sum + value,
        })
    }

    #[inline(always)]
    fn ends(self) -> [f64; 2] {
        if self.sum.is_nan() { UNKNOWN } else { Interval::enclose(self.lo, self.hi).ends() }
    }
}

extern "C" fn of_export(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let Op::ExportBounds(export) = site.op else { return };
    let bounds = export_bounds(frame, export).unwrap_or(UNKNOWN);
    frame.arena().set(site.out, bounds);
}

#[inline(always)]
fn export_bounds(frame: &mut Frame<'_>, export: Export) -> Option<[f64; 2]> {
    /// How many ranges of heights are kept for each export. They serve chunk after chunk.
    const RANGES: usize = 64;

    frame.need_exports(export.space, export.along)?;
    let (kernel, spaces) = (frame.plan.kernel(), &mut frame.scratch.spaces);
    let (index, key) = match export.along {
        Along::Columns => (export.index as usize, spaces.spaces[SpaceId::new(0)].epoch),
        Along::Heights => {
            let Range { start, end } = match export.space.index() {
                0 => spaces.spaces[export.space].batch[1].clone(),
                _ => part(kernel, spaces, export.space)[1].clone(),
            };
            let range = (start + start / LANES + 3 * end) % RANGES;
            (export.index as usize * RANGES + range, (start as u64) << 32 | end as u64)
        }
    };
    match spaces.spaces[export.space].exports[export.along as usize].hulls.get(index) {
        Some(&(known, hull)) if known == key => Some(hull),
        _ => Some(new_export_bounds(kernel, spaces, export, index, key)),
    }
}

#[inline(never)]
fn new_export_bounds(
    kernel: &Kernel,
    spaces: &mut Spaces,
    export: Export,
    index: usize,
    key: u64,
) -> [f64; 2] {
    let [xs, ys, zs] = part(kernel, spaces, export.space);
    let space = &mut spaces.spaces[export.space];
    let ([nx, _, _], exports) = (space.size(), &mut space.exports[export.along as usize]);
    let values = exports.row(export.index);
    let hull = match export.along {
        Along::Heights => Hull::EMPTY.with(&values[ys]).ends(),
        Along::Columns => zs.fold(Hull::EMPTY, |hull, z| hull.with(&values[nx * z..][xs.clone()])).ends(),
    };
    exports.hulls.resize(exports.hulls.len().max(index + 1), (0, UNKNOWN));
    exports.hulls[index] = (key, hull);
    hull
}

extern "C" fn of_table<T: Number>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let (Op::TableBounds(table), Role::Blocks(parent)) = (site.op, site.role) else { return };
    let [lo, hi] = table_bounds::<T>(frame, table, parent).unwrap_or(UNKNOWN);
    let out = frame.arena().vectors(site.out);
    out.set_lane(0, 0, lo);
    out.set_lane(0, 1, hi);
}

#[inline(always)]
fn table_bounds<T: Number>(frame: &mut Frame<'_>, id: TableId, parent: SpaceId) -> Option<[f64; 2]> {
    let (definition, spaces) = (&frame.plan.kernel().tables[id], &frame.scratch.spaces);
    let (outer, profile) = (&spaces.spaces[parent], &spaces.tables[id].profile);
    let heights = spaces.spaces[definition.space].lines[1].around(&outer.batch[1]);
    if profile.epoch != outer.epoch
        || heights.start < profile.heights.start
        || profile.heights.end < heights.end
    {
        survey(frame, id, parent, &heights)?;
    }
    let profile = &frame.scratch.spaces.tables[id].profile;
    let (lows, highs) = (&profile.lows[heights.clone()], &profile.highs[heights]);
    let (mut lo, mut hi, mut height) = (lows[0], highs[0], 1);
    while let (Some(&low), Some(&high)) = (lows.get(height), highs.get(height)) {
        (lo, hi, height) = (if low < lo { low } else { lo }, if high > hi { high } else { hi }, height + 1);
    }
    Some(Interval::new(lo, hi).widen(T::TYPE, definition.lattice.size[1]).ends())
}

#[inline(never)]
fn survey(frame: &mut Frame<'_>, id: TableId, parent: SpaceId, heights: &Range<usize>) -> Option<()> {
    frame.need_table(id, heights)?;
    let Spaces { spaces, tables, .. } = &mut frame.scratch.spaces;
    let (outer, inner, table) =
        (&spaces[parent], &spaces[frame.plan.kernel().tables[id].space], &mut tables[id]);
    let [xs, _, zs] = inner.around(&outer.batch);
    table.profile.epoch = outer.epoch;
    Survey { table, columns: [xs, zs], width: inner.size()[0] }.run_wide(frame.plan.simd());
    Some(())
}

extern "C" fn of_beardifier(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let (Op::CallBounds(_, space), kernel) = (site.op, frame.plan.kernel()) else { return };
    let (part, lines) =
        (part(kernel, &frame.scratch.spaces, space), &frame.scratch.spaces.spaces[space].lines);
    // Corners beyond the 32-bit coordinates wrap, and are then no box.
    let corner = |index: fn(&Range<usize>) -> usize| {
        let [x, y, z] = [0, 1, 2].map(|axis| i32::try_from(lines[axis].positions[index(&part[axis])]).ok());
        Some([x?, y?, z?])
    };
    let corners = corner(|part| part.start).zip(corner(|part| part.end - 1));
    let bounds = guarded(frame, |frame| {
        let (min, max) = corners?;
        let [lo, hi] = frame.env.hooks.beardifier.as_ref()?.bounds(min, max)?;
        (lo <= hi).then(|| Interval::enclose(kernel.float.round(lo), kernel.float.round(hi)).ends())
    });
    frame.arena().set(site.out, bounds.flatten().unwrap_or(UNKNOWN));
}

extern "C" fn of_spline(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let (Op::SplineBounds(tree), arena) = (site.op, frame.arena()) else { return };
    let operand = |operand: u32| {
        Interval::new(0, 1).map(|end| arena.get::<f32>(site.args[2 * operand as usize + end]).into())
    };
    let Interval { lo, hi } =
        frame.plan.kernel().pool.splines[tree].bounds(&operand).map(|end| Type::F32.round(end));
    arena.set(site.out, Interval::enclose(lo, hi).ends());
}

extern "C" fn widened<T: Number>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let (Op::Widen(cell_height), arena) = (site.op, frame.arena()) else { return };
    let [lo, hi] = [0, 1].map(|end| arena.get::<T>(site.first[end]).into());
    arena.set(site.out, Interval::enclose(lo, hi).widen(T::TYPE, cell_height).ends());
}

extern "C" fn end<T: Number, const END: usize>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    frame.arena().set(site.out, T::narrow(frame.arena().get::<[f64; 2]>(site.first[0])[END]));
}
