//! Values worked out from the game's rules, where no value from the game is at hand. They hold the reference
//! evaluator too.

use std::sync::Arc;

use orogen_frontend::density::graph::Mode::{Bare, Cell, Probe as InChunk, Walk};
use orogen_frontend::version::GameVersion;
use orogen_runtime::Hooks;
use orogen_testkit::pack::TestPack;
use orogen_testkit::setup::Setup;
use serde_json::{Value, json};

use crate::support::modern::{axis, gradient, interpolated, of, op, slice};
use crate::support::*;

const NAN: f64 = f64::NAN;
const INFINITY: f64 = f64::INFINITY;

/// `function` has these values at these x.
#[track_caller]
fn along_x(function: Value, values: &[(i32, f64)]) {
    let values: Vec<_> = values.iter().map(|&(x, value)| ([x, 0, 0], value)).collect();
    assert_values(MODERN, Bare, &function, &values);
}

#[test]
fn an_interpolated_volume_accumulates_from_its_own_bottom() {
    let input = op("add", gradient("y", (-64, 0.0), (320, 1.0)), gradient("y", (-64, 1.0), (64, -1.0)));
    let right = [0xbf27_5555, 0xbf27_5554, 0xbf27_5553].map(|bits| f64::from(f32::from_bits(bits)));
    for mut probe in Probe::all(MODERN, Bare, &interpolated(input, 4, 8)) {
        let from_60 = probe.fill(&volume([0, 60, 0], [1, 4, 1]))[3];
        let from_56 = probe.fill(&volume([0, 56, 0], [1, 8, 1]))[7];
        assert_bits(&[probe.sample([0, 63, 0]), from_60, from_56], &right, probe.setup);
    }
}

#[test]
fn a_bound_covers_a_sum_that_rounds_past_its_last_corner() {
    // Over a cell this rises by 5 units in the last place, and each of its 8 steps rounds up to a whole one.
    let top = 1.0 + 5.0 * f64::from(f32::EPSILON);
    let (function, cell) = (interpolated(gradient("y", (0, 1.0), (8, top)), 4, 8), volume([0; 3], [4, 8, 4]));
    for mut probe in Probe::all(MODERN, Bare, &function) {
        assert!(probe.fill(&cell)[7] > top, "{}", probe.setup);
    }
    assert_agree(MODERN, function.clone(), cell);
    assert_agree(MODERN, op("sub", function, top), cell);
}

#[test]
fn a_far_corner_beyond_the_volume_is_not_read() {
    // Finite at x = 4 and infinite at x = 8, which makes NaN of any block that uses that corner.
    let function = interpolated(of("reciprocal", op("sub", axis("x"), 8)), 4, 8);
    for mut probe in Probe::all(MODERN, Bare, &function) {
        let last_is_corner = probe.fill(&volume([3, 0, 0], [2, 1, 1]))[1];
        let last_is_past_it = probe.fill(&volume([3, 0, 0], [3, 1, 1]))[1];
        assert_bits(&[last_is_corner, last_is_past_it], &[-0.25, NAN], probe.setup);
    }
}

#[test]
fn only_a_literal_divisor_becomes_a_product() {
    let (product, quotient) = (f64::from(5.0 * (1.0f32 / 3.0)), f64::from(5.0f32 / 3.0));
    assert_ne!(product, quotient);
    along_x(op("div", axis("x"), 3), &[(5, product)]);
    along_x(op("div", axis("x"), op("add", 1, 2)), &[(5, quotient)]);
    along_x(op("div", axis("x"), of("cache", 3)), &[(5, quotient)]);
    along_x(op("div", 5, 3), &[(0, quotient)]);
    let named = load(&TestPack::new(MODERN, [3.into(), op("div", axis("x"), "t:f0")]));
    for setup in Setup::defaults() {
        assert_eq!(Probe::new(setup, &named, Bare).sample([5, 0, 0]), product, "{setup}");
    }
}

