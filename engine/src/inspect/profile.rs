//! Which named functions the time of a chunk goes to.

use std::collections::HashMap;
use std::sync::Arc;

use orogen_frontend::density::graph::{Graph, Mode, NodeId};
use orogen_frontend::density::rewrite::rewrite;
use orogen_frontend::diagnostic::Location;
use orogen_frontend::load::NamedFunction;
use orogen_frontend::settings::Entry;
use orogen_generators::minecraft;
use orogen_runtime::{self as runtime, Program, Stopwatch, Times};

use super::workload::{Order, WARM_UP};
use crate::{Error, Function, Precision, Settings, Step, Terrain};

/// How often the chunks are made. Each node is given its least time, so that a pause of the thread counts for none.
const ROUNDS: usize = 5;

/// Where the time of a chunk goes.
#[derive(Clone, Debug)]
pub struct Profile {
    /// Every function that was loaded, the costliest first.
    pub functions: Vec<FunctionCost>,
    /// The share that is no function's: walking over the chunk, aquifers, the search for biomes, rules and carvers.
    pub other_cost: f64,
    /// The whole.
    pub seconds_per_chunk: f64,
}

/// A function that has a file, or is an entry of the noise settings.
#[derive(Clone, Debug)]
pub struct FunctionCost {
    /// Its id, or the entry's path.
    pub id: String,
    /// The pack that holds its file.
    pub pack: Option<String>,
    /// The file's path in that pack.
    pub file: String,
    /// The share of its own nodes, from 0 to 1, without the functions that it names.
    pub own_cost: f64,
    /// Those of its nodes that took any time, the costliest first.
    pub nodes: Vec<NodeCost>,
}

/// One node of a function.
#[derive(Clone, Debug)]
pub struct NodeCost {
    /// Its type.
    pub kind: &'static str,
    /// Its JSON path in its file.
    pub path: String,
    /// Its share of the whole, from 0 to 1.
    pub own_cost: f64,
}

/// Profiles every block's value of `function`, over the heights of `settings`.
pub fn profile_density(
    function: &Function,
    settings: &Settings,
    seed: i64,
    chunks: u32,
) -> Result<Profile, Error> {
    let parts = &function.0;
    let stopwatch = Stopwatch::default();
    let program = Program::new(parts.program.graph().clone(), timed(&parts.program, &stopwatch));
    let sampler = program.sampler(parts.in_chunk, Mode::Cell);
    let seeded = program.seed(parts.own_seed.unwrap_or(seed));
    let samples = settings.chunk([0, 0])?.samples();
    let times = least_times(&stopwatch, chunks, || {
        let mut context = seeded.context();
        let mut singles = vec![0.0_f32; samples];
        let mut doubles = vec![0.0_f64; samples];
        let sampler = &sampler;
        move |chunk| {
            let volume = settings.chunk(chunk)?.0;
            Ok(match function.precision() {
                Precision::Single => sampler.fill(&mut context, &volume, &mut singles),
                Precision::Double => sampler.fill(&mut context, &volume, &mut doubles),
            }?)
        }
    })?;
    Ok(by_function(program.graph(), &parts.named, &times, chunks))
}

/// Profiles whole chunks of `terrain`, from nothing through `step`.
pub fn profile_chunks(terrain: &Terrain, step: Step, seed: i64, chunks: u32) -> Result<Profile, Error> {
    let stopwatch = Stopwatch::default();
    let options = timed(terrain.inner().program(), &stopwatch);
    let timed_terrain = minecraft::Terrain::new(terrain.inner().graph().clone(), options)?;
    let times = least_times(&stopwatch, chunks, || {
        let mut filler = timed_terrain.filler(seed);
        move |chunk| Ok(filler.chunk(chunk, step).map(drop)?)
    })?;
    Ok(by_function(timed_terrain.program().graph(), &terrain.0.named, &times, chunks))
}

/// The options of `program`, with `stopwatch` as the back end.
fn timed(program: &Program, stopwatch: &Stopwatch) -> runtime::Options {
    runtime::Options {
        backend: runtime::Backend::Compiled(Arc::new(stopwatch.clone())),
        ..program.options().clone()
    }
}

