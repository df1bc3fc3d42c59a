//! Generating a disc of chunks ahead of the players.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::{World, WorldError};
use crate::stream::{RadiusError, shell};

const LARGEST_RADIUS: i32 = 30_000;
/// The last chunk whose blocks have 32-bit coordinates.
const LAST_CHUNK: i32 = i32::MAX >> 4;
/// The chunks that each thread makes between two reports.
const CHUNKS_PER_THREAD: usize = 64;

/// How far [`World::generate`] has come, in chunks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// All that the disc has.
    pub total: u64,
    /// Those that this call has generated.
    pub generated: u64,
    /// Those that it found stored.
    pub skipped: u64,
}

impl World {
    /// Generates and stores every missing chunk within `radius` chunks of the chunk `center`, nearest first,
    /// on rayon's current pool. Memory holds one ring of positions, not the disc.
    ///
    /// `report` is called between batches, and may stop the work. What is done by then is committed, so
    /// calling this again resumes.
    ///
    /// # Errors
    /// If `radius` is negative or over 30,000, the disc leaves the world, or the disk or the world is full.
    pub fn generate(
        &mut self,
        center: [i32; 2],
        radius: i32,
        mut report: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Progress, WorldError> {
        RadiusError::check(radius, LARGEST_RADIUS).map_err(|error| WorldError::request(error.to_string()))?;
        let [x, z] = center;
        if !center.iter().all(|at| (radius - LAST_CHUNK - 1..=LAST_CHUNK - radius).contains(at)) {
            return Err(WorldError::request(format!(
                "the chunks within {radius} of {x},{z} reach outside the 32-bit block coordinates"
            )));
        }
        // With `self` borrowed and nothing queued, the file alone says what is missing.
        self.flush()?;

        let chunks_in_row = |dx: i32| 2 * (radius * radius - dx * dx).isqrt() as u64 + 1;
        let total = (-radius..=radius).map(chunks_in_row).sum();
        let mut progress = Progress { total, ..Progress::default() };
        let mut disc =
            (0..=radius).flat_map(shell::<2>).map(|(_, [dx, dz])| [x + i32::from(dx), z + i32::from(dz)]);
        while report(progress).is_continue() && progress.generated + progress.skipped < total {
            let batch: Vec<_> =
                disc.by_ref().take(CHUNKS_PER_THREAD * rayon::current_num_threads()).collect();
            let generated =
                batch.par_iter().map(|&position| self.generate_unless_saved(position).map(u64::from));
            let generated = generated.sum::<Result<u64, _>>()?;
            progress.generated += generated;
            progress.skipped += batch.len() as u64 - generated;
        }
        self.flush()?;
        Ok(progress)
    }

    /// Returns whether it generated the chunk.
    fn generate_unless_saved(&self, position: [i32; 2]) -> Result<bool, WorldError> {
        if self.store.has_saved(position)? {
            return Ok(false);
        }
        self.generate_missing(position).map(|_| true)
    }
}
