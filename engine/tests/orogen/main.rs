//! The public crate, used as a host uses it.

mod hosting;
mod overworld;
