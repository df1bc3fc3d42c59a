//! The threads beside the tick.
//!
//! They are busy for as long as there is terrain to make or send, and the tick for a few milliseconds at a time.
//! With equal claims on the cores a tick would spend most of its time waiting for one, so these yield to it.

use std::io;
use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::runtime::{Builder, Runtime};

/// This leaves a thread a tenth of the tick's claim on a core. More would give way too far to other programs.
const NICER_BY: i32 = 10;

/// The pool that makes chunks. With 0 `threads`, it has one for each core.
pub fn chunk_pool(threads: usize) -> io::Result<Arc<ThreadPool>> {
    let step_back = below_this_thread();
    let builder = ThreadPoolBuilder::new().num_threads(threads).start_handler(move |_| step_back());
    builder.build().map(Arc::new).map_err(io::Error::other)
}

/// The threads that move the bytes.
pub fn network() -> io::Result<Runtime> {
    Builder::new_multi_thread().enable_all().on_thread_start(below_this_thread()).build()
}

/// Returns what puts its caller's priority below this thread's, whatever priority the caller has inherited.
fn below_this_thread() -> impl Fn() + Send + Sync + 'static {
    let niceness = nice(0) + NICER_BY;
    move || {
        nice(niceness - nice(0));
    }
}

// SAFETY: this is the C library's signature, and the function is sound for any argument.
#[cfg(target_os = "linux")]
unsafe extern "C" {
    /// Adds to this thread's nice value, and returns the sum.
    safe fn nice(increment: i32) -> i32;
}

/// Only Linux keeps a nice value for each thread.
#[cfg(not(target_os = "linux"))]
fn nice(_increment: i32) -> i32 {
    0
}
