//! The `orogen` binary, run as its users run it.

mod arrays;
mod authoring;
mod bench;
mod biomes;
mod cost;
mod diff;
mod dimensions;
mod explain;
mod export;
mod game;
mod heights;
mod loading;
mod manual;
mod pictures;
mod port;
#[cfg(all(unix, feature = "world"))]
mod read_only;
#[cfg(feature = "serve")]
mod serving;
mod shell;
mod support;
#[cfg(feature = "world")]
mod worlds;
