//! The filter's bounds enclose every expression, and heights and signs are those of the exact densities.

#![no_main]

use orogen_testkit::check;
use orogen_testkit::generate::ground_case;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let seen = orogen_fuzz::run(check::filter_is_sound, &ground_case(bytes, None));
    orogen_fuzz::count(seen.bound && seen.filtered);
});
