//! Exporting against generating alone, and the memory of an export against that of one ten times as large.
//!
//! `cargo bench -p orogen --bench export -- [PACK…]`

use std::error::Error;
use std::hint::black_box;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;
use std::{env, fs};

use orogen::anvil::{Export, ExportOptions};
use orogen::{ChunkFiller, Dimension, Options, Packs, Step};
use rayon::prelude::*;

/// The second disc has ten times the chunks of the first.
const RADII: [i32; 2] = [20, 63];
const SEED: i64 = 42;
const RUNS: usize = 2;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let packs = Packs::open(env::args().skip(1).filter(|argument| !argument.starts_with("--")))?;
    let dimension = packs.dimension(&Options::default())?;

    // The peak of memory never falls, so the exports come first, and the smaller before the larger.
    let mut exports = Vec::new();
    for radius in RADII {
        let mut bytes = 0;
        let seconds = best(|| export(&dimension, radius, &mut bytes))?;
        exports.push((radius, seconds, bytes, peak_megabytes()));
    }

    println!("| Threads | Chunks | Alone, chunks/s | Exported, chunks/s | Ratio | Peak MB | Bytes a chunk |");
    println!("|---:|---:|---:|---:|---:|---:|---:|");
    for (radius, exporting, bytes, peak) in exports {
        let disc = disc(radius);
        let generating = best(|| generate(&dimension, &disc))?;
        let [alone, exported] = [generating, exporting].map(|seconds| disc.len() as f64 / seconds);
        println!(
            "| {} | {} | {alone:.0} | {exported:.0} | {:.2} | {} | {} |",
            rayon::current_num_threads(),
            disc.len(),
            exported / alone,
            peak.map_or("?".to_owned(), |peak| peak.to_string()),
            bytes / disc.len() as u64,
        );
    }
    Ok(())
}

/// The least time of several runs, in seconds. Each loads and compiles the terrain.
fn best(mut run: impl FnMut() -> Outcome<()>) -> Outcome<f64> {
    (0..RUNS).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        run()?;
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}

fn export(dimension: &Dimension, radius: i32, bytes: &mut u64) -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let export = Export::of_dimension(dimension, SEED, [0, 0], radius, &ExportOptions::default())?;
    export.write(&folder, |_| ControlFlow::Continue(()))?;
    *bytes = size_of_folder(folder.path())?;
    Ok(())
}

/// In strips four chunks wide, which is the quickest order.
fn disc(radius: i32) -> Vec<[i32; 2]> {
    let square = (-radius..=radius).flat_map(|x| (-radius..=radius).map(move |z| [x, z]));
    let mut disc: Vec<_> = square.filter(|[x, z]| x * x + z * z <= radius * radius).collect();
    disc.sort_by_key(|&[x, z]| (x >> 2, z, x));
    disc
}

fn generate(dimension: &Dimension, disc: &[[i32; 2]]) -> Outcome<()> {
    let filler = dimension.terrain(Step::Terrain)?.filler(SEED);
    let make = |filler: &mut ChunkFiller, share: &[[i32; 2]]| {
        share.iter().try_for_each(|&position| {
            filler.chunk(position, Step::Terrain).map(|chunk| drop(black_box(chunk)))
        })
    };
    Ok(disc.par_chunks(disc.len().div_ceil(rayon::current_num_threads())).try_for_each_with(filler, make)?)
}

fn size_of_folder(folder: &Path) -> Outcome<u64> {
    let size = |entry: fs::DirEntry| {
        if entry.file_type()?.is_dir() { size_of_folder(&entry.path()) } else { Ok(entry.metadata()?.len()) }
    };
    fs::read_dir(folder)?.map(|entry| size(entry?)).sum()
}

/// Only Linux tells.
fn peak_megabytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<u64>().ok()? / 1000)
}
