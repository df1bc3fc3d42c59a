//! `explain`.

use serde_json::{Value, json};

use crate::support::*;

/// `t:a` is `t:low` below y = 10 and `t:high` from there up, and both read `t:y`.
fn forked() -> Folder {
    let folder = Folder::new();
    let choice = json!({
        "type": "range_choice", "input": "t:y", "min_inclusive": -1000, "max_exclusive": 10,
        "when_in_range": "t:low", "when_out_of_range": "t:high",
    });
    let root = json!({"type": "sqrt", "input": binary("sub", 20, "t:y")});
    let (low, high) = (binary("max", "t:y", 3), binary("add", 1, root));
    folder.pack("p", V26_3, &[("a", choice), ("low", low), ("high", high), ("y", coordinate("y"))]);
    folder
}

/// Each function's first full row, or its only one.
fn row<'a>(report: &'a Value, id: &str) -> &'a Value {
    let mut rows = report["functions"].as_array().unwrap().iter();
    rows.find(|row| row["id"] == id && row["repeat"] == false)
        .unwrap_or_else(|| panic!("no {id}: {report:#}"))
}

#[test]
fn each_function_has_its_value_range_file_and_branch() {
    let report = forked().json("explain -1,2,-1 --pack p --function t:a --json");
    assert_eq!((&report["value"], &report["first_nan"]), (&json!(3.0), &Value::Null));
    assert_eq!(report["functions"][0]["id"], "t:a");
    assert_eq!(
        row(&report, "t:a")["branches"],
        json!([{"type": "range_choice", "path": "$", "taken": {"when_in_range": 1}}])
    );
    let low = row(&report, "t:low");
    assert_eq!((&low["depth"], &low["range"]), (&json!(1), &json!([3.0, 8192.0])));
    assert_eq!(
        (&low["pack"], &low["file"]),
        (&json!("p"), &json!("data/t/worldgen/density_function/low.json"))
    );
    assert_eq!(low["branches"][0]["taken"], json!({"right": 1}));
    assert_eq!(row(&report, "t:y")["value"], 2.0);
    let high = row(&report, "t:high");
    assert_eq!((&high["read"], &high["cost"]), (&json!(false), &json!(0.0)));
}

#[test]
fn the_first_nan_is_marked_where_it_is_made() {
    let folder = forked();
    let report = folder.json("explain 0,21,0 --pack p --function t:a --json");
    assert_eq!(report["value"], "NaN");
    assert_eq!(report["first_nan"], json!({"function": "t:high", "path": "$.right", "position": [0, 21, 0]}));
    let text = folder.ok("explain 0,21,0 --pack p --function t:a");
    assert_mentions(&text, &["took when_out_of_range", "first NaN comes from $.right", "t:low (not read)"]);
}

#[test]
fn the_value_is_what_sample_and_fill_give_and_the_costs_add_up() {
    let folder = Folder::new();
    let report = folder.json("explain -17,45,9 --seed 5 --json");
    for (field, command) in [("value", "sample"), ("volume_value", "fill --size 1,1,1 --min")] {
        let printed = folder.ok(&format!("{command} -17,45,9 --seed 5"));
        assert_eq!(report[field], printed.trim().parse::<f64>().unwrap(), "{field}");
    }
    let rows = report["functions"].as_array().unwrap();
    let total: f64 = rows.iter().map(|row| row["own_cost"].as_f64().unwrap()).sum();
    assert!(rows.len() > 10 && rows[0]["cost"] == 1.0 && (total - 1.0).abs() < 1e-9, "{total}");
}

#[test]
fn a_function_that_is_used_a_trillion_times_is_unfolded_once() {
    let folder = Folder::new();
    let ids: Vec<_> = (0..=40).map(|level| format!("f{level}")).collect();
    let twice = |id: &String| binary("add", format!("t:{id}"), format!("t:{id}"));
    let functions = ids[1..].iter().map(twice).chain([coordinate("y")]);
    folder.pack("p", V26_3, &ids.iter().map(String::as_str).zip(functions).collect::<Vec<_>>());
    let report = folder.json("explain 0,0,0 --pack p --function t:f0 --json");
    assert_eq!(report["functions"].as_array().unwrap().len(), 41);
}
