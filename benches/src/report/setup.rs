//! The figures that are not costs for a chunk: a map, loading, seeding and memory.

use std::hint::black_box;

use anyhow::Result;
use orogen::HeightKind;

use super::{Row, Table, figure};
use crate::clock;
use crate::job::{Job, Order, Stage};
use crate::timings::Timings;
use crate::world::World;

/// The pixels on a side of the map, and of the tiles that it is made in.
const MAP: i32 = 1024;
const TILE: i32 = 64;

const DENSITY: Job = Job::new(World::Overworld, Stage::Density);
const TERRAIN: Job = Job::new(World::Overworld, Stage::Terrain);

pub(super) fn table() -> Table {
    let row = |name, label: &'static str, measure: fn(&Timings) -> Result<f64>| {
        Row::new(name, World::Overworld, [], move |timings| Ok(vec![label.into(), figure(measure(timings)?)]))
    };
    let rows = vec![
        row("height-map", "1,024 × 1,024 exact heights, 4 blocks apart, million units", height_map),
        row("biome-map", "1,024 × 1,024 biomes, one for each quart, million units", biome_map),
        row("load", "Open, load, seed and compile for densities, ms", |_| load(DENSITY)),
        row("load-terrain", "The same for finished terrain, ms", |_| load(TERRAIN)),
        row("seed", "A new seed, ms", |_| seed()),
        row("allocations", "Allocations in 256 chunks of densities, once warm", |_| allocations()),
        row("memory", "A warm context for densities, MiB", |_| context_memory()),
        row("memory-terrain", "A warm worker for finished terrain, MiB", |_| filler_memory(TERRAIN)),
    ];
    Table { name: "setup", header: &["26.3 overworld", "Measured"], rows }
}

/// The seconds of the quickest of `rounds` runs.
fn best<T>(rounds: u32, mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    (0..rounds).try_fold(f64::INFINITY, |best, _| {
        let (time, result) = clock::processor(&mut work);
        black_box(result).map(|_| best.min(time.as_secs_f64()))
    })
}

pub(super) fn height_map(timings: &Timings) -> Result<f64> {
    let filler = World::Overworld.packs()?.terrain(&World::Overworld.options())?.filler(0);
    let mut heights = vec![0; (TILE * TILE) as usize];
    let seconds = best(2, || {
        let mut filler = filler.clone();
        let across = MAP / TILE;
        for tile in 0..across * across {
            let min = [tile % across, tile / across].map(|index| 4 * (index * TILE - MAP / 2));
            filler.heights(HeightKind::Density, min, [TILE as u32; 2], 4, black_box(&mut heights))?;
        }
        Ok(())
    })?;
    Ok(seconds / timings.unit / 1e6)
}

pub(super) fn biome_map(timings: &Timings) -> Result<f64> {
    /// Sea level, where maps are usually drawn.
    const Y: i32 = 63;

    let sampler = World::Overworld.packs()?.dimension(&World::Overworld.options())?.biomes()?.sampler(0);
    let mut biomes = vec![0; (MAP * MAP) as usize];
    let corner = [-4 * MAP / 2; 2];
    let seconds =
        best(3, || Ok(sampler.clone().grid(corner, [MAP as u32; 2], 4, Y, black_box(&mut biomes))?))?;
    Ok(seconds / timings.unit / 1e6)
}

pub(super) fn load(job: Job) -> Result<f64> {
    Ok(best(5, || job.worker())? * 1e3)
}

/// Includes one point read, so that tables which are built on demand count.
fn seed() -> Result<f64> {
    let function = World::Overworld.function(&World::Overworld.options())?;
    let mut seed = 0;
    let seconds = best(20, || {
        seed += 1;
        Ok(function.sampler(seed).sample([1, 1, 1])?)
    })?;
    Ok(seconds * 1e3)
}

pub(super) fn allocations() -> Result<f64> {
    let mut worker = DENSITY.worker()?.warm()?;
    let chunks = DENSITY.chunks();
    let mut result = Ok(());
    let counted = allocation_counter::measure(|| result = worker.run(&chunks));
    result.map(|()| counted.count_total as f64)
}

/// The MiB of heap that what `make` returns holds on to.
fn held<T>(make: impl FnOnce() -> Result<T>) -> Result<f64> {
    let mut made = None;
    let counted = allocation_counter::measure(|| made = Some(make()));
    made.transpose().map(|_| counted.bytes_current as f64 / 1_048_576.0)
}

/// Leaves out the caller's buffer, and the code and noise tables that all contexts share.
fn context_memory() -> Result<f64> {
    let function = World::Overworld.function(&World::Overworld.options())?;
    let volume = |chunk| orogen::Volume::chunk(chunk, -64, 384);
    let mut first = function.sampler(0);
    let mut densities = vec![0.0_f32; volume([0, 0])?.samples()];
    first.fill(&volume([0, 0])?, &mut densities)?;
    held(|| {
        let mut sampler = first.clone();
        for chunk in (Job { order: Order::Regions, ..DENSITY }).chunks().into_iter().take(512) {
            sampler.fill(&volume(chunk)?, &mut densities)?;
        }
        Ok(sampler)
    })
}

pub(super) fn filler_memory(job: Job) -> Result<f64> {
    let first = job.worker()?.warm()?;
    held(|| {
        let mut worker = first.clone();
        worker.run(&job.chunks()).map(|()| worker)
    })
}
