//! Inputs that are far larger than real ones end in a result or a named limit.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn explain_has_a_value_for_every_function_of_a_long_chain() {
    // To read each function by itself would take half a million steps.
    let ids: Vec<_> = (0..=1000).map(|link| format!("f{link}")).collect();
    let links = ids.windows(2).map(|pair| (&*pair[1], binary("add", format!("t:{}", pair[0]), 1)));
    let folder = Folder::new();
    folder.pack("p", V26_3, &links.chain([("f0", coordinate("y"))]).collect::<Vec<_>>());

    let report = folder.json("explain 1,2,3 --pack p --function t:f1000 --json --limit work_per_sample=5000");
    let values = report["functions"].as_array().unwrap().iter().map(|row| row["value"].as_f64());
    assert!(values.eq((2..=1002).rev().map(|value| Some(value.into()))));
}

#[test]
fn a_branch_that_never_ends_costs_explain_no_other_value() {
    let endless = json!({
        "type": "find_top_surface", "density": binary("sub", coordinate("y"), 1e6),
        "upper_bound": 1e6, "lower_bound": 0, "cell_height": 1,
    });
    let choice = json!({
        "type": "range_choice", "input": 0, "min_inclusive": 1, "max_exclusive": 2,
        "when_in_range": "t:endless", "when_out_of_range": "t:y",
    });
    let folder = Folder::new();
    folder.pack("p", V26_3, &[("a", choice), ("endless", endless), ("y", coordinate("y"))]);
    let report = folder.json("explain 1,2,3 --pack p --function t:a --json --limit work_per_sample=5000");
    let values: Vec<_> =
        report["functions"].as_array().unwrap().iter().map(|row| row["value"].clone()).collect();
    assert_eq!(values, [json!(2.0), Value::Null, json!(2.0)]);
}

#[test]
fn a_picture_has_a_longest_side() {
    for options in
        ["--view section --size 1,268435456", "--view section --size 268435456,1", "--size 1,2000000"]
    {
        assert_mentions(&Folder::new().fails(1, &format!("render {options}")), &["limit of 1000000"]);
    }
}
