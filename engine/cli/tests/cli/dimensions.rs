//! Commands show the world that the game would make of the packs, or say what they leave out.

use serde_json::{Value, json};

use crate::support::*;

const HEIGHT: &str = "heights --min 0,0 --size 1,1 --pack base --pack p";
const KINDS: [&str; 3] = ["density", "ocean-floor", "world-surface"];

/// Ground up to `top`, in settings that reach from `min_y` to 512.
fn settings(folder: &Folder, min_y: i32, top: i32) -> Value {
    let base = folder.read("base/data/minecraft/worldgen/noise_settings/overworld.json");
    let mut settings: Value = serde_json::from_slice(&base).unwrap();
    settings["noise"] = json!({"min_y": min_y, "height": 512 - min_y});
    settings["noise_router"]["final_density"] = binary("sub", top, coordinate("y"));
    settings["default_fluid"] = json!("air");
    settings
}

fn dimension(kind: impl Into<Value>, settings: impl Into<Value>) -> Value {
    let source = json!({"type": "fixed", "biome": "t:b"});
    json!({"type": kind.into(), "generator": {"type": "noise", "settings": settings.into(), "biome_source": source}})
}

/// The pack `base`, whose overworld has ground up to 20, and an empty pack `p`.
fn stack() -> Folder {
    let folder = Folder::new();
    folder.world("base", binary("sub", 20, coordinate("y")));
    let biome = json!({"temperature": 0.5, "downfall": 0.5, "has_precipitation": true, "carvers": []});
    folder.write("base/data/t/worldgen/biome/b.json", biome.to_string());
    folder.pack("p", V26_3, &[]);
    folder
}

fn add(folder: &Folder, path: &str, json: Value) {
    folder.write(&format!("p/data/{path}.json"), json.to_string());
}

#[track_caller]
fn assert_height(folder: &Folder, options: &str, height: i32) {
    for kind in KINDS {
        assert_eq!(folder.ok(&format!("{HEIGHT} --kind {kind} {options}")), format!("{height}\n"), "{kind}");
    }
}

#[test]
fn a_dimension_file_redirects_the_overworld() {
    let folder = stack();
    add(&folder, "t/worldgen/noise_settings/high", settings(&folder, 0, 90));
    assert_height(&folder, "", 20);
    assert_mentions(&folder.run(HEIGHT).stderr(), &["note", "--settings t:high"]);

    add(&folder, "minecraft/dimension/overworld", dimension("overworld", "t:high"));
    assert_height(&folder, "", 90);
    assert_height(&folder, "--settings overworld", 20);
    assert_eq!(folder.ok("sample 0,0,0 --pack base --pack p"), "90\n");
}

#[test]
fn terrain_is_cut_to_the_dimension() {
    let folder = stack();
    add(&folder, "minecraft/worldgen/noise_settings/overworld", settings(&folder, -128, 400));
    add(&folder, "t/worldgen/noise_settings/void", settings(&folder, -128, -100));
    assert_height(&folder, "", 320);
    add(&folder, "t/dimension/upper", dimension("the_end", "overworld"));
    assert_height(&folder, "--dimension t:upper --settings t:void", 0);
    add(&folder, "t/worldgen/noise_settings/unused", settings(&folder, 0, 400));
    assert_height(&folder, "--settings t:unused", 400);
    add(&folder, "t/dimension/attic", dimension(json!({"min_y": 1024, "height": 16}), "overworld"));
    assert_height(&folder, "--dimension t:attic", 1024);

    let checked = folder.run("check --pack base --pack p --deny-warnings").status(1);
    assert_mentions(&checked.stderr(), &["cut-terrain", "y = -64 to 319"]);
    folder.ok("fill --chunk 0,0 --pack base --pack p --out whole.bin");
    assert_eq!(folder.read("whole.bin").len(), 256 * 640 * size_of::<f32>());
}

