//! The tables of costs for a chunk.

use std::thread;

use anyhow::Result;
use orogen::generators::GeneratorId::{BiomeV1, BiomeV2, HillsV1};
use orogen::{Backend, Simd};

use super::peers::{STEEL_BLOCKS, STEEL_DENSITY, STEEL_END};
use super::{Row, Table, figure, times, verdict};
use crate::clock;
use crate::job::Stage::{Blocks, Density, Heights, Points, Solid};
use crate::job::{Job, Order, Worker};
use crate::timings::Timings;
use crate::world::World::{Arithmetic, BuiltIn, Embedded, End, OldOverworld, Overworld, Tectonic};

fn label(job: Job) -> String {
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
        Blocks if job.world == OldOverworld => "blocks with veins",
        Blocks if matches!(job.world, BuiltIn(BiomeV1 | BiomeV2)) => "decorated blocks",
        Blocks => "blocks",
        Points => "1,024 point reads",
    };
    format!("{world}, {stage}{}", if job.simd == Simd::Avx2 { ", AVX2" } else { "" })
}

fn microseconds(timings: &Timings, job: Job) -> String {
    figure(timings.seconds(job).map(|seconds| seconds * 1e6))
}

/// Each job against SteelMC and against its budget.
pub(super) fn targets() -> Table {
    let cells = |timings: &Timings, job: Job, steel: Option<f64>, budget: Option<f64>| {
        let units = timings.units(job);
        let rate = times(steel.zip(units).map(|(steel, units)| steel / units));
        let met = verdict(units.zip(budget).map(|(units, budget)| units <= budget));
        Ok(vec![label(job), microseconds(timings, job), figure(units), rate, figure(budget), met])
    };
    let row = |(job, steel, budget): (Job, _, _)| {
        let name = job.name() + if job.simd == Simd::Avx2 { "-avx2" } else { "" };
        Row::new(name, job.world, [job], move |timings| cells(timings, job, steel, budget))
    };
    let (tall, usual) = (Job::new(Tectonic, Solid), Job::new(OldOverworld, Solid));
    let tectonic = Row::new(tall.name(), Tectonic, [tall, usual], move |timings| {
        cells(timings, tall, None, timings.units(usual).map(|units| 4.0 * units))
    });
    let rows = [
        (Job::new(Overworld, Density), Some(STEEL_DENSITY), Some(5_000.0)),
        (Job::new(Overworld, Solid), Some(STEEL_DENSITY), Some(3_000.0)),
        (Job::new(Overworld, Blocks), Some(STEEL_BLOCKS), Some(10_200.0)),
        (Job { simd: Simd::Avx2, ..Job::new(Overworld, Density) }, Some(STEEL_DENSITY), Some(15_000.0)),
        (Job::new(End, Density), Some(STEEL_END), Some(3_000.0)),
        (Job::new(OldOverworld, Blocks), Some(STEEL_BLOCKS), Some(20_300.0)),
        (Job::new(OldOverworld, Density), Some(STEEL_DENSITY), None),
        (usual, Some(STEEL_DENSITY), None),
        (Job::new(BuiltIn(BiomeV2), Blocks), None, Some(6_000.0)),
        (Job::new(BuiltIn(BiomeV1), Blocks), None, None),
        (Job::new(BuiltIn(HillsV1), Blocks), None, None),
    ];
    let embedded = [Density, Blocks].map(|stage| row((Job::new(Embedded, stage), None, None)));
    Table {
        name: "targets",
        header: &["Job", "µs a chunk", "Units", "Rate against SteelMC", "Budget in units", "Met"],
        rows: rows.map(row).into_iter().chain([tectonic]).chain(embedded).collect(),
    }
}

/// What each job costs when one source of speed is taken away.
pub(super) fn sources() -> Table {
    let row = |(world, stage)| {
        let job = Job::new(world, stage);
        let without = [
            Job { backend: Backend::Interpreter, ..job },
            Job { simd: Simd::Scalar, ..job },
            Job { prune: false, ..job },
        ];
        Row::new(job.name(), world, [&without[..], &[job]].concat(), move |timings| {
            let [cranelift, vectors, pruning] = without.map(|other| timings.ratio(other, job));
            let least = if world == Arithmetic { 3.0 } else { 1.0 };
            let met = verdict(cranelift.map(|gain| gain >= least));
            let [vectors, pruning, cranelift, least] = [vectors, pruning, cranelift, Some(least)].map(times);
            Ok(vec![label(job), vectors, pruning, cranelift, least, met])
        })
    };
    let jobs = [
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
        header: &["Job", "Without wide vectors", "Without pruning", "Without Cranelift", "At least", "Met"],
        rows: jobs.map(row).into(),
    }
}

/// Contiguous chunks against scattered ones.
pub(super) fn regions() -> Table {
    let row = |(world, stage)| {
        let scattered = Job::new(world, stage);
        let region = Job { order: Order::Regions, ..scattered };
        Row::new(region.name(), world, [scattered, region], move |timings| {
            let share = timings.ratio(region, scattered);
            let [apart, together] = [scattered, region].map(|job| microseconds(timings, job));
            Ok(vec![label(region), apart, together, times(share), verdict(share.map(|share| share <= 0.8))])
        })
    };
    Table {
        name: "regions",
        header: &["Job", "µs scattered", "µs in a region", "Cost", "At most 0.8×"],
        rows: [(Overworld, Density), (Overworld, Solid), (Overworld, Blocks), (OldOverworld, Blocks)]
            .map(row)
            .into(),
    }
}

/// Two threads against one, by the wall clock.
pub(super) fn threads() -> Table {
    let row = |(world, stage)| {
        let job = Job::new(world, stage);
        Row::new(job.name(), world, [], move |_| {
            let (worker, mut best) = (job.worker()?, [0.0_f64; 2]);
            for _ in 0..5 {
                best = [best[0].max(rate(&worker, 1)?), best[1].max(rate(&worker, 2)?)];
            }
            let gain = best[1] / best[0];
            Ok(vec![label(job), figure(best[0]), figure(best[1]), times(Some(gain)), verdict(gain >= 1.8)])
        })
    };
    Table {
        name: "threads",
        header: &["Job", "Chunks a second, 1 thread", "2 threads", "Gain", "At least 1.8×"],
        rows: [(Overworld, Density), (Overworld, Blocks)].map(row).into(),
    }
}

/// The chunks a second that `threads` threads make, each doing all the scattered ones.
fn rate(worker: &Worker, threads: usize) -> Result<f64> {
    let chunks = Order::Scattered.chunks();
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
