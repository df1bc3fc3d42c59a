//! Bounds over the box that is the batch of space 0.

use std::ops::Range;

use cranelift_entity::EntityRef;
use orogen_frontend::ir::{Along, Export, Inst, Kernel, Op, SpaceId, TableId, Type, UNKNOWN, enclose, widen};

use super::host::guarded;
use super::{Number, for_float};
use crate::kernel::spaces::{Part, Spaces, columns};
use crate::kernel::{Frame, Routine, Site};

pub(super) fn select(inst: &Inst, float: Type) -> Routine {
    Routine::plain(match inst.op {
        Op::ExportBounds(_) => of_export,
        Op::TableBounds(_) => for_float!(float, T => of_table::<T>),
        Op::BeardifierBounds(_) => of_beardifier,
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
        if self.sum.is_nan() { UNKNOWN } else { enclose(self.lo, self.hi) }
    }
}

extern "C" fn of_export(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let Op::ExportBounds(export) = site.op else { return };
    let bounds = export_bounds(frame, export).unwrap_or(UNKNOWN);
    frame.arena().set(site.out, bounds);
}

#[inline(always)]
fn export_bounds(frame: &mut Frame<'_>, export: Export) -> Option<[f64; 2]> {
    frame.need_exports(export.space, export.along)?;
    let [xs, ys, zs] = part(frame.plan.kernel(), &frame.scratch.spaces, export.space);
    let space = &mut frame.scratch.spaces.spaces[export.space];
    let ([nx, _, _], exports) = (space.size(), &mut space.exports[export.along as usize]);
    if export.along == Along::Heights {
        return Some(Hull::EMPTY.with(&exports.row(export.index)[ys]).ends());
    }
    // The layers of a group of columns come one after another.
    let (index, key) = (export.index as usize, [xs, zs]);
    if exports.hulls.len() <= index {
        exports.hulls.resize(index + 1, ([0..0, 0..0], UNKNOWN));
    }
    if exports.hulls[index].0 != key {
        let ([xs, zs], values) = (&key, exports.row(export.index));
        let hull = zs.clone().fold(Hull::EMPTY, |hull, z| hull.with(&values[nx * z..][xs.clone()]));
        exports.hulls[index] = (key, hull.ends());
    }
    Some(exports.hulls[index].1)
}

extern "C" fn of_table<T: Number>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let Op::TableBounds(table) = site.op else { return };
    let bounds = table_bounds::<T>(frame, table).unwrap_or(UNKNOWN);
    frame.arena().set(site.out, bounds);
}

#[inline(always)]
fn table_bounds<T: Number>(frame: &mut Frame<'_>, id: TableId) -> Option<[f64; 2]> {
    let definition = &frame.plan.kernel().tables[id];
    let [xs, ys, zs]: [Range<usize>; 3] = part(frame.plan.kernel(), &frame.scratch.spaces, definition.space);
    frame.need_table(id, &ys)?;
    let (table, [nx, _, _]) =
        (&frame.scratch.spaces.tables[id], frame.scratch.spaces.spaces[definition.space].size());
    let row = |[x, z]: [usize; 2]| &table.values[(x + nx * z) * table.stride..][ys.clone()];
    let hull = columns(&xs, &zs).fold(Hull::EMPTY, |hull, column| hull.with(row(column)));
    Some(widen(hull.ends(), T::TYPE, definition.cells.size[1]))
}

extern "C" fn of_beardifier(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let (Op::BeardifierBounds(space), kernel) = (site.op, frame.plan.kernel()) else { return };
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
        (lo <= hi).then(|| enclose(kernel.float.round(lo), kernel.float.round(hi)))
    });
    frame.arena().set(site.out, bounds.flatten().unwrap_or(UNKNOWN));
}

extern "C" fn of_spline(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let (Op::SplineBounds(tree), arena) = (site.op, frame.arena()) else { return };
    let operand =
        |operand: u32| [0, 1].map(|end| arena.get::<f32>(site.args[2 * operand as usize + end]).into());
    let [lo, hi] = frame.plan.kernel().pool.splines[tree].bounds(&operand).map(|end| Type::F32.round(end));
    arena.set(site.out, enclose(lo, hi));
}

extern "C" fn widened<T: Number>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let (Op::Widen(cell_height), arena) = (site.op, frame.arena()) else { return };
    let [lo, hi] = [0, 1].map(|end| arena.get::<T>(site.first[end]).into());
    arena.set(site.out, widen(enclose(lo, hi), T::TYPE, cell_height));
}

extern "C" fn end<T: Number, const END: usize>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    frame.arena().set(site.out, T::narrow(frame.arena().get::<[f64; 2]>(site.first[0])[END]));
}
