use super::*;

/// A pack whose `t:a` is the name of the layer that it is in.
fn layered(entries: &str) -> [(&str, String); 5] {
    [
        (
            "pack.mcmeta",
            format!(
                r#"{{"pack": {{"description": "", "pack_format": 71}}, "overlays": {{"entries": [{entries}]}}}}"#
            ),
        ),
        (A, "base".into()),
        ("one/data/t/worldgen/density_function/a.json", "one".into()),
        ("Two.x/data/t/worldgen/density_function/a.json", "two".into()),
        ("Two.x/data/t/worldgen/density_function/b.json", "two".into()),
    ]
}

fn overlays(names: &[&str]) -> PackOptions {
    PackOptions { overlays: names.iter().map(|&name| name.into()).collect(), ..PackOptions::default() }
}

#[test]
fn the_later_pack_wins_and_is_named() {
    let packs = open([memory("p", &[(A, "1"), (B, "1")]), archive("q", &[MCMETA_26_3, (A, "2")])]);
    let file = PackFile { pack: "q".into(), path: A.into(), bytes: b"2".into() };
    assert_eq!(packs.read(Registry::DensityFunction, "t:a").unwrap().unwrap(), file);
    assert_eq!(packs.pack_of(Registry::DensityFunction, "t:b"), Some("p"));
}

