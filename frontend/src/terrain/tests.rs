//! What the frontend builds in place of the game's code. No game value reaches the versions before 1.21.9.

use serde_json::{Value, json};

use super::*;
use crate::density::graph::Node;
use crate::load::tests::Pack;

fn terrain(game: &str) -> TerrainGraph {
    let pack = Pack::new(game).settings(|file| {
        file["aquifers_enabled"] = json!(true);
        file["noise_router"]["initial_density_without_jaggedness"] = json!(7);
        file["noise_router"]["erosion"] = json!(8);
        file["noise_router"]["depth"] = json!(9);
    });
    pack.open().terrain("t:s").unwrap().terrain
}

fn written(terrain: &TerrainGraph, node: NodeId) -> Value {
    serde_json::from_str(&terrain.graph.to_json(node)).unwrap()
}

fn plus(input: impl Into<Value>, amount: f64) -> Value {
    json!({"type": "minecraft:add", "argument1": input.into(), "argument2": amount})
}

#[test]
fn the_surface_is_scanned_for_until_it_is_a_function() {
    let ground = |game| {
        let terrain = terrain(game);
        let level = terrain.surface_level.as_ref().unwrap();
        assert_eq!(level.has_ceiling, level.scan.is_none());
        level.scan.map(|scan| written(&terrain, scan.ground.outside.node))
    };
    let clamped = json!({"type": "minecraft:clamp", "input": plus(7, -0.703125), "min": -64.0, "max": 64.0});
    assert_eq!(
        ground("1.18.2"),
        Some(plus(json!({"type": "minecraft:slide", "argument": clamped}), -0.390625))
    );
    assert_eq!(ground("1.21.5"), Some(plus(7, -0.390625)));
    assert_eq!(ground("1.21.11"), None);
}

#[test]
fn the_deep_dark_is_dry_from_the_version_that_has_it() {
    assert!(terrain("1.18.2").aquifers.unwrap().exclusion.is_none());
    let terrain = terrain("1.19");
    let exclusion = terrain.aquifers.as_ref().unwrap().exclusion.unwrap();
    let Node::RangeChoice { input, min_inclusive, max_exclusive, when_in_range, when_out_of_range } =
        terrain.graph.nodes()[exclusion.function.inside.node]
    else {
        panic!("the exclusion is a choice");
    };
    assert_eq!(
        [input, when_in_range, when_out_of_range].map(|node| written(&terrain, node)),
        [json!(8), json!(9), json!(0.0)]
    );
    assert_eq!(min_inclusive..max_exclusive, f64::NEG_INFINITY..f64::from(-0.225_f32));
    assert_eq!(exclusion.threshold, f64::from(0.9_f32));
}
