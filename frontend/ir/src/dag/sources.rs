//! Building what brings values into a function: parameters, noise, splines, calls, caches, interpolations and scans.

use std::sync::Arc;

use super::{Dag, Expr, Node, Term};
use crate::{
    AskId, Axes, Axis, CacheId, CallTarget, CalleeId, EVERYWHERE, Input, InputId, Interpolation, Interval,
    Lattice, Op, Origin, Param, StackId, TreeId, Type, bounds_of, magnitude,
};

/// A function that is computed at the corners of cells, to be interpolated between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Corners {
    /// The function. Its coordinates are those of the corner.
    pub input: Expr,
    /// The cells.
    pub lattice: Lattice,
    /// A cache of columns that keeps the corners from one read to the next.
    pub cache: Option<CacheId>,
    /// What asks for it, for messages.
    pub origin: Origin,
}

/// A function to scan down a column, and the heights at which to try it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Descent {
    /// The function. Its y is the height being tried.
    pub density: Expr,
    /// The lowest height, and the result if the function is positive nowhere.
    pub lower_bound: i32,
    /// The stride. Only its multiples are tried.
    pub cell_height: i32,
    /// What asks for it, for messages.
    pub origin: Origin,
}

impl Dag {
    /// One coordinate of the position, as an `i32`.
    pub fn coordinate(&mut self, axis: Axis) -> Expr {
        self.param(Param::Coordinate(axis), Type::I32, Axes::of(axis))
    }

    /// Adds a named input, which the caller sets before a run.
    pub fn declare_input(&mut self, name: impl Into<Arc<str>>, ty: Type) -> InputId {
        self.pool.inputs.push(Input { name: name.into(), ty })
    }

    /// The value of a named input. Only kernels for one point or for many can have any.
    pub fn input(&mut self, input: InputId) -> Expr {
        self.param(Param::Input(input), self.pool.inputs[input].ty, Axes::NONE)
    }

    fn param(&mut self, param: Param, ty: Type, axes: Axes) -> Expr {
        self.intern(Term::Op(Op::Param(param)), ty, &[], axes, Interval::of_type(ty))
    }

    /// Adds a question for whoever runs the kernel. Questions are numbered from 0 in the order of these calls.
    pub fn declare_ask(&mut self, name: impl Into<Arc<str>>) -> AskId {
        self.pool.asks.push(name.into())
    }

    /// The answer to a question about `bits`.
    pub fn ask(&mut self, ask: AskId, ty: Type, bits: Expr) -> Expr {
        self.opaque(Op::Ask(ask), ty, &[bits], Interval::of_type(ty))
    }

    /// A sum of octaves of the float type `ty`, at a position in `f64`.
    pub fn noise(&mut self, stack: StackId, ty: Type, at: [Expr; 3]) -> Expr {
        /// Just under 2⁸⁰, up to which [`magnitude`] holds.
        const MAX_COORDINATE: f64 = 1e24;

        self.spend(self.pool.stacks[stack].layers.len());
        let layers = &self.pool.stacks[stack].layers;
        if layers.is_empty() {
            return self.constant(ty, 0.0);
        }
        let near = |coordinate: Expr, frequency: f64| {
            self[coordinate].bounds.map(|end| end * frequency).is_within(MAX_COORDINATE)
        };
        let [x, y, z] = at;
        let bounded = layers.iter().all(|layer| {
            near(x, layer.xz_frequency) && near(y, layer.y_frequency) && near(z, layer.xz_frequency)
        });
        let peak = ty.round(magnitude(layers));
        let bounds = if bounded { Interval::enclose(-peak, peak) } else { Interval::UNKNOWN };
        self.opaque(Op::Noise(stack), ty, &at, bounds)
    }

    /// A spline of `f32` operands.
    pub fn spline(&mut self, id: TreeId, operands: &[Expr]) -> Expr {
        self.spend(self.pool.splines[id].knot_count());
        let tree = &self.pool.splines[id];
        let constants: Option<Vec<f64>> = operands.iter().map(|&operand| self.known(operand)).collect();
        if let Some(constants) = constants {
            let value = tree.evaluate(&|operand| constants[operand as usize] as f32);
            return self.constant(Type::F32, value.into());
        }
        let bounds = tree.bounds(&|operand| self[operands[operand as usize]].bounds);
        self.opaque(Op::Spline(id), Type::F32, operands, bounds.map(|end| Type::F32.round(end)))
    }

