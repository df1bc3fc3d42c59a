//! The fixed tick, which owns every player's streamer.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::thread;
use std::time::{Duration, Instant};

use orogen::BlockState;
use orogen::stream::{Budget, Loader, SphereOffsets, Streamer, section_of};
use tokio::sync::mpsc::UnboundedSender;

use crate::host::Host;
use crate::hosted::Hosted;
use crate::metrics::TickReport;
use crate::player::{Link, Outgoing, Player};
use crate::protocol::records;
use crate::supply::{self, Supply};

/// The time from one tick to the next.
pub const TICK: Duration = Duration::from_millis(50);

/// News for the tick.
pub enum Event {
    Joined {
        hosted: Arc<Hosted>,
        link: Arc<Link>,
        outbox: UnboundedSender<Outgoing>,
    },
    /// `blocks` are on the disk, and `chunks` are the chunks that they lie in, as they are now.
    Edited {
        world: String,
        chunks: Vec<([i32; 2], Supply)>,
        blocks: Vec<([i32; 3], BlockState)>,
    },
}

/// One world's players, and the chunks that they hold or wait for.
struct Audience {
    loader: Loader<Supply>,
    players: Vec<Player>,
}

pub struct Ticker {
    offsets: Arc<SphereOffsets>,
    inbox: Receiver<Event>,
    /// By the world's id.
    audiences: BTreeMap<String, Audience>,
    /// How many have joined so far, which numbers them.
    arrivals: u64,
    host: Arc<Host>,
}

impl Ticker {
    pub fn new(host: Arc<Host>, offsets: Arc<SphereOffsets>, inbox: Receiver<Event>) -> Self {
        Self { offsets, inbox, audiences: BTreeMap::new(), arrivals: 0, host }
    }

    /// Ticks until `stop` is raised. Ticks that are missed are not made up.
    pub fn run(mut self, stop: &AtomicBool) {
        let mut last = Instant::now();
        let mut due = last;
        while !stop.load(Ordering::Relaxed) {
            let start = Instant::now();
            let report = self.tick(start - last);
            let end = Instant::now();
            self.host.metrics.record_tick(end - start, report);
            last = start;
            due = end.max(due + TICK);
            thread::sleep(due - end);
        }
    }

    fn tick(&mut self, elapsed: Duration) -> TickReport {
        while let Ok(event) = self.inbox.try_recv() {
            self.hear(event);
        }
        let mut report = TickReport::default();
        for Audience { loader, players } in self.audiences.values_mut() {
            players.retain_mut(|player| player.stays(loader));
            for player in players.iter_mut() {
                report.paused_players += usize::from(player.room() == 0);
                report.sections_sent += player.tick(loader, elapsed);
                report.longest_queue = report.longest_queue.max(player.queued());
            }
            report.players += players.len();
            report.chunks_in_view += loader.wanted();
        }
        report
    }

    fn hear(&mut self, event: Event) {
        match event {
            Event::Joined { hosted, link, outbox } => {
                let heights = hosted.world.info().sections();
                let streamer = Streamer::new(Arc::clone(&self.offsets), heights, Budget::default());
                self.arrivals += 1;
                let player =
                    Player::new(self.arrivals, streamer, link, outbox, self.host.config.bounds.queue_bytes);
                let audience = self.audiences.entry(hosted.id().into()).or_insert_with(|| Audience {
                    loader: supply::loader(&self.host, &hosted),
                    players: Vec::new(),
                });
                audience.players.push(player);
            }
            Event::Edited { world, chunks, blocks } => {
                let Some(Audience { loader, players }) = self.audiences.get_mut(&world) else { return };
                chunks.into_iter().for_each(|(position, chunk)| loader.replace(position, chunk));
                let mut record = Vec::new();
                for (block, state) in blocks {
                    record.clear();
                    records::write_block(block, &state, &mut record);
                    players.iter_mut().for_each(|player| player.notice_edit(section_of(block), &record));
                }
            }
        }
    }
}
