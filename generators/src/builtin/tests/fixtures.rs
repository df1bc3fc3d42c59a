//! The test worlds.

use serde_json::json;

use super::support::GeneratorId::{TestBridgeV1, TestFarmV1, TestFlatV1, TestParkourV1};
use super::support::*;
use crate::builtin::TestWorld;

/// The heights of the columns along x.
fn profile(world: &mut World, xs: std::ops::RangeInclusive<i32>, z: i32) -> Vec<i32> {
    xs.map(|x| world.spot([x, z]).top()).collect()
}

/// Whether a player gets from `x` to `to` along the rows `zs`.
fn passes(world: &mut World, [x, to]: [i32; 2], zs: [i32; 2]) -> bool {
    let reached = world.walk([x, 0, zs[0]], [x.min(to), zs[0]], [x.max(to), zs[1]]);
    reached.iter().any(|place| place[0] == to)
}

#[test]
fn test_worlds_ignore_the_seed_and_have_the_stated_settings() {
    let settings = json!({
        "mob_spawning": "no_mobs", "mob_despawning": "never", "inventory_on_death": "keep_all",
        "dungeon_rifts": "never", "building_allowed": true, "friction": {"ground": 11.0, "air": 1.9},
        "atmosphere": "overworld",
    });
    let names = ["test-flat", "test-bridge", "test-parkour", "test-farm"];
    for (name, id) in names.into_iter().zip([TestFlatV1, TestBridgeV1, TestParkourV1, TestFarmV1]) {
        let world = TestWorld::find(name).unwrap();
        assert_eq!((world.generator, id.test_world()), (id, Some(world)));
        assert_eq!(json!(world.settings), settings);
        for at in Area::around([1, 0], 1).chunks() {
            assert_eq!(worker(id, 1).generate(at), worker(id, -99).generate(at));
        }
    }
}

#[test]
fn the_flat_test_world_is_grass_alone() {
    let mut world = World::new(TestFlatV1, 0);
    for at in lattice(3, 1).into_iter().chain(lattice(2, 1_000_000)) {
        assert!(spots(world.chunk(at)).all(|spot| spot.top() == 0 && spot.cover() == Block::Grass), "{at:?}");
    }
}

#[test]
fn the_trench_can_be_crossed_only_on_the_walkway() {
    let mut world = World::new(TestBridgeV1, 0);
    for z in [-5000, -1, 0, 7, 9, 15, 16, 5000] {
        assert_eq!(profile(&mut world, 15..=32, z), [&[0], &[-4 * 2; 16][..], &[0]].concat(), "{z}");
        assert_eq!([[16, -9, z], [15, -3, z], [32, -3, z]].map(|at| world.block(at)), [Block::Stone; 3]);
    }
    assert_eq!(profile(&mut world, 15..=32, 8), [0; 18]);
    assert_eq!(world.block([20, -2, 8]), Block::Air);
    assert!(passes(&mut world, [8, 40], [-24, 40]) && passes(&mut world, [40, 8], [8, 8]));
    world.remove([24, -1, 8]);
    assert!(!passes(&mut world, [8, 40], [-24, 40]) && !passes(&mut world, [40, 8], [-24, 40]));
}

#[test]
fn the_parkour_course_has_every_obstacle() {
    let world = &mut World::new(TestParkourV1, 0);
    assert_eq!(profile(world, 15..=20, 1), [0, 1, 1, 1, 1, 0], "the ledge");
    assert!(passes(world, [15, 20], [0, 2]));
    assert_eq!(profile(world, 15..=17, 6), [0, 2, 0], "the wall");
    assert!(!passes(world, [15, 17], [5, 8]));
    assert_eq!(profile(world, 15..=20, 13), [0, 1, 2, 3, 4, 0], "the staircase");
    assert!(passes(world, [15, 20], [12, 14]) && !passes(world, [20, 15], [12, 14]));

    assert_eq!([0, 1, 2].map(|z| profile(world, 24..=30, z)), [[3; 7], [0; 7], [3; 7]], "the hallway");
    let tunnel = [0, 1, 2, 3].map(|y| [6, 7, 8, 9].map(|z| world.block([27, y, z]) == Block::Air));
    let open = [false, true, true, false];
    assert_eq!(tunnel, [open, open, open, [false; 4]], "the tunnel");
    assert!(passes(world, [23, 31], [1, 1]) && passes(world, [23, 31], [7, 8]));

    assert_eq!([13, 14, 15].map(|z| world.spot([25, z]).top()), [3, 0, 3], "the gap between pillars");
    assert!(passes(world, [24, 26], [13, 15]));
    assert_eq!([14, 15].map(|z| profile(world, 30..=31, z)), [[0, 3], [3, 0]], "the corner pillars");
    assert!(!passes(world, [29, 32], [14, 15]));

    assert_eq!(
        [0, 1, 2].map(|y| world.block([37, y, 2])),
        [Block::Air, Block::Air, Block::Stone],
        "the beam"
    );
    assert!(passes(world, [36, 38], [1, 3]));
    assert_eq!([0, 1, 2].map(|step| world.block([37 + step, step, 11])), [Block::StairsEast; 3]);
    assert!(passes(world, [36, 41], [10, 12]));
}

#[test]
fn the_farm_has_wheat_and_hives_at_every_stage() {
    let mut world = World::new(TestFarmV1, 0);
    let mut at = |x, y, z| world.block([x, y, z]).as_str();
    for age in 0..8 {
        assert_eq!(at(4 + age, 0, 3), format!("orogen:wheat[age={age}]"));
        assert_eq!([3, 4, 5].map(|z| at(4 + age, -1, z)), ["orogen:farmland"; 3]);
        assert_eq!([4, 5].map(|z| at(4 + age, 0, z)), ["minecraft:air"; 2]);
    }
    for honey in 0..6 {
        assert_eq!(at(3 + 2 * honey, 0, 12), format!("orogen:bee_hive[honey={honey}]"));
        assert_eq!([14, 15].map(|z| at(3 + 2 * honey, 0, z)), ["orogen:poppy", "orogen:dandelion"]);
    }
    assert_eq!(at(26, 0, 3), "orogen:bee_hive[honey=5]");
    assert_eq!(Area::around([26, 3], 12).chunks().filter(|&place| world.spot(place).top() > 0).count(), 1);
}
