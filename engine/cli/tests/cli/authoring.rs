//! A pack from `new` onwards: what `check` says of its heights, and where `profile` finds its time.

use orogen_testkit::test_data;
use serde_json::{Value, json};

use crate::support::*;

const HEIGHT: &str = "p/data/p/worldgen/density_function/height.json";

fn started() -> Folder {
    let folder = Folder::new();
    assert_eq!(folder.ok("new p"), "orogen view --pack p --dimension p:world\n");
    folder
}

#[test]
fn a_new_pack_is_clean_and_has_a_surface() {
    let folder = started();
    assert_eq!(folder.ok("check --pack p --deny-warnings"), "0 errors, 0 warnings\n");
    let (_, ids) = blocks(&folder, "--chunk 0,0 --pack p --dimension p:world --stage terrain");
    assert!(["bedrock", "stone", "dirt", "air"].iter().all(|id| ids.iter().any(|other| other == id)));

    let Some(data) = test_data() else { return };
    let mut over_the_game = folder.command("check --deny-warnings --pack");
    over_the_game.arg(data.join("packs/vanilla-26.3")).args(["--pack", "p"]);
    Ran(over_the_game.output().unwrap()).status(0);
}

#[test]
fn a_new_pack_overwrites_nothing_and_takes_a_valid_namespace() {
    let folder = started();
    folder.write(HEIGHT, "7");
    assert_mentions(&folder.fails(1, "new p"), &["not empty"]);
    assert_eq!(folder.read(HEIGHT), b"7");

    folder.write("repository/.git/HEAD", "");
    for (words, dimension) in [
        ("a/Red+Rocks!", "red_rocks:world"),
        ("minecraft", "my:world"),
        ("山", "my:world"),
        ("repository --namespace moon", "moon:world"),
    ] {
        folder.ok(&format!("new {words}"));
        let pack = words.split(' ').next().unwrap();
        assert_eq!(folder.ok(&format!("list dimensions --pack {pack}")).trim(), dimension);
    }
    folder.fails(2, "new q --namespace ../up");
}

#[test]
fn a_check_says_how_high_and_low_the_ground_gets() {
    let folder = started();
    let slope = |from: i32, to: i32| {
        let gradient = json!({
            "type": "gradient", "axis": "x", "from_coordinate": -1000, "to_coordinate": 1000,
            "from_value": from, "to_value": to,
        });
        // Half a block keeps rounding away from the heights.
        folder.write(HEIGHT, binary("sub", gradient, 0.5).to_string());
        std::fs::remove_file(folder.path("p/data/p/worldgen/noise/hills.json")).ok();
        folder.json("check --pack p --json")
    };
    let world = &slope(30, 200)["dimensions"][0];
    assert_eq!(
        [&world["lowest"], &world["highest"], &world["cut_by_ceiling"]],
        [&json!(30), &json!(200), &json!(false)]
    );
    assert_mentions(
        &folder.run("check --pack p").stderr(),
        &["p:world", "from 30", "to 200", "56 under the ceiling"],
    );

    let report = slope(-100, 612);
    let world = &report["dimensions"][0];
    assert_eq!(
        [&world["highest"], &world["at_ceiling"], &world["cut_by_ceiling"]],
        [&json!(256), &json!(0.5), &json!(true)]
    );
    assert!(world["empty"].as_f64().unwrap() > 0.3);
    assert_eq!(report["diagnostics"][0]["code"], "cut-by-ceiling");
    folder.run("check --pack p --deny-warnings").status(1);

    let path = "p/data/p/dimension_type/world.json";
    let mut roofed: Value = serde_json::from_slice(&folder.read(path)).unwrap();
    roofed["has_ceiling"] = json!(true);
    folder.write(path, roofed.to_string());
    assert_mentions(&folder.run("check --pack p --deny-warnings").status(0).stderr(), &["a roof covers 50%"]);
}

#[test]
fn the_games_own_worlds_draw_no_warning() {
    let Some(data) = test_data() else { return };
    for version in ["1.21.11", "26.2", "26.3"] {
        let folder = Folder::new();
        let mut check = folder.command("check --deny-warnings --pack");
        let ran = Ran(check.arg(data.join(format!("packs/vanilla-{version}"))).output().unwrap()).status(0);
        assert_mentions(&ran.stderr(), &["minecraft:overworld: heights", "a roof covers 100%", "are empty"]);
    }
}

#[test]
fn a_name_that_promises_another_format_gets_the_same_bytes_and_a_warning() {
    let folder = Folder::new();
    for (command, plain, misleading) in [
        ("render --size 8,8", "a.PNG", "a.jpg"),
        ("sample 0,0,0", "b.bin", "b.csv"),
        ("fill --min 0,0,0 --size 1,2,3", "c", "c.json"),
        ("blocks --chunk 0,0", "d.raw", "d.png"),
        ("biomes --chunk 0,0", "e.bin", "e.TXT"),
    ] {
        let stderr = |name| folder.run(&format!("{command} --out {name}")).status(0).stderr();
        assert!(!stderr(plain).contains("warning"), "{command}");
        assert_mentions(&stderr(misleading), &["warning", misleading]);
        assert_eq!(folder.read(plain), folder.read(misleading));
    }
}

/// The shares are measured times, so the costs here are far enough apart for any machine.
#[test]
fn a_profile_counts_a_chunks_work_and_not_a_points() {
    let folder = started();
    let write =
        |path: &str, json: Value| folder.write(&format!("p/data/p/worldgen/{path}.json"), json.to_string());
    let noise =
        |id: &str, y_scale: i32| json!({"type": "noise", "noise": id, "xz_scale": 1, "y_scale": y_scale});
    write("noise/hills", json!({"base_octave": -8, "octave_count": 24}));
    write("noise/rough", json!({"base_octave": -4, "octave_count": 6}));
    write("density_function/rough", noise("p:rough", 1));
    write("density_function/never", noise("p:rough", 2));
    let far_away = json!({
        "type": "range_choice", "input": "p:y", "min_inclusive": 1000, "max_exclusive": 1001,
        "when_in_range": "p:never", "when_out_of_range": "p:rough",
    });
    write("density_function/density", binary("add", far_away, binary("mul", "p:height", 0.0001)));

    // At a point, the 24 octaves of the height outweigh the six of `rough`. A chunk needs them once a column.
    for stage in ["density", "noise", "terrain"] {
        let report =
            folder.json(&format!("profile --pack p --dimension p:world --chunks 2 --json --stage {stage}"));
        let functions = report["functions"].as_array().unwrap();
        let share = |function: &Value| function["own_cost"].as_f64().unwrap();
        let of = |id: &str| share(functions.iter().find(|function| function["id"] == id).unwrap());
        assert_eq!(
            [&functions[0]["id"], &functions[0]["nodes"][0]["type"]],
            ["p:rough", "noise"],
            "{report:#}"
        );
        assert!(of("p:height") > 0.0 && of("p:never") < of("p:height"), "{report:#}");
        let total = functions.iter().map(share).sum::<f64>() + report["other_cost"].as_f64().unwrap();
        assert!((total - 1.0).abs() < 1e-9, "{total}");
    }
    let table = folder.ok("profile --pack p --dimension p:world --chunks 1");
    assert_mentions(table.lines().nth(1).unwrap(), &["p:rough", "noise at $"]);
}
