//! Every block and biome comes back.

use fastanvil::CurrentJavaChunk;
use orogen::{Chunk, Options, Packs, Step};
use orogen_testkit::test_data;

use super::*;

/// A chunk as `fastanvil` unpacks it. That knows neither 26.3's names for two keys nor every biome, so the keys are
/// renamed for it, and the biomes' names are taken from the NBT.
struct Unpacked {
    raw: Nbt,
    chunk: CurrentJavaChunk,
}

impl Unpacked {
    fn new(bytes: &[u8]) -> Self {
        let mut raw = nbt(bytes);
        let is_26_3 = *at(&raw, "DataVersion") == Nbt::Int(5023);
        rename_keys(&mut raw, is_26_3);
        Self { chunk: fastnbt::from_bytes(&fastnbt::to_bytes(&raw).unwrap()).unwrap(), raw }
    }

    /// The section that has `y`, unpacked and raw.
    fn section(&self, y: i32) -> (&fastanvil::Section, &Nbt) {
        let raw =
            items(at(&self.raw, "sections")).iter().find(|raw| *at(raw, "Y") == Nbt::Byte((y >> 4) as i8));
        (self.chunk.sections.as_ref().unwrap().get_section_for_y(y as isize).unwrap(), raw.unwrap())
    }

    /// The states of the section that has `y`, in the game's order.
    fn states(&self, y: i32) -> Vec<String> {
        let (section, _) = self.section(y);
        let text = |block: &fastanvil::Block| match block.encoded_description().split_once('|').unwrap() {
            (id, "") => id.to_owned(),
            (id, properties) => format!("{id}[{properties}]"),
        };
        expand(
            section.block_states.palette().iter().map(text).collect(),
            section.block_states.try_iter_indices(),
            4096,
        )
    }

    fn biomes(&self, y: i32) -> Vec<String> {
        let (section, raw) = self.section(y);
        let palette = items(at(raw, "biomes.palette")).iter().map(|id| id.as_str().unwrap().to_owned());
        expand(palette.collect(), section.biomes.try_iter_indices(), 64)
    }

    fn state(&self, [x, y, z]: [i32; 3]) -> String {
        self.states(y).swap_remove((256 * (y & 15) + 16 * z + x) as usize)
    }
}

fn expand(palette: Vec<String>, indices: Option<impl Iterator<Item = usize>>, count: usize) -> Vec<String> {
    assert_eq!(std::collections::BTreeSet::from_iter(&palette).len(), palette.len(), "{palette:?}");
    assert_eq!(indices.is_some(), palette.len() > 1);
    let indices = indices.map_or(vec![0; count], Iterator::collect);
    assert_eq!(indices.len(), count);
    indices.into_iter().map(|index| palette[index].clone()).collect()
}

fn rename_keys(value: &mut Nbt, is_26_3: bool) {
    match value {
        Nbt::List(items) => items.iter_mut().for_each(|item| rename_keys(item, is_26_3)),
        Nbt::Compound(fields) => {
            for [new, old] in [["id", "Name"], ["properties", "Properties"]] {
                assert!(!fields.contains_key(if is_26_3 { old } else { new }));
                if let Some(field) = fields.remove(new) {
                    fields.insert(old.to_owned(), field);
                }
            }
            fields.values_mut().for_each(|field| rename_keys(field, is_26_3));
        }
        _ => {}
    }
}

