//! Making blocks and heights.

use std::mem::MaybeUninit;

use orogen::{BlockOrder, Chunk, ChunkFiller, Error, HeightKind, Terrain};

use crate::argument::{buffer, required};
use crate::beardifier::OrogenStructures;
use crate::cancel::OrogenCancel;
use crate::chunk::{OrogenChunk, OrogenStep, step_of, write_blocks};
use crate::status::{OrogenError, OrogenStatus, create, destroy, guard, invalid};
use crate::terrain::OrogenTerrain;

/// One thread's maker of chunks, for terrain under one seed. Keep it, because a warm one is faster.
#[derive(Clone)]
pub struct OrogenFiller {
    filler: ChunkFiller,
    terrain: Terrain,
}

/// Which block a height lies on top of.
pub type OrogenHeightKind = u32;

/// The highest block whose density is above zero. It is much the cheapest.
pub const OROGEN_HEIGHT_DENSITY: OrogenHeightKind = 0;
/// The highest solid block, which may be an aquifer's wall.
pub const OROGEN_HEIGHT_OCEAN_FLOOR: OrogenHeightKind = 1;
/// The highest block that is not air.
pub const OROGEN_HEIGHT_WORLD_SURFACE: OrogenHeightKind = 2;

/// A square grid of columns. Each array is x, z.
#[repr(C)]
pub struct OrogenColumns {
    /// The block of the first column.
    pub min: [i32; 2],
    /// The number of columns on each axis.
    pub size: [u32; 2],
    /// The distance between columns: 1 for every block.
    pub step: u32,
}

fn inner(filler: Option<&mut OrogenFiller>) -> Result<&mut ChunkFiller, Error> {
    Ok(&mut required(filler, "filler")?.filler)
}

/// Builds the noise tables for a world's seed.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_filler_new(
    terrain: Option<&OrogenTerrain>,
    seed: i64,
    out: Option<&mut MaybeUninit<Option<Box<OrogenFiller>>>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    create(out, error, || {
        let terrain = &required(terrain, "terrain")?.terrain;
        Ok(OrogenFiller { filler: terrain.filler(seed), terrain: terrain.clone() })
    })
}

/// A filler for another thread, with the same noise tables, and all that was set on this one.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_filler_clone(
    filler: Option<&OrogenFiller>,
    out: Option<&mut MaybeUninit<Option<Box<OrogenFiller>>>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    create(out, error, || required(filler, "filler").cloned())
}

/// Frees a filler.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_filler_free(filler: Option<Box<OrogenFiller>>) {
    destroy(filler);
}

/// Compiles the code for `orogen_filler_blocks` now, so that the first chunk does not have to. The code differs
/// by whether structures are set.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_filler_prepare(
    filler: Option<&mut OrogenFiller>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || inner(filler)?.prepare())
}

/// The blocks of a chunk after the game's noise stage, as indices into the terrain's palette. `length` must be
/// 256 times the height of the settings, or of the dimension if the terrain came from one or one is set.
///
/// `ocean_floor` and `world_surface` may each be NULL, or receive the chunk's 256 heights of that kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_filler_blocks(
    filler: Option<&mut OrogenFiller>,
    chunk_x: i32,
    chunk_z: i32,
    out: *mut u16,
    length: usize,
    ocean_floor: *mut i32,
    world_surface: *mut i32,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let out = unsafe { buffer(out, length, "out") }?;
        let OrogenFiller { filler, terrain } = required(filler, "filler")?;
        let chunk = filler.blocks([chunk_x, chunk_z])?;
        for (out, name, heights) in [
            (ocean_floor, "ocean_floor", chunk.ocean_floor()),
            (world_surface, "world_surface", chunk.world_surface()),
        ] {
            if !out.is_null() {
                // SAFETY: the caller keeps the header's rules for pointers, and has room for 256 heights.
                unsafe { buffer(out, heights.len(), name) }?.copy_from_slice(heights);
            }
        }
        write_blocks(terrain, &chunk, BlockOrder::Columns, out)
    })
}

/// As `orogen_filler_prepare`, for `orogen_filler_chunk` up to `step`.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_filler_prepare_step(
    filler: Option<&mut OrogenFiller>,
    step: OrogenStep,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || inner(filler)?.prepare_step(step_of(step)?))
}

/// Makes a chunk as it is after `step`, which must not be later than the terrain was loaded for.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_filler_chunk(
    filler: Option<&mut OrogenFiller>,
    chunk_x: i32,
    chunk_z: i32,
    step: OrogenStep,
    out: Option<&mut MaybeUninit<Option<Box<OrogenChunk>>>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    create(out, error, || {
        let OrogenFiller { filler, terrain } = required(filler, "filler")?;
        Ok(OrogenChunk { chunk: filler.chunk([chunk_x, chunk_z], step_of(step)?)?, terrain: terrain.clone() })
    })
}

/// Switches the search for fluids that need a tick on or off. It is on at first.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_filler_set_fluid_ticks(
    filler: Option<&mut OrogenFiller>,
    enabled: bool,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || inner(filler).map(|filler| filler.set_fluid_ticks(enabled)))
}

/// For each of `columns`, one above its highest block of a kind, or the settings' `min_y` if it has none.
/// `length` must be the number of columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_filler_heights(
    filler: Option<&mut OrogenFiller>,
    kind: OrogenHeightKind,
    columns: Option<&OrogenColumns>,
    out: *mut i32,
    length: usize,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        let kind = match kind {
            OROGEN_HEIGHT_DENSITY => HeightKind::Density,
            OROGEN_HEIGHT_OCEAN_FLOOR => HeightKind::OceanFloor,
            OROGEN_HEIGHT_WORLD_SURFACE => HeightKind::WorldSurface,
            _ => return Err(invalid(format!("`kind` has the unknown value {kind}"))),
        };
        let &OrogenColumns { min, size, step } = required(columns, "columns")?;
        // SAFETY: the caller keeps the header's rules for pointers.
        let out = unsafe { buffer(out, length, "out") }?;
        inner(filler)?.heights(kind, min, size, step, out)
    })
}

/// Gives chunks the dimension's range of y instead of the noise settings'. Terrain outside it is cut off, and
/// blocks outside the settings' range are air. Both numbers must be multiples of 16.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_filler_set_dimension(
    filler: Option<&mut OrogenFiller>,
    min_y: i32,
    height: u32,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        Chunk::new([0, 0], min_y, height)?;
        inner(filler).map(|filler| filler.set_dimension(min_y, height))
    })
}

/// Switches ore veins on or off. At first they are as in the game's noise stage: on only before 26.3.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_filler_set_ore_veins(
    filler: Option<&mut OrogenFiller>,
    enabled: bool,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || inner(filler).map(|filler| filler.set_ore_veins(enabled)))
}

/// Makes terrain adapt to a copy of `structures`, until the next such call. NULL stands for none, as at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_filler_set_structures(
    filler: Option<&mut OrogenFiller>,
    structures: Option<&OrogenStructures>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        let OrogenFiller { filler, terrain } = required(filler, "filler")?;
        // SAFETY: the caller keeps the header's rules for pointers.
        filler.set_hooks(unsafe { OrogenStructures::hooks(structures, terrain.precision()) }?);
        Ok(())
    })
}

/// Makes work fail with `OROGEN_ERROR_CANCELLED` while `cancel` is raised. With NULL, as at first, none does.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_filler_set_cancel(
    filler: Option<&mut OrogenFiller>,
    cancel: Option<&OrogenCancel>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || inner(filler).map(|filler| filler.set_cancel_flag(cancel.map(OrogenCancel::flag))))
}
