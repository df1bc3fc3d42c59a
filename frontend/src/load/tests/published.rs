//! The game's own data, and published packs.

use orogen_testkit::test_data;

use super::*;

const VANILLA: [&str; 3] = ["vanilla-1.21.11", "vanilla-26.2", "vanilla-26.3"];

fn open(names: &[&str]) -> Option<Packs> {
    let folder = test_data()?.join("packs");
    let options = match names.contains(&"tectonic-3-fork") {
        true => PackOptions { overlays: vec!["overlay.datapack".into()], ..Pack::empty("1.21.5").options },
        false => PackOptions::default(),
    };
    Some(
        Packs::open(names.iter().map(|name| PackSource::Path(folder.join(name))).collect(), options).unwrap(),
    )
}

fn parsed(packs: &Packs, registry: Registry, id: &str) -> Value {
    serde_json::from_slice(&packs.read(registry, id).unwrap().unwrap().bytes).unwrap()
}

#[test]
fn vanilla_loads_and_checks_without_a_warning() {
    for name in VANILLA {
        let Some(packs) = open(&[name]) else { return };
        let ids = packs.ids(Registry::NoiseSettings);
        assert_eq!(ids.len(), 7);
        for id in ids {
            assert!(load_terrain(&packs, &id).unwrap().warnings.is_empty(), "{name} {id}");
        }
        let overworld = load_terrain(&packs, "overworld").unwrap().settings.unwrap();
        assert!(overworld.aquifers_enabled);
        assert_eq!(packs.terrain("overworld").unwrap().terrain.veins.len(), 2);
        let diagnostics = packs.check();
        assert!(diagnostics.is_empty(), "{}", LoadError { diagnostics });
    }
}

#[test]
fn every_function_of_vanilla_comes_back_as_equal_json() {
    for name in VANILLA {
        let Some(packs) = open(&[name]) else { return };
        let assert_back = |request: Request, expected: &Value| {
            let loaded = packs.load(&request).unwrap();
            let again: Value = serde_json::from_str(&loaded.graph.to_json(loaded.roots[0])).unwrap();
            assert!(again == *expected, "{name} {request:?}");
        };
        for id in packs.ids(Registry::DensityFunction) {
            assert_back(request(&id), &parsed(&packs, Registry::DensityFunction, &id));
        }
        for id in packs.ids(Registry::NoiseSettings) {
            for (key, written) in
                parsed(&packs, Registry::NoiseSettings, &id)["noise_router"].as_object().unwrap()
            {
                assert_back(
                    Request { settings: Some(id.clone()), ..request(&format!("noise_router.{key}")) },
                    written,
                );
            }
        }
    }
}

#[test]
fn published_packs_load_and_come_back_as_the_same_graph() {
    for name in ["tectonic-3-fork", "no-caves", "overworldify", "revamped-floating-islands"] {
        let Some(packs) = open(&[VANILLA[0], name]) else { return };
        assert!(!packs.check().iter().any(Diagnostic::is_error), "{name}");
        for id in packs.ids(Registry::NoiseSettings) {
            load_terrain(&packs, &id).unwrap();
        }
        let is_its_own = |id: &String| packs.pack_of(Registry::DensityFunction, id).unwrap().ends_with(name);
        for id in packs.ids(Registry::DensityFunction).into_iter().filter(is_its_own) {
            let loaded = packs.load(&request(&id)).unwrap();
            let text = Root::Text { name: id, json: loaded.graph.to_json(loaded.roots[0]) };
            let again = packs.load(&Request { roots: vec![text], ..Request::default() }).unwrap();
            assert_eq!(listing(&again), listing(&loaded));
        }
    }
}

#[test]
fn a_pack_for_a_mod_is_refused_with_all_of_its_types() {
    let Some(packs) = open(&[VANILLA[0], "larion"]) else { return };
    let errors: Vec<_> = packs.check().into_iter().filter(Diagnostic::is_error).collect();
    let is_a_condition =
        |error: &Diagnostic| error.message == "unknown condition type `larion:somewhat_steep`";
    assert!(errors.iter().all(|error| error.code == "unregistered-type" || is_a_condition(error)));
    let types = "`larion:div`, `larion:flat_domain_warp`, `larion:signum`, `larion:sine`";
    assert!(errors[0].help.as_ref().unwrap().contains(types), "{}", errors[0]);
}

#[test]
fn a_pack_without_the_game_asks_for_it() {
    let Some(packs) = open(&["tectonic-3-fork"]) else { return };
    assert_eq!(only_error(load_terrain(&packs, "overworld")).code, "missing-vanilla");
}
