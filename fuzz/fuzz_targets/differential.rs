//! The JIT and the interpreter give the reference evaluator's bits.

#![no_main]

use orogen_testkit::check;
use orogen_testkit::generate::{Focus, case};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let seen = orogen_fuzz::run(check::agree, &case(bytes, Focus::Values, None));
    orogen_fuzz::count(seen.variety);
});
