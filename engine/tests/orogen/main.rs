//! The public crate, used as a host uses it.

mod generators;
mod hosting;
mod overworld;
mod panics;