    /// What the host's code gives at a position, for these inputs.
    pub fn call(&mut self, callee: CalleeId, ty: Type, at: [Expr; 3], inputs: &[Expr]) -> Expr {
        let bounds = match &self.pool.callees[callee].target {
            CallTarget::Hook(_) => Interval::UNKNOWN,
            CallTarget::Function(function) => {
                let children: Vec<Interval> = inputs.iter().map(|&input| self[input].bounds).collect();
                bounds_of(&**function, ty, EVERYWHERE, &children)
            }
        };
        self.opaque(Op::Call(callee), ty, &[&at, inputs].concat(), bounds)
    }

    /// `v`, which may be kept in a cache of positions, under the position `at`.
    pub fn cached(&mut self, cache: CacheId, v: Expr, at: [Expr; 3]) -> Expr {
        let Node { ty, bounds, .. } = self[v];
        let [x, y, z] = at;
        self.intern(Term::Cached(cache), ty, &[v, x, y, z], Axes::NONE, bounds)
    }

    /// Whether `expr` came from [`Self::cached`].
    pub fn is_cached(&self, expr: Expr) -> bool {
        matches!(self[expr].term, Term::Cached(_))
    }

    /// Interpolates over the grid that is being read. Only kernels for volumes, and the inputs of other
    /// interpolations, have a grid.
    pub fn interpolate(&mut self, corners: Corners) -> Expr {
        let unpinned = Axis::ALL.into_iter().filter(|&axis| corners.lattice.pins[axis as usize].is_none());
        let axes = unpinned.fold(Axes::NONE, |axes, axis| axes | Axes::of(axis));
        let bounds = self.interpolated_bounds(corners);
        self.intern(Term::Interpolate(corners), self[corners.input].ty, &[], axes, bounds)
    }

    /// Interpolates at any one position.
    pub fn interpolate_point(&mut self, corners: Corners, at: [Expr; 3]) -> Expr {
        let bounds = self.interpolated_bounds(corners);
        self.intern(Term::InterpolatePoint(corners), self[corners.input].ty, &at, Axes::NONE, bounds)
    }

    fn interpolated_bounds(&self, corners: Corners) -> Interval {
        let Node { ty, bounds, .. } = self[corners.input];
        match corners.lattice.interpolation {
            Interpolation::Lowest => bounds,
            _ => bounds.widen(ty, corners.lattice.size[Axis::Y as usize]),
        }
    }

    /// The first height at which a function is positive, going down from the float `upper_bound`.
    pub fn scan(&mut self, descent: Descent, upper_bound: Expr) -> Expr {
        /// Within this, rounding the upper bound down to a multiple of the stride cannot wrap an `i32`.
        const MAX_HEIGHT: f64 = 1e9;
        /// The division by the stride is in floats, and may round up by far less than this factor.
        const ROUNDING: f64 = 1.0001;

        let mut args = vec![upper_bound];
        let density = self.capture(descent.density, &mut args);
        let Node { ty, bounds: upper, .. } = self[upper_bound];
        let highest =
            if upper.is_within(MAX_HEIGHT) { upper.hi.max(0.0) * ROUNDING + 1.0 } else { i32::MAX.into() };
        let lowest = f64::from(descent.lower_bound);
        let bounds = Interval::new(lowest, highest.max(lowest)).map(|end| ty.round(end));
        self.intern(Term::Scan(Descent { density, ..descent }), ty, &args, Axes::NONE, bounds)
    }

    /// Moves the parts of `density` that ignore y out of a scan's loop. They are added to the scan's `args`,
    /// after its upper bound, and the returned expression reads them as parameters.
    fn capture(&mut self, density: Expr, args: &mut Vec<Expr>) -> Expr {
        let stays = |dag: &Self, expr: Expr| dag[expr].axes.has(Axis::Y) || dag.known(expr).is_some();
        self.rewrite(&[density], stays, |dag, expr, operands| match operands {
            Some(operands) => dag.rebuild(expr, operands),
            None => {
                let param = Param::Captured(args.len() as u32 - 1);
                args.push(dag.eager(expr));
                // It counts as reading y, so that nothing takes it out of the loop again.
                dag.param(param, dag[expr].ty, Axes::Y)
            }
        })[0]
    }
}
