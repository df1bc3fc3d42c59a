//! The registry and the catalogue.

use serde_json::json;

use super::support::*;
use crate::builtin::{catalogue, world_seed};
use crate::chunk::BlockState;

#[test]
fn ids_read_back_and_an_unknown_one_lists_them() {
    for &id in GeneratorId::BUILT_IN {
        assert_eq!(id.as_str().parse(), Ok(id));
    }
    let error = "biome_v3".parse::<GeneratorId>().unwrap_err().to_string();
    assert!(error.contains("\"biome_v3\"") && error.contains("biome_v2, test_flat_v1"), "{error}");
    assert_eq!(GeneratorId::default(), GeneratorId::BiomeV2);
    assert!(REGISTRY.open(GeneratorId::Minecraft, 0).is_err());
}

#[test]
fn the_id_of_a_world_seeds_its_terrain() {
    for id in [GeneratorId::HillsV1, GeneratorId::BiomeV1, GeneratorId::BiomeV2] {
        let chunks = |world: &str| {
            let mut worker = worker(id, world_seed(world));
            lattice(1, 20).into_iter().map(|at| worker.generate(at).unwrap()).collect::<Vec<_>>()
        };
        assert!(chunks("alpha") == chunks("alpha") && chunks("alpha") != chunks("beta"), "{id}");
    }
}

#[test]
fn the_world_ends_with_an_error() {
    for &id in GeneratorId::BUILT_IN {
        let mut worker = worker(id, SEED);
        for at in [[i32::MAX, 0], [0, i32::MIN], [100_000_001, 0]] {
            assert!(worker.generate(at).unwrap_err().to_string().contains("outside the world"));
        }
        for at in [[100_000_000; 2], [-100_000_000; 2]] {
            assert_eq!(worker.generate(at).unwrap().blocks().position(), at);
        }
    }
}

#[test]
fn every_block_is_in_canonical_form() {
    for &block in Block::ALL {
        let state: BlockState = block.as_str().parse().unwrap();
        assert_eq!((state.as_str(), Block::from_state(&state)), (block.as_str(), Some(block)));
    }
}

#[test]
fn the_catalogue_has_the_stated_figures() {
    let entries: Vec<_> = catalogue().iter().map(|entry| entry.to_json()).collect();
    let expected = [
        json!({"id": "flat_v1", "name": "Flat World", "surface_height": 0.0, "decorations": false}),
        json!({"id": "hills_v1", "height_levels": {"min": -1, "max": 6}, "ocean_level": -1, "bare_stone_from_level": 4}),
        json!({
            "id": "biome_v1", "height_levels": {"min": -1, "max": 16}, "shores_up_to_level": 1,
            "elevation_periods_chunks": [36.0, 12.0], "moisture_periods_chunks": [42.0, 15.0],
            "temperature_periods_chunks": [54.0, 18.0], "spookiness_periods_chunks": [48.0, 15.0],
            "temperature": {"cold_below": 0.42, "hot_from": 0.58}, "autumn_forests_from": 0.36,
            "cooling_per_level": 0.02, "mountains_from_level": 5, "spawn_plaza_radius_chunks": 1,
        }),
        json!({
            "id": "biome_v2", "default": true, "hill_height_blocks": 9.9, "hill_periods_blocks": [52.0, 23.0],
            "valley_depth_share": 0.35, "lowland_hill_share": 0.15, "detail_periods_blocks": [19.0, 7.0],
            "crag_height_blocks": 3.0, "crag_period_blocks": 41.0, "sea_level": -0.3, "deepest_water_blocks": 6.0,
            "plaza_blend_blocks": 14.0, "clearing_fall_blocks": 4.0, "flower_patch_radius_blocks": 2,
        }),
        json!({"id": "test_flat_v1", "test_world": "test-flat", "seeded": false, "decorations": false}),
        json!({"id": "test_bridge_v1", "trench": {"chunk_x": 1, "levels": 4}, "decorations": true}),
        json!({"id": "test_parkour_v1", "test_world": "test-parkour"}),
        json!({"id": "test_farm_v1", "test_world": "test-farm"}),
    ];
    assert_eq!(entries.len(), expected.len());
    for (entry, expected) in entries.iter().zip(&expected) {
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&entry[key], value, "{key} of {}", entry["id"]);
        }
    }
    let lists = ["biomes", "tree_kinds", "tree_shapes", "boulders", "flowers", "structures"];
    for entry in &entries[2..4] {
        assert_eq!(lists.map(|list| entry[list].as_array().unwrap().len()), [16, 10, 22, 4, 14, 3]);
    }
}
