//! Many moving players on loopback, one of whom stops reading.

use std::f64::consts::TAU;
use std::thread;
use std::time::{Duration, Instant};

use orogen_testkit::client::{Player, Response};
use serde_json::json;

use crate::process::{megabytes, processor_seconds, thread_seconds};
use crate::server::Served;
use crate::{RADIUS, TICK};

/// In a run of ten minutes there is one for each minute, which is what the server's quantiles cover.
const SAMPLES: u32 = 10;
/// In blocks a second: a sprint.
const SPEED: f64 = 5.6;

/// Players who start evenly over a disc of new terrain, and each run straight ahead in a direction of their own.
pub struct Crowd {
    pub players: usize,
    /// The disc's radius, in blocks.
    pub spread: f64,
}

impl Crowd {
    pub fn report(&self, duration: Duration) {
        let home = tempfile::tempdir().unwrap();
        let server = Served::start(home.path(), 0);
        let mut players: Vec<_> = (0..self.players).map(|_| server.join()).collect();

        println!("\n{} players at radius {RADIUS}, from within {} blocks", self.players, self.spread);
        println!(
            "| Seconds | Resident MB | Chunks in view | Whole views | Tick, median ms | 99th percentile | Longest |"
        );
        println!("|{}", "---:|".repeat(7));
        let first = Sample::of(&server);
        for sample in 1..=SAMPLES {
            while first.time.elapsed() < duration * sample / SAMPLES {
                self.play_round(&mut players, first.time);
            }
            Sample::of(&server).print_row(&first, &players);
        }
        let last = Sample::of(&server);
        last.print_totals(&first);
        self.check_views(&mut players, (last.time - first.time).as_secs_f64());
        println!("every view ended complete");
    }

    fn position(&self, player: usize, seconds: f64) -> [f64; 3] {
        let number = player as f64;
        let distance = self.spread * (number / self.players as f64).sqrt();
        // Turning by the golden angle spreads points evenly.
        let bearing = number * TAU * 0.382;
        // The one who does not read flies, so that its queue fills early.
        let run = seconds * if player == 0 { 20.0 * SPEED } else { SPEED };
        [distance * bearing.cos() + run * number.cos(), 20.0, distance * bearing.sin() + run * number.sin()]
    }

    fn play_round(&self, players: &mut [Player], start: Instant) {
        let round = Instant::now();
        for (number, player) in players.iter_mut().enumerate() {
            let position = self.position(number, start.elapsed().as_secs_f64());
            player.send(json!({"type": "move", "position": position, "radius": RADIUS}));
            if number > 0 {
                player.catch_up();
                player.view.arrivals.clear();
            }
        }
        thread::sleep(TICK.saturating_sub(round.elapsed()));
    }

    /// The client panics at a section that is missing, repeated or left behind.
    fn check_views(&self, players: &mut [Player], seconds: f64) {
        let last = |number| self.position(number, seconds).map(|at| at.floor() as i32 >> 4);
        players.iter_mut().enumerate().for_each(|(number, player)| player.move_to(last(number), RADIUS));
        for (number, player) in players.iter_mut().enumerate() {
            player.read_until(|view| view.is_complete(last(number), RADIUS));
            assert_eq!(player.view.reasons, [""; 0]);
        }
    }
}

/// The server at one moment.
struct Sample {
    time: Instant,
    metrics: Response,
    megabytes: f64,
    processor_seconds: f64,
    tick_processor_seconds: f64,
}

impl Sample {
    fn of(server: &Served) -> Self {
        let process = server.process.id();
        Self {
            time: Instant::now(),
            metrics: server.metrics(),
            megabytes: megabytes(process, "VmRSS"),
            processor_seconds: processor_seconds(process),
            tick_processor_seconds: thread_seconds(&format!("/proc/{process}")),
        }
    }

    fn metric(&self, name: &str) -> f64 {
        self.metrics.metric(&format!("orogen_{name}"))
    }

    fn print_row(&self, first: &Self, players: &[Player]) {
        let is_whole =
            |player: &&Player| player.view.cursor.is_some_and(|(_, _, done)| done == RADIUS * RADIUS);
        let tick = |rank| 1e3 * self.metric(&format!("tick_seconds{{quantile=\"{rank}\"}}"));
        println!(
            "| {:.0} | {:.0} | {} | {} | {:.1} | {:.1} | {:.1} |",
            (self.time - first.time).as_secs_f64(),
            self.megabytes,
            self.metric("chunks_in_view"),
            players.iter().filter(is_whole).count(),
            tick(0.5),
            tick(0.99),
            tick(1.0),
        );
    }

    fn print_totals(&self, first: &Self) {
        let seconds = (self.time - first.time).as_secs_f64();
        let growth = |name| self.metric(name) - first.metric(name);
        let ticks = growth("tick_seconds_count");
        let tick_seconds = self.tick_processor_seconds - first.tick_processor_seconds;
        println!("ticks a second: {:.1}", ticks / seconds);
        println!("tick, mean processor time: {:.2} ms", 1e3 * tick_seconds / ticks);
        println!(
            "cores used by the server: {:.2}",
            (self.processor_seconds - first.processor_seconds) / seconds
        );
        println!("sections a second: {:.0}", growth("sections_sent_total") / seconds);
        println!("new chunks a second: {:.0}", growth("chunks_generated_total") / seconds);
        println!("players paused at the end: {}", self.metric("paused_players"));
        println!("longest queue at the end: {} bytes", self.metric("longest_queue_bytes"));
    }
}
