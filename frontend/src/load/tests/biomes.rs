use super::*;
use crate::biome::{EndBiome, EndTerrain, LoadedBiomes, Source, Span, SpawnCost};
use crate::dimension::Choice;

fn parameters() -> Value {
    json!({
        "temperature": -0.78, "humidity": [-0.1, 0.5], "continentalness": {"min": -2, "max": 2},
        "erosion": 0, "depth": 0, "weirdness": 0, "offset": 0.25,
    })
}

fn multi_noise(biomes: &[&str]) -> Value {
    let entries: Vec<_> =
        biomes.iter().map(|biome| json!({"biome": biome, "parameters": parameters()})).collect();
    json!({"type": "multi_noise", "biomes": entries})
}

/// The settings `t:s` and the biomes `t:a` and `t:b`.
fn base(game: &str) -> Pack {
    let frozen = json!({"temperature": -0.5, "temperature_modifier": "frozen"});
    let pack = Pack::new(game).settings(|_| {}).with(Registry::Biome, "t:b", frozen);
    pack.with(Registry::Biome, "t:a", json!({"temperature": 0.8}))
}

fn with_source(pack: &Pack, source: Value) -> Packs {
    let generator = json!({"type": "noise", "settings": "t:s", "biome_source": source});
    let dimension = json!({"type": {"min_y": -64, "height": 384}, "generator": generator});
    pack.clone().with(Registry::Dimension, "t:d", dimension).open()
}

fn load(pack: &Pack, source: Value) -> Result<LoadedBiomes, LoadError> {
    let packs = with_source(pack, source);
    packs.biomes(&packs.dimension(&Choice { dimension: Some("t:d".into()), ..Choice::default() })?)
}

/// The one error of a load, which a check must find too.
#[track_caller]
fn error(pack: &Pack, source: Value) -> Diagnostic {
    let mut found = load(pack, source.clone()).unwrap_err().diagnostics;
    found.retain(Diagnostic::is_error);
    assert_eq!(found.len(), 1, "{found:?}");
    let checked = with_source(pack, source).check();
    assert!(checked.iter().any(|other| other.message == found[0].message), "{checked:?}");
    found.remove(0)
}

fn ids(loaded: &LoadedBiomes) -> Vec<&str> {
    loaded.biomes.palette.iter().map(|biome| biome.id.as_str()).collect()
}

#[test]
fn a_list_has_three_forms_of_range_and_one_number_for_each_biome() {
    let loaded = load(&base(MODERN), multi_noise(&["t:b", "t:a", "t:b"])).unwrap();
    let Source::MultiNoise(list) = &loaded.biomes.source else { panic!() };
    assert_eq!(ids(&loaded), ["t:b", "t:a"]);
    assert_eq!(list.entries.iter().map(|entry| entry.biome).collect::<Vec<_>>(), [0, 1, 0]);
    let region = list.entries[0].region;
    assert_eq!(region.spans[..3], [Span::point(-7799), Span::new(-1000, 5000), Span::new(-20_000, 20_000)]);
    assert_eq!(region.offset, 2500);
    let weather: Vec<_> =
        loaded.biomes.palette.iter().map(|biome| (biome.temperature, biome.frozen)).collect();
    assert_eq!(weather, [(-0.5, true), (0.8, false)]);
}

#[test]
fn versions_leave_as_data() {
    for (game, fan_out, snow_line, cost) in [
        ("1.18.2", 10, 80, SpawnCost::Quartic),
        ("1.19.2", 10, 80, SpawnCost::Quartic),
        ("1.19.3", 6, 80, SpawnCost::Quartic),
        ("1.21.1", 6, 80, SpawnCost::Quartic),
        ("1.21.2", 6, 27, SpawnCost::FitFirst),
        ("26.3", 19, 27, SpawnCost::FitFirst),
    ] {
        let pack = base(game).settings(|file| file["sea_level"] = json!(10));
        let loaded = load(&pack, multi_noise(&["t:a"])).unwrap();
        let Source::MultiNoise(list) = &loaded.biomes.source else { panic!() };
        let got = (list.fan_out, loaded.biomes.weather.snow_line, loaded.spawn.cost);
        assert_eq!(got, (fan_out, snow_line, cost), "{game}");
        assert_eq!(loaded.spawn.targets.len(), if game == "1.18.2" { 2 } else { 0 }, "{game}");
    }
}

