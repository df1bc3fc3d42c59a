//! Chunks that the game, or a separate implementation of it, made.

use std::fs;
use std::io::Read;

use flate2::read::GzDecoder;
use orogen_generators::chunk::BlockState;
use orogen_generators::minecraft::Substance;
use orogen_testkit::setup::{Engine, Setup};
use orogen_testkit::test_data;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::world::{World, assert_blocks, states, substances};

/// The compiled setups, and for the first few records the slow reference evaluator too.
fn setups(record: usize) -> impl Iterator<Item = Setup> {
    Setup::spread().into_iter().filter(move |setup| {
        setup.engine != Engine::Reference || record.is_multiple_of(8) || !Setup::best(Engine::Jit).is_chosen()
    })
}

fn seed(record: &Value) -> i64 {
    record["seed"].as_str().unwrap().parse().unwrap()
}

fn integer(value: &Value) -> i32 {
    value.as_i64().unwrap() as i32
}

#[test]
fn the_games_chunks_block_for_block() {
    let Some(data) = test_data() else { return };
    let folder = data.join("truth/old/chunks");
    let index: Value = serde_json::from_slice(&fs::read(folder.join("index.json")).unwrap()).unwrap();
    let palette: Vec<&str> =
        index["palette"].as_array().unwrap().iter().map(|id| id.as_str().unwrap()).collect();
    let records: Vec<_> =
        index["chunks"].as_array().unwrap().iter().filter(|chunk| chunk["stage"] == "noise").collect();
    assert_eq!(records.len(), 8);
    for (number, record) in records.into_iter().rev().enumerate() {
        let (file, mut dump) = (record["file"].as_str().unwrap(), Vec::new());
        GzDecoder::new(fs::File::open(folder.join(file)).unwrap()).read_to_end(&mut dump).unwrap();
        let ids: Vec<&str> = dump.iter().map(|&index| palette[usize::from(index)]).collect();
        let kinds: Vec<u8> =
            dump.iter().map(|&index| if index > 3 { Substance::Solid as u8 } else { index }).collect();
        let [old, modern] = ["vanilla-26.2", "vanilla-26.3"]
            .map(|pack| World::vanilla(&data, pack, record["settings"].as_str().unwrap()));
        let position = [integer(&record["chunk_x"]), integer(&record["chunk_z"])];
        for setup in setups(number) {
            let fill =
                |world: &World| world.terrain(setup).filler(seed(record)).blocks(position, None).unwrap();
            let chunk = fill(&old);
            assert_blocks(
                &states(&chunk).map(BlockState::id).collect::<Vec<_>>(),
                &ids,
                format!("{file}, {setup}"),
            );
            assert_blocks(&substances(&fill(&modern)), &kinds, format!("{file} under 26.3, {setup}"));
        }
    }
}

#[test]
fn the_substance_hashes_of_every_vanilla_setting() {
    let Some(data) = test_data() else { return };
    let text = fs::read_to_string(data.join("truth/derived/chunks.jsonl")).unwrap();
    let records = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let records: Vec<_> = records.filter(|record| record["substance_sha256"].is_string()).collect();
    assert_eq!(records.len(), 32);
    for (number, record) in records.iter().enumerate() {
        let world =
            World::vanilla(&data, record["packs"][0].as_str().unwrap(), record["settings"].as_str().unwrap());
        for setup in setups(number) {
            let position = [0, 1].map(|axis| integer(&record["chunk"][axis]));
            let kinds =
                substances(&world.terrain(setup).filler(seed(record)).blocks(position, None).unwrap());
            let counts = [0, 1, 2, 3].map(|kind| kinds.iter().filter(|&&other| other == kind).count());
            assert_eq!(Value::from(counts), record["substance_counts"], "{setup}: {record}");
            let hash: String = Sha256::digest(&kinds).iter().map(|byte| format!("{byte:02x}")).collect();
            assert_eq!(hash, record["substance_sha256"], "{setup}: {record}");
        }
    }
}
