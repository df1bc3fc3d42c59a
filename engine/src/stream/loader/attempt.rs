//! One try at a chunk, which runs the host's code and outlives its panics.

use std::any::Any;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::crew::Work;
use super::lock;
use super::queue::Stage;

/// The pause after a chunk's first failure. It doubles with each further one, up to the longest.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);

type OfChunk<R> = Arc<dyn Fn([i32; 2]) -> R + Send + Sync>;
type OfValue<T, R> = Arc<dyn Fn(&T) -> R + Send + Sync>;
type OfPanic<T> = Arc<dyn Fn([i32; 2], &str) -> T + Send + Sync>;

/// When each failed chunk is to be tried again, the earliest first. It may list some that no longer need it.
pub type Retries = Mutex<BTreeSet<(Instant, [i32; 2])>>;

/// What all the attempts of a loader share.
pub struct Recipe<T> {
    pub make: OfChunk<T>,
    pub find: Option<OfChunk<Option<T>>>,
    pub is_failure: Option<OfValue<T, bool>>,
    pub on_panic: Option<OfPanic<T>>,
    pub on_ready: Option<OfChunk<()>>,
    pub retries: Arc<Retries>,
}

impl<T> Clone for Recipe<T> {
    fn clone(&self) -> Self {
        Self {
            make: self.make.clone(),
            find: self.find.clone(),
            is_failure: self.is_failure.clone(),
            on_panic: self.on_panic.clone(),
            on_ready: self.on_ready.clone(),
            retries: self.retries.clone(),
        }
    }
}

pub struct Attempt<T> {
    recipe: Arc<Recipe<T>>,
    chunk: [i32; 2],
    /// How many attempts in a row have failed before this one.
    failures: u32,
    outcome: OnceLock<Outcome<T>>,
}

struct Outcome<T> {
    /// `None` after a panic for which the host has no value.
    value: Option<T>,
    /// `None` unless the attempt failed.
    retry_at: Option<Instant>,
}

impl<T> Attempt<T> {
    /// A new attempt, which carries on the count of failures from the `last`.
    pub fn new(recipe: &Arc<Recipe<T>>, chunk: [i32; 2], last: Option<&Self>) -> Arc<Self> {
        let failures = last.map_or(0, |last| last.failures.saturating_add(1));
        Arc::new(Self { recipe: Arc::clone(recipe), chunk, failures, outcome: OnceLock::new() })
    }

    pub fn is_over(&self) -> bool {
        self.outcome.get().is_some()
    }

    pub fn value(&self) -> Option<&T> {
        self.outcome.get()?.value.as_ref()
    }

    /// When the next attempt is due, if this one has failed.
    pub fn retry_at(&self) -> Option<Instant> {
        self.outcome.get()?.retry_at
    }

    /// Ends the attempt with a value that may be a failure.
    pub fn end_with(&self, value: T) {
        let has_failed = self.is_failure(&value);
        self.end(Some(value), has_failed);
    }

    fn is_failure(&self, value: &T) -> bool {
        self.recipe.is_failure.as_ref().is_some_and(|is_failure| is_failure(value))
    }

    fn end(&self, value: Option<T>, has_failed: bool) {
        let pause = FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(self.failures)).min(LONGEST_PAUSE);
        let retry_at = has_failed.then(|| Instant::now() + pause);
        _ = self.outcome.set(Outcome { value, retry_at });
        if let Some(time) = retry_at {
            lock(&self.recipe.retries).insert((time, self.chunk));
        }
    }

    /// Returns `false` if the chunk is not stored.
    fn try_stage(&self, stage: Stage) -> bool {
        let value = match (stage, &self.recipe.find) {
            (Stage::Find, Some(find)) => find(self.chunk),
            _ => Some((self.recipe.make)(self.chunk)),
        };
        value.map(|value| self.end_with(value)).is_some()
    }

    fn end_in_panic(&self, message: &str) {
        let stand_in = || self.recipe.on_panic.as_ref().map(|on_panic| on_panic(self.chunk, message));
        self.end(contain(stand_in).unwrap_or_default(), true);
    }
}

impl<T: Send + Sync> Work for Attempt<T> {
    fn run(self: Arc<Self>, stage: Stage) -> bool {
        let is_finished = contain(|| self.try_stage(stage)).unwrap_or_else(|panic| {
            self.end_in_panic(message_of(&*panic));
            true
        });
        // The attempt goes inside, because if its chunk has been released, the host's value is dropped with it.
        _ = contain(move || {
            if let Some(on_ready) = self.recipe.on_ready.as_ref().filter(|_| self.value().is_some()) {
                on_ready(self.chunk);
            }
        });
        is_finished
    }
}

/// Runs the host's code. A panic that reached the pool would abort the process.
fn contain<R>(code: impl FnOnce() -> R) -> Result<R, Box<dyn Any + Send>> {
    catch_unwind(AssertUnwindSafe(code))
}

fn message_of(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("a panic without a message")
}
