//! The suite that holds every back end, at every SIMD level, to the game and to each other.

mod biomes;
mod cells;
mod contexts;
mod cost;
mod limits;
mod modded;
mod native;
mod panics;
mod pitfalls;
mod pruning;
mod random;
mod several;
mod support;
mod surface;
mod terrain;
mod truth;
mod values;
mod work;
