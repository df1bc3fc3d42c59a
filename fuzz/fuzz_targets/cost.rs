//! Wide and deep graphs and dimensions take time and memory in proportion to their size.

#![no_main]

use orogen_testkit::check::{Meters, cost_is_in_proportion};
use orogen_testkit::generate::large::{dimension, graph};

/// The terms in the smaller pack, of which the first byte chooses one. A build that is not optimised
/// takes only the first.
const TERMS: [usize; 4] = [32, 64, 128, 512];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&size, bytes)) = bytes.split_first() else { return };
    let is_optimised = std::env::var_os("OROGEN_FUZZ_QUICK").is_none();
    let terms = TERMS[if is_optimised { usize::from(size) % TERMS.len() } else { 0 }];
    // A quick run is a part of CI, where nothing may depend on the clock.
    let meters = if is_optimised { Meters::MemoryAndTime } else { Meters::Memory };
    let recipes = [graph::recipe, dimension::recipe];
    let recipe = recipes[usize::from(size) / TERMS.len() % recipes.len()];
    let check = || cost_is_in_proportion(&recipe(bytes), terms, meters);
    orogen_fuzz::count(orogen_fuzz::shrinking(check));
});
