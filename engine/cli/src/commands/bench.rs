//! `orogen bench`.

use std::hint::black_box;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::ValueEnum;
use orogen::{ChunkFiller, Precision, Query, Real, Sampler, Settings, SolidMask};
use rayon::prelude::*;

use crate::graph::{GraphArgs, report_fallback, settings_of};
use crate::{output, progress};

/// Untimed chunks that each thread makes first, far from the timed ones.
const WARM_UP: i32 = 4;

/// The width of a strip of a region, in chunks. It is narrow so that neighbours are still cached.
const STRIP: u32 = 4;

/// Time one stage of terrain generation
///
/// The time for a chunk is the wall time of the run divided by their number, after a warm-up on other chunks. For
/// the cost on one core, give --threads 1.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen bench --stage density --chunks 2000 --threads 1
  orogen bench --pack 26.3.jar --stage blocks --chunks 4096 --order region --threads 4 --json")]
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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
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
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    /// Far apart, so that they share nothing
    Scattered,
    /// A square around the origin, in strips 4 chunks wide
    Region,
}

impl Order {
    /// The position of chunk number `index` out of `total`.
    fn position(self, index: u32, total: u32) -> [i32; 2] {
        match self {
            Self::Scattered => {
                let (column, row) = ((index % 64) as i32, (index / 64) as i32);
                [97 * column - 3100, row.saturating_mul(89) - 3100]
            }
            Self::Region => {
                let side = total.isqrt();
                let (row, across) = (index / STRIP, index % STRIP);
                [row / side * STRIP + across, row % side].map(|at| at as i32 - side as i32 / 2)
            }
        }
    }
}

/// One thread's means of computing a stage.
trait Worker: Clone + Send {
    fn compute(&mut self, chunk: [i32; 2]) -> Result<(), orogen::Error>;

    /// How many blocks of the last chunk are above zero, if the stage tells.
    fn positive(&self) -> Option<usize> {
        None
    }
}

impl Worker for ChunkFiller {
    fn compute(&mut self, chunk: [i32; 2]) -> Result<(), orogen::Error> {
        black_box(self.blocks(chunk)?);
        Ok(())
    }
}

/// The worker of every stage but `blocks`.
#[derive(Clone)]
struct Reader<T> {
    stage: Stage,
    sampler: Sampler,
    settings: Settings,
    densities: Vec<T>,
    solid: SolidMask,
}

impl<T: Real> Worker for Reader<T> {
    fn compute(&mut self, chunk: [i32; 2]) -> Result<(), orogen::Error> {
        let volume = self.settings.chunk(chunk)?;
        match self.stage {
            Stage::Density => self.sampler.fill(&volume, black_box(&mut self.densities)),
            Stage::Solid => self.sampler.solid(&volume, black_box(&mut self.solid)),
            Stage::Heights => self.sampler.heights(&volume, black_box(&mut [0; 256])),
            Stage::Points => (0..1024).try_for_each(|index| {
                black_box(self.sampler.sample(point(volume.min(), self.settings.height, index))?);
                Ok(())
            }),
            Stage::Blocks => unreachable!("a filler makes blocks"),
        }
    }

    fn positive(&self) -> Option<usize> {
        match self.stage {
            Stage::Density => Some(self.densities.iter().filter(|&&value| value > T::default()).count()),
            Stage::Solid => Some(self.solid.count()),
            _ => None,
        }
    }
}

/// Each column has four of the 1,024 points, which spread evenly over the height. No point is near the last.
fn point([x, y, z]: [i32; 3], height: u32, index: u32) -> [i32; 3] {
    let column = index * 101 % 256;
    let up = index * 389 % 1024 * height / 1024;
    [x + (column % 16) as i32, y + up as i32, z + (column / 16) as i32]
}

struct Timing {
    /// Loading, seeding and compiling.
    compile: Duration,
    run: Duration,
    last_positive: Option<usize>,
}

