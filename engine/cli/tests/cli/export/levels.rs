//! The fields of a save, its generators and its packs.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};

use orogen_testkit::test_data;

use super::*;

/// The path and type of every value. The keys of a block's properties are left out.
fn schema(value: &Nbt, path: &str, found: &mut BTreeSet<String>) {
    let kind = format!("{value:?}");
    found.insert(format!("{path}: {}", kind.split('(').next().unwrap()));
    match value {
        Nbt::List(items) => items.iter().for_each(|item| schema(item, &format!("{path}[]"), found)),
        Nbt::Compound(fields) => {
            for (key, field) in fields {
                schema(
                    field,
                    &format!("{path}.{}", if path.ends_with(".Properties") { "*" } else { key }),
                    found,
                );
            }
        }
        _ => {}
    }
}

fn schema_of<'a>(roots: impl IntoIterator<Item = &'a Nbt>) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    roots.into_iter().for_each(|root| schema(root, "", &mut found));
    found
}

/// Checks that the game has all of our fields, and returns those that only the game has.
#[track_caller]
fn lacking(ours: &BTreeSet<String>, games: &BTreeSet<String>) -> Vec<String> {
    assert_eq!(Vec::from_iter(ours.difference(games)), [""; 0], "the game has no such fields");
    games.difference(ours).cloned().collect()
}

fn dat(path: impl AsRef<Path>) -> Nbt {
    nbt(&gunzip(path.as_ref()))
}

fn export_vanilla(folder: &Folder, data: &Path, pack: &str, line: &str) {
    let mut command = folder.command(&format!("export {line} --radius 0 --seed 1 --pack"));
    Ran(command.arg(data.join("packs").join(pack)).output().unwrap()).status(0);
}

#[test]
fn files_have_the_fields_and_types_of_the_games_own() {
    let Some(data) = test_data() else { return };
    let truth = data.join("truth/anvil");
    let folder = Folder::new();

    export_vanilla(&folder, &data, "vanilla-26.2", "new --game 26.2");
    let [ours, games] =
        [folder.path("new"), truth.join("26.1.2")].map(|save| schema_of([&dat(save.join("level.dat"))]));
    assert_eq!(lacking(&ours, &games), [".Data.DataPacks.Disabled[]: String"]);
    let [ours, games] = [folder.path("new"), truth.join("26.1.2")]
        .map(|save| dat(save.join("data/minecraft/world_gen_settings.dat")));
    assert_eq!(schema_of([&ours]), schema_of([&games]));
    assert_eq!(at(&ours, "data.dimensions"), at(&games, "data.dimensions"));
    assert!(!folder.path("new/datapacks").exists());

    export_vanilla(&folder, &data, "vanilla-1.21.11", "old --game 1.21.4 --finished");
    let [ours, games] = [folder.path("old"), truth.join("1.21.4")].map(|save| dat(save.join("level.dat")));
    lacking(&schema_of([&ours]), &schema_of([&games]));
    for field in ["Version", "DataVersion", "version", "WorldGenSettings.seed", "WorldGenSettings.dimensions"]
    {
        assert_eq!(at(at(&ours, "Data"), field), at(at(&games, "Data"), field));
    }

    for (ours, games, optional) in [
        (format!("new/{OVERWORLD}"), format!("26.1.2/{OVERWORLD}/r.0.-1.mca.gz"), ".carving_mask: LongArray"),
        ("old/region".to_owned(), "1.21.1/r.0.0.mca.gz".to_owned(), ".isLightOn: Byte"),
    ] {
        let ours = nbt(&chunks_in(&folder.path(&ours))[&[0, 0]]);
        let mut region = fastanvil::Region::from_stream(Cursor::new(gunzip(&truth.join(games)))).unwrap();
        let mut games: Vec<_> = region.iter().map(|chunk| nbt(&chunk.unwrap().data)).collect();
        games.retain(|chunk| at(chunk, "Status") == at(&ours, "Status"));
        let mut lacking = lacking(&schema_of([&ours]), &schema_of(&games));
        lacking.retain(|field| field.matches('.').count() == 1 && !field.contains("[]"));
        assert_eq!(lacking, [optional]);
    }
}

#[test]
#[cfg(feature = "world")]
fn each_release_gets_its_own_layout() {
    let folder = Folder::new();
    folder.ok("world create lawn --generator test_flat_v1");
    folder.ok("world generate lawn --radius 0 --center -3,2");
    for (release, version, regions, spawn, status) in [
        ("1.21", 3953, "region", "SpawnY", "carvers"),
        ("1.21.8", 4440, "region", "SpawnY", "carvers"),
        ("1.21.9", 4554, "region", "spawn", "carvers"),
        ("1.21.11", 4671, "region", "spawn", "carvers"),
        ("26.1", 4786, OVERWORLD, "spawn", "carvers"),
        ("26.2", 4903, OVERWORLD, "spawn", "carvers"),
        ("26.3", 5023, OVERWORLD, "spawn", "terrain"),
    ] {
        folder.ok(&format!("world export lawn {release} --game {release} --name Łąka🌿"));
        let save = folder.path(release);
        let level = dat(save.join("level.dat"));
        let data = at(&level, "Data");
        let chunk = nbt(&chunks_in(&save.join(regions))[&[-3, 2]]);
        assert_eq!(
            [at(data, "DataVersion"), at(data, "Version.Id"), at(&chunk, "DataVersion")],
            [&Nbt::Int(version); 3]
        );
        let texts = [at(data, "Version.Name"), at(data, "LevelName"), at(&chunk, "Status")]
            .map(|text| text.as_str().unwrap());
        assert_eq!(texts, [release, "Łąka🌿", &format!("minecraft:{status}")]);
        match at(data, spawn) {
            Nbt::Int(y) => assert_eq!(*y, 0),
            spawn => assert_eq!(*at(spawn, "pos"), Nbt::IntArray(fastnbt::IntArray::new(vec![-40, 0, 40]))),
        }
        let generators = match regions {
            OVERWORLD => at(&dat(save.join("data/minecraft/world_gen_settings.dat")), "data").clone(),
            _ => at(data, "WorldGenSettings").clone(),
        };
        assert_eq!(
            at(&generators, "dimensions.minecraft:overworld.generator.type").as_str(),
            Some("minecraft:flat")
        );
    }
    for release in ["1.20.6", "26.4", "130"] {
        assert_mentions(
            &folder.fails(1, &format!("world export lawn bad --game {release}")),
            &["1.21 to 26.3"],
        );
    }
    assert!(!folder.path("bad").exists());
}

