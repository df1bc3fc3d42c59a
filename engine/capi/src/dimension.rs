//! Dimensions: the worlds that the game would make from the packs.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use orogen::Dimension;

use crate::argument::{c_string, optional_text, required, text, warnings_text};
use crate::biomes::OrogenBiomes;
use crate::chunk::{OrogenStep, step_of};
use crate::function::OrogenFunction;
use crate::options::{OrogenFlags, options};
use crate::packs::OrogenPacks;
use crate::status::{OrogenError, OrogenStatus, create, destroy, guard};
use crate::terrain::OrogenTerrain;

/// A dimension as the game would make it: its noise settings, its biome source and its height.
pub struct OrogenDimension {
    dimension: Dimension,
    id: CString,
    warnings: CString,
}

/// The heights of a dimension.
#[repr(C)]
pub struct OrogenExtent {
    /// The y of the lowest block.
    pub min_y: i32,
    /// The number of blocks from there up.
    pub height: u32,
    /// The lowest y at which it can have terrain: the greater of its own and its noise settings'.
    pub terrain_min_y: i32,
    /// The number of blocks from there up that both it and its noise settings cover.
    pub terrain_height: u32,
    /// The default fluid fills open blocks below this y.
    pub sea_level: i32,
}

/// Resolves a dimension as the game does: by its own file, or else by the world preset, or else as one of the
/// game's three. `flags` hold for all that is loaded from it.
///
/// `id`, `preset` and `settings` may each be NULL. The preset is then `minecraft:normal`, and the settings are the
/// dimension's own. The dimension is then the first that names `settings`, or without those `minecraft:overworld`,
/// or `orogen:overworld` with Orogen's own pack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_dimension_load(
    packs: Option<&OrogenPacks>,
    id: *const c_char,
    preset: *const c_char,
    settings: *const c_char,
    flags: OrogenFlags,
    out: Option<&mut MaybeUninit<Option<Box<OrogenDimension>>>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    create(out, error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let options = unsafe {
            let mut options = options(settings, flags)?;
            options.dimension = optional_text(id, "id")?.map(str::to_owned);
            options.preset = optional_text(preset, "preset")?.map(str::to_owned);
            options
        };
        let dimension = required(packs, "packs")?.packs.dimension(&options)?;
        Ok(OrogenDimension {
            id: c_string(dimension.id().unwrap_or_default()),
            warnings: warnings_text(dimension.warnings()),
            dimension,
        })
    })
}

/// Frees a dimension. What was loaded from it stays usable.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_dimension_free(dimension: Option<Box<OrogenDimension>>) {
    destroy(dimension);
}

/// Its full id. It is empty for noise settings that no dimension names, which have no biomes, and for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_dimension_id(dimension: Option<&OrogenDimension>) -> *const c_char {
    dimension.map_or(c"", |dimension| &dimension.id).as_ptr()
}

/// What is odd about the files that define it, as text for a log. It is empty if nothing is, and for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_dimension_warnings(dimension: Option<&OrogenDimension>) -> *const c_char {
    dimension.map_or(c"", |dimension| &dimension.warnings).as_ptr()
}

/// Its heights.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_dimension_extent(
    dimension: Option<&OrogenDimension>,
    out: Option<&mut MaybeUninit<OrogenExtent>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        let dimension = &required(dimension, "dimension")?.dimension;
        let terrain = dimension.terrain_range();
        required(out, "out")?.write(OrogenExtent {
            min_y: dimension.min_y(),
            height: dimension.height(),
            terrain_min_y: terrain.start,
            terrain_height: terrain.end.abs_diff(terrain.start),
            sea_level: dimension.settings().sea_level,
        });
        Ok(())
    })
}

/// Loads a function with its noise settings. `name` is as for `orogen_function_load`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_dimension_function(
    dimension: Option<&OrogenDimension>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<Option<Box<OrogenFunction>>>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    create(out, error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let name = unsafe { text(name, "name") }?;
        required(dimension, "dimension")?.dimension.function(name).map(OrogenFunction::new)
    })
}

/// Loads all that its chunks need up to `step`, with their biomes. They have the dimension's height.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_dimension_terrain(
    dimension: Option<&OrogenDimension>,
    step: OrogenStep,
    out: Option<&mut MaybeUninit<Option<Box<OrogenTerrain>>>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    create(out, error, || {
        required(dimension, "dimension")?.dimension.terrain(step_of(step)?).map(OrogenTerrain::new)
    })
}

/// Loads its biome source and climate alone, for look-ups and maps.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_dimension_biomes(
    dimension: Option<&OrogenDimension>,
    out: Option<&mut MaybeUninit<Option<Box<OrogenBiomes>>>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    create(out, error, || required(dimension, "dimension")?.dimension.biomes().map(OrogenBiomes::new))
}
