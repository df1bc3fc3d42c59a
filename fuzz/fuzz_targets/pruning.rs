//! Bounds are sound, and solid masks and heights are those of the unpruned densities.

#![no_main]

use orogen_testkit::check;
use orogen_testkit::generate::{Focus, case};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let seen = orogen_fuzz::run(check::agree, &case(bytes, Focus::Pruning, None));
    orogen_fuzz::count(seen.surface || seen.bound);
});
