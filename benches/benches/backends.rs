//! The JIT against the interpreter against the reference evaluator.
#![allow(missing_docs, reason = "Criterion's macros declare public functions")]

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use orogen::Backend;
use orogen_benches::job::{Job, POINTS, Stage};
use orogen_benches::world::World;

const BACKENDS: [(&str, Backend); 3] =
    [("jit", Backend::Jit), ("interpreter", Backend::Interpreter), ("reference", Backend::Reference)];

/// The embedded pack, and vanilla where it is at hand.
fn worlds() -> impl Iterator<Item = World> {
    [World::Embedded, World::Overworld, World::OldOverworld].into_iter().filter(|world| world.is_at_hand())
}

/// Each iteration is the next of the scattered chunks.
fn chunks(criterion: &mut Criterion) {
    let stages =
        [Stage::Density, Stage::Points, Stage::Biomes, Stage::Blocks, Stage::Surface, Stage::Terrain];
    let jobs = worlds().flat_map(|world| stages.map(|stage| Job::new(world, stage)));
    for job in jobs.chain([Job::new(World::Arithmetic, Stage::Points)]) {
        let mut group = criterion.benchmark_group(job.name());
        group.throughput(Throughput::Elements(if job.stage == Stage::Points { POINTS as u64 } else { 1 }));
        group.sampling_mode(SamplingMode::Flat);
        for (name, backend) in BACKENDS {
            let mut worker = None;
            let mut chunks = job.chunks().into_iter().cycle();
            group.bench_function(name, |bencher| {
                let worker = worker.get_or_insert_with(|| Job { backend, ..job }.worker().unwrap());
                bencher.iter(|| worker.run(chunks.next().as_slice()).unwrap());
            });
        }
        group.finish();
    }
}

/// From opening the packs to being ready for a chunk's densities.
fn compile(criterion: &mut Criterion) {
    for world in worlds() {
        let mut group = criterion.benchmark_group(format!("{}-compile", world.name()));
        group.sampling_mode(SamplingMode::Flat);
        for (name, backend) in BACKENDS {
            let job = Job { backend, ..Job::new(world, Stage::Density) };
            group.bench_function(name, |bencher| bencher.iter(|| job.worker().unwrap()));
        }
        group.finish();
    }
}

criterion_group! {
    name = backends;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    targets = chunks, compile
}
criterion_main!(backends);
