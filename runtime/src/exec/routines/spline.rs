//! Splines. Each lane takes its own way down the tree.

use orogen_ir::{Curve, Inst, Knot, KnotValue, Op, SplineTree};

use super::wanted;
use crate::exec::{Frame, Outcome, Routine};
use crate::plan::Site;

/// Up to this many sorted knots are counted without a branch. More are bisected, as the game does.
const MAX_COUNTED: usize = 12;

pub(super) fn select(inst: &Inst) -> Routine {
    Routine::plain(if inst.lanes { evaluate::<true> } else { evaluate::<false> })
}

fn evaluate<const HAS_LANES: bool>(site: &Site, frame: &mut Frame<'_>, vectors: usize) -> Outcome {
    let Op::Spline(tree) = site.op else { unreachable!() };
    let tree = &frame.plan.kernel().pool.splines[tree];
    let arena = frame.arena();
    for at in wanted::<HAS_LANES>(arena, site.mask, vectors) {
        at.set(arena, site.out, value(tree, |operand| at.get(arena, site.args[operand as usize])));
    }
    Ok(())
}

/// A curve that waits for the value at one of its knots.
#[derive(Clone, Copy)]
struct Waiting<'a> {
    coordinate: f32,
    /// The first knot of the segment, or the end knot that the curve extends.
    knot: &'a Knot,
    /// The second knot of the segment, unless the coordinate is beyond an end.
    next: Option<&'a Knot>,
    /// The value at `knot`, once it is known.
    from: Option<f32>,
}

impl<'a> Waiting<'a> {
    #[inline(always)]
    fn new(curve: &'a Curve, coordinate: f32) -> Self {
        let knots = &curve.knots[..];
        let rank = match curve.sorted && knots.len() <= MAX_COUNTED {
            true => knots.len() - knots.iter().filter(|knot| coordinate < knot.location).count(),
            false => curve.rank(coordinate),
        };
        let next = knots.get(rank).filter(|_| rank > 0);
        Self { coordinate, knot: &knots[rank.saturating_sub(1)], next, from: None }
    }
}

/// What [`SplineTree::evaluate`] gives, with a small stack in place of its calls.
#[inline(always)]
fn value(tree: &SplineTree, operand: impl Fn(u32) -> f32) -> f32 {
    let enter = |curve: u32| {
        let curve = &tree.curves[curve as usize];
        Waiting::new(curve, operand(curve.coordinate))
    };
    let mut outer = arrayvec::ArrayVec::<Waiting<'_>, { SplineTree::MAX_DEPTH as usize }>::new();
    let mut curve = enter(tree.root());
    let mut needed = curve.knot.value;
    loop {
        let mut value = match needed {
            KnotValue::Constant(value) => value,
            KnotValue::Operand(index) => operand(index),
            KnotValue::Curve(inner) => {
                outer.push(std::mem::replace(&mut curve, enter(inner)));
                needed = curve.knot.value;
                continue;
            }
        };
        // Hands the value to its curve, and that curve's to the next, until one needs a second value.
        needed = loop {
            value = match (curve.next, curve.from) {
                (None, _) => curve.knot.extend(value, curve.coordinate),
                (Some(next), Some(from)) => curve.knot.blend(next, from, value, curve.coordinate),
                (Some(next), None) => {
                    curve.from = Some(value);
                    break next.value;
                }
            };
            let Some(parent) = outer.pop() else { return value };
            curve = parent;
        };
    }
}
