//! The ready-made `beardifier` hook.

use std::fs;
use std::sync::Arc;

use orogen_frontend::density::graph::{Era, Mode};
use orogen_frontend::terrain::{Precision, precision_of};
use orogen_generators::minecraft::{Adaptation, Beardifier, Piece};
use orogen_runtime::{Field, Hooks, Volume};
use orogen_testkit::pack::TestPack;
use orogen_testkit::setup::Setup;
use orogen_testkit::test_data;
use serde_json::{Value, json};

use super::fill::{assert_plain, quickest};
use super::world::{VERSIONS, World};
use crate::support::{MODERN, assert_bits, load};

const KINDS: [(&str, Adaptation); 5] = [
    ("none", Adaptation::None),
    ("bury", Adaptation::Bury),
    ("beard_thin", Adaptation::BeardThin),
    ("beard_box", Adaptation::BeardBox),
    ("encapsulate", Adaptation::Encapsulate),
];

fn hooks(beardifier: Beardifier) -> Hooks {
    let mut hooks = Hooks::default();
    hooks.beardifier = Some(Arc::new(beardifier));
    hooks
}

fn triple(list: &Value, first: usize) -> [i32; 3] {
    [0, 1, 2].map(|axis| list[first + axis].as_i64().unwrap() as i32)
}

fn single(bits: &Value) -> f64 {
    f32::from_bits(u32::from_str_radix(bits.as_str().unwrap(), 16).unwrap()).into()
}

#[test]
fn the_games_beardifier_to_the_bit() {
    let Some(data) = test_data() else { return };
    let truth: Value =
        serde_json::from_slice(&fs::read(data.join("truth/26.3/beardifier.json")).unwrap()).unwrap();
    let list = |key: &str| truth[key].as_array().unwrap().iter();
    let pieces = list("pieces").map(|piece| {
        let (_, kind) = KINDS.into_iter().find(|(name, _)| piece["adjustment"] == *name).unwrap();
        let delta = piece["ground_level_delta"].as_i64().unwrap() as i32;
        Piece::new(triple(&piece["box"], 0), triple(&piece["box"], 3), delta, kind)
    });
    let junctions = list("junctions").map(|junction| triple(junction, 0));
    let hooks = hooks(Beardifier::new(Precision::Single, pieces.collect(), junctions.collect()));
    let graph = load(&TestPack::new(MODERN, [json!({"type": "beardifier"})]));
    assert_eq!((list("points").len(), list("volumes").len()), (10, 1));
    for setup in Setup::all() {
        let program = setup.program(&graph.graph);
        let (sampler, mut context) = (program.sampler(graph.roots[0], Mode::Bare), program.seed(0).context());
        context.set_hooks(hooks.clone());
        for point in list("points") {
            let value = sampler.sample(&mut context, triple(point, 0)).unwrap();
            assert_bits(&[value], &[single(&point[3])], format!("{setup}, {point}"));
        }
        for record in list("volumes") {
            let [size, step] = ["size", "step"].map(|key| triple(&record[key], 0).map(|count| count as u32));
            let volume = Volume::new(triple(&record["min"], 0), size, step).unwrap();
            let mut values = vec![0.0; volume.samples()];
            sampler.fill(&mut context, &volume, &mut values).unwrap();
            assert_bits(
                &values,
                &record["bits"].as_array().unwrap().iter().map(single).collect::<Vec<_>>(),
                setup,
            );
        }
    }
}

/// A piece of each kind from the one numbered `first`, and a junction, in and around chunk 0, 0 at `heights`.
fn structures(era: Era, first: usize, heights: &[i32]) -> Beardifier {
    let piece = |(number, &y): (usize, &i32)| {
        let [x, z] = [7, 11].map(|stride| (number * stride % 23) as i32 - 6);
        Piece::new([x, y, z], [x + 5, y + 6, z + 3], number as i32 - 1, KINDS[(first + number) % 5].1)
    };
    Beardifier::new(
        precision_of(era),
        heights.iter().enumerate().map(piece).collect(),
        vec![[9, heights[0] + 3, 4]],
    )
}

#[test]
fn every_value_of_the_beardifier_lies_within_its_bounds() {
    for (era, first) in
        [Era::Old, Era::Modern].into_iter().flat_map(|era| (0..5).map(move |first| (era, first)))
    {
        let (field, mut nonzero) = (structures(era, first, &[0, 4][..1 + first % 2]), 0);
        for number in 0..1500 {
            let min = [number * 7 % 43 - 22, number * 11 % 47 - 20, number * 13 % 41 - 22];
            let size = [1 + number % 4, 1 + number % 9, 1 + number % 5];
            let [low, high] = field.bounds(min, [0, 1, 2].map(|axis| min[axis] + size[axis] - 1)).unwrap();
            for index in 0..size.iter().product() {
                let block = [
                    min[0] + index % size[0],
                    min[1] + index / size[0] % size[1],
                    min[2] + index / size[0] / size[1],
                ];
                let value = field.sample(block);
                assert!(
                    low <= value && value <= high,
                    "{era:?} {first}, {block:?}: {value} is outside {low}..{high}"
                );
                nonzero += usize::from(value != 0.0);
            }
        }
        assert!(nonzero > 1000);
        assert_eq!(field.bounds([100; 3], [115; 3]), Some([0.0; 2]));
    }
}

/// The pruned fill is held to a plain one without pruning, and must differ from the bare terrain.
fn assert_pruning_sees_structures(world: &World, heights: &[i32]) {
    let (settings, mut filler) = (world.settings(), world.terrain(quickest()).filler(1));
    let hooks = hooks(structures(settings.game.era(), 1, heights));
    assert_plain(
        world,
        1,
        &hooks,
        &[[0, 0], [-1, 0], [1, 1]],
        settings.min_y..settings.min_y + settings.height,
    );
    let bare = filler.blocks([0, 0], None).unwrap();
    filler.set_hooks(hooks);
    assert!(filler.blocks([0, 0], None).unwrap() != bare);
}

#[test]
fn pruning_keeps_structures() {
    for game in &VERSIONS[..2] {
        assert_pruning_sees_structures(
            &World::wild(*game, 20, "minecraft:water"),
            &[60, -70, -30, 70, 0, 20],
        );
    }
}

#[test]
fn pruning_keeps_structures_in_vanillas_sky_and_rock() {
    let Some(data) = test_data() else { return };
    for pack in ["vanilla-26.3", "vanilla-26.2"] {
        let world = World::vanilla(&data, pack, "minecraft:overworld");
        assert_pruning_sees_structures(&world, &[300, -60, -20, 250, 0, 150, 62, 200]);
    }
}
