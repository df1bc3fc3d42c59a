//! Surface levels as the game finds them: one at a time, and afresh for each chunk.

use std::collections::HashMap;
use std::ops::Range;

use orogen_frontend::terrain::{NearLevels, SurfaceLevel};
use orogen_runtime::{Context, Error, Program};

use super::{LevelFunction, NO_GROUND};
use crate::minecraft::probe::Quarts;

/// The surface levels that one chunk sees.
pub(in crate::minecraft) struct PlainLevels {
    function: LevelFunction,
    chunk: [i32; 2],
    filled: Range<i32>,
    by_quart: HashMap<[i32; 2], i32>,
}

impl PlainLevels {
    pub fn new(program: &Program, level: &SurfaceLevel) -> Self {
        Self {
            function: LevelFunction::new(program, level),
            chunk: [0; 2],
            filled: 0..0,
            by_quart: HashMap::new(),
        }
    }

    /// Turns to `chunk`, of which the heights `filled` are filled.
    pub fn begin(&mut self, chunk: [i32; 2], filled: Range<i32>, context: &mut Context) -> Result<(), Error> {
        self.chunk = chunk;
        self.filled = filled;
        self.by_quart.clear();
        if let NearLevels::Volume { .. } = self.function.near {
            let quarts = Quarts::around(chunk);
            let volume = quarts.volume()?;
            let mut levels = vec![0.0_f64; volume.samples()];
            self.function.level.outside.fill(context, &volume, &mut levels)?;
            self.by_quart.extend(quarts.iter().zip(levels.iter().map(|level| level.floor() as i32)));
        }
        Ok(())
    }

    pub fn level(&mut self, quart: [i32; 2], context: &mut Context) -> Result<i32, Error> {
        if let Some(&level) = self.by_quart.get(&quart) {
            return Ok(level);
        }
        let level = self.compute(quart.map(|quart| 4 * quart), context)?;
        self.by_quart.insert(quart, level);
        Ok(level)
    }

    fn compute(&self, [x, z]: [i32; 2], context: &mut Context) -> Result<i32, Error> {
        let Some(scan) = &self.function.scan else {
            return Ok(self.function.level.sample(self.chunk, [x, 0, z], context)?.floor() as i32);
        };
        for y in scan.heights(&self.filled) {
            if scan.ground.sample(self.chunk, [x, y, z], context)? > 0.0 {
                return Ok(y);
            }
        }
        Ok(NO_GROUND)
    }
}
