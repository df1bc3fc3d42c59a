//! `diff`.

use orogen_testkit::test_data;
use serde_json::{Value, json};

use crate::support::*;

/// `p` is level ground at y = 20, and `q` raises it by 3.
fn raised() -> Folder {
    let folder = Folder::new();
    folder.world("p", binary("sub", "t:height", coordinate("y")));
    folder.pack("p", V26_3, &[("height", binary("add", 10, "t:lift")), ("lift", json!(10))]);
    folder.pack("q", V26_3, &[("lift", json!(13))]);
    folder
}

fn changes(folder: &Folder, line: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("diff --json {line}")).status(1).stdout()).unwrap()
}

#[test]
fn it_counts_the_changes_and_names_the_deepest_function() {
    let folder = raised();
    let report = changes(&folder, "--pack p --against q --center -3,4 --radius 1 --out where.png");
    assert_eq!((&report["chunks"], &report["heights_changed"]), (&json!(5), &json!(5 * 256)));
    assert_eq!((&report["blocks_changed"], &report["greatest_rise"]), (&json!(5 * 256 * 3), &json!(3)));
    assert_eq!(
        report["changes"],
        json!([{"from": "minecraft:air", "to": "minecraft:stone", "blocks": 3840}])
    );
    let [function] = &report["functions"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!(
        [&function["id"], &function["before"], &function["after"]],
        [&json!("t:lift"), &json!(10.0), &json!(13.0)]
    );
    assert_eq!(report["files"], json!(["data/t/worldgen/density_function/lift.json"]));

    let picture = Png::read(&folder, "where.png");
    let [red, _, blue] = picture.at(picture.size[0] / 2, picture.size[1] / 2);
    assert!(red > blue.saturating_add(60), "ground that rose is red");
    assert_mentions(&folder.run("diff --pack p --against q").status(1).stdout(), &["151,296 of", "t:lift"]);
}

#[test]
fn a_rewrite_that_changes_no_block_is_a_success() {
    let folder = raised();
    folder.pack("same", V26_3, &[("lift", binary("mul", 2, 5))]);
    let report = folder.json("diff --pack p --against same --radius 1 --json");
    assert_eq!((&report["blocks_changed"], &report["functions"]), (&json!(0), &json!([])));
}

#[test]
fn a_pack_goes_on_top_of_the_embedded_one() {
    let folder = Folder::new();
    folder.pack("q", V26_3, &[]);
    folder.write("q/data/orogen/worldgen/density_function/overworld/caves.json", "24");
    let report = changes(&folder, "--against q --radius 2");
    assert_eq!(report["functions"][0]["id"], "orogen:overworld/caves");
}

#[test]
fn a_cache_that_changes_only_what_a_chunk_sees_is_found() {
    let Some(data) = test_data() else { return };
    let folder = Folder::new();
    folder.pack("q", V1_21_5, &[]);
    let noise = json!({"type": "noise", "noise": "ridge", "xz_scale": 1, "y_scale": 0});
    folder.pack("r", V1_21_5, &[]);
    for (pack, function) in [("q", noise.clone()), ("r", json!({"type": "flat_cache", "argument": noise}))] {
        let path = format!("{pack}/data/minecraft/worldgen/density_function/overworld/base_3d_noise.json");
        folder.write(&path, function.to_string());
    }
    let mut command = folder.command("diff --json --radius 1 --against r --pack");
    command.arg(data.join("packs/vanilla-26.2")).args(["--pack", "q"]);
    let report: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    assert_eq!(report["functions"][0]["id"], "minecraft:overworld/base_3d_noise");
}

#[test]
fn the_two_eras_of_vanilla_have_the_same_blocks_and_functions() {
    let Some(data) = test_data() else { return };
    let folder = Folder::new();
    let mut command =
        folder.command("diff --json --radius 1 --pack vanilla-26.2 --against-base vanilla-26.3");
    let ran = Ran(command.current_dir(data.join("packs")).output().unwrap()).status(0);
    assert_eq!(serde_json::from_str::<Value>(&ran.stdout()).unwrap()["functions"], json!([]));
}

#[test]
fn a_second_base_replaces_the_first() {
    let folder = raised();
    folder.world("other", binary("sub", 10, coordinate("y")));
    let report = changes(&folder, "--pack p --against-base other --radius 0");
    assert_eq!((&report["blocks_changed"], &report["greatest_fall"]), (&json!(10 * 256), &json!(10)));
    assert_eq!(
        report["changes"][1],
        json!({"from": "minecraft:stone", "to": "minecraft:water", "blocks": 512})
    );
}
