//! What must hold for every [`Case`].

mod advice;
mod biomes;
mod cost;
mod filter;
mod guard;
mod reads;
mod structure;

use orogen_frontend::limits::Limits;
use orogen_runtime::{Context, Error, Program};

pub use self::advice::advice_is_sound;
pub use self::cost::{Meters, cost_is_in_proportion};
pub use self::filter::filter_is_sound;
use self::reads::{Expected, Reader};
pub use self::structure::{round_trip, verify};
use crate::case::{Case, Read};
use crate::hosts::hooks;
use crate::pack::TestGraph;
use crate::setup::Setup;

/// The most work that the reference evaluator spends on one read. A costlier read is left out.
const REFERENCE_WORK: u64 = 3_000_000;

/// What a check saw, which tells whether it had anything to bite on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seen {
    /// A read had at least two different finite values.
    pub variety: bool,
    /// A read had an infinity or NaN.
    pub non_finite: bool,
    /// A read of `solid` or `heights` crossed the surface.
    pub surface: bool,
    /// A read of `bounds` gave a finite bound on values that vary.
    pub bound: bool,
    /// A filter chose the corners from which heights were found.
    pub filtered: bool,
    /// A chunk had more than one biome.
    pub biomes: bool,
    /// A chunk stored a biome other than that of a single look-up.
    pub hints: bool,
}

/// A check: an error says what went wrong.
pub type Check = fn(&Case) -> Result<Seen, String>;

/// Every read gives the reference evaluator's bits in every setup, and writes nothing outside its buffer. The
/// case's biomes are those of the plain search.
pub fn agree(case: &Case) -> Result<Seen, String> {
    let Some(graph) = load(case)? else { return Ok(Seen::default()) };
    let mut limits = Limits::default();
    limits.work_per_read = REFERENCE_WORK;
    let program = Setup::REFERENCE.limited(&graph.graph, limits);

    let mut seen = Seen::default();
    let mut worlds = Worlds::new(program, &graph, case.seed);
    let mut expected = Vec::new();
    for read in &case.reads {
        expected.push(match worlds.reader(read).expect(&read.ask) {
            Ok(values) => Some(values),
            Err(Error::Limit(_)) => None,
            Err(error) => return Err(format!("reference: {error}")),
        });
    }
    expected.iter().flatten().for_each(|values: &Expected| values.note(&mut seen));

    for &setup in &case.setups {
        let program = setup.limited(&graph.graph, Limits::default());
        let mut worlds = Worlds::new(program, &graph, case.seed);
        for (index, (read, expected)) in case.reads.iter().zip(&expected).enumerate() {
            let Some(expected) = expected else { continue };
            let result = worlds.reader(read).compare(&read.ask, expected, &mut seen);
            result.map_err(|fault| format!("{setup}, read {index}: {fault}"))?;
        }
        let mut contexts = worlds.contexts.iter_mut().flatten();
        seen.filtered |= contexts.any(|(context, _)| context.tally().exact_corners > 0);
        if let Some(reason) = worlds.program.fallback() {
            return Err(format!("{setup} fell back to the interpreter: {reason}"));
        }
    }
    if let Some(dimension) = &case.biomes {
        biomes::agree(case, dimension, &mut seen)?;
    }
    Ok(seen)
}

/// `None` for the one fault that the generator cannot foresee: a scan whose upper bound has no declared range.
fn load(case: &Case) -> Result<Option<TestGraph>, String> {
    match case.pack.load() {
        Ok(graph) => Ok(Some(graph)),
        Err(error) if error.to_string().contains("`upper_bound` has no range") => Ok(None),
        Err(error) => Err(format!("the pack does not load: {error}")),
    }
}

/// One program, with the contexts of two seeds. They are kept from read to read, stale cells and all.
struct Worlds<'a> {
    program: Program,
    graph: &'a TestGraph,
    seed: i64,
    contexts: [Option<(Context, Read)>; 2],
}

impl<'a> Worlds<'a> {
    fn new(program: Program, graph: &'a TestGraph, seed: i64) -> Self {
        Self { program, graph, seed, contexts: [None, None] }
    }

    fn reader(&mut self, read: &Read) -> Reader<'_> {
        let (context, last) = self.contexts[usize::from(read.other_world)].get_or_insert_with(|| {
            let context = self.program.seed(self.seed.wrapping_add(read.other_world.into())).context();
            (context, Read::new(read.function, read.ask.clone()))
        });
        // A setter may empty the cache cells, which would hide stale ones, so each is called only on a change.
        if read.caches != last.caches {
            context.set_caches(read.caches);
        }
        if read.hooks != last.hooks {
            context.set_hooks(hooks(read.hooks));
        }
        last.clone_from(read);
        let sampler = self.program.sampler(self.graph.roots[read.function], read.mode);
        Reader { sampler, context, era: self.graph.graph.era }
    }
}
