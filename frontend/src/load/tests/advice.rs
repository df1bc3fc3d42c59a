//! The warnings that only a check gives. Each is tried beside a near miss, which must draw none.

use super::*;

/// Checks a pack whose final density is `node`.
fn check(game: &str, node: &Value) -> Vec<Diagnostic> {
    let pack = Pack::new(game).function("t:a", node).function("t:switch", 1).settings(|file| {
        file["noise_router"]["final_density"] = json!("t:a");
        file["note"] = json!(["t:y", "t:n", "t:switch"]);
    });
    pack.open().check()
}

#[track_caller]
fn assert_warns(game: &str, node: Value, code: &str, at: &str, words: &str) {
    let found = check(game, &node);
    assert_eq!(codes(&found), [code], "{node}");
    assert_says(&found[0], code, at, words);
}

#[track_caller]
fn assert_clean(game: &str, node: Value) {
    assert_eq!(codes(&check(game, &node)), [""; 0], "{node}");
}

fn choice(
    input: impl Into<Value>,
    [min, max]: [f64; 2],
    inside: impl Into<Value>,
    outside: impl Into<Value>,
) -> Value {
    json!({"type": "range_choice", "input": input.into(), "min_inclusive": min, "max_exclusive": max,
        "when_in_range": inside.into(), "when_out_of_range": outside.into()})
}

fn select(input: impl Into<Value>, thresholds: [f64; 2], functions: Value) -> Value {
    json!({"type": "interval_select", "input": input.into(), "thresholds": thresholds, "functions": functions})
}

fn old(name: &str, argument: impl Into<Value>) -> Value {
    json!({"type": name, "argument": argument.into()})
}

#[test]
fn a_branch_that_is_never_taken() {
    for game in ["26.2", MODERN] {
        let dead = |node, at, words| assert_warns(game, node, "dead-branch", at, words);
        dead(
            choice("t:y", [100.0, 200.0], 1, 2),
            "$",
            "`when_in_range` is never taken: `input` is between -99 and 99",
        );
        dead(choice("t:y", [-200.0, -99.0], 1, 2), "$", "`when_in_range` is never");
        dead(choice("t:y", [5.0, 5.0], 1, 2), "$", "is empty");
        dead(choice("t:y", [-99.0, 100.0], 1, 2), "$", "`when_out_of_range` is never");
        dead(choice(1, [0.0, 2.0], 1, 2), "$", "always 1");
        dead(choice(noise("t:n", 0.0), [9.0, 10.0], 1, 2), "$", "`when_in_range` is never");
        dead(select("t:y", [-99.0, 0.0], json!([1, 2, 3])), "$.functions[0]", "never below -99");
        dead(select("t:y", [0.0, 0.0], json!([1, 2, 3])), "$.functions[1]", "both 0");
        dead(select("t:y", [0.0, 100.0], json!([1, 2, 3])), "$.functions[2]", "never reaches 100");
        assert_clean(game, choice("t:y", [99.0, 200.0], 1, 2));
        assert_clean(game, choice("t:y", [-99.0, 99.0], 1, 2));
        assert_clean(game, choice("t:switch", [0.0, 2.0], 1, 2));
        assert_clean(game, choice(json!({"type": "blend_alpha"}), [0.0, 0.5], 1, 2));
        assert_clean(game, select("t:y", [-98.0, 99.0], json!([1, 2, 3])));
    }
}

#[test]
fn a_branch_is_not_called_dead_on_the_strength_of_a_declared_range() {
    // The game declares 0.5 as the least square of a value from 0.5 up.
    let half = json!({"type": "clamp", "input": old("abs", "t:y"), "min": 0.5, "max": 1});
    assert_clean(OLD, choice(old("square", half), [0.0, 0.3], 1, 2));
    // Only NaN takes the second branch.
    let root = unary("sqrt", "t:y");
    assert_eq!(codes(&check(MODERN, &choice(root, [0.0, 100.0], 1, 2))), ["possible-nan"]);
}

#[test]
fn a_side_that_never_decides() {
    assert_warns(MODERN, binary("max", unary("abs", "t:y"), 0), "dead-side", "$", "write `left` alone");
    assert_warns(MODERN, binary("min", unary("abs", "t:y"), 0), "dead-side", "$", "write `right` alone");
    assert_warns(MODERN, binary("max", unary("abs", "t:y"), -1), "disjoint-sides", "$", "`left` always wins");
    assert_clean(MODERN, binary("max", unary("abs", "t:y"), 0.5));
    // The old era declares a clamp's own limits as its range.
    let wide = json!({"type": "clamp", "input": old("abs", "t:y"), "min": -500, "max": 500});
    let node = json!({"type": "min", "argument1": 200, "argument2": wide});
    assert_warns(OLD, node, "dead-side", "$", "`argument1` never decides this `min`");
}

#[test]
fn an_operand_that_may_leave_its_domain() {
    let power = |base: Value, exponent: f64| json!({"type": "pow", "base": base, "exponent": exponent});
    let size = || unary("abs", "t:y");
    for (node, code) in [
        (binary("div", 1, "t:y"), "division-by-zero"),
        (binary("div", "t:y", 0), "division-by-zero"),
        (unary("reciprocal", size()), "division-by-zero"),
        (power(size(), -1.0), "division-by-zero"),
        (unary("sqrt", noise("t:n", 0.0)), "possible-nan"),
        (unary("log", "t:y"), "possible-nan"),
        (power(json!("t:y"), 1.5), "possible-nan"),
        (unary("log", size()), "possible-infinity"),
    ] {
        assert_warns(MODERN, node, code, "$", "`max`");
    }
    assert_warns(OLD, old("invert", "t:y"), "division-by-zero", "$", "between -99 and 99");
    let step = json!({"type": "y_clamped_gradient", "from_y": 3, "to_y": 3, "from_value": 0, "to_value": 1});
    assert_warns(OLD, step, "possible-nan", "$", "y = 3");
    for node in [
        binary("div", 1, binary("max", "t:y", 0.001)),
        unary("sqrt", binary("mul", "t:y", "t:y")),
        unary("sqrt", size()),
        unary("log", binary("add", size(), 1)),
        power(json!("t:y"), 3.0),
        power(size(), 0.3),
    ] {
        assert_clean(MODERN, node);
    }
}

