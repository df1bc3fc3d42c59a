//! Bounds on the value in each lane, from the strong octaves of its noises. They are expressions, so that they are
//! compiled like everything else. `docs/exactness.md` has the argument that they hold.

use rustc_hash::FxHashMap;

use super::extreme::global_bounds;
use crate::dag::Term;
use crate::interval::{Operands, Rules};
use crate::noise::StrongOctaves;
use crate::{BinaryOp, Dag, Expr, Interval, Op, Stack, StackId, Type};

/// What is known of an expression, lane by lane.
#[derive(Clone, Copy)]
enum Known {
    /// It is cheap enough to be computed as it is.
    Exact,
    Within(Interval<Expr>),
    /// Nothing but its global bounds.
    Nothing,
}

pub(super) struct LaneBounds {
    known: FxHashMap<Expr, Known>,
    /// The stack of each stack's strong octaves, with its error, if it has one.
    strong: FxHashMap<StackId, Option<(StackId, f64)>>,
}

/// `root` with nothing in it left lazy, so that every expression under it has a value in every lane.
pub(super) fn eagerly(dag: &mut Dag, root: Expr) -> Expr {
    dag.replace(&[root], |dag, expr, args| (dag[expr].term == Term::When).then(|| args[1]))[0]
}

pub(super) fn is_noise(dag: &Dag, expr: Expr) -> bool {
    matches!(dag[expr].term, Term::Op(Op::Noise(_) | Op::NoiseColumns(..)))
}

impl LaneBounds {
    /// Bounds every expression under `root`, which comes from [`eagerly`] and belongs to a stage over blocks. A float
    /// that reads noise and is not `followed` counts as anything that it could be.
    pub fn new(dag: &mut Dag, root: Expr, followed: impl Fn(&Dag, Expr) -> bool) -> Self {
        let mut bounds = Self { known: FxHashMap::default(), strong: FxHashMap::default() };
        for expr in dag.reachable(&[root], |_| true) {
            dag.origin = dag[expr].origin;
            let is_followed = dag[expr].ty == Type::Mask || followed(dag, expr);
            let known = bounds.find(dag, expr, is_followed);
            bounds.known.insert(expr, known);
        }
        bounds
    }

    pub fn is_exact(&self, expr: Expr) -> bool {
        matches!(self.known[&expr], Known::Exact)
    }

    fn is_unknown(&self, expr: Expr) -> bool {
        matches!(self.known[&expr], Known::Nothing)
    }

    /// Whether `expr` is exact and from 0 to 1, so that a product with it keeps the order of ends, and keeps them finite.
    fn is_weight(&self, dag: &Dag, expr: Expr) -> bool {
        self.is_exact(expr) && is_fraction(dag, expr)
    }

    pub fn of(&self, dag: &mut Dag, expr: Expr) -> Interval<Expr> {
        match self.known[&expr] {
            Known::Exact if dag[expr].ty == Type::Mask || dag.is_finite(expr) => Interval::new(expr, expr),
            Known::Within(ends) => ends,
            Known::Exact | Known::Nothing => global_bounds(dag, expr),
        }
    }

    /// What is known of an expression whose operands have been seen.
    fn find(&mut self, dag: &mut Dag, expr: Expr, is_followed: bool) -> Known {
        let Term::Op(op) = dag[expr].term else { return Known::Nothing };
        let args = dag[expr].args.clone();
        let reads_exact = args.iter().all(|&arg| self.is_exact(arg));
        match op {
            Op::Constant(_) | Op::Import(_) => Known::Exact,
            Op::Spline(_) if reads_exact => Known::Exact,
            _ if op.is_elementwise() && reads_exact => Known::Exact,
            _ if !is_followed => Known::Nothing,
            Op::Noise(stack) if reads_exact => self.noise(dag, expr, stack, Op::Noise),
            Op::NoiseColumns(stack, at) => self.noise(dag, expr, stack, |stack| Op::NoiseColumns(stack, at)),
            Op::Int(_) => Known::Nothing,
            _ if op.is_elementwise() => Known::Within(self.elementwise(dag, expr, op)),
            _ => Known::Nothing,
        }
    }

    /// `sum_of` is the noise's operation, for any stack.
    fn noise(&mut self, dag: &mut Dag, expr: Expr, stack: StackId, sum_of: impl Fn(StackId) -> Op) -> Known {
        // A noise has no global bounds where its coordinates may be so large that an octave has none.
        if !dag.is_finite(expr) {
            return Known::Nothing;
        }
        let ty = dag[expr].ty;
        let strong = self.strong.entry(stack).or_insert_with(|| {
            let whole = dag.pool.stacks[stack].clone();
            let StrongOctaves { layers, error } = StrongOctaves::of(&whole.layers, ty)?;
            Some((dag.pool.stacks.push(Stack { layers, ..whole }), error))
        });
        let Some((strong, error)) = *strong else { return Known::Within(Interval::new(expr, expr)) };
        let args = dag[expr].args.clone();
        let sum = dag.intern(Term::Op(sum_of(strong)), ty, &args, dag[expr].axes, dag[expr].bounds);
        Known::Within(outward(dag, Interval::new(sum, sum), error))
    }

