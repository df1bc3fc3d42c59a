//! The decoder of stored chunks gives an error or a chunk that survives being stored again, and never panics.

#![no_main]

// The module is compiled here so that SQLite is not.
#[path = "../../engine/src/world/codec/mod.rs"]
mod codec;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Few changes to compressed bytes survive, so the form under the compression is fuzzed as well.
    let decoded = codec::decode([3, -7], bytes).or_else(|_| codec::from_plain([3, -7], bytes));
    orogen_fuzz::count(decoded.is_ok());
    if let Ok(chunk) = decoded {
        assert_eq!(codec::decode([3, -7], &codec::encode(&chunk)), Ok(chunk));
    }
});
