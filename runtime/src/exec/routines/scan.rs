//! `find_top_surface`: every lane steps down its own column until it meets a positive density.

use orogen_ir::{Inst, Op, Type};

use super::{for_float, wanted};
use crate::exec::arena::Arena;
use crate::exec::{Frame, Outcome, Routine};
use crate::lanes::{LANES, MAX_VECTORS, Masks};
use crate::plan::{Site, Slot, Typed};
use crate::real::Number;

pub(super) fn select(inst: &Inst) -> Routine {
    Routine::plain(for_float!(inst.ty, T => if inst.lanes { scan::<T, true> } else { scan::<T, false> }))
}

fn scan<T: Number, const HAS_LANES: bool>(site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
    let outermost = frame.meter.scan_work.is_none();
    descend::<T, HAS_LANES>(site, frame, if HAS_LANES { vectors } else { 1 })?;
    if outermost {
        frame.meter.scan_work = None;
    }
    Ok(())
}

fn descend<T: Number, const HAS_LANES: bool>(site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
    let Op::Scan(id) = site.op else { unreachable!() };
    let scan = &frame.plan.kernel().scans[id];
    let body = frame.plan.stage(scan.stage);
    let floor = scan.lower_bound;
    let stride = scan.cell_height;
    let number = |y: i32| T::narrow(y.into());

    let arena = frame.arena();
    // The height that each lane tries next, the lanes that are still searching, and how many those are.
    let mut heights = [[0; LANES]; MAX_VECTORS];
    let mut searching = Masks::default();
    let mut count = 0;
    for at in wanted::<HAS_LANES>(arena, site.mask, vectors) {
        let cells: f64 = (at.get::<T>(arena, site.first[0]) / number(stride)).into();
        let y = (cells.floor() as i32).wrapping_mul(stride);
        at.set(arena, site.out, number(floor));
        heights[at.vector][at.lane] = y;
        searching[at.vector] |= u16::from(y > floor) << at.lane;
        count += usize::from(y > floor);
    }
    // The first operand is the upper bound, and the captured values follow it.
    for &(number, param) in &body.captured {
        capture::<HAS_LANES>(arena, site.args[1 + number], param, vectors);
    }

    let [_, height_slot, _] = body.coordinates;
    while count > 0 {
        frame.meter.charge_scan(body.cost, scan.origin)?;
        frame.arena().set(body.mask, searching);
        match height_slot {
            Some(slot) if HAS_LANES => {
                let out = frame.arena().vectors(slot);
                (0..vectors).for_each(|vector| out.set(vector, heights[vector]));
            }
            Some(slot) => frame.arena().set(slot, heights[0][0]),
            None => {}
        }
        frame.run(scan.stage, vectors, count)?;

        let arena = frame.arena();
        for at in wanted::<HAS_LANES>(arena, body.mask, vectors) {
            let y = &mut heights[at.vector][at.lane];
            let found = at.get::<T>(arena, body.results[0].slot) > T::default();
            if found {
                at.set(arena, site.out, number(*y));
            }
            *y = y.wrapping_sub(stride);
            if found || *y < floor {
                searching[at.vector] &= !(1 << at.lane);
                count -= 1;
            }
        }
    }
    Ok(())
}

/// Copies a captured value to the body's parameter.
fn capture<const HAS_LANES: bool>(arena: &Arena, from: Slot, to: Typed, vectors: usize) {
    match to.ty {
        _ if !HAS_LANES => arena.set(to.slot, arena.get::<u64>(from)),
        Type::Mask => arena.set(to.slot, arena.get::<Masks>(from)),
        Type::F64 => arena.copy::<f64>(from, to.slot, vectors),
        _ => arena.copy::<i32>(from, to.slot, vectors),
    }
}