#[test]
fn roundings() {
    let quarter = || op("mul", axis("x"), 0.25);
    along_x(of("floor", quarter()), &[(-1, -1.0), (7, 1.0)]);
    along_x(of("ceil", quarter()), &[(-1, -0.0), (5, 2.0)]);
    along_x(of("truncate", quarter()), &[(-1, -0.0), (-7, -1.0), (7, 1.0)]);
    along_x(of("round", quarter()), &[(-1, 0.0), (-2, 0.0), (-6, -1.0), (2, 1.0), (10, 3.0)]);
    along_x(of("round", of("reciprocal", axis("x"))), &[(0, 2_147_483_648.0)]);
    along_x(of("round", of("sqrt", axis("x"))), &[(-1, 0.0)]);
    along_x(json!({"type": "floor", "input": 7.5, "multiple": axis("x")}), &[(0, 7.5), (2, 6.0), (-2, 8.0)]);
}

#[test]
fn signs_roots_and_logarithms() {
    along_x(of("sign", of("negate", axis("x"))), &[(0, -0.0), (3, -1.0), (-3, 1.0)]);
    along_x(of("sign", of("sqrt", axis("x"))), &[(-1, NAN)]);
    along_x(of("sqrt", of("negate", axis("x"))), &[(0, -0.0), (-9, 3.0)]);
    along_x(of("log", axis("x")), &[(-1, NAN), (0, -INFINITY), (1, 0.0), (2, std::f32::consts::LN_2.into())]);
}

#[test]
fn powers_follow_java() {
    let pow = |base: Value, exponent: Value| json!({"type": "pow", "base": base, "exponent": exponent});
    along_x(pow(1.into(), of("sqrt", axis("x"))), &[(-1, NAN), (4, 1.0)]);
    along_x(pow((-1).into(), of("reciprocal", axis("x"))), &[(0, NAN), (1, -1.0), (2, NAN)]);
    along_x(pow(of("sqrt", axis("x")), 0.into()), &[(-1, 1.0)]);
    // A root keeps the sign of zero, and a power of one half does not.
    along_x(pow(of("negate", axis("x")), (-0.5).into()), &[(0, -INFINITY), (-4, 0.5)]);
    along_x(pow(of("negate", axis("x")), op("sub", 0, 0.5)), &[(0, INFINITY), (-4, 0.5)]);
}

#[test]
fn a_lerp_does_not_read_the_end_that_it_leaves_out() {
    let lerp = |first: Value, second: Value| json!({"type": "lerp", "alpha": axis("x"), "first": first, "second": second});
    along_x(lerp(3.into(), of("sqrt", -1)), &[(0, 3.0), (1, NAN)]);
    along_x(lerp(of("sqrt", -1), 3.into()), &[(1, 3.0), (2, NAN)]);
    along_x(lerp(1.into(), 3.into()), &[(-1, -1.0), (2, 5.0)]);
}

#[test]
fn gradients_that_repeat_and_run_downward() {
    let tiled = |tiling: &str, from, to| {
        let mut node = gradient("x", (from, 0.0), (to, 4.0));
        node["tiling"] = tiling.into();
        node
    };
    along_x(tiled("repeat", 0, 4), &[(-1, 3.0), (4, 0.0), (9, 1.0)]);
    along_x(tiled("repeat", 4, 0), &[(-1, 1.0), (0, 0.0), (5, 3.0)]);
    along_x(tiled("mirrored_repeat", 0, 4), &[(-1, 1.0), (4, 4.0), (7, 1.0), (9, 1.0)]);
    along_x(tiled("mirrored_repeat", 4, 0), &[(-1, 3.0), (0, 4.0), (5, 1.0)]);
    along_x(tiled("clamp_to_edge", 4, 0), &[(-1, 4.0), (1, 3.0), (i32::MAX, 0.0)]);
}

#[test]
fn distances() {
    for (metric, value) in
        [("euclidean", 7.0), ("euclidean_squared", 49.0), ("manhattan", 11.0), ("chebyshev", 6.0)]
    {
        along_x(json!({"type": "distance_to_point", "point": [3, -6, 3], "metric": metric}), &[(1, value)]);
    }
}

