//! A graph survives serialising, and the verifier accepts its IR after every pass.

#![no_main]

use orogen_testkit::check;
use orogen_testkit::generate::{Focus, case};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = case(bytes, Focus::Values, None);
    orogen_fuzz::run(check::round_trip, &case);
    orogen_fuzz::count(orogen_fuzz::run(check::verify, &case).variety);
});
