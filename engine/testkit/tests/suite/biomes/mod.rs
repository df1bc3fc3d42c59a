//! Biomes: the game's own values, and the fast search held to the plain one.

mod game;
mod search;
