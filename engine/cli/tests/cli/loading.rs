//! Packs with mistakes and oddities, as their authors meet them.

use std::fs::File;
use std::io::Write;

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::support::*;

const SAMPLE: &str = "sample 0,5,0 --pack p --function t:a";

fn with_function(format: u32, function: Value) -> Folder {
    let folder = Folder::new();
    folder.pack("p", format, &[("a", function)]);
    folder
}

fn abs(input: impl Into<Value>) -> Value {
    json!({"type": "abs", "input": input.into()})
}

#[test]
fn an_unknown_node_is_an_error_with_its_file_and_path() {
    for (node, cause) in [
        (json!({"type": "t:wave"}), "t:wave"),
        (json!({"type": "add", "left": 1, "rihgt": 2}), "right"),
        (json!({"type": "flat_cache", "argument": 1}), "flat_cache"),
    ] {
        let message = with_function(V26_3, abs(node)).fails(1, &format!("{SAMPLE} --game 26.3"));
        assert_mentions(&message, &["density_function/a.json", "$.input", cause]);
    }
    let commented = json!({"type": "add", "left": 1, "right": 2, "": "why"});
    assert_eq!(with_function(V26_3, commented).ok(SAMPLE), "3\n");
}

#[test]
fn a_broken_reference_shows_its_chain() {
    for (inner, parts) in
        [("", &["b.json"][..]), ("t:absent", &["t:absent", "t:a", "t:b"]), ("t:a", &["t:a", "t:b"])]
    {
        let folder = Folder::new();
        folder.pack("p", V26_3, &[("a", abs("t:b")), ("b", abs(inner))]);
        assert_mentions(&folder.fails(1, SAMPLE), parts);
    }
}

#[test]
fn a_broken_file_stops_only_check_and_what_reaches_it() {
    let folder = Folder::new();
    folder.pack("p", V26_3, &[("a", json!(7)), ("b", abs("t:absent")), ("c", json!({"type": "ad"}))]);
    assert_eq!(folder.ok(SAMPLE), "7\n");

    let ran = folder.run("check --pack p").status(1);
    assert_mentions(&ran.stderr(), &["b.json", "c.json", "\"ad\""]);
    assert_mentions(&ran.stdout(), &["2 errors"]);
    let report: Value =
        serde_json::from_str(&folder.run("check --pack p --json").status(1).stdout()).unwrap();
    assert_eq!((&report["ok"], &report["errors"]), (&json!(false), &json!(2)));
    assert_eq!(report["diagnostics"][0]["pack"], "p");
}

#[test]
fn the_embedded_pack_passes_the_strictest_check() {
    assert_eq!(Folder::new().ok("check --deny-warnings"), "0 errors, 0 warnings\n");
}

#[test]
fn a_stray_file_is_skipped_with_a_warning() {
    let folder = Folder::new();
    folder.pack("p", V26_3, &[("a", json!(1)), ("a copy", json!(2))]);
    let ran = folder.run(SAMPLE).status(0);
    assert_eq!(ran.stdout(), "1\n");
    assert_mentions(&ran.stderr(), &["warning", "a copy.json"]);
    folder.run("check --pack p").status(0);
    folder.run("check --pack p --deny-warnings").status(1);
}

#[test]
fn a_pack_in_a_folder_of_its_zip_loads_with_a_warning() {
    let folder = Folder::new();
    let mut zip = zip::ZipWriter::new(File::create(folder.path("p")).unwrap());
    for (name, text) in
        [("pack.mcmeta", mcmeta(V26_3)), ("data/t/worldgen/density_function/a.json", "4".into())]
    {
        zip.start_file(format!("Pack/{name}"), SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let ran = folder.run(SAMPLE).status(0);
    assert_eq!(ran.stdout(), "4\n");
    assert_mentions(&ran.stderr(), &["warning", "Pack", "game"]);
}

#[test]
fn the_later_pack_wins() {
    let folder = with_function(V26_3, json!(1));
    folder.pack("q", V26_3, &[("a", json!(2))]);
    assert_eq!(folder.ok("sample 0,0,0 --function t:a --pack p --pack q"), "2\n");
    assert_eq!(folder.ok("sample 0,0,0 --function t:a --pack q --pack p"), "1\n");
}

#[test]
fn an_overlay_can_be_switched_on() {
    let folder = with_function(V26_3, json!(1));
    folder.write("p/extra/data/t/worldgen/density_function/a.json", "2");
    assert_eq!(folder.ok(SAMPLE), "1\n");
    assert_eq!(folder.ok(&format!("{SAMPLE} --overlay extra")), "2\n");
}

#[test]
fn rules_follow_the_game_version() {
    let folder = Folder::new();
    let clamp = json!({"type": "clamp", "input": "t:y", "min": 0, "max": 1});
    folder.pack("p", V1_21_5, &[("a", clamp), ("y", old_y())]);
    for (game, refused) in [("26.1", true), ("26.2", false)] {
        let ran = folder.run(&format!("{SAMPLE} --game {game}")).status(0);
        assert_eq!((ran.stdout().as_str(), ran.stderr().contains("a.json")), ("1\n", refused), "{game}");
    }
    folder.write("limited.json", r#"{"type": "spline", "spline": -4, "min_value": -1, "max_value": 1}"#);
    assert_eq!(folder.ok("sample 0,0,0 --game 1.18.2 --function limited.json"), "-1\n");
    assert_mentions(&folder.fails(1, "sample 0,0,0 --game 1.12"), &["1.12"]);
}

#[test]
fn a_dead_side_is_reported_once_however_many_chunks_are_made() {
    let folder = Folder::new();
    let clamp = json!({"type": "clamp", "input": coordinate("y"), "min": -1, "max": 1});
    folder.world("p", binary("max", -2, clamp));
    let ran = folder.run("bench --pack p --stage solid --chunks 1000 --threads 2 --json").status(0);
    assert_eq!(ran.stderr().matches("warning").count(), 1, "{}", ran.stderr());
    assert_mentions(&ran.stdout(), &[&format!("\"last_positive\":{}", 31 * 256)]);
}

#[test]
fn a_chain_of_five_thousand_references_works() {
    let names: Vec<_> = (0..=5000).map(|index| format!("f{index}")).collect();
    let mut functions = vec![(names[0].as_str(), coordinate("x"))];
    functions.extend(names.windows(2).map(|pair| (&*pair[1], binary("add", format!("t:{}", pair[0]), 1))));
    let folder = Folder::new();
    folder.pack("p", V26_3, &functions);
    assert_eq!(folder.ok("sample 7,0,0 --pack p --function t:f5000").trim(), "5007");
}

#[test]
fn a_limit_is_named_and_can_be_changed() {
    let folder = with_function(V26_3, abs(abs(abs(abs(-1)))));
    assert_eq!(folder.ok(SAMPLE), "1\n");
    assert_mentions(
        &folder.fails(1, &format!("{SAMPLE} --limit json_nesting=2")),
        &["json_nesting", "a.json"],
    );
    assert_mentions(&folder.fails(1, "fill --min 0,0,0 --size 99999,99999,99999"), &["volume_size"]);
}
