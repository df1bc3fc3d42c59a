//! Pictures of terrain (internal). This crate turns chunks, heights and values into pixels, and computes no terrain.

pub mod biomes;
mod blocks;
mod color;
pub mod field;
mod isometric;
#[cfg(feature = "legend")]
pub mod legend;
mod looks;
mod map;
mod picture;
pub mod relief;
mod scene;
pub mod section;
mod top;
mod world;

pub use orogen_generators::chunk::Area;

pub use self::color::{Color, Ramp};
pub use self::isometric::{ISOMETRIC_CHUNKS, isometric};
pub use self::looks::{block_color, is_plant};
pub use self::map::biome_map;
pub use self::picture::{Picture, into_rgba, paint};
pub use self::top::{Cover, Sight, Top};
pub use self::world::World;

/// No picture of chunks is asked to be wider than this many pixels.
const WIDEST: u32 = 4096;
