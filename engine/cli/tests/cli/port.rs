//! `port`.

use std::path::Path;

use orogen_testkit::test_data;
use serde_json::{Value, json};

use crate::support::*;

const V1_18_2: u32 = 9;
const SETTINGS: &str = "data/t/worldgen/noise_settings/s.json";

fn noise(y_scale: f64) -> Value {
    json!({"type": "noise", "noise": "t:n", "xz_scale": 1, "y_scale": y_scale})
}

fn of(kind: &str, argument: impl Into<Value>) -> Value {
    json!({"type": kind, "argument": argument.into()})
}

/// Ground up to about y = 32, with `relief` added to its density.
fn ground(relief: Value) -> Value {
    let fall =
        json!({"type": "y_clamped_gradient", "from_y": 0, "to_y": 64, "from_value": 2, "to_value": -2});
    json!({"type": "add", "argument1": fall, "argument2": relief})
}

/// The pack `old` with the settings `t:s`, and `game`, which stands for 26.3 and has no files.
fn old_pack(format: u32, functions: &[(&str, Value)], change: impl FnOnce(&mut Value)) -> Folder {
    let folder = Folder::new();
    folder.pack("game", V26_3, &[]);
    folder.write("game/data/minecraft/worldgen/density_function/zero.json", "0");
    folder.pack("old", format, functions);
    folder.write("old/data/t/worldgen/noise/n.json", r#"{"firstOctave": -4, "amplitudes": [1, 0, 0.5]}"#);
    let mut settings = json!({
        "noise": {"min_y": 0, "height": 64, "size_horizontal": 2, "size_vertical": 1},
        "sea_level": 20, "default_block": {"Name": "stone"}, "default_fluid": {"Name": "water"},
        "aquifers_enabled": false, "ore_veins_enabled": false, "legacy_random_source": false,
        "surface_rule": {"type": "block", "result_state": {"Name": "stone"}},
        "noise_router": {"final_density": "t:density"},
    });
    change(&mut settings);
    folder.write(&format!("old/{SETTINGS}"), format!("{settings:#}"));
    folder
}

/// The report of a port, whether or not its pack loads without the game's data.
fn report(folder: &Folder, options: &str) -> Value {
    let ran = folder.run(&format!("port --pack old --to game --out new --chunks 6 --json {options}"));
    serde_json::from_str(&ran.stdout()).unwrap_or_else(|_| panic!("{}", ran.stderr()))
}

fn count(report: &Value, key: &str) -> u64 {
    report[key].as_u64().unwrap_or_else(|| panic!("{report:#}"))
}

#[track_caller]
fn assert_same_terrain(world: &Value) {
    assert!(count(world, "blocks_changed") * 100_000 < count(world, "blocks_compared"), "{world:#}");
}

/// Each function has nearly its old values at the corners of cells.
#[track_caller]
fn assert_same_values(folder: &Folder, names: &[&str], options: &str) {
    for name in names {
        let [old, new] = [format!("old {options}"), "game --pack new".to_owned()].map(|packs| {
            let points = "0,0,0 8,4,-16 -96,28,40 1600,56,-800 -24,60,8";
            let line = format!(
                "sample {points} --settings t:s --function t:{name} --backend reference --pack {packs}"
            );
            folder.ok(&line).lines().map(|value| value.parse().unwrap()).collect::<Vec<f64>>()
        });
        let agree = old.iter().zip(&new).all(|(a, b)| (a - b).abs() <= 1e-4 * a.abs().max(1.0));
        assert!(agree && old.len() == 5, "{name}: {old:?} became {new:?}");
    }
}

#[test]
fn types_that_are_written_out_keep_their_values() {
    let weird = |mapper| json!({"type": "weird_scaled_sampler", "input": noise(1.0), "noise": "t:n", "rarity_value_mapper": mapper});
    let [x, z] = ["moredfs:x", "moredfs:z"].map(|kind| json!({"type": kind}));
    let functions = [
        ("density", of("interpolated", ground(noise(1.0)))),
        ("weird_1", weird("type_1")),
        ("weird_2", weird("type_2")),
        ("reversed", json!({"type": "clamp", "input": noise(1.0), "min": 0.1, "max": -0.1})),
        (
            "step",
            json!({"type": "y_clamped_gradient", "from_y": 9, "to_y": 9, "from_value": 1, "to_value": 2}),
        ),
        ("islands", json!({"type": "end_islands"})),
        ("shift", of("shift_b", "t:n")),
        ("radius", json!({"type": "moredfs:radius"})),
        ("sign", of("moredfs:signum", json!({"type": "moredfs:subtract", "argument1": x, "argument2": z}))),
        ("root", json!({"type": "moredfs:sqrt", "argument": x, "error_argument": 7})),
        (
            "ratio",
            json!({"type": "moredfs:div", "numerator": z, "denominator": x, "max_output": 3, "error_argument": 9}),
        ),
    ];
    let folder = old_pack(V1_21_5, &functions, |_| {});
    assert_same_terrain(&report(&folder, "--settings t:s"));
    assert_same_values(&folder, &functions.each_ref().map(|(name, _)| *name), "");
}

#[test]
fn the_nodes_of_1_18_2_take_their_numbers_from_the_settings() {
    let point = |location, value| json!({"location": location, "value": value, "derivative": 0.5});
    let inner = json!({"coordinate": "ridges", "points": [point(-1, json!(0.2)), point(1, json!(0.9))]});
    let spline = json!({"coordinate": "continents", "points": [point(-1, json!(0)), point(1, inner)]});
    let shaped = json!({
        "type": "terrain_shaper_spline", "spline": "offset", "min_value": -0.3, "max_value": 2,
        "continentalness": noise(0.0), "erosion": 0, "weirdness": "t:blended",
    });
    let limited = json!({"coordinate": noise(1.0), "points": [point(-1, json!(-1)), point(1, json!(1))]});
    let functions = [
        ("density", of("interpolated", of("slide", ground("t:shaped".into())))),
        ("blended", json!({"type": "old_blended_noise"})),
        ("shaped", shaped),
        ("limited", json!({"type": "spline", "spline": limited, "min_value": -0.1, "max_value": 0.1})),
    ];
    let folder = old_pack(V1_18_2, &functions, |settings| {
        let noise = &mut settings["noise"];
        noise["sampling"] = json!({"xz_scale": 2, "y_scale": 1, "xz_factor": 80, "y_factor": 160});
        noise["top_slide"] = json!({"target": -3, "size": 3, "offset": 1});
        noise["bottom_slide"] = json!({"target": -1, "size": 2, "offset": 0});
        noise["terrain_shaper"] = json!({"offset": spline, "factor": 1, "jaggedness": 0});
    });
    assert_same_terrain(&report(&folder, "--settings t:s --game 1.18.2"));
    assert_same_values(&folder, &["density", "blended", "shaped", "limited"], "--game 1.18.2");
}

#[test]
fn what_a_flat_cache_changes_is_counted_and_placed_by_port_and_by_diff() {
    let functions = [("density", ground("t:hills".into())), ("hills", of("flat_cache", noise(0.0)))];
    let folder = old_pack(V1_21_5, &functions, |_| {});
    let report = report(&folder, "");
    assert!(count(&report, "blocks_changed") > 100, "{report:#}");
    assert_eq!(report["worlds"][0]["blocks_changed_by_flat_cache"], report["blocks_changed"]);
    let note = &report["notes"][0];
    assert_eq!([&note["code"], &note["file"]], ["flat-cache", "data/t/worldgen/density_function/hills.json"]);

    let diff =
        folder.run("diff --pack old --against-base game new --settings t:s --radius 1 --json").status(1);
    let diff: Value = serde_json::from_str(&diff.stdout()).unwrap();
    let [function] = &diff["functions"].as_array().unwrap()[..] else { panic!("{diff:#}") };
    assert_eq!(function["id"], "t:hills");
    assert_mentions(function["cause"].as_str().unwrap(), &["`flat_cache`", "hills.json:"]);
    assert!(diff["position"].is_array() && function["position"].is_array());
}

#[test]
fn a_default_property_that_is_left_out_is_no_change() {
    let with_axis = |axis: &str| {
        old_pack(V1_21_5, &[("density", ground(0.into()))], |settings| {
            settings["default_block"] = json!({"Name": "deepslate", "Properties": {"axis": axis}});
        })
    };
    let upright = with_axis("y");
    assert_eq!(count(&report(&upright, ""), "blocks_changed"), 0);
    let lying = with_axis("x");
    assert_eq!(count(&report(&lying, ""), "blocks_changed"), 0);
    let [upright, lying] = [upright, lying].map(|folder| folder.read(&format!("new/{SETTINGS}")));
    let has_axis = |file: &[u8]| String::from_utf8_lossy(file).contains(r#""axis": "x""#);
    assert!(has_axis(&lying) && !String::from_utf8_lossy(&upright).contains("properties"));
}

#[test]
fn it_writes_only_to_a_new_folder_outside_the_packs() {
    let folder = old_pack(V1_21_5, &[("density", json!(1))], |_| {});
    let before = folder.read(&format!("old/{SETTINGS}"));
    for (out, words) in
        [("old", "there already"), ("old/new", "inside the pack"), ("x/../game/y", "inside the pack")]
    {
        assert_mentions(&folder.fails(1, &format!("port --pack old --to game --out {out}")), &[words]);
    }
    assert_mentions(&folder.fails(1, "port --pack old --to old --out new"), &["only to 26.3"]);
    assert_mentions(&folder.fails(1, "port --pack game --to game --out new"), &["nothing to port"]);
    assert!(!folder.path("new").exists());
    report(&folder, "");
    assert_eq!(folder.read(&format!("old/{SETTINGS}")), before);
}

#[test]
fn a_pack_that_does_not_load_is_written_and_fails() {
    let density = json!({"type": "mod:warp", "of": of("abs", 1)});
    let folder = old_pack(V1_21_5, &[("density", density)], |_| {});
    let ran = folder.run("port --pack old --to game --out new").status(1);
    assert_mentions(&ran.stderr(), &["mod:warp"]);
    assert_mentions(&ran.stdout(), &["could not be compared"]);
    let new: Value =
        serde_json::from_slice(&folder.read("new/data/t/worldgen/density_function/density.json")).unwrap();
    assert_eq!(new["of"], json!({"type": "abs", "input": 1}));
}

/// Ports one of the test data's packs to `new`, which must load.
fn port_published(folder: &Folder, data: &Path, options: &str) -> Value {
    let mut command = folder.command(&format!("port --to vanilla-26.3 --chunks 8 --json {options} --out"));
    let ran = Ran(command.arg(folder.path("new")).current_dir(data.join("packs")).output().unwrap());
    serde_json::from_str(&ran.status(0).stdout()).unwrap()
}

#[test]
fn vanilla_ports_to_the_same_terrain_and_to_the_games_own_files() {
    let Some(data) = test_data() else { return };
    for game in ["vanilla-26.2", "vanilla-1.21.11"] {
        for dimension in ["overworld", "the_nether"] {
            let folder = Folder::new();
            let report = port_published(&folder, &data, &format!("--pack {game} --dimension {dimension}"));
            assert_same_terrain(&report);
            assert_eq!(report["diagnostics"], json!([]));
            for file in ["worldgen/noise/continentalness", "worldgen/biome/swamp", "dimension_type/overworld"]
            {
                let path = format!("data/minecraft/{file}.json");
                let theirs = std::fs::read(data.join("packs/vanilla-26.3").join(&path)).unwrap();
                let [ours, theirs] = [folder.read(&format!("new/{path}")), theirs]
                    .map(|bytes| serde_json::from_slice::<Value>(&bytes).unwrap());
                assert_eq!(ours, theirs, "{path} of {game}");
            }
        }
    }
}

#[test]
fn published_packs_port_and_their_reports_account_for_what_differs() {
    let Some(data) = test_data() else { return };
    for (options, has_steps) in [
        ("no-caves", false),
        ("overworldify --game 1.21.5", false),
        ("revamped-floating-islands", true),
        ("tectonic-3-fork --game 1.21.5 --overlay overlay.datapack", true),
    ] {
        let report =
            port_published(&Folder::new(), &data, &format!("--pack vanilla-1.21.11 --pack {options}"));
        let notes = report["notes"].as_array().unwrap();
        assert_eq!(notes.iter().any(|note| note["code"] == "flat-cache"), has_steps, "{options}");
        let worlds = report["worlds"].as_array().unwrap();
        let explained: u64 = worlds.iter().map(|world| count(world, "blocks_changed_by_flat_cache")).sum();
        let rest = count(&report, "blocks_changed") - if has_steps { explained } else { 0 };
        assert!(rest * 100_000 < count(&report, "blocks_compared"), "{options}: {report:#}");
    }
}

#[test]
fn only_so_many_worlds_are_compared() {
    let folder = old_pack(V1_21_5, &[("density", ground(0.into()))], |_| {});
    for number in 0..20 {
        let path = format!("old/data/t/worldgen/noise_settings/s{number}.json");
        folder.write(&path, folder.read(&format!("old/{SETTINGS}")));
    }
    let ran = folder.run("port --pack old --to game --out new --chunks 1 --json --backend interpreter");
    let report: Value = serde_json::from_str(&ran.stdout()).unwrap();
    assert_eq!(report["worlds"].as_array().unwrap().len(), 16);
    assert_mentions(&ran.stderr(), &["only 16 worlds"]);
}
