//! `find_top_surface`: every lane steps down its own column until it meets a positive density.

use orogen_ir::{Inst, Op, Param, Type};

use super::{Element, Number, for_float, wanted};
use crate::LANES;
use crate::kernel::arena::{Arena, Masks};
use crate::kernel::{Frame, Routine, Site, Slot};
use crate::noise::MAX_VECTORS;

pub(super) fn select(inst: &Inst) -> Routine {
    Routine::plain(for_float!(inst.ty, T => if inst.lanes { scan::<T, true> } else { scan::<T, false> }))
}

extern "C" fn scan<T: Number, const HAS_LANES: bool>(site: &Site, frame: &mut Frame<'_>, vectors: usize) {
    let outermost = frame.scan_work.is_none();
    descend::<T, HAS_LANES>(site, frame, if HAS_LANES { vectors } else { 1 });
    if outermost {
        frame.scan_work = None;
    }
}

fn descend<T: Number, const HAS_LANES: bool>(
    site: &Site,
    frame: &mut Frame<'_>,
    vectors: usize,
) -> Option<()> {
    let Op::Scan(id) = site.op else { return None };
    let scan = &frame.plan.kernel().scans[id];
    let (body, floor, stride) = (frame.plan.stage(scan.stage), scan.lower_bound, scan.cell_height);
    let number = |y: i32| T::narrow(y.into());

    let arena = frame.arena();
    let (mut heights, mut open, mut count) = ([[0; LANES]; MAX_VECTORS], [0; MAX_VECTORS], 0);
    for [vector, lane] in wanted::<HAS_LANES>(arena, site.mask, vectors) {
        let cells: f64 = (arena.vectors::<T>(site.first[0]).lane(vector, lane) / number(stride)).into();
        let y = (cells.floor() as i32).wrapping_mul(stride);
        arena.vectors(site.out).set_lane(vector, lane, number(floor));
        heights[vector][lane] = y;
        open[vector] |= u16::from(y > floor) << lane;
        count += usize::from(y > floor);
    }
    let mut height_slot = None;
    for &(param, slot, ty) in &body.params {
        match param {
            Param::Coordinate(_) => height_slot = Some(slot),
            Param::Captured(index) => {
                capture::<HAS_LANES>(arena, site.args[1 + index as usize], slot, ty, vectors)
            }
            Param::Input(_) => unreachable!("only the entry stage has inputs"),
        }
    }

    while count > 0 {
        let (work, limit) = (frame.scan_work.get_or_insert(0), frame.env.limits.work_per_sample);
        *work += body.cost;
        if *work > limit {
            return frame.exceed("work_per_sample", limit, scan.origin);
        }
        frame.arena().set::<Masks>(body.mask, open);
        match height_slot {
            Some(slot) if HAS_LANES => {
                (0..vectors).for_each(|v| frame.arena().vectors(slot).set(v, heights[v]))
            }
            Some(slot) => frame.arena().set(slot, heights[0][0]),
            None => {}
        }
        frame.run(scan.stage, vectors, count)?;

        let arena = frame.arena();
        let (densities, out) = (arena.vectors::<T>(body.results[0].0), arena.vectors(site.out));
        for [vector, lane] in wanted::<HAS_LANES>(arena, body.mask, vectors) {
            let (y, found) = (&mut heights[vector][lane], densities.lane(vector, lane) > T::default());
            if found {
                out.set_lane(vector, lane, number(*y));
            }
            *y = y.wrapping_sub(stride);
            if found || *y < floor {
                open[vector] &= !(1 << lane);
                count -= 1;
            }
        }
    }
    Some(())
}

/// Copies a captured value to the body's parameter.
fn capture<const HAS_LANES: bool>(arena: &Arena, from: Slot, to: Slot, ty: Type, vectors: usize) {
    fn copy<T: Element>(arena: &Arena, from: Slot, to: Slot, vectors: usize) {
        (0..vectors).for_each(|vector| arena.vectors::<T>(to).set(vector, arena.vectors(from).get(vector)));
    }
    match ty {
        _ if !HAS_LANES => arena.set(to, arena.get::<[u8; 8]>(from)),
        Type::Mask => arena.set(to, arena.get::<Masks>(from)),
        Type::F64 => copy::<f64>(arena, from, to, vectors),
        _ => copy::<i32>(arena, from, to, vectors),
    }
}
