use orogen_testkit::test_data;

use super::*;

const OLD: &str = r#"{"type": "add", "argument1": 1, "argument2": 2}"#;
const MODERN: &str = r#"{"type": "minecraft:add", "left": 1, "right": 2}"#;

fn pack(name: &str, fields: &str, function: &str) -> PackSource {
    memory(name, &[("pack.mcmeta", &*format!(r#"{{"pack": {{{fields}}}}}"#)), (A, function)])
}

#[test]
fn the_format_is_held_against_the_files() {
    let sampler = r#"{"type": "weird_scaled_sampler"}"#;
    let select = r#"{"type": "interval_select", "input": {"type": "cache_once"}}"#;
    for (fields, function, expected, guessed) in [
        (r#""pack_format": 71"#, OLD, "1.21.5", false),
        (r#""pack_format": 71"#, "1", "1.21.5", false),
        (r#""pack_format": 71"#, select, "1.21.5", false),
        (r#""pack_format": 94.0"#, OLD, "1.21.11", false),
        (r#""pack_format": 15, "supported_formats": [15, 999]"#, OLD, "1.20", false),
        (r#""min_format": [107, 1], "max_format": 999"#, OLD, "26.2", false),
        (r#""min_format": 121, "max_format": 121"#, MODERN, "26.3", false),
        (r#""pack_format": 999"#, "1", "26.3", false),
        (r#""pack_format": 9"#, OLD, "1.18.2", false),
        (r#""pack_format": 9"#, r#"{"type": "spline", "spline": 1}"#, "1.21.11", true),
        (r#""pack_format": 8"#, sampler, "1.21.11", true),
        (r#""pack_format": 8"#, select, "26.2", true),
        (r#""pack_format": 8"#, r#"{"type": "slide", "argument": 1}"#, "1.18.2", true),
        (r#""pack_format": 48"#, MODERN, "26.3", true),
        (r#""pack_format": 121"#, OLD, "1.21.11", true),
        ("", OLD, "1.21.11", false),
        ("", "1", "26.3", false),
    ] {
        let packs = open([pack("p", fields, function)]);
        let found = (packs.game().to_string(), warning_codes(&packs).contains(&"guessed-game"));
        assert_eq!(found, (expected.into(), guessed), "{fields} {function}");
    }
    assert_eq!(open([]).game(), GameVersion::V26_3);
}

#[test]
fn the_user_beats_the_jar_which_beats_the_first_pack() {
    let version = r#"{"pack_version": {"resource_major": 75, "data_major": 94, "data_minor": 1}}"#;
    let jar = archive("jar", &[("version.json", version), (B, "1")]);
    let sources = vec![pack("p", r#""pack_format": 48"#, OLD), pack("q", r#""pack_format": 71"#, OLD), jar];
    assert_eq!(open(&sources[..2]).game().to_string(), "1.21");
    assert_eq!(open(&sources[..]).game(), GameVersion::V1_21_11);
    assert_eq!(Packs::open(sources, game("26.2")).unwrap().game(), GameVersion::V26_2);
}

#[test]
fn a_jar_of_an_unsupported_version_is_refused() {
    for (format, why) in
        [("6", "1.18.2"), (r#"{"data": 8}"#, "1.18.2"), (r#"{"data_major": 112}"#, "snapshots")]
    {
        let jar = archive("jar", &[("version.json", &*format!(r#"{{"pack_version": {format}}}"#)), (A, "1")]);
        assert_mentions(refusal([jar], PackOptions::default()), &["version.json", why]);
    }
}

#[test]
fn a_mix_of_eras_is_refused_with_what_to_pass() {
    let old = pack("old", r#""pack_format": 71, "supported_formats": [15, 999]"#, OLD);
    let new = pack("new", r#""pack_format": 121"#, MODERN);
    let error = refusal([new.clone(), old.clone()], PackOptions::default());
    assert_mentions(error, &["two eras", "`old`", "before 26.3", "in place of `new`", "1.21.5", "a.json"]);
    let error = refusal([old.clone(), new.clone()], PackOptions::default());
    assert_mentions(error, &["two eras", "`new` is written for the format of 26.3"]);
    assert_mentions(refusal([old], game("26.3")), &["--game", "1.21.5"]);

    let constants = open([new.clone(), pack("q", r#""pack_format": 71"#, "1")]);
    assert_eq!(warning_codes(&constants), ["pack-format"]);
    let mistaken = open([new, pack("q", r#""pack_format": 121"#, OLD)]);
    assert_eq!(mistaken.game(), GameVersion::V26_3);
}

#[test]
fn a_pack_mcmeta_is_read_as_people_save_it() {
    let clean = "{\"pack\": {\"pack_format\": 71},\n\"overlays\": {\"entries\": [{\"directory\": \"o\", \"formats\": 71}]}}";
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', " // why\n").replace("}]", "},]"),
        clean.replace('"', "'"),
        clean.replace("71", "\"71\""),
    ];
    for mcmeta in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let packs =
            open([memory("p", &[("pack.mcmeta", &mcmeta[..]), (A, b"1"), (&format!("o/{A}"), b"2")])]);
        assert_eq!((packs.game().to_string(), text(&packs, "t:a")), ("1.21.5".into(), "2".into()));
    }
    let cut = refusal([memory("p", &[("pack.mcmeta", &clean[..20])])], PackOptions::default());
    assert_eq!(cut.location.map(|at| (at.file, at.line)), Some(("pack.mcmeta".into(), 1)));
    assert_eq!(warning_codes(&open([archive("p", &[(A, "1")])])), ["no-mcmeta"]);
}

#[test]
fn a_pack_format_that_the_game_needs_must_be_a_number() {
    let range = r#""min_format": 71, "max_format": 121"#;
    for (format, version, warnings) in
        [("71", "1.21.5", 0), ("null", "1.21.5", 1), ("null", "26.2", 0), ("\"71\"", "26.2", 1)]
    {
        let source = pack("p", &format!(r#""pack_format": {format}, {range}"#), "1");
        let packs = Packs::open(vec![source], game(version)).unwrap();
        assert_eq!(warning_codes(&packs), vec!["bad-mcmeta"; warnings], "{format} in {version}");
    }
}

#[test]
fn published_packs_open_over_their_own_era_only() {
    let Some(data) = test_data() else { return };
    let source = |name: &str| PackSource::Path(data.join("packs").join(name));
    for version in ["1.21.11", "26.2", "26.3"] {
        let packs = open([source(&format!("vanilla-{version}"))]);
        assert_eq!((packs.game().to_string(), warning_codes(&packs)), (version.into(), vec![]));
        assert!(packs.has_vanilla());
    }
    for name in ["larion", "no-caves", "overworldify", "revamped-floating-islands", "tectonic-3-fork"] {
        let alone = open([source(name)]);
        assert!(alone.game() < GameVersion::V26_3 && !alone.has_vanilla(), "{name}");
        let stacked = open([source("vanilla-1.21.11"), source(name)]);
        assert!(
            warning_codes(&stacked).iter().all(|code| ["pack-format", "bad-mcmeta"].contains(code)),
            "{:?}",
            stacked.warnings()
        );
        assert_eq!(
            refusal([source("vanilla-26.3"), source(name)], PackOptions::default()).code,
            "mixed-eras"
        );
    }
}
