use super::*;

const VERSION_JSON: &str = r#"{"id": "1.21.5", "pack_version": {"resource": 55, "data": 71}}"#;

#[test]
fn every_form_of_a_pack_has_the_same_files() {
    let files = [
        MCMETA_26_3,
        (A, "1"),
        ("data/t/worldgen/density_function/a/b-c.d.json", "2"),
        ("data/t/worldgen/density_function/a0.json", "3"),
        ("data/minecraft/worldgen/density_function/y.json", "4"),
        ("data/t/worldgen/noise/a.json", "{}"),
        ("data/t/dimension/d.json", "{}"),
        ("data/t/recipe/a.json", "{}"),
        ("data/minecraft/datapacks/x/data/t/worldgen/density_function/e.json", "5"),
    ];
    in_every_form(&files, |source| {
        let packs = open([source]);
        assert_eq!(packs.ids(Registry::DensityFunction), ["minecraft:y", "t:a", "t:a/b-c.d", "t:a0"]);
        assert_eq!([packs.ids(Registry::Noise), packs.ids(Registry::Dimension)], [["t:a"], ["t:d"]]);
        assert_eq!(["t:a", "t:a/b-c.d", "y", ":y"].map(|id| text(&packs, id)), ["1", "2", "4", "4"]);
        assert!(packs.read(Registry::DensityFunction, "t:../noise/a").is_none());
        assert!(packs.warnings().is_empty());
    });
}

#[test]
fn what_seems_meant_to_be_read_is_skipped_with_a_warning() {
    for (stray, named) in [
        ("t/worldgen/density_function/a copy.json", Some("a copy.json")),
        ("t/worldgen/density_function/B.json", Some("B.json")),
        ("t/worldgen/density_function/b.JSON", Some("b.JSON")),
        ("t/worldgen/density_function/b.json.txt", Some("b.json.txt")),
        ("t/worldgen/density_function/._a.json", Some("._a.json")),
        ("t/worldgen/density_function/é.json", Some("é.json")),
        ("t/worldgen/density_function/New folder/b.json", Some("New folder")),
        ("My/worldgen/density_function/b.json", Some("My")),
        ("t/worldgen/density_functions/b.json", Some("worldgen/density_function`")),
        ("t/density_function/b.json", Some("worldgen/density_function`")),
        ("t/world_gen/density_function/b.json", Some("`worldgen`")),
        ("t/worldgen/density_function/.DS_Store", None),
        ("t/worldgen/density_function/README.md", None),
    ] {
        in_every_form(&[MCMETA_26_3, (A, "1"), (&format!("data/{stray}"), "2")], |source| {
            let packs = open([source]);
            assert_eq!(packs.ids(Registry::DensityFunction), ["t:a"], "{stray}");
            assert_eq!(packs.warnings().len(), usize::from(named.is_some()), "{stray}");
            named.inspect(|name| assert_mentions(&packs.warnings()[0], &[name]));
        });
    }
}

#[test]
fn a_pack_is_found_in_a_sub_folder() {
    for root in ["My Pack v1.2", "a/b", "resourcepacks/terrain"] {
        let (mcmeta, a) = (format!("{root}/pack.mcmeta"), format!("{root}/{A}"));
        let wrapped =
            [(&*mcmeta, MCMETA_26_3.1), (&a, "1"), (&format!("__MACOSX/{a}"), ""), ("notes.txt", "")];
        let in_a_mod = [MCMETA_26_3, ("data/t/tags/block/x.json", "{}"), wrapped[0], wrapped[1]];
        for files in [wrapped, in_a_mod] {
            in_every_form(&files, |source| {
                let packs = open([source]);
                assert_eq!((text(&packs, "t:a").as_str(), warning_codes(&packs)), ("1", vec!["nested-pack"]));
                assert_mentions(&packs.warnings()[0], &[root, "game would not see"]);
            });
        }
    }
}

#[test]
fn a_pack_is_found_in_a_zip_inside_its_zip() {
    let inner = zip(&[MCMETA_26_3, (A, "1")]);
    let packs = open([archive("p", &[("Pack.ZIP", inner), ("unzip me.txt", Vec::new())])]);
    assert_eq!((text(&packs, "t:a").as_str(), warning_codes(&packs)), ("1", vec!["nested-pack"]));
}

#[test]
fn one_of_several_packs_in_an_archive_is_chosen_by_its_path() {
    let temporary = tempfile::tempdir().unwrap();
    let path = temporary.path().join("both.zip");
    fs::write(&path, zip(&[(&format!("low/{A}"), "1"), (&format!("high/{A}"), "2")])).unwrap();
    let refused = |path| refusal([PackSource::Path(path)], PackOptions::default());
    assert_mentions(refused(path.clone()), &["`high` and `low`", "both.zip/high"]);
    assert_eq!(text(&open([PackSource::Path(path.join("low"))]), "t:a"), "1");
    assert_mentions(refused(path.join("middle")), &["no such folder"]);
}

