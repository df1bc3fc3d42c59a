//! The tables of costs for a chunk.

use std::thread;

use anyhow::Result;
use orogen::generators::GeneratorId::{BiomeV1, BiomeV2, HillsV1};
use orogen::{Backend, Simd};

use super::peers::{self, Comparison};
use super::{Row, Table, figure, times};
use crate::clock;
use crate::job::Stage::{Biomes, Blocks, Density, Heights, Points, Solid, Surface, Terrain};
use crate::job::{Job, Order, Worker};
use crate::timings::Timings;
use crate::world::World::{Arithmetic, BuiltIn, Embedded, End, OldOverworld, Overworld, Tectonic};

/// The rounds of which [`threads`] takes the best.
const THREAD_ROUNDS: u32 = 5;

pub(super) fn label(job: Job) -> String {
    let world = match job.world {
        Embedded => "Embedded pack",
        Arithmetic => "Arithmetic and splines",
        Overworld => "26.3 overworld",
        End => "26.3 End",
        OldOverworld => "26.2 overworld",
        Tectonic => "Tectonic",
        BuiltIn(id) => id.as_str(),
    };
    let stage = match job.stage {
        Density => "all densities",
        Solid => "solid or open",
        Heights => "heights",
        Blocks if matches!(job.world, BuiltIn(BiomeV1 | BiomeV2)) => "decorated blocks",
        Blocks if matches!(job.world, BuiltIn(_)) => "blocks",
        Blocks => "the noise step",
        Biomes => "biomes",
        Surface => "up to the surface",
        Terrain => "finished terrain",
        Points => "1,024 point reads",
    };
    format!("{world}, {stage}")
}

fn microseconds(timings: &Timings, job: Job) -> String {
    figure(timings.seconds(job).map(|seconds| seconds * 1e6))
}

/// What each job costs.
pub(super) fn costs() -> Table {
    let row = |(world, stage)| {
        let job = Job::new(world, stage);
        Row::new(job.name(), world, [job], move |timings| {
            Ok(vec![label(job), microseconds(timings, job), figure(timings.units(job))])
        })
    };
    let jobs = [
        (Overworld, Terrain),
        (Overworld, Surface),
        (Overworld, Biomes),
        (Overworld, Blocks),
        (Overworld, Solid),
        (Overworld, Density),
        (End, Density),
        (OldOverworld, Terrain),
        (OldOverworld, Blocks),
        (OldOverworld, Solid),
        (OldOverworld, Density),
        (Tectonic, Solid),
        (Tectonic, Terrain),
        (Embedded, Terrain),
        (Embedded, Blocks),
        (Embedded, Density),
        (BuiltIn(BiomeV2), Blocks),
        (BuiltIn(BiomeV1), Blocks),
        (BuiltIn(HillsV1), Blocks),
    ];
    Table { name: "costs", header: &["Job", "µs a chunk", "Units"], rows: jobs.map(row).into() }
}

/// The jobs that other engines do too.
pub(super) fn peers() -> Table {
    let row = |Comparison { job, steel, pumpkin }| {
        Row::new(job.name(), job.world, [job], move |timings| {
            let units = timings.units(job);
            let rate = times(units.map(|units| steel / units));
            Ok(vec![label(job), figure(units), figure(steel), figure(pumpkin), rate])
        })
    };
    Table {
        name: "peers",
        header: &["Job", "Orogen, units", "SteelMC", "Pumpkin", "Rate against SteelMC"],
        rows: [peers::TERRAIN, peers::BIOMES, peers::BLOCKS, peers::DENSITY].map(row).into(),
    }
}

/// What each job costs when one source of speed is taken away.
pub(super) fn sources() -> Table {
    let row = |(world, stage)| {
        let job = Job::new(world, stage);
        let without = [
            Job { simd: Simd::Scalar, ..job },
            Job { prune: false, ..job },
            Job { backend: Backend::Interpreter, ..job },
        ];
        Row::new(job.name(), world, [&without[..], &[job]].concat(), move |timings| {
            let [vectors, pruning, cranelift] = without.map(|other| times(timings.ratio(other, job)));
            Ok(vec![label(job), vectors, pruning, cranelift])
        })
    };
    let jobs = [
        (Overworld, Terrain),
        (Overworld, Biomes),
        (Overworld, Density),
        (Overworld, Solid),
        (Overworld, Heights),
        (Overworld, Blocks),
        (End, Density),
        (OldOverworld, Blocks),
        (Tectonic, Solid),
        (Embedded, Density),
        (Overworld, Points),
        (Arithmetic, Points),
    ];
    Table {
        name: "sources",
        header: &["Job", "Without wide vectors", "Without pruning", "Without Cranelift"],
        rows: jobs.map(row).into(),
    }
}

/// Contiguous chunks against scattered ones.
pub(super) fn regions() -> Table {
    let row = |(world, stage)| {
        let scattered = Job::new(world, stage);
        let region = Job { order: Order::Regions, ..scattered };
        Row::new(region.name(), world, [scattered, region], move |timings| {
            let [apart, together] = [scattered, region].map(|job| microseconds(timings, job));
            Ok(vec![label(region), apart, together, times(timings.ratio(region, scattered))])
        })
    };
    let jobs = [(Overworld, Terrain), (Overworld, Blocks), (Overworld, Density), (OldOverworld, Terrain)];
    Table {
        name: "regions",
        header: &["Job", "µs scattered", "µs in a region", "Cost"],
        rows: jobs.map(row).into(),
    }
}

/// Two threads against one, by the wall clock.
pub(super) fn threads() -> Table {
    let row = |(world, stage)| {
        let job = Job::new(world, stage);
        Row::new(job.name(), world, [], move |_| {
            let worker = job.worker()?;
            let mut alone = 0.0_f64;
            let mut paired = 0.0_f64;
            for _ in 0..THREAD_ROUNDS {
                alone = alone.max(rate(job, &worker, 1)?);
                paired = paired.max(rate(job, &worker, 2)?);
            }
            Ok(vec![label(job), figure(alone), figure(paired), times(Some(paired / alone))])
        })
    };
    Table {
        name: "threads",
        header: &["Job", "Chunks a second, 1 thread", "2 threads", "Gain"],
        rows: [(Overworld, Terrain), (Overworld, Density)].map(row).into(),
    }
}

/// The chunks a second that `threads` threads make, each doing all of the job's.
fn rate(job: Job, worker: &Worker, threads: usize) -> Result<f64> {
    let chunks = job.chunks();
    let mut workers = (0..threads).map(|_| worker.warm()).collect::<Result<Vec<_>>>()?;
    let (time, result) = clock::wall(|| {
        thread::scope(|scope| {
            let running: Vec<_> =
                workers.iter_mut().map(|worker| scope.spawn(|| worker.run(&chunks))).collect();
            running.into_iter().try_for_each(|thread| thread.join().expect("a worker does not panic"))
        })
    });
    result.map(|()| (threads * chunks.len()) as f64 / time.as_secs_f64())
}