fn enabled(folder: &Folder, save: &str) -> Vec<String> {
    let level = dat(folder.path(save).join("level.dat"));
    items(at(&level, "Data.DataPacks.Enabled")).iter().map(|name| name.as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_saves_own_packs_make_the_same_terrain() {
    let folder = Folder::new();
    small_pack(&folder, "a/pack");
    folder.write("a/pack/data/t/function/hello.mcfunction", "say hello");
    // A pack of the same name with no `pack.mcmeta`, and an overlay that only an option switches on.
    let density = "data/t/worldgen/density_function/density.json";
    folder.write(&format!("b/pack/{density}"), "1");
    folder.write(&format!("b/pack/extra/{density}"), binary("sub", 5, coordinate("y")).to_string());
    // A download that has its pack in a folder.
    let mut zip = zip::ZipWriter::new(File::create(folder.path("download.zip")).unwrap());
    for (path, text) in
        [("pack.mcmeta", mcmeta(V26_3)), ("data/t/worldgen/density_function/one.json", "1".into())]
    {
        zip.start_file(format!("inner/{path}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();

    let packs = "--pack a/pack --pack b/pack --pack download.zip --overlay extra";
    folder.ok(&format!("export save --radius 0 --seed 9 {packs}"));
    let enabled = enabled(&folder, "save");
    assert_eq!(enabled, ["vanilla", "file/pack", "file/pack-2", "file/extra", "file/inner.zip"]);
    assert_eq!(folder.read("save/datapacks/pack/data/t/function/hello.mcfunction"), b"say hello");

    let copies = enabled[1..].join(" ").replace("file/", "--pack save/datapacks/");
    let report = folder.run(&format!("export again --radius 0 --seed 9 {copies}")).status(0).stderr();
    assert!(!report.contains("would not see"), "{report}");
    assert!(
        chunks_in(&folder.path("save").join(OVERWORLD)) == chunks_in(&folder.path("again").join(OVERWORLD))
    );
    let generators = dat(folder.path("save/data/minecraft/world_gen_settings.dat"));
    assert_eq!(*at(&generators, "data.seed"), Nbt::Long(9));
    assert_eq!(
        at(&generators, "data.dimensions.t:far/moon.generator.biome_source.biome").as_str(),
        Some("t:flats")
    );
}

#[test]
fn other_settings_replace_those_of_a_dimensions_file() {
    let folder = Folder::new();
    small_pack(&folder, "pack");
    let settings = folder.read("pack/data/minecraft/worldgen/noise_settings/overworld.json");
    folder.write("pack/data/t/worldgen/noise_settings/other.json", settings);
    folder.ok("export save --radius 0 --pack pack --dimension overworld --settings t:other");
    assert_eq!(enabled(&folder, "save"), ["vanilla", "file/pack", "file/orogen"]);
    let file = folder.read("save/datapacks/orogen/data/minecraft/dimension/overworld.json");
    assert_mentions(&String::from_utf8(file).unwrap(), &[r#""settings":"t:other""#]);
}

#[test]
fn the_embedded_pack_goes_without_the_nodes_that_the_game_lacks() {
    let folder = Folder::new();
    folder.ok("export save --radius 0");
    let generators = dat(folder.path("save/data/minecraft/world_gen_settings.dat"));
    let settings = at(&generators, "data.dimensions.minecraft:overworld.generator.settings");
    assert_eq!(settings.as_str(), Some("orogen:overworld"));
    assert_eq!(enabled(&folder, "save"), ["vanilla", "file/orogen"]);
    let mut folders = vec![folder.path("save/datapacks/orogen")];
    let mut files = 0;
    while let Some(next) = folders.pop() {
        for path in fs::read_dir(next).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                assert!(!fs::read_to_string(&path).unwrap().contains("value_noise"), "{path:?}");
                files += 1;
            }
        }
    }
    assert!(files > 50);
}

#[test]
#[cfg(feature = "world")]
fn a_stored_world_refers_to_no_file_that_it_lacks() {
    let folder = Folder::new();
    small_pack(&folder, "pack");
    folder.ok("world create world --generator minecraft_v2 --pack pack");
    folder.ok("world generate world --radius 0");
    let biome = |pack: &str| {
        String::from_utf8(folder.read(&format!("{pack}/data/t/worldgen/biome/flats.json"))).unwrap()
    };

    folder.ok("world export world alone");
    assert_mentions(&biome("alone/datapacks/orogen"), &[r#"[["minecraft:lake_lava_surface"]]"#]);
    folder.ok("world export world whole --pack pack");
    assert_eq!(biome("whole/datapacks/pack"), biome("pack"));

    folder.write("pack/data/t/worldgen/density_function/density.json", "1");
    assert_mentions(&folder.fails(1, "world export world other --pack pack"), &["density.json differs"]);
}
