//! Loaded noise settings, and the states of their blocks.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use orogen::{BlockState, Settings, Terrain};

use crate::argument::{TextList, required, warnings_text};
use crate::options::{OrogenFlags, options};
use crate::packs::OrogenPacks;
use crate::status::{OrogenError, OrogenStatus, create, destroy, guard};

/// Noise settings with all that their blocks need, for every seed and thread.
pub struct OrogenTerrain {
    pub(crate) terrain: Terrain,
    palette: TextList,
    biomes: TextList,
    warnings: CString,
}

impl OrogenTerrain {
    pub(crate) fn new(terrain: Terrain) -> Self {
        Self {
            palette: TextList::new(terrain.block_states().iter().map(BlockState::as_str)),
            biomes: TextList::new(terrain.biome_ids()),
            warnings: warnings_text(terrain.warnings()),
            terrain,
        }
    }
}

/// The heights in a noise settings file.
#[repr(C)]
pub struct OrogenSettings {
    /// The y of the lowest block.
    pub min_y: i32,
    /// The number of blocks from there up.
    pub height: u32,
    /// The default fluid fills open blocks below this y.
    pub sea_level: i32,
}

impl From<&Settings> for OrogenSettings {
    fn from(settings: &Settings) -> Self {
        Self { min_y: settings.min_y, height: settings.height, sea_level: settings.sea_level }
    }
}

/// Loads the noise step of some settings, with their height and no biomes. `settings` and `flags` are as for
/// `orogen_function_load`. For the world that the game would make, use `orogen_dimension_terrain`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_terrain_load(
    packs: Option<&OrogenPacks>,
    settings: *const c_char,
    flags: OrogenFlags,
    out: Option<&mut MaybeUninit<Option<Box<OrogenTerrain>>>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    create(out, error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let options = unsafe { options(settings, flags) }?;
        required(packs, "packs")?.packs.terrain(&options).map(OrogenTerrain::new)
    })
}

/// Frees terrain. Its code stays until its fillers are freed too.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_terrain_free(terrain: Option<Box<OrogenTerrain>>) {
    destroy(terrain);
}

/// What is odd about the files that it reaches, as text for a log. It is empty if nothing is, and for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_terrain_warnings(terrain: Option<&OrogenTerrain>) -> *const c_char {
    terrain.map_or(c"", |terrain| &terrain.warnings).as_ptr()
}

/// Its noise settings.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_terrain_settings(
    terrain: Option<&OrogenTerrain>,
    out: Option<&mut MaybeUninit<OrogenSettings>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        required(out, "out")?.write(required(terrain, "terrain")?.terrain.settings().into());
        Ok(())
    })
}

/// The number of states in its palette, which serves all its chunks and fillers. For NULL it is 0.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_terrain_palette_size(terrain: Option<&OrogenTerrain>) -> usize {
    terrain.map_or(0, |terrain| terrain.palette.len())
}

/// A state of its palette, such as `minecraft:water[level=0]`, or NULL past the end. State 0 is air.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_terrain_palette_state(
    terrain: Option<&OrogenTerrain>,
    index: usize,
) -> *const c_char {
    TextList::pointer(terrain.map(|terrain| &terrain.palette), index)
}

/// The number of ids in its palette of biomes, which serves all its chunks. It is 0 if it has none, and for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_terrain_biome_count(terrain: Option<&OrogenTerrain>) -> usize {
    terrain.map_or(0, |terrain| terrain.biomes.len())
}

/// An id of that palette, such as `minecraft:plains`, or NULL past the end.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_terrain_biome_id(terrain: Option<&OrogenTerrain>, index: usize) -> *const c_char {
    TextList::pointer(terrain.map(|terrain| &terrain.biomes), index)
}
