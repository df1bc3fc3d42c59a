//! The text that small packs are ported to. The command line's tests compare their terrain.

use serde_json::{Value, json};

use super::*;
use crate::source::pack::{PackOptions, PackSource};

const FUNCTION: &str = "data/t/worldgen/density_function/f.json";
const SETTINGS: &str = "data/t/worldgen/noise_settings/s.json";
const NOISE: &str = "data/t/worldgen/noise/n.json";

type Files<'a> = &'a [(&'a str, String)];

fn open(game: &str, packs: &[Files<'_>]) -> Packs {
    let source = |(index, files): (usize, &Files<'_>)| PackSource::Memory {
        name: format!("pack{index}"),
        files: files
            .iter()
            .map(|(path, text)| ((*path).to_owned(), text.clone().into_bytes().into()))
            .collect(),
    };
    let options = PackOptions { game: Some(game.parse().unwrap()), ..PackOptions::default() };
    Packs::open(packs.iter().enumerate().map(source).collect(), options).unwrap()
}

fn ported(game: &str, files: Files<'_>) -> Ported {
    port(&open(game, &[files]), &open("26.3", &[])).unwrap()
}

#[track_caller]
fn text<'a>(ported: &'a Ported, path: &str) -> &'a str {
    let file = ported.files.get(path).unwrap_or_else(|| panic!("{path} is not in {:?}", ported.files.keys()));
    str::from_utf8(&file.bytes).unwrap()
}

#[track_caller]
fn value(ported: &Ported, path: &str) -> Value {
    serde_json::from_str(text(ported, path)).unwrap()
}

fn codes(ported: &Ported) -> Vec<&str> {
    ported.notes.iter().map(|note| note.code).collect()
}

fn settings(router: Value) -> Value {
    json!({
        "noise": {"min_y": 0, "height": 64, "size_horizontal": 2, "size_vertical": 1},
        "sea_level": 8, "default_block": {"Name": "stone"}, "default_fluid": {"Name": "water"},
        "aquifers_enabled": false, "ore_veins_enabled": false, "legacy_random_source": false,
        "noise_router": router,
    })
}

fn noise() -> (&'static str, String) {
    (NOISE, json!({"firstOctave": -3, "amplitudes": [1]}).to_string())
}

fn flat_noise() -> Value {
    json!({"type": "flat_cache", "argument": {"type": "noise", "noise": "t:n", "xz_scale": 1, "y_scale": 0}})
}

#[test]
fn a_file_keeps_its_order_comments_numbers_and_layout() {
    let old = "{\r\n\t\"argument2\": { \"type\": \"abs\", \"argument\": 1.50 },\r\n\t\"\": \"why\",\r\n\t// and how\r\n\t\
               \"type\": \"add\",\r\n\t\"argument1\": {\"type\": \"invert\", \"argument\": .5, \"input\": 2}\r\n}";
    let new = "{\r\n\t\"right\": { \"type\": \"abs\", \"input\": 1.50 },\r\n\t\"\": \"why\",\r\n\t\
               \"_comment\": \"and how\",\r\n\t\"type\": \"add\",\r\n\t\
               \"left\": {\"type\": \"reciprocal\", \"input\": 0.5, \"_input\": 2}\r\n}";
    assert_eq!(text(&ported("1.21.5", &[(FUNCTION, old.into())]), FUNCTION), new);
}

#[test]
fn a_file_that_needs_no_change_keeps_its_bytes_and_others_are_copied() {
    let same = "{ \"type\" :  \"clamp\",\n\n\"input\":1, \"min\":0, \"max\":1e0 }";
    let files = [(FUNCTION, same.into()), ("data/t/recipes/r.json", "{".into()), ("pack.png", "x".into())];
    let ported = ported("1.20.1", &files);
    assert_eq!((text(&ported, FUNCTION), ported.files[FUNCTION].fate), (same, Fate::Unchanged));
    for path in ["data/t/recipe/r.json", "pack.png"] {
        assert_eq!(ported.files[path].fate, Fate::Copied);
    }
}

#[test]
fn caches_become_one_with_a_slice_only_where_y_is_read() {
    let port_of =
        |function: Value| value(&ported("26.2", &[noise(), (FUNCTION, function.to_string())]), FUNCTION);
    let nested = json!({"type": "cache_2d", "argument": flat_noise()});
    assert_eq!(port_of(nested), json!({"type": "cache", "input": flat_noise()["argument"]}));
    let mut tall = flat_noise();
    tall["argument"]["y_scale"] = json!(1);
    let slice = json!({"type": "slice", "axis": "y", "coordinate": 0, "input": tall["argument"]});
    assert_eq!(port_of(tall), json!({"type": "cache", "input": slice}));
}

#[test]
fn a_function_that_is_read_in_two_ways_gets_a_copy() {
    let function = json!({"type": "interpolated", "argument": flat_noise()});
    let settings = settings(json!({"final_density": "t:f", "depth": "t:f"}));
    let ported =
        ported("26.2", &[noise(), (FUNCTION, function.to_string()), (SETTINGS, settings.to_string())]);
    let own = value(&ported, FUNCTION);
    assert_eq!([&own["cell_size_xz"], &own["cell_size_y"]], [8, 4]);
    let router = &value(&ported, SETTINGS)["noise_router"];
    assert_eq!(router["final_density"]["right"]["type"], "minecraft:beardifier");
    assert_eq!([&router["final_density"]["left"], &router["depth"]], ["t:f", "t:f_uninterpolated"]);
    assert_eq!(value(&ported, "data/t/worldgen/density_function/f_uninterpolated.json")["type"], "cache");
    assert!(ported.notes.is_empty(), "under `interpolated` and at quarts, a flat cache changes nothing");
}

#[test]
fn a_flat_cache_between_corners_is_noted_at_its_place() {
    let settings = settings(json!({"final_density": {"type": "abs", "argument": flat_noise()}}));
    let ported = ported("1.21.5", &[noise(), (SETTINGS, settings.to_string())]);
    assert_eq!(codes(&ported), ["flat-cache"]);
    assert_eq!(ported.notes[0].location.as_ref().unwrap().json_path, "$.noise_router.final_density.argument");
    assert!(str::from_utf8(&ported.without_steps[SETTINGS]).unwrap().contains("cache_2d"));
}

#[test]
fn a_flat_cache_inside_a_noted_one_is_smoothed_too_and_not_noted() {
    let outer = json!({"type": "flat_cache", "argument": "t:f"});
    let settings = settings(json!({"final_density": outer}));
    let files = [noise(), (FUNCTION, flat_noise().to_string()), (SETTINGS, settings.to_string())];
    let ported = ported("1.21.5", &files);
    assert_eq!(codes(&ported), ["flat-cache"]);
    assert_eq!(Vec::from_iter(ported.without_steps.keys()), [FUNCTION, SETTINGS]);
}

#[test]
fn a_noise_with_no_form_gets_the_nearest_and_a_note() {
    for (first_octave, amplitudes, base_octave, is_noted) in [
        (-34, json!([0, 0, 1]), -32, false),
        (-3, json!([]), -3, false),
        (-40, json!([1]), -32, true),
        (-3, json!([1, -1]), -3, true),
        (-32, json!(vec![1; 40]), -32, true),
    ] {
        let old = json!({"firstOctave": first_octave, "amplitudes": amplitudes});
        let ported = ported("26.2", &[(NOISE, old.to_string())]);
        assert_eq!(value(&ported, NOISE)["base_octave"], base_octave, "{old}");
        assert_eq!(codes(&ported) == ["noise-form"], is_noted, "{old}");
        let problems = open("26.3", &[&[(NOISE, text(&ported, NOISE).into())]]).check();
        assert!(!problems.iter().any(Diagnostic::is_error), "{old}: {problems:?}");
    }
}

#[test]
fn a_limit_just_above_a_round_number_stays_above_it() {
    let old = json!({
        "type": "range_choice", "input": 1, "min_inclusive": 0.1, "max_exclusive": 1.000000001,
        "when_in_range": 1, "when_out_of_range": 0,
    });
    let new = value(&ported("26.2", &[(FUNCTION, old.to_string())]), FUNCTION);
    assert_eq!([&new["min_inclusive"], &new["max_exclusive"]], [0.1, 1.0000001]);
}

#[test]
fn overlays_in_force_are_merged_and_the_mcmeta_has_the_new_format() {
    let mcmeta = json!({
        "pack": {"description": "d", "pack_format": 15, "supported_formats": [15, 99]},
        "overlays": {"entries": [{"directory": "on", "formats": [41, 99]}, {"directory": "off", "formats": 18}]},
        "filter": {"block": [{"path": "worldgen/configured_carver/.*"}]},
    });
    let files = [
        ("pack.mcmeta", mcmeta.to_string()),
        (FUNCTION, "1".into()),
        ("on/data/t/worldgen/density_function/f.json", "2".into()),
        ("off/data/t/worldgen/density_function/f.json", "3".into()),
    ];
    let ported = ported("1.21.5", &files);
    assert_eq!(Vec::from_iter(ported.files.keys()), [FUNCTION, "pack.mcmeta"]);
    assert_eq!((text(&ported, FUNCTION), codes(&ported)), ("2", vec!["left-out"]));
    let new = json!({
        "pack": {"description": "d", "min_format": 121, "max_format": 121},
        "filter": {"block": [{"path": "worldgen/carver/.*"}]},
    });
    assert_eq!(value(&ported, "pack.mcmeta"), new);
}

#[test]
fn a_biome_of_1_18_2_gets_attributes_and_a_list_of_carvers() {
    let path = "data/t/worldgen/biome/b.json";
    let range = json!({"min_inclusive": 0.1, "max_exclusive": 0.9});
    let canyon =
        json!({"type": "canyon", "config": {"yScale": {"type": "uniform", "value": range}, "shape": {}}});
    let old = json!({
        "category": "none", "precipitation": "snow",
        "effects": {"sky_color": 255, "water_color": 4096, "ambient_sound": "t:wind"},
        "carvers": {"air": [canyon], "liquid": []},
        "spawners": {"misc": [], "monster": [{"type": "zombie", "minCount": 2, "maxCount": 2, "weight": 1}]},
        "spawn_costs": {},
    });
    let spawns = json!({"monster": [{"type": "zombie", "count": 2, "weight": 1}]});
    let new = json!({
        "has_precipitation": true,
        "effects": {"water_color": "#001000"},
        "carvers": [{"type": "canyon", "shape": {"y_scale": {"type": "uniform", "min_inclusive": 0.1, "max_exclusive": 0.9}}}],
        "attributes": {
            "minecraft:visual/sky_color": "#0000ff",
            "minecraft:audio/ambient_sounds": {"loop": "t:wind"},
            "minecraft:gameplay/natural_mob_spawns":
                {"modifier": "overlay", "argument": {"spawn_costs": {}, "spawns_by_category": spawns}},
        },
    });
    assert_eq!(value(&ported("1.18.2", &[(path, old.to_string())]), path), new);
}

#[test]
fn the_pack_replaces_what_it_did_and_nothing_else() {
    const OVERWORLD: &str = "data/minecraft/worldgen/noise_settings/overworld.json";
    let path = |id: &str| Registry::DensityFunction.path(id);
    let [depth, level, density] = ["depth", "level", "density"].map(path);
    let old_router = json!({"final_density": 0, "initial_density_without_jaggedness": "depth"});
    let old_game = [(OVERWORLD, settings(old_router).to_string()), (depth.as_str(), "1".into())];
    let new_settings =
        json!({"noise_router": {"final_density": "density"}, "aquifers": {"surface_level": "level"}});
    let new_game =
        [(OVERWORLD, new_settings.to_string()), (level.as_str(), "1".into()), (density.as_str(), "1".into())];
    let user = json!({"type": "abs", "argument": "density"}).to_string();
    let pack = [(depth.as_str(), "2".into()), (density.as_str(), "3".into()), (FUNCTION, user)];

    let ported = port(&open("1.21.5", &[&old_game, &pack]), &open("26.3", &[&new_game])).unwrap();
    assert_eq!(value(&ported, &level)["density"]["left"], "depth");
    assert!(!ported.files.contains_key(&density));
    assert_eq!((text(&ported, &path("t:density")), codes(&ported)), ("3", vec!["taken-id"]));
    assert_eq!(value(&ported, FUNCTION)["input"], "t:density");
}

#[test]
fn deep_nesting_is_ported() {
    let nest = |open: &str, levels| format!("{}1{}", open.repeat(levels), "}".repeat(levels));
    let deep = ported("26.2", &[(FUNCTION, nest(r#"{"type":"abs","argument":"#, 500))]);
    assert_eq!(text(&deep, FUNCTION), nest(r#"{"type":"abs","input":"#, 500));
}

/// `depth` levels of a node whose new form reads its denominator twice.
fn doubling(depth: usize) -> String {
    let node = r#"{"type":"moredfs:div","numerator":1,"denominator":"#;
    format!("{}1{}", node.repeat(depth), "}".repeat(depth))
}

/// `count` function files with the same text.
fn copies(count: usize, text: &str) -> Vec<(String, String)> {
    let path = |number| Registry::DensityFunction.path(&format!("t:f{number}"));
    (0..count).map(|number| (path(number), text.to_owned())).collect()
}

/// Ports a stack of packs under low limits, and gives the message of its failure.
fn refusal(game: &str, packs: Vec<Vec<(String, String)>>) -> Option<String> {
    let mut options = PackOptions { game: Some(game.parse().unwrap()), ..PackOptions::default() };
    options.limits.file_size = 1 << 19;
    options.limits.parsed_size = 1 << 22;
    let source = |(index, files): (usize, Vec<(String, String)>)| PackSource::Memory {
        name: format!("pack{index}"),
        files: files.into_iter().map(|(path, text)| (path, text.into_bytes().into())).collect(),
    };
    let old = Packs::open(packs.into_iter().enumerate().map(source).collect(), options).unwrap();
    port(&old, &open("26.3", &[])).err().map(|error| error.message)
}

#[test]
fn files_that_grow_end_at_a_limit() {
    assert!(refusal("26.2", vec![copies(1, &doubling(60))]).unwrap().contains("`file_size`"));
    assert_eq!(refusal("26.2", vec![copies(1, &doubling(9))]), None);
    assert!(refusal("26.2", vec![copies(100, &doubling(9))]).unwrap().contains("`parsed_size`"));
}

#[test]
fn copies_of_a_terrain_shaper_end_at_a_limit() {
    let points = (0..300).map(|location| json!({"location": location, "value": 0, "derivative": 0}));
    let spline = json!({"coordinate": "erosion", "points": points.collect::<Vec<_>>()});
    let node = json!({
        "type": "terrain_shaper_spline", "spline": "offset", "min_value": 0, "max_value": 1,
        "continentalness": 0, "erosion": 0, "weirdness": 0,
    });
    let sum = (0..100).fold(json!(0), |sum, _| json!({"type": "add", "argument1": sum, "argument2": node}));
    let mut settings = settings(json!({"final_density": sum}));
    settings["noise"]["terrain_shaper"] = json!({"offset": spline, "factor": 1, "jaggedness": 0});
    let pack = vec![(SETTINGS.to_owned(), settings.to_string())];
    assert!(refusal("1.18.2", vec![pack]).unwrap().contains("`parsed_size`"));
}

#[test]
fn many_settings_share_one_copy_of_the_games() {
    let mut overworld = settings(json!({"final_density": 0}));
    overworld["surface_rule"] =
        json!({"type": "sequence", "sequence": vec![json!({"type": "bandlands"}); 1000]});
    let game = vec![(Registry::NoiseSettings.path("minecraft:overworld"), overworld.to_string())];
    let mut own = settings(json!({"final_density": 0}));
    own["surface_rule"] = json!({"type": "bandlands"});
    let file = |number| (Registry::NoiseSettings.path(&format!("t:s{number}")), own.to_string());
    assert_eq!(refusal("26.2", vec![game, (0..50).map(file).collect()]), None);
}
