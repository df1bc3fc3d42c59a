//! Splines. Each lane takes its own way down the tree.

use orogen_ir::{Inst, Op};

use super::wanted;
use crate::kernel::{Frame, Routine, Site};

pub(super) fn select(inst: &Inst) -> Routine {
    Routine::plain(if inst.lanes { evaluate::<true> } else { evaluate::<false> })
}

extern "C" fn evaluate<const HAS_LANES: bool>(site: &Site, frame: &mut Frame<'_>, vectors: usize) {
    let (Op::Spline(tree), arena) = (site.op, frame.arena()) else { return };
    let tree = &frame.plan.kernel().pool.splines[tree];
    for [vector, lane] in wanted::<HAS_LANES>(arena, site.mask, vectors) {
        let value = tree.evaluate(&|operand| arena.vectors(site.args[operand as usize]).lane(vector, lane));
        arena.vectors(site.out).set_lane(vector, lane, value);
    }
}
