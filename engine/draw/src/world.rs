//! What a picture needs to know about a dimension.

use std::ops::Range;

use orogen_generators::chunk::BlockState;
use orogen_generators::minecraft::Substance;

/// The heights to draw, and the sea.
#[derive(Clone, Copy, Debug)]
pub struct World {
    /// The y of the lowest block.
    pub min_y: i32,
    /// The number of blocks from there up.
    pub height: u32,
    /// The sea fills open blocks below this y.
    pub sea_level: i32,
    /// What the sea is drawn as. It may be air.
    pub sea: Substance,
}

impl World {
    /// A world with terrain at `heights`, and `fluid` below the sea level. A mod's fluid is drawn as water.
    pub fn new(heights: Range<i32>, sea_level: i32, fluid: &BlockState) -> Self {
        let sea = match Substance::of(fluid) {
            Substance::Solid => Substance::Water,
            fluid => fluid,
        };
        Self { min_y: heights.start, height: heights.len() as u32, sea_level, sea }
    }

    /// The y of each of its blocks.
    pub fn heights(&self) -> Range<i32> {
        self.min_y..self.min_y.saturating_add_unsigned(self.height)
    }
}