#[test]
fn a_checkerboard_takes_an_id_a_list_or_a_tag() {
    let pack = base(MODERN).with(Registry::BiomeTag, "t:both", json!({"values": ["t:b", "t:a"]}));
    for (written, scale, palette, turns, bits) in [
        (json!("t:a"), Value::Null, &["t:a"][..], &[0][..], 4),
        (json!(["t:a", "t:b", "t:a"]), json!(0), &["t:a", "t:b"], &[0, 1, 0], 2),
        (json!("#t:both"), json!(31), &["t:b", "t:a"], &[0, 1], 1),
    ] {
        let loaded = load(&pack, json!({"type": "checkerboard", "biomes": written, "scale": scale})).unwrap();
        let Source::Checkerboard { biomes, shift } = &loaded.biomes.source else { panic!() };
        assert_eq!((&ids(&loaded)[..], &biomes[..], *shift), (palette, turns, bits));
    }
}

#[test]
fn the_end_of_1_18_2_follows_islands_of_its_own() {
    let terrain = |game| {
        let add = |pack: Pack, id| pack.with(Registry::Biome, id, json!({"temperature": 0.5}));
        let pack = EndBiome::ALL.into_iter().fold(base(game), add);
        let loaded = load(&pack, json!({"type": "the_end", "seed": i64::MIN + 1})).unwrap();
        let Source::End(terrain) = loaded.biomes.source else { panic!() };
        (terrain, loaded.biomes.inputs.len())
    };
    assert_eq!(terrain("1.18.2"), (EndTerrain::Islands { seed: Some(i64::MIN + 1) }, 0));
    assert_eq!(terrain("1.19"), (EndTerrain::Erosion, 1));
}

#[test]
fn a_preset_is_named_through_a_file_from_1_19_4_and_then_loses_to_a_list() {
    let nether = ["nether_wastes", "soul_sand_valley", "crimson_forest", "warped_forest", "basalt_deltas"];
    let pack = |game| {
        let pack = base(game).with(Registry::ParameterList, "t:list", json!({"preset": "nether"}));
        nether.into_iter().fold(pack, |pack, id| pack.with(Registry::Biome, id, json!({"temperature": 2})))
    };
    let named = json!({"type": "multi_noise", "preset": "t:list"});
    assert_eq!(
        ids(&load(&pack("1.19.4"), named.clone()).unwrap()),
        nether.map(|id| format!("minecraft:{id}"))
    );
    assert_says(&error(&pack("1.19.3"), named), "invalid-value", "$.generator.biome_source.preset", "nether");

    let mut both = multi_noise(&["t:a"]);
    both["preset"] = json!("nether");
    for (game, biomes) in [("1.19.3", 5), ("1.19.4", 1)] {
        let loaded = load(&pack(game), both.clone()).unwrap();
        assert_eq!(ids(&loaded).len(), biomes);
        assert!(codes(&loaded.warnings).contains(&"ignored-field"));
    }
}

#[test]
fn a_mistake_in_a_list_is_shown_where_it_is() {
    for (pointer, value, code, words) in [
        ("/type", json!("multinoise"), "unknown-type", "`minecraft:multi_noise`"),
        ("/biomes", json!([]), "invalid-value", "must not be empty"),
        ("/biomes", json!("#t:tag"), "wrong-kind", "a list"),
        ("/biomes/1", json!("t:a"), "wrong-kind", "an object"),
        ("/biomes/1/biome", json!("t:c"), "unknown-id", "biome `t:c`"),
        ("/biomes/1/biome", json!("T:A"), "invalid-id", "`t:a`"),
        ("/biomes/1/parameters/depth", json!(2.1), "invalid-value", "between -2 and 2"),
        ("/biomes/1/parameters/depth", json!([1, 0]), "invalid-value", "`[0, 1]`"),
        ("/biomes/1/parameters/depth", json!([0, 1, 2]), "invalid-value", "exactly two"),
        ("/biomes/1/parameters/depth", json!({"min": 0}), "missing-field", "`max`"),
        ("/biomes/1/parameters/depth", json!("0"), "wrong-kind", "remove the quotes"),
        ("/biomes/1/parameters/offset", json!(-0.5), "invalid-value", "between 0 and 1"),
    ] {
        let mut source = multi_noise(&["t:a", "t:b"]);
        *source.pointer_mut(pointer).unwrap() = value;
        let at = format!("$.generator.biome_source{}", pointer.replace("/1", "[1]").replace('/', "."));
        assert_says(&error(&base(MODERN), source), code, &at, words);
    }
}

