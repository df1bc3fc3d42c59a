//! Brings what other stages computed into a batch: exports, and interpolated tables.

use std::marker::PhantomData;

use orogen_ir::{Along, Inst, Op, Role, Stage, TableId, Type};

use super::{Element, Number, for_float, positions, wanted};
use crate::kernel::arena::Masks;
use crate::kernel::interpolate::Corners;
use crate::kernel::isa::{Wide, lanewise};
use crate::kernel::line::{Link, Span, fraction};
use crate::kernel::spaces::columns;
use crate::kernel::{Frame, Routine, Scratch, Site};
use crate::simd::Isa;
use crate::{LANES, Simd};

pub(super) fn select(stage: &Stage, inst: &Inst, simd: Simd) -> Routine {
    match (inst.op, inst.ty) {
        (Op::Import(_), Type::Mask) => Routine::plain(import_mask),
        (Op::Import(_), Type::I32) => Routine::wide::<Import<i32>>(simd),
        (op, ty) => for_float!(ty, T => match op {
            Op::Import(_) => Routine::wide::<Import<T>>(simd),
            Op::Interpolate(_) if matches!(stage.role, Role::Blocks(_)) => Routine::wide::<Interpolate<T>>(simd),
            Op::Interpolate(_) => Routine::plain(interpolate_export::<T>),
            _ if inst.lanes => Routine::plain(interpolate_points::<T, true>),
            _ => Routine::plain(interpolate_points::<T, false>),
        }),
    }
}

struct Import<T>(PhantomData<T>);

impl<T: Element> Wide for Import<T> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        let Op::Import(export) = site.op else { return };
        let Some(()) = frame.need_exports(export.space, export.along) else { return };
        let (space, values) = (&frame.scratch.spaces.spaces[export.space], frame.export(export));
        let ([xs, ys, zs], [nx, _, _], out) =
            (&space.batch, space.size(), frame.arena().vectors::<T>(site.out));
        if export.along == Along::Heights {
            let values = &values[ys.start..][..LANES];
            let lanes = lanewise(|lane| T::narrow(values[lane]));
            return (0..if site.out.repeats { 1 } else { vectors }).for_each(|vector| out.set(vector, lanes));
        }
        let mut vector = 0;
        for z in zs.clone() {
            for &value in &values[nx * z..][xs.clone()] {
                out.set(vector, [T::narrow(value); LANES]);
                vector += 1;
            }
        }
    }
}

extern "C" fn import_mask(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let Op::Import(export) = site.op else { return };
    let Some(()) = frame.need_exports(export.space, export.along) else { return };
    let (space, values) = (&frame.scratch.spaces.spaces[export.space], frame.export(export));
    let ([xs, ys, zs], [nx, _, _], mut masks) = (&space.batch, space.size(), Masks::default());
    match export.along {
        Along::Heights => {
            masks.fill(values[ys.clone()].iter().rfold(0, |word, &holds| word << 1 | u16::from(holds != 0.0)))
        }
        Along::Columns => {
            for (word, [x, z]) in masks.iter_mut().zip(columns(xs, zs)) {
                *word = if values[x + nx * z] != 0.0 { u16::MAX } else { 0 };
            }
        }
    }
    frame.arena().set(site.out, masks);
}

/// Refuses cells so tall that adding up to a block is more work than a sample may be.
#[inline(always)]
fn charge_steps(
    frame: &mut Frame<'_>,
    id: TableId,
    heights: std::ops::Range<usize>,
    columns: usize,
) -> Option<()> {
    let table = &frame.plan.kernel().tables[id];
    if table.lattice.size[1] <= 256 || table.lattice.interpolation != orogen_ir::Interpolation::Accumulate {
        return Some(());
    }
    let links = &frame.scratch.spaces.spaces[table.space].lines[1].links[heights];
    let steps = links.iter().map(|link| u64::from(link.offset - link.start));
    let (most, all, limit) = (steps.clone().max()?, steps.sum::<u64>(), frame.env.limits.work_per_sample);
    if most > limit {
        frame.exceed("work_per_sample", limit, table.origin)
    } else {
        frame.charge(all * columns as u64)
    }
}

