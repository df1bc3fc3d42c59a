//! The `world` commands.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_world_is_created_filled_and_read() {
    let folder = Folder::new();
    folder.ok("world create valley");
    assert_mentions(&folder.fails(1, "world render valley"), &["generate some first"]);
    let report = folder.run("world generate valley --radius 2 --center -3,4").status(0).stderr();
    assert_mentions(&report, &["13 chunks", "chunks/s"]);
    let info = folder.json("world info valley --json");
    let facts = json!(["generator", "id", "format", "chunks"].map(|name| &info[name]));
    assert_eq!(facts, json!(["biome_v2", "valley", 1, 13]));
    assert_eq!(folder.ok("world verify valley"), "13 chunks, no faults\n");

    folder.ok("world create twin --id valley");
    let unstored = folder.ok("world blocks twin --chunk -3,4 --out unstored.bin");
    assert_eq!(folder.ok("world blocks valley --chunk -3,4 --out stored.bin"), unstored);
    assert!(folder.read("stored.bin") == folder.read("unstored.bin"));
    folder.ok("world generate twin --radius 1 --center -2,4 --threads 1 --backend reference");
    assert_ne!(folder.json("world info twin --json")["digest"], info["digest"]);
    folder.ok("world generate twin --radius 2 --center -3,4 --backend interpreter");
    assert_eq!(folder.json("world info twin --json"), info);

    for view in ["map", "iso"] {
        folder.ok(&format!("world render valley --view {view} --size 200 --out {view}.png"));
        assert!(folder.read(&format!("{view}.png")).starts_with(b"\x89PNG"));
    }
}

#[test]
fn a_minecraft_world_has_the_packs_blocks_after_the_pack_is_gone() {
    let folder = Folder::new();
    folder.world("pack", ramp());
    let legend = folder.ok("blocks --pack pack --seed -7 --chunk 1,-2 --out direct.bin");
    folder.ok("world create ramp --generator minecraft --pack pack --seed -7");
    fs::remove_dir_all(folder.path("pack")).unwrap();
    folder.ok("world generate ramp --radius 0 --center 1,-2");
    assert_eq!(folder.ok("world blocks ramp --chunk 1,-2 --out stored.bin"), legend);
    assert!(folder.read("stored.bin") == folder.read("direct.bin"));
}

#[test]
fn mistakes_are_named_and_change_nothing() {
    let folder = Folder::new();
    folder.ok("world create farm --generator test_farm_v1");
    let before = folder.ok("world info farm");
    for (status, line, words) in [
        (1, "world create farm", "already a world in farm"),
        (2, "world create new --generator biome_v3", "biome_v2"),
        (2, "world create new --seed 5", "--id"),
        (2, "world create new --pack pack", "--generator minecraft"),
        (1, "world create new --generator minecraft --pack absent", "absent"),
        (1, "world generate new --radius 1", "there is no world in new"),
        (1, "world generate farm --radius -1", "from 0 to 30000"),
        (1, "world blocks farm --chunk 2000000000,0 --out far.bin", "2000000000"),
    ] {
        assert_mentions(&folder.fails(status, line), &[words]);
    }
    assert!(!folder.path("new").exists());
    assert_eq!(folder.ok("world info farm"), before);
}

#[test]
fn a_minecraft_v2_world_has_the_finished_blocks_and_the_biomes() {
    let folder = Folder::new();
    let legend = folder.ok("blocks --stage terrain --seed -7 --chunk 1,-2 --out direct.bin");
    let all_biomes = folder.json("biomes --seed -7 --chunk 1,-2 --out direct-biomes.bin");
    folder.ok("world create land --generator minecraft_v2 --seed -7");
    folder.ok("world generate land --radius 0 --center 1,-2");
    assert_eq!(folder.ok("world blocks land --chunk 1,-2 --out stored.bin"), legend);
    assert!(folder.read("stored.bin") == folder.read("direct.bin"));

    let own_biomes = folder.json("world biomes land --chunk 1,-2 --out stored-biomes.bin");
    let ids = |legend: &Value, file: &str| -> Vec<Value> {
        let indices = values(&folder.read(file), u16::from_le_bytes);
        indices.into_iter().map(|index| legend["palette"][usize::from(index)].clone()).collect()
    };
    assert_eq!(ids(&own_biomes, "stored-biomes.bin"), ids(&all_biomes, "direct-biomes.bin"));
    assert_eq!(folder.json("world info land --json")["format"], 2);
}
