//! Brings what other stages computed into a batch: exports, and interpolated tables.

use std::marker::PhantomData;
use std::ops::Range;

use orogen_ir::{Along, Inst, Interpolation, Op, Role, Stage, TableId, Type};

use super::{for_element, for_float, wanted};
use crate::Simd;
use crate::exec::interpolate::Corners;
use crate::exec::line::{Link, Span, fraction};
use crate::exec::routine::Wide;
use crate::exec::spaces::{IfUnmoved, Spaces, columns, place};
use crate::exec::{Frame, Outcome, Routine, Scratch, exports, tables};
use crate::lanes::{Element, LANES, Masks, lanewise};
use crate::plan::Site;
use crate::real::Number;
use crate::simd::Isa;

/// Adding up a cell no taller than this is too little work to count. The game's cells are at most 16 blocks tall.
const UNCOUNTED_CELL_HEIGHT: i32 = 256;

pub(super) fn select_import(stage: &Stage, inst: &Inst, simd: Simd) -> Routine {
    match (stage.role, inst.ty) {
        (Role::Picks(_), Type::Mask) => Routine::plain(import_mask_at_picks),
        (Role::Picks(_), ty) => for_element!(ty, T => Routine::plain(import_at_picks::<T>)),
        (_, Type::Mask) => Routine::plain(import_mask),
        (_, ty) => for_element!(ty, T => Routine::wide::<Import<T>>(simd)),
    }
}

pub(super) fn select_interpolation(stage: &Stage, inst: &Inst, simd: Simd) -> Routine {
    for_float!(inst.ty, T => match stage.role {
        Role::Blocks(_) => Routine::wide::<Interpolate<T>>(simd),
        _ => Routine::plain(interpolate_export::<T>),
    })
}

pub(super) fn select_point_interpolation(inst: &Inst) -> Routine {
    Routine::plain(for_float!(inst.ty, T => match inst.lanes {
        true => interpolate_points::<T, true>,
        false => interpolate_points::<T, false>,
    }))
}

struct Import<T>(PhantomData<T>);

impl<T: Element> Wide for Import<T> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        let Op::Import(export) = site.op else { unreachable!() };
        exports::require(frame, export.space, export.along)?;
        let space = &frame.scratch.spaces[export.space];
        let values = frame.scratch.spaces.export(export);
        let [xs, ys, zs] = &space.batch;
        if export.along == Along::Heights {
            let values = &values[ys.start..][..LANES];
            frame.arena().fill(site.out, vectors, lanewise(|lane| T::narrow(values[lane])));
            return Ok(());
        }
        let out = frame.arena().vectors::<T>(site.out);
        let width = space.width();
        let mut vector = 0;
        for z in zs.clone() {
            for &value in &values[width * z..][xs.clone()] {
                out.set(vector, [T::narrow(value); LANES]);
                vector += 1;
            }
        }
        Ok(())
    }
}

fn import_mask(site: &Site, frame: &mut Frame<'_>, _: usize) -> Outcome {
    let Op::Import(export) = site.op else { unreachable!() };
    exports::require(frame, export.space, export.along)?;
    let space = &frame.scratch.spaces[export.space];
    let values = frame.scratch.spaces.export(export);
    let [xs, ys, zs] = &space.batch;
    let mut masks = Masks::default();
    match export.along {
        Along::Heights => {
            masks
                .fill(values[ys.clone()].iter().rfold(0, |word, &holds| word << 1 | u16::from(holds != 0.0)));
        }
        Along::Columns => {
            for (word, [x, z]) in masks.iter_mut().zip(columns(xs, zs)) {
                *word = if values[x + space.width() * z] != 0.0 { u16::MAX } else { 0 };
            }
        }
    }
    frame.arena().set(site.out, masks);
    Ok(())
}

fn import_at_picks<T: Element>(site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
    let Op::Import(export) = site.op else { unreachable!() };
    exports::require(frame, export.space, export.along)?;
    let Scratch { arena, spaces, .. } = &mut *frame.scratch;
    let values = spaces.export(export);
    let (out, _) = arena.split::<T>(site.out, vectors);
    for (out, &index) in out.as_flattened_mut().iter_mut().zip(spaces[export.space].picks.batch(export.along))
    {
        *out = T::narrow(values[index as usize]);
    }
    Ok(())
}

fn import_mask_at_picks(site: &Site, frame: &mut Frame<'_>, _: usize) -> Outcome {
    let Op::Import(export) = site.op else { unreachable!() };
    exports::require(frame, export.space, export.along)?;
    let values = frame.scratch.spaces.export(export);
    let indices = frame.scratch.spaces[export.space].picks.batch(export.along);
    let mut masks = Masks::default();
    for (word, indices) in masks.iter_mut().zip(indices.chunks(LANES)) {
        *word = indices.iter().rfold(0, |word, &index| word << 1 | u16::from(values[index as usize] != 0.0));
    }
    frame.arena().set(site.out, masks);
    Ok(())
}

