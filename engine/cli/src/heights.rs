//! The heights of a window's columns, for the command and for the Python package.

use std::ops::Range;

use anyhow::Result;
use orogen::{ChunkFiller, Error, HeightKind, Sampler, Volume};

use crate::draw::{Progress, Window};

/// The side of the tiles in which a window is computed.
const ONE_JOB: u32 = 64;

/// One worker's means of finding heights.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "there is one for each thread")]
pub enum HeightFinder {
    /// The highest block in this range whose density is above zero.
    Density(Sampler, Range<i32>),
    /// The highest block of this kind after the noise step.
    Blocks(ChunkFiller, HeightKind),
}

impl HeightFinder {
    /// Whether [`find`](Self::find) computes an area of this size on the caller's thread.
    pub fn is_one_job(size: [u32; 2]) -> bool {
        size.iter().all(|&side| side <= ONE_JOB)
    }

    /// The heights of `size` columns from `min`, `step` blocks apart, x fastest. No size is 0.
    pub fn find(mut self, min: [i32; 2], size: [u32; 2], step: u32) -> Result<Vec<i32>> {
        let window = Window::new(min.map(i64::from), size, step)?;
        if !Self::is_one_job(size) {
            return self.par_find(&window, &|_| ());
        }
        let mut heights = vec![0; window.area()];
        self.fill(window, &mut heights)?;
        Ok(heights)
    }

    /// The same for `window`, always on rayon's current pool.
    pub(crate) fn par_find(self, window: &Window, progress: Progress) -> Result<Vec<i32>> {
        window.compute(self, progress, Self::fill)
    }

    fn fill(&mut self, tile: Window, out: &mut [i32]) -> Result<(), Error> {
        let step = tile.scale();
        match self {
            Self::Blocks(filler, kind) => filler.heights(*kind, tile.min(), tile.size(), step, out),
            Self::Density(_, range) if range.start >= range.end => {
                out.fill(range.start);
                Ok(())
            }
            Self::Density(sampler, range) => {
                let [x, z] = tile.min();
                let [width, depth] = tile.size();
                let size = [width, range.len() as u32, depth];
                sampler.heights(&Volume::new([x, range.start, z], size, [step, 1, step])?, out)
            }
        }
    }
}
