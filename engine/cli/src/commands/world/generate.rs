//! `orogen world generate`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use orogen::world::{Progress, World};

use crate::args::{Disc, Threads};
use crate::eval::EvalArgs;
use crate::meter::{Meter, Tally};

/// Generate and store every missing chunk of a disc, nearest first
///
/// Ctrl-C stops it with status 130, and the same command resumes.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  orogen world generate valley --radius 64
  orogen world generate valley --radius 8 --center -200,35 --threads 2")]
pub struct Args {
    /// The world's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    disc: Disc,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    eval: EvalArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    args.threads.start()?;
    let tally = |done: Progress| Tally { total: done.total, made: done.generated, skipped: done.skipped };
    let mut meter = Meter::start()?;
    let mut world = World::open_with(&args.folder, &args.eval.world_options())?;
    let done = world.generate(args.disc.center.0, args.disc.radius, |done| meter.show(tally(done)))?;
    world.close()?;
    Ok(meter.finish("generated", tally(done)))
}