#[test]
fn a_jar_on_top_of_a_pack_draws_a_warning() {
    let jar = archive("jar", &[("version.json", r#"{"pack_version": {"data_major": 121}}"#), (A, "1")]);
    let pack = memory("p", &[(A, "2")]);
    assert!(open([jar.clone(), pack.clone()]).warnings().is_empty());
    assert_eq!(warning_codes(&open([pack, jar])), ["pack-order"]);
}

#[test]
fn an_overlay_applies_when_its_range_has_the_games_format() {
    for (range, inside, outside) in [
        (r#""formats": 71"#, &["1.21.5"][..], &["1.21.4", "1.21.6"][..]),
        (r#""formats": [48, 94]"#, &["1.21", "1.21.11"], &["1.20.6", "26.1"]),
        (
            r#""formats": {"min_inclusive": 1, "max_inclusive": 26}"#,
            &["1.20.2", "1.20.4"],
            &["1.20.1", "1.21"],
        ),
        (r#""min_format": [94, 1], "max_format": 101"#, &["1.21.11", "26.1"], &["94.0", "26.2"]),
        (r#""min_format": [88], "max_format": [94, 0]"#, &["1.21.9", "94.0"], &["1.21.8", "1.21.11"]),
        (r#""formats": [71, 81], "min_format": 80, "max_format": 88"#, &["1.21.5", "1.21.9"], &["1.21.11"]),
    ] {
        let entry = format!(r#"{{"directory": "one", {range}}}"#);
        for (versions, expected) in [(inside, "one"), (outside, "base")] {
            for version in versions {
                let packs = Packs::open(vec![memory("p", &layered(&entry))], game(version)).unwrap();
                assert_eq!(text(&packs, "t:a"), expected, "{range} in {version}");
            }
        }
    }
}

#[test]
fn later_overlays_win_and_chosen_ones_win_over_those() {
    let entries =
        ["one", "Two.x", "absent"].map(|name| format!(r#"{{"directory": "{name}", "formats": 71}}"#));
    let entries = entries.join(",");
    let files = layered(&entries);
    in_every_form(&files.each_ref().map(|(path, text)| (*path, text.as_str())), |source| {
        for (chosen, expected) in [(&[][..], "two"), (&["one/"], "one"), (&["one", "./Two.x"], "two")] {
            let packs = Packs::open(vec![source.clone()], overlays(chosen)).unwrap();
            assert_eq!(text(&packs, "t:a"), expected);
            assert_eq!(
                packs.read(Registry::DensityFunction, "t:b").unwrap().unwrap().path,
                format!("Two.x/{B}")
            );
            assert!(packs.warnings().is_empty());
        }
        for unknown in ["three", "..", "", "one/data"] {
            assert_mentions(refusal([source.clone()], overlays(&[unknown])), &["`Two.x` and `one`"]);
        }
    });
}

#[test]
fn a_pack_may_have_all_its_terrain_in_overlays() {
    let [mcmeta, _, one, ..] = layered(r#"{"directory": "one", "formats": 71}"#);
    let packs = open([archive("p", &[mcmeta, one, ("one/pack.mcmeta", "{}".into())])]);
    assert_eq!((text(&packs, "t:a").as_str(), warning_codes(&packs)), ("one", vec![]));
}

#[test]
fn a_malformed_overlay_is_ignored_with_a_warning() {
    for entry in [r#"{"directory": "one"}"#, r#"{"directory": "../p/one", "formats": 71}"#, r#""one""#] {
        let packs = open([memory("p", &layered(entry))]);
        assert_eq!((text(&packs, "t:a").as_str(), warning_codes(&packs)), ("base", vec!["bad-overlay"]));
    }
}

#[test]
fn an_absent_overlay_draws_a_warning_only_if_a_folder_looks_like_it() {
    for (name, warnings) in [("One", 1), ("two_x", 1), ("one2", 0)] {
        let packs = open([memory("p", &layered(&format!(r#"{{"directory": "{name}", "formats": 71}}"#)))]);
        assert_eq!((text(&packs, "t:a").as_str(), packs.warnings().len()), ("base", warnings), "{name}");
    }
}

#[test]
fn a_mods_node_in_an_overlay_points_to_the_overlay_without_it() {
    let mcmeta =
        r#"{"pack": {"pack_format": 71}, "overlays": {"entries": [{"directory": "mod", "formats": 71}]}}"#;
    let (modded, plain) = (format!("mod/{A}"), format!("plain/{A}"));
    let files = [("pack.mcmeta", mcmeta), (&modded, r#"{"type": "t:config"}"#), (&plain, "1")];
    let errors = open([memory("p", &files)]).check();
    assert_mentions(&errors[0], &["t:config", "`--overlay plain`"]);
}

#[test]
fn a_filter_hides_files_of_earlier_packs_only() {
    let other = "data/other/worldgen/density_function/a.json";
    for (block, left, warnings) in [
        (r#"{"namespace": "^t$"}"#, &["other:a"][..], 0),
        (r#"{"path": "worldgen/density_function/a\\.json"}"#, &["t:b"], 0),
        (r#"{"namespace": "oth", "path": "/a"}"#, &["t:a", "t:b"], 0),
        // One pattern may match the namespace, and another the path.
        (r#"{"namespace": "oth", "path": "/b"}, {"namespace": "^t$", "path": "/a"}"#, &[], 0),
        (r#"{"namespace": "oth", "path": "/a"}, {"path": "recipe/.*"}"#, &["t:b"], 0),
        ("{}", &[], 0),
        (r#"{"path": "("}, 7"#, &["other:a", "t:a", "t:b"], 2),
    ] {
        let mcmeta = format!(r#"{{"pack": {{"pack_format": 121}}, "filter": {{"block": [{block}]}}}}"#);
        let filtering = [("pack.mcmeta", &*mcmeta), ("data/t/worldgen/noise/a.json", "{}")];
        let packs = open([memory("p", &[(A, "1"), (B, "1"), (other, "1")]), memory("q", &filtering)]);
        assert_eq!(packs.ids(Registry::DensityFunction), left, "{block}");
        assert_eq!((packs.contains(Registry::Noise, "t:a"), packs.warnings().len()), (true, warnings));
    }
}

#[test]
fn an_absence_is_explained() {
    let why = |packs: &Packs, id| packs.explain_absence(Registry::DensityFunction, id);
    let hiding = memory("q", &[("pack.mcmeta", r#"{"filter": {"block": [{}]}}"#)]);
    let packs = open([memory("p", &layered("")), hiding]);
    assert_mentions(why(&packs, "t:a").unwrap(), &["filter", "`q`"]);
    assert_mentions(why(&packs, "t:b").unwrap(), &["--overlay Two.x"]);
    assert_mentions(why(&packs, "y").unwrap(), &["vanilla data was not given", "--pack", "1.21.5.jar"]);
    assert_eq!(why(&packs, "t:c"), None);

    let early =
        open([archive("1.19.2.jar", &[("version.json", r#"{"pack_version": {"data": 10}}"#), (A, "1")])]);
    assert_mentions(why(&early, "y").unwrap(), &["data generator"]);
}

#[test]
fn a_mods_change_to_terrain_draws_a_warning_and_its_other_changes_do_not() {
    for (folder, kind, codes) in [
        ("lithostitched/worldgen_modifier/deep", "lithostitched:wrap_noise_router", &["not-applied"][..]),
        ("lithostitched/worldgen_modifier", "lithostitched:add_features", &[]),
        ("neoforge/biome_modifier", "neoforge:remove_carvers", &["not-applied"]),
        ("neoforge/biome_modifier", "neoforge:add_spawns", &[]),
        ("biolith", "", &["not-applied"]),
    ] {
        let path = format!("data/t/{folder}/m.json");
        let modifier = format!(r#"{{"type": "{kind}"}}"#);
        in_every_form(&[MCMETA_26_3, (&path, &modifier)], |source| {
            assert_eq!(warning_codes(&open([source])), codes, "{folder} {kind}");
        });
    }
}

#[test]
fn overlays_that_only_a_mod_loader_lists_are_known_until_they_are_chosen() {
    let mcmeta = r#"{"pack": {"pack_format": 121},
        "fabric:overlays": {"entries": [{"directory": "tall"}, {"directory": "loot"}, {"directory": "gone"}]}}"#;
    let tall = format!("tall/{A}");
    let source = memory("p", &[("pack.mcmeta", mcmeta), (A, "1"), (&tall, "2"), ("loot/data/t/x.json", "3")]);
    assert_eq!(open([source.clone()]).overlays_for_mods(), ["tall"]);
    let chosen = PackOptions { overlays: vec!["tall".into()], ..PackOptions::default() };
    assert!(Packs::open(vec![source], chosen).unwrap().overlays_for_mods().is_empty());
}
