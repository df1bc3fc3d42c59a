//! The JSON and pack readers give an error or a graph, and never panic.

#![no_main]

use orogen_fuzz::packs;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // No text starts with one of these bytes, and no archive.
    let loaded = match bytes {
        [1..=8, rest @ ..] => packs::read_damaged(rest),
        _ => packs::read_raw(bytes),
    };
    orogen_fuzz::count(loaded);
});
