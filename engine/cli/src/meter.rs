//! The rate and the time left of long work on chunks, which Ctrl-C stops and the same command resumes.

use std::ops::ControlFlow;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use crate::{interrupt, output, progress};

/// How often a line is written where there is no terminal to draw a bar on.
const BETWEEN_LINES: Duration = Duration::from_secs(2);
/// What shells report for a command that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

/// How far the work has come, in chunks.
#[derive(Clone, Copy)]
pub struct Tally {
    pub total: u64,
    pub made: u64,
    /// Those that an earlier run made.
    pub skipped: u64,
}

impl Tally {
    fn left(self) -> u64 {
        self.total - self.made - self.skipped
    }
}

pub struct Meter {
    bar: ProgressBar,
    interrupted: Arc<AtomicBool>,
    /// When the first missing chunk was begun. Passing over stored ones says nothing about the rate.
    start: Instant,
    skipped: Option<u64>,
    last_line: Instant,
}

impl Meter {
    /// From now on, Ctrl-C asks the work to stop.
    pub fn start() -> Result<Self> {
        let style = ProgressStyle::with_template("{bar:30.cyan/dim} {msg}").expect("the template is valid");
        let bar =
            ProgressBar::new(1).with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear);
        let now = Instant::now();
        Ok(Self { bar, interrupted: interrupt::flag()?, start: now, skipped: None, last_line: now })
    }

    fn rate(&self, done: Tally) -> f64 {
        done.made as f64 / self.start.elapsed().as_secs_f64()
    }

    /// Shows `done`, and says whether to go on.
    pub fn show(&mut self, done: Tally) -> ControlFlow<()> {
        let passed = done.made + done.skipped;
        let mut line = format!("{}/{} chunks", HumanCount(passed), HumanCount(done.total));
        if done.made > 0 {
            let rate = self.rate(done);
            let time_left = Duration::try_from_secs_f64(done.left() as f64 / rate).unwrap_or_default();
            line +=
                &format!(", {} chunks/s, {} left", HumanCount(rate.round() as u64), HumanDuration(time_left));
        } else if self.skipped != Some(done.skipped) {
            self.skipped = Some(done.skipped);
            self.start = Instant::now();
        }
        if !self.bar.is_hidden() {
            self.bar.set_length(done.total);
            self.bar.set_position(passed);
            self.bar.set_message(line);
        } else if self.last_line.elapsed() >= BETWEEN_LINES {
            self.last_line = Instant::now();
            output::note(line);
        }
        if self.interrupted.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Sums the work up, with a `verb` such as "generated". The status says whether any is left.
    pub fn finish(self, verb: &str, done: Tally) -> ExitCode {
        self.bar.finish_and_clear();
        output::note(format_args!(
            "{verb} {} in {} ({} chunks/s); {} stored before",
            output::counted(done.made as usize, "chunk"),
            progress::duration(self.start.elapsed()),
            HumanCount(self.rate(done).round() as u64),
            done.skipped,
        ));
        if done.left() == 0 {
            return ExitCode::SUCCESS;
        }
        output::note(format_args!(
            "stopped with {} to go; the same command resumes",
            HumanCount(done.left())
        ));
        INTERRUPTED.into()
    }
}
