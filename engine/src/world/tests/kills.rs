//! A process that generates and edits is killed at random moments, `OROGEN_TEST_KILLS` times.

use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use tempfile::TempDir;

use super::{faults, state};
use crate::BlockState;
use crate::generators::GeneratorId;
use crate::world::{NewWorld, World, WorldReader};

const DEFAULT_KILLS: i32 = 12;
const THIS_TEST: &str = "world::tests::kills::kills_lose_nothing";
/// It makes the test's own program the victim, and gives the round, the first edit and the world's folder.
const ORDERS: &str = "OROGEN_TEST_VICTIM";
const ACKNOWLEDGED: &str = "acknowledged ";

/// The chunks that are edited, along each axis. Those that are only generated lie east of them, a row for each round.
const EDITED_SIDE: i32 = 3;
const ROW_LENGTH: i32 = 1000;

/// The nth edit, which changes one block in each of two chunks. No other edit changes them.
fn edit(number: i32) -> [([i32; 3], BlockState); 2] {
    let side = 16 * EDITED_SIDE;
    let place = number * 37 % (side * side);
    let [x, z] = [place % side, place / side];
    let y = 2 * (number / (side * side));
    let block = state(["glass", "dirt", "furnace[lit=true]"][number as usize % 3]);
    [([x, y, z], block.clone()), ([(x + 16) % side, y + 1, z], block)]
}

fn be_the_victim(orders: &str) {
    let [round, first, folder] = <[&str; 3]>::try_from(Vec::from_iter(orders.splitn(3, ' '))).unwrap();
    let world = World::open(folder).unwrap();
    let x = EDITED_SIDE + round.parse::<i32>().unwrap();
    thread::scope(|scope| {
        scope.spawn(|| (0..ROW_LENGTH).for_each(|z| drop(world.chunk([x, z]).unwrap())));
        for number in first.parse::<i32>().unwrap().. {
            world.set_blocks(&edit(number)).unwrap();
            println!("{ACKNOWLEDGED}{number}");
        }
    });
}

/// Starts a victim and kills it. Returns the number of edits that have been acknowledged by then.
fn kill_one(folder: &Path, round: i32, first: i32, startup: &mut Duration) -> i32 {
    let share = |whole: Duration| whole.mul_f64(f64::from(RandomState::new().hash_one(()) as u16) / 65536.0);
    let mut command = Command::new(env::current_exe().unwrap());
    command
        .args([THIS_TEST, "--exact", "--nocapture"])
        .env(ORDERS, format!("{round} {first} {}", folder.display()));
    let mut victim = command.stdout(Stdio::piped()).spawn().unwrap();
    let start = Instant::now();
    let lines = BufReader::new(victim.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut acknowledgements = lines.filter(|line| line.contains(ACKNOWLEDGED));

    // Some die as they open the world, and recover from the kill before.
    let waits_for_an_edit = round % 4 != 3;
    if waits_for_an_edit {
        acknowledgements.next().expect("the victim failed");
        *startup = start.elapsed();
    }
    thread::sleep(share(if waits_for_an_edit { Duration::from_millis(20) } else { *startup }));
    assert_eq!(victim.try_wait().unwrap(), None, "the victim failed");
    victim.kill().and_then(|()| victim.wait()).unwrap();
    first + i32::from(waits_for_an_edit) + acknowledgements.count() as i32
}

fn assert_has_edits(reader: &WorldReader, acknowledged: &[[([i32; 3], BlockState); 2]]) {
    let chunk = |index: i32| reader.chunk([index % EDITED_SIDE, index / EDITED_SIDE]).unwrap();
    let chunks: Vec<_> = (0..EDITED_SIDE * EDITED_SIDE).map(chunk).collect();
    let is_made = |&([x, y, z], ref block): &([i32; 3], BlockState)| {
        let chunk = chunks[((x >> 4) + EDITED_SIDE * (z >> 4)) as usize].as_ref();
        chunk.and_then(|chunk| chunk.blocks().get([x & 15, y, z & 15])) == Some(block)
    };
    assert_eq!(acknowledged.as_flattened().iter().find(|change| !is_made(change)), None);
    let [first, second] = &edit(acknowledged.len() as i32);
    assert_eq!(is_made(first), is_made(second), "half of the edit in flight was saved");
}

#[test]
fn kills_lose_nothing() {
    if let Ok(orders) = env::var(ORDERS) {
        return be_the_victim(&orders);
    }
    let kills = env::var("OROGEN_TEST_KILLS").map_or(DEFAULT_KILLS, |count| count.parse().unwrap());
    let folder = TempDir::new().unwrap();
    // A test world starts at once, because it has nothing to compile.
    let lawn = NewWorld::test_copy("lawn", GeneratorId::TestFlatV1.test_world().unwrap()).unwrap();
    let mut worker = World::create(&folder, &lawn).unwrap().generator().worker();

    let mut acknowledged = Vec::new();
    let mut stored = 0;
    let mut startup = Duration::ZERO;
    for round in 0..kills {
        let first = acknowledged.len() as i32;
        acknowledged.extend((first..kill_one(folder.path(), round, first, &mut startup)).map(edit));
        // Looking tidies the log away, so it is mostly left for the next victim.
        if round % 3 == 0 || round == kills - 1 {
            let reader = WorldReader::open(&folder).unwrap();
            assert_has_edits(&reader, &acknowledged);
            let count = reader.count().unwrap();
            assert!(count >= stored, "round {round}");
            stored = count;
        }
    }

    assert_eq!(faults(&folder), [""; 0]);
    let reader = WorldReader::open(&folder).unwrap();
    let row = |x: i32| {
        (0..).map_while({
            let reader = &reader;
            move |z| reader.chunk([x, z]).unwrap()
        })
    };
    let mut generated = 0;
    for chunk in (EDITED_SIDE..EDITED_SIDE + kills).flat_map(row) {
        assert!(chunk == worker.generate(chunk.blocks().position()).unwrap());
        generated += 1;
    }
    assert!(generated > 0 && stored - generated <= EDITED_SIDE.pow(2) as u64, "a row of chunks has a hole");
    println!("{kills} kills lost none of {} edits, and damaged none of {stored} chunks", acknowledged.len());
}
