//! Players on their sockets. The client itself checks that no section is missed or sent twice.

use std::fs;

use orogen::Options;
use orogen::generators::{GeneratorId, Registry, world_seed};
use orogen::world::{NewWorld, World, WorldReader};
use orogen_testkit::client::{Player, section_blocks};
use serde_json::json;
use tempfile::TempDir;

use crate::{Running, TOKEN, assert_refused, one_block};

fn block(player: &Player, [x, y, z]: [i32; 3]) -> String {
    let blocks = section_blocks(&player.view.sections[&[x >> 4, y >> 4, z >> 4]]);
    blocks[((z & 15) * 256 + (x & 15) * 16 + (y & 15)) as usize].clone()
}

#[test]
fn a_player_gets_the_generators_blocks_nearest_first() {
    let server = Running::start(|config| config.default_world = None);
    let mut player = server.join("world");
    assert_eq!([&player.hello["protocol"], &player.hello["tick_ms"]], [1, 50]);
    let center = [-9, 0, 4];
    player.settle(center, 3);

    let dist_sq = |section: &[i32; 3]| (0..3).map(|axis| (section[axis] - center[axis]).pow(2)).sum::<i32>();
    assert!(player.view.arrivals.iter().map(dist_sq).is_sorted());
    let registry = Registry::new(&Options::default()).unwrap();
    let mut worker = registry.open(GeneratorId::BiomeV2, world_seed("world")).unwrap().worker();
    for (&[x, y, z], payload) in &player.view.sections {
        let chunk = worker.generate([x, z]).unwrap().into_blocks();
        let places = (0..4096).map(|place| [place >> 4 & 15, 16 * y + (place & 15), place >> 8]);
        assert!(places.map(|place| chunk.get(place).unwrap().as_str()).eq(&section_blocks(payload)));
    }
}

#[test]
fn moving_teleporting_and_leaving_leave_nothing_behind() {
    let server = Running::start(|_| {});
    let mut player = server.join("test-flat");
    for (center, radius) in [([0, 0, 0], 3), ([1, 0, 0], 3), ([1, 0, 0], 5), ([1, 0, 0], 2), ([0, 40, 0], 2)]
    {
        player.settle(center, radius);
    }
    assert!(player.view.sections.is_empty());

    player.move_to([0, 2, 0], 8);
    player.read_until(|view| !view.sections.is_empty());
    player.settle([1000, 2, 0], 2);
    let far: Vec<_> = player.view.arrivals.iter().filter(|section| section[0] > 900).collect();
    assert_eq!((far.len(), far[0], player.view.sections.len()), (33, &[1000, 2, 0], 33));

    player.send(json!({"type": "move", "position": [-0.01, 0, -16]}));
    player.read_until(|view| view.is_complete([-1, 0, -1], 2));

    player.move_to([0, 2, 500], 8);
    server.await_metric("orogen_chunks_in_view", |chunks| chunks > 13.0);
    drop(player);
    server.await_metric("orogen_chunks_in_view", |chunks| chunks == 0.0);
    assert_eq!(server.get("/metrics").metric("orogen_players"), 0.0);
}

