//! The commands on the game's own data.

use std::fs;
use std::path::Path;

use orogen_testkit::test_data;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::*;

fn lines(path: &Path) -> Vec<Value> {
    fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn sample_gives_the_games_router_values() {
    let Some(data) = test_data() else { return };
    let folder = Folder::new();
    let mut points = lines(&data.join("truth/26.3/router_points.jsonl"));
    let options = |p: &Value| {
        format!(
            "--settings {} --function {} --seed {}",
            text(&p["settings"]),
            text(&p["entry"]),
            text(&p["seed"])
        )
    };
    points.sort_by_cached_key(options);
    assert!(!points.is_empty());
    for group in points.chunk_by(|a, b| options(a) == options(b)) {
        let file: String = group.iter().map(|p| format!("{},{},{}\n", p["x"], p["y"], p["z"])).collect();
        let expected: String = group.iter().map(|point| text(&point["bits"]) + "\n").collect();
        folder.write("points", file);
        let mut command =
            folder.command(&format!("sample --bits --points points {} --pack", options(&group[0])));
        let ran = Ran(command.arg(data.join("packs/vanilla-26.3")).output().unwrap()).status(0);
        assert_eq!(ran.stdout(), expected, "{}", options(&group[0]));
    }
}

/// The library's own tests cover every chunk, so this takes one for each stack of packs.
#[test]
fn fill_gives_the_known_chunks_of_both_eras() {
    let Some(data) = test_data() else { return };
    let mut cases = lines(&data.join("truth/derived/chunks.jsonl"));
    cases.sort_by_cached_key(|case| case["packs"].to_string());
    cases.dedup_by_key(|case| case["packs"].clone());
    assert!(!cases.is_empty());
    for case in cases {
        let (settings, seed, chunk) = (text(&case["settings"]), text(&case["seed"]), &case["chunk"]);
        let line =
            format!("fill --out - --settings {settings} --seed {seed} --chunk {},{}", chunk[0], chunk[1]);
        let folder = Folder::new();
        let mut command = folder.command(&line);
        for pack in case["packs"].as_array().unwrap() {
            command.arg("--pack").arg(data.join("packs").join(text(pack)));
        }
        for overlay in case["overlays"].as_array().into_iter().flatten() {
            command.args(["--overlay", &text(overlay)]);
        }
        command.args(case.get("game").map(|game| format!("--game={}", text(game))));
        let densities = Ran(command.output().unwrap()).status(0).0.stdout;
        assert_eq!(sha256(&densities), case["density_sha256"], "{case}");
    }
}