fn assert_holds(bytes: &[u8], expected: &Chunk) {
    let found = Unpacked::new(bytes);
    let [x, z] = expected.position();
    let place = ["xPos", "zPos", "yPos"].map(|key| at(&found.raw, key).clone());
    assert_eq!(place, [x, z, expected.min_y() >> 4].map(Nbt::Int));
    assert_eq!(items(at(&found.raw, "sections")).len(), expected.sections().len());

    let mut to_update = Vec::new();
    for (layer, floor) in (expected.min_y()..).step_by(16).take(expected.sections().len()).enumerate() {
        for (index, state) in (0..).zip(found.states(floor)) {
            let block = [index % 16, floor + index / 256, index / 16 % 16];
            assert_eq!(state, expected.get(block).unwrap().as_str(), "{block:?} of {x},{z}");
        }
        for (index, biome) in found.biomes(floor).iter().enumerate() {
            let quart = index % 16 * (expected.height() as usize / 4) + 4 * layer + index / 16;
            assert_eq!(biome, &expected.biome_ids()[usize::from(expected.biomes().unwrap()[quart])]);
        }
        let marks = items(&items(at(&found.raw, "PostProcessing"))[layer])
            .iter()
            .map(|mark| mark.as_i64().unwrap() as i32);
        to_update.extend(marks.map(|mark| [mark & 15, floor + (mark >> 4 & 15), mark >> 8]));
    }
    to_update.sort_by_key(|&[x, y, z]| [z, x, y]);
    assert_eq!(to_update, expected.fluid_ticks());

    let Nbt::LongArray(longs) = at(&found.raw, "Heightmaps.WORLD_SURFACE") else { panic!("it is no array") };
    let heights = longs.iter().flat_map(|long| (0..7).map(move |place| (long >> (9 * place) & 511) as i32));
    assert_eq!(longs.len(), 37);
    assert!(heights.take(256).map(|height| height + expected.min_y()).eq(*expected.world_surface()));
}

/// Exports the five chunks around a corner of four regions, and compares them with the library's.
fn round_trip(pack: Option<&Path>, dimension: Option<&str>, regions: &str) {
    let folder = Folder::new();
    let mut command = folder.command("export save --radius 1 --center 0,-1 --seed -7");
    command.args(pack.iter().flat_map(|pack| [Path::new("--pack"), pack]));
    command.args(dimension.iter().flat_map(|dimension| ["--dimension", dimension]));
    let report = Ran(command.output().unwrap()).status(0).stderr();
    assert_mentions(&report, &["exported 5 chunks", "chunks/s", "none of the game's structures"]);

    let mut options = Options::default();
    options.dimension = dimension.map(str::to_owned);
    let terrain = Packs::open(pack).unwrap().dimension(&options).unwrap().terrain(Step::Terrain).unwrap();
    let mut filler = terrain.filler(-7);
    let chunks = chunks_in(&folder.path("save").join(regions));
    assert_eq!(Vec::from_iter(chunks.keys().copied()), [[-1, -1], [0, -2], [0, -1], [0, 0], [1, -1]]);
    for (position, bytes) in chunks {
        assert_holds(&bytes, &filler.chunk(position, Step::Terrain).unwrap());
    }
}

#[test]
fn of_the_embedded_pack() {
    round_trip(None, None, OVERWORLD);
}

#[test]
fn of_the_games_dimensions() {
    let Some(data) = test_data() else { return };
    for (pack, dimension, regions) in [
        ("vanilla-26.3", None, OVERWORLD),
        ("vanilla-26.2", Some("the_nether"), "dimensions/minecraft/the_nether/region"),
        ("vanilla-1.21.11", None, "region"),
        ("vanilla-1.21.11", Some("the_end"), "DIM1/region"),
    ] {
        round_trip(Some(&data.join("packs").join(pack)), dimension, regions);
    }
}

#[cfg(feature = "world")]
mod stored {
    use orogen::generators::Biome;
    use orogen::world::{World, WorldReader};

    use super::*;

    fn edit(folder: &Folder, edits: impl IntoIterator<Item = ([i32; 3], String)>) {
        let edits: Vec<_> = edits.into_iter().map(|(block, state)| (block, state.parse().unwrap())).collect();
        World::open(folder.path("world")).unwrap().set_blocks(&edits).unwrap();
    }

    #[test]
    fn with_edits_and_palettes_of_every_width() {
        let folder = Folder::new();
        folder.ok("world create world --generator minecraft_v2 --seed 3");
        // With air, the sections from y = 208 have 16, 17, 33, 257 and 1,025 states.
        let section = |(floor, states): (i32, i32)| {
            let block = move |index: i32| [index % 16, floor + index / 256, index / 16 % 16 - 16];
            (0..states).map(move |number| (block(3 * number), format!("t:b[m=a,n={number}]")))
        };
        edit(&folder, (208..).step_by(16).zip([15, 16, 32, 256, 1024]).flat_map(section));
        folder.ok("world export world save");

        let chunks = chunks_in(&folder.path("save").join(OVERWORLD));
        let stored = WorldReader::open(folder.path("world")).unwrap().chunk([0, -1]).unwrap().unwrap();
        assert_eq!(chunks.len(), 1);
        assert_holds(&chunks[&[0, -1]], stored.blocks());
    }

