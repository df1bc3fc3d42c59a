//! Describing and opening a stack of packs.

use std::ffi::{CString, c_char};
use std::mem::{self, MaybeUninit};

use orogen::{Error, Limits, Packs, PacksBuilder};

use crate::argument::{TextList, array, c_string, required, text, warnings_text};
use crate::status::{OrogenError, OrogenStatus, create, destroy, guard, invalid};

/// Describes a stack of packs, of which a later one wins.
#[derive(Default)]
pub struct OrogenBuilder {
    packs: PacksBuilder,
    limits: Limits,
}

impl OrogenBuilder {
    fn change(
        builder: Option<&mut Self>,
        step: impl FnOnce(PacksBuilder) -> PacksBuilder,
    ) -> Result<(), Error> {
        let packs = &mut required(builder, "builder")?.packs;
        *packs = step(mem::take(packs));
        Ok(())
    }
}

/// An open stack of packs.
pub struct OrogenPacks {
    pub(crate) packs: Packs,
    game: CString,
    dimensions: TextList,
    warnings: CString,
}

/// A file of a pack that is held in memory.
#[repr(C)]
pub struct OrogenFile {
    /// Its path in the pack, such as `data/demo/worldgen/noise/hills.json`.
    pub path: *const c_char,
    /// Its contents.
    pub bytes: *const u8,
    /// Their length.
    pub length: usize,
}

/// A builder with no packs. It is never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_builder_new() -> Box<OrogenBuilder> {
    Box::default()
}

/// Frees a builder.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_builder_free(builder: Option<Box<OrogenBuilder>>) {
    destroy(builder);
}

/// Adds a folder, zip, client jar or server jar. It is not looked at before `orogen_packs_open`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_builder_add_path(
    builder: Option<&mut OrogenBuilder>,
    path: *const c_char,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let path = unsafe { text(path, "path") }?;
        OrogenBuilder::change(builder, |packs| packs.path(path))
    })
}

/// Adds a copy of a zip or jar that is in memory. Messages call the pack `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_builder_add_archive(
    builder: Option<&mut OrogenBuilder>,
    name: *const c_char,
    bytes: *const u8,
    length: usize,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let name = unsafe { text(name, "name") }?;
        // SAFETY: likewise.
        let bytes = unsafe { array(bytes, length, "bytes") }?;
        OrogenBuilder::change(builder, |packs| packs.archive(name, bytes))
    })
}

/// Adds a pack from copies of its files. Messages call the pack `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_builder_add_files(
    builder: Option<&mut OrogenBuilder>,
    name: *const c_char,
    files: *const OrogenFile,
    count: usize,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let name = unsafe { text(name, "name") }?;
        // SAFETY: likewise.
        let files = unsafe { array(files, count, "files") }?;
        let read = |file: &OrogenFile| {
            // SAFETY: those rules cover the pointers in a file too.
            unsafe { Ok((text(file.path, "path")?, array(file.bytes, file.length, "bytes")?)) }
        };
        let files = files.iter().map(read).collect::<Result<Vec<_>, Error>>()?;
        OrogenBuilder::change(builder, |packs| packs.memory(name, files))
    })
}

/// Adds Orogen's own pack, for later ones to build on.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_builder_add_embedded(
    builder: Option<&mut OrogenBuilder>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || OrogenBuilder::change(builder, PacksBuilder::embedded))
}

/// Switches on an overlay folder, above those that apply by themselves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_builder_add_overlay(
    builder: Option<&mut OrogenBuilder>,
    name: *const c_char,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let name = unsafe { text(name, "name") }?;
        OrogenBuilder::change(builder, |packs| packs.overlay(name))
    })
}

/// Says whose rules apply: a release such as `1.21.5`, or a pack format number. By default the packs tell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_builder_set_game(
    builder: Option<&mut OrogenBuilder>,
    version: *const c_char,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let version = unsafe { text(version, "version") }?;
        OrogenBuilder::change(builder, |packs| packs.game(version))
    })
}

/// Changes a limit, such as `node_count`, for the packs and for all that is loaded from them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn orogen_builder_set_limit(
    builder: Option<&mut OrogenBuilder>,
    name: *const c_char,
    value: u64,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    guard(error, || {
        // SAFETY: the caller keeps the header's rules for pointers.
        let name = unsafe { text(name, "name") }?;
        required(builder, "builder")?.limits.set(name, value).map_err(invalid)
    })
}

/// Opens the packs that `builder` describes. If it has none, that is Orogen's own pack.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_packs_open(
    builder: Option<&OrogenBuilder>,
    out: Option<&mut MaybeUninit<Option<Box<OrogenPacks>>>>,
    error: Option<&mut MaybeUninit<Option<Box<OrogenError>>>>,
) -> OrogenStatus {
    create(out, error, || {
        let builder = required(builder, "builder")?;
        let packs = builder.packs.clone().limits(builder.limits.clone()).open()?;
        Ok(OrogenPacks {
            game: c_string(&packs.game()),
            dimensions: TextList::new(packs.dimensions()),
            warnings: warnings_text(&packs.warnings()),
            packs,
        })
    })
}

/// Frees packs.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_packs_free(packs: Option<Box<OrogenPacks>>) {
    destroy(packs);
}

/// The game version whose rules apply. For NULL it is empty.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_packs_game(packs: Option<&OrogenPacks>) -> *const c_char {
    packs.map_or(c"", |packs| &packs.game).as_ptr()
}

/// The number of dimensions under the default preset. For NULL it is 0.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_packs_dimension_count(packs: Option<&OrogenPacks>) -> usize {
    packs.map_or(0, |packs| packs.dimensions.len())
}

/// The id of one of those, or NULL past the end. The overworld, the Nether and the End come first.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_packs_dimension_id(packs: Option<&OrogenPacks>, index: usize) -> *const c_char {
    TextList::pointer(packs.map(|packs| &packs.dimensions), index)
}

/// What is odd about the packs themselves, as text for a log. It is empty if nothing is, and for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn orogen_packs_warnings(packs: Option<&OrogenPacks>) -> *const c_char {
    packs.map_or(c"", |packs| &packs.warnings).as_ptr()
}