struct Interpolate<T>(PhantomData<T>);

impl<T: Number> Wide for Interpolate<T> {
    #[inline(always)]
    fn run<I: Isa>(isa: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        let (Op::Interpolate(id), Role::Blocks(parent)) = (site.op, site.role) else { return };
        let (table, spaces) = (&frame.plan.kernel().tables[id], &frame.scratch.spaces.spaces);
        let heights = spaces[parent].batch[1].clone();
        let needed = frame.need_table(id, &spaces[table.space].lines[1].around(&heights));
        let Some(()) = needed.and(charge_steps(frame, id, heights, vectors)) else { return };
        let Scratch { arena, spaces, staging, .. } = &mut *frame.scratch;
        let Ok([outer, inner]) = spaces.spaces.get_disjoint_mut([parent, table.space]) else { return };
        let corners = Corners::new(&spaces.tables[id], table.lattice, inner.size()[0]);
        corners.fill(isa, outer, inner, staging, arena.split::<T>(site.out, vectors).0);
    }
}

/// An interpolation that is pinned on y, or on x and z, in a stage of exports.
extern "C" fn interpolate_export<T: Number>(site: &Site, frame: &mut Frame<'_>, vectors: usize) {
    let (id, parent, along) = match (site.op, site.role) {
        (Op::Interpolate(id), Role::Columns(parent)) => (id, parent, Along::Columns),
        (Op::Interpolate(id), Role::Heights(parent)) => (id, parent, Along::Heights),
        _ => return,
    };
    let (table, parent) = (&frame.plan.kernel().tables[id], &frame.scratch.spaces.spaces[parent]);
    let (first, [nx, _, _]) = (parent.exports[along as usize].first, parent.size());
    for [vector, lane] in wanted::<true>(frame.arena(), site.mask, vectors) {
        let index = first + vector * LANES + lane;
        let [x, y, z] = if along == Along::Columns { [index % nx, 0, index / nx] } else { [0, index, 0] };
        let lines = &frame.scratch.spaces.spaces[table.space].lines;
        let (links, heights) =
            ([lines[0].links[x], lines[1].links[y], lines[2].links[z]], lines[1].around(&(y..y + 1)));
        let Some(()) = frame.need_table(id, &heights).and(charge_steps(frame, id, y..y + 1, 1)) else {
            return;
        };
        let spaces = &frame.scratch.spaces;
        let corners = Corners::new(&spaces.tables[id], table.lattice, spaces.spaces[table.space].size()[0]);
        frame.arena().vectors(site.out).set_lane(vector, lane, corners.sample::<T>(links));
    }
}

extern "C" fn interpolate_points<T: Number, const HAS_LANES: bool>(
    site: &Site,
    frame: &mut Frame<'_>,
    vectors: usize,
) {
    let Op::InterpolatePoint(id) = site.op else { return };
    let table = &frame.plan.kernel().tables[id];
    for at in wanted::<HAS_LANES>(frame.arena(), site.mask, vectors) {
        let (block, size) = (positions(frame.arena(), &site.first)(at), table.lattice.size);
        let offset = [0, 1, 2].map(|axis| i64::from(block[axis].rem_euclid(size[axis])));
        let spans = [0, 1, 2].map(|axis| Span {
            min: i64::from(block[axis]) - offset[axis],
            size: 2,
            step: size[axis].into(),
            lone: false,
        });
        let placed = frame.place(table.space, spans, [0..2, 0..2, 0..2], true);
        let Some(()) = placed.and_then(|()| frame.need_table(id, &(0..2))) else { return };
        let links = [0, 1, 2].map(|axis| Link {
            far: 1,
            fraction: fraction(offset[axis], size[axis].into(), table.lattice.interpolation, T::TYPE),
            ..Link::default()
        });
        let value = Corners::new(&frame.scratch.spaces.tables[id], table.lattice, 2).sample::<T>(links);
        frame.arena().vectors(site.out).set_lane(at[0], at[1], value);
    }
}
