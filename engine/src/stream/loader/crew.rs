//! A pool's threads at work on the queue that all its loaders share.

use std::sync::{Arc, Mutex, Weak};

use rayon::ThreadPool;

use super::lock;
use super::queue::{Queue, Stage};

/// The work on one chunk.
pub trait Work: Send + Sync {
    /// Returns `false` if the chunk was looked for and is not stored. It does not unwind.
    fn run(self: Arc<Self>, stage: Stage) -> bool;
}

/// A pool runs its jobs in the order that they came, so it is not given chunks. It is given *calls*, each of which
/// finishes whichever chunk is most urgent when a thread gets to it.
pub struct Crew {
    /// `None` for rayon's global pool.
    pool: Option<Arc<ThreadPool>>,
    backlog: Mutex<Backlog>,
}

struct Backlog {
    /// The references are weak, so that a dropped loader's work is passed over.
    queue: Queue<Weak<dyn Work>>,
    /// The calls that wait in the pool. There is at least one for each waiting job.
    calls: usize,
}

impl Crew {
    /// The one crew of a pool. With a queue each, a quiet world would wait behind all the calls of a busy one.
    pub fn of(pool: Option<Arc<ThreadPool>>) -> Arc<Self> {
        static CREWS: Mutex<Vec<Weak<Crew>>> = Mutex::new(Vec::new());

        let address = |pool: &Option<Arc<ThreadPool>>| pool.as_ref().map(Arc::as_ptr);
        let mut crews = lock(&CREWS);
        crews.retain(|crew| crew.strong_count() > 0);
        let known = crews.iter().filter_map(Weak::upgrade).find(|crew| address(&crew.pool) == address(&pool));
        known.unwrap_or_else(|| {
            let backlog = Mutex::new(Backlog { queue: Queue::new(), calls: 0 });
            let crew = Arc::new(Self { pool, backlog });
            crews.push(Arc::downgrade(&crew));
            crew
        })
    }

    /// Changes the queue, and calls on the pool for any work that this adds.
    pub fn change<R>(self: &Arc<Self>, change: impl FnOnce(&mut Queue<Weak<dyn Work>>) -> R) -> R {
        let mut backlog = lock(&self.backlog);
        let result = change(&mut backlog.queue);
        let new_calls = backlog.queue.waiting().saturating_sub(backlog.calls);
        backlog.calls += new_calls;
        drop(backlog);

        for _ in 0..new_calls {
            let crew = Arc::downgrade(self);
            let call = move || {
                if let Some(crew) = crew.upgrade() {
                    crew.finish_one_chunk();
                }
            };
            match &self.pool {
                Some(pool) => pool.spawn_fifo(call),
                None => rayon::spawn_fifo(call),
            }
        }
        result
    }

    fn finish_one_chunk(&self) {
        let mut backlog = lock(&self.backlog);
        backlog.calls -= 1;
        while let Some((id, stage, work)) = backlog.queue.begin() {
            drop(backlog);
            let is_finished = work.upgrade().is_none_or(|work| work.run(stage));
            backlog = lock(&self.backlog);
            if is_finished {
                return backlog.queue.finish(id, stage);
            }
            backlog.queue.not_stored(id);
        }
    }
}
