//! Pictures of terrain. Nothing here knows of options, files or terminals, so `view` uses it too.
//!
//! The work is spread over the current rayon pool. Neighbouring windows join without a seam.

pub mod changes;
pub mod field;
pub mod map;
pub mod section;
mod window;
mod world;

pub use orogen_draw::Picture;
pub use window::Window;
pub use world::World;

/// Is told of each batch of columns that has been computed.
pub type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// Drawing takes about 12 bytes for each pixel.
const MAX_PIXELS: u64 = 1 << 28;

fn check_size([width, height]: [u32; 2]) -> anyhow::Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    anyhow::ensure!(
        pixels <= MAX_PIXELS,
        "a size of {width} by {height} exceeds the limit of {MAX_PIXELS} in all"
    );
    Ok(())
}
