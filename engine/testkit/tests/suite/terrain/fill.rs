//! The fill against the plain one, and its heights and extents.

use std::collections::BTreeSet;
use std::ops::Range;

use orogen_frontend::density::graph::Era;
use orogen_frontend::dimension::Extent;
use orogen_frontend::terrain::{Step, TerrainGraph};
use orogen_generators::chunk::{BlockState, Chunk};
use orogen_generators::minecraft::{BlockOrder, HeightKind, Substance};
use orogen_runtime::{Hooks, Volume};
use orogen_testkit::setup::Setup;
use orogen_testkit::test_data;
use serde_json::{Value, json};

use super::world::{VERSIONS, Words, World, assert_blocks, states};
use crate::support::{MODERN, clamp, modern, noise, old};

/// The quickest back end that is switched on.
pub fn quickest() -> Setup {
    *Setup::defaults().last().expect("some back end is chosen")
}

/// Holds the fill of `chunks` to the plain one, and gives the ids that were seen.
pub fn assert_plain(
    world: &World,
    seed: i64,
    hooks: &Hooks,
    chunks: &[[i32; 2]],
    heights: Range<i32>,
) -> BTreeSet<String> {
    let level = Extent { min_y: heights.start, height: heights.len() as i32 };
    let world = World(TerrainGraph { level, ..world.0.clone() });
    let terrains = [world.plain_terrain(Setup { prune: false, ..quickest() }), world.terrain(quickest())];
    let [mut plain, mut fast] = terrains.map(|terrain| {
        let mut filler = terrain.filler(seed);
        filler.set_ore_veins(true);
        filler.set_hooks(hooks.clone());
        filler
    });
    let mut seen = BTreeSet::new();
    for &position in chunks {
        let chunk = fast.chunk(position, Step::Noise).unwrap();
        let plain_chunk = plain.chunk(position, Step::Noise).unwrap();
        let right: Vec<_> = states(&plain_chunk).map(BlockState::id).collect();
        let settings = world.settings();
        let what = format!(
            "{}, sea {} of {}, {position:?}",
            settings.game, settings.sea_level, settings.default_fluid
        );
        assert_blocks(&states(&chunk).map(BlockState::id).collect::<Vec<_>>(), &right, &what);
        assert_eq!(chunk.fluid_ticks(), plain_chunk.fluid_ticks(), "{what}");
        let afresh = Chunk::from_sections(position, chunk.min_y(), chunk.sections().to_vec()).unwrap();
        assert_eq!(chunk.ocean_floor(), afresh.ocean_floor(), "{what}");
        assert_eq!(chunk.world_surface(), afresh.world_surface(), "{what}");
        seen.extend(BTreeSet::from_iter(right).into_iter().map(str::to_owned));
    }
    seen
}

#[test]
fn aquifers_and_veins_follow_the_games_rules_in_every_version() {
    for game in VERSIONS {
        let chunks = [[0, 0], [1, 0], [-1, -1], [0, 1], [-700, 311], [1_800_000, -1_800_000]];
        let seen =
            assert_plain(&World::wild(game, 20, "minecraft:water"), 7, &Hooks::default(), &chunks, -80..80);
        // Air, stone, both fluids, and three blocks of each of two veins.
        assert_eq!(seen.len(), 10, "{game}: {seen:?}");
    }
}

#[test]
fn aquifers_follow_the_games_rules_for_any_sea() {
    let seas = [
        (63, "minecraft:water"),
        (-70, "minecraft:water"),
        (-54, "minecraft:water"),
        (-20, "minecraft:lava"),
        (-60, "minecraft:lava"),
        (30, "minecraft:air"),
        (200, "t:honey"),
    ];
    for (seed, (level, fluid)) in (0..).zip(seas) {
        for game in [VERSIONS[0], VERSIONS[1 + seed as usize % 3]] {
            assert_plain(
                &World::wild(game, level, fluid),
                seed,
                &Hooks::default(),
                &[[3, -2], [50, 9]],
                -80..80,
            );
        }
    }
}

#[test]
fn aquifers_follow_the_games_rules_in_a_shorter_dimension() {
    for game in VERSIONS {
        assert_plain(
            &World::wild(game, 20, "minecraft:water"),
            3,
            &Hooks::default(),
            &[[2, 2], [-9, 4]],
            -32..16,
        );
    }
}

#[test]
fn veins_follow_the_games_rules_for_infinities_and_nan() {
    let words = Words(Era::Old);
    let infinity = (0..4).fold(json!(1e6), |base, _| old::of("cube", base));
    let signed = |scale| words.op("mul", noise(scale, scale), infinity.clone());
    // Each infinity in a quarter of the blocks, and NaN in the rest.
    let odd = words.op("add", signed(2.0), signed(3.0));
    for entry in ["vein_toggle", "vein_ridged"] {
        let edit = |settings: &mut Value| settings["noise_router"][entry] = odd.clone();
        let world = World::wild_but(VERSIONS[1], 20, "minecraft:water", edit);
        let seen = assert_plain(&world, 7, &Hooks::default(), &[[0, 0], [5, -9]], -80..80);
        assert!(seen.contains("minecraft:tuff") && seen.contains("minecraft:granite"), "{entry}: {seen:?}");
    }
}

