//! What mistakes in functions are reported as.

use super::*;

#[test]
fn an_error_shows_its_file_place_path_excerpt_chain_and_fix() {
    let broken = "{\n  \"type\": \"abs\",\n  \"input\": {\"type\": \"sqeeze\", \"input\": 1}\n}";
    let error = Pack::new(MODERN).function("t:b", broken).error(unary("abs", "t:b"));
    let expected = r#"error[unknown-type]: unknown node type `sqeeze`
 --> p/data/t/worldgen/density_function/b.json:3:21
  |
3 |   "input": {"type": "sqeeze", "input": 1}
  |                     ^^^^^^^^ at $.input
  |
  = note: reached through t:a -> t:b
  = help: did you mean `squeeze`?"#;
    assert_eq!(error.to_string(), expected);
    let json = error.to_json();
    assert_eq!((&json["line"], &json["column"], &json["pack"]), (&json!(3), &json!(21), &json!("p")));
}

#[test]
fn a_long_line_is_cut_and_keeps_its_column() {
    let padding = "\t界".repeat(3000);
    let error =
        Pack::new(MODERN).error(format!(r#"{{"type": "abs",{} "note": "{padding}", "input": []}}"#, "\t"));
    for text in [error.render(false), error.render(true)] {
        assert!(text.contains("a.json:1:6039") && text.len() < 1500, "{text}");
    }
}

#[test]
fn text_from_a_pack_cannot_steer_the_terminal() {
    let error = Pack::new(MODERN).error("{\"type\": \"\x1b[2J\\u001b]0;x\\u0007\", \"\x1b\": 1}");
    assert!(!error.to_string().contains(['\x1b', '\x07']), "{error:?}");
}

#[test]
fn each_mistake_gets_its_likely_fix() {
    let pack = Pack::new(MODERN).function("t:deep/hills", 1);
    let select = |thresholds: Value, functions: Value| json!({"type": "interval_select", "input": 1, "thresholds": thresholds, "functions": functions});
    let spline = |points: Value| json!({"type": "spline", "spline": {"coordinate": 1, "points": points}});
    let flat = json!({"type": "gradient", "axis": "y", "from_coordinate": 1, "to_coordinate": 1,
        "from_value": 0, "to_value": 1});
    for (node, code, at, words) in [
        (json!({"type": "t:wave"}), "unregistered-type", "$", "need a mod for `t:wave`"),
        (json!({"type": "minceraft:beardifier"}), "unknown-type", "$", "`beardifier`"),
        (json!({"type": "Beardifier"}), "unknown-type", "$", "`beardifier`"),
        (json!({"type": "add", "left": 1, "rihgt": 2}), "missing-field", "$", "`rihgt` is probably a slip"),
        (json!({"type": "flat_cache", "argument": 1}), "wrong-era", "$", "`cache` changes values"),
        (json!({"type": "flat_cache", "argument": 1}), "wrong-era", "$", "`orogen port`"),
        (json!({"type": "cache_2d", "argument": 1}), "wrong-era", "$", "write `cache`"),
        (json!({"type": "end_islands"}), "wrong-era", "$", "`minecraft:end/islands`, as `orogen port`"),
        (json!({"type": "add", "argument1": 1, "right": 2}), "wrong-era", "$.argument1", "`left`"),
        (json!({"base_octave": 1}), "missing-field", "$", "`worldgen/noise`"),
        (unary("abs", ""), "invalid-id", "$.input", "the empty string"),
        (unary("abs", "T:Y"), "invalid-id", "$.input", "`t:y`"),
        (unary("abs", "t:absent"), "unknown-id", "$.input", "density_function/absent.json"),
        (unary("abs", "t:deep/hils"), "unknown-id", "$.input", "`t:deep/hills`"),
        (unary("abs", "t:hills"), "unknown-id", "$.input", "`t:deep/hills`"),
        (unary("abs", "deep/hills"), "unknown-id", "$.input", "without a namespace"),
        (unary("abs", "t:y.json"), "unknown-id", "$.input", "has no `.json`"),
        (unary("abs", "t:n"), "unknown-id", "$.input", "that is a noise"),
        (unary("abs", "0.5"), "unknown-id", "$.input", "without quotes"),
        (noise("t:deep/hills", 1.0), "unknown-id", "$.noise", "that is a density function"),
        (unary("abs", 1000001), "invalid-value", "$.input", "between -1000000 and 1000000"),
        (unary("abs", true), "wrong-kind", "$.input", "not a boolean"),
        (json!({"type": "constant", "value": "1"}), "wrong-kind", "$.value", "remove the quotes"),
        (json!({"type": "clamp", "input": 1, "min": 2, "max": 1}), "invalid-value", "$.min", "swap"),
        (
            json!({"type": "slice", "axis": "Y", "coordinate": 0, "input": 1}),
            "invalid-value",
            "$.axis",
            "mean `y`",
        ),
        (
            json!({"type": "distance_to_point", "point": [0, 0], "metric": "manhattan"}),
            "invalid-value",
            "$.point",
            "three",
        ),
        (flat, "invalid-value", "$.to_coordinate", "must differ"),
        (select(json!([1, 0]), json!([1, 2, 3])), "invalid-value", "$.thresholds[1]", "sort"),
        (select(json!([0.0, -0.0]), json!([1, 2, 3])), "invalid-value", "$.thresholds[1]", "sort"),
        (select(json!([0]), json!([1, 2, 3])), "invalid-value", "$.thresholds", "one element fewer"),
        (select(json!([]), json!([1])), "invalid-value", "$.functions", "at least two"),
        (spline(json!([])), "invalid-value", "$.spline.points", "at least one point"),
        (spline(json!([{"location": 0, "value": 1}])), "missing-field", "$.spline.points[0]", "`derivative`"),
        (
            spline(json!([{"location": 0, "value": "t:y", "derivative": 0}])),
            "invalid-value",
            "$.spline.points[0].value",
            "only as a `coordinate`",
        ),
        (
            json!({"type": "find_top_surface", "density": 1, "upper_bound": unary("sqrt", -1),
                "lower_bound": 0, "cell_height": 1}),
            "invalid-value",
            "$.upper_bound",
            "never a number",
        ),
    ] {
        assert_says(&pack.error(node), code, at, words);
    }
    assert_says(&Pack::new(OLD).error(unary("negate", 1)), "wrong-era", "$", "`mul` by -1");
    assert_says(
        &Pack::new(OLD).error(json!({"type": "add", "left": 1, "argument2": 2})),
        "wrong-era",
        "$.left",
        "`argument1`",
    );
}

#[test]
fn broken_json_is_reported_where_it_breaks() {
    for (text, line, column, words) in [
        ("", 1, 1, "the file is empty"),
        (" // nothing\n", 1, 1, "the file is empty"),
        ("{\"type\": \"abs\"\n \"input\": 1}", 2, 2, "a comma is probably missing"),
        ("{\"type\": \"abs\", \"input\": 1\n", 1, 27, "the file ends here"),
        ("{\"type\": \"abs\", \"input\": 1}}", 1, 28, "check the brackets"),
        ("{\"type\": \"abs\", \"input\": 1]", 1, 27, "of the wrong kind"),
        ("{\"type\" \"abs\"}", 1, 9, "expected `:`"),
        ("{\"type\": \"abs}", 1, 10, "never closed"),
        ("{\u{201c}type\u{201d}: 1}", 1, 2, "typographic quotes"),
        ("\r\r/* 1", 3, 1, "never closed"),
        ("0,5", 1, 2, "the end of the file"),
        ("{\"input\": 0,5}", 1, 14, "decimal point"),
        ("\u{2212}1", 1, 1, "typographic minus"),
        ("```json\n1\n```", 1, 1, "Markdown"),
    ] {
        let error = Pack::new(MODERN).error(text);
        assert_says(&error, "syntax", "$", words);
        assert_eq!(error.location.map(|at| (at.line, at.column)), Some((line, column)), "{text}");
    }
}

#[test]
fn a_number_of_another_language_is_refused_as_one() {
    for (number, words) in
        [("NaN", "no NaN"), ("-Infinity", "no NaN"), ("inf", "no NaN"), ("0.5f", "a letter")]
    {
        for (name, key) in [("abs", "input"), ("constant", "value")] {
            let failure =
                Pack::new(MODERN).load(format!(r#"{{"type": "{name}", "{key}": {number}}}"#)).unwrap_err();
            let text = failure.to_string();
            assert!(text.contains(words) && !text.contains("double quotes"), "{text}");
        }
    }
}

#[test]
fn no_cut_or_changed_byte_of_a_file_goes_unreported() {
    let pack = Pack::new(MODERN);
    let text = r#"{"type":"lerp","é\u00e9":[1,{}],"alpha":"t:y",/*c*/"first":-1.5e0,"second":{"type":"beardifier"}}"#;
    let load = |bytes: &[u8]| {
        pack.clone().bytes(Registry::DensityFunction, "t:a", bytes).open().load(&request("t:a"))
    };
    for at in 0..text.len() {
        assert!(load(&text.as_bytes()[..at]).is_err(), "{at}");
        for byte in *b"\"\\{]:\n\0\xff" {
            let mut bytes = text.as_bytes().to_vec();
            bytes[at] = byte;
            if let Err(error) = load(&bytes) {
                assert!(error.diagnostics[0].is_error() && error.to_string().contains("a.json:"), "{error}");
            }
        }
    }
}

#[test]
fn a_cycle_is_shown() {
    let pack = Pack::new(MODERN).function("t:b", unary("abs", "t:c")).function("t:c", unary("abs", "t:b"));
    let error = pack.error(unary("abs", "t:b"));
    assert_says(&error, "cycle", "$.input", "itself: t:b -> t:c -> t:b");
    assert_eq!(error.chain, ["t:a", "t:b", "t:c"]);
    assert_says(&pack.error(unary("abs", "t:a")), "cycle", "$.input", "t:a -> t:a");
}

#[test]
fn one_run_gives_every_error_once() {
    let pack = Pack::new(MODERN).function("t:b", "{").function("t:unreached", json!({"type": "abs"}));
    let node = json!({"type": "range_choice", "input": "t:b", "min_inclusive": [], "when_in_range": "t:b",
        "when_out_of_range": unary("t:mod", unary("u:mod", "t:b"))});
    let errors = pack.load(&node).unwrap_err().diagnostics;
    let expected = ["syntax", "unregistered-type", "unregistered-type", "wrong-kind", "missing-field"];
    assert_eq!(codes(&errors), expected);
    assert_says(&errors[1], expected[1], "$.when_out_of_range", "`t:mod` and `u:mod`");

    assert!(pack.load(unary("abs", "t:y")).unwrap().warnings.is_empty());
    let checked = pack.function("t:a", node).open().check();
    assert_eq!(codes(&checked), [&expected[..], &["missing-field"]].concat());
}

#[test]
fn missing_game_data_is_one_error_that_says_what_to_pass() {
    let error = Pack::new(MODERN).error(binary("add", "minecraft:overworld/erosion", noise("ridge", 0.0)));
    assert_says(&error, "missing-vanilla", "$.left", "`minecraft:overworld/erosion` or `minecraft:ridge`");
    assert!(error.help.unwrap().contains("--pack"));
}

#[test]
fn a_root_that_is_not_there_is_explained() {
    let packs = Pack::new(MODERN).settings(|_| {}).open();
    for (settings, root, words) in [
        (None, "t:yy", "`t:y`"),
        (None, "noise_router.depth", "--settings"),
        (None, "no/such/file.json", "cannot read no/such/file.json"),
        (Some("t:s"), "depth", "`noise_router.depth`"),
        (Some("t:s"), "noise_router.dept", "`noise_router.depth`"),
        (Some("t:s"), "aquifers.lava", "lacks the field `aquifers`"),
        (Some("t:elsewhere"), "t:y", "the packs have `t:s`"),
    ] {
        let error =
            only_error(packs.load(&Request { settings: settings.map(str::to_owned), ..request(root) }));
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn sides_that_cannot_overlap_draw_one_warning() {
    let apart = binary("max", -2, json!({"type": "clamp", "input": "t:y", "min": -1, "max": 1}));
    let loaded = Pack::new(MODERN).function("t:b", apart).load(binary("add", "t:b", "t:b")).unwrap();
    assert_eq!(loaded.warnings.len(), 1);
    assert_says(&loaded.warnings[0], "disjoint-sides", "$", "`right` always wins");
}

#[test]
fn values_that_hang_on_the_order_of_traversal_draw_a_warning() {
    let wrap = |names: &[&str]| {
        names.iter().rfold(json!("t:y"), |inner, name| json!({"type": name, "argument": inner}))
    };
    let warnings = |names| Pack::new(OLD).load(wrap(names)).unwrap().warnings;
    for (names, at) in [
        (&["cache_2d"][..], "$"),
        (&["interpolated", "abs", "interpolated"], "$.argument.argument"),
        (&["interpolated", "cache_all_in_cell"], "$.argument"),
    ] {
        assert_says(&warnings(names)[0], "traversal-order", at, names[names.len() - 1]);
    }
    assert!(warnings(&["cache_all_in_cell", "interpolated", "cache_once"]).is_empty());
}

#[test]
fn a_field_that_would_be_silently_ignored_draws_a_warning() {
    let mut shifted = noise("t:n", 1.0);
    shifted["shift_x"] = json!(1);
    for (game, node, code, at) in [
        (MODERN, json!({"type": "floor", "input": 1, "multipel": 2}), "ignored-field", "$.multipel"),
        (OLD, shifted, "ignored-field", "$.shift_x"),
        (
            MODERN,
            json!({"type": "slice", "axis": "y", "coordinate": -1.9, "input": 1}),
            "fraction",
            "$.coordinate",
        ),
    ] {
        assert_says(&Pack::new(game).load(node).unwrap().warnings[0], code, at, "");
    }
}
