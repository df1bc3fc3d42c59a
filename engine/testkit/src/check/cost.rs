//! Cost in proportion to size: one recipe is made small and large, and each phase is measured on both.

use std::time::{Duration, Instant};

use allocation_counter::AllocationInfo;
use orogen_frontend::density::graph::Mode;
use orogen_frontend::density::lower::own_costs;
use orogen_frontend::limits::Limits;
use orogen_frontend::load::{Request, Root};
use orogen_frontend::source::pack::Packs;
use orogen_runtime::{BlockBits, Error, Survey, Volume};

use crate::generate::large::Recipe;
use crate::pack::{SETTINGS, TestPack, in_memory};
use crate::same_bits;
use crate::setup::{Engine, Setup};

/// How many times larger the second graph is. A cost that goes with the square then grows 64-fold.
const GROWTH: u32 = 8;

/// How much more than that a cost may grow. Tables double, and a large one falls out of the caches.
const TOLERANCE: u32 = 3;

/// Smaller costs say nothing.
const LEAST_BYTES: u64 = 4 << 20;
const LEAST_TIME: Duration = Duration::from_millis(100);

/// A cost counts only if it is out of proportion in so many runs, since other programs can hold any one up.
const RUNS: usize = 3;

/// The runs after the first have at least this many terms. With fewer, a graph that multiplies its own size may still
/// be within the limits, and then it rightly costs the square.
const CONFIRMING_TERMS: usize = 2048;

/// The limits on instructions and on work, for each term of a layer. They grow with the graph, so a graph that
/// multiplies its own size must be stopped at a cost in proportion too.
const INSTRUCTIONS_PER_TERM: u64 = 200;
const WORK_PER_TERM: u64 = 500;

const BLOCK: [i32; 3] = [5, 3, -7];

/// What is held to proportion.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meters {
    /// The peak of memory, and all that is allocated. These are the same in every run.
    Memory,
    /// Those and the time.
    MemoryAndTime,
}

/// Every phase costs in proportion to the graph, and the back ends agree on its value. The smaller graph has `terms`
/// terms to a layer. Gives whether the larger was compiled, and was not refused.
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
    /// Which cost is out of proportion to that of the same phase on the smaller graph, if any is.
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
    let pack = recipe.pack(terms);
    let packs =
        Packs::open(vec![in_memory(pack.files())], pack.options()).map_err(|error| error.to_string())?;
    let mut phases = Phases::default();
    phases.watch("check", || packs.check());
    let roots = vec![Root::Id(TestPack::id(pack.functions.len() - 1))];
    let request = Request { settings: Some(SETTINGS.to_owned()), roots, ..Request::default() };
    let loaded = match phases.run("load", || packs.load(&request)) {
        Ok(loaded) => loaded,
        Err(error) if error.to_string().contains("minecraft:absent") => return Ok(phases.0),
        Err(error) => return Err(format!("the pack does not load: {error}")),
    };
    let graph = std::sync::Arc::new(loaded.graph);
    let named: Vec<_> = loaded.functions.iter().map(|function| function.node).collect();

    let mut limits = Limits::default();
    limits.instruction_count = INSTRUCTIONS_PER_TERM * terms as u64;
    limits.work_per_sample = WORK_PER_TERM * terms as u64;
    limits.work_per_read = 64 * limits.work_per_sample;
    phases.watch("serialise", || named.iter().map(|&node| graph.to_json(node).len()).sum::<usize>());
    phases.watch("own costs", || own_costs(&graph));
    phases.watch("survey", || Survey::new(&graph, named.clone(), 1, &limits).as_points(BLOCK));

    let volume = Volume::new(BLOCK, [1; 3], [1; 3]).map_err(|error| error.to_string())?;
    let mut expected = [None; 4];
    for setup in [Setup::REFERENCE, Setup::best(Engine::Jit)] {
        let program = setup.limited(&graph, limits.clone());
        let sampler = program.sampler(loaded.roots[0], Mode::Cell);
        let mut context = program.seed(1).context();
        let mut value = [0.0];
        let mut solid = BlockBits::default();
        let mut height = [0];
        let results = [
            phases.run(format!("{setup} sample"), || sampler.sample(&mut context, BLOCK)),
            phases.run(format!("{setup} fill"), || {
                sampler.fill(&mut context, &volume, &mut value).map(|()| value[0])
            }),
            phases.run(format!("{setup} solid"), || {
                sampler.solid(&mut context, &volume, &mut solid).map(|()| solid.count() as f64)
            }),
            phases.run(format!("{setup} heights"), || {
                sampler.heights(&mut context, &volume, &mut height).map(|()| height[0].into())
            }),
        ];
        for (result, expected) in results.into_iter().zip(&mut expected) {
            match result {
                Ok(value) if same_bits(value, *expected.get_or_insert(value)) => {}
                Ok(value) => return Err(format!("{setup} gives {value:?} and not {expected:?}")),
                Err(Error::Limit(_)) => {}
                Err(error) => return Err(format!("{setup}: {error}")),
            }
        }
    }
    Ok(phases.0)
}
