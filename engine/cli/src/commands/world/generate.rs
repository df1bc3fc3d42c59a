//! `orogen world generate`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use orogen::world::{Progress, World};

use crate::args::{Coords, Threads};
use crate::eval::EvalArgs;
use crate::{interrupt, output, progress};

/// How often a line is written where there is no terminal to draw a bar on.
const BETWEEN_LINES: Duration = Duration::from_secs(2);
/// What shells report for a command that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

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
    /// In chunks
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    radius: i32,
    /// The chunk in the middle
    #[arg(long, value_name = "X,Z", default_value = "0,0")]
    center: Coords<2>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    eval: EvalArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    args.threads.start()?;
    let interrupted = interrupt::flag()?;
    let mut world = World::open_with(&args.folder, &args.eval.world_options())?;
    let mut meter = Meter::new();
    let done = world.generate(args.center.0, args.radius, |done| {
        meter.show(done);
        if interrupted.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    world.close()?;
    meter.finish(done);
    if left(done) > 0 {
        output::note(format_args!("stopped with {} to go; the same command resumes", HumanCount(left(done))));
        return Ok(INTERRUPTED.into());
    }
    Ok(ExitCode::SUCCESS)
}

fn left(done: Progress) -> u64 {
    done.total - done.generated - done.skipped
}

/// Shows the rate and the time left.
struct Meter {
    bar: ProgressBar,
    /// When the first missing chunk was begun. Passing over stored ones says nothing about the rate.
    start: Instant,
    last_line: Instant,
}

impl Meter {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:30.cyan/dim} {msg}").expect("the template is valid");
        let bar =
            ProgressBar::new(1).with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear);
        Self { bar, start: Instant::now(), last_line: Instant::now() }
    }

    fn rate(&self, done: Progress) -> f64 {
        done.generated as f64 / self.start.elapsed().as_secs_f64()
    }

    fn show(&mut self, done: Progress) {
        let passed = done.generated + done.skipped;
        let mut line = format!("{}/{} chunks", HumanCount(passed), HumanCount(done.total));
        if done.generated == 0 {
            self.start = Instant::now();
        } else {
            let rate = self.rate(done);
            let time_left = Duration::try_from_secs_f64(left(done) as f64 / rate).unwrap_or_default();
            line +=
                &format!(", {} chunks/s, {} left", HumanCount(rate.round() as u64), HumanDuration(time_left));
        }
        if !self.bar.is_hidden() {
            self.bar.set_length(done.total);
            self.bar.set_position(passed);
            self.bar.set_message(line);
        } else if self.last_line.elapsed() >= BETWEEN_LINES {
            self.last_line = Instant::now();
            output::note(line);
        }
    }

    fn finish(self, done: Progress) {
        self.bar.finish_and_clear();
        output::note(format_args!(
            "generated {} in {} ({} chunks/s); {} stored before",
            output::counted(done.generated as usize, "chunk"),
            progress::duration(self.start.elapsed()),
            HumanCount(self.rate(done).round() as u64),
            done.skipped,
        ));
    }
}
