//! Cost in proportion to size: one recipe is made small and large, and each phase is measured on both.

mod dimension;
mod graph;

use std::time::{Duration, Instant};

use allocation_counter::AllocationInfo;

use crate::generate::large::Recipe;

/// How many times larger the second pack is. A cost that goes with the square then grows 64-fold.
const GROWTH: u32 = 8;

/// How much more than that a cost may grow. Tables double, and a large one falls out of the caches.
const TOLERANCE: u32 = 3;

/// Smaller costs say nothing.
const LEAST_BYTES: u64 = 4 << 20;
const LEAST_TIME: Duration = Duration::from_millis(100);

/// A cost counts only if it is out of proportion in so many runs, since other programs can hold any one up.
const RUNS: usize = 3;

/// The runs after the first have at least this many terms. With fewer, a pack that multiplies its own size may still
/// be within the limits, and then it rightly costs the square.
const CONFIRMING_TERMS: usize = 2048;

/// What is held to proportion.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meters {
    /// The peak of memory, and all that is allocated. These are the same in every run.
    Memory,
    /// Those and the time.
    MemoryAndTime,
}

/// Every phase costs in proportion to the pack, and the back ends agree on its values. The smaller pack has `terms`
/// terms. Gives whether the larger was compiled, and was not refused.
pub fn cost_is_in_proportion(recipe: &Recipe, terms: usize, meters: Meters) -> Result<bool, String> {
    let mut terms = terms;
    let mut suspicions = 0;
    loop {
        let fail = move |fault: String| format!("{fault}, from {terms} terms of {recipe}");
        let small = phases(recipe, terms).map_err(fail)?;
        let large = phases(recipe, GROWTH as usize * terms).map_err(fail)?;
        let Some(excess) = small.iter().zip(&large).find_map(|(small, large)| large.excess(small, meters))
        else {
            return Ok(large.iter().all(|phase| phase.is_done));
        };
        suspicions += 1;
        if suspicions == RUNS {
            return Err(fail(excess));
        }
        terms = terms.max(CONFIRMING_TERMS);
    }
}

/// One step from a pack to its values, with what it cost.
struct Phase {
    name: String,
    /// Whether it gave a result, and not an error.
    is_done: bool,
    usage: AllocationInfo,
    time: Duration,
}

impl Phase {
    /// Which cost is out of proportion to that of the same phase on the smaller pack, if any is.
    fn excess(&self, small: &Self, meters: Meters) -> Option<String> {
        // A refusal may be far cheaper than the work that it saves.
        if self.is_done && !small.is_done {
            return None;
        }
        let factor = GROWTH * TOLERANCE;
        let exceeds = |small: u64, large: u64| large > LEAST_BYTES.max(small * u64::from(factor));
        if exceeds(small.usage.bytes_total, self.usage.bytes_total)
            || exceeds(small.usage.bytes_max, self.usage.bytes_max)
        {
            return Some(format!("`{}` took {:?} and then {:?}", self.name, small.usage, self.usage));
        }
        let is_slow = meters == Meters::MemoryAndTime && self.time > LEAST_TIME.max(small.time * factor);
        is_slow.then(|| format!("`{}` took {:?} and then {:?}", self.name, small.time, self.time))
    }
}

#[derive(Default)]
struct Phases(Vec<Phase>);

impl Phases {
    fn run<T, E>(&mut self, name: impl Into<String>, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let start = Instant::now();
        let mut result = None;
        let usage = allocation_counter::measure(|| result = Some(work()));
        let result = result.expect("the work has been done");
        self.0.push(Phase { name: name.into(), is_done: result.is_ok(), usage, time: start.elapsed() });
        result
    }

    fn watch<T>(&mut self, name: &str, work: impl FnOnce() -> T) {
        let _ = self.run(name, || Ok::<T, ()>(work()));
    }
}

fn phases(recipe: &Recipe, terms: usize) -> Result<Vec<Phase>, String> {
    let mut phases = Phases::default();
    match recipe {
        Recipe::Graph(recipe) => graph::run(recipe, terms, &mut phases)?,
        Recipe::Dimension(recipe) => dimension::run(*recipe, terms, &mut phases)?,
    }
    Ok(phases.0)
}
