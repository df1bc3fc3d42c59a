//! Every node type, in every version that has it.

use super::*;
use crate::density::schema::Type;

/// Types that share their fields, and those fields. No two of a node's fields have the same value.
const MODERN_NODES: &[(&str, &str)] = &[
    ("constant", r#""value": 0.1"#),
    ("noise", r#""noise": "t:n", "xz_scale": 0.1, "y_scale": 2"#),
    ("shift shift_a shift_b", r#""noise": "t:n""#),
    ("distance_to_point", r#""point": [1, -2, 3], "metric": "manhattan""#),
    (
        "gradient",
        r#""axis": "z", "from_coordinate": 9, "to_coordinate": -3, "from_value": 0.1, "to_value": 2"#,
    ),
    (
        "abs square cube sqrt half_negative quarter_negative reciprocal negate squeeze log sign cache \
         blend_density floor round ceil truncate",
        r#""input": "t:y""#,
    ),
    ("add sub mul div min max", r#""left": "t:y", "right": -0.0"#),
    ("pow", r#""base": "t:y", "exponent": 3"#),
    ("lerp", r#""alpha": "t:y", "first": 1, "second": 2"#),
    ("interpolated", r#""input": "t:y", "cell_size_xz": 3, "cell_size_y": 5"#),
    ("slice", r#""axis": "x", "coordinate": -7, "input": "t:y""#),
    ("end_outer_islands", ""),
];

const OLD_NODES: &[(&str, &str)] = &[
    ("constant", r#""argument": 0.1"#),
    ("noise", r#""noise": "t:n", "xz_scale": 0.1, "y_scale": 2"#),
    (
        "shifted_noise",
        r#""noise": "t:n", "xz_scale": 0.1, "y_scale": 2, "shift_x": 3, "shift_y": "t:y", "shift_z": 4"#,
    ),
    ("shift shift_a shift_b", r#""argument": "t:n""#),
    (
        "abs square cube half_negative quarter_negative invert squeeze blend_density interpolated flat_cache \
         cache_2d cache_once cache_all_in_cell slide",
        r#""argument": 7"#,
    ),
    ("add mul min max", r#""argument1": "t:y", "argument2": -0.0"#),
    ("y_clamped_gradient", r#""from_y": 9, "to_y": -3, "from_value": 0.1, "to_value": 2"#),
    ("weird_scaled_sampler", r#""input": "t:y", "noise": "t:n", "rarity_value_mapper": "type_2""#),
    (
        "terrain_shaper_spline",
        r#""spline": "offset", "continentalness": 1, "erosion": 2, "weirdness": "t:y", "min_value": -4,
           "max_value": 5"#,
    ),
    ("end_islands", ""),
];

const NODES_OF_1_18_2: &[(&str, &str)] =
    &[("old_blended_noise", ""), ("spline", r#""spline": -4, "min_value": -1, "max_value": 1"#)];

const SHARED_NODES: &[(&str, &str)] = &[
    ("blend_alpha blend_offset beardifier", ""),
    ("clamp", r#""input": 5, "min": -0.1, "max": 2"#),
    (
        "range_choice",
        r#""input": "t:y", "min_inclusive": 0.1, "max_exclusive": 2, "when_in_range": 3, "when_out_of_range": 4"#,
    ),
    ("interval_select", r#""input": "t:y", "thresholds": [0.1, 4], "functions": [10, 20, 30]"#),
    ("find_top_surface", r#""density": "t:y", "upper_bound": 80, "lower_bound": -64, "cell_height": 8"#),
    (
        "old_blended_noise",
        r#""xz_scale": 0.25, "y_scale": 0.1, "xz_factor": 80, "y_factor": 160, "smear_scale_multiplier": 8"#,
    ),
    (
        "spline",
        r#""spline": {"coordinate": "t:y", "points": [
            {"location": 0.1, "value": 2, "derivative": 3},
            {"location": 4, "derivative": 5, "value":
                {"coordinate": 6, "points": [{"location": 7, "value": 8, "derivative": 9}]}}]}"#,
    ),
    ("moredfs:x moredfs:z moredfs:radius", ""),
    ("moredfs:signum moredfs:sqrt", r#""argument": "t:y""#),
    ("moredfs:subtract", r#""argument1": "t:y", "argument2": 2"#),
    ("moredfs:div", r#""numerator": "t:y", "denominator": 2"#),
    ("orogen:value_noise", r#""name": "hills", "period": 0.1"#),
];

/// A pack for each version that changed the types, with a node of each type that the version has.
fn examples() -> Vec<(Pack, Value)> {
    let mut all = Vec::new();
    for game in ["1.18.2", "1.19", "1.21.5", "1.21.9", "26.2", MODERN] {
        let pack = Pack::new(game).settings(|_| {});
        let special = if game == "1.18.2" { NODES_OF_1_18_2 } else { &[] };
        let rows = [special, if pack.is_old() { OLD_NODES } else { MODERN_NODES }, SHARED_NODES].concat();
        for known in Type::all()
            .map(|known| known.name)
            .filter(|name| name.formats.contains(&pack.options.game.unwrap().major))
        {
            let row = rows.iter().find(|row| row.0.split_whitespace().any(|name| name == known.id));
            let mut node: Value = serde_json::from_str(&format!("{{{}}}", row.expect(known.id).1)).unwrap();
            node["type"] = known.id.into();
            all.push((pack.clone(), node));
        }
    }
    all
}

fn keys(node: &Value) -> impl Iterator<Item = &String> {
    node.as_object().unwrap().keys()
}

#[track_caller]
fn assert_round_trip(pack: &Pack, node: &Value) {
    let loaded = pack.load(node).unwrap_or_else(|error| panic!("{error}"));
    let is_from_mod = node["type"].as_str().is_some_and(|name| name.starts_with("moredfs:"));
    assert_eq!(codes(&loaded.warnings), Vec::from_iter(is_from_mod.then_some("needs-mod")), "{node}");
    let again: Value = serde_json::from_str(&loaded.graph.to_json(loaded.roots[0])).unwrap();
    assert_eq!(again.to_string(), node.to_string());
}

#[test]
fn every_type_comes_back_as_it_was_written() {
    for (pack, mut node) in examples() {
        assert_round_trip(&pack, &node);
        let name = node["type"].as_str().unwrap();
        node["type"] = crate::source::pack::full_id(name).into();
        assert_round_trip(&pack, &node);
    }
}

#[test]
fn optional_fields_come_back_and_nothing_is_folded() {
    let with = |mut node: Value, key: &str, value: Value| {
        node[key] = value;
        node
    };
    for node in [
        json!(-0.0),
        json!(0.30000001192092896),
        binary("add", 1, binary("mul", 0, 2)),
        with(unary("ceil", 1), "multiple", json!("t:y")),
        with(noise("t:n", 0.0), "shift_y", json!(0)),
        with(gradient(0.0, 1.0), "tiling", json!("clamp_to_edge")),
        with(gradient(0.0, 1.0), "tiling", json!("mirrored_repeat")),
        json!({"type": "orogen:value_noise", "name": "\"\n", "period": 8, "shift_z": "t:y"}),
    ] {
        assert_round_trip(&Pack::new(MODERN), &node);
    }
}

#[test]
fn no_field_is_made_up_when_it_is_absent() {
    for (pack, node) in examples() {
        for key in keys(&node) {
            let mut lacking = node.clone();
            lacking.as_object_mut().unwrap().remove(key);
            assert_says(&pack.error(&lacking), "missing-field", "$", &format!("add `\"{key}\""));
            lacking[key] = Value::Null;
            assert_says(&pack.error(&lacking), "missing-field", "$", "null counts as absent");
        }
    }
}

#[test]
fn a_value_of_the_wrong_kind_is_reported_at_its_field() {
    for (pack, node) in examples() {
        for key in keys(&node) {
            let mut wrong = node.clone();
            wrong[key] = if node[key].is_array() { json!(3) } else { json!([]) };
            assert_says(&pack.error(&wrong), "wrong-kind", &format!("$.{key}"), "must be");
        }
    }
}

#[test]
fn a_number_is_rounded_once_to_the_precision_of_its_era() {
    let constant = |game, digits: &str| match *root(&Pack::new(game).load(digits).unwrap()) {
        Node::Constant(value) => value,
        ref other => panic!("{other:?}"),
    };
    // Just above the midpoint of two `f32`s, and on it once it is an `f64`.
    let digits = "1.00000005960464477539062500000001";
    assert_eq!(constant(MODERN, digits), f64::from(1f32.next_up()));
    assert_eq!(constant(OLD, digits), 1.0 + 2f64.powi(-24));
    assert_eq!(constant(MODERN, "-0").to_bits(), (-0f64).to_bits());

    let spline = Pack::new(OLD).load(json!({"type": "spline", "spline": 0.1})).unwrap();
    assert_eq!(spline.graph.ranges(Default::default())[spline.roots[0]].lo, 0.10000000149011612);
}

#[test]
fn a_type_from_another_version_of_the_era_loads_with_a_warning() {
    for (game, node, words) in [
        ("1.21.5", json!({"type": "invert", "argument": 2}), "arrived in 1.21.9"),
        (OLD, json!({"type": "interval_select", "input": 1, "thresholds": [0], "functions": [1, 2]}), "26.2"),
        (
            "26.2",
            json!({"type": "weird_scaled_sampler", "input": 1, "noise": "t:n", "rarity_value_mapper": "type_1"}),
            "was removed in 26.2",
        ),
        ("26.1", json!({"type": "clamp", "input": "t:y", "min": 0, "max": 1}), "may not be an id"),
        ("1.18.2", json!({"type": "spline", "spline": 1}), "`min_value`"),
    ] {
        let warnings = Pack::new(game).load(node).unwrap().warnings;
        assert_eq!(codes(&warnings), ["game-refuses"]);
        assert!(warnings[0].message.contains(words), "{}", warnings[0]);
    }
    assert_round_trip(&Pack::new("26.2"), &json!({"type": "clamp", "input": "t:y", "min": 0, "max": 1}));
}

#[test]
fn every_node_knows_where_it_was_written() {
    let loaded =
        Pack::new(MODERN).load("{\"type\": \"add\",\r\n \"é\": 0, \"left\": \"t:y\", \"right\": 2}").unwrap();
    let [left, right] = loaded.graph.children(loaded.roots[0])[..] else { panic!() };
    assert_eq!(loaded.graph.describe(left), "p/data/t/worldgen/density_function/a.json:2:18 ($.left)");
    assert_eq!(loaded.graph.location(right).unwrap().json_path, "$.right");
    let functions: Vec<_> = loaded.functions.iter().map(|function| &function.id).collect();
    assert_eq!(functions, ["t:y", "t:a"]);

    let rewritten = crate::density::rewrite::rewrite(&loaded.graph);
    assert_eq!(rewritten.graph.describe(rewritten.root(right)), loaded.graph.describe(right));
}
