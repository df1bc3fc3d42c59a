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
    // libFuzzer's hook aborts at the first panic, which would leave no chance to shrink.
    let aborting = panic::take_hook();
    let result = shrink::run(check, case);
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
