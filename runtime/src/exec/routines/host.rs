//! Calls to code that is not the runtime's: hooks, the host's own nodes, and the oracle.

use orogen_ir::{Batch, CallTarget, Inst, NodeFunction, Op, Type};

use super::{At, for_float, wanted};
use crate::exec::scratch::CallBuffers;
use crate::exec::{Frame, Outcome, Routine};
use crate::hooks::HookRef;
use crate::lanes::{Element, Plain};
use crate::plan::Site;

pub(super) fn select_call(inst: &Inst) -> Routine {
    Routine::plain(for_float!(inst.ty, T => if inst.lanes { call::<T, true> } else { call::<T, false> }))
}

fn call<T: Element, const HAS_LANES: bool>(site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
    let Op::Call(callee) = site.op else { unreachable!() };
    let lanes = wanted::<HAS_LANES>(frame.arena(), site.mask, vectors);
    match &frame.plan.kernel().pool.callees[callee].target {
        CallTarget::Hook(id) => {
            let hook = frame.env.hooks.find(*id).expect("a kernel is chosen for the hooks that are present");
            call_hook::<T>(site, frame, hook, lanes)
        }
        CallTarget::Function(function) => call_function::<T>(site, frame, &**function, lanes),
    }
}

#[inline(always)]
fn call_hook<T: Element>(
    site: &Site,
    frame: &mut Frame<'_>,
    hook: HookRef<'_>,
    lanes: impl Iterator<Item = At>,
) -> Outcome {
    let arena = &frame.scratch.arena;
    frame.meter.call_host(|| {
        for at in lanes {
            let block = at.position(arena, &site.first);
            let value = match hook {
                HookRef::Field(field) => field.sample(block),
                HookRef::BlendDensity(blend) => blend(block, at.get::<T>(arena, site.args[3]).into()),
            };
            at.set(arena, site.out, T::narrow(value));
        }
    })
}

#[inline(always)]
fn call_function<T: Element>(
    site: &Site,
    frame: &mut Frame<'_>,
    function: &dyn NodeFunction,
    lanes: impl Iterator<Item = At> + Clone,
) -> Outcome {
    let arena = &frame.scratch.arena;
    let CallBuffers { positions, inputs, outputs, .. } = &mut frame.scratch.calls;
    let (coordinates, children) = site.args.split_at(3);
    positions.clear();
    positions.extend(lanes.clone().map(|at| at.position(arena, coordinates)));
    inputs.clear();
    for &child in children {
        inputs.extend(lanes.clone().map(|at| -> f64 { at.get::<T>(arena, child).into() }));
    }
    outputs.clear();
    outputs.resize(positions.len(), 0.0);
    let batch = Batch::new(frame.env.tables.seed(), positions, inputs);
    frame.meter.call_host(|| function.evaluate(&batch, outputs))?;
    for (at, &value) in lanes.zip(&*outputs) {
        at.set(arena, site.out, T::narrow(value));
    }
    Ok(())
}

pub(super) fn select_ask(inst: &Inst) -> Routine {
    Routine::plain(match inst.ty {
        Type::Mask => |site, frame, _| ask(site, frame, |answer| u8::from(answer != 0)),
        Type::I32 | Type::F32 => |site, frame, _| ask(site, frame, |answer| answer as i32),
        Type::F64 | Type::Bits | Type::Bounds => |site, frame, _| ask(site, frame, |answer| answer),
    })
}

/// `stored` gives an answer as its slot holds it.
#[inline(always)]
fn ask<T: Plain>(site: &Site, frame: &mut Frame<'_>, stored: impl Fn(u64) -> T) -> Outcome {
    let Op::Ask(ask) = site.op else { unreachable!() };
    let bits = frame.arena().get(site.first[0]);
    let oracle = frame.oracle.as_mut().expect("a kernel that asks is run with an oracle");
    let answer = frame.meter.call_host(|| oracle.ask(ask, bits))?;
    frame.arena().set(site.out, stored(answer));
    Ok(())
}
