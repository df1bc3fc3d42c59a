//! Stored worlds, in good times and bad.

mod codec;
mod faults;
mod fixtures;
mod flips;
mod hosts;
mod kills;
mod storing;

use std::ops::ControlFlow;
use std::path::Path;

use tempfile::TempDir;

use crate::BlockState;
use crate::generators::GeneratorId;
use crate::world::{NewWorld, Progress, World, WorldReader};

fn create(generator: GeneratorId) -> (TempDir, World) {
    let folder = TempDir::new().unwrap();
    let world = World::create(&folder, &NewWorld::new("valley", generator).unwrap()).unwrap();
    (folder, world)
}

fn generate(world: &mut World, radius: i32) -> Progress {
    world.generate([0, 0], radius, |_| ControlFlow::Continue(())).unwrap()
}

fn state(text: &str) -> BlockState {
    text.parse().unwrap()
}

fn block(world: &World, [x, y, z]: [i32; 3]) -> BlockState {
    world.chunk([x >> 4, z >> 4]).unwrap().blocks().get([x & 15, y, z & 15]).unwrap().clone()
}

fn digest(folder: impl AsRef<Path>) -> String {
    WorldReader::open(folder).unwrap().digest().unwrap()
}

fn faults(folder: impl AsRef<Path>) -> Vec<String> {
    WorldReader::open(folder).unwrap().verify().iter().map(ToString::to_string).collect()
}
