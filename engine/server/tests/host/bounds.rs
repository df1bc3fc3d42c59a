//! What one client can cost the others.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use orogen_testkit::client::Player;
use serde_json::json;

use crate::{ADMIN, Running, assert_refused};

const QUEUE: usize = 4096;

/// A player who asks for far more than the system's buffers hold, and reads none of it.
fn stall(server: &Running) -> Player {
    let mut player = server.join("world");
    player.settle([0, 0, 0], 0);
    player.move_to([0, 0, 0], 16);
    player
}

fn server_with_short_queues(patience: Duration) -> Running {
    Running::start(|config| {
        config.default_world = None;
        (config.bounds.queue_bytes, config.bounds.patience) = (16 * QUEUE, patience);
    })
}

#[test]
fn a_player_who_stops_reading_is_waited_for_and_misses_nothing() {
    let server = server_with_short_queues(Duration::from_secs(600));
    let mut idle = stall(&server);
    server.await_metric("orogen_paused_players", |players| players == 1.0);

    let mut busy = server.join("world");
    (0..4).for_each(|x| busy.settle([x, 0, 0], 3));
    let queued = server.get("/metrics").metric("orogen_longest_queue_bytes") as usize;
    assert!(queued < 20 * QUEUE, "{queued}");
    idle.settle([2, 0, 0], 8);
}

#[test]
fn a_player_who_never_reads_again_is_dropped() {
    let server = server_with_short_queues(Duration::from_secs(2));
    let _idle = stall(&server);
    server.await_metric("orogen_players", |players| players == 0.0);
    assert_eq!(server.get("/metrics").metric("orogen_chunks_in_view"), 0.0);
}

#[test]
fn a_player_who_falls_behind_the_edits_is_dropped() {
    let server = Running::start(|config| config.bounds.queue_bytes = QUEUE);
    let mut player = server.join("test-flat");
    player.settle([0, 0, 0], 0);
    let blocks: Vec<_> =
        (0..256).map(|n| json!({"position": [n / 16, 1, n % 16], "state": "dirt"})).collect();
    assert_eq!(server.post("worlds/test-flat/blocks", json!({"blocks": blocks})).status, 204);
    assert_eq!(player.farewell(), (1008, "the client does not keep up".into()));
}

#[test]
fn seats_are_limited_and_given_back() {
    let server = Running::start(|config| config.bounds.players = 2);
    let [first, _second] = [(); 2].map(|()| server.join("test-flat"));
    assert_eq!(Player::join(server.address, "test-flat").err(), Some(503));
    assert_refused(&server.get("/api/v1/worlds/test-flat/play").json(503), 503, "limit on players is 2");
    assert_eq!(Player::join(server.address, "elsewhere").err(), Some(404));
    server.await_metric("orogen_players", |players| players == 2.0);
    drop(first);
    server.await_metric("orogen_players", |players| {
        players == 1.0 && Player::join(server.address, "test-flat").is_ok()
    });
}

#[test]
fn a_connection_over_the_limit_waits_its_turn() {
    let server = Running::start(|config| config.bounds.connections = 1);
    let [first, mut second] = [(); 2].map(|()| TcpStream::connect(server.address).unwrap());
    second.write_all(b"GET /health HTTP/1.0\r\nhost: localhost\r\n\r\n").unwrap();
    second.set_read_timeout(Some(Duration::from_millis(300))).unwrap();
    assert!(second.read(&mut [0]).is_err());
    drop(first);
    second.set_read_timeout(None).unwrap();
    assert!(std::io::read_to_string(second).unwrap().starts_with("HTTP/1.0 200"));
}

#[test]
fn long_messages_are_refused() {
    let server = Running::start(|config| config.bounds.message_bytes = 1000);
    let refusal = server.send("POST /api/v1/worlds", &[ADMIN], &" ".repeat(1001));
    assert_refused(&refusal.json(413), 413, "limit");
    let mut player = server.join("test-flat");
    player.send(" ".repeat(1001));
    assert_eq!(player.farewell(), (1008, "a message is too long or malformed".into()));
}

#[test]
fn a_burst_of_messages_is_slowed_and_not_lost() {
    let server = Running::start(|config| config.bounds.messages_per_second = 10);
    let mut player = server.join("test-flat");
    let start = Instant::now();
    (0..11).for_each(|id| player.send(json!({"type": "edit", "id": id, "blocks": []})));
    assert!((0..11).all(|id| player.reply()["id"] == id));
    assert!(start.elapsed() >= Duration::from_secs(1));
}
