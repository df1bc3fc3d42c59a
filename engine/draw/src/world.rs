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
    /// Whether the blocks above these heights are left out, so that a map looks into the rock.
    pub is_cut: bool,
}

impl World {
    /// A world with terrain at `heights`, and `fluid` below the sea level. A mod's fluid is drawn as water.
    pub fn new(heights: Range<i32>, sea_level: i32, fluid: &BlockState) -> Self {
        let sea = match Substance::of(fluid) {
            Substance::Solid => Substance::Water,
            fluid => fluid,
        };
        Self { min_y: heights.start, height: heights.len() as u32, sea_level, sea, is_cut: false }
    }

    /// The same world without the blocks above `top`, which is not below its bottom.
    #[must_use]
    pub fn up_to(self, top: i32) -> Self {
        let height = self.height.min(top.abs_diff(self.min_y).saturating_add(1));
        Self { height, is_cut: self.is_cut || height < self.height, ..self }
    }

    /// Whether a column whose highest solid block is just below `ground` has been cut through.
    pub fn cuts(&self, ground: i32) -> bool {
        self.is_cut && ground == self.heights().end
    }

    /// The y of each of its blocks.
    pub fn heights(&self) -> Range<i32> {
        self.min_y..self.min_y.saturating_add_unsigned(self.height)
    }
}
