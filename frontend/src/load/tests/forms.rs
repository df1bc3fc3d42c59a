//! Files as people save them give the same graph as clean ones.

use super::*;

type Form = fn(&str) -> Vec<u8>;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// Each form, and whether the game's lenient reader and its strict reader take it.
const FORMS: &[(Form, bool, bool)] = &[
    (|text| format!("\u{feff}{text}").into(), true, true),
    (|text| text.replace('\n', "\r\n").into(), true, true),
    (|text| text.replace('\n', "\r").into(), true, true),
    (|text| text.replace("  ", "\t").into(), true, true),
    (|text| text.replace(['\n', ' '], "").into(), true, true),
    (
        |text| text.replacen('{', r#"{"": "why", "note": [null, {"é": "\ud83c\udf0d"}],"#, 1).into(),
        true,
        true,
    ),
    (
        |text| {
            text.replacen('{', r#"{"type": "t:overridden","#, usize::from(text.contains("\"add\""))).into()
        },
        true,
        true,
    ),
    (|text| text.replace("\"noise\"", r#""n\u006fise""#).into(), true, true),
    (|text| text.replace("\"add\"", "\"minecraft:add\"").replace("0.5", "5E-1").into(), true, true),
    (|text| format!("// above\n# too\n{}", text.replace(",\n", ", /* \" */ // }\n")).into(), true, false),
    (|text| text.replace('"', "'").into(), true, false),
    (|text| text.replace("\": ", "\" => ").replace(",\n", ";\n").into(), true, false),
    (|text| text.replacen('"', "", 2).into(), true, false),
    (|text| format!("{text} // below").into(), false, false),
    (|text| text.replace("\n}", ",\n}").into(), false, false),
    (|text| text.replace("  ", "\u{a0}").into(), false, false),
    (|text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes), false, false),
    (|text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes), false, false),
    (|text| utf16(text, u16::to_le_bytes), false, false),
];

#[test]
fn every_kind_of_file_reads_the_same_in_every_form() {
    for (game, is_strict) in [("1.21.5", false), (OLD, true), (MODERN, true)] {
        let [left, right] = if game == MODERN { ["left", "right"] } else { ["argument1", "argument2"] };
        let mut clean = Pack::new(game)
            .function("t:a", json!({"type": "add", left: noise("t:n", 0.5), right: "t:y"}))
            .settings(|file| file["noise_router"]["final_density"] = json!("t:a"));
        for bytes in clean.files.values_mut() {
            *bytes = format!("{:#}", serde_json::from_slice::<Value>(bytes).unwrap()).into();
        }
        let load = |pack: &Pack| {
            let loaded = load_terrain(&pack.open(), "t:s").unwrap_or_else(|error| panic!("{error}"));
            (format!("{}{:?}", listing(&loaded), loaded.settings), loaded.warnings)
        };
        let (expected, warnings) = load(&clean);
        assert!(warnings.is_empty(), "{}", warnings[0]);

        for (path, bytes) in &clean.files {
            for (index, &(form, lenient, strict)) in FORMS.iter().enumerate() {
                let mut pack = clean.clone();
                pack.files.insert(path.clone(), form(str::from_utf8(bytes).unwrap()));
                let (found, warnings) = load(&pack);
                assert_eq!(found, expected, "form {index} of {path}");
                let expected: &[_] =
                    if [lenient, strict][usize::from(is_strict)] { &[] } else { &["nonstandard-json"] };
                assert_eq!(codes(&warnings), expected, "form {index} of {path} in {game}");
            }
        }
    }
}

#[test]
fn numbers_and_ids_in_loose_forms_load_with_a_warning() {
    let pack = Pack::new(MODERN);
    for (loose, clean) in [(".5", "0.5"), ("+1", "1"), ("1.", "1"), ("007", "7"), ("t:y", "\"t:y\"")] {
        let [loose, clean] =
            [loose, clean].map(|input| pack.load(format!(r#"{{"type": "abs", "input": {input}}}"#)).unwrap());
        assert_eq!(listing(&loose), listing(&clean));
        assert_eq!(codes(&loose.warnings), ["nonstandard-json"]);
        assert!(serde_json::from_str::<Value>(&loose.graph.to_json(loose.roots[0])).is_ok());
    }
}

#[test]
fn the_files_that_a_load_read_give_the_same_graph_again() {
    let pack = Pack::new(MODERN).function("t:unreached", 1);
    let loaded = pack.load(noise("t:n", 1.0)).unwrap();
    assert_eq!(loaded.files.len(), 2);
    let again = Pack { files: loaded.files.clone(), ..pack }.open().load(&request("t:a")).unwrap();
    assert_eq!(listing(&again), listing(&loaded));
}