#[test]
fn an_operand_that_a_chooser_has_tested_is_safe() {
    let operand = || binary("add", "t:y", 1);
    let (root, inverse) = (unary("abs", unary("sqrt", operand())), unary("reciprocal", operand()));
    assert_clean(MODERN, choice(operand(), [0.0, 50.0], root.clone(), 0));
    assert_clean(MODERN, choice(operand(), [-1000.0, 0.0], 0, root.clone()));
    assert_clean(MODERN, choice(operand(), [-0.5, 0.5], 0, inverse.clone()));
    assert_clean(MODERN, select(operand(), [0.0, 0.5], json!([inverse, 0, inverse])));
    assert_warns(
        MODERN,
        choice(operand(), [0.0, 50.0], 0, root.clone()),
        "possible-nan",
        "$.when_out_of_range.input",
        "",
    );
    assert_warns(MODERN, choice("t:y", [-5.0, 50.0], root, 0), "possible-nan", "$.when_in_range.input", "");
    assert_warns(
        MODERN,
        choice(operand(), [0.0, 50.0], inverse, 0),
        "division-by-zero",
        "$.when_in_range",
        "",
    );
}

#[test]
fn a_cache_that_changes_values() {
    let code = "cache-changes-values";
    assert_warns(OLD, old("interpolated", old("flat_cache", "t:y")), code, "$.argument", "y = 0");
    assert_warns(OLD, old("flat_cache", noise("t:n", 0.0)), code, "$", "4 by 4");
    assert_clean(OLD, old("interpolated", old("flat_cache", noise("t:n", 0.0))));
    let cells = |input| json!({"type": "interpolated", "input": input, "cell_size_xz": 4, "cell_size_y": 8});
    assert_warns(MODERN, unary("cache", cells(json!("t:y"))), code, "$", "what was read before");
    assert_clean(MODERN, cells(unary("cache", "t:y")));
}

#[test]
fn an_unsorted_spline() {
    let spline = |locations: &[f64], value: Value| {
        let points: Vec<_> =
            locations.iter().map(|at| json!({"location": at, "value": value, "derivative": 0})).collect();
        json!({"coordinate": "t:y", "points": points})
    };
    let node = |locations| json!({"type": "spline", "spline": spline(&[0.0], spline(locations, json!(1)))});
    let at = "$.spline.points[0].value.points[2].location";
    assert_warns(MODERN, node(&[0.0, 4.0, 2.0]), "unsorted-spline", at, "2 comes after 4");
    assert_clean(MODERN, node(&[0.0, 4.0, 4.0]));
}

#[test]
fn noise_that_is_sampled_at_every_block() {
    let both = json!({"type": "add", "argument1": old("interpolated", noise("t:n", 1.0)), "argument2": noise("t:n", 1.0)});
    assert_warns(OLD, both, "uninterpolated-noise", "$.argument2", "at every block");
    assert_warns(
        MODERN,
        json!({"type": "shift", "noise": "t:n"}),
        "uninterpolated-noise",
        "$",
        "`interpolated`",
    );
    assert_clean(MODERN, noise("t:n", 0.0));
    assert_clean(MODERN, json!({"type": "slice", "axis": "y", "coordinate": 0, "input": noise("t:n", 1.0)}));
}

#[test]
fn a_file_that_nothing_names() {
    let file = json!({"base_octave": 0});
    let game = ["clay_bands_offset", "iceberg_pillar", "soul_sand_layer"]
        .into_iter()
        .fold(Pack::empty(MODERN), |pack, id| pack.with(Registry::Noise, id, &file))
        .function("overworld/erosion", 0)
        .settings(|_| {});
    let threshold =
        json!({"type": "noise_threshold", "noise": "t:surface", "min_threshold": 0, "max_threshold": 1});
    let mine = Pack::new(MODERN)
        .function("t:top", unary("abs", "t:y"))
        .function("overworld/erosoin", 1)
        .with(Registry::Noise, "iceberg_pillar", &file)
        .with(Registry::Noise, "t:surface", &file)
        .with(Registry::MaterialCondition, "t:c", threshold);
    let check = |mine: &Pack| {
        Packs::open(vec![game.source("game"), mine.source("mine")], mine.options.clone()).unwrap().check()
    };

    let found = check(&mine);
    let messages: Vec<_> =
        found.iter().map(|found| found.message.trim_start_matches("nothing refers to ")).collect();
    assert_eq!(messages, ["`t:n`", "`minecraft:overworld/erosoin`", "`t:top`"]);
    assert_says(&found[1], "unused-file", "$", "to replace the game's `minecraft:overworld/erosion`");
    // A file that cannot be read might name any of them.
    assert_eq!(codes(&check(&mine.function("t:broken", "{"))), ["syntax"]);
}

#[test]
fn a_load_keeps_advice_until_it_is_asked() {
    let loaded = Pack::new(MODERN).load(unary("sqrt", "t:y")).unwrap();
    assert!(loaded.warnings.is_empty());
    assert_eq!(codes(&advise(&loaded.graph, &[])), ["possible-nan"]);
}
