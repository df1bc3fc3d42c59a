//! The order in which chunks are worked on. It has no thread and no clock.
//!
//! Whoever waits for chunks has a line of them, nearest first, and the lines take turns. So a player who asks for
//! more than can be made gets the nearest part of it, and takes no more from the others than an equal share.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

/// About what it costs to load a stored chunk, where learning that a chunk is not stored costs 1.
const EFFORT_OF_LOADING: u32 = 16;
/// After this much effort on the store, one new chunk goes ahead, so that new terrain never stops.
const EFFORT_BETWEEN_NEW_CHUNKS: u32 = 64 * EFFORT_OF_LOADING;

/// Names a job. A later job has a greater id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JobId(u64);

impl JobId {
    pub fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Who has a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Requester {
    pub loader: u64,
    /// `None` for the host's own requests.
    pub player: Option<u64>,
}

/// A job's place in a line, the least first. Jobs of one rank go in the order of their ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub dist_sq: u64,
    /// Breaks ties as the spiral does, because a streamer delivers nothing out of that order.
    pub offset: [i32; 2],
}

/// What is next to be done for a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Looking for it in the store.
    Find,
    /// Making it anew.
    Make,
}

struct Job<W> {
    work: W,
    chunk: [i32; 2],
    stage: Stage,
    /// Until it has begun, it is in the line of each of its requesters.
    has_begun: bool,
    ranks: BTreeMap<Requester, Rank>,
}

/// The unfinished jobs, each with its work `W`. A method that is given a finished job does nothing.
pub struct Queue<W> {
    jobs: FxHashMap<JobId, Job<W>>,
    /// One for each [`Stage`].
    rotas: [Rota; 2],
    begun: usize,
    /// What has been spent on the store since the last new chunk.
    effort: u32,
}

impl<W: Clone> Queue<W> {
    pub fn new() -> Self {
        Self { jobs: FxHashMap::default(), rotas: Default::default(), begun: 0, effort: 0 }
    }

    /// The number of jobs that have not begun.
    pub fn waiting(&self) -> usize {
        self.jobs.len() - self.begun
    }

    /// Adds a job, for which the caller goes on to [`enlist`](Self::enlist) somebody.
    pub fn add(&mut self, id: JobId, work: W, chunk: [i32; 2], stage: Stage) {
        self.jobs.insert(id, Job { work, chunk, stage, has_begun: false, ranks: BTreeMap::new() });
    }

    /// Puts a job in a requester's line, or moves it there.
    pub fn enlist(&mut self, id: JobId, requester: Requester, rank: Rank) {
        self.withdraw(id, requester);
        let Some(job) = self.jobs.get_mut(&id) else { return };
        job.ranks.insert(requester, rank);
        if !job.has_begun {
            self.rotas[job.stage as usize].insert(requester, rank, id);
        }
    }

    /// Takes a job out of one requester's line.
    pub fn withdraw(&mut self, id: JobId, requester: Requester) {
        if let Some(job) = self.jobs.get_mut(&id)
            && let Some(rank) = job.ranks.remove(&requester)
        {
            self.rotas[job.stage as usize].remove(requester, rank, id);
        }
    }

    /// Sorts the line of a player who has moved.
    pub fn reorder(&mut self, requester: Requester, rank_of: impl Fn([i32; 2]) -> Rank) {
        for rota in &mut self.rotas {
            let Some(line) = rota.lines.get_mut(&requester) else { continue };
            let rank_anew = |&(_, id): &(Rank, JobId)| {
                let job = self.jobs.get_mut(&id).expect("a line has only unfinished jobs");
                let rank = rank_of(job.chunk);
                job.ranks.insert(requester, rank);
                (rank, id)
            };
            *line = line.iter().map(rank_anew).collect();
        }
    }

    /// Forgets a job, whether or not it has begun.
    pub fn remove(&mut self, id: JobId) {
        let Some(job) = self.jobs.remove(&id) else { return };
        if job.has_begun {
            self.begun -= 1;
        } else {
            self.rotas[job.stage as usize].remove_everywhere(id, &job.ranks);
        }
    }

    /// Begins the next job. Follow it with [`finish`](Self::finish) or [`not_stored`](Self::not_stored).
    pub fn begin(&mut self) -> Option<(JobId, Stage, W)> {
        let is_new_chunk_due = self.effort >= EFFORT_BETWEEN_NEW_CHUNKS;
        let stages = if is_new_chunk_due { [Stage::Make, Stage::Find] } else { [Stage::Find, Stage::Make] };
        let id = stages.into_iter().find_map(|stage| self.rotas[stage as usize].next_turn())?;
        let job = self.jobs.get_mut(&id).expect("a line has only unfinished jobs");
        self.rotas[job.stage as usize].remove_everywhere(id, &job.ranks);
        job.has_begun = true;
        self.begun += 1;
        if job.stage == Stage::Make {
            self.effort = 0;
        }
        Some((id, job.stage, job.work.clone()))
    }

    /// Ends a job that was begun at `stage`.
    pub fn finish(&mut self, id: JobId, stage: Stage) {
        if stage == Stage::Find {
            self.spend(EFFORT_OF_LOADING);
        }
        self.remove(id);
    }

    /// Has a chunk that was not found wait to be made.
    pub fn not_stored(&mut self, id: JobId) {
        self.spend(1);
        let Some(job) = self.jobs.get_mut(&id) else { return };
        job.stage = Stage::Make;
        job.has_begun = false;
        self.begun -= 1;
        for (&requester, &rank) in &job.ranks {
            self.rotas[Stage::Make as usize].insert(requester, rank, id);
        }
    }

    /// Effort counts only while it keeps a new chunk waiting.
    fn spend(&mut self, effort: u32) {
        let is_any_waiting = !self.rotas[Stage::Make as usize].lines.is_empty();
        self.effort = if is_any_waiting { self.effort + effort } else { 0 };
    }
}

/// Lines that take turns. None is empty.
#[derive(Default)]
struct Rota {
    lines: BTreeMap<Requester, BTreeSet<(Rank, JobId)>>,
    last_served: Option<Requester>,
}

impl Rota {
    fn insert(&mut self, requester: Requester, rank: Rank, id: JobId) {
        self.lines.entry(requester).or_default().insert((rank, id));
    }

    fn remove(&mut self, requester: Requester, rank: Rank, id: JobId) {
        let Some(line) = self.lines.get_mut(&requester) else { return };
        line.remove(&(rank, id));
        if line.is_empty() {
            self.lines.remove(&requester);
        }
    }

    fn remove_everywhere(&mut self, id: JobId, ranks: &BTreeMap<Requester, Rank>) {
        for (&requester, &rank) in ranks {
            self.remove(requester, rank, id);
        }
    }

    /// Passes the turn on, and returns the job at the head of that line.
    fn next_turn(&mut self) -> Option<JobId> {
        let after_last = self.last_served.map_or(Bound::Unbounded, Bound::Excluded);
        let mut later = self.lines.range((after_last, Bound::Unbounded));
        let (&requester, line) = later.next().or_else(|| self.lines.first_key_value())?;
        self.last_served = Some(requester);
        line.first().map(|&(_, id)| id)
    }
}
