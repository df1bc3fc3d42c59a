//! Hands slots to the noises.

use orogen_ir::{Along, Inst, Op, Role, StackId, Stage};

use super::for_float;
use crate::exec::spaces::columns;
use crate::exec::{Frame, Outcome, Routine, exports};
use crate::lanes::{MAX_VECTORS, Masks};
use crate::noise::Stack;
use crate::plan::Site;
use crate::real::Number;

pub(super) fn stack(stage: &Stage, inst: &Inst) -> Routine {
    let y_has_lanes = stage.insts[inst.args[1]].lanes;
    Routine::plain(for_float!(inst.ty, T => match inst.lanes {
        false => at_point::<T>,
        true if y_has_lanes => at_points::<T>,
        true => on_plane::<T>,
    }))
}

pub(super) fn stack_over_columns(inst: &Inst) -> Routine {
    Routine::plain(for_float!(inst.ty, T => over_columns::<T>))
}

pub(super) fn islands(inst: &Inst) -> Routine {
    Routine::plain(
        for_float!(inst.ty, T => if inst.lanes { island_heights::<T> } else { island_height::<T> }),
    )
}

pub(super) fn value_noise(inst: &Inst) -> Routine {
    Routine::plain(if inst.lanes { values } else { value })
}

#[inline(always)]
fn seeded<'a>(frame: &Frame<'a>, id: StackId) -> Stack<'a> {
    let stack = &frame.plan.kernel().pool.stacks[id];
    Stack { octaves: frame.env.tables.octaves(stack.octaves), layers: &stack.layers }
}

fn at_point<T: Number>(site: &Site, frame: &mut Frame<'_>, _: usize) -> Outcome {
    let Op::Noise(id) = site.op else { unreachable!() };
    let position = site.first.map(|slot| frame.arena().get(slot));
    frame.arena().set(site.out, seeded(frame, id).point::<T>(frame.plan.simd(), position));
    Ok(())
}

fn at_points<T: Number>(site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
    let Op::Noise(id) = site.op else { unreachable!() };
    let stack = seeded(frame, id);
    let mask = frame.arena().get::<Masks>(site.mask);
    let (out, others) = frame.scratch.arena.split::<T>(site.out, vectors);
    let [x, y, z] = site.first.map(|slot| others.vectors(slot, vectors));
    stack.points(frame.plan.simd(), x, y, z, &mask[..vectors], out);
    Ok(())
}

fn on_plane<T: Number>(site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
    let Op::Noise(id) = site.op else { unreachable!() };
    let stack = seeded(frame, id);
    let mask = frame.arena().get::<Masks>(site.mask);
    let [x, y, z] = site.first;
    let y = frame.arena().get::<f64>(y);
    let (out, others) = frame.scratch.arena.split::<T>(site.out, vectors);
    stack.plane(
        frame.plan.simd(),
        others.vectors(x, vectors),
        y,
        others.vectors(z, vectors),
        &mask[..vectors],
        out,
    );
    Ok(())
}

fn over_columns<T: Number>(site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
    let (Op::NoiseColumns(id, [x, y, z]), Role::Blocks(space)) = (site.op, site.role) else { unreachable!() };
    exports::require(frame, space, Along::Columns)?;
    exports::require(frame, space, Along::Heights)?;
    let stack = seeded(frame, id);
    let mask = &frame.arena().get::<Masks>(site.mask)[..vectors];
    let (out, _) = frame.scratch.arena.split::<T>(site.out, vectors);

    let space = &frame.scratch.spaces[space];
    let [xs, ys, zs] = &space.batch;
    let width = space.width();
    let x = space.column_exports.row(x);
    let z = space.column_exports.row(z);
    let y = space.height_exports.row(y)[ys.start..].first_chunk().expect("a row ends with a vector's room");
    if xs.len() == width {
        let rows = width * zs.start..width * zs.end;
        stack.columns(frame.plan.simd(), &x[rows.clone()], &z[rows], y, mask, out);
        return Ok(());
    }
    let mut gathered_x = [0.0; MAX_VECTORS];
    let mut gathered_z = [0.0; MAX_VECTORS];
    for (([i, k], to_x), to_z) in columns(xs, zs).zip(&mut gathered_x).zip(&mut gathered_z) {
        *to_x = x[i + width * k];
        *to_z = z[i + width * k];
    }
    stack.columns(frame.plan.simd(), &gathered_x[..vectors], &gathered_z[..vectors], y, mask, out);
    Ok(())
}

fn island_height<T: Number>(site: &Site, frame: &mut Frame<'_>, _: usize) -> Outcome {
    let arena = frame.arena();
    let [x, z, _] = site.first;
    arena.set(site.out, frame.env.tables.islands().value::<T>(frame.plan.simd(), arena.get(x), arena.get(z)));
    Ok(())
}

fn island_heights<T: Number>(site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
    let mask = frame.arena().get::<Masks>(site.mask);
    let (out, others) = frame.scratch.arena.split::<T>(site.out, vectors);
    let x = others.vectors(site.first[0], vectors);
    let z = others.vectors(site.first[1], vectors);
    frame.env.tables.islands().values(frame.plan.simd(), x, z, &mask[..vectors], out);
    Ok(())
}

fn value(site: &Site, frame: &mut Frame<'_>, _: usize) -> Outcome {
    let Op::ValueNoise(name) = site.op else { unreachable!() };
    let arena = frame.arena();
    let [x, z, _] = site.first;
    arena.set(site.out, frame.scratch.value_noises[name].sample(arena.get(x), arena.get(z)));
    Ok(())
}

fn values(site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
    let Op::ValueNoise(name) = site.op else { unreachable!() };
    let noise = frame.scratch.value_noises[name];
    let mask = frame.arena().get::<Masks>(site.mask);
    let (out, others) = frame.scratch.arena.split(site.out, vectors);
    let x = others.vectors(site.first[0], vectors);
    let z = others.vectors(site.first[1], vectors);
    noise.samples(frame.plan.simd(), x, z, &mask[..vectors], out);
    Ok(())
}
