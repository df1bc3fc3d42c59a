//! `orogen bench`.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::ValueEnum;
use orogen::Step;
use orogen::inspect::workload::{self, Read, Worker};
use rayon::prelude::*;

use crate::eval::Backend;
use crate::graph::{GraphArgs, report_fallback, settings_of};
use crate::{output, progress};

/// The progress bar moves after this many chunks, so that drawing it is no part of their time.
const PROGRESS_STEP: u32 = 64;

/// Time one stage of terrain generation
///
/// The time for a chunk is the wall time of the run divided by their number, after a warm-up on other chunks. For
/// the cost on one core, give --threads 1.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen bench --stage density --chunks 2000 --threads 1
  orogen bench --pack 26.3.jar --stage terrain --chunks 4096 --order region --threads 4 --json")]
pub struct Args {
    /// What to compute for each chunk
    #[arg(long, value_enum, default_value = "density")]
    stage: Stage,
    /// How many chunks
    #[arg(long, value_name = "N", default_value = "1024")]
    chunks: NonZeroU32,
    /// Where they are
    #[arg(long, value_enum, default_value = "scattered")]
    order: Order,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    graph: GraphArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Stage {
    /// Every block's density
    Density,
    /// Whether each block is solid
    Solid,
    /// The 256 heights
    Heights,
    /// Blocks, with fluids and aquifers
    Blocks,
    /// 1,024 single point reads
    Points,
    /// The biomes that a chunk stores
    Biomes,
    /// A whole chunk up to its surface: biomes, blocks, sections and heightmaps
    Surface,
    /// The same, and the carvers
    Terrain,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    /// Far apart, so that they share nothing
    Scattered,
    /// A square around the origin, in strips 4 chunks wide
    Region,
    /// Squares of 16 × 16 chunks, far apart
    Regions,
}

impl From<Order> for workload::Order {
    fn from(order: Order) -> Self {
        match order {
            Order::Scattered => Self::Scattered,
            Order::Region => Self::Region,
            Order::Regions => Self::Regions,
        }
    }
}

/// A worker that is ready to be timed.
struct Prepared {
    worker: Worker,
    /// The back end that runs. It is the interpreter if the system refused the JIT.
    backend: Backend,
}

struct Timing {
    run: Duration,
    last_positive: Option<usize>,
}

pub fn run(args: &Args) -> Result<()> {
    let start = Instant::now();
    let prepared = prepare(args)?;
    let compile = start.elapsed();
    let timing = time(args, &prepared.worker)?;
    report(args, prepared.backend, compile, &timing)
}

/// Opens the packs, loads, seeds and compiles.
fn prepare(args: &Args) -> Result<Prepared> {
    let graph = &args.graph;
    let ready = |worker, fallback: Option<&str>| {
        report_fallback(fallback);
        let backend = if fallback.is_some() { Backend::Interpreter } else { graph.eval.backend };
        Ok(Prepared { worker, backend })
    };
    let reading = |read| {
        let function = graph.function()?;
        let worker = Worker::reading(&function, settings_of(&function)?, read, graph.seed())?;
        ready(worker, function.fallback())
    };
    let chunks = |step| {
        let terrain = graph.terrain_of(&graph.dimension()?, step)?;
        ready(Worker::chunks(&terrain, graph.seed())?, terrain.fallback())
    };
    match args.stage {
        Stage::Biomes => {
            let biomes = graph.biomes_of(&graph.dimension()?)?;
            ready(Worker::biomes(&biomes, graph.seed())?, biomes.fallback())
        }
        Stage::Surface => chunks(Step::Surface),
        Stage::Terrain => chunks(Step::Terrain),
        Stage::Density => reading(Read::Density),
        Stage::Solid => reading(Read::Solid),
        Stage::Heights => reading(Read::Heights),
        Stage::Points => reading(Read::Points),
        Stage::Blocks => {
            let terrain = graph.terrain()?;
            ready(Worker::blocks(&terrain, graph.seed())?, terrain.fallback())
        }
    }
}

/// Gives each thread an equal run of the chunks.
fn time(args: &Args, worker: &Worker) -> Result<Timing> {
    let total = args.chunks.get();
    let threads = args.threads();
    let order = workload::Order::from(args.order);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build()?;
    let mut workers = vec![worker.clone(); threads as usize];
    pool.install(|| workers.par_iter_mut().try_for_each(Worker::warm_up))?;

    let bar = progress::bar(total.into(), "chunks");
    let first_of = |thread: usize| (u64::from(total) * thread as u64 / u64::from(threads)) as u32;
    let run_share = |(thread, worker): (usize, &mut Worker)| -> Result<()> {
        for index in first_of(thread)..first_of(thread + 1) {
            worker.run(order.position(index, total))?;
            if (index + 1).is_multiple_of(PROGRESS_STEP) {
                bar.inc(PROGRESS_STEP.into());
            }
        }
        Ok(())
    };
    let start = Instant::now();
    pool.install(|| workers.par_iter_mut().enumerate().try_for_each(run_share))?;
    let run = start.elapsed();
    Ok(Timing { run, last_positive: workers.last().and_then(Worker::last_positive) })
}

impl Args {
    fn threads(&self) -> u32 {
        let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
        self.graph.threads.threads.map_or_else(cores, u32::from).min(self.chunks.get())
    }
}

fn report(args: &Args, backend: Backend, compile: Duration, timing: &Timing) -> Result<()> {
    let us_per_chunk = timing.run.as_secs_f64() * 1e6 / f64::from(args.chunks.get());
    let mut fields = vec![
        ("stage", name(&args.stage).into()),
        ("backend", name(&backend).into()),
        ("order", name(&args.order).into()),
        ("chunks", args.chunks.get().into()),
        ("threads", args.threads().into()),
        ("us_per_chunk", rounded(us_per_chunk)),
        ("chunks_per_second", rounded(1e6 / us_per_chunk)),
        ("compile_ms", rounded(compile.as_secs_f64() * 1e3)),
    ];
    fields.extend(timing.last_positive.map(|count| ("last_positive", count.into())));
    if args.json {
        return output::print(serde_json::Value::from_iter(fields));
    }
    output::write_stdout(|out| {
        fields
            .iter()
            .try_for_each(|(name, value)| writeln!(out, "{name:<18} {}", value.to_string().trim_matches('"')))
    })
}

fn name(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn rounded(value: f64) -> serde_json::Value {
    ((value * 1e3).round() / 1e3).into()
}
