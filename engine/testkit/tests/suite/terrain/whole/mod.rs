//! Whole chunks after each step, against the hashes in `truth/terrain`.
//!
//! The JIT makes every case. `OROGEN_CHUNKS=N` makes it take a seeded sample of `N` from each file instead.

mod cases;
mod hashes;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use orogen_frontend::terrain::Step;
use orogen_generators::chunk::BlockState;
use orogen_generators::minecraft::Filler;
use orogen_runtime::Volume;
use orogen_testkit::setup::{Engine, Setup};
use orogen_testkit::test_data;
use serde_json::{Value, json};

use self::cases::{Case, STEPS, by_world, cases, read, sample};
use self::hashes::Hasher;
use super::fill::quickest;
use super::world::{World, assert_blocks, states};
use crate::support::fnv;

/// The files of hashes, and how many cases each has.
const FILES: [(&str, usize); 4] = [
    ("chunks_26.3.jsonl", 22),
    ("chunks_26.2.jsonl.gz", 5483),
    ("chunks_1.21.11.jsonl.gz", 1898),
    ("derived.jsonl.gz", 234),
];

/// Holds up to `most` of a file's cases to their hashes. It tries them all before it fails.
fn assert_file(data: &Path, (file, count): (&str, usize), most: usize, setup: Setup) {
    if !setup.is_chosen() {
        return;
    }
    let all = cases(data, file);
    assert_eq!(all.len(), count, "{file}");
    let state_ids: Value = serde_json::from_slice(&read(data, "state_ids.json")).unwrap();
    let mut compared = BTreeMap::<Step, usize>::new();
    let mut wrong = Vec::new();
    for group in by_world(sample(all, most)) {
        let terrain = group[0].world(data).terrain(setup);
        let hasher = Hasher::new(&terrain, &state_ids[group[0].text("pack")]);
        for same_seed in group.chunk_by(|a, b| a.seed() == b.seed()) {
            let mut filler = terrain.filler(same_seed[0].seed());
            for case in same_seed {
                wrong.extend(first_fault(case, &mut filler, &hasher, &mut compared));
            }
        }
    }
    let tried = most.min(count);
    // The test harness would swallow `eprintln!`.
    let _ = writeln!(std::io::stderr(), "{file}, {setup}: {tried} cases, hashes compared: {compared:?}");
    assert!(!compared.is_empty());
    let shown = &wrong[..wrong.len().min(20)];
    assert!(wrong.is_empty(), "{setup}: {} of {tried} cases are wrong:\n{}", wrong.len(), shown.join("\n"));
}

/// Says at which step a case first goes wrong, if it does.
fn first_fault(
    case: &Case,
    filler: &mut Filler,
    hasher: &Hasher,
    compared: &mut BTreeMap<Step, usize>,
) -> Option<String> {
    let kind = ["md5", "fnv", "sha256"].into_iter().find(|kind| case.0.get(kind).is_some()).unwrap();
    for (step, name) in STEPS {
        let Some(right) = case.0[kind].get(name) else { continue };
        let chunk = filler.chunk(case.position(), step).unwrap_or_else(|error| panic!("{case}: {error}"));
        *compared.entry(step).or_default() += 1;
        if hasher.hash(kind, &chunk) != *right {
            return Some(format!("{case}: {name}"));
        }
    }
    let reached = case.0.get("mask")?;
    (filler.reached_blocks(case.position()).unwrap().len() != *reached).then(|| format!("{case}: mask"))
}

fn assert_on_the_jit(file: usize) {
    let Some(data) = test_data() else { return };
    let most = std::env::var("OROGEN_CHUNKS").map_or(usize::MAX, |count| count.parse().unwrap());
    assert_file(&data, FILES[file], most, Setup::best(Engine::Jit));
}

#[test]
fn the_games_chunks_of_26_3() {
    assert_on_the_jit(0);
}

#[test]
fn the_games_chunks_of_26_2() {
    assert_on_the_jit(1);
}

#[test]
fn the_games_chunks_of_1_21_11() {
    assert_on_the_jit(2);
}

#[test]
fn the_derived_chunks() {
    assert_on_the_jit(3);
}

#[test]
fn a_sample_on_the_interpreter() {
    let Some(data) = test_data() else { return };
    FILES.into_iter().for_each(|file| assert_file(&data, file, 40, Setup::best(Engine::Interpreter)));
}

#[test]
fn a_sample_on_the_reference() {
    let Some(data) = test_data() else { return };
    FILES.into_iter().for_each(|file| assert_file(&data, file, 4, Setup::REFERENCE));
}

/// These say where a chunk is wrong, which a hash cannot.
#[test]
fn twenty_chunks_block_for_block() {
    let Some(data) = test_data() else { return };
    let all = cases(&data, "blocks.jsonl");
    assert_eq!(all.len(), 20);
    for group in by_world(all) {
        let terrain = group[0].world(&data).terrain(quickest());
        for case in &group {
            let mut filler = terrain.filler(case.seed());
            let palette: Vec<_> = case.0["palette"].as_array().unwrap().iter().map(Value::as_str).collect();
            let dumps = read(&data, case.text("file"));
            for ((step, name), dump) in STEPS.into_iter().zip(dumps.chunks_exact(dumps.len() / 3)) {
                let chunk = filler.chunk(case.position(), step).unwrap();
                let got: Vec<_> = states(&chunk).map(BlockState::id).collect();
                let right: Vec<_> = dump.iter().map(|&index| palette[usize::from(index)].unwrap()).collect();
                assert_blocks(&got, &right, format!("{case}: {name}"));
            }
        }
    }
}

#[test]
fn the_games_filled_chunks_of_26_3() {
    let Some(data) = test_data() else { return };
    let all = cases(&data, "fill_26.3.jsonl");
    assert_eq!(all.len(), 6);
    for case in all {
        let terrain = World::vanilla(&data, case.text("pack"), case.text("settings")).terrain(quickest());
        let chunk = terrain.filler(case.seed()).blocks(case.position(), None).unwrap();
        let mut counts = BTreeMap::<_, usize>::new();
        states(&chunk).for_each(|state| *counts.entry(state.id()).or_default() += 1);
        assert_eq!(json!(counts), case.0["counts"], "{case}");

        let root = terrain.graph().density;
        let volume = Volume::chunk(case.position(), chunk.min_y(), chunk.height()).unwrap();
        let mut densities = vec![0.0_f32; volume.samples()];
        let mut context = terrain.program().seed(case.seed()).context();
        terrain.program().sampler(root.node, root.mode).fill(&mut context, &volume, &mut densities).unwrap();
        assert_eq!(fnv(densities.into_iter().flat_map(f32::to_le_bytes)), case.text("density_fnv"), "{case}");
    }
}
