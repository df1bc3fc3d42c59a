//! `orogen sample`.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use orogen::{Limits, Precision, Sampler};
use rayon::prelude::*;

use crate::args::Coords;
use crate::array::ArrayArgs;
use crate::graph::{GraphArgs, report_fallback};
use crate::{output, points, progress};

/// Points in one parallel job.
const BATCH: usize = 4096;

/// Up to this many points are read one by one, which needs less compiling.
const FEW: usize = 16;

/// Print a function's value at single blocks
///
/// These are the game's point reads, with caches off. They can differ from what `fill` gives, in the last bits
/// under 26.3 and by the whole effect of interpolation before it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen sample 0,64,0 -17,65,-17
  orogen sample --points spots.csv --function noise_router.continents --bits")]
pub struct Args {
    /// Blocks
    #[arg(value_name = "X,Y,Z", required_unless_present = "points")]
    blocks: Vec<Coords<3>>,
    /// A file with one X,Y,Z a line, read after those; - is standard input
    #[arg(long, value_name = "FILE")]
    points: Option<PathBuf>,
    #[command(flatten)]
    array: ArrayArgs,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: &Args) -> Result<()> {
    args.array.check()?;
    args.graph.threads.start()?;
    let function = args.graph.function()?;
    let mut blocks: Vec<[i32; 3]> = args.blocks.iter().map(|block| block.0).collect();
    if let Some(path) = &args.points {
        blocks.extend(read_points(path, &args.graph.limits())?);
    }

    let mut sampler = function.sampler(args.graph.seed());
    sampler.set_caches(false);
    let values = sample(sampler, &blocks)?;
    report_fallback(function.fallback());

    let shape = [values.len()];
    match function.precision() {
        Precision::Single => args.array.write(&values.iter().map(|&v| v as f32).collect::<Vec<_>>(), &shape),
        Precision::Double => args.array.write(&values, &shape),
    }
}

/// Reads the positions in the file `path`, or on standard input for `-`.
fn read_points(path: &Path, limits: &Limits) -> Result<Vec<[i32; 3]>> {
    if output::is_standard_stream(path) {
        return points::read(std::io::stdin().lock(), limits).context("standard input");
    }
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    points::read(file, limits).with_context(|| path.display().to_string())
}

fn sample(mut sampler: Sampler, blocks: &[[i32; 3]]) -> Result<Vec<f64>, orogen::Error> {
    if blocks.len() <= FEW {
        return blocks.iter().map(|&block| sampler.sample(block)).collect();
    }
    let bar = progress::bar(blocks.len() as u64, "points");
    let mut values = vec![0.0; blocks.len()];
    let jobs = blocks.par_chunks(BATCH).zip(values.par_chunks_mut(BATCH));
    jobs.try_for_each_with(sampler, |sampler, (blocks, out)| {
        sampler.sample_many(blocks, out).map(|()| bar.inc(blocks.len() as u64))
    })?;
    Ok(values)
}
