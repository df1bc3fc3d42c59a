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

/// Stone below y = 20 under one block of sand, in the biome `t:dunes`, whose carvers are `carvers`.
fn dunes(carvers: Value) -> Folder {
    let folder = Folder::new();
    folder.world("p", binary("sub", 19.5, coordinate("y")));
    let path = "p/data/minecraft/worldgen/noise_settings/overworld.json";
    let mut settings: Value = serde_json::from_slice(&folder.read(path)).unwrap();
    settings["material_rule"] = "t:sand".into();
    let on_top = json!({
        "type": "stone_depth", "surface_type": "floor", "offset": 0,
        "add_surface_depth": false, "secondary_depth_range": 0,
    });
    let unless_steep = json!({
        "type": "condition", "if_true": {"type": "not", "invert": {"type": "steep"}},
        "then_run": {"type": "block", "result_state": "minecraft:sand"},
    });
    let generator = json!({
        "type": "noise", "settings": "minecraft:overworld", "biome_source": {"type": "fixed", "biome": "t:dunes"},
    });
    let write = |path: &str, json: Value| folder.write(&format!("p/data/{path}.json"), json.to_string());
    write("minecraft/worldgen/noise_settings/overworld", settings);
    write(
        "minecraft/dimension/overworld",
        json!({"type": {"min_y": 0, "height": 32}, "generator": generator}),
    );
    write("minecraft/tags/block/uncarvable", json!({"values": []}));
    write(
        "t/worldgen/material_rule/sand",
        json!({"type": "condition", "if_true": on_top, "then_run": unless_steep}),
    );
    write("t/worldgen/biome/dunes", json!({"temperature": 2, "carvers": carvers}));
    let noises = "surface surface_secondary clay_bands_offset badlands_surface badlands_pillar badlands_pillar_roof \
                  iceberg_surface iceberg_pillar iceberg_pillar_roof";
    for noise in noises.split_whitespace() {
        write(&format!("minecraft/worldgen/noise/{noise}"), json!({"base_octave": -4}));
    }
    folder
}

#[test]
fn a_block_has_its_biome_and_the_rule_that_made_it() {
    let folder = dunes(json!([]));
    let block = &folder.json("explain -3,19,40 --pack p --json")["block"];
    assert_eq!([&block["stage"], &block["state"], &block["biome"]], ["terrain", "minecraft:sand", "t:dunes"]);
    let [fill, surface] = &block["causes"].as_array().unwrap()[..] else { panic!("{block:#}") };
    assert_eq!([&fill["stage"], &fill["state"]], ["noise", "minecraft:stone"]);
    assert!(fill["rule"].is_null());
    let file = "data/t/worldgen/material_rule/sand.json";
    let test = |kind, path, holds| json!({"type": kind, "pack": "p", "file": file, "line": 1, "path": path, "holds": holds});
    let conditions =
        [test("stone_depth", "$.if_true", true), test("steep", "$.then_run.if_true.invert", false)];
    assert_eq!(
        surface["rule"],
        json!({"type": "block", "pack": "p", "file": file, "line": 1, "path": "$.then_run.then_run", "conditions": conditions})
    );

    let text = folder.ok("explain -3,19,40 --pack p");
    assert!(text.starts_with("function "), "{text}");
    assert_mentions(&text, &["the block is minecraft:sand, in the biome t:dunes", file, "`steep` fails"]);
    assert_eq!(
        folder.json("explain -3,19,40 --pack p --stage noise --json")["block"]["state"],
        "minecraft:stone"
    );
}

#[test]
fn a_carved_block_names_its_carver_and_what_filled_it() {
    let cave = json!({
        "type": "cave", "probability": 1, "y": {"absolute": 9}, "count": 1, "thickness": 2, "floor_level": -1,
        "horizontal_radius_multiplier": 1, "vertical_radius_multiplier": 1, "room_vertical_radius_multiplier": 1,
    });
    let folder = dunes(json!([cave]));
    let at = |x| folder.json(&format!("explain {x},9,0 --pack p --json"))["block"].clone();
    let carved =
        (0..16).map(at).find(|block| block["state"] != "minecraft:stone").expect("every chunk starts a cave");
    let last = carved["causes"].as_array().unwrap().last().unwrap();
    assert_eq!([&last["stage"], &last["state"]], [&json!("terrain"), &carved["state"]]);
    assert_mentions(&carved["state"].to_string(), &["minecraft:water"]);
    assert_mentions(last["reason"].as_str().unwrap(), &["carver", "dunes.json", "fluid level"]);
}

#[test]
fn where_there_is_no_block_the_functions_are_still_explained() {
    let folder = dunes(json!(["t:missing"]));
    for (options, why) in [("0,5,0", "t:missing"), ("0,99,0 --stage surface", "outside the world")] {
        let block = options.split(' ').next().unwrap();
        let ran = folder.run(&format!("explain {block} --pack p --json")).status(0);
        let report: Value = serde_json::from_str(&ran.stdout()).unwrap();
        assert!(report["block"].is_null() && report["value"].is_number(), "{report:#}");
        assert_mentions(&ran.stderr(), &["--stage"]);
        // Asked for by name, the block is the point, and its failure is the command's.
        let stage = if options.contains("--stage") { "" } else { "--stage terrain" };
        assert_mentions(&folder.fails(1, format!("explain {options} --pack p {stage}").trim_end()), &[why]);
    }
    assert!(folder.json("explain 0,5,0 --pack p --function t:density --json")["block"].is_null());
    folder.fails(2, "explain 0,5,0 --pack p --function t:density --stage noise");
}
