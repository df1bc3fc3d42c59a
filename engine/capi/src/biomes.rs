//! Looking up biomes without making blocks.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use orogen::{BiomeSampler, Biomes, Error};

use crate::argument::{TextList, array, buffer, required, warnings_text};
use crate::cancel::OrogenCancel;
use crate::filler::OrogenColumns;
use crate::status::{OrogenError, OrogenStatus, create, destroy, guard};

/// A dimension's biome source, for every seed and thread.
pub struct OrogenBiomes {
    biomes: Biomes,
    palette: TextList,
    warnings: CString,
}

impl OrogenBiomes {
    pub(crate) fn new(biomes: Biomes) -> Self {
        Self { palette: TextList::new(biomes.ids()), warnings: warnings_text(biomes.warnings()), biomes }
    }
}

/// One thread's reader of biomes under one seed. Each biome that it gives is an index into their palette.
#[derive(Clone)]
pub struct OrogenBiomeSampler(BiomeSampler);

fn inner(sampler: Option<&mut OrogenBiomeSampler>) -> Result<&mut BiomeSampler, Error> {
    Ok(&mut required(sampler, "sampler")?.0)
}

/// Frees biomes. Their code stays until their samplers are freed too.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_biomes_free(biomes: Option<Box<OrogenBiomes>>) {
    destroy(biomes);
}

/// What is odd about the files that they reach, as text for a log. It is empty if nothing is, and for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_biomes_warnings(biomes: Option<&OrogenBiomes>) -> *const c_char {
    biomes.map_or(c"", |biomes| &biomes.warnings).as_ptr()
}

/// The number of ids in their palette, which is also that of the dimension's terrain. For NULL it is 0.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_biomes_count(biomes: Option<&OrogenBiomes>) -> usize {
    biomes.map_or(0, |biomes| biomes.palette.len())
}

/// An id of their palette, such as `minecraft:plains`, or NULL past the end.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_biomes_id(biomes: Option<&OrogenBiomes>, index: usize) -> *const c_char {
    TextList::pointer(biomes.map(|biomes| &biomes.palette), index)
}

/// Builds the noise tables for a world's seed.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_biome_sampler_new(
    biomes: Option<&OrogenBiomes>,
    seed: i64,
    out: Option<&mut MaybeUninit<Option<Box<OrogenBiomeSampler>>>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    create(out, error, || Ok(OrogenBiomeSampler(required(biomes, "biomes")?.biomes.sampler(seed))))
}

/// A sampler for another thread, with the same noise tables and cancellation flag.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_biome_sampler_clone(
    sampler: Option<&OrogenBiomeSampler>,
    out: Option<&mut MaybeUninit<Option<Box<OrogenBiomeSampler>>>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    create(out, error, || required(sampler, "sampler").cloned())
}

/// Frees a sampler.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_biome_sampler_free(sampler: Option<Box<OrogenBiomeSampler>>) {
    destroy(sampler);
}

/// Compiles the code for its reads now, so that the first does not have to.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_biome_sampler_prepare(
    sampler: Option<&mut OrogenBiomeSampler>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || inner(sampler)?.prepare())
}

/// The biome of one block, as a player there sees it. The game blurs the edges of quarts by the seed.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_biome_sampler_block(
    sampler: Option<&mut OrogenBiomeSampler>,
    x: i32,
    y: i32,
    z: i32,
    out: Option<&mut MaybeUninit<u16>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        required(out, "out")?.write(inner(sampler)?.block([x, y, z])?);
        Ok(())
    })
}

/// The biome source's answer for the quart of each of `count` blocks. `blocks` holds x, y and z for each in turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_biome_sampler_look_up(
    sampler: Option<&mut OrogenBiomeSampler>,
    blocks: *const i32,
    count: usize,
    out: *mut u16,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let blocks = unsafe { array(blocks.cast::<[i32; 3]>(), count, "blocks") }?;
        // SAFETY: likewise.
        let out = unsafe { buffer(out, count, "out") }?;
        inner(sampler)?.look_up_many(blocks, out)
    })
}

/// The same for each of `columns` at the height `y`, x fastest. `length` must be the number of columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_biome_sampler_grid(
    sampler: Option<&mut OrogenBiomeSampler>,
    columns: Option<&OrogenColumns>,
    y: i32,
    out: *mut u16,
    length: usize,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        let &OrogenColumns { min, size, step } = required(columns, "columns")?;
        // SAFETY: the caller keeps the header's rules for pointers.
        let out = unsafe { buffer(out, length, "out") }?;
        inner(sampler)?.grid(min, size, step, y, out)
    })
}

/// The quarts that a chunk stores, y fastest, then x, then z. `length` must be 4 times the dimension's height.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_biome_sampler_chunk(
    sampler: Option<&mut OrogenBiomeSampler>,
    chunk_x: i32,
    chunk_z: i32,
    out: *mut u16,
    length: usize,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let out = unsafe { buffer(out, length, "out") }?;
        inner(sampler)?.chunk([chunk_x, chunk_z], out)
    })
}

/// The temperature at one block, by which the game chooses between rain and snow.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_biome_sampler_temperature(
    sampler: Option<&mut OrogenBiomeSampler>,
    x: i32,
    y: i32,
    z: i32,
    out: Option<&mut MaybeUninit<f32>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        required(out, "out")?.write(inner(sampler)?.temperature([x, y, z])?);
        Ok(())
    })
}

/// The column on which the game's search for a spawn ends.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_biome_sampler_spawn_search(
    sampler: Option<&mut OrogenBiomeSampler>,
    x: Option<&mut MaybeUninit<i32>>,
    z: Option<&mut MaybeUninit<i32>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        let [found_x, found_z] = inner(sampler)?.spawn_search()?;
        required(x, "x")?.write(found_x);
        required(z, "z")?.write(found_z);
        Ok(())
    })
}

/// Makes reads fail with `OROGEN_ERROR_CANCELLED` while `cancel` is raised. With NULL, as at first, none does.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_biome_sampler_set_cancel(
    sampler: Option<&mut OrogenBiomeSampler>,
    cancel: Option<&OrogenCancel>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || inner(sampler).map(|sampler| sampler.set_cancel_flag(cancel.map(OrogenCancel::flag))))
}
