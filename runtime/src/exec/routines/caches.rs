//! Loads from caches, and stores to them. A cache for which the context has no room always misses.

use std::marker::PhantomData;

use orogen_ir::{CacheShape, Inst, Op, Role};

use super::{At, for_float};
use crate::Simd;
use crate::exec::arena::Arena;
use crate::exec::caches::{Position, PositionCache, Window};
use crate::exec::routine::Wide;
use crate::exec::spaces::{SpaceState, columns};
use crate::exec::{Frame, Outcome, Routine};
use crate::lanes::{Element, LANES, Lanes, Masks, lanewise};
use crate::plan::{Site, Slot};
use crate::real::Number;
use crate::simd::Isa;

pub(super) fn select_load(inst: &Inst, shape: CacheShape, simd: Simd) -> Routine {
    for_float!(inst.ty, T => match shape {
        CacheShape::Column => Routine::wide::<LoadColumns<T>>(simd),
        CacheShape::Position if inst.lanes => Routine::wide::<Load<T>>(simd),
        CacheShape::Position => Routine::plain(load::<T>),
    })
}

pub(super) fn select_store(inst: &Inst, shape: CacheShape, simd: Simd) -> Routine {
    for_float!(inst.ty, T => match shape {
        CacheShape::Column => Routine::wide::<StoreColumns<T>>(simd),
        CacheShape::Position if inst.lanes => Routine::wide::<Store<T>>(simd),
        CacheShape::Position => Routine::plain(store::<T>),
    })
}

fn load<T: Element>(site: &Site, frame: &mut Frame<'_>, _: usize) -> Outcome {
    let Op::CacheLoad(cache) = site.op else { unreachable!() };
    let block = At::ALONE.position(frame.arena(), &site.first);
    let value = match frame.scratch.cache_places[cache] {
        Some(place) => frame.caches.positions[place].load(PositionCache::index(block), Position::new(block)),
        None => f64::NAN,
    };
    frame.arena().set(site.out, T::narrow(value));
    Ok(())
}

fn store<T: Element>(site: &Site, frame: &mut Frame<'_>, _: usize) -> Outcome {
    let Op::CacheStore(cache) = site.op else { unreachable!() };
    let value = frame.arena().get::<T>(site.first[0]);
    let block = At::ALONE.position(frame.arena(), &site.args[1..]);
    frame.arena().set(site.out, value);
    if let Some(place) = frame.scratch.cache_places[cache] {
        frame.caches.positions[place].store(PositionCache::index(block), Position::new(block), value.into());
    }
    Ok(())
}

/// Calls `visit` with each wanted lane, and the index and the position of its entry.
#[inline(always)]
fn for_entries(
    arena: &Arena,
    site: &Site,
    position: &[Slot],
    vectors: usize,
    mut visit: impl FnMut(At, i32, Position),
) {
    let x = arena.vectors::<i32>(position[0]);
    let y = arena.vectors::<i32>(position[1]);
    let z = arena.vectors::<i32>(position[2]);
    for vector in 0..vectors {
        let mut rest = arena.vectors::<u16>(site.mask).word(vector);
        let [x, y, z] = [x.get(vector), y.get(vector), z.get(vector)];
        let indices: Lanes<i32> = lanewise(|lane| PositionCache::index([x[lane], y[lane], z[lane]]));
        while rest != 0 {
            let lane = rest.trailing_zeros() as usize;
            visit(At { vector, lane }, indices[lane], Position::new([x[lane], y[lane], z[lane]]));
            rest &= rest - 1;
        }
    }
}

#[inline(always)]
fn miss<T: Element>(arena: &Arena, site: &Site, vectors: usize) -> Outcome {
    arena.fill(site.out, vectors, [T::narrow(f64::NAN); LANES]);
    Ok(())
}

struct Load<T>(PhantomData<T>);

impl<T: Element> Wide for Load<T> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        let Op::CacheLoad(cache) = site.op else { unreachable!() };
        let arena = frame.arena();
        let Some(place) = frame.scratch.cache_places[cache] else { return miss::<T>(arena, site, vectors) };
        let cache = &frame.caches.positions[place];
        let out = arena.vectors(site.out);
        for_entries(arena, site, &site.first, vectors, |at, index, position| {
            out.set_lane(at.vector, at.lane, T::narrow(cache.load(index, position)));
        });
        Ok(())
    }
}

/// Gives a store's operand as its result.
#[inline(always)]
fn pass_on<T: Element>(arena: &Arena, site: &Site, vectors: usize) {
    if site.first[0] != site.out {
        arena.copy::<T>(site.first[0], site.out, vectors);
    }
}

struct Store<T>(PhantomData<T>);

impl<T: Element> Wide for Store<T> {
    #[inline(always)]
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        let Op::CacheStore(cache) = site.op else { unreachable!() };
        let arena = &frame.scratch.arena;
        pass_on::<T>(arena, site, vectors);
        let Some(place) = frame.scratch.cache_places[cache] else { return Ok(()) };
        let cache = &mut frame.caches.positions[place];
        let values = arena.vectors::<T>(site.first[0]);
        for_entries(arena, site, &site.args[1..], vectors, |at, index, position| {
            cache.store(index, position, values.lane(at.vector, at.lane).into());
        });
        Ok(())
    }
}

/// The index and the window of each column of a space's batch, if its heights are evenly spaced.
#[inline(always)]
fn windows(space: &SpaceState) -> Option<impl Iterator<Item = (usize, Window)>> {
    let [xs, ys, zs] = &space.batch;
    let [x, y, z] = &space.lines;
    let first = y.positions[ys.start];
    let step = i32::try_from(y.span.step).ok()?;
    let even = y.positions[ys.end - 1] - first == (ys.len() as i64 - 1) * y.span.step;
    let shift = x.span.step.ilog2().min(i32::BITS - 1);
    let level = Window::level(first as i32, step);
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
    fn run<I: Isa>(_: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        let (Op::CacheLoad(cache), Role::Blocks(space)) = (site.op, site.role) else { unreachable!() };
        let arena = &frame.scratch.arena;
        let (Some(place), Some(windows)) =
            (frame.scratch.cache_places[cache], windows(&frame.scratch.spaces[space]))
        else {
            return miss::<T>(arena, site, vectors);
        };
        let cache = &mut frame.caches.columns[place];
        let out = arena.vectors::<T>(site.out);
        for (vector, (index, window)) in windows.enumerate() {
            out.set(vector, cache.load(index, window));
        }
        Ok(())
    }
}

struct StoreColumns<T>(PhantomData<T>);

impl<T: Number> Wide for StoreColumns<T> {
    #[inline(always)]
    fn run<I: Isa>(isa: I, site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
        let (Op::CacheStore(cache), Role::Blocks(space)) = (site.op, site.role) else { unreachable!() };
        let arena = &frame.scratch.arena;
        pass_on::<T>(arena, site, vectors);
        let Some(place) = frame.scratch.cache_places[cache] else { return Ok(()) };
        let Some(windows) = windows(&frame.scratch.spaces[space]) else { return Ok(()) };
        let cache = &mut frame.caches.columns[place];
        let values = arena.vectors::<T>(site.first[0]);
        let masks = arena.get::<Masks>(site.mask);
        for (vector, (index, window)) in windows.enumerate() {
            if masks[vector] != 0 {
                let merged = isa.blend(masks[vector], values.get(vector), cache.load(index, window));
                cache.store(index, window, merged);
            }
        }
        Ok(())
    }
}
