//! Bounds over the box that is the batch of space 0.

use std::ops::Range;

use orogen_ir::{
    Along, Axes, CallTarget, EVERYWHERE, Export, Interval, Kernel, Op, Role, SpaceId, TableId, Type,
    bounds_of,
};

use crate::LANES;
use crate::exec::exports::{self, KnownHull};
use crate::exec::spaces::{Part, Spaces, root};
use crate::exec::{Frame, Outcome, tables};
use crate::hooks::HookRef;
use crate::plan::{Site, Slot};
use crate::real::Number;

/// How many ranges of heights have their bounds kept for each export. They serve chunk after chunk.
const KEPT_RANGES: usize = 64;

/// The box as it lies in a space.
fn part(kernel: &Kernel, spaces: &Spaces, space: SpaceId) -> Part {
    match kernel.spaces[space].parent {
        Some((parent, _)) if parent == root() => spaces[space].around(&spaces[root()].batch),
        Some((parent, _)) => spaces[space].around(&part(kernel, spaces, parent)),
        None => spaces[space].batch.clone(),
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
    fn bounds(self) -> Interval {
        if self.sum.is_nan() { Interval::UNKNOWN } else { Interval::enclose(self.lo, self.hi) }
    }
}

pub(super) fn of_export(site: &Site, frame: &mut Frame<'_>, _: usize) -> Outcome {
    let Op::ExportBounds(export) = site.op else { unreachable!() };
    exports::require(frame, export.space, export.along)?;
    let kernel = frame.plan.kernel();
    let spaces = &mut frame.scratch.spaces;
    let (index, key) = match export.along {
        Along::Columns => (export.index as usize, spaces[root()].epoch),
        Along::Heights => {
            let Range { start, end } = match export.space {
                space if space == root() => spaces[root()].batch[1].clone(),
                space => part(kernel, spaces, space)[1].clone(),
            };
            // Any hash is correct. This one steps by an odd number from each layer of 16 heights to the next, so
            // the layers of a chunk never collide.
            let hash = start + start / LANES + 3 * end;
            (export.index as usize * KEPT_RANGES + hash % KEPT_RANGES, (start as u64) << 32 | end as u64)
        }
    };
    let bounds = match spaces[export.space].exports(export.along).hulls.get(index) {
        Some(known) if known.key == key => known.bounds,
        _ => find_export_bounds(kernel, spaces, export, index, key),
    };
    frame.arena().set(site.out, bounds);
    Ok(())
}

/// Goes through an export's values in the box, and keeps their bounds at `index`.
#[inline(never)]
fn find_export_bounds(
    kernel: &Kernel,
    spaces: &mut Spaces,
    export: Export,
    index: usize,
    key: u64,
) -> Interval {
    let [xs, ys, zs] = part(kernel, spaces, export.space);
    let width = spaces[export.space].width();
    let exports = spaces[export.space].exports_mut(export.along);
    let values = exports.row(export.index);
    let hull = match export.along {
        Along::Heights => Hull::EMPTY.with(&values[ys]),
        Along::Columns => zs.fold(Hull::EMPTY, |hull, z| hull.with(&values[width * z..][xs.clone()])),
    };
    let bounds = hull.bounds();
    exports.hulls.resize(exports.hulls.len().max(index + 1), KnownHull { key: 0, bounds: Interval::UNKNOWN });
    exports.hulls[index] = KnownHull { key, bounds };
    bounds
}

pub(super) fn of_table<T: Number>(site: &Site, frame: &mut Frame<'_>, _: usize) -> Outcome {
    let (Op::TableBounds(id), Role::Blocks(parent)) = (site.op, site.role) else { unreachable!() };
    let table = &frame.plan.kernel().tables[id];
    let spaces = &frame.scratch.spaces;
    let heights = spaces[table.space].lines[1].around(&spaces[parent].batch[1]);
    let envelope = &spaces[id].envelope;
    if envelope.epoch != spaces[parent].epoch
        || heights.start < envelope.heights.start
        || envelope.heights.end < heights.end
    {
        envelop(frame, id, parent, &heights)?;
    }

    let envelope = &frame.scratch.spaces[id].envelope;
    let lows = &envelope.lows[heights.clone()];
    let highs = &envelope.highs[heights];
    let mut corners = Interval::new(lows[0], highs[0]);
    // There are only a few heights, and in this form the compiler does not unroll the loop for many.
    let mut height = 1;
    while let (Some(&low), Some(&high)) = (lows.get(height), highs.get(height)) {
        corners.lo = if low < corners.lo { low } else { corners.lo };
        corners.hi = if high > corners.hi { high } else { corners.hi };
        height += 1;
    }
    let bounds = corners.widen(T::TYPE, table.lattice.size[1]);
    let out = frame.arena().vectors(site.out);
    out.set_lane(0, 0, bounds.lo);
    out.set_lane(0, 1, bounds.hi);
    Ok(())
}

/// Makes a table's envelope around the batch of `parent`, over `heights` at least.
#[inline(never)]
fn envelop(frame: &mut Frame<'_>, id: TableId, parent: SpaceId, heights: &Range<usize>) -> Outcome {
    tables::require(frame, id, heights)?;
    let Spaces { spaces, tables, .. } = &mut frame.scratch.spaces;
    let corners = &spaces[frame.plan.kernel().tables[id].space];
    let [xs, _, zs] = corners.around(&spaces[parent].batch);
    let table = &mut tables[id];
    table.envelope.epoch = spaces[parent].epoch;
    frame.plan.simd().vectorised(
        #[inline(always)]
        |_| table.envelop(&xs, &zs, corners.width()),
    );
    Ok(())
}

pub(super) fn of_call(site: &Site, frame: &mut Frame<'_>, _: usize) -> Outcome {
    let Op::CallBounds(callee, space) = site.op else { unreachable!() };
    let kernel = frame.plan.kernel();
    let spaces = &frame.scratch.spaces;
    let bounds = match &kernel.pool.callees[callee].target {
        CallTarget::Hook(id) => match (frame.env.hooks.find(*id), corners(kernel, spaces, space)) {
            (Some(HookRef::Field(field)), Some([min, max])) => {
                Interval::claimed(kernel.float, frame.meter.call_host(|| field.bounds(min, max))?)
            }
            _ => Interval::UNKNOWN,
        },
        CallTarget::Function(function) => {
            let arena = &frame.scratch.arena;
            let end = |slot| match kernel.float {
                Type::F32 => arena.get::<f32>(slot).into(),
                _ => arena.get::<f64>(slot),
            };
            let child = |&[lo, hi]: &[Slot; 2]| Interval::enclose(end(lo), end(hi));
            let children = &mut frame.scratch.calls.bounds;
            children.clear();
            children.extend(site.args.as_chunks().0.iter().map(child));
            frame.meter.call_host(|| {
                // A call that reads no coordinate may be one expression in several spaces.
                let corners = (function.axes() != Axes::NONE).then(|| corners(kernel, spaces, space));
                bounds_of(&**function, kernel.float, corners.flatten().unwrap_or(EVERYWHERE), children)
            })?
        }
    };
    frame.arena().set(site.out, bounds);
    Ok(())
}

/// The least and greatest block of the box as it lies in a space. Corners beyond the 32-bit coordinates wrap, and
/// are then no box.
fn corners(kernel: &Kernel, spaces: &Spaces, space: SpaceId) -> Option<[[i32; 3]; 2]> {
    let part = part(kernel, spaces, space);
    let lines = &spaces[space].lines;
    let corner = |index: fn(&Range<usize>) -> usize| {
        let [x, y, z] = [0, 1, 2].map(|axis| i32::try_from(lines[axis].positions[index(&part[axis])]).ok());
        Some([x?, y?, z?])
    };
    Some([corner(|part| part.start)?, corner(|part| part.end - 1)?])
}

pub(super) fn of_spline(site: &Site, frame: &mut Frame<'_>, _: usize) -> Outcome {
    let Op::SplineBounds(tree) = site.op else { unreachable!() };
    let arena = frame.arena();
    let operand = |operand: u32| {
        let [lo, hi] = site.args.as_chunks().0[operand as usize];
        Interval::new(lo, hi).map(|end| arena.get::<f32>(end).into())
    };
    let bounds = frame.plan.kernel().pool.splines[tree].bounds(&operand).map(|end| Type::F32.round(end));
    arena.set(site.out, Interval::enclose(bounds.lo, bounds.hi));
    Ok(())
}

pub(super) fn widened<T: Number>(site: &Site, frame: &mut Frame<'_>, _: usize) -> Outcome {
    let Op::Widen(cell_height) = site.op else { unreachable!() };
    let arena = frame.arena();
    let [lo, hi, _] = site.first;
    let corners = Interval::enclose(arena.get::<T>(lo).into(), arena.get::<T>(hi).into());
    arena.set(site.out, corners.widen(T::TYPE, cell_height));
    Ok(())
}
