//! Worlds that are generated once and then kept, each in a folder with one SQLite file.
//!
//! ```
//! use orogen::generators::GeneratorId;
//! use orogen::world::{NewWorld, World};
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//!
//! let world = World::create(folder, &NewWorld::new("valley", GeneratorId::BiomeV2)?)?;
//! world.set_blocks(&[([-1, 20, 5], "gold_block".parse()?)])?;
//! world.close()?;
//!
//! let chunk = World::open(folder)?.chunk([-1, 0])?;
//! assert_eq!(chunk.blocks().get([15, 20, 5]).unwrap().id(), "minecraft:gold_block");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cache;
mod codec;
mod connection;
mod database;
mod error;
mod fill;
mod identity;
mod identity_table;
mod index;
mod live;
mod lock;
mod mark;
mod reader;
mod record;
mod snapshot;
mod store;
mod survey;
#[cfg(test)]
mod tests;

pub use error::WorldError;
pub use fill::Progress;
pub(crate) use identity::StoredPack;
pub use identity::{NewWorld, WorldInfo};
pub use live::{World, WorldOptions};
pub use reader::{View, WorldReader};
pub(crate) use survey::Survey;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The newest version of the stored format that this release reads. A new world has the oldest that can hold it.
pub const FORMAT: u32 = 2;

/// No lock here guards anything that a panic could leave half changed, so poisoning is ignored.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
