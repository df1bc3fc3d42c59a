//! What the fuzz targets share.

mod damage;
pub mod packs;

use std::cell::Cell;
use std::panic;

use orogen_testkit::case::Case;
use orogen_testkit::check::{Check, Seen};
use orogen_testkit::shrink;

/// Runs `check`, and on a fault prints the shrunk case and crashes.
pub fn run(check: Check, case: &Case) -> Seen {
    shrinking(|| shrink::run(check, case))
}

/// Runs a check that shrinks its own case, and on a fault prints its report and crashes.
pub fn shrinking<S>(check: impl FnOnce() -> Result<S, String>) -> S {
    // libFuzzer's hook aborts at the first panic, which would leave no chance to shrink.
    let aborting = panic::take_hook();
    let result = check();
    panic::set_hook(aborting);
    result.unwrap_or_else(|report| panic!("{report}"))
}

/// Counts an input. The share that did real work is printed when the fuzzer exits.
pub fn count(real_work: bool) {
    TALLY.with(|tally| {
        tally.inputs.update(|count| count + 1);
        tally.real.update(|count| count + u64::from(real_work));
    });
}

thread_local! {
    static TALLY: Tally = Tally::default();
}

#[derive(Default)]
struct Tally {
    inputs: Cell<u64>,
    real: Cell<u64>,
}

impl Drop for Tally {
    fn drop(&mut self) {
        let (real, inputs) = (self.real.get(), self.inputs.get());
        eprintln!("real work: {real} of {inputs} inputs ({}%)", 100 * real / inputs.max(1));
    }
}
