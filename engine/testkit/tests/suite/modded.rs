//! The built-in types of More Density Functions, with values worked out from their definitions.

use orogen_frontend::density::graph::Mode::Bare;
use serde_json::{Value, json};

use crate::support::*;

fn leaf(name: &str) -> Value {
    json!({"type": format!("moredfs:{name}")})
}

/// In both eras, `function` has these values at these x and z.
#[track_caller]
fn assert_on_the_map(function: Value, values: &[([i32; 2], f64)]) {
    let values: Vec<_> = values.iter().map(|&([x, z], value)| ([x, 70, z], value)).collect();
    for game in [OLD, MODERN] {
        assert_values(game, Bare, &function, &values);
    }
}

#[test]
fn positions_ignore_the_height_and_do_not_overflow() {
    assert_on_the_map(leaf("x"), &[([-3, 4], -3.0)]);
    assert_on_the_map(leaf("z"), &[([-3, 4], 4.0)]);
    assert_on_the_map(leaf("radius"), &[([0, 0], 0.0), ([-3, 4], 5.0), ([3_000_000, -4_000_000], 5e6)]);
}

#[test]
fn a_difference_has_its_sign() {
    let difference = json!({"type": "moredfs:subtract", "argument1": leaf("x"), "argument2": leaf("z")});
    assert_on_the_map(difference.clone(), &[([2, 7], -5.0)]);
    let sign = json!({"type": "moredfs:signum", "argument": difference});
    assert_on_the_map(sign, &[([2, 7], -1.0), ([7, 7], 0.0), ([9, 7], 1.0)]);
}

#[test]
fn the_root_of_a_negative_number_is_the_fallback() {
    let mut root = json!({"type": "moredfs:sqrt", "argument": leaf("x"), "max_output": 1});
    assert_on_the_map(root.clone(), &[([49, 5], 7.0), ([-1, 5], 0.0)]);
    root["error_argument"] = leaf("z");
    assert_on_the_map(root, &[([0, 5], 0.0), ([-1, 5], 5.0)]);
}

#[test]
fn limits_hold_a_quotient_and_not_its_fallback() {
    let mut ratio = json!({"type": "moredfs:div", "numerator": leaf("x"), "denominator": leaf("z")});
    assert_on_the_map(ratio.clone(), &[([-9, 2], -4.5), ([9, 0], 0.0)]);
    ratio["max_output"] = json!(2);
    ratio["error_argument"] = json!(8);
    assert_on_the_map(ratio, &[([-9, 2], -1.0), ([9, 2], 2.0), ([3, 2], 1.5), ([9, 0], 8.0)]);
}
