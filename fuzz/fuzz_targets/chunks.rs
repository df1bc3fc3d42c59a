//! After every step, the JIT and the interpreter make the chunk that the plain steps make.

#![no_main]

use orogen_testkit::chunks;
use orogen_testkit::generate::chunk_case;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let seen = orogen_fuzz::shrinking(|| chunks::run(&chunk_case(bytes, None)));
    orogen_fuzz::count(seen.surface && seen.carved);
});