#[test]
fn a_declared_range_steers_min_even_where_it_is_wrong() {
    // Under 26.3 `blend_density` declares its input's range, whatever the blender does.
    let blended = || of("blend_density", gradient("x", (0, 1.0), (8, 2.0)));
    let mut hooks = Hooks::default();
    hooks.blend_density = Some(Arc::new(|_, _| -5.0));
    let left = |to| gradient("x", (0, 0.0), (8, to));
    for (function, right) in
        [(op("min", left(0.5), blended()), [0.0, 0.0]), (op("min", left(3.0), blended()), [0.0, -5.0])]
    {
        for mut probe in Probe::all(MODERN, Bare, &function) {
            probe.context.set_hooks(hooks.clone());
            let got = [probe.sample([0; 3]), probe.fill(&volume([0; 3], [1; 3]))[0]];
            assert_bits(&got, &right, format!("{}: {function}", probe.setup));
        }
    }
    // The old era takes the square of 0.5 to 1 to be at least 0.5.
    let square = old::of("square", clamp(old::y(), 0.5, 1.0));
    assert_values(OLD, Bare, &old::op("min", 0.375, square), &[([0; 3], 0.375)]);
}

#[test]
fn a_blender_sees_the_coordinates_that_slicing_leaves() {
    let mut hooks = Hooks::default();
    hooks.blend_density = Some(Arc::new(|[_, y, _], _| y.into()));
    let flat = || of("blend_density", axis("x"));
    for (game, function, y) in [
        (MODERN, of("blend_density", axis("y")), 9.0),
        (MODERN, flat(), 0.0),
        (MODERN, slice("y", 5, flat()), 5.0),
        (MODERN, slice("y", 5, of("cache", flat())), 0.0),
        (OLD, old::of("blend_density", 1), 9.0),
    ] {
        for mut probe in Probe::all(game, Cell, &function) {
            probe.context.set_hooks(hooks.clone());
            let got = [probe.sample([1, 9, 1]), probe.fill(&volume([1, 9, 1], [1; 3]))[0]];
            assert_bits(&got, &[y; 2], format!("{}: {function}", probe.setup));
        }
    }
}

#[test]
fn a_scan_takes_its_upper_bound_at_zero_in_26_3_and_at_the_caller_before() {
    assert_values(MODERN, Bare, &scan(1, op("add", axis("y"), 20), -64, 8), &[([0, 40, 0], 16.0)]);
    assert_values(OLD, Bare, &scan(1, old::op("add", old::y(), 20), -64, 8), &[([0, 40, 0], 56.0)]);
    for game in [MODERN, OLD] {
        assert_values(game, Bare, &scan(-1, 100, -61, 8), &[([0; 3], -61.0)]);
        assert_values(game, Bare, &scan(1, -100, -61, 8), &[([0; 3], -61.0)]);
    }
}

#[test]
fn old_interpolation_acts_in_a_chunks_fill_alone_and_does_not_nest() {
    let once = old::of("interpolated", old::of("square", old::y()));
    for (mode, value) in [(Bare, 4.0), (InChunk, 4.0), (Cell, 16.0), (Walk, 16.0)] {
        assert_values(OLD, mode, &once, &[([1, 2, 3], value)]);
        assert_values(OLD, mode, &old::of("interpolated", once.clone()), &[([1, 2, 3], value)]);
    }
    // Read as a probe, the square is 9 at y = 3 and 4 at y = 2.
    let below_five = old::op("add", 5, old::op("mul", -1, once));
    assert_values(OLD, Cell, &scan(below_five, 7, -64, 1), &[([0; 3], 2.0)]);
}

#[test]
fn an_old_gradient_may_have_no_length() {
    let step = json!({"type": "y_clamped_gradient", "from_y": 5, "to_y": 5, "from_value": -1, "to_value": 2});
    assert_values(OLD, Bare, &step, &[([0, 4, 0], -1.0), ([0, 5, 0], NAN), ([0, 6, 0], 2.0)]);
}

#[test]
fn a_slide_of_1_18_2_is_a_staircase() {
    let mut pack = TestPack::new(GameVersion::V1_18_2, [old::of("slide", 1)]);
    pack.shape["bottom_slide"] = json!({"target": 5, "size": 4, "offset": 0});
    pack.shape["top_slide"] = json!({"target": -3, "size": 2, "offset": 1});
    for setup in Setup::all() {
        let mut probe = Probe::new(setup, &load(&pack), Bare);
        // Heights are divided toward zero, so -63 is in the step of -56.
        let got = [-64, -63, -56, -55, 0, 303, 304, 311, 312].map(|y| probe.sample([0, y, 0]));
        assert_bits(&got, &[5.0, 4.0, 4.0, 3.0, 1.0, 1.0, -1.0, -1.0, -3.0], setup);
    }
}