pub fn run(args: &Args) -> Result<()> {
    let (seed, start) = (args.graph.seed(), Instant::now());
    let timing = if args.stage == Stage::Blocks {
        let terrain = args.graph.terrain()?;
        let mut filler = terrain.filler(seed);
        filler.prepare()?;
        report_fallback(terrain.fallback());
        time(args, filler, start.elapsed())?
    } else {
        let function = args.graph.function()?;
        let sampler = function.sampler(seed);
        match function.precision() {
            Precision::Single => time(args, reader::<f32>(args, sampler)?, start.elapsed())?,
            Precision::Double => time(args, reader::<f64>(args, sampler)?, start.elapsed())?,
        }
    };
    report(args, &timing)
}

fn reader<T: Real>(args: &Args, mut sampler: Sampler) -> Result<Reader<T>> {
    let settings = settings_of(sampler.function())?.clone();
    let (query, samples) = match args.stage {
        Stage::Density => (Query::Fill, settings.chunk([0, 0])?.samples()),
        Stage::Points => (Query::Sample, 0),
        _ => (Query::Solid, 0),
    };
    sampler.prepare(query)?;
    report_fallback(sampler.function().fallback());
    let densities = args.graph.buffer(samples)?;
    Ok(Reader { stage: args.stage, sampler, settings, densities, solid: SolidMask::default() })
}

/// Gives each thread an equal run of the chunks.
fn time<W: Worker>(args: &Args, worker: W, compile: Duration) -> Result<Timing> {
    let (total, threads) = (args.chunks.get(), args.threads());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build()?;
    let mut workers = vec![worker; threads as usize];
    let warm_up =
        |worker: &mut W| (0..WARM_UP).try_for_each(|index| worker.compute([-40_000 + 7 * index, 40_000]));
    pool.install(|| workers.par_iter_mut().try_for_each(warm_up))?;

    let bar = progress::bar(total.into(), "chunks");
    let first = |thread: usize| (u64::from(total) * thread as u64 / u64::from(threads)) as u32;
    let start = Instant::now();
    pool.install(|| {
        workers.par_iter_mut().enumerate().try_for_each(|(thread, worker)| {
            (first(thread)..first(thread + 1))
                .try_for_each(|index| worker.compute(args.order.position(index, total)).map(|()| bar.inc(1)))
        })
    })?;
    Ok(Timing { compile, run: start.elapsed(), last_positive: workers.last().and_then(W::positive) })
}

impl Args {
    fn threads(&self) -> u32 {
        let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
        self.graph.threads.threads.map_or_else(cores, u32::from).min(self.chunks.get())
    }
}

fn report(args: &Args, timing: &Timing) -> Result<()> {
    let us_per_chunk = timing.run.as_secs_f64() * 1e6 / f64::from(args.chunks.get());
    let compile_ms = timing.compile.as_secs_f64() * 1e3;
    let mut fields = vec![
        ("stage", name(&args.stage).into()),
        ("backend", name(&args.graph.eval.backend).into()),
        ("order", name(&args.order).into()),
        ("chunks", args.chunks.get().into()),
        ("threads", args.threads().into()),
        ("us_per_chunk", rounded(us_per_chunk)),
        ("chunks_per_second", rounded(1e6 / us_per_chunk)),
        ("compile_ms", rounded(compile_ms)),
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

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_region_is_a_square_with_each_chunk_once() {
        let chunks: HashSet<_> = (0..64).map(|index| Order::Region.position(index, 64)).collect();
        assert_eq!(chunks, (-4..4).flat_map(|x| (-4..4).map(move |z| [x, z])).collect());
    }

    #[test]
    fn the_points_are_distinct_blocks_of_the_chunk() {
        let points: HashSet<_> = (0..1024).map(|index| point([-16, -64, 32], 384, index)).collect();
        assert_eq!(points.len(), 1024);
        for [x, y, z] in points {
            assert!((-16..0).contains(&x) && (-64..320).contains(&y) && (32..48).contains(&z));
        }
    }
}
