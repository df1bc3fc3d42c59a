//! What a chunk of 26.2 costs other engines, in units. `docs/performance.md` says how they were measured.

pub const STEEL_DENSITY: f64 = 75_000.0;
pub const STEEL_BLOCKS: f64 = 122_000.0;
pub const STEEL_END: f64 = 45_000.0;
pub const PUMPKIN_DENSITY: f64 = 244_000.0;
pub const PUMPKIN_BLOCKS: f64 = 332_000.0;