/// Computes a table around some heights of its parent space, and counts the work of interpolating there in
/// `columns` columns. It refuses cells so tall that adding up to a block is more work than a sample may be.
#[inline(always)]
fn prepare(frame: &mut Frame<'_>, id: TableId, heights: Range<usize>, columns: usize) -> Outcome {
    let table = &frame.plan.kernel().tables[id];
    let corners = frame.scratch.spaces[table.space].lines[1].around(&heights);
    tables::require(frame, id, &corners)?;
    if table.lattice.size[1] <= UNCOUNTED_CELL_HEIGHT
        || table.lattice.interpolation != Interpolation::Accumulate
    {
        return Ok(());
    }
    let links = &frame.scratch.spaces[table.space].lines[1].links[heights];
    let steps = links.iter().map(|link| u64::from(link.offset - link.start));
    let limit = frame.env.limits.work_per_sample;
    if steps.clone().any(|steps| steps > limit) {
        return Err(frame.meter.exceed("work_per_sample", limit, table.origin));
    }
    frame.meter.charge(steps.sum::<u64>() * columns as u64)
}

struct Interpolate<T>(PhantomData<T>);

impl<T: Number> Wide for Interpolate<T> {
    #[inline(always)]
    fn run<I: Isa>(isa: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        let (Op::Interpolate(id), Role::Blocks(parent)) = (site.op, site.role) else { unreachable!() };
        let table = &frame.plan.kernel().tables[id];
        prepare(frame, id, frame.scratch.spaces[parent].batch[1].clone(), vectors)?;
        let Scratch { arena, spaces: Spaces { spaces, tables, .. }, staging, .. } = &mut *frame.scratch;
        let [outer, inner] =
            spaces.get_disjoint_mut([parent, table.space]).expect("no space is its own parent");
        let corners = Corners::new(&tables[id], table.lattice, inner.width());
        corners.fill(isa, outer, inner, staging, arena.split::<T>(site.out, vectors).0);
        Ok(())
    }
}

/// An interpolation that is pinned on y, or on x and z, in a stage of exports.
fn interpolate_export<T: Number>(site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
    let (id, parent, along) = match (site.op, site.role) {
        (Op::Interpolate(id), Role::Columns(parent)) => (id, parent, Along::Columns),
        (Op::Interpolate(id), Role::Heights(parent)) => (id, parent, Along::Heights),
        _ => unreachable!(),
    };
    let table = &frame.plan.kernel().tables[id];
    let first = frame.scratch.spaces[parent].exports(along).first;
    let width = frame.scratch.spaces[parent].width();
    for at in wanted::<true>(frame.arena(), site.mask, vectors) {
        let index = first + at.vector * LANES + at.lane;
        let [x, y, z] =
            if along == Along::Columns { [index % width, 0, index / width] } else { [0, index, 0] };
        prepare(frame, id, y..y + 1, 1)?;
        let space = &frame.scratch.spaces[table.space];
        let links = [space.lines[0].links[x], space.lines[1].links[y], space.lines[2].links[z]];
        let corners = Corners::new(&frame.scratch.spaces[id], table.lattice, space.width());
        at.set(frame.arena(), site.out, corners.sample::<T>(links));
    }
    Ok(())
}

fn interpolate_points<T: Number, const HAS_LANES: bool>(
    site: &Site,
    frame: &mut Frame<'_>,
    vectors: usize,
) -> Outcome {
    /// The corners of one cell, on each axis.
    const SIDES: usize = 2;
    let Op::InterpolatePoint(id) = site.op else { unreachable!() };
    let table = &frame.plan.kernel().tables[id];
    let size = table.lattice.size;
    for at in wanted::<HAS_LANES>(frame.arena(), site.mask, vectors) {
        let block = at.position(frame.arena(), &site.first);
        let offset = [0, 1, 2].map(|axis| i64::from(block[axis].rem_euclid(size[axis])));
        let spans = [0, 1, 2].map(|axis| Span {
            min: i64::from(block[axis]) - offset[axis],
            size: SIDES as i64,
            step: size[axis].into(),
            lone: false,
        });
        place(frame, table.space, spans, [0..SIDES, 0..SIDES, 0..SIDES], IfUnmoved::Keep)?;
        tables::require(frame, id, &(0..SIDES))?;
        let links = [0, 1, 2].map(|axis| Link {
            far: 1,
            fraction: fraction(offset[axis], size[axis].into(), table.lattice.interpolation, T::TYPE),
            ..Link::default()
        });
        let corners = Corners::new(&frame.scratch.spaces[id], table.lattice, SIDES);
        at.set(frame.arena(), site.out, corners.sample::<T>(links));
    }
    Ok(())
}