#[test]
fn an_edit_needs_the_token_is_saved_and_reaches_those_who_hold_it() {
    let home = TempDir::new().unwrap();
    let server = Running::in_folder(home.path(), |_| {});
    let [mut builder, mut neighbour, mut stranger] = [(); 3].map(|()| server.join("world"));
    builder.settle([0, 0, 0], 1);
    neighbour.settle([-1, 5, 0], 1);
    stranger.settle([30, 5, 0], 1);

    let spot = [-1, 90, 3];
    let edit =
        |token, state| json!({"type": "edit", "id": 7, "token": token, "blocks": one_block(spot, state)});
    assert_refused(&builder.ask(edit(None, "dirt")), 401, "needs the server's token");
    assert_refused(&builder.ask(edit(Some("guess"), "dirt")), 401, "wrong");
    let refusal = builder.ask(edit(Some(TOKEN), "No Block"));
    assert_refused(&refusal, 400, "blocks[0]");
    assert_eq!(refusal["id"], 7);
    assert_eq!(builder.ask(edit(Some(TOKEN), "glass")), json!({"type": "saved", "id": 7}));

    let folder = fs::read_dir(&home).unwrap().next().unwrap().unwrap().path();
    let stored = WorldReader::open(folder).unwrap().chunk([-1, 0]).unwrap().unwrap();
    assert_eq!(stored.blocks().get([15, 90, 3]).unwrap().id(), "minecraft:glass");

    neighbour.read_until(|view| !view.edits.is_empty());
    assert_eq!(neighbour.view.edits, [(spot, "minecraft:glass".into())]);
    stranger.settle([-1, 5, 0], 1);
    assert_eq!((block(&stranger, spot).as_str(), stranger.view.edits.len()), ("minecraft:glass", 0));

    drop((builder, neighbour, server));
    assert_eq!(stranger.farewell(), (1001, "the server is stopping".into()));
    let server = Running::in_folder(home.path(), |_| {});
    let mut later = server.join("world");
    later.settle([-1, 5, 0], 0);
    assert_eq!(block(&later, spot), "minecraft:glass");
}

#[test]
fn a_bad_message_is_answered_and_the_game_goes_on() {
    let server = Running::start(|_| {});
    let mut player = server.join("test-flat");
    for (message, words) in [
        ("", "EOF"),
        ("7", "an object with a `type`"),
        (r#"{"type": "dance"}"#, "unknown variant `dance`"),
        (r#"{"type": "move", "position": [0, 0]}"#, "length 2"),
        (r#"{"type": "move", "position": [0, 0, 0], "raduis": 2}"#, "unknown field `raduis`"),
        (r#"{"type": "move", "position": [0, 0, 0], "radius": 17}"#, "from 0 to 16"),
        (r#"{"type": "move", "position": [0, 0, 0], "radius": -1}"#, "from 0 to 16"),
        (r#"{"type": "move", "position": [1e300, 0, 0]}"#, "within 30000000 blocks"),
        (&"[".repeat(5000), ""),
    ] {
        assert_refused(&player.ask(message), 400, words);
    }
    player.socket.send(vec![1, 2].into()).unwrap();
    assert_refused(&player.reply(), 400, "JSON text");
    assert_eq!(player.ask(json!({"type": "ping", "id": 3})), json!({"type": "pong", "id": 3}));
    player.settle([-1_875_000, 0, 1_874_999], 1);
    assert_eq!(player.view.sections.len(), 7);
}

#[test]
fn a_damaged_chunk_is_announced_and_holds_up_no_other() {
    let folder = TempDir::new().unwrap();
    let world = World::create(&folder, &NewWorld::new("worn", GeneratorId::FlatV1).unwrap()).unwrap();
    world.set_blocks(&[([0, 0, 0], "qzxjkvw".parse().unwrap())]).unwrap();
    world.close().unwrap();
    let path = folder.path().join("world.sqlite");
    let mut bytes = fs::read(&path).unwrap();
    let place = bytes.windows(7).position(|text| text == b"qzxjkvw").unwrap();
    bytes[place] = b'p';
    fs::write(&path, bytes).unwrap();

    let server = Running::start(|config| config.folders = vec![folder.path().into()]);
    let mut player = server.join("worn");
    player.settle([0, 0, 0], 1);
    assert_eq!(player.view.sections.len(), 7);
    assert_eq!(player.view.reasons, ["chunk 0,0 is damaged"; 3]);
    assert_refused(&server.get("/api/v1/worlds/worn/chunks/0/0").json(500), 500, "chunk 0,0 is damaged");
    assert_eq!(server.get("/metrics").metric("orogen_faults_total"), 2.0);
}
