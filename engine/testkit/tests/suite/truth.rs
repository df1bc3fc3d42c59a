//! Values that the game computed, and those of a separate implementation of its rules.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use orogen_frontend::density::graph::{Era, Mode};
use orogen_frontend::density::host::HookSet;
use orogen_frontend::load::{Request, Root};
use orogen_frontend::source::pack::{PackOptions, PackSource, Packs};
use orogen_runtime::{BlockBits, Real, Volume};
use orogen_testkit::case::blocks;
use orogen_testkit::pack::in_memory;
use orogen_testkit::setup::Setup;
use orogen_testkit::test_data;
use serde_json::Value;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use crate::support::assert_bits;

fn lines(data: &Path, file: &str) -> Vec<String> {
    let text = std::fs::read_to_string(data.join("truth").join(file)).unwrap();
    assert!(!text.is_empty(), "{file} is empty");
    text.lines().map(str::to_owned).collect()
}

fn records(data: &Path, file: &str) -> Vec<Value> {
    lines(data, file).iter().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn unzip(data: &Path, file: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(data.join("truth").join(file)).unwrap();
    flate2::read::GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
    bytes
}

fn source(data: &Path, pack: &str) -> PackSource {
    PackSource::Path(data.join("packs").join(pack))
}

fn open(data: &Path, pack: &str) -> Packs {
    Packs::open(vec![source(data, pack)], PackOptions::default()).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn seed(record: &Value) -> i64 {
    text(&record["seed"]).parse().unwrap()
}

fn single(bits: &Value) -> f64 {
    f32::from_bits(u32::from_str_radix(text(bits), 16).unwrap()).into()
}

fn integers<const N: usize>(value: &Value) -> [i32; N] {
    std::array::from_fn(|index| value[index].as_i64().unwrap() as i32)
}

fn volume(record: &Value) -> Volume {
    let unsigned = |key| integers(&record[key]).map(|number| number as u32);
    Volume::new(integers(&record["min"]), unsigned("size"), unsigned("step")).unwrap()
}

fn request(settings: &str, roots: impl IntoIterator<Item = Root>) -> Request {
    Request { settings: Some(settings.to_owned()), roots: roots.into_iter().collect(), ..Request::default() }
}

fn widen<T: Real>(values: &[T]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}

/// Each line has a function, and its values at points and in volumes.
fn small_graphs(file: &str) {
    let Some(data) = test_data() else { return };
    let vanilla = open(&data, "vanilla-26.3");
    for line in lines(&data, file) {
        // Functions and noises go to the parser as text, so that no number is rounded on the way.
        let raw: BTreeMap<&str, &RawValue> = serde_json::from_str(&line).unwrap();
        let record: Value = serde_json::from_str(&line).unwrap();
        let name = text(&record["name"]);
        let with_noises = raw.get("noises").map(|noises| {
            let noises: BTreeMap<&str, &RawValue> = serde_json::from_str(noises.get()).unwrap();
            let files = noises.into_iter().map(|(id, noise)| {
                let (namespace, path) = id.split_once(':').unwrap_or(("minecraft", id));
                (format!("data/{namespace}/worldgen/noise/{path}.json"), noise.get().into())
            });
            let sources = vec![source(&data, "vanilla-26.3"), in_memory(files.collect())];
            Packs::open(sources, PackOptions::default()).unwrap()
        });
        let loaded = with_noises.as_ref().unwrap_or(&vanilla).load(&Request {
            roots: vec![Root::Text { name: name.to_owned(), json: raw["function"].get().to_owned() }],
            legacy_random_source: record["legacy_random_source"].as_bool(),
            ..Request::default()
        });
        let loaded = loaded.unwrap_or_else(|error| panic!("{name}: {error}"));
        let (graph, root) = (Arc::new(loaded.graph), loaded.roots[0]);

        if let [low, high] = list(&record["range"]) {
            let range = graph.ranges(HookSet::default())[root];
            assert_bits(&[range.lo, range.hi], &[single(low), single(high)], format!("the range of {name}"));
        }
        let points: Vec<[i32; 3]> = list(&record["points"]).iter().map(integers).collect();
        let values: Vec<_> = list(&record["points"]).iter().map(|point| single(&point[3])).collect();
        for setup in Setup::spread() {
            let program = setup.program(&graph);
            let (sampler, mut context) =
                (program.sampler(root, Mode::Bare), program.seed(seed(&record)).context());
            let mut got: Vec<_> =
                points.iter().map(|&block| sampler.sample(&mut context, block).unwrap()).collect();
            assert_bits(&got, &values, format!("{setup}: sample of {name}"));
            got.fill(777.0);
            sampler.sample_many(&mut context, &points, &mut got).unwrap();
            assert_bits(&got, &values, format!("{setup}: sample_many of {name}"));
            for read in list(&record["volumes"]) {
                let (volume, values) = (volume(read), list(&read["bits"]).iter().map(single));
                let mut got = vec![777f32; volume.samples()];
                sampler.fill(&mut context, &volume, &mut got).unwrap();
                assert_bits(
                    &widen(&got),
                    &values.collect::<Vec<_>>(),
                    format!("{setup}: {volume:?} of {name}"),
                );
            }
        }
    }
}

#[test]
fn node_cases() {
    small_graphs("26.3/node_cases.jsonl");
}

#[test]
fn blended_noise_cases() {
    small_graphs("26.3/blended_noise_cases.jsonl");
}

#[test]
fn legacy_noise_cases() {
    small_graphs("26.3/legacy_noise_cases.jsonl");
}

#[test]
fn derived_graphs() {
    small_graphs("derived/graphs.jsonl");
}

/// Gathers records that have the same key.
fn group(records: Vec<Value>, key: impl Fn(&Value) -> String) -> impl Iterator<Item = Vec<Value>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    records.into_iter().for_each(|record| groups.entry(key(&record)).or_default().push(record));
    groups.into_values()
}

#[test]
fn router_points() {
    let Some(data) = test_data() else { return };
    let packs = open(&data, "vanilla-26.3");
    let key = |record: &Value| format!("{} {} {}", record["settings"], record["entry"], record["seed"]);
    for records in group(records(&data, "26.3/router_points.jsonl"), key) {
        let first = &records[0];
        let root = Root::Entry(text(&first["entry"]).to_owned());
        let loaded = packs.load(&request(text(&first["settings"]), [root])).unwrap();
        let graph = Arc::new(loaded.graph);
        let block = |record: &Value| ["x", "y", "z"].map(|axis| record[axis].as_i64().unwrap() as i32);
        let points: Vec<_> = records.iter().map(block).collect();
        let values: Vec<_> = records.iter().map(|record| single(&record["bits"])).collect();
        for setup in Setup::spread() {
            let program = setup.program(&graph);
            let sampler = program.sampler(loaded.roots[0], Mode::Bare);
            let mut context = program.seed(seed(first)).context();
            for caches in [false, true] {
                context.set_caches(caches);
                let what = format!("{setup}, caches {caches}: {}", key(first));
                let mut got: Vec<_> =
                    points.iter().map(|&block| sampler.sample(&mut context, block).unwrap()).collect();
                assert_bits(&got, &values, &what);
                got.fill(777.0);
                sampler.sample_many(&mut context, &points, &mut got).unwrap();
                assert_bits(&got, &values, format!("{what}, by sample_many"));
            }
        }
    }
}

/// The final densities of the chunks whose topmost pack is `top`.
fn chunks(top: &str) {
    let Some(data) = test_data() else { return };
    let mut records = records(&data, "derived/chunks.jsonl");
    records.retain(|record| list(&record["packs"]).last().is_some_and(|pack| pack == top));
    assert!(!records.is_empty(), "no chunk is of {top}");
    for records in group(records, |record| record["settings"].to_string()) {
        let first = &records[0];
        let options = PackOptions {
            game: first["game"].as_str().map(|game| game.parse().unwrap()),
            overlays: list(&first["overlays"]).iter().map(|overlay| text(overlay).to_owned()).collect(),
            ..PackOptions::default()
        };
        let sources = list(&first["packs"]).iter().map(|pack| source(&data, text(pack))).collect();
        let request = request(text(&first["settings"]), [Root::ChunkDensity]);
        let loaded = Packs::open(sources, options).unwrap().load(&request).unwrap();
        let (graph, settings) = (Arc::new(loaded.graph), loaded.settings.unwrap());
        for setup in Setup::spread() {
            let program = setup.program(&graph);
            let sampler = program.sampler(loaded.roots[0], Mode::Cell);
            for record in &records {
                let what = format!("{setup}: {} chunk {}", settings.id, record["chunk"]);
                let chunk = Volume::chunk(integers(&record["chunk"]), settings.min_y, settings.height as u32)
                    .unwrap();
                let mut context = program.seed(seed(record)).context();
                let mut values = vec![777.0; chunk.samples()];
                sampler.fill(&mut context, &chunk, &mut values).unwrap();
                assert_eq!(record["positive"], values.iter().filter(|&&value| value > 0.0).count(), "{what}");
                assert_eq!(record["density_sha256"], digest(&values, graph.era), "{what}");
                if setup != Setup::REFERENCE {
                    let mut solid = BlockBits::default();
                    sampler.solid(&mut context, &chunk, &mut solid).unwrap();
                    let height = settings.height as usize;
                    let wrong =
                        (0..values.len()).find(|&i| solid.get(i / height, i % height) != (values[i] > 0.0));
                    assert_eq!(wrong, None, "{what}: `solid` is wrong at this sample");
                }
            }
        }
    }
}

fn digest(values: &[f64], era: Era) -> String {
    let bytes: Vec<u8> = match era {
        Era::Modern => values.iter().flat_map(|&value| (value as f32).to_le_bytes()).collect(),
        Era::Old => values.iter().flat_map(|value| value.to_le_bytes()).collect(),
    };
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Makes a test for each pack, and one that no chunk is left out.
macro_rules! chunk_tests {
    ($($name:ident: $pack:literal,)*) => {
        $(#[test]
        fn $name() {
            chunks($pack);
        })*

        #[test]
        fn every_chunk_has_a_test() {
            let Some(data) = test_data() else { return };
            for record in records(&data, "derived/chunks.jsonl") {
                assert!([$($pack),*].contains(&text(list(&record["packs"]).last().unwrap())), "{record}");
            }
        }
    };
}

chunk_tests! {
    chunks_of_26_3: "vanilla-26.3",
    chunks_of_26_2: "vanilla-26.2",
    chunks_of_tectonic: "tectonic-3-fork",
    chunks_of_no_caves: "no-caves",
    chunks_of_floating_islands: "revamped-floating-islands",
}

/// Lone samples of twelve functions at every block of a chunk.
fn grids(pack: &str, setups: &[Setup]) {
    let Some(data) = test_data() else { return };
    let index: Value =
        serde_json::from_slice(&std::fs::read(data.join("truth/old/grids/index.json")).unwrap()).unwrap();
    let (grids, volume) = (list(&index["grids"]), volume(&index));
    assert_eq!(grids.len(), 12);
    let roots = grids.iter().map(|grid| Root::parse(text(&grid["function"])));
    let loaded = open(&data, pack).load(&request(text(&index["settings"]), roots)).unwrap();
    let graph = Arc::new(loaded.graph);
    let points: Vec<_> = blocks(&volume).step_by(97).collect();
    for (grid, &root) in grids.iter().zip(&loaded.roots) {
        let bytes = unzip(&data, &format!("old/grids/{}", text(&grid["file"])));
        let values: Vec<_> = bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect();
        for setup in setups {
            let what = format!("{setup}: {}", grid["function"]);
            let program = setup.program(&graph);
            let (sampler, mut context) =
                (program.sampler(root, Mode::Bare), program.seed(seed(&index)).context());
            let mut got = vec![777.0; volume.samples()];
            sampler.fill(&mut context, &volume, &mut got).unwrap();
            assert_bits(&got, &values, &what);
            let got: Vec<_> =
                points.iter().map(|&block| sampler.sample(&mut context, block).unwrap()).collect();
            assert_bits(
                &got,
                &values.iter().copied().step_by(97).collect::<Vec<_>>(),
                format!("{what}, as points"),
            );
        }
    }
}

#[test]
fn grids_with_26_2() {
    grids("vanilla-26.2", &Setup::spread());
}

#[test]
fn grids_with_1_21_11() {
    grids("vanilla-1.21.11", &Setup::defaults());
}

#[test]
fn old_climate() {
    let Some(data) = test_data() else { return };
    let table = String::from_utf8(unzip(&data, "old/climate_seed0.csv.gz")).unwrap();
    let (header, rows) = table.split_once('\n').unwrap();
    let rows: Vec<Vec<i32>> =
        rows.lines().map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect()).collect();
    assert_eq!(rows.len(), 24_576);
    let points: Vec<_> = rows.iter().map(|quart| [0, 1, 2].map(|axis| 4 * quart[axis])).collect();
    let names: Vec<_> = header.trim().split(',').skip(3).collect();
    let roots = names.iter().map(|name| Root::Entry(format!("noise_router.{name}")));
    let loaded = open(&data, "vanilla-26.2").load(&request("minecraft:overworld", roots)).unwrap();
    let graph = Arc::new(loaded.graph);
    for setup in Setup::spread() {
        let program = setup.program(&graph);
        let mut context = program.seed(0).context();
        for (column, &root) in loaded.roots.iter().enumerate() {
            let mut got = vec![777.0; points.len()];
            program.sampler(root, Mode::Probe).sample_many(&mut context, &points, &mut got).unwrap();
            for (row, value) in rows.iter().zip(got) {
                let quantised = (value as f32 * 10_000.0) as i32;
                assert_eq!(quantised, row[3 + column], "{setup}: {} at quart {:?}", names[column], &row[..3]);
            }
        }
    }
}
