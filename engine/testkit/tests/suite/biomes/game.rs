//! Lists, look-ups, chunks and spawns that the game, or a separate implementation of it, computed.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::Path;

use flate2::read::GzDecoder;
use md5::{Digest, Md5};
use orogen_frontend::biome::{ListEntry, LoadedBiomes, ParameterList, Preset, Weather};
use orogen_frontend::dimension::{Choice, Extent};
use orogen_frontend::source::pack::{PackOptions, PackSource, Packs};
use orogen_frontend::version::GameVersion;
use orogen_generators::minecraft::biomes::search::{Index, Searcher, Tree};
use orogen_generators::minecraft::biomes::temperature::{Temperature, patch_edge_noise, snow_line_noise};
use orogen_generators::minecraft::biomes::zoom::{Zoom, cell_of, corner};
use orogen_generators::minecraft::biomes::{BiomeSource, SpawnFinder};
use orogen_testkit::setup::{Engine, Setup};
use orogen_testkit::test_data;
use serde_json::Value;

use crate::support::fnv;

/// The reference evaluator takes one chunk in so many, and one in so many of those with ties.
const REFERENCE_SHARE: usize = 200;
const REFERENCE_SHARE_OF_TIED: usize = 20;

fn text(data: &Path, file: &str) -> String {
    let bytes = fs::read(data.join("truth/biomes").join(file)).unwrap();
    if !file.ends_with(".gz") {
        return String::from_utf8(bytes).unwrap();
    }
    let mut text = String::new();
    GzDecoder::new(&bytes[..]).read_to_string(&mut text).unwrap();
    text
}

/// The cases of one kind in `files`, of which there must be `count`.
fn cases(data: &Path, files: &[&str], kind: &str, count: usize) -> Vec<Value> {
    let mut cases: Vec<Value> = Vec::new();
    for file in files {
        cases.extend(text(data, file).lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    }
    cases.retain(|case| case["kind"] == kind);
    assert_eq!(cases.len(), count, "cases of the kind {kind}");
    cases
}

fn word<'a>(case: &'a Value, key: &str) -> &'a str {
    case[key].as_str().unwrap()
}

fn parsed<T: std::str::FromStr<Err: std::fmt::Debug>>(case: &Value, key: &str) -> T {
    word(case, key).parse().unwrap()
}

fn integers<const N: usize>(value: &Value) -> [i32; N] {
    std::array::from_fn(|index| value[index].as_i64().unwrap() as i32)
}

fn bits(case: &Value) -> u32 {
    u32::from_str_radix(word(case, "bits"), 16).unwrap()
}

fn fan_out(game: GameVersion) -> usize {
    ParameterList::new(Vec::new(), game).fan_out
}

/// A dimension of the game, with the climate of the nearest version whose data is at hand.
fn load(data: &Path, game: GameVersion, dimension: &str) -> (LoadedBiomes, Extent) {
    let pack = match game {
        GameVersion::V26_3 => "packs/vanilla-26.3",
        GameVersion::V26_1 | GameVersion::V26_2 => "packs/vanilla-26.2",
        _ => "packs/vanilla-1.21.11",
    };
    let options = PackOptions { game: Some(game), ..PackOptions::default() };
    let packs = Packs::open(vec![PackSource::Path(data.join(pack))], options).unwrap();
    let choice = Choice { dimension: Some(dimension.to_owned()), ..Choice::default() };
    let dimension = packs.dimension(&choice).unwrap();
    (packs.biomes(&dimension).unwrap(), dimension.extent.unwrap())
}

fn line(entry: &ListEntry<&str>) -> String {
    let spans: String = entry.region.spans.iter().map(|span| format!("{},{}|", span.min, span.max)).collect();
    format!("minecraft:{}|{spans}{}\n", entry.biome, entry.region.offset)
}

