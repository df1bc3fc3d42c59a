//! The arithmetic nodes, in the game's order of operations.

use orogen_ir::{BinaryOp, CompareOp, Dag, Expr, IntOp, Interval, Type, UnaryOp};

use super::{Env, Lowering};
use crate::density::graph::{
    BinaryKind, Era, Gradient, Metric, NodeId, RoundKind, Slide, Slides, Tiling, UnaryKind,
};

impl Lowering<'_> {
    pub(super) fn binary(&mut self, kind: BinaryKind, left: NodeId, right: NodeId, env: Env) -> Expr {
        let (a, b) = (self.value(left, env), self.value(right, env));
        let op = match kind {
            BinaryKind::Add => return self.dag.binary(BinaryOp::Add, a, b),
            BinaryKind::Sub => return self.dag.binary(BinaryOp::Sub, a, b),
            BinaryKind::Min | BinaryKind::Max => {
                return self.extreme(kind == BinaryKind::Max, [left, right], env);
            }
            BinaryKind::Mul => BinaryOp::Mul,
            BinaryKind::Div => BinaryOp::Div,
        };
        match (self.literal(left), self.literal(right)) {
            (None, Some(_)) if op == BinaryOp::Div => {
                let reciprocal = unary(self.dag, UnaryKind::Reciprocal, b);
                self.dag.binary(BinaryOp::Mul, a, reciprocal)
            }
            (None, None) if !self.on_volume_path(env) => {
                let (is_zero, zero) = (self.dag.compare(CompareOp::Eq, a, 0.0), self.number(0.0));
                let b = self.dag.unless(is_zero, b);
                let result = self.dag.binary(op, a, b);
                self.dag.select(is_zero, zero, result)
            }
            _ => self.dag.binary(op, a, b),
        }
    }

    fn on_volume_path(&self, env: Env) -> bool {
        self.graph.era == Era::Modern && env.grid
    }

    /// `min`, or `max` if `greatest`, with the short cuts that declared ranges give the game.
    fn extreme(&mut self, greatest: bool, [left, right]: [NodeId; 2], env: Env) -> Expr {
        let (a, b) = (self.value(left, env), self.value(right, env));
        // With these signs, the rules for `max` read as those for `min`.
        let toward = |[lo, hi]: [f64; 2]| if greatest { [-hi, -lo] } else { [lo, hi] };
        let [left_range, right_range] =
            [left, right].map(|node| toward([self.ranges[node].lo, self.ranges[node].hi]));
        let mut short_cut = CompareOp::Lt;
        if self.graph.era == Era::Modern {
            if left_range[1] < right_range[0] {
                return a;
            }
            if right_range[1] < left_range[0] {
                return b;
            }
            let (kept, other) = if self.literal(left).is_some() { (b, a) } else { (a, b) };
            if env.grid {
                return self.dag.binary(if greatest { BinaryOp::Max } else { BinaryOp::Min }, kept, other);
            }
            if self.literal(left).or(self.literal(right)).is_some() {
                return java_extreme(self.dag, greatest, a, b);
            }
            short_cut = CompareOp::Le;
        } else {
            // Where sound bounds confirm the declared range the short cut changes nothing, and pruning
            // does better without it.
            let pruned = self.request.prune && self.request.query.is_volume();
            if pruned && toward(self.dag[b].bounds.ends())[0] >= right_range[0] {
                return java_extreme(self.dag, greatest, a, b);
            }
        }
        let wins = if greatest {
            self.dag.compare(short_cut, -right_range[0], a)
        } else {
            self.dag.compare(short_cut, a, right_range[0])
        };
        let b = self.dag.unless(wins, b);
        let both = java_extreme(self.dag, greatest, a, b);
        self.dag.select(wins, a, both)
    }

    pub(super) fn pow(&mut self, base: NodeId, exponent: NodeId, env: Env) -> Expr {
        let v = self.value(base, env);
        let power = self.literal(exponent).filter(|_| self.literal(base).is_none()).unwrap_or(f64::NAN);
        let special = match power.abs() {
            0.5 => unary(self.dag, UnaryKind::Sqrt, v),
            1.0 => v,
            2.0 => unary(self.dag, UnaryKind::Square, v),
            3.0 => unary(self.dag, UnaryKind::Cube, v),
            _ => return self.dag.binary(BinaryOp::Pow, v, self.value(exponent, env)),
        };
        if power < 0.0 { unary(self.dag, UnaryKind::Reciprocal, special) } else { special }
    }
}

/// Java's `min` or `max`. Against a constant that is neither NaN nor the zero that wins ties, a compare
/// and select gives the same.
fn java_extreme(dag: &mut Dag, greatest: bool, a: Expr, b: Expr) -> Expr {
    let (plain, java, winning_zero) = if greatest {
        (BinaryOp::Max, BinaryOp::Maximum, 0.0f64)
    } else {
        (BinaryOp::Min, BinaryOp::Minimum, -0.0)
    };
    let harmless =
        |expr| dag.known(expr).is_some_and(|c| !c.is_nan() && c.to_bits() != winning_zero.to_bits());
    match (harmless(a), harmless(b)) {
        (_, true) => dag.binary(plain, a, b),
        (true, _) => dag.binary(plain, b, a),
        _ => dag.binary(java, a, b),
    }
}

