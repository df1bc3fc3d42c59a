use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{block, create, digest, faults, generate, state};
use crate::generators::{GeneratorId, TestWorld};
use crate::world::{NewWorld, World, WorldOptions, WorldReader};
use crate::{Backend, Options, Packs, Step};

fn without_cache() -> WorldOptions {
    WorldOptions { cache_bytes: 0, ..WorldOptions::default() }
}

#[test]
fn every_generator_stores_what_it_makes() {
    for &generator in GeneratorId::BUILT_IN {
        let new = match generator.test_world() {
            Some(original) => NewWorld::test_copy("copy", original),
            None => NewWorld::new("copy", generator),
        };
        let folder = TempDir::new().unwrap();
        let world = World::create(&folder, &new.unwrap()).unwrap();
        let made = [[0, 0], [1, 0], [-40, 17]].map(|position| (position, world.chunk(position).unwrap()));
        let info = world.info().clone();
        world.close().unwrap();

        let reader = WorldReader::open(&folder).unwrap();
        assert_eq!((reader.info(), reader.count().unwrap()), (&info, 3));
        assert_eq!(info.settings, generator.test_world().map(|original| original.settings));
        for (position, chunk) in made {
            assert_eq!(reader.chunk(position).unwrap().as_ref(), Some(&*chunk), "{generator}");
        }
    }
}

#[test]
fn players_worlds_get_no_test_generator_and_no_bad_id() {
    assert!(TestWorld::ALL.iter().all(|test| NewWorld::new("mine", test.generator).is_err()));
    for id in ["", " ", "two\nlines", &"x".repeat(257)] {
        assert!(NewWorld::new(id, GeneratorId::FlatV1).is_err(), "{id:?}");
    }
}

#[test]
fn edits_outlive_the_cache_and_the_process() {
    let (folder, world) = create(GeneratorId::BiomeV2);
    let ground = [-1, world.generator().worker().spawn().unwrap()[1] - 1, -1];
    assert!(block(&world, ground).is_solid());
    world.set_blocks(&[(ground, state("air")), ([500, 90, -17], state("furnace[lit=true]"))]).unwrap();
    assert_eq!(WorldReader::open(&folder).unwrap().count().unwrap(), 2, "they are on the disk at once");
    drop(world);

    let mut world = World::open_with(&folder, &without_cache()).unwrap();
    generate(&mut world, 2);
    assert_eq!(
        [block(&world, ground), block(&world, [500, 90, -17])],
        ["air", "furnace[lit=true]"].map(state)
    );
}

#[test]
fn edits_are_made_together_or_not_at_all() {
    let (_folder, world) = create(GeneratorId::FlatV1);
    let error =
        world.set_blocks(&[([0, 50, 0], state("stone")), ([0, 5000, 0], state("stone"))]).unwrap_err();
    assert!(error.to_string().starts_with("the block 0,5000,0 lies outside the world"), "{error}");
    assert_eq!(block(&world, [0, 50, 0]), state("air"));
}

#[test]
fn threads_that_read_and_edit_one_chunk_lose_nothing() {
    let (folder, world) = create(GeneratorId::FlatV1);
    drop(world);
    let world = &World::open_with(&folder, &without_cache()).unwrap();
    thread::scope(|scope| {
        for x in 0..4 {
            scope.spawn(move || {
                for z in 0..8 {
                    world.set_blocks(&[([x, 40, z], state("glass"))]).unwrap();
                    assert_eq!(block(world, [x, 40, z]), state("glass"));
                }
            });
        }
    });
    assert!((0..32).all(|index| block(world, [index / 8, 40, index % 8]) == state("glass")));
}

#[test]
fn the_digest_depends_on_the_contents_alone() {
    let [(forward, mut first), (backward, second)] = [(); 2].map(|()| create(GeneratorId::BiomeV2));
    generate(&mut first, 1);
    for position in [[1, 0], [0, 1], [0, -1], [-1, 0], [0, 0]] {
        second.chunk(position).unwrap();
    }
    let before = block(&second, [3, 0, 3]);
    second.set_blocks(&[([3, 0, 3], state("sponge"))]).unwrap();
    assert_ne!(digest(&forward), digest(&backward));
    second.set_blocks(&[([3, 0, 3], before)]).unwrap();
    assert_eq!(digest(&forward), digest(&backward));
}

