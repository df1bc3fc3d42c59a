//! Worlds that earlier releases wrote. Neither the files nor what is expected of them may ever change.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::{block, digest, faults, generate, state};
use crate::generators::{Biome, MarkerKind, TestWorld};
use crate::world::connection::FILE;
use crate::world::{World, WorldReader};

/// The file, id, generator and digest. The digests are from a second decoder that follows the format's page.
const FORMAT_1: [[&str; 4]; 4] = [
    ["biome", "valley", "biome_v2", "7bb502de2f240307f52d56babe1dc866e7e35aa0ba503fc5afee5c19586e7b6c"],
    ["farm", "farm", "test_farm_v1", "7ef0a5f93b80b2afa524919df6b2e844cf12498fc945106f2fb4c80c6877cf2c"],
    [
        "pack-26.3",
        "pack-26.3",
        "minecraft",
        "30f18e00a8b72ac4d4ad3819b065de561664fb0a4bad6ee6d903b3c1e11956ad",
    ],
    [
        "pack-1.21.5",
        "pack-1.21.5",
        "minecraft",
        "88fcf3ee618a943cfe15e62b770f11fca63b87ea054c4282c339493ae97b0404",
    ],
];

/// The digest of a `minecraft_v2` world, from the same second decoder. The world has its own copy of the embedded
/// pack, and an edit in the chunk (-1, 0).
const FORMAT_2_DIGEST: &str = "70e1b991b03ef6ddfe9f4947313218fdaadd72fcf74f18ce76edca39e2631e79";

fn copy_of(format: u32, name: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let original =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("src/world/tests/format-{format}/{name}.sqlite"));
    fs::write(folder.path().join(FILE), fs::read(original).unwrap()).unwrap();
    folder
}

#[test]
fn format_1_opens_keeps_its_terrain_and_grows() {
    for [name, id, generator, expected] in FORMAT_1 {
        let folder = copy_of(1, name);
        assert_eq!(digest(&folder), expected, "{name}");
        let mut world = World::open(&folder).unwrap();
        assert_eq!([&world.info().id, world.info().generator.as_str()], [id, generator]);
        assert_eq!(block(&world, [-1, 20, 5]), state("furnace[lit=true]"));

        // Nobody edited the ground of this chunk, so new chunks must still fit it.
        let (stored, fresh) =
            (world.chunk([0, 0]).unwrap(), world.generator().worker().generate([0, 0]).unwrap());
        let below_edits = ..stored.blocks().sections().len() - 1;
        assert!(stored.blocks().sections()[below_edits] == fresh.blocks().sections()[below_edits], "{name}");
        assert!(stored.surface() == fresh.surface(), "{name}");

        assert_eq!(generate(&mut world, 1).generated, 3);
        world.set_blocks(&[([-1, 21, 5], state("torch"))]).unwrap();
        world.close().unwrap();
        assert_eq!(faults(&folder), [""; 0]);
        assert_eq!(WorldReader::open(&folder).unwrap().info().format, 1);
    }
}

#[test]
fn format_2_opens_keeps_its_terrain_and_grows() {
    let folder = copy_of(2, "dimension");
    assert_eq!(digest(&folder), FORMAT_2_DIGEST);
    let mut world = World::open(&folder).unwrap();
    assert_eq!(world.info().generator.as_str(), "minecraft_v2");
    assert_eq!(world.info().dimension.as_deref(), Some("orogen:overworld"));
    assert_eq!(block(&world, [-1, 20, 5]), state("furnace[lit=true]"));

    let stored = world.chunk([0, 0]).unwrap();
    assert!(stored.blocks().biomes().is_some());
    assert!(*stored == world.generator().worker().generate([0, 0]).unwrap());

    assert_eq!(generate(&mut world, 1).generated, 3);
    world.set_blocks(&[([-1, 21, 5], state("torch"))]).unwrap();
    world.close().unwrap();
    assert_eq!(faults(&folder), [""; 0]);
}

#[test]
fn format_1_keeps_its_meaning() {
    let folders = ["biome", "farm"].map(|name| copy_of(1, name));
    let [valley, farm] = folders.each_ref().map(|folder| WorldReader::open(folder).unwrap());
    assert_eq!(farm.info().settings, Some(TestWorld::find("test-farm").unwrap().settings));

    let wide_palette = valley.chunk([0, 0]).unwrap().unwrap();
    assert_eq!(wide_palette.blocks().get([11, 97, 2]), Some(&state("t:b[n=299]")));
    let camp = valley.chunk([-11, -19]).unwrap().unwrap();
    assert_eq!(
        (camp.markers()[0].kind, camp.markers()[0].position),
        (MarkerKind::GoblinCamp, [-168, 7, -296])
    );
    assert_eq!(camp.surface().unwrap().biomes()[0], Biome::Mountains);
}

#[test]
fn biomes_and_markers_keep_their_numbers() {
    use {Biome::*, MarkerKind::*};
    let biomes = [
        Ocean,
        FrozenOcean,
        Beach,
        StonyShore,
        Desert,
        Plains,
        Forest,
        CherryGrove,
        DeadForest,
        Savanna,
        Jungle,
        Tundra,
        Taiga,
        AutumnForest,
        Mountains,
        SnowyMountains,
    ];
    let kinds = [GoblinCamp, WizardTotem, Castle, GoblinGuard, WizardGuard, Turkey, LootChest];
    assert!(Biome::ALL.starts_with(&biomes) && MarkerKind::ALL.starts_with(&kinds));
    assert!(biomes.map(|biome| biome as usize).into_iter().eq(0..biomes.len()));
    assert!(kinds.map(|kind| kind as usize).into_iter().eq(0..kinds.len()));
}
