//! Streamers and loaders together, on a pool that makes exactly as many chunks as the test allows.

use std::collections::BTreeSet;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rayon::ThreadPool;

use super::one_thread;
use crate::stream::{Budget, Loader, SphereOffsets, Streamer};

const TICK: Duration = Duration::from_millis(50);
const RADIUS: i32 = 4;
/// Between players, in chunks, so that they share none.
const LANE: i32 = 100;

/// A pool whose thread stops in each new chunk until it is let go on.
struct Rationed {
    pool: Arc<ThreadPool>,
    begun: Receiver<[i32; 2]>,
    go_on: Sender<()>,
    make: Arc<dyn Fn([i32; 2]) + Send + Sync>,
}

impl Rationed {
    fn new() -> Self {
        let (begin, begun) = mpsc::channel();
        let (go_on, permits) = mpsc::channel();
        let permits = Mutex::new(permits);
        let make = Arc::new(move |chunk| {
            _ = begin.send(chunk);
            _ = permits.lock().unwrap().recv();
        });
        // The thread starts in a chunk that is nobody's, so the first tick's requests are all there when it chooses.
        let pool = one_thread();
        let first = Arc::clone(&make);
        pool.spawn_fifo(move || first([0, -LANE]));
        begun.recv().unwrap();
        Self { pool, begun, go_on, make }
    }

    /// A world in which the chunks of negative z are stored.
    fn world(&self) -> Loader<()> {
        let make = Arc::clone(&self.make);
        let loader = Loader::new(move |chunk| make(chunk)).with_store(|[_, z]| (z < 0).then_some(()));
        loader.with_pool(Arc::clone(&self.pool))
    }

    /// Finishes the chunk that is under way, and returns the next, which must exist.
    fn step(&self) -> [i32; 2] {
        self.go_on.send(()).unwrap();
        self.begun.recv().unwrap()
    }
}

struct Player {
    number: u64,
    streamer: Streamer,
    reached: BTreeSet<[i32; 2]>,
}

impl Player {
    fn new(number: u64) -> Self {
        let streamer = Streamer::new(SphereOffsets::build(RADIUS).unwrap(), -8..=8, Budget::default());
        Self { number, streamer, reached: BTreeSet::new() }
    }

    fn tick(&mut self, loader: &mut Loader<()>, [x, z]: [i32; 2]) {
        loader.follow(self.number, self.streamer.tick([x, 0, z], RADIUS, TICK).unwrap());
        self.streamer.deliver(|[x, _, z]| {
            let is_ready = loader.get([x, z]).is_some();
            self.reached.extend(is_ready.then_some([x, z]));
            is_ready
        });
    }

    fn has_whole_view(&self) -> bool {
        self.streamer.completed_dist_sq() == RADIUS * RADIUS
    }
}

/// With each move six players need nine new chunks each, and a third of that is made.
#[test]
fn overload_is_shared_evenly_and_little_is_made_in_vain() {
    const MOVES: usize = 10;
    const TICKS_PER_MOVE: usize = 18;
    let pool = Rationed::new();
    let mut loader = pool.world();
    let mut players: Vec<_> = (1..=6).map(Player::new).collect();
    let mut made = Vec::new();
    for tick in 0..MOVES * TICKS_PER_MOVE {
        for player in &mut players {
            player.tick(&mut loader, [(tick / TICKS_PER_MOVE) as i32, LANE * player.number as i32]);
        }
        made.push(pool.step());
    }
    for player in &players {
        let share = made.iter().filter(|[_, z]| (z + LANE / 2) / LANE == player.number as i32).count();
        assert_eq!(share, made.len() / players.len());
    }
    // A move can leave behind only the chunk that is under way, and the one that has just been finished.
    let reached: usize = players.iter().map(|player| player.reached.len()).sum();
    assert!(made.len() - reached <= 2 * MOVES, "{reached} of {}", made.len());

    players.iter_mut().for_each(|player| loader.follow(player.number, player.streamer.leave()));
    assert_eq!(loader.wanted(), 0);
    pool.go_on.send(()).unwrap();
    pool.pool.install(|| ());
    assert!(pool.begun.try_recv().is_err(), "a chunk was made for nobody");
}

#[test]
fn one_who_keeps_teleporting_takes_half_from_one_who_stands() {
    let pool = Rationed::new();
    let mut loader = pool.world();
    let [mut restless, mut still] = [1, 2].map(Player::new);
    let chunks_in_view = 49;
    for tick in 0..chunks_in_view + 3 {
        restless.tick(&mut loader, [LANE * tick, LANE]);
        still.tick(&mut loader, [0, 2 * LANE]);
        pool.step();
        pool.step();
    }
    assert!(still.has_whole_view());
}

#[test]
fn a_player_among_stored_chunks_does_not_wait_for_another_worlds_explorers() {
    let pool = Rationed::new();
    let [mut wild, mut settled] = [pool.world(), pool.world()];
    let mut explorers: Vec<_> = (1..=6).map(Player::new).collect();
    explorers.iter_mut().for_each(|player| player.tick(&mut wild, [0, LANE * player.number as i32]));
    pool.step();

    // The view's 257 sections take three ticks' budget, and the first tick can only ask.
    let mut resident = Player::new(1);
    for _ in 0..4 {
        resident.tick(&mut settled, [0, -LANE]);
        pool.step();
    }
    assert!(resident.has_whole_view());
}