pub(super) fn unary(dag: &mut Dag, kind: UnaryKind, v: Expr) -> Expr {
    match kind {
        UnaryKind::Abs => dag.unary(UnaryOp::Abs, v),
        UnaryKind::Negate => dag.unary(UnaryOp::Neg, v),
        UnaryKind::Sqrt => dag.unary(UnaryOp::Sqrt, v),
        UnaryKind::Squeeze => dag.unary(UnaryOp::Squeeze, v),
        UnaryKind::Log => dag.unary(UnaryOp::Ln, v),
        UnaryKind::Square => dag.binary(BinaryOp::Mul, v, v),
        UnaryKind::Cube => {
            let square = dag.binary(BinaryOp::Mul, v, v);
            dag.binary(BinaryOp::Mul, square, v)
        }
        // The scaled value is the greater exactly where `v` is negative.
        UnaryKind::HalfNegative | UnaryKind::QuarterNegative => {
            let scaled =
                dag.binary(BinaryOp::Mul, v, if kind == UnaryKind::HalfNegative { 0.5 } else { 0.25 });
            dag.binary(BinaryOp::Max, v, scaled)
        }
        UnaryKind::Reciprocal => {
            let one = dag.constant_like(v, 1.0);
            dag.binary(BinaryOp::Div, one, v)
        }
        UnaryKind::Sign => {
            let (negative, positive) =
                (dag.compare(CompareOp::Lt, v, 0.0), dag.compare(CompareOp::Lt, 0.0, v));
            let (minus_one, one) = (dag.constant_like(v, -1.0), dag.constant_like(v, 1.0));
            let otherwise = dag.select(positive, one, v);
            let sign = dag.select(negative, minus_one, otherwise);
            if dag.is_finite(v) { dag.tighten(sign, Interval::new(-1.0, 1.0)) } else { sign }
        }
    }
}

pub(super) fn round(dag: &mut Dag, kind: RoundKind, v: Expr, multiple: Expr) -> Expr {
    let quotient = dag.binary(BinaryOp::Div, v, multiple);
    let whole = match kind {
        RoundKind::Floor => dag.unary(UnaryOp::Floor, quotient),
        RoundKind::Ceil => dag.unary(UnaryOp::Ceil, quotient),
        RoundKind::Truncate => dag.unary(UnaryOp::Trunc, quotient),
        // The game goes through an `i32`, which saturates and turns NaN to 0.
        RoundKind::Round => {
            let wide = dag.convert(Type::F64, quotient);
            let raised = dag.binary(BinaryOp::Add, wide, 0.5);
            let floor = dag.unary(UnaryOp::Floor, raised);
            let saturated = clamp(dag, floor, i32::MIN.into(), i32::MAX.into());
            let (is_number, zero) = (dag.compare(CompareOp::Eq, floor, floor), dag.constant_like(floor, 0.0));
            let whole = dag.select(is_number, saturated, zero);
            dag.convert(dag[v].ty, whole)
        }
    };
    let rounded = dag.binary(BinaryOp::Mul, whole, multiple);
    let no_multiple = dag.compare(CompareOp::Eq, multiple, 0.0);
    dag.select(no_multiple, v, rounded)
}

pub(super) fn clamp(dag: &mut Dag, v: Expr, min: f64, max: f64) -> Expr {
    let (low, high) = (dag.constant_like(v, min), dag.constant_like(v, max));
    let capped = java_extreme(dag, false, v, high);
    if min <= max {
        return dag.binary(BinaryOp::Max, capped, low);
    }
    let below = dag.compare(CompareOp::Lt, v, low);
    dag.select(below, low, capped)
}

fn lerp(dag: &mut Dag, t: Expr, a: Expr, b: Expr) -> Expr {
    let rise = dag.binary(BinaryOp::Sub, b, a);
    let part = dag.binary(BinaryOp::Mul, t, rise);
    dag.binary(BinaryOp::Add, a, part)
}

/// The `lerp` node, which reads one side alone at either end.
pub(super) fn lazy_lerp(dag: &mut Dag, t: Expr, first: Expr, second: Expr) -> Expr {
    let (at_start, at_end) = (dag.compare(CompareOp::Eq, t, 0.0), dag.compare(CompareOp::Eq, t, 1.0));
    let (first, second) = (dag.unless(at_end, first), dag.unless(at_start, second));
    let between = lerp(dag, t, first, second);
    let otherwise = dag.select(at_end, second, between);
    dag.select(at_start, first, otherwise)
}

pub(super) fn clamped_lerp(dag: &mut Dag, t: Expr, a: Expr, b: Expr) -> Expr {
    let (before, after) = (dag.compare(CompareOp::Lt, t, 0.0), dag.compare(CompareOp::Lt, 1.0, t));
    // This changes no value that is chosen, and lets the interval rules see that.
    let inside = clamp(dag, t, 0.0, 1.0);
    let between = lerp(dag, inside, a, b);
    let otherwise = dag.select(after, b, between);
    dag.select(before, a, otherwise)
}