    #[test]
    fn of_a_built_in_generator_in_the_games_terms() {
        let folder = Folder::new();
        folder.ok("world create world --id valley");
        assert_mentions(&folder.fails(1, "world export world save"), &["generate some first"]);
        folder.ok("world generate world --radius 1 --center -11,-19");
        edit(
            &folder,
            [([0, 90, 0], "orogen:rose"), ([1, 90, 0], "orogen:poppy")].map(|(at, state)| (at, state.into())),
        );
        assert_mentions(&folder.run("world export world save --game 1.21").status(0).stderr(), &["void"]);

        let reader = WorldReader::open(folder.path("world")).unwrap();
        let chunks = chunks_in(&folder.path("save/region"));
        let mut blocks = BTreeMap::new();
        let mut biomes = BTreeMap::new();
        assert_eq!(chunks.len(), 6);
        for (position, bytes) in &chunks {
            let stored = reader.chunk(*position).unwrap().unwrap();
            let found = Unpacked::new(bytes);
            for floor in (-64..320).step_by(16) {
                for (index, state) in (0..).zip(found.states(floor)) {
                    let own = stored.blocks().get([index % 16, floor + index / 256, index / 16 % 16]);
                    let own = own.map_or("minecraft:air", |own| own.as_str()).to_owned();
                    assert!(*blocks.entry(own).or_insert_with(|| state.clone()) == state);
                }
                for (index, biome) in found.biomes(floor).into_iter().enumerate() {
                    let own =
                        stored.surface().unwrap().biomes()[index % 4 * 4 + 2 + 16 * (index / 4 % 4 * 4 + 2)];
                    assert_eq!(*biomes.entry(own).or_insert_with(|| biome.clone()), biome);
                }
            }
        }
        assert!(blocks.values().chain(biomes.values()).all(|id| id.starts_with("minecraft:")));
        for (own, games) in
            [("orogen:grass", "grass_block"), ("orogen:rose", "poppy"), ("minecraft:air", "air")]
        {
            assert_eq!(blocks[own], format!("minecraft:{games}"));
        }
        assert_eq!(
            [&biomes[&Biome::Plains], &biomes[&Biome::Mountains]],
            ["minecraft:plains", "minecraft:stony_peaks"]
        );

        // A second export follows the world.
        drop(reader);
        assert_mentions(
            &folder.run("world export world save --game 1.21").status(0).stderr(),
            &["6 stored before"],
        );
        edit(&folder, [([0, 90, 0], "gold_block".to_owned())]);
        folder.ok("world export world save --game 1.21");
        let chunks = chunks_in(&folder.path("save/region"));
        assert_eq!(
            (chunks.len(), &Unpacked::new(&chunks[&[0, 0]]).state([0, 90, 0])[..]),
            (6, "minecraft:gold_block")
        );
    }

    #[test]
    fn of_a_world_that_is_taller_than_the_overworld() {
        let folder = Folder::new();
        folder.world("pack", json!(1));
        let settings = "pack/data/minecraft/worldgen/noise_settings/overworld.json";
        folder.write(settings, String::from_utf8(folder.read(settings)).unwrap().replace(":32", ":512"));
        folder.ok("world create world --generator minecraft --pack pack");
        folder.ok("world generate world --radius 0");
        folder.ok("world export world save");

        let found = Unpacked::new(&chunks_in(&folder.path("save").join(OVERWORLD))[&[0, 0]]);
        assert_eq!([found.state([0, -1, 0]), found.state([0, 511, 0])], ["minecraft:air", "minecraft:stone"]);
        let file = folder.read("save/datapacks/orogen/data/orogen/dimension_type/tall.json");
        let tall: serde_json::Value = serde_json::from_slice(&file).unwrap();
        assert_eq!([&tall["min_y"], &tall["height"]], [-64, 576]);
    }
}
