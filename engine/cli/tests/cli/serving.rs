//! Commands that run until they are stopped, gently or not.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use orogen::world::{World, WorldReader};
use orogen_testkit::client::{Player, request};
use serde_json::json;

use crate::support::*;

/// A command that is killed when this is dropped.
struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> Self {
        Self(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    fn serve(folder: &Folder, options: &str, default_world: &str) -> (Self, SocketAddr) {
        let mut command = folder.command(&format!("serve --listen 127.0.0.1:0 {options}"));
        let mut server =
            Self::start(command.env("OROGEN_TOKEN", "sesame").env("DEFAULT_WORLD_ID", default_world));
        let Some(url) = BufReader::new(server.0.stdout.take().unwrap()).lines().next() else {
            panic!("{}", server.stderr());
        };
        (server, url.unwrap().trim_start_matches("http://").trim_end_matches('/').parse().unwrap())
    }

    /// Sends Ctrl-C, and returns the exit status.
    #[cfg(unix)]
    fn interrupt(&mut self) -> Option<i32> {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -INT {}", self.0.id())])
                .status()
                .unwrap()
                .success()
        );
        self.0.wait().unwrap().code()
    }

    fn stderr(&mut self) -> String {
        std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap()
    }

    /// Waits until the world `name` has more than `chunks` chunks.
    fn await_chunks(&mut self, folder: &Folder, name: &str, chunks: u64) {
        while stored(folder, name) <= chunks {
            assert!(self.0.try_wait().unwrap().is_none(), "{}", self.stderr());
            thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn stored(folder: &Folder, name: &str) -> u64 {
    WorldReader::open(folder.path(name)).unwrap().count().unwrap()
}

#[cfg(unix)]
#[test]
fn a_server_boots_into_a_test_world_holds_its_worlds_and_stops_cleanly() {
    let folder = Folder::new();
    folder.ok("world create meadow --generator flat_v1");
    let (mut server, address) = Process::serve(&folder, "meadow", "test-bridge");
    let worlds = request(address, "GET /api/v1/worlds", &[], "").unwrap().json(200);
    assert_eq!([&worlds[0]["id"], &worlds[1]["id"]], ["test-bridge", "meadow"]);
    assert_mentions(&folder.fails(1, "world generate meadow --radius 1"), &["in use by another writer"]);

    let mut player = Player::join(address, "meadow").unwrap();
    player.settle([0, 0, 0], 2);
    assert_eq!(server.interrupt(), Some(0));
    assert_eq!(player.farewell().0, 1001);
    assert!(!server.stderr().contains("sesame"));
    assert_eq!(folder.ok("world verify meadow"), "13 chunks, no faults\n");
}

#[cfg(unix)]
#[test]
fn generating_stops_at_ctrl_c_and_resumes() {
    let folder = Folder::new();
    folder.ok("world create meadow --generator flat_v1");
    let mut before = 0;
    for _ in 0..2 {
        let mut generating =
            Process::start(&mut folder.command("world generate meadow --radius 5000 --threads 1"));
        generating.await_chunks(&folder, "meadow", before);
        assert_eq!(generating.interrupt(), Some(130));
        assert_mentions(
            &generating.stderr(),
            &[&format!("; {before} stored before"), "the same command resumes"],
        );
        before = stored(&folder, "meadow");
    }
}

/// The nth edit. Each has a block of its own, and they are spread over 25 chunks.
fn edit(number: i32) -> ([i32; 3], String) {
    let (column, layer) = (number * 37 % 6400, number / 6400);
    ([column % 80 - 32, 60 + layer, column / 80 - 32], format!("t:edit[n={number}]"))
}

/// Sends edits from `next` on, one at a time, until the server is gone. Returns the first without an answer.
fn edit_until_killed(address: SocketAddr, next: i32) -> i32 {
    let is_lost = |&number: &i32| {
        let (position, state) = edit(number);
        let body = json!({"blocks": [{"position": position, "state": state}]}).to_string();
        let answer =
            request(address, "POST /api/v1/worlds/w/blocks", &["authorization: Bearer sesame"], &body);
        answer.map(|answer| assert_eq!(answer.status, 204, "{}", answer.body)).is_err()
    };
    (next..).find(is_lost).unwrap()
}

#[test]
fn a_hundred_kills_lose_nothing() {
    const RADIUS: i32 = 3;
    let center = |round: i32| [round % 10 * 5, round / 10 * 5];
    let folder = Folder::new();
    folder.ok("world create killed --id w");
    folder.ok("world create calm --id w");

    let (mut acknowledged, mut chunks_stored, mut disc_chunks) = (0, 0, 0);
    for round in 0..100 {
        let moment = |longest: u64| thread::sleep(Duration::from_micros(fastrand::u64(..longest * 1000)));
        if round % 10 == 0 {
            // The slowest back end keeps the world small.
            let line = "world generate killed --radius 5000 --center -200,0 --threads 1 --backend reference";
            let mut generating = Process::start(&mut folder.command(line));
            generating.await_chunks(&folder, "killed", chunks_stored);
            moment(100);
            drop(generating);
            disc_chunks += stored(&folder, "killed") - chunks_stored;
        } else {
            let (server, address) = Process::serve(&folder, "killed", "");
            let [x, z] = center(round);
            let mut player = Player::join(address, "w").unwrap();
            player.move_to([x, 0, z], RADIUS);
            // However slow the machine, some kills come after chunks have been made.
            if round % 10 == 5 {
                player.settle([x, 0, z], RADIUS);
            }
            let editor = thread::spawn(move || edit_until_killed(address, acknowledged));
            moment(160);
            drop(server);
            acknowledged = editor.join().unwrap();
        }

        let reader = WorldReader::open(folder.path("killed")).unwrap();
        let faults = reader.verify();
        assert!(faults.is_empty(), "round {round}: {faults:?}");
        let mut chunks = std::collections::HashMap::new();
        for ([x, y, z], state) in (0..acknowledged).map(edit) {
            let chunk =
                chunks.entry([x >> 4, z >> 4]).or_insert_with_key(|&at| reader.chunk(at).unwrap().unwrap());
            assert_eq!(chunk.blocks().get([x & 15, y, z & 15]).unwrap().as_str(), state, "round {round}");
        }
        let count = reader.count().unwrap();
        assert!(count >= chunks_stored, "round {round}");
        chunks_stored = count;
    }
    assert!(acknowledged > 0 && chunks_stored > disc_chunks + 25, "the kills came before any work was done");

    // The killed world is given only the edit that was in flight, which may or may not have been saved.
    for (name, first) in [("killed", acknowledged), ("calm", 0)] {
        let mut world = World::open(folder.path(name)).unwrap();
        let edits: Vec<_> =
            (first..=acknowledged).map(edit).map(|(at, state)| (at, state.parse().unwrap())).collect();
        world.set_blocks(&edits).unwrap();
        let disc = ([-200, 0], (disc_chunks / 3).isqrt() as i32 + 3);
        for (center, radius) in (0..100).map(|round| (center(round), RADIUS)).chain([disc]) {
            world.generate(center, radius, |_| std::ops::ControlFlow::Continue(())).unwrap();
        }
    }
    assert_eq!(folder.ok("world info killed"), folder.ok("world info calm"));
}