#[test]
fn generating_goes_nearest_first_and_resumes() {
    let (folder, mut world) = create(GeneratorId::FlatV1);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let stop_early = |done: crate::world::Progress| match done.generated {
        0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    let stopped = one_thread.install(|| world.generate([-7, 3], 12, stop_early)).unwrap();
    assert!(stopped.total == 441 && stopped.generated < 441);

    let reader = WorldReader::open(&folder).unwrap();
    let square = (-13..=13).flat_map(|x| (-13..=13).map(move |z| [x, z]));
    let (stored, absent): (Vec<_>, Vec<_>) =
        square.partition(|[x, z]| reader.chunk([x - 7, z + 3]).unwrap().is_some());
    let dist_sq = |[x, z]: &[i32; 2]| x * x + z * z;
    assert_eq!(stored.len() as u64, stopped.generated);
    assert!(stored.iter().map(dist_sq).max() <= absent.iter().map(dist_sq).min());

    let resumed = world.generate([-7, 3], 12, |_| ControlFlow::Continue(())).unwrap();
    assert_eq!([resumed.skipped, resumed.generated], [stopped.generated, 441 - stopped.generated]);
    assert_eq!(WorldReader::open(&folder).unwrap().count().unwrap(), 441);
    assert_eq!(faults(&folder), [""; 0]);
}

#[test]
fn a_disc_must_fit_the_world() {
    let (_folder, mut world) = create(GeneratorId::FlatV1);
    for (center, radius) in [([0, 0], -1), ([0, 0], i32::MAX), ([i32::MAX, 0], 1), ([0, i32::MIN], 0)] {
        assert!(world.generate(center, radius, |_| ControlFlow::Continue(())).is_err());
    }
}

#[test]
fn new_chunks_reach_the_disk_unasked() {
    let (folder, world) = create(GeneratorId::FlatV1);
    world.chunk([0, 0]).unwrap();
    let start = Instant::now();
    while WorldReader::open(&folder).unwrap().count().unwrap() == 0 {
        assert!(start.elapsed() < Duration::from_secs(60));
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn the_cache_keeps_the_latest_chunks_within_its_bound() {
    let (folder, world) = create(GeneratorId::FlatV1);
    drop(world);
    let options = WorldOptions { cache_bytes: 100_000, ..WorldOptions::default() };
    let world = World::open_with(&folder, &options).unwrap();
    let [often, once] = [[0, 0], [0, 1]].map(|position| world.chunk(position).unwrap());
    for x in 1..100 {
        world.chunk([x, 0]).unwrap();
        assert!(Arc::ptr_eq(&often, &world.chunk([0, 0]).unwrap()));
        assert!(world.cached_bytes() <= 100_000);
    }
    assert_eq!(Arc::strong_count(&once), 1);
    assert_eq!(world.chunk([0, 1]).unwrap(), once);
}

#[test]
fn a_minecraft_world_outlives_its_packs() {
    let [pack, folder] = [(); 2].map(|()| TempDir::new().unwrap());
    let embedded = Packs::embedded().terrain(&Options::default()).unwrap();
    for (path, data) in embedded.files() {
        fs::create_dir_all(pack.path().join(path).parent().unwrap()).unwrap();
        fs::write(pack.path().join(path), data).unwrap();
    }
    let packs = Packs::builder().path(pack.path()).game(embedded.game()).open().unwrap();
    let terrain = packs.terrain(&Options::default()).unwrap();
    World::create(&folder, &NewWorld::minecraft("packed", &terrain, -7).unwrap()).unwrap();
    drop(pack);

    let chunk = World::open(&folder).unwrap().chunk([3, -7]).unwrap();
    assert_eq!(chunk.blocks(), &terrain.filler(-7).blocks([3, -7]).unwrap());
}

#[test]
fn a_minecraft_world_is_not_held_to_the_limit_on_growth() {
    fn sum(terms: &[Value]) -> Value {
        match terms.split_at(terms.len() / 2) {
            ([], [term]) => term.clone(),
            (left, right) => json!({"type": "add", "left": sum(left), "right": sum(right)}),
        }
    }
    let slice = |axis, at, input| json!({"type": "slice", "axis": axis, "coordinate": at, "input": input});
    let noise = |scale: f64| json!({"type": "noise", "noise": "t:n", "xz_scale": scale, "y_scale": 0});
    let noises: Vec<_> = (1..=400).map(|number| noise(f64::from(number).sqrt())).collect();
    let slices: Vec<_> = (0..400).map(|at| slice("x", at, slice("z", at, json!("t:wide")))).collect();
    let embedded = Packs::embedded().terrain(&Options::default()).unwrap();
    let mut files = embedded.files().clone();
    let settings = files.get_mut("data/orogen/worldgen/noise_settings/overworld.json").unwrap();
    let mut changed: Value = serde_json::from_slice(settings).unwrap();
    changed["noise_router"]["final_density"] = sum(&slices);
    *settings = changed.to_string().into_bytes();
    files.insert("data/t/worldgen/density_function/wide.json".into(), sum(&noises).to_string().into_bytes());
    files.insert("data/t/worldgen/noise/n.json".into(), br#"{"base_octave": -4}"#.into());

    let mut options = WorldOptions::default();
    options.engine.backend = Backend::Interpreter;
    let builder = Packs::builder().memory("grown", files).game(embedded.game());
    let [terrain, unlimited] = [builder.clone(), builder.with_any_growth()]
        .map(|builder| builder.open().unwrap().terrain(&options.engine).unwrap());
    let refusal = terrain.filler(1).blocks([0, 0]).unwrap_err().to_string();
    assert!(refusal.contains("`growth`"), "{refusal}");

    let folder = TempDir::new().unwrap();
    let world = World::create_with(&folder, &NewWorld::minecraft("grown", &terrain, 1).unwrap(), &options);
    assert!(*world.unwrap().chunk([0, 0]).unwrap().blocks() == unlimited.filler(1).blocks([0, 0]).unwrap());
}

/// A pack on top of the embedded one, with a dimension that only a preset has. Its biomes come from a tag, to which
/// two layers add.
const LOW_WORLD: [(&str, &str); 2] = [
    (
        "data/t/worldgen/world_preset/low.json",
        r##"{"dimensions": {"minecraft:overworld": {
            "type": {"min_y": -32, "height": 160},
            "generator": {
                "type": "noise", "settings": "orogen:overworld",
                "biome_source": {"type": "checkerboard", "scale": 0, "biomes": "#t:board"}
            }
        }}}"##,
    ),
    ("data/t/tags/worldgen/biome/board.json", r#"{"values": [{"id": "t:absent", "required": false}]}"#),
];

#[test]
fn a_minecraft_v2_world_keeps_its_dimension_and_its_biomes() {
    let biomes = Packs::embedded().biome_ids();
    let tag = serde_json::json!({"values": biomes[..3]}).to_string();
    let packs = Packs::builder().embedded().memory("low", LOW_WORLD).memory("more", [(LOW_WORLD[1].0, tag)]);
    let options = Options { preset: Some("t:low".into()), ..Options::default() };
    let dimension = packs.open().unwrap().dimension(&options).unwrap();
    let folder = TempDir::new().unwrap();
    let world = World::create(&folder, &NewWorld::minecraft_v2("low", &dimension, -7).unwrap()).unwrap();
    let made = world.chunk([3, -8]).unwrap();
    world.close().unwrap();

    let world = World::open(&folder).unwrap();
    let info = world.info();
    assert_eq!((info.format, info.min_y, info.height), (2, -32, 160));
    assert_eq!(info.dimension.as_deref(), Some("minecraft:overworld"));
    assert_eq!(world.chunk([3, -8]).unwrap(), made);
    let mut filler = dimension.terrain(Step::Terrain).unwrap().filler(-7);
    for (position, biome) in [([3, -8], &biomes[1]), ([2, 0], &biomes[2])] {
        let stored = world.chunk(position).unwrap();
        assert!(stored.blocks().sections() == filler.chunk(position, Step::Terrain).unwrap().sections());
        assert_eq!(stored.blocks().biome_ids(), std::slice::from_ref(biome));
    }

    world.set_blocks(&[([48, 100, -128], state("glass"))]).unwrap();
    drop(world);
    let edited = WorldReader::open(&folder).unwrap().chunk([3, -8]).unwrap().unwrap();
    assert_eq!(edited.blocks().get([0, 100, 0]), Some(&state("glass")));
    assert_eq!(edited.blocks().biomes(), made.blocks().biomes());
    assert_eq!(faults(&folder), [""; 0]);
}