#[test]
fn an_added_dimension_is_named_until_it_is_chosen() {
    let folder = stack();
    add(&folder, "t/dimension/moon", dimension("the_end", settings(&folder, 0, 70)));
    assert_height(&folder, "", 20);
    assert_height(&folder, "--dimension t:moon", 70);
    assert_mentions(&folder.run(HEIGHT).stderr(), &["note", "--dimension t:moon"]);
    assert!(!folder.run(&format!("{HEIGHT} --dimension t:moon")).stderr().contains("note"));
    assert_mentions(&folder.fails(1, &format!("{HEIGHT} --dimension moon")), &["did you mean `t:moon`"]);
    // Without the base there is no overworld, and the note is the way out.
    assert_mentions(&folder.fails(1, "heights --min 0,0 --size 1,1 --pack p"), &["--dimension t:moon"]);
}

#[test]
fn a_preset_chooses_the_dimensions() {
    let folder = stack();
    let overworld = dimension("overworld", settings(&folder, 0, 50));
    add(&folder, "t/worldgen/world_preset/hills", json!({"dimensions": {"minecraft:overworld": overworld}}));
    assert_height(&folder, "--preset t:hills", 50);
    assert_mentions(&folder.run(HEIGHT).stderr(), &["--preset t:hills"]);
    assert_mentions(&folder.fails(1, &format!("{HEIGHT} --preset flat")), &["`minecraft:flat`", "--preset"]);
}

#[test]
fn a_function_can_be_read_in_packs_whose_overworld_is_flat() {
    let folder = stack();
    add(
        &folder,
        "minecraft/dimension/overworld",
        json!({"type": "overworld", "generator": {"type": "flat"}}),
    );
    assert_mentions(&folder.fails(1, "sample 0,0,0 --pack base --pack p"), &["unsupported-generator"]);
    assert_eq!(folder.ok("sample 0,0,0 --pack base --pack p --function t:density"), "20\n");
}

#[test]
fn the_contents_of_the_packs_are_listed() {
    let folder = stack();
    add(&folder, "t/dimension/moon", dimension("the_end", "overworld"));
    add(&folder, "t/dimension/slab", json!({"type": "the_end", "generator": {"type": "flat"}}));
    let list = |words: &str| folder.ok(&format!("list --pack base --pack p {words}"));
    assert_eq!(list("dimensions"), "minecraft:overworld\nt:moon\nt:slab\n");
    assert_eq!(list("biomes"), "t:b\n");
    assert_mentions(&list(""), &["t:moon               y = 0 to 255", "`flat`", "minecraft:amplified"]);

    let all: Value = serde_json::from_str(&list("--json")).unwrap();
    let moon = json!({"id": "t:moon", "settings": "minecraft:overworld", "min_y": 0, "height": 256});
    assert_eq!(all["dimensions"][1], moon);
    assert_eq!(all["functions"], json!(["t:density"]));
    assert_mentions(&folder.fails(1, "list --pack base --preset flta"), &["minecraft:flat"]);
}

#[test]
fn blocks_cover_what_the_settings_and_the_dimension_share() {
    let folder = stack();
    add(
        &folder,
        "t/dimension/low",
        dimension(json!({"min_y": -32, "height": 64}), settings(&folder, 0, 400)),
    );
    let (legend, ids) = blocks(&folder, "--chunk 0,0 --pack base --pack p --dimension t:low");
    assert_eq!([&legend["min_y"], &legend["height"]], [0, 32]);
    assert_eq!(ids, ["stone"; 256 * 32]);
}

#[test]
fn a_diff_sees_a_change_of_dimension() {
    let folder = stack();
    add(&folder, "t/worldgen/noise_settings/high", settings(&folder, 0, 90));
    add(&folder, "minecraft/dimension/overworld", dimension(json!({"min_y": 0, "height": 48}), "t:high"));
    let ran = folder.run("diff --pack base --against p --radius 0 --json").status(1);
    let report: Value = serde_json::from_str(&ran.stdout()).unwrap();
    assert_eq!([&report["blocks_changed"], &report["greatest_rise"]], [256 * 28, 28]);
    assert_eq!(
        report["dimension"][0],
        json!({"field": "settings", "before": "minecraft:overworld", "after": "t:high"})
    );
    assert_eq!(report["files"][0], "data/minecraft/dimension/overworld.json");
}