/// Times the same chunks in each round. `new_worker` gives a maker of chunks that has nothing cached.
fn least_times<W: FnMut([i32; 2]) -> Result<(), Error>>(
    stopwatch: &Stopwatch,
    chunks: u32,
    new_worker: impl Fn() -> W,
) -> Result<Times, Error> {
    /// The chunks that are timed together. They take so little time that most rounds have no pause in them.
    const BATCH: u32 = 2;

    let batches = chunks.div_ceil(BATCH);
    let mut least: Vec<Times> = Vec::new();
    for _ in 0..ROUNDS {
        let mut worker = new_worker();
        WARM_UP.into_iter().try_for_each(&mut worker)?;
        for batch in 0..batches {
            let mut indices = batch * BATCH..chunks.min((batch + 1) * BATCH);
            let (made, times) = stopwatch
                .time(|| indices.try_for_each(|index| worker(Order::Scattered.position(index, chunks))));
            made?;
            match least.get_mut(batch as usize) {
                Some(earlier) => combine(earlier, &times, f64::min),
                None => least.push(times),
            }
        }
    }
    let mut total = Times::default();
    least.iter().for_each(|times| combine(&mut total, times, |sum, more| sum + more));
    Ok(total)
}

fn combine(times: &mut Times, other: &Times, with: impl Fn(f64, f64) -> f64) {
    times.elsewhere = with(times.elsewhere, other.elsewhere);
    times.by_origin.resize(times.by_origin.len().max(other.by_origin.len()), 0.0);
    for (own, &other) in times.by_origin.iter_mut().zip(&other.by_origin) {
        *own = with(*own, other);
    }
}

/// Adds up the times of the nodes by the functions that they are written in.
fn by_function(parsed: &Graph, named: &[NamedFunction], times: &Times, chunks: u32) -> Profile {
    // A kernel's origins are nodes of the rewritten graph, in which a node that is written twice is at its first place.
    let graph = rewrite(parsed).graph;
    let total = (times.elsewhere + times.by_origin.iter().sum::<f64>()).max(f64::MIN_POSITIVE);
    let ids: HashMap<_, _> =
        named.iter().map(|function| (function.file.as_str(), function.id.as_str())).collect();
    let unused = |id: &str, pack, file| FunctionCost {
        id: id.to_owned(),
        pack,
        file,
        own_cost: 0.0,
        nodes: Vec::new(),
    };
    let mut functions: HashMap<String, FunctionCost> = HashMap::new();
    for NamedFunction { id, pack, file, .. } in named {
        functions.insert(id.clone(), unused(id, Some(pack.clone()), file.clone()));
    }

    let mut other_cost = times.elsewhere / total;
    for (node, &seconds) in
        (0..).map(NodeId::from_u32).zip(&times.by_origin).filter(|(_, seconds)| **seconds > 0.0)
    {
        let own_cost = seconds / total;
        let Some(at) = graph.location(node) else {
            other_cost += own_cost;
            continue;
        };
        let id = ids.get(at.file.as_str()).map_or_else(|| entry_or_file(&graph, &at), |&id| id.to_owned());
        let function = functions.entry(id).or_insert_with_key(|id| unused(id, at.pack, at.file));
        function.own_cost += own_cost;
        function.nodes.push(NodeCost {
            kind: graph.type_id(node).unwrap_or("node"),
            path: at.json_path,
            own_cost,
        });
    }

    let mut functions: Vec<_> = functions.into_values().collect();
    functions.sort_by(|a, b| b.own_cost.total_cmp(&a.own_cost).then_with(|| a.id.cmp(&b.id)));
    for function in &mut functions {
        function.nodes.sort_by(|a, b| b.own_cost.total_cmp(&a.own_cost));
    }
    Profile { functions, other_cost, seconds_per_chunk: total / f64::from(chunks) }
}

/// The name of a node that is in no function's file: the entry of the settings that holds it, or else its file.
fn entry_or_file(graph: &Graph, at: &Location) -> String {
    let place = format!("{}.", at.json_path);
    let mut entries = Entry::all(graph.era).filter_map(|entry| entry.path(graph.era));
    entries.find(|entry| place.contains(&format!(".{entry}."))).unwrap_or_else(|| at.file.clone())
}
