//! A player as the tick sees it, and the queue between the tick and the player's socket.

use std::mem;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::Bytes;
use orogen::stream::{Budget, Loader, Streamer};
use tokio::sync::mpsc;

use crate::gaps::Gaps;
use crate::lock;
use crate::protocol::records;
use crate::supply::Supply;
use crate::tick::TICK;

/// Where a player is, and how far it sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct View {
    pub center: [i32; 3],
    pub radius: i32,
}

/// What a socket and the tick share.
#[derive(Default)]
pub struct Link {
    /// `None` until the player's first move.
    view: Mutex<Option<View>>,
    /// The size of the messages that the tick has queued and the socket has not yet written.
    queued: AtomicUsize,
}

impl Link {
    pub fn set_view(&self, view: View) {
        *lock(&self.view) = Some(view);
    }

    pub fn written(&self, bytes: usize) {
        self.queued.fetch_sub(bytes, Relaxed);
    }
}

/// What the tick hands to a socket.
pub enum Outgoing {
    /// One message in parts, which are joined off the tick's thread.
    Records(Vec<Bytes>),
    /// The player has fallen too far behind the edits, and is no longer served.
    TooSlow,
}

pub struct Player {
    /// What the loader knows the player by.
    number: u64,
    streamer: Streamer,
    gaps: Gaps,
    link: Arc<Link>,
    outbox: mpsc::UnboundedSender<Outgoing>,
    /// The bound on `link.queued`, and on `edits`.
    queue_bytes: usize,
    /// Records of changed blocks, for the next message.
    edits: Vec<u8>,
    last_cursor: Option<Cursor>,
}

/// How much of its view a player has.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Cursor {
    view: View,
    completed_dist_sq: i32,
}

impl Player {
    pub fn new(
        number: u64,
        streamer: Streamer,
        link: Arc<Link>,
        outbox: mpsc::UnboundedSender<Outgoing>,
        queue_bytes: usize,
    ) -> Self {
        Self {
            number,
            streamer,
            gaps: Gaps::default(),
            link,
            outbox,
            queue_bytes,
            edits: Vec::new(),
            last_cursor: None,
        }
    }

    pub fn queued(&self) -> usize {
        self.link.queued.load(Relaxed)
    }

    /// How much more may be queued.
    pub fn room(&self) -> usize {
        self.queue_bytes.saturating_sub(self.queued())
    }

    /// Queues the record of a changed block, if the player holds its section.
    pub fn notice_edit(&mut self, section: [i32; 3], record: &[u8]) {
        if self.edits.len() <= self.queue_bytes && self.streamer.holds(section) {
            self.edits.extend(record);
        }
    }

    /// Whether the player is still to be served. If not, its chunks have been released.
    pub fn stays(&mut self, loader: &mut Loader<Supply>) -> bool {
        if self.edits.len() > self.queue_bytes {
            _ = self.outbox.send(Outgoing::TooSlow);
        } else if !self.outbox.is_closed() {
            return true;
        }
        loader.follow(self.number, self.streamer.leave());
        false
    }

    /// Queues this tick's message, and returns how many sections it has. A player whose queue is full is left
    /// as it is, so it takes no more memory or time, and misses nothing.
    pub fn tick(&mut self, loader: &mut Loader<Supply>, elapsed: Duration) -> usize {
        let room = self.room();
        let view = *lock(&self.link.view);
        let Some(view) = view.filter(|_| room > 0) else { return 0 };
        let plan = self.streamer.tick(view.center, view.radius, elapsed).expect("parsing checks the radius");
        loader.follow(self.number, plan);

        let mut message = Draft::new(mem::take(&mut self.edits), room);
        for &section in &plan.unload {
            records::write_unload(section, &mut message.tail);
            self.gaps.remove(section);
        }
        let mut sent = self.fill_gaps(loader, view.center, elapsed, &mut message);
        // Filling gaps has had this tick's budget.
        if sent == 0 {
            sent = self.deliver(loader, &mut message);
        }

        let cursor = Cursor { view, completed_dist_sq: self.streamer.completed_dist_sq() };
        if self.last_cursor.replace(cursor) != Some(cursor) || message.size() > 0 {
            records::write_cursor(view.center, view.radius, cursor.completed_dist_sq, &mut message.tail);
            self.link.queued.fetch_add(message.size(), Relaxed);
            _ = self.outbox.send(Outgoing::Records(message.into_parts()));
        }
        sent
    }

    /// Adds the next sections of the view to the message, and returns how many.
    fn deliver(&mut self, loader: &Loader<Supply>, message: &mut Draft) -> usize {
        self.streamer.deliver(|section @ [x, y, z]| {
            match loader.get([x, z]).filter(|_| message.has_room()) {
                None => return false,
                Some(Ok(chunk)) => message.push(chunk.records.section(y)),
                Some(Err(lack)) => {
                    records::write_unavailable(section, &lack.reason, &mut message.tail);
                    if lack.may_pass {
                        self.gaps.add(section);
                    }
                }
            }
            true
        })
    }

    /// Adds sections that were unavailable and no longer are, and returns how many.
    fn fill_gaps(
        &mut self,
        loader: &Loader<Supply>,
        center: [i32; 3],
        elapsed: Duration,
        message: &mut Draft,
    ) -> usize {
        let ready = |chunk| loader.get(chunk)?.as_ref().ok();
        let most = (Budget::default().per_second as f32 * TICK.as_secs_f32()) as usize;
        let mut filled = 0;
        for section @ [x, y, z] in self.gaps.fillable(center, elapsed, |chunk| ready(chunk).is_some()) {
            let Some(chunk) = ready([x, z]).filter(|_| filled < most && message.has_room()) else { break };
            records::write_unload(section, &mut message.tail);
            message.push(chunk.records.section(y));
            self.gaps.remove(section);
            filled += 1;
        }
        filled
    }
}

/// A message that is being put together.
struct Draft {
    parts: Vec<Bytes>,
    size_of_parts: usize,
    /// The player's own records that follow the parts.
    tail: Vec<u8>,
    /// The size at which it takes no more sections.
    room: usize,
}

impl Draft {
    fn new(records: Vec<u8>, room: usize) -> Self {
        Self { parts: Vec::new(), size_of_parts: 0, tail: records, room }
    }

    fn size(&self) -> usize {
        self.size_of_parts + self.tail.len()
    }

    fn has_room(&self) -> bool {
        self.size() < self.room
    }

    /// Adds a record that players share, without copying it.
    fn push(&mut self, record: Bytes) {
        self.size_of_parts = self.size() + record.len();
        if !self.tail.is_empty() {
            self.parts.push(mem::take(&mut self.tail).into());
        }
        self.parts.push(record);
    }

    fn into_parts(mut self) -> Vec<Bytes> {
        self.parts.push(self.tail.into());
        self.parts
    }
}
