//! Noise files, noise settings and dimensions.

use std::collections::BTreeSet;

use super::*;
use crate::density::noise::{NoiseShape, Normalize, Seeding};

fn terrain(pack: &Pack) -> Result<Loaded, LoadError> {
    load_terrain(&pack.open(), "t:s")
}

#[test]
fn noise_files_are_read_with_their_defaults() {
    let shape = |game, file: Value| {
        let loaded = Pack::new(game).with(Registry::Noise, "t:n", file).load(noise("t:n", 1.0)).unwrap();
        loaded.graph.noises.values().next().unwrap().shape.clone()
    };
    let modern = |base_amplitude, normalize, modifiers: &[f64]| NoiseShape::Modern {
        base_octave: -7,
        base_amplitude,
        normalize,
        modifiers: modifiers.into(),
    };
    assert_eq!(shape(MODERN, json!({"base_octave": -7})), modern(1.0, Normalize::Yes, &[1.0]));
    let file = json!({"base_octave": -7, "octave_count": 2, "normalize": false, "amplitude_modifiers": []});
    assert_eq!(shape(MODERN, file), modern(1.0, Normalize::No, &[1.0, 1.0]));
    let file = json!({"base_octave": -7, "base_amplitude": 0.1, "octave_count": 2, "normalize": "legacy",
        "amplitude_modifiers": [0, 0.3]});
    assert_eq!(shape(MODERN, file), modern(0.1, Normalize::Legacy, &[0.0, 0.3]));
    let old = NoiseShape::Old { first_octave: 70, amplitudes: vec![-1.0] };
    assert_eq!(shape(OLD, json!({"firstOctave": 70, "amplitudes": [-1]})), old);
}

#[test]
fn mistakes_in_a_noise_file_are_reported_there() {
    for (game, file, code, at) in [
        (MODERN, json!({}), "missing-field", "$"),
        (MODERN, json!([1]), "wrong-kind", "$"),
        (MODERN, json!({"base_octave": 33}), "invalid-value", "$.base_octave"),
        (MODERN, json!({"base_octave": 0, "base_amplitude": 0}), "invalid-value", "$.base_amplitude"),
        (MODERN, json!({"base_octave": 0, "octave_count": 0}), "invalid-value", "$.octave_count"),
        (MODERN, json!({"base_octave": 0, "normalize": "true"}), "invalid-value", "$.normalize"),
        (
            MODERN,
            json!({"base_octave": 0, "amplitude_modifiers": [1, 1]}),
            "invalid-value",
            "$.amplitude_modifiers",
        ),
        (
            MODERN,
            json!({"base_octave": 0, "amplitude_modifiers": [-1]}),
            "invalid-value",
            "$.amplitude_modifiers[0]",
        ),
        (MODERN, json!({"firstOctave": 0}), "wrong-era", "$.firstOctave"),
        (OLD, json!({"base_octave": 0}), "wrong-era", "$.base_octave"),
        (OLD, json!({"firstOctave": 0, "amplitudes": 1}), "wrong-kind", "$.amplitudes"),
    ] {
        let error = Pack::new(game).with(Registry::Noise, "t:n", file).error(noise("t:n", 1.0));
        assert_says(&error, code, at, "worldgen/noise/n.json");
    }
}

#[test]
fn the_nethers_climate_is_seeded_by_its_name_in_each_version() {
    let seeding = |game, id, is_legacy: bool| {
        let pack = Pack::new(game).settings(|file| file["legacy_random_source"] = json!(is_legacy));
        let file = pack.files[&Registry::Noise.path("t:n")].clone();
        let loaded = pack.bytes(Registry::Noise, id, file).load(noise(id, 0.0)).unwrap();
        loaded.graph.noises.values().next().unwrap().seeding
    };
    let sequential = |seed_offset| Seeding::Sequential { seed_offset };
    assert_eq!(seeding(OLD, "temperature", true), sequential(0));
    assert_eq!(seeding(OLD, "vegetation", true), sequential(1));
    assert_eq!(seeding(OLD, "temperature", false), Seeding::Named);
    assert_eq!(seeding(OLD, "nether/temperature", true), Seeding::Named);
    for game in ["26.1", MODERN] {
        assert_eq!(seeding(game, "temperature", true), Seeding::Named);
        assert_eq!(seeding(game, "nether/temperature", true), sequential(0));
        assert_eq!(seeding(game, "nether/vegetation", true), sequential(1));
        assert_eq!(seeding(game, "t:other", true), Seeding::Named);
    }
}

#[test]
fn settings_of_both_eras_are_read() {
    for (game, cell) in [("1.18.2", Some([8, 4])), (OLD, Some([8, 4])), (MODERN, None)] {
        let loaded =
            terrain(&Pack::new(game).settings(|file| file["noise_router"]["final_density"] = json!(5)))
                .unwrap();
        let settings = loaded.settings.as_ref().unwrap();
        assert_eq!(
            (settings.min_y, settings.height, settings.sea_level, settings.cell),
            (-64, 384, 63, cell)
        );
        assert_eq!(settings.default_block.to_string(), "minecraft:stone");
        assert_eq!(settings.default_fluid.to_string(), "minecraft:water[level=0]");
        assert_eq!(loaded.graph.to_json(settings.entry(Entry::FinalDensity).unwrap()), "5");
        assert_eq!(listing(&loaded).contains("beardifier"), game != MODERN);
        assert_eq!(settings.slides.is_some(), game == "1.18.2");
    }
}

