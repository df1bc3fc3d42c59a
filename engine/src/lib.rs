//! Compiles Minecraft's terrain density graphs to native code, exact to the bit.
//!
//! Open some [`Packs`], load a [`Function`] from them, and give it a seed to get a [`Sampler`]:
//!
//! ```
//! use orogen::{Options, Packs, Volume};
//!
//! let packs = Packs::embedded(); // or Packs::open(["26.3.jar", "my-pack.zip"])?
//! let function = packs.function("noise_router.final_density", &Options::default())?;
//! let mut sampler = function.sampler(42);
//!
//! let high_up = sampler.sample([0, 319, 0])?;
//! let chunk = Volume::chunk([3, -7], -64, 384)?;
//! let mut densities = vec![0.0_f32; chunk.samples()];
//! sampler.fill(&chunk, &mut densities)?;
//!
//! assert!(high_up < 0.0 && densities[0] > 0.0); // Above zero is solid.
//! # Ok::<(), orogen::Error>(())
//! ```
//!
//! For blocks instead of densities, load a [`Terrain`] and use its [`ChunkFiller`].
//!
//! # Threads
//!
//! [`Packs`], [`Function`] and [`Terrain`] are immutable, `Send + Sync` and cheap to clone. Compiled code does
//! not depend on the seed, so one of them serves every world. A [`Sampler`] or [`ChunkFiller`] holds one
//! worker's caches and scratch: clone it for each thread, and keep the clones, because a warm one is faster.
//! Results never depend on the thread, or on what was read before.
//!
//! [`Sampler::par_fill`] and [`ChunkFiller::par_blocks`] spread chunks over rayon's current pool. To supply
//! your own, call them inside its `install`.

pub mod anvil;
mod beardifier;
mod biomes;
mod diagnostic;
mod dimension;
mod embedded;
mod error;
mod filler;
mod function;
pub mod generators;
#[doc(hidden)]
pub mod inspect;
mod options;
mod packs;
mod sampler;
mod settings;
pub mod stream;
mod terrain;
mod volume;
#[cfg(feature = "world")]
pub mod world;

pub use beardifier::Beardifier;
pub use biomes::{BiomeSampler, Biomes};
pub use diagnostic::Diagnostic;
pub use dimension::Dimension;
pub use error::Error;
pub use filler::ChunkFiller;
pub use function::Function;
pub use options::{Backend, Options, Simd};
pub use orogen_frontend::axes::{Axes, Axis};
pub use orogen_frontend::density::host::{Batch, Domain, NodeFunction, NodeType};
pub use orogen_frontend::limits::{LimitExceeded, Limits};
pub use orogen_frontend::seed::parse_seed;
pub use orogen_frontend::terrain::{Precision, Step};
pub use orogen_generators::chunk::{BlockState, Chunk, Heightmap, InvalidChunk, Section};
pub use orogen_generators::minecraft::{
    Adaptation, BlockOrder, Cause, Explanation, HeightKind, Piece, Substance,
};
pub use orogen_runtime::{BlendDensity, Field, Hooks, Real};
pub use packs::{Packs, PacksBuilder};
/// The version of `rayon` whose pools this crate takes and works on.
pub use rayon;
pub use sampler::{Query, Sampler};
/// The version of `serde_json` whose values this crate takes and gives.
pub use serde_json;
pub use settings::Settings;
pub use terrain::Terrain;
pub use volume::{SolidMask, Volume};
