//! Pictures of terrain (internal). This crate turns chunks, heights and values into pixels, and computes no terrain.

mod blocks;
mod color;
mod isometric;
mod looks;
mod map;
mod picture;
mod scene;

pub use self::color::{Color, Ramp};
pub use self::isometric::{ISOMETRIC_CHUNKS, isometric};
pub use self::looks::{block_color, is_plant};
pub use self::map::biome_map;
pub use self::picture::{Picture, paint};

/// No picture of chunks is asked to be wider than this many pixels.
const WIDEST: u32 = 4096;
