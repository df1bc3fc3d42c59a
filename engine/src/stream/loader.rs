//! Making chunks off the tick's thread.

use std::collections::hash_map::Entry;
use std::fmt;
use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;
use rustc_hash::FxHashMap;

/// Makes the chunks that players wait for on a rayon pool, in the order they were first wanted.
///
/// `T` is whatever the host sends: a chunk, its packets, or a `Result` of either. Requests are counted,
/// so a chunk is made once however many want it, and is dropped with the last request. If its work has not
/// begun by then, it never does. No method waits for the pool.
pub struct Loader<T> {
    make: Arc<dyn Fn([i32; 2]) -> T + Send + Sync>,
    pool: Option<Arc<ThreadPool>>,
    wanted: FxHashMap<[i32; 2], Wanted<T>>,
}

struct Wanted<T> {
    requests: usize,
    /// A queued job has only a weak reference to this, so dropping it cancels the job.
    slot: Arc<OnceLock<T>>,
}

impl<T: Send + Sync + 'static> Loader<T> {
    /// A loader that calls `make` with a chunk's `[x, z]` on rayon's global pool. A panic in `make` goes to
    /// the pool's panic handler.
    pub fn new(make: impl Fn([i32; 2]) -> T + Send + Sync + 'static) -> Self {
        Self { make: Arc::new(make), pool: None, wanted: FxHashMap::default() }
    }

    /// Runs the work on the host's own pool.
    #[must_use]
    pub fn with_pool(mut self, pool: Arc<ThreadPool>) -> Self {
        self.pool = Some(pool);
        self
    }

    /// Adds a request for a chunk, and queues the work if it is the first.
    pub fn want(&mut self, chunk: [i32; 2]) {
        let wanted = self.wanted.entry(chunk).or_insert_with(|| Wanted { requests: 0, slot: Arc::default() });
        wanted.requests += 1;
        if wanted.requests > 1 {
            return;
        }
        let slot = Arc::downgrade(&wanted.slot);
        let make = Arc::downgrade(&self.make);
        let job = move || {
            if let (Some(slot), Some(make)) = (slot.upgrade(), make.upgrade()) {
                slot.get_or_init(|| make(chunk));
            }
        };
        match &self.pool {
            Some(pool) => pool.spawn_fifo(job),
            None => rayon::spawn_fifo(job),
        }
    }

    /// Takes back one request for a chunk, if there is one.
    pub fn release(&mut self, chunk: [i32; 2]) {
        if let Entry::Occupied(mut wanted) = self.wanted.entry(chunk) {
            wanted.get_mut().requests -= 1;
            if wanted.get().requests == 0 {
                wanted.remove();
            }
        }
    }

    /// A wanted chunk, if it is ready.
    pub fn get(&self, chunk: [i32; 2]) -> Option<&T> {
        self.wanted.get(&chunk)?.slot.get()
    }

    /// Puts a newer value in the place of a wanted chunk, as after an edit. Work on the older one is
    /// discarded.
    pub fn replace(&mut self, chunk: [i32; 2], value: T) {
        if let Some(wanted) = self.wanted.get_mut(&chunk) {
            wanted.slot = Arc::new(OnceLock::from(value));
        }
    }

    /// The number of chunks that are wanted, ready or not.
    pub fn wanted(&self) -> usize {
        self.wanted.len()
    }
}

impl<T> fmt::Debug for Loader<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("wanted", &self.wanted.len()).finish_non_exhaustive()
    }
}
