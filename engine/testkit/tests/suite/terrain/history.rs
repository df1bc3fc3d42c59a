//! Blocks depend on nothing but the settings, the seed, the hooks and the position.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;

use orogen_generators::chunk::Chunk;
use orogen_generators::minecraft::{Filler, HeightKind};
use orogen_runtime::{Error, Hooks};
use orogen_testkit::setup::Setup;
use orogen_testkit::test_data;

use super::fill::quickest;
use super::world::{VERSIONS, World};

/// A region, and chunks that share its slots in tables that wrap round.
fn positions() -> Vec<[i32; 2]> {
    (0..9).map(|index| [index % 3 - 1, index / 3 - 1]).chain([[16, 0], [0, -64], [4096, 4096]]).collect()
}

/// Leaves in `filler` whatever other kinds of work leave.
fn disturb(filler: &mut Filler, [x, z]: [i32; 2], turn: usize) {
    match turn % 4 {
        0 => drop(filler.blocks([x + 1, z], Some((-32, 48))).unwrap()),
        1 => filler
            .heights(HeightKind::WorldSurface, [16 * x - 7, 16 * z + 2], [9, 9], 3, &mut [0; 81])
            .unwrap(),
        2 => {
            let mut hooks = Hooks::default();
            hooks.blend_offset = Some(Arc::new(|_: [i32; 3]| 0.4));
            hooks.blend_alpha = Some(Arc::new(|_: [i32; 3]| 0.5));
            hooks.beardifier = Some(Arc::new(|[_, y, _]: [i32; 3]| f64::from(y) / 100.0));
            filler.set_hooks(hooks);
            filler.blocks([x, z], None).unwrap();
            filler.set_hooks(Hooks::default());
        }
        _ => {
            filler.set_cancel_flag(Some(Arc::new(AtomicBool::new(true))));
            assert!(matches!(filler.blocks([x, z + 1], None), Err(Error::Cancelled)));
            filler.set_cancel_flag(None);
        }
    }
}

fn assert_no_history(world: &World, setups: Vec<Setup>) {
    let fresh = |setup| {
        let mut filler = world.terrain(setup).filler(-4);
        filler.set_ore_veins(true);
        filler
    };
    let first = fresh(quickest());
    let alone: Vec<Chunk> =
        positions().into_iter().map(|at| first.clone().blocks(at, None).unwrap()).collect();
    for setup in setups {
        let (shared, alone) = (fresh(setup), &alone);
        thread::scope(|scope| {
            // Each stride visits all twelve chunks, in an order of its own.
            for stride in [1, 5, 11] {
                let mut filler = shared.clone();
                scope.spawn(move || {
                    for (turn, right) in alone.iter().cycle().step_by(stride).take(alone.len()).enumerate() {
                        if stride == 5 {
                            disturb(&mut filler, right.position(), turn);
                        }
                        let same = filler.blocks(right.position(), None).unwrap() == *right;
                        assert!(
                            same,
                            "{}, {setup}, stride {stride}, {:?}",
                            world.settings().game,
                            right.position()
                        );
                    }
                });
            }
        });
    }
}

/// Both compiled back ends, and the quickest without pruning.
fn setups() -> Vec<Setup> {
    let mut setups: Vec<_> = Setup::defaults().into_iter().filter(|setup| setup.prune).collect();
    setups.push(Setup { prune: false, ..quickest() });
    setups
}

#[test]
fn order_threads_and_earlier_work_change_no_block() {
    for game in VERSIONS {
        assert_no_history(&World::wild(game, 20, "minecraft:water"), setups());
    }
}

#[test]
fn order_threads_and_earlier_work_change_no_block_of_vanilla() {
    let Some(data) = test_data() else { return };
    for pack in ["vanilla-26.3", "vanilla-26.2"] {
        assert_no_history(&World::vanilla(&data, pack, "minecraft:overworld"), setups());
    }
}
