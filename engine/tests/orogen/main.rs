//! The public crate, used as a host uses it.

mod biomes;
mod dimensions;
mod generators;
mod hosting;
mod nodes;
mod overworld;
mod panics;
