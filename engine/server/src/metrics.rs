//! What the server counts, in Prometheus's text format.

use std::collections::VecDeque;
use std::fmt::Write;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::hosted::Hosted;
use crate::lock;
use crate::tick::TICK;

/// The quantiles are those of the last minute.
const TICKS_KEPT: usize = (Duration::from_secs(60).as_millis() / TICK.as_millis()) as usize;

/// What one tick did, and how it left things.
#[derive(Clone, Copy, Default)]
pub struct TickReport {
    pub players: usize,
    pub paused_players: usize,
    pub sections_sent: usize,
    pub chunks_in_view: usize,
    pub longest_queue: usize,
}

#[derive(Default)]
pub struct Metrics {
    counts: Mutex<Counts>,
    /// These are outside the lock, so that the tick never waits for a thread that makes chunks.
    new_chunks: AtomicU64,
    faults: AtomicU64,
}

#[derive(Clone, Default)]
struct Counts {
    recent_ticks: VecDeque<Duration>,
    ticks: u64,
    tick_time: Duration,
    last_tick: Option<Instant>,
    last_report: TickReport,
    sections_sent: u64,
}

impl Metrics {
    pub fn record_tick(&self, time: Duration, report: TickReport) {
        let mut counts = lock(&self.counts);
        if counts.recent_ticks.len() == TICKS_KEPT {
            counts.recent_ticks.pop_front();
        }
        counts.recent_ticks.push_back(time);
        counts.ticks += 1;
        counts.tick_time += time;
        counts.last_tick = Some(Instant::now());
        counts.last_report = report;
        counts.sections_sent += report.sections_sent as u64;
    }

    pub fn count_fault(&self) {
        self.faults.fetch_add(1, Relaxed);
    }

    pub fn count_new_chunk(&self) {
        self.new_chunks.fetch_add(1, Relaxed);
    }

    /// How long ago the last tick ended, or zero before the first.
    pub fn since_last_tick(&self) -> Duration {
        lock(&self.counts).last_tick.map_or(Duration::ZERO, |time| time.elapsed())
    }

    pub fn to_text(&self, worlds: &[Arc<Hosted>]) -> String {
        let cached_bytes: usize = worlds.iter().map(|hosted| hosted.world.cached_bytes()).sum();
        let stored_bytes: u64 = worlds.iter().map(|hosted| hosted.world.stored_bytes()).sum();
        let counts = lock(&self.counts).clone();
        let TickReport { players, paused_players, chunks_in_view, longest_queue, .. } = counts.last_report;
        let mut text = String::new();
        for (name, help, value) in [
            ("worlds", "Worlds that are served.", worlds.len() as u64),
            ("players", "Players who are connected.", players as u64),
            ("paused_players", "Players whose queues are full.", paused_players as u64),
            ("chunks_in_view", "Chunks that some player holds or waits for.", chunks_in_view as u64),
            ("cache_bytes", "The size of the worlds' chunk caches.", cached_bytes as u64),
            ("stored_bytes", "The size of the worlds on the disk.", stored_bytes),
            (
                "longest_queue_bytes",
                "The most that is waiting to be sent to one player.",
                longest_queue as u64,
            ),
            ("sections_sent_total", "Sections sent to players.", counts.sections_sent),
            ("chunks_generated_total", "New chunks made for players.", self.new_chunks.load(Relaxed)),
            (
                "faults_total",
                "Failures of the store, a generator or the listener.",
                self.faults.load(Relaxed),
            ),
        ] {
            let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
            _ = writeln!(
                text,
                "# HELP orogen_{name} {help}\n# TYPE orogen_{name} {kind}\norogen_{name} {value}"
            );
        }

        let name = "orogen_tick_seconds";
        _ = writeln!(text, "# HELP {name} How long a tick takes.\n# TYPE {name} summary");
        let mut times = Vec::from(counts.recent_ticks);
        times.sort_unstable();
        for quantile in [0.5, 0.99, 1.0] {
            let rank = (quantile * times.len() as f64).ceil() as usize;
            let seconds = times.get(rank.saturating_sub(1)).map_or(f64::NAN, Duration::as_secs_f64);
            _ = writeln!(text, "{name}{{quantile=\"{quantile}\"}} {seconds}");
        }
        _ = writeln!(text, "{name}_sum {}\n{name}_count {}", counts.tick_time.as_secs_f64(), counts.ticks);
        text
    }
}
