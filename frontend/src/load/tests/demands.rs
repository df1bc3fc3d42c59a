//! What a check finds beyond what a load needs, and how it says so.

use super::*;

/// A dimension type that 26.3 takes.
pub(super) fn dimension_type(min_y: i32, height: i32) -> Value {
    json!({
        "min_y": min_y, "height": height, "logical_height": height, "coordinate_scale": 1, "ambient_light": 0,
        "has_skylight": true, "has_ceiling": false, "has_ender_dragon_fight": false, "infiniburn": "#t:burning",
        "monster_spawn_light_level": 0, "monster_spawn_block_light_limit": 0,
    })
}

fn biome() -> Value {
    json!({
        "temperature": 0, "downfall": 0, "has_precipitation": true, "effects": {"water_color": "#3f76e4"},
        "carvers": [], "features": [["minecraft:of_the_game"]],
    })
}

fn check(game: &str, registry: Registry, file: &Value) -> Vec<Diagnostic> {
    Pack::empty(game).with(registry, "t:a", file).open().check()
}

/// Enough of the game's data to pass for it.
fn game_data(game: &str) -> Pack {
    let file = Pack::new(game).files[&Registry::Noise.path("t:n")].clone();
    let signs = ["clay_bands_offset", "iceberg_pillar", "soul_sand_layer", "gravel"];
    signs.iter().fold(Pack::empty(game), |pack, id| pack.bytes(Registry::Noise, id, file.clone()))
}

fn check_over(game: &Pack, mine: &Pack) -> Vec<Diagnostic> {
    Packs::open(vec![game.source("game"), mine.source("mine")], game.options.clone()).unwrap().check()
}

#[test]
fn every_field_that_the_game_needs_is_missed() {
    for (registry, valid) in [(Registry::DimensionType, dimension_type(0, 64)), (Registry::Biome, biome())] {
        assert!(check(MODERN, registry, &valid).is_empty());
        for key in valid.as_object().unwrap().keys() {
            for wrong in [Value::Null, json!("Junk!")] {
                let mut file = valid.clone();
                file[key] = wrong;
                assert!(!check(MODERN, registry, &file).is_empty(), "{file}");
            }
        }
    }
}

#[test]
fn the_fields_that_are_needed_follow_the_version() {
    let found = check("1.21.5", Registry::DimensionType, &dimension_type(0, 64));
    assert_eq!(codes(&found), ["game-refuses"; 6]);
    assert_says(&found[0], "game-refuses", "$", "`ultrawarm`");
    assert_says(&check(OLD, Registry::Biome, &biome())[0], "game-refuses", "$", "`spawners`");
}

#[test]
fn a_biomes_features_are_looked_for() {
    let mut file = biome();
    file["features"] = json!([[], ["t:trees/tall"]]);
    let mut pack = Pack::empty(MODERN).with(Registry::Biome, "t:a", file);
    assert_says(&pack.open().check()[0], "game-refuses", "$.features[1][0]", "`t:trees/tall`");
    pack.files.insert("data/t/worldgen/placed_feature/trees/tall.json".into(), Vec::new());
    // A pack that replaces one of the game's features does not have the rest.
    pack.files.insert("data/minecraft/worldgen/placed_feature/ore_dirt.json".into(), Vec::new());
    let pack = pack.with(Registry::Biome, "t:b", biome());
    assert!(pack.open().check().is_empty());
}

#[test]
fn a_flat_generator_is_read() {
    let flat = |settings| json!({"type": "overworld", "generator": {"type": "flat", "settings": settings}});
    let found =
        check(MODERN, Registry::Dimension, &flat(json!({"layers": [{"block": "stone"}], "biome": "t:none"})));
    assert_says(&found[0], "unknown-id", "$.generator.settings.biome", "`t:none`");
    assert_says(&found[1], "game-refuses", "$.generator.settings.layers[0]", "`height`");
}

#[test]
fn data_under_an_unknown_key_is_no_remark() {
    let ignored = |game, registry, mut file: Value, key: &str, value: Value| {
        file[key] = value;
        let pack = Pack::empty(game).with(registry, "t:a", file);
        pack.open().check().iter().filter(|found| found.code == "ignored-field").count()
    };
    for (game, registry, file) in [
        (MODERN, Registry::Noise, json!({"base_octave": 0})),
        (OLD, Registry::Noise, json!({"firstOctave": 0, "amplitudes": [1]})),
        (MODERN, Registry::DensityFunction, unary("abs", 1)),
    ] {
        for (key, value, count) in [
            ("octaves", json!(4), 1),
            ("amplitude", json!("4"), 1),
            ("weights", json!([1, 2]), 1),
            ("why", json!("a remark"), 0),
            ("_was", json!(4), 0),
            ("Comment 2", json!(4), 0),
        ] {
            assert_eq!(ignored(game, registry, file.clone(), key, value), count, "{key} in {file}");
        }
    }
}

#[test]
fn cells_must_divide_the_chunk() {
    for (key, size, min_y, expected) in [
        ("size_horizontal", 3, -64, &["uneven-cells"][..]),
        ("size_horizontal", 4, -64, &[]),
        ("size_vertical", 3, -64, &["uneven-cells"]),
        ("size_vertical", 3, -48, &[]),
    ] {
        let pack = Pack::empty(OLD).settings(|file| {
            file["noise"][key] = json!(size);
            file["noise"]["min_y"] = json!(min_y);
        });
        assert_eq!(codes(&pack.open().check()), expected, "{key} {size} {min_y}");
    }
}

