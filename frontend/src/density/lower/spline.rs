//! Splines, cut into trees that are shallow and small enough to be one instruction each.

use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use orogen_ir::{Curve, Expr, Knot, KnotValue, SplineTree, TreeId, Type};
use rustc_hash::FxHashMap;

use super::{Env, Lowering, Pending};
use crate::density::graph::{NodeId, Spline, SplineId, SplinePoint};

/// Past this many curves, what is left of a spline becomes other instructions.
const MAX_CURVES: usize = 400;

/// An operand of a tree.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operand {
    Coordinate(NodeId),
    Spline(SplineId),
}

#[derive(Clone)]
pub(super) struct Flattened {
    tree: TreeId,
    operands: Rc<[Operand]>,
}

#[derive(Default)]
struct Flattener {
    tree: SplineTree,
    operands: Vec<Operand>,
    /// The index of each of those.
    numbers: FxHashMap<Operand, u32>,
    /// The curves so far, with those that are not finished yet.
    started: usize,
}

impl Lowering<'_> {
    /// The value of a spline, whose coordinates have been lowered in `env`.
    pub fn spline(&mut self, root: SplineId, env: Env) -> Expr {
        if let Spline::Constant(value) = self.graph.splines[root] {
            return self.number(value.into());
        }
        let mut values = FxHashMap::<SplineId, Expr>::default();
        let mut work = vec![(root, Pending::Inputs)];
        while let Some((spline, pending)) = work.pop() {
            if values.contains_key(&spline) {
                continue;
            }
            let Flattened { tree, operands } = self.flatten(spline);
            if let Pending::Inputs = pending {
                work.push((spline, Pending::Value));
                work.extend(operands.iter().filter_map(|operand| match *operand {
                    Operand::Spline(inner) => Some((inner, Pending::Inputs)),
                    Operand::Coordinate(_) => None,
                }));
                continue;
            }
            let operand = |operand: &Operand| match *operand {
                Operand::Coordinate(node) => self.dag.convert(Type::F32, self.value(node, env)),
                Operand::Spline(inner) => values[&inner],
            };
            let args: Vec<Expr> = operands.iter().map(operand).collect();
            values.insert(spline, self.dag.spline(tree, &args));
        }
        self.dag.convert(self.float, values[&root])
    }

    fn flatten(&mut self, spline: SplineId) -> Flattened {
        let splines = &self.graph.splines;
        let trees = &mut self.dag.pool.splines;
        let flatten = || {
            let mut flattener = Flattener::default();
            flattener.value(splines, spline, 0);
            Flattened { tree: trees.push(flattener.tree), operands: flattener.operands.into() }
        };
        self.memo.trees.entry(spline).or_insert_with(flatten).clone()
    }
}

impl Flattener {
    fn operand(&mut self, operand: Operand) -> u32 {
        *self.numbers.entry(operand).or_insert_with(|| {
            self.operands.push(operand);
            self.operands.len() as u32 - 1
        })
    }

    fn value(&mut self, splines: &PrimaryMap<SplineId, Spline>, spline: SplineId, depth: u32) -> KnotValue {
        let (coordinate, points) = match &splines[spline] {
            Spline::Constant(value) => return KnotValue::Constant(*value),
            Spline::Multipoint { coordinate, points } => (*coordinate, points),
        };
        if depth == SplineTree::MAX_DEPTH || self.started == MAX_CURVES {
            return KnotValue::Operand(self.operand(Operand::Spline(spline)));
        }
        self.started += 1;
        let coordinate = self.operand(Operand::Coordinate(coordinate));
        let knot = |point: &SplinePoint| Knot {
            location: point.location,
            derivative: point.derivative,
            value: self.value(splines, point.value, depth + 1),
        };
        let knots: Vec<Knot> = points.iter().map(knot).collect();
        let sorted = knots.is_sorted_by_key(|knot| knot.location);
        self.tree.curves.push(Curve { coordinate, knots, sorted });
        KnotValue::Curve(self.tree.root())
    }
}
