//! Computes what `orogen_draw` turns into pictures. Nothing here knows of options, files or terminals, so `view` uses
//! it too.
//!
//! The work is spread over the current rayon pool. Neighbouring windows join without a seam.

pub mod biomes;
pub mod changes;
pub mod field;
mod ground;
pub mod section;
mod source;
pub mod surface;
mod window;

use anyhow::{Result, ensure};
pub use ground::Ground;
use orogen::Dimension;
pub use orogen_draw::{Picture, World};
pub use source::{Chunks, Source};
pub use window::Window;

/// Is told of each batch of columns that has been computed.
pub type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// Drawing takes up to 24 bytes for each pixel.
const MAX_PIXELS: u64 = 1 << 28;

/// Each row and column has a cost of its own, and `libpng` by default reads no picture with more of either.
const MAX_SIDE: u32 = 1_000_000;

/// The part of `dimension` that can have terrain, without the blocks above `top`.
pub fn world_of(dimension: &Dimension, top: Option<i32>) -> Result<World> {
    let heights = dimension.terrain_range();
    ensure!(
        !heights.is_empty(),
        "there is nothing to draw: the noise settings share no height with the dimension"
    );
    let settings = dimension.settings();
    let world = World::new(heights, settings.sea_level, &settings.default_fluid);
    let Some(top) = top else { return Ok(world) };
    ensure!(top >= world.min_y, "y = {top} is below the bottom of the world, which is at {}", world.min_y);
    Ok(world.up_to(top))
}

fn check_size([width, height]: [u32; 2]) -> Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    ensure!(pixels <= MAX_PIXELS, "a size of {width} by {height} exceeds the limit of {MAX_PIXELS} in all");
    Ok(())
}

fn check_picture([width, height]: [u32; 2]) -> Result<()> {
    check_size([width, height])?;
    ensure!(
        width.max(height) <= MAX_SIDE,
        "a size of {width} by {height} exceeds the limit of {MAX_SIDE} to a side"
    );
    Ok(())
}

/// The chunk that a column is in.
fn chunk_of(column: [i32; 2]) -> [i32; 2] {
    column.map(|coordinate| coordinate >> 4)
}

/// Where a column is in its chunk.
fn within_chunk(column: [i32; 2]) -> [i32; 2] {
    column.map(|coordinate| coordinate & 15)
}