#[test]
fn the_presets_have_the_games_entries_and_leaves_in_order() {
    let Some(data) = test_data() else { return };
    for case in cases(&data, &["lists.jsonl", "derived.jsonl.gz"], "list", 20) {
        let game = parsed(&case, "game");
        let entries = Preset::named(word(&case, "preset")).unwrap().entries(game);
        let order = match case["fan_out"].as_u64() {
            None => (0..entries.len()).collect(),
            Some(dumped) => {
                // The dump for 26.3 is of a snapshot, which still had the old fan-out.
                let is_snapshot = game == GameVersion::V26_3 && case["origin"] == "game";
                assert!(is_snapshot || dumped as usize == fan_out(game), "{case}");
                Tree::new(entries.iter().map(|entry| &entry.region), dumped as usize).leaf_order()
            }
        };
        let lines: String = order.into_iter().map(|entry| line(&entries[entry])).collect();
        if let Some(file) = case["file"].as_str() {
            for (number, (got, right)) in lines.lines().zip(text(&data, file).lines()).enumerate() {
                assert_eq!(got, right, "entry {number} of {file}");
            }
        }
        assert_eq!(fnv(lines.bytes()), case["fnv"], "{case}");
    }
}

#[test]
fn both_searches_choose_the_games_entries() {
    let Some(data) = test_data() else { return };
    let entries = Preset::Overworld.entries(GameVersion::V26_3);
    let tree = Tree::new(entries.iter().map(|entry| &entry.region), fan_out(GameVersion::V26_3));
    let order = tree.leaf_order();
    let index = Index::new(
        order.iter().map(|&entry| ListEntry { biome: 0, region: entries[entry].region }).collect(),
    );
    let mut searcher = Searcher::default();
    for case in cases(&data, &["lookups.jsonl"], "lookup", 192) {
        let climate = integers(&case["target"]);
        let entry = tree.find(&climate, None);
        assert_eq!(entry, case["entry"], "{case}");
        assert_eq!(format!("minecraft:{}", entries[entry].biome), case["biome"]);
        assert_eq!(order[index.find(&mut searcher, &climate).rank as usize], entry, "{case}");
    }
}

/// The ids of a chunk's quarts as the game stores them: x fastest, then z, then y.
fn in_storage_order<'a>(quarts: &'a [u16], ids: &'a [String]) -> impl Iterator<Item = &'a str> {
    let height = quarts.len() / 16;
    (0..quarts.len()).map(move |at| ids[usize::from(quarts[at / 16 + height * (at % 16)])].as_str())
}

fn assert_chunk(case: &Value, quarts: &[u16], ids: &[String], extent: Extent, setup: Setup) {
    let mut hash = Md5::new();
    for (at, id) in in_storage_order(quarts, ids).enumerate() {
        if let Some(cells) = case["cells"].as_str() {
            let digit = char::from(cells.as_bytes()[at]).to_digit(36).unwrap();
            assert_eq!(id, case["palette"][digit as usize], "{setup}: quart {at} of {}", case["chunk"]);
        }
        if at % 64 == 0 {
            hash.update([(extent.min_y / 16 + at as i32 / 64) as u8]);
        }
        hash.update(id.trim_start_matches("minecraft:"));
    }
    assert_eq!(
        format!("{:032x}", u128::from_be_bytes(hash.finalize().into())),
        case["md5"],
        "{setup}: {case}"
    );
}

fn assert_chunks(data: &Path, cases: &[Value]) {
    let mut worlds = BTreeMap::<(GameVersion, &str, i64), Vec<&Value>>::new();
    for case in cases {
        let world = (parsed(case, "game"), word(case, "dimension"), parsed(case, "seed"));
        worlds.entry(world).or_default().push(case);
    }
    for ((game, dimension, seed), cases) in worlds {
        let (loaded, extent) = load(data, game, dimension);
        let mut verified = vec![Vec::new(); cases.len()];
        for setup in Setup::spread() {
            let program = setup.program(&loaded.graph);
            let source = BiomeSource::new(&program, &loaded.biomes, extent).unwrap();
            let mut finder = source.finder(&program.seed(seed), seed);
            let mut quarts = vec![0; source.quarts_in_chunk()];
            for (number, (case, verified)) in cases.iter().zip(&mut verified).enumerate() {
                let is_tied = case["tied"].as_u64().is_some_and(|tied| tied > 0)
                    || case["ties"].as_object().is_some_and(|ties| !ties.is_empty());
                let share = if is_tied { REFERENCE_SHARE_OF_TIED } else { REFERENCE_SHARE };
                if setup.engine == Engine::Reference && number % share != 0 {
                    continue;
                }
                finder.chunk(integers(&case["chunk"]), &mut quarts).unwrap();
                if quarts != *verified {
                    assert_chunk(case, &quarts, source.ids(), extent, setup);
                    verified.clone_from(&quarts);
                }
            }
        }
    }
}

