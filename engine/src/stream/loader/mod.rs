//! Making chunks off the tick's thread.

mod attempt;
mod crew;
pub(super) mod queue;
mod requests;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use rayon::ThreadPool;

use self::attempt::Recipe;
use self::crew::Crew;
use self::requests::Requests;
use super::{ColumnPlan, Plan};

/// Makes the chunks that players wait for, on a rayon pool.
///
/// `T` is whatever the host sends: a chunk, its packets, or a `Result` of either. Requests are counted,
/// so a chunk is made once however many want it, and is dropped with the last request. If its work has not
/// begun by then, it never does. No method waits for the pool.
///
/// The players of all the loaders on one pool take turns, and in its turn each gets the nearest chunk that it
/// waits for. So overload narrows every view, and empties none.
///
/// ```
/// use std::sync::mpsc;
/// use std::time::Duration;
/// use orogen::stream::{Budget, CircleOffsets, ColumnStreamer, Loader};
/// use orogen::{Options, Packs};
///
/// let filler = Packs::embedded().terrain(&Options::default())?.filler(42);
/// let (ready, news) = mpsc::channel();
/// let mut loader = Loader::with_state(move || filler.clone(), |filler, chunk| filler.blocks(chunk))
///     .retry_if(Result::is_err)
///     .on_ready(move |chunk| _ = ready.send(chunk));
///
/// let mut player = ColumnStreamer::new(CircleOffsets::build(32)?, Budget::default());
/// loader.follow_columns(1, player.tick([3, -7], 0, Duration::from_millis(50))?);
/// assert_eq!(news.recv()?, [3, -7]);
/// assert_eq!(player.deliver(|chunk| loader.get(chunk).is_some()), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Failures
/// A panic in one of the host's closures fails that chunk alone, as does a value that
/// [`retry_if`](Self::retry_if) picks out. A failed chunk is tried again when somebody new wants it, and otherwise
/// after a pause that grows from one second to eight. The loader has no thread of its own, so it looks for such
/// chunks in [`follow`](Self::follow) and [`want`](Self::want).
pub struct Loader<T> {
    requests: Requests<T>,
}

impl<T: Send + Sync + 'static> Loader<T> {
    /// A loader that calls `make` with a chunk's `[x, z]` on rayon's global pool.
    pub fn new(make: impl Fn([i32; 2]) -> T + Send + Sync + 'static) -> Self {
        let recipe = Recipe {
            make: Arc::new(make),
            find: None,
            is_failure: None,
            on_panic: None,
            on_ready: None,
            retries: Arc::default(),
        };
        Self { requests: Requests::new(recipe, Crew::of(None)) }
    }

    /// As [`new`](Self::new), for a `make` that needs state of its own, such as a
    /// [`ChunkFiller`](crate::ChunkFiller). States stay warm from chunk to chunk: `new_state` is called only when
    /// all are in use. One that was in use during a panic is dropped.
    pub fn with_state<S: Send + 'static>(
        new_state: impl Fn() -> S + Send + Sync + 'static,
        make: impl Fn(&mut S, [i32; 2]) -> T + Send + Sync + 'static,
    ) -> Self {
        let idle_states = Mutex::new(Vec::new());
        Self::new(move |chunk| {
            let idle = lock(&idle_states).pop();
            let mut state = idle.unwrap_or_else(&new_state);
            let value = make(&mut state, chunk);
            lock(&idle_states).push(state);
            value
        })
    }

    /// Runs the work on the host's own pool.
    #[must_use]
    pub fn with_pool(mut self, pool: Arc<ThreadPool>) -> Self {
        self.requests.move_to(Crew::of(Some(pool)));
        self
    }

    /// Asks `find` for each chunk first, and makes only those for which it gives `None`. These calls go ahead of
    /// the making of new chunks, so a player among stored chunks does not wait for those who explore.
    #[must_use]
    pub fn with_store(mut self, find: impl Fn([i32; 2]) -> Option<T> + Send + Sync + 'static) -> Self {
        self.requests.recipe_mut().find = Some(Arc::new(find));
        self
    }

    /// Says which values are [failures](Self#failures). [`get`](Self::get) gives one until the next try is queued.
    #[must_use]
    pub fn retry_if(mut self, is_failure: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        self.requests.recipe_mut().is_failure = Some(Arc::new(is_failure));
        self
    }

    /// Makes a [failure](Self#failures) from a chunk's position and the message of its panic. Without this, the
    /// chunk is not ready until a later try succeeds.
    #[must_use]
    pub fn on_panic(mut self, failure: impl Fn([i32; 2], &str) -> T + Send + Sync + 'static) -> Self {
        self.requests.recipe_mut().on_panic = Some(Arc::new(failure));
        self
    }

    /// Calls `notify` on the pool's thread as soon as [`get`](Self::get) has a chunk, for a host that would rather
    /// be woken than ask in each tick. By the time that the host looks, it may have released the chunk.
    #[must_use]
    pub fn on_ready(mut self, notify: impl Fn([i32; 2]) + Send + Sync + 'static) -> Self {
        self.requests.recipe_mut().on_ready = Some(Arc::new(notify));
        self
    }

    /// Carries out one player's plan: wants the chunks of `load`, releases those of `cancel` and `unload`, and puts
    /// the player's work in order of distance from where it is now.
    ///
    /// `player` is any number that no other player of this loader has. Pass every plan once, that of
    /// [`leave`](super::Streamer::leave) too.
    pub fn follow(&mut self, player: u64, plan: &Plan) {
        let chunk_of = |&[x, _, z]: &[i32; 3]| [x, z];
        let released = plan.cancel.iter().chain(&plan.unload).map(chunk_of);
        self.requests.follow(player, plan.center, plan.load.iter().map(chunk_of), released);
        self.retry_due(Instant::now());
    }

    /// The same for the plan of a [`ColumnStreamer`](super::ColumnStreamer).
    pub fn follow_columns(&mut self, player: u64, plan: &ColumnPlan) {
        let released = plan.cancel.iter().chain(&plan.unload).copied();
        self.requests.follow(player, plan.center, plan.load.iter().copied(), released);
        self.retry_due(Instant::now());
    }

    /// Adds a request for a chunk, and queues the work if it is the first. Such requests are served in the order
    /// that they came, and together have the share of one player.
    pub fn want(&mut self, chunk: [i32; 2]) {
        self.requests.add(chunk, None);
        self.retry_due(Instant::now());
    }

    /// Takes back one request of [`want`](Self::want) for a chunk, if there is one.
    pub fn release(&mut self, chunk: [i32; 2]) {
        self.requests.take_back(chunk, None);
    }

    /// A wanted chunk, if it is ready.
    pub fn get(&self, chunk: [i32; 2]) -> Option<&T> {
        self.requests.value(chunk)
    }

    /// Puts a newer value in the place of a wanted chunk, as after an edit. Work on the older one is
    /// discarded.
    pub fn replace(&mut self, chunk: [i32; 2], value: T) {
        self.requests.replace(chunk, value);
    }

    /// The number of chunks that are wanted, ready or not.
    pub fn wanted(&self) -> usize {
        self.requests.chunks()
    }

    /// Queues failed chunks whose pause has ended by `now`.
    pub(super) fn retry_due(&mut self, now: Instant) {
        self.requests.retry_due(now);
    }
}

impl<T> fmt::Debug for Loader<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("wanted", &self.requests.chunks()).finish_non_exhaustive()
    }
}

/// The host's code never runs under one of the loader's locks, so its panics leave nothing half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
