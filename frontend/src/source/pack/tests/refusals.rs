//! Packs that the game would not take, and downloads that are no packs and load all the same.

use super::*;

/// The messages about a zip whose `pack.mcmeta` has these fields in `pack`, and these overlays.
fn complaints(version: &str, fields: &str, overlays: &[&str]) -> Vec<String> {
    let entries: Vec<_> =
        overlays.iter().map(|fields| format!(r#"{{"directory": "o", {fields}}}"#)).collect();
    let mcmeta = format!(r#"{{"pack": {{{fields}}}, "overlays": {{"entries": [{}]}}}}"#, entries.join(","));
    let packs =
        Packs::open(vec![archive("p", &[("pack.mcmeta", &*mcmeta), (A, "1")])], game(version)).unwrap();
    let warnings = packs.warnings().iter().filter(|warning| warning.code != "pack-format");
    warnings.map(|warning| warning.message.clone()).collect()
}

#[track_caller]
fn assert_complaint(found: &[String], expected: Option<&str>) {
    assert_eq!(found.len(), usize::from(expected.is_some()), "{found:?}, and not {expected:?}");
    expected.inspect(|words| assert_mentions(&found[0], &[words]));
}

#[test]
fn a_packs_formats_are_held_to_the_rules_of_the_game() {
    let both = r#""pack_format": 48, "min_format": 48, "max_format": 121"#;
    for (version, fields, expected) in [
        ("26.3", r#""min_format": [121, 0], "max_format": 999, "pack_format": 121"#, None),
        ("26.3", r#""pack_format": 71"#, None),
        ("26.3", r#""pack_format": 71, "supported_formats": [48, 81]"#, None),
        ("26.3", &format!(r#"{both}, "supported_formats": [48, 121]"#), None),
        ("26.3", &format!(r#"{both}, "supported_formats": [48, 81]"#), None),
        ("26.3", &format!(r#"{both}, "supported_formats": [41, 121]"#), Some("disagrees")),
        ("26.3", both, Some("needs `supported_formats`")),
        (
            "26.3",
            r#""min_format": 48, "max_format": 121, "supported_formats": [48, 121]"#,
            Some("`pack_format`"),
        ),
        ("26.3", r#""min_format": 88, "max_format": 121, "supported_formats": [88, 121]"#, Some("only for")),
        ("26.3", r#""pack_format": 121"#, Some("above 81 needs")),
        ("26.3", r#""pack_format": 15, "supported_formats": [15, 999]"#, Some("reaches above 81")),
        ("26.3", r#""pack_format": 9, "supported_formats": [9, 71]"#, Some("at least 15")),
        ("26.3", r#""pack_format": 71, "min_format": 121"#, Some("needs `max_format`")),
        ("26.3", r#""min_format": 121, "max_format": 107"#, Some("is above")),
        ("26.3", r#""min_format": "121", "max_format": 121"#, Some("is no format")),
        ("26.3", r#""min_format": 107, "max_format": 121, "pack_format": 94"#, Some("outside")),
        ("1.21.5", r#""pack_format": 15, "supported_formats": [15, 999]"#, None),
        ("1.21.5", r#""pack_format": 71, "supported_formats": [15, 48]"#, Some("outside")),
        ("1.21.5", r#""pack_format": 71, "supported_formats": [71, 48]"#, Some("is no range")),
        ("1.21.5", r#""pack_format": 71 /* why */"#, Some("a comment")),
    ] {
        assert_complaint(&complaints(version, &format!(r#""description": "", {fields}"#), &[]), expected);
    }
    for (description, expected) in
        [("null", Some("lacks")), ("7", Some("no text")), (r#"[{"text": ""}]"#, None)]
    {
        let fields = format!(r#""description": {description}, "pack_format": 9"#);
        assert_complaint(&complaints("1.18.2", &fields, &[]), expected);
    }
}

#[test]
fn overlays_are_held_to_them_together() {
    let new = r#""min_format": 121, "max_format": 121"#;
    let both = r#""min_format": 121, "max_format": 121, "formats": 121"#;
    let old = r#""formats": [48, 71]"#;
    for (version, overlays, expected) in [
        ("26.3", &[new][..], None),
        ("26.3", &[old, both], None),
        ("26.3", &[both], Some("only for")),
        ("26.3", &[old, new], Some("needs `formats`")),
        ("26.3", &[r#""formats": [48, 999]"#], Some("reaches above 81")),
        ("1.21.5", &[old, both], None),
        ("1.21.5", &[new], Some("needs `formats`")),
        ("1.20.1", &[new], None),
    ] {
        assert_complaint(&complaints(version, r#""description": "", "pack_format": 71"#, overlays), expected);
    }
}

#[test]
fn one_entry_can_spoil_an_archive_for_the_game() {
    /// Offsets in a record of the zip's directory.
    const FLAGS: usize = 8;
    const METHOD: usize = 10;
    const NAME: usize = 46;
    for (offset, byte, words) in [(FLAGS, 1, "encrypted"), (METHOD, 12, "Deflate"), (NAME, 0xe9, "not UTF-8")]
    {
        let mut bytes = zip(&[MCMETA_26_3, (A, "1"), ("notes.txt", "")]);
        let record = bytes.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
        bytes[record + offset] = byte;
        let packs = open([PackSource::Archive { name: "p".into(), bytes: bytes.into() }]);
        assert_eq!((text(&packs, "t:a").as_str(), warning_codes(&packs)), ("1", vec!["archive-refused"]));
        assert_mentions(&packs.warnings()[0], &[words, "otes.txt"]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_anywhere_in_a_folder_spoils_it_for_the_game() {
    let temporary = tempfile::tempdir().unwrap();
    let source = folder(temporary.path(), &[MCMETA_26_3, (A, "1"), ("docs/a.txt", "")]);
    assert!(open([source.clone()]).check().is_empty());
    std::os::unix::fs::symlink("a.txt", temporary.path().join("docs/b.txt")).unwrap();
    assert_mentions(&open([source]).check()[0], &["symbolic-link", "docs/b.txt"]);
}

#[test]
fn a_mod_needs_no_pack_mcmeta() {
    for manifest in ["fabric.mod.json", "quilt.mod.json", "META-INF/neoforge.mods.toml"] {
        in_every_form(&[(manifest, ""), (A, "1")], |source| assert!(open([source]).warnings().is_empty()));
    }
}

#[test]
fn an_error_in_a_nested_pack_names_a_path_that_exists() {
    let temporary = tempfile::tempdir().unwrap();
    let inner = format!("packs/inner/{A}");
    let files = [MCMETA_26_3, ("packs/inner/pack.mcmeta", MCMETA_26_3.1), (&inner, "{")];
    let found = open([folder(temporary.path(), &files)]).check();
    assert_eq!(found.len(), 2);
    for found in found {
        assert!(Path::new(&found.location.as_ref().unwrap().path()).exists(), "{found}");
    }
}

#[test]
fn spigots_list_of_jars_is_read() {
    let inner = zip(&[("version.json", r#"{"pack_version": {"data": 71}}"#), (A, "1")]);
    for line in ["00ff *spigot-1.21.5.jar\n", "00ff  spigot-1.21.5.jar\r\n"] {
        let files =
            [("META-INF/versions.list", line.into()), ("META-INF/versions/spigot-1.21.5.jar", inner.clone())];
        assert_eq!(text(&open([archive("spigot.jar", &files)]), "t:a"), "1");
    }
}

#[test]
fn the_data_generators_reports_load_from_any_folder_on_the_way() {
    for (reports, version) in [("reports/worldgen/minecraft", "1.18.2"), ("reports/minecraft", "1.19")] {
        let temporary = tempfile::tempdir().unwrap();
        let generated = temporary.path().join("generated");
        let function = format!("{reports}/worldgen/density_function/y.json");
        let dimension = format!("{reports}/dimension/overworld.json");
        folder(
            &generated,
            &[(&function, "7"), (&dimension, "{}"), ("data/minecraft/tags/blocks/a.json", "{}")],
        );
        for top in generated.join(reports).ancestors().take_while(|top| top.starts_with(temporary.path())) {
            let packs = open([PackSource::Path(top.into())]);
            let file = packs.read(Registry::DensityFunction, "y").unwrap().unwrap();
            assert_eq!((file.bytes, top.join(file.path)), (b"7".into(), generated.join(&function)));
            assert_eq!((packs.game().to_string(), warning_codes(&packs)), (version.into(), vec![]));
            assert!(packs.ids(Registry::Dimension).is_empty());
            assert_eq!(packs.has_tag(TagKind::Block, "a"), top == generated);
        }
    }
}

#[test]
fn a_pack_that_stands_alone_is_warned_of_above_the_game() {
    let landforms = ["badlands", "iceberg"]
        .map(|kind| ["surface", "pillar", "pillar_roof"].map(|part| format!("{kind}_{part}")));
    let others = ["surface", "surface_secondary", "clay_bands_offset", "soul_sand_layer"].map(str::to_owned);
    let paths: Vec<_> =
        landforms.iter().flatten().chain(&others).map(|id| Registry::Noise.path(id)).collect();
    let files: Vec<_> = paths.iter().map(|path| (path.as_str(), "{}")).collect();
    let game = memory("game", &[&files[..], &[("version.json", r#"{"pack_version": 121}"#)]].concat());
    let alone = memory("alone", &files[..9]);
    assert_eq!(warning_codes(&open([game.clone(), alone.clone()])), ["pack-order"]);
    assert!(open([alone, game.clone()]).warnings().is_empty());
    assert!(open([game, memory("one", &files[..1])]).warnings().is_empty());
}

#[test]
fn the_game_lacks_orogens_own_node_type() {
    let files = [MCMETA_26_3, (A, r#"{"type": "orogen:value_noise", "name": "a", "period": 8}"#)];
    assert_mentions(&open([archive("p", &files)]).check()[0], &["game-refuses", "orogen:value_noise"]);
    assert!(open([memory("p", &files)]).check().is_empty());
}
