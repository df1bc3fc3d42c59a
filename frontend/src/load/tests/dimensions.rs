use super::*;
use crate::dimension::{Choice, Dimension, Extent};

fn definition(kind: impl Into<Value>, settings: impl Into<Value>) -> Value {
    let generator =
        json!({"type": "noise", "settings": settings.into(), "biome_source": {"type": "the_end"}});
    json!({"type": kind.into(), "generator": generator})
}

/// The settings `t:s`, and copies of them under the ids that the game's own dimensions name.
fn base(game: &str) -> Pack {
    let pack = Pack::empty(game).settings(|_| {});
    let settings = pack.files[&Registry::NoiseSettings.path("t:s")].clone();
    let ids = ["overworld", "amplified", "nether", "end"];
    ids.into_iter().fold(pack, |pack, id| pack.bytes(Registry::NoiseSettings, id, settings.clone()))
}

/// `words` are the dimension, the preset and the settings, with `-` for none.
fn choice(words: &str) -> Choice {
    let mut words = words.split(' ').map(|word| (word != "-").then(|| word.to_owned()));
    let mut next = || words.next().flatten();
    Choice { dimension: next(), preset: next(), settings: next() }
}

fn summary(dimension: &Dimension) -> String {
    let extent = dimension.extent.map_or("uncut".to_owned(), |extent| extent.to_string());
    format!("{}, {}, {extent}", dimension.id.as_deref().unwrap_or("-"), dimension.settings.id())
}

/// Resolves `words`, which must give the same from the files of a load as from the whole pack.
#[track_caller]
fn resolve(pack: &Pack, words: &str) -> String {
    let packs = pack.open();
    let dimension = packs.dimension(&choice(words)).unwrap_or_else(|error| panic!("{error}"));
    let loaded = packs.load(&Request { dimension: Some(dimension.clone()), ..Request::default() }).unwrap();
    let saved = Pack { files: loaded.files, ..pack.clone() }.open();
    if dimension.id.is_some() {
        let again = saved.dimension(&Choice { dimension: dimension.id.clone(), ..choice(words) });
        assert_eq!(summary(&again.unwrap()), summary(&dimension));
    }
    summary(&dimension)
}

#[track_caller]
fn refusal(pack: &Pack, words: &str) -> Diagnostic {
    pack.open().dimension(&choice(words)).unwrap_err().diagnostics.remove(0)
}

#[test]
fn a_file_wins_over_a_preset_and_that_over_the_game() {
    let pack = base(MODERN);
    assert_eq!(resolve(&pack, "-"), "minecraft:overworld, minecraft:overworld, y = -64 to 319");
    assert_eq!(resolve(&pack, "- amplified"), "minecraft:overworld, minecraft:amplified, y = -64 to 319");
    assert_eq!(resolve(&pack, "the_nether"), "minecraft:the_nether, minecraft:nether, y = 0 to 255");

    let low = json!({"min_y": 0, "height": 32});
    let preset = json!({"dimensions": {"overworld": definition(low, "t:s")}});
    let pack = pack.with(Registry::WorldPreset, "normal", preset);
    assert_eq!(resolve(&pack, "-"), "minecraft:overworld, t:s, y = 0 to 31");
    assert_eq!(resolve(&pack, "the_end"), "minecraft:the_end, minecraft:end, y = 0 to 255");

    let pack = pack.with(Registry::DimensionType, "t:deep", json!({"min_y": -128, "height": 512}));
    let pack = pack.with(Registry::Dimension, "overworld", definition("t:deep", "end"));
    for words in ["-", "- amplified"] {
        assert_eq!(resolve(&pack, words), "minecraft:overworld, minecraft:end, y = -128 to 383");
    }
    assert_eq!(codes(&pack.open().dimension(&choice("- amplified")).unwrap().warnings), ["other-world"]);
}

#[test]
fn settings_alone_take_the_first_dimension_that_names_them() {
    let pack = base(MODERN);
    assert_eq!(resolve(&pack, "- - nether"), "minecraft:the_nether, minecraft:nether, y = 0 to 255");
    assert_eq!(resolve(&pack, "- - t:s"), "-, t:s, uncut");
    assert_eq!(resolve(&pack, "the_end - t:s"), "minecraft:the_end, t:s, y = 0 to 255");

    let pack = pack.with(Registry::Dimension, "a:broken", "{");
    let pack = pack.with(Registry::Dimension, "b:b", definition("the_end", "t:s"));
    let pack = pack.with(Registry::Dimension, "c:c", definition("overworld", "t:s"));
    assert_eq!(resolve(&pack, "- - t:s"), "b:b, t:s, y = 0 to 255");
    assert_eq!(codes(&pack.open().dimension(&choice("- - t:s")).unwrap().warnings), ["syntax"]);
    let pack = pack.with(Registry::Dimension, "the_end", definition("overworld", "t:s"));
    assert_eq!(resolve(&pack, "- - t:s"), "minecraft:the_end, t:s, y = -64 to 319");
    let vanilla = ["minecraft:overworld", "minecraft:the_nether", "minecraft:the_end"];
    assert_eq!(pack.open().dimension_ids(None), [vanilla, ["a:broken", "b:b", "c:c"]].concat());
}