#[cfg(feature = "world")]
#[test]
fn a_bare_world_follows_the_dimension_to_its_settings() {
    let folder = stack();
    add(&folder, "t/worldgen/noise_settings/high", settings(&folder, 0, 90));
    add(&folder, "minecraft/dimension/overworld", dimension("overworld", "t:high"));
    add(&folder, "t/dimension/moon", dimension("the_end", settings(&folder, 0, 70)));
    folder.ok("world create w --generator minecraft --pack base --pack p");
    let info = folder.json("world info w --json");
    assert_eq!([&info["min_y"], &info["height"], &info["format"]], [0, 512, 1]);
    let inline = "world create moon --generator minecraft --pack base --pack p --dimension t:moon";
    assert_mentions(&folder.fails(1, inline), &["--generator minecraft_v2"]);
}

/// The stack, with the overworld's ground made of `block` from the surface step on.
fn paved(block: &str) -> Folder {
    let folder = stack();
    let mut paved = settings(&folder, 0, 20);
    paved["material_rule"] = json!({"type": "block", "result_state": block});
    add(&folder, "t/worldgen/noise_settings/paved", paved);
    add(&folder, "minecraft/dimension/overworld", dimension(json!({"min_y": -16, "height": 48}), "t:paved"));
    folder
}

#[test]
fn later_stages_cover_the_dimension_and_need_one() {
    let folder = paved("sand");
    for stage in ["surface", "terrain"] {
        let (legend, ids) = blocks(&folder, &format!("--chunk 0,0 --pack base --pack p --stage {stage}"));
        assert_eq!([&legend["min_y"], &legend["height"]], [-16, 48]);
        assert_eq!(ids[..48], [&["air"; 16][..], &["sand"; 20], &["air"; 12]].concat());
    }
    let unused = "blocks --chunk 0,0 --pack base --pack p --settings overworld --out x.bin";
    folder.ok(unused);
    assert_mentions(&folder.fails(1, &format!("{unused} --stage surface")), &["--dimension"]);
}

#[test]
fn a_diff_sees_only_the_steps_up_to_its_stage() {
    let folder = paved("sand");
    for (path, contents) in [
        ("pack.mcmeta", mcmeta(V26_3).into_bytes()),
        ("data/t/worldgen/biome/c.json", folder.read("base/data/t/worldgen/biome/b.json")),
    ] {
        folder.write(&format!("q/{path}"), contents);
    }
    let edited = |path: &str, old: &str, new: &str| {
        let text = String::from_utf8(folder.read(&format!("p/data/{path}.json"))).unwrap();
        folder.write(&format!("q/data/{path}.json"), text.replace(old, new));
    };
    edited("t/worldgen/noise_settings/paved", "sand", "gravel");
    edited("minecraft/dimension/overworld", "t:b", "t:c");

    let diff = |stage: &str, status: i32| -> Value {
        let line = format!("diff --pack base --pack p --against q --radius 0 --json --stage {stage}");
        serde_json::from_str(&folder.run(&line).status(status).stdout()).unwrap()
    };
    assert_eq!(diff("noise", 0)["blocks_changed"], 0);
    let biomes = diff("biomes", 1);
    assert_eq!(biomes["biomes"], json!([{"from": "t:b", "to": "t:c", "quarts": 4 * 48}]));
    assert_eq!(biomes["blocks_changed"], 0);
    let surface = diff("surface", 1);
    assert_eq!(
        surface["changes"],
        json!([{"from": "minecraft:sand", "to": "minecraft:gravel", "blocks": 256 * 20}])
    );
}
