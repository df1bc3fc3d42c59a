//! What storing adds to generating, and how it grows with the world.

use std::hint::black_box;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{fs, process, thread};

use orogen::generators::GeneratorId;
use orogen::stream::{CircleOffsets, CircleSpiralIterator};
use orogen::world::{NewWorld, World};
use serde::{Deserialize, Serialize};

use crate::process::{Process, megabytes, processor_seconds};

/// The second disc has ten times the chunks of the first.
const RADII: [i32; 2] = [56, 177];
const ROUNDS: usize = 3;

#[derive(Deserialize, Serialize)]
struct Run {
    chunks: f64,
    seconds: f64,
    processor_seconds: f64,
    peak_megabytes: f64,
    stored_bytes: f64,
}

/// Makes a disc of `biome_v2`, as `orogen world generate` does or else without keeping it.
pub fn work(stored: bool, threads: usize, radius: i32) {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut world = World::create(&folder, &NewWorld::new("valley", GeneratorId::BiomeV2).unwrap()).unwrap();
    let generator = world.generator().clone();
    generator.worker().generate([1000, 1000]).unwrap();

    let mut disc = Vec::new();
    if !stored {
        let mut spiral = CircleSpiralIterator::new(CircleOffsets::build(radius).unwrap());
        spiral.configure(radius).unwrap();
        spiral.init([0, 0]);
        disc.extend(spiral.iter());
    }
    let (start, processor_start) = (Instant::now(), processor_seconds(process::id()));
    let chunks = if stored {
        world.generate([0, 0], radius, |_| ControlFlow::Continue(())).unwrap().generated as usize
    } else {
        let next = AtomicUsize::new(0);
        rayon::broadcast(|_| {
            let mut worker = generator.worker();
            while let Some(&position) = disc.get(next.fetch_add(1, Ordering::Relaxed)) {
                black_box(worker.generate(position).unwrap());
            }
        });
        disc.len()
    };
    let processor_seconds = processor_seconds(process::id()) - processor_start;
    world.close().unwrap();
    let run = Run {
        chunks: chunks as f64,
        seconds: start.elapsed().as_secs_f64(),
        processor_seconds,
        peak_megabytes: megabytes(process::id(), "VmHWM"),
        stored_bytes: fs::metadata(folder.path().join("world.sqlite")).unwrap().len() as f64,
    };
    drop(folder);
    println!("{}", serde_json::to_string(&run).unwrap());
}

pub fn report() {
    println!(
        "| Threads | Chunks | Alone, chunks/s | Stored, chunks/s | Ratio | By processor time | Seconds | Peak MB | Bytes a chunk |"
    );
    println!("|{}", "---:|".repeat(9));
    let cores = thread::available_parallelism().unwrap().get();
    for (threads, radius) in [(1, RADII[0]), (cores, RADII[0]), (cores, RADII[1])] {
        let run = |mode| -> Run {
            serde_json::from_str(&Process::start(&[mode, &threads.to_string(), &radius.to_string()]).1)
                .unwrap()
        };
        let (alone, stored): (Vec<_>, Vec<_>) = (0..ROUNDS).map(|_| (run("alone"), run("stored"))).unzip();
        let [alone, stored] = [alone, stored]
            .map(|runs| runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap());
        println!(
            "| {threads} | {} | {:.0} | {:.0} | {:.2} | {:.2} | {:.2} | {:.0} | {:.0} |",
            stored.chunks,
            alone.chunks / alone.seconds,
            stored.chunks / stored.seconds,
            alone.seconds / stored.seconds,
            alone.processor_seconds / stored.processor_seconds,
            stored.seconds,
            stored.peak_megabytes,
            stored.stored_bytes / stored.chunks,
        );
    }
}
