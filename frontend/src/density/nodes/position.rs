//! Arithmetic on the position: gradients, distances, and 1.18.2's `slide`.

use orogen_ir::{Axis, BinaryOp, Dag, Expr, IntOp, Interval, Type, UnaryOp};

use super::math::clamped_lerp;
use super::{Rules, unary};
use crate::density::advice::bounds::{Bounds, BoundsTable};
use crate::density::graph::{Graph, Metric, Slide, Tiling, UnaryKind};
use crate::density::lower::{Env, Facts, Lowering};
use crate::density::range::{Range, RangeTable};
use crate::density::schema::rows::row;

impl Rules for row::Gradient {
    fn range(&self, _: &mut RangeTable<'_>) -> Range {
        Range::spanning([self.gradient.from_value.into(), self.gradient.to_value.into()])
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        let gradient = &self.gradient;
        match gradient.to_coordinate.checked_sub(gradient.from_coordinate) {
            Some(_) => Bounds::around([gradient.from_value.into(), gradient.to_value.into()]),
            // The game's span wraps around.
            None => Bounds::ANY,
        }
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let gradient = &self.gradient;
        let dag = &mut *lowering.dag;
        let coordinate = env.coordinate(gradient.axis);
        let from = gradient.from_coordinate;
        let to = gradient.to_coordinate;
        let span = to.wrapping_sub(from);
        let steps = match gradient.tiling {
            Tiling::ClampToEdge => {
                let raised = dag.int(IntOp::Max, coordinate, from.min(to));
                let inside = dag.int(IntOp::Min, raised, from.max(to));
                dag.int(IntOp::Sub, inside, from)
            }
            Tiling::Repeat => {
                let offset = dag.int(IntOp::Sub, coordinate, from);
                dag.int(IntOp::FloorMod, offset, span)
            }
            Tiling::MirroredRepeat => {
                let offset = dag.int(IntOp::Sub, coordinate, from);
                mirror(dag, offset, span)
            }
        };
        let steps = dag.convert(Type::F32, steps);
        let slope = (gradient.to_value - gradient.from_value) / span as f32;
        let rise = dag.binary(BinaryOp::Mul, steps, f64::from(slope));
        dag.binary(BinaryOp::Add, rise, f64::from(gradient.from_value))
    }
}

/// How far `offset` is into its tile: counted forward on even tiles, and backward on odd ones.
fn mirror(dag: &mut Dag, offset: Expr, span: i32) -> Expr {
    let forward = dag.int(IntOp::FloorMod, offset, span);
    let tile = dag.int(IntOp::FloorDiv, offset, span);
    let odd = dag.int(IntOp::And, tile, 1);
    // Backward is `span − forward`, which is `forward` plus this change.
    let twice = dag.int(IntOp::Mul, forward, -2);
    let change = dag.int(IntOp::Add, twice, span);
    let change = dag.int(IntOp::Mul, odd, change);
    let steps = dag.int(IntOp::Add, forward, change);
    dag.tighten(steps, Interval::new(span.min(0).into(), span.max(0).into()))
}

impl Rules for row::YClampedGradient {
    fn range(&self, _: &mut RangeTable<'_>) -> Range {
        Range::spanning([self.from_value, self.to_value])
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds { may_be_nan: self.from_y == self.to_y, ..Bounds::around([self.from_value, self.to_value]) }
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let dag = &mut *lowering.dag;
        let y = dag.convert(Type::F64, env.coordinate(Axis::Y));
        let offset = dag.binary(BinaryOp::Sub, y, f64::from(self.from_y));
        let t = dag.binary(BinaryOp::Div, offset, f64::from(self.to_y) - f64::from(self.from_y));
        let from_value = dag.constant_like(t, self.from_value);
        let to_value = dag.constant_like(t, self.to_value);
        clamped_lerp(dag, t, from_value, to_value)
    }
}

impl Rules for row::DistanceToPoint {
    fn range(&self, _: &mut RangeTable<'_>) -> Range {
        Range::new(0.0, f64::INFINITY)
    }

    fn bounds(&self, _: &mut BoundsTable<'_>) -> Bounds {
        Bounds { lo: 0.0, ..Bounds::NUMBER }
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let dag = &mut *lowering.dag;
        let (measure, join) = match self.metric {
            Metric::Euclidean | Metric::EuclideanSquared => (UnaryKind::Square, BinaryOp::Add),
            Metric::Manhattan => (UnaryKind::Abs, BinaryOp::Add),
            Metric::Chebyshev => (UnaryKind::Abs, BinaryOp::Max),
        };
        let [x, y, z] = Axis::ALL.map(|axis| {
            let offset = dag.int(IntOp::Sub, self.point[axis as usize], env.coordinate(axis));
            let offset = dag.convert(Type::F32, offset);
            unary::apply(dag, measure, offset)
        });
        let partial = dag.binary(join, x, y);
        let total = dag.binary(join, partial, z);
        if self.metric == Metric::Euclidean { dag.unary(UnaryOp::Sqrt, total) } else { total }
    }
}

impl Rules for row::Slide {
    fn range(&self, ranges: &mut RangeTable<'_>) -> Range {
        ranges[self.input].hull(Range::spanning([self.slides.top.target, self.slides.bottom.target]))
    }

    fn bounds(&self, bounds: &mut BoundsTable<'_>) -> Bounds {
        let input = bounds[self.input];
        input.hull(Bounds::around([self.slides.top.target, self.slides.bottom.target])).blended_from([input])
    }

    fn facts(&self, _: &Graph, inherited: Facts) -> Facts {
        inherited
    }

    fn lower(&self, lowering: &mut Lowering<'_>, env: Env) -> Expr {
        let input = lowering.value(self.input, env);
        let dag = &mut *lowering.dag;
        let slides = &self.slides;
        let in_cells = |blocks: i32| IntOp::FloorDiv.apply(blocks, slides.cell_height);
        let cell = dag.int(IntOp::Div, env.coordinate(Axis::Y), slides.cell_height);
        let from_bottom = dag.int(IntOp::Sub, cell, in_cells(slides.min_y));
        let from_bottom = dag.convert(Type::F64, from_bottom);
        let from_top = dag.binary(BinaryOp::Sub, f64::from(in_cells(slides.height)), from_bottom);
        let pulled = pull(dag, &slides.top, input, from_top);
        pull(dag, &slides.bottom, pulled, from_bottom)
    }
}

/// Pulls `v` toward the slide's target, at so many `cells` from its end of the world.
fn pull(dag: &mut Dag, slide: &Slide, v: Expr, cells: Expr) -> Expr {
    if slide.size <= 0 {
        return v;
    }
    let offset = dag.binary(BinaryOp::Sub, cells, f64::from(slide.offset));
    let t = dag.binary(BinaryOp::Div, offset, f64::from(slide.size));
    let target = dag.constant_like(v, slide.target);
    clamped_lerp(dag, t, target, v)
}
