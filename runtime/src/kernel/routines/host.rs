//! Calls to hooks and to the host's own nodes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use orogen_frontend::density::host::Hook;
use orogen_ir::{Batch, CallTarget, Inst, Op};

use super::{Number, for_float, positions, wanted};
use crate::Field;
use crate::kernel::frame::{CallBuffers, Fault};
use crate::kernel::{Frame, Routine, Site};

pub(super) fn select(inst: &Inst) -> Routine {
    Routine::plain(for_float!(inst.ty, T => if inst.lanes { call::<T, true> } else { call::<T, false> }))
}

/// Runs the host's code, unless the read has failed. A panic in it ends the read.
pub(super) fn guarded<'a, R>(frame: &mut Frame<'a>, host: impl FnOnce(&mut Frame<'a>) -> R) -> Option<R> {
    frame.sound()?;
    match catch_unwind(AssertUnwindSafe(|| host(frame))) {
        Ok(result) => Some(result),
        Err(payload) => frame.fail(Fault::Panic(payload)),
    }
}

extern "C" fn call<T: Number, const HAS_LANES: bool>(site: &Site, frame: &mut Frame<'_>, vectors: usize) {
    let Op::Call(callee) = site.op else { return };
    guarded(frame, |frame| {
        let (arena, hooks) = (&frame.scratch.arena, frame.env.hooks);
        let (lanes, out) = (wanted::<HAS_LANES>(arena, site.mask, vectors), arena.vectors::<T>(site.out));
        let input =
            |slot, [vector, lane]: [usize; 2]| -> f64 { arena.vectors::<T>(slot).lane(vector, lane).into() };
        let position = positions(arena, &site.first);
        let each = |value: &dyn Fn([usize; 2], [i32; 3]) -> f64| {
            for at in lanes.clone() {
                out.set_lane(at[0], at[1], T::narrow(value(at, position(at))));
            }
        };
        // A kernel is chosen for the hooks that are present.
        let field =
            |field: &Option<Arc<dyn Field>>| field.iter().for_each(|field| each(&|_, at| field.sample(at)));
        match &frame.plan.kernel().pool.callees[callee].target {
            CallTarget::Hook(hook) => match Hook::of(*hook) {
                Hook::BlendAlpha => field(&hooks.blend_alpha),
                Hook::BlendOffset => field(&hooks.blend_offset),
                Hook::Beardifier => field(&hooks.beardifier),
                Hook::BlendDensity => {
                    hooks
                        .blend_density
                        .iter()
                        .for_each(|blend| each(&|at, block| blend(block, input(site.args[3], at))));
                }
            },
            CallTarget::Function(function) => {
                let CallBuffers { positions, inputs, outputs } = &mut frame.scratch.calls;
                positions.clear();
                positions.extend(lanes.clone().map(position));
                inputs.clear();
                inputs.extend(
                    site.args[3..].iter().flat_map(|&slot| lanes.clone().map(move |at| input(slot, at))),
                );
                outputs.clear();
                outputs.resize(positions.len(), 0.0);
                function.evaluate(&Batch::new(frame.env.tables.seed(), positions, inputs), outputs);
                for ([vector, lane], &value) in lanes.clone().zip(&*outputs) {
                    out.set_lane(vector, lane, T::narrow(value));
                }
            }
        }
    });
}
