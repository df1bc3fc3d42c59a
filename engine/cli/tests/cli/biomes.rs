//! `orogen biomes` and `orogen spawn`, in worlds whose answers can be worked out by hand.

use serde_json::{Value, json};

use crate::support::*;

/// The pack `p`: ground whose height is x, and a dimension of 32 blocks with this source and these settings.
fn world(source: Value, change: impl FnOnce(&mut Value)) -> Folder {
    let folder = Folder::new();
    folder.world("p", ramp());
    let path = "p/data/minecraft/worldgen/noise_settings/overworld.json";
    let mut settings: Value = serde_json::from_slice(&folder.read(path)).unwrap();
    change(&mut settings);
    folder.write(path, settings.to_string());
    let generator = json!({"type": "noise", "settings": "overworld", "biome_source": source});
    let dimension = json!({"type": {"min_y": 0, "height": 32}, "generator": generator});
    folder.write("p/data/minecraft/dimension/overworld.json", dimension.to_string());
    for name in ["a", "b", "c"] {
        let biome = json!({"temperature": 0.5, "carvers": []});
        folder.write(&format!("p/data/t/worldgen/biome/{name}.json"), biome.to_string());
    }
    folder
}

fn entry(biome: &str, depth: f64) -> Value {
    let parameters = json!({
        "temperature": 0, "humidity": 0, "continentalness": 0, "erosion": 0, "depth": depth, "weirdness": 0,
        "offset": 0,
    });
    json!({"biome": biome, "parameters": parameters})
}

fn indices(folder: &Folder) -> Vec<u16> {
    values(&folder.read("out.bin"), u16::from_le_bytes)
}

#[test]
fn a_checkerboard_in_all_three_forms() {
    let folder = world(json!({"type": "checkerboard", "biomes": ["t:a", "t:b", "t:c"], "scale": 0}), |_| {});
    assert_eq!(folder.ok("biomes 8,5,8 -8,500,8 --pack p -8,-500,-8"), "t:a\nt:c\nt:b\n");

    let legend = folder.json("biomes --pack p --chunk -3,4 --out out.bin");
    assert_eq!(legend, json!({"min_y": 0, "height": 32, "palette": ["t:a", "t:b", "t:c"]}));
    assert_eq!(indices(&folder), [1; 128]);

    let legend = folder.json("biomes --pack p --min -2,14 --size 5,3 --step 1 --y -7 --out out.bin");
    assert_eq!(legend, json!({"palette": ["t:a", "t:b", "t:c"]}));
    assert_eq!(indices(&folder), [2, 2, 0, 0, 0, 2, 2, 0, 0, 0, 0, 0, 1, 1, 1]);
}

#[test]
fn a_chunk_keeps_the_last_entry_in_a_tie_and_a_look_up_does_not() {
    // Depth falls from 1 at the bottom, and is halfway between the two entries at y = 16.
    let source = json!({"type": "multi_noise", "biomes": [entry("t:a", 0.0), entry("t:b", 1.0)]});
    let depth = binary("sub", 1, binary("mul", coordinate("y"), 0.03125));
    let folder = world(source, |settings| settings["noise_router"]["depth"] = depth);
    for backend in BACKENDS {
        folder.ok(&format!("biomes --pack p --chunk 0,0 --out out.bin --backend {backend}"));
        let chunk = indices(&folder);
        // The first quart at y = 16 follows one at y = 12. The next of another x follows one at y = 28.
        assert_eq!(chunk[..16], [1, 1, 1, 1, 1, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0], "{backend}");
        folder.ok(&format!("biomes --pack p --min 0,0 --size 1,1 --y 16 --out out.bin --backend {backend}"));
        assert_eq!(indices(&folder), [0], "{backend}");
    }
}

#[test]
fn the_three_forms_do_not_mix() {
    let folder = Folder::new();
    for line in [
        "biomes",
        "biomes --chunk 0,0",
        "biomes 0,0,0 --out f",
        "biomes 0,0,0 --y 3",
        "biomes --chunk 0,0 --min 0,0 --size 1,1 --out f",
        "biomes --min 0,0 --out f",
        "biomes 0,0,0 --function noise_router.depth",
    ] {
        folder.fails(2, line);
    }
    assert_mentions(&folder.fails(1, "biomes --chunk 134217728,0 --out f"), &["32-bit"]);
    assert_mentions(&folder.fails(1, "biomes --min 2147483640,0 --size 9,1 --out f"), &["largest x"]);
    assert_mentions(&folder.fails(1, "biomes --min 0,0 --size 99999,99999 --out f"), &["volume_size"]);
    assert!(!folder.path("f").exists());
}

#[test]
fn a_broken_source_stops_biomes_and_not_heights() {
    let folder = world(json!({"type": "fixed", "biome": "t:d"}), |_| {});
    let error = folder.fails(1, "biomes 0,0,0 --pack p");
    assert_mentions(&error, &["`t:d`", "dimension/overworld.json", "$.generator.biome_source.biome"]);
    assert_eq!(folder.ok("heights --min 20,0 --size 1,1 --pack p"), "20\n");
}

#[test]
fn a_spawn_is_on_dry_ground_near_the_searchs_end() {
    let folder = Folder::new();
    let spawn = folder.json("spawn --seed 3 --json");
    let [x, y, z] = [0, 1, 2].map(|axis| spawn["position"][axis].as_i64().unwrap());
    let [end_x, end_z] = [0, 1].map(|axis| spawn["search"][axis].as_i64().unwrap());
    assert!((x - end_x).abs() < 100 && (z - end_z).abs() < 100, "{spawn}");
    assert_eq!(folder.ok(&format!("biomes {x},{},{z} --seed 3", y + 1)).trim(), spawn["biome"]);
    assert_mentions(&folder.ok("spawn --seed 3"), &[&format!("{end_x},{end_z}"), &format!("{x},{y},{z}")]);

    let (legend, blocks) = blocks(&folder, &format!("--seed 3 --chunk {},{}", x >> 4, z >> 4));
    let [min_y, height] = ["min_y", "height"].map(|key| legend[key].as_i64().unwrap());
    let at = (y - min_y + height * ((x & 15) + 16 * (z & 15))) as usize;
    assert_eq!(blocks[at..at + 3], ["stone", "air", "air"]);
}
