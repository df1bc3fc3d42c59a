//! What each job may cost on one thread with AVX2. `--check` holds the engine to these, and writes nothing.

use std::io::Write;

use anyhow::{Result, ensure};
use orogen::Simd;
use orogen::generators::GeneratorId;

use super::chunks::label;
use super::{figure, setup};
use crate::job::{Job, Order, Stage};
use crate::timings::Timings;
use crate::world::World;

/// The units that a scattered chunk may take.
const CHUNKS: [(World, Stage, f64); 10] = [
    (World::Overworld, Stage::Terrain, 17_500.0),
    (World::OldOverworld, Stage::Terrain, 21_000.0),
    (World::Overworld, Stage::Biomes, 2_700.0),
    (World::Overworld, Stage::Blocks, 6_750.0),
    (World::Overworld, Stage::Solid, 3_000.0),
    (World::Overworld, Stage::Density, 8_300.0),
    (World::End, Stage::Density, 3_000.0),
    (World::OldOverworld, Stage::Blocks, 9_350.0),
    (World::Tectonic, Stage::Solid, 17_700.0),
    (World::BuiltIn(GeneratorId::BiomeV2), Stage::Blocks, 6_000.0),
];

/// A finished chunk, which the budgets for regions, loading and memory are about.
const WHOLE: Job = with_avx2(World::Overworld, Stage::Terrain);
const WHOLE_IN_REGIONS: Job = Job { order: Order::Regions, ..WHOLE };

const fn with_avx2(world: World, stage: Stage) -> Job {
    Job { simd: Simd::Avx2, ..Job::new(world, stage) }
}

struct Line {
    what: String,
    measured: Option<f64>,
    budget: f64,
}

/// Prints each cost beside its budget.
///
/// # Errors
/// If a cost is over, or cannot be measured here.
pub fn check(rounds: u32, out: &mut impl Write) -> Result<()> {
    ensure!(WHOLE.can_run(), "the budgets need AVX2, and the game's packs in $OROGEN_TEST_DATA/packs");
    let jobs = CHUNKS.map(|(world, stage, _)| with_avx2(world, stage));
    let timings = Timings::measure(jobs.into_iter().chain([WHOLE, WHOLE_IN_REGIONS]), rounds)?;

    let line = |what: &str, measured, budget| Line { what: what.to_owned(), measured, budget };
    let mut lines = Vec::new();
    for (job, (_, _, budget)) in jobs.into_iter().zip(CHUNKS) {
        lines.push(line(&format!("{}, units", label(job)), timings.units(job), budget));
    }
    lines.extend([
        line("A chunk of a region over a scattered one", timings.ratio(WHOLE_IN_REGIONS, WHOLE), 0.75),
        line("A map of heights, million units", Some(setup::height_map(&timings)?), 50.0),
        line("A map of biomes, million units", Some(setup::biome_map(&timings)?), 11.6),
        line("Loading and compiling, ms", Some(setup::load(WHOLE)?), 200.0),
        line("A warm worker, MiB", Some(setup::filler_memory(WHOLE)?), 8.0),
        line("Allocations for densities, once warm", Some(setup::allocations()?), 0.0),
    ]);

    let mut over = 0;
    for Line { what, measured, budget } in lines {
        let is_within = measured.is_some_and(|measured| measured <= budget);
        over += u32::from(!is_within);
        let verdict = if is_within { "" } else { "OVER" };
        writeln!(out, "{what:<52} {:>8} of {:>8} {verdict}", figure(measured), figure(budget))?;
    }
    ensure!(over == 0, "{over} costs are over their budgets");
    Ok(())
}
