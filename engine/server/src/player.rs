//! A player as the tick sees it, and the queue between the tick and the player's socket.

use std::mem;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::body::Bytes;
use orogen::stream::{Loader, Plan, Streamer};
use tokio::sync::mpsc;

use crate::protocol::records::{self, ChunkRecords};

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
        *self.view.lock().unwrap_or_else(PoisonError::into_inner) = Some(view);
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
    streamer: Streamer,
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
        streamer: Streamer,
        link: Arc<Link>,
        outbox: mpsc::UnboundedSender<Outgoing>,
        queue_bytes: usize,
    ) -> Self {
        Self { streamer, link, outbox, queue_bytes, edits: Vec::new(), last_cursor: None }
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
    pub fn stays(&mut self, loader: &mut Loader<ChunkRecords>) -> bool {
        if self.edits.len() > self.queue_bytes {
            _ = self.outbox.send(Outgoing::TooSlow);
        } else if !self.outbox.is_closed() {
            return true;
        }
        follow(self.streamer.leave(), loader);
        false
    }

    /// Queues this tick's message, and returns how many sections it has. A player whose queue is full is left
    /// as it is, so it takes no more memory or time, and misses nothing.
    pub fn tick(&mut self, loader: &mut Loader<ChunkRecords>, elapsed: Duration) -> usize {
        let room = self.room();
        let view = *self.link.view.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(view) = view.filter(|_| room > 0) else { return 0 };
        let plan = self.streamer.tick(view.center, view.radius, elapsed).expect("parsing checks the radius");
        follow(plan, loader);

        let mut head = mem::take(&mut self.edits);
        plan.unload.iter().for_each(|&section| records::write_unload(section, &mut head));
        let mut size = head.len();
        let mut parts = vec![Bytes::from(head)];
        let sent = self.streamer.deliver(|[x, y, z]| {
            let Some(chunk) = loader.get([x, z]).filter(|_| size < room) else { return false };
            size += chunk.section(y).len();
            parts.push(chunk.section(y).clone());
            true
        });

        let cursor = Cursor { view, completed_dist_sq: self.streamer.completed_dist_sq() };
        if self.last_cursor.replace(cursor) != Some(cursor) || size > 0 {
            let mut tail = Vec::new();
            records::write_cursor(view.center, view.radius, cursor.completed_dist_sq, &mut tail);
            self.link.queued.fetch_add(size + tail.len(), Relaxed);
            parts.push(tail.into());
            _ = self.outbox.send(Outgoing::Records(parts));
        }
        sent
    }
}

/// Tells the loader of a plan. A chunk is wanted for as long as any of its sections is pending or held, so it is
/// encoded only once while a player is near.
fn follow(plan: &Plan, loader: &mut Loader<ChunkRecords>) {
    plan.load.iter().for_each(|&[x, _, z]| loader.want([x, z]));
    plan.cancel.iter().chain(&plan.unload).for_each(|&[x, _, z]| loader.release([x, z]));
}