#[test]
fn a_final_density_of_26_3_needs_a_beardifier() {
    let check = |game, density: Value| {
        let pack = Pack::empty(game).function("t:d", density);
        let mut pack = pack.settings(|file| file["noise_router"]["final_density"] = json!("t:d"));
        let settings = pack.files.remove(&Registry::NoiseSettings.path("t:s")).unwrap();
        pack.bytes(Registry::NoiseSettings, "overworld", settings).open().check()
    };
    assert_says(&check(MODERN, json!(1))[0], "no-beardifier", "$", "density_function/d.json");
    assert!(check(MODERN, binary("add", 1, json!({"type": "beardifier"}))).is_empty());
    assert!(check(OLD, json!(1)).is_empty());
}

#[test]
fn one_round_finds_every_old_field() {
    let sum = json!({"type": "add", "argument1": {"type": "abs", "argument": 1}, "argument2": 2});
    let old = Pack::empty(OLD).settings(|file| {
        file["noise_router"]["final_density"] = json!({"type": "cache_once", "argument": sum});
        file["noise_router"]["lava"] = json!({"type": "square", "argument": 1});
    });
    let found = Pack { options: Pack::empty(MODERN).options, ..old }.open().check();
    let paths: Vec<_> = found.iter().filter(|found| found.code == "wrong-era").map(path).collect();
    for expected in [
        "$.noise.size_vertical",
        "$.aquifers_enabled",
        "$.surface_rule",
        "$.noise_router.vein_gap",
        "$.noise_router.lava.argument",
        "$.noise_router.final_density",
        "$.noise_router.final_density.argument.argument1",
        "$.noise_router.final_density.argument.argument1.argument",
        "$.noise_router.final_density.argument.argument2",
    ] {
        assert!(paths.contains(&expected), "no {expected} in {paths:#?}");
    }

    let half_done = Pack::empty(MODERN).settings(|file| file["aquifers_enabled"] = json!(true));
    assert_says(&half_done.open().check()[0], "ignored-field", "$.aquifers_enabled", "`aquifers`");
}

#[test]
fn one_mistake_in_many_files_is_counted() {
    let check = |registry, file: Value| {
        let pack =
            (0..300).fold(Pack::empty(MODERN), |pack, n| pack.with(registry, &format!("t:f{n}"), &file));
        pack.open().check()
    };
    for (registry, file, shown) in [
        (Registry::DensityFunction, unary("a_mod:wave", unary("a_mod:wave", 1)), 1),
        (Registry::MaterialCondition, json!({"type": "a_mod:wet"}), 1),
        (Registry::DensityFunction, unary("abs", "t:absent"), 100),
    ] {
        let found = check(registry, file);
        assert_eq!(found.len(), shown);
        assert!(found[0].message.ends_with("(in 300 files)"), "{}", found[0]);
    }
}

#[test]
fn a_shared_namespace_makes_no_two_names_alike() {
    let help = |id| {
        let mut biome = biome();
        biome["features"] = json!([["minecraft:cave"]]);
        let mine = Pack::empty(MODERN).with(Registry::Noise, id, json!({"base_octave": 0}));
        let mine = mine.with(Registry::Biome, "t:a", biome);
        check_over(&game_data(MODERN), &mine).remove(0).help.unwrap()
    };
    assert!(help("cave").contains("delete the file"));
    assert!(help("gravle").contains("`minecraft:gravel`"));
}

#[test]
fn a_warning_in_the_games_files_points_at_its_cause() {
    let cells = json!({"type": "interpolated", "input": "rough", "cell_size_xz": 4, "cell_size_y": 8});
    let game = game_data(MODERN)
        .function("level", gradient(-1.0, 1.0))
        .function("rough", noise("gravel", 1.0))
        .function("smooth", cells)
        .function("capped", binary("min", 0.5, "level"));
    assert!(check_over(&game, &Pack::empty(MODERN)).is_empty());

    let raised = Pack::empty(MODERN).function("level", gradient(1.0, 2.0));
    let found = check_over(&game, &raised);
    assert_says(&found[0], "disjoint-sides", "$", "mine/data/minecraft/worldgen/density_function/level.json");
    assert!(found[0].message.contains("capped.json"), "{}", found[0]);

    let density = binary("add", "smooth", "rough");
    let reader = Pack::empty(MODERN).settings(|file| file["noise_router"]["final_density"] = density);
    let at = "$.noise_router.final_density.right";
    assert_says(&check_over(&game, &reader)[0], "uninterpolated-noise", at, "rough.json");
}

#[test]
fn a_pack_from_before_density_functions_is_called_too_old() {
    let settings = json!({"bedrock_roof_position": -10, "sea_level": 63, "noise": {"height": 256, "size_horizontal": 1}});
    let source = json!({"type": "vanilla_layered", "seed": 0});
    let dimension =
        json!({"type": "t:a", "generator": {"type": "noise", "settings": "t:a", "biome_source": source}});
    let mut pack = Pack::empty(OLD)
        .with(Registry::NoiseSettings, "t:a", settings)
        .with(Registry::DimensionType, "t:a", json!({"ultrawarm": false, "logical_height": 256}))
        .with(Registry::Dimension, "t:a", dimension);
    pack.files.insert("pack.mcmeta".into(), br#"{"pack": {"pack_format": 6}}"#.into());
    let mut found = pack.open().check();
    found.retain(|found| found.code != "pack-format");
    assert_eq!(codes(&found), ["too-old"]);
    assert!(found[0].message.ends_with("(in 3 files)"), "{}", found[0]);

    let over_26_3 = Packs::open(vec![pack.source("p")], Pack::empty(MODERN).options);
    assert_eq!(codes(&over_26_3.unwrap_err().diagnostics), ["too-old"]);
}
