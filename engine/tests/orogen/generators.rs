//! A generator's id keeps its terrain for life, however the chunks are made.

use std::collections::BTreeSet;
use std::thread;

use orogen::generators::{
    Biome, GeneratedChunk, Generator, GeneratorId, MarkerKind, Registry, is_plant, world_seed,
};
use orogen::{Backend, BlockState, Heightmap, Options, Simd};
use sha2::{Digest, Sha256};

/// Stored worlds go on growing beside chunks that older releases made, so these never change. Different
/// terrain needs a new id.
const FINGERPRINTS: [(&str, &str); 8] = [
    ("flat_v1", "d325a9757d30fbb61961a236"),
    ("hills_v1", "a21237cb79f454263b603174"),
    ("biome_v1", "5cc874fbd0ed12c40bf4afbb"),
    ("biome_v2", "5927de33ddc4a34f89082fba"),
    ("test_flat_v1", "b5399a513f61fa3ea73cc870"),
    ("test_bridge_v1", "a71d88a630319e1e6e64d44f"),
    ("test_parkour_v1", "2d50febf21a3ffac097f2872"),
    ("test_farm_v1", "8b70597492c6f3339eef2659"),
];

const WORLDS: [&str; 2] = ["valley", "-8031"];

/// In the first world, both biome generators have a castle, a camp and a totem in these chunks.
const CASTLE: [i32; 2] = [-33, -37];
const CLEARINGS: [[i32; 2]; 2] = [[-11, -19], [-1, -23]];

fn square([x, z]: [i32; 2], reach: i32, step: i32) -> impl Iterator<Item = [i32; 2]> {
    (-reach..=reach).flat_map(move |dz| (-reach..=reach).map(move |dx| [x + step * dx, z + step * dz]))
}

/// The spawn, the structures, the corners of the world, and a lattice of this reach through every climate.
fn places(reach: i32) -> Vec<[i32; 2]> {
    let parts = [([0, 0], 3, 1), (CASTLE, 1, 1), ([0, 0], 1, 100_000_000), ([5, 9], reach, 23)];
    parts.into_iter().flat_map(|(center, reach, step)| square(center, reach, step)).chain(CLEARINGS).collect()
}

fn generate(generator: &Generator, places: &[[i32; 2]]) -> Vec<GeneratedChunk> {
    let mut worker = generator.worker();
    places.iter().map(|&place| worker.generate(place).unwrap()).collect()
}

fn absorb(hash: &mut Sha256, chunk: &GeneratedChunk) {
    let blocks = chunk.blocks();
    for (column, &top) in (0..).zip(blocks.world_surface()) {
        let mut below = None;
        for y in blocks.min_y()..=top {
            let block = blocks.get([column % 16, y, column / 16]).unwrap();
            if below.replace(block) != Some(block) {
                hash.update(y.to_le_bytes());
                hash.update(block.as_str());
            }
        }
    }
    let surface = chunk.surface().unwrap();
    surface.corner_heights().iter().for_each(|height| hash.update(height.to_le_bytes()));
    surface.biomes().iter().for_each(|biome| hash.update(biome.name()));
    for marker in chunk.markers() {
        hash.update(marker.kind.as_str());
        marker.position.iter().for_each(|coordinate| hash.update(coordinate.to_le_bytes()));
    }
}

