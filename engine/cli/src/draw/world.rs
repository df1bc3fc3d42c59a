//! What a picture needs to know about the noise settings.

use anyhow::{Result, ensure};
use orogen::{Settings, Substance};

/// The heights to draw, and the sea.
#[derive(Clone, Copy, Debug)]
pub struct World {
    pub min_y: i32,
    pub height: u32,
    pub sea_level: i32,
    /// What fills open blocks below the sea level. It may be air.
    pub sea: Substance,
}

impl World {
    pub fn new(settings: &Settings) -> Self {
        let sea = match Substance::of(&settings.default_fluid) {
            Substance::Solid => Substance::Water,
            fluid => fluid,
        };
        Self { min_y: settings.min_y, height: settings.height, sea_level: settings.sea_level, sea }
    }

    /// The same without the blocks above `top`.
    pub fn up_to(self, top: Option<i32>) -> Result<Self> {
        let Some(top) = top else { return Ok(self) };
        ensure!(top >= self.min_y, "y = {top} is below the bottom of the world, which is at {}", self.min_y);
        Ok(Self { height: self.height.min(top.abs_diff(self.min_y).saturating_add(1)), ..self })
    }
}
