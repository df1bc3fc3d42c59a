//! What a picture needs to know about the noise settings.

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
        let sea = match settings.default_fluid.id() {
            _ if settings.default_fluid.is_air() => Substance::Air,
            "minecraft:lava" => Substance::Lava,
            _ => Substance::Water,
        };
        Self { min_y: settings.min_y, height: settings.height, sea_level: settings.sea_level, sea }
    }
}
