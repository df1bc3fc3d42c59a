//! Progress bars.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::draw::Progress;

/// A bar on standard error for `total` of `unit`, which clears itself when dropped. It is drawn only on a
/// terminal.
pub fn bar(total: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40.cyan/dim} {human_pos}/{human_len} {msg}, {eta} left")
        .expect("the template is valid")
        .progress_chars("=> ");
    ProgressBar::new(total).with_style(style).with_message(unit).with_finish(ProgressFinish::AndClear)
}

/// A duration in the unit that suits it.
pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 1.0 => format!("{:.0} ms", seconds * 1e3),
        seconds => format!("{seconds:.2} s"),
    }
}

/// Shows that `work`, whose length is unknown, is still going on.
pub fn spin<T>(message: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(message).with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    work()
}

/// Shows a bar while `work` computes `total` columns.
pub fn columns<T>(total: usize, work: impl FnOnce(Progress) -> T) -> T {
    let bar = bar(total as u64, "columns");
    work(&|columns| bar.inc(columns))
}
