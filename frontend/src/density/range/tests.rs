use serde_json::Value;

use super::*;
use crate::density::graph::{BinaryKind, Node, Spline, SplinePoint, UnaryKind};

const INFINITY: f64 = f64::INFINITY;

/// The range of the node that `make` builds from inputs with these ranges.
fn range_of(era: Era, inputs: &[[f64; 2]], make: impl FnOnce(&mut Graph, &[NodeId]) -> Node) -> [f64; 2] {
    let mut graph = Graph::new(era, false);
    let input = |ends: &[f64; 2]| {
        let [when_in_range, when_out_of_range] = ends.map(|end| graph.push(Node::Constant(end)));
        let (input, min_inclusive, max_exclusive) = (when_in_range, 0.0, 1.0);
        graph.push(Node::RangeChoice {
            input,
            min_inclusive,
            max_exclusive,
            when_in_range,
            when_out_of_range,
        })
    };
    let inputs: Vec<_> = inputs.iter().map(input).collect();
    let node = make(&mut graph, &inputs);
    let node = graph.push(node);
    graph.ranges(HookSet::default())[node].ends()
}

fn unary(era: Era, kind: UnaryKind, input: [f64; 2]) -> [f64; 2] {
    range_of(era, &[input], |_, inputs| Node::Unary(kind, inputs[0]))
}

fn binary(era: Era, kind: BinaryKind, left: [f64; 2], right: [f64; 2]) -> [f64; 2] {
    range_of(era, &[left, right], |_, inputs| Node::Binary(kind, inputs[0], inputs[1]))
}

#[test]
fn the_games_interval_arithmetic() {
    let Some(data) = orogen_testkit::test_data() else { return };
    let text = std::fs::read_to_string(data.join("truth/26.3/interval_ops.jsonl")).unwrap();
    assert_eq!(text.lines().count(), 28);
    for line in text.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let number = |end: &Value| end.as_f64().unwrap_or_else(|| end.as_str().unwrap().parse().unwrap());
        let args: Vec<_> =
            case["args"].as_array().unwrap().iter().map(|arg| [number(&arg[0]), number(&arg[1])]).collect();
        let range = range_of(Era::Modern, &args, |_, inputs| match (case["op"].as_str().unwrap(), inputs) {
            ("add", &[a, b]) => Node::Binary(BinaryKind::Add, a, b),
            ("sub", &[a, b]) => Node::Binary(BinaryKind::Sub, a, b),
            ("mul", &[a, b]) => Node::Binary(BinaryKind::Mul, a, b),
            ("div", &[a, b]) => Node::Binary(BinaryKind::Div, a, b),
            ("min", &[a, b]) => Node::Binary(BinaryKind::Min, a, b),
            ("max", &[a, b]) => Node::Binary(BinaryKind::Max, a, b),
            ("abs", &[a]) => Node::Unary(UnaryKind::Abs, a),
            ("square", &[a]) => Node::Unary(UnaryKind::Square, a),
            ("cube", &[a]) => Node::Unary(UnaryKind::Cube, a),
            ("log", &[a]) => Node::Unary(UnaryKind::Log, a),
            ("sign", &[a]) => Node::Unary(UnaryKind::Sign, a),
            ("clamp", &[input, _]) => Node::Clamp { input, min: args[1][0], max: args[1][1] },
            ("pow", &[base, exponent]) => Node::Pow { base, exponent },
            ("lerp", &[alpha, first, second]) => Node::Lerp { alpha, first, second },
            ("union", &[input, _]) => {
                Node::IntervalSelect { input, thresholds: [0.0].into(), functions: inputs.into() }
            }
            _ => panic!("unknown operation in {line}"),
        });
        for (end, bits) in range.into_iter().zip(case["range"].as_array().unwrap()) {
            let right = f32::from_bits(u32::from_str_radix(bits.as_str().unwrap(), 16).unwrap());
            assert!(orogen_testkit::same_bits(end, right), "{range:?} for {line}");
        }
    }
}

#[test]
fn a_reciprocal_is_open_on_the_side_of_a_zero_end() {
    let reciprocal = |input| unary(Era::Modern, UnaryKind::Reciprocal, input);
    assert_eq!(reciprocal([0.0, 4.0]), [0.25, INFINITY]);
    assert_eq!(reciprocal([-4.0, 0.0]), [-INFINITY, -0.25]);
    assert_eq!(reciprocal([3.0, 4.0]), [0.25, (1.0_f32 / 3.0).into()]);
    assert!(reciprocal([0.0, 0.0]).iter().all(|end| end.is_nan()));
}

#[test]
fn a_root_leaves_out_what_is_negative() {
    assert_eq!(unary(Era::Modern, UnaryKind::Sqrt, [-1.0, 9.0]), [0.0, 3.0]);
    assert!(unary(Era::Modern, UnaryKind::Sqrt, [-2.0, -1.0])[0].is_nan());
}

#[test]
fn the_old_rules_are_as_narrow_as_the_games() {
    assert_eq!(unary(Era::Old, UnaryKind::Square, [0.5, 0.75]), [0.5, 0.5625]);
    assert_eq!(unary(Era::Modern, UnaryKind::Square, [0.5, 0.75]), [0.25, 0.5625]);
    assert_eq!(binary(Era::Old, BinaryKind::Mul, [1.0, 2.0], [-4.0, -3.0]), [-8.0, -4.0]);
    assert_eq!(binary(Era::Modern, BinaryKind::Mul, [1.0, 2.0], [-4.0, -3.0]), [-8.0, -3.0]);
}

#[test]
fn old_hooks_have_a_range_only_when_they_are_present() {
    let mut graph = Graph::new(Era::Old, false);
    let nodes = [Node::BlendAlpha, Node::BlendOffset, Node::Beardifier].map(|node| graph.push(node));
    let ranges = |hooks| nodes.map(|node| graph.ranges(hooks)[node].ends());
    assert_eq!(ranges(HookSet::default()), [[1.0; 2], [0.0; 2], [0.0; 2]]);
    let all = HookSet { blend_alpha: true, blend_offset: true, blend_density: true, beardifier: true };
    assert_eq!(ranges(all), [[0.0, 1.0], [-INFINITY, INFINITY], [-INFINITY, INFINITY]]);
}

#[test]
fn a_spline_reaches_along_its_end_slopes_and_swings_between_its_points() {
    let spline = |coordinate, derivatives: [f32; 2]| {
        range_of(Era::Modern, &[coordinate], |graph, inputs| {
            let value = graph.splines.push(Spline::Constant(1.0));
            let points = [0, 1].map(|at| SplinePoint {
                location: 2.0 * at as f32,
                value,
                derivative: derivatives[at],
            });
            let spline =
                graph.splines.push(Spline::Multipoint { coordinate: inputs[0], points: points.into() });
            Node::Spline { spline, limits: None }
        })
    };
    assert_eq!(spline([-9.0, 9.0], [0.0, 0.0]), [1.0, 1.0]);
    assert_eq!(spline([0.0, 2.0], [2.0, 2.0]), [0.0, 2.0]);
    assert_eq!(spline([-3.0, 12.0], [2.0, 2.0]), [-5.0, 21.0]);
}
