//! A spline of any size has the IR's value, and only a small one is handed to Cranelift.

use std::sync::Arc;

use orogen_ir::{Curve, Dag, InputId, Kernel, Knot, KnotValue, Query, SplineTree, Type};
use orogen_jit::Jit;
use orogen_runtime::Listing;

use crate::{callable, kernel, runners};

/// A curve of `knots` knots, each of whose values is a curve of two.
pub(crate) fn tree(knots: u32) -> SplineTree {
    let knot = |location: u32, value| Knot { location: location as f32, derivative: 0.5, value };
    let inner = |number: u32| Curve {
        coordinate: 0,
        knots: vec![knot(0, KnotValue::Constant(number as f32)), knot(knots, KnotValue::Constant(-1.0))],
        sorted: true,
    };
    let root = Curve {
        coordinate: 0,
        knots: (0..knots).map(|n| knot(n, KnotValue::Curve(n))).collect(),
        sorted: true,
    };
    SplineTree { curves: (0..knots).map(inner).chain([root]).collect() }
}

pub(crate) fn spline_kernel(tree: SplineTree) -> (Kernel, InputId) {
    let mut dag = Dag::default();
    let input = dag.declare_input("coordinate", Type::F32);
    let coordinate = dag.input(input);
    let tree = dag.pool.splines.push(tree);
    let value = dag.spline(tree, &[coordinate]);
    (kernel(dag, vec![value], Query::Point), input)
}

#[test]
fn only_a_small_spline_has_a_function_and_all_have_their_values() {
    for (knots, functions) in [(1, 2), (5, 2), (40, 2), (12_000, 1)] {
        let tree = tree(knots);
        let (kernel, input) = spline_kernel(tree.clone());
        let listing = callable(&kernel, Arc::new(Jit)).listing(Listing::Clif).unwrap();
        assert_eq!(listing.matches("function u0:").count(), functions, "{knots} knots");

        for (name, mut runner) in runners(&kernel) {
            for at in [-3.0, 0.0, 0.25, 3.0, knots as f32 - 1.5, knots as f32 + 2.0, f32::INFINITY, f32::NAN]
            {
                runner.set(input, at);
                runner.run(&mut |_, _| 0).unwrap();
                let got = runner.result::<f32>(0);
                let right = tree.evaluate(&|_| at);
                let same = got.to_bits() == right.to_bits() || (got.is_nan() && right.is_nan());
                assert!(same, "{name}, {knots} knots, at {at}: {got} is not {right}");
            }
        }
    }
}
