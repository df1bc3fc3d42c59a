//! Hands slots to the noises.

use orogen_ir::{Along, Inst, Octaves, Op, Role, StackId, Stage};

use super::{Number, for_float};
use crate::kernel::arena::Masks;
use crate::kernel::spaces::columns;
use crate::kernel::{Frame, Routine, Site};
use crate::noise::{MAX_VECTORS, Stack};

pub(super) fn select(stage: &Stage, inst: &Inst) -> Routine {
    Routine::plain(for_float!(inst.ty, T => match (inst.op, inst.lanes) {
        (Op::Noise(_), false) => point::<T>,
        (Op::Noise(_), true) if stage.insts[inst.args[1]].lanes => points::<T, false>,
        (Op::Noise(_), true) => points::<T, true>,
        (Op::Islands, false) => island::<T>,
        (Op::Islands, true) => islands::<T>,
        (Op::ValueNoise(_), false) => value,
        (Op::ValueNoise(_), true) => values,
        _ => over_columns::<T>,
    }))
}

#[inline(always)]
fn stack<'a>(frame: &Frame<'a>, id: StackId) -> Stack<'a> {
    let (stack, tables) = (&frame.plan.kernel().pool.stacks[id], frame.env.tables);
    Stack {
        octaves: match stack.octaves {
            Octaves::Of(noise) => tables.noise(noise),
            Octaves::Blended => tables.blended(),
        },
        layers: &stack.layers,
    }
}

extern "C" fn point<T: Number>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let (Op::Noise(id), arena) = (site.op, frame.arena()) else { return };
    arena.set(
        site.out,
        stack(frame, id).point::<T>(frame.plan.simd(), site.first.map(|slot| arena.get(slot))),
    );
}

extern "C" fn points<T: Number, const LEVEL: bool>(site: &Site, frame: &mut Frame<'_>, n: usize) {
    let Op::Noise(id) = site.op else { return };
    let (stack, simd, [x, y, z]) = (stack(frame, id), frame.plan.simd(), site.first);
    let (mask, level) = (frame.arena().get::<Masks>(site.mask), frame.arena().get::<f64>(y));
    let (out, slots) = frame.scratch.arena.split::<T>(site.out, n);
    match LEVEL {
        true => stack.plane(simd, slots.vectors(x, n), level, slots.vectors(z, n), &mask[..n], out),
        false => {
            stack.points(simd, slots.vectors(x, n), slots.vectors(y, n), slots.vectors(z, n), &mask[..n], out)
        }
    }
}

extern "C" fn over_columns<T: Number>(site: &Site, frame: &mut Frame<'_>, n: usize) {
    let (Op::NoiseColumns(id, [x, y, z]), Role::Blocks(space)) = (site.op, site.role) else { return };
    if frame.need_exports(space, Along::Columns).and(frame.need_exports(space, Along::Heights)).is_none() {
        return;
    }
    let (stack, mask) = (stack(frame, id), frame.arena().get::<Masks>(site.mask));
    let (state, (out, _)) =
        (&frame.scratch.spaces.spaces[space], frame.scratch.arena.split::<T>(site.out, n));
    let ([xs, ys, zs], [nx, _, _], [across, up]) = (&state.batch, state.size(), &state.exports);
    let (x, z, Some(y)) = (across.row(x), across.row(z), up.row(y)[ys.start..].first_chunk()) else { return };
    if xs.len() == nx {
        let rows = nx * zs.start..nx * zs.end;
        return stack.columns(frame.plan.simd(), &x[rows.clone()], &z[rows], y, &mask[..n], out);
    }
    let (mut at_x, mut at_z) = ([0.0; MAX_VECTORS], [0.0; MAX_VECTORS]);
    for (([i, k], at_x), at_z) in columns(xs, zs).zip(&mut at_x).zip(&mut at_z) {
        (*at_x, *at_z) = (x[i + nx * k], z[i + nx * k]);
    }
    stack.columns(frame.plan.simd(), &at_x[..n], &at_z[..n], y, &mask[..n], out);
}

extern "C" fn island<T: Number>(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let (arena, islands) = (frame.arena(), frame.env.tables.islands());
    arena.set(
        site.out,
        islands.value::<T>(frame.plan.simd(), arena.get(site.first[0]), arena.get(site.first[1])),
    );
}

extern "C" fn islands<T: Number>(site: &Site, frame: &mut Frame<'_>, n: usize) {
    let (mask, [x, z, _]) = (frame.arena().get::<Masks>(site.mask), site.first);
    let (out, slots) = frame.scratch.arena.split::<T>(site.out, n);
    frame.env.tables.islands().values(
        frame.plan.simd(),
        slots.vectors(x, n),
        slots.vectors(z, n),
        &mask[..n],
        out,
    );
}

extern "C" fn value(site: &Site, frame: &mut Frame<'_>, _: usize) {
    let (Op::ValueNoise(name), arena) = (site.op, frame.arena()) else { return };
    arena.set(
        site.out,
        frame.scratch.value_noises[name].sample(arena.get(site.first[0]), arena.get(site.first[1])),
    );
}

extern "C" fn values(site: &Site, frame: &mut Frame<'_>, n: usize) {
    let (Op::ValueNoise(name), [x, z, _]) = (site.op, site.first) else { return };
    let (noise, mask) = (frame.scratch.value_noises[name], frame.arena().get::<Masks>(site.mask));
    let (out, slots) = frame.scratch.arena.split(site.out, n);
    noise.samples(frame.plan.simd(), slots.vectors(x, n), slots.vectors(z, n), &mask[..n], out);
}
