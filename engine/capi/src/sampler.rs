//! Reading a function.

use std::mem::MaybeUninit;

use orogen::{Error, Query, Real, Sampler, Volume};

use crate::argument::{array, buffer, required};
use crate::beardifier::OrogenStructures;
use crate::cancel::OrogenCancel;
use crate::function::OrogenFunction;
use crate::status::{OrogenError, OrogenStatus, create, destroy, guard, invalid};

/// One thread's reader of a function under one seed. Keep it, because a warm one is faster.
pub struct OrogenSampler(Sampler);

/// A regular grid of blocks. Each array is x, y, z.
#[repr(C)]
pub struct OrogenVolume {
    /// The block of the first sample.
    pub min: [i32; 3],
    /// The number of samples on each axis.
    pub size: [u32; 3],
    /// The distance between samples on each axis: 1 for every block.
    pub step: [u32; 3],
}

impl OrogenVolume {
    fn read(volume: Option<&Self>) -> Result<Volume, Error> {
        let volume = required(volume, "volume")?;
        Volume::new(volume.min, volume.size, volume.step)
    }
}

/// A kind of read, each of which has its own compiled code.
pub type OrogenQuery = u32;

/// `orogen_sampler_sample`.
pub const OROGEN_QUERY_SAMPLE: OrogenQuery = 0;
/// `orogen_sampler_sample_many`.
pub const OROGEN_QUERY_SAMPLE_MANY: OrogenQuery = 1;
/// `orogen_sampler_fill_f32` and `orogen_sampler_fill_f64`.
pub const OROGEN_QUERY_FILL: OrogenQuery = 2;
/// `orogen_sampler_heights`.
pub const OROGEN_QUERY_HEIGHTS: OrogenQuery = 3;

fn inner(sampler: Option<&mut OrogenSampler>) -> Result<&mut Sampler, Error> {
    Ok(&mut required(sampler, "sampler")?.0)
}

fn fill<T: Real>(
    sampler: Option<&mut OrogenSampler>,
    volume: Option<&OrogenVolume>,
    out: &mut [T],
) -> Result<(), Error> {
    inner(sampler)?.fill(&OrogenVolume::read(volume)?, out)
}

/// Builds the noise tables for a world's seed.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_sampler_new(
    function: Option<&OrogenFunction>,
    seed: i64,
    out: Option<&mut MaybeUninit<Option<Box<OrogenSampler>>>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    create(out, error, || Ok(OrogenSampler(required(function, "function")?.function.sampler(seed))))
}

/// A sampler for another thread, with the same noise tables, structures and cancellation flag.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_sampler_clone(
    sampler: Option<&OrogenSampler>,
    out: Option<&mut MaybeUninit<Option<Box<OrogenSampler>>>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    create(out, error, || Ok(OrogenSampler(required(sampler, "sampler")?.0.clone())))
}

/// Frees a sampler.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_sampler_free(sampler: Option<Box<OrogenSampler>>) {
    destroy(sampler);
}

/// Compiles the code for a kind of read now, so that the first such read does not have to. The code differs
/// by whether structures are set.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_sampler_prepare(
    sampler: Option<&mut OrogenSampler>,
    query: OrogenQuery,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        inner(sampler)?.prepare(match query {
            OROGEN_QUERY_SAMPLE => Query::Sample,
            OROGEN_QUERY_SAMPLE_MANY => Query::SampleMany,
            OROGEN_QUERY_FILL => Query::Fill,
            OROGEN_QUERY_HEIGHTS => Query::Heights,
            _ => return Err(invalid(format!("`query` has the unknown value {query}"))),
        })
    })
}

/// The value at one block, as the game's point reads give it. A `float` is widened exactly.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_sampler_sample(
    sampler: Option<&mut OrogenSampler>,
    x: i32,
    y: i32,
    z: i32,
    out: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        required(out, "out")?.write(inner(sampler)?.sample([x, y, z])?);
        Ok(())
    })
}

/// The same for `count` blocks, at several times the rate. `blocks` has the x, y and z of each in turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_sampler_sample_many(
    sampler: Option<&mut OrogenSampler>,
    blocks: *const i32,
    count: usize,
    out: *mut f64,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers, and `[i32; 3]` is three `i32`s in a row.
        let blocks = unsafe { array(blocks.cast(), count, "blocks") }?;
        // SAFETY: likewise.
        let out = unsafe { buffer(out, count, "out") }?;
        inner(sampler)?.sample_many(blocks, out)
    })
}

/// The value of each sample of `volume`, as the game's chunk fill gives it. `length` must be their number. It
/// is an error if the function computes in `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_sampler_fill_f32(
    sampler: Option<&mut OrogenSampler>,
    volume: Option<&OrogenVolume>,
    out: *mut f32,
    length: usize,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    guard(error, || fill(sampler, volume, unsafe { buffer(out, length, "out") }?))
}

/// As `orogen_sampler_fill_f32`, for any function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_sampler_fill_f64(
    sampler: Option<&mut OrogenSampler>,
    volume: Option<&OrogenVolume>,
    out: *mut f64,
    length: usize,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    guard(error, || fill(sampler, volume, unsafe { buffer(out, length, "out") }?))
}

/// For each column of `volume`, one above its highest block whose value is above zero, or the volume's lowest
/// y if it has none. The step on y must be 1, and `length` the number of columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_sampler_heights(
    sampler: Option<&mut OrogenSampler>,
    volume: Option<&OrogenVolume>,
    out: *mut i32,
    length: usize,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let out = unsafe { buffer(out, length, "out") }?;
        inner(sampler)?.heights(&OrogenVolume::read(volume)?, out)
    })
}

/// Makes a copy of `structures` what the `beardifier` node reads. With NULL, as at first, that node is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_sampler_set_structures(
    sampler: Option<&mut OrogenSampler>,
    structures: Option<&OrogenStructures>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        let sampler = inner(sampler)?;
        // SAFETY: the caller keeps the header's rules for pointers.
        sampler.set_hooks(unsafe { OrogenStructures::hooks(structures, sampler.function().precision()) }?);
        Ok(())
    })
}

/// Makes reads fail with `OROGEN_ERROR_CANCELLED` while `cancel` is raised. With NULL, as at first, none does.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_sampler_set_cancel(
    sampler: Option<&mut OrogenSampler>,
    cancel: Option<&OrogenCancel>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || inner(sampler).map(|sampler| sampler.set_cancel_flag(cancel.map(OrogenCancel::flag))))
}
