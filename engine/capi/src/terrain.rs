//! Loaded noise settings, and the states of their blocks.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::ptr;

use orogen::{Settings, Terrain};

use crate::argument::{c_string, required, warnings_text};
use crate::options::{OrogenFlags, options};
use crate::packs::OrogenPacks;
use crate::status::{OrogenError, OrogenStatus, create, destroy, guard};

/// Noise settings with all that their blocks need, for every seed and thread.
pub struct OrogenTerrain {
    pub(crate) terrain: Terrain,
    palette: Vec<CString>,
    warnings: CString,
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

/// Loads terrain. `settings` and `flags` are as for `orogen_function_load`.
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
        let terrain = required(packs, "packs")?.packs.terrain(&options)?;
        let palette = terrain.block_states().iter().map(|state| c_string(state.as_str())).collect();
        Ok(OrogenTerrain { palette, warnings: warnings_text(terrain.warnings()), terrain })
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
    terrain.and_then(|terrain| terrain.palette.get(index)).map_or(ptr::null(), |state| state.as_ptr())
}
