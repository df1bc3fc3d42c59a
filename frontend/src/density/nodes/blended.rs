//! `old_blended_noise`: two sums of octaves, mixed by a third.

use orogen_ir::{Axis, BinaryOp, CompareOp, Expr, IntOp, Interval};

use super::Rules;
use super::math::{clamp, clamped_lerp, lazy_lerp};
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::graph::{Era, Graph};
use crate::density::lower::stacks::{BlendedStack, Scales};
use crate::density::lower::{Env, Facts, Lowering};
use crate::density::noise::magnitude;
use crate::density::range::{Range, RangeTable};
use crate::density::schema::rows::row;

/// Before 26.3, the blend goes from one stack to the other as the selector goes from minus this to plus this.
const OLD_SELECTOR_REACH: f64 = 10.0;
/// Before 26.3, the game divides each stack by 512, and the blend by 128. Dividing by a power of two is
/// multiplying by its reciprocal, to the bit.
const OLD_STACK_SCALE: f64 = 1.0 / 512.0;
const OLD_RESULT_SCALE: f64 = 1.0 / 128.0;
/// Far more than the three roundings of a `lerp` can add to a bound.
const ROUNDING_MARGIN: f64 = 1.0001;

impl Rules for row::BlendedNoise {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        self.noise.declared_range(ranges.graph.era)
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        // 26.3's weights include the final scaling, which the old era does apart.
        let most = magnitude(&self.noise.stacks(Era::Modern).low);
        Bounds::around([-most, most])
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let noise = &self.noise;
        let era = lowering.graph.era;
        let stacks = noise.stacks(era);
        let scales = Scales { xz: stacks.xz, y: stacks.y };
        let factors = Scales { xz: noise.xz_factor, y: noise.y_factor };
        let block = match noise.cell {
            Some([width, height]) => Axis::ALL.map(|axis| {
                let size = if axis == Axis::Y { height } else { width };
                lowering.dag.int(IntOp::FloorDiv, env.coordinate(axis), size)
            }),
            None => env.at,
        };
        let at = Axis::ALL.map(|axis| lowering.scaled(block[axis as usize], scales.of(axis)));
        // 1.19 to 26.2 divide the scaled coordinate by the factor. The other versions divide the scale by it.
        let selector_at = Axis::ALL.map(|axis| match era == Era::Old && noise.cell.is_none() {
            true => lowering.dag.binary(BinaryOp::Div, at[axis as usize], factors.of(axis)),
            false => lowering.scaled(block[axis as usize], scales.of(axis) / factors.of(axis)),
        });
        let low = lowering.blended_stack(BlendedStack::Low, stacks.low, at);
        let high = lowering.blended_stack(BlendedStack::High, stacks.high, at);
        let selector = lowering.blended_stack(BlendedStack::Selector, stacks.selector, selector_at);

        let (value, scale) = match era {
            Era::Modern => {
                let t = lowering.dag.binary(BinaryOp::Add, selector, 0.5);
                let t = clamp(lowering.dag, t, 0.0, 1.0);
                (lazy_lerp(lowering.dag, t, low, high), 1.0)
            }
            Era::Old => (old_blend(lowering, selector, low, high), OLD_STACK_SCALE * OLD_RESULT_SCALE),
        };
        // The value lies between the two stacks, which the interval rules cannot tell.
        let dag = &mut *lowering.dag;
        if [low, high, selector].iter().all(|&stack| dag.is_finite(stack)) {
            let largest = dag[low].bounds.hi.max(dag[high].bounds.hi);
            let magnitude = lowering.float.round(largest * scale * ROUNDING_MARGIN);
            dag.tighten(value, Interval::new(-magnitude, magnitude));
        }
        value
    }
}

fn old_blend(lowering: &mut Lowering<'_>, selector: Expr, low: Expr, high: Expr) -> Expr {
    let zero = lowering.number(0.0);
    let dag = &mut *lowering.dag;
    let t = dag.binary(BinaryOp::Div, selector, OLD_SELECTOR_REACH);
    let t = dag.binary(BinaryOp::Add, t, 1.0);
    let t = dag.binary(BinaryOp::Mul, t, 0.5);
    let only_high = dag.compare(CompareOp::Le, 1.0, t);
    let only_low = dag.compare(CompareOp::Le, t, 0.0);
    let [low, high] = [(low, only_high), (high, only_low)].map(|(stack, is_unused)| {
        let sum = dag.branch(is_unused, zero, stack);
        dag.binary(BinaryOp::Mul, sum, OLD_STACK_SCALE)
    });
    let value = clamped_lerp(dag, t, low, high);
    dag.binary(BinaryOp::Mul, value, OLD_RESULT_SCALE)
}