fn fingerprint(registry: &Registry, id: GeneratorId) -> String {
    let decorated = matches!(id, GeneratorId::BiomeV1 | GeneratorId::BiomeV2);
    let places = places(if decorated || id == GeneratorId::HillsV1 { 12 } else { 1 });
    let (mut hash, mut biomes, mut markers) = (Sha256::new(), BTreeSet::new(), BTreeSet::new());
    for world in WORLDS {
        let generator = registry.open(id, world_seed(world)).unwrap();
        generator.worker().spawn().unwrap().iter().for_each(|c| hash.update(c.to_le_bytes()));
        for chunk in generate(&generator, &places) {
            absorb(&mut hash, &chunk);
            biomes.extend(chunk.surface().unwrap().biomes().iter().copied());
            markers.extend(chunk.markers().iter().map(|marker| marker.kind));
        }
    }
    if decorated {
        assert_eq!(Vec::from_iter(biomes), Biome::ALL, "the fingerprint of {id} misses a biome");
        assert_eq!(Vec::from_iter(markers), MarkerKind::ALL, "the fingerprint of {id} misses a marker");
    }
    hash.finalize()[..12].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn every_id_keeps_its_terrain() {
    let registry = Registry::new(&Options::default()).unwrap();
    let found: Vec<_> =
        GeneratorId::BUILT_IN.iter().map(|&id| (id.as_str(), fingerprint(&registry, id))).collect();
    assert_eq!(found, FINGERPRINTS.map(|(id, hash)| (id, hash.to_owned())));
}

#[test]
fn each_generator_lists_exactly_the_states_that_it_places() {
    let registry = Registry::new(&Options::default()).unwrap();
    for &id in GeneratorId::BUILT_IN {
        let mut placed = BTreeSet::new();
        for world in WORLDS {
            let generator = registry.open(id, world_seed(world)).unwrap();
            assert_eq!(generator.block_states(), id.block_states());
            for chunk in generate(&generator, &places(if id.test_world().is_some() { 0 } else { 16 })) {
                let palettes = chunk.blocks().sections().iter().flat_map(|section| section.palette());
                placed.extend(palettes.map(BlockState::to_string));
            }
        }
        let listed = id.block_states();
        assert_eq!(
            (&listed[0], listed.len()),
            (&BlockState::AIR, BTreeSet::from_iter(listed.iter().map(BlockState::as_str)).len())
        );
        let listed: BTreeSet<_> = listed.iter().map(BlockState::to_string).collect();
        let in_one_alone: Vec<_> = placed.symmetric_difference(&listed).collect();
        assert!(in_one_alone.is_empty(), "{id}: {in_one_alone:?}");
    }
}

#[test]
fn the_ocean_floor_passes_under_plants() {
    let registry = Registry::new(&Options::default()).unwrap();
    for id in [GeneratorId::BiomeV1, GeneratorId::BiomeV2, GeneratorId::TestFarmV1] {
        let mut planted = 0;
        for chunk in generate(&registry.open(id, world_seed(WORLDS[0])).unwrap(), &places(1)) {
            let blocks = chunk.blocks();
            for (column, &top) in (0..).zip(blocks.world_surface()) {
                let block = |y| blocks.get([column % 16, y, column / 16]).unwrap();
                let ground = (blocks.min_y()..top).rfind(|&y| block(y).is_solid() && !is_plant(block(y)));
                assert_eq!(blocks.ocean_floor()[column as usize], ground.unwrap() + 1, "{id}");
                planted += usize::from(is_plant(block(top - 1)));
            }
            assert_eq!(&blocks.heightmap(Heightmap::OceanFloor), blocks.ocean_floor());
        }
        assert!(planted > 0, "{id}");
    }

    let mut lawn =
        registry.open(GeneratorId::TestFlatV1, 0).unwrap().worker().generate([0, 0]).unwrap().into_blocks();
    lawn.set([0, 0, 0], &"orogen:rose".parse().unwrap());
    lawn.set([1, 5, 0], &"orogen:cherry_blossom".parse().unwrap());
    assert_eq!(lawn.ocean_floor()[..2], [0, 6]);
    assert_eq!(lawn.heightmap(Heightmap::MotionBlockingNoLeaves)[..2], [0, 0]);
}

#[test]
fn the_manual_has_each_biomes_share() {
    let registry = Registry::new(&Options::default()).unwrap();
    let lattice: Vec<_> = square([5, 9], 12, 53).collect();
    let shares = |id| {
        let mut columns = vec![0_u32; Biome::ALL.len()];
        for seed in 0..8 {
            for chunk in generate(&registry.open(id, seed).unwrap(), &lattice) {
                chunk.surface().unwrap().biomes().iter().for_each(|&biome| columns[biome as usize] += 1);
            }
        }
        let all = f64::from(columns.iter().sum::<u32>());
        let percent = |&count: &u32| {
            if count == 0 { String::new() } else { format!("{:.1}", 100.0 * f64::from(count) / all) }
        };
        columns.iter().map(percent).collect::<Vec<_>>()
    };
    let [smooth, terraced, hills] =
        [GeneratorId::BiomeV2, GeneratorId::BiomeV1, GeneratorId::HillsV1].map(shares);
    let row = |(at, biome): (usize, &Biome)| {
        format!("| {} | {} | {} | {} |\n", biome.name(), smooth[at], terraced[at], hills[at])
    };
    let table: String = Biome::ALL.iter().enumerate().map(row).collect();
    let manual =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/generators.md")).unwrap();
    assert!(manual.replace('\r', "").contains(&table), "the shares are:\n{table}");
}

/// `==` alone would take the two zeros for one height.
fn assert_same(found: &[GeneratedChunk], expected: &[GeneratedChunk], what: &str) {
    let bits = |chunk: &GeneratedChunk| chunk.surface().unwrap().corner_heights().map(f32::to_bits);
    assert_eq!(found.len(), expected.len(), "{what}");
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            found == expected && bits(found) == bits(expected),
            "{what}: {:?}",
            found.blocks().position()
        );
    }
}

#[test]
fn every_back_end_makes_the_same_chunks() {
    let registry = |backend, simd, prune| {
        let mut options = Options::default();
        (options.backend, options.simd, options.prune) = (backend, simd, prune);
        Registry::new(&options)
    };
    let make = |registry: &Registry| {
        let graphs = GeneratorId::BUILT_IN.iter().filter(|id| id.test_world().is_none());
        let generators = graphs.map(|&id| registry.open(id, world_seed(WORLDS[0])).unwrap());
        generators.flat_map(|generator| generate(&generator, &places(3))).collect::<Vec<_>>()
    };
    let expected = make(&registry(Backend::Reference, Simd::Scalar, false).unwrap());
    for backend in [Backend::Interpreter, Backend::Jit] {
        for (simd, prune) in
            [(Simd::Auto, true), (Simd::Auto, false), (Simd::Avx2, true), (Simd::Scalar, true)]
        {
            let registry = match registry(backend, simd, prune) {
                Err(_) if simd == Simd::Avx2 => continue,
                registry => registry.unwrap(),
            };
            assert_same(&make(&registry), &expected, &format!("{backend:?}, {simd:?}, pruning {prune}"));
        }
    }
}

#[test]
fn order_and_threads_change_nothing() {
    let (registry, places) = (Registry::new(&Options::default()).unwrap(), places(2));
    for &id in GeneratorId::BUILT_IN {
        let generator = &registry.open(id, world_seed(WORLDS[0])).unwrap();
        let mut expected = generate(generator, &places);
        expected.sort_by_key(|chunk| chunk.blocks().position());
        let backwards: Vec<_> = places.iter().rev().copied().collect();
        for threads in [1, 3, 8] {
            let mut found: Vec<_> = thread::scope(|scope| {
                let share =
                    |first| backwards.iter().skip(first).step_by(threads).copied().collect::<Vec<_>>();
                let running: Vec<_> = (0..threads)
                    .map(share)
                    .map(|share| scope.spawn(move || generate(generator, &share)))
                    .collect();
                running.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
            });
            found.sort_by_key(|chunk| chunk.blocks().position());
            assert_same(&found, &expected, &format!("{id} on {threads} threads"));
        }
    }
}
