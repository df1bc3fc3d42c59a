//! Saves for Minecraft: Java Edition, from 1.21 to 26.3.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use orogen::anvil::{Export, ExportOptions};
//! use orogen::{Options, Packs};
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//!
//! let overworld = Packs::embedded().dimension(&Options::default())?;
//! let export = Export::of_dimension(&overworld, 42, [0, 0], 2, &ExportOptions::default())?;
//! let done = export.write(folder, |_| ControlFlow::Continue(()))?;
//! assert_eq!(done.written, 13);
//! assert!(folder.join("level.dat").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Exported chunks have no structures. The files are held to the format and to saves by the game, but none has been
//! opened in the game.

mod chunk;
mod container;
mod datapack;
mod disc;
mod error;
mod files;
mod json;
mod level;
mod pipeline;
mod region;
mod release;
mod save;
mod setup;
#[cfg(feature = "world")]
mod stored;
mod translate;

use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;

use self::chunk::ChunkFormat;
pub use self::error::ExportError;
use self::level::Level;
use self::pipeline::Source;
use self::save::{Contents, Save};
use self::setup::Setup;
use crate::{Error, PacksBuilder};

/// How a save is written.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The release that will open the save, such as `1.21.8`. Terrain from packs needs one of their version, which is
    /// also the default. For other worlds the default is the newest.
    pub game: Option<String>,
    /// Marks the chunks as finished, which most map viewers need. The game then adds no trees or ores to them.
    pub finished: bool,
    /// The name in the game's list of worlds. By default it is the folder's.
    pub name: Option<String>,
    /// For a stored `minecraft_v2` world, the packs that it was made from. Without them the save gets the files that the
    /// world keeps, which lack the packs' own features.
    pub packs: Option<PacksBuilder>,
}

/// How far [`Export::write`] has come, in chunks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// All that the export has.
    pub total: u64,
    /// Those that this call has written.
    pub written: u64,
    /// Those that it found in the save.
    pub skipped: u64,
}

/// Terrain that is ready to be written as a save.
pub struct Export {
    source: Box<dyn Source>,
    contents: Contents,
    setup: Setup,
    format: ChunkFormat,
    name: Option<String>,
}

impl Export {
    /// The release that the save is for.
    pub fn game(&self) -> &str {
        self.format.release.name
    }

    /// What a user should know about this save, a sentence each.
    pub fn notes(&self) -> &[String] {
        &self.setup.notes
    }

    /// Writes the save on rayon's current pool. Memory does not grow with the number of chunks.
    ///
    /// `folder` must be new or empty, or hold an export of the same world that the game has not opened. The chunks that
    /// it has are kept, so a second call resumes, or adds an area or a dimension. `report` is called between batches,
    /// and may stop the work.
    ///
    /// # Errors
    /// If the folder holds anything else or cannot be written, or a chunk cannot be made or read.
    pub fn write(
        &self,
        folder: impl AsRef<Path>,
        mut report: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Progress, ExportError> {
        let folder = folder.as_ref();
        let mut save = Save::claim(folder, &self.setup, &self.format, self.contents)?;
        let done = pipeline::run(self.source.as_ref(), &self.format, save.regions(), &mut report)?;
        // The game lists a save by its `level.dat`, so it sees none that is half written.
        if done.written + done.skipped == done.total && !save.has_level() {
            let name = self.name.clone().unwrap_or_else(|| files::last_name(folder));
            let level =
                Level { name, release: self.format.release, setup: &self.setup, spawn: self.spawn()? };
            save.complete(&level)?;
        }
        Ok(done)
    }

    /// On top of the middle of the export. There is none outside the overworld, where the game chooses it.
    fn spawn(&self) -> Result<Option<[i32; 3]>, ExportError> {
        const MIDDLE: i32 = 8;
        if !self.setup.is_overworld() {
            return Ok(None);
        }
        let [x, z] = self.source.middle();
        let chunk = self.source.chunks(vec![[x, z]])?.next().transpose()?;
        let y = chunk.map(|chunk| chunk.blocks().world_surface()[(MIDDLE + 16 * MIDDLE) as usize]);
        let block = |chunk: i32| chunk.saturating_mul(16).saturating_add(MIDDLE);
        Ok(y.map(|y| [block(x), y, block(z)]))
    }
}

fn refusal(message: impl Into<String>) -> ExportError {
    Error::Request(message.into()).into()
}

impl fmt::Debug for Export {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Export").field("game", &self.game()).finish_non_exhaustive()
    }
}
