//! Timing.

use std::time::{Duration, Instant};

/// The processor time that `work` takes, which other programs disturb less than they do the wall clock.
#[cfg(unix)]
pub fn processor<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    use rustix::time::{ClockId, clock_gettime};

    let now = || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap_or_default();
    let start = now();
    let result = work();
    (now().saturating_sub(start), result)
}

#[cfg(not(unix))]
pub use self::wall as processor;

/// The time that passes during `work`.
pub fn wall<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed(), result)
}
