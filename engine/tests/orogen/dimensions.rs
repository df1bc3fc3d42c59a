//! Dimensions, beside the calls that load noise settings by their id.

use orogen::{Diagnostic, Options, Packs};
use serde_json::{Value, json};

fn dimension(kind: Value, settings: &str) -> Value {
    let source = json!({"type": "fixed", "biome": "t:b"});
    json!({"type": kind, "generator": {"type": "noise", "settings": settings, "biome_source": source}})
}

fn codes(warnings: &[Diagnostic]) -> Vec<&str> {
    warnings.iter().map(Diagnostic::code).collect()
}

#[test]
fn settings_by_id_keep_their_height_and_warn_where_a_dimension_is_cut() {
    let low = dimension(json!({"min_y": 0, "height": 32}), "orogen:overworld");
    let files = [("data/orogen/dimension/overworld.json", low.to_string())];
    let packs = Packs::builder().embedded().memory("low", files).open().unwrap();

    let by_id = packs.terrain(&Options::default()).unwrap();
    let whole = by_id.filler(5).blocks([2, -9]).unwrap();
    assert_eq!((whole.min_y(), whole.height()), (-64, 384));
    assert_eq!(codes(by_id.warnings()), ["cut-terrain"]);

    let by_dimension = packs.terrain(&Options::for_dimension("orogen:overworld")).unwrap();
    let cut = by_dimension.filler(5).blocks([2, -9]).unwrap();
    assert_eq!((cut.min_y(), cut.height()), (0, 32));
}

#[test]
fn a_dimension_of_1_18_2_has_its_own_seed() {
    let noise = json!({"type": "noise", "noise": "t:n", "xz_scale": 1, "y_scale": 1});
    let settings = json!({
        "noise": {"min_y": 0, "height": 32, "size_horizontal": 1, "size_vertical": 2},
        "sea_level": 0,
        "default_block": {"Name": "stone"},
        "default_fluid": {"Name": "water"},
        "legacy_random_source": false,
        "aquifers_enabled": false,
        "ore_veins_enabled": false,
        "noise_router": {"final_density": noise},
    });
    let mut seeded = dimension(json!("the_end"), "t:s");
    seeded["generator"]["seed"] = json!(77);
    let files = [
        ("data/t/worldgen/noise/n.json", json!({"firstOctave": -3, "amplitudes": [1]})),
        ("data/t/worldgen/noise_settings/s.json", settings),
        ("data/t/dimension/d.json", seeded),
    ];
    let files = files.map(|(path, json)| (path, json.to_string()));
    let packs = Packs::builder().memory("p", files).game("1.18.2").open().unwrap();

    let density = |options: &Options, seed| {
        let function = packs.function("noise_router.final_density", options).unwrap();
        function.sampler(seed).sample([3, 4, 5]).unwrap()
    };
    let blocks =
        |options: &Options, seed| packs.terrain(options).unwrap().filler(seed).blocks([0, 0]).unwrap();
    let by_id = Options::for_settings("t:s");
    let by_dimension = Options::for_dimension("t:d");
    assert_ne!(density(&by_id, 1), density(&by_id, 77));
    assert_eq!(density(&by_dimension, 1), density(&by_id, 77));
    assert!(blocks(&by_dimension, 1).sections()[..2] == *blocks(&by_id, 77).sections());
}