    fn elementwise(&self, dag: &mut Dag, expr: Expr, op: Op) -> Interval<Expr> {
        if let Some(blend) = self.blend(dag, expr) {
            return self.between(dag, blend);
        }
        let ty = dag[expr].ty;
        let args = dag[expr].args.clone();
        let mut ends: Vec<Interval<Expr>> = args.iter().map(|&arg| self.of(dag, arg)).collect();
        match (op, &args[..]) {
            (Op::Select, &[mask, ..]) if self.is_exact(mask) => {
                return ends[1].zip(ends[2], |then, otherwise| dag.select(mask, then, otherwise));
            }
            // It is seldom of use to know that a side is chosen of which nothing is known. The test would need the
            // other end of everything under it.
            (Op::Select, &[_, _, otherwise]) if self.is_unknown(otherwise) => ends[0].hi = dag.truth(true),
            (Op::Select, &[_, then, _]) if self.is_unknown(then) => ends[0].lo = dag.truth(false),
            (Op::Binary(BinaryOp::Mul), &[factor, _])
                if self.is_weight(dag, factor) && is_finite(dag, ends[1]) =>
            {
                return ends[1].map(|end| dag.binary(BinaryOp::Mul, factor, end));
            }
            _ => {}
        }
        let apply = |dag: &mut Dag, finite| {
            Rules { algebra: dag, ty, finite }.interval(op, &ends, Operands::of(&args))
        };
        // The shorter rules take no care of NaN. They serve where every end that they read or give is finite.
        let short = ends.iter().all(|&ends| is_finite(dag, ends)).then(|| apply(dag, true));
        short.filter(|&ends| is_finite(dag, ends)).unwrap_or_else(|| apply(dag, false))
    }

    /// The two sides of `expr`, if it is `a + t·(b − a)` for a `t` from 0 to 1, and both `a` and `t` are uncertain.
    /// The rules for its three operations would count the width of `a` twice, and need `t` too.
    pub fn blend(&self, dag: &Dag, expr: Expr) -> Option<[Expr; 2]> {
        let operands = |expr: Expr, op: BinaryOp| match dag[expr].args[..] {
            [left, right] if dag[expr].term == Term::Op(Op::Binary(op)) => Some([left, right]),
            _ => None,
        };
        let [a, part] = operands(expr, BinaryOp::Add)?;
        let [t, rise] = operands(part, BinaryOp::Mul)?;
        let [b, from] = operands(rise, BinaryOp::Sub)?;
        let is_uncertain = !self.is_exact(a) && !self.is_exact(t);
        (from == a && is_fraction(dag, t) && is_uncertain && dag.is_finite(a) && dag.is_finite(b))
            .then_some([a, b])
    }

    /// Bounds on any blend of two sides.
    fn between(&self, dag: &mut Dag, [a, b]: [Expr; 2]) -> Interval<Expr> {
        /// The difference and the product each err by one epsilon of the larger side at most, and the sum by half.
        const BLEND_ERROR: f64 = 4.0;

        let ty = dag[a].ty;
        let magnitude = dag[a].bounds.magnitude().max(dag[b].bounds.magnitude());
        let a = self.of(dag, a);
        let b = self.of(dag, b);
        let lo = dag.binary(BinaryOp::Minimum, a.lo, b.lo);
        let hi = dag.binary(BinaryOp::Maximum, a.hi, b.hi);
        outward(dag, Interval::new(lo, hi), magnitude * ty.epsilon() * BLEND_ERROR + ty.least_normal())
    }
}

fn is_fraction(dag: &Dag, expr: Expr) -> bool {
    0.0 <= dag[expr].bounds.lo && dag[expr].bounds.hi <= 1.0
}

/// Whether both ends are finite at every position.
fn is_finite(dag: &Dag, ends: Interval<Expr>) -> bool {
    dag.is_finite(ends.lo) && dag.is_finite(ends.hi)
}

/// Moves each end outward by `error`. Rounding cannot bring it back past a float that it has to enclose.
fn outward(dag: &mut Dag, ends: Interval<Expr>, error: f64) -> Interval<Expr> {
    ends.zip(Interval::new(BinaryOp::Sub, BinaryOp::Add), |end, op| dag.binary(op, end, error))
}