#[test]
fn vanillas_aquifers_and_veins_follow_the_games_rules() {
    let Some(data) = test_data() else { return };
    let chunks: Vec<_> = (0..24).map(|index| [index * 53 - 600, index * index % 97 * 11]).collect();
    for pack in ["vanilla-26.3", "vanilla-26.2"] {
        let world = World::vanilla(&data, pack, "minecraft:overworld");
        let seen = assert_plain(&world, 13579, &Hooks::default(), &chunks, -64..320);
        assert!(
            ["water", "lava", "tuff", "granite"].iter().all(|id| seen.contains(&format!("minecraft:{id}")))
        );
    }
}

#[test]
fn heights_and_substances_are_those_of_the_blocks_at_any_stride() {
    for (game, step) in VERSIONS.into_iter().zip([1, 3, 4, 7]).chain([(MODERN, 4), (MODERN, 21)]) {
        let mut filler = World::wild(game, 20, "minecraft:water").terrain(quickest()).filler(5);
        filler.set_ore_veins(false);
        let grid = Volume::new([-10, -90, 12], [7, 60, 6], [step, 3, step]).unwrap();
        let mut kinds = vec![Substance::Solid; grid.samples()];
        filler.substances(&grid, &mut kinds).unwrap();
        let [floors, surfaces] = [HeightKind::OceanFloor, HeightKind::WorldSurface].map(|kind| {
            let mut heights = [777; 42];
            filler.heights(kind, [-10, 12], [7, 6], step, &mut heights).unwrap();
            heights
        });
        for column in 0..42 {
            let [x, _, z] = grid.position([column % 7, 0, column / 7]);
            let (chunk, within) =
                (filler.blocks([x >> 4, z >> 4], None).unwrap(), ((x & 15) + 16 * (z & 15)) as usize);
            let heights = (chunk.ocean_floor()[within], chunk.world_surface()[within]);
            assert_eq!((floors[column], surfaces[column]), heights, "{game}, step {step}, {x},{z}");
            let at = |y: i32| chunk.get([x & 15, y, z & 15]).map_or(Substance::Air, Substance::of);
            assert_eq!(kinds[60 * column..][..60], (-90..90).step_by(3).map(at).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_fluid_that_can_flow_into_air_needs_a_tick() {
    let mut filler = World::wild(MODERN, 20, "minecraft:water").terrain(quickest()).filler(7);
    let mut exposed = 0;
    for chunk in (0..6).map(|x| filler.chunk([5 * x, 3], Step::Noise).unwrap()) {
        let ticks = chunk.fluid_ticks();
        assert!(ticks.iter().all(|&block| chunk.get(block).unwrap().is_fluid()));
        let blocks = (0..256).flat_map(|column| (-54..80).map(move |y| [column % 16, y, column / 16]));
        let fluids: Vec<_> = blocks.filter(|&block| chunk.get(block).unwrap().is_fluid()).collect();
        assert!(ticks.len() < fluids.len());
        for [x, y, z] in fluids {
            let beside = [[x - 1, y, z], [x + 1, y, z], [x, y, z - 1], [x, y, z + 1], [x, y - 1, z]];
            if beside.iter().any(|&block| chunk.get(block).is_some_and(BlockState::is_air)) {
                assert!(ticks.contains(&[x, y, z]), "{x},{y},{z} of {:?}", chunk.position());
                exposed += 1;
            }
        }
    }
    assert!(exposed > 0, "barriers leave few fluids exposed, but some");
    filler.set_fluid_ticks(false);
    assert!(filler.chunk([0, 3], Step::Noise).unwrap() == filler.blocks([0, 3], None).unwrap());
}

#[test]
fn indices_come_in_both_orders_from_fresh_and_from_changed_chunks() {
    let terrain = World::wild(VERSIONS[1], 20, "minecraft:water").terrain(quickest());
    let mut chunk = terrain.filler(7).blocks([1, 1], Some((-80, 192))).unwrap();
    let mut indices = vec![u16::MAX; 256 * 192];
    for _ in 0..2 {
        for order in [BlockOrder::Columns, BlockOrder::Sections] {
            terrain.write_indices(&chunk, order, &mut indices).unwrap();
            for (place, &index) in (0..).zip(&indices) {
                let block = match order {
                    BlockOrder::Columns => [place / 192 % 16, place % 192 - 80, place / 192 / 16],
                    _ => [place % 16, place / 256 - 80, place / 16 % 16],
                };
                assert_eq!(&terrain.block_states()[usize::from(index)], chunk.get(block).unwrap());
            }
        }
        chunk.set([3, 100, 4], &"tuff".parse().unwrap());
        chunk.compact();
    }
    assert!(terrain.write_indices(&chunk, BlockOrder::Columns, &mut indices[1..]).is_err());
    chunk.set([3, 0, 4], &"t:foreign".parse().unwrap());
    let error = terrain.write_indices(&chunk, BlockOrder::Columns, &mut indices).unwrap_err();
    assert!(error.to_string().contains("t:foreign"), "{error}");
}

#[test]
fn a_heightmap_finds_a_thin_shelf() {
    let y = modern::axis("y");
    let shelf = json!({
        "type": "range_choice", "input": y, "min_inclusive": 60, "max_exclusive": 64,
        "when_in_range": 1, "when_out_of_range": modern::op("sub", 10, y.clone()),
    });
    let world = World::new(MODERN, shelf, |settings| settings["sea_level"] = 70.into());
    for setup in Setup::spread() {
        let chunk = world.terrain(setup).filler(0).blocks([-1, 2], None).unwrap();
        assert_eq!((chunk.ocean_floor(), chunk.world_surface()), (&[64; 256], &[70; 256]), "{setup}");
    }
}

#[test]
fn empty_height_changes_no_block() {
    let density =
        modern::op("add", modern::op("sub", 64, modern::axis("y")), clamp(noise(1.0, 1.0), -1.0, 1.0));
    let [usual, tall] = [384, 2032].map(|height| {
        let shape = json!({"min_y": -64, "height": height});
        let world = World::new(MODERN, density.clone(), |settings| settings["noise"] = shape);
        world.terrain(quickest()).filler(1).blocks([4, 4], None).unwrap()
    });
    assert_eq!(usual.sections(), &tall.sections()[..24]);
    assert!(tall.sections()[9..].iter().all(|section| section.palette() == [BlockState::AIR]));
    assert_eq!(usual.ocean_floor(), tall.ocean_floor());
}

#[test]
fn a_chunk_has_the_dimensions_heights_and_ground_only_where_the_noise_reaches() {
    let cases = [
        ((0, 32), (-16, 64), 0..32),
        ((-16, 64), (0, 32), 0..32),
        ((0, 32), (16, 64), 16..32),
        ((0, 32), (32, 16), 0..0),
    ];
    for (game, ((min_y, height), dimension, solid)) in
        [MODERN, VERSIONS[1]].into_iter().flat_map(|game| cases.clone().map(|case| (game, case)))
    {
        let world = World::new(game, json!(1), |settings| {
            (settings["noise"]["min_y"], settings["noise"]["height"]) = (min_y.into(), height.into());
        });
        for setup in Setup::defaults() {
            let chunk = world.terrain(setup).filler(0).blocks([0, 0], Some(dimension)).unwrap();
            assert_eq!((chunk.min_y(), chunk.height()), dimension);
            let heights = dimension.0..dimension.0 + dimension.1 as i32;
            assert!(
                states(&chunk).zip(heights.cycle()).all(|(state, y)| state.is_solid() == solid.contains(&y))
            );
            assert_eq!(chunk.world_surface(), &[if solid.is_empty() { dimension.0 } else { solid.end }; 256]);
        }
    }
}

#[test]
fn zero_and_nan_are_open() {
    let nan = modern::of("sqrt", modern::op("sub", -100, modern::axis("y")));
    for (density, setup) in [json!(0), nan]
        .iter()
        .flat_map(|density| Setup::defaults().into_iter().map(move |setup| (density, setup)))
    {
        let chunk = World::new(MODERN, density.clone(), |_| ())
            .terrain(setup)
            .filler(0)
            .blocks([0, 0], None)
            .unwrap();
        let ids = [-80, -55, -54, 62, 63].map(|y| chunk.get([3, y, 3]).unwrap().id());
        assert_eq!(ids.map(|id| &id["minecraft:".len()..]), ["lava", "lava", "water", "water", "air"]);
        assert_eq!(chunk.ocean_floor(), &[-80; 256]);
    }
}

#[test]
fn old_surface_levels_are_interpolated_between_the_chunks_corners() {
    let words = Words(Era::Old);
    let level = words.op("mul", 50, noise(1.0, 0.0));
    let world = World::new(VERSIONS[1], json!(1), |settings| {
        settings["aquifers_enabled"] = true.into();
        settings["noise_router"]["preliminary_surface_level"] = level;
    });
    let mut filler = world.terrain(quickest()).filler(2);
    let [here, east, south] = [[0, 0], [1, 0], [0, 1]].map(|chunk| filler.ground_estimates(chunk).unwrap());
    assert!(here[0] != east[0] && here[0] != south[0]);
    assert_eq!([here[8], here[8 * 16]], [east, south].map(|next| (here[0] + next[0]).div_euclid(2)));
}

#[test]
fn a_chunk_that_cannot_exist_is_refused() {
    let mut filler = World::wild(MODERN, 20, "minecraft:water").terrain(quickest()).filler(0);
    let mut message = |position, dimension| filler.blocks(position, dimension).unwrap_err().to_string();
    assert!(message([i32::MAX, 0], None).contains("too far out"));
    assert!(message([0, 0], Some((8, 64))).contains("multiples of 16"));
    assert!(message([0, 0], Some((0, 1 << 20))).contains("at most 4096"));
    for far in [-(1 << 27) + 8, (1 << 27) - 9] {
        assert_eq!(filler.blocks([far, far], None).unwrap().position(), [far, far]);
    }
}
