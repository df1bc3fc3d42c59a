//! Where players arrive.

use super::support::*;
use crate::builtin::world_seed;

/// Asserts that the plaza is level, bare grass for 1,000 ids, and returns its heights.
fn plaza_heights(id: GeneratorId) -> [f64; 2] {
    extremes((0..1000).map(|number| {
        let mut worker = worker(id, world_seed(&format!("world-{number}")));
        let [x, y, z] = worker.spawn().unwrap();
        assert_eq!([x, z], [8, 8]);
        for chunk in Area::around([0, 0], 1).chunks().map(|at| worker.generate(at).unwrap()) {
            assert_eq!(corners(&chunk), &[y as f32; 17 * 17], "world-{number}");
            assert_eq!(chunk.blocks().world_surface(), &[y; 256], "world-{number}");
            assert!(spots(&chunk).all(|spot| spot.block(y - 1) == Block::Grass), "world-{number}");
        }
        y
    }))
}

#[test]
fn the_plaza_of_hills_is_level_and_dry() {
    assert_eq!(plaza_heights(GeneratorId::HillsV1), [0.0; 2]);
}

#[test]
fn the_plaza_of_terraced_biomes_is_level_and_dry() {
    assert_eq!(plaza_heights(GeneratorId::BiomeV1), [0.0; 2]);
}

#[test]
fn the_plaza_of_biomes_is_level_and_dry_at_the_height_of_its_land() {
    let [lowest, highest] = plaza_heights(GeneratorId::BiomeV2);
    assert!(lowest >= 0.0 && highest > lowest + 5.0, "{lowest} to {highest}");
}

#[test]
fn the_plaza_blends_into_the_land_over_fourteen_blocks() {
    let east: Vec<_> = (0..20).map(|out| [32 + out, 3]).collect();
    let (ground, land) = (sample("biome_v2/ground", &east), sample("biome_v2/land", &east));
    let shares: Vec<_> = (0..20).map(|out| (ground[out] - ground[0]) / (land[out] - ground[0])).collect();
    assert!(shares[..=14].is_sorted_by(|a, b| a < b), "{shares:?}");
    assert_eq!(ground[14..], land[14..]);
}

#[test]
fn a_player_can_walk_off_the_plaza() {
    for id in [GeneratorId::HillsV1, GeneratorId::BiomeV1, GeneratorId::BiomeV2] {
        for seed in 0..40 {
            let start = worker(id, seed).spawn().unwrap();
            let reached = World::new(id, seed).walk([31, start[1], 8], [31, -8], [55, 24]);
            assert!(reached.iter().any(|place| place[0] == 55), "{id} with the seed {seed}");
        }
    }
}

#[test]
fn every_generator_spawns_on_grass() {
    for &id in GeneratorId::BUILT_IN {
        let ([x, y, z], mut world) = (worker(id, SEED).spawn().unwrap(), World::new(id, SEED));
        assert!(world.has_footing([x, y, z]) && world.block([x, y - 1, z]) == Block::Grass, "{id}");
    }
}
