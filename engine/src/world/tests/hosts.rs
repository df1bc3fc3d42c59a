//! Worlds whose generator is the host's own.

use std::sync::Arc;

use tempfile::TempDir;

use super::{block, faults, generate, state};
use crate::generators::{GeneratedChunk, GeneratorId, HostGenerator, HostWorker};
use crate::world::{NewWorld, World, WorldOptions, WorldReader};
use crate::{Chunk, Error};

/// One block in each chunk, at the height of the seed. It fails at x = 100, and loses its way at x = 101.
struct Pillars {
    id: &'static str,
    height: u32,
}

impl HostGenerator for Pillars {
    fn id(&self) -> &str {
        self.id
    }

    fn min_y(&self) -> i32 {
        -32
    }

    fn height(&self) -> u32 {
        self.height
    }

    fn worker(&self, seed: i64) -> Box<dyn HostWorker> {
        let height = self.height;
        Box::new(move |[x, z]: [i32; 2]| -> Result<GeneratedChunk, Error> {
            if x == 100 {
                return Err(Error::Request("no pillars here".to_owned()));
            }
            let mut chunk = Chunk::new([x % 101, z], -32, height)?;
            chunk.set([8, seed as i32, 8], &state("t:pillar"));
            Ok(chunk.into())
        })
    }
}

fn with(id: &'static str, height: u32) -> WorldOptions {
    WorldOptions { generators: vec![Arc::new(Pillars { id, height })], ..WorldOptions::default() }
}

#[test]
fn a_hosts_world_is_stored_edited_and_grown() {
    let folder = TempDir::new().unwrap();
    let options = with("t:pillars_v1", 64);
    let world =
        World::create_with(&folder, &NewWorld::host("mine", "t:pillars_v1", 7).unwrap(), &options).unwrap();
    assert_eq!(world.generator().worker().spawn().unwrap(), [8, 8, 8]);
    world.set_blocks(&[([0, 0, 0], state("glass"))]).unwrap();
    assert_eq!(world.chunk([100, 0]).unwrap_err().to_string(), "no pillars here");
    assert!(world.chunk([101, 0]).unwrap_err().to_string().contains("was asked for chunk 101,0"));
    drop(world);

    let mut world = World::open_with(&folder, &options).unwrap();
    assert_eq!(generate(&mut world, 1).generated, 4);
    assert_eq!([block(&world, [0, 0, 0]), block(&world, [24, 7, 8])], ["glass", "t:pillar"].map(state));
    drop(world);

    let reader = WorldReader::open(&folder).unwrap();
    assert_eq!((reader.info().generator, reader.info().generator_id()), (GeneratorId::Host, "t:pillars_v1"));
    assert_eq!((reader.count().unwrap(), faults(&folder).len()), (5, 0));
    for (options, message) in [
        (WorldOptions::default(), "needs the generator t:pillars_v1"),
        (with("t:pillars_v2", 64), "needs the generator t:pillars_v1"),
        (with("t:pillars_v1", 128), "its height is not its generator's"),
        (with("t:pillars_v1", 65), "multiples of 16"),
    ] {
        let error = World::open_with(&folder, &options).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_hosts_generator_cannot_take_an_id_of_orogens() {
    for id in ["biome_v2", "biome_v9", ":x", "t:", "T:x", ""] {
        assert!(NewWorld::host("mine", id, 0).is_err(), "{id}");
    }
    assert!(NewWorld::new("mine", GeneratorId::Host).is_err() && "host".parse::<GeneratorId>().is_err());
}
