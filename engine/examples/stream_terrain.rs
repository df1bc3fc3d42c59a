//! Streams a pack's finished terrain as a server for Java Edition would: whole chunks, in a disc.
//!
//! Run it with `cargo run --release -p orogen --example stream_terrain -- 26.3.jar my-pack.zip`. With no
//! argument it streams the embedded pack.

use std::error::Error;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use orogen::stream::{Budget, CircleOffsets, ColumnStreamer, Loader, chunk_of};
use orogen::{Chunk, Options, Packs, Step};

const SEED: i64 = 42;
const TICK: Duration = Duration::from_millis(50);
const RADIUS: i32 = 3;
/// Chunks this far beyond the radius are kept, so that a player who turns back is sent nothing twice.
const MARGIN: u32 = 1;
const TICKS_OF_FLIGHT: i32 = 20;

type Chunks = Loader<Result<Chunk, orogen::Error>>;

struct Player {
    id: u64,
    /// In blocks a tick, along x.
    speed: i32,
    streamer: ColumnStreamer,
    chunks_sent: usize,
}

impl Player {
    /// Sends the chunks that are ready, nearest first.
    fn send(&mut self, chunks: &Chunks) -> Result<(), String> {
        let mut failure = None;
        self.chunks_sent += self.streamer.deliver(|position| match chunks.get(position) {
            // This is where a packet is made of the chunk's sections, biomes and heightmaps.
            Some(Ok(_chunk)) => true,
            Some(Err(error)) => {
                failure = Some(format!("chunk {position:?} failed: {error}"));
                false
            }
            None => false,
        });
        failure.map_or(Ok(()), Err)
    }

    fn has_whole_view(&self) -> bool {
        self.streamer.completed_dist_sq() == RADIUS * RADIUS
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let packs = if paths.is_empty() { Packs::embedded() } else { Packs::open(paths)? };
    for player in stream(&packs)? {
        println!(
            "player {} was sent {} chunks, and holds {}",
            player.id,
            player.chunks_sent,
            player.streamer.held()
        );
    }
    Ok(())
}

/// Has two players fly apart, and returns them once each has all of its view.
fn stream(packs: &Packs) -> Result<[Player; 2], Box<dyn Error>> {
    let mut filler = packs.dimension(&Options::default())?.terrain(Step::Terrain)?.filler(SEED);
    filler.prepare_step(Step::Terrain)?;

    // Each of the pool's threads gets a clone of the filler, which stays warm.
    let (ready, news) = mpsc::channel();
    let mut chunks: Chunks =
        Loader::with_state(move || filler.clone(), |filler, position| filler.chunk(position, Step::Terrain))
            .on_panic(|_, message| Err(orogen::Error::Internal(message.into())))
            .on_ready(move |position| _ = ready.send(position));

    let offsets = CircleOffsets::build(RADIUS)?;
    let mut players = [(1, 4), (2, -2)].map(|(id, speed)| {
        let streamer = ColumnStreamer::new(offsets.clone(), Budget::default()).with_margin(MARGIN);
        Player { id, speed, streamer, chunks_sent: 0 }
    });

    let mut tick = 0;
    while tick <= TICKS_OF_FLIGHT || !players.iter().all(Player::has_whole_view) {
        let next_tick = Instant::now() + TICK;
        for player in &mut players {
            let block = [player.speed * tick.min(TICKS_OF_FLIGHT), 0, 0];
            let plan = player.streamer.tick(chunk_of(block), RADIUS, TICK)?;
            // This is where the player is told to forget `plan.unload`.
            chunks.follow_columns(player.id, plan);
        }
        // Between ticks, a chunk goes out as soon as it is ready.
        loop {
            players.iter_mut().try_for_each(|player| player.send(&chunks))?;
            let Some(time_left) = next_tick.checked_duration_since(Instant::now()) else { break };
            _ = news.recv_timeout(time_left);
        }
        tick += 1;
    }
    Ok(players)
}

#[test]
fn each_player_ends_with_its_disc() {
    let [fast, slow] = stream(&Packs::embedded()).unwrap();
    assert!(fast.streamer.holds([5 + RADIUS, 0]) && !fast.streamer.holds([0, 0]));
    assert!(slow.streamer.holds([-3 - RADIUS, 0]));
}