/// The first function whose threshold `input` is below, or else the last.
pub(super) fn interval_select(dag: &mut Dag, input: Expr, thresholds: &[f64], functions: &[Expr]) -> Expr {
    let mut taken = dag.truth(false);
    let mut arms = Vec::with_capacity(thresholds.len());
    for (&threshold, &function) in thresholds.iter().zip(functions) {
        let (below, free) = (dag.compare(CompareOp::Lt, input, threshold), dag.not(taken));
        let chosen = dag.and(free, below);
        arms.push((below, dag.when(chosen, function)));
        taken = dag.or(taken, below);
    }
    let last = dag.unless(taken, functions[functions.len() - 1]);
    arms.into_iter().rev().fold(last, |otherwise, (below, arm)| dag.select(below, arm, otherwise))
}

pub(super) fn distance(dag: &mut Dag, at: [Expr; 3], point: [i32; 3], metric: Metric) -> Expr {
    let [a, b, c] = [0, 1, 2].map(|axis| {
        let from = dag.integer(point[axis]);
        let offset = dag.int(IntOp::Sub, from, at[axis]);
        let offset = dag.convert(Type::F32, offset);
        let squared = matches!(metric, Metric::Euclidean | Metric::EuclideanSquared);
        unary(dag, if squared { UnaryKind::Square } else { UnaryKind::Abs }, offset)
    });
    let join = if metric == Metric::Chebyshev { BinaryOp::Max } else { BinaryOp::Add };
    let partial = dag.binary(join, a, b);
    let total = dag.binary(join, partial, c);
    if metric == Metric::Euclidean { dag.unary(UnaryOp::Sqrt, total) } else { total }
}

pub(super) fn gradient(dag: &mut Dag, coordinate: Expr, gradient: &Gradient) -> Expr {
    let (from, to) = (gradient.from_coordinate, gradient.to_coordinate);
    let span = to.wrapping_sub(from);
    let steps = if gradient.tiling == Tiling::ClampToEdge {
        let raised = dag.int(IntOp::Max, coordinate, from.min(to));
        let inside = dag.int(IntOp::Min, raised, from.max(to));
        dag.int(IntOp::Sub, inside, from)
    } else {
        let offset = dag.int(IntOp::Sub, coordinate, from);
        let forward = dag.int(IntOp::FloorMod, offset, span);
        if gradient.tiling == Tiling::Repeat { forward } else { mirror(dag, offset, forward, span) }
    };
    let steps = dag.convert(Type::F32, steps);
    let slope = (gradient.to_value - gradient.from_value) / span as f32;
    let rise = dag.binary(BinaryOp::Mul, steps, f64::from(slope));
    dag.binary(BinaryOp::Add, rise, f64::from(gradient.from_value))
}

/// `forward` on even tiles and `span − forward` on odd ones.
fn mirror(dag: &mut Dag, offset: Expr, forward: Expr, span: i32) -> Expr {
    let tile = dag.int(IntOp::FloorDiv, offset, span);
    let odd = dag.int(IntOp::And, tile, 1);
    let twice = dag.int(IntOp::Mul, forward, -2);
    let change = dag.int(IntOp::Add, twice, span);
    let change = dag.int(IntOp::Mul, odd, change);
    let steps = dag.int(IntOp::Add, forward, change);
    dag.tighten(steps, Interval::new(span.min(0).into(), span.max(0).into()))
}

pub(super) fn y_clamped_gradient(dag: &mut Dag, y: Expr, heights: [i32; 2], values: [f64; 2]) -> Expr {
    let [from, to] = heights.map(f64::from);
    let y = dag.convert(Type::F64, y);
    let offset = dag.binary(BinaryOp::Sub, y, from);
    let t = dag.binary(BinaryOp::Div, offset, to - from);
    let [a, b] = values.map(|value| dag.constant_like(t, value));
    clamped_lerp(dag, t, a, b)
}

pub(super) fn slide(dag: &mut Dag, v: Expr, y: Expr, slides: &Slides) -> Expr {
    let cells = |blocks: i32| IntOp::FloorDiv.apply(blocks, slides.cell_height);
    let cell = dag.int(IntOp::Div, y, slides.cell_height);
    let from_bottom = dag.int(IntOp::Sub, cell, cells(slides.min_y));
    let from_bottom = dag.convert(Type::F64, from_bottom);
    let count = dag.constant_like(from_bottom, cells(slides.height).into());
    let from_top = dag.binary(BinaryOp::Sub, count, from_bottom);
    let pulled = pull(dag, &slides.top, v, from_top);
    pull(dag, &slides.bottom, pulled, from_bottom)
}

fn pull(dag: &mut Dag, slide: &Slide, v: Expr, cells: Expr) -> Expr {
    if slide.size <= 0 {
        return v;
    }
    let offset = dag.binary(BinaryOp::Sub, cells, f64::from(slide.offset));
    let (t, target) =
        (dag.binary(BinaryOp::Div, offset, f64::from(slide.size)), dag.constant_like(v, slide.target));
    clamped_lerp(dag, t, target, v)
}
