//! Loads and stores of cache cells.

use std::marker::PhantomData;

use orogen_frontend::ir::{CellId, Inst, Op, Role};

use super::{Number, for_float, positions, wanted};
use crate::kernel::arena::Masks;
use crate::kernel::cells::Window;
use crate::kernel::isa::{Wide, blend};
use crate::kernel::spaces::{Space, columns};
use crate::kernel::{Frame, Routine, Site};
use crate::{LANES, Simd};

pub(super) fn select(inst: &Inst, of_columns: bool, simd: Simd) -> Routine {
    for_float!(inst.ty, T => match (matches!(inst.op, Op::CacheStore(_)), inst.lanes) {
        (false, _) if of_columns => Routine::wide::<LoadColumns<T>>(simd),
        (true, _) if of_columns => Routine::wide::<StoreColumns<T>>(simd),
        (false, false) => Routine::plain(load::<T, false>),
        (false, true) => Routine::plain(load::<T, true>),
        (true, false) => Routine::plain(store::<T, false>),
        (true, true) => Routine::plain(store::<T, true>),
    })
}

/// Where the context keeps a cell, unless it has no room or the read has failed.
#[inline(always)]
fn place(frame: &Frame<'_>, cell: CellId) -> Option<usize> {
    frame.sound().and(frame.scratch.cells[cell])
}

extern "C" fn load<T: Number, const HAS_LANES: bool>(site: &Site, frame: &mut Frame<'_>, vectors: usize) {
    let (Op::CacheLoad(cell), arena) = (site.op, frame.arena()) else { return };
    let (cell, out) =
        (place(frame, cell).map(|place| &frame.cells.positions[place]), arena.vectors(site.out));
    let position = positions(arena, &site.first);
    for at in wanted::<HAS_LANES>(arena, site.mask, vectors) {
        let value = cell.map_or(f64::NAN, |cell| cell.load(position(at)));
        out.set_lane(at[0], at[1], T::narrow(value));
    }
}

extern "C" fn store<T: Number, const HAS_LANES: bool>(site: &Site, frame: &mut Frame<'_>, vectors: usize) {
    let Op::CacheStore(cell) = site.op else { return };
    let mut cell = place(frame, cell).map(|place| &mut frame.cells.positions[place]);
    let arena = &frame.scratch.arena;
    let (values, out) = (arena.vectors::<T>(site.first[0]), arena.vectors(site.out));
    let position = positions(arena, &site.args[1..]);
    for at in wanted::<HAS_LANES>(arena, site.mask, vectors) {
        let value = values.lane(at[0], at[1]);
        out.set_lane(at[0], at[1], value);
        if let Some(cell) = &mut cell {
            cell.store(position(at), value.into());
        }
    }
}

/// The entry of each column of a space's batch, if its heights are evenly spaced.
#[inline(always)]
fn windows(space: &Space) -> Option<impl Iterator<Item = (usize, Window)>> {
    let ([xs, ys, zs], [x, y, z]) = (&space.batch, &space.lines);
    let (first, step) = (y.positions[ys.start], i32::try_from(y.span.step).ok()?);
    let even = y.positions[ys.end - 1] - first == (ys.len() as i64 - 1) * y.span.step;
    let (shift, level) = (x.span.step.ilog2().min(31), Window::level(first as i32, step));
    even.then(move || {
        columns(xs, zs).map(move |[i, k]| {
            let window = Window { block: [x.positions[i] as i32, first as i32, z.positions[k] as i32], step };
            (window.index(shift, level), window)
        })
    })
}

struct LoadColumns<T>(PhantomData<T>);

impl<T: Number> Wide for LoadColumns<T> {
    #[inline(always)]
    fn run(_: Simd, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        let (Op::CacheLoad(cell), Role::Blocks(space)) = (site.op, site.role) else { return };
        let out = frame.scratch.arena.vectors::<T>(site.out);
        match (place(frame, cell), windows(&frame.scratch.spaces.spaces[space])) {
            (Some(place), Some(windows)) => {
                let cell = &mut frame.cells.columns[place];
                for (vector, (index, window)) in windows.enumerate() {
                    out.set(vector, cell.load(index, window));
                }
            }
            _ => (0..vectors).for_each(|vector| out.set(vector, [T::narrow(f64::NAN); LANES])),
        }
    }
}

struct StoreColumns<T>(PhantomData<T>);

impl<T: Number> Wide for StoreColumns<T> {
    #[inline(always)]
    fn run(simd: Simd, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        let (Op::CacheStore(cell), Role::Blocks(space)) = (site.op, site.role) else { return };
        let arena = &frame.scratch.arena;
        let (values, out) = (arena.vectors::<T>(site.first[0]), arena.vectors(site.out));
        if site.first[0] != site.out {
            (0..vectors).for_each(|vector| out.set(vector, values.get(vector)));
        }
        let (Some(place), Some(windows)) = (place(frame, cell), windows(&frame.scratch.spaces.spaces[space]))
        else {
            return;
        };
        let (cell, masks) = (&mut frame.cells.columns[place], arena.get::<Masks>(site.mask));
        for (vector, (index, window)) in windows.enumerate() {
            if masks[vector] != 0 {
                let merged = blend(simd, masks[vector], values.get(vector), cell.load(index, window));
                cell.store(index, window, merged);
            }
        }
    }
}
