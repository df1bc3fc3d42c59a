//! Sending the terrain around each player, nearest first.
//!
//! A *section* is a cube of 16 blocks a side, and a *chunk* is a column of them. There are three layers,
//! and each is usable without those above it:
//!
//! - [`SphereSpiralIterator`] walks the sections of a sphere by distance, and [`CircleSpiralIterator`] the
//!   chunks of a disc.
//! - [`Streamer`] decides which sections one player is sent and which it should forget, and [`ColumnStreamer`]
//!   does so for whole chunks.
//! - [`Loader`] makes the chunks that all the players wait for, on a thread pool.
//!
//! ```
//! use orogen::stream::{SphereOffsets, SphereSpiralIterator};
//!
//! let shared = SphereOffsets::build(32)?;
//! let mut walk = SphereSpiralIterator::new(shared);
//! walk.configure(8)?;
//! walk.init([10, 4, -3]);
//! assert_eq!(walk.iter().next(), Some([10, 4, -3]));
//! assert_eq!(walk.iter().count(), 2108);
//! assert_eq!(walk.completed_dist_sq(), 64);
//! # Ok::<(), orogen::stream::RadiusError>(())
//! ```

mod cells;
mod columns;
mod loader;
mod offsets;
mod spiral;
mod streamer;
#[cfg(test)]
mod tests;
mod tracker;

pub use columns::{ColumnPlan, ColumnStreamer};
pub use loader::Loader;
#[cfg(feature = "world")]
pub(crate) use offsets::shell;
pub use offsets::{CircleOffsets, Offsets, RadiusError, SphereOffsets};
pub use spiral::{CircleSpiralIterator, SphereSpiralIterator, Spiral};
pub use streamer::{Plan, Streamer};
pub use tracker::Budget;

/// The section that holds a block. Block -1 is in section -1.
pub fn section_of(block: [i32; 3]) -> [i32; 3] {
    block.map(|coordinate| coordinate >> 4)
}

/// The `[x, z]` of the chunk that holds a block.
pub fn chunk_of(block: [i32; 3]) -> [i32; 2] {
    let [x, _, z] = section_of(block);
    [x, z]
}
