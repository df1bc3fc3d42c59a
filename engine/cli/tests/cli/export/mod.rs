//! `export` and `world export`. Saves are read back with `fastanvil`, whose code Orogen does not share.

mod chunks;
mod folders;
mod levels;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use fastnbt::Value as Nbt;
use flate2::read::GzDecoder;
use serde_json::json;

use crate::support::*;

/// Where a save has the overworld, from 26.1.
const OVERWORLD: &str = "dimensions/minecraft/overworld/region";

/// The NBT of every chunk in a folder of region files, by the position that its slot stands for.
fn chunks_in(folder: &Path) -> BTreeMap<[i32; 2], Vec<u8>> {
    let mut chunks = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let ["r", x, z, "mca"] = name.split('.').collect::<Vec<_>>()[..] else {
            panic!("{name} is no region")
        };
        let [x, z] = [x, z].map(|number| 32 * number.parse::<i32>().unwrap());
        assert_eq!(fs::metadata(&path).unwrap().len() % 4096, 0);
        let mut region = fastanvil::Region::from_stream(File::open(&path).unwrap()).unwrap();
        for chunk in region.iter().map(Result::unwrap) {
            chunks.insert([x + chunk.x as i32, z + chunk.z as i32], chunk.data);
        }
    }
    chunks
}

fn gunzip(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    GzDecoder::new(File::open(path).unwrap()).read_to_end(&mut bytes).unwrap();
    bytes
}

fn nbt(bytes: &[u8]) -> Nbt {
    fastnbt::from_bytes(bytes).unwrap()
}

/// What a path of keys with dots between them leads to.
#[track_caller]
fn at<'a>(root: &'a Nbt, path: &str) -> &'a Nbt {
    let mut value = root;
    for key in path.split('.') {
        let Nbt::Compound(fields) = value else { panic!("{path}: {key} is not in a compound") };
        value = fields.get(key).unwrap_or_else(|| panic!("{path}: there is no {key}"));
    }
    value
}

#[track_caller]
fn items(list: &Nbt) -> &[Nbt] {
    let Nbt::List(items) = list else { panic!("{list:?} is no list") };
    items
}

/// Writes a whole world for 26.3 that is quick to make: a ramp of stone, in one biome.
fn small_pack(folder: &Folder, name: &str) {
    folder.world(name, ramp());
    let biome = json!({
        "temperature": 0.5, "downfall": 0.5, "has_precipitation": true, "effects": {"water_color": "#3f76e4"},
        "carvers": [], "features": [["minecraft:lake_lava_surface", "t:fountain"]],
    });
    folder.write(&format!("{name}/data/t/worldgen/biome/flats.json"), biome.to_string());
    let dimension = json!({"type": "minecraft:overworld", "generator": {
        "type": "minecraft:noise", "settings": "minecraft:overworld",
        "biome_source": {"type": "minecraft:fixed", "biome": "t:flats"},
    }});
    folder.write(&format!("{name}/data/minecraft/dimension/overworld.json"), dimension.to_string());
    folder.write(&format!("{name}/data/t/dimension/far/moon.json"), dimension.to_string());
}
