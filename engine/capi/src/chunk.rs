//! A chunk after some step of generation, and copying its parts out.

use std::mem::MaybeUninit;

use orogen::{BlockOrder, Chunk, Error, Heightmap, Step, Terrain};

use crate::argument::{buffer, required};
use crate::status::{OrogenError, OrogenStatus, destroy, guard, invalid};

/// One chunk, with its biomes, its heightmaps and the fluids that need a tick.
pub struct OrogenChunk {
    pub(crate) chunk: Chunk,
    /// Whose palettes its numbers refer to.
    pub(crate) terrain: Terrain,
}

/// How far a chunk is made. Each step includes those before it.
pub type OrogenStep = u32;

/// Biomes, and air.
pub const OROGEN_STEP_BIOMES: OrogenStep = 0;
/// Ground, seas and aquifers.
pub const OROGEN_STEP_NOISE: OrogenStep = 1;
/// Surface or material rules.
pub const OROGEN_STEP_SURFACE: OrogenStep = 2;
/// Carvers. Only structures and features are left, which are the host's.
pub const OROGEN_STEP_TERRAIN: OrogenStep = 3;

/// The order of a chunk's blocks or quarts in an array.
pub type OrogenOrder = u32;

/// y fastest, over the whole height, then x, then z.
pub const OROGEN_ORDER_COLUMNS: OrogenOrder = 0;
/// The game's: section after section from the lowest, and in each x fastest, then z, then y.
pub const OROGEN_ORDER_SECTIONS: OrogenOrder = 1;

/// One of the heightmaps that the game keeps with a chunk.
pub type OrogenHeightmap = u32;

/// Every block but air counts.
pub const OROGEN_HEIGHTMAP_WORLD_SURFACE: OrogenHeightmap = 0;
/// The blocks that stop movement.
pub const OROGEN_HEIGHTMAP_OCEAN_FLOOR: OrogenHeightmap = 1;
/// Those, and the blocks that hold a fluid.
pub const OROGEN_HEIGHTMAP_MOTION_BLOCKING: OrogenHeightmap = 2;
/// The same, without leaves.
pub const OROGEN_HEIGHTMAP_MOTION_BLOCKING_NO_LEAVES: OrogenHeightmap = 3;

pub(crate) fn step_of(step: OrogenStep) -> Result<Step, Error> {
    match step {
        OROGEN_STEP_BIOMES => Ok(Step::Biomes),
        OROGEN_STEP_NOISE => Ok(Step::Noise),
        OROGEN_STEP_SURFACE => Ok(Step::Surface),
        OROGEN_STEP_TERRAIN => Ok(Step::Terrain),
        _ => Err(invalid(format!("`step` has the unknown value {step}"))),
    }
}

fn order_of(order: OrogenOrder) -> Result<BlockOrder, Error> {
    match order {
        OROGEN_ORDER_COLUMNS => Ok(BlockOrder::Columns),
        OROGEN_ORDER_SECTIONS => Ok(BlockOrder::Sections),
        _ => Err(invalid(format!("`order` has the unknown value {order}"))),
    }
}

fn heightmap_of(kind: OrogenHeightmap) -> Result<Heightmap, Error> {
    match kind {
        OROGEN_HEIGHTMAP_WORLD_SURFACE => Ok(Heightmap::WorldSurface),
        OROGEN_HEIGHTMAP_OCEAN_FLOOR => Ok(Heightmap::OceanFloor),
        OROGEN_HEIGHTMAP_MOTION_BLOCKING => Ok(Heightmap::MotionBlocking),
        OROGEN_HEIGHTMAP_MOTION_BLOCKING_NO_LEAVES => Ok(Heightmap::MotionBlockingNoLeaves),
        _ => Err(invalid(format!("`kind` has the unknown value {kind}"))),
    }
}

fn check_length(needed: usize, noun: &str, length: usize) -> Result<(), Error> {
    if needed == length {
        return Ok(());
    }
    Err(invalid(format!("the chunk has {needed} {noun}, and the buffer {length}")))
}

pub(crate) fn write_blocks(
    terrain: &Terrain,
    chunk: &Chunk,
    order: BlockOrder,
    out: &mut [u16],
) -> Result<(), Error> {
    check_length(256 * chunk.height() as usize, "blocks", out.len())?;
    terrain.write_indices(chunk, order, out)
}

/// Frees a chunk.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_chunk_free(chunk: Option<Box<OrogenChunk>>) {
    destroy(chunk);
}

/// Its blocks, as indices into the terrain's palette of states. `length` must be 256 times its height.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_chunk_blocks(
    chunk: Option<&OrogenChunk>,
    order: OrogenOrder,
    out: *mut u16,
    length: usize,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let out = unsafe { buffer(out, length, "out") }?;
        let OrogenChunk { chunk, terrain } = required(chunk, "chunk")?;
        write_blocks(terrain, chunk, order_of(order)?, out)
    })
}

/// The biome of each quart, a cube of 4 blocks, as an index into the terrain's palette of biomes. `length` must be
/// 4 times the chunk's height. It is an error if the terrain did not come from a dimension.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_chunk_biomes(
    chunk: Option<&OrogenChunk>,
    order: OrogenOrder,
    out: *mut u16,
    length: usize,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let out = unsafe { buffer(out, length, "out") }?;
        let quarts = required(chunk, "chunk")?.chunk.biomes();
        let quarts =
            quarts.ok_or_else(|| invalid("the chunk has no biomes: load its terrain from a dimension"))?;
        check_length(quarts.len(), "quarts", length)?;
        match order_of(order)? {
            BlockOrder::Sections => write_in_layers(quarts, out),
            _ => out.copy_from_slice(quarts),
        }
        Ok(())
    })
}

/// Turns 16 columns of quarts into layers of 16. Four such layers make a section in the game's order.
fn write_in_layers(columns: &[u16], out: &mut [u16]) {
    let height = columns.len() / 16;
    for (y, layer) in out.chunks_exact_mut(16).enumerate() {
        for (column, quart) in layer.iter_mut().enumerate() {
            *quart = columns[column * height + y];
        }
    }
}

/// For each of its 256 columns, one above the highest block that counts, or its lowest y if none does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_chunk_heightmap(
    chunk: Option<&OrogenChunk>,
    kind: OrogenHeightmap,
    out: *mut i32,
    length: usize,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let out = unsafe { buffer(out, length, "out") }?;
        let heights = required(chunk, "chunk")?.chunk.heightmap(heightmap_of(kind)?);
        check_length(heights.len(), "columns", length)?;
        out.copy_from_slice(&heights);
        Ok(())
    })
}

/// How many of its fluids the game would update once the chunk is live. It is 0 for NULL, and if
/// `orogen_filler_set_fluid_ticks` switched the search off.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_chunk_fluid_tick_count(chunk: Option<&OrogenChunk>) -> usize {
    chunk.map_or(0, |chunk| chunk.chunk.fluid_ticks().len())
}

/// The blocks of those fluids: x, y and z for each in turn, with x and z from 0 to 15. `count` must be their
/// number, and `out` have room for three times as many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_chunk_fluid_ticks(
    chunk: Option<&OrogenChunk>,
    out: *mut i32,
    count: usize,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let out = unsafe { buffer(out.cast::<[i32; 3]>(), count, "out") }?;
        let ticks = required(chunk, "chunk")?.chunk.fluid_ticks();
        check_length(ticks.len(), "fluids to tick", count)?;
        out.copy_from_slice(ticks);
        Ok(())
    })
}