#[test]
fn other_mistakes_in_sources_and_biomes() {
    let at = |field: &str| format!("$.generator.biome_source{field}");
    let checkerboard =
        |biomes: Value, scale| json!({"type": "checkerboard", "biomes": biomes, "scale": scale});
    for (source, code, field, words) in [
        (json!({"type": "fixed"}), "missing-field", "", "`biome`"),
        (json!({"type": "multi_noise"}), "missing-field", "", "`biomes`"),
        (json!({"type": "multi_noise", "presets": "nether"}), "missing-field", "", "a slip for `preset`"),
        (json!({"type": "multi_noise", "preset": "t:none"}), "unknown-id", ".preset", "parameter list"),
        (checkerboard(json!([]), 2), "invalid-value", ".biomes", "must not be empty"),
        (checkerboard(json!("t:a"), 63), "invalid-value", ".scale", "between 0 and 62"),
    ] {
        assert_says(&error(&base(MODERN), source), code, &at(field), words);
    }
    for (biome, code, at, words) in [
        (json!({}), "missing-field", "$", "`temperature`"),
        (
            json!({"temperature": 0, "temperature_modifier": "frosen"}),
            "invalid-value",
            "$.temperature_modifier",
            "`frozen`",
        ),
    ] {
        let pack = base(MODERN).with(Registry::Biome, "t:a", biome);
        assert_says(&error(&pack, multi_noise(&["t:a"])), code, at, words);
    }
}

#[test]
fn a_mods_source_stops_biomes_but_not_a_check() {
    let source = json!({"type": "mod:regions"});
    assert_eq!(load(&base(MODERN), source.clone()).unwrap_err().diagnostics[0].code, "unknown-type");
    let checked = with_source(&base(MODERN), source).check();
    assert!(codes(&checked).contains(&"not-applied") && !checked.iter().any(Diagnostic::is_error));
}

#[test]
fn spawn_targets_of_both_eras() {
    let pack =
        |game, target: Value| base(game).settings(|file| file["spawn_target"] = json!([target, target]));
    let fixed = json!({"type": "fixed", "biome": "t:a"});

    let spawn = load(&pack(MODERN, json!({"t:y": [0, 1]})), fixed.clone()).unwrap().spawn;
    assert_eq!((spawn.functions.len(), &spawn.targets[1].wanted[..]), (1, &[(0, Span::new(0, 10_000))][..]));

    let mut deep = parameters();
    deep["depth"] = json!([0.5, 1]);
    let spawn = load(&pack(OLD, deep), fixed.clone()).unwrap().spawn;
    assert_eq!((spawn.targets[0].wanted.len(), spawn.targets[0].handicap), (5, 5000 * 5000 + 2500 * 2500));

    for (target, code) in [(parameters(), "wrong-era"), (json!({"t:absent": 0}), "unknown-id")] {
        let failure = load(&pack(MODERN, target), fixed.clone()).unwrap_err();
        assert_eq!(failure.diagnostics[0].code, code);
        assert!(path(&failure.diagnostics[0]).starts_with("$.spawn_target[0]"), "{failure}");
    }
}

#[test]
fn lists_and_palettes_have_limits() {
    for limit in ["biome_entries", "biome_count"] {
        let mut pack = base(MODERN);
        pack.options.limits.set(limit, 2).unwrap();
        assert!(load(&pack, multi_noise(&["t:a", "t:b"])).is_ok());
        let failure = load(&pack, multi_noise(&["t:a", "t:b", "t:c"])).unwrap_err();
        assert_eq!(failure.limit().unwrap().limit, limit);
        assert!(path(&failure.diagnostics[0]).starts_with("$.generator.biome_source.biomes"), "{failure}");
    }
}
