//! Loads and stores of cache cells.

use std::marker::PhantomData;

use orogen_ir::{CacheId, Inst, Op, Role};

use super::{Number, for_float, positions};
use crate::kernel::arena::{Arena, Masks, View};
use crate::kernel::cells::{Position, PositionCell, Window};
use crate::kernel::isa::{Wide, lanewise};
use crate::kernel::spaces::{Space, columns};
use crate::kernel::{Frame, Routine, Site, Slot};
use crate::simd::Isa;
use crate::{LANES, Lanes, Simd};

pub(super) fn select(inst: &Inst, of_columns: bool, simd: Simd) -> Routine {
    for_float!(inst.ty, T => match (matches!(inst.op, Op::CacheStore(_)), inst.lanes) {
        (false, _) if of_columns => Routine::wide::<LoadColumns<T>>(simd),
        (true, _) if of_columns => Routine::wide::<StoreColumns<T>>(simd),
        (false, false) => Routine::plain(load::<T>),
        (true, false) => Routine::plain(store::<T>),
        (false, true) => Routine::wide::<Load<T>>(simd),
        (true, true) => Routine::wide::<Store<T>>(simd),
    })
}

/// Where the context keeps a cell, unless it has no room or the read has failed.
#[inline(always)]
fn place(frame: &Frame<'_>, cell: CacheId) -> Option<usize> {
    frame.sound().and(frame.scratch.cells[cell])
}

extern "C" fn load<T: Number>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let (Op::CacheLoad(cell), arena) = (site.op, frame.arena()) else { return };
    let block = positions(arena, &site.first)([0, 0]);
    let load =
        |place: usize| frame.cells.positions[place].load(PositionCell::index(block), Position::new(block));
    arena.set(site.out, T::narrow(place(frame, cell).map_or(f64::NAN, load)));
}

extern "C" fn store<T: Number>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let (Op::CacheStore(cell), arena) = (site.op, frame.arena()) else { return };
    let (value, block) = (arena.get::<T>(site.first[0]), positions(arena, &site.args[1..])([0, 0]));
    arena.set(site.out, value);
    if let Some(place) = place(frame, cell) {
        frame.cells.positions[place].store(PositionCell::index(block), Position::new(block), value.into());
    }
}

/// Calls `visit` with the vector, the lane, the entry and the position of each wanted lane.
#[inline(always)]
fn entries(
    arena: &Arena,
    site: &Site,
    at: &[Slot],
    vectors: usize,
    mut visit: impl FnMut(usize, usize, i32, Position),
) {
    let (x, y, z) = (arena.vectors::<i32>(at[0]), arena.vectors::<i32>(at[1]), arena.vectors::<i32>(at[2]));
    for vector in 0..vectors {
        let mut rest = arena.vectors::<u16>(site.mask).lane(vector / LANES, vector);
        let (x, y, z) = (x.get(vector), y.get(vector), z.get(vector));
        let indices: Lanes<i32> = lanewise(|lane| PositionCell::index([x[lane], y[lane], z[lane]]));
        while rest != 0 {
            let lane = rest.trailing_zeros() as usize;
            visit(vector, lane, indices[lane], Position::new([x[lane], y[lane], z[lane]]));
            rest &= rest - 1;
        }
    }
}

struct Load<T>(PhantomData<T>);

impl<T: Number> Wide for Load<T> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        let (Op::CacheLoad(cell), arena) = (site.op, frame.arena()) else { return };
        let out = arena.vectors(site.out);
        let Some(cell) = place(frame, cell).map(|place| &frame.cells.positions[place]) else {
            return (0..vectors).for_each(|vector| out.set(vector, [T::narrow(f64::NAN); LANES]));
        };
        entries(arena, site, &site.first, vectors, |vector, lane, index, position| {
            out.set_lane(vector, lane, T::narrow(cell.load(index, position)));
        });
    }
}

/// Gives a store's operand as its result, and returns it.
#[inline(always)]
fn pass_on<'a, T: Number>(arena: &'a Arena, site: &Site, vectors: usize) -> View<'a, T> {
    let (values, out) = (arena.vectors::<T>(site.first[0]), arena.vectors(site.out));
    if site.first[0] != site.out {
        (0..vectors).for_each(|vector| out.set(vector, values.get(vector)));
    }
    values
}

struct Store<T>(PhantomData<T>);

impl<T: Number> Wide for Store<T> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        let (Op::CacheStore(cell), arena) = (site.op, &frame.scratch.arena) else { return };
        let values = pass_on::<T>(arena, site, vectors);
        let Some(cell) = place(frame, cell).map(|place| &mut frame.cells.positions[place]) else { return };
        entries(arena, site, &site.args[1..], vectors, |vector, lane, index, position| {
            cell.store(index, position, values.lane(vector, lane).into());
        });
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
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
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
    fn run<I: Isa>(isa: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) {
        let (Op::CacheStore(cell), Role::Blocks(space)) = (site.op, site.role) else { return };
        let arena = &frame.scratch.arena;
        let values = pass_on::<T>(arena, site, vectors);
        let (Some(place), Some(windows)) = (place(frame, cell), windows(&frame.scratch.spaces.spaces[space]))
        else {
            return;
        };
        let (cell, masks) = (&mut frame.cells.columns[place], arena.get::<Masks>(site.mask));
        for (vector, (index, window)) in windows.enumerate() {
            if masks[vector] != 0 {
                let merged = isa.blend(masks[vector], values.get(vector), cell.load(index, window));
                cell.store(index, window, merged);
            }
        }
    }
}
