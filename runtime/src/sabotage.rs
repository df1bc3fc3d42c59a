//! Panics on demand, for the tests of what becomes of a bug. Builds without debug assertions leave this out.

use std::cell::Cell;

/// Where a panic can be raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    /// On entering any routine.
    Routine,
    /// Where the compiler's passes have run, and their kernel is about to be planned.
    Planning,
    /// Where a back end is about to generate code.
    Generating,
}

/// The text of the panic.
pub const MESSAGE: &str = "a test asked for this panic";

thread_local! {
    /// The point, and how many more times it may be passed.
    #[allow(clippy::missing_const_for_thread_local, reason = "for Windows, Clippy overlooks the `const`")]
    static ARMED: Cell<Option<(Point, u32)>> = const { Cell::new(None) };
}

/// Runs `work`, in which this thread panics once: at `point`, after it has passed there `passes` times.
pub fn with_panic<R>(point: Point, passes: u32, work: impl FnOnce() -> R) -> R {
    ARMED.set(Some((point, passes)));
    let result = work();
    ARMED.set(None);
    result
}

#[inline]
pub(crate) fn pass(point: Point) {
    if let Some((armed, passes)) = ARMED.get()
        && armed == point
    {
        ARMED.set(passes.checked_sub(1).map(|rest| (point, rest)));
        assert!(passes > 0, "{MESSAGE}");
    }
}