#[test]
fn the_games_chunks_quart_for_quart() {
    let Some(data) = test_data() else { return };
    assert_chunks(&data, &cases(&data, &["chunks.jsonl.gz"], "chunk", 501));
}

#[test]
fn the_hashes_of_chunks_in_all_three_dimensions() {
    let Some(data) = test_data() else { return };
    assert_chunks(&data, &cases(&data, &["chunk_hashes.jsonl.gz", "derived.jsonl.gz"], "chunk_hash", 7211));
}

#[test]
fn the_zoom_chooses_the_games_corners() {
    let Some(data) = test_data() else { return };
    for case in cases(&data, &["zoom.jsonl.gz"], "zoom_seed", 5) {
        assert_eq!(Zoom::new(parsed(&case, "seed")).key(), parsed::<i64>(&case, "key"));
    }
    for case in cases(&data, &["zoom.jsonl.gz"], "zoom", 1) {
        let zoom = Zoom::new(parsed(&case, "seed"));
        let [x, y, z] = integers(&case["min"]);
        let [width, height, _] = integers(&case["size"]);
        assert_eq!(word(&case, "corners").len(), 61_632);
        for (at, digit) in (0..).zip(word(&case, "corners").bytes()) {
            let block = [x + at / height % width, y + at % height, z + at / height / width];
            assert_eq!(zoom.quart(block), corner(cell_of(block).0, (digit - b'0').into()), "{block:?}");
        }
    }
}

#[test]
fn temperatures_and_their_noises() {
    let Some(data) = test_data() else { return };
    for case in cases(&data, &["noises.jsonl"], "noise", 5) {
        let noise = if case["noise"] == "Nh" { snow_line_noise } else { patch_edge_noise };
        let value = noise(case["at"][0].as_f64().unwrap(), case["at"][1].as_f64().unwrap());
        assert_eq!((value as f32).to_bits(), bits(&case), "{case}");
    }
    for case in cases(&data, &["derived.jsonl.gz"], "temperature", 120) {
        let temperature = Temperature {
            base: case["temperature"].as_f64().unwrap() as f32,
            frozen: case["frozen"] == true,
            weather: Weather::new(parsed(&case, "game"), case["sea_level"].as_i64().unwrap() as i32),
        };
        assert_eq!(temperature.at(integers(&case["block"])).to_bits(), bits(&case), "{case}");
    }
}

#[test]
fn the_spawn_search_ends_where_the_games_does() {
    let Some(data) = test_data() else { return };
    let mut games = BTreeMap::<GameVersion, Vec<Value>>::new();
    for case in cases(&data, &["spawn.jsonl", "derived.jsonl.gz"], "spawn", 14) {
        games.entry(parsed(&case, "game")).or_default().push(case);
    }
    for (game, cases) in games {
        let (loaded, _) = load(&data, game, "minecraft:overworld");
        for setup in Setup::spread() {
            let program = setup.program(&loaded.graph);
            let finder = SpawnFinder::new(&program, loaded.spawn.clone());
            for case in &cases {
                let block = finder.find(&mut program.seed(parsed(case, "seed")).context()).unwrap();
                assert_eq!(block.map(|at| at >> 4), integers(&case["chunk"]), "{setup}: {case}");
                assert!(case["block"].is_null() || block == integers(&case["block"]), "{setup}: {case}");
            }
        }
    }
}
