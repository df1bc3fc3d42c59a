//! What the server counts, in Prometheus's text format.

use std::collections::VecDeque;
use std::fmt::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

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
pub struct Metrics(Mutex<Counts>);

#[derive(Clone, Default)]
struct Counts {
    recent_ticks: VecDeque<Duration>,
    ticks: u64,
    tick_time: Duration,
    last_tick: Option<Instant>,
    last_report: TickReport,
    sections_sent: u64,
    faults: u64,
}

impl Metrics {
    pub fn record_tick(&self, time: Duration, report: TickReport) {
        let mut counts = self.lock();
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
        self.lock().faults += 1;
    }

    /// How long ago the last tick ended, or zero before the first.
    pub fn since_last_tick(&self) -> Duration {
        self.lock().last_tick.map_or(Duration::ZERO, |time| time.elapsed())
    }

    pub fn to_text(&self, worlds: usize, cached_bytes: usize) -> String {
        let counts = self.lock().clone();
        let TickReport { players, paused_players, chunks_in_view, longest_queue, .. } = counts.last_report;
        let mut text = String::new();
        for (name, help, value) in [
            ("worlds", "Worlds that are served.", worlds as u64),
            ("players", "Players who are connected.", players as u64),
            ("paused_players", "Players whose queues are full.", paused_players as u64),
            ("chunks_in_view", "Chunks that some player holds or waits for.", chunks_in_view as u64),
            ("cache_bytes", "The size of the worlds' chunk caches.", cached_bytes as u64),
            (
                "longest_queue_bytes",
                "The most that is waiting to be sent to one player.",
                longest_queue as u64,
            ),
            ("sections_sent_total", "Sections sent to players.", counts.sections_sent),
            ("faults_total", "Failures of the store, a generator or the listener.", counts.faults),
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

    fn lock(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
