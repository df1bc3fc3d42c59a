//! Many moving players on loopback, one of whom stops reading.

use std::f64::consts::TAU;
use std::net::SocketAddr;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::{Duration, Instant};

use orogen_server::{Config, Server};
use orogen_testkit::client::{Player, request};
use serde_json::json;

use crate::process::{Process, megabytes, processor_seconds, thread_seconds};

const RADIUS: i32 = 8;
const TICK: Duration = Duration::from_millis(50);
const MEMORY_SAMPLES: u64 = 6;
/// In blocks a second: a sprint.
const SPEED: f64 = 5.6;
/// How far from the origin the players start, in blocks.
const SPREAD: f64 = 2000.0;

pub fn serve(home: &str) {
    let mut config = Config::new(home, "unused");
    (config.bounds.players, config.bounds.patience) = (1000, Duration::from_secs(3600));
    let server = Server::start(config).unwrap();
    println!("{}", server.address());
    server.run(&AtomicBool::new(false)).unwrap();
}

/// Players start evenly over a disc of new terrain, and each runs straight ahead in a direction of its own.
fn position(player: usize, players: usize, seconds: f64) -> [f64; 3] {
    let number = player as f64;
    let (distance, bearing) = (SPREAD * (number / players as f64).sqrt(), number * TAU * 0.382);
    // The one who does not read flies, so that its queue fills early.
    let run = seconds * if player == 0 { 20.0 * SPEED } else { SPEED };
    [distance * bearing.cos() + run * number.cos(), 20.0, distance * bearing.sin() + run * number.sin()]
}

/// The server's quantiles are those of the last minute.
pub fn report(count: usize, minutes: u64) {
    let between_samples = 60 * minutes / MEMORY_SAMPLES;
    let home = tempfile::tempdir().unwrap();
    let (server, address) = Process::start(&["serve", home.path().to_str().unwrap()]);
    let address: SocketAddr = address.parse().unwrap();
    let metrics = || request(address, "GET /metrics", &[], "").unwrap();
    let mut players: Vec<_> = (0..count).map(|_| Player::join(address, "world").unwrap()).collect();

    let used = || [processor_seconds(server.id()), thread_seconds(&format!("/proc/{}", server.id()))];
    let (start, before, used_before) = (Instant::now(), metrics(), used());
    let mut memory = Vec::new();
    while start.elapsed().as_secs() < 60 * minutes {
        let round = Instant::now();
        for (number, player) in players.iter_mut().enumerate() {
            let position = position(number, count, start.elapsed().as_secs_f64());
            player.send(json!({"type": "move", "position": position, "radius": RADIUS}));
            if number > 0 {
                player.catch_up();
                player.view.arrivals.clear();
            }
        }
        thread::sleep(TICK.saturating_sub(round.elapsed()));
        if start.elapsed().as_secs() / between_samples > memory.len() as u64 {
            memory.push(format!("{:.0}", megabytes(server.id(), "VmRSS")));
        }
    }
    let (seconds, after, used_after) = (start.elapsed().as_secs_f64(), metrics(), used());

    // The client panics at a section that is missing, repeated or left behind.
    let last = |number| position(number, count, seconds).map(|at| at.floor() as i32 >> 4);
    players.iter_mut().enumerate().for_each(|(number, player)| player.move_to(last(number), RADIUS));
    for (number, player) in players.iter_mut().enumerate() {
        player.read_until(|view| view.is_complete(last(number), RADIUS));
        assert_eq!(player.view.reasons, [""; 0]);
    }

    let growth = |name| after.metric(name) - before.metric(name);
    let ticks = growth("orogen_tick_seconds_count");
    let quantile = |rank| 1e3 * after.metric(&format!("orogen_tick_seconds{{quantile=\"{rank}\"}}"));
    println!("\n{count} players at radius {RADIUS} for {seconds:.0} s; every view ended complete");
    println!("ticks a second: {:.1}", ticks / seconds);
    println!(
        "tick, median / 99th percentile / longest: {:.2} / {:.2} / {:.2} ms",
        quantile(0.5),
        quantile(0.99),
        quantile(1.0)
    );
    println!("tick, mean processor time: {:.2} ms", 1e3 * (used_after[1] - used_before[1]) / ticks);
    println!("cores used by the server: {:.2}", (used_after[0] - used_before[0]) / seconds);
    println!("sections a second: {:.0}", growth("orogen_sections_sent_total") / seconds);
    println!("resident MB, every {between_samples} s: {}", memory.join(", "));
    let [paused, queue] =
        ["paused_players", "longest_queue_bytes"].map(|name| after.metric(&format!("orogen_{name}")));
    println!("players paused at the end: {paused}; longest queue: {queue} bytes");
}
