//! From densities to blocks.

mod beardifier;
mod carvers;
mod fill;
mod game;
mod history;
mod unpruned;
mod whole;
mod world;
