//! What a scattered chunk of 26.2 costs other engines, in units, on an AMD EPYC (Zen 3, AVX2).
//! `docs/performance.md` says how they were measured.

use crate::job::{Job, Stage};
use crate::world::World;

/// A job that the peers do too.
pub struct Comparison {
    pub job: Job,
    pub steel: f64,
    pub pumpkin: Option<f64>,
}

const fn old_overworld(stage: Stage, steel: f64, pumpkin: Option<f64>) -> Comparison {
    Comparison { job: Job::new(World::OldOverworld, stage), steel, pumpkin }
}

pub const TERRAIN: Comparison = old_overworld(Stage::Terrain, 210_000.0, Some(734_000.0));
pub const BIOMES: Comparison = old_overworld(Stage::Biomes, 16_400.0, Some(38_000.0));
pub const BLOCKS: Comparison = old_overworld(Stage::Blocks, 133_000.0, Some(420_000.0));
pub const DENSITY: Comparison = old_overworld(Stage::Density, 86_000.0, None);
