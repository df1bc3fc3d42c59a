//! The world generators, and the one interface that they share with Minecraft packs.
//!
//! Fields and ground are density graphs, in the pack under `pack/`. Ramps, biomes and decoration are Rust
//! over their output. A generator's terrain is a stored format: it may never change under its id. So the
//! code here uses only arithmetic that IEEE 754 fixes to the bit, which rules out `sin` and `powf`.

mod biome;
mod block;
mod built_in;
mod canvas;
mod catalogue;
mod decor;
mod dice;
mod fields;
mod fixtures;
mod generated;
mod id;
mod land;
mod materials;
mod minecraft;
mod pack;
mod registry;
mod settings;
#[cfg(test)]
mod tests;

pub use self::biome::Biome;
pub use self::block::Block;
pub use self::catalogue::{CatalogueEntry, catalogue};
pub use self::decor::tree_specimens;
pub use self::generated::{GeneratedChunk, Marker, MarkerKind, Surface, assemble};
pub use self::id::{GeneratorId, UnknownGenerator};
pub use self::pack::{PACK_NAME, embedded_pack};
pub use self::registry::{Generator, Registry, Worker, world_seed};
pub use self::settings::{
    Atmosphere, Drowning, Friction, InventoryOnDeath, MobSpawning, Occurrence, TestWorld, WorldSettings,
};
