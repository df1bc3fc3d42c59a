//! Players who fly into three times the new terrain that one thread can make, and one among stored chunks.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use orogen::world::{NewWorld, World};
use orogen::{Options, Packs};
use orogen_testkit::client::Player;

use crate::server::Served;
use crate::{RADIUS, TICK};

const OVERLOAD: f64 = 3.0;
/// In sections a second: 21.6 blocks, which is the game's fastest flight.
const SPEED: f64 = 1.35;
/// The section at sea level.
const ALTITUDE: i32 = 4;
/// Between the flyers, in chunks, so that they share none.
const LANE: i32 = 32;
/// The centres of the stored discs, in chunks. Each is visited once, so none comes from the world's cache.
const IDLE_HOME: [i32; 2] = [0, -100];
const BUSY_HOMES: [[i32; 2]; 3] = [[100, -100], [200, -100], [300, -100]];

/// The terrain is the finished overworld of `pack`, or else of the embedded pack.
pub fn report(pack: Option<&str>, duration: Duration) {
    let home = tempfile::tempdir().unwrap();
    let capacity = store_homes(&home.path().join("world"), pack);
    let need_of_one = SPEED * f64::from(2 * RADIUS + 1);
    let count = (OVERLOAD * capacity / need_of_one).ceil() as usize;

    let server = Served::start(home.path(), 1);
    let idle = time_to_whole_view(&server, IDLE_HOME);
    let (reached, busy) = thread::scope(|scope| {
        let flyers: Vec<_> = (0..count).map(|_| server.join()).collect();
        let flight = scope.spawn(move || fly(flyers, duration));
        let busy = BUSY_HOMES.map(|center| {
            thread::sleep(duration / (2 * BUSY_HOMES.len() as u32));
            time_to_whole_view(&server, center)
        });
        assert!(!flight.is_finished(), "the flight was too short for the visits to stored chunks");
        (flight.join().unwrap(), busy)
    });
    let made = server.metrics().metric("orogen_chunks_generated_total");

    let seconds = duration.as_secs_f64();
    let need = count as f64 * need_of_one;
    let all_reached: usize = reached.iter().sum();
    let slowest = busy.into_iter().fold(0.0, f64::max);
    println!("\n{count} players fly at radius {RADIUS} for {seconds:.0} s, with one thread to make chunks");
    println!(
        "chunks a second that it can make: {capacity:.0}; needed: {need:.0}, or {:.1} times",
        need / capacity
    );
    println!("chunks made: {made}, or {:.0} a second", made / seconds);
    println!("of those, reached a player: {all_reached}, or {:.1}%", 100.0 * all_reached as f64 / made);
    println!(
        "fewest and most to one player: {}, {}",
        reached.iter().min().unwrap(),
        reached.iter().max().unwrap()
    );
    println!("whole view of stored chunks, idle: {idle:.2} s; overloaded: {busy:.2?} s");
    println!("slowest over idle: {:.2}", slowest / idle);
}

/// Creates the world with its stored discs, and returns how many chunks one thread made in a second.
fn store_homes(folder: &Path, pack: Option<&str>) -> f64 {
    let packs = pack.map_or_else(Packs::embedded, |path| Packs::open([path]).unwrap());
    let dimension = packs.dimension(&Options::default()).unwrap();
    let mut world = World::create(folder, &NewWorld::minecraft_v2("world", &dimension, 0).unwrap()).unwrap();
    let mut store = |center| world.generate(center, RADIUS, |_| ControlFlow::Continue(())).unwrap().generated;
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        // This one pays for compiling.
        store(IDLE_HOME);
        let start = Instant::now();
        let chunks: u64 = BUSY_HOMES.into_iter().map(store).sum();
        chunks as f64 / start.elapsed().as_secs_f64()
    })
}

/// In seconds, for a player who arrives at a chunk.
fn time_to_whole_view(server: &Served, [x, z]: [i32; 2]) -> f64 {
    let mut player = server.join();
    let start = Instant::now();
    player.settle([x, ALTITUDE, z], RADIUS);
    start.elapsed().as_secs_f64()
}

/// Returns how many chunks reached each player, in part or whole.
fn fly(mut flyers: Vec<Player>, duration: Duration) -> Vec<usize> {
    let start = Instant::now();
    while start.elapsed() < duration {
        let round = Instant::now();
        let count = flyers.len() as f64;
        for (lane, flyer) in (0..).zip(&mut flyers) {
            // The head starts keep them from all crossing into new chunks in one tick.
            let x = SPEED * start.elapsed().as_secs_f64() + f64::from(lane) / count;
            flyer.move_to([x as i32, ALTITUDE, LANE * lane], RADIUS);
            flyer.catch_up();
        }
        thread::sleep(TICK.saturating_sub(round.elapsed()));
    }
    let chunks_of = |flyer: &Player| {
        assert_eq!(flyer.view.reasons, [""; 0]);
        flyer.view.arrivals.iter().map(|&[x, _, z]| [x, z]).collect::<HashSet<_>>().len()
    };
    flyers.iter().map(chunks_of).collect()
}
