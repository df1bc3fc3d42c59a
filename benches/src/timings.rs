//! Times jobs and the calibration in turn, and keeps the best round of each.

use std::collections::HashMap;

use anyhow::{Context, Result};

use crate::job::Job;
use crate::{calibration, clock};

/// A job is timed in parts of this many chunks, each of which keeps its own best time. A disturbance then
/// spoils a part and not the round.
const PART: usize = 32;

/// A job is left out of further rounds once it has had this many seconds for each round asked for.
const SECONDS_A_ROUND: f64 = 0.12;

/// What was measured in one run.
pub struct Timings {
    /// The seconds that a unit takes.
    pub unit: f64,
    seconds: HashMap<Job, f64>,
}

impl Timings {
    /// Measures those of `jobs` that can run here.
    pub fn measure(jobs: impl IntoIterator<Item = Job>, rounds: u32) -> Result<Self> {
        let mut runs: Vec<(Job, _, Vec<f64>, f64)> = Vec::new();
        for job in jobs {
            if runs.iter().all(|run| run.0 != job) && job.can_run() {
                let worker = job.worker().with_context(|| format!("cannot prepare {job:?}"))?;
                runs.push((job, worker, vec![f64::INFINITY; job.chunks().len().div_ceil(PART)], 0.0));
            }
        }
        let mut unit = calibration::unit();
        for _ in 0..rounds {
            for (job, worker, best, spent) in &mut runs {
                if *spent > SECONDS_A_ROUND * f64::from(rounds) {
                    continue;
                }
                // A new worker has nothing cached from the round before.
                let mut worker = worker.warm()?;
                for (chunks, best) in job.chunks().chunks(PART).zip(best) {
                    let (time, result) = clock::processor(|| worker.run(chunks));
                    result?;
                    *best = best.min(time.as_secs_f64());
                    *spent += time.as_secs_f64();
                }
            }
            unit = unit.min(calibration::unit()).min(calibration::unit());
        }
        let a_chunk = |job: Job, best: &[f64]| best.iter().sum::<f64>() / job.chunks().len() as f64;
        Ok(Self { unit, seconds: runs.iter().map(|(job, _, best, _)| (*job, a_chunk(*job, best))).collect() })
    }

    /// The seconds that a chunk of `job` takes, if it was measured.
    pub fn seconds(&self, job: Job) -> Option<f64> {
        self.seconds.get(&job).copied()
    }

    /// The same in units.
    pub fn units(&self, job: Job) -> Option<f64> {
        Some(self.seconds(job)? / self.unit)
    }

    /// The cost of `job` as a multiple of that of `other`.
    pub fn ratio(&self, job: Job, other: Job) -> Option<f64> {
        Some(self.seconds(job)? / self.seconds(other)?)
    }
}