#[test]
fn mistakes_in_settings_are_reported_at_their_field() {
    for (game, pointer, value, code, words) in [
        (MODERN, "/noise/min_y", json!(-60), "invalid-value", "write -64 or -48"),
        (MODERN, "/noise/height", json!(2112), "invalid-value", "above y = 2031"),
        (MODERN, "/sea_level", json!("63"), "wrong-kind", "remove the quotes"),
        (MODERN, "/default_block", json!("Stone"), "invalid-id", "`stone`"),
        (MODERN, "/noise_router/final_density", json!("t:absent"), "unknown-id", "`t:absent`"),
        (MODERN, "/material_rule", json!("t:absent"), "unknown-id", "material rule"),
        (OLD, "/noise/size_vertical", json!(5), "invalid-value", "between 1 and 4"),
        (OLD, "/aquifers_enabled", json!("true"), "wrong-kind", "remove the quotes"),
    ] {
        let error = only_error(terrain(
            &Pack::new(game).settings(|file| *file.pointer_mut(pointer).unwrap() = value),
        ));
        assert_says(&error, code, &format!("${}", pointer.replace('/', ".")), words);
    }
    for (game, other) in [(OLD, MODERN), (MODERN, OLD)] {
        let pack = Pack { options: Pack::new(game).options, ..Pack::empty(other).settings(|_| {}) };
        assert_eq!(
            BTreeSet::from_iter(codes(&terrain(&pack).unwrap_err().diagnostics)),
            ["wrong-era"].into()
        );
    }
}

#[test]
fn an_entry_that_is_not_asked_for_may_be_broken_or_absent() {
    let pack = Pack::new(MODERN).settings(|file| {
        file["noise_router"]["ridges"] = json!("t:absent");
        file["noise_router"]["depth"] = Value::Null;
    });
    assert_says(&terrain(&pack).unwrap().warnings[0], "game-refuses", "$", "`noise_router.depth`");
    assert_eq!(codes(&pack.open().check())[..2], ["missing-field", "unknown-id"]);
}

#[test]
fn the_surface_entry_of_another_version_serves_with_a_warning() {
    let [before, after] = [Entry::InitialDensityWithoutJaggedness, Entry::PreliminarySurfaceLevel];
    for (game, absent, present) in [(OLD, after, before), ("1.21.5", before, after)] {
        let loaded =
            terrain(&Pack::new(game).settings(|file| file["noise_router"][absent.key()] = Value::Null))
                .unwrap();
        assert!(loaded.settings.unwrap().entry(present).is_some());
        assert_eq!(codes(&loaded.warnings), ["game-refuses"]);
    }
}

#[test]
fn ore_veins_are_found_in_the_order_of_their_rules() {
    let vein = |ore: &str| {
        json!({"type": "ore_vein", "ore_block": ore, "raw_ore_block": "t:raw", "filler_block": "t:filler",
            "raw_ore_chance": 0.5, "density": "t:y", "richness": 1, "filler_gap": 2})
    };
    let conditional = json!({"type": "condition", "if_true": "t:c", "then_run": vein("t:never")});
    let pack = Pack::new(MODERN)
        .with(
            Registry::MaterialRule,
            "t:r",
            json!({"type": "sequence", "sequence": [vein("t:first"), "t:r"]}),
        )
        .settings(|file| file["material_rule"]["sequence"] = json!(["t:r", conditional, vein("t:second")]));
    let loaded = pack.open().terrain("t:s").unwrap();
    let ore = |vein: &crate::terrain::Vein| loaded.terrain.palette.state(vein.blocks.ore).as_str();
    let ores: Vec<_> = loaded.terrain.veins.iter().map(ore).collect();
    assert_eq!(ores, ["t:first", "t:second"]);
    assert!(loaded.warnings.is_empty());
}

#[test]
fn a_check_reads_the_settings_that_dimensions_name_or_hold() {
    let pack = Pack::empty(MODERN).settings(|file| file["noise_router"]["depth"] = json!("t:absent"));
    let inline: Value = serde_json::from_slice(pack.files.values().next().unwrap()).unwrap();
    let check = |kind, settings: Value| {
        let generator = json!({"type": kind, "settings": settings, "biome_source": {"type": "t:a_mod"}});
        let dimension = json!({"type": "overworld", "generator": generator});
        Pack::empty(MODERN).with(Registry::Dimension, "t:d", dimension).open().check()
    };
    assert_says(
        &check("noise", inline)[0],
        "unknown-id",
        "$.generator.settings.noise_router.depth",
        "t:absent",
    );
    assert_says(&check("noise", json!("t:s"))[0], "unknown-id", "$.generator.settings", "noise settings");
    assert!(check("flat", json!({"layers": []})).is_empty());
}
