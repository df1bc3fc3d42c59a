//! The least that a server does: one stored world, one player, and a tick that never waits for a chunk.
//!
//! Run it with `cargo run --release -p orogen --example server_loop`.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use orogen::generators::GeneratorId;
use orogen::stream::{Budget, Loader, SphereOffsets, Streamer, section_of};
use orogen::world::{NewWorld, World};

const TICK: Duration = Duration::from_millis(50);
/// Any number that no other player has.
const PLAYER: u64 = 1;
const RADIUS: i32 = 4;
const BLOCKS_TO_WALK: i32 = 64;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let world = Arc::new(World::create(&folder, &NewWorld::new("valley", GeneratorId::BiomeV2)?)?);
    let heights = world.info().sections();
    let [spawn_x, y, z] = world.generator().worker().spawn()?;

    // A server has one table, a loader for each world, and a streamer for each player.
    let offsets = SphereOffsets::build(32)?;
    let store = Arc::clone(&world);
    let mut loader = Loader::new(move |position| world.chunk(position))
        .with_store(move |position| store.stored_chunk(position).transpose())
        .retry_if(|chunk| chunk.as_ref().inspect_err(|error| eprintln!("{error}")).is_err());
    let mut player = Streamer::new(offsets, heights.clone(), Budget::default());

    let (mut walked, mut sent, mut mixed) = (0, 0, 0);
    while walked < BLOCKS_TO_WALK || player.completed_dist_sq() < RADIUS * RADIUS {
        walked = BLOCKS_TO_WALK.min(walked + 4);
        let plan = player.tick(section_of([spawn_x + walked, y, z]), RADIUS, TICK)?;
        // This is also where the player is told to forget `plan.unload`.
        loader.follow(PLAYER, plan);

        sent += player.deliver(|[x, y, z]| {
            match loader.get([x, z]) {
                // The section is offered again in the next tick, and a chunk that has failed is tried again.
                None | Some(Err(_)) => return false,
                Some(Ok(chunk)) => {
                    // This is where the section is sent.
                    let section = &chunk.blocks().sections()[(y - heights.start()) as usize];
                    mixed += usize::from(section.indices().is_some());
                }
            }
            true
        });
        thread::sleep(TICK);
    }
    println!("sent {sent} sections, {mixed} of them mixed; the player holds {}", player.held());
    assert!(mixed > 0);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