#[test]
fn odd_names_in_an_archive_are_read_with_a_warning() {
    for name in
        [A.replace('/', "\\"), format!("./{A}"), format!("/{A}"), format!(".\\{}", A.replace('/', "//"))]
    {
        let files =
            [MCMETA_26_3, ("data", ""), (&name, "1"), (&format!("../{B}"), "2"), (&format!("{B}/"), "")];
        let packs = open([archive("p", &files)]);
        assert_eq!(packs.ids(Registry::DensityFunction), ["t:a"]);
        assert_eq!((text(&packs, "t:a").as_str(), warning_codes(&packs)), ("1", vec!["archive-name"]));
    }
}

#[test]
fn an_archive_may_follow_a_launch_script() {
    let bytes = [b"#!/bin/sh\nexec java -jar $0\n".to_vec(), zip(&[MCMETA_26_3, (A, "1")])].concat();
    assert_eq!(text(&open([PackSource::Archive { name: "p".into(), bytes: bytes.into() }]), "t:a"), "1");
}

#[test]
fn client_and_server_jars_give_their_data_and_version() {
    let client = [("version.json", VERSION_JSON), (A, "1"), ("net/minecraft/Main.class", "")];
    let server = [
        ("version.json", VERSION_JSON.into()),
        ("META-INF/versions.list", "00ff\t1.21.5\tany/game.jar\r\n".into()),
        ("META-INF/versions/any/game.jar", zip(&client)),
        ("META-INF/libraries/other.jar", zip(&[(A, "2")])),
    ];
    for source in [archive("client", &client), archive("server", &server)] {
        let packs = open([source]);
        assert_eq!((text(&packs, "t:a"), packs.game().to_string()), ("1".into(), "1.21.5".into()));
        assert!(packs.warnings().is_empty());
    }
}

#[test]
fn a_server_that_patches_its_jar_asks_for_the_unpacked_one() {
    let files = [("META-INF/versions.list", "00\t26.3\t26.3/paper-26.3.jar"), ("META-INF/patches.list", "")];
    let error = refusal([archive("paper.jar", &files)], PackOptions::default());
    assert_mentions(error, &["first starts", "versions/26.3/paper-26.3.jar"]);
}

#[test]
fn what_is_not_a_pack_is_refused_with_a_way_out() {
    let temporary = tempfile::tempdir().unwrap();
    let root = temporary.path();
    folder(root, &[("p/pack.mcmeta", "{}"), (&format!("p/{A}"), "1"), ("zips/x.zip", ""), ("f.json", "1")]);
    let whole = zip(&[MCMETA_26_3, (A, "1")]);
    fs::write(root.join("half.zip"), &whole[..whole.len() / 2]).unwrap();
    for (path, part) in [
        ("absent", "cannot read"),
        ("half.zip", "cut short"),
        ("zips/x.zip", "not a zip"),
        ("zips", "x.zip"),
        ("p/data", "the folder that holds `data`"),
        ("p/pack.mcmeta", "the folder that holds this file"),
        ("f.json", "--function"),
    ] {
        assert_mentions(refusal([PackSource::Path(root.join(path))], PackOptions::default()), &[path, part]);
    }
    let both = ["absent", "half.zip"].map(|path| PackSource::Path(root.join(path)));
    assert_eq!(Packs::open(both.into(), PackOptions::default()).unwrap_err().diagnostics.len(), 2);
}

#[test]
fn damage_to_an_archive_gives_an_error_and_never_other_contents() {
    let whole = zip(&[MCMETA_26_3, (A, "123456")]);
    let mut errors = 0;
    for (index, bits) in (0..whole.len()).flat_map(|index| [(index, 1), (index, 0xff)]) {
        let mut bytes = whole.clone();
        bytes[index] ^= bits;
        let source = PackSource::Archive { name: "p".into(), bytes: bytes.into() };
        let packs = Packs::open(vec![source], PackOptions::default());
        match packs.ok().and_then(|packs| packs.read(Registry::DensityFunction, "t:a")?.ok()) {
            Some(file) => assert_eq!(file.bytes, b"123456", "byte {index}"),
            None => errors += 1,
        }
    }
    assert!(errors > 100, "{errors}");
}

#[test]
fn a_large_jar_is_opened_by_its_directory_alone() {
    let mut jar = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let filler = (0..20_000).map(|i| match i % 4 {
        0 => format!("net/minecraft/c{i}.class"),
        1 => format!("assets/minecraft/textures/t{i}.png"),
        2 => format!("data/minecraft/recipe/r{i}.json"),
        _ => format!("data/minecraft/worldgen/density_function/f{i}.json"),
    });
    for name in filler.chain(["version.json".to_owned()]) {
        jar.start_file(name, stored).unwrap();
        jar.write_all(format!("{VERSION_JSON:1500}").as_bytes()).unwrap();
    }
    let bytes = jar.finish().unwrap().into_inner();
    let start = zip::ZipArchive::new(Cursor::new(&bytes)).unwrap().central_directory_start();
    let directory = bytes.len() as u64 - start;
    assert!(start > 30_000_000);

    let packs = open([PackSource::Archive { name: "jar".into(), bytes: bytes.into() }]);
    let to_open = packs.archive_bytes_read();
    assert!((directory..directory + 100_000).contains(&to_open), "{to_open} for {directory}");
    assert_eq!((packs.ids(Registry::DensityFunction).len(), text(&packs, "f7").len()), (5_000, 1500));
    assert!((1500..20_000).contains(&(packs.archive_bytes_read() - to_open)));
}