#[test]
fn inline_settings_load_as_named_ones_do() {
    let named = Pack::empty(MODERN).settings(|file| file["noise_router"]["depth"] = gradient(1.0, 2.0));
    let inline: Value = serde_json::from_slice(named.files.values().next().unwrap()).unwrap();
    let packs = named.with(Registry::Dimension, "t:moon", definition("the_end", inline)).open();
    let depth = |words| {
        let dimension = packs.dimension(&choice(words)).ok();
        packs.load(&Request { dimension, ..request("noise_router.depth") }).unwrap()
    };
    assert_eq!(listing(&depth("t:moon")), listing(&depth("- - t:s")));
}

#[test]
fn only_1_18_2_gives_a_dimension_a_seed_of_its_own() {
    let mut seeded = definition("overworld", "t:s");
    seeded["generator"]["seed"] = json!(i64::MAX - 1);
    for (game, seed) in [("1.18.2", Some(i64::MAX - 1)), ("1.19", None)] {
        let packs = base(game).with(Registry::Dimension, "t:d", &seeded).open();
        assert_eq!(packs.dimension(&choice("t:d")).unwrap().seed, seed);
        assert_eq!(packs.dimension(&choice("-")).unwrap().seed, None);
    }
}

#[test]
fn a_wrong_choice_says_what_there_is() {
    let preset = json!({"dimensions": {"t:sky": definition("overworld", "t:s")}});
    let pack = base(MODERN).with(Registry::WorldPreset, "t:p", preset);
    for (words, code, help) in [
        ("nether", "unknown-id", "did you mean `minecraft:the_nether`?"),
        ("t:sky", "unknown-id", "--preset t:p"),
        ("- amplifeid", "unknown-id", "did you mean `minecraft:amplified`?"),
        ("- flat", "unsupported-generator", "`minecraft:flat`, which has neither"),
        ("- debug_all_block_states", "unsupported-generator", "`minecraft:debug`"),
    ] {
        let error = refusal(&pack, words);
        assert!(error.code == code && error.to_string().contains(help), "{error}");
    }
}

#[test]
fn a_check_finds_the_mistakes_in_a_dimension() {
    let cases: [(&str, Value, &str, &str, &str); 8] = [
        ("/type", json!("t:none"), "unknown-id", "$.type", "dimension type"),
        ("/type", json!(7), "wrong-kind", "$.type", "an id or an object"),
        ("/type/height", json!(0), "invalid-value", "$.type.height", "at least 16"),
        ("/type/height", json!(400), "game-refuses", "$.type.logical_height", "from 0 to `height`"),
        ("/generator/type", json!("nosie"), "unknown-type", "$.generator.type", "`minecraft:noise`"),
        ("/generator/type", json!("mod:noise"), "not-applied", "$.generator", "a mod's"),
        ("/generator/biome_source", Value::Null, "missing-field", "$.generator", "`biome_source`"),
        ("/type/min_y", json!(0), "cut-terrain", "$.noise.min_y", "y = 0 to 415"),
    ];
    let valid = definition(demands::dimension_type(-64, 416), "t:s");
    let check = |file: &Value| {
        Pack::empty(MODERN).settings(|_| {}).with(Registry::Dimension, "t:d", file).open().check()
    };
    let before = codes(&check(&valid));
    for (pointer, value, code, at, words) in cases {
        let mut file = valid.clone();
        *file.pointer_mut(pointer).unwrap() = value;
        let mut found = check(&file);
        found.retain(|found| !before.contains(&found.code));
        assert_eq!(found.len(), 1, "{found:?}");
        assert_says(&found[0], code, at, words);
    }
}

#[test]
fn settings_that_are_loaded_by_name_warn_where_the_game_differs() {
    let warnings = |pack: &Pack| load_terrain(&pack.open(), "overworld").unwrap().warnings;
    let pack = base(MODERN);
    assert!(warnings(&pack).is_empty());
    let redirected = pack.clone().with(Registry::Dimension, "overworld", definition("overworld", "t:s"));
    assert_says(&warnings(&redirected)[0], "other-world", "$.generator.settings", "not from the settings");
    assert_eq!(codes(&warnings(&pack.clone().with(Registry::WorldPreset, "normal", "{"))), ["syntax"]);
    let lowered = pack.with(Registry::DimensionType, "overworld", json!({"min_y": -64, "height": 128}));
    assert_eq!(codes(&warnings(&lowered)), ["cut-terrain"]);
}

#[test]
fn a_preset_in_the_games_own_data_is_not_an_addition() {
    let preset = json!({"dimensions": {"overworld": definition("overworld", "t:s")}});
    let signs_of_vanilla = ["clay_bands_offset", "iceberg_pillar", "soul_sand_layer"];
    let game = signs_of_vanilla.iter().fold(base(MODERN), |pack, id| pack.with(Registry::Noise, id, "{}"));
    let game = game.with(Registry::WorldPreset, "of_a_later_release", &preset);
    let added = Pack::empty(MODERN).with(Registry::WorldPreset, "mine", &preset);
    let packs = Packs::open(vec![game.source("game"), added.source("p")], game.options.clone()).unwrap();
    assert_eq!(packs.added_presets(), ["minecraft:mine"]);
}

#[test]
fn extents_overlap() {
    let extent = |min_y, height| Extent { min_y, height };
    assert_eq!(extent(-64, 704).overlap(extent(0, 256)), extent(0, 256));
    assert_eq!(extent(-64, 32).overlap(extent(0, 256)), extent(0, 0));
}
